# Faults of compiling a custom op against an installed TensorFlow. docs/faults.md describes the fields.

op-needs-cuda-config:
  kind_of: op-needs-cuda-headers
  stage: compile
  summary: TensorFlow's headers include cuda_config.h, which its build generates and some wheels do not hold.
  fix: >-
    Use a TensorFlow release whose wheel has the file, or copy it from a configured source tree of the same release. If the op
    does not need them, leave out -DGOOGLE_CUDA=1 or the include of cuda_kernel_helper.h.
  replaces: [op-needs-cuda-headers, cuda-file-not-found]
  signs:
    - "cuda/cuda_config.h<: No such|' file not found>"

cuda-headers-incomplete:
  kind_of: op-needs-cuda-headers
  stage: compile
  summary: >-
    CUDA's headers include one that is in another of CUDA's packages: crt/ is in the compiler's, and nv/target, CUB and Thrust are
    in CCCL (CUB only from CUDA 11 on).
  fix: >-
    Install the whole toolkit, or its nvcc and cccl packages, and pass their include folders with -I. For CUDA 10, download CUB.
    On Linux, `tfwheels op SOURCE...` fetches all that an op needs.
  signs:
    - "error: <'|><crt/host_config.h|crt/host_defines.h|nv/target|cub/cub.cuh|thrust/complex.h|cuda/std/type_traits><: No such|' file not found>"

op-needs-cuda-headers:
  stage: compile
  for_linux: true
  summary: >-
    The compiler does not find one of CUDA's headers. Usually CUDA's include folder is not passed, or the header is asked for
    under third_party/gpus/cuda/include (or cuda/include), a folder that older wheels do not hold.
  fix: >-
    Compile with `tfwheels op SOURCE...`, or run your own build after `eval "$(tfwheels env --compile)"`. Or, in
    TensorFlow's include folder (tf.sysconfig.get_include()), make third_party/gpus/cuda/include a link to the include folder of
    the CUDA that TensorFlow was built with, or make that layout elsewhere and pass it with -I. Pass CUDA's include folder with -I
    too, and for a path that starts with cuda/include, the folder above CUDA (-I/usr/local).
  on_windows: >-
    Copy the include folder of the CUDA that TensorFlow was built with to third_party\gpus\cuda\include, inside TensorFlow's include
    folder (tf.sysconfig.get_include()).
  when: [cuda_header_not_found compiling_an_op !bazel]
  replaces: [cuda-file-not-found]
  signs:
    - "error: <'|><third_party/gpus/|>cuda/include/{header:word}<: No such|' file not found>"
    - "Cannot open include file: 'third_party/gpus/cuda"

op-needs-tensorflow-flags:
  stage: compile
  summary: >-
    The compiler or the linker does not find TensorFlow's headers or its library. Either the paths are wrong, or this release does
    not have that file.
  fix: >-
    Pass all the flags of tf.sysconfig.get_compile_flags() and tf.sysconfig.get_link_flags(), from the Python that will load the
    op, with the link flags after the source files. From 1.14 on, the library's name ends in a version, so -ltensorflow_framework
    does not find it. Before 1.4 there is no such library: leave that flag out, or upgrade. Before 1.5, pass -I with
    tf.sysconfig.get_include(), and with external/nsync/public under it. On Linux, `tfwheels op SOURCE...` passes them for you.
  on_windows: >-
    Pass the flags of tf.sysconfig.get_compile_flags(), from the Python that will load the op, and link
    _pywrap_tensorflow_internal.lib from TensorFlow's `python` folder: Windows has no tensorflow_framework library. Or compile the
    op under WSL2.
  on_macos: >-
    Pass all the flags of tf.sysconfig.get_compile_flags() and tf.sysconfig.get_link_flags(), from the Python that will load the
    op, and `-undefined dynamic_lookup`. With 1.14 or 2.0, replace their -l:libtensorflow_framework.1.dylib by
    -ltensorflow_framework.1.
  signs:
    - "<cannot find|library not found for|unable to find library> -l<|:lib>tensorflow_framework"
    - "error: <'|>tensorflow/core/framework/<op|op_kernel|shape_inference|tensor>.h<: No such|' file not found>"
    - "nsync_<cv|mu>.h<: No such|' file not found>"
    - "Cannot open include file: 'tensorflow/core/framework/"
    - "<LNK1181|LNK1104>: cannot open ... <_pywrap_tensorflow_internal|tensorflow_framework>"
    - "<library 'tensorflow_framework' not found|libtensorflow_framework.so: No such file or directory>"
    - "tensorflow/core/framework/op.h: No such file"

tensorflow-symbol-not-linked:
  stage: compile
  summary: >-
    The linker does not find one of TensorFlow's functions. Usually the library is not linked, or was built with another C++ ABI
    or from another release than the headers, or does not export that function.
  fix: >-
    Pass all the flags of tf.sysconfig.get_compile_flags() and, after the source files, get_link_flags(), with no
    -D_GLIBCXX_USE_CXX11_ABI of your own; `tfwheels op SOURCE...` does. Use the library's own -std too. A program that runs
    sessions or loads models also needs libtensorflow_cc. A function that is not exported needs its source compiled in, or the C
    API instead.
  on_windows: >-
    Link TensorFlow's import library, of the same release as the headers. Its DLL exports only some functions: add the missing
    ones to the export list (def_file_filter.py.tpl) and build it again, or use the C API.
  on_macos: >-
    Pass all the flags of tf.sysconfig.get_compile_flags() and get_link_flags(), and for an op `-undefined dynamic_lookup`. A
    program that runs sessions or loads models also needs libtensorflow_cc.
  when:
    - tensorflow_reference_undefined !bazel

op-needs-cuda-library:
  stage: compile
  for_linux: true
  summary: The linker does not find one of CUDA's libraries.
  fix: >-
    Pass -L with the lib64 folder of the CUDA that TensorFlow was built with, and correct any CUDA path in the script. The
    driver's library (-lcuda) is in lib64/stubs. Or compile with
    `tfwheels op SOURCE...`, or run your own build after `eval "$(tfwheels env --compile)"`.
  on_windows: >-
    Pass the lib\x64 folder of the CUDA that TensorFlow was built with to the linker, and correct any CUDA path in the script.
  signs:
    - <cannot find|library not found for|unable to find library> -l<cudart|cuda|cublas|cudnn|cufft|curand|cusolver|cusparse|nccl>

op-needs-position-independent-code:
  stage: compile
  summary: An object file or a static library was compiled without -fPIC, so it cannot go into a shared library.
  fix: Delete the object that the message names, and compile it again with -fPIC (for nvcc, `-Xcompiler -fPIC`).
  signs:
    - <when making a shared object|against local symbol>; recompile with -fPIC

protobuf-headers-mismatch:
  stage: compile
  summary: >-
    Generated protobuf code does not fit the protobuf headers that the compiler found. Usually those of another protobuf come
    first, or the code was generated by another protoc.
  fix: >-
    Put TensorFlow's include folder (tf.sysconfig.get_include()), which holds the right ones, first on the include path, or remove
    the protobuf headers of conda or of the system. If you generated the code, do so again with the protoc of that version.
  signs:
    - This file was generated by <a newer|an older> version of protoc
    - Protobuf C++ gencode is built with an incompatible version
    - ".pb.h:{row}:{column}: error: ... <in namespace 'google::protobuf|is not a member of 'google::protobuf|'CreateMaybeMessage' was not declared>"

op-header-moved:
  stage: compile
  summary: >-
    The compiler does not find a header or a function of TensorFlow that the code uses. Usually this release has renamed it, or
    does not ship it.
  fix: >-
    Compile against the release that the op was written for, or update the op and any headers that it copied from TensorFlow. In
    1.14, cuda_kernel_helper.h became gpu_kernel_helper.h, and Cuda in names became Gpu. In 2.10, Status::OK() became OkStatus().
  signs:
    - "error: <'|>tensorflow/core/<util|kernels>/cuda_{header:word}<: No such|' file not found>"
    - "error: <'|>tensorflow/stream_executor/ ... .h<: No such|' file not found>"
    - "error: 'OK' is not a member of '<tsl|tensorflow|absl>::"
    - "error: no member named 'OK' in '<tsl|tensorflow|absl>::"
    - "-packages/tensorflow<|_core>/include/ ... fatal error: <'|><tensorflow/compiler|tensorflow/tsl|xla|tsl|ml_dtypes|include/float8>"
    - "error: <'|identifier '|use of undeclared identifier '><CudaLaunchConfig|GetCudaLaunchConfig|Cuda2DLaunchConfig|CudaAtomicAdd|CUDA_1D_KERNEL_LOOP|GetCudaStream>'"
    - "error: <class '|'><tsl::Status|tensorflow::Status|absl::lts> ... has no member <named |>'<OK|error_message>'"
    - "error: class 'Eigen::GpuDevice' has no member '<getNumCuda|maxCudaThreads>"

cxx-standard-too-old:
  stage: compile
  summary: >-
    The compiler does not know a part of a newer C++. Usually the code is compiled as an older C++ than TensorFlow's headers are
    written in; or the compiler is too old, or the file lacks an #include.
  fix: >-
    Pass -std=c++17 (/std:c++17 for Visual C++; C++14 is enough up to TensorFlow 2.9), to nvcc too, and remove any older -std. In
    a Bazel build, pass --cxxopt=-std=c++17 and --host_cxxopt=-std=c++17. The compiler must be new enough for it: nvcc from CUDA
    11, GCC from 7. For a custom op on Linux, `tfwheels op` and `tfwheels env --compile` set the standard.
  when: [old_cxx_error]
  signs:
    - C++ versions less than C++<11|14|17> are not supported
    - "nvcc fatal : Value 'c++<14|17>' is not defined for option 'std'"
    - "unrecognized command<-| >line option '-std=<c|gnu>++<11|14|17>'"
    - requires compiler and library support for the ISO C++ 2011 standard
    - Eigen requires at least c++14

op-nvcc-cannot-compile-abseil:
  stage: compile
  for_linux: true
  summary: nvcc cannot compile the Abseil headers of this TensorFlow release. That happens with GCC as its host compiler.
  fix: >-
    Compile with `tfwheels op SOURCE...`, or run your own build after `eval "$(tfwheels env --compile)"`. Both give nvcc
    Clang 18 as its host, and fetch it if need be. By hand, that is `-ccbin clang++`.
  on_windows: Compile the op under WSL2, where `tfwheels op SOURCE...` gives nvcc Clang as its host compiler.
  signs:
    - "absl/container/internal/ ... error: ... IfRRef"

op-needs-nvcc-flags:
  stage: compile
  summary: >-
    nvcc rejects a flag, or a constexpr function. Usually the flag is meant for the host compiler, or nvcc lacks one that
    TensorFlow's headers need.
  fix: >-
    Pass `-x cu -DGOOGLE_CUDA=1 -DNDEBUG --expt-relaxed-constexpr -Xcompiler -fPIC` to nvcc, and put -Xcompiler before each flag
    that is for the host compiler. On Linux, `tfwheels op SOURCE...` does so for you.
  signs:
    - "error: calling a constexpr __host__ function"
    - "nvcc fatal : Unknown option '<-|>fPIC'"
    - "nvcc fatal : Unknown option '<-|><Wl|Wall|pthread|fopenmp|march|undefined|Wno|Wextra|mavx|msse|fstack|fwrapv>"
    - "error: constexpr function return is non-constant"

op-needs-eigen-gpu:
  kind_of: op-needs-nvcc-flags
  stage: compile
  summary: The op uses Eigen's GPU device, which the headers define only where EIGEN_USE_GPU is set.
  fix: Put `#define EIGEN_USE_GPU` before the first include, and pass -DGOOGLE_CUDA=1 to both compilers.
  signs:
    - "error: <invalid use of|member access into> incomplete type '<const |><struct |><Eigen::GpuDevice|GPUDevice>"

nvcc-command-malformed:
  stage: compile
  summary: >-
    nvcc cannot read its command line. Usually a flag is given twice, or a variable in the script is empty or holds more than
    flags.
  fix: >-
    Print the command (`bash -x`, `make -n`), and check that the variables with TensorFlow's folders and flags are set, that paths
    with spaces are in quotes, and that -std is given once.
  signs:
    - "nvcc fatal : <A single input file is required|Don't know what to do with|redefinition of argument|No input files specified>"

compiler-input-missing:
  stage: compile
  vague: true
  summary: >-
    The compiler was given a file that is not there. An earlier step failed to make it, or the script runs in another folder, or
    one of its variables is empty.
  fix: Start from the first error. Run the script with `bash -x` in its own folder, and check its arguments and paths.
  signs:
    - "<g++|gcc|c++|cc1plus>: <fatal |>error: {file:text}.<cc|cpp|cu>: No such file"

build-cannot-import-tensorflow:
  kind_of: cmake-cannot-find-tensorflow
  stage: import
  summary: >-
    CMake cannot import TensorFlow. Either it is not installed, or pip is building in a separate environment that lacks it.
    Horovod looks for every framework, so its build may have failed for another reason.
  fix: >-
    Install TensorFlow first, and pass pip --no-build-isolation. If you do not want it, set HOROVOD_WITHOUT_TENSORFLOW to 1, and
    look at the later errors.
  replaces: [tensorflow-missing]
  when:
    - cmake_lacks_tensorflow tensorflow-missing

cmake-too-new:
  stage: compile
  anywhere: true
  summary: CMake 4 refuses a project, or one that it bundles, that asks for a CMake before 3.5.
  fix: Set the variable CMAKE_POLICY_VERSION_MINIMUM to 3.5, or install "cmake<4".
  signs:
    - Compatibility with CMake < 3.5 has been removed

horovod-not-built:
  stage: import
  summary: >-
    Horovod, or its ops for TensorFlow, did not build. It compiles them when it is installed, against the TensorFlow of that
    moment.
  fix: >-
    Install TensorFlow, CMake, MPI and a C++ compiler that suits this TensorFlow first: g++ 4.8 or 4.9 up to 1.14, 7 or later
    after it, and 8 or later from 2.10 on. Then uninstall horovod, and install it with HOROVOD_WITH_TENSORFLOW=1 set and pip's
    --no-cache-dir, which shows any error of the build. Do not import it from its source folder.
  vague: true
  signs:
    - <Extension horovod.tensorflow has not been built|Failed building wheel for horovod>
    - None of TensorFlow, PyTorch<,|> <or MXNet|> plugins were built
    - <Neither TensorFlow nor PyTorch plugins were built|Could not find compiler compatible with this TensorFlow installation>
    - Running setup.py <bdist_wheel|install> for horovod ... error
    - Command errored out ... /horovod/setup.py

nvcc-missing:
  stage: compile
  for_linux: true
  summary: >-
    nvcc, CUDA's compiler, or a part of it, is not where the build looks for it. Usually it is off PATH, or only CUDA's libraries
    are installed, as from pip or conda's cudatoolkit.
  fix: >-
    Compile with `tfwheels op SOURCE...`, or run your own build after `eval "$(tfwheels env --compile)"`. Both fetch nvcc
    for CUDA 12 and later. Or install the full CUDA toolkit of TensorFlow's own CUDA version, and put its bin folder on PATH or
    correct the path in the script.
  on_windows: >-
    Install the full CUDA toolkit of TensorFlow's own CUDA version, and put its bin folder on PATH.
  signs:
    - "/bin/nvcc: <not found|No such file|Command not found>"
    - "make<|[1]|[2]>: nvcc: <No such file|Command not found>"
    - "sh: <line |>{row}: nvcc: <command |>not found"
    - "<'nvcc' is not recognized as an internal|The nvcc binary could not be located|No CMAKE_CUDA_COMPILER could be found|No such file or directory: 'nvcc'|CUDA_TOOLKIT_ROOT_DIR not found or specified>"
    - "<cicc|cudafe++|fatbinary>: <not found|command not found>"
    - "nvcc fatal : Path to libdevice library not specified"
    - "sh: nvcc: <command |>not found"

tensorflow-header-not-found:
  stage: compile
  vague: true
  summary: The compiler does not find one of TensorFlow's headers. Either this release does not ship it, or the include path is wrong.
  fix: >-
    Look for it in tf.sysconfig.get_include(). If it is there, pass the flags of tf.sysconfig.get_compile_flags(). If not, compile
    against the release that the op was written for. A header that no wheel holds needs the source tree of the same release on the
    include path. The .pb.h files and those in cc/ops are generated: add Bazel's bazel-bin or bazel-genfiles folder, and the
    include folder of TensorFlow's own protobuf. Those under tensorflow/lite come from the source tree, or for Arduino from
    tflite-micro's library, in the version that the code was written for.
  when: [tensorflow_header_not_found !bazel]
