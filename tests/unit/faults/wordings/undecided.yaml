# Messages that prove no single cause, each beside a log that has the deciding evidence. We composed the logs. The causes are model-labelled.
a part of TensorFlow is missing:
  - cause: tensorflow-lacks-part
    says: ["starts at 1.4"]
    log: |
      AttributeError: module 'tensorflow' has no attribute 'keras'
  - cause: tensorflow-lacks-part
    log: |
      ModuleNotFoundError: No module named 'tensorflow.keras'
  - cause: tensorflow-lacks-part
    log: |
      AttributeError: partially initialized module 'tensorflow' has no attribute 'constant'
  - cause: tensorflow-lacks-part
    log: |
      TensorFlow version: 1.8.0
      AttributeError: module 'tensorflow' has no attribute 'Session'
  - cause: code-for-tensorflow-1
    log: |
      TensorFlow version: 2.8.0
      AttributeError: module 'tensorflow' has no attribute 'Session'
  - cause: tensorflow-shadowed
    log: |
      File "tensorflow/python/__init__.py", line 9, in <module>
      ImportError: No module named core.framework.graph_pb2
  - cause: tensorflow-shadowed
    log: |
      File "/h/tensorflow.py", line 1, in <module>
          import tensorflow as tf
      AttributeError: module 'tensorflow' has no attribute 'Session'
  - cause: tensorflow-damaged
    log: |
      NotFoundError: /v/tensorflow/core/kernels/libtfkernel_sobol_op.so: undefined symbol: _ZN10tensorflow3OddE
an illegal instruction:
  - cause: illegal-instruction
    says: ["OPENBLAS_CORETYPE"]
    log: |
      Illegal instruction (core dumped)
  - cause: cpu-lacks-avx
    log: |
      model name : Intel(R) Celeron(R) N4000
      Illegal instruction (core dumped)
  - cause: arm-illegal-instruction
    log: |
      aarch64
      Illegal instruction (core dumped)
the driver:
  - cause: driver-insufficient
    says: ["without a GPU"]
    log: |
      InternalError: cudaGetDevice() failed. Status: CUDA driver version is insufficient for CUDA runtime version
  - cause: driver-too-old
    log: |
      | NVIDIA-SMI 390.48   Driver Version: 390.48 |
      TensorFlow version: 2.10.0
      Status: CUDA driver version is insufficient for CUDA runtime version
  - cause: driver-link-missing
    log: |
      Couldn't open CUDA library libcuda.so. LD_LIBRARY_PATH: /usr/local/cuda/lib64
  - cause: container-without-gpu
    says: ["nvidia-ctk"]
    log: |
      docker: Error response from daemon: could not select device driver "" with capabilities: [[gpu]].
CUDA's libraries and the GPU's code:
  - cause: cuda-library-not-found
    says: ["LD_LIBRARY_PATH"]
    log: |
      ImportError: libcublas.so.10.0: cannot open shared object file: No such file or directory
  - cause: cuda-version-mismatch
    log: |
      Cuda compilation tools, release 10.1
      ImportError: libcublas.so.10.0: cannot open shared object file: No such file or directory
  - cause: gpu-libraries-not-found
    log: |
      TensorFlow version: 2.16.1
      W gpu_device.cc:2251] Cannot dlopen some GPU libraries.
  - cause: gpu-code-missing
    log: |
      name: Tesla T4, compute capability: 7.5
      InternalError: no kernel image is available for execution on the device
  - cause: gpu-too-old-for-wheel
    log: |
      name: GeForce GT 730, compute capability: 3.5
      InternalError: no kernel image is available for execution on the device
  - cause: cuda-missing
    says: ["zlibwapi"]
    log: |
      Could not locate zlibwapi.dll. Please make sure it is in your library path!
symbols of ops:
  - cause: custom-op-not-linked
    log: |
      NotFoundError: ./pad.so: undefined symbol: _ZTIN10tensorflow8OpKernelE
  - cause: custom-op-abi-mismatch
    log: |
      NotFoundError: ./pad.so: undefined symbol: _ZN10tensorflow12OpDefBuilder4AttrESs
  - cause: custom-op-abi-mismatch
    log: |
      NotFoundError: ./pad.so: undefined symbol: _ZN10tensorflow7strings6StrCatB5cxx11ERKNS0_8AlphaNumE
memory and bytecode:
  - cause: allocation-failed
    log: |
      terminate called after throwing an instance of 'std::bad_alloc'
  - cause: process-killed
    log: |
      Killed
  - cause: out-of-memory
    log: |
      slurmstepd: error: Detected 1 oom-kill event(s) in StepId=7.batch
  - cause: model-from-other-python
    log: |
      File "generic_utils.py", line 9, in func_load
      ValueError: bad marshal data (unknown type code)
an emulator, which need not run on a Mac:
  - cause: illegal-instruction
    says: ["arm64 image"]
    log: |
      qemu: uncaught target signal 4 (Illegal instruction) - core dumped
      bash: line 1: 7 Illegal instruction     python -c "import tensorflow"
  - cause: cpu-lacks-avx
    says: ["arm64 image"]
    log: |
      The TensorFlow library was compiled to use AVX instructions, but these aren't available on your machine.
      qemu: uncaught target signal 6 (Aborted) - core dumped
a GPU that does not start:
  - cause: gpu-busy
    says: ["WSL2", "virtual GPU"]
    log: |
      Status: all CUDA-capable devices are busy or unavailable
  - cause: gpu-busy
    says: ["is in exclusive mode, and"]
    log: |
      | 30%  35C  P8 | 0%  E. Process |
      Status: all CUDA-capable devices are busy or unavailable
  - cause: no-gpu-found
    says: ["1.14.4", "two drivers"]
    log: |
      failed call to cuInit: CUDA_ERROR_NOT_FOUND: named symbol not found
  - cause: wsl-container-toolkit-too-old
    log: |
      $ docker run --gpus all tf python gpus.py
      failed call to cuInit: CUDA_ERROR_NOT_FOUND: named symbol not found
  - cause: no-gpu-found
    says: ["wsl --update"]
    log: |
      Failed to initialize NVML: GPU access blocked by the operating system
  - cause: no-gpu-found
    says: ["laptop"]
    log: |
      NVRM: Xid 79, GPU has fallen off the bus.
  - cause: no-gpu-found
    says: ["/dev/kfd"]
    log: |
      failed call to hipInit: HIP_ERROR_InvalidDevice
  - cause: no-gpu-found
    says: ["CUDA_VISIBLE_DEVICES is '1'"]
    log: |
      failed call to cuInit: CUDA_ERROR_NO_DEVICE
      env: CUDA_VISIBLE_DEVICES="1"
  - cause: container-without-gpu
    says: ["snap"]
    log: |
      nvidia-container-cli: initialization error: load library failed: libnvidia-ml.so.1
  - cause: container-host-has-no-driver
    log: |
      nvidia-container-cli: initialization error: nvml error: driver not loaded
  - cause: gpu-watchdog-timeout
    says: ["hangs"]
    log: |
      failed to query event: CUDA_ERROR_LAUNCH_TIMEOUT
  - cause: cudnn-failed
    log: |
      E cuda_dnn.cc:360] Possibly insufficient driver version: 410.48.0
  - cause: environment-does-not-import
    log: |
      Failed to load the native TensorFlow runtime.
      aarch64
      env.sh: line 9: nvidia-smi: command not found
CUDA on the search path, and kernels of unknown origin:
  - cause: cuda-library-not-found
    log: |
      Could not load dynamic library 'libcudart.so.10.1'; dlerror: libcudart.so.10.1: cannot open shared object file; LD_LIBRARY_PATH: /usr/local/cuda-10.1/lib64
  - cause: cuda-not-on-path
    log: |
      Could not load dynamic library 'libcudart.so.10.1'; dlerror: libcudart.so.10.1: cannot open shared object file; LD_LIBRARY_PATH: /opt/lib
      Cuda compilation tools, release 10.1
  - cause: cuda-library-not-found
    log: |
      Could not load dynamic library 'libcudart.so.10.1'; dlerror: libcudart.so.10.1: cannot open shared object file; LD_LIBRARY_PATH: /usr/local/cuda-10.0/lib64
      Cuda compilation tools, release 10.1
  - cause: gpu-code-missing
    says: ["custom op"]
    log: |
      name: Tesla K80, compute capability: 3.7
      InternalError: invalid device function
  - cause: gpu-code-missing
    says: ["custom op"]
    log: |
      name: GeForce RTX 3090, compute capability: 8.6
      InternalError: no kernel image is available
  - cause: custom-op-does-not-load
    says: ["-lcudart"]
    log: |
      NotFoundError: ./pad.so: undefined symbol: cudaLaunch
an import that fails inside another package:
  - cause: numpy-does-not-load
    log: |
      import tensorflow
      ImportError: DLL load failed: The specified module could not be found.
      ImportError: numpy.core.multiarray failed to import
  - cause: numpy-abi-mismatch
    log: |
      RuntimeError: module compiled against API version 0xc
      ImportError: numpy.core.multiarray failed to import
  - cause: tensorflow-lacks-part
    says: ["its own import fails"]
    log: |
      ImportError: Keras requires TensorFlow 2.2 or higher.
  - cause: windows-dll-load-failed
    log: |
      ImportError: DLL load failed while importing _pywrap_tensorflow_internal
      ImportError: Keras requires TensorFlow 2.2 or higher.
  - cause: tensorflow-lacks-part
    says: ["import keras"]
    log: |
      ImportError: Keras cannot be imported. Check that it is installed.
  - cause: tensorflow-lacks-part
    says: ["1.14"]
    log: |
      ModuleNotFoundError: No module named 'tensorflow.compat'
  - cause: keras-version-mismatch
    says: ["tf-keras-nightly"]
    log: |
      AttributeError: module 'tensorflow._api.v2.compat.v2.__internal__' has no attribute 'odd'
  - cause: protobuf-does-not-load
    log: |
      ImportError: cannot import name 'api_implementation'
  - cause: companion-version-mismatch
    log: |
      TensorFlow version: 1.14.0
      AttributeError: module 'tensorflow' has no attribute 'estimator'
  - cause: dependency-conflict
    log: |
      UnsatisfiableError: tensorflow-gpu -> tensorflow[version=2.4] -> __cuda
      - feature:/linux-64::__cuda==11.2=0
builds:
  - cause: compiler-missing
    log: |
      Auto-Configuration Error: Cannot find gcc or CC
  - cause: python-not-on-path
    log: |
      Python Configuration Error: Cannot find python in PATH
  - cause: configure-cannot-find-cuda
    log: |
      Auto-Configuration Error: Cannot find cudnn.h under /opt/dnn
  - cause: bazel-cannot-load-tree
    says: ["edited"]
    log: |
      ERROR: error loading package '': Extension 'tensorflow/workspace.bzl' has errors
  - cause: wrong-bazel-version
    log: |
      ERROR: a.bzl:9:4: The value 'PACKAGE_NAME' has been removed in favor of 'package_name()'
  - cause: linker-option-unknown
    log: |
      ld: unknown option: --version-script
  - cause: warning-made-an-error
    says: ["-Wno-error=unused-variable"]
    log: |
      a.cc:3:1: error: unused variable 'n' [-Werror,-Wunused-variable]
  - cause: cuda-does-not-suit-source
    log: |
      dnn.cc:9:3: error: '::cudnnOdd_v3' has not been declared
  - cause: libstdcxx-too-old
    says: ["Bazel's own programs", "rpath"]
    log: |
      /c/_bin/build-runfiles: /lib64/libstdc++.so.6: version `GLIBCXX_3.4.14' not found (required by /c/_bin/build-runfiles)
  - cause: build-step-failed
    log: |
      ImportError: No module named tensorflow.odd
      ERROR: BUILD:1:1: Executing genrule //a:b failed (Exit 1)
  - cause: op-does-not-compile
    log: |
      CalledProcessError: Command 'nvcc -c pad.cu.cc -ltensorflow_framework' returned non-zero exit status 1.
messages that may mean nothing, or something else:
  - cause: harmless
    says: ["HDFS"]
    log: |
      E hadoop_file_system.cc:132] HadoopFileSystem load error: libhdfs.so: cannot open shared object file
  - cause: container-without-gpu
    says: ["even where the GPU works"]
    log: |
      WARNING: The NVIDIA Driver was not detected.
  - cause: installer-crashed
    log: |
      Could not import setuptools which is required to install from a source distribution.
  - cause: module-not-found
    log: |
      ModuleNotFoundError: No module named 'pkg_resources.extern'
  - cause: windows-dll-load-failed
    log: |
      A dynamic link library (DLL) initialization routine failed.
the sentence is about what matched:
  - cause: platform-package-skipped
    says: [tensorflow-cpu-aws]
    log: |
      So, because no versions of tensorflow-cpu-aws match 2.15.0, version solving failed.
  - cause: cuda-not-enabled-in-build
    says: [release tag]
    log: |
      ERROR: Building with --config=cuda but TensorFlow is not configured to build with GPU support.
  - cause: cuda-version-mismatch
    says: [two CUDA versions are mixed]
    log: |
      ImportError: /env/libcusparse.so.12: undefined symbol: __nvJitLinkAddData_12_1
  - cause: container-without-gpu
    says: [Kubernetes has no node]
    log: |
      0/3 nodes are available: 3 Insufficient nvidia.com/gpu.
  - cause: linker-crashed
    log: |
      /usr/bin/ld.gold: internal error in write_sections, at reloc.cc:12
