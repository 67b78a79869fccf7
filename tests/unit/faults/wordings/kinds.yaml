# Short logs of further causes and kinds of failure, which we composed around the programs' messages. The causes are model-labelled.
builds:
  - cause: bazel-cannot-load-tree
    log: |
      ERROR: /src/BUILD:3:1: Label '//a:b/c.py' crosses boundary of subpackage 'a/b' (see '//a/b:c.py')
  - cause: bazel-cannot-load-tree
    log: |
      ERROR: /src/tensorflow/workspace.bzl:17:3: odd
  - cause: bazel-build-failed
    log: |
      ERROR: /src/a/BUILD:3:1: output 'a/b.h' is odd
  - cause: bazel-build-failed
    log: |
      FileNotFoundError: [Errno 2] No such file or directory: 'bazel-out\host\bin\tool'
  - cause: configure-failed
    log: |
      File "./configure.py", line 9, in main
      ValueError: invalid literal for int()
  - cause: cmake-build-failed
    log: |
      error MSB6006: "cmd.exe" exited with code 1. [C:\b\tf_python_api.vcxproj]
  - cause: compiler-missing
    log: |
      File "C:/b/windows_cc_configure.bzl", line 336, in _get_latest_subversion
  - cause: configure-not-run
    log: |
      stream_executor/rng.h(66): error C2589: 'constant': illegal token
  - cause: bazel-java-unsuitable
    log: |
      ERROR: missing input file '@local_jdk//:bin/jar'
  - cause: bazel-sandbox-fails
    log: |
      src/main/tools/linux-sandbox-pid1.cc:393: "mount(/, /tmp/x)": Operation not permitted
  - cause: atomic-library-not-linked
    log: |
      a.cc:(.text+0x4): undefined reference to `__atomic_load_8'
  - cause: configure-cannot-find-cuda
    log: |
      declared output 'external/local_config_cuda/cuda/include/cudnn.h' is a dangling symbolic link
installs:
  - cause: requirement-malformed
    says: ["shell variable"]
    log: |
      You must give at least one requirement to install (see "pip help install")
  - cause: installer-crashed
    log: |
      File "/env/pip-8.1.1-py2.7.egg/pip/basecommand.py", line 209, in main
  - cause: conda-failed
    log: |
      CondaError: Cannot link a source that does not exist.
  - cause: pip-failed
    log: |
      ERROR: Could not install packages due to an OSError: [Errno 22] Invalid argument
  - cause: dependency-conflict
    log: |
      Solving environment: failed with initial frozen solve. Retrying with flexible solve.
  - cause: download-failed
    says: ["were published"]
    log: |
      HTTP error 404 while getting https://example.org/tensorflow-1.0.0-cp39-none-any.whl
  - cause: download-failed
    log: |
      Error pulling image (latest) from example.org/tensorflow
  - cause: pip-too-old
    log: |
      There was a problem: [SSL: TLSV1_ALERT_PROTOCOL_VERSION]
  - cause: container-image-not-found
    log: |
      manifest for gcr.io/tensorflow/tensorflow:1.4 not found
  - cause: docker-not-running
    log: |
      Cannot connect to the Docker daemon. Is the docker daemon running on this host?
  - cause: container-without-gpu
    says: ["19.03"]
    log: |
      unknown flag: --gpus
  - cause: container-does-not-start
    log: |
      docker: Error response from daemon: driver failed programming external connectivity
imports:
  - cause: tensorflow-api-differs
    says: ["older or newer"]
    log: |
      AttributeError: module 'tensorflow' has no attribute 'AUTO_REUSE'
  - cause: wheel-tag-mismatch
    says: ["ucs4"]
    log: |
      ImportError: /v/_pywrap_tensorflow.so: undefined symbol: PyUnicodeUCS4_FromString
  - cause: package-too-new-for-python
    log: |
      SyntaxError: future feature annotations is not defined
  - cause: package-too-new-for-python
    log: |
      TypeError: unsupported operand type(s) for |: 'type' and 'NoneType'
  - cause: driver-link-missing
    says: ["libcuda.dylib"]
    log: |
      Couldn't open CUDA library libcuda.1.dylib. LD_LIBRARY_PATH: /a
      Segmentation fault: 11
  - cause: name-not-in-package
    log: |
      ImportError: cannot import name 'imread' from 'scipy.misc'
  - cause: module-not-found
    says: ["the module cv2"]
    log: |
      ModuleNotFoundError: No module named 'cv2'
runs:
  - cause: process-killed
    log: |
      slurm_script: line 31:  6521 Killed   singularity exec a.sif python train.py
  - cause: gpu-out-of-memory
    log: |
      InternalError: Failed copying input tensor from /device:CPU:0 to /device:GPU:0 in order to run _EagerConst
  - cause: cuda-call-failed
    log: |
      E cuda_driver.cc:1] could not create stream: CUDA_ERROR_INVALID_CONTEXT: invalid device context
  - cause: op-cannot-be-placed
    log: |
      InvalidArgumentError: Cannot assign a device for operation 'dense/kernel'
  - cause: resource-exhausted
    log: |
      ResourceExhaustedError: Graph execution error:
  - cause: input-does-not-fit
    log: |
      InvalidArgumentError: Incompatible shapes: [32,10] vs. [32,3]
  - cause: internal-check-failed
    log: |
      F tensorflow/core/framework/tensor_shape.cc:357] Check failed: d < dims() (1 vs. 0)
      Aborted (core dumped)
further wordings:
  - cause: driver-stub-loaded
    log: |
      LD_LIBRARY_PATH=/usr/local/cuda/lib64/stubs:/usr/local/nvidia/lib
      failed call to cuInit: CUresult(-1)
  - cause: configure-cannot-find-cuda
    log: |
      Configuration Error: TensorRT library (libnvinfer) version is not set.
  - cause: tensorflow-api-differs
    says: ["does not accept"]
    log: |
      ImportError: Please upgrade your tensorflow installation to v1.4.* or later!
  - cause: wheel-script-not-built
    says: ["forward slashes"]
    log: |
      bash: bazel-bintensorflowtoolspip_packagebuild_pip_package: No such file or directory
  - cause: op-does-not-compile
    log: |
      make: *** [Makefile:9: pool.cu.o] Error 1
  - cause: ptxas-too-old
    log: |
      Value 'sm_86' is not defined for option 'gpu-name'
