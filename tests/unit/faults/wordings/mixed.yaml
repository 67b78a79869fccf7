# Short logs around other wordings of the known faults. The causes are model-labelled; null means none.
# `reported`: the message is as in public bug reports. `composed`: the log is put together from known messages.
# `kinds`: composed too, for installers, Windows, ARM, Macs, custom ops and the packages around TensorFlow.
reported:
  - cause: cuda-library-not-found
    log: |
      File "/opt/conda/lib/python3.6/imp.py", line 343, in load_dynamic
      ImportError: libcublas.so.9.0: cannot open shared object file: No such file or directory
  - cause: cuda-library-not-found
    log: |
      I tensorflow/core/common_runtime/gpu/gpu_device.cc:1746] Adding visible gpu devices: 0
      tensorflow.python.framework.errors_impl.InternalError: cudaGetDevice() failed. Status: cudaGetErrorString symbol not found.
  - cause: gpu-too-new-for-wheel
    log: |
      W: TensorFlow was not built with CUDA kernel binaries compatible with compute capability 12.0a
      LLVM ERROR: PTX version 8.5 does not support target 'sm_120'. Minimum required PTX version is 8.7.
  - cause: gpu-code-missing
    log: |
      W tensorflow/compiler/mlir/tools/kernel_gen/tf_gpu_runtime_wrappers.cc:40] 'cuModuleLoadData(&module, data)' failed with 'CUDA_ERROR_INVALID_PTX'
      'cuLaunchKernel(...)' failed with 'CUDA_ERROR_INVALID_HANDLE'
  - cause: gpu-too-old-for-wheel
    log: |
      name: Tesla M60 major: 5 minor: 2 memoryClockRate(GHz): 1.1775
      	Ignoring visible gpu device (device: 0, name: Tesla M60, pci bus id: 0000:00:1e.0, compute capability: 5.2) with Cuda compute capability 5.2.
      	The minimum required Cuda capability is 6.0.
  - cause: cudnn-missing
    log: |
      Could not load library libcudnn_ops_infer.so.8. Error: libcudnn_ops_infer.so.8: cannot open shared object file: No such file or directory
      Aborted (core dumped)
  - cause: cudnn-missing
    log: |
      Unable to load any of {libcudnn_graph.so.9.1.0, libcudnn_graph.so.9.1, libcudnn_graph.so.9, libcudnn_graph.so}
      Invalid handle. Cannot load symbol cudnnCreate
  - cause: cudnn-missing
    log: |
      Could not locate cudnn_ops64_9.dll. Please make sure it is in your library path!
  - cause: cudnn-missing
    log: |
      I tensorflow/stream_executor/dso_loader.cc:93] Couldn't open CUDA library libcudnn.so.6.5. LD_LIBRARY_PATH: /usr/local/cuda-7.0/lib64
      I tensorflow/stream_executor/cuda/cuda_dnn.cc:1382] Unable to load cuDNN DSO
  - cause: cudnn-version-mismatch
    log: |
      Could not load library libcudnn_cnn_train.so.8. Error: /env/lib/libcudnn_ops_train.so.8: undefined symbol: _Z22cudnnGenericOpTensorNdILi2EE13cudnnStatus_t, version libcudnn_ops_infer.so.8
  - cause: cudnn-version-mismatch
    log: |
      Could not load library libcudnn_cnn_train.so.8. Error: /usr/local/cuda-11.1/lib64/libcudnn_ops_train.so.8: symbol _Z22cudnnGenericOpTensorNdILi3EE13cudnnStatus_t, version libcudnn_ops_infer.so.8 not defined in file libcudnn_ops_infer.so.8 with link time reference
  - cause: cudnn-failed
    log: |
      (0) Unknown: Failed to get convolution algorithm. This is probably because cuDNN failed to initialize, so try looking to see if a warning log message was printed above.
  - cause: libdevice-not-found
    log: |
      W0000 00:00:1722036155.242013   95507 gpu_backend_lib.cc:631] libdevice is required by this HLO module but was not found at ./libdevice.10.bc
      error: libdevice not found at ./libdevice.10.bc
      2024-07-26 20:22:35.242597: W tensorflow/core/framework/op_kernel.cc:1828] UNKNOWN: JIT compilation failed.
  - cause: driver-insufficient
    log: |
      Failed to initialize CUDA device #1: CUDA driver version is insufficient for CUDA runtime version
  - cause: driver-too-old
    log: |
      ImportError: /env/lib/python3.5/site-packages/tensorflow/python/_pywrap_tensorflow_internal.so: undefined symbol: cuDevicePrimaryCtxRetain
  - cause: numpy-abi-mismatch
    log: |
      RuntimeError: module compiled against API version a but this version of numpy is 9
  - cause: numpy-abi-mismatch
    log: |
      AttributeError: module 'numpy' has no attribute 'typeDict'
  - cause: numpy-abi-mismatch
    log: |
      ValueError: numpy.dtype size changed, may indicate binary incompatibility. Expected 96 from C header, got 88 from PyObject
  - cause: numpy-abi-mismatch
    log: |
      AttributeError: _ARRAY_API not found
      AttributeError: 'MessageFactory' object has no attribute 'GetPrototype'
  - cause: numpy-abi-mismatch
    log: |
      tensorflow 2.4.4 requires numpy~=1.19.2, but you have numpy 1.21.5 which is incompatible.
  - cause: wrong-bazel-version
    log: |
      You have bazel 0.29.1 installed.
      Please downgrade your bazel installation to version 0.26.1 or lower to build TensorFlow!
  - cause: wrong-bazel-version
    log: |
      ERROR: The project you're trying to build requires Bazel 4.2.2 (specified in /src/.bazelversion), but it wasn't found in /usr/bin.
  - cause: wrong-bazel-version
    log: |
      Current Bazel version is 0.10.0, expected at least 0.5.4
  - cause: wrong-bazel-version
    log: |
      Closure Rules requires Bazel >=0.4.5 but was 0.10.0
      ERROR: Error evaluating WORKSPACE file
  - cause: hermetic-version-not-listed
    log: |
      Error in fail: The supported CUDNN versions are
      ["8.6", "8.9.4.25", "8.9.6", "8.9.7.29", "9.1.1", "9.2.0", "9.2.1", "9.3.0",
       "9.4.0", "9.5.0"].
      Please provide a supported version in HERMETIC_CUDNN_VERSION environment variable
      or add JSON URL for CUDNN version=9.0.0.
  - cause: clang-too-new
    log: |
      external/upb/upb/upb.c:192:10: error: defining a type within 'offsetof' is a Clang extension [-Werror,-Wgnu-offsetof-extensions]
  - cause: undeclared-inclusion
    log: |
      [1mERROR: ^[[0m/build/external/llvm-project/llvm/BUILD.bazel:320:11: Compiling llvm/lib/Option/ArgList.cpp failed: undeclared inclusion(s) in rule '@llvm-project//llvm:Option':
  - cause: host-compiler-too-new-for-cuda
    log: |
      ERROR: /src/tensorflow/core/kernels/BUILD:3247:1: error while parsing .d file: histogram_op_gpu.cu.pic.d (No such file or directory)
      /usr/local/cuda-9.0/include/crt/host_config.h:119:2: error: #error -- unsupported GNU version! gcc versions later than 6 are not supported!
  - cause: host-compiler-too-new-for-cuda
    log: |
      > /usr/lib/gcc/x86_64-linux-gnu/5/include/avx512fintrin.h(3606): error: identifier "__builtin_ia32_pbroadcastq512_gpr_mask" is undefined
  - cause: gpu-arch-unknown-to-compiler
    log: |
      nvcc fatal   : Unsupported gpu architecture 'compute_21'
  - cause: python-not-on-path
    log: |
      ERROR: /src/tensorflow/core/BUILD:1346:1: Executing genrule //tensorflow/core:version_info_gen failed: bash failed: Process exited with status 127.
      /usr/bin/env: 'python': No such file or directory
  - cause: python-not-on-path
    log: |
      Python Configuration Error: 'PYTHON_BIN_PATH' environment variable is not set
  - cause: python-build-dependency-missing
    log: |
      usage: setup.py [global_opts] cmd1 [cmd1_opts] [cmd2 [cmd2_opts] ...]
      error: invalid command 'bdist_wheel'
  - cause: download-failed
    log: |
      could not download Bazel: HTTP GET https://releases.bazel.build/5.1.1/release/bazel-5.1.1-linux-x86_64 failed
  - cause: download-failed
    log: |
      java.io.IOException: Error downloading [https://dl.example.org/go.tar.gz] to /cache/go.tar.gz: Network is unreachable (connect failed)
  - cause: download-failed
    log: |
      ERROR: /src/BUILD:87:1: no such package '@grpc//': Error c
      loning repository: Unexpected end of file from server
  - cause: bazel-config-undefined
    log: |
      ERROR: Config value 'download_clang' is not defined in any .rc file
  - cause: bazel-build-failed
    log: |
      Error in fail: tensorflow/core:stream_executor_headers_lib cannot depend on tensorflow/core:lib
      FAILED: Build did NOT complete successfully
  - cause: cudnn-missing
    log: |
      Error: Could not load library libcudnn_cnn_infer.so.8
  - cause: configure-cannot-find-cuda
    log: |
      clang: error: cannot find libdevice for sm_35. Provide path to different CUDA installation via --cuda-path
  - cause: download-failed
    log: |
      ERROR: no such package '@llvm//': Error downloading from https://example.org/llvm.zip to /tmp/llvm: Failed to connect

composed:
  - cause: cuda-version-mismatch
    says: [CUDA 11.x, has CUDA 12.2]
    log: |
      W dso_loader.cc:64] Could not load dynamic library 'libcudart.so.11.0'; dlerror: libcudart.so.11.0: cannot open shared object file: No such file or directory; LD_LIBRARY_PATH: /usr/local/cuda-12.2/lib64
      W dso_loader.cc:64] Could not load dynamic library 'libcublas.so.11'; dlerror: libcublas.so.11: cannot open shared object file
      W dso_loader.cc:64] Could not load dynamic library 'libcudnn.so.8'; dlerror: libcudnn.so.8: cannot open shared object file
      W gpu_device.cc:1934] Cannot dlopen some GPU libraries.
  - cause: cuda-version-mismatch
    says: [CUDA 11.0, libcusolver.so.10]
    log: |
      I dso_loader.cc:49] Successfully opened dynamic library libcudart.so.11.0
      I dso_loader.cc:49] Successfully opened dynamic library libcublas.so.11
      W dso_loader.cc:60] Could not load dynamic library 'libcusolver.so.10'; dlerror: libcusolver.so.10: cannot open shared object file
      W gpu_device.cc:1757] Cannot dlopen some GPU libraries.
  - cause: cuda-version-mismatch
    says: [has CUDA 11.8]
    log: |
      $ pip list | grep tensorflow
      tensorflow   2.15.0
      $ python train.py
      I cudart_stub.cc:31] Could not find cuda drivers on your machine, GPU will not be used.
      W gpu_device.cc:2256] Cannot dlopen some GPU libraries. Please make sure the missing libraries mentioned above are installed properly
      Skipping registering GPU devices...
      $ nvcc --version
      Cuda compilation tools, release 11.8, V11.8.89
  - cause: cuda-version-mismatch
    log: |
      nvidia-cublas-cu12   12.1.3.1
      nvidia-cudnn-cu12    8.9.2.26
      tensorflow           2.13.0
      W gpu_device.cc:1960] Cannot dlopen some GPU libraries.
  - cause: cuda-not-on-path
    log: |
      cudatoolkit               11.2.2              hbe64b41_10    conda-forge
      cudnn                     8.1.0.77             h90431f1_0    conda-forge
      W dso_loader.cc:64] Could not load dynamic library 'libcudart.so.11.0'; dlerror: libcudart.so.11.0: cannot open shared object file
      W dso_loader.cc:64] Could not load dynamic library 'libcudnn.so.8'; dlerror: libcudnn.so.8: cannot open shared object file
      W gpu_device.cc:1934] Cannot dlopen some GPU libraries.
  - cause: cudnn-missing
    log: |
      I dso_loader.cc:44] Successfully opened dynamic library libcudart.so.10.1
      W dso_loader.cc:55] Could not load dynamic library 'libcudnn.so.7'; dlerror: libcudnn.so.7: cannot open shared object file; LD_LIBRARY_PATH: /usr/local/nvidia/lib
      W gpu_device.cc:1598] Cannot dlopen some GPU libraries.
  - cause: pip-nvidia-libs-not-found
    log: |
      $ pip install 'tensorflow[and-cuda]'
      Successfully installed nvidia-cublas-cu12-12.9.1.4 nvidia-cusolver-cu12-11.7.5.82 tensorflow-2.21.0
      $ TF_CPP_VMODULE=dso_loader=1 python check.py
      I0000 00:00:1779284270.411452   24659 dso_loader.cc:71] Could not load dynamic library 'libcusolver.so.11'; dlerror: libcusolver.so.11: cannot open shared object file
      W0000 00:00:1779284270.511452   24659 gpu_device.cc:2365] Cannot dlopen some GPU libraries.
  - cause: gpu-libraries-not-found
    log: |
      W gpu_device.cc:1956] Cannot dlopen some GPU libraries.
  - cause: container-without-gpu
    log: |
      root@3f9c2a7b1d04:/app# python main.py
      E0000 00:00:1750000000.1   7 cuda_platform.cc:51] failed call to cuInit: INTERNAL: CUDA error: Failed call to cuInit: UNKNOWN ERROR (303)
      Status: CUDA driver version is insufficient for CUDA runtime version
  - cause: container-without-gpu
    log: |
      $ docker run -it tensorflow/tensorflow:2.16.1-gpu bash
      tf-docker / > python -c "import tensorflow as tf; print(tf.config.list_physical_devices('GPU'))"
      E cuda_driver.cc:282] failed call to cuInit: UNKNOWN ERROR (34)
      []
  - cause: container-without-gpu
    log: |
      docker: Error response from daemon: could not select device driver "" with capabilities: [[gpu]].
  - cause: driver-missing
    log: |
      I cuda_diagnostics.cc:156] kernel driver does not appear to be running on this host (lab-7): /proc/driver/nvidia/version does not exist
  - cause: driver-library-mismatch
    says: [535.154.5, 535.129.3]
    log: |
      E cuda_driver.cc:274] failed call to cuInit: CUDA_ERROR_NO_DEVICE: no CUDA-capable device is detected
      I cuda_diagnostics.cc:159] libcuda reported version is: 535.154.5
      I cuda_diagnostics.cc:163] kernel reported version is: 535.129.3
  - cause: driver-library-mismatch
    log: |
      Failed to initialize NVML: Driver/library version mismatch
      NVML library version: 550.144
  - cause: driver-too-old
    log: |
      | NVIDIA-SMI 470.256.02   Driver Version: 470.256.02   CUDA Version: 11.4     |
      tensorflow  2.18.0
      I0000 00:00:1750000000.1   7 cudart_stub.cc:31] Could not find cuda drivers on your machine, GPU will not be used.
      Num GPUs Available:  0
  - cause: driver-too-old
    log: |
      'cuModuleLoadData(&module, data)' failed with 'CUDA_ERROR_UNSUPPORTED_PTX_VERSION'
      'cuLaunchKernel(function, gridX)' failed with 'CUDA_ERROR_INVALID_HANDLE'
  - cause: cuda-visible-devices
    log: |
      $ export CUDA_VISIBLE_DEVICES=-1
      $ python train.py
      E cuda_driver.cc:271] failed call to cuInit: CUDA_ERROR_NO_DEVICE: no CUDA-capable device is detected
  - cause: cuda-visible-devices
    log: |
      $ python train.py
      E cuda_driver.cc:271] failed call to cuInit: CUDA_ERROR_NO_DEVICE: no CUDA-capable device is detected
      $ echo $CUDA_VISIBLE_DEVICES
      3
      $ nvidia-smi -L
      GPU 0: Tesla T4 (UUID: GPU-1)
  - cause: cuda-visible-devices
    log: |
      $ CUDA_VISIBLE_DEVICES= python train.py
      E cuda_driver.cc:271] failed call to cuInit: CUDA_ERROR_NO_DEVICE: no CUDA-capable device is detected
  - cause: no-gpu-found
    log: |
      E cuda_platform.cc:52] failed call to cuInit: INTERNAL: CUDA error: Failed call to cuInit: CUDA_ERROR_NO_DEVICE
      I cuda_diagnostics.cc:160] env: CUDA_VISIBLE_DEVICES="0"
  - cause: wsl-libcuda-not-on-path
    log: |
      ada@DESKTOP-1:/mnt/c/src$ python train.py
      W dso_loader.cc:64] Could not load dynamic library 'libcuda.so.1'; dlerror: libcuda.so.1: cannot open shared object file
  - cause: gpu-too-new-for-wheel
    says: ["8.6", "11.1"]
    log: |
      I dso_loader.cc:44] Successfully opened dynamic library libcudart.so.10.1
      pciBusID: 0000:01:00.0 name: GeForce RTX 3080 computeCapability: 8.6
      InternalError: CUDA runtime implicit initialization on GPU:0 failed. Status: device kernel image is invalid
  - cause: gpu-too-old-for-wheel
    log: |
      W0000 00:00:1750000000.1   7 gpu_device.cc:2433] TensorFlow was not built with CUDA kernel binaries compatible with compute capability 5.2. CUDA kernels will be jit-compiled from PTX
      'cuModuleLoadData(&module, data)' failed with 'CUDA_ERROR_NO_BINARY_FOR_GPU'
  - cause: gpu-too-old-for-wheel
    says: ["3.7"]
    log: |
      GPU 0: Tesla K80 (UUID: GPU-0)
      Internal: no kernel image is available for execution on the device
  - cause: cudnn-drops-gpu
    log: |
      I gpu_device.cc:2020] Created device /job:localhost/replica:0/task:0/device:GPU:0 with 7000 MB memory:  -> device: 0, name: NVIDIA GeForce GTX 1080, compute capability: 6.1
      I0000 00:00:1760000000.1   7 cuda_dnn.cc:473] Loaded cuDNN version 91400
      UnknownError: Failed to determine best cudnn convolution algorithm: CUDNN_STATUS_EXECUTION_FAILED
  - cause: ptxas-missing
    log: |
      W tensorflow/core/framework/op_kernel.cc:1651] OP_REQUIRES failed at xla_ops.cc:489 : Not found: ./bin/ptxas not found
  - cause: ptxas-missing
    log: |
      F0000 gpu_compiler.cc:1] No PTX compilation provider is available. Neither ptxas/nvlink nor nvjtlink is available.
  - cause: ptxas-too-old
    says: ["8.9", "11.8"]
    log: |
      W asm_compiler.cc:231] Falling back to the CUDA driver for PTX compilation; ptxas does not support CC 8.9
      W redzone_allocator.cc:322] UNIMPLEMENTED: ptxas ptxas too old. Falling back to the driver to compile.
  - cause: ptxas-too-old
    log: |
      ptxas /tmp/tempfile-a-1, line 5; fatal   : Unsupported .version 7.8; current version is '7.5'
  - cause: cpu-lacks-avx
    log: |
      F tensorflow/core/platform/cpu_feature_guard.cc:38] The TensorFlow library was compiled to use AVX instructions, but these aren't available on your machine.
      Aborted (core dumped)
  - cause: illegal-instruction
    log: |
      Process finished with exit code 132 (interrupted by signal 4: SIGILL)
  - cause: protobuf-too-new
    log: |
      TypeError: Descriptors cannot be created directly.
  - cause: custom-op-cuda-mismatch
    log: |
      I dso_loader.cc:49] Successfully opened dynamic library libcudart.so.11.0
      ImportError: libcudart.so.10.1: cannot open shared object file: No such file or directory
  - cause: custom-op-symbol-undefined
    log: |
      tensorflow.python.framework.errors_impl.NotFoundError: /env/_ops.so: undefined symbol: _ZN10tensorflow8OpKernel11TraceStringEPNS_15OpKernelContextEb
  - cause: harmless
    log: |
      W dso_loader.cc:64] Could not load dynamic library 'libcudart.so.11.0'; dlerror: libcudart.so.11.0: cannot open shared object file
      I cudart_stub.cc:29] Ignore above cudart dlerror if you do not have a GPU set up on your machine.
      W dso_loader.cc:64] Could not load dynamic library 'libnvinfer.so.7'; dlerror: libnvinfer.so.7: cannot open shared object file
  - cause: harmless
    log: |
      I cudart_stub.cc:28] Could not find cuda drivers on your machine, GPU will not be used.
      [PhysicalDevice(name='/physical_device:GPU:0', device_type='GPU')]
  - cause: out-of-memory
    retry: fewer-jobs
    log: |
      ERROR: /src/tensorflow/core/kernels/BUILD:1:1: Compiling conv_ops.cc failed: (Killed): clang failed: error executing command
  - cause: bazel-server-died
    retry: fewer-jobs
    log: |
      Server terminated abruptly (error code: 14, error message: 'Socket closed', log file: '/cache/server/jvm.out')
  - cause: out-of-memory
    retry: fewer-jobs
    log: |
      nvcc error   : 'cicc' died due to signal 9 (Kill signal)
  - cause: out-of-memory
    says: [--host_jvm_args]
    retry: fewer-jobs
    log: |
      FATAL: bazel ran out of memory and crashed. Printing stack trace:
      java.lang.OutOfMemoryError: Java heap space
  - cause: disk-full
    log: |
      Error in download_and_extract: java.io.IOException: Error downloading [https://example.org/a.tar.gz] to /cache/a.tar.gz: write (No space left on device)
  - cause: download-failed
    retry: same
    log: |
      WARNING: Retrying (Retry(total=0, connect=None)) after connection broken by 'NewConnectionError': /simple/tensorflow/
      ERROR: No matching distribution found for tensorflow==2.21.0
  - cause: download-failed
    retry: same
    log: |
      error: RPC failed; curl 92 HTTP/2 stream 5 was not closed cleanly: CANCEL (err 8)
      fatal: early EOF
  - cause: download-failed
    retry: never
    log: |
      Error in download_and_extract: java.io.IOException: Error downloading [https://example.org/zlib-1.2.11.tar.gz] to /cache/zlib-1.2.11.tar.gz: GET returned 404 Not Found
  - cause: download-failed
    retry: never
    says: [certificate]
    log: |
      Error in download_and_extract: java.io.IOException: Error downloading [https://example.org/a.zip] to /cache/a.zip: PKIX path building failed: unable to find valid certification path to requested target
  - cause: numpy-too-new-for-build
    log: |
      tensorflow/python/lib/core/bfloat16.cc:667:7: error: no match for call to '(tensorflow::{anonymous}::Initialize()::<lambda(const char*, PyUFuncGenericFunction)>)'
  - cause: patchelf-missing
    log: |
      ./bazel-bin/tensorflow/tools/pip_package/build_pip_package: line 255: patchelf: command not found
  - cause: python-build-dependency-missing
    says: [packaging]
    log: |
      ERROR: /src/tensorflow/BUILD:1166:19: Executing genrule //tensorflow:tf_python_api_gen_v2 failed: (Exit 1)
      W dso_loader.cc:64] Could not load dynamic library 'libcuda.so.1'; dlerror: libcuda.so.1: cannot open shared object file
      ModuleNotFoundError: No module named 'packaging'
  - cause: python-not-on-path
    log: |
      ERROR: /src/tensorflow/BUILD:1:1: Executing genrule //tensorflow:gen failed: (Exit 127)
      /bin/bash: line 1: python: command not found
  - cause: gpu-arch-unknown-to-compiler
    says: ["12.0", "12.8"]
    log: |
      clang: error: unsupported CUDA gpu architecture: sm_120
  - cause: gpu-arch-unknown-to-compiler
    log: |
      ERROR: /src/tensorflow/core/kernels/BUILD:1:1: Compiling fill.cu.cc failed: (Exit 255)
      ptxas fatal   : Value 'sm_35' is not defined for option 'gpu-name'
  - cause: harmless
    log: |
      WARNING: Download from https://mirror.bazel.build/a.tar.gz failed: class java.io.FileNotFoundException GET returned 404 Not Found
      WARNING: Running Bazel server needs to be killed, because the startup options are different.
      warning: defining a type within 'offsetof' is a C23 extension [-Wc23-extensions]
      INFO: Build completed successfully, 20413 total actions
  - cause: source-does-not-compile
    log: |
      Compiling tensorflow/core/kernels/sigill_handler_test.cc; 3s local
      test_out_of_memory (OomTest) ... ok
      tensorflow/core/foo.cc:12:3: error: 'bar' was not declared in this scope
  - cause: module-not-found
    log: |
      ModuleNotFoundError: No module named 'pandas'
  - cause: cuda-library-not-found
    log: |
      | NVIDIA-SMI 535.54.03   Driver Version: 535.54.03   CUDA Version: 12.2 |
      W dso_loader.cc:60] Could not load dynamic library 'libcudart.so.11.0'; dlerror: libcudart.so.11.0: cannot open shared object file
      I cudart_stub.cc:29] Ignore above cudart dlerror if you do not have a GPU set up on your machine.
      []
  - cause: cudnn-missing
    says: [cuDNN 8]
    log: |
      tensorflow 2.15.1
      W gpu_device.cc:2256] Cannot dlopen some GPU libraries.
      $ ldconfig -p | grep cudnn
      libcudnn.so.9 (libc6,x86-64) => /lib/x86_64-linux-gnu/libcudnn.so.9
  - cause: container-without-gpu
    log: |
      $ apptainer exec tf.sif python train.py
      E cuda_driver.cc:274] failed call to cuInit: UNKNOWN ERROR (303)
  - cause: ptxas-too-old
    says: [12.5.82]
    log: |
      *** WARNING *** Invoking ptxas with version 12.5.82, which corresponds to a CUDA version <=12.6.2.
  - cause: wrong-bazel-version
    log: |
      ERROR: No repository visible as '@local_config_cuda'. The WORKSPACE file is disabled by default in Bazel 8
  - cause: out-of-memory
    log: |
      /usr/bin/ld: Cannot allocate memory
  - cause: download-failed
    log: |
      ERROR: An error occurred during the fetch of repository 'llvm-raw':
         java.io.IOException: connect timed out
  - cause: cuda-file-not-found
    log: |
      fatal error: third_party/gpus/cudnn/cudnn.h: No such file or directory
  - cause: gpu-kernel-failed
    log: |
      CUDA_ERROR_ILLEGAL_INSTRUCTION: an illegal instruction was encountered
kinds:
  - cause: and-cuda-is-for-linux
    says: ["WSL2", "2.10"]
    log: |
      Could not find a version that satisfies the requirement nvidia-nccl-cu12==2.19.3; extra == "and-cuda" (from tensorflow[and-cuda]) (from versions: 0.0.1.dev5)
  - cause: and-cuda-needs-tensorrt
    says: ["2.15.1"]
    log: |
      INFO: pip is looking at multiple versions of tensorflow[and-cuda] to determine which version is compatible with other requirements. This could take a while.
      ERROR: Could not find a version that satisfies the requirement tensorrt-libs==8.6.1; extra == "and-cuda" (from tensorflow[and-cuda]) (from versions: 9.0.0.post11.dev1, 9.0.0.post12.dev1, 9.3.0.post12.dev1)
      ERROR: No matching distribution found for tensorrt-libs==8.6.1; extra == "and-cuda"
  - cause: wheel-tag-mismatch
    says: ["x86-64", "aarch64"]
    log: |
      $ pip install tensorflow-2.21.0+cu129.cudnn910.sm121.repack-cp312-cp312-manylinux_2_27_x86_64.whl
      ERROR: tensorflow-2.21.0+cu129.cudnn910.sm121.repack-cp312-cp312-manylinux_2_27_x86_64.whl is not a supported wheel on this platform.
      $ uname -m
      aarch64
  - cause: cxx-headers-missing
    says: ["libstdc++-12-dev"]
    log: |
      external/com_google_protobuf/src/google/protobuf/arenaz_sampler.h:34:10: fatal error: 'atomic' file not found
      1 error generated.
      Target //tensorflow/tools/pip_package:build_pip_package failed to build
      INFO: Elapsed time: 61.200s, Critical Path: 0.50s
      FAILED: Build did NOT complete successfully
  - cause: flags-for-another-compiler
    says: ["cuda_clang"]
    log: |
      ERROR: /build/out/external/local_xla/xla/service/gpu/BUILD:2647:13: Compiling xla/service/gpu/make_batch_pointers.cu.cc failed: (Exit 1): gcc failed: error executing command (from target @local_xla//xla/service/gpu:make_batch_pointers_kernel)
      gcc: error: unrecognized command-line option '--cuda-include-ptx=sm_80'
      gcc: error: unrecognized command-line option '--cuda-gpu-arch=sm_80'
      gcc: error: unrecognized command-line option '-Xcuda-fatbinary=--compress-all'
      gcc: error: unrecognized command-line option '-nvcc_options=expt-relaxed-constexpr'
  - cause: cuda-missing
    says: ["nvidia-cuda-nvrtc-cu11", "link libnvrtc.so"]
    log: |
      2025-01-10 09:00:01.000001: E tensorflow/compiler/xla/stream_executor/cuda/cuda_dnn.cc:9342] Unable to register cuDNN factory: Attempting to register factory for plugin cuDNN when one has already been registered
      Could not load library libcudnn_cnn_infer.so.8. Error: libnvrtc.so: cannot open shared object file: No such file or directory
  - cause: op-needs-cuda-headers
    says: ["third_party/gpus/cuda/include"]
    log: |
      /opt/env/lib/python3.7/site-packages/tensorflow/include/tensorflow/core/util/gpu_kernel_helper.h:22:10: fatal error: third_party/gpus/cuda/include/cuda_fp16.h: No such file or directory
  - cause: cutlass-below-5-3
    says: ["nvcc"]
    log: |
      external/cutlass_archive/include/cutlass/numeric_conversion.h:5562:20: error: use of undeclared identifier '__hfma2'
      4 errors generated when compiling for sm_52.
  - cause: cpu-only-wheel
    says: ["aarch64", "JetPack"]
    log: |
      $ pip install "tensorflow[and-cuda]"
      $ uname -m
      aarch64
      >>> tf.test.is_built_with_cuda()
      False
      >>> tf.config.list_physical_devices('GPU')
      []
  - cause: gpu-not-listed
    says: ["CPU only", "tfwheels doctor"]
    log: |
      $ nvidia-smi -L
      GPU 0: GeForce GTX 1070 (UUID: GPU-00000000-0000-0000-0000-000000000000)
      $ python check.py
      2020-10-01 09:00:00.000000: I tensorflow/core/platform/cpu_feature_guard.cc:143] Your CPU supports instructions that this TensorFlow binary was not compiled to use: AVX2 FMA
      Num GPUs Available:  0
  - cause: op-nvcc-cannot-compile-abseil
    says: ["Clang"]
    log: |
      /opt/env/lib/python3.11/site-packages/tensorflow/include/absl/container/internal/raw_hash_map.h:126:189: error: using template type parameter ‘absl::lts_20250814::container_internal::IfRRef<const int&>::AddPtr<K>’ after ‘typename’
      /opt/env/lib/python3.11/site-packages/tensorflow/include/absl/container/internal/raw_hash_map.h:126:274: error: template argument 5 is invalid
  - cause: pip-target-renamed
    says: ["pip_package:wheel"]
    log: |
      ERROR: no such target '//tensorflow/tools/pip_package:build_pip_package': target 'build_pip_package' not declared in package 'tensorflow/tools/pip_package' defined by /src/tensorflow/tensorflow/tools/pip_package/BUILD (did you mean 'build_pip_package.py'? Tip: use `query "//tensorflow/tools/pip_package:*"` to see all the targets in that package)
  - cause: tensorflow-gpu-removed
    says: ["and-cuda"]
    log: |
      Collecting tensorflow-gpu (from sampleapp)
        Downloading tensorflow-gpu-2.12.0.tar.gz (2.6 kB)
        error: subprocess-exited-with-error

        × python setup.py egg_info did not run successfully.
        │ exit code: 1
        ╰─> See above for output.

        Preparing metadata (setup.py) ... error
      error: metadata-generation-failed
  - cause: cuda-library-not-found
    says: ["cudart64_110.dll", "to PATH"]
    log: |
      2022-03-01 10:00:00.000000: W tensorflow/stream_executor/platform/default/dso_loader.cc:64] Could not load dynamic library 'cudart64_110.dll'; dlerror: cudart64_110.dll not found
      2022-03-01 10:00:00.000000: W tensorflow/stream_executor/platform/default/dso_loader.cc:64] Could not load dynamic library 'cudnn64_8.dll'; dlerror: cudnn64_8.dll not found
      2022-03-01 10:00:00.000000: W tensorflow/core/common_runtime/gpu/gpu_device.cc:1850] Cannot dlopen some GPU libraries. Please make sure the missing libraries mentioned above are installed properly if you would like to use GPU.
  - cause: native-windows-has-no-gpu
    says: ["WSL2"]
    log: |
      (tf) C:\Users\me>pip list | findstr tensorflow
      tensorflow                   2.18.0
      tensorflow_intel             2.18.0
      (tf) C:\Users\me>python -c "import tensorflow as tf; print(tf.config.list_physical_devices('GPU'))"
      WARNING:tensorflow:TensorFlow GPU support is not available on native Windows for TensorFlow >= 2.11. Even if CUDA/cuDNN are installed, GPU will not be used. Please use WSL2 or the TensorFlow-DirectML plugin.
      []
  - cause: no-gpu-found
    says: ["1.14.4"]
    log: |
      2025-01-10 09:00:01.000001: I tensorflow/core/platform/cpu_feature_guard.cc:210] This TensorFlow binary is optimized to use available CPU instructions in performance-critical operations.
      To enable the following instructions: AVX2 FMA, in other operations, rebuild TensorFlow with the appropriate compiler flags.
      2025-01-10 09:00:02.000002: E external/local_xla/xla/stream_executor/cuda/cuda_driver.cc:282] failed call to cuInit: CUDA_ERROR_NOT_FOUND: named symbol not found
      []
  - cause: ptxas-too-old
    says: ["11.8 or later"]
    log: |
      2025-01-10 09:00:05.000005: W tensorflow/core/framework/op_kernel.cc:1839] OP_REQUIRES failed at xla_ops.cc:580 : INTERNAL: XLA requires ptxas version 11.8 or higher
  - cause: wheel-tag-mismatch
    says: ["32-bit program"]
    log: |
      Python 3.8.5 (tags/v3.8.5:580fbb0, Jul 20 2020, 15:43:08) [MSC v.1926 32 bit (Intel)] on win32
      ERROR: No matching distribution found for tensorflow
  - cause: wheel-tag-mismatch
    says: ["Python 3.7 to 3.10", "2.16 to"]
    log: |
      Python 3.12.1
      ERROR: Could not find a version that satisfies the requirement tensorflow==2.10.0 (from versions: 2.16.1, 2.17.0)
      ERROR: No matching distribution found for tensorflow==2.10.0
  - cause: wheel-tag-mismatch
    says: ["Python 3.7", "nvidia-tensorflow"]
    log: |
      ERROR: Could not find a version that satisfies the requirement tensorflow-gpu==1.15 (from versions: 2.5.0, 2.12.0)
  - cause: wheel-tag-mismatch
    says: ["musl"]
    log: |
      Step 1/3 : FROM python:3.11-alpine
      ERROR: No matching distribution found for tensorflow
  - cause: wheel-tag-mismatch
    says: ["arm64 Python"]
    log: |
      pip 22.2.2 from /opt/homebrew/lib/python3.8/site-packages/pip (python 3.8)
      ERROR: Could not find a version that satisfies the requirement tensorflow (from versions: none)
  - cause: companion-has-no-wheel
    log: |
      ERROR: Could not find a version that satisfies the requirement tensorflow-addons (from versions: none)
      ERROR: No matching distribution found for tensorflow-addons
  - cause: download-failed
    log: |
      WARNING: Retrying (Retry(total=0, connect=None, read=None, redirect=None, status=None)) after connection broken by 'ProxyError'
      ERROR: No matching distribution found for tensorflow==2.15.0
  - cause: windows-path-too-long
    log: |
      ERROR: Could not install packages due to an OSError: [Errno 2] No such file or directory: 'C:\\work\\venv\\Lib\\site-packages\\tensorflow\\include\\a.h'
  - cause: shell-expands-brackets
    log: |
      zsh: no matches found: tensorflow[and-cuda]
  - cause: and-cuda-extra-absent
    log: |
      WARNING: tensorflow 2.13.1 does not provide the extra 'and-cuda'
  - cause: and-cuda-is-for-linux
    says: ["WSL2"]
    log: |
      $ run
        Using cached tensorflow-2.20.0-cp312-cp312-win_amd64.whl.metadata (4.6 kB)
      ERROR: Cannot install tensorflow[and-cuda]==2.16.1 and tensorflow[and-cuda]==2.20.0 because these package versions have conflicting dependencies.
  - cause: dependency-does-not-build
    log: |
      $ run
        ERROR: Failed building wheel for h5py
      Failed to build h5py
  - cause: out-of-memory
    says: ["--no-cache-dir"]
    log: |
      Collecting tensorflow
        Downloading tensorflow-2.15.0-cp311-cp311-manylinux2014_x86_64.whl (475.2 MB)
      Killed
  - cause: conda-package-not-found
    log: |
      PackagesNotFoundError: The following packages are not available from current channels:
  - cause: nvidia-index-missing
    log: |
      $ run
        Downloading nvidia-tensorflow-0.0.1.dev4.tar.gz (3.8 kB)
          ERROR: Command errored out with exit status 1:
  - cause: windows-dll-load-failed
    log: |
      ImportError: DLL load failed while importing _pywrap_tensorflow_internal: The specified module could not be found.
  - cause: native-module-does-not-load
    log: |
      ImportError: DLL load failed while importing cv2: The specified module could not be found.
  - cause: windows-runtime-missing
    log: |
      ImportError: Could not find the DLL(s) 'msvcp140_1.dll'. TensorFlow requires that these DLLs be installed
  - cause: cuda-missing
    says: ["zlibwapi"]
    log: |
      Could not locate zlibwapi.dll. Please make sure it is in your library path!
  - cause: native-windows-has-no-gpu
    log: |
      C:\Users\ada> python check.py
      TensorFlow version: 2.16.1
      Num GPUs Available:  0
  - cause: mac-wheel-for-other-processor
    log: |
      MacBook Air (M1)
      ada@air ~ % python -c "import tensorflow"
      zsh: illegal hardware instruction  python -c "import tensorflow"
  - cause: metal-plugin-mismatch
    log: |
      tensorflow.python.framework.errors_impl.NotFoundError: dlopen(/v/site-packages/tensorflow-plugins/libmetal_plugin.dylib, 0x0006): Symbol not found: __ZN3tsl8internal10LogMessageC1EPKcii
  - cause: mac-needs-metal-plugin
    log: |
      Python 3.11.5 [Clang 14.0.6 ] on darwin
      >>> tf.config.list_physical_devices('GPU')
      []
  - cause: arm-illegal-instruction
    says: ["OPENBLAS_CORETYPE"]
    log: |
      ada@jetson:~$ python3 -c "import tensorflow"
      Illegal instruction (core dumped)
  - cause: static-tls-exhausted
    log: |
      ImportError: /usr/lib/aarch64-linux-gnu/libgomp.so.1: cannot allocate memory in static TLS block
  - cause: system-library-missing
    log: |
      ImportError: libf77blas.so.3: cannot open shared object file: No such file or directory
  - cause: tensorflow-damaged
    log: |
      tensorflow.python.framework.errors_impl.NotFoundError: /v/tensorflow/core/kernels/libtfkernel_sobol_op.so: undefined symbol: _ZN10tensorflow8OpKernel11TraceStringEPNS_15OpKernelContextEb
  - cause: ml-dtypes-mismatch
    log: |
      AttributeError: module 'ml_dtypes' has no attribute 'float8_e4m3b11'
      TypeError: Unable to convert function return value to a Python type! The signature was () -> handle
  - cause: keras-3-unsupported
    says: ["TF_USE_LEGACY_KERAS"]
    log: |
      AttributeError: module 'keras._tf_keras.keras.layers' has no attribute 'experimental'
  - cause: keras-3-unsupported
    log: |
      E cuda_driver.cc:152] failed call to cuInit: INTERNAL: CUDA error: Failed call to cuInit: UNKNOWN ERROR (303)
      ValueError: File format not supported: filepath=model. Keras 3 only supports V3 `.keras` files and legacy H5 format files
  - cause: keras-model-too-new
    log: |
      ValueError: Unrecognized keyword arguments: ['batch_shape']
  - cause: keras-version-mismatch
    log: |
      ModuleNotFoundError: No module named 'keras.engine'
  - cause: code-for-tensorflow-1
    log: |
      AttributeError: module 'tensorflow' has no attribute 'placeholder'
  - cause: estimator-removed
    log: |
      AttributeError: module 'tensorflow' has no attribute 'estimator'
  - cause: python-package-mismatch
    log: |
      $ run
          import tensorflow as tf
      ModuleNotFoundError: No module named 'distutils'
  - cause: gpu-too-new-for-wheel
    says: ["nvidia-tensorflow"]
    log: |
      I dso_loader.cc:44] Successfully opened dynamic library libcublas.so.10.0
      name: GeForce RTX 3090 major: 8 minor: 6 memoryClockRate(GHz): 1.695
      E cuda_blas.cc:428] failed to run cuBLAS routine: CUBLAS_STATUS_EXECUTION_FAILED
  - cause: gpu-too-new-for-wheel
    says: ["TensorFlow 1"]
    log: |
      TensorFlow version: 1.15.0
      GPU: RTX 3070 8GB
      InternalError: Blas GEMM launch failed : a.shape=(9, 126), b.shape=(126, 114)
  - cause: cudnn-failed
    log: |
      TensorFlow version: 1.15.0
      GPU: RTX 2070
      InternalError: Blas GEMM launch failed : a.shape=(9, 126), b.shape=(126, 114)
  - cause: out-of-memory
    says: ["own memory"]
    log: |
      ResourceExhaustedError: OOM when allocating tensor with shape[9,9] and type float on /job:localhost/replica:0/task:0/device:CPU:0 by allocator cpu
  - cause: gpu-out-of-memory
    log: |
      InternalError: Failed copying input tensor from /job:localhost/replica:0/task:0/device:CPU:0 to /job:localhost/replica:0/task:0/device:GPU:0 in order to run _EagerConst: Dst tensor is not initialized.
  - cause: container-without-gpu
    log: |
      docker: Error response from daemon: nvidia-container-cli: initialization error: load library failed: libnvidia-ml.so.1: cannot open shared object file: no such file or directory: unknown.
  - cause: cuda-used-after-fork
    log: |
      E cuda_driver.cc:1300] could not retrieve CUDA device count: CUDA_ERROR_NOT_INITIALIZED: initialization error
  - cause: code-needs-a-gpu
    log: |
      InvalidArgumentError: Default MaxPoolingOp only supports NHWC on device type CPU
  - cause: custom-op-symbol-undefined
    log: |
      ImportError: /v/horovod/tensorflow/mpi_lib.so: undefined symbol: _ZN10tensorflow6StatusC1ENS_5error4CodeE
  - cause: custom-op-does-not-load
    log: |
      NotFoundError: ./sampling_op.so: cannot open shared object file: No such file or directory
  - cause: op-needs-nvcc-flags
    log: |
      absl/strings/string_view.h(501): error: constexpr function return is non-constant
  - cause: nvcc-cannot-read-arm-headers
    log: |
      /usr/lib/gcc/aarch64-linux-gnu/9/include/arm_neon.h(38): error: identifier "__Int8x8_t" is undefined
  - cause: library-too-large-to-link
    log: |
      grad.cc:(.text+0x14): relocation truncated to fit: R_AARCH64_CALL26 against symbol `abort'
  - cause: compiler-too-old
    log: |
      gcc: error: unrecognized command-line option '-mavx512fp16'
  - cause: crash-beside-pytorch
    log: |
      >>> import torch
      >>> import tensorflow as tf
      Segmentation fault (core dumped)
  - cause: protobuf-headers-mismatch
    log: |
      /v/site-packages/tensorflow/include/tensorflow/core/framework/tensor.pb.h:12:2: error: #error This file was generated by a newer version of protoc which is
  - cause: op-header-moved
    log: |
      /v/site-packages/tensorflow/include/tensorflow/stream_executor/lib/statusor.h:21:46: fatal error: tensorflow/compiler/xla/statusor.h: No such file or directory
  - cause: out-of-memory
    log: |
      Collecting tensorflow
          99% |########| 44.1MB 28.6MB/s eta 0:00:01Killed
  - cause: pip-too-old
    log: |
      Running setup.py egg_info for package from file:///tmp/tensorflow-0.7.1-cp27-none-linux_x86_64.whl
  - cause: tensorflow-api-differs
    log: |
      AttributeError: module 'tensorflow' has no attribute 'python'
  - cause: gpu-not-listed
    log: |
      Windows 10, TensorFlow version: 2.1.0
      [PhysicalDevice(name='/physical_device:CPU:0', device_type='CPU')]
  - cause: gpu-libraries-not-found
    log: |
      PhysicalDevice(name='/physical_device:XLA_GPU:0', device_type='XLA_GPU')]
      Num GPUs: 0
  - cause: tensorflow-symbol-not-linked
    says: [dynamic_lookup]
    log: |
      Undefined symbols for architecture x86_64:
        "tensorflow::DEVICE_CPU", referenced from:
      ld: symbol(s) not found, while linking op.dylib
  - cause: tensorflow-header-not-found
    log: |
      op.h:21:49: fatal error: tensorflow/core/lib/core/threadpool.h: No such file or directory
  - cause: compiler-crashed
    log: |
      op.cc:3:1: internal compiler error: Segmentation fault
  - cause: python-package-mismatch
    log: |
      ImportError: No module named protobuf
      Error importing tensorflow.  Unless you are using bazel,
      you should not try to import tensorflow from its source directory;
  - cause: cuda-library-not-found
    says: [to PATH]
    log: |
      ImportError: Could not find 'cudart64_100.dll'. TensorFlow requires that this DLL be installed in a directory
  - cause: code-for-older-keras
    log: |
      AttributeError: 'Model' object has no attribute 'metrics_tensors'
  - cause: bazel-cannot-load-rules
    log: |
      ERROR: /src/rules.bzl:3:1: file '@bazel_tools//tools/cpp:cc_configure.bzl' does not contain symbol 'cc_autoconf_impl'
  - cause: system-library-missing
    says: [libsnappy.so.1]
    log: |
      ImportError: libsnappy.so.1: cannot open shared object file: No such file or directory
  - cause: xla-compilation-failed
    log: |
      UnknownError: JIT compilation failed. [Op:Sqrt]
  - cause: illegal-instruction
    says: [Intel Mac, Rosetta]
    log: |
      Python 3.6.8 [GCC 4.2.1 Compatible Apple LLVM 6.0] on darwin
      Illegal instruction: 4
  - cause: custom-op-does-not-load
    log: |
      NotFoundError: /v/librasterise.so: undefined symbol: glNamedBufferData
  - cause: tensorflow-header-not-found
    log: |
      ops/knn.cu:4:61: fatal error: third_party/eigen3/unsupported/Eigen/CXX11/Tensor: No such file or directory
  - cause: bazel-cannot-load-rules
    log: |
      ERROR: /src/tensorflow/BUILD:9:1: no such package '@local_config_cuda//cuda': depsets cannot contain mutable items
  - cause: numpy-abi-mismatch
    log: |
      >>> import tensorflow
      ImportError: cannot import name 'c_einsum'
