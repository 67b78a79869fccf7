# Faults of loading TensorFlow's native libraries, root causes first. docs/faults.md describes the fields.

frozen-program-lacks-module:
  stage: import
  summary: The program was packed with PyInstaller, which left out a part of TensorFlow that is loaded only at run time.
  fix: >-
    Upgrade pyinstaller and pyinstaller-hooks-contrib, and pack it again with --clean. If a part is still missing, pass
    --collect-all with its package's name.
  replaces:
    [tensorflow-damaged, tensorflow-lacks-part, tensorflow-lacks-symbol, tensorflow-missing, companion-missing,
     companion-version-mismatch, python-package-mismatch]
  when:
    - no_module|op_file_missing frozen_program

frozen-program-lacks-console:
  stage: import
  anywhere: true
  summary: >-
    The program has no console or no source files, as when PyInstaller packs it with --windowed. TensorFlow and Keras write to the
    one and read the other.
  fix: >-
    Pack it with a console, or give sys.stdout and sys.stderr a file before TensorFlow is imported, and pass verbose=0 to Keras.
    For the sources, upgrade pyinstaller-hooks-contrib.
  when:
    - console_missing frozen_program

tensorflow-shadowed:
  stage: import
  summary: >-
    Python imports a file or folder of yours that is named tensorflow, or TensorFlow's source tree, instead of the installed
    package.
  fix: Rename your tensorflow.py and delete its .pyc file, or leave TensorFlow's source tree before you start Python.
  replaces: [code-for-tensorflow-1, native-module-not-found, tensorflow-damaged, tensorflow-lacks-part, tensorflow-lacks-symbol]
  signs:
    - "Do not import tensorflow from its source directory"
    - "'tensorflow' is not a package"
    - <Could not import tensorflow. Do not import|cannot import name 'build_info'>
  when:
    - own_tensorflow_file tensorflow-lacks-part|code-for-tensorflow-1|tensorflow-api-differs|native-module-not-found|native_module_missing !bazel

windows-runtime-missing:
  stage: import
  summary: >-
    TensorFlow cannot load a DLL of Microsoft's Visual C++ runtime. Usually that runtime is not installed, or is too old.
  fix: >-
    Install the newest Microsoft Visual C++ Redistributable for x64, and start Python again. If it is installed, repair it, and
    check that Python is 64-bit and that C:\Windows\System32 is on PATH.
  replaces: [windows-dll-load-failed]
  signs:
    - "Could not find <the DLL(s)|> '<msvcp140|vcruntime140>"
    - <msvcp140|msvcp140_1|vcruntime140_1>.dll <missing|is missing|not found|was not found>

windows-blocks-library:
  kind_of: windows-dll-load-failed
  stage: import
  summary: Windows' application control blocked one of the environment's libraries, which are not signed.
  fix: >-
    Ask your administrator to allow the environment's folder, or use WSL2. On your own machine, the setting is Smart App Control.
  signs:
    - Application Control policy has blocked this file

windows-library-of-other-width:
  kind_of: windows-dll-load-failed
  stage: import
  summary: >-
    A library is not for this Python's kind of processor. Usually packages of a 32-bit and a 64-bit Python are mixed, or the wheel
    is for another system, or a DLL on PATH is damaged.
  fix: >-
    Use a 64-bit Python, and install TensorFlow into a new environment. Delete the packages of other Pythons under
    AppData\Roaming\Python, and unset PYTHONPATH. A project's own library for Linux must be built for Windows, or run under WSL2.
  replaces: [windows-dll-load-failed]
  signs:
    - DLL load failed ... %1 is not a valid Win32 application
  when:
    - not_a_windows_program !starts_a_program

program-not-for-windows:
  stage: import
  anywhere: true
  summary: The program tried to start a file that is no Windows program, such as a shell script or a program for Linux.
  fix: Start a script through its interpreter, or get the tool's build for Windows, or use WSL2.
  replaces: [windows-dll-load-failed]
  when:
    - not_a_windows_program starts_a_program

windows-dll-load-failed:
  stage: import
  summary: >-
    Windows cannot load a native library, TensorFlow's or one beside it, and does not say why. Usually the Visual C++ runtime is
    missing or too old; or the processor lacks AVX, or an old tensorflow-gpu lacks its CUDA, or files of two releases are mixed.
  fix: >-
    Install the newest Microsoft Visual C++ Redistributable for x64. "Initialization routine failed" also comes from an older
    msvcp140.dll that Anaconda or a package such as PyQt loaded first (import TensorFlow before them), and from a processor
    without AVX. Check too that Python is 64-bit. tensorflow-gpu before 2.1 also needs its own CUDA and cuDNN on PATH. If it
    remains, use a Python that this release supports, in a new environment; with TensorFlow 1.12 or older, take protobuf 3.6.0
    instead of 3.6.1. If it is a build's own import that fails, drop --config=mkl, and put the DLLs of CUDA and cuDNN on Bazel's
    PATH. For "procedure could not be found", uninstall every tensorflow package, delete the folder that is left, and install one.
  vague: true
  when:
    - dll_load_failed importing windows !other_dll_failed
    - dll_start_failed !other_dll_failed
  signs:
    - DLL load failed while importing _pywrap_

mac-wheel-for-other-processor:
  stage: import
  summary: >-
    Code for Intel processors and code for Apple silicon are mixed: Python, TensorFlow or a package beside it is built for the
    other one. Rosetta does not run the AVX instructions in TensorFlow's wheel for Intel.
  fix: >-
    Use an arm64 Python (`python -c "import platform; print(platform.machine())"` must say arm64; Miniforge has one), and install
    TensorFlow 2.13 or later into a new environment. In Docker, use an arm64 image. If the message names another package's
    library, install that package again without pip's cache.
  when: [illegal-instruction|cpu-lacks-avx apple_silicon|emulated_on_arm]
  replaces: [cpu-lacks-avx, illegal-instruction]
  signs:
    - "mach-o<, but wrong| file, but is an incompatible> architecture"

macos-too-old:
  stage: import
  summary: >-
    TensorFlow, or a library beside it, needs a symbol that the system lacks. Usually it was built for a newer macOS than the one
    that it runs on.
  fix: Update macOS, or install an older release of that package.
  vague: true
  signs:
    - "Symbol not found: <_clock_gettime|____chkstk_darwin|_SecKeyCopyExternalRepresentation|___darwin_check_fd_set_overflow>"
    - <_pywrap_|libtensorflow_> ... <which was built for Mac OS X|which is newer than running OS>
    - "Symbol not found: ___<sincos_stret|exp10|isPlatformVersionAtLeast>"
    - "_pywrap_ ... Symbol not found: ... ... Expected in: /usr/lib/<libSystem|libc++>"
    - "Symbol not found: ... ... which was built for Mac OS X"

mac-driver-link-missing:
  kind_of: driver-link-missing
  stage: import
  summary: >-
    This old GPU build for macOS asks for libcuda.1.dylib, and CUDA installs it as libcuda.dylib. The import then crashes.
  fix: >-
    In CUDA's lib folder, link libcuda.1.dylib to libcuda.dylib, and add that folder to DYLD_LIBRARY_PATH. Without an NVIDIA GPU,
    install `tensorflow` instead of tensorflow-gpu.
  signs:
    - Couldn't open CUDA library libcuda.1.dylib

mac-has-no-cuda:
  stage: import
  summary: >-
    This is an old GPU build for macOS, and it does not find CUDA's libraries. TensorFlow dropped CUDA on Macs after 1.1.
  fix: >-
    Without an NVIDIA GPU, uninstall tensorflow-gpu, and install `tensorflow`. With one, install the CUDA and cuDNN in the
    library's name, and add their lib folders to DYLD_LIBRARY_PATH, which System Integrity Protection hides from some programs.
  signs:
    - "Library not loaded: @rpath/libcu<da|blas|dnn|fft|rand|solver|sparse>"
    - Couldn't open CUDA library libcu<dnn|blas|fft|rand|dart> ... .dylib

metal-plugin-mismatch:
  stage: import
  summary: >-
    The tensorflow-metal plugin does not work with this TensorFlow. Usually it was built for another release, or for a newer
    macOS; or it is installed twice.
  fix: >-
    Install a pair that tensorflow-metal's page on PyPI lists, such as tensorflow-metal 1.2 with TensorFlow 2.18, and
    update macOS. For "could not find registered platform", the optimizers in tf.keras.optimizers.legacy also work. Or
    uninstall tensorflow-metal, to run on the CPU.
  replaces: [custom-op-abi-mismatch, custom-op-symbol-undefined]
  signs:
    - "libmetal_plugin.dylib ... <Symbol not found|Library not loaded>"
    - "platform is already registered with name: 'METAL'"
    - <MPSGraph|MPSNDArray> ... unrecognized selector sent to instance
  when:
    - platform_not_registered macos|metal_device|optimizer_step

arm-illegal-instruction:
  stage: import
  for_linux: true
  summary: >-
    A library ran an instruction that this ARM processor lacks. On a Jetson it is usually the OpenBLAS in NumPy 1.19.5, which
    takes the processor for another.
  fix: Run `export OPENBLAS_CORETYPE=ARMV8`, or install another NumPy. Otherwise, use a wheel that was built for this board.
  when: [illegal-instruction|cpu-lacks-avx arm !macos]
  replaces: [cpu-lacks-avx, illegal-instruction]

wheel-for-other-system:
  kind_of: wheel-tag-mismatch
  stage: import
  summary: >-
    TensorFlow's native library is damaged, or is for another operating system or processor than this Python. That happens when a
    wheel is renamed, installed from another system's address, or copied from another machine.
  fix: Uninstall it, and let pip choose the wheel, on the machine that runs it and with a 64-bit Python.
  replaces: [windows-dll-load-failed]
  signs:
    - "_pywrap_ ... .so: <invalid ELF header|wrong ELF class|ELF file OS ABI invalid>"
    - "ImportError: ... /_pywrap_tensorflow<|_internal>.so: cannot open shared object file"

wheel-for-other-python:
  kind_of: wheel-tag-mismatch
  stage: import
  summary: >-
    TensorFlow's native library was built for another Python than the one that loads it: another version, or a Python 2 with
    another width of Unicode (UCS-2 or UCS-4).
  fix: >-
    Install the wheel for exactly this Python, without renaming it, and unset PYTHONPATH. For a build of your own, give
    `configure` this Python. The wheels for Python 2.7 need one that was built with --enable-unicode=ucs4.
  replaces: [wheel-tag-mismatch, windows-dll-load-failed]
  signs:
    - "undefined symbol: PyUnicodeUCS<2|4>_"
    - dynamic module does not define <init function (init|module export function (PyInit_>_pywrap
    - "<Module use of python|Symbol not found: _PyCObject_Type|Symbol not found: _PyUnicodeUCS>"

kernels-not-linked:
  stage: import
  summary: >-
    The program was linked without the parts of TensorFlow that only register themselves, so it has no sessions or kernels.
  fix: >-
    Link libtensorflow_cc as well as libtensorflow_framework, with -Wl,--no-as-needed. Link a static library whole:
    -Wl,--whole-archive, -force_load on macOS, /WHOLEARCHIVE on Windows.
  signs:
    - No session factory registered for the given session options

mac-kernel-dies-at-import:
  kind_of: mac-wheel-for-other-processor
  stage: import
  vague: true
  summary: >-
    The process died on a Mac with Apple silicon, without a message. At the import, that is nearly always a TensorFlow or a Python
    that was built for Intel processors.
  fix: >-
    Run the import in a terminal to see why. Use an arm64 Python (Miniforge has one), and TensorFlow 2.13 or later, in a new
    environment that also holds the notebook's kernel.
  when:
    - kernel_died apple_silicon importing !metal_device !trained

c-library-not-found:
  stage: import
  vague: true
  summary: The program does not find TensorFlow's native library, or none that suits this system and processor.
  fix: >-
    Install libtensorflow for this platform (for Java, the JNI library, with a 64-bit JVM), and put its folder on the search path
    for libraries or in java.library.path. Or link with -Wl,-rpath and that folder.
  signs:
    - "<error while loading shared libraries: libtensorflow|Cannot find TensorFlow native library for OS|no jnitensorflow in java.library.path|no tensorflow_jni in java.library.path>"
    - "Library not loaded: <'|>@rpath/libtensorflow"

node-binding-missing:
  stage: import
  vague: true
  summary: >-
    Node.js does not find or cannot load the native part of tfjs-node. No binary was downloaded for this Node.js and platform, or
    on Windows tensorflow.dll is not beside it.
  fix: >-
    Use a 64-bit Node.js of that tfjs-node's time, and run `npm rebuild @tensorflow/tfjs-node --build-addon-from-source`. On
    Windows, copy tensorflow.dll from the package's deps\lib into the folder of tfjs_binding.node. @tensorflow/tfjs needs no
    native part.
  signs:
    - (tfjs_binding.node) can not be found
    - specified module could not be found. ... tfjs_binding.node
    - ERR_DLOPEN_FAILED ... tfjs-node
    - tfjs-node ... ... ERR_DLOPEN_FAILED
    - "Unsupported system: <cpu|gpu>-"

image-for-other-processor:
  stage: import
  vague: true
  summary: >-
    The container's program is for another processor than this machine's, usually for x86-64 on ARM. It does not start, or it runs
    in an emulator in which TensorFlow crashes. A script without a #! line fails in the same way.
  fix: >-
    Use an arm64 image: install TensorFlow into a Python image, or take NVIDIA's NGC image. TensorFlow's own images are for x86-64
    only.
  signs:
    - "qemu: uncaught target signal"
    - <exec user process caused|exec /bin/|exec /usr/> ... exec format error

static-tls-exhausted:
  stage: import
  for_linux: true
  summary: A library was loaded too late to get the thread-local storage that it needs. This is common on ARM.
  fix: >-
    Load it first, with `export LD_PRELOAD=` and the path of the library in the message, or import that package first. Another
    TensorFlow release can help too.
  signs:
    - cannot allocate memory in static TLS block
    - cannot load any more object with static TLS

system-library-missing:
  stage: import
  for_linux: true
  summary: A system library that TensorFlow or a package beside it needs is not installed, or not on the search path.
  fix: >-
    Install the system package that has the library in the message: libatlas-base-dev for libf77blas and libcblas,
    libopenblas-dev, libhdf5-dev, libgomp1, or libgl1. For libGL, opencv-python-headless in place of opencv-python also works.
  signs:
    - "<libf77blas.so.3|libcblas.so.3|libopenblas.so.0|libgomp.so.1|libGL.so.1>: cannot open shared object file"
    - "libhdf5<|_serial>.so.{soname}: cannot open shared object file"

openmp-loaded-twice:
  stage: import
  anywhere: true
  summary: Two packages each load their own copy of the OpenMP runtime, which then stops the program.
  fix: >-
    Install NumPy, TensorFlow and the rest from one source (all from pip, or all from conda-forge), in a new environment. Setting
    KMP_DUPLICATE_LIB_OK to TRUE lets it go on, at the risk of wrong results.
  signs:
    - "OMP: Error #15: Initializing"

libraries-clash:
  stage: import
  anywhere: true
  summary: >-
    Two libraries in this process each bring their own copy of protobuf, Abseil, LLVM or TensorFlow itself, and the copies
    collide.
  fix: >-
    Find the other package by importing them one at a time, then change the order of the imports or the version of one of the two.
    Install only one TensorFlow, without tflite-runtime or tflite-support beside it, and do not link a C++ program or an op to a
    second copy. In a build of your own, take protobuf out of TF_SYSTEM_LIBS.
  signs:
    - <File already exists in database|Add(encoded_file_descriptor, size)>
    - "CommandLine Error: Option ' ... registered more than once"
    - "generic_type: type ' ... is already registered"
    - <of the Protocol Buffer runtime library, but the installed version is|of the Protocol Buffer runtime library, which is not compatible>
    - Couldn't build proto file into descriptor pool ... <duplicate|already defined|already in the pool>
    - "generic_type: cannot initialize type ... already defined"

pyarrow-clashes-on-macos:
  kind_of: libraries-clash
  stage: import
  anywhere: true
  summary: >-
    The process hangs or aborts in a lock. On macOS, that is usually two packages whose copies of protobuf and Abseil collide, as
    TensorFlow 2.20 and PyArrow 21 do, which pandas and others import.
  fix: >-
    Install TensorFlow 2.19, or another version of pyarrow than 21, or uninstall pyarrow. If it comes only as the program exits,
    try another onnxruntime.
  signs:
    - "<RAW: Lock blocking|system_error: mutex lock failed: Invalid argument>"

driver-crashed:
  stage: import
  anywhere: true
  vague: true
  summary: >-
    The process crashed inside the NVIDIA driver's library, while that started. That is usually a bug in this version of the
    driver, or a mix of two drivers' files.
  fix: >-
    Install another version of the driver, and restart. Under WSL2, do that in Windows, and remove any Linux driver from the
    distribution.
  when:
    - crashed|heap_corrupted driver_in_backtrace

crash-beside-triton:
  kind_of: crash-beside-pytorch
  stage: import
  anywhere: true
  vague: true
  summary: >-
    The process crashed when it loaded Triton, which PyTorch imports late. Triton and TensorFlow each hold their own LLVM, and the
    two collide.
  fix: Import triton before TensorFlow, or keep PyTorch and TensorFlow in separate environments.
  replaces: [crash-beside-pytorch]
  when:
    - crashed loads_triton

crash-beside-pytorch:
  stage: import
  vague: true
  summary: The process crashed when TensorFlow was imported after PyTorch. The two bring libraries with the same symbols.
  fix: Import TensorFlow first (but triton before it), or keep the two in separate environments.
  when: [crashed imports_torch_too !gpu_listed]

executable-stack-refused:
  stage: import
  for_linux: true
  summary: This TensorFlow's library asks for an executable stack, which glibc 2.41 and later refuse.
  fix: Move to a later TensorFlow, or run `patchelf --clear-execstack` on the library that the message names.
  signs:
    - cannot enable executable stack as shared object requires

conda-libraries-mismatch:
  stage: import
  summary: >-
    TensorFlow needs a symbol that the loaded copy of Snappy, Abseil, gRPC or protobuf lacks. In a conda environment, that package
    is usually from another channel or another time.
  fix: >-
    Make a new environment with every package from conda-forge alone (`--override-channels -c conda-forge`), or install the
    version of that library which TensorFlow was built with; for Snappy, that is "snappy<1.2".
  replaces: [tensorflow-damaged, tensorflow-lacks-part, tensorflow-lacks-symbol, custom-op-symbol-undefined, custom-op-abi-mismatch]
  when:
    - bundled_symbol_missing conda !op_loading

module-libraries-mismatch:
  kind_of: conda-libraries-mismatch
  stage: import
  summary: >-
    protobuf, gRPC or Arrow needs a symbol that the loaded libprotobuf or Abseil lacks. Usually the packages are from different
    conda channels or times, or from both conda and pip.
  fix: Install that package again, with all the others from one channel or all from pip, best in a new environment.
  replaces: [custom-op-abi-mismatch, custom-op-symbol-undefined]
  when:
    - module_lacks_bundled_symbol !op_loading

device-plugin-mismatch:
  kind_of: companion-version-mismatch
  stage: import
  summary: >-
    A device plugin in site-packages/tensorflow-plugins, such as Intel's or DirectML's, does not load. Each is built for one
    TensorFlow release.
  fix: >-
    Install the TensorFlow that the plugin's page names (DirectML's needs tensorflow-cpu 2.10) and the runtime that it needs, or
    uninstall the plugin.
  replaces: [custom-op-abi-mismatch, custom-op-symbol-undefined, custom-op-does-not-load, custom-op-lacks-symbol]
  signs:
    - tensorflow-plugins</|><libitex|tfdml_plugin|libtfdml|libamdcpu|libzentf> ... <undefined symbol|not found|cannot open shared>

tensorflow-swapped:
  stage: import
  severity: warning
  for_linux: true
  summary: Another TensorFlow has replaced the one that `tfwheels install` put into this environment.
  fix: Run `tfwheels install` again.

metric-registered-twice:
  kind_of: libraries-clash
  stage: import
  vague: true
  summary: >-
    A part of TensorFlow or Keras is loaded twice. Usually Keras is of another version than TensorFlow, or two TensorFlow packages
    or libraries are mixed, or an earlier import in this session failed.
  fix: >-
    Start a new Python. Install the keras of TensorFlow's own version, and uninstall keras-nightly and every other tensorflow
    package. Link a C++ program to one copy of TensorFlow only.
  signs:
    - Cannot register 2 metrics with the same name
    - PyExceptionRegistry::Init() already called

tensorflow-damaged:
  stage: import
  summary: >-
    TensorFlow's installed files are cut short, or are a mix of two releases, of two TensorFlow packages, or of pip's and conda's.
  fix: >-
    Uninstall every tensorflow, tensorflow-cpu, tensorflow-gpu, tensorflow-intel and tf-nightly package, and protobuf, and delete
    any tensorflow folder that is left in site-packages. Then install one of them, best in a new environment and with one
    installer.
  replaces: [tensorflow-lacks-symbol, custom-op-abi-mismatch, custom-op-symbol-undefined]
  signs:
    - "libtensorflow_<framework|cc>.so.2: <file too short|invalid ELF header>"
    - cannot import name 'abs'
    - "Arg specs do not match: original=FullArgSpec"
    - "_pywrap_ ... .so: <ELF load command|cannot read file data|file too short>"
    - cannot import name abs$
    - "libtfkernel_sobol_op.so: undefined symbol"
  warnings:
    - Ignoring invalid distribution <-|~>ensorflow

tensorflow-lacks-symbol:
  stage: import
  summary: >-
    One of TensorFlow's own libraries needs a symbol that no loaded library has. Either it loads another TensorFlow's library,
    left in site-packages or on the search path, or the wheel was built wrongly.
  fix: >-
    Uninstall every tensorflow package, delete the tensorflow folder that is left, take other copies of libtensorflow off the
    search path, and install one package; take another release if it fails again. If you built it, run `bazel clean --expunge` and
    build a release tag with one compiler and without --config=monolithic. `c++filt` shows which part of the tree was left out.
  replaces: [custom-op-abi-mismatch, custom-op-symbol-undefined]
  when:
    - own_library_lacks_symbol !libstdcxx-too-old !bazel

short-name-imported:
  stage: import
  summary: >-
    Python finds no module named `tf`. In TensorFlow code that is only the short name from `import tensorflow as tf`, which another
    import cannot use.
  fix: >-
    Write the whole name, as in `from tensorflow.keras import layers`. Do not install a package named tf. In a ROS program, where
    `tf` is another library, source ROS's setup file first.
  replaces: [module-not-found]
  signs:
    - No module named <'tf'|'tf.|tf.keras|tf.contrib>
    - No module named tf$

tensorflow-lacks-part:
  stage: import
  summary: >-
    The `tensorflow` that Python imported lacks a module or a name that the code asks for. Either the installation is incomplete
    or mixed, or the release is too old or too new for the code, or a file or folder of yours named tensorflow is imported in its
    place, or an earlier import in this session failed.
  fix: >-
    Check the import's spelling, capitals included. Start a new Python and print tensorflow.__file__ and tensorflow.__version__.
    If the file is not in site-packages, rename your tensorflow.py or leave TensorFlow's source tree. Rename a file of yours that
    is called like one of Python's modules, such as code.py, too. If the release is not the one that the code is for, install that
    one (tf.keras starts at 1.4, `import tensorflow.keras` at 1.11, tf.compat.v1 at 1.13 and v2 at 1.14; TensorFlow 2 keeps the
    old names under tf.compat.v1). Otherwise uninstall every tensorflow and tf-nightly package, delete the tensorflow folder that
    is left, and install one, best in a new environment. With 2.0 or 2.1, install the tensorflow-estimator of the same version. On
    Windows, enable long paths first.
  replaces: [code-for-tensorflow-1, tensorflow-api-differs]
  when:
    - code-for-tensorflow-1 tf<2.0 !contrib_missing
  signs:
    - No module named 'tensorflow.python'
    - No module named <'|>tensorflow.<core|tools|_api|tsl>
    - module 'tensorflow' has no attribute '<__version__|constant|keras|config|Variable|version|float32|Tensor>'
    - tensorflow' (unknown location)
    - module '<_pywrap_tensorflow_internal|tensorflow.python.pywrap_tensorflow>' has no attribute
    - No module named 'tensorflow.python.<platform|client|framework|util|tools|eager|ops>'
    - "ImportError: libtensorflow_<framework|cc>.so<|.1|.2>: cannot open shared object file"
    - cannot import name '_pywrap_{module:word}' from 'tensorflow
    - "del <python|core> NameError: name '<python|core>' is not defined"
    - "Library not loaded: @rpath/_pywrap_tensorflow_internal.so"
    - cannot import name 'tf_utils'
    - "ImportError: ... /libtensorflow_<framework|cc>.so<|.1|.2>: cannot open shared object file"
    - partially initialized module 'tensorflow' has no attribute
    - No module named 'tensorflow.keras'
    - "ImportError: cannot import name <'|>keras<'|>$"
    - "'module' object has no attribute '<get_default_graph|reset_default_graph|placeholder|ConfigProto|InteractiveSession|GraphDef|GraphKeys|variable_scope|get_variable|random_uniform|truncated_normal|set_random_seed|gfile>'"
    - "'module' object has no attribute '<Session|constant|Variable|float32|__version__|__file__>'"
    - No module named <'|>tensorflow.python$
    - No module named <core.framework|python.platform|tensorflow.python.|tensorflow.keras>
    - cannot import name <'|>cloud<'|> <from 'tensorflow.contrib|>$
    - No module named <'|>tensorflow.compat
    - module 'tensorflow' has no attribute 'compat'

cpu-lacks-avx:
  stage: import
  summary: >-
    The wheel uses [[{feature}||instructions (AVX, in official wheels)]] that this processor, or this virtual machine or emulator,
    does not have.
  fix: >-
    Use a wheel built without them: `tfwheels pick` finds one, and `tfwheels build --cpu noavx` makes one. 1.5 is the last
    official release without AVX. In a virtual machine, pass the host's CPU type through. If `grep -c avx2 /proc/cpuinfo` gives 0
    and the release is 2.4.0, take 2.4.1. On a Mac with Apple silicon, use an arm64 Python instead of one for Intel. In Docker
    there, use an arm64 image.
  on_macos: >-
    On Apple silicon, this is a Python for Intel running under Rosetta, which has no AVX: use an arm64 Python (Miniforge
    has one) and TensorFlow 2.13 or later. On an Intel Mac, use a TensorFlow that was built for that processor, such as
    conda's.
  on_windows: >-
    Use a processor with AVX, or a TensorFlow that was built without it, such as conda's. In a virtual machine, pass the host's
    CPU type through. TensorFlow 1.5 is the last official release without AVX.
  replaces: [illegal-instruction]
  signs:
    - compiled to use {feature:word} instructions, but these aren't available
    - "<exit code|ExitCode:> <-1073741795|3221225501>"
    - DLL load failed with error code <-1073741795|3221225501>
    - This container was built for CPUs supporting at least the AVX
    - was built using AVX instructions, which your CPU
  when:
    - illegal-instruction processor_without_avx

illegal-instruction:
  stage: import
  summary: >-
    A library ran an instruction that this processor does not have. On a PC, a server or a virtual machine, that is usually AVX,
    which TensorFlow's official wheels need from 1.6 on. On a Mac with Apple silicon, it is a Python for Intel. On an ARM board,
    such as a Jetson, it is usually NumPy's OpenBLAS.
  fix: >-
    `uname -m` tells which. On x86-64, if `grep -c avx /proc/cpuinfo` gives 0, use a wheel built without AVX (`tfwheels pick`
    finds one, and `tfwheels build --cpu noavx` makes one), or TensorFlow 1.5, or pass the host's CPU type to the virtual machine.
    2.4.0 needs AVX2 too: take 2.4.1. Do not build with -march=native for another machine. On Apple silicon, use an arm64 Python.
    On an ARM board, set OPENBLAS_CORETYPE=ARMV8, or install another NumPy than 1.19.5. In Docker on ARM, use an arm64 image.
  on_windows: >-
    Use a processor with AVX, or a TensorFlow that was built without it, such as conda's or 1.5. In a virtual machine, pass the
    host's CPU type through.
  on_macos: >-
    On Apple silicon, this is a Python for Intel running under Rosetta, which has no AVX: use an arm64 Python (Miniforge has one)
    and TensorFlow 2.13 or later. On an old Intel Mac, use TensorFlow 1.5, or one that was built for that processor, such as
    conda's.
  signs:
    - Illegal instruction$
    - "Illegal instruction<(core dumped)|: 4|)| python>"
    - illegal hardware instruction
    - "<signal |signal 4: |signal 4 (|Signals.|by >SIGILL"
    - <Ungültiger Maschinenbefehl|Instruction non permise|Instrucción ilegal|Instrução ilegal|非法指令>
    - <exit code|exited with code|exit status|exited with status|non-zero code:|exit code:> 132
    - trap invalid opcode
    - uncaught target signal 4 (
    - terminated due to signal 4$
    - was sent SIGILL

library-cannot-be-mapped:
  stage: import
  for_linux: true
  summary: >-
    The system refuses to map a library into memory. The process has a limit on its memory, as on a cluster's login node, or the
    file system is mounted noexec.
  fix: >-
    Run it in a job, or raise the limit that `ulimit -v` shows. If `mount` shows noexec, put the environment on another file
    system.
  signs:
    - failed to map segment from shared object

glibc-too-old:
  stage: import
  for_linux: true
  summary: A library or a program was built on a system with a newer glibc[[ ({glibc})]] than this one has.
  fix: >-
    Use a manylinux wheel, or one built on this distribution or an older one (`tfwheels pick` checks it; `os` in the matrix sets
    it), or run in a newer container. Do not replace the system's glibc. conda's TensorFlow, or one that you build there, also
    runs on older systems. If the message names Bazel, compile Bazel on this system.
  leads_to: [libstdcxx-too-old]
  signs:
    - version GLIBC_{glibc} not <found|defined>
    - nothing provides __glibc >={glibc}
    - __glibc >={glibc} ... which is missing on the system
    - GLIBC_{glibc}<'|> not found

libstdcxx-too-old:
  stage: import
  for_linux: true
  summary: >-
    The libstdc++ that was loaded is older than the one that a library or a program was built against[[, and lacks
    GLIBCXX_{glibcxx}]].
  fix: >-
    In a conda environment, run `conda install -c conda-forge libstdcxx-ng` and see that $CONDA_PREFIX/lib comes before older
    copies in LD_LIBRARY_PATH. Elsewhere, upgrade libstdc++6, or use a wheel built with an older toolchain. For something that you
    built with a GCC of your own, put that GCC's lib64 folder on LD_LIBRARY_PATH, or link with -Wl,-rpath and that folder.
  replaces: [library-lacks-cxx-symbol]
  signs:
    - GLIBCXX_{glibcxx}<'|> not <found|defined>
    - CXXABI_{cxxabi}<'|> not <found|defined>
    - "undefined symbol: _ZSt28__throw_bad_array_new_length"
    - "<_pywrap_tensorflow|_pywrap_tensorflow_internal|libtensorflow_framework>.so<|.1|.2>: undefined symbol: _Z<NSt|NKSt|St|TVNSt|TTNSt>"

library-lacks-cxx-symbol:
  kind_of: libstdcxx-too-old
  stage: import
  anywhere: true
  for_linux: true
  summary: >-
    A library needs a function of the C++ library that is not loaded. Usually the libstdc++ in use, such as conda's, is older than
    its compiler; or it was linked with gcc instead of g++.
  fix: >-
    In a conda environment, run `conda install -c conda-forge libstdcxx-ng`, or build with conda's compiler. Elsewhere, put the
    compiler's own lib64 folder on LD_LIBRARY_PATH. Link with g++.
  replaces: [custom-op-symbol-undefined, custom-op-lacks-symbol]
  signs:
    - "undefined symbol: _Z<NSt|NKSt|St|TVNSt|TTNSt|TINSt>"
