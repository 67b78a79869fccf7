# Short logs about installing and importing, composed around the programs' messages. The causes are model-labelled; null means none.
installing:
  - cause: checksum-mismatch
    log: |
      File "/usr/lib/python3/dist-packages/pip/utils/__init__.py", line 484, in unzip_file
      zipfile.BadZipFile: File is not a zip file
  - cause: checksum-mismatch
    log: |
      CondaVerificationError: The package for tensorflow-base located at /opt/pkgs/tensorflow-base-2.3.0 appears to be corrupted.
  - cause: nvidia-apt-key-changed
    log: |
      W: GPG error: The following signatures couldn't be verified because the public key is not available: NO_PUBKEY A4B469963BF863CC
  - cause: nvidia-apt-package-missing
    log: |
      E: Unable to locate package libcudnn8
  - cause: nvidia-apt-package-missing
    log: |
      E: Version '8.1.0.77-1+cuda11.2' for 'libcudnn8' was not found
  - cause: nvidia-apt-package-missing
    log: |
      The following packages have unmet dependencies:
      cuda : Depends: cuda-11-0 (>= 11.0.3) but it is not going to be installed
  - cause: pip-typed-into-python
    log: |
      >>> pip install tensorflow
      File "<stdin>", line 1
      pip install tensorflow
      ^
      SyntaxError: invalid syntax
  - cause: wheel-file-misnamed
    log: |
      ERROR: tensorflow.whl is not a valid wheel filename.
  - cause: python-lacks-module
    log: |
      WARNING: pip is configured with locations that require TLS/SSL, however the ssl module in Python is not available.
      ERROR: No matching distribution found for tensorflow
  - cause: python-lacks-module
    log: |
      ModuleNotFoundError: No module named '_ctypes'
  - cause: pip-too-old
    log: |
      protobuf requires Python '>=3.7' but the running Python is 3.6.9
  - cause: pip-too-old
    log: |
      IOError: [Errno 2] No such file or directory: '/tmp/pip-a1B2c3-build/setup.py'
  - cause: dependency-does-not-build
    log: |
      Command "python setup.py egg_info" failed with error code 1 in /tmp/pip-build-x1/grpcio/
  - cause: pip-too-old
    log: |
      Could not find a version that satisfies the requirement tensorflow==2.0.0 (from versions: 1.13.1, 1.14.0, 2.0.0a0, 2.0.0b0, 2.0.0b1)
  - cause: install-not-permitted
    log: |
      OSError: [Errno 13] Permission denied: '/usr/local/lib/python2.7/dist-packages/six.py'
  - cause: install-not-permitted
    log: |
      PermissionError: [WinError 5] Access is denied: 'c:\\program files\\python36\\Lib\\site-packages\\numpy'
  - cause: package-cannot-be-replaced
    log: |
      error: uninstall-no-record-file
  - cause: package-cannot-be-replaced
    log: |
      OSError: [Errno 1] Operation not permitted: '/tmp/pip-x-uninstall/System/Library/Frameworks/Python.framework/six-1.4.1.egg-info'
  - cause: wheel-tag-mismatch
    log: |
      ValueError: Tensorflow 1 is unsupported in Colab.
  - cause: nightly-dependency-gone
    log: |
      ERROR: No matching distribution found for tf-estimator-nightly==2.8.0.dev2021122109
  - cause: companion-has-no-wheel
    log: |
      ERROR: No matching distribution found for tflite-runtime
  - cause: companion-has-no-wheel
    log: |
      error: Package tensorflow-io-gcs-filesystem==0.37.1 doesn't have a source distribution or wheel for the current platform
  - cause: dependency-conflict
    log: |
      Found conflicts! Looking for incompatible packages.
  - cause: dependency-conflict
    log: |
      The current project's Python requirement (>=3.9,<4.0) is not compatible with some of the required packages Python requirement:
  - cause: dependency-does-not-build
    log: |
      ERROR: Failed building wheel for tensorrt
  - cause: dependency-does-not-build
    log: |
      h5py/api_compat.h:27:10: fatal error: hdf5.h: No such file or directory
  - cause: nvidia-packages-clash
    log: |
      ImportError: /v/torch/lib/libtorch_cuda.so: undefined symbol: ncclCommRegister
  - cause: nvidia-packages-clash
    log: |
      torch 2.2.1 requires nvidia-cudnn-cu12==8.9.2.26, but you have nvidia-cudnn-cu12 9.3.0.75 which is incompatible.
  - cause: tensorflow-missing
    log: |
      ModuleNotFoundError: No module named 'TensorFlow'
  - cause: tensorflow-missing
    log: |
      Error: Valid installation of TensorFlow not found.
  - cause: companion-missing
    log: |
      ModuleNotFoundError: No module named 'tensorflow_addons'
  - cause: companion-missing
    log: |
      ModuleNotFoundError: No module named 'tf_slim'
  - cause: tensorflow-shadowed
    log: |
      ImportError: cannot import name 'build_info' from 'tensorflow.python.platform'
  - cause: macos-too-old
    log: |
      ImportError: dlopen(/v/_pywrap_tensorflow_internal.so, 6): Symbol not found: _SecKeyCopyExternalRepresentation
  - cause: macos-too-old
    log: |
      Referenced from: /v/libtensorflow_framework.2.dylib (which was built for Mac OS X 10.15)
  - cause: mac-has-no-cuda
    log: |
      ImportError: dlopen(/v/_pywrap_tensorflow.so, 10): Library not loaded: @rpath/libcudart.8.0.dylib
  - cause: metal-plugin-mismatch
    log: |
      -[MPSGraph adamUpdateWithLearningRateTensor:beta1Tensor:]: unrecognized selector sent to instance 0x600001
  - cause: wheel-tag-mismatch
    log: |
      ImportError: /v/tensorflow/python/_pywrap_tensorflow_internal.so: invalid ELF header
  - cause: windows-dll-load-failed
    log: |
      ImportError: DLL load failed: %1 is not a valid Win32 application.
  - cause: libraries-clash
    log: |
      [libprotobuf ERROR descriptor_database.cc:58] File already exists in database: tensorflow/core/protobuf/master.proto
  - cause: libraries-clash
    log: |
      : CommandLine Error: Option 'help-list' registered more than once!
  - cause: libraries-clash
    log: |
      ImportError: generic_type: type "InterpreterWrapper" is already registered!
  - cause: libraries-clash
    log: |
      [libprotobuf FATAL common.cc:61] This program requires version 3.5.0 of the Protocol Buffer runtime library, but the installed version is 2.6.1.
  - cause: libraries-clash
    log: |
      [mutex.cc : 452] RAW: Lock blocking 0x600000968138   @
  - cause: conda-libraries-mismatch
    log: |
      ImportError: /h/miniconda3/envs/a/lib/libtensorflow_framework.so.2: undefined symbol: _ZTIN6snappy4SinkE
  - cause: tensorflow-lacks-part
    log: |
      AttributeError: module '_pywrap_tensorflow_internal' has no attribute 'TFE_DEVICE_PLACEMENT_EXPLICIT_swigconstant'
  - cause: tensorflow-damaged
    log: |
      ImportError: cannot import name 'abs'
  - cause: tensorflow-lacks-part
    log: |
      ModuleNotFoundError: No module named 'tensorflow.python.platform'
  - cause: tensorflow-lacks-part
    log: |
      ImportError: libtensorflow_cc.so.2: cannot open shared object file: No such file or directory
  - cause: library-cannot-be-mapped
    log: |
      ImportError: libtensorflow_framework.so.2: failed to map segment from shared object
  - cause: python-patch-too-old
    log: |
      File "/usr/lib/python3.9/typing.py", line 215, in _remove_dups_flatten
      all_params = set(params)
      TypeError: unhashable type: 'list'
  - cause: python-patch-too-old
    log: |
      ImportError: cannot import name 'OrderedDict' from 'typing' (/usr/lib/python3.7/typing.py)
  - cause: python-too-new-for-package
    log: |
      def TFE_ContextOptionsSetAsync(arg1, async):
      ^
      SyntaxError: invalid syntax
  - cause: python-too-new-for-package
    log: |
      AttributeError: module 'collections' has no attribute 'MutableMapping'
  - cause: python-too-new-for-package
    log: |
      ImportError: cannot import name 'formatargspec' from 'inspect'
  - cause: protobuf-too-old
    log: |
      ImportError: cannot import name symbol_database
  - cause: protobuf-does-not-load
    log: |
      TypeError: Couldn't build proto file into descriptor pool!
  - cause: protobuf-too-new
    log: |
      ImportError: cannot import name 'service' from 'google.protobuf'
  - cause: numpy-abi-mismatch
    log: |
      ValueError: numpy.dtype has the wrong size, try recompiling. Expected 88, got 96
  - cause: numpy-abi-mismatch
    log: |
      ImportError: cannot import name 'ComplexWarning' from 'numpy.core.numeric'
  - cause: keras-3-unsupported
    log: |
      ValueError: Argument(s) not recognized: {'decay': 1e-06}
  - cause: keras-3-unsupported
    log: |
      ValueError: Could not deserialize 'keras.metrics.mse' because it is not a KerasSaveable subclass
  - cause: keras-model-too-new
    log: |
      TypeError: ('Keyword argument not understood:', 'synchronized')
  - cause: keras-model-too-new
    log: |
      ValueError: Unknown layer: Functional
  - cause: saved-model-too-new
    log: |
      InvalidArgumentError: NodeDef mentions attr 'explicit_paddings' not in Op<name=Conv2D>
  - cause: companion-version-mismatch
    log: |
      NotImplementedError: unable to open file: libtensorflow_io.so, from paths: ['/v/tensorflow_io/python/ops/libtensorflow_io.so']
  - cause: companion-version-mismatch
    log: |
      UnimplementedError: File system scheme 's3' not implemented (file: 's3://bucket/a')
  - cause: companion-version-mismatch
    log: |
      UserWarning: unable to load libtensorflow_io_plugins.so: unable to open file
  - cause: companion-version-mismatch
    log: |
      ModuleNotFoundError: No module named 'tensorflow_core.estimator'
  - cause: companion-version-mismatch
    log: |
      ImportError: cannot import name 'dnn_logit_fn_builder' from 'tensorflow_estimator.python.estimator.canned.dnn'
  - cause: companion-version-mismatch
    log: |
      UserWarning: Tensorflow Addons supports using Python ops for all Tensorflow versions above or equal to 2.12.0 and strictly below 2.15.0
  - cause: companion-version-mismatch
    log: |
      tf-keras 2.17.0 requires tensorflow<2.18,>=2.17, but you have tensorflow 2.15.0 which is incompatible.
  - cause: python-package-mismatch
    log: |
      AttributeError: module 'six' has no attribute 'ensure_str'
  - cause: python-package-mismatch
    log: |
      AttributeError: module 'pandas' has no attribute 'computation'
  - cause: python-package-mismatch
    log: |
      AttributeError: module 'lib' has no attribute 'X509_V_FLAG_CB_ISSUER_CHECK'
  - cause: python-package-mismatch
    log: |
      ImportError: `load_model` requires h5py.
  - cause: python-package-mismatch
    log: |
      WARNING:tensorflow:AutoGraph could not transform f. Cause: module 'gast' has no attribute 'Index'
  - cause: code-for-tensorflow-1
    log: |
      RuntimeError: `get_session` is not available when using TensorFlow 2.0.
  - cause: package-does-not-build
    log: |
      ERROR: Failed building wheel for pycocotools
  - cause: dependency-not-offered
    log: |
      ERROR: Could not find a version that satisfies the requirement grpcio>=1.24.3 (from tensorflow) (from versions: none)
  - cause: environment-does-not-import
    log: |
      File "/v/lib/site-packages/tensorflow/__init__.py", line 41, in <module>
      AttributeError: module 'importlib._bootstrap' has no attribute 'SourceFileLoader'
  - cause: environment-does-not-import
    log: |
      >>> import tensorflow as tf
      Segmentation fault (core dumped)
  - cause: platform-package-skipped
    log: |
      Because no versions of tensorflow match >2.15.0.post1,<3.0.0 and tensorflow (2.15.0.post1) depends on tensorflow-intel (2.15.0.post1), version solving failed.
  - cause: platform-package-skipped
    log: |
      > poetry add tensorflow
      File "C:\Users\a\main.py", line 1
      ModuleNotFoundError: No module named 'tensorflow'
  - cause: tensorflow-lacks-part
    log: |
      ImportError: cannot import name '_pywrap_utils' from 'tensorflow.python'
  - cause: native-module-not-found
    log: |
      ImportError: cannot import name pywrap_tensorflow
  - cause: c-library-not-found
    log: |
      java.lang.UnsatisfiedLinkError: Cannot find TensorFlow native library for OS: linux, architecture: i386.
  - cause: wheel-file-misnamed
    log: |
      IOError: [Errno 2] No such file or directory: '/home/a/tensorflow-1.3.0-cp27-cp27mu-linux_aarch64.whl'
  - cause: code-for-older-keras
    log: |
      ValueError: Found unexpected instance while processing input tensors for keras functional model.
  - cause: environment-does-not-import
    log: |
      File "/v/site-packages/tensorflow/python/pywrap_tensorflow.py", line 20, in swig_import_helper
      ImportError: No module named _pywrap_tensorflow
  - cause: custom-op-abi-mismatch
    log: |
      ImportError: /v/site-packages/tensorflow_text/core/libcommon.so: undefined symbol: icu_data
  - cause: tensorflow-lacks-part
    log: |
      AttributeError: 'module' object has no attribute 'placeholder'
  - cause: requirement-malformed
    log: |
      ERROR: Invalid requirement: 'tensorflow=2.10'
  - cause: native-module-does-not-load
    log: |
      ImportError: DLL load failed: The specified module could not be found.
  - cause: native-module-does-not-load
    log: |
      ImportError: /v/site-packages/h5py/defs.so: undefined symbol: H5Pset_fapl_ros3
  - cause: poetry-finds-no-wheel
    log: |
      Unable to find installation candidates for tensorflow (2.17.0)
  - cause: short-name-imported
    log: |
      from tf.keras import layers
      ModuleNotFoundError: No module named 'tf'
  - cause: short-name-imported
    log: |
      ImportError: No module named tf.contrib.slim
