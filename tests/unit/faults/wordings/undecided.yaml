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
