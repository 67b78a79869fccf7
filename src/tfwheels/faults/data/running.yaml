# Faults of compiling and computing on the GPU at run time, root causes first. docs/faults.md describes the fields.

libdevice-not-found:
  stage: gpu
  for_linux: true
  summary: >-
    XLA cannot find nvvm/libdevice/libdevice.10.bc. Keras optimizers compile through XLA from 2.11 on, and conda's
    cudatoolkit does not keep the file there.
  fix: &install-the-compiler >-
    Install NVIDIA's compiler package for TensorFlow's own CUDA (pip's nvidia-cuda-nvcc-cu11 or -cu12), which has libdevice and
    ptxas, and run `eval "$(tfwheels env)"`. Or set XLA_FLAGS=--xla_gpu_cuda_data_dir=FOLDER, where FOLDER holds `nvvm`.
  on_windows: &name-the-toolkit >-
    Set XLA_FLAGS to --xla_gpu_cuda_data_dir=FOLDER, where FOLDER is the CUDA toolkit's folder, which holds `nvvm`. Put
    a path with spaces in quotes.
  needs: compiler
  signs:
    - libdevice not found
    - "libdevice ... .bc not found"
    - "Can't find libdevice directory ... ... JIT compilation failed"
  warnings:
    - Can't find libdevice
    - libdevice is required by this HLO module but was not found
    - Unable to find libdevice dir

ptxas-missing:
  stage: gpu
  for_linux: true
  summary: >-
    XLA finds no ptxas (or nvlink) that it can run. It is part of CUDA's compiler package, which runtime images and conda's
    cudatoolkit leave out. A hint about file system space is a false lead.
  fix: >-
    Install NVIDIA's compiler package for TensorFlow's own CUDA (pip's nvidia-cuda-nvcc-cu11 or -cu12), or use a `devel`
    image. Then run `eval "$(tfwheels env)"`.
  on_windows: >-
    Install the full CUDA toolkit of TensorFlow's own CUDA version, and add its bin folder, which holds ptxas.exe, to
    PATH.
  needs: compiler
  signs:
    - "ptxas returned an error during compilation ... Failed to launch ptxas"
    - "OP_REQUIRES failed ... <ptxas not found|Failed to launch ptxas>"
    - No PTX compilation provider is available
    - "<NotFoundError|InternalError|Error>: ... Couldn't find a suitable version of <ptxas|nvlink>"
    - "<NotFoundError|InternalError>: ... <ptxas not found|Failed to launch ptxas>"
  warnings:
    - Failed to launch ptxas
    - Couldn't invoke ... <ptxas|nvlink><.exe|> --version
    - Couldn't get ptxas<|/nvlink> version
    - Can't find ptxas binary
    - Couldn't find a suitable version of <ptxas|nvlink>
    - ptxas not found
    - "ptxas<.exe|> --version returned -1"
    - "Invoking <GPU asm compilation|ptxas> ... not found"
    - "<ptxas exited with non-zero error code -1|ptxas exited with non-zero error code 32512|Call to CreateProcess failed. Error code: 2>"
    - "Start cannot spawn child process: No such file or directory"
    - Command 'ptxas' not found

cuda-folder-not-found:
  kind_of: libdevice-not-found
  stage: gpu
  vague: true
  severity: warning
  for_linux: true
  summary: XLA does not find a part of CUDA's compiler, libdevice or ptxas, in the folders that it lists.
  fix: *install-the-compiler
  on_windows: *name-the-toolkit
  needs: compiler
  when:
    - cuda_folder_not_found !libdevice-not-found !ptxas-missing

ptxas-too-old:
  stage: gpu
  summary: >-
    [[The ptxas that TensorFlow found ({ptxas}) is too old, and is known to miscompile some code.||The ptxas that TensorFlow
    found is too old, so the driver compiles instead, slowly, or compilation fails.]][[ The GPU is of compute capability {cc}.]]
  fix: >-
    Put a newer ptxas[[, of {least_ptxas} or later]][[, from CUDA {first_cuda} or later]][[, above {ptxas}]], and no older than
    TensorFlow's own CUDA, first on PATH. That one program is enough; on Linux, `tfwheels doctor` names the package.
  needs: compiler
  signs:
    - "ptxas ... Unsupported .version {ptx}; current version is"
    - "<InternalError|UnimplementedError|RET_CHECK|OP_REQUIRES> ... ptxas too old"
    - XLA requires ptxas version {least_ptxas} or higher
    - "fatal : Unsupported .version {ptx}"
  warnings:
    - "ptxas fatal : Value 'sm_{arch}<a|>' is not defined for option"
    - ptxas does not support CC {arch}
    - ptxas too old
    - "Value 'sm_{arch}<a|>' is not defined for option 'gpu-name'"
    - "You are using ptxas {ptxas}, which is older than"
    - Your CUDA software stack is old
    - "Invoking ptxas with version {ptxas}, which corresponds to a CUDA version"
    - "Your ptxas ... is too old"

nvlink-older-than-ptxas:
  kind_of: ptxas-too-old
  stage: gpu
  summary: XLA found ptxas and nvlink of different CUDA versions, and the older nvlink cannot read what ptxas made.
  fix: Put the bin folder of one CUDA, TensorFlow's own, first on PATH, and take older toolkits off it.
  signs:
    - "nvlink fatal : Input file ... newer than toolkit"

ptxas-has-a-bug:
  kind_of: ptxas-too-old
  stage: gpu
  summary: XLA refuses the ptxas that it found[[ ({ptxas})]], because that very version has a bug.
  fix: Put another ptxas, no older than TensorFlow's own CUDA, first on PATH; for CUDA 12.3, take 12.3.107 or later.
  needs: compiler
  signs:
    - ptxas {ptxas} has a bug that we think can affect XLA

ptxas-fails-on-windows:
  kind_of: ptxas-too-old
  stage: gpu
  severity: warning
  summary: >-
    A program that TensorFlow ran has failed, nearly always ptxas. Usually it is too old for the GPU, as CUDA 11.0's is for the
    RTX 30 series.
  fix: Put the ptxas.exe of CUDA 11.1 or later first on PATH.
  signs:
    - "SubProcess ended with return code: 4294967295"

ptxas-too-new:
  stage: gpu
  summary: The ptxas that TensorFlow found has dropped this GPU, or makes code that this driver cannot load.
  fix: Put the ptxas of TensorFlow's own CUDA first on PATH; pip's nvidia-cuda-nvcc-cu12 (or -cu11) has it.

xla-does-not-know-gpu:
  kind_of: ptx-jit-slow-start
  stage: gpu
  severity: warning
  summary: The XLA in this TensorFlow is older than the GPU, so it compiles for an earlier one.
  fix: Use a release that knows this GPU; on Linux, `tfwheels install` finds one.
  signs:
    - Unknown compute capability ... Defaulting to telling LLVM

ptx-jit-slow-start:
  stage: gpu
  severity: warning
  for_linux: true
  summary: >-
    The wheel has no machine code for [[compute capability {cc}||this GPU]], so the driver compiles its PTX at every cold start,
    which can take half an hour.
  fix: >-
    Use a wheel with that code (`tfwheels pick`, or `tfwheels build --cc [[{cc}||native]] --method repack`), or keep the driver's
    cache with `export CUDA_CACHE_MAXSIZE=4294967296`. From the RTX 30 series on, the libraries of CUDA 10 also fail or compute
    wrong numbers: use TensorFlow 2.4 or later, or NVIDIA's fork of 1.15. On the RTX 50 series, the compiling often fails, and
    only a wheel with its code helps.
  on_windows: >-
    Keep the driver's cache of compiled code, by setting CUDA_CACHE_MAXSIZE to 4294967296. Or use a newer TensorFlow; after 2.10,
    under WSL2. The RTX 30 series needs 2.4 or later.
  warnings:
    - CUDA kernels will be jit-compiled from PTX

xla-flag-unknown:
  stage: gpu
  anywhere: true
  summary: XLA_FLAGS or TF_XLA_FLAGS holds a flag that this release does not know, or a value that the flag does not take.
  fix: Correct that flag, or take it out of the variable. Put a path that has spaces in quotes.
  signs:
    - Unknown <flag|flags> in <XLA_FLAGS|TF_XLA_FLAGS>
    - Couldn't interpret value ... for flag

xla-has-no-gpu-compiler:
  kind_of: xla-cannot-compile-op
  stage: gpu
  summary: This TensorFlow was built without XLA's compiler for that device, as some builds and device plugins are.
  fix: >-
    Pass jit_compile=False to model.compile, or use the official wheel. In a build of your own, turn XLA on, and link its jit
    target. With tensorflow-metal, use tf.keras.optimizers.legacy, or a pair of versions that its page lists.
  signs:
    - could not find registered compiler for platform
  when:
    - platform_not_registered !metal-plugin-mismatch

xla-cannot-compile-op:
  stage: gpu
  summary: The model has an op that XLA cannot compile. Keras 3 compiles with XLA by default where there is a GPU.
  fix: >-
    Pass jit_compile=False to model.compile or tf.function, or move that op into the input pipeline. A TPU always uses XLA, so
    replace the op there.
  signs:
    - Detected unsupported operations when trying to compile graph

thread-limit-reached:
  stage: gpu
  anywhere: true
  summary: >-
    The process cannot start another thread. TensorFlow starts some for every core, and clusters and containers limit them, or the
    memory that they take.
  fix: >-
    Raise the limit (`ulimit -u` on Linux and macOS, Docker's --pids-limit), or set OMP_NUM_THREADS, TF_NUM_INTRAOP_THREADS and
    TF_NUM_INTEROP_THREADS to the cores that you were given. A Docker before 20.10.10 refuses all threads of newer images, and
    needs an update. If there are few threads, ask for more memory.
  signs:
    - "<creation via pthread_create() failed|blas_thread_init: pthread_create failed|libgomp: Thread creation failed>"
    - "std::system_error' what(): Resource temporarily unavailable"

host-out-of-memory:
  kind_of: out-of-memory
  stage: gpu
  anywhere: true
  summary: The machine's own memory ran out, and not the GPU's.
  fix: >-
    Use a smaller batch or model, and read the data in batches (tf.data) instead of all at once. Or give the machine, the
    container or the job (Slurm's --mem) more memory; on Windows, a larger paging file helps too. A size of terabytes comes from a
    wrong shape. TF_GPU_HOST_MEM_LIMIT_IN_MB limits the pinned memory.
  replaces: [process-killed, gpu-out-of-memory]
  signs:
    - "on /job:localhost/replica:0/task:0/device:CPU:0 by allocator <cpu|mklcpu>"
    - "MemoryError: Unable to allocate"
    - <The paging file is too small for this operation|session crashed after using all available RAM|Exceeded job memory limit>
    - .dll. Error code 1455
    - <iB|bytes> for an array with shape
    - device:CPU:0}} failed to allocate memory
    - device:CPU:0 by allocator <gpu|cuda>_host_bfc
  when:
    - allocation_refused !bazel
    - killed_for_memory !bazel

allocation-failed:
  stage: gpu
  anywhere: true
  vague: true
  summary: >-
    Native code asked for memory that it did not get. Either the machine's memory ran out, or a library was built with another C++
    ABI than TensorFlow and asked for an absurd size.
  fix: >-
    If memory is short, use a smaller batch, model or shuffle buffer. If it fails at once, as an op or another package loads,
    rebuild that op with TensorFlow's flags and compiler, or change the order of the imports or that package's version.
  signs:
    - terminate called after throwing an instance of 'std::bad_alloc'
    - "MemoryError: std::bad_alloc"

gpu-index-out-of-range:
  stage: gpu
  summary: >-
    The program asks for a GPU by a number that this process does not have. The visible GPUs are numbered from 0, whatever
    CUDA_VISIBLE_DEVICES lists.
  fix: >-
    Ask for no more GPUs, or processes, than tf.config.list_physical_devices('GPU') lists. If that list is too short, check
    CUDA_VISIBLE_DEVICES and what the scheduler gave the job.
  vague: true
  signs:
    - <Invalid device ordinal value|'visible_device_list' listed an invalid|we expect the following devices to be available>
    - assigned to /device:GPU:<1|2|3|4|5|6|7> but available devices are
  warnings:
    - Some requested devices in 'tf.distribute.Strategy' are not visible

metal-plugin-failed:
  stage: gpu
  vague: true
  summary: >-
    Apple's tensorflow-metal plugin failed while it computed. It lacks some ops and has faults of its own, which differ between
    its versions.
  fix: >-
    Update macOS, and install a pair of versions that tensorflow-metal's page on PyPI lists. Try a smaller batch. To rule the
    plugin out, uninstall it, and run on the CPU.
  when:
    - crashed metal_device
  signs:
    - libmetal_plugin.dylib 0x0
    - Metal Performance Shaders operations encoded on it may not have completed
    - <MPSNDArray|MPSGraph|MetalPerformanceShaders> ... failed assertion
    - "error: 'mps.{op:word}' op"

directml-failed:
  stage: gpu
  vague: true
  summary: Microsoft's DirectML plugin failed. Usually Windows has reset a GPU that was busy for too long or out of memory.
  fix: >-
    Update the GPU's driver, and use a smaller batch. The plugin needs tensorflow-cpu 2.10, and is no longer developed; an NVIDIA
    GPU works without it under WSL2.
  signs:
    - <DXGI_ERROR_DEVICE_|The DirectML device has encountered an unrecoverable error>

kernel-registered-twice:
  kind_of: op-loaded-twice
  stage: gpu
  summary: >-
    Two kernels are registered for one op and device. Usually a device plugin, such as DirectML's or Metal's, brings one that this
    TensorFlow has too.
  fix: >-
    Install the pair of TensorFlow and plugin that the plugin's page names (DirectML's needs tensorflow-cpu 2.10), or a later
    pair, or uninstall the plugin. tf.keras.optimizers.legacy often avoids that op.
  signs:
    - Multiple OpKernel registrations match NodeDef at the same priority

op-has-no-gpu-kernel:
  stage: gpu
  summary: The program places an op on the GPU, and this TensorFlow has no GPU kernel for that op or data type.
  fix: >-
    Turn soft placement on (tf.config.set_soft_device_placement(True), or allow_soft_placement=True in TensorFlow 1), or take the
    op out of the tf.device block. If even simple ops fail, this TensorFlow is a build for the CPU, or sees no GPU. For an
    optimizer's op under Metal, take another optimizer.
  signs:
    - because no supported kernel for GPU devices is available
    - No unary variant device copy function found
    - OpKernel for <'GPU'|GPU> devices compatible with node
    - colocated with a group of nodes that required incompatible device '/job:localhost/replica:0/task:0/device:GPU

gpu-in-exclusive-mode:
  kind_of: gpu-busy
  stage: gpu
  summary: The GPU is in exclusive mode, and another process or thread has it.
  fix: >-
    Find that process with `nvidia-smi`, or choose a free GPU with CUDA_VISIBLE_DEVICES. An administrator can turn the mode off
    with `nvidia-smi -c DEFAULT`.
  when:
    - gpu-busy exclusive_mode
  signs:
    - CUDA_ERROR_CONTEXT_ALREADY_IN_USE
    - cuCtxSetCurrent(context) (0 vs. 216)

gpu-busy:
  stage: gpu
  summary: >-
    CUDA says that the GPU is busy or unavailable. Usually another process has it in exclusive mode. A virtual GPU without a
    licence, a Windows build that breaks WSL2, or a driver in a bad state gives the same message.
  fix: >-
    Look for other processes and for "E. Process" in `nvidia-smi`, and choose a free GPU with CUDA_VISIBLE_DEVICES. Under WSL2,
    update Windows, WSL and the driver, or go back to the Windows build that worked. For a virtual GPU, check the licence with
    `nvidia-smi -q`. Otherwise restart the machine.
  signs:
    - CUDA_ERROR_DEVICE_NOT_LICENSED
    - <CUDA-capable devices are|CUDA-capable device(s) is/are> busy or unavailable
    - CUDA_ERROR_DEVICE_UNAVAILABLE

cuda-used-after-fork:
  stage: gpu
  summary: >-
    CUDA is not initialized in this process. Nearly always it is a child that was forked after its parent had used the GPU.
  fix: >-
    Start workers with multiprocessing's "spawn" method, or import and use TensorFlow only in the children. If the program does
    not fork, check `nvidia-smi`, and restart the machine.
  signs:
    - "<could not retrieve CUDA device count|Failed setting context|failed to get device attribute>: CUDA_ERROR_NOT_INITIALIZED"

gpu-configured-too-late:
  stage: gpu
  summary: >-
    The program changes the GPU's settings after TensorFlow has started to use it, or gives settings that contradict each other.
  fix: >-
    Call set_memory_growth or set_visible_devices once, right after the import, and alike for every GPU. Set the threads and make
    a distribution strategy there too. In a notebook, restart the kernel first.
  signs:
    - "<Physical|Visible|Virtual> devices cannot be modified after being initialized"
    - <Memory growth cannot differ between GPU devices|Cannot set memory growth on device when virtual devices configured|is being mapped to multiple CUDA devices>
    - <Intra|Inter> op parallelism cannot be modified after initialization
    - Collective ops must be configured at program startup

op-not-deterministic:
  stage: gpu
  summary: Determinism is turned on, and this op has no deterministic form on the GPU, or has no seed.
  fix: >-
    Call tf.keras.utils.set_random_seed first. For an op without such a form, use a later TensorFlow, run it on the CPU, or turn
    determinism off (TF_DETERMINISTIC_OPS, enable_op_determinism).
  signs:
    - <A deterministic GPU implementation of|Determinism is not yet supported|Deterministic GPU implementation of|require a seed to be set when determinism is enabled|does not yet have a deterministic>

rnn-unsuited-to-cudnn:
  stage: gpu
  summary: The LSTM or GRU layer has settings or a mask that cuDNN's fast kernel does not take.
  fix: >-
    Keep the default activations, no recurrent_dropout and no unroll, and pad sequences on the right, with none fully masked. Or
    accept the slower kernel; in Keras 3, pass use_cudnn=False.
  signs:
    - RNN mask that does not correspond to right-padded sequences
  warnings:
    - will not use cuDNN kernel<|s> since it doesn't meet the

gpu-peer-access-broken:
  kind_of: nccl-failed
  stage: gpu
  summary: The IOMMU blocks copies between the GPUs, so training on several of them hangs or gives NaN.
  fix: Turn the IOMMU (VT-d) or PCI ACS off in the BIOS, or boot with iommu=pt. NCCL_P2P_DISABLE=1 avoids those copies.
  signs:
    - "DMAR: [DMA <Write|Read>] Request device"
    - "nvidia ... AMD-Vi: Event logged [IO_PAGE_FAULT"

pinned-memory-exhausted:
  stage: gpu
  severity: warning
  summary: >-
    The driver refuses to pin memory for copies to the GPU. If the size in the message is large, it has reached a limit: Windows
    and WSL2 pin only a part of the machine's memory. If it is small, the GPU's memory is taken or the driver has failed.
  fix: >-
    Feed the data in batches (tf.data) instead of as one large array, and set TF_FORCE_GPU_ALLOW_GROWTH to true. If small sizes
    fail, close other programs that use the GPU, and restart.
  signs:
    - could not allocate pinned host memory
    - "bytes on host: CUDA_ERROR_OUT_OF_MEMORY"

gpu-watchdog-timeout:
  stage: gpu
  summary: >-
    A GPU kernel did not finish in time, and was stopped. Usually the GPU also drives a display, which allows a kernel only a few
    seconds. A kernel that hangs, through a fault of the driver or of the GPU, ends in the same way.
  fix: >-
    Use a smaller batch, or a GPU without a display (on Windows, raise TdrDelay). If it strikes at random, or with several GPUs,
    try another driver, and check the GPU's clocks and power.
  leads_to: [cudnn-failed]
  signs:
    - CUDA_ERROR_LAUNCH_TIMEOUT
    - the launch timed out and was terminated

gpu-hardware-fault:
  stage: gpu
  summary: The GPU reports an error in its memory that it cannot correct.
  fix: Restart the machine, and check the GPU's power and cooling. If it comes back, the GPU needs service.
  leads_to: [cudnn-failed]
  signs:
    - "<CUDA_ERROR_ECC_UNCORRECTABLE|uncorrectable ECC error encountered>"

tensor-size-unsupported:
  stage: gpu
  summary: A GPU kernel was given a tensor that is empty, or that has more than 2**31 elements.
  fix: >-
    Use a smaller batch or input if the count in the message is negative. If a count or a size is 0, drop empty batches, as a last
    batch that is split over several GPUs can be, and check that no layer shrinks its input to nothing. Early releases also fail
    on empty tensors that later ones take, so try a later one.
  signs:
    - "Check failed: work_element_count"
    - cudnnSetTensorNdDescriptor( ... CUDNN_STATUS_SUCCESS (3 vs. 0)
    - could not convert BatchDescriptor

kernel-too-large-for-gpu:
  stage: gpu
  summary: >-
    A GPU kernel asks for more registers or threads than this GPU has for one block. Jetson boards have fewer than the GPUs that
    the kernels were tuned for.
  fix: Run that op on the CPU (with tf.device), or use a later TensorFlow. In a custom op, launch fewer threads in a block.
  signs:
    - <too many resources requested for launch|CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES>

tpu-out-of-memory:
  kind_of: resource-exhausted
  stage: gpu
  summary: The TPU's memory ran out.
  fix: Use a smaller batch, input or model, or bfloat16.
  replaces: [gpu-out-of-memory]
  signs:
    - Ran out of memory in memory space hbm

gpu-out-of-memory:
  stage: gpu
  summary: The GPU's memory ran out, or another process holds it.
  fix: >-
    Use a smaller batch, input or model, look for other processes with `nvidia-smi`, or set TF_FORCE_GPU_ALLOW_GROWTH=true (before
    1.14, the session's gpu_options.allow_growth). If it fails while it copies the input, feed the data in batches (tf.data)
    instead of as one array.
  leads_to: [cudnn-failed]
  signs:
    - OOM when allocating tensor
    - "RESOURCE_EXHAUSTED: Out of memory while trying to allocate"
    - "<cuDevicePrimaryCtxRetain|failed initializing StreamExecutor> ... CUDA_ERROR_OUT_OF_MEMORY"
    - "implicit initialization on GPU ... out of memory"
    - <CUBLAS|CUDNN>_STATUS_ALLOC_FAILED
    - Dst tensor is not initialized
    - "<ResourceExhaustedError|RESOURCE_EXHAUSTED>: ... failed to allocate memory"
    - failed to allocate request for ... on device ordinal
    - "<cudaSetDevice()|cudaGetDevice()> ... failed. Status: out of memory"
    - "<ResourceExhaustedError|RESOURCE_EXHAUSTED>: ... <Out of memory|OOM when>"
    - <cudaErrorMemoryAllocation|CUFFT_ALLOC_FAILED|CUSOLVER_STATUS_ALLOC_FAILED|failed to allocate work area>
    - "<GpuLaunchKernel|CudaLaunchKernel>( ... Internal: out of memory"
    - <Failed to load in-memory CUBIN|Failed to load PTX text|failed to create stream|Failed to create session> ... CUDA_ERROR_OUT_OF_MEMORY
    - Failed to allocate scratch buffer for device
    - "Unexpected CUDA error: out of memory"
    - a list of allocated tensors when OOM happens
  warnings:
    - CUDA_ERROR_OUT_OF_MEMORY
    - Allocator (GPU_{index}_bfc) ran out of memory trying to allocate
    - "NvMapMemAllocInternalTagged: {call} error 12"
  when:
    - copy_to_gpu_failed !kernel_failed

convolution-results-differ:
  kind_of: cudnn-failed
  stage: gpu
  severity: warning
  summary: >-
    XLA tried several of cuDNN's or cuBLAS's kernels, and their results differ. It goes on with one of them; usually they only
    round differently.
  fix: >-
    If the model computes rightly, ignore this. Otherwise install the cuDNN that the release was built with, or pass
    jit_compile=False.
  signs:
    - Results <mismatch between different|do not match the reference>
    - buffer_comparator.cc:{row}] Difference at

cudnn-too-old-for-gpu:
  stage: gpu
  severity: warning
  summary: This cuDNN is older than the GPU.
  fix: Install a later cuDNN of the same major.

cuda-link-mismatch:
  stage: gpu
  severity: warning
  for_linux: true
  summary: /usr/local/cuda or CUDA_HOME is another CUDA than TensorFlow's.
  fix: Run `eval "$(tfwheels env)"`.

cupti-missing:
  stage: gpu
  severity: warning
  for_linux: true
  summary: The profiler cannot load [[{library}||CUPTI]]. Nothing else needs it.
  fix: To profile, add the toolkit's extras/CUPTI/lib64 to LD_LIBRARY_PATH.
  on_windows: >-
    To profile, add the toolkit's extras\CUPTI\lib64 to PATH. Python from the Microsoft Store does not search PATH for DLLs: use
    the one from python.org.
  replaces: [native-module-does-not-load]
  signs:
    - CUPTI could not be loaded or symbol could not be found
    - "<could not find cupti|Couldn't open CUDA library libcupti>"

profiler-not-permitted:
  stage: gpu
  severity: warning
  summary: The driver lets only administrators read the GPU's performance counters. Only the profiler needs them.
  fix: >-
    Turn profiling off (profile_batch=0 in the TensorBoard callback), or allow it as NVIDIA's page on ERR_NVGPUCTRPERM describes.
  signs:
    - CUPTI_ERROR_INSUFFICIENT_PRIVILEGES

gpu-libraries-not-found:
  stage: libraries
  vague: true
  summary: TensorFlow cannot load a CUDA library, so it leaves the GPU unused. The log does not say which.
  fix: >-
    The lines before this one name it, or else `tfwheels doctor` does. If CUDA and cuDNN are installed in the versions of this
    release, add their folders to LD_LIBRARY_PATH; `eval "$(tfwheels env)"` does that, also for those from pip. Otherwise
    `tfwheels install` installs them all, as does `pip install "tensorflow[and-cuda]"` from 2.14 on. TF_CPP_VMODULE=dso_loader=1
    shows each try. On a machine without an NVIDIA GPU, ignore this.
  on_macos: >-
    Current Macs have no CUDA: install `tensorflow` and not tensorflow-gpu, with tensorflow-metal for Apple's GPU. On an old Mac
    with an NVIDIA GPU, install the release's own CUDA and cuDNN, and add their lib folders to DYLD_LIBRARY_PATH.
  on_windows: >-
    Install the CUDA and cuDNN of this release (11.2 and 8.1, for TensorFlow 2.5 to 2.10), and add their bin folders to
    PATH. Later releases use the GPU only under WSL2.
  when:
    - no_gpu_listed only_xla_gpu !gpu_listed
    - gpus_skipped !gave_up !dso_missing !gpu_listed

windows-process-aborted:
  stage: gpu
  vague: true
  summary: >-
    A library aborted the process, and the editor hides its message. When the GPU is first used, that is usually cuDNN, which lacks
    one of its DLLs or zlibwapi.dll.
  fix: Run the program from a terminal to see the message, and give that to `tfwheels explain`.
  signs:
    - "exit code -1073740791 (0xC0000409)"

gpu-not-listed:
  stage: driver
  vague: true
  summary: >-
    TensorFlow has no GPU, and the log does not say why. Usually it is a build for the CPU only, as all are on native Windows
    after 2.10; or CUDA or cuDNN is missing or of another version than this release needs; or the driver does not work.
  fix: >-
    Check that `nvidia-smi` lists the GPU, and unset TF_CPP_MIN_LOG_LEVEL to see TensorFlow's own reason. If
    tf.test.is_built_with_cuda() is False, uninstall every tensorflow package, and install one with CUDA (tensorflow-gpu, before
    1.15; a Docker tag that ends in -gpu). If it is True, install exactly the CUDA and cuDNN of this release. On Linux, `tfwheels
    doctor` tells which it is, and `tfwheels install` or "tensorflow[and-cuda]" brings both. On native Windows, use
    "tensorflow<2.11" or WSL2. A Mac needs tensorflow-metal.
  on_windows: >-
    On native Windows, only TensorFlow up to 2.10 can use the GPU: install "tensorflow<2.11" (tensorflow-gpu, before 2.1), or use
    WSL2. Install exactly the CUDA and cuDNN of that release (11.2 and 8.1, for 2.5 to 2.10), add their bin folders to PATH, and
    check that `nvidia-smi` lists the GPU.
  when:
    - no_gpu_listed driver|cc>=3.0|gpu_index !windows !gpu_listed !gave_up !no-cuda-runtime !no_device !dso_missing !only_xla_gpu
    - no_gpu_listed windows !tf<2.11 !gpu_listed !gave_up !no_device !dso_missing !only_xla_gpu
    - no_gpu_listed importing|tensorflow_1_session|asks_for_gpus !windows !gpu_listed !gave_up !no-cuda-runtime !no_device !dso_missing !only_xla_gpu
    - no_gpu_listed !bare_empty_list|cpu-features|onednn|duplicate-factory|tensorrt !bazel !gpu_listed !gave_up !no-cuda-runtime !no_device !only_xla_gpu

cudnn-rnn-failed:
  kind_of: cudnn-failed
  stage: gpu
  vague: true
  summary: >-
    cuDNN's kernel for an LSTM or GRU layer failed. Usually the GPU's memory ran out; or this cuDNN, driver or TensorFlow has a
    bug, or a batch is empty or fully masked.
  fix: >-
    Set TF_FORCE_GPU_ALLOW_GROWTH to true, use a smaller batch of a fixed size or shorter sequences, and close other programs that
    use the GPU. Try the newest cuDNN of the same major, another driver and another TensorFlow release. An RNN layer around an
    LSTMCell avoids cuDNN.
  replaces: [cudnn-failed]
  signs:
    - Failed to call <ThenRnn|DoRnn>

autotuner-finds-no-kernel:
  kind_of: cudnn-failed
  stage: gpu
  vague: true
  summary: >-
    XLA finds no cuDNN kernel that runs for a convolution. With TensorFlow 2.21, an early cuDNN 9 causes that. So does a cuDNN
    that has dropped the GPU, or a lack of GPU memory.
  fix: >-
    Upgrade nvidia-cudnn-cu12, but for Maxwell, Pascal and Volta keep it below 9.11. Passing jit_compile=False to model.compile
    avoids XLA. If it remains, use a smaller batch.
  replaces: [cudnn-failed]
  signs:
    - Autotuner could not find any supported configs

gpu-does-not-start:
  stage: gpu
  vague: true
  summary: >-
    TensorFlow sees a GPU, and cannot start to use it. Usually another process holds its memory or has it in exclusive mode; or
    the driver is too old or in a bad state, as after a suspend or under WSL2.
  fix: >-
    Look for other processes with `nvidia-smi`, choose a free GPU with CUDA_VISIBLE_DEVICES, and set
    TF_FORCE_GPU_ALLOW_GROWTH=true. If the GPU is idle, check that the driver is new enough for this CUDA, and restart. A second
    GPU that is too old for this TensorFlow does the same: hide it.
  signs:
    - "<no supported devices found for platform CUDA|InternalError: Failed to create session|failed initializing StreamExecutor for CUDA device>"
    - <CUDA runtime implicit initialization on GPU|cudaGetDevice() failed. Status|Failed to get device properties, error code>
    - not supported by XLA service
    - Attempting to fetch value instead of handling error ... <failed to get device attribute|Could not retrieve CUDA device attribute>
    - failed call to cu<DevicePrimaryCtxRetain|CtxCreate>

xla-compilation-failed:
  stage: gpu
  vague: true
  summary: TensorFlow could not compile a GPU kernel at run time. Usually it does not find libdevice or ptxas, parts of CUDA's compiler.
  fix: >-
    Look at the lines that TensorFlow printed before the traceback, or run `tfwheels doctor` on Linux. Setting XLA_FLAGS to
    --xla_gpu_cuda_data_dir=FOLDER, where FOLDER holds `nvvm`, usually mends it. If the GPU is newer than this TensorFlow's CUDA,
    use a later release.
  signs:
    - JIT compilation failed. [
    - "<UNKNOWN|UnknownError>: ... JIT compilation failed"
    - <InternalError|OP_REQUIRES failed> ... <ptxas|nvlink> exited with non-zero error code
    - Generating device code failed
    - <Failed to compile generated PTX with ptxas|failed to get PTX kernel|Failed to load PTX text as a module>
    - JIT compilation failed$
    - "LLVM ERROR: Cannot select: intrinsic %llvm.nvvm"

cudnn-failed:
  stage: gpu
  vague: true
  summary: >-
    cuDNN, cuBLAS or another CUDA library failed. The log does not say why. Usually the GPU's memory is taken, or the version of
    CUDA, cuDNN or the driver is wrong, or the GPU is newer than this TensorFlow's CUDA.
  fix: >-
    Set TF_FORCE_GPU_ALLOW_GROWTH=true (before 1.14, the session's gpu_options.allow_growth), look for other processes with
    `nvidia-smi`, and try a smaller batch. If memory is free, install the CUDA and cuDNN that this release was built with
    (`tfwheels doctor` checks them), update the driver and the system, delete ~/.nv, and restart. From the RTX 30 series on, a GPU
    needs CUDA 11, and so TensorFlow 2.4 or later; cuFFT on the RTX 40 series needs CUDA 11.8. If it remains, try another
    TensorFlow release. For "No algorithm worked", also check that the images have as many channels as the model takes.
  on_macos: >-
    Set the session's gpu_options.allow_growth, close other programs that use the GPU, and check that CUDA, its driver and cuDNN
    are the versions that this release was built with.
  on_windows: >-
    Set TF_FORCE_GPU_ALLOW_GROWTH to true, close other programs that `nvidia-smi` lists, and check that CUDA and cuDNN are the
    versions that this release was built with. If they are, update the driver. From the RTX 30 series on, a GPU needs CUDA 11, and
    so TensorFlow 2.4 or later. If it strikes at random in a long run, raise Windows' TdrDelay, and try another TensorFlow
    release.
  signs:
    - DNN library <is not found|initialization failed>
    - Could not create cudnn handle
    - Failed to get convolution algorithm
    - <No DNN in stream executor|No DNN support for stream|StreamExecutor without DNN support>
    - failed to create cublas handle
    - Failed to determine best cudnn convolution algorithm
    - No algorithm worked!
    - "unknown cudnn status: 5003"
    - <CUDNN|CUBLAS>_STATUS_EXECUTION_FAILED
    - Blas <GEMM|xGEMM|SGEMM> launch failed
    - Blas <xGEMMBatched|xGEMV|GEMV|SGEMMBatched|xGEMMStridedBatched> launch failed
    - "<CUDNN_STATUS_INTERNAL_ERROR|CUDNN_STATUS_NOT_INITIALIZED|CUBLAS_STATUS_NOT_INITIALIZED>"
    - Fail to find the dnn implementation
    - "<Attempting to perform BLAS operation using StreamExecutor without BLAS support|No BLAS support for stream>"
    - cuDNN launch failure
    - Failed to create cuSolverDN instance
    - Failed to create cuFFT batched plan
    - Autotuning failed for HLO ... No valid config found
    - <CUDNN_STATUS_MAPPING_ERROR|CUBLAS_STATUS_INTERNAL_ERROR|CUSOLVER_STATUS_INTERNAL_ERROR|CUFFT_INTERNAL_ERROR|CUSPARSE_STATUS_NOT_INITIALIZED|CUDNN_STATUS_SUBLIBRARY_LOADING_FAILED>
    - <cuSolverDN call failed|failed to make cuFFT batched plan|failed to run cuBLAS routine|GetConvolveAlgorithms(|Dnn is not supported|cuDNN Backward Data function launch failure|cuDNN Backward Filter function launch failure>
    - RET_CHECK failure ... dnn != nullptr
    - <No valid engine configs for|Failed to set cuDNN stream|Failed to initialize the cuBLAS|failed to create cublasLt handle>
    - cuDNN failed to initialize
  warnings:
    - None of the algorithms provided by cuDNN ... heuristics worked
    - Possibly insufficient driver version

op-has-no-kernel:
  stage: gpu
  anywhere: true
  vague: true
  summary: >-
    TensorFlow knows the op, and has no kernel for it on this device with these data types. A build for Windows or for phones
    leaves some out, as does a custom op whose kernels were not linked in.
  fix: >-
    Use a data type that the message lists, or a later or a full build of TensorFlow. For a custom op, compile its kernels with
    -DGOOGLE_CUDA=1 and link them in; for a static library, link the whole archive.
  signs:
    - No OpKernel was registered to support Op ... <no registered kernels|device='CPU'; T in>

code-needs-a-gpu:
  stage: libraries
  anywhere: true
  vague: true
  summary: The code runs only on an NVIDIA GPU, and this TensorFlow is not using one.
  fix: >-
    Find out why TensorFlow has no GPU: the first lines of its output tell, as does `tfwheels doctor` on Linux. If it lists
    XLA_GPU and no GPU, the driver works, and CUDA or cuDNN is missing or of another version. A build for the CPU, DirectML or
    Metal has no such ops. Or change the code to run anywhere: channels_last, LSTM layers instead of CuDNNLSTM (with DirectML or
    Metal, an RNN layer around an LSTMCell) and soft device placement. Check CUDA_VISIBLE_DEVICES too.
  replaces: [op-has-no-kernel, nccl-failed, gpu-index-out-of-range]
  is_the_exception: true
  signs:
    - "No OpKernel was registered to support Op 'CudnnRNN"
    - "only supports <NHWC on device type CPU|the NHWC tensor format on the CPU>"
    - "assigned to /device:GPU:0 but available devices are [ /job:localhost/replica:0/task:0/device:CPU:0<]|, /job:localhost/replica:0/task:0/device:XLA_>"
    - "No OpKernel was registered to support Op ... Registered devices: [CPU<|,XLA_CPU|,XLA_CPU,XLA_GPU>]<,|> Registered kernels: device='GPU'"
    - "<only supports NHWC tensor format|only supports NHWC.|Conv2DCustomBackpropInputOp only supports NHWC|RuntimeError: No GPU devices found>"
    - <Requested device|Could not satisfy device specification> '/job:localhost/replica:0/task:0/device:GPU:0' ... <unknown device|All available devices [/job:localhost/replica:0/task:0/device:CPU:0]>
    - assigned to /<device:GPU|gpu>:0 but available devices are [ /job:localhost/replica:0/task:0/cpu:0 ]
    - device specification '/<device:GPU|gpu>:0' because no devices matching
    - /device:GPU:0 unknown device
    - "OpKernel for <'CPU'|CPU> devices compatible with node ... Registered: device='GPU'"
    - "No OpKernel was registered to support Op 'Nccl ... ... Registered devices: [CPU<|,XLA_CPU|,XLA_CPU,XLA_GPU>]"
    - "Could not find device for node: ... CudnnRNN"
    - "this machine only has: ['/cpu:0']"
    - "this machine only has: ['/cpu:0', '/xla_<cpu|gpu>:0'<]|, '/xla_>"

process-killed:
  stage: gpu
  anywhere: true
  vague: true
  summary: The process was killed, usually by the kernel for lack of memory.
  fix: >-
    Check `dmesg` for "Out of memory". Use less memory, or give the machine, the container or the job (Slurm's --mem) more. Swap
    helps too.
  on_macos: >-
    Use less memory, as with a smaller batch or dataset, or give the container more.
  on_windows: >-
    Use less memory, as with a smaller batch or dataset, or give the container more.
