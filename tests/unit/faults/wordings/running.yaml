# Short logs about drivers, containers and the GPU, composed around the programs' messages. The causes are model-labelled; null means none.
running:
  - cause: container-image-holds-driver
    log: |
      nvidia-container-cli: mount error: file creation failed: /var/lib/docker/overlay2/1/merged/usr/lib/libnvidia-ml.so.1: file exists: unknown.
  - cause: container-without-gpu
    log: |
      ImportError: /usr/lib/x86_64-linux-gnu/libcuda.so.1: file too short
  - cause: container-toolkit-cannot-use-cgroups
    log: |
      stderr: nvidia-container-cli: container error: cgroup subsystem devices not found: unknown.
  - cause: no-gpu-found
    log: |
      root@0123456789ab:/# nvidia-smi
      Failed to initialize NVML: Unknown Error
  - cause: container-image-not-found
    log: |
      docker: Error response from daemon: manifest for nvidia/cuda:11.0-base not found: manifest unknown
  - cause: container-image-not-found
    log: |
      docker: no matching manifest for linux/arm64/v8 in the manifest list entries.
  - cause: container-without-gpu
    log: |
      nvidia-container-cli: initialization error: driver rpc error: timed out: unknown.
  - cause: container-without-gpu
    log: |
      docker: Error response from daemon: exec: "nvidia-smi": executable file not found in $PATH: unknown.
  - cause: driver-no-permission
    log: |
      nvidia-container-cli: initialization error: nvml error: insufficient permissions: unknown.
  - cause: driver-part-not-found
    log: |
      ImportError: libnvidia-fatbinaryloader.so.384.90: cannot open shared object file: No such file or directory
  - cause: driver-missing
    log: |
      modprobe: ERROR: could not insert 'nvidia': Key was rejected by service
  - cause: driver-missing
    log: |
      NVRM: The NVIDIA GPU 0000:01:00.0 installed in this system requires use of the NVIDIA open kernel modules.
  - cause: gpu-too-small-to-count
    log: |
      Ignoring visible gpu device (device: 1, name: GeForce GT 1030) with Cuda multiprocessor count: 3. The minimum required count is 8.
  - cause: gpu-not-listed
    log: |
      tf.config.experimental.set_memory_growth(gpus[0], True)
      IndexError: list index out of range
      File "C:\Users\a\train.py", line 3
  - cause: cudnn-version-mismatch
    log: |
      Could not load library libcublasLt.so.12. Error: libcublasLt.so.12: cannot open shared object file: No such file or directory
  - cause: cudnn-version-mismatch
    log: |
      Could not locate cublasLt64_12.dll. Please make sure it is in your library path!
  - cause: cudnn-part-does-not-load
    log: |
      Could not load library cudnn_ops_infer64_8.dll. Error code 126
  - cause: tensorrt-mismatch
    log: |
      F tensorflow/compiler/tf2tensorrt/stub/nvinfer_stub.cc:49] getInferLibVersion symbol not found.
  - cause: tensorrt-mismatch
    log: |
      NotFoundError: libnvinfer.so.4: cannot open shared object file: No such file or directory
  - cause: tensorrt-mismatch
    log: |
      WARNING:tensorflow:TensorRT mismatch. Compiled against version 5.0.2, but loaded 5.1.2. Things may not work.
  - cause: nccl-failed
    log: |
      UnknownError: ncclCommInitRank failed: unhandled system error
  - cause: nccl-failed
    log: |
      NotFoundError: libnccl.so.2: cannot open shared object file: No such file or directory
  - cause: cudnn-version-mismatch
    log: |
      F cuda_dnn.cc:204] could not find cudnnConvolutionBackwardData_v2 in cudnn DSO; dlerror: libcudnn.so: undefined symbol: cudnnConvolutionBackwardData_v2
  - cause: cudnn-version-mismatch
    log: |
      ImportError: /v/_pywrap_tensorflow_internal.so: undefined symbol: cudnnSetRNNDescriptor_v6
  - cause: cuda-version-mismatch
    log: |
      Could not load symbol cublasGetSmCountTarget from cublas64_11.dll. Error code 127
  - cause: cuda-version-mismatch
    log: |
      ImportError: /v/libcublas.so.11: undefined symbol: cublasLtGetStatusString, version libcublasLt.so.11
  - cause: ptxas-missing
    log: |
      W redzone_allocator.cc:312] Internal: ptxas exited with non-zero error code -1, output:
      Relying on driver to perform ptx compilation.
  - cause: ptxas-too-old
    log: |
      INTERNAL: nvlink exited with non-zero error code 256, output: nvlink fatal   : Input file '/tmp/a.cubin' newer than toolkit (122 vs 115)
  - cause: xla-flag-unknown
    log: |
      F parse_flags_from_env.cc:221] Unknown flags in XLA_FLAGS: Files/NVIDIA
  - cause: xla-cannot-compile-op
    log: |
      InvalidArgumentError: Detected unsupported operations when trying to compile graph on XLA_GPU_JIT: CudnnRNNV3
  - cause: thread-limit-reached
    log: |
      F env.cc:74] Check failed: ret == 0 (11 vs. 0)Thread tf_Compute creation via pthread_create() failed.
  - cause: thread-limit-reached
    log: |
      terminate called after throwing an instance of 'std::system_error'
      what():  Resource temporarily unavailable
  - cause: out-of-memory
    log: |
      ImportError: DLL load failed: The paging file is too small for this operation to complete.
  - cause: gpu-index-out-of-range
    log: |
      InvalidArgumentError: Invalid device ordinal value (1). Valid range is [0, 0].
  - cause: gpu-index-out-of-range
    log: |
      Operation was explicitly assigned to /device:GPU:1 but available devices are [ /job:localhost/replica:0/task:0/device:GPU:0 ]
  - cause: op-has-no-gpu-kernel
    log: |
      Could not satisfy explicit device specification '/device:GPU:0' because no supported kernel for GPU devices is available.
  - cause: gpu-configured-too-late
    log: |
      ValueError: Memory growth cannot differ between GPU devices
  - cause: tensor-size-unsupported
    log: |
      F cuda_launch_config.h:127] Check failed: work_element_count > 0 (-608567296 vs. 0)
  - cause: gpu-out-of-memory
    log: |
      ResourceExhaustedError: Graph execution error:
      Out of memory while trying to allocate 4294967296 bytes.
  - cause: gpu-out-of-memory
    log: |
      E cuda_fft.cc:253] failed to allocate work area.
  - cause: gpu-does-not-start
    log: |
      tensorflow.python.framework.errors_impl.InternalError: Failed to create session.
  - cause: gpu-does-not-start
    log: |
      InternalError: cudaGetDevice() failed. Status: initialization error
  - cause: xla-compilation-failed
    log: |
      InternalError: ptxas exited with non-zero error code 139, output:
  - cause: xla-compilation-failed
    log: |
      error: Generating device code failed.
  - cause: cudnn-failed
    log: |
      F cuda_solvers.cc:94] Check failed: cusolverDnCreate(&handle) == 0 CUSOLVER_STATUS_INTERNAL_ERROR
  - cause: cudnn-failed
    log: |
      InternalError: Failed to call ThenRnnBackward with model config: [rnn_mode, rnn_input_mode, rnn_direction_mode]: 2, 0, 0
  - cause: code-needs-a-gpu
    log: |
      No OpKernel was registered to support Op 'RoiPooling' with these attrs.  Registered devices: [CPU], Registered kernels:
      device='GPU'
  - cause: code-needs-a-gpu
    log: |
      UnimplementedError: Generic conv implementation only supports NHWC tensor format for now.
  - cause: code-needs-a-gpu
    log: |
      Could not satisfy device specification '/job:localhost/replica:0/task:0/device:GPU:0'. enable_soft_placement=0. All available devices [/job:localhost/replica:0/task:0/device:CPU:0].
  - cause: gpu-kernel-failed
    log: |
      E cuda_event.cc:29] Error polling for event status: failed to query event: CUDA_ERROR_ILLEGAL_ADDRESS
  - cause: gpu-call-refused
    log: |
      F cuda_dnn.cc:383] could not set cudnn filter descriptor: CUDNN_STATUS_BAD_PARAM
  - cause: container-toolkit-failed
    log: |
      nvidia-container-cli: ldcache error: process /sbin/ldconfig failed with error code: 1
  - cause: container-without-gpu
    log: |
      Could not dlopen library 'libcuda.so.1'; dlerror: libcuda.so.1: cannot open shared object file; LD_LIBRARY_PATH: /.singularity.d/libs
  - cause: gpu-not-listed
    log: |
      >>> tf.Session(config=tf.ConfigProto(log_device_placement=True))
      Device mapping: no known devices.
  - cause: gpu-not-listed
    log: |
      >>> import tensorflow as tf
      ['/device:CPU:0']
  - cause: gpu-too-new-for-wheel
    log: |
      LLVM ERROR: ptx87 is required for target sm_120
  - cause: ptx-jit-slow-start
    log: |
      W nvptx_backend_lib.cc:135] Unknown compute capability (7, 5) .Defaulting to telling LLVM that we're compiling for sm_30
  - cause: op-has-no-gpu-kernel
    log: |
      Internal:  No unary variant device copy function found for direction: 1 and Variant type_index
  - cause: gpu-kernel-failed
    log: |
      TensorDeviceCuda.h:218: void Eigen::GpuDevice::memcpy(): Assertion `err == cudaSuccess' failed.
  - cause: gpu-too-new-for-wheel
    log: |
      name: NVIDIA GeForce RTX 3090 major: 8 minor: 6 memoryClockRate(GHz): 1.695
      E cuda_blas.cc:428] failed to run cuBLAS routine: CUBLAS_STATUS_NOT_SUPPORTED
  - cause: tensorflow-api-differs
    log: |
      TypeError: softmax() got an unexpected keyword argument 'axis'
  - cause: container-without-gpu
    log: |
      E cuda_driver.cc:481] failed call to cuInit: CUresult(-1)
      I cuda_diagnostics.cc:121] hostname: 0123456789ab
  - cause: cuda-version-mismatch
    log: |
      CUDA Version 12.1.1
      TensorFlow version: 2.13.0
      W gpu_device.cc:1960] Cannot dlopen some GPU libraries.
  - cause: xla-flag-unknown
    log: |
      E command_line_flags.cc:106] Couldn't interpret value =/opt/xla for flag tf_xla_cpu_global_jit.
  - cause: rocm-not-found
    log: |
      InternalError: bitcode module not found at ./opencl.bc
  - cause: kernel-too-large-for-gpu
    log: |
      F resize_bilinear_op_gpu.cu.cc:493] Non-OK-status: GpuLaunchKernel(kernel) status: Internal: too many resources requested for launch
  - cause: driver-too-old
    log: |
      nvidia-container-cli: requirement error: unsatisfied condition: cuda>=12.3, please update your driver to a newer version
