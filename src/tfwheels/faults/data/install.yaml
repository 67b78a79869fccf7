# Faults of installing TensorFlow, root causes first. docs/faults.md describes the fields.

tensorflow-gpu-removed:
  stage: install
  summary: >-
    The packages tensorflow-gpu and tf-nightly-gpu were withdrawn. Their last releases are placeholders that fail on purpose.
  fix: >-
    Install "tensorflow[and-cuda]" instead, and take tensorflow-gpu out of the requirements. Since 2.1, `tensorflow` itself
    supports the GPU.
  on_windows: >-
    Install `tensorflow` instead, and take tensorflow-gpu out of the requirements. On native Windows only "tensorflow<2.11"
    uses the GPU; later releases do under WSL2.
  on_macos: Install `tensorflow` instead, with tensorflow-metal for Apple's GPU, and take tensorflow-gpu out of the requirements.
  needs: tensorflow
  when: [tensorflow_gpu_placeholder install_failed]
  replaces: [dependency-does-not-build]
  signs:
    - The 'tensorflow-gpu' package has been removed
    - The 'tf-nightly-gpu' package has been removed
    - "Failed building wheel for <tensorflow-gpu|tensorflow_gpu|tf-nightly-gpu>"
    - "no valid version specifier) python_version>'3.7'"
    - Failed to <download and |>build 'tensorflow-gpu
  warnings:
    - Error parsing dependencies of tensorflow-gpu

nvidia-index-missing:
  stage: install
  summary: NVIDIA's package is not on PyPI, which has only a placeholder for it.
  fix: >-
    Add NVIDIA's own index as NVIDIA's README for the package says. nvidia-tensorflow, the fork of TensorFlow 1.15, has wheels
    only for Linux on x86-64 with Python 3.8 (3.6 for the older ones). NVIDIA's NGC images (tags ending in tf1-py3) hold it too.
  replaces: [dependency-does-not-build]
  signs:
    - only a placeholder project on PyPI.org
    - "nvidia<-|_>tensorflow-0.0.1.dev"
    - "<satisfies the requirement|No matching distribution found for> nvidia-tensorflow"

and-cuda-needs-tensorrt:
  stage: install
  for_linux: true
  summary: The [and-cuda] extra of TensorFlow 2.14.0 and 2.15.0 asks for a TensorRT that PyPI does not have for this Python.
  fix: Install "tensorflow[and-cuda]==2.15.1" (or 2.15.0.post1), or a later release. These do not ask for TensorRT.
  replaces: [no-wheel-for-python, dependency-conflict, and-cuda-is-for-linux, companion-has-no-wheel]
  signs:
    - "<satisfies the requirement|No matching distribution found for> tensorrt<|-libs|-bindings|_libs>==8. ... and-cuda"
    - "tensorflow[and-cuda] 2.1<4|5>.0 depends on tensorrt"
    - "Unable to find installation candidates for tensorrt-libs"

and-cuda-is-for-linux:
  stage: install
  summary: >-
    The [and-cuda] extra needs NVIDIA's packages, and one of them has no wheel for this platform. NCCL has none for Windows or
    macOS.
  fix: >-
    On Windows, TensorFlow after 2.10 cannot use the GPU at all: install it inside WSL2, or use "tensorflow<2.11" with CUDA 11.2
    and cuDNN 8.1. On macOS, install `tensorflow` without the extra. On Linux, upgrade pip, and check that the machine is x86-64.
  on_windows: >-
    On native Windows, TensorFlow after 2.10 cannot use the GPU at all. Install "tensorflow[and-cuda]" inside WSL2, or use
    "tensorflow<2.11" with CUDA 11.2 and cuDNN 8.1, or install `tensorflow` without the extra, for the CPU.
  on_macos: Macs have no CUDA. Install `tensorflow` without the extra, and tensorflow-metal for Apple's GPU.
  when:
    - nvidia_package_not_offered pip_nvidia !download-failed !login-refused !certificate-untrusted
    - dependency-conflict pip_nvidia windows|macos
  replaces: [no-wheel-for-python, dependency-conflict, wheel-tag-mismatch]
  signs:
    - "nvidia-nccl-cu1 ... extra == 'and-cuda' ... (from versions: 0.0.1.dev"

and-cuda-extra-absent:
  stage: install
  summary: >-
    pip installed a TensorFlow[[ ({asked})]] that has no [and-cuda] extra, so no CUDA came with it. The extra starts at 2.14; pip
    goes back to older releases when the Python is too old or a newer one does not resolve.
  fix: >-
    Ask for a release by number, as in "tensorflow[and-cuda]>=2.15.1", so that pip says what is in the way. The newest
    ({newest_tf}) needs Python {newest_pythons}.
  on_windows: On native Windows, TensorFlow after 2.10 cannot use the GPU. Install it inside WSL2, or use "tensorflow<2.11".
  on_macos: Macs have no CUDA. Install `tensorflow` without the extra, and tensorflow-metal for Apple's GPU.
  severity: warning
  signs:
    - "tensorflow {asked} does not provide the extra 'and-cuda'"
    - "tensorflow=={asked}' does not have an extra named 'and-cuda'"

nvidia-apt-package-missing:
  stage: install
  for_linux: true
  summary: >-
    apt cannot install NVIDIA's package. Its repository for this distribution is not set up, lacks that version, or collides with
    the distribution's own packages.
  fix: >-
    Add NVIDIA's repository for exactly this distribution, run `apt-get update`, and choose a version from `apt-cache policy`. Pin
    all libnvinfer and libcudnn packages to the same CUDA, since apt takes the newest of each. From TensorFlow 2.14 on you need
    only the driver: `tfwheels install` brings CUDA and cuDNN through pip.
  signs:
    - "E: Unable to locate package <libcudnn|cuda|libnvinfer|nvidia-|libnccl|libcublas>"
    - "E: Version ' ... for '<libcudnn|cuda|libnvinfer|libnccl> ... was not found"
    - "have unmet dependencies: <cuda|libnvinfer|libcudnn|nvidia-|tensorrt>"
    - "<libnvinfer|libcudnn|libnvonnx|libnvparsers> ... : Depends: ... is to be installed"

shell-expands-brackets:
  stage: install
  summary: zsh took the square brackets for a pattern of file names, so pip never ran.
  fix: >-
    Put the requirement in quotes, as in "tensorflow[and-cuda]", which is for Linux only. On a Mac, install `tensorflow` without
    that extra.
  signs:
    - "no matches found: <tensorflow|tf-nightly>["
    - "no matches found: <nvidia-tensorflow|horovod|tensorflow-gpu|tensorflow_io|tensorflow-io>["

shell-redirects-requirement:
  kind_of: requirement-malformed
  stage: install
  summary: The shell took the < in the requirement for a redirection, so pip never ran.
  fix: Put the requirement in double quotes, as in "tensorflow<2.11".
  signs:
    - "<bash|sh>: 2.{minor}: No such file or directory"
    - "no such file or directory: 2.{minor}$"
    - pip install tensorflow<2.{minor} The system cannot find the file specified

pip-not-found:
  stage: install
  vague: true
  summary: The shell finds no pip. Python's folder of scripts is not on PATH, or this Python has no pip.
  fix: Run it as `python3 -m pip`. If that has no pip either, make a virtual environment (`python3 -m venv tf`), which has one.
  on_windows: Run it as `py -m pip`, or install Python again with "Add python.exe to PATH".
  signs:
    - "'<pip|pip3>' is not recognized as"
    - "<pip|pip3>: command not found"
    - "command not found: pip"
    - "python<|3|.exe>: No module named pip$"

venv-module-missing:
  kind_of: pip-not-found
  stage: install
  for_linux: true
  summary: This Python of Debian or Ubuntu cannot make virtual environments, which need another package.
  fix: Install python3-venv, for that Python's version, with apt. Then delete the half-made environment, and make it again.
  signs:
    - created successfully because ensurepip is not available

pip-launcher-stale:
  kind_of: pip-not-found
  stage: install
  summary: The `pip` program belongs to a Python or a pip that has since been moved, removed or upgraded.
  fix: Run it as `python -m pip`. If the environment's folder was moved or renamed, make the environment again.
  signs:
    - "Fatal error in launcher: Unable to create process"
    - "from pip import main ImportError: cannot import name"
    - "/pip<|3>: ... bad interpreter: No such file"

conda-terms-not-accepted:
  stage: install
  summary: conda refuses Anaconda's default channels until their terms of service are accepted.
  fix: >-
    Accept them with the `conda tos accept` lines in the message, or use conda-forge alone (`--override-channels -c conda-forge`).
  signs:
    - CondaToSNonInteractiveError

pip-typed-into-python:
  stage: install
  summary: The pip command was typed at Python's own prompt, and not in a shell.
  fix: >-
    Leave Python with exit(), and run `python -m pip install` with the package's name in the terminal. In a notebook, write %pip.
  signs:
    - "<pip|pip3> install ... ^ SyntaxError: invalid syntax"

requirements-frozen-under-conda:
  kind_of: requirement-malformed
  stage: install
  summary: >-
    The requirements name a folder of the machine that built a conda package. `pip freeze` writes such `@ file://` lines in a
    conda environment.
  fix: Make the file again with `pip list --format=freeze`, or replace each such path by a version.
  replaces: [wheel-file-misnamed, windows-path-too-long]
  signs:
    - "No such file or directory: '<|/></home/conda/feedstock_root|/croot/|/opt/conda/conda-bld/|/tmp/build/80754af9/|/opt/concourse/|/private/var/folders/sy/|C:\\b\\abs_|C:\\ci\\|D:\\bld\\>"

wheel-file-misnamed:
  stage: install
  summary: pip does not find the wheel's file, or the file's name is not that of a wheel.
  fix: Give the path of the file as it is on the disk, and keep the name that it was built or published with.
  signs:
    - "<.whl' looks like a filename, but the file does not exist|.whl is not a valid wheel filename|ERROR: Invalid wheel filename>"
    - "<Invalid requirement: '|No such file or directory: '> ... .whl<'|?>"
    - "unzip_file ... IOError: [Errno 2] No such file or directory: '"

python-lacks-module:
  stage: install
  anywhere: true
  summary: >-
    This Python cannot load one of its own modules, such as ssl or ctypes. It was compiled without that library's headers, or its
    conda environment is not activated.
  fix: >-
    Activate the environment, or use a Python from your distribution, conda or uv. To compile Python yourself, first install the
    development packages of OpenSSL, libffi, SQLite, bzip2 and xz.
  replaces: [no-wheel-for-python, download-failed, release-not-offered]
  signs:
    - <ssl module in Python is not available|because the SSL module is not available>
    - No module named '_<ctypes|ssl|sqlite3|bz2|lzma>'

module-asked-for-as-package:
  kind_of: requirement-malformed
  stage: install
  summary: pip was asked for a module of TensorFlow, and there is no package of that name.
  fix: Install `tensorflow`, which holds tensorflow.keras and the other modules. tensorflow.contrib is only in TensorFlow 1.
  replaces: [no-wheel-for-python]
  signs:
    - No matching distribution found for tensorflow.<keras|contrib|python|compat|examples>

sklearn-name-refused:
  kind_of: requirement-malformed
  stage: install
  summary: The package named sklearn is a placeholder that fails on purpose.
  fix: >-
    Ask for scikit-learn instead. If another package asks for sklearn, set SKLEARN_ALLOW_DEPRECATED_SKLEARN_PACKAGE_INSTALL to
    True.
  signs:
    - The 'sklearn' PyPI package is deprecated

requirements-file-missing:
  kind_of: requirement-malformed
  stage: install
  summary: pip does not find the requirements file.
  fix: Run it in the folder that holds the file, or give its whole path. In a Dockerfile, copy the file first.
  signs:
    - "Could not open requirements file:"

hashes-incomplete:
  kind_of: requirement-malformed
  stage: install
  summary: One requirement has a hash, so pip wants a version and a hash for every package, and one lacks them.
  fix: Make the file again on this platform and Python, with its dependencies, or export it without hashes.
  signs:
    - <In --require-hashes mode, all requirements must|Hashes are required in --require-hashes mode>

requirement-malformed:
  stage: install
  vague: true
  summary: pip was given no requirement, or cannot read it as it is written.
  fix: >-
    Write it as in "tensorflow==2.18.0" or "tensorflow>=2.15", with two equals signs, and in double quotes on a command line. If
    it comes from a shell variable, check that the variable is set and spelt right.
  signs:
    - "Invalid requirement: '<|'>tensorflow"
    - You must give at least one requirement to install

windows-path-too-long:
  stage: install
  summary: >-
    pip cannot write a file. Nearly always its path is longer than the 260 characters that Windows allows by default, as some of
    TensorFlow's are.
  fix: >-
    Enable long paths (set LongPathsEnabled to 1 under HKLM\SYSTEM\CurrentControlSet\Control\FileSystem), or use an environment
    in a short folder such as C:\tf. Then uninstall tensorflow and install it again, since half of it is there.
  leads_to: [tensorflow-damaged, tensorflow-lacks-part, tensorflow-lacks-symbol]
  signs:
    - does not have Windows Long Path support enabled
    - "[WinError 206] ... <site-packages|pip-install|pip-unpack>"
    - "Could not install packages due to an <OSError|EnvironmentError>: [Errno 2] No such file or directory: '<C|D|E|F|G>: ... tensor"
    - pip.pypa.io/warnings/enable-long-paths

package-metadata-refused:
  stage: install
  summary: pip 24.1 and later refuse a package whose requirements are written in an old form.
  fix: Install "pip<24.1", or a newer version of the package that the message names.
  replaces: [no-wheel-for-python, release-not-offered, dependency-conflict]
  signs:
    - Please use pip<24.1 if you need to use this version

pip-too-old:
  stage: install
  summary: >-
    pip chose a package that does not suit this Python, or cannot handle the wheel or the index. Usually pip, or the Python under
    it, is too old.
  fix: Upgrade pip (`python -m pip install --upgrade pip`), and use a Python that TensorFlow still supports.
  signs:
    - "Running setup.py egg_info for package from ... .whl"
    - requires Python ' ... but the running Python is
    - "No such file or directory: '/tmp/pip- ... -build/setup.py'"
    - <TLSV1_ALERT_PROTOCOL_VERSION|tlsv1 alert protocol version>
    - "in is_prerelease ... TypeError: 'int' object is not iterable"

user-install-refused:
  kind_of: install-not-permitted
  stage: install
  summary: pip was told to install for the user, which does not work in this environment.
  fix: Leave --user out, and take `user = true` out of pip's configuration (`pip config list` shows it).
  signs:
    - <Can not perform a '--user' install|Will not install to the user site because>

install-not-permitted:
  stage: install
  summary: The installer may not write to this Python's folders.
  fix: Make a virtual environment (`python3 -m venv tf`), activate it, and install there.
  on_windows: >-
    Close every Python and notebook that has the packages loaded, since Windows locks their files. If that is not it, install
    into a virtual environment (`py -m venv tf`).
  signs:
    - externally-managed-environment
    - "Could not install packages due to an <OSError|EnvironmentError>: <[Errno 13]|[WinError 5]|[WinError 32]|[Errno 30]>"
    - EnvironmentNotWritableError
    - "<OSError|PermissionError|IOError>: [Errno 13] Permission denied: '</usr/local/lib/python|/usr/lib/python|/Library/Python|/usr/local/bin/>"
    - "PermissionError: [WinError 5] ... site-packages"
    - "error: could not create ' ... -packages ... Permission denied"
    - by passing --break-system-packages

package-cannot-be-replaced:
  stage: install
  summary: pip must replace [[{package}||a package]], and cannot remove a copy that the system or conda installed.
  fix: Install TensorFlow into a new virtual environment, or first run pip with `--ignore-installed` for that one package.
  signs:
    - "Cannot uninstall '{package:word}'. It is a distutils installed project"
    - "Cannot uninstall {package:word}, RECORD file not found"
    - <uninstall-no-record-file|uninstall-distutils-installed-package|Cannot remove entries from nonexistent>
    - "Operation not permitted: ... -uninstall/System/Library"
    - "os.chflags(dst, st.st_flags) OSError: [Errno 1]"

package-record-damaged:
  stage: install
  summary: An installed package has lost its metadata, as after an interrupted install, or one by both pip and conda.
  fix: Delete the .dist-info folder that the message names, and install that package again. Or make a new environment.
  replaces: [windows-path-too-long]
  signs:
    - "No such file or directory: ' ... .dist-info</|>METADATA'"

python-32-bit:
  kind_of: wheel-tag-mismatch
  stage: install
  summary: This Python is a 32-bit program, and TensorFlow has only 64-bit wheels.
  fix: Install a 64-bit Python ({newest_pythons} for TensorFlow {newest_tf}), and make the environment again with it.
  when: [no-wheel-for-python|wheel-tag-mismatch|dll_load_failed python_32_bit]
  replaces: [windows-library-of-other-width, no-wheel-for-python, wheel-tag-mismatch, windows-dll-load-failed]

wheel-for-x86-on-arm:
  kind_of: wheel-tag-mismatch
  stage: install
  for_linux: true
  summary: The wheel is for x86-64 processors, and this machine is ARM (aarch64).
  fix: >-
    Use an aarch64 wheel. The official one runs on the CPU only. For the GPU, `tfwheels pick` finds a wheel or gives the command
    that builds one. Before JetPack 6, a Jetson needs NVIDIA's own wheel.
  when: [x86_wheel_refused arm !macos]
  replaces: [wheel-tag-mismatch]

musl-has-no-wheels:
  kind_of: wheel-tag-mismatch
  stage: install
  summary: Alpine uses the musl C library, and TensorFlow's wheels need glibc.
  fix: Use an image based on Debian or Ubuntu, such as python:3.12-slim.
  when: [no-wheel-for-python|wheel-tag-mismatch alpine]
  replaces: [no-wheel-for-python, wheel-tag-mismatch]
  signs:
    - Error loading shared library ld-linux
    - Error relocating ... symbol not found

wheel-tag-mismatch:
  stage: install
  summary: >-
    The wheel is not accepted here: it is for another Python or platform, or pip is too old to know its tags.[[ It is for CPython
    {wheel_python}.]][[ pip runs under {python}.]]
  fix: >-
    If the Pythons differ, use [[Python {wheel_python}||the Python in the wheel's name]], or a wheel for this Python (`tfwheels
    pick` finds one). If they match, upgrade pip, and compare the name's last tag with `pip debug --verbose`: the operating system
    and the processor must be the same, as must a Python 2's cp27m or cp27mu, and a manylinux tag needs that glibc. If uv chose an
    old release, ask for a newer one by number, or pin a Python that it supports (`uv python pin`).
  on_macos: >-
    Upgrade pip, and run `pip install tensorflow`, which chooses the right wheel. A wheel's name must hold one of the tags that
    `pip debug --verbose` lists: [[Python {wheel_python}||the same Python]], the same processor (arm64 or x86_64), and no newer
    macOS than Python reports; for an old Python on macOS 11, set SYSTEM_VERSION_COMPAT to 0. For Intel processors the wheels end
    at 2.16, so on Apple silicon use an arm64 Python.
  on_windows: >-
    Upgrade pip, and run `pip install tensorflow`, which chooses the right wheel. A wheel's name must hold one of the tags that
    `pip debug --verbose` lists: [[Python {wheel_python}||the same Python]], in 64 bits, on the same operating system and
    processor.
  leads_to: [tensorflow-missing]
  signs:
    - "-cp{python_tag}-...whl is not a supported wheel on this platform"
    - not <a |>supported wheel on <this|the> platform
    - "<wheel|dependency> is incompatible with the current platform"
    - "Python version mismatch: module was compiled for Python"
    - "_pywrap_ ... .so: undefined symbol: <_Py|Py>"
    - <has|have> no wheels with a matching <Python|platform>
    - doesn't have a source distribution or wheel for the current platform
    - Package '<tensorflow|tensorflow-gpu|tensorflow-cpu|tf-nightly>' requires a different Python
    - only has wheels with the following Python

preview-package-gone:
  kind_of: wheel-tag-mismatch
  stage: install
  summary: >-
    The index has no wheel of this preview package. PyPI has since removed the previews of TensorFlow 2.0, and it deletes old
    nightlies.
  fix: >-
    Install `tensorflow`, or tf-nightly without a version. While a preview existed, it had wheels only for a 64-bit Python of its
    time, with an up-to-date pip.
  replaces: [no-wheel-for-python, release-not-offered, tensorflow-1-not-offered]
  signs:
    - <No matching distribution found for|satisfies the requirement> tf-nightly<-gpu|>-2.0-preview
    - <No matching distribution found for|satisfies the requirement> tf<-|_>nightly<-gpu|-cpu|>=={asked}.dev

vendor-build-not-offered:
  kind_of: wheel-tag-mismatch
  stage: install
  summary: >-
    pip is asked for one of NVIDIA's own builds of TensorFlow (its version has `+nv`). PyPI does not have those, and the index
    that pip was given does not have this one for this Python.
  fix: >-
    Pass NVIDIA's index with --extra-index-url (on a Jetson, the one for your JetPack, under
    developer.download.nvidia.com/compute/redist/jp/), and take a version that it lists now: NVIDIA has withdrawn some. Use the
    Python in that wheel's name.
  replaces: [tensorflow-1-not-offered, no-wheel-for-python, release-not-offered]
  when:
    - vendor_build_not_offered !download-failed !certificate-untrusted !login-refused

tensorflow-1-not-offered:
  kind_of: wheel-tag-mismatch
  stage: install
  summary: >-
    The index has no such release of TensorFlow 1 for this Python and platform. Its wheels are only for a 64-bit Python 3.7 or
    older (3.6, up to 1.12; on Windows, not Python 2) on x86-64.
  fix: >-
    Make an environment with Python 3.7 or 3.6 (conda has them), or run the code on TensorFlow 2 through tf.compat.v1. For a GPU
    from the RTX 30 series on, use NVIDIA's fork of 1.15 (nvidia-tensorflow, or its NGC images). If the Python is right, upgrade
    pip, and choose a version that it lists after "from versions".
  on_macos: >-
    Run the code on TensorFlow 2 through tf.compat.v1. On an Intel Mac, Python 3.7 or 3.6 also works, with the package
    `tensorflow`: there is no tensorflow-gpu for macOS.
  when: [tensorflow_1_not_offered !download-failed !certificate-untrusted !login-refused]
  replaces: [no-wheel-for-python, release-not-offered]

pip-sees-only-old-releases:
  kind_of: pip-too-old
  stage: install
  summary: >-
    pip offers nothing after TensorFlow 1.14 and 2.0.0b1. Later wheels are tagged manylinux2010, which pip knows from version 19
    on.
  fix: Upgrade pip (`python -m pip install --upgrade pip`), and install again.
  replaces: [release-not-offered, tensorflow-1-not-offered, no-wheel-for-python]
  signs:
    - 1.14.0, 2.0.0a0, 2.0.0b0, 2.0.0b1)

colab-has-no-tensorflow-1:
  kind_of: wheel-tag-mismatch
  stage: install
  summary: Colab has removed TensorFlow 1, and its Python is too new for those wheels.
  fix: Remove the %tensorflow_version line and run the code through tf.compat.v1, or use a Python 3.7 environment elsewhere.
  signs:
    - Tensorflow 1 is unsupported in Colab

tensorflow-gpu-not-offered:
  kind_of: tensorflow-gpu-removed
  stage: install
  summary: The package tensorflow-gpu has no such release for this platform. It ends at 2.10 on Windows, and at 2.11 on Linux.
  fix: >-
    Install `tensorflow` instead, which has supported the GPU since 2.1. On native Windows only "tensorflow<2.11" uses the GPU;
    later releases do under WSL2.
  replaces: [release-not-offered, no-wheel-for-python]
  when:
    - late_tensorflow_gpu_not_offered

cpu-package-not-offered:
  kind_of: wheel-tag-mismatch
  stage: install
  summary: >-
    The installer finds no such tensorflow-cpu for this Python and platform. That package is for x86-64 only; or the Python is too
    new or too old for that release.
  fix: >-
    On Apple silicon or another ARM machine, ask for `tensorflow`. Otherwise use a 64-bit Python that the release has wheels for,
    with an up-to-date pip.
  replaces: [release-not-offered, no-wheel-for-python]
  when:
    - cpu_package_not_offered !download-failed !certificate-untrusted !login-refused !python_32_bit !alpine

release-not-offered:
  kind_of: wheel-tag-mismatch
  stage: install
  summary: >-
    The installer finds no TensorFlow[[ {asked}]] for this Python[[ ({python})]] and platform.[[ That release has wheels for
    Python {asked_pythons}.]] Usually this release has no wheel for this Python or platform. It may also be absent from the index:
    not uploaded yet, withdrawn, or missing from a mirror.
  fix: >-
    Use a 64-bit Python that the release has wheels for, or ask for a release that this Python has[[ ({suiting_tf})]]: pip lists
    them after "from versions". If the Python is right, upgrade pip, and check the processor: on ARM, wheels start at 2.10 for
    Linux, and at 2.13 for Macs (before that, use tensorflow-macos). Look at the release's page on PyPI too. If it lists no files,
    take another release. If it lists a wheel for your Python, install from PyPI and not from a mirror.
  on_macos: >-
    Use a Python that the release has wheels for, or ask for one of the releases that pip lists after "from versions". For Apple
    silicon, `tensorflow` starts at 2.13 (before that it is tensorflow-macos). For Intel Macs it ends at 2.16. There is no
    tensorflow-gpu for macOS.
  when: [release_not_offered !download-failed !certificate-untrusted !login-refused]
  replaces: [no-wheel-for-python]

nightly-dependency-gone:
  stage: install
  summary: >-
    A package asks for a nightly build of a part of TensorFlow, which this index does not have. Mirrors often carry no nightlies,
    and PyPI deletes old ones.
  fix: >-
    If you use a mirror, install that one package from PyPI itself. Or install the last patch of the release, which asks for
    released parts: 2.8.4 for 2.8.0, and 2.5.3 for 2.5.0. For tf-nightly, take a newer one.
  signs:
    - <No matching distribution found for|satisfies the requirement> <tf-estimator-nightly|tb-nightly|keras-nightly>

windows-package-asked-for:
  kind_of: companion-has-no-wheel
  stage: install
  summary: >-
    The index has no such tensorflow-intel for this Python and platform. That package is TensorFlow for Windows, from 2.10 to
    2.18, and `pip freeze` lists it there.
  fix: >-
    Take tensorflow-intel out of the requirements: `tensorflow` brings it where it is needed. On Windows itself, use a 64-bit
    Python that the release supports.
  replaces: [companion-has-no-wheel, no-wheel-for-python, release-not-offered]
  signs:
    - <No matching distribution found for|satisfies the requirement> tensorflow<-|_>intel

tflite-runtime-not-offered:
  kind_of: companion-has-no-wheel
  stage: install
  summary: >-
    tflite-runtime has no package for this Python and platform. Its wheels on PyPI are for Linux only and end at Python 3.11, and
    Coral's Debian packages end at 3.9.
  fix: >-
    Install its successor ai-edge-litert into a virtual environment, or use tf.lite.Interpreter of `tensorflow`, or use an older
    Python.
  replaces: [companion-has-no-wheel]
  signs:
    - <No matching distribution found for|satisfies the requirement> tflite<-|_>runtime
    - "python3-<tflite-runtime|pycoral> : Depends: python3 ("

companion-has-no-wheel:
  stage: install
  summary: >-
    A package that goes with TensorFlow has no wheel for this Python and platform, in the version asked for.
  fix: >-
    Upgrade pip, and choose a Python and a version that the package's page on PyPI lists for this platform.
    tensorflow-io-gcs-filesystem ends at 0.31.0 on Windows, and tensorflow-text at 2.10. scann is for Linux only, and old versions
    of jaxlib are only on JAX's own index. tensorflow-addons ends at Python 3.11. tensorflow-macos and tensorflow-metal need a
    recent macOS and, on Apple silicon, an arm64 Python (with Anaconda's, set SYSTEM_VERSION_COMPAT to 0); from 2.13 on, plain
    `tensorflow` replaces tensorflow-macos. uv and Poetry lock the newest version whatever its platforms: pin it, or set uv's
    `required-environments`. Old versions have no wheels for ARM, so update a lock file that pins one. If you do not use the
    package, leave it out.
  replaces: [no-wheel-for-python, wheel-tag-mismatch]
  signs:
    - "<No matching distribution found for|Unable to find installation candidates for> tensorflow<-|_><io|text|addons|macos|metal|intel|directml|decision|cpu-aws|data-validation|quantum>"
    - "Distribution 'tensorflow-<io|text|addons|macos|metal|intel> ... can't be installed"
    - <No matching distribution found for|Unable to find installation candidates for> <tflite|tf-keras|tf_keras|tensorrt|jaxlib|ai-edge-litert|tfx|ml-metadata|tf-models|tensorboard|tensorflow-estimator|tensorflow_estimator|tensorflow-rocm|tensorflow-deps|tensorflow-compression|scann|mediapipe>
    - <Package|Distribution> <'|>tensorflow-<io|text|addons|intel|metal> ... doesn't have a source distribution or wheel
    - satisfies the requirement tensorflow<-|_><io|text|addons|macos|metal|intel|directml|decision>
    - No matching distribution found for tensorflow<-|_><federated|hub|probability|datasets|transform|model|serving|graphics|recommenders|metadata|ranking|gnn>
    - Package 'tensorflow<-|_><io|text|addons|macos|metal|federated|hub> ... requires a different Python

no-wheel-for-python:
  kind_of: wheel-tag-mismatch
  stage: install
  summary: >-
    The installer finds no TensorFlow for this Python[[ ({python})]] and platform. Most often the Python is newer or older than
    TensorFlow supports, or is a 32-bit one. An old pip, a processor without wheels, a misspelt or withdrawn package, or an index
    that does not answer gives the same message.
  fix: >-
    Use a 64-bit Python that a release supports ([[{newest_pythons} for {newest_tf}||see TensorFlow's install page]]), with an
    up-to-date pip. If pip lists only release candidates, pass --pre. There are no wheels for Alpine or for 32-bit ARM. `pip install
    -vv` tells why each file was passed over.
  on_windows: >-
    Use a 64-bit Python for x86-64 that a release supports ({newest_pythons} for {newest_tf}), with an up-to-date pip.
    `python -VV` shows the version and the bits.
  on_macos: >-
    Install `tensorflow` (there is no tensorflow-gpu for macOS) with a Python that a release supports ({newest_pythons}
    for {newest_tf}) and an up-to-date pip. On Apple silicon it must be an arm64 Python. For Intel Macs, TensorFlow ends
    at 2.16 and Python 3.12.
  vague: true
  signs:
    - No matching distribution found for <tensorflow|tf-nightly>
    - "satisfies the requirement <tensorflow|tf-nightly|tensorflow-gpu|tensorflow-cpu> (from versions: <none|>)"
    - Could not find any downloads that satisfy the requirement tensorflow
    - "Unable to find installation candidates for tensorflow<|-cpu|-gpu> ("
    - "tensorflow ... no wheels are available with a matching Python"
    - Could not find suitable distribution for Requirement.parse('tensorflow
    - No distributions at all found for tensorflow
    - "satisfies the requirement tensorflow>={least}"
    - "satisfies the requirement tensorflow<[and-cuda]|-gpu|-cpu|>$"
    - tensorflow -> python[version=

poetry-finds-no-wheel:
  stage: install
  summary: >-
    Poetry finds no file that it can install for the TensorFlow version that it has locked. Usually that version has no wheel for
    the environment's Python or platform, as Poetry locks without regard to them. A stale cache or lock file gives the same
    message.[[ That release has wheels for Python {asked_pythons}.]]
  fix: >-
    See with `poetry env info` which Python it uses, and pin a version that `poetry run pip index versions tensorflow` lists. If
    the locked one is listed, update Poetry, clear its cache (`poetry cache clear --all .`) and lock again, or install that version
    with `poetry run pip install`.
  replaces: [no-wheel-for-python, release-not-offered]
  leads_to: [tensorflow-missing]
  signs:
    - "Unable to find installation candidates for tensorflow<|-cpu|-gpu> ("

conda-sees-no-cuda:
  stage: install
  summary: conda finds no NVIDIA driver on this machine, and so refuses the GPU build. That is usual on a login node or in `docker build`.
  fix: Set CONDA_OVERRIDE_CUDA to the CUDA version that the driver of the GPU machine supports, and install again.
  signs:
    - "<nothing provides __cuda|__cuda, which is missing on the system>"
    - "__cuda ... which is missing on the system"
  when:
    - conda_wants_cuda !conda_has_cuda

platform-package-skipped:
  stage: install
  summary: >-
    Some releases of TensorFlow ask for another package on one platform only: tensorflow-intel on Windows, tensorflow-macos on
    Apple silicon, or tensorflow-cpu-aws on ARM. Poetry and uv read one wheel's requirements for all platforms, and so ask for
    that package where it does not exist, or leave it out. So does a list that was frozen on another platform.
  fix: >-
    Move to a later patch or release (2.16.2 for 2.16.1), or install with pip or `uv pip`. If the package is left out, add it
    yourself, in the same version and with a platform marker. If it is asked for on a platform that you do not need, limit uv's
    `environments`. If the import fails, check first that it runs in the project's environment (`poetry run`, `uv run`).
  replaces: [tensorflow-missing, dependency-conflict]
  when:
    - tensorflow-missing locking_installer windows|macos
  signs:
    - depends on tensorflow-<intel|macos|cpu-aws> (
    - no version of tensorflow-<intel|macos|cpu-aws>
    - no versions of tensorflow-<intel|macos|cpu-aws> match
    - requires tensorflow-<intel|macos|cpu-aws>, which is not installed

lock-file-stale:
  kind_of: dependency-conflict
  stage: install
  summary: The lock file does not fit the project's requirements, which were changed after it was made.
  fix: Make it again (`poetry lock`, `uv lock` or `pipenv lock`), and then install.
  replaces: [dependency-conflict]
  signs:
    - <poetry.lock is not consistent with pyproject.toml|pyproject.toml changed significantly since poetry.lock>
    - The lockfile at 'uv.lock' needs to be updated

python-range-too-wide:
  kind_of: dependency-conflict
  stage: install
  summary: The project allows Pythons that one of its packages does not support, and Poetry wants a solution for all of them.
  fix: >-
    Narrow the project's Python range in pyproject.toml to the one that the message gives for that package, or choose another
    version of the package.
  replaces: [dependency-conflict]
  signs:
    - The current project's <supported |>Python <range|requirement> ... is not compatible with some of the required

installed-version-conflicts:
  kind_of: dependency-conflict
  stage: install
  summary: An installed package is outside the range of versions that another one asks for.
  fix: Install a version from the range in the message. `pip check` lists all ranges that are not met.
  signs:
    - "pkg_resources.<|Contextual>VersionConflict: ("

requirement-not-met:
  kind_of: dependency-conflict
  stage: install
  vague: true
  summary: pip installed the packages, and warns that one of them is outside the range of versions that another asks for.
  fix: >-
    Install a version from the range in the message, or install everything with one `pip install` in a new environment. `pip
    check` lists all ranges that are not met.
  warnings:
    - <but you have|but you'll have> {package:word} which is incompatible

conda-finds-no-solution:
  kind_of: dependency-conflict
  stage: install
  vague: true
  severity: warning
  summary: >-
    conda finds no set of versions that has both TensorFlow and what the environment holds, and keeps searching. Usually the
    environment's Python is too new, or it is `base`, with many packages.
  fix: >-
    Make a new environment with a Python that this TensorFlow supports, and install it there, with pip or from conda-forge. A
    current conda or mamba solves much faster.
  when:
    - conda_retries !conda_solved !dependency-conflict

dependency-conflict:
  stage: install
  summary: >-
    The installer finds no set of versions that satisfies TensorFlow, the other packages and this Python. Either two requirements
    collide, or a version that they need is not offered for this Python and platform.
  fix: >-
    The installer's message names the requirements that collide. Loosen or remove the pin on that package, or choose a TensorFlow
    release from the same time as the others, in a new environment. With conda, do not install into `base`: make an environment
    with a Python that this TensorFlow supports. If it tries many versions of one package, as of tflite-model-maker, take an older
    Python. Lines on __cuda or __glibc from conda's old solver are often beside the point: try conda-forge, with a current conda.
  vague: true
  signs:
    - ResolutionImpossible
    - because these package versions have conflicting dependencies
    - "<resolution-too-deep|ResolutionTooDeep>"
    - "<UnsatisfiableError|Could not solve for environment specs|SolverProblemError|version solving failed>"
    - "No solution found when resolving ... ... tensorflow ... depend<s|> on"
    - <Found conflicts! Looking for incompatible packages|The following packages are incompatible|SolveFailure|Could not find a version that matches tensorflow|Locking Failed!>
    - "requires a different Python:"
    - loosen the range of package versions you've specified
  warnings:
    - You might need to provide the dependency resolver with stricter constraints
    - pip is looking at multiple versions of tensorflow ... This could take a while

conda-package-not-found:
  stage: install
  summary: The conda channels in use do not have this package, in that version, for this platform.
  fix: >-
    See what there is with `conda search -c conda-forge NAME`. An environment file made on another system may pin builds that only
    that system has. For TensorFlow itself, pip inside the conda environment is upstream's way. Apple's tensorflow-deps is only
    for an arm64 conda (Miniforge), and is not needed from 2.13 on.
  replaces: [dependency-conflict]
  signs:
    - "<PackagesNotFoundError|PackageNotFoundError: Package|ResolvePackageNotFound>"
    - does not exist (perhaps a typo or a missing channel)
    - nothing provides requested

dependency-does-not-build:
  stage: install
  summary: >-
    pip tried to compile a package that is installed with TensorFlow, and that failed. Usually that version of it has no wheel for
    this Python and platform.
  fix: >-
    Upgrade pip and setuptools, and use a Python from the time of that TensorFlow release, for which the wheels exist. Or install
    the package with conda or (on Linux) apt, or its build dependencies (for h5py: pkg-config, HDF5's headers and, for the old
    ones, a Cython before 3), and try again. PyYAML 5.4 does not build with Cython 3: take PyYAML 6 (a newer tf-models-official
    allows it), or install "cython<3" and pass --no-build-isolation.
  signs:
    - "<Failed building wheel for|Could not build wheels for|Failed to build> <'|><h5py|grpcio|numpy|scipy|ml-dtypes|ml_dtypes|wrapt|dm-tree|optree>"
    - "Building wheel for <h5py|grpcio|numpy> (<setup.py|pyproject.toml|PEP 517>): finished with status 'error'"
    - "Building wheel for <h5py|grpcio|numpy> (<setup.py|pyproject.toml|PEP 517>) .<.|.>. error"
    - Encountered error while <trying to install package|generating package metadata>. ╰─> <h5py|grpcio|numpy|scipy>
    - Command errored out ... ... /<h5py|grpcio|numpy|scipy|dm-tree> Check the logs
    - <Failed building wheel for|Could not build wheels for|Failed to build> <'|><tensorrt|pyyaml|cffi|protobuf|libclang>
    - "<hdf5.h: No such file|'hdf5.h' file not found|Unable to load dependency HDF5|xlocale.h: No such file|no lapack/blas resources found>"
    - "AttributeError: <|'build_ext' object has no attribute '>cython_sources"
    - Command 'python setup.py egg_info' failed ... /<grpcio|numpy|h5py|protobuf|absl-py|scipy>/
    - "Error compiling Cython file: ... ... <h5py|numpy|grpc>/"
    - "error: libhdf5.so: cannot open shared object file"
    - Unknown MS Compiler version
    - egg_info' ... /functools32/
  when:
    - package_did_not_build package_without_wheels !installed

install-out-of-memory:
  kind_of: out-of-memory
  stage: install
  summary: pip ran out of memory while it handled TensorFlow's wheel, which is several hundred megabytes.
  fix: Run pip with --no-cache-dir, or give the machine or the container more memory or swap.
  when:
    - process-killed installer_ran !installed !importing !gpu_listed !trained
    - memory_error pip_crashed
  replaces: [process-killed]
  signs:
    - "cachecontrol ... ... MemoryError"
    - Command killed due to excessive memory consumption

too-large-for-host:
  stage: install
  anywhere: true
  summary: The hosting service limits the size of a program, and this one is larger. TensorFlow alone unpacks to more than 1 GB.
  fix: >-
    Ask for tensorflow-cpu instead, or run a converted model with ai-edge-litert, which is far smaller. Or deploy a container
    image, which may be larger.
  signs:
    - "Compiled slug size: ... is too large"
    - Unzipped size must be smaller than
    - exceed<ed|s> the unzipped maximum size

nvidia-packages-clash:
  stage: install
  anywhere: true
  summary: >-
    PyTorch does not have the versions of NVIDIA's packages that it asks for. Usually TensorFlow asks for others, and the one
    installed last has replaced the other's.
  fix: >-
    Keep the two in separate environments, or choose releases that were built with the same CUDA and install them in one command.
    If one library is installed for two CUDA majors, as nvidia-nccl-cu11 and -cu12, uninstall both, and install one.
  replaces: [custom-op-cuda-mismatch]
  signs:
    - "libtorch_cuda.so: undefined symbol: <nccl|cu>"
  warnings:
    - torch {torch} ... requires nvidia- ... but you have nvidia-

isolated-build-lacks-tensorflow:
  kind_of: tensorflow-missing
  stage: install
  summary: A package imports TensorFlow while it is built, and pip builds it in a separate environment that does not have it.
  fix: Install TensorFlow first, and then that package with --no-build-isolation.
  replaces: [tensorflow-missing]
  when:
    - tensorflow-missing isolated_build !cmake_lacks_tensorflow

tensorflow-missing:
  stage: install
  summary: TensorFlow is not installed for the Python that ran.
  fix: >-
    Activate the environment that has it (in a notebook, choose that environment's kernel), or install it with that very Python,
    as `python -m pip` does. The name to import is `tensorflow`, in small letters. Poetry can install only an empty shell of it:
    add tensorflow-intel on Windows, or tensorflow-macos on a Mac.
  needs: tensorflow
  signs:
    - <No module named tensorflow|No module named 'tensorflow'>$
    - <At least one of TensorFlow 2.0 or PyTorch should be installed|Installation of TensorFlow not found|Valid installation of TensorFlow not found|Python module tensorflow was not found>
    - No module named tensorflow<.|>"$

companion-missing:
  stage: install
  anywhere: true
  vague: true
  summary: A package that goes with TensorFlow, and is not part of it, is not installed for the Python that ran.
  fix: >-
    Install it with that very Python (`python -m pip install`), in the version that was released with this TensorFlow. Keras needs
    pillow and scipy for images; restart a notebook after the install. Code that is used from a clone, such as object_detection,
    needs its folder on PYTHONPATH instead.
  signs:
    - No module named 'tensorflow_<hub|text|addons|io|datasets|probability|docs|examples|models|model_optimization|federated|decision_forests|recommenders>'
    - No module named '<keras|tf_slim|tensorboard|tensorrt|tflite_runtime|tf_agents|keras_cv|keras_nlp|keras_tuner>'
    - TensorBoard is not installed, missing implementation
    - You must install pydot
    - No module named '<object_detection|official|nets|deployment|tf2onnx|tensorflowjs|tensorflow_metadata|tensorflow_transform|keras_hub|keras_contrib|tensorflow_graphics|tensorflow_compression|nvidia|nvidia.cudnn>'
    - No module named <keras|tensorflow_hub|tensorboard|object_detection|nets>$
    - Could not import PIL.Image
    - "NameError: name 'scipy' is not defined"
    - "tensorboard: command not found"
    - "'tensorboard' is not recognized as"
