# Faults of the build machine, of Bazel and of `configure`, root causes first. docs/faults.md describes the fields.

disk-full:
  stage: compile
  anywhere: true
  summary: >-
    A file system is full: the one that holds the build, the install, the temporary files or the program's own output.
  fix: >-
    Free some space, then run again. pip unpacks into the temporary folder: set TMPDIR (on Windows, TMP) to a folder on a larger
    disk. A GPU build takes 50 to 100 GB: Bazel's --output_user_root moves its files, and finished actions are kept. On Linux,
    `tfwheels clean` and `docker system df` help. Keras keeps its downloads in .keras in the home folder (KERAS_HOME moves it). In
    a container, mount a larger folder there, and raise --shm-size. If pip downloads one version after another, use a Python that
    the package supports.
  leads_to: [download-failed, out-of-memory, bazel-server-died, checksum-mismatch]
  signs:
    - No space left on device
    - Disk quota exceeded
    - You don't have enough free space in
    - There is not enough space on the disk
    - "LLVM ERROR: IO failure on output stream: No space"
    - <write error (disk full?)|[Errno 122]>
  when:
    - disk_error !watch_limit

bazel-out-of-memory:
  kind_of: out-of-memory
  stage: compile
  anywhere: true
  summary: >-
    A Java heap ran out: in a build with Bazel, that is Bazel's own.
  fix: >-
    Give the machine or the engine more memory (the heap gets a quarter of it), or set the heap with the startup option
    --host_jvm_args=-Xmx6g. Fewer jobs also lower its peak. For Gradle, raise -Xmx in org.gradle.jvmargs; for Spark,
    spark.driver.memory.
  retry: fewer-jobs
  leads_to: [out-of-memory, bazel-server-died]
  signs:
    - "java.lang.OutOfMemoryError<: Java heap|: GC overhead|: Metaspace|: Retained|: RetainedHeap|: GcThrashing>"
    - bazel ran out of memory and crashed

out-of-memory:
  stage: compile
  summary: A compiler or Bazel itself was refused memory, or was killed, which nearly always means that the memory ran out.
  fix: >-
    Run again with fewer jobs (--jobs, about one for every 4 GB) or with more memory or swap. Finished actions
    are kept.
  on_windows: >-
    Run again with fewer jobs (--jobs, about one for every 4 GB), and with the 64-bit compiler (the x64 Native Tools prompt; for
    MSBuild, /p:PreferredToolArchitecture=x64). Finished actions are kept.
  retry: fewer-jobs
  replaces: [bazel-server-died]
  signs:
    - Killed signal terminated program
    - "internal compiler error: Killed"
    - "failed<:|> (<Killed|Exit 137|Exit -9|Signal 9>)"
    - "unable to execute command: Killed"
    - terminated with signal 9
    - died due to signal 9
    - "nvcc error ... died with status 0x<89|9>"
    - frontend command failed with exit code 137
    - virtual memory exhausted
    - "<cc1plus|cc1|cicc>: out of memory"
    - "final link failed: memory exhausted"
    - "ptxas fatal : Memory allocation failure"
    - "Catastrophic error: out of memory"
    - insufficient memory for the Java Runtime
    - "Out of memory: Kill<ed|> process ... (<cc1plus|clang|java|cicc|ptxas|ld|bazel>"
    - "<error=12,|ld:|fork:|vfork:|posix_spawn:> Cannot allocate memory"
    - compiler is out of heap space
  when:
    - allocation_refused bazel

bazel-server-died:
  stage: compile
  summary: >-
    Bazel's server stopped without a reason, or cannot start a thread. Usually the memory ran out; a limit on processes, as on a
    cluster, or a fault of Bazel or its Java does the same.
  fix: >-
    Run again with fewer jobs (--jobs, about one for every 4 GB) or with more memory or swap. Finished actions are kept. If it
    remains, read the jvm.out that the message names, raise `ulimit -u` on Linux or macOS, and use the Bazel in the tree's
    .bazelversion, with its files on a local disk.
  retry: fewer-jobs
  signs:
    - Server terminated abruptly
    - unexpected EOF from Bazel server
    - "OutOfMemoryError: unable to create <new |>native thread"

wrong-bazel-version:
  stage: configure
  summary: >-
    This source tree needs [[Bazel {wanted}||another Bazel]][[ ({least} or later)]][[ ({most} or
    earlier)]][[, and {installed} is installed]].
  fix: >-
    Install Bazelisk as `bazel`, which fetches the version in the tree's .bazelversion[[; for a tree without that
    file, set USE_BAZEL_VERSION={least}]][[; for a tree without that file, set USE_BAZEL_VERSION={newest_bazel}]].
  signs:
    - "You have bazel {installed} ... Please <upgrade|downgrade> your bazel"
    - upgrade your bazel installation to version {least}
    - downgrade your bazel installation to version {most}
    - project you're trying to build requires Bazel {wanted}
    - "Current Bazel version is {installed} ... expected at <least|most>"
    - "requires Bazel >={least} ... but <was|is> {installed}"
    - "Bazel binary for this version ... specified in"

bazel-lacks-feature:
  kind_of: wrong-bazel-version
  stage: configure
  summary: >-
    The build uses a rule, an option or a syntax that this Bazel does not have. Nearly always the tree is for an older or a newer
    Bazel.
  fix: >-
    Install Bazelisk as `bazel`, which fetches the version in the tree's .bazelversion. For a tree without that file, set
    USE_BAZEL_VERSION to the one that TensorFlow's guide lists for the release. Then run `bazel clean --expunge`.
  signs:
    - "Unrecognized option: --<experimental_|incompatible_|noincompatible_|enable_|noenable_|java_toolchain|host_java>"
    - The WORKSPACE file is disabled by default in Bazel
    - name '<http_archive|new_http_archive|git_repository|set|REPOSITORY_NAME|PACKAGE_NAME>' is not defined
    - The native <http_archive|new_http_archive|git_repository> rule is deprecated
    - no such <package 'tools/jdk'|target '//tools/jdk:>
    - unexpected keyword ... in call to <repository_rule|rule>(
    - ".bzl ... <Error in rule|Error in repository_rule|Error in cc_library>: ... got unexpected keyword argument"
    - function 'repository_rule' does not exist
    - missing value for mandatory attribute '<toolchain_config|toolchain_identifier>'
    - <The 'set' constructor for depsets is deprecated|type 'depset' is not iterable|FileType function is not available|First argument of 'load' must be a label>
    - name '<DATA_CFG|HOST_CFG|CcInfo|cc_common|native_cc_shared_library|PyInfo|JavaInfo>' is not defined
    - Constraints from @bazel_tools//platforms have been removed
    - "Unknown startup option: '--windows_enable_symlinks'"
    - <Using cfg = 'data' on an attribute|cfg = 'host' is deprecated and should no longer be used|Object of type 'path' has no field 'realpath'>
    - The value '<REPOSITORY_NAME|PACKAGE_NAME>' has been removed
    - expected ConfigurationTransition or NoneType for 'cfg'

bazel-missing:
  stage: configure
  summary: Bazel is not installed, is not on PATH, or is for another processor.
  fix: >-
    Install Bazelisk for this system and processor, as `bazel` in a folder on PATH. It fetches the version in the tree's
    .bazelversion.
  signs:
    - Cannot find bazel. Please install bazel
    - "<bazel|bazelisk>: command not found"
    - "<'bazel' is not recognized as an internal|command not found: bazel>"
    - "<bazel-real|/bin/bazel>: cannot execute binary file"

bazel-option-unknown:
  stage: configure
  summary: This Bazel does not know an option that it was given, on the command line or in a .bazelrc.
  fix: >-
    If the option is from the tree's own .bazelrc, use the Bazel version in its .bazelversion (Bazelisk does). If you typed it,
    correct or remove it: --local_resources, for one, became --local_ram_resources and --local_cpu_resources for some versions.
  signs:
    - "<ERROR:|::> Unrecognized option: --"
    - "<Unknown startup option: '--|Unknown Bazel startup option|--local_resources is deprecated. Please use>"
    - While parsing option --local_<resources|ram_resources|cpu_resources>

bazel-tool-lacks-uuid:
  stage: configure
  summary: macOS 26 refuses programs without a UUID, and Bazel's rules for Apple link their compiler wrapper without one.
  fix: >-
    Move to a tree with a newer apple_support, or to a newer Bazel, or take -no_uuid out of those rules. Then run `bazel clean
    --expunge`.
  signs:
    - missing LC_UUID load command

xcode-missing:
  stage: configure
  summary: >-
    The build finds no working Xcode or command line tools, as after an update of macOS, or not the SDK that it was told to use.
    Bazel also remembers an Xcode that has since been updated.
  fix: >-
    Run `xcode-select --install`. For Bazel, install the full Xcode, choose it with `xcode-select -s
    /Applications/Xcode.app/Contents/Developer`, accept its license (`xcodebuild -license`), and run `bazel clean --expunge`. Drop
    any --macos_sdk_version.
  replaces: [bazel-has-no-toolchain]
  signs:
    - Xcode version must be specified to use an Apple CROSSTOOL
    - "<xcrun|xcodebuild|xcode-select>: error: <invalid active developer path|SDK '|tool 'xcodebuild' requires Xcode>"
    - does not contain a toolchain for cpu 'darwin_arm64'
    - "<xcrun: error: unable to lookup item|Could not determine Xcode version at all|xcrun failed with code>"

bazel-has-no-toolchain:
  stage: configure
  summary: >-
    Bazel has no toolchain for the processor or the system that it is to build for. Usually the tree's toolchain does not suit
    this Bazel, or was not configured for this target, or is left from an earlier configuration.
  fix: >-
    Use the Bazel version that the release was tested with, run `bazel clean --expunge` and ./configure again, and check --cpu and
    --config. For Android, configure the SDK and the NDK. Old trees need a patch or a later release for aarch64.
  signs:
    - <No toolchain found for cpu|No default_toolchain found for cpu|does not contain a toolchain for cpu>
    - No matching toolchains found for types ... cpp:toolchain_type
    - Inconsistent crosstool configuration
    - no toolchain corresponding to ' ... found for cpu
    - No matching toolchains found for types ... android

pip-target-renamed:
  stage: fetch
  summary: >-
    This source tree has no such target or script for the wheel, or the script takes other arguments. Usually the command is for
    another release: both changed with TensorFlow 2.17.
  fix: >-
    From 2.17 on, build //tensorflow/tools/pip_package:wheel, which writes the wheel to
    bazel-bin/tensorflow/tools/pip_package/wheel_house. Up to 2.16, build :build_pip_package, and run that.
  signs:
    - "no such target '//tensorflow/tools/pip_package:<build_pip_package|wheel>'"
    - "target '<build_pip_package|wheel>' not declared in package 'tensorflow/tools/pip_package'"
    - "build_pip_package.py: error: the following arguments are required"

wheel-script-not-built:
  stage: package
  anywhere: true
  vague: true
  summary: >-
    The script build_pip_package is not found. Bazel has not built it, or this release no longer has it, or Bash was given its
    path with backslashes.
  fix: >-
    Up to 2.16, let `bazel build //tensorflow/tools/pip_package:build_pip_package` finish first, in the same folder. From 2.17 on,
    build //tensorflow/tools/pip_package:wheel, which writes the wheel to bazel-bin/tensorflow/tools/pip_package/wheel_house. In
    Bash on Windows, write the path with forward slashes.
  signs:
    - "pip_package/build_pip_package: <No such file|command not found|not found>"
    - "pip_packagebuild_pip_package: <No such file|command not found>"

bazel-outside-source-tree:
  stage: configure
  summary: >-
    Bazel or the packaging script does not find TensorFlow's source tree or its outputs. Usually it was started in another folder.
  fix: >-
    Change into the folder that holds TensorFlow's WORKSPACE file, and run it there. For the packaging script, let `bazel build`
    finish there first.
  signs:
    - command is only supported from within a workspace
    - "no such package 'tensorflow/tools/pip_package': BUILD file not found"
    - Could not find bazel-bin. Did you run from the root of the build tree

workspace-lacks-setup:
  stage: configure
  summary: >-
    A repository that TensorFlow's rules need is not defined. Usually a project builds TensorFlow as a dependency without the
    set-up in TensorFlow's own WORKSPACE; or this Bazel is not the tree's own, or an earlier error stopped the set-up.
  fix: >-
    Copy the set-up from the WORKSPACE of that TensorFlow release into yours, in the same order: from 2.14 on it starts with the
    hermetic Python, and from 2.18 on it has the hermetic CUDA too. In TensorFlow's own tree, use the Bazel in its .bazelversion.
  signs:
    - <Repository|The repository> '<@|@@><python|python_version_repo|pypi|local_config_cuda|local_tsl|local_xla|io_bazel_rules_closure|cuda_cudart|rules_ml_toolchain>' <is not defined|could not be resolved>

bazel-cache-damaged:
  stage: configure
  anywhere: true
  summary: Bazel's own files are damaged, or it cannot lock them.
  fix: >-
    Run `bazel clean --expunge`, or delete the folder that the message names, and build again. Keep Bazel's files on a local disk
    (--output_user_root), not on NFS.
  signs:
    - "corrupt installation: file '"
    - <Output base '|Couldn't lock file> ... <could not be locked|No locks available>

bazel-user-unsuitable:
  stage: configure
  summary: >-
    Bazel, or the hermetic Python, refuses to run as this user: one without a name, or root.
  fix: >-
    Build as an ordinary user, and set USER to its name. As root, pass ignore_root_user_error=True to python_register_toolchains.
  signs:
    - <USER is not set, and unable to look up name|The current user is root, please run as non-root>

bazel-java-unsuitable:
  stage: configure
  summary: Bazel finds no JDK that suits it.
  fix: >-
    Install a Bazel that has its own JDK, as the releases from 0.16 on do. Or install a full JDK of the version that this Bazel
    needs (8, for the old ones), and point JAVA_HOME at it.
  signs:
    - <Couldn't find java at '|Cannot find Java binary bin/java|Problem with java installation|JDK not found, please set|missing input file '@local_jdk|no such package '@local_jdk|Could not find system javabase>

bazel-sandbox-fails:
  stage: configure
  summary: >-
    Bazel's sandbox reports an error. Usually it does not work on this system, or it cannot start the program that the message
    names.
  fix: >-
    Pass --spawn_strategy=standalone --genrule_strategy=standalone, or use a later Bazel. If the message names a program, check
    that it is installed.
  signs:
    - "<linux-sandbox-pid1.cc|namespace-sandbox.c>:{row}:"

windows-build-not-set-up:
  stage: configure
  anywhere: true
  summary: >-
    Bazel lacks something that it needs on Windows: MSYS2's bash, a tool of Visual C++, the right to make symbolic links, or short
    enough paths.
  fix: >-
    Install MSYS2 with `pacman -S git patch unzip`, put its tools on PATH before Windows' own, and set BAZEL_SH to its bash.exe.
    Turn on Developer Mode, and pass a short --output_user_root such as C:\b. For undname.exe, set BAZEL_VC to Visual Studio's VC
    folder.
  signs:
    - <BAZEL_SH environment variable is not|bash not found. Please install MSYS2|createSymbolicLinkW failed|Couldn't find undname.exe>
    - CreateProcessW( ... <command is longer than|The filename or extension is too long>

symbolic-links-refused:
  kind_of: windows-build-not-set-up
  stage: configure
  anywhere: true
  summary: Windows does not let this program make symbolic links.
  fix: Turn on Developer Mode, or run it as an administrator.
  signs:
    - <[WinError 1314]|symbolic link privilege not held|A required privilege is not held by the client>

configure-not-run:
  stage: configure
  summary: >-
    The build lacks files or settings that `configure` writes. Usually it has not run in this tree, or not since the last checkout
    or clean; or this Bazel is not the tree's own and looks elsewhere.
  fix: >-
    Run ./configure in TensorFlow's source tree, and build again. If you have done that, use the Bazel version that the project
    names.
  signs:
    - "no such target '//tensorflow/tools/git:gen/"
    - "no such package 'util/python'"
    - no such target '@org_tensorflow//tensorflow/tools/git:gen/
    - "rng.h({row}): error C2589"

bazel-config-undefined:
  stage: configure
  summary: >-
    Bazel was given a --config that this tree's .bazelrc does not define. Usually `configure` has not run or wrote one that the
    tree lacks, or the option is from another release, or this Bazel does not read the tree's file.
  fix: >-
    Run ./configure again (answer no to downloading Clang), with the Bazel of the tree's .bazelversion, and use only the configs
    in the tree's .bazelrc.
  signs:
    - "Config value <'|>{config:word}<'|> is not defined in any .rc file"

cuda-config-missing:
  kind_of: configure-cannot-find-cuda
  stage: configure
  summary: >-
    Clang finds no CUDA to compile GPU code with. Usually the build does not turn on the CUDA that Bazel downloads, or this Clang
    does not know that CUDA's layout.
  fix: >-
    Build with --config=cuda before --config=cuda_wheel, after a `./configure` that enables CUDA, and with the Clang that the
    release was tested with.
  replaces: [configure-cannot-find-cuda]
  when:
    - clang_finds_no_cuda hermetic_cuda

cuda-split-over-usr:
  kind_of: configure-cannot-find-cuda
  stage: configure
  for_linux: true
  summary: >-
    The build needs CUDA in one folder of its own, and finds it spread over /usr, as Debian's and Ubuntu's nvidia-cuda-toolkit is,
    or finds parts of two toolkits.
  fix: >-
    Install NVIDIA's own toolkit in /usr/local/cuda, put its bin folder first on PATH, set TF_CUDA_PATHS to it, and configure
    again. Or link bin, include, lib64 and nvvm into one folder.
  replaces: [configure-cannot-find-cuda]
  signs:
    - Inconsistent CUDA toolkit path
    - "cp: cannot open '/usr/bin/./"

configure-cannot-find-cuda:
  stage: configure
  summary: >-
    `configure` or the compiler does not find [[{file}||a part of CUDA, cuDNN, NCCL or TensorRT]][[ of version {version}]] where
    it was told to look. Usually it lies elsewhere, is of another version, or is not installed.
  fix: >-
    Install the development packages of CUDA and cuDNN (the headers, not just the libraries). Then set
    TF_CUDA_PATHS=/usr/local/cuda,/usr and TF_CUDA_VERSION and TF_CUDNN_VERSION to what is installed, before configure. For a
    custom op, pass CUDA's include folder with -I. Trees before 1.14 take CUDA_TOOLKIT_PATH and CUDNN_INSTALL_PATH instead, and
    need links where the files lie elsewhere. TensorRT can be left out (--repo_env=TF_NEED_TENSORRT=0, after any
    --config=cuda_clang, which turns it on). From 2.18 on, pass --config=cuda before --config=cuda_wheel. If they are installed,
    run `bazel clean --expunge`, and configure again with CUDA turned on.
  on_windows: >-
    Set TF_CUDA_PATHS to the folders of CUDA and cuDNN, with forward slashes, and TF_CUDA_VERSION and TF_CUDNN_VERSION
    to what is installed. Releases after 2.10 cannot be built with CUDA on native Windows: build under WSL2.
  signs:
    - "Could not find any {file:text} matching version '<|CUDA>{version}'"
    - "Could not find any {file:text} matching version ''"
    - "Could not find any <cuda.h|cudnn|cublas|libcu|nvcc|NvInfer|nccl|libnccl|cusolver|cupti> ... in any subdirectory"
    - Invalid CUDA setting were provided
    - Invalid path to <CUDA|cuDNN>
    - Failed to run find_cuda_config.py
    - "No library found under: ... libcu"
    - "error: cannot find <CUDA installation|libdevice for sm_>"
    - <Invalid path to NCCL|Invalid path to TensorRT>
    - <CUDA|cuDNN> version detected from ... does not match TF_CUD
    - None of the libraries match their SONAME
    - TensorRT library (libnvinfer) version is not set
    - "Configuration Error: <No library found under|Failed to run find_cuda_config>"
    - "Configuration Error: Cannot find <cud|libcu|cub|cupti|nvvm|nvcc|libdevice|NvInfer|libnvinfer|nccl|libnccl>"

cuda-not-enabled-in-build:
  stage: configure
  vague: true
  summary: >-
    Bazel is asked for a GPU build, and its CUDA set-up is turned off or was not generated. Usually `configure` ran without CUDA,
    or Bazel lost its answers or keeps older ones, or the commit is not a release and has a bug.
  fix: >-
    Run `bazel clean --expunge`, then ./configure with CUDA turned on, and build in the same shell (or pass
    --action_env=TF_NEED_CUDA=1). If it remains, check out a release tag, and use the Bazel that it was tested with.
  signs:
    - is not configured to build with GPU support
    - no such package '@local_config_cuda//crosstool'

cuda-file-not-found:
  stage: compile
  vague: true
  summary: >-
    The build does not find a file of CUDA, cuDNN, NCCL or TensorRT. Usually their development files are not installed or lie
    elsewhere, or Bazel's generated copy of them (local_config_cuda) is stale or damaged.
  fix: >-
    Run `bazel clean --expunge` and ./configure again. If it remains, install the development packages in the versions that the
    release was tested with, and name every folder that holds them in TF_CUDA_PATHS. TensorRT can be left out
    (TF_NEED_TENSORRT=0). For a custom op, pass CUDA's include folder with -I.
  signs:
    - "<cudnn|cudnn_version|cuda_runtime|cublas_v2>.h<: No such file|' file not found>"
    - "<third_party/nccl/nccl.h|NvInfer.h|NvInferVersion.h|NvUtils.h|cupti.h|cublas_api.h><: No such|' file not found>"
    - "cp: cannot stat ' ... <NvInfer|NvUtils|NvOnnx|cudnn|cublas|nccl|cusolver|cusparse> ... No such file"
    - local_config_cuda/ ... is a dangling symbolic link
    - no such package '@local_config_<tensorrt|nccl>//'
    - missing input file '@local_config_<nccl|cuda>

cuda-headers-missing-in-build:
  kind_of: cuda-file-not-found
  stage: compile
  summary: >-
    The compiler does not find one of CUDA's headers. Usually Bazel's generated copy of them (local_config_cuda) is stale or
    damaged, or the header is not installed or lies outside the toolkit's folder, as cuBLAS does from CUDA 10.1 on.
  fix: >-
    Run `bazel clean --expunge` and ./configure again, and build with --config=cuda. If it remains, install all of CUDA's
    development packages, in the version that the release was tested with, and name every folder that holds them in TF_CUDA_PATHS.
  replaces: [op-needs-cuda-headers, cuda-file-not-found]
  when:
    - op-needs-cuda-headers building_tensorflow !compiling_an_op

patch-does-not-apply:
  stage: configure
  anywhere: true
  summary: A patch does not apply[[ to {file}]]. Usually it was made for another version of the source.
  fix: >-
    Rebase the patch on this release (`git apply --3way` shows the conflicts), or remove it if upstream has the change. If it is
    one of the tree's own, check that `patch` is installed (on Windows, from MSYS2), and that Git has not changed the line ends.
  signs:
    - "error: patch failed: {file:word}:"
    - patch does not apply
    - "Hunk #{hunk} FAILED"
    - out of {hunks} hunk<s|> FAILED
    - can't find file to patch
    - Reversed (or previously applied) patch detected
    - <corrupt|malformed> patch at line
    - No valid patches in input
    - Only garbage was found in the patch input
    - Error applying patch
    - PatchFailedException

source-not-found:
  network: not-found
  stage: configure
  anywhere: true
  summary: The source repository, or the branch, tag or commit asked for, does not exist or is private.
  fix: Check the URL and the ref with `git ls-remote URL`. Clone a private repository yourself, and pass the folder.
  leads_to: [download-failed]
  signs:
    - couldn't find remote ref
    - Remote branch ... not found in upstream
    - "fatal: repository '...' <not found|does not exist>"
    - "remote: Repository not found"
    - "upload-pack: not our ref"
    - Server does not allow request for unadvertised object
    - "fatal: invalid refspec"
    - does not appear to be a git repository

hermetic-version-not-listed:
  stage: fetch
  summary: >-
    The hermetic [[{what}||CUDA or cuDNN]] version[[ {version}]] is not a key of this tree's table, which must be matched
    exactly.[[ The keys are {listed}.]]
  fix: >-
    Ask for a listed version with all of its parts, such as 12.5.1 for 12.5:
    --repo_env=HERMETIC_CUDA_VERSION=12.5.1, and HERMETIC_CUDNN_VERSION likewise, after every --config.
  leads_to: [download-failed]
  signs:
    - "The supported {what:text} versions are [{listed:text}]. Please provide"
    - "<supported version in|add JSON URL for> HERMETIC_<CUDA|CUDNN|NCCL|NVSHMEM>_VERSION"
    - add JSON URL for <CUDA|CUDNN> version={version}
    - "The supported platforms are ... is not supported for"

hermetic-python-not-listed:
  kind_of: hermetic-version-not-listed
  stage: fetch
  summary: This tree has no lock file for the Python that was asked for[[ ({version})]].
  fix: Choose one that the release supports, with --repo_env=HERMETIC_PYTHON_VERSION=3.11 and TF_PYTHON_VERSION likewise.
  signs:
    - "Could not find requirements_lock.txt file matching specified Python version<. Specified python version: |>"
    - "Specified python version: {version} Python versions with available"
    - Cannot match hermetic Python version to system Python version

hermetic-llvm-not-listed:
  kind_of: hermetic-version-not-listed
  stage: fetch
  summary: The tree downloads its own LLVM, and has none of the version that was asked for.
  fix: Ask for one of the versions in the message, or build with --config=clang_local to use your own.
  signs:
    - Ensure LLVM {version} support is added prior to use
