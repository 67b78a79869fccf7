# Faults of the packages and the code around TensorFlow, root causes first. docs/faults.md describes the fields.

python-patch-too-old:
  stage: import
  summary: >-
    This is one of the first patches of its Python (3.9.0, 3.9.1, 3.7.0 or 3.7.1), whose typing module lacks what TensorFlow uses.
  fix: Install a later patch of the same Python, or a newer Python, and make the environment again.
  signs:
    - "typing.py ... ... TypeError: unhashable type: 'list'"
    - cannot import name 'OrderedDict' from 'typing'
  when:
    - list_unhashable importing python_3_9

python-too-new-for-package:
  stage: import
  summary: >-
    TensorFlow, or a package that it imports, is older than this Python, and uses something that Python has since removed or
    reserved.
  fix: >-
    Upgrade the package that the traceback ends in, or use a Python of its time. TensorFlow up to 1.12 needs Python 3.6 or older.
  signs:
    - ", async): ^ SyntaxError"
    - module <'|><collections|inspect|pkgutil><'|> has no attribute <'|><Mapping|MutableMapping|Iterable|Sequence|MutableSequence|Callable|getargspec|ArgSpec|ImpImporter>
    - cannot import name '<Mapping|MutableMapping|Iterable|Sequence|formatargspec|getargspec>' from '<collections|inspect>'
    - No module named '<imghdr|cgi|pipes>'
    - Metaclasses with custom tp_new are not supported
    - "mutable default ... is not allowed: use default_factory"
    - No module named 'imp'

package-too-new-for-python:
  stage: import
  vague: true
  summary: >-
    An installed package uses syntax or typing that this Python does not have. Usually it is newer than this Python, and an old
    pip or a missing limit let it in.
  fix: Install an older version of the package that the traceback ends in (for Python 2, protobuf 3.17), or use a newer Python.
  signs:
    - "SyntaxError: future feature annotations is not defined"
    - "-packages/ ... TypeError: <'type' object is not subscriptable|'ABCMeta' object is not subscriptable>"
    - "unsupported operand type(s) for |: 'type' and"
    - "-packages/<google/protobuf|absl|keras|tensorboard|numpy|h5py|gast|markdown|rsa|typing_extensions> ... ^ SyntaxError: invalid syntax"
    - cannot import name '<Literal|Protocol|TypeAlias|Final|Self|Type|NoReturn|TypedDict>' from 'typing'

protobuf-too-new:
  stage: import
  summary: The installed protobuf is too new for this TensorFlow[[ ({tf})]], or for a package that runs beside it.
  fix: >-
    For "Descriptors cannot be created directly", run `pip install "protobuf<3.21"`, or move to a TensorFlow patch that caps it
    (2.6.5, 2.7.3, 2.8.2, 2.9.1 and later). If the traceback ends in another package, such as TensorBoard or wandb, upgrade that
    instead. For other errors, `pip check` names the range that the release allows; where it is silent, take protobuf 4.25 up to
    TensorFlow 2.19.
  signs:
    - Descriptors <cannot|cannot not|should not> be created directly
    - Downgrade the protobuf package to 3.20
    - "your generated code is out of date and must be regenerated with protoc"
    - "including_default_value_fields'$"
    - "'SymbolDatabase' object has no attribute 'GetPrototype'"
    - "'google._upb._message.FieldDescriptor' object has no attribute 'label'"
    - <cannot import name 'service' from 'google.protobuf'|'MessageFactory' object has no attribute 'GetMessages'|unexpected keyword argument 'float_precision'>
    - (but this will use pure-Python parsing and will be much slower)
    - protocol-buffers/docs/news/2022-05-06
    - "'google._upb._message' has no attribute 'Message'"
  warnings:
    - "'MessageFactory' object has no attribute 'GetPrototype'"
    - tensorflow {tf} <requires|has requirement> protobuf!= ... have protobuf <5|6|7>.
    - tensorflow {tf} <requires|has requirement> protobuf<3.20 ... have protobuf <3.2|4|5|6|7>

protobuf-too-old:
  stage: import
  summary: >-
    The installed protobuf is older than the generated code that uses it, or of another major version. An old copy can also hide a
    newer one.
  fix: >-
    Uninstall protobuf until no copy is left (conda's too), run `pip check` for the range that the release allows, and install a
    protobuf from it. Where the message gives a gencode version, take that one or a later one of the same major. `builder` needs
    3.20: install protobuf 3.20.3, which works with TensorFlow 2.10 and 2.11 although pip warns, or generate the code with protoc
    3.19. `runtime_version` needs 5.27. If TensorFlow does not allow that protobuf, take an older version of the package that the
    message names, or generate its code again with a protoc no newer than the installed protobuf.
  replaces: [windows-dll-load-failed]
  signs:
    - cannot import name '<builder|runtime_version>' from 'google.protobuf
    - Detected <incompatible|mismatched> Protobuf Gencode/Runtime
    - unexpected keyword argument 'serialized_options'
    - has no attribute '_internal_create_key'
    - module 'google.protobuf.<descriptor|internal.containers>' has no attribute
    - unexpected keyword argument 'syntax'
    - cannot import name <'|><symbol_database|any_pb2|python_edition_defaults>
    - "descriptor_pool.Default() AttributeError: 'module' object has no attribute 'Default'"
    - __init__() got an unexpected keyword argument 'file'
    - unexpected keyword argument 'create_key'
  warnings:
    - tensorflow {tf} <requires|has requirement> protobuf>={least}, but you have protobuf

protobuf-does-not-load:
  stage: import
  vague: true
  summary: >-
    The installed protobuf does not work with TensorFlow's generated code. It is of another version than the code is for, or
    missing, or mixed from two installations, or two packages register the same file with it.
  fix: >-
    Uninstall protobuf until no copy is left (conda's and the system's too), and install the version that `pip check` or the
    release's requirements name: 3.20 suits 2.0 to 2.11, and 3.6.0 suits 1.12 on Windows. If it remains, set
    PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION to python, and check that only one TensorFlow is installed.
  replaces: [windows-dll-load-failed]
  signs:
    - "TypeError: bases must be types"
    - "protobuf.pyext import _message ImportError: DLL load failed"
    - google.protobuf.pyext._message.{name:word}' object has no attribute
    - "as _descriptor ImportError: cannot import name <'|>descriptor"
    - Couldn't build proto file into descriptor pool!$
    - <cannot import name 'descriptor' from 'google.protobuf'|No module named 'google.protobuf.internal>
    - "_message.MessageMeta): AttributeError"
    - cannot import name <'|>_message<'|>$
    - No module named <protobuf|google.protobuf|'google.protobuf'>$
    - "Parameter to <MergeFrom|CopyFrom>() must be instance of same class: expected tensorflow."
    - cannot import name <'|><descriptor_pb2|api_implementation>
    - Couldn't build proto file into descriptor pool ... <is not defined|has not been loaded|couldn't resolve name>

setuptools-missing:
  kind_of: python-package-mismatch
  stage: import
  anywhere: true
  summary: >-
    A package imports pkg_resources or distutils. Both come from setuptools, which environments of Python 3.12 and later do not
    hold, and whose newest versions have dropped pkg_resources.
  fix: >-
    Run `pip install "setuptools<81"`, or upgrade the package that the traceback ends in. With an older Python of Debian or
    Ubuntu, install python3-distutils.
  when: [setuptools_module_missing !install_failed !bazel]

ml-dtypes-mismatch:
  stage: import
  summary: >-
    The installed ml_dtypes does not suit TensorFlow, or does not suit JAX, which TensorFlow and Keras import when it is there.
  fix: >-
    Run `pip check`, and install the ml_dtypes that TensorFlow asks for. If JAX needs another, uninstall jax and jaxlib, or upgrade
    TensorFlow and ml_dtypes together.
  leads_to: [numpy-abi-mismatch]
  signs:
    - module 'ml_dtypes' has no attribute
    - JAX requires ml_dtypes version
    - "cannot import name ... from 'ml_dtypes"
    - "ml_dtypes ... TypeError: expected 0 arguments, got 1"

numpy-too-new-for-rnn:
  kind_of: numpy-abi-mismatch
  stage: import
  anywhere: true
  summary: >-
    NumPy was given a symbolic tensor, which has no value yet. The LSTM and GRU layers of TensorFlow up to 2.6 do that, and fail
    with NumPy 1.20 or later. Your own code may also be calling NumPy on a tensor.
  fix: >-
    Install NumPy 1.19.5, or a later TensorFlow. If the traceback ends in your own code, use TensorFlow's function there instead
    of NumPy's.
  signs:
    - Cannot convert a symbolic <|tf.>Tensor ( ... strided_slice ... to a numpy array

numpy-1-meets-numpy-2:
  kind_of: numpy-abi-mismatch
  stage: import
  anywhere: true
  summary: A pickle or a package that was made with NumPy 2 meets NumPy 1.
  fix: >-
    Install NumPy 1.26.4, which reads most such pickles, or NumPy 2 with TensorFlow 2.18 or later. Or write the file again with
    this NumPy.
  signs:
    - No module named 'numpy._core

numpy-abi-mismatch:
  stage: import
  summary: >-
    This TensorFlow[[ ({tf})]], or code that runs beside it, was made for another NumPy than the one installed[[ ({numpy})]].
  fix: >-
    Install a NumPy from the range that `pip check` names. With NumPy 2, that is "numpy<2", or move to TensorFlow 2.18 or later.
    Where the message is about np.object, np.bool or np.typeDict, upgrade the package that uses it, or use "numpy<1.24", and up to
    TensorFlow 2.6 "numpy<1.20". Where it names an API version above the installed one, or something that only newer NumPy has,
    upgrade NumPy instead. If the version is right, uninstall NumPy until no copy is left, and install it again. In a notebook,
    restart the kernel after any install. If the traceback ends in another package, upgrade or rebuild that one. Unset a
    PYTHONPATH that brings another Python's packages.
  signs:
    - compiled using NumPy 1.x cannot be run in NumPy {numpy}
    - _ARRAY_API not found
    - module compiled against <API|ABI> version
    - "ValueError: numpy.<dtype|ndarray|ufunc> size changed"
    - was removed in the NumPy 2.0 release
    - module 'numpy' has no attribute '<object|bool|int|float|typeDict|dtypes|complex_>'
    - Unable to convert function return value to a Python type! The signature was () -> handle
    - initialization of _pywrap_checkpoint_reader raised unreported exception
    - No module named 'numpy.<core._multiarray_umath|exceptions>'
    - module 'numpy' has no attribute '<str|complex|bool8|float_|string_|_no_nep50_warning>'
    - initialization of _pywrap_ ... raised unreported exception
    - <Unable to avoid copy while creating an array as requested|numpy.dtype has the wrong size, try recompiling|numpy.ufunc has the wrong size>
    - cannot import name '<ComplexWarning|_validate_lengths|broadcast_to>' from 'numpy
    - cannot import name ... from 'numpy.<core|_core>
    - cannot import name 'c_einsum'
    - "'numpy._DTypeMeta' object is not subscriptable"
    - datasets/<imdb|reuters>.py ... ... Object arrays cannot be loaded when allow_pickle=False
    - built-in method __contains__ of dict object ... returned a result with an error set
    - "TypeError: Unable to convert function return value to a Python type!$"
    - downgrade to 'numpy<2' or try to upgrade the affected module
    - To support both 1.x and 2.x versions of NumPy
    - "'np.<object|bool|int|float|str>' was a deprecated alias for the builtin"
    - initialization of _internal failed without raising an exception
    - A module that was compiled using NumPy 1.x cannot be run
  warnings:
    - tensorflow<|-intel|-gpu|-cpu|-macos> {tf} <requires|has requirement> numpy ... have numpy {numpy}
    - numpy.<dtype|ndarray|ufunc> size changed, may indicate binary incompatibility. Expected
    - may indicate binary incompatibility. Expected {size} from C header

numpy-does-not-load:
  stage: import
  vague: true
  summary: >-
    TensorFlow, or a package beside it, cannot load NumPy's compiled part. Usually the installed NumPy is older or newer than the
    one that it was made for; or two copies of NumPy are mixed, or NumPy itself does not import.
  fix: >-
    Run `python -c "import numpy"`. If that works, install a NumPy from the range that `pip check` names: "numpy<2" up to
    TensorFlow 2.17, and a newer one if yours is older than the release. If it fails, uninstall NumPy until no copy is left,
    install it again, and activate a conda environment before you start Python.
  replaces: [windows-dll-load-failed]
  signs:
    - numpy.<core|_core>.<_multiarray_umath|multiarray|umath> failed to import
    - PyBfloat16_Type.tp_base != nullptr

legacy-keras-missing:
  kind_of: keras-3-unsupported
  stage: gpu
  anywhere: true
  summary: >-
    TF_USE_LEGACY_KERAS is set, by you or by a package such as transformers, and the package tf-keras that it asks for is not
    installed.
  fix: Install tf-keras of the same version as TensorFlow, or unset the variable.
  replaces: [keras-3-unsupported]
  signs:
    - has TF_USE_LEGACY_KERAS set to True, but you do not have the tf_keras

keras-3-unsupported:
  stage: gpu
  anywhere: true
  summary: >-
    The code, library or saved model uses something that the Keras in use does not have. Nearly always it was made for Keras 2,
    and meets the Keras 3 that TensorFlow 2.16 and later bring.
  fix: >-
    Install tf-keras of the same version as TensorFlow, and set TF_USE_LEGACY_KERAS=1 before TensorFlow is imported, so that
    tf.keras is Keras 2 again. Or stay on TensorFlow 2.15, or move the code to Keras 3; tensorflow.keras still has
    ImageDataGenerator. tensorflow-addons has ended, and needs TensorFlow 2.15 or older. Keras 3 loads a SavedModel's folder only
    through keras.layers.TFSMLayer; check the file's name and extension too.
  when: [keras_module_missing keras_3]
  replaces: [keras-version-mismatch]
  signs:
    - Your currently installed version of Keras is Keras 3
    - "<is not|not> <supported in|available with|available in|supported with|supported by> Keras 3"
    - Keras 3 only supports V3
    - "No module named '<tf_keras|keras.src.engine>'"
    - "module 'keras._tf_keras ... has no attribute"
    - A KerasTensor cannot be used as input to a TensorFlow function
    - "Only instances of 'keras.Layer' can be added to a Sequential model. Received: ... <tensorflow_hub|tf_keras|tensorflow_probability>"
    - "<Unrecognized keyword arguments passed to|Argument(s) not recognized:> ... '<groups|time_major|batch_input_shape|lr|input_length>':"
    - "Could not locate function '<mse|mae>'"
    - "The filename must end in '.weights.h5'"
    - "the filepath provided must end in '<.keras|.weights.h5>'"
    - "Invalid filepath extension for saving. Please add either a '.keras' extension"
    - "You must install 'tf_keras'"
    - has never been called and thus has no defined <input|output>.
    - fit() got an unexpected keyword argument '<workers|use_multiprocessing|max_queue_size>'
    - add_weight() got multiple values for argument 'shape'
    - You have tensorflow {tf} and this requires tf-keras package
    - "<Unrecognized keyword arguments passed to|Argument(s) not recognized:> ... '<decay|weights|dtype|seed|batch_size>':"
    - <Could not deserialize 'keras.metrics.mse' because it is not a KerasSaveable|The 'save_format' argument is deprecated in Keras 3|got an unexpected keyword argument 'save_format'|'Variable' object has no attribute '_distribute_strategy'>
    - "A KerasTensor is symbolic: it's a placeholder"
    - keras.src.backend.common.keras_tensor.KerasTensor' ... is not allowed
    - <Unknown layer|Could not locate class><:|> '<TFOpLambda|SlicingOpLambda>
    - "'<Sequential|Functional|Model>' object has no attribute '<_get_save_spec|output_names|_set_inputs|_is_compiled|reset_states>'"
    - "ReadVariableOp ... error: missing attribute 'value'"
    - "Argument 'name' must be a string and cannot contain character '/'"
    - Only instances of 'keras.Layer' can be added to a Sequential model.$
    - cannot import name 'ImageDataGenerator' from 'keras.preprocessing.image
    - its parent module keras.src.engine.<functional|sequential> cannot be imported
    - Could not locate class '<Functional|Sequential>'
    - "Unrecognized keyword arguments passed to ... '<fused|renorm|implementation|virtual_batch_size>':"

keras-model-too-new:
  stage: gpu
  anywhere: true
  summary: The model was saved by a newer Keras than the one that loads it.
  fix: Load it with the TensorFlow and Keras that saved it, or build the model in code and load only its weights.
  signs:
    - "Unrecognized keyword arguments: ['batch_shape'"
    - "Unknown dtype policy: 'DTypePolicy'"
    - "unexpected keyword argument 'ragged'"
    - "parent module keras.src.models.functional cannot be imported"
    - <Unrecognized keyword arguments|Keyword argument not understood:> ... '<quantization_config|optional|batch_shape|synchronized>'
    - "<Unknown layer: Functional|Unknown optimizer: Custom|'str' object has no attribute 'as_list'>"
    - Error when deserializing class 'InputLayer' using config=...'batch_shape'
    - Could not deserialize class 'Functional' because its parent module keras.src.models

private-keras-imported:
  kind_of: keras-version-mismatch
  stage: gpu
  anywhere: true
  summary: >-
    The code, or a package that it uses, imports tensorflow.python.keras. That is a private copy of Keras, which differs between
    releases, is stale from 2.6 on, and is broken from 2.13 on.
  fix: >-
    Import from tensorflow.keras instead. If a package does it, upgrade that package, or install the TensorFlow that it was
    written for. Before 1.4, there is no such module.
  replaces: [keras-version-mismatch, companion-version-mismatch, tensorflow-api-differs]
  signs:
    - module 'tensorflow.python.distribute.input_lib' has no attribute 'DistributedDatasetInterface'
    - cannot import name '{name:word}' from 'tensorflow.python.keras
    - No module named 'tensorflow.python.keras

keras-version-mismatch:
  stage: gpu
  anywhere: true
  summary: >-
    Keras lacks a name that is asked for, or does not work with this TensorFlow. Usually the installed Keras (or tf-keras) is from
    another time than TensorFlow, or than the code that imports it.
  fix: >-
    Up to TensorFlow 2.15, install the keras of the same version as tensorflow; `pip check` names it. From 2.16 on, tf-keras must
    have the version of TensorFlow, and tf-nightly needs tf-keras-nightly. Import from tensorflow.keras, and only its public
    names: the inner modules of keras move between releases. Or install the TensorFlow and Keras that the code was written for;
    with TensorFlow 1, that is Keras 2.3.1 or older. keras.ops needs Keras 3. Uninstall any keras-nightly beside keras, and check
    the import's spelling, and that no file of yours is named keras.py. A pickled model needs the Keras that saved it.
  when: [keras_module_missing]
  signs:
    - "module 'tensorflow<.compat.v2|._api.v2.compat.v2|>.__internal__<|.tracking|.distribute>' has no attribute"
    - "module 'tensorflow.python.framework.ops' has no attribute '_TensorLike'"
    - Another metric with the same name already exists
    - cannot import name 'dtensor' from 'tensorflow.compat.v2.experimental'
    - "No module named 'tensorflow.python.trackable'"
    - "Unknown initializer: GlorotUniform"
    - module 'tensorflow._api.v1.compat.v2<|.compat>' has no attribute
    - module 'tensorflow.python.keras.<backend|utils.generic_utils>' has no attribute
    - <register_loss_scale_wrapper() takes|Duplicate registrations for type 'experimentalOptimizer|Duplicate registrations for type 'optimizer>
    - No module named 'keras.src'
    - "Cannot register 2 metrics with the same name: /tensorflow/api/keras"
    - "'keras.utils.generic_utils' has no attribute 'populate_dict_with_module_objects'"
  replaces: [tensorflow-damaged, tensorflow-lacks-part, tensorflow-lacks-symbol]

saved-model-too-new:
  stage: gpu
  anywhere: true
  summary: >-
    The graph has attributes or versions of ops that this TensorFlow does not know. Nearly always it was saved by a newer release,
    or two releases are mixed in one process.
  fix: Load it with a TensorFlow at least as new as the one that saved it, or export it again with this one.
  signs:
    - NodeDef mentions attr '
    - GraphDef min consumer version

graph-inputs-wrong:
  kind_of: model-file-damaged
  stage: gpu
  anywhere: true
  summary: >-
    A node of the graph has other inputs than its op takes. Usually freezing or optimizing rewrote it wrongly; or it was saved by
    another release.
  fix: Export the graph again, in inference mode and without optimize_for_inference, with the TensorFlow that loads it.
  signs:
    - NodeDef expected inputs '' do not match

lite-op-unknown:
  kind_of: op-not-registered
  stage: gpu
  anywhere: true
  summary: >-
    This TensorFlow Lite interpreter does not have an op of the model, in that version. Either the model was converted by a newer
    release, or the op was not added to the program's resolver.
  fix: >-
    Use a runtime at least as new as the converter, or convert with the runtime's release. On a microcontroller, add the op to
    MicroMutableOpResolver, and raise its count.
  signs:
    - Didn't find op for builtin opcode

graph-too-old:
  kind_of: tensorflow-api-differs
  stage: gpu
  anywhere: true
  summary: The graph has an op that this TensorFlow has removed. It was made by an older release, or two releases are mixed.
  fix: >-
    Make the graph again with this release, or run it with the one that made it. Check that only one TensorFlow is on the path.
  signs:
    - is not available in GraphDef version

optimizer-not-restored:
  kind_of: keras-version-mismatch
  stage: gpu
  anywhere: true
  summary: >-
    A legacy optimizer meets code for the new ones. Keras 2.11 to 2.15 fall back to it on Apple silicon, and then cannot load it
    from a .keras file.
  fix: >-
    Load the model with compile=False, and compile it again. Or save it as .h5, or use the Keras that saved it, or a later one.
  signs:
    - "'<Adam|SGD|RMSprop>' object has no attribute 'build'"

optimizer-shared:
  kind_of: code-for-older-keras
  stage: gpu
  anywhere: true
  summary: >-
    From Keras 2.11 on, an optimizer works only on the variables that it was first used with, and this code gives it others.
  fix: >-
    Make one optimizer for each model, or call optimizer.build with all the variables first. Up to 2.15, those in
    tf.keras.optimizers.legacy also work.
  signs:
    - The optimizer cannot recognize variable
    - This optimizer can only be called for the variables it was originally built with

code-for-older-keras:
  stage: gpu
  anywhere: true
  summary: The code was written for an older Keras, and uses something that has since been changed or removed.
  fix: >-
    Install the TensorFlow and Keras that the project names in its requirements, or use a fork that was ported. The optimizers of
    before 2.11 are in tf.keras.optimizers.legacy; fit and predict replace fit_generator and predict_classes.
  signs:
    - "Could not build a TypeSpec for ... KerasTensor"
    - "'<Model|Sequential|Functional>' object has no attribute '<metrics_tensors|fit_generator|predict_generator|evaluate_generator|predict_classes|predict_proba|_make_predict_function|_get_distribution_strategy|_in_multi_worker_mode>'"
    - "'<Adam|SGD|RMSprop>' object has no attribute '<get_updates|lr|_set_hyper|_create_all_weights>'"
    - "decay is deprecated in the new Keras optimizer"
    - "<'Tensor'|'KerasTensor'> object has no attribute '_keras_shape'"
    - <Found unexpected instance while processing input tensors|Keras symbolic inputs/outputs do not implement|object has no attribute '_is_graph_network'|'Node' object has no attribute 'output_masks'>
    - Keyword argument not understood ... '<init|border_mode|subsample|W_regularizer|nb_filter|dim_ordering|output_dim>'
    - unexpected keyword argument '<nb_epoch|samples_per_epoch|show_accuracy|nb_val_samples>'
    - "'<Adam|SGD|RMSprop|AdamW>' object has no attribute '<_decayed_lr|get_gradients|minimize|_hyper>'"
    - Tensor conversion requested dtype int32 for Tensor with dtype float32 ... embedding

tflite-needs-flex-ops:
  stage: gpu
  anywhere: true
  summary: The TensorFlow Lite model uses ops of full TensorFlow, which this interpreter does not have.
  fix: Run it with tf.lite.Interpreter of the full `tensorflow` package instead of tflite-runtime, or link the Flex delegate.
  signs:
    - apply/link the Flex delegate before inference

coral-not-reachable:
  stage: gpu
  anywhere: true
  summary: >-
    TensorFlow Lite cannot open the Coral Edge TPU. It is not plugged in, powered or passed into the container, or its library or
    driver is missing.
  fix: >-
    Install libedgetpu (and for PCIe the gasket driver), join the group plugdev, and plug the device in again, with enough power.
    Give a container the USB bus or the apex device. Only one process can use it.
  signs:
    - Failed to load delegate from <libedgetpu|edgetpu.dll>

eager-and-graph-mixed:
  kind_of: code-for-tensorflow-1
  stage: gpu
  anywhere: true
  summary: The code mixes eager tensors with a graph in the manner of TensorFlow 1.
  fix: >-
    Call tf.compat.v1.disable_eager_execution() before anything is made, or not at all, and use tf.GradientTape instead of
    tf.gradients. Or run the code on the TensorFlow that it was written for.
  signs:
    - Attempting to capture an EagerTensor without building a function

code-for-tensorflow-1:
  stage: gpu
  anywhere: true
  summary: >-
    The code was written for TensorFlow 1, and uses something that the imported TensorFlow lacks. Nearly always that is because it
    is TensorFlow 2, which removed or moved it.
  fix: >-
    Use `import tensorflow.compat.v1 as tf` and call `tf.disable_v2_behavior()`, or convert the code with tf_upgrade_v2.
    tf.contrib is gone altogether (tf_slim has its slim part), so code that needs it needs TensorFlow 1.15 and Python 3.7. If the
    installed release is already a 1.x, it is too old for this name, or damaged, or hidden by a file of yours named tensorflow.py.
  signs:
    - "module 'tensorflow' has no attribute '<Session|InteractiveSession|placeholder|contrib|ConfigProto|GPUOptions|GraphDef|GraphKeys|gfile|app|flags|logging|log|Dimension>'"
    - "module 'tensorflow' has no attribute '<get_default_graph|reset_default_graph|get_variable|variable_scope|set_random_seed|random_normal|random_uniform|truncated_normal|to_float|py_func|python_io|assign|div|Summary|FixedLenFeature|placeholder_with_default>"
    - "No module named 'tensorflow.<contrib|examples>"
    - "module 'tensorflow<|_core>._api.v2.<train|nn|image|summary>' has no attribute '<AdamOptimizer|GradientDescentOptimizer|Optimizer|Saver|SessionRunHook|rnn_cell|dynamic_rnn|resize_images|resize_bilinear|FileWriter>"
    - tf.placeholder() is not compatible with eager execution
    - tf.gradients is not supported when eager execution is enabled
    - <The Session graph is empty|'get_session' is not available when using TensorFlow 2|'set_session' is not available when using TensorFlow 2>
    - module 'tensorflow<|_core>.compat.v1' has no attribute 'contrib'
    - cannot import name 'contrib' from 'tensorflow
    - should be a function when eager execution is enabled
    - module 'tensorflow' has no attribute '<trainable_variables|get_collection|add_to_collection|sparse_placeholder|to_int32|to_int64|rsqrt|ceil|log1p|check_numerics|decode_raw|read_file|parse_single_example|VarLenFeature|RunOptions|NodeDef|truncated_normal_initializer|initialize_all_variables|VERSION>'
    - <eval is not supported when eager execution is enabled|Input pipelines based on Queues are not supported when eager|Readers are not supported when eager execution>
    - "AttributeError: 'int' object has no attribute 'value'"
    - No module named <contrib|examples.tutorials>

code-for-tensorflow-2:
  kind_of: tensorflow-api-differs
  stage: gpu
  anywhere: true
  summary: >-
    The installed TensorFlow is a 1.x release that lacks a name which the code, or a package that it imports, uses. Usually that
    was written for a later release.
  fix: >-
    Install the TensorFlow that the project names in its requirements, or the versions of its packages that were made for this
    release.
  signs:
    - module 'tensorflow<|_core>._api.v1 ... has no attribute

estimator-removed:
  stage: gpu
  anywhere: true
  summary: >-
    This TensorFlow has no tf.estimator, which the code uses. 2.16 removed it. An older release lacks it where the package
    tensorflow-estimator is missing, or is of another version.
  fix: >-
    Use TensorFlow 2.15 with Python 3.11 or older, or move the code to Keras. With an older release, install the
    tensorflow-estimator of the same version. tensorflow-hub no longer needs it from 0.16 on.
  signs:
    - "module 'tensorflow<|.compat.v1|._api.v2.compat.v1>' has no attribute 'estimator'"
    - "cannot import name 'estimator' from 'tensorflow"
    - No module named 'tensorflow.python.estimator
    - module 'tensorflow_hub.tf_v1' has no attribute 'estimator'

file-system-absent:
  kind_of: input-file-not-found
  stage: gpu
  anywhere: true
  summary: >-
    This TensorFlow cannot reach that kind of path. Builds for Windows, and some others, have no gs://, and a remote TPU reads
    nothing else.
  fix: >-
    Copy the files and give a local path, or use the official wheel on Linux or in WSL2. For TensorFlow Datasets, pass
    try_gcs=False, and upgrade it. For a TPU, put the data and the checkpoints into a bucket.
  signs:
    - File system scheme '<gs|[local]>' not implemented

tensorflow-io-mismatch:
  kind_of: companion-version-mismatch
  stage: gpu
  anywhere: true
  summary: >-
    TensorFlow lacks a file system or a library that tensorflow-io provides. Usually that package is missing or not imported, or
    is for another release or platform: each of its releases is built for one TensorFlow release.
  fix: >-
    Install the tensorflow-io that the table in its README gives for this TensorFlow, and import tensorflow_io before you use it.
  signs:
    - "NotImplementedError: unable to open file: libtensorflow_io"
    - File system scheme '<s3|hdfs|az>' not implemented
  warnings:
    - unable to load libtensorflow_io
    - file system plugins are not loaded

forests-op-missing:
  kind_of: companion-version-mismatch
  stage: gpu
  anywhere: true
  summary: >-
    TensorFlow Decision Forests, which tensorflowjs imports too, cannot load its ops. It has none for Windows or for Linux on ARM,
    and each of its releases is built for one TensorFlow release.
  fix: >-
    Install the tensorflow-decision-forests that its table of versions gives for this TensorFlow, both with pip. On Windows, use
    WSL2 or Colab; on ARM, an x86-64 machine.
  replaces: [custom-op-does-not-load, custom-op-abi-mismatch, custom-op-symbol-undefined]
  vague: true
  signs:
    - Failure to load the <inference.so|training.so|> custom c++ tensorflow ops

transformers-drops-tensorflow:
  kind_of: companion-version-mismatch
  stage: gpu
  anywhere: true
  summary: >-
    transformers does not offer this TensorFlow class. Version 5 has dropped them all, and earlier ones offer them only where they
    find TensorFlow.
  fix: >-
    Install "transformers<5" with TensorFlow and tf-keras, and start Python again. Or use the PyTorch class, whose name has no TF.
    TFTrainer went earlier: use model.fit.
  signs:
    - cannot import name 'TF{name:word}' from 'transformers'

tensorboard-installed-twice:
  kind_of: package-record-damaged
  stage: gpu
  anywhere: true
  summary: >-
    TensorBoard finds one of its plugins twice. Two TensorBoard packages are installed, or an uninstall left one's metadata
    behind.
  fix: >-
    Uninstall tensorboard and tb-nightly, delete the folders in site-packages whose names start with ~ensorboard or -ensorboard,
    and install one.
  signs:
    - Duplicate plugins for name

companion-version-mismatch:
  stage: gpu
  anywhere: true
  summary: >-
    A package that uses TensorFlow, or a part of TensorFlow itself, is from another release than the rest.
  fix: >-
    Install the version of that package that was released with this TensorFlow, or the TensorFlow that it asks for; `pip check`
    lists the ranges that are not met. If the traceback stays inside TensorFlow, uninstall every tensorflow and tf-nightly
    package, and install one. Check too that no file of yours is named tensorflow.py.
  replaces: [tensorflow-damaged, tensorflow-lacks-part, tensorflow-lacks-symbol, estimator-removed]
  signs:
    - "This version of TensorFlow <Probability|Hub|Agents|Datasets> requires TensorFlow"
    - No module named 'tensorflow.python.<training.tracking|types|eager.polymorphic_function|checkpoint|layers>
    - cannot import name ... from 'tensorflow.python.<framework|util|ops|eager|training|data|platform|compiler>
    - cannot import name 'keras_export'
    - <No module named 'tensorflow_core.|No module named 'tensorflow_estimator.|module 'tensorflow_estimator.|module 'tensorflow_core.compat.v1' has no attribute 'estimator'>
    - cannot import name ... from '<tensorflow_estimator|tensorboard>
    - This version of TensorFlow Addons requires
    - cannot import name 'tf2'
    - "Invalid name: Addons"
  warnings:
    - Tensorflow Addons supports using Python ops for all Tensorflow versions
    - <requires|has requirement> tensorflow ... <but you have|but you'll have> tensorflow
  when:
    - estimator-removed tf<2.16

windows-lacks-module:
  kind_of: python-package-mismatch
  stage: import
  anywhere: true
  summary: A package imports one of Python's own modules that exists only on Linux and macOS. There is nothing to install.
  fix: >-
    Take another version of the package that the traceback ends in (for tensorflow-datasets, 4.9.2 or the newest), or use WSL2.
  signs:
    - No module named '<resource|fcntl|termios|pwd|grp>'

wrapt-too-new:
  kind_of: python-package-mismatch
  stage: import
  anywhere: true
  summary: TensorFlow's tracking of dictionaries does not work with the compiled part of wrapt 1.15 and later.
  fix: Set WRAPT_DISABLE_EXTENSIONS to true. Before Python 3.12, wrapt 1.14.1 works too.
  signs:
    - this __dict__ descriptor does not support '_DictWrapper' objects

python-package-mismatch:
  stage: import
  summary: >-
    A package that TensorFlow uses is missing, or is of a version that does not suit TensorFlow or this Python.
  fix: >-
    Run `pip check`, and install the versions that it asks for, or upgrade the package that the traceback ends in. Up to
    TensorFlow 2.4, use "h5py<3". With an old OpenSSL, use "urllib3<2". For an HDF5 of another version, install h5py again, from
    the same source as HDF5. Python 3.12 and later need setuptools for distutils. A new environment with one `pip install` of
    everything avoids such mixes. An old six or setuptools from the system can hide the one that pip installed.
  when: [dependency_missing importing !bazel]
  signs:
    - "cannot import name ... from 'typing_extensions'"
    - "hdf5_format.py ... ... 'str' object has no attribute 'decode'"
    - "<model_config|attrs['keras_version']>.decode('utf<-|>8')<)|> AttributeError: 'str' object has no attribute 'decode'"
    - "<jaxlib is version|jaxlib version> ... <requires version|is newer than and incompatible>"
    - "module 'jax' has no attribute 'xla_computation'"
    - "cannot import name 'xla_computation' from 'jax'"
    - module '<six|h5py|wrapt|absl.logging|absl.flags|typing_extensions|flatbuffers|optree|jax|jaxlib|google.auth>' has no attribute
    - <cannot import name 'collections_abc'|No module named 'six.moves|module 'pandas' has no attribute 'computation'|module 'enum' has no attribute 'IntFlag'>
    - "<module 'lib' has no attribute 'X509_V_FLAG|module 'lib' has no attribute 'OpenSSL_add_all|ImportError: urllib3 v2>"
    - <HDF5 library version mismatched error|' requires h5py|DLL load failed while importing defs>
    - "'h5py.h5.H5PYConfig' has no attribute"
    - partially initialized module 'charset_normalizer' has no attribute
    - cannot import name '<soft_unicode|url_quote|parse_rule|Markup>' from '<markupsafe|werkzeug|jinja2>
    - h5py ... DLL load failed while importing <_errors|h5>
    - type object 'NewBase' has no attribute 'is_abstract'
    - register_loader_type(importlib_bootstrap.SourceFileLoader
    - "DistributionNotFound: The ' ... is required by <tensorflow|tensorboard>"
    - ".decode('utf<-|>8') ... AttributeError: 'str' object has no attribute 'decode'"
  warnings:
    - "tensorflow<|-intel|-gpu|-cpu|-macos> {tf} <requires|has requirement> <typing|keras|tensorboard|ml|gast|h5py|grpcio|absl|six|wrapt|flatbuffers> ... <but you have|but you'll have>"
    - "<module 'gast' has no attribute|Bad argument number for Name: 3, expecting 4>"
    - <tensorflow|tensorboard|tensorflow-gpu> {version} <requires|has requirement> <scipy|setuptools|tensorflow-estimator|markdown|werkzeug|google-auth|opt-einsum|termcolor> ... <but you have|but you'll have>

native-module-not-found:
  stage: import
  vague: true
  summary: >-
    Python cannot import TensorFlow's native module. Either it runs inside TensorFlow's source tree, or an earlier import in this
    session failed and left half of the package behind, or the wheel is for another system or Python, or a packer such as
    PyInstaller left it out.
  fix: >-
    Leave the source tree, start Python or the notebook's kernel again, and give the error of the first import to `tfwheels
    explain`. On Windows, install the Visual C++ Redistributable, and for an old tensorflow-gpu its CUDA and cuDNN. Otherwise
    uninstall it, and let pip choose the wheel. For PyInstaller, upgrade it and its hooks.
  signs:
    - cannot import name <'|>pywrap_tensorflow
  when:
    - native_module_missing !windows !import_failed

protos-not-compiled:
  stage: import
  anywhere: true
  summary: The project's .proto files have not been compiled into Python modules.
  fix: >-
    Run protoc on them as its install guide says; for the Object Detection API, `protoc object_detection/protos/*.proto
    --python_out=.` in the research folder.
  signs:
    - _pb2' from 'object_detection.protos'
    - "from object_detection.protos import {name:word} ImportError: cannot import name"

import-miswritten:
  kind_of: tensorflow-api-differs
  stage: import
  summary: The code imports a name `tf` from TensorFlow, which has none.
  fix: Write `import tensorflow as tf`.
  replaces: [tensorflow-api-differs]
  signs:
    - cannot import name <'tf'|tf>$
    - cannot import name 'tf' from 'tensorflow'

short-name-undefined:
  kind_of: tensorflow-api-differs
  stage: gpu
  anywhere: true
  summary: The name `tf` is not defined. The import did not run or failed, or a saved model's Lambda layer uses that name.
  fix: >-
    Run `import tensorflow as tf` first, and mend any error that it gives. For a model, pass custom_objects={'tf': tf} to
    load_model.
  signs:
    - "NameError: <global |>name 'tf' is not defined"

standard-module-shadowed:
  stage: import
  summary: A file of yours has the name of one of Python's own modules, and is imported in its place.
  fix: Rename the file that the message names, and delete the __pycache__ folder beside it.
  signs:
    - cannot import name '<randbits|Random|SystemRandom>' from '<secrets|random>'
    - module '<random|numbers|copy|logging|code|signal|token|tokenize|string|select|platform|queue|html|email|json>' has no attribute '<Integral|Number|Random|copy|deepcopy|getLogger|InteractiveConsole|SIGINT|Name|open|ascii_letters|system|Queue>'

variable-not-initialized:
  stage: gpu
  anywhere: true
  vague: true
  summary: >-
    A variable or a tensor is used in a session that does not hold its value. The initializer did not run after the variable was
    made, or the model is used in another session, graph or thread than it was loaded in.
  fix: >-
    Run the global and the local variables' initializers after the graph is complete. With Keras on TensorFlow 1, keep the session
    and the graph in which the model was loaded, and enter both in each thread. If the code is not yours, use the release that it
    was written for.
  signs:
    - Attempting to use uninitialized value
    - This could mean that the variable <was uninitialized|has been deleted or was uninitialized>
    - is not an element of this graph

code-needs-eager-execution:
  stage: gpu
  anywhere: true
  vague: true
  summary: >-
    The code asks for a tensor's value while TensorFlow builds a graph: in TensorFlow 1, or inside tf.function, Dataset.map or a
    Keras model.
  fix: >-
    Use TensorFlow's own ops there (tf.cond, tf.py_function), or pass run_eagerly=True to model.compile. If the code is from
    another time, use the TensorFlow and Keras that it was written for. Do not call NumPy on a tensor there; a loss that needs a
    model's input goes into add_loss. In an LSTM or GRU of TensorFlow up to 2.6, install "numpy<1.20".
  signs:
    - "'<Tensor|SymbolicTensor|KerasTensor>' object has no attribute 'numpy'"
    - "OperatorNotAllowedInGraphError:"
    - Using a 'tf.Tensor' as a Python 'bool' is not allowed
    - len is not well defined for <a |>symbolic Tensor
    - Cannot convert a symbolic <Tensor|tf.Tensor|Keras input/output> ... to a numpy array

project-wants-other-tensorflow:
  kind_of: tensorflow-api-differs
  stage: gpu
  anywhere: true
  vague: true
  summary: The program checks TensorFlow's version, and does not accept the installed one.
  fix: >-
    Install the release that the message or the project's requirements name, for the Python that runs, or a version of the program
    that was made for this one.
  signs:
    - "Error: <TensorFlow|TF> version must"
    - Please <upgrade|update> your tensorflow <installation|version> to
    - "Error: ... requires TensorFlow <version|>{least}"
    - "Error: ... requires TensorFlow <version|> >="
    - <Please use TensorFlow version|Unsupported TensorFlow version>

tensorboard-finds-part-of-tensorflow:
  kind_of: tensorflow-api-differs
  stage: gpu
  anywhere: true
  summary: >-
    The imported `tensorflow` has no tf.io. Usually TensorBoard, as under PyTorch, takes an empty folder that an uninstall left
    behind for TensorFlow; or the two are of different times, or TensorFlow is older than 1.12.
  fix: >-
    Delete any tensorflow folder that is left in site-packages or beside your script, or install TensorFlow again. Upgrade
    tensorboard, or install the one of TensorFlow's version.
  replaces: [tensorflow-api-differs]
  signs:
    - module 'tensorflow' has no attribute 'io'

pytorch-meets-tensorflow:
  kind_of: tensorflow-api-differs
  stage: gpu
  anywhere: true
  summary: >-
    An old PyTorch's add_embedding calls a function that only TensorBoard's stand-in for TensorFlow has, and fails where
    TensorFlow is installed.
  fix: Upgrade PyTorch, or uninstall TensorFlow.
  signs:
    - gfile' has no attribute 'get_filesystem'

tensorflow-api-differs:
  stage: gpu
  anywhere: true
  vague: true
  summary: >-
    The code uses a name that the installed TensorFlow or Keras does not have. Most likely it was written for another release,
    older or newer; or the name is misspelt, or the installation is damaged or hidden.
  fix: >-
    Check the spelling. Install the release that the project names in its requirements, or the one of its time, or update the
    code. Many names of TensorFlow 1 are still there under tf.compat.v1. If every release has that name, a file of yours is named
    tensorflow.py, or the installation is damaged: install it again. If the traceback mixes your home folder's packages with
    others, set PYTHONNOUSERSITE to 1. If it ends in another package, such as tf-slim, upgrade that.
  signs:
    - "module '<tensorflow|keras|tensorflow_core>' has no attribute"
    - "module '<tensorflow|keras|tensorflow_core>.{module:word}' has no attribute"
    - "No module named '<tensorflow|keras>.{module:word}'"
    - "cannot import name '{name:word}' from '<tensorflow|keras><'|.>"
    - <softmax|reduce_sum|reduce_mean|reduce_max|reduce_sum_v2|dropout|dropout_v2|l2_normalize>() got an unexpected keyword argument
    - "'module' object has no attribute '<mul|sub|neg|pack|unpack|select|scalar_summary|histogram_summary|merge_all_summaries|rnn_cell|SummaryWriter|global_variables_initializer|keras|batch_matmul>'"
    - Expected int32, got list containing Tensors of type '_Message'
    - Only call '<softmax|sigmoid|sparse_softmax>_cross_entropy_with_logits' with named arguments
    - has no attribute 'load_op_library'

keras-cannot-import-tensorflow:
  kind_of: tensorflow-lacks-part
  stage: import
  vague: true
  summary: >-
    Keras cannot import TensorFlow, or a part of it. Either TensorFlow is older than this Keras needs, or it is not installed, or
    its own import fails.
  fix: >-
    Run `python -c "import tensorflow"`, and mend any error that it gives. If that works, upgrade TensorFlow, or install the Keras
    of its time; with TensorFlow 1, that is Keras 2.3.1 or older.
  replaces: [project-wants-other-tensorflow]
  signs:
    - Keras requires TensorFlow {least} or higher

tensorflow-cannot-import-keras:
  kind_of: tensorflow-lacks-part
  stage: import
  vague: true
  summary: >-
    TensorFlow cannot import Keras. Either Keras is not installed, or is of another version than TensorFlow asks for, or its own
    import fails.
  fix: >-
    Run `python -c "import keras"`, and mend any error that it gives. Install the keras that `pip check` names; with
    TF_USE_LEGACY_KERAS set, or tf.compat.v1, install tf-keras of TensorFlow's version.
  signs:
    - Keras cannot be imported. Check that it is installed
    - "<lazy_loader.py|_tfll_keras_version> ... ... RecursionError: maximum recursion depth"

library-missing-at-import:
  kind_of: system-library-missing
  stage: import
  vague: true
  summary: A program or an import needs [[{library}||a library]], which is not installed or not on the search path for libraries.
  fix: >-
    Install the package that has it. In a conda environment, it may be in the environment's lib folder, off the search path. On
    Linux, LLVM's own downloads need libtinfo5, and Bazel's Python needs libcrypt.so.1 (libxcrypt-compat).
  signs:
    - "ImportError: {library:lib}: cannot open shared object file"
    - "ImportError: dlopen( ... Library not loaded: /<usr/local|opt>/"
    - "error while loading shared libraries: lib<ssl|crypt|ffi|z.|tinfo|gomp|mpi|xml2|ncurses>"

import-fails:
  stage: import
  vague: true
  summary: The import fails for a reason that we do not know.
  fix: Run the import to see all of its output.
