# Faults of compiling, linking and packaging TensorFlow, root causes first. docs/faults.md describes the fields.

cuda-wheel-config-missing:
  stage: fetch
  summary: The wheel target was built with the CUDA libraries linked in, which --config=cuda does unless told otherwise.
  fix: Add --config=cuda_wheel, after --config=cuda and every other CUDA config.
  signs:
    - wheel shouldn't be built with CUDA dependencies
    - provide '--config=cuda_wheel'
    - provide '--@local_config_cuda//cuda:include_cuda_libs=false'

linker-cannot-find-cuda:
  stage: compile
  for_linux: true
  summary: >-
    The linker, or a program that the build has just made, does not find CUDA's libraries. Usually they are on your shell's search
    path only, which Bazel does not pass on, or the machine has no driver.
  fix: >-
    List the folders of CUDA and cuDNN in /etc/ld.so.conf.d and run `ldconfig`, or pass --action_env=LD_LIBRARY_PATH. Where there
    is no driver, as in `docker build`, link libcuda.so.1 to libcuda.so in CUDA's lib64/stubs, and add that folder for the build
    only.
  replaces: [library-missing-at-import]
  signs:
    - "warning: libcu<da|blas|dnn|fft|rand|solver|sparse> ... needed by ... not found (try using -rpath"
    - "libtensorflow_framework.so<|.1|.2>: undefined reference to 'cu<da|blas|dnn|fft|rand|solver|sparse|Ctx|Mem|Device|Stream|Event|Module|Init|Func|Launch>"
    - "bazel-out/ ... error while loading shared libraries: libcu<da|blas|dnn|fft|rand|solver|sparse>"
  when:
    - import_error building_tensorflow bazel !built

build-tool-needs-newer-libstdcxx:
  kind_of: libstdcxx-too-old
  stage: compile
  for_linux: true
  summary: >-
    One of Bazel's own programs, or one that the build has just compiled, loads the system's libstdc++, which is older than the
    compiler's own. Bazel does not pass LD_LIBRARY_PATH on.
  fix: >-
    Pass --action_env=LD_LIBRARY_PATH and --host_action_env=LD_LIBRARY_PATH, or put the compiler's lib64 folder into the programs
    with --linkopt=-Wl,-rpath,FOLDER and --host_linkopt likewise. Compile Bazel itself with -L and -Wl,-rpath for that folder too.
    `tfwheels build` brings its own compiler.
  replaces: [libstdcxx-too-old]
  signs:
    - "libstdc++.so.6: version ' ... not found (required by ... <bazel-out/|/_bin/|_embedded_binaries/>"

cxx-headers-missing:
  stage: compile
  summary: >-
    The compiler or the linker does not find the C++ standard library, or its own headers. Usually Clang takes the newest GCC
    installation on the machine, whose C++ files are not installed; or a cross-compiler lacks its include folders.
  fix: >-
    Install them for the GCC that `clang -v` says it selected: libstdc++-12-dev on Ubuntu 22.04, libstdc++-14-dev on 24.04. Then
    run `bazel clean --expunge`, and build again. For stddef.h, name Clang by its real path, or pass the include folder under
    `clang -print-resource-dir` with -isystem.
  on_macos: >-
    Install Xcode's command line tools again (`xcode-select --install`), then run `bazel clean --expunge`. Use Apple's Clang and
    not conda's, or set SDKROOT.
  signs:
    - "fatal error: '<atomic|array|algorithm|cstddef|cstdint|cstdlib|cstring|cstdio|cassert|cmath|string|vector|memory|limits|utility|type_traits|iostream|functional|new|map|cerrno|climits|cctype|iosfwd|ostream|chrono|tuple|string_view|initializer_list>' file not found"
    - "<cannot find|unable to find library> -lstdc++"
    - "c++/v1/ ... fatal error: '<string|stdio|stdlib|wchar|math>.h' file not found"
    - "fatal error: '<stddef|stdarg>.h' file not found"

flags-for-another-compiler:
  stage: compile
  summary: >-
    The compiler does not take a flag that it was given. Usually the flag is meant for another compiler (nvcc, Clang or GCC), so
    the toolchain mixes two; or this compiler is too old for it.
  fix: >-
    Configure one toolchain throughout: Clang for everything (--config=cuda_clang), or nvcc with its host compiler
    (--config=cuda_nvcc from 2.18 on). A GPU build of an old tree needs --config=cuda. Unset a CC that names another compiler, and
    run `bazel clean --expunge`. `tfwheels build` sets this up for you.
  on_macos: Use Xcode's Clang. Unset CC and CXX, take any GCC off PATH, and run `bazel clean --expunge`.
  on_windows: >-
    Use the one compiler that TensorFlow's guide names for this release, without flags from other systems' guides. For
    pycocotools, install a current version, which has wheels.
  replaces: [configure-cannot-find-cuda]
  signs:
    - "error: unrecognized command<-| >line option '<--cuda-|--no-cuda-|-Xcuda-|-nvcc_options|-fcuda-|-Qunused|-fcolor-diagnostics|-Wthread-safety|-Wself-assign|-Xclang|-stdlib=|--offload-|-mllvm|--target=|-Wno-c++11-narrowing>"
    - "error: <unknown argument|unsupported option><:|> '<-fno-canonical-system-headers|-nvcc_options|-Xcompiler|--expt-|-fno-tree-|-pass-exit-codes>"
    - "error: language cuda not recognized"
    - "nvcc fatal : Unknown option '<-Xcuda-|--cuda-|-Qunused|-fcuda>"
    - "error D8021 : invalid numeric argument '/W"
    - "error: unrecognized command<-| >line option '<-Wno-gnu-offsetof|-Wunused-private|-fno-experimental|-fbracket-depth|-Wshorten-64|-fobjc-|-Wgnu|-fmodules|-ferror-limit|-no-canonical-system|-Xcompiler|-gencode|--expt-|--compiler-options>"
    - Illegal ambiguous match ... ... using_<nvcc|clang>

numpy-probe-fails:
  kind_of: dependency-does-not-build
  stage: compile
  vague: true
  summary: >-
    An old NumPy is being compiled, because it has no wheel for this Python and processor. Its probes of the compiler print errors
    that are not the failure.
  fix: >-
    Use a NumPy that has a wheel (from 1.21 on, for Apple silicon), by loosening its pin or moving to a later TensorFlow, or take
    it from conda-forge.
  replaces: [processor-flag-unknown]
  signs:
    - CCompilerOpt.cc_test_flags ... testing failed

processor-flag-unknown:
  stage: compile
  summary: >-
    The compiler does not take a flag that names a processor or its instructions. The flag is for another kind of processor, or is
    newer than the compiler.
  fix: >-
    Take that flag out of --copt and of the optimization flags that `configure` asks for (CC_OPT_FLAGS), or use a newer compiler.
    -mavx and -msse are for x86-64 only, and -mfpu for 32-bit ARM only.
  signs:
    - "error: unrecognized command<-| >line option '-m<fpu|sse|avx'|avx2|fma|float-abi|fpmath|arch=|f16c>"
    - "<error: bad value|error: unknown value> ... for <'|>-m<arch|tune|cpu>"
    - "error: <the clang compiler does not support '-march|unknown target CPU '|unsupported option '-mavx|unsupported option '-msse>"
    - "error: unknown value 'native' for -m"

apple-clang-lacks-openmp:
  kind_of: flags-for-another-compiler
  stage: compile
  summary: Apple's Clang does not take -fopenmp.
  fix: Leave the flag out, or install libomp and pass `-Xpreprocessor -fopenmp -lomp`.
  signs:
    - "error: unsupported option '-fopenmp'"

compiler-too-old:
  stage: compile
  summary: >-
    The compiler or the assembler does not know a processor instruction, or its flag or type. Usually it is too old for bundled
    code such as XNNPACK or oneDNN, or for -march=native on this machine.
  fix: >-
    Use the compiler that the release was tested with, and a binutils of its time (on Linux, `tfwheels build` does). Or leave
    those kernels out, as with --define=xnn_enable_avxvnniint8=false and likewise avxvnni, avx512fp16, avx512amx or arm_i8mm.
  signs:
    - "error: <unrecognized command-line option|unrecognized command line option|unknown argument:> '-m<avx512|avxvnni|amx>"
    - "Error: no such instruction: 'v"
    - "invalid feature modifier <'i8mm'|'bf16'|in '-march=armv8.2>"
    - "error: <unknown type name|'|> '<__m512bh|__m512h|__m128h|_Float16|__bf16>"
    - "error: '_mm<512|256>_{name:word}' was not declared"
    - "error: <use of undeclared identifier|implicit declaration of function> '__builtin_ia32_"

assembler-rejects-instruction:
  stage: compile
  summary: >-
    The assembler rejects an instruction. Usually it is older than the compiler or than bundled code such as XNNPACK; or the
    build's -march or -mfpu lacks that instruction, or the code is for another processor.
  fix: >-
    Use the compiler that the release was tested with, and a binutils of its time, and check --cpu, -march and -mfpu. Or leave
    those kernels out, as with --define=xnn_enable_arm_i8mm=false.
  signs:
    - "Error: <selected processor does not support '|unknown architectural extension|unknown mnemonic '|unsupported instruction 'vp>"

msvc-version-unsuitable:
  kind_of: compiler-too-old
  stage: compile
  summary: The Visual C++ compiler is too old for this code, or is from another Visual Studio than its headers.
  fix: >-
    Update Visual Studio to the version that TensorFlow's guide lists for this release. Where several are installed, set BAZEL_VC
    to the right one's VC folder, and run `bazel clean --expunge`.
  signs:
    - "<STL1001: Unexpected compiler version|LLVM requires at least MSVC|LLVM requires at least VS>"

linker-option-unknown:
  stage: compile
  summary: >-
    The linker does not know an option that it was given. It is another linker than the option is meant for, or an older one.
  fix: >-
    Install a binutils or lld of the compiler's time and put it first on PATH, or choose one with --linkopt=-fuse-ld=lld. Then run
    `bazel clean --expunge`. On macOS, take the option out of the rule's linkopts.
  signs:
    - "<ld|ld.gold|ld.bfd>: <unrecognized option '|unknown option:|unknown options:>"
    - "ld.gold: <error: |>--{option:word}: unknown option"

xcode-linker-has-a-bug:
  kind_of: linker-crashed
  stage: compile
  summary: Apple's linker cannot read a library that the build has made. That is a bug in Xcode 14.0 to 14.2.
  fix: Use Xcode 14.3 or later, or 13, and run `bazel clean --expunge`.
  signs:
    - "ld: malformed trie"

gnu-linker-crashed:
  kind_of: linker-crashed
  stage: compile
  summary: The linker stopped with an internal error. Usually that is a bug in this version of it.
  fix: Install a newer binutils, or choose another linker with --linkopt=-fuse-ld=lld. Then run `bazel clean --expunge`.
  signs:
    - "<ld|ld.gold|ld.bfd>: internal error in"

linker-too-old:
  stage: compile
  summary: The linker does not understand the compiler's object files. Usually it is older than the compiler.
  fix: >-
    Install a binutils or lld of the compiler's time and put it first on PATH, or choose one with --linkopt=-fuse-ld=lld. Then run
    `bazel clean --expunge`.
  signs:
    - <unrecognized relocation (0x|unsupported reloc 42|unable to initialize decompress status for section|unknown type [0x13] section '.relr.dyn'>

atomic-library-not-linked:
  stage: compile
  anywhere: true
  for_linux: true
  summary: >-
    The code uses atomic operations that this processor, usually a 32-bit ARM, takes from libatomic, and that library is not
    linked.
  fix: >-
    Add -latomic after the objects (in Bazel, --linkopt=-latomic). For a finished wheel, load libatomic.so.1 first, with
    LD_PRELOAD.
  signs:
    - "<undefined reference to '|undefined symbol: >__atomic_"

cutlass-below-5-3:
  stage: compile
  summary: With Clang as the GPU compiler, CUTLASS does not compile for a compute capability below 5.3.
  fix: Compile the GPU code with nvcc (--config=cuda_nvcc), or on Linux use `tfwheels build`, which works around it.
  signs:
    - "cutlass ... error: use of undeclared identifier '__hfma2'"

noinline-clashes:
  kind_of: gcc-too-new
  stage: compile
  summary: CUDA's macro __noinline__ clashes with the C++ library of GCC 12 and later, when Clang compiles GPU code.
  fix: Compile the GPU code with nvcc, or use Clang 17 or later, or GCC 11's C++ library.
  signs:
    - "error: use of undeclared identifier 'noinline'; did you mean"

cuda-too-new-for-clang:
  stage: compile
  summary: Clang does not support the CUDA whose headers it is given. Usually it is older than that CUDA.
  fix: Use a newer Clang or the CUDA that the release was tested with, or compile the GPU code with nvcc (--config=cuda_nvcc).
  signs:
    - "__clang_cuda_ ... error: ... <texture_fetch_functions.h' file not found|no template named 'texture'>"
    - "error: CUDA version ... is <only partially supported|newer than the latest>"

host-compiler-too-new-for-cuda:
  stage: compile
  summary: >-
    nvcc does not accept the host compiler or its headers. Usually they are newer than this CUDA supports[[, which is GCC up to
    {gcc}]][[, which is Clang below {clang}]].
  fix: >-
    Install [[gcc-{gcc} and g++-{gcc}||an older compiler]], set GCC_HOST_COMPILER_PATH[[=/usr/bin/gcc-{gcc}|| to it]] and run
    configure again; or use a newer CUDA. For an undeclared memcpy, pass nvcc -D_FORCE_INLINES.
  on_macos: >-
    Install the Xcode command line tools that this CUDA's install guide lists, choose them with `xcode-select -s`, and run `bazel
    clean --expunge`.
  on_windows: >-
    Install the Visual Studio build tools that this CUDA's install guide lists, or use a newer CUDA.
  signs:
    - gcc versions later than {gcc}
    - unsupported GNU version
    - unsupported clang version
    - clang version must be less than {clang}
    - <std_function.h|/tuple:> ... parameter packs not expanded with
    - "intrin.h( ... error: identifier '__builtin_ia32_ ... is undefined"
    - "bits/<floatn|mathcalls> ... identifier '_Float<32|64|128>' is undefined"
    - unsupported Microsoft Visual Studio version
    - "/tuple:{row}: ... error: mismatched argument pack lengths while expanding"
    - "error: identifier '<__builtin_ia32_|__builtin_dynamic_object_size|__float128|__type_pack_element|__is_array|__builtin_is_constant_evaluated|__builtin_addressof|_Float32|_Float64|_Float128>"
    - <The version ('|Version of the host compiler> ... of the host compiler ('Apple clang') is not supported
    - "string.h:{row}:{column}: error: 'memcpy' was not declared in this scope"
    - "error: identifier '<__reference_constructs_from_temporary|__reference_converts_from_temporary|__is_nothrow_convertible|__remove_cv|__builtin_operator_new>"

nvcc-fails-in-cxx-library:
  stage: compile
  vague: true
  summary: nvcc fails inside the headers of the host's C++ library, which usually means that they are newer than this CUDA.
  fix: >-
    Use a GCC that this CUDA's install guide lists (nvcc's -ccbin, or GCC_HOST_COMPILER_PATH for `configure`), or a newer CUDA.
    Clang takes the headers of the newest GCC on the machine.
  signs:
    - "/include/c++/{gcc_version}/<bits/|>{header:word}({row}): error"

glibc-too-new-for-cuda:
  kind_of: host-compiler-too-new-for-cuda
  stage: compile
  for_linux: true
  summary: The headers of glibc 2.41 and later declare sinpi, cospi or rsqrt otherwise than this CUDA's headers do.
  fix: >-
    Build in a container of an older distribution (`tfwheels build` does), use a newer CUDA, or add noexcept(true) to those
    functions in CUDA's crt/math_functions.h.
  signs:
    - exception specification is incompatible with that of previous function '<cospi|sinpi|rsqrt>

cub-too-new-for-source:
  kind_of: cuda-too-new-for-source
  stage: compile
  summary: The tree's gpu_prim.h extends a part of CUB that CUDA 12.8 and later have changed.
  fix: >-
    Build with the CUDA that the release was tested with, or build 2.20 or later, or take its gpu_prim.h. On Linux, `tfwheels
    plan` tells which pairs work.
  signs:
    - gpu_prim.h ... <error:|error :> ... Thread<Load|Store>VolatileP

cuda-too-new-for-source:
  stage: compile
  anywhere: true
  summary: >-
    The source tree uses a flag, a macro or a layout that this CUDA does not have. Usually the CUDA is newer than the tree.
  fix: Build with the CUDA that the release was tested with, or build a later release. `tfwheels plan` tells which pairs work.
  signs:
    - "Unknown option '<-|>-bin2c-path'"
    - Repository command failed Expected even number of arguments
    - __CUDACC_VER__ is no longer supported

cuda-does-not-suit-source:
  stage: compile
  summary: >-
    The code uses a name that the headers of CUDA, cuDNN, NCCL or TensorRT do not declare. Usually it was written for another
    version of them, or the headers of two versions are mixed.
  fix: >-
    Build with the versions that the release was tested with, and see that no headers of another version come first, as those of a
    distribution's own CUDA package can. TensorRT can be left out (TF_NEED_TENSORRT=0).
  signs:
    - "error: '<::|><cublas|cudnn|cusparse|cusolver|cufft|cupti|nccl|CUDA_R_|cudaGraph|CUgraph|CU_>{name:word}' <was not declared|has not been declared|does not name a type>"
    - "error: <use of undeclared identifier|unknown type name|identifier> '<cublas|cudnn|cusparse|cusolver|cufft|cupti|nccl|CUDA_R_|cudaGraph|CUgraph|CU_>"
    - "error: <'class nvinfer1::|'nvinfer1::|invalid new-expression of abstract class type 'nvinfer1>"
    - The version of CUB in your include path is not compatible
    - "error: <identifier '__half|namespace 'Eigen::half_impl' has no member|namespace 'thrust' has no member|namespace 'cub' has no member|no member named 'swap' in namespace 'thrust'>"

nvcc-cannot-read-arm-headers:
  stage: compile
  summary: On ARM, a CUDA file includes the host compiler's NEON or SVE headers, which this nvcc cannot compile.
  fix: >-
    Use a newer CUDA or a later TensorFlow, or patch the header that includes arm_neon.h (usually Abseil's or Eigen's) to leave it
    out when __CUDACC__ is defined.
  signs:
    - "<arm_neon.h|math-vector.h>({row}): error: identifier '__"

library-too-large-to-link:
  stage: compile
  summary: >-
    The linker cannot fit the library's offsets, size or number of symbols. Usually the library has grown too large; or an object
    was compiled without -fPIC.
  fix: >-
    Build for fewer compute capabilities and without debugging information (-c opt), and link with lld (--linkopt=-fuse-ld=lld).
  on_windows: >-
    Build for fewer compute capabilities and without debugging information (-c opt). Build a DLL instead of a static library, or
    split the library.
  signs:
    - "relocation truncated to fit: R_"
    - "relocation R_X86_64_<PC32|32|32S|REX_GOTPCRELX> out of range"
    - "<LNK1189: library limit of 65535|LNK1248: image size>"
    - "error: <overflow in relocation|relocation overflow>"

windows-zip-too-large:
  stage: package
  summary: >-
    Bazel could not pack the build's Python files into a zip archive, as it does on Windows. Usually they exceed its limit of 4
    GB.
  fix: Pass --define=no_tensorflow_py_deps=true to `bazel build`.
  signs:
    - <Cannot write zip file larger than|Uncompressed input jar has size|zipper.exe failed>

zlib-does-not-suit-xcode:
  kind_of: clang-too-new
  stage: compile
  summary: The zlib or libpng that this tree bundles takes the Clang of Xcode 16.3 and later for that of the classic Mac OS.
  fix: Use Xcode 16.2 or older, or a later release, or move the tree to zlib 1.3.1 and a current libpng.
  replaces: [clang-too-new]
  signs:
    - "zutil.h:{row}:{column}: note: expanded from macro 'fdopen'"
    - "zlib/zutil.c ... ... _stdio.h:{row}:{column}: error: expected"
    - "'fp.h' file not found"

clang-too-new:
  stage: compile
  summary: >-
    Clang or its linker rejects code or a flag of this tree[[ (-W{flag})]]. Usually it is newer than the one that the release was
    tested with.
  fix: >-
    Use the Clang that the release was tested with (16 for 2.13 and 2.14, 17 up to 2.17, then 18), or pass
    --copt=-Wno-error=[[{flag}||NAME]] and the same as --host_copt. For offsetof, pass --copt=-Wno-gnu-offsetof-extensions. For a
    version script, pass --linkopt=-Wl,--undefined-version.
  replaces: [warning-made-an-error]
  signs:
    - "error: defining a type within 'offsetof'"
    - "offsetof ... [-Werror,-W{flag:word}]"
    - "error: a template argument list is expected after a name prefixed by the template keyword"
    - "error: argument unused during compilation: '--cuda-path"
    - "version script assignment of ... failed: symbol not defined"
  when:
    - offsetof_extension !compiler_error !built

glibc-too-new-for-source:
  stage: compile
  for_linux: true
  summary: >-
    Code that this tree bundles does not fit the system's C library. Usually glibc is newer than the code: gRPC clashes with
    gettid from 2.30 on, hwloc lacks sys/sysctl.h from 2.32, and Abseil fails on SIGSTKSZ from 2.34.
  fix: >-
    Build a later release, or in a container of a distribution of the release's time (`tfwheels build` does). Or patch the bundled
    code; for gRPC, rename its gettid to sys_gettid.
  signs:
    - "error: <ambiguating new declaration of 'long int gettid|static declaration of 'gettid' follows>"
    - "failure_signal_handler.cc: ... error: no matching function for call to 'max"
    - "sys/sysctl.h<: No such|' file not found>"

gcc-too-new:
  stage: compile
  summary: >-
    The code uses a standard name without including its header. Usually the C++ library is newer than the tree expects, and no
    longer includes that header by itself.
  fix: >-
    Build with the compiler of the release's time (on Linux, `tfwheels build` does), or pass --cxxopt=-includecstdint
    --cxxopt=-includelimits and the same as --host_cxxopt.
  signs:
    - "error: 'numeric_limits' is not a member of 'std'"
    - "error: '<|std::>uint<8|16|32|64|ptr>_t' <does not name a type|has not been declared|was not declared>"
    - "error: '<std::function' has not been declared|function' in namespace 'std' does not name|runtime_error' is not a member of 'std'|uint32_t' in namespace 'std' does not name>"
    - "error: <unknown type name|use of undeclared identifier> 'uint<8|16|32|64|ptr>_t'"

warning-made-an-error:
  stage: compile
  summary: >-
    The compiler warns of something in the code[[ (-W{flag})]], and warnings are errors there. Usually it is newer than the
    compiler that the code was tested with.
  fix: >-
    Use the compiler that the release was tested with, or pass --copt=-Wno-error=[[{flag}||NAME]] and the same as --host_copt.
  signs:
    - "[-Werror={flag:word}<=|>]"
    - "[-Werror,-W{flag:word}]"

gpu-arch-unknown-to-compiler:
  stage: compile
  summary: The device compiler does not know [[compute capability {cc}||a compute capability that was asked for]].
  fix: >-
    If you do not need that capability, take it out of the script's -gencode or -arch flags, or out of your answer to `configure`.
    If you do, [[build with CUDA {first_cuda} or later||build with a CUDA that has it]][[, but before {dropped_in}]], or ask for a
    lower capability of the same major, whose code the GPU also runs. With Clang as the device compiler, use a newer Clang or
    --config=cuda_nvcc.
  signs:
    - Unsupported gpu architecture '<compute|sm>_{arch}
    - "unsupported CUDA gpu architecture: <compute|sm>_{arch}"
    - "GPU arch sm_{arch} is supported by CUDA versions between"
    - "Invalid compute capability: <compute_|sm_|>{arch}"
    - "<nvcc|nvlink|fatbinary> fatal : <Unknown arch name|Value> '<compute|sm>_{arch}"

numpy-too-new-for-build:
  stage: compile
  summary: >-
    The tree's C++ code does not compile against NumPy's headers. Usually the NumPy of the build's Python is too new for it.
  fix: >-
    Install the NumPy of the release's time, 'numpy<1.19' up to TensorFlow 2.3 and 'numpy<2' up to 2.17, then run
    `bazel clean` and build again.
  signs:
    - "no <match for call to|known conversion for> ... PyUFuncGenericFunction"
    - "bfloat16.cc: ... error: no match<ing function|> for call to"
    - "PyArray_Descr ... has no member named '<f|elsize|fields|subarray>'"
    - "no member named '<f|elsize|fields|subarray>' in '_PyArray_Descr'"
    - "'numpy/noprefix.h' file not found"
    - "numpy/noprefix.h: No such file"

clang-module-maps:
  kind_of: undeclared-inclusion
  stage: compile
  summary: Bazel's layering check, which it turns on for Clang, fails on the module maps (.cppmap) of bundled code.
  fix: >-
    Pass --features=-layering_check and --host_features=-layering_check, or use the Bazel and Clang that the release was tested
    with.
  replaces: [undeclared-inclusion]
  signs:
    - missing dependency declarations for ... .cppmap'

undeclared-inclusion:
  stage: compile
  summary: >-
    The compiler reads headers that Bazel was not told of. Usually the toolchain was configured for another compiler or CUDA, or
    through a link or a wrapper such as ccache. If the headers are the project's own, the rule lacks a dependency.
  fix: >-
    Point GCC_HOST_COMPILER_PATH (or CC) at the real compiler, `readlink -f $(which gcc)`; then run `bazel clean --expunge` and
    configure again. Give CUDA's real folder too, and not a link. Add a header of the project to the rule's deps.
  on_macos: >-
    Run `bazel clean --expunge` and configure again: after an update of Xcode, Bazel remembers the old headers. Unset a CC that
    names a wrapper or another compiler. Add a header of the project to the rule's deps.
  on_windows: >-
    Run `bazel clean --expunge` and configure again, with BAZEL_VC and CUDA's folder written as they are on the disk. Add a header
    of the project to the rule's deps.
  signs:
    - undeclared inclusion(s) in rule
    - this rule is missing dependency declarations for
    - absolute path inclusion(s) found in rule

python-not-on-path:
  stage: compile
  anywhere: true
  summary: >-
    The build does not find, or cannot run, the Python that it calls. Usually its scripts call `python` or `python3`, and the PATH
    that Bazel gives them has no program of that name.
  fix: >-
    Install python-is-python3, or link one, as in `sudo ln -s "$(which python3)" /usr/bin/python`. Link python3 there too if it
    lies elsewhere, or pass --action_env=PATH and --host_action_env=PATH. Check PYTHON_BIN_PATH too, and configure again.
  on_windows: >-
    Put Python's folder on PATH, set PYTHON_BIN_PATH to python.exe, and configure again. Bazel tests that path with bash, so set
    BAZEL_SH to MSYS2's bash.exe and not WSL's, write forward slashes, and do not use the Python from the Microsoft Store.
  signs:
    - "env: <'|>python<|2|3><'|>: No such file"
    - "env: can't execute 'python"
    - "failed<:|> (Exit 127) ... ... python: <command |>not found"
    - "'PYTHON_BIN_PATH' environment variable is not set"
    - "Cannot find python in PATH"
    - "execvp(<python|/usr/bin/python>, ... No such file"
    - "<Configuration Error: --define PYTHON_BIN_PATH|Invalid python path:|Python Configuration Error: Invalid python library path>"

python-build-dependency-missing:
  stage: package
  anywhere: true
  summary: >-
    The Python that runs does not find or cannot use [[the module {module}||a package or a header that the build needs]]. Usually
    it is not installed for that Python, or the build is configured for another one, or that Python is too new for the tree.
  fix: >-
    Install the package that has [[{module}||it]] with the pip of the Python in PYTHON_BIN_PATH (`future` has builtins; install
    keras_preprocessing and keras_applications with --no-deps), and run the build again: finished actions are kept. On Linux,
    Python.h is in the distribution's python3-dev. If it is installed, check that PYTHON_BIN_PATH names that Python, and configure
    again. bdist_wheel is in the package `wheel`. Trees up to 2.6 take Python 3.10's warning about distutils for a failure: use
    Python 3.9, or a later tree.
  signs:
    - Is numpy installed?
    - Problem getting python include path
    - "Python.h: No such file"
    - Problem getting numpy include path
    - "<'Python.h' file not found|Cannot open include file: 'Python.h'|numpy/arrayobject.h: No such|'numpy/arrayobject.h' file not found>"
  when:
    - wheel_command_missing !installed

auditwheel-wants-tensorflow:
  stage: package
  for_linux: true
  summary: >-
    auditwheel tries to copy TensorFlow's own library into the wheel of a custom op, and does not find it. A copy would not work
    either.
  fix: Pass --exclude libtensorflow_framework.so.2 to `auditwheel repair` (5.2 or later).
  signs:
    - Cannot repair wheel, because required library 'libtensorflow_

patchelf-missing:
  stage: package
  for_linux: true
  summary: The last step edits library search paths with patchelf, and cannot find it.
  fix: >-
    Install it in a system folder, as `sudo apt install patchelf` does: this action does not see your own PATH. Finished
    actions are kept.
  signs:
    - "No such file or directory: <b|>'patchelf'"
    - "patchelf: <command |>not found"
    - "<Cannot|Could not> find <required utility|> <'|>patchelf"
    - cannot find the 'patchelf' tool

script-has-windows-line-ends:
  stage: configure
  anywhere: true
  summary: A shell script has Windows' line ends, as Git for Windows gives them to a clone.
  fix: Clone it again with `git -c core.autocrlf=false clone`, or run dos2unix on the script.
  signs:
    - "$'\\r': command not found"
    - syntax error near unexpected token '$'\r'
    - "sh^M: bad interpreter"
    - "env: '<python|python3|bash|sh>\\r': No such file"

script-needs-bash:
  stage: compile
  anywhere: true
  summary: >-
    A script that uses Bash's syntax was run by another shell, or the shell took a program for another processor to be a script.
  fix: >-
    Run a script with `bash`, and not with `sh`. For a program, compare what `file` says of it with this machine's processor.
  signs:
    - "Syntax error: '(' unexpected"
    - ".sh: Bad substitution"
    - ".sh: {row}: Bad substitution"

build-tool-missing:
  stage: compile
  anywhere: true
  summary: The build calls a program that is not installed, or not on the PATH that Bazel gives it.
  fix: >-
    Install the program that the message names (on Windows, with MSYS2's pacman), and build again. Finished actions are kept.
  when:
    - tool_not_found bazel
  signs:
    - Can't find swig

stylegan-finds-no-compiler:
  kind_of: compiler-missing
  stage: compile
  anywhere: true
  summary: StyleGAN's script for custom ops finds no C++ compiler in the folders that it knows.
  fix: >-
    On Windows, install the C++ tools of a Visual Studio that this CUDA supports (2017, for CUDA 10), and add their Hostx64\x64
    folder to compiler_bindir_search_path in dnnlib/tflib/custom_ops.py.
  signs:
    - Could not find MSVC/GCC/CLANG installation

package-needs-compiler:
  kind_of: compiler-missing
  stage: compile
  anywhere: true
  summary: pip has to compile a package, because that version has no wheel for this Python, and it finds no working compiler.
  fix: >-
    Use a Python, or a version of that package, for which it has wheels. Or install the compiler: on Windows, Microsoft's C++
    Build Tools with the Windows SDK; on a Mac, `xcode-select --install`.
  replaces: [compiler-missing, xcode-missing]
  when:
    - compiler-missing|xcode-missing package_did_not_build|pip_failed !bazel
  signs:
    - Microsoft Visual C++ 14.0 <is|or greater is> required
    - "Cannot open include file: '<math|io|stdio|basetsd|corecrt>.h'"

compiler-missing:
  stage: compile
  anywhere: true
  summary: >-
    The build does not find, or cannot run, a compiler, an assembler or a linker. Usually it is not installed, or is not where the
    configuration says.
  fix: >-
    Install g++ (or Clang and lld), check CC and the compiler paths in .tf_configure.bazelrc, and configure again. g++ must have
    the version of gcc, and gcc must be named by its real path, not through a link. "Cannot find 'ld'" means the linker of
    -fuse-ld (ld.lld or ld.gold): put it beside the compiler. If the linker's name in the message makes no sense, this Bazel
    misreads this Clang: use the system's, or a newer Bazel.
  on_windows: >-
    Install Visual Studio's C++ build tools, and work in their x64 Native Tools prompt. For Bazel, set BAZEL_VC to their VC
    folder, and configure again. Check BAZEL_VC_FULL_VERSION too, and that this Bazel is not older than Visual Studio.
  signs:
    - Cannot find gcc or CC
    - "<error trying to exec|cannot execute> 'cc1plus'"
    - "invalid linker name in argument '-fuse-ld="
    - "collect2: fatal error: cannot find 'ld'"
    - Cannot find <clang|gcc>, either correct your path
    - Invalid <clang|gcc> path
    - execvp(/usr/ ... <clang|gcc> ... No such file
    - Bazel couldn't find a valid Visual C++
    - Visual C++ build tools not found
    - Cannot find compiler 'cl.exe' in PATH
    - <error trying to exec|cannot execute> '<as|cc1|ld|cc1obj|cc1objplus>'
    - "<g++|gcc|clang++|x86_64-linux-gnu-gcc|aarch64-linux-gnu-gcc>: <command not found|not found>"
    - "<unable to execute 'gcc': No such|Failed to preprocess host compiler properties|No CMAKE_CXX_COMPILER could be found>"
    - <vc_installation_error_x64.bat failed|BAZEL_VC does not work properly|Microsoft Visual Studio configuration file 'vcvars64.bat' could not be found>
    - "@local_config_cc//': ... ... in configure_windows_toolchain"
    - Executable '<ld.lld|ld|lld>' doesn't exist
    - windows_cc_configure.bzl', line {row}, in <_get_latest_subversion|configure_windows_tool|find_msvc_tool|setup_vc_env_vars|_find_vcvarsall|find_vc_path>

compiler-for-other-processor:
  kind_of: compiler-crashed
  stage: compile
  summary: The compiler itself ran an instruction that this processor lacks. It, or its GMP library, was built for a newer one.
  fix: Use another build of the compiler, such as the distribution's, or build on a newer machine.
  replaces: [illegal-instruction, compiler-crashed]
  signs:
    - "internal compiler error: Illegal instruction"

compiler-crashed:
  stage: compile
  vague: true
  summary: The compiler itself crashed. Usually that is a bug in it, or a lack of memory.
  fix: Use the compiler and the CUDA that the release was tested with, or later patches of them, and try with fewer jobs.
  signs:
    - "internal error: assertion failed at"
    - frontend command failed <due to signal|with exit code 139>
    - "nvcc error ... died <due to signal 11|with status 0xC0000005>"
    - <internal compiler error:|fatal error C1001|PLEASE submit a bug report to https://github.com/llvm|Internal Compiler Error (codegen)>
  when:
    - exit_4 !compiler_error

linker-crashed:
  stage: compile
  vague: true
  summary: >-
    Microsoft's linker stopped with an internal error. Usually that is a bug in an old Visual Studio, or a library that was built
    with another one, as MKL's was.
  fix: >-
    Build again, as it may pass. Update Visual Studio, and use its 64-bit tools. With --config=mkl, pass --linkopt=/FORCE:MULTIPLE
    and put MKL's DLLs on PATH, or build without it.
  signs:
    - "<fatal error LNK1000|(Exit 1000): link.exe failed>"

bazel-cannot-load-rules:
  stage: configure
  vague: true
  summary: >-
    Bazel rejects one of the build's own rules or names. Usually the tree is for another Bazel; or Bazel keeps repositories of
    another checkout, or the commit or a local edit has a bug.
  fix: >-
    Install Bazelisk as `bazel`, or use the Bazel version that the tree's .bazelversion, configure.py or guide names. If that is
    the one in use, run `bazel clean --expunge`, and build a release tag.
  signs:
    - ".bzl' does not contain symbol '"
    - ".bzl:{row}:{column}: name '{name:word}' is not defined"
    - ".bzl:{row}:{column}: <syntax error|Traceback (most recent call last)> ... incompatible_"
    - "<Use|use> --incompatible_{flag:word}=false to temporarily disable"
    - <has no field or method '|no native function or rule '>
    - every rule of type ... implicitly depends upon the target '@bazel_tools
    - no such <package|target> '<@|@@>bazel_tools//
    - no such attribute '{name:word}' in '{rule:word}' rule
    - type 'repository_ctx' has no method
    - No repository visible as '@ ... from main repository
    - <unknown repo '|Bzlmod is enabled> ... <requested from @@]|no MODULE.bazel file>
    - depsets cannot contain mutable items
