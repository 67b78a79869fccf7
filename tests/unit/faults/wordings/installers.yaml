# Short logs that we composed around the programs' messages. The causes are model-labelled.
what the index lacks:
  - cause: wheel-tag-mismatch
    says: ["not uploaded yet"]
    log: |
      ERROR: No matching distribution found for tensorflow==2.15.1
  - cause: wheel-tag-mismatch
    says: ["removed the previews"]
    log: |
      ERROR: No matching distribution found for tf-nightly-2.0-preview
  - cause: wheel-tag-mismatch
    says: ["old nightlies"]
    log: |
      ERROR: No matching distribution found for tf-nightly==2.9.0.dev20220301
  - cause: wheel-tag-mismatch
    log: |
      All versions have no wheels with a matching Python ABI tag and you require tensorflow
  - cause: nightly-dependency-gone
    says: ["If you use a mirror"]
    log: |
      ERROR: No matching distribution found for tb-nightly
  - cause: companion-has-no-wheel
    says: ["out of the requirements"]
    log: |
      ERROR: No matching distribution found for tensorflow_intel==2.14.1
  - cause: companion-has-no-wheel
    says: ["ai-edge-litert"]
    log: |
      ERROR: No matching distribution found for tflite_runtime
  - cause: companion-has-no-wheel
    says: ["end at 3.9"]
    log: |
      python3-tflite-runtime : Depends: python3 (< 3.10) but 3.11.2 is to be installed
  - cause: conda-package-not-found
    log: |
      Could not solve for environment specs
      - nothing provides requested tensorflow >=2.10
  - cause: platform-package-skipped
    log: |
      tensorflow 2.12.0 requires tensorflow-cpu-aws, which is not installed.
  - cause: too-large-for-host
    says: ["tensorflow-cpu"]
    log: |
      Compiled slug size: 612M is too large (max is 500M).
the project's own files:
  - cause: dependency-conflict
    says: ["poetry lock"]
    log: |
      Warning: poetry.lock is not consistent with pyproject.toml.
      version solving failed.
  - cause: dependency-conflict
    says: ["Narrow"]
    log: |
      The current project's supported Python range (>=3.9,<4.0) is not compatible with some of the required packages
  - cause: requirement-malformed
    says: ["scikit-learn"]
    log: |
      The 'sklearn' PyPI package is deprecated
      error: metadata-generation-failed
  - cause: package-metadata-refused
    log: |
      Please use pip<24.1 if you need to use this version.
      ERROR: No matching distribution found for tensorflow==2.0.0
  - cause: dependency-does-not-build
    says: ["cython<3"]
    log: |
      Downloading PyYAML-5.4.1.tar.gz (175 kB)
      Getting requirements to build wheel did not run successfully.
  - cause: checksum-mismatch
    says: ["a web page"]
    log: |
      File "/env/pip/utils.py", line 9, in unzip
      zipfile.BadZipFile: File is not a zip file
the installer and the network:
  - cause: download-failed
    says: ["http://"]
    log: |
      ValueError: check_hostname requires server_hostname
  - cause: download-failed
    says: ["--no-index"]
    log: |
      WARNING: Retrying (Retry(total=4, connect=None)) after connection broken by 'NewConnectionError'
  - cause: download-failed
    says: ["certificate"]
    log: |
      WARNING: Download from https://example.org/a.zip failed: PKIX path building failed
      ERROR: An error occurred during the fetch of repository 'a':
  - cause: null
    log: |
      WARNING: Retrying (Retry(total=4, connect=None)) after connection broken by 'NewConnectionError'
      Successfully installed tensorflow-2.21.0
  - cause: apt-key-expired
    log: |
      W: GPG error: The following signatures were invalid: EXPKEYSIG 0123456789ABCDEF
  - cause: nvidia-apt-key-changed
    log: |
      W: GPG error: the public key is not available: NO_PUBKEY A4B469963BF863CC
  - cause: pip-not-found
    says: ["python -m pip"]
    log: |
      Fatal error in launcher: Unable to create process using 'python.exe'
  - cause: pip-not-found
    says: ["python3-venv"]
    log: |
      The virtual environment was not created successfully because ensurepip is not available.
  - cause: install-not-permitted
    says: ["Leave --user out"]
    log: |
      ERROR: Can not perform a '--user' install.
  - cause: checksum-mismatch
    says: ["long paths"]
    log: |
      The package for tensorflow-base located at C:\pkgs\a appears to be corrupted.
building a package:
  - cause: requirement-malformed
    says: ["--format=freeze"]
    log: |
      ERROR: Could not install packages due to an OSError: [Errno 2] No such file or directory: 'C:\ci\tensorflow-base_1\work'
  - cause: wheel-tag-mismatch
    says: ["x86-64 only"]
    log: |
      ERROR: Could not find a version that satisfies the requirement tensorflow-cpu==2.13.0 (from versions: none)
  - cause: tensorflow-missing
    says: ["--no-build-isolation"]
    log: |
      File "/tmp/pip-build-env-a/setuptools/build_meta.py", line 3
      ModuleNotFoundError: No module named 'tensorflow'
  - cause: compiler-missing
    says: ["xcode-select --install"]
    log: |
      xcrun: error: invalid active developer path
      ERROR: Failed building wheel for a
  - cause: null
    log: |
      error: invalid command 'bdist_wheel'
      Successfully installed tensorflow-2.1.0
  - cause: cmake-too-new
    log: |
      Compatibility with CMake < 3.5 has been removed from CMake.
