# Short logs whose messages have several causes, composed around those messages. The causes are model-labelled.
evidence that fits several causes:
  - cause: out-of-memory
    says: ["smaller batch"]
    log: |
      OSError: [Errno 12] Cannot allocate memory
  - cause: out-of-memory
    says: ["fewer jobs"]
    log: |
      INFO: Analyzed target //a:b
      OSError: [Errno 12] Cannot allocate memory
  - cause: native-module-does-not-load
    log: |
      import tensorflow as tf
      ImportError: DLL load failed while importing cv2: The specified module could not be found.
  - cause: requirement-malformed
    says: ["no package of that name"]
    log: |
      ERROR: No matching distribution found for tensorflow.keras
  - cause: companion-has-no-wheel
    log: |
      ERROR: No matching distribution found for tensorflow-ranking==0.5
  - cause: bazel-missing
    says: ["not installed"]
    log: |
      bash: bazel: command not found
  - cause: libstdcxx-too-old
    log: |
      ImportError: /v/_pywrap_tensorflow_internal.so: undefined symbol: _ZNSt6thread4joinEv
  - cause: libraries-clash
    log: |
      TypeError: Couldn't build proto file into descriptor pool: duplicate file name a.proto
  - cause: package-record-damaged
    log: |
      ERROR: Could not install packages due to an OSError: [Errno 2] No such file or directory: 'c:\tensor\six-1.16.0.dist-info\METADATA'
  - cause: gpu-code-missing
    says: ["older or newer"]
    log: |
      InternalError: no kernel image is available for execution on the device
  - cause: native-module-not-found
    says: ["source tree"]
    log: |
      ImportError: No module named _pywrap_tensorflow_internal
symbols of ops:
  - cause: custom-op-symbol-undefined
    says: ["no flag helps"]
    log: |
      NotFoundError: ./pad.so: undefined symbol: _ZN10tensorflow7functor3PadIfEclEv
  - cause: custom-op-symbol-undefined
    says: ["does not export"]
    log: |
      NotFoundError: ./pad.so: undefined symbol: _ZN10tensorflow5GraphC1Ev
  - cause: custom-op-does-not-load
    says: ["-dlink"]
    log: |
      NotFoundError: ./pad.so: undefined symbol: __cudaRegisterLinkedBinary_12_pad_cu
  - cause: tensorflow-lacks-symbol
    says: ["own libraries"]
    log: |
      NotFoundError: /v/site-packages/tensorflow/contrib/rnn/python/_gru_ops.so: undefined symbol: _ZN10tensorflow3OddE
  - cause: tensorflow-symbol-not-linked
    says: ["libtensorflow_cc"]
    log: |
      main.cc:(.text+0x1a): undefined reference to `tensorflow::NewSession()'
crashes and compilers:
  - cause: process-crashed
    log: |
      Epoch 1/3
      Segmentation fault (core dumped)
  - cause: process-crashed
    log: |
      Process finished with exit code -1073741819 (0xC0000005)
  - cause: heap-corrupted
    log: |
      corrupted size vs. prev_size
      Aborted (core dumped)
  - cause: cudnn-missing
    log: |
      Could not load library libcudnn_ops_infer.so.8. Error: libcudnn_ops_infer.so.8: cannot open shared object file
      Segmentation fault
  - cause: source-does-not-compile
    log: |
      external/ruy/ruy/pack.h:40:2: error: 'Odd' has no member named 'even'
  - cause: source-does-not-compile
    log: |
      ./tensorflow/core/kernels/pad.h(12): error: identifier "odd" is undefined
  - cause: compiler-input-missing
    log: |
      g++: error: pad_op.cc: No such file or directory
  - cause: flags-for-another-compiler
    says: ["libomp"]
    log: |
      clang: error: unsupported option '-fopenmp'
libcudart alone:
  - cause: harmless
    says: ["only if you do not want the GPU"]
    log: |
      W dso_loader.cc:64] Could not load dynamic library 'libcudart.so.11.0'; dlerror: libcudart.so.11.0: cannot open shared object file
      I cudart_stub.cc:29] Ignore above cudart dlerror if you do not have a GPU set up on your machine.
  - cause: cuda-library-not-found
    log: |
      W dso_loader.cc:64] Could not load dynamic library 'libcudart.so.11.0'; dlerror: libcudart.so.11.0: cannot open shared object file; LD_LIBRARY_PATH: /usr/lib/wsl/lib
      I cudart_stub.cc:29] Ignore above cudart dlerror if you do not have a GPU set up on your machine.
  - cause: cuda-library-not-found
    log: |
      W dso_loader.cc:64] Could not load dynamic library 'libcudart.so.11.0'; dlerror: libcudart.so.11.0: cannot open shared object file
      I cudart_stub.cc:29] Ignore above cudart dlerror if you do not have a GPU set up on your machine.
      Num GPUs Available:  0
packages and models:
  - cause: dependency-conflict
    log: |
      plots 1.0 requires pillow<9, but you have pillow 10.1.0 which is incompatible.
  - cause: dependency-not-offered
    log: |
      Collecting tensorflow==2.13.0
      ERROR: Could not find a version that satisfies the requirement scipy==1.13.0 (from versions: 1.10.1)
  - cause: weights-do-not-fit-model
    log: |
      NotFoundError: Key head/bias not found in checkpoint
  - cause: code-needs-eager-execution
    log: |
      AttributeError: 'SymbolicTensor' object has no attribute 'numpy'
  - cause: gpu-kernel-failed
    log: |
      InternalError: GPU sync failed
  - cause: tensorflow-api-differs
    says: [import tensorflow as tf]
    log: |
      ImportError: cannot import name 'tf' from 'tensorflow' (/v/tensorflow/__init__.py)
  - cause: tensorflow-api-differs
    says: [older release]
    log: |
      UnimplementedError: Op Inv is not available in GraphDef version 21. It has been removed in version 17.
  - cause: compiler-too-old
    says: [BAZEL_VC]
    log: |
      Compiler.h(88): fatal error C1189: #error: LLVM requires at least MSVC 2017.
  - cause: protobuf-headers-mismatch
    log: |
      tensorflow/core/framework/graph.pb.h:90:3: error: 'Odd' in namespace 'google::protobuf::internal' does not name a type
