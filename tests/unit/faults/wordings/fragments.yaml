# Parts and ends of well-known messages, as people quote them. We composed the logs. The causes are model-labelled.
a part of a message:
  - cause: wheel-tag-mismatch
    log: |
      not a supported wheel on this platform
  - cause: no-gpu-found
    says: ["without an NVIDIA GPU"]
    log: |
      error: failed call to cuInit: UNKNOWN ERROR
  - cause: no-gpu-found
    log: |
      failed to call cuInit
  - cause: cuda-library-not-found
    says: ["add_dll_directory"]
    log: |
      cudart64_110.dll not found
  - cause: cuda-library-not-found
    log: |
      Could not find 'cudart64_100.dll'
  - cause: cudnn-missing
    log: |
      libcudnn.so.8 not found
  - cause: glibc-too-old
    says: ["2.27"]
    log: |
      GLIBC_2.27 not found
  - cause: libstdcxx-too-old
    says: ["rpath"]
    log: |
      GLIBCXX_3.4.29 not found
  - cause: windows-runtime-missing
    log: |
      msvcp140.dll is missing
  - cause: libdevice-not-found
    log: |
      libdevice not found
  - cause: cudnn-failed
    log: |
      cuDNN failed to initialize
  - cause: xla-compilation-failed
    log: |
      JIT compilation failed
  - cause: fabric-manager-not-running
    log: |
      CUDA error 802: system not yet initialized
the end of a message:
  - cause: protobuf-too-new
    log: |
      2. Set PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION=python (but this will use pure-Python parsing and will be much slower).
      File "/v/site-packages/tensorflow/__init__.py", line 41, in <module>
  - cause: numpy-abi-mismatch
    log: |
      downgrade to 'numpy<2' or try to upgrade the affected module.
  - cause: numpy-abi-mismatch
    log: |
      `np.object` was a deprecated alias for the builtin `object`.
  - cause: environment-does-not-import
    log: |
      for some common reasons and solutions.  Include the entire stack trace
  - cause: cudnn-version-mismatch
    log: |
      If using a binary install, upgrade your CuDNN library.
  - cause: gpu-out-of-memory
    log: |
      Hint: If you want to see a list of allocated tensors when OOM happens, add a flag.
  - cause: libdevice-not-found
    log: |
      W nvptx_compiler.cc:76] Searched for CUDA in the following directories:
      ./cuda_sdk_lib
  - cause: gpu-libraries-not-found
    says: ["LD_LIBRARY_PATH"]
    log: |
      are installed properly if you would like to use GPU.
  - cause: driver-missing
    log: |
      Make sure that the latest NVIDIA driver is installed and running.
  - cause: dependency-conflict
    log: |
      1. loosen the range of package versions you've specified
  - cause: install-not-permitted
    log: |
      You can override this by passing --break-system-packages.
  - cause: windows-path-too-long
    log: |
      https://pip.pypa.io/warnings/enable-long-paths
  - cause: cuda-library-not-found
    says: ["9.0"]
    log: |
      your %PATH% environment variable. Download and install CUDA 9.0 from this URL
  - cause: cudnn-missing
    log: |
      Note that installing cuDNN is a separate step from installing CUDA
  - cause: ptx-jit-slow-start
    log: |
      CUDA kernels will be jit-compiled from PTX, which could take 30 minutes or longer.
a line that stands for a longer failure:
  - cause: gpu-does-not-start
    log: |
      failed call to cuInit: CUDA_ERROR_OUT_OF_MEMORY: out of memory
  - cause: cuda-library-not-found
    log: |
      ImportError: Could not find 'cudart64_.dll'.
  - cause: cuda-library-not-found
    log: |
      cannot open shared object file: libcudart.so.8.0
  - cause: gpu-too-old-for-wheel
    log: |
      Ignoring visible gpu device (device: 0, name: GT 640) with Cuda compute capability 3.0
  - cause: ptxas-missing
    log: |
      Command 'ptxas' not found
  - cause: numpy-does-not-load
    log: |
      F bfloat16.cc:675] Check failed: PyBfloat16_Type.tp_base != nullptr
  - cause: harmless
    log: |
      W redzone_allocator.cc:312] Internal: Invoking ptxas not supported on Windows
