# Faults of CUDA's libraries, and of the wheel's and the ops' code for the GPU, root causes first. docs/faults.md describes the fields.

pip-nvidia-libs-not-found:
  stage: libraries
  summary: >-
    TensorFlow[[ {tf}]] does not find NVIDIA's libraries from pip, because it does not look in all of their folders
    (site-packages/nvidia/*/lib).
  fix: >-
    Run `eval "$(tfwheels env)"`, which adds those folders to LD_LIBRARY_PATH; or link the libraries beside
    libtensorflow_framework.so.2; or upgrade. If `pip list` shows no nvidia packages, install "tensorflow[and-cuda]".
  on_windows: >-
    On native Windows, TensorFlow does not use NVIDIA's packages from pip. Install CUDA and cuDNN with NVIDIA's
    installers, and add their bin folders to PATH; or use WSL2.

cuda-version-mismatch:
  stage: libraries
  summary: >-
    This TensorFlow was built for [[CUDA {cuda}||another CUDA]] and cannot load [[{libraries}||its libraries]]. [[The machine has
    CUDA {found}, whose libraries have other names.||Those on the search path are of another version, or of several.]]
  fix: >-
    Install [[CUDA {cuda}||that CUDA]] beside any other and put it on LD_LIBRARY_PATH, or use a wheel built for [[CUDA
    {found}||the one that you have]]. `tfwheels doctor` finds copies that are already there. Do not link one version under
    another's name. Without an NVIDIA GPU, use `tensorflow` and not tensorflow-gpu.
  on_windows: >-
    Install [[CUDA {cuda}||that CUDA]] (11.2 with cuDNN 8.1, for TensorFlow 2.5 to 2.10), add the bin folders of CUDA and cuDNN to
    PATH, and open a new terminal. Python from the Microsoft Store does not search PATH for DLLs. Do not rename the DLLs of
    another version.
  leads_to: [cudnn-failed]
  needs: cuda
  signs:
    - version 'libcu<dart|blas|blasLt|fft|solver|sparse|rand>.so.{soname}' not found
    - "undefined symbol: __nvJitLink"
    - cudaGetErrorString symbol not found
    - "symbol <cublasLt|free_gemm_select> ... not defined in file libcublasLt"
    - "<libcusparse|libcusolver|libcublas>.so.{soname}: undefined symbol:"
  warnings:
    - Could not load symbol cublas ... from <cublas|libcublas>

cuda-library-not-found:
  stage: libraries
  summary: >-
    TensorFlow does not find [[{libraries}||CUDA's libraries]][[, of CUDA {cuda}]]. Either the machine has another CUDA version or
    none, or that one is installed and not on the search path for libraries.
  fix: >-
    Install [[CUDA {cuda}||the CUDA in the library's name]] beside any other, or a TensorFlow that was built for the CUDA that you
    have. If it is installed, add its lib64 folder to LD_LIBRARY_PATH where Python starts (sudo, editors and notebooks do not get
    your shell's), or run `sudo ldconfig` on it. `tfwheels doctor` finds copies that are already there. Do not link one version
    under another's name. Without an NVIDIA GPU, use `tensorflow` and not tensorflow-gpu.
  on_windows: >-
    Install [[CUDA {cuda}||the CUDA in the library's name]] (11.2 with cuDNN 8.1, for TensorFlow 2.5 to 2.10), add the bin folders
    of CUDA and cuDNN to PATH, and open a new terminal. Python from the Microsoft Store does not search PATH for DLLs. Do not
    rename the DLLs of another version. Without an NVIDIA GPU, use `tensorflow` and not tensorflow-gpu.
  leads_to: [cudnn-failed]
  needs: cuda
  signs:
    - Could not find 'cudart64_{soname}.dll'. TensorFlow requires

cudnn-for-other-cuda:
  kind_of: cudnn-version-mismatch
  stage: libraries
  anywhere: true
  summary: >-
    cuDNN cannot load cuBLAS[[ {cublas}]]. Each cuDNN comes in builds for different CUDA versions, and this one is for a CUDA that
    is not on the search path.
  fix: >-
    Install the build of cuDNN for the CUDA that TensorFlow uses (up to 2.14, the one for CUDA 11: nvidia-cudnn-cu11, or apt's
    +cuda11.8), or install that cuBLAS too.
  replaces: [cuda-version-mismatch, cuda-library-not-found, cuda-not-on-path, pip-nvidia-libs-not-found]
  signs:
    - Could not load library libcublasLt.so.{cublas}. Error
    - Could not <locate|load library> cublasLt64_{cublas}.dll

nvrtc-missing:
  kind_of: cuda-missing
  stage: libraries
  anywhere: true
  summary: cuDNN needs NVRTC, a CUDA library that compiles at run time, and cannot load it. cuDNN 8 asks for the unversioned libnvrtc.so.
  fix: >-
    Install NVRTC for the same CUDA (pip has nvidia-cuda-nvrtc-cu11 and -cu12), link libnvrtc.so to the versioned file beside it,
    and put that folder on LD_LIBRARY_PATH.
  replaces: [cudnn-missing]
  signs:
    - "libnvrtc.so<|.11.2|.12|.13>: cannot open shared object file"

zlib-missing:
  kind_of: cuda-missing
  stage: libraries
  anywhere: true
  summary: cuDNN 8.3 to 8.9 for Windows need zlibwapi.dll, which does not come with them.
  fix: Get the 64-bit zlibwapi.dll that NVIDIA's cuDNN install guide links to, and put it into CUDA's bin folder. Or use cuDNN 8.1.
  replaces: [cudnn-part-does-not-load, cudnn-missing]
  signs:
    - "Could not <locate|load library> zlibwapi.dll"

cudnn-part-does-not-load:
  stage: libraries
  anywhere: true
  summary: >-
    cuDNN cannot load one of its own DLLs. Usually that DLL lacks zlibwapi.dll, which cuDNN 8.3 to 8.9 need and do not bring; or
    not all of cuDNN's files were copied, or it is for another CUDA.
  fix: >-
    Put the 64-bit zlibwapi.dll that NVIDIA's cuDNN install guide links to, and all of cuDNN's DLLs, into CUDA's bin folder. Or
    use cuDNN 8.1 with CUDA 11.2, which needs no zlib.
  replaces: [cudnn-missing]
  signs:
    - Could not load library cudnn_<cnn|ops|adv>_<infer|train>64_8.dll. Error code <126|127|193>

cuda-missing:
  stage: libraries
  summary: A CUDA library that TensorFlow or cuDNN needs is not installed.
  fix: Install all the libraries of the CUDA that this TensorFlow was built for; `tfwheels doctor` lists them.
  needs: cuda
  signs:
    - "libnvJitLink.so<|.12|.13>: cannot open shared object file"

nccl-failed:
  stage: gpu
  vague: true
  summary: NCCL, which passes data between GPUs, is missing or failed.
  fix: >-
    Install NCCL if the message names its library, and otherwise run with NCCL_DEBUG=INFO to see why. In a container, give it more
    shared memory (--shm-size=1g). To do without NCCL, pass cross_device_ops=tf.distribute.HierarchicalCopyAllReduce() to
    MirroredStrategy. If it hangs or gives NaN, try NCCL_P2P_DISABLE=1, and then turn off the IOMMU or PCI ACS.
  on_windows: NCCL does not exist for Windows. Pass cross_device_ops=tf.distribute.HierarchicalCopyAllReduce() to MirroredStrategy.
  signs:
    - No OpKernel was registered to support Op 'NcclAllReduce'
    - "NCCL: <unhandled|internal error|Unable to load NCCL>"
    - "NCCL operation ... failed"
    - "<ncclCommInitRank failed|ncclUnhandledCudaError|ncclSystemError|ncclInternalError|NCCL: invalid usage|ncclAllReduce failed>"
    - "libnccl.so.<1|2>: cannot open shared object file"

tensorrt-mismatch:
  stage: gpu
  anywhere: true
  summary: The program uses TF-TRT, and TensorRT is missing, or is another version than this TensorFlow was built with.
  fix: >-
    Install the TensorRT version that the message names, with the CUDA libraries that it needs, or use NVIDIA's NGC TensorFlow
    image, which has a matching pair. The wheels from 2.18 on, and those for Windows, are built without TensorRT.
  replaces: [custom-op-does-not-load, library-missing-at-import]
  signs:
    - "<getInferLibVersion symbol not found|Tensorflow has not been built with TensorRT support|Failed to initialize TensorRT|RuntimeError: Incompatible TensorRT>"
    - "<NotFoundError|ImportError>: libnvinfer ... cannot open shared object file"
  warnings:
    - <TensorRT mismatch. Compiled against version|but linked TensorFlow against TensorRT>

cuda-not-on-path:
  stage: libraries
  summary: CUDA[[ {cuda}]] is installed, and the loader does not look there[[ for {libraries}]].
  fix: >-
    Run `eval "$(tfwheels env)"`, or add its library folder ($CONDA_PREFIX/lib under conda) to LD_LIBRARY_PATH. sudo, editors and
    notebooks do not get your shell's variable. If the folder lacks that file, install CUDA again.
  on_windows: >-
    Add CUDA's bin folder to PATH, and open a new terminal or restart the editor. Python from the Microsoft Store does
    not search PATH for DLLs: use the one from python.org.
  leads_to: [cudnn-missing]

cudnn-missing:
  stage: libraries
  summary: >-
    cuDNN[[ {cudnn}]] is not found[[ ({library})]]. It is a separate download from CUDA: either it is not installed, or another
    major version is, or it is not on the search path for libraries.
  fix: >-
    Install cuDNN[[ {cudnn}]] for [[CUDA {cuda}||this CUDA]] and put its folder on LD_LIBRARY_PATH. Another major
    version will not do. `tfwheels doctor` finds copies that are already there.
  on_windows: >-
    Download cuDNN[[ {cudnn}]] for [[CUDA {cuda}||this CUDA]] from NVIDIA, add its bin folder to PATH, and open a new
    terminal. Another major version will not do.
  leads_to: [cudnn-failed]
  needs: cudnn
  signs:
    - Could not find 'cudnn64_{cudnn}.dll'. TensorFlow requires
    - Invalid handle. Cannot load symbol cudnn
    - "libcudnn.Version: cannot open shared object file"
    - Unable to load cuDNN DSO

cudnn-version-mismatch:
  stage: gpu
  summary: >-
    The cuDNN found at run time[[ ({loaded_cudnn})]] is older than the one that this wheel was built
    with[[ ({built_cudnn})]], or of another major version, or mixed from two releases.
  fix: >-
    Install [[cuDNN {cudnn}||the cuDNN that the wheel was built with]] or a later one of the same major, and make sure that no
    other copy comes first on the loader's path; `tfwheels doctor` shows which one is loaded.
  on_windows: >-
    Install [[cuDNN {cudnn}||the cuDNN that the wheel was built with]] or a later one of the same major, and see that
    `where cudnn*.dll` lists no other copy before it.
  leads_to: [cudnn-failed]
  needs: cudnn
  signs:
    - "Loaded runtime CuDNN library: {loaded_cudnn} ... but source was compiled with<:|> {built_cudnn}"
    - CuDNN library <needs to have matching major|major and minor version needs to match>
    - CUDNN_STATUS_<SUBLIBRARY_|>VERSION_MISMATCH
    - version libcudnn_ ... not defined in file libcudnn_
    - "libcudnn_ ... <undefined symbol|symbol lookup error>: ... cudnn"
    - "could not find cudnn{function:word} in cudnn DSO; dlerror: ... undefined symbol"
    - "_pywrap_tensorflow_internal.so: undefined symbol: cudnn"
    - "Loaded cudnn library: {loaded_cudnn} but source was compiled against"

cudnn-drops-gpu:
  stage: gpu
  summary: >-
    This cuDNN has no code for the GPU[[ (compute capability {cc})]]. From 9.11 on, it starts at 7.5, and none runs below 3.0.
  fix: >-
    For Maxwell, Pascal and Volta, run `pip install "nvidia-cudnn-cu12<9.11"`. For an older GPU, use a TensorFlow and a cuDNN of
    its time, or the CPU. If the GPU is newer than this cuDNN, upgrade cuDNN.
  leads_to: [cudnn-failed]
  signs:
    - CUDNN_STATUS_<NOT_SUPPORTED_|>ARCH_MISMATCH

gpu-too-old-for-wheel:
  stage: gpu
  summary: The wheel has neither machine code nor usable PTX for [[compute capability {cc}||this GPU]].
  fix: >-
    Use a release that has code for it: `tfwheels install` finds one, and `tfwheels pick` says which. Or build one: `tfwheels
    build --cc [[{cc}||native]]`. If the kernel belongs to a custom op, rebuild that op for this GPU instead.
  on_windows: >-
    Use an older TensorFlow release that still has code for this GPU, or the CPU. Under WSL2, `tfwheels pick` says which
    release.
  leads_to: [cudnn-failed]
  replaces: [gpu-code-missing]
  signs:
    - "with Cuda compute capability {cc}. The minimum required Cuda capability"
    - The minimum required Cuda capability is

tensorflow-1-on-new-gpu:
  kind_of: gpu-too-new-for-wheel
  stage: gpu
  summary: >-
    TensorFlow 1 (and 2.0) is built with CUDA 10 or older, whose libraries do not work on this GPU[[ (compute capability {cc})]].
    It starts slowly, then fails or computes wrong numbers.
  fix: >-
    Use NVIDIA's fork of 1.15, which is built with a newer CUDA (nvidia-tensorflow, or the NGC images whose tags end in tf1-py3; on
    Windows, under WSL2). Or run the code through tf.compat.v1 on a TensorFlow 2 release that suits the GPU.
  when:
    - cudnn-failed|no_kernel_image|invalid_ptx|ptxas-too-old|loss_is_nan tensorflow_1|tf<2.1 cc>=8.0|data_center_gpu_since_ampere !nvidia_fork
    - kernel_failed|call_refused tensorflow_1|tf<2.1 cc>=8.0|data_center_gpu_since_ampere !nvidia_fork
  replaces: [gpu-too-new-for-wheel, gpu-too-old-for-wheel, gpu-code-missing, ptxas-too-old, custom-op-lacks-gpu-code]

gpu-too-new-for-wheel:
  stage: gpu
  summary: >-
    The wheel has no machine code for [[compute capability {cc}||this GPU]], and its PTX cannot be compiled for it.
  fix: >-
    Use a wheel built for this GPU[[, with CUDA {first_cuda} or later]]: `tfwheels install` finds or repacks one, and `tfwheels
    build --cc [[{cc}||native]]` makes one. The driver compiles the PTX, so update it too if it is older than the wheel's CUDA.
  on_windows: >-
    TensorFlow for native Windows has had no GPU support since 2.10, which predates this GPU. Use WSL2, where `tfwheels
    pick` finds a wheel for it.
  leads_to: [ptxas-too-old, cudnn-failed]
  replaces: [gpu-code-missing]
  signs:
    - PTX version {ptx} does not support target 'sm_{arch}
    - "Program with .target 'sm_90a' cannot be compiled to future architecture"
    - "'sm_{arch}<a|>' is not a recognized processor for this target"
    - is required for target sm_{arch}
  when:
    - invalid_handle cc>=12.0
    - invalid_ptx|no_kernel_image blackwell_named

gpu-code-missing:
  stage: gpu
  summary: >-
    A kernel has no code that this GPU[[ (compute capability {cc})]] can run. Either the GPU is older or newer than those that
    TensorFlow was built for, or the kernel belongs to a custom op that was built for other GPUs, or the driver is too old to
    compile its PTX.
  fix: >-
    `tfwheels pick` says which release has code for this GPU, `tfwheels install` installs it, and `tfwheels build --cc
    [[{cc}||native]]` builds one. The RTX 30 series needs 2.4 or later, and the RTX 50 series a wheel built with CUDA 12.8 or
    later. Rebuild a custom op with this GPU's compute capability in nvcc's -arch or -gencode flag. Update the driver too.
  on_windows: >-
    Use a TensorFlow release of the GPU's time (2.4 or later for the RTX 30 series; after 2.10, under WSL2), and update the
    driver. Rebuild a custom op with this GPU's compute capability in nvcc's -arch flag.
  leads_to: [ptxas-too-old, cudnn-failed]

custom-op-cuda-mismatch:
  stage: gpu
  anywhere: true
  summary: >-
    The custom op was compiled against [[CUDA {op_cuda}||another CUDA]][[ (it needs {library})]], while TensorFlow uses
    [[CUDA {cuda}||its own]].
  fix: >-
    Rebuild the op with [[CUDA {cuda}||TensorFlow's CUDA]]: use `tfwheels op SOURCE...`, or run its own build from clean after
    `eval "$(tfwheels env --compile)"`. `tfwheels doctor --op LIB` checks the result. If a symbol of CUDA is undefined, see too
    that the op is linked with that library (-lcudart), after its objects.
  on_windows: Rebuild the op from clean, with CUDA_PATH and the nvcc on PATH pointing at [[CUDA {cuda}||TensorFlow's CUDA]].
  signs:
    - "undefined symbol: __cuda<PushCallConfiguration|PopCallConfiguration|RegisterFatBinaryEnd>"

custom-op-not-linked:
  stage: gpu
  anywhere: true
  summary: >-
    The op's library does not find OpKernel, which every TensorFlow has. It was not linked to libtensorflow_framework, as ops must
    be from 1.4 on, or is linked to another TensorFlow's.
  fix: >-
    Delete the library and build it again for this TensorFlow, with tf.sysconfig.get_compile_flags() and, after the source files,
    get_link_flags(). In 1.4, that is -L with tf.sysconfig.get_lib(), and -ltensorflow_framework. Drop any
    -D_GLIBCXX_USE_CXX11_ABI that differs from those flags. `tfwheels op SOURCE...` does all of this.
  replaces: [custom-op-symbol-undefined]
  when:
    - op_kernel_undefined !bazel !own_library_lacks_symbol !bundled_op_lacks_symbol !custom-op-abi-mismatch

custom-op-symbol-undefined:
  stage: gpu
  anywhere: true
  summary: >-
    A library of ops needs a symbol or a library that this TensorFlow lacks. It was built for another TensorFlow release, with
    another C++ ABI, or without linking to TensorFlow; or it uses a function that TensorFlow does not export.
  fix: >-
    For a package such as tensorflow-text, -addons or -io, install the version made for this TensorFlow; if that is the one that
    fails, take the release before of both. For your own op, rebuild it with all the flags of tf.sysconfig.get_compile_flags()
    and, after the source files, get_link_flags(); `tfwheels op SOURCE...` does that. If the symbol is still missing, TensorFlow
    does not export it (`nm -D` on libtensorflow_framework tells): compile its source into the op, or link libtensorflow_cc or
    _pywrap_tensorflow_internal if one of them has it. If it is one of the op's own GPU functions, compile its CUDA file with
    -DGOOGLE_CUDA=1 and link that in.
  when: [tensorflow_symbol_missing !bazel !custom-op-cuda-mismatch]
  signs:
    - "NotFoundError: libtensorflow_framework.so<|.1|.2>: cannot open shared object file"
    - "Library not loaded: @rpath/libtensorflow_framework"
    - symbol not found in flat namespace <'|(>__Z<N|NK|TIN|TVN><10tensorflow|3tsl|4absl>

custom-op-does-not-work:
  stage: gpu
  anywhere: true
  vague: true
  summary: >-
    The custom op's library loads, and then crashes or registers no op. Most often it was built with another compiler or C++ ABI
    than TensorFlow.
  fix: >-
    Rebuild it with the flags of tf.sysconfig.get_compile_flags() and get_link_flags(), and with the compiler that the release was
    built with (GCC 4.8 up to 1.14). If it still crashes, look for the fault in the op itself, with gdb.
  when:
    - crashed op_loading !trained
    - crashed loads_horovod !trained
  signs:
    - "AttributeError: module '{start:hex}{rest:word}' has no attribute"
    - load_op_library( ... 'module' object has no attribute
    - "-packages/tensorflow/include/tensorflow/core/framework/op_kernel.h:{row}] Check failed"

op-lacks-functor:
  kind_of: custom-op-symbol-undefined
  stage: gpu
  anywhere: true
  summary: >-
    The custom op calls a functor that no library defines. Either it is the op's own, and its GPU code was not compiled in, or it
    belongs to one of TensorFlow's kernels, and libtensorflow_framework does not export it.
  fix: >-
    If it is the op's own, compile its CUDA file with -DGOOGLE_CUDA=1, instantiate it for every type that the op registers, and
    link that object in. If it is TensorFlow's, no flag helps: copy its source into the op, or build the op inside TensorFlow's
    tree with that kernel in its deps. `c++filt` gives the symbol's name.
  replaces: [custom-op-abi-mismatch, custom-op-symbol-undefined]
  when:
    - functor_missing !bazel !own_library_lacks_symbol

op-lacks-device-link:
  kind_of: custom-op-does-not-load
  stage: gpu
  anywhere: true
  summary: The custom op was compiled with relocatable device code (-dc or -rdc), and that code was never linked.
  fix: Run `nvcc -dlink` on its CUDA objects, and link the result in with them. Or compile without -dc and -rdc.
  replaces: [custom-op-cuda-mismatch]
  signs:
    - "undefined symbol: __cudaRegisterLinkedBinary"

op-is-part-of-tensorflow:
  kind_of: tensorflow-lacks-symbol
  stage: gpu
  anywhere: true
  summary: >-
    One of TensorFlow's own libraries of ops lacks a symbol. The wheel was built wrongly, as monolithic builds for ARM were, or
    its files are mixed with another release's.
  fix: >-
    Uninstall every tensorflow package, and install one, in a later release if it fails again. If you built it, build without
    --config=monolithic.
  replaces: [custom-op-abi-mismatch, custom-op-symbol-undefined, custom-op-lacks-symbol]
  when:
    - bundled_op_lacks_symbol

op-loaded-twice:
  stage: gpu
  anywhere: true
  summary: Two libraries register an op of the same name, or one library was loaded from two paths.
  fix: Load one copy only, or rename the op. In a notebook, restart the kernel after you rebuild it.
  signs:
    - "<AlreadyExistsError|Already exists|ALREADY_EXISTS>: Op with name"
    - Registering two gradient with name

op-not-registered:
  stage: gpu
  anywhere: true
  summary: The model uses an op that this process does not have. It comes from another package, or from a newer TensorFlow.
  fix: >-
    Import the package that defines the op (such as tensorflow_text) or load its library before the model, and use a TensorFlow at
    least as new as the one that saved the model. A C++ or mobile build must link that op in. In TensorFlow 1, use the op's module
    in tf.contrib once before you load the graph.
  signs:
    - Op type not registered '

custom-op-abi-mismatch:
  stage: gpu
  anywhere: true
  summary: >-
    The op's library was built for another TensorFlow release, or with another C++ ABI or standard, or without linking to
    TensorFlow, so it needs a symbol that it does not find.
  fix: >-
    For a package such as tensorflow-text, -addons or -io, install the version made for this TensorFlow; if that is the one that
    fails, take the release before of both. Rebuild your own op from clean with tf.sysconfig.get_compile_flags() and, after the
    source files, get_link_flags(), without any -D_GLIBCXX_USE_CXX11_ABI or older -std of its own. Before 1.5, which lacks those
    functions, try that macro with 0 and with 1. `tfwheels op SOURCE...` passes the flags, and `tfwheels env --compile` gives your
    own build the right compiler. If the symbol is still missing, TensorFlow does not export it (`nm -D` on
    libtensorflow_framework tells): compile its source into the op, or link libtensorflow_cc or _pywrap_tensorflow_internal if one
    of them has it.
  replaces: [custom-op-symbol-undefined]
  when:
    - symbol_of_other_abi !bazel !custom-op-cuda-mismatch
  signs:
    - <but TensorFlow runtime was compiled with CXX11_ABI_FLAG|is inconsistent with the version of TensorFlow|The version of TensorFlow used to compile this>
    - "-packages/tensorflow_<text|addons|io|decision_forests|compression>/ ... .so: undefined symbol"
  warnings:
    - <and trying to load a custom op|is compatible with the following TensorFlow Versions>

custom-op-does-not-load:
  stage: gpu
  summary: The custom op's library, or one that it needs, is not found or is for another system.
  fix: >-
    If the message names the op's own file, compile the op first, and give its path (`./name.so`, not the name alone). Otherwise
    install the library that it names, or add its folder to LD_LIBRARY_PATH.
  on_macos: >-
    If the message names the op's own file, compile the op first. Otherwise add the folder of the library that it names
    to DYLD_LIBRARY_PATH.
  on_windows: >-
    Compile the op for Windows, or use WSL2.
  vague: true
  anywhere: true
  when: [op_file_missing]
  signs:
    - "NotFoundError: dlopen( ... <Library not loaded|image not found>"
    - "NotFoundError: ... <.so|.dll> not found"
    - "NotFoundError: ... .so: <invalid ELF header|wrong ELF class|file too short|only ET_DYN>"

custom-op-lacks-symbol:
  kind_of: custom-op-does-not-load
  stage: gpu
  anywhere: true
  summary: The custom op needs a symbol that is not TensorFlow's, and none of the libraries that it loads has it.
  fix: >-
    Link the op with the library or the object file (such as its .cu.o) that defines the symbol. If it is linked already, see
    whether another copy of that library is loaded instead.

custom-op-lacks-gpu-code:
  stage: gpu
  summary: The custom op has no code for this GPU.
  fix: Rebuild it from clean, with this GPU's compute capability[[ ({cc})]] in nvcc's -arch or -gencode flag.
  replaces: [gpu-too-old-for-wheel, gpu-code-missing, gpu-too-new-for-wheel]
  when: [no_kernel_image op_checks_its_kernel|op_loading]
