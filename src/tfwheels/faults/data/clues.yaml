# Signs that are no cause in themselves. reasoning.py, attempts.py and the causes' `when` read them by name.

# Facts about the machine. They hold for later attempts too, until one of those shows another value.
facts:
  tf:
    - "^<tensorflow|tensorflow-gpu|tensorflow_gpu|tf-nightly|tf_nightly> <==|>{tf}"
    - "<Successfully installed|Collecting|install> ... tensorflow<-gpu|><[and-cuda]|><==|->{tf}"
    - "<TensorFlow|TF> version<:| is|> <v|tf|>{tf}"
    - "Name: tensorflow Version: {tf}"
    - "tensorflow/tensorflow:{tf}"
    - "TensorFlow version (use command below): <v|tensorflow-gpu|tensorflow|>{tf}"
    - "^<tensorflow-intel|tensorflow_intel|tensorflow-cpu|tensorflow_cpu|tensorflow-macos> <==|>{tf}"
    - tf.<__version__|VERSION|version.VERSION><)|> <=|'|>{tf}
  python:
    - "^Python {python}"
    - "/python{python}/<site|dist>-packages/pip"
    - "from ... pip (python {python})"
    - "Python version<:|> <Python|>{python}"
    - "/lib/python{python}/<site|dist>-packages"
  driver:
    - "NVIDIA-SMI {tool} <Driver|KMD> Version: {driver}"
    - "kernel reported version is: {driver}"
  driver_cuda:
    - "<Driver|KMD> Version: {driver} CUDA <UMD |>Version: {driver_cuda}"
  libcuda_version:
    - "libcuda reported version is: {libcuda_version}"
  loaded_cudnn:
    - "Loaded cuDNN version {loaded_cudnn}"
  toolkit:
    - "/cuda<-|/>{toolkit}"
    - "Cuda compilation tools, release {toolkit}"
    - "<cudatoolkit|cuda-toolkit|cuda-version|cuda-cudart> <=|==|>{toolkit}"
    - "nvidia/cuda:{toolkit}"
    - "^cuda-{toolkit}"
    - ^CUDA Version {toolkit}$
  toolkit_searched:
    - "LD_LIBRARY_PATH: ... /cuda-{toolkit}/lib64"
  pip_nvidia:
    - "nvidia<-|_><cublas|cudnn|cusolver|cufft|cusparse|cuda-runtime|cuda_runtime><-|_>cu1<1|2|3>"
    - "[and-cuda]"
    - "-packages/nvidia/<cu|nccl>"
  pip_cuda:
    - "nvidia<-|_><cublas|cudnn|cuda-runtime|cuda_runtime><-|_>cu{major}"
  pip_cudnn:
    - "nvidia<-|_>cudnn<-|_>cu1<1|2|3> <==|-|>{pip_cudnn}"
  system_cudnn:
    - "libcudnn.so.{system_cudnn} (libc6"
    - "#define CUDNN_MAJOR {system_cudnn}"
  cc:
    - "compute <|_>capability<:|> {cc}"
    - "major: {major} minor: {minor}"
  gpu_name:
    - "GPU {index}: {name:text} (UUID"
    - "| {index} <NVIDIA|Tesla|GeForce> {name:text} <Off|On> |"
    - RTX {rtx}
  gpu_index:
    - "GPU {index}: ... (UUID"
    - "| {index} <NVIDIA|Tesla|GeForce|Quadro|TITAN> ... <Off|On> |"
  visible:
    - "CUDA_VISIBLE_DEVICES<=|:|']=| is set to |> '{visible:text}'"
    - "CUDA_VISIBLE_DEVICES<=|:| is set to |>{visible:list}"
    - "CUDA_VISIBLE_DEVICES={visible:nothing} python"
    - unset CUDA_VISIBLE_DEVICES
  wsl:
    - /usr/lib/wsl
    - microsoft-standard
    - "could not open file to read NUMA node: ... Your kernel may have been built without NUMA support"
    - WSL2
    - ":/mnt/c/"
    - "@DESKTOP-"
    - <Windows Subsystem for Linux|under WSL|on WSL|in WSL|with WSL>
  container:
    - /usr/local/nvidia/lib
    - "root@{container:hex}:"
    - "<this host (|for host: |hostname: >{container:hex}"
    - nvidia-container-cli
    - "docker<-| >compose <up|run>"
    - "kubectl <logs|exec>"
    - </.singularity.d/libs|singularity run|singularity exec|apptainer run|apptainer exec>
  docker_named:
    - <Docker Desktop|in Docker|Docker container|Docker image|tensorflow/tensorflow:>
  apptainer:
    - </.singularity.d/|singularity run|singularity exec|singularity shell|apptainer run|apptainer exec|apptainer shell>
  # Which operating system: what a program there prints outweighs what a person says of the machine.
  windows_program:
    - "Lib\\site-packages"
    - "C:\\<Users|Program Files|ProgramData|Python|Anaconda|tf_jenkins>"
    - "<64_100|64_101|64_110|64_10|64_11|64_12|64_7|64_8|64_9|nvcuda|zlibwapi|msvcp140|msvcp140_1>.dll"
    - "<DLL load failed|[WinError|MSC v.1|on win32|on native Windows|x64_windows-opt>"
    - "<Downloading|Using cached> ... win_amd64.whl"
    - <%PATH%|64_80.dll|64_90.dll|64_91.dll|64_92.dll|64_5.dll|64_6.dll|64_102.dll|.pyd'|Microsoft Windows [Version|is not recognized as an internal>
    - "File '<C|D|E|F|G|H>:"
    - <Anaconda3|Miniconda3>\<envs|lib>
    - "<): error C|): fatal error C|error LNK|error MSB|msvc_wrapper_for_nvcc>"
    - "<platform/windows/|Call to CreateProcess failed|return code: 4294967295>"
    - error D8021
  macos_loader:  # old GPU builds for macOS also print /usr/local/cuda and LD_LIBRARY_PATH
    - "<on darwin|Library not loaded:|Reason: image not found|/Applications/Xcode>"
    - "CUDA library libcu ... .dylib"
  macos_program:
    - "<.dylib|on darwin|/opt/homebrew/|/Library/Frameworks/|/private/var/|mach-o|Metal device set to>"
    - "/Users/{user:word}/<miniforge|miniconda|anaconda|opt/anaconda|mambaforge|Library|.pyenv>"
    - "<Downloading|Using cached> ... -macosx_1"
    - "ld: malformed trie"
    - <Xcode|xcrun|Apple clang|Apple LLVM|DYLD_|/usr/local/Cellar/|/Library/Developer/|/var/folders/|for architecture x86_64|for architecture arm64>
    - <darwin-opt|darwin_x86_64|darwin_arm64|macosx-1>
    - File '/Users/
    - "<Abort trap: 6|Segmentation fault: 11|Illegal instruction: 4|Killed: 9>"
  linux_program:
    - "</home/|/usr/local/cuda|/usr/lib/x86_64|GNU/Linux|on linux|cannot open shared object|LD_LIBRARY_PATH>"
    - "<Ubuntu 18|Ubuntu 2|CentOS 7|Debian 1|local_xla/xla/stream_executor/cuda>"
    - <libcuda.so|libcudart.so|libcudnn.so|/k8-opt/>
  windows_named:
    - Windows <7|10|11|Server>
    - "<OS:|Distribution:|Distribution|16.04):> <Windows|Win 10|Win 11>"
    - <.dll|python.exe|pip.exe|cl.exe|link.exe|nvcc.exe|bash.exe|ptxas.exe|Visual Studio 20|Visual C++|AppData|Program Files>
    - "<PS |) ><C|D>:"
    - "<'|ERROR: ><C|D|E|F>:/"
    - <on|native> Windows<,|.| 8| with>
    - <exit code|error code> -10737
  macos_named:
    - "<MacBook|Mac mini|Mac Studio|Apple silicon|Apple M1|Apple M2|Apple M3|Apple M4|M1 Mac|M2 Mac|Mac M1|Mac M2>"
    - "<macOS|Mac OS|Mac OS X> <1|26|Big Sur|Catalina|Monterey|Ventura|Sonoma|Sequoia>"
    - "<on macOS|on a Mac|on my Mac|OS: macOS|Mac OSX|iMac Pro>"
  apple_silicon:
    - "<Apple silicon|Apple M1|Apple M2|Apple M3|Apple M4|M1 Mac|M2 Mac|Mac M1|Mac M2|M1 chip|M2 chip|Rosetta|/opt/homebrew/>"
    - "MacBook <Air|Pro|> <(|><M1|M2|M3|M4>"
    - "^arm64$"
  arm:
    - "^<aarch64|armv7l|armv6l>$"
    - "<aarch64|armv7l> GNU/Linux"
    - "</lib/aarch64-linux-gnu|/lib/arm-linux-gnueabihf|Architecture: aarch64|piwheels.org>"
    - "<Jetson|JetPack|nv_tegra|Raspberry Pi|raspberrypi|DGX Spark|NVIDIA GB10|GH200>"
    - "<Downloading|Using cached> ... _aarch64.whl"
  building_tensorflow:
    - <of rule '//tensorflow|Compiling tensorflow/|Target //tensorflow|tools/pip_package|execroot/org_tensorflow>
  hermetic_cuda:
    - <HERMETIC_CUDA_VERSION|config=cuda_wheel>
  gpu_wanted:
    - </usr/lib64-nvidia|/usr/lib/wsl/lib>
    - <install|Collecting> tensorflow-gpu
  conda:
    - <conda3/|conda2/|miniforge3/|mambaforge/|/opt/conda/|conda/envs/|conda install|micromamba/>
  locking_installer:
    - <poetry add tensorflow|uv add tensorflow|uv add 'tensorflow|pypoetry>
    - <poetry install|uv sync>
  python_32_bit:
    - "32 bit (Intel)"
    - "Python3<6|7|8|9|10|11|12|13|14>-32"
    - "<Downloading|Using cached> ... -win32.whl"
    - "('32bit', '"
  python_3_9:
    - <Python39|python3.9|Python 3.9.0|Python 3.9.1>
  emulated_on_arm:
    - does not match the detected host platform (linux/arm64
  stubs_folder:
    - /lib64/stubs
  exclusive_mode:
    - <E. Process|E. Thread|Exclusive_Process>
  blackwell_named:
    - <RTX 50 series|RTX 50-series|RTX 5000 series|RTX 50xx|Blackwell>
  processor_without_avx:
    - <Celeron|Pentium|Core2 Duo|Core 2 Duo|Core 2 Quad|Core(TM)2|Atom(TM)|Intel Atom|Phenom|Athlon(tm) II|QEMU Virtual CPU|Common KVM processor>
    - <Xeon(R) CPU|Xeon> <X5|E55|E56|L56|W35|W36>
  data_center_gpu_since_ampere:
    - "<NVIDIA|RTX|Tesla|name:|GPU:|an|and memory|and memory:> <A100|A800|A4000|A5000|A6000|A40|A10G|H100|H200|L40>"
  cpu_package:
    - "tensorflow<-|_>cpu <==|-|><1|2>."
    - flow<|-base> {version} <mkl|eigen|cpu>_py  # in `conda list`. With the whole name, most lines would start a search
  alpine:
    - "<-alpine|Alpine Linux|alpinelinux.org>"
    - "/var/cache/apk"
  nvidia_fork:
    - "<+nv2|-tf1-py3|nvidia-tensorflow>"
    - opened dynamic library libcublas.so.1<1|2>
  tensorflow_1:  # or 2.0, which was built with the same CUDA
    - "opened <dynamic|CUDA> library <libcublas.so.10.0|libcudart.so.10.0|libcublas.so.9.|libcublas.so.8.>"
    - "opened <dynamic|CUDA> library <cublas64_100|cudart64_100|cublas64_90>"
    - "<tensorflow|tensorflow-gpu|TF> <==|=|>1.1<0|1|2|3|4|5>"
    - (see above for traceback)
    - <memoryClockRate(GHz)|contrib module will not be included in TensorFlow 2.0>

# Signs of trouble whose cause depends on the facts.
symptoms:
  dso_missing:
    - "Could not <load dynamic|dlopen> library '{library:lib}"
    - "Couldn't open CUDA library {library:lib}"
  library_lacks_another:
    - "Could not <load dynamic|dlopen> library '{library:lib}'; dlerror: {needed:lib}: cannot open"
  library_missing:
    - "{library:lib}: cannot open shared object file"
    - "Unable to load any of {{library:lib}"
    - "Could not <locate|load library> {library:lib}. Please make sure"
    - "Could not load library {library:lib}$"
    - Could not load library {library:lib}. Error code 126
    - "{library:lib}<'|> <not found|was not found|is missing>"
    - Could not find <'|>{library:lib}
    - "cannot open shared object file: {library:lib}$"
  gave_up:
    - Cannot dlopen <some GPU|all CUDA> libraries
    - are installed properly if you would like to use GPU
  gpus_skipped:
    - Skipping registering GPU devices
  no_libcuda:
    - was unable to find libcuda.so DSO
    - "cuInit: ... UNKNOWN ERROR (<303|-1>)"
    - "cuInit: ... CUDA_ERROR_SHARED_OBJECT_INIT_FAILED"
    - NVIDIA-SMI couldn't find libnvidia-ml.so
    - "cuInit: CUresult(-1)"
  no_nvidia_smi:
    - nvidia-smi<:|'> <command |>not found
    - "command not found: nvidia-smi"
  no_kernel_driver:
    - kernel driver does not appear to be running on this host
    - /dev/nvidia0 does not exist
    - couldn't communicate with the NVIDIA driver
    - "Failed to initialize NVML: Driver Not Loaded"
    - Make sure that the latest NVIDIA driver is installed and running
    - /proc/driver/nvidia/version does not exist
  stub_result:
    - "cuInit: <UNKNOWN ERROR (-1)|CUresult(-1)>"
  no_device:
    - CUDA_ERROR_NO_DEVICE
    - no CUDA-capable device is detected
    - "cuInit: ... <CUDA_ERROR_UNKNOWN|UNKNOWN ERROR (100)|CUDA_ERROR_INVALID_DEVICE|CUDA_ERROR_SYSTEM_NOT_READY>"
    - "^No devices were found"
    - "Failed to initialize NVML: Unknown Error"
    - "cuInit: ... CUDA_ERROR_<NOT_INITIALIZED|OPERATING_SYSTEM>"
    - Unable to determine the device handle for GPU
    - "cuInit: ... <UNKNOWN ERROR (999)|UNKNOWN ERROR (101)|CUDA_ERROR_MPS_>"
    - NVIDIA Driver is present, but CUDA failed to initialize
    - "Failed to initialize NVML: N/A"
  nvml_unknown_error:
    - "Failed to initialize NVML: Unknown Error"
  driver_did_not_start:
    - <failed call to|failed to call|call failed to> cuInit
  driver_lacks_symbol:
    - "cuInit: ... <CUDA_ERROR_NOT_FOUND|UNKNOWN ERROR (500)>"
    - "<Error 500: named symbol not found|Named symbol not found (error 500)>"
  no_gpu_listed:
    - "^[]$"
    - "GPUs<| Available>: <0|[]>$"
    - "GPU<s|> <available|devices|detected|found|is available|count|><:|=> <0|[]|False>$"
    - "<Available|Physical|Visible> GPUs<:|> []"
    - "[PhysicalDevice(name='/physical_device:CPU:0', device_type='CPU')]"
    - is_gpu_available()<)|> False
    - "<GPU device not found|Not enough GPU hardware devices available>"
    - "^0 Physical GPU"
    - "set_memory_growth(<physical_devices|gpus|gpu_devices|gpu>[0], <True|enable=True>) ... IndexError: list index out of range"
    - Num GPUs<| Available><|:> 0$
    - "Device mapping: no known devices"
    - ^[<'/device:CPU:0'|'/cpu:0'|u'/device:CPU:0'|u'/cpu:0'>]$
    - "<Host, Default Version|AVX2 FMA|compiled to use: AVX2|appropriate compiler flags.> False$"
    - gpu_device_name()<)|> ''$
    - There are non-GPU devices in 'tf.distribute.Strategy'
    - <GPU|GPUs> <is|are|> <not available|unavailable>$
    - <GPU|GPUs> <is|was|> not <detected|found|recognized|recognised>
    - No <GPU|GPUs|GPU device|GPU devices|physical GPUs> <found|detected|available|was detected>
    - <not|n't> <detect|detecting|see|find|recognize|recognizing> <the|my|any|> GPU
    - "<GPU|GPUs|GPU devices|GPU list><:|> []$"
    - list_physical_devices('GPU')<)|> <Out[1]:|>[]
    - <Number of GPUs|Number of GPUs available|Available GPUs|Physical GPUs><:|=> 0$
    - "[LogicalDevice(name='/device:CPU:0', device_type='CPU')]"
    - device_type='CPU'), PhysicalDevice(name='/physical_device:XLA_CPU:0', device_type='XLA_CPU')]
    - ^['/device:CPU:0', '/device:XLA_CPU:0']$
    - "[name: '/<device:CPU|cpu>:0' device_type: 'CPU' memory_limit: {limit:word} locality { } incarnation: {number:word}<|xla_global_id: -1> ]"
    - Please install GPU version of TF
    - device_type='XLA_GPU')]
  bare_empty_list:  # any program can print this, so it needs other signs of TensorFlow
    - "^[]$"
  only_xla_gpu:  # XLA needs only the driver, so the driver works and a library does not
    - "<physical_device|name: '/device>:XLA_GPU:0"
  jit_warning:
    - not built with CUDA kernel binaries compatible with compute capability {cc}
  no_kernel_image:
    - no kernel image is available
    - <CUDA_ERROR_NO_BINARY_FOR_GPU|cudaErrorNoKernelImageForDevice>
    - device kernel image is invalid
    - CUDA_ERROR_INVALID_IMAGE
    - invalid device function
  invalid_device_function:
    - invalid device function
  invalid_ptx:
    - CUDA_ERROR_INVALID_PTX
    - a PTX JIT compilation failed
    - "'cuLaunchKernel(function ... failed with 'CUDA_ERROR_INVALID_HANDLE'"
    - "'cuModuleGetFunction( ... failed with 'CUDA_ERROR_INVALID_HANDLE'"
  invalid_handle:
    - CUDA_ERROR_INVALID_HANDLE
  built_without_cuda:
    - "<is_built_with_cuda()|is_built_with_cuda())|built with CUDA|is_cuda_build'|is_cuda_build',><:|?|> False"
  x86_wheel_refused:
    - "<x86_64|amd64>.whl is not a supported wheel"
  release_not_offered:
    - "satisfies the requirement tensorflow<|-gpu|_gpu|-cpu><|[and-cuda]><==|~=>{asked}"
    - "<No matching distribution found for|Unable to find installation candidates for> tensorflow<|-gpu|_gpu|-cpu><==|~=|(>{asked}"
  cpu_package_not_offered:
    - <satisfies the requirement|No matching distribution found for> tensorflow<-|_>cpu<==| (>
  tensorflow_1_not_offered:
    - "<satisfies the requirement|No matching distribution found for> tensorflow<|-gpu|_gpu|-cpu><==|~=><1.|0.>"
  late_tensorflow_gpu_not_offered:
    - <satisfies the requirement|No matching distribution found for> tensorflow<-|_>gpu==2.1<1|2|3|4|5|6|7|8|9>
  vendor_build_not_offered:
    - <satisfies the requirement|No matching distribution found for> tensorflow ... +nv
  nvidia_package_not_offered:
    - "<satisfies the requirement|No matching distribution found for|installation candidates for> nvidia-<nccl|cublas|cudnn|cuda|cufft|cusolver>"
    - "nvidia-<nccl|cublas|cudnn>-cu1 ... <has no wheels with a matching platform|wheel for the current platform>"
  tensorflow_gpu_placeholder:
    - "tensorflow<-|_>gpu-2.12.0.tar.gz"
  install_failed:
    - "<metadata-generation-failed|subprocess-exited-with-error|Command errored out with exit status|Failed building wheel>"
  wheel_command_missing:
    - invalid command 'bdist_wheel'
  isolated_build:
    - <pip-build-env-|Getting requirements to build wheel>
  connection_retried:
    - Retrying (Retry(total={left}, ... after connection broken by
  package_without_wheels:
    - <pyyaml|numpy|h5py|grpcio|scipy>-{version}.<tar.gz|zip>
  certificate_refused:
    - PKIX path <building|validation> failed
  conda_has_cuda:
    - ::__cuda==
  conda_wants_cuda:
    - "] -> __cuda"
  dll_load_failed:
    - DLL load failed
    - "No module named '_pywrap_tensorflow<_internal|>'"
    - "<[WinError 126]|[WinError 1114]|[WinError 193]>"
  dll_start_failed:
    - (DLL) initialization routine failed
  starts_a_program:
    - <_winapi.CreateProcess|in _execute_child>
  not_a_windows_program:
    - "[WinError 193] %1"
  native_module_missing:
    - No module named <'|'_|_|>pywrap_tensorflow
  other_dll_failed:
    - DLL load failed while importing <_multiarray|cv2|_imaging|_ssl|_sqlite3|_ctypes|Qt|win32|_c_internal|ft2font|_path|cygrpc|_ufuncs|_fblas|_flapack|_arpack|qhull|onnx|_framework_bindings|aggregations|_ml_dtypes|_cext>
  cuda_header_not_found:
    - "<cuda|cuda_runtime|cuda_runtime_api|cuda_fp16|cuda_config|cublas_v2|cudnn|cuComplex|cusparse|host_defines>.<h|hpp><: No such|' file not found>"
    - "math_functions.hpp: No such"
  tensorflow_header_not_found:
    - "error: <'|><tensorflow|absl|unsupported/Eigen|google/protobuf>/ ... <: No such file|' file not found>"
    - "error: <'|><Eigen/|third_party/|tsl/|xla/> ... <: No such file|' file not found>"
    - "Cannot open include file: '<tensorflow|absl|unsupported/Eigen|google/protobuf|Eigen>/"
    - "fatal error: <'|>tensorflow/<cc|c|core|lite>/"
  old_cxx_error:
    - "error: '<std::|><string_view|optional|variant|is_same_v|enable_if_t|index_sequence|make_unique|in_place|conjunction|any|void_t>' <is not a member of 'std'|in namespace 'std' does not name|has not been declared>"
    - "error: no <template|member|type> named '<string_view|optional|variant|is_same_v|enable_if_t|in_place_t>' in namespace 'std'"
    - "error: namespace 'std' has no member '<string_view|optional|variant|is_same_v|enable_if_t|in_place_t>"
    - is only available from C++<14|17> onwards
    - "error: '{name:word}_v' is not a member of 'std'"
    - "_t' in namespace 'std' does not name a template"
    - "error: 'if constexpr' only available with"
  clang_finds_no_cuda:
    - "error: cannot find <CUDA installation|libdevice for sm_>"
  offsetof_extension:
    - defining a type within 'offsetof' is a Clang extension
  keras_module_missing:
    - "No module named 'keras.<engine|layers.|utils.|legacy_tf_layers|wrappers|optimizer_v|backend.|preprocessing.|saving.|src.engine|__internal__|api._v2|datasets.|objectives>"
    - "No module named 'tensorflow.keras.<engine|wrappers|layers.experimental|legacy>"
    - "cannot import name ... from '<keras|tensorflow.keras>"
    - "module '<keras|tensorflow.keras><.backend|.layers|.utils|.optimizers|.engine|.preprocessing.image|.src.backend|>' has no attribute"
    - No module named 'keras.<layers.core|legacy|applications.|src.utils|api|backend'>
  tensorflow_symbol_missing:
    - "undefined symbol: _Z<N|NK|TIN|TVN><10tensorflow|3tsl|4absl|3xla|15stream_executor|6google8protobuf>"
    - "Symbol not found: __Z<N|NK|TIN|TVN><10tensorflow|3tsl|4absl>"
  bundled_op_lacks_symbol:
    - "-packages/tensorflow/contrib/{folder:word}/ ... .so: undefined symbol"
  functor_missing:
    - "undefined symbol: _Z<N|NK>10tensorflow7functor"
  op_kernel_undefined:
    - _ZTIN10tensorflow8OpKernelE
  symbol_of_other_abi:
    - "undefined symbol: _Z<N|NK><10tensorflow|3tsl|3xla>{name:word}<cxx11|4absl|basic_string|NewStringEv|11StringPiece|St8function|St10unique_ptr>"
    - "undefined symbol: _Z<N|NK><10tensorflow|3tsl>{name:word}<ESs|RKSs|PSs>"
    - "undefined symbol: _Z<N|NK><4absl|6google8protobuf>"
  own_library_lacks_symbol:
    - "<_pywrap_tensorflow_internal|libtensorflow_cc|libtensorflow_framework>.so<|.1|.2>: undefined symbol: _Z"
    - "/_pywrap_{module:word}.so: undefined symbol: _Z"
    - "dlopen( ... _pywrap_tensorflow_internal.so, ... Symbol not found: __Z<N|NK><10tensorflow|3tsl|3xla>"
  own_tensorflow_file:
    - "</|'>tensorflow.py', line {row}, in <module> import tensorflow"
    - <python|python3> tensorflow.py
    - File '<|./>tensorflow/<|python/>__init__.py', line
    - /tensorflow/tensorflow/<|python/>__init__.py', line
    - <has no attribute|cannot import name> ... /tensorflow.py<)|' >
    - <has no attribute|cannot import name> ... tensorflow.py)
  contrib_missing:
    - <has no attribute 'contrib'|No module named 'tensorflow.contrib>
  bundled_symbol_missing:
    - "<_pywrap_tensorflow_internal|libtensorflow_cc|libtensorflow_framework>.so<|.1|.2>: undefined symbol: _Z<N|NK|TIN|TVN><6snappy|4absl|4grpc|6google8protobuf|3re2>"
  module_lacks_bundled_symbol:
    - "<pyext/_message|_upb/_message|_cython/cygrpc|libarrow|libgrpc|libprotobuf> ... <undefined symbol: _Z|symbol not found in flat namespace '__Z|Symbol not found: __Z>"
  loss_is_nan:
    - "loss<:|=> nan"
  dependency_missing:
    - "No module named '<absl|google|google.protobuf|wrapt|termcolor|gast|astunparse|opt_einsum|ml_dtypes|flatbuffers|keras|tensorflow_estimator>'"
    - No module named <protobuf|google.protobuf|enum|absl>
  setuptools_module_missing:
    - No module named '<pkg_resources'|distutils'|distutils.>
  op_file_missing:
    - "NotFoundError: ... .so: cannot open shared object file"
  tensorflow_reference_undefined:
    - "undefined reference to '<tensorflow|tsl>::"
    - "^'<tensorflow|tsl>:: ... ', referenced from:"
    - "error: undefined symbol: <tensorflow|tsl>::"
    - "unresolved external symbol ... <tensorflow|tsl>::"
  crashed:
    - "<Segmentation fault|Floating point exception|free(): invalid pointer|double free or corruption>"
    - "<signal 11: SIGSEGV|Received signal 11|Windows fatal exception: access violation|Bus error (core dumped)|Speicherzugriffsfehler|Erreur de segmentation>"
    - <exit code|exited with code|ExitCode:> <139|-1073741819|3221225477>
    - ^Aborted (core dumped)
    - "<segmentation fault  python|zsh: bus error|Fatal Python error: Aborted|Abort trap: 6>"
  heap_corrupted:
    - "<free(): invalid|double free or corruption|free(): double free|munmap_chunk(): invalid pointer|malloc(): memory corruption|malloc(): corrupted|malloc(): invalid|malloc(): unaligned|realloc(): invalid|corrupted size vs. prev_size|corrupted double-linked list|Attempt to free invalid pointer|pointer being freed was not allocated>"
    - <exit code|ExitCode:> <-1073740940|3221226356>
  driver_in_backtrace:
    - in cuInit () from
    - from /usr/lib/wsl/drivers/ ... /libcuda.so
  shape_function_in_backtrace:
    - _Function_handler ... shape_inference::InferenceContext
  kernel_died:
    - <appears to have died|kernel died|kernel crashed>
    - <session crashed|session has crashed|Runtime died>
  memory_error:
    - ^MemoryError$
  copy_to_gpu_failed:
    - Failed copying input tensor from ... CPU:0 to ... GPU:{index} in order to run _E
  cuda_folder_not_found:
    - You can choose the search directory by setting xla_gpu_cuda_data_dir
    - Searched for CUDA in the following directories
  watch_limit:
    - inotify <watch|instance> limit reached
  disk_error:
    - "[Errno 28]"
  optimizer_step:
    - <_update_step_xla|StatefulPartitionedCall_>
  platform_not_registered:
    - could not find registered platform with id
  list_unhashable:
    - "TypeError: unhashable type: 'list'"
  console_missing:
    - "'NoneType' object has no attribute '<flush|write>'"
    - "OSError: could not get source code"
  bytecode_refused:
    - "<bad marshal data|SystemError: unknown opcode>"
  allocation_refused:
    - "[Errno 12] Cannot allocate memory"
    - "LLVM ERROR: out of memory"
  undefined_symbol:
    - ".so: undefined symbol: {symbol:word}"
  system_symbol_missing:
    - "ImportError: ... .so.{soname}: <undefined symbol|version '>"
    - "ImportError: dlopen( ... <Symbol not found|Library not loaded>"
    - "Intel MKL FATAL ERROR: Cannot load"
    - Importing the numpy C-extensions failed
    - The procedure entry point ... could not be located
    - dlopen( ... no suitable image found
  no_module:
    - "Error: No module named <'|>{module:module}"
  tool_not_found:
    - "<patch|xxd|unzip|rsync|swig|realpath|perl|git|zip|cmake|objcopy|find|which>: <command not found|not found>"
    - Cannot run program '<patch|git|unzip|bash>'
    - realpath not found
  exit_4:
    - <failed|failed:> (Exit 4)
  killed:
    - ^Killed$
    - "<exit code|exited with code|non-zero code:|exit code:> 137"
    - OOMKilled
    - "<zsh: killed|Killed: 9|Killed python|interrupted by signal 9|oom-kill event|oom_kill event>"
    - "<kB)|MB)|eta 0:00:00|eta 0:00:01|eta -:--:--> Killed"
    - "task {task}: Out Of Memory"
    - "<TERM_MEMLIMIT|DUE TO MEMORY LIMIT|PBS: job killed: mem>"
    - ": line {row}: {process} Killed"
    - exited on signal 9 (Killed)
  killed_for_memory:
    - "<OOMKilled|oom-kill event|oom_kill event|TERM_MEMLIMIT|DUE TO MEMORY LIMIT|PBS: job killed: mem>"
    - "task {task}: Out Of Memory"
    - "Out of memory: Kill<ed|> process ... (python"

# How far an attempt got, and what else went on in it.
progress:
  configured: [Configuration finished]
  analysed: ["INFO: Analy<z|s>ed <target|2 targets|3 targets>"]
  compiling: ["ERROR: ... <Compiling|compilation of rule|Executing genrule|Linking> ... failed"]
  built: ["INFO: Build completed successfully", "Output wheel file is in"]
  installed: ["Successfully installed ... <tensorflow|tf-nightly|tf_nightly><|-gpu|_gpu|-cpu|_cpu>-{tf}"]
  gpu_found: ["Found device {index} with properties"]
  gpu_listed:
    - "Created <TensorFlow |>device <(|>/<job:localhost/replica:0/task:0/|>device:GPU:"
    - "PhysicalDevice(name='/physical_device:GPU:"
    - "Adding visible gpu devices: {index}"
    - "Num GPUs<| Available>: <1|2|3|4|5|6|7|8>"
    - "^'/device:GPU:0'"
    - "GPU<s|> available: True"
  trained:
    - "<s|ms|us>/step"
    - Compiled cluster using XLA
    - tf.Tensor(
  ended:
    - Build did NOT complete successfully
    - "INFO: Build completed successfully"
    - Skipping registering GPU devices
    - "[Op:__inference_"
    - "^<Aborted|Illegal instruction|Segmentation fault> (core dumped)"
  last_words:  # the program exits after these, so whatever follows is from another run
    - or <higher|lower> to build TensorFlow!
  bazel:
    - Build did NOT complete successfully
    - "<Starting local|Extracting> Bazel"
    - "INFO: <Analyzed|Analysed|Found 1 target|Reading rc options|Elapsed time|Options provided>"
    - "<Executing genrule|compilation of rule>"
    - "<bazel|bazelisk> <build|test -|test //|run -|run //>"
    - "Target //"
    - /_bazel_
    - "/BUILD<|.bazel>:{row}:"
    - Python Configuration Error
    - actions running
    - <bazel-out/|crosstool_wrapper_driver_is_not_gcc|Linking of rule|error loading package|Analysis of target>
    - "ERROR: ... <no such package '|no such target '>"
    - "ld: malformed trie"
  tensorflow_1_session:
    - "Device mapping:"
  asks_for_gpus:
    - <list_physical_devices|is_gpu_available|gpu_device_name|list_local_devices>(
  library_opened:
    - "uccessfully opened <dynamic|CUDA> library {library:lib}"
  metal_device:
    - Metal device set to
  import_error:
    - "<ImportError|OSError>: libcu"
  op_loading:
    - <load_op_library|TF_LoadLibrary|load_library.py>
    - "NotFoundError: ... .so"
  op_checks_its_kernel:
    - cudaCheckError<()|> failed
  loads_horovod:
    - horovod/tensorflow/mpi_lib
  importing:
    - "<import tensorflow|Failed to load the native TensorFlow runtime|pywrap_tensorflow>"
    - "site-packages</|>tensorflow</|>__init__.py"
  user_packages:
    - /.local/lib/python{version}/site-packages/ ... .py', line
  imports_torch_too:
    - "<import torch|import torchvision><|;> import tensorflow"
    - "import <torch|torchvision> >>> import tensorflow"
    - import <torch|torchvision> ... import tensorflow
  loads_triton:
    - <libtriton.so|import triton|-packages/triton/>
  frozen_program:
    - <Failed to execute script|pyimod02_importers|pyimod03_importers>
    - PyInstaller</|>loader
  compiling_an_op:
    - "-packages/tensorflow<|_core>/include"
    - "-ltensorflow_framework"
    - "#include 'tensorflow/core/framework/<op|op_kernel|shape_inference>.h'"
    - <local_config_tf/include|tflib/custom_ops.py|Setting up TensorFlow plugin|tf.sysconfig.get_|$TF_INC|TF_CFLAGS|-D GOOGLE_CUDA=1 -x cu>
    - -packages\tensorflow<|_core>\include
    - sysconfig.get_include()
    - "error: no matching function for call to 'tensorflow::"
    - <NVCC returned an error|--expt-relaxed-constexpr -c>
    - "<.cpp|.cu>:{row}:{column}: fatal error: cuda_runtime.h"
    - ".cu.o: No such file or directory"
  op_code:
    - "<REGISTER_OP(|REGISTER_KERNEL_BUILDER(|namespace 'tensorflow'|'class tensorflow::|error: 'tensorflow::>"
  keras_3:
    - keras._tf_keras
    - "<keras/src/backend/|keras/src/ops/|keras/src/trainers/|keras src trainers|keras src ops>"
    - "^keras <==|>3."
  installer_ran:
    - "<Collecting|Downloading|Using cached> <tensorflow|tf_nightly|tf-nightly>"
    - "<pip|pip3> install <-U|--upgrade|> <'|><tensorflow|tf-nightly>"
    - "<from tensorflow|(from tf-nightly>"
  # What the causes in broad.yaml go by.
  compiler_error:
    - "<.h|.cc|.cpp|.cu|.hpp|.c|.inc|.cuh|.tcc>:{row}:{column}: <fatal |>error:"
    - "<.h|.cc|.cpp|.cu|.hpp|.c|.inc|.cuh|.tcc>({row}): <fatal |>error"
    - <error|errors> detected in the compilation of
    - "<NVCC returned an error|.cu.o: No such file or directory>"
    - "CalledProcessError: Command 'nvcc"
  compiler_refuses:
    - "<gcc|g++|clang|clang++|cc1plus>: <fatal |>error:"
    - "nvcc fatal :"
    - "error: unrecognized command<-| >line option"
  tensorflow_source_error:
    - "<tensorflow|external|xla|tsl>/ ... /{file:word}<.h|.cc|.c|.inc|.cpp>:{row}:{column}: <fatal |>error:"
    - "<tensorflow|external|xla|tsl>/ ... /{file:word}<.h|.cc|.c|.inc|.cpp>({row}): <fatal |>error"
  op_plugin_failed:
    - Setting up TensorFlow plugin ... Failed!
    - recipe for target ' ... <.cu.o|_op.o|_op.so|_ops.so|_so.so>' failed
    - "make: *** [ ... <.cu.o|_op.o|_op.so|_ops.so|_so.so>] Error"
  cmake_lacks_tensorflow:
    - "Could NOT find Tensorflow (missing:"
    - Not found 'tensorflow/core/public/session.h'
  action_failed:
    - "<C++ compilation of rule '|: Compiling> ... <failed (Exit|failed: (Exit|' failed>"
    - .o' was not created
    - "<cl.exe|crosstool_wrapper_driver_is_not_gcc|msvc_wrapper_for_nvcc.bat|clang-cl.exe> failed: error executing"
    - C++ compilation of rule ... failed
  linker_error:
    - "<ld returned 1 exit status|linker command failed with exit code|fatal error LNK1|ld.lld: error:|undefined reference to '>"
    - "<Linking of rule '|: Linking> ... <failed (Exit|failed: (Exit>"
    - symbol(s) not found for architecture
    - "<ld|ld.gold|ld.bfd>: <error: |>cannot find -l"
    - "ld: malformed trie"
    - DSO missing from command line
  link_action_failed:
    - "<Linking of rule '|: Linking> ... failed"
  generator_failed:
    - "Executing genrule ... <failed (Exit|failed: (Exit|failed: bash>"
  packaging_failed:
    - "<cp: cannot stat|rsync: change_dir> ... <build_pip_package|build_pip_pkg>"
    - "error: can't copy 'tensorflow/"
    - Action tensorflow/tools/pip_package/ ... failed
    - Cannot repair wheel, because required library
  rules_failed:
    - "ERROR: ... <error loading package|no such package '|no such target '|Analysis of target '|error occurred during the fetch of repository|Error computing the main repository mapping>"
    - "Error in fail: ... Repository command failed"
    - Error loading option @local_config_cuda
    - "ERROR: ... </WORKSPACE|.bzl>:{row}:{column}:"
    - <Package 'external' contains errors|An error occurred during the fetch of repository|error loading package '|Encountered error while reading extension file>
    - <contains an error and its package is in error|crosses boundary of subpackage|Error evaluating WORKSPACE|is not visible from target|cycle in dependency graph|errors encountered while analyzing target>
    - <Extension file '|Extension '> ... .bzl' has errors
    - no such package '@python_version_repo//'
  cmake_build_failed:
    - <error MSB6006|error MSB3073|error MSB8066> ... <tensorflow|tf_core|tf_python>
    - <tensorflow|tf_core|tf_python> ... <error MSB6006|error MSB3073>
    - <contrib/makefile|lite/tools/make|tensorflow-lite.dir>/ ... Error <1|2>
    - CMake Error at ... <tensorflow/lite|tensorflow/contrib|tf_core>
  configure_crashed:
    - configure.py', line {row}, in <main|set_|check_|get_|setup_|validate_>
  build_failed:
    - Build did NOT complete successfully
    - Target // ... failed to build
    - "ERROR: ... /BUILD<|.bazel>:{row}:{column}:"
    - missing input file '<@|//>
    - "Error: ... bazel-out"
    - "ERROR: ... bazel-out/"
  package_did_not_build:
    - <Failed building wheel for|metadata-generation-failed|Getting requirements to build wheel did not run successfully|python setup.py egg_info' failed with error code>
    - "CalledProcessError: Command '['cmake', '--build'"
    - "error: command ' ... <gcc|g++|clang|cl.exe>' failed with exit"
    - Getting requirements to build wheel ... error
  dependency_not_offered:
    - <No matching distribution found for|satisfies the requirement> ... (from tensorflow
    - satisfies the requirement <keras|numpy|h5py|protobuf|grpcio|ml-dtypes|ml_dtypes|absl-py>
  package_not_offered:
    - Could not find a version that satisfies the requirement
    - No matching distribution found
  import_failed:
    - -packages</|>tensorflow<|_core></|>__init__.py<', line|in>
    - -packages</|>tensorflow</|>__init__.py:{row}$
    - -packages</|>tensorflow</|>__init__.py:{row} in
    - Failed to load the native TensorFlow runtime
    - -packages</|>tensorflow<|_core></|>python</|><pywrap_tensorflow|__init__>.py<', line|in>
    - "-packages</|>tensorflow<|_core></|><init|**init**>.py', line"
    - "-packages</|><keras|tf_keras|tensorflow_addons|tensorflow_text|tensorflow_hub|tensorflow_probability|tensorflow_datasets></|>__init__.py"
    - Error importing tensorflow. Unless you are using bazel
    - for some common <reasons|causes> and solutions
  import_crashed:
    - "import tensorflow<| as tf><|'> <Segmentation fault|Aborted|Bus error|Floating point exception|zsh: segmentation fault|zsh: abort|free(): invalid pointer>"
  pip_crashed:
    - "-packages</|>pip</|><basecommand|_internal/cli/base_command|_internal\\cli\\base_command>.py', line"
    - pip</|><basecommand|_internal/basecommand>.py', line
    - <bin/pip|bin/pip3>', line {row}, in
    - Storing debug log for failure in
    - "-packages</|>pip</|><_internal|_vendor|req> ... .py', line"
    - Could not import setuptools which is required
  conda_solved:
    - "Solving environment: done"
    - "Executing transaction:"
  conda_retries:
    - "Solving environment: failed"
  pip_failed:
    - Could not install packages due to an <OSError|EnvironmentError>
    - "ERROR: Command errored out with exit status"
    - "error: subprocess-exited-with-error"
  conda_crashed:
    - "-packages</|>conda</|><exceptions|exception_handler|cli/main>.py', line"
    - An unexpected error has occurred. Conda has prepared
    - "<CondaError|CondaValueError|CondaEnvException|LinkError|ClobberError|RemoveError|CondaMultiError>:"
  kernel_failed:
    - "<CUDA_ERROR_ILLEGAL_ADDRESS|CUDA_ERROR_LAUNCH_FAILED|CUDA_ERROR_MISALIGNED_ADDRESS|CUDA_ERROR_ILLEGAL_INSTRUCTION|an illegal memory access was encountered|unspecified launch failure|Unexpected Event status: 1>"
    - Assertion 'err == cudaSuccess' failed
    - "<GpuLaunchKernel|CudaLaunchKernel>( ... Internal: unknown error"
    - "Check failed: status == CUDNN_STATUS_SUCCESS (<7|8> vs. 0)"
    - GPU sync failed
    - <failed to synchronize the stop event|Error polling for event status|could not synchronize on CUDA context>
  call_refused:
    - <CUDNN_STATUS_BAD_PARAM|CUDNN_STATUS_NOT_SUPPORTED|CUBLAS_STATUS_NOT_SUPPORTED|CUBLAS_STATUS_INVALID_VALUE|invalid configuration argument>
    - "Check failed: status == CUDNN_STATUS_SUCCESS (<3|9> vs. 0)"
  tensorflow_frame:
    - "-packages</|><tensorflow|tensorflow_core></|>python ... .py', line"
    - "-packages</|><keras|tf_keras></|><src|engine|layers|backend> ... .py', line"
    - "-packages</|><tensorflow|tensorflow_core|keras></|> ... .py in <module>"
    - "-packages</|><tensorflow_datasets|tensorflow_hub|tensorflow_addons|tensorflow_probability|tensorflow_estimator|tensorboard></|> ... .py', line"
  file_not_found:
    - "NotFoundError: ... <; No such file or directory|The system cannot find the file specified|The system cannot find the path specified>"
    - NewRandomAccessFile failed to Create/Open
    - "<file_io.py|pywrap_file_io> ... ... UnicodeDecodeError: 'utf-8' codec can't decode byte"
  resource_exhausted:
    - <ResourceExhaustedError|RESOURCE_EXHAUSTED:|Resource exhausted:>
  input_refused:
    - "<InvalidArgumentError|INVALID_ARGUMENT|ValueError>: ... <Incompatible shapes|is not in [0,|Dimensions must be equal|Input to reshape is a tensor|Matrix size-incompatible|is incompatible with the layer|is incompatible with layer|logits and labels must|Negative dimension size|Cannot feed value of shape|outside the valid range of>"
    - "ValueError: <Shapes (|Error when checking input|Error when checking target>"
    - "ValueError: Layer ... expects {count} input(s), but it received"
  check_failed:
    - "<.cc|.h>:{row}] Check failed:"
    - RET_CHECK failure (
    - "<.cc|.h>:{row}] Non-OK-status:"
  device_refused:
    - Cannot assign a device <for operation|to node>
    - Could not satisfy <explicit |>device specification
  cuda_error:
    - "<CUDA_ERROR_|cudaError>{name:word}:"
    - failed call to cu<Init|Device|Ctx|Mem|Module|Stream>
    - "Non-OK-status: <Gpu|Cuda>LaunchKernel("
    - "<Error|Internal|failed|result>: CUDA_ERROR_"
    - <CUDA runtime error|CUDA error:|cudaCheckError() failed>
  model_loading:
    - <saving_api|saving_lib|saving|save|load>.py', line {row}, in <load_model|load_internal|load_partial>
    - <Error when deserializing class|in load_model_from_hdf5|in deserialize_keras_object|'_UserObject' object has no attribute>
    - "load_model( ... ... <ValueError|TypeError|KeyError|AttributeError>:"
  lambda_loading:
    - <in func_load|marshal.loads(raw_code|load_model(>
  call_does_not_fit:
    - () got an unexpected keyword argument
    - "AttributeError: 'module' object has no attribute"
    - () got multiple values for <|keyword >argument
  name_not_importable:
    - "ImportError: cannot import name"
    - "AttributeError: <module|partially initialized module> '{module:word}' has no attribute"
    - "AttributeError: 'module' object has no attribute"
    - cannot import name '
  uses_tensorflow:
    - "-packages</|><tensorflow|keras|tf_keras|tensorflow_core></|><python|src|engine|layers|backend>"
    - <= tf.|return tf.|(tf.|Using TensorFlow backend>
    - in <module> tf.
  container_hook_failed:
    - "nvidia-container-cli<|.real>: ... error:"
    - <error running hook|running prestart hook> ... nvidia
  container_failed:
    - "<docker: Error response from daemon:|OCI runtime create failed|FATAL: container creation failed>"
