# Faults of Keras models, and of the files that hold them. docs/faults.md describes the fields.

keras-called-from-thread:
  kind_of: keras-version-mismatch
  stage: gpu
  anywhere: true
  summary: >-
    Keras 2.3 does not work when it is called from another thread than the one that imported it, as in Flask, Streamlit or Qt.
  fix: Import from tensorflow.keras instead, or install Keras 2.2.5, or run the server without threads.
  signs:
    - "'_thread._local' object has no attribute 'value'"

keras-packages-mixed:
  kind_of: keras-version-mismatch
  stage: gpu
  anywhere: true
  summary: >-
    Keras was given an object that it does not take for one of its own. Usually the code mixes two Keras packages (keras,
    tf.keras, tf_keras or tensorflow.python.keras); or it passes a class, a tensor or a subclassed model where an instance, a
    layer or a functional model is needed.
  fix: >-
    Import the layers, the model and the optimizer from the same one, and never from tensorflow.python.keras. From TensorFlow 2.16
    on, a library that uses tf_keras needs your code to use it too: install tf-keras, and set TF_USE_LEGACY_KERAS=1 before the
    first import. A library that imports keras itself, as keras-tuner does, needs that variable unset. If the message shows a
    class, add the parentheses, as in Adam(). To quantize or prune, pass a layer, or a sequential or functional model.
  signs:
    - Could not interpret <optimizer|loss function|loss|metric function|initializer|regularizer> identifier ... <keras.|tensorflow.python.>
    - "The added layer must be an instance of class Layer. <Found|Received>: ... keras."
    - Output tensors to a Model must be the output of a <TensorFlow|Keras> 'Layer' ... keras
    - "valid Keras Model instance. Received: ... tf_keras"
    - <'to_quantize' can only either be a|'to_annotate' can only be a|'prune_low_magnitude' can only prune an object of>
    - "optimizer must be an instance of ... but got: ... keras."

model-needs-custom-objects:
  stage: gpu
  anywhere: true
  vague: true
  summary: >-
    The saved model has a layer or a function that this Keras does not know. It is your own or a library's, or it is from another
    Keras version.
  fix: >-
    Import what defines it, and pass it to load_model in custom_objects; for a loss or a metric, compile=False also works. If the
    name is one of Keras's own, load the model with the Keras version that saved it.
  signs:
    - "ValueError: Unknown <layer|loss function|metric function|activation function|optimizer|initializer|regularizer|constraint>:"
    - Could not locate <class|function> '

model-from-other-python:
  stage: gpu
  anywhere: true
  summary: The saved model holds a Lambda layer's bytecode, which only the Python version that saved it can read.
  fix: Load it with that Python, or build the model in code and load only its weights.
  replaces: [bytecode-unreadable]
  when:
    - bytecode_refused model_loading|lambda_loading

bytecode-unreadable:
  stage: gpu
  anywhere: true
  summary: >-
    Python cannot read stored bytecode. Either a saved model has a Lambda layer from another Python version, or a .pyc file is
    damaged.
  fix: >-
    Load a model with the Python that saved it, or build it in code and load only its weights. If this happens in an import,
    delete the package's __pycache__ folders, or install it again.
  when:
    - bytecode_refused

model-file-damaged:
  stage: gpu
  anywhere: true
  summary: >-
    The model's or the dataset's file is cut short, or is not of the format that the code expects. Often it is a broken download
    or a Git LFS pointer; a graph of more than 2 GB cannot be read either.
  fix: >-
    Check its size, and download it again (with `git lfs pull`, or after deleting its copy in ~/.keras or tfhub_modules). Give a
    checkpoint's name without .index or .data, and load each format with its own function. A .keras file needs a Keras as new as
    the one that saved it, and compressed TFRecords need compression_type.
  signs:
    - "<file signature not found|truncated file: eof|not an sstable (bad magic number)|contains neither 'saved_model.pb' nor|Model provided has model identifier>"
    - "DecodeError: <Error parsing message|Truncated message|Wrong wire type>"
    - <corrupted|truncated> record at {offset}

keras-file-unusable:
  kind_of: model-file-not-found
  stage: gpu
  anywhere: true
  summary: >-
    Keras finds no .keras archive at this path. Either no file is there, or it is no zip: a cut download, a Git LFS pointer, or
    HDF5 that an older Keras saved under that name.
  fix: >-
    Check the path from the folder in which the program runs, and the file's size. Rename a file that Keras 2.12 or older saved to
    .h5.
  signs:
    - Please ensure the file is an accessible '.keras' zip file

model-file-not-found:
  stage: gpu
  anywhere: true
  summary: TensorFlow finds no model or checkpoint that it can read at the path that the program gives.
  fix: >-
    Check the path from the folder in which the program runs. A SavedModel's path is the folder that holds saved_model.pb, and a
    checkpoint's is the name before .index. For TensorFlow Hub, delete the model's folder in tfhub_modules. TensorFlow Serving
    wants a numbered folder (1/saved_model.pb), mounted by its absolute path. An .h5 file that is there needs h5py, and must be
    whole.
  signs:
    - <SavedModel file does not exist at|Failed to find any matching files for|is not a valid checkpoint|No file or directory found at>
    - No versions of servable ... found under base path
    - "Unable to <synchronously |>open file (unable to open file: name = ... errno = 2"

weights-do-not-fit-model:
  stage: gpu
  anywhere: true
  vague: true
  summary: >-
    The saved weights do not fit the model that the code builds. The configuration differs, such as the number of classes, or the
    weights are from another version of the code or of Keras.
  fix: >-
    Build the model with the settings, code and versions that saved the weights. To train afresh, use an empty folder for
    checkpoints; to fine-tune, leave out the layers that differ.
  signs:
    - Key {name:text} not found in checkpoint
    - Assign requires shapes of both tensors to match
    - You are trying to load a weight file containing
    - Layer count mismatch when loading weights

output-path-unusable:
  stage: gpu
  anywhere: true
  vague: true
  summary: >-
    TensorFlow cannot make a folder or a file. The folder does not exist, or it may not write there, or, on Windows, the path has
    letters outside ASCII, mixed slashes or more than 260 characters.
  fix: >-
    Use a short path with only ASCII letters, in a folder that you may write to. Build it with os.path.join, and check that no
    file has the folder's name. Make the folder first. On Windows, close programs that hold the file open, such as TensorBoard or
    a sync client. If the error comes from starting a program, shorten its command line.
  signs:
    - "FailedPreconditionError: ... is not a directory"
    - "Failed to create a <directory|NewWriteableFile>:"
    - Unable to <synchronously |>create file (unable to open file
    - "Failed to rename: ... <Access is denied|Input/output error|being used by another process>"
    - "[WinError 206]"
