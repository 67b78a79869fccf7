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
what a message seems to say, and does not:
  - cause: code-needs-a-gpu
    says: ["LSTMCell"]
    log: |
      InvalidArgumentError: Graph execution error:

      No OpKernel was registered to support Op 'CudnnRNN' used by node a
  - cause: code-needs-a-gpu
    log: |
      we expect the following devices to be available: ['/cpu:0', '/gpu:0']. However this machine only has: ['/cpu:0', '/xla_gpu:0', '/xla_cpu:0'].
  - cause: gpu-index-out-of-range
    log: |
      we expect the following devices to be available: ['/gpu:1']. However this machine only has: ['/cpu:0', '/xla_cpu:0', '/gpu:0'].
  - cause: input-does-not-fit
    says: ["color_mode"]
    log: |
      UnimplementedError: Fused conv implementation does not support grouped convolutions for now.
  - cause: ptxas-missing
    log: |
      Can't find ptxas binary in ${CUDA_DIR}/bin.
      Searched for CUDA in the following directories:
  - cause: cuda-visible-devices
    log: |
      Linux 5.15-microsoft-standard-WSL2
      CUDA_VISIBLE_DEVICES=-1
      failed call to cuInit: CUDA_ERROR_NO_DEVICE
      /proc/driver/nvidia/version does not exist
  - cause: resource-exhausted
    says: ["TPU"]
    log: |
      RESOURCE_EXHAUSTED: Out of memory. Ran out of memory in memory space hbm.
  - cause: out-of-memory
    says: ["machine's own"]
    log: |
      ResourceExhaustedError: {{function_node a_device_/job:localhost/replica:0/task:0/device:CPU:0}} failed to allocate memory
  - cause: gpu-kernel-failed
    log: |
      InternalError: Failed copying input tensor from /device:CPU:0 to /device:GPU:0 in order to run _EagerConst: CUDA_ERROR_ILLEGAL_ADDRESS
  - cause: op-loaded-twice
    says: ["Metal"]
    log: |
      InvalidArgumentError: Multiple OpKernel registrations match NodeDef at the same priority
the exception is the missing GPU:
  - cause: code-needs-a-gpu
    log: |
      NotFoundError: Could not find kernels:
      Could not find device for node: {{node CudnnRNN}}
