# Short logs that we composed around the programs' messages. The causes are model-labelled.
no GPU among the devices:
  - cause: code-needs-a-gpu
    log: |
      InvalidArgumentError: No OpKernel was registered to support Op 'CudnnRNN' with these attrs.
      Registered devices: [CPU], Registered kernels:
      <no registered kernels>
  - cause: code-needs-a-gpu
    log: |
      InvalidArgumentError: No OpKernel was registered to support Op 'NcclAllReduce' used by node a
      Registered devices: [CPU, XLA_CPU]
  - cause: nccl-failed
    log: |
      InvalidArgumentError: No OpKernel was registered to support Op 'NcclAllReduce' used by node a
      Registered devices: [CPU, GPU]
a library that is there, and lacks another:
  - cause: cuda-missing
    log: |
      Could not load dynamic library 'libcusolver.so.11'; dlerror: libnvJitLink.so.12: cannot open shared object file
      Cannot dlopen some GPU libraries.
  - cause: harmless
    log: |
      Could not load dynamic library 'libnvinfer.so.7'; dlerror: libcublas.so.10: cannot open shared object file
drivers and compilers:
  - cause: driver-too-old
    says: ["shows CUDA 12.5"]
    log: |
      TensorFlow version: 2.18.0
      failed with 'CUDA_ERROR_UNSUPPORTED_PTX_VERSION'
  - cause: ptxas-too-old
    says: ["ptxas.exe"]
    log: |
      platform/windows/subprocess.cc:308] SubProcess ended with return code: 4294967295
  - cause: ptxas-missing
    says: ["ptxas.exe"]
    log: |
      platform/windows/subprocess.cc:287] Call to CreateProcess failed. Error code: 2
  - cause: ptx-jit-slow-start
    says: ["2.4 or later"]
    log: |
      Successfully opened dynamic library libcudart.so.10.1
      name: GeForce RTX 3070 computeCapability: 8.6
  - cause: pinned-memory-exhausted
    says: ["TF_FORCE_GPU_ALLOW_GROWTH"]
    log: |
      could not allocate pinned host memory of size: 2304
  - cause: cudnn-failed
    says: ["LSTM or GRU"]
    log: |
      InternalError: Failed to call ThenRnnBackward with model config
  - cause: cudnn-failed
    says: ["round differently"]
    log: |
      E buffer_comparator.cc:11] Difference at 0: 3.9, expected 3.2
  - cause: xla-cannot-compile-op
    says: ["jit_compile=False"]
    log: |
      NotFoundError: could not find registered compiler for platform CUDA
  - cause: directml-failed
    log: |
      The DirectML device has encountered an unrecoverable error (DXGI_ERROR_DEVICE_REMOVED)
containers, clusters and boards:
  - cause: shared-memory-too-small
    log: |
      include/shm.h:28 NCCL WARN Call to posix_fallocate failed : No space left on device
  - cause: process-killed
    log: |
      mpirun noticed that process rank 7 with PID 0 on node a exited on signal 9 (Killed).
  - cause: container-without-gpu
    says: ["--runtime nvidia"]
    log: |
      ImportError: /usr/lib/aarch64-linux-gnu/libcublas.so.10: file too short
  - cause: driver-no-permission
    log: |
      NvRmMemInitNvmap failed with Permission denied
  - cause: wsl-does-not-start
    log: |
      WslRegisterDistribution failed with error: 0x80370102
