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
  - cause: cuda-file-not-found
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
imports and runs that have several causes:
  - cause: protobuf-does-not-load
    log: |
      ImportError: No module named protobuf
  - cause: python-package-mismatch
    log: |
      pkg_resources.DistributionNotFound: The 'wrapt' distribution was not found and is required by tensorflow
  - cause: companion-version-mismatch
    log: |
      InvalidArgumentError: Invalid name: Addons>Gelu (Did you use CamelCase?)
  - cause: windows-dll-load-failed
    says: ["AVX"]
    log: |
      ImportError: DLL load failed: A dynamic link library (DLL) initialization routine failed.
  - cause: tensorflow-lacks-symbol
    log: |
      ImportError: dlopen(/v/_pywrap_tensorflow_internal.so, 6): Symbol not found: __ZN10tensorflow3OddE
  - cause: environment-does-not-import
    says: ["source tree"]
    log: |
      Error importing tensorflow.  Unless you are using bazel,
  - cause: gpu-libraries-not-found
    log: |
      Skipping registering GPU devices...
  - cause: driver-crashed
    log: |
      free(): double free detected in tcache 2
      #11 0x7f in cuInit () from /usr/lib/wsl/lib/libcuda.so.1
  - cause: variable-not-initialized
    log: |
      FailedPreconditionError: Attempting to use uninitialized value dense/kernel
  - cause: input-file-not-found
    log: |
      NotFoundError: data/labels.pbtxt; No such file or directory
  - cause: exception-inside-tensorflow
    log: |
      File "/v/site-packages/tensorflow/python/util/compat.py", line 9, in as_bytes
      TypeError: odd
builds outside the known causes:
  - cause: xcode-missing
    log: |
      xcrun: error: unable to lookup item 'Path' in SDK 'macosx12.5'
  - cause: bazel-has-no-toolchain
    log: |
      no toolchain corresponding to 'local_linux' found for cpu 'k8'
  - cause: cuda-too-new-for-source
    log: |
      common_functions.h:64:24: error: token "__CUDACC_VER__ is no longer supported." is not valid
  - cause: download-failed
    says: ["unpack"]
    log: |
      java.io.IOException: Error extracting /b/a.tar.gz to /b: Unexpected end of ZLIB input stream
  - cause: code-does-not-compile
    log: |
      pool.cc:9:3: error: 'odd' was not declared in this scope
  - cause: code-does-not-link
    log: |
      /usr/bin/ld: cannot find -lodd
what a general finding must not hide:
  - cause: cuda-library-not-found
    log: |
      ImportError: libcublas.so.9.0: cannot open shared object file
      ImportError: cannot import name 'pywrap_tensorflow'
  - cause: cuda-library-not-found
    log: |
      ImportError: libcublas.so.9.0: cannot open shared object file
      ImportError: No module named '_pywrap_tensorflow_internal'
  - cause: cudnn-missing
    log: |
      Couldn't open CUDA library libcudnn.so.5. LD_LIBRARY_PATH:
      F cuda_dnn.cc:221] Check failed: s.ok() odd
      Aborted (core dumped)
  - cause: null
    log: |
      Solving environment: failed with initial frozen solve. Retrying with flexible solve.
      Solving environment: done
Horovod, workers and Microsoft's linker:
  - cause: horovod-not-built
    says: ["g++"]
    log: |
      error: None of TensorFlow, PyTorch, or MXNet plugins were built. See errors above.
  - cause: custom-op-does-not-work
    log: |
      Segmentation fault (11)
      [ 1] /v/horovod/tensorflow/mpi_lib.so(+0x1a)
  - cause: package-does-not-build
    log: |
      error: command '/usr/bin/gcc' failed with exit status 1
  - cause: workers-cannot-connect
    log: |
      E master.cc:269] Master init: Unavailable: OS Error
  - cause: linker-crashed
    log: |
      a.lib : fatal error LNK1000: Internal error during CImplib::EmitThunk
  - cause: tensorflow-header-not-found
    says: ["generated"]
    log: |
      standard_ops.h:19:41: fatal error: tensorflow/cc/ops/array_ops.h:
  - cause: clang-too-new
    log: |
      defining a type within 'offsetof' is a Clang extension
  - cause: code-for-older-keras
    log: |
      ValueError: Tensor conversion requested dtype int32 for Tensor with dtype float32: 'embedding_1/random_uniform:0'
warnings that account for an error:
  - cause: cupti-missing
    log: |
      Couldn't open CUDA library libcupti.so. LD_LIBRARY_PATH:
      F cupti_wrapper.cc:59] Check failed: odd
  - cause: gpu-out-of-memory
    log: |
      E cuda_driver.cc:1] failed to allocate 3G from device: CUDA_ERROR_OUT_OF_MEMORY: out of memory
  - cause: driver-insufficient
    says: ["(550.54)"]
    log: |
      | NVIDIA-SMI 550.54   Driver Version: 550.54 |
      TensorFlow version: 2.10.0
      CUDA driver version is insufficient for CUDA runtime version
names that only end in tensorflow.py, Node.js and Cython:
  - cause: tensorflow-missing
    log: |
      File "/h/hello_tensorflow.py", line 1, in <module>
          import tensorflow as tf
      ModuleNotFoundError: No module named 'tensorflow'
  - cause: code-for-tensorflow-1
    log: |
      File "/h/use_tensorflow.py", line 1, in <module>
          import tensorflow.contrib
      ModuleNotFoundError: No module named 'tensorflow.contrib'
  - cause: node-binding-missing
    log: |
      Error: The Node.js native addon module (tfjs_binding.node) can not be found at path: /a
  - cause: bazel-cannot-load-rules
    log: |
      ERROR: no such package '@a//': type 'repository_ctx' has no method patch()
  - cause: dependency-does-not-build
    says: ["Cython"]
    log: |
      Error compiling Cython file:
      h5py/h5t.pxd:12:22: Expected an identifier
