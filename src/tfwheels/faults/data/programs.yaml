# Faults of the program's own data and code, and not of the installation. docs/faults.md describes the fields.

convolution-channels-differ:
  kind_of: input-does-not-fit
  stage: gpu
  anywhere: true
  summary: >-
    A convolution's input has more channels than its filter, which TensorFlow takes for a grouped convolution and cannot run on
    the CPU. Usually colour images were given to a model for grey ones.
  fix: >-
    Make the model's input shape and the images' color_mode agree. A layer that really has groups needs a GPU, or a later
    TensorFlow.
  signs:
    - does not support grouped convolutions

data-is-not-numbers:
  stage: gpu
  anywhere: true
  summary: The data cannot become a tensor of numbers. Usually it holds text or missing values, or rows of different lengths.
  fix: >-
    Encode text and labels as numbers, fill missing values, pad the rows to one length, and convert the rest with
    numpy.asarray(data).astype('float32'). If the data is fine, NumPy may be too new for this TensorFlow.
  signs:
    - <Failed to convert a NumPy array to a Tensor|Cast string to float is not supported|Failed to find data adapter that can handle input>

image-file-unreadable:
  stage: gpu
  anywhere: true
  summary: A file of the dataset is damaged, or is not an image of a format that TensorFlow reads, whatever its name says.
  fix: >-
    Decode each file with tf.io.decode_image, and remove or convert those that fail. Look for hidden files, and for WebP images
    named .jpg.
  signs:
    - <Unknown image file format. One of JPEG|Invalid JPEG data or crop window|jpeg::Uncompress failed|Expected image (JPEG, PNG, or GIF)>

dataset-too-short:
  stage: gpu
  anywhere: true
  severity: warning
  summary: The dataset ended before the steps that fit() was asked for, or Keras does not know its length.
  fix: Leave steps_per_epoch and validation_steps out, or set them to the number of batches, or call repeat() on the dataset.
  signs:
    - Your input ran out of data; interrupting training

no-gradients:
  stage: gpu
  anywhere: true
  summary: >-
    The loss does not depend on the variables through ops that have gradients. Usually fit() got no labels, or the loss uses
    argmax, rounding or NumPy, or is computed outside the tape.
  fix: >-
    Give fit() the labels, and compute the model's output and the loss inside the GradientTape, with TensorFlow's differentiable
    ops only.
  signs:
    - No gradients provided for any variable

graph-built-twice:
  stage: gpu
  anywhere: true
  summary: The graph already has a variable of this name. Usually the code that builds the model ran twice, as in a notebook.
  fix: >-
    Call tf.compat.v1.reset_default_graph() first, or restart the kernel. To share the variable, pass reuse=tf.AUTO_REUSE to its
    scope.
  signs:
    - already exists, disallowed. Did you mean to set reuse

placeholder-not-fed:
  stage: gpu
  anywhere: true
  vague: true
  summary: >-
    A placeholder got no value. The call leaves it out of feed_dict, or the graph still holds the placeholders and summaries of an
    earlier model.
  fix: Feed every placeholder that the result depends on. In a notebook, reset the graph or restart the kernel.
  signs:
    - You must feed a value for placeholder tensor

flags-clash:
  stage: gpu
  anywhere: true
  summary: >-
    Abseil's flags reject a flag that is not defined, or is defined twice. In a notebook, the kernel passes its own -f, and a cell
    that runs again defines its flags again.
  fix: >-
    Check the flag's spelling, and define each flag once; restart a notebook's kernel. Parse with FLAGS(sys.argv, known_only=True)
    to pass over the others.
  signs:
    - "<UnrecognizedFlagError: Unknown command line flag|DuplicateFlagError: The flag>"

graph-too-large:
  stage: gpu
  anywhere: true
  summary: >-
    A graph, or one constant in it, is larger than the 2 GB that protobuf allows. Usually a whole dataset or embedding was made a
    constant, or ops are added in a loop.
  fix: >-
    Feed large arrays through a generator, files or a placeholder, keep large weights in variables, and build the graph once,
    outside any loop.
  signs:
    - <exceeds maximum protobuf size of 2GB|exceeded maximum protobuf size of 2GB|tensor proto whose content is larger than 2GB|GraphDef cannot be larger than 2GB>

lambda-layer-refused:
  stage: gpu
  anywhere: true
  summary: The saved model holds Python code in a Lambda layer, which Keras does not load by default.
  fix: If you trust the file, pass safe_mode=False to load_model. Better, replace the Lambda with a layer class of your own.
  signs:
    - Requested the deserialization of a <|'>Lambda<|'> layer
