# Short logs that we composed around the programs' messages. The causes are model-labelled.
linking is not compiling:
  - cause: source-does-not-link
    says: ["-lm"]
    log: |
      ERROR: /src/BUILD:3:1: Linking of rule '//a:b' failed (Exit 1): crosstool_wrapper_driver_is_not_gcc failed: error executing command
      libm.so.6: error adding symbols: DSO missing from command line
  - cause: source-does-not-link
    log: |
      ERROR: /src/BUILD:3:1: Linking a/b.so failed: (Aborted): cc_wrapper.sh failed
      clang: error: unable to execute command: Abort trap
  - cause: linker-crashed
    says: ["14.3"]
    log: |
      ld: malformed trie, node past end file
the tools of a build:
  - cause: python-build-dependency-missing
    says: ["the module mock."]
    log: |
      ImportError: No module named mock
      Target //tensorflow:a failed to build
  - cause: wrong-bazel-version
    says: ["USE_BAZEL_VERSION=4.x"]
    log: |
      Please downgrade your bazel installation to version 4.99.0 or lower to build TensorFlow!
  - cause: wrong-bazel-version
    says: ["USE_BAZEL_VERSION=0.26.1"]
    log: |
      Please downgrade your bazel installation to version 0.26.1 or lower to build TensorFlow!
  - cause: bazel-tool-lacks-uuid
    log: |
      dyld[803]: missing LC_UUID load command
  - cause: clang-too-new
    says: ["Xcode 16.2"]
    log: |
      In file included from external/zlib/zutil.c:10:
      _stdio.h:318:7: error: expected ')'
  - cause: windows-build-not-set-up
    says: ["Developer Mode"]
    log: |
      OSError: symbolic link privilege not held
  - cause: system-library-missing
    says: ["libxcrypt"]
    log: |
      python3: error while loading shared libraries: libcrypt.so.1: cannot open shared object file
  - cause: configure-cannot-find-cuda
    says: ["one folder"]
    log: |
      Inconsistent CUDA toolkit path: /usr vs /usr/lib
  - cause: flags-for-another-compiler
    log: |
      clang: error: cannot find libdevice for sm_61
      clang: error: unknown argument: '-nvcc_options=relaxed-constexpr'
  - cause: compiler-crashed
    says: ["another build of the compiler"]
    log: |
      limits:16:7: internal compiler error: Illegal instruction
  - cause: cuda-too-new-for-source
    log: |
      gpu_prim.h:48:40: error: no function template matches function template specialization 'ThreadLoadVolatilePointer'
ops:
  - cause: op-needs-tensorflow-flags
    says: ["Before 1.4 there is no such library"]
    log: |
      /usr/bin/ld: cannot find -ltensorflow_framework
  - cause: op-needs-cuda-headers
    says: ["CCCL"]
    log: |
      cuda_fp16.h:4:10: fatal error: nv/target: No such file or directory
  - cause: nvcc-missing
    log: |
      RuntimeError: NVCC returned an error.
      /bin/sh: nvcc: command not found
  - cause: compiler-missing
    says: ["compiler_bindir_search_path"]
    log: |
      RuntimeError: Could not find MSVC/GCC/CLANG installation on this computer.
  - cause: libstdcxx-too-old
    says: ["such as conda's"]
    log: |
      NotFoundError: mpi_lib.so: undefined symbol: _ZNSt6thread15_M_start_threadEv
  - cause: cmake-cannot-find-tensorflow
    says: ["--no-build-isolation"]
    log: |
      ModuleNotFoundError: No module named 'tensorflow'
      -- Could NOT find Tensorflow (missing: Tensorflow_LIBRARIES)
the rules and their versions:
  - cause: hermetic-version-not-listed
    log: |
      ERROR: no such package '@python_version_repo//':
      Cannot match hermetic Python version to system Python version.
  - cause: gcc-too-new
    says: ["nvcc"]
    log: |
      shared_ptr_base.h:196:22: error: use of undeclared identifier 'noinline'; did you mean 'inline'?
  - cause: gpu-arch-unknown-to-compiler
    says: ["take it out"]
    log: |
      nvcc fatal   : Unsupported gpu architecture 'compute_30'
  - cause: script-has-windows-line-ends
    log: |
      /usr/bin/env: 'python\r': No such file or directory
  - cause: source-does-not-compile
    log: |
      a.c:1:2: warning: defining a type within 'offsetof' is a Clang extension
      tensorflow/core/a.cc:3:4: error: odd
