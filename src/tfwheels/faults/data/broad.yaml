# Kinds of failure that have too many causes to list. Only the first that fits is reported, and only where no other error is known.
# Each says no more than the log shows. docs/faults.md describes the fields.

cmake-cannot-find-tensorflow:
  stage: compile
  broad: true
  summary: >-
    CMake does not find TensorFlow. Usually it asks a Python that lacks TensorFlow or cannot import it, or it was given the wrong
    folder.
  fix: >-
    Install TensorFlow first, check that `import tensorflow` works in the Python that builds, and pass pip --no-build-isolation. A
    TENSORFLOW_ROOT must be the folder that holds `include`.
  when:
    - cmake_lacks_tensorflow

op-does-not-compile:
  stage: compile
  broad: true
  summary: >-
    Code that uses TensorFlow's headers does not compile or link. Most often it was written for another TensorFlow release, or the
    compiler, its C++ standard or the CUDA is not the one that this release was built with.
  fix: >-
    Start from the first error. Pass the flags of tf.sysconfig.get_compile_flags() and get_link_flags(), with -std=c++17 from
    TensorFlow 2.10 on, and give nvcc `-DGOOGLE_CUDA=1 -DNDEBUG --expt-relaxed-constexpr`. Use the compiler and the CUDA of this
    release, or install the release that the op's README names.
  when:
    - compiler_error|linker_error compiling_an_op !built
    - compiler_error op_code !bazel !building_tensorflow
    - op_plugin_failed
    - compiler_refuses compiling_an_op !bazel

source-does-not-compile:
  stage: compile
  broad: true
  summary: >-
    A file of TensorFlow, or of code that it bundles, does not compile. Releases compile with the tools that they were tested
    with, so most often the compiler or the CUDA is older or newer than those, or a flag was added, or the commit is not a release
    and has a bug.
  fix: >-
    Check out a release tag, use the compiler, CUDA and cuDNN that TensorFlow's guide lists for it, drop extra --copt flags, and
    run `bazel clean --expunge`. On Linux, `tfwheels build` sets those tools up in a container. If the tools are right, the tree
    has a bug: take a later patch or commit, or turn off in `configure` the optional part that fails. For XNNPACK's kernels, that
    is --define=xnn_enable_NAME=false, with the instruction set in the file's name.
  on_windows: >-
    Check out a release tag, use the Visual Studio, CUDA and cuDNN that TensorFlow's guide lists for it, set BAZEL_VC to that
    Visual Studio's VC folder, drop extra --copt flags, and run `bazel clean --expunge`. Keep the paths short and without spaces.
    If the tools are right, the tree has a bug: take a later patch or commit, or turn off in `configure` the optional part that
    fails.
  when:
    - compiler_error bazel|building_tensorflow !built
    - action_failed !link_action_failed !built
    - tensorflow_source_error !built
    - compiler_refuses bazel !link_action_failed !linker_error !built

source-does-not-link:
  stage: compile
  broad: true
  summary: >-
    A library or a tool of the build does not link. Most often its objects come from different compilers or C++ ABIs, or a library
    of the system or of conda is found in place of the bundled one; or the commit is not a release and has a bug.
  fix: >-
    Leave any conda environment, use one compiler and linker of the versions that the release was tested with, drop extra ABI and
    linker flags, and run `bazel clean --expunge`. A target of your own must list in its deps the libraries that define the
    missing symbols. If they are the system's, pass --linkopt and --host_linkopt with -lm or -lstdc++ (with a glibc before 2.17,
    -lrt).
  on_windows: >-
    Use the Visual Studio and the Bazel that the release was tested with, and its last patch, and run `bazel clean --expunge`.
    Some targets, and --config=mkl, do not link on Windows in some releases: leave them out, or build under WSL2.
  on_macos: >-
    Use another version of Xcode (the linker of 14.0 to 14.2 has a bug that 14.3 mends), leave any conda environment, drop extra
    linker flags, and run `bazel clean --expunge`.
  when:
    - linker_error bazel !built
    - link_action_failed bazel !built

packaging-failed:
  stage: package
  broad: true
  summary: >-
    TensorFlow compiled, and the step that packs it into a wheel failed. Often the script lacks a tool, or finds the files of
    another build or another Bazel.
  fix: >-
    Read the script's own error. Run it from the root of the tree, right after a `bazel build` of the same target with the tree's
    own Bazel, and with current setuptools and wheel, and patchelf, installed.
  when:
    - packaging_failed

build-step-failed:
  stage: compile
  broad: true
  summary: >-
    A program that the build runs to generate files failed. Usually the build's Python has unsuitable packages or another
    TensorFlow; or files of an earlier configuration are left, or the commit is not a release and has a bug.
  fix: >-
    Read the lines after Bazel's message; --verbose_failures shows the command. Configure and build in a new virtual environment
    that has only the build's requirements, in the versions of the release's time. On Alpine, the import can fail because of musl:
    build on a system with glibc. If it remains, run `bazel clean --expunge`, and build a release tag.
  when:
    - generator_failed !built

bazel-cannot-load-tree:
  stage: fetch
  broad: true
  summary: >-
    Bazel stopped while it read the tree and its dependencies, before it compiled anything. Most often this Bazel is not the
    tree's own version, or its files are left from another configuration, or the target is from another release.
  fix: >-
    Start from the first ERROR line. Use the Bazel in the tree's .bazelversion (Bazelisk does; for older trees, the one that
    TensorFlow's guide lists) on a release tag, run `bazel clean --expunge` and ./configure, and build again. If the line names a
    repository, check that it can be downloaded; local_config_cuda and local_config_python come from your answers to `configure`.
    If you edited a file that it names, check that edit. For python_version_repo, set HERMETIC_PYTHON_VERSION; from 2.18 on, CUDA
    is the one that Bazel downloads.
  when:
    - rules_failed !built

bazel-build-failed:
  stage: compile
  broad: true
  summary: >-
    The Bazel build failed, and these lines do not show a known cause. Most often this Bazel, compiler or CUDA is not the version
    that the tree was tested with or has a bug, or files of an earlier configuration are left, or the commit is not a release.
  fix: >-
    Start from the first ERROR line; --verbose_failures shows more. Check out a release tag, use the Bazel in its .bazelversion
    and the compiler and CUDA that TensorFlow's guide lists for it, run `bazel clean --expunge` and ./configure, and build again.
    If it remains, try the next Bazel or TensorFlow release.
  when:
    - build_failed !built

configure-failed:
  stage: configure
  broad: true
  summary: >-
    TensorFlow's `configure` stopped with an exception. Most often it cannot run Bazel, Python or nvcc, or cannot read their
    versions, or one of your answers is not a path or version on this machine.
  fix: >-
    Check that `bazel version` works and is the version for this release, and that the paths of Python, CUDA and cuDNN that you
    gave exist. Use a release tag, and a Python of its time.
  when:
    - configure_crashed !configured

cmake-build-failed:
  stage: compile
  broad: true
  summary: >-
    A build of TensorFlow with CMake or make failed. These builds are tested less than Bazel's, so most often the commit is broken
    for them, or the compiler is not the one that their README names, or a dependency was not downloaded.
  fix: >-
    Start from the first error. Use a release tag, a clean build folder and the 64-bit tools that the README names, and download
    the dependencies again. Full TensorFlow builds with CMake or make only up to about 1.10; later ones need Bazel. For TensorFlow
    Lite, CMake has replaced the Makefile.
  when:
    - cmake_build_failed !built

code-does-not-compile:
  stage: compile
  broad: true
  summary: >-
    The compiler rejects the code or a flag. With TensorFlow's headers, that is most often because the code is for another
    release, or the compiler, its C++ standard or the CUDA is not the one that this release was built with.
  fix: >-
    Start from the first error. Use the TensorFlow, the compiler and the CUDA that the project names. For a custom op, pass the
    flags of tf.sysconfig.get_compile_flags(), and check the script's include paths.
  when:
    - compiler_error|compiler_refuses !built !pip_failed !package_did_not_build

code-does-not-link:
  stage: compile
  broad: true
  summary: >-
    The link failed. Usually a library is not installed or not named, or comes before the objects that need it, or was built with
    another C++ ABI.
  fix: >-
    Name each library after the objects, with -L for its folder. `nm -D` tells which library has a function. Build all parts with
    one compiler and one C++ ABI. Names that start with TF_ are in -ltensorflow; if the linker warns of its .dynsym, pass
    -fuse-ld=gold, or take another release. TensorFlow Lite's static library also needs ruy, XNNPACK and its other dependencies.
  when:
    - linker_error !built !pip_failed !package_did_not_build

package-does-not-build:
  stage: install
  broad: true
  summary: >-
    pip tried to build a package from its source, and that failed. Usually the package has no wheel for this Python and platform.
  fix: >-
    Upgrade pip and setuptools. Then use a Python, or a version of that package, for which its page on PyPI lists wheels, or
    install the compiler and the headers that the lines above ask for. A package with TensorFlow ops needs a compiler as new as
    TensorFlow's own.
  when:
    - package_did_not_build !installed

installer-crashed:
  stage: install
  broad: true
  summary: >-
    pip itself stopped with an exception. Most often it is old or damaged, or may not write to the system's Python, or a download
    or its cache is damaged.
  fix: Make a new virtual environment, upgrade pip and setuptools in it, and install again with --no-cache-dir.
  when:
    - pip_crashed !installed

conda-failed:
  stage: install
  broad: true
  summary: >-
    conda stopped with an error. Most often it is old, or its cache or the environment is damaged, or a step of pip inside it
    failed.
  fix: >-
    Update conda, run `conda clean --all`, and install into a new environment and not into `base`. If the message names pip, read
    pip's error above it.
  when:
    - conda_crashed !installed

pip-failed:
  stage: install
  broad: true
  summary: >-
    pip could not install a package. Most often it may not write to this Python's folders, or a download broke off, or it had to
    build a package that has no wheel for this Python.
  fix: >-
    Make a new virtual environment with a Python that this TensorFlow supports, upgrade pip and setuptools in it, and install
    again with --no-cache-dir. On Windows, close other Pythons and enable long paths.
  when:
    - pip_failed !installed

dependency-not-offered:
  stage: install
  broad: true
  summary: The index offers this Python no suitable version of a package that TensorFlow needs.
  fix: >-
    Upgrade pip, use a Python that this TensorFlow supports, and check that the index or the mirror is reachable and up to date.
  when:
    - dependency_not_offered

package-not-offered:
  kind_of: dependency-not-offered
  stage: install
  broad: true
  summary: >-
    The index has no such version of a package for this Python and platform. Most often the version is pinned for another Python;
    or the name is misspelt, or the index does not answer.
  fix: >-
    Choose one of the versions that pip lists after "from versions", or use the Python that the requirements were made for. If it
    lists none, check the name, upgrade pip, and run `pip install -vv`.
  when:
    - package_not_offered uses_tensorflow|tf|installer_ran !installed

native-module-does-not-load:
  stage: import
  broad: true
  summary: >-
    A compiled Python module does not load, because a library that it needs is missing or is of another version than it was built
    with.
  fix: >-
    Install the package that the traceback ends in again, in a new environment and with one installer, and take other copies of
    its libraries off the search path.
  on_windows: >-
    Install the newest Microsoft Visual C++ Redistributable for x64, use a 64-bit Python, and install the package that the
    traceback ends in again. tensorflow-gpu before 2.1 also needs exactly its own CUDA and cuDNN on PATH. If it remains, check
    that the processor has AVX and that this release supports this Python, and try another version of protobuf.
  when:
    - dll_load_failed windows
    - undefined_symbol !bazel
    - system_symbol_missing !bazel

environment-does-not-import:
  stage: import
  broad: true
  summary: >-
    The import fails inside TensorFlow or a package that it loads. Most often the environment mixes versions that do not belong
    together, or a file of yours has the name of a module that they import.
  fix: >-
    See which package the traceback ends in: if it is a file of yours, rename it, and otherwise install the version that `pip
    check` asks for. A new environment with only TensorFlow in it, on a Python that the release supports, rules the rest out. If
    it crashes without a traceback, import NumPy and the other compiled packages first, or last. Do not start Python inside
    TensorFlow's source tree. If the traceback mixes your home folder's packages with others, set PYTHONNOUSERSITE to 1.
  when:
    - import_failed|import_crashed !gpu_listed !trained

model-does-not-load:
  stage: gpu
  anywhere: true
  broad: true
  summary: >-
    A saved model does not load. Most often it was saved by another version of Keras or TensorFlow; Keras 3, from TensorFlow 2.16
    on, reads many files of Keras 2 wrongly or not at all.
  fix: >-
    Load it with the versions that saved it (for Keras 2, the package tf-keras), or build the model in code and load only its
    weights.
  when:
    - model_loading

call-does-not-fit-release:
  stage: gpu
  anywhere: true
  broad: true
  summary: >-
    The code uses an argument or a name that the installed library does not have. Most often it was written for another release of
    TensorFlow, of Keras or of a package beside them.
  fix: >-
    See which package the failing call belongs to, and install the version that the project names in its requirements, or the one
    of its time. Or change the call as that package's documentation says.
  when:
    - call_does_not_fit uses_tensorflow|tf

name-not-in-package:
  stage: gpu
  anywhere: true
  broad: true
  summary: >-
    An installed package lacks a name that the code uses. Most often the two are of versions that do not belong together; or the
    package is damaged, or a file of yours has its name.
  fix: >-
    See which package the message names, and install the version of it that the project's requirements or `pip check` ask for, or
    upgrade the package that uses it. If the message names a file of yours, rename that.
  when:
    - name_not_importable !bazel !import_error !native_module_missing !native-module-not-found !dll_load_failed
      !numpy-abi-mismatch !protobuf-too-new !companion-version-mismatch !python-package-mismatch !custom-op-abi-mismatch

module-not-found:
  stage: gpu
  anywhere: true
  broad: true
  summary: >-
    The Python that ran does not find [[the module {module}||a module]]. Its package is not installed for this Python, or is of a
    version without it, or it belongs to the project and is not built or not on the path.
  fix: >-
    Install its package with that very Python (`python -m pip install`), in the version that the project names. For a module of
    the project, run its build step, and start from its root folder or add that to PYTHONPATH.
  when:
    - no_module !bazel !import_error !native_module_missing !native-module-not-found !dll_load_failed

gpu-kernel-failed:
  stage: gpu
  broad: true
  summary: >-
    A computation on the GPU crashed, and the log does not say why. It can be a bug in this CUDA or cuDNN, in TensorFlow or in a
    custom op, a GPU whose memory is taken, or an unstable one.
  fix: >-
    Use the CUDA that the release was built with or a later one of the same major, the newest cuDNN of that major (8.9.2 mended
    such a crash in masked LSTM and GRU layers) and a current driver. CUDA_LAUNCH_BLOCKING=1 shows which op fails. If it strikes
    at random, check the GPU's clocks, power and cooling. Close other programs that use it, and try a smaller batch. On Windows,
    raise TdrDelay, since a kernel that runs for two seconds is stopped.
  when:
    - kernel_failed

gpu-call-refused:
  stage: gpu
  broad: true
  summary: >-
    CUDA, cuDNN or cuBLAS refused a call. Either a tensor is empty or too large for it, or the library is not the version that
    TensorFlow was built with.
  fix: >-
    Check for empty batches and fully masked sequences, and try a smaller batch. Then compare the installed CUDA and cuDNN with
    the release's own; on Linux, `tfwheels doctor` does.
  when:
    - call_refused !trained

cuda-call-failed:
  stage: gpu
  broad: true
  summary: >-
    A call to CUDA failed, and the log does not say why. Most often the driver is too old for this CUDA or in a bad state, or the
    GPU's memory is taken, or the GPU does not suit this TensorFlow, or the machine has none.
  fix: >-
    Check that `nvidia-smi` works and shows the GPU free, update the driver, and restart. Use the CUDA and cuDNN that this release
    was built with, and try a smaller batch with TF_FORCE_GPU_ALLOW_GROWTH set to true.
  when:
    - cuda_error !trained !gpu-out-of-memory !pinned-memory-exhausted
      !no_libcuda !no_device !no_kernel_driver !driver-library-mismatch !driver-stub-loaded !driver-insufficient

op-cannot-be-placed:
  stage: gpu
  broad: true
  summary: >-
    TensorFlow cannot put an op on the device that the program asks for. Either it does not see that device, or the op does not
    run on it.
  fix: >-
    List the devices that TensorFlow sees. If the GPU is missing, the first lines of its output tell why. Otherwise turn soft
    placement on (tf.config.set_soft_device_placement(True), or allow_soft_placement=True in TensorFlow 1).
  when:
    - device_refused

resource-exhausted:
  stage: gpu
  broad: true
  summary: TensorFlow ran out of something, nearly always the GPU's or the machine's memory.
  fix: Use a smaller batch, input or model, and look for other processes that hold memory (`nvidia-smi`).
  when:
    - resource_exhausted !gpu-out-of-memory

input-does-not-fit:
  stage: gpu
  anywhere: true
  broad: true
  summary: >-
    An op or a layer was given a tensor whose shape or values it does not take. Most often the data, the labels or the settings do
    not fit the model; or the code is for another release.
  fix: >-
    Compare the shapes in the message with model.summary() and with one batch of the data, and check the number of classes, the
    image size and the order of the channels. If the code is not yours, use the versions that it names.
  when:
    - input_refused

internal-check-failed:
  stage: gpu
  anywhere: true
  broad: true
  summary: >-
    One of TensorFlow's own checks failed, and it stopped the process. Most often an op was given a shape or a value that it does
    not expect, or this release has a bug, or a custom op was built for another release.
  fix: >-
    Look at the shapes and values that reach the op whose file the message names, empty ones too. Try a later TensorFlow, and
    rebuild custom ops for it. If it passes on the CPU, check the versions of CUDA and cuDNN.
  when:
    - check_failed !cudnn-missing !cuda-missing !cuda-version-mismatch !cuda-libraries-mixed !cuda-library-not-found !cuda-not-on-path !driver-too-old !driver-insufficient
      !cupti-missing !libdevice-not-found !ptxas-missing !gpu-out-of-memory

container-toolkit-failed:
  stage: driver
  broad: true
  for_linux: true
  summary: The NVIDIA Container Toolkit could not pass the GPU in, so the container did not start.
  fix: >-
    Check that `nvidia-smi` works on the host and lists the GPU that you ask for, update nvidia-container-toolkit, and restart the
    engine. `nvidia-container-cli -k -d /dev/tty info` says more.
  when:
    - container_hook_failed

container-does-not-start:
  stage: driver
  broad: true
  summary: The container engine could not start the container.
  fix: >-
    Read the end of the message, which names the file, device, port or program at fault. Check that the engine runs a plain image;
    if only --gpus fails, check `nvidia-smi` on the host, and install nvidia-container-toolkit again.
  when:
    - container_failed

notebook-process-died:
  stage: gpu
  broad: true
  summary: >-
    The notebook's Python process died, and the notebook hides why. Most often memory ran out, or a compiled library crashed: one
    that is missing (cuDNN on Windows), is for another processor, or does not fit this TensorFlow.
  fix: >-
    Run the same code as a script in a terminal, or open the runtime's log (in Colab: Runtime, View runtime logs), and give that
    output to `tfwheels explain`. Run the cell line by line to find the call, and try a smaller batch.
  when:
    - kernel_died

heap-corrupted:
  stage: gpu
  anywhere: true
  broad: true
  summary: >-
    Native code damaged the process's memory, and the log does not say whose. Usually two libraries bring their own copies of the
    same code, or an allocator in LD_PRELOAD does not suit them, or a custom op or this release has a bug.
  fix: >-
    Change the order of the imports, and try a new environment with only TensorFlow, in another release. On Linux, unset
    LD_PRELOAD if it names an allocator; on an old distribution, preloading tcmalloc or jemalloc can help instead. Rebuild custom
    ops with this TensorFlow's flags.
  on_windows: >-
    Change the order of the imports, and try a new environment with only TensorFlow, in another release. Rebuild custom ops with
    this TensorFlow's flags.
  when:
    - heap_corrupted !bazel !cudnn-missing !cuda-missing !cuda-version-mismatch !cuda-libraries-mixed !cuda-library-not-found !cuda-not-on-path !driver-too-old !driver-insufficient !driver-library-mismatch

process-crashed:
  stage: gpu
  anywhere: true
  broad: true
  summary: >-
    The process crashed in native code, and the log does not say why. Usually two compiled packages clash, or CUDA, cuDNN or a
    custom op does not fit this TensorFlow, or memory ran out, or this release has a bug.
  fix: >-
    Run it with `python -X faulthandler` to see which call crashes. In an import, change the order of the imports, or try a new
    environment with only TensorFlow. If it passes with CUDA_VISIBLE_DEVICES=-1, install the release's own CUDA and cuDNN (on
    Linux, `tfwheels doctor` checks them). Otherwise try a smaller batch, and another release. If it crashes in the import,
    upgrade NumPy, and import it before TensorFlow. For a bus error in a container, raise --shm-size.
  when:
    - crashed !bazel !cudnn-missing !cuda-missing !cuda-version-mismatch !cuda-libraries-mixed !cuda-library-not-found !cuda-not-on-path !driver-too-old !driver-insufficient !driver-library-mismatch

input-file-not-found:
  stage: gpu
  anywhere: true
  broad: true
  summary: TensorFlow does not find a file that the program names.
  fix: >-
    Check the path in the message, from the folder in which the program runs; on Windows, write it with forward slashes. If the
    message has no path, a flag or a setting that should hold one is empty. On a Windows in another language, a UnicodeDecodeError
    hides this error.
  when:
    - file_not_found

exception-inside-tensorflow:
  stage: gpu
  broad: true
  summary: >-
    A call into TensorFlow, Keras or a package that goes with them raised an exception whose cause is not known. Most often the
    code or one of the packages is for another release, or the code passes data that the call does not take, or this release has a
    bug.
  fix: >-
    Read the traceback's last line, and the last call in your own code. Install the versions of TensorFlow, Keras and NumPy that
    the project names, in a new environment. If it names none, try a release of its time, and then a later one.
  when:
    - tensorflow_frame error !bazel !libdevice-not-found !gpu-out-of-memory
      !numpy-abi-mismatch !protobuf-too-new !companion-version-mismatch !python-package-mismatch !custom-op-abi-mismatch

exception-unrelated-to-gpu:
  stage: gpu
  anywhere: true
  broad: true
  summary: >-
    The program stopped with an exception whose cause is not known. It had gone on without the GPU, so the messages about the
    driver and CUDA are probably not the reason.
  fix: >-
    Read the traceback's last line, and check the program's input, and that TensorFlow and the packages beside it are the versions
    that it was written for. The other findings matter only if you want the GPU.

stopped-by-unknown-error:
  stage: gpu
  anywhere: true
  broad: true
  summary: >-
    The run ended with an error whose cause is not known. The other findings are warnings, or are from an earlier attempt, and may
    not be the reason.
  fix: >-
    Start from the quoted error and the lines before it. Check that TensorFlow and the tools and packages beside it are the
    versions that the project names, and then look at the other findings.
