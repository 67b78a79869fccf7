# Messages that worry people and mean nothing. Signs are in the notation of signs.py.
duplicate-factory:
  what: '"Unable to register ... factory"'
  why: the wheel registers its own plugins twice
  signs:
    - Unable to register <cuDNN|cuFFT|cuBLAS> factory
    - computation placer already registered
    - Attempting to register factory for plugin <cuDNN|cuFFT|cuBLAS> when one has already been registered
tensorrt:
  what: the TensorRT warning
  why: only TF-TRT conversion needs it
  signs:
    - TF-TRT Warning
    - Cannot dlopen some TensorRT libraries
    - Could not load dynamic library 'libnvinfer
numa:
  what: the NUMA messages
  why: desktops and WSL report no NUMA node
  signs:
    - NUMA node read from SysFS had negative value
    - could not open file to read NUMA node
    - Could not identify NUMA node of
cpu-features:
  what: the note on CPU instructions
  why: the wheel runs on older processors too
  signs:
    - This TensorFlow binary is optimized
    - Your CPU supports instructions that this TensorFlow binary was not compiled to use
    - The TensorFlow library wasn't compiled to use
onednn:
  what: the oneDNN note
  why: it only changes the order of rounding
  signs:
    - oneDNN custom operations are on
absl:
  what: '"All log messages before absl::InitializeLog()"'
  why: it only says where messages go
  signs:
    - All log messages before absl::InitializeLog() is called
xla-notes:
  what: XLA's notes on its own work
  why: compilation goes on
  signs:
    - is not a recognized feature for this target (ignoring feature)
    - Not creating XLA devices, tf_xla_enable_xla_devices not set
    - "ptxas warning : Registers are spilled to local memory"
    - Skipping the delay kernel, measurement accuracy will be reduced
    - disabling MLIR crash reproducer
    - None of the MLIR optimization passes are enabled
    - which is older than the <ptxas|PTX compiler> ... disabling parallel compilation
end-of-data:
  what: '"End of sequence"'
  why: a dataset was read to its end
  signs:
    - "Local rendezvous is aborting with status: OUT_OF_RANGE: End of sequence"
    - "StartAbort Out of range: End of sequence"
    - "OP_REQUIRES failed at iterator_ops.cc:{row} : Out of range: End of sequence"
deprecation:
  what: the notes on deprecated functions
  why: they still work
  signs:
    - is deprecated and will be removed in a future version
    - is deprecated. Please use tf.compat.v1
autotuning:
  what: XLA's notes on slow compilation
  why: it only takes longer
  signs:
    - Trying algorithm ... is taking a while
    - Constant folding an instruction is taking
    - "Delay kernel timed out: measured time has sub-optimal accuracy"
    - "slow_operation_alarm.cc:{row}]"
optimizer-skipped:
  what: the note that a graph optimizer failed
  why: the graph runs without that optimization
  signs:
    - "meta_optimizer.cc:{row}] <layout|remapper|model_pruner|function_optimizer|arithmetic_optimizer> failed"
placeholder-note:
  what: '"Executor start aborting"'
  why: it is a debugging message, as it says
  signs:
    - "(DEBUG INFO) Executor start aborting (this does not indicate an error"
cpu-frequency:
  what: the note on the CPU's frequency
  why: only the profiler uses it
  signs:
    - "<Failed to get CPU frequency|Failed to find bogomips>"
cloud-login:
  what: the note on Google's bearer token
  why: public files need none
  fix: If the program hangs at this point, set NO_GCE_CHECK to true, and check that Google Cloud Storage can be reached.
  signs:
    - All attempts to get a Google authentication bearer token failed
wsl-link:
  what: '"libcuda.so.1 is not a symbolic link"'
  why: WSL provides copies where Linux has links
  signs:
    - libcuda.so.1 is not a symbolic link
mirror-miss:
  what: Bazel's warning about a mirror
  why: it goes on to the next address
  signs:
    - "WARNING: Download from ... mirror ... GET returned 404"
repeated-config:
  what: '"configs were expanded more than once"'
  why: TensorFlow's .bazelrc names them twice
  signs:
    - The following configs were expanded more than once
unknown-attribute:
  what: '"NodeDef mentions attribute"'
  why: TensorFlow ignores that attribute, as the message says
  signs:
    - NodeDef mentions attribute ... which is not in the op definition
protobuf-gencode:
  what: the warning that protobuf is one major version ahead
  why: that version still reads the generated code
  signs:
    - is exactly one major version older than the runtime version
numpy-future:
  what: NumPy's warning on "(type, 1)"
  why: TensorFlow up to 1.14 causes it with NumPy 1.17 or later, and "numpy<1.17" silences it
  signs:
    - as a synonym of type is deprecated
compile-time-python:
  what: '"compiletime version does not match runtime version"'
  why: that module works on both versions of Python
  signs:
    - of module 'tensorflow.python.framework.fast_tensor_util' does not match
large-allocation:
  what: '"Allocation exceeds 10% of system memory"'
  why: it matters only if the memory then runs out
  signs:
    - exceeds 10% of <free |>system memory
retracing:
  what: the warning on retracing
  why: it only takes longer
  signs:
    - triggered tf.function retracing
metal-memory:
  what: '"0 MB memory" for the Metal GPU'
  why: the plugin does not report its memory
  signs:
    - with 0 MB memory) -> physical PluggableDevice
editor-import:
  what: the editor's "could not be resolved"
  why: TensorFlow loads Keras in a way that editors do not follow, and the import works
  signs:
    - Import 'tensorflow.keras ... could not be resolved
rocm-plugin:
  what: '"Invalid plugin kind specified"'
  why: TensorFlow for ROCm prints it at every start
  signs:
    - "Invalid plugin kind specified: <DNN|FFT|BLAS>"
constexpr-warning:
  what: nvcc's warnings on constexpr functions in Eigen
  why: "--expt-relaxed-constexpr silences them"
  signs:
    - "warning: calling a constexpr __host__ function"
unknown-op:
  what: '"OpKernel for unknown op"'
  why: TensorFlow 1.0 for Windows prints it at every start, and 1.1 no longer does
  signs:
    - op_kernel.cc:943] OpKernel ( ... for unknown op
hadoop:
  what: '"HadoopFileSystem load error"'
  why: only files on HDFS need that library, and TensorFlow 1.14 for the Raspberry Pi looks for it at every start
  signs:
    - HadoopFileSystem load error
mixed-precision:
  what: the warning on mixed_float16
  why: such a GPU computes rightly, only no faster
  signs:
    - may run slowly with dtype policy mixed_float16
tegra-numa:
  what: "\"ARM64 does not support NUMA\""
  why: it goes on with node zero
  signs:
    - <ARM64|ARMV7|ARM> <does not support|has no> NUMA
ptxas-on-windows:
  what: '"Invoking ptxas not supported on Windows"'
  why: the driver compiles the code instead
  signs:
    - Invoking <ptxas|GPU asm compilation> <not supported on Windows|is supported on Cuda non-Windows platforms only>

# These two are noise only where no fault of the driver or the libraries goes with them; reasoning.py reads them too.
cudart-optional:
  what: the missing libcudart at import
  why: it keeps TensorFlow off the GPU, which is expected on a machine without one
  fix: >-
    Ignore this only if you do not want the GPU. If you do, install the CUDA whose version is in the library's name, and put it on
    the search path for libraries. On Linux, `tfwheels doctor` gives the commands.
  unless_gpu_fault: true
  signs:
    - Ignore above cudart dlerror
no-cuda-runtime:
  what: '"GPU will not be used" at import'
  why: the GPU is found later
  unless_gpu_fault: true
  signs:
    - Could not find cuda drivers on your machine
    - Error loading CUDA libraries. GPU will not be used
