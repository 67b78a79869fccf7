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
