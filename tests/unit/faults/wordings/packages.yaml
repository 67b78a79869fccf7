# Short logs that we composed around the programs' messages. The causes are model-labelled.
Keras:
  - cause: keras-version-mismatch
    says: ["private copy"]
    log: |
      AttributeError: module 'tensorflow.python.distribute.input_lib' has no attribute 'DistributedDatasetInterface'
  - cause: keras-version-mismatch
    says: ["tensorflow.keras instead"]
    log: |
      ImportError: cannot import name '__version__' from 'tensorflow.python.keras'
  - cause: keras-3-unsupported
    says: ["unset the variable"]
    log: |
      ImportError: Your environment has TF_USE_LEGACY_KERAS set to True, but you do not have the tf_keras package
  - cause: keras-3-unsupported
    log: |
      ImportError: cannot import name 'ImageDataGenerator' from 'keras.preprocessing.image'
  - cause: tensorflow-lacks-part
    says: ["import keras"]
    log: |
      if self._tfll_keras_version == 'keras_3':
      RecursionError: maximum recursion depth exceeded in comparison
  - cause: tensorflow-api-differs
    says: ["misspelt"]
    log: |
      ModuleNotFoundError: No module named 'keras.model'
other packages:
  - cause: python-package-mismatch
    says: ["nothing to install"]
    log: |
      ModuleNotFoundError: No module named 'resource'
  - cause: python-package-mismatch
    says: ["WRAPT_DISABLE_EXTENSIONS"]
    log: |
      TypeError: this __dict__ descriptor does not support '_DictWrapper' objects
  - cause: tensorflow-api-differs
    says: ["Upgrade tensorboard"]
    log: |
      AttributeError: module 'tensorflow' has no attribute 'io'
  - cause: libraries-clash
    log: |
      ImportError: generic_type: cannot initialize type "StatusCode": an object with that name is already defined
  - cause: frozen-program-lacks-console
    log: |
      AttributeError: 'NoneType' object has no attribute 'flush'
      Failed to execute script app
  - cause: python-patch-too-old
    log: |
      >>> import tensorflow
      File "/usr/lib/python3.9/a.py", line 2
      TypeError: unhashable type: 'list'
  - cause: estimator-removed
    log: |
      ModuleNotFoundError: No module named 'tensorflow.python.estimator'
  - cause: companion-version-mismatch
    says: ["transformers<5"]
    log: |
      ImportError: cannot import name 'TFBertModel' from 'transformers'
  - cause: companion-version-mismatch
    says: ["Decision Forests"]
    log: |
      WARNING:root:Failure to load the inference.so custom c++ tensorflow ops.
  - cause: companion-missing
    says: ["pillow"]
    log: |
      ImportError: Could not import PIL.Image.
  - cause: tensorflow-api-differs
    says: ["import tensorflow as tf"]
    log: |
      NameError: name 'tf' is not defined
one message with another cause than it suggests:
  - cause: model-file-not-found
    says: ["no file is there"]
    log: |
      ValueError: File not found: filepath=a.keras. Please ensure the file is an accessible `.keras` zip file.
  - cause: op-not-registered
    says: ["MicroMutableOpResolver", "newer release"]
    log: |
      Didn't find op for builtin opcode 'RESHAPE' version '1'
  - cause: keras-version-mismatch
    log: |
      E collection_registry.cc:77] Cannot register 2 metrics with the same name: /tensorflow/api/keras/optimizers
  - cause: package-record-damaged
    says: ["tb-nightly"]
    log: |
      ValueError: Duplicate plugins for name projector
  - cause: keras-version-mismatch
    says: ["compile=False"]
    log: |
      AttributeError: 'Adam' object has no attribute 'build'
  - cause: keras-version-mismatch
    says: ["another thread"]
    log: |
      AttributeError: '_thread._local' object has no attribute 'value'
  - cause: input-file-not-found
    says: ["local path"]
    log: |
      UnimplementedError: File system scheme 'gs' not implemented
  - cause: xla-cannot-compile-op
    log: |
      Ubuntu 22.04
      Not found: could not find registered platform with id: 0x7f
  - cause: output-path-unusable
    log: |
      FileNotFoundError: [WinError 206] The filename or extension is too long: 'runs'
  - cause: program-not-for-windows
    log: |
      hp, ht, pid, tid = _winapi.CreateProcess(executable, args,
      OSError: [WinError 193] %1 is not a valid Win32 application
  - cause: code-needs-eager-execution
    log: |
      NotImplementedError: Cannot convert a symbolic Tensor (args_0:0) to a numpy array. This error may indicate
  - cause: numpy-abi-mismatch
    says: ["made with NumPy 2"]
    log: |
      ModuleNotFoundError: No module named 'numpy._core.numeric'
  - cause: protobuf-too-old
    log: |
      tensorflow 2.20.0 requires protobuf>=5.28.0, but you have protobuf 4.25.8 which is incompatible.
  - cause: conda-libraries-mismatch
    log: |
      ImportError: /env/google/protobuf/pyext/_message.so: undefined symbol: _ZNK6google8protobuf10TextFormat
  - cause: custom-op-abi-mismatch
    says: ["any such failure"]
    log: |
      NotFoundError: C:\env\lib\site-packages\tensorflow_text\python\_a_ops.so not found
  - cause: op-not-registered
    says: ["Python function"]
    log: |
      Not found: Op type not registered 'PyFunc' in binary
  - cause: op-loaded-twice
    says: ["two TensorFlow releases"]
    log: |
      KeyError: "Registering two gradient with name 'BlockLSTM'!
  - cause: c-library-not-found
    says: ["rpath"]
    log: |
      dyld[66]: Library not loaded: '@rpath/libtensorflow_framework.2.dylib'
  - cause: too-many-open-files
    says: ["max_user_watches"]
    log: |
      OSError: [Errno 28] inotify watch limit reached
  - cause: keras-3-unsupported
    log: |
      TypeError: Could not deserialize class 'Functional' because its parent module keras.src.engine.functional cannot be imported.
  - cause: coral-not-reachable
    log: |
      ValueError: Failed to load delegate from libedgetpu.so.1.0
  - cause: download-failed
    says: ["Cloud Storage"]
    log: |
      AbortedError: All 10 retry attempts failed.
