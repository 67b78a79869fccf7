# Faults of CUDA's libraries, and of the wheel's code for the GPU, root causes first. docs/faults.md describes the fields.

pip-nvidia-libs-not-found:
  stage: libraries
  for_linux: true
  summary: >-
    TensorFlow[[ {tf}]] does not load one of NVIDIA's libraries from pip. Usually it does not look in all of their folders
    (site-packages/nvidia/*/lib); or one is not installed, or another CUDA on the search path hides it.
  fix: >-
    Run `eval "$(tfwheels env)"`, which adds those folders to LD_LIBRARY_PATH; or link the libraries beside
    libtensorflow_framework.so.2; or upgrade. If `pip list` shows no nvidia packages, install "tensorflow[and-cuda]". Take other
    CUDA versions out of LD_LIBRARY_PATH.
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
    another's name. Without an NVIDIA GPU, use `tensorflow` and not tensorflow-gpu. On a Jetson, use a wheel that was built for
    its JetPack.
  on_macos: >-
    Current Macs have no CUDA: install `tensorflow` and not tensorflow-gpu, with tensorflow-metal for Apple's GPU. On an old Mac
    with an NVIDIA GPU, install the release's own CUDA and cuDNN, and add their lib folders to DYLD_LIBRARY_PATH.
  on_windows: >-
    Install [[CUDA {cuda}||that CUDA]] (11.2 with cuDNN 8.1, for TensorFlow 2.5 to 2.10), add the bin folders of CUDA and cuDNN to
    PATH, and open a new terminal. If they are on PATH already, as can be with Python from the Microsoft Store, pass them to
    os.add_dll_directory before the import. Do not rename the DLLs of another version.
  leads_to: [cudnn-failed]
  needs: cuda
  signs:
    - version 'libcu<dart|blas|blasLt|fft|solver|sparse|rand>.so.{soname}' not found
  warnings:
    - Could not load symbol cublas ... from <cublas|libcublas>

cuda-libraries-mixed:
  kind_of: cuda-version-mismatch
  stage: libraries
  summary: >-
    One of CUDA's libraries lacks a symbol, or needs one that another lacks. Usually the libraries of two CUDA versions are mixed,
    such as pip's and the system's.
  fix: >-
    Take other CUDA versions off the search path for libraries, and install all of NVIDIA's packages from one CUDA version. On
    Linux, `tfwheels doctor` shows which copy of each is loaded.
  leads_to: [cudnn-failed]
  needs: cuda
  signs:
    - "undefined symbol: __nvJitLink"
    - symbol <cublasLt|free_gemm_select> ... not defined in file libcublasLt
    - "<libcusparse|libcusolver|libcublas>.so.{soname}: undefined symbol:"

cuda-library-not-found:
  stage: libraries
  summary: >-
    TensorFlow does not find [[{libraries}||CUDA's libraries]][[, of CUDA {cuda}]]. Either the machine has another CUDA version or
    none, or that one is installed and not on the search path for libraries.
  fix: >-
    Install [[CUDA {cuda}||the CUDA in the library's name]] beside any other, or a TensorFlow that was built for the CUDA that you
    have. If it is installed, add its lib64 folder to LD_LIBRARY_PATH where Python starts (sudo, editors and notebooks do not get
    your shell's), or run `sudo ldconfig` on it. `tfwheels doctor` finds copies that are already there. Do not link one version
    under another's name. Without an NVIDIA GPU, use `tensorflow` and not tensorflow-gpu. On a Jetson, use a wheel that was built
    for its JetPack.
  on_macos: >-
    Current Macs have no CUDA: install `tensorflow` and not tensorflow-gpu, with tensorflow-metal for Apple's GPU. On an old Mac
    with an NVIDIA GPU, install the release's own CUDA and cuDNN, and add their lib folders to DYLD_LIBRARY_PATH.
  on_windows: >-
    Install [[CUDA {cuda}||the CUDA in the library's name]] (11.2 with cuDNN 8.1, for TensorFlow 2.5 to 2.10), add the bin folders
    of CUDA and cuDNN to PATH, and open a new terminal. If they are on PATH already, as can be with Python from the Microsoft
    Store, pass them to os.add_dll_directory before the import. Do not rename the DLLs of another version. Without an NVIDIA GPU,
    use `tensorflow` and not tensorflow-gpu.
  leads_to: [cudnn-failed]
  needs: cuda
  signs:
    - Could not find 'cudart64_{soname}.dll'. TensorFlow requires
    - cudaGetErrorString symbol not found
    - environment variable. Download and install CUDA {cuda} from this URL
    - Could not find 'cudart64_.dll'

cudnn-for-other-cuda:
  kind_of: cudnn-version-mismatch
  stage: libraries
  anywhere: true
  summary: >-
    cuDNN cannot load cuBLAS[[ {cublas}]]. Each cuDNN comes in builds for different CUDA versions, and this one's CUDA is not
    installed, or not on the search path.
  fix: >-
    Install the build of cuDNN for the CUDA that TensorFlow uses (up to 2.14, the one for CUDA 11: on Linux, nvidia-cudnn-cu11, or
    apt's +cuda11.8), or install that cuBLAS too. If it is installed, as from pip, add its folder to the search path.
  replaces: [cuda-version-mismatch, cuda-library-not-found, cuda-not-on-path, pip-nvidia-libs-not-found]
  signs:
    - Could not load library libcublasLt.so.{cublas}. Error
    - Could not <locate|load library> cublasLt64_{cublas}.dll

nvrtc-missing:
  kind_of: cuda-missing
  stage: libraries
  anywhere: true
  for_linux: true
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
  summary: A CUDA library that TensorFlow or cuDNN needs is not installed, or not on the search path for libraries.
  fix: Install all the libraries of the CUDA that this TensorFlow was built for; on Linux, `tfwheels doctor` lists them.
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
    MirroredStrategy. If it hangs or gives NaN, try NCCL_P2P_DISABLE=1, and then turn off the IOMMU or PCI ACS. If the message
    names ibv_, raise `ulimit -l` on Linux, or set NCCL_IB_DISABLE=1.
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
  for_linux: true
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
  on_macos: >-
    Current Macs have no CUDA: install `tensorflow` and not tensorflow-gpu, with tensorflow-metal for Apple's GPU. On an old Mac
    with an NVIDIA GPU, install the release's own CUDA and cuDNN, and add their lib folders to DYLD_LIBRARY_PATH.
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
    - Note that installing cuDNN is a separate step from installing CUDA

cudnn-version-mismatch:
  stage: gpu
  for_linux: true
  summary: >-
    The cuDNN found at run time[[ ({loaded_cudnn})]] does not suit the one that this wheel was built with[[ ({built_cudnn})]]. It
    is older, or of another major version, or mixed from two releases.
  fix: >-
    Install [[cuDNN {cudnn}||the cuDNN that the wheel was built with]] or a later one of the same major, and make sure that no
    other copy comes first on the loader's path; `tfwheels doctor` shows which one is loaded. Or use a TensorFlow that was built
    for the installed cuDNN, and check that the intended environment is active.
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
    - If using a binary install, upgrade your CuDNN library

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

old-gpu-ignored:
  kind_of: gpu-too-old-for-wheel
  stage: libraries
  summary: >-
    TensorFlow leaves the GPU[[ (compute capability {cc})]] unused, because it is older than any that this wheel has code for.
  fix: >-
    Use a release that has code for it: `tfwheels install` finds one, and `tfwheels pick` says which. Or build one: `tfwheels
    build --cc [[{cc}||native]]`.
  on_windows: >-
    Use an older TensorFlow release that still has code for this GPU, or the CPU. Under WSL2, `tfwheels pick` says which release.
  on_macos: >-
    Build TensorFlow, or the custom op, for this GPU's compute capability, or run on the CPU. CUDA on Macs ended with TensorFlow
    1.1.
  replaces: [gpu-code-missing]
  leads_to: [cudnn-failed]
  signs:
    - with Cuda compute capability {cc}. The minimum required Cuda capability
    - The minimum required Cuda capability is
    - Ignoring <visible |>gpu device ... with Cuda compute capability {cc}$

gpu-too-old-for-wheel:
  stage: gpu
  summary: The wheel has neither machine code nor usable PTX for [[compute capability {cc}||this GPU]].
  fix: >-
    Use a release that has code for it: `tfwheels install` finds one, and `tfwheels pick` says which. Or build one: `tfwheels
    build --cc [[{cc}||native]]`. If the kernel belongs to a custom op, rebuild that op for this GPU instead.
  on_macos: >-
    Build TensorFlow, or the custom op, for this GPU's compute capability, or run on the CPU. CUDA on Macs ended with TensorFlow
    1.1.
  on_windows: >-
    Use an older TensorFlow release that still has code for this GPU, or the CPU. Under WSL2, `tfwheels pick` says which
    release.
  leads_to: [cudnn-failed]
  replaces: [gpu-code-missing]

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
  for_linux: true
  summary: >-
    The GPU[[ (compute capability {cc})]] is newer than this wheel. It has no machine code for it, and its PTX or its CUDA's
    libraries do not work there.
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
  on_macos: >-
    Build TensorFlow, or the custom op, for this GPU's compute capability, or run on the CPU. CUDA on Macs ended with TensorFlow
    1.1.
  on_windows: >-
    Use a TensorFlow release of the GPU's time (2.4 or later for the RTX 30 series; after 2.10, under WSL2), and update the
    driver. Rebuild a custom op with this GPU's compute capability in nvcc's -arch flag.
  leads_to: [ptxas-too-old, cudnn-failed]
