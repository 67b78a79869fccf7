# Short logs that we composed around the programs' messages. The causes are model-labelled.
data and code:
  - cause: data-is-not-numbers
    log: |
      ValueError: Failed to convert a NumPy array to a Tensor (Unsupported object type float).
  - cause: image-file-unreadable
    log: |
      InvalidArgumentError: Unknown image file format. One of JPEG, PNG, GIF, BMP required.
  - cause: dataset-too-short
    log: |
      WARNING:tensorflow:Your input ran out of data; interrupting training.
  - cause: no-gradients
    log: |
      ValueError: No gradients provided for any variable: ['dense/kernel:0']
  - cause: graph-built-twice
    log: |
      ValueError: Variable a/w already exists, disallowed. Did you mean to set reuse=True?
  - cause: placeholder-not-fed
    log: |
      InvalidArgumentError: You must feed a value for placeholder tensor 'x'
  - cause: flags-clash
    log: |
      UnrecognizedFlagError: Unknown command line flag 'f'
  - cause: graph-too-large
    log: |
      ValueError: Cannot create a tensor proto whose content is larger than 2GB.
  - cause: lambda-layer-refused
    log: |
      ValueError: Requested the deserialization of a Lambda layer with a Python `lambda` inside it.
  - cause: model-file-not-found
    says: ["numbered folder"]
    log: |
      No versions of servable a found under base path /models/a
