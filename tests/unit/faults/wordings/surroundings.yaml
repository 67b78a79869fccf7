# Short logs about clusters, saved models and the tools around TensorFlow, composed around the programs' messages.
# The causes are model-labelled.
clusters:
  - cause: job-request-refused
    log: |
      sbatch: error: Batch job submission failed: Invalid account or account/partition combination specified
  - cause: job-time-limit
    log: |
      Epoch 31/90
      slurmstepd: error: *** JOB 77 ON gpu04 CANCELLED AT 2025-02-03T04:05:06 DUE TO TIME LIMIT ***
  - cause: module-not-loaded
    log: |
      Lmod has detected the following error: The following module(s) are unknown: "cudnn/9.3"
  - cause: gpu-does-not-start
    log: |
      /var/spool/job.sh: line 4: module: command not found
      InternalError: Failed to create session.
  - cause: conda-not-activated
    log: |
      CondaError: Run 'conda init' before 'conda activate'
      ModuleNotFoundError: No module named 'tensorflow'
  - cause: system-library-missing
    says: ["same Python module"]
    log: |
      /scratch/env/bin/python: error while loading shared libraries: libpython3.11.so.1.0: cannot open shared object file
  - cause: glibc-too-old
    says: ["nvliblist.conf"]
    log: |
      ImportError: /lib/libc.so.6: version `GLIBC_2.34' not found (required by /.singularity.d/libs/libGLX.so.0)
  - cause: apptainer-uses-home-packages
    log: |
      $ apptainer exec --nv tf.sif python train.py
        File "/home/ada/.local/lib/python3.11/site-packages/numpy/core/_multiarray_umath.py", line 44, in __getattr__
      AttributeError: _ARRAY_API not found
  - cause: file-locking-unavailable
    log: |
      OSError: Unable to create file (unable to lock file, errno = 37, error message = 'No locks available')
  - cause: too-many-open-files
    log: |
      ResourceExhaustedError: shard-0912.tfrecord; Too many open files
  - cause: temporary-folder-unusable
    log: |
      InternalError: couldn't get temp CUBIN file name
  - cause: shared-memory-too-small
    log: |
      NCCL WARN Error while creating shared memory segment nccl-shm-recv-1
      NCCL: unhandled system error
  - cause: workers-cannot-connect
    log: |
      UnknownError: Could not start gRPC server
  - cause: out-of-memory
    says: ["--mem"]
    log: |
      srun: error: gpu04: task 0: Out Of Memory
models:
  - cause: keras-version-mismatch
    says: ["same one"]
    log: |
      ValueError: Could not interpret optimizer identifier: <tensorflow.python.keras.optimizer_v2.adam.Adam object at 0x7f00>
  - cause: model-needs-custom-objects
    log: |
      ValueError: Unknown layer: PatchEncoder. Please ensure this object is passed to the `custom_objects` argument.
  - cause: keras-3-unsupported
    log: |
      ValueError: Unknown layer: 'TFOpLambda'. Please ensure you are using a `keras.utils.custom_object_scope`
  - cause: keras-3-unsupported
    log: |
      ValueError: A KerasTensor is symbolic: it's a placeholder for a shape an a dtype.
  - cause: bytecode-unreadable
    log: |
      ValueError: bad marshal data (unknown type code)
  - cause: model-file-damaged
    log: |
      OSError: Unable to open file (file signature not found)
  - cause: model-file-not-found
    log: |
      OSError: SavedModel file does not exist at: out/best/{saved_model.pbtxt|saved_model.pb}
  - cause: output-path-unusable
    log: |
      FailedPreconditionError: runs is not a directory
  - cause: model-does-not-load
    log: |
      File "/env/keras/src/saving/saving_api.py", line 196, in load_model
      ValueError: Layer "head" expects 1 input(s), but it received 2 input tensors.
  - cause: call-does-not-fit-release
    log: |
      logits = tf.nn.odd(x, dim=1)
      TypeError: odd() got an unexpected keyword argument 'dim'
  - cause: tensorflow-api-differs
    says: ["1.x release"]
    log: |
      AttributeError: module 'tensorflow._api.v1.config' has no attribute 'list_physical_devices'
  - cause: keras-version-mismatch
    log: |
      AttributeError: module 'tensorflow._api.v1.compat.v2' has no attribute '__internal__'
  - cause: harmless
    log: |
      E0000 00:00:1740000000.000001 7 node_def_util.cc:676] NodeDef mentions attribute use_unbounded_threadpool which is not in the op definition: Op<name=MapDataset>
  - cause: saved-model-too-new
    log: |
      InvalidArgumentError: NodeDef mentions attr 'explicit_paddings' not in Op<name=MaxPool>
  - cause: protos-not-compiled
    log: |
      ImportError: cannot import name 'anchor_generator_pb2' from 'object_detection.protos'
installs_and_imports:
  - cause: platform-package-skipped
    log: |
      × No solution found when resolving dependencies:
      ╰─▶ Because there is no version of tensorflow-intel{sys_platform == 'win32'}==2.19.1 and tensorflow-cpu==2.19.1 depends on it
  - cause: requirement-malformed
    says: ["redirection"]
    log: |
      bash: 2.11: No such file or directory
  - cause: pip-not-found
    says: ["py -m pip"]
    log: |
      C:\Users\ada>pip install tensorflow
      'pip' is not recognized as an internal or external command,
  - cause: conda-terms-not-accepted
    log: |
      CondaToSNonInteractiveError: Terms of Service have not been accepted for the following channels.
  - cause: installer-crashed
    log: |
      File "/usr/lib/python3/dist-packages/pip/_internal/cli/base_command.py", line 188, in main
      TypeError: odd
  - cause: python-package-mismatch
    says: ["setuptools<81"]
    log: |
      File "/env/tensorflow_hub/__init__.py", line 61, in _ensure_tf_install
      ModuleNotFoundError: No module named 'pkg_resources'
  - cause: package-does-not-build
    log: |
      ModuleNotFoundError: No module named 'distutils'
      error: metadata-generation-failed
  - cause: protobuf-does-not-load
    log: |
      from google.protobuf.pyext import _message
      TypeError: bases must be types
  - cause: standard-module-shadowed
    log: |
      ImportError: cannot import name 'randbits' from 'secrets' (/work/app/secrets.py)
  - cause: frozen-program-lacks-module
    log: |
      ModuleNotFoundError: No module named 'tensorflow.python.platform'
      [812] Failed to execute script 'app'
  - cause: cpu-lacks-avx
    log: |
      import tensorflow
      ImportError: DLL load failed with error code -1073741795
  - cause: windows-dll-load-failed
    says: ["Smart App Control"]
    log: |
      ImportError: DLL load failed while importing _pywrap_tf2: An Application Control policy has blocked this file.
  - cause: wheel-tag-mismatch
    says: ["Alpine"]
    log: |
      ImportError: Error loading shared library ld-linux-x86-64.so.2: No such file or directory
  - cause: image-for-other-processor
    says: ["arm64 image"]
    log: |
      qemu: uncaught target signal 6 (Aborted) - core dumped
  - cause: crash-beside-pytorch
    says: ["triton before TensorFlow"]
    log: |
      Fatal Python error: Segmentation fault
        File "/env/lib/python3.12/site-packages/triton/knobs.py", line 11 in <module>
  - cause: environment-does-not-import
    log: |
      File "/env/lib/python3.9/site-packages/tensorflow/init.py", line 41, in
      KeyError: 'odd'
  - cause: docker-not-permitted
    log: |
      docker: permission denied while trying to connect to the Docker daemon socket at unix:///run/docker.sock
  - cause: cpu-only-wheel
    says: ["conda"]
    log: |
      tensorflow                2.12.0          mkl_py310h1_0
      Num GPUs Available:  0
gpus:
  - cause: custom-op-lacks-gpu-code
    says: ["(3.7)"]
    log: |
      name: Tesla K80 major: 3 minor: 7
      cudaCheckError() failed : invalid device function
  - cause: gpu-too-new-for-wheel
    log: |
      On my RTX 5070: CUDA_ERROR_INVALID_HANDLE
  - cause: gpu-too-new-for-wheel
    log: |
      My card is of the RTX 5000 series.
      'cuModuleLoadData(&module, data)' failed with 'CUDA_ERROR_INVALID_PTX'
  - cause: cudnn-failed
    says: ["Upgrade nvidia-cudnn-cu12"]
    log: |
      InternalError: Autotuner could not find any supported configs for HLO: %cudnn-conv.1
  - cause: gpu-out-of-memory
    log: |
      F random_op_gpu.h:232] Non-OK-status: GpuLaunchKernel(Fill, blocks) status: Internal: out of memory
  - cause: gpu-does-not-start
    log: |
      InvalidArgumentError: device CUDA:1 not supported by XLA service
  - cause: op-has-no-gpu-kernel
    log: |
      NotFoundError: No registered 'Odd' OpKernel for 'GPU' devices compatible with node {{node Odd}}
  - cause: op-has-no-kernel
    log: |
      InvalidArgumentError: No OpKernel was registered to support Op 'Odd' with these attrs. Registered devices: [CPU,GPU], Registered kernels:
        <no registered kernels>
  - cause: code-needs-a-gpu
    log: |
      RuntimeError: /job:localhost/replica:0/task:0/device:GPU:0 unknown device.
  - cause: op-not-deterministic
    log: |
      UnimplementedError: A deterministic GPU implementation of Odd is not currently available.
  - cause: rnn-unsuited-to-cudnn
    log: |
      WARNING:tensorflow:Layer gru_2 will not use cuDNN kernels since it doesn't meet the criteria.
  - cause: nccl-failed
    says: ["IOMMU"]
    log: |
      DMAR: [DMA Write] Request device [3b:00.0] fault addr f0000000
  - cause: metal-plugin-failed
    says: ["rule the plugin out"]
    log: |
      Metal device set to: Apple M2
      zsh: segmentation fault  python train.py
  - cause: rocm-not-found
    log: |
      ImportError: librccl.so.1: cannot open shared object file: No such file or directory
builds:
  - cause: undeclared-inclusion
    says: ["layering_check"]
    log: |
      this rule is missing dependency declarations for the following files included by 'lib/Odd.cpp':
        'bazel-out/k8-opt/bin/external/zlib/zlib.cppmap'
  - cause: configure-cannot-find-cuda
    says: ["--config=cuda before"]
    log: |
      $ bazel build --config=cuda_wheel //tensorflow/tools/pip_package:wheel
      clang: error: cannot find libdevice for sm_86
  - cause: source-does-not-compile
    log: |
      ERROR: /src/BUILD:4:1: Compiling xla/odd.cu.cc failed: (Exit 4)
      xla/odd.cu.cc(9): error: expected a ";"
  - cause: cmake-cannot-find-tensorflow
    log: |
      CMake Error: Could NOT find Tensorflow (missing: Tensorflow_LIBRARIES)
drivers_and_scripts:
  - cause: tensorflow-lacks-symbol
    log: |
      ImportError: /env/tensorflow/python/_pywrap_tfe.so: undefined symbol: _ZN4absl3OddE
  - cause: companion-version-mismatch
    says: ["DirectML"]
    log: |
      NotFoundError: C:\env\Lib\site-packages\tensorflow-plugins\tfdml_plugin.dll not found
  - cause: driver-missing
    says: ["580 series"]
    log: |
      NVRM: The NVIDIA GPU 0000:01:00.0 installed in this system is not supported by the NVIDIA 590.44 driver release.
  - cause: driver-too-old
    log: |
      ERROR: This container was built for NVIDIA Driver Release 560.35 or later, but version 470.57 was detected and compatibility mode is UNAVAILABLE.
  - cause: container-does-not-know-gpu
    log: |
      ERROR: No supported GPU(s) detected to run this container
  - cause: gpu-not-listed
    log: |
      >>> tf.config.list_physical_devices('GPU')
      []
  - cause: gpu-not-listed
    log: |
      >>> tf.test.is_gpu_available()
      I service.cc:176]   StreamExecutor device (0): Host, Default Version
      False
  - cause: tensorflow-gpu-removed
    log: |
      × Failed to build `tensorflow-gpu==2.12.0`
  - cause: out-of-memory
    says: ["--no-cache-dir"]
    log: |
      File "/usr/lib/python3/dist-packages/pip/basecommand.py", line 215, in main
      MemoryError
  - cause: script-has-windows-line-ends
    log: |
      ./configure: line 2: $'\r': command not found
  - cause: script-needs-bash
    log: |
      build_ops.sh: 3: Syntax error: "(" unexpected
  - cause: op-needs-cuda-headers
    log: |
      sample.cpp:9:10: fatal error: cuda_runtime.h: No such file or directory
  - cause: op-does-not-compile
    log: |
      sample.cc:10:20: error: 'Odd' in namespace 'tensorflow' does not name a type
  - cause: kernels-not-linked
    log: |
      E session.cc:89] Not found: No session factory registered for the given session options: {target: "" config: }
  - cause: mac-wheel-for-other-processor
    log: |
      On a MacBook Air M1, `import tensorflow` gives:
      The kernel for a.ipynb appears to have died.
packaging_and_plugins:
  - cause: driver-missing
    says: ["is running"]
    log: |
      I dso_loader.cc:105] Couldn't open CUDA library libcuda.so.1.
      I cuda_diagnostics.cc:185] was unable to find libcuda.so DSO loaded into this program
      I cuda_diagnostics.cc:189] kernel reported version is: 535.104.5
  - cause: conda-sees-no-cuda
    log: |
      UnsatisfiableError: These specifications are incompatible with your system:
        - tensorflow[version='>=2.11',build=cuda*] -> __cuda
  - cause: glibc-too-old
    log: |
      nothing provides __glibc >=2.28,<3.0.a0 needed by tensorflow-base-2.19.1
  - cause: op-does-not-compile
    log: |
      Setting up TensorFlow plugin "blur.cu": Compiling... Failed!
  - cause: auditwheel-wants-tensorflow
    log: |
      ValueError: Cannot repair wheel, because required library "libtensorflow_framework.so.2" could not be located
  - cause: environment-does-not-import
    log: |
      File "/env/site-packages/tensorflow_addons/__init__.py", line 21, in <module>
      KeyError: 'odd'
little_to_go_on:
  - cause: wheel-tag-mismatch
    says: ["NVIDIA's own builds"]
    log: |
      ERROR: No matching distribution found for tensorflow==1.15.4+nv20.12
  - cause: wheel-tag-mismatch
    says: ["NVIDIA's own builds"]
    log: |
      ERROR: Could not find a version that satisfies the requirement tensorflow==2.12.0+nv23.06 (from versions: 2.13.0, 2.13.1)
  - cause: notebook-process-died
    log: |
      After the second cell, Colab says that the session crashed.
  - cause: notebook-process-died
    log: |
      The kernel for train.ipynb appears to have died.
  - cause: tensorflow-gpu-removed
    says: ["2.10 on Windows"]
    log: |
      ERROR: No matching distribution found for tensorflow-gpu==2.13.0
  - cause: tensorflow-missing
    log: |
      It stops with "ImportError: No module named tensorflow"
  - cause: dependency-conflict
    says: ["pip check"]
    log: |
      pkg_resources.VersionConflict: (gast 0.4.0 (/env/lib/python3.7/site-packages), Requirement.parse('gast==0.3.3'))
