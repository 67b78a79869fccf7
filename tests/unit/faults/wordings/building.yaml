# Short logs about source builds, composed around the programs' messages. The causes are model-labelled; null means none.
building:
  - cause: wrong-bazel-version
    log: |
      cuda_configure.bzl:409:18: function 'repository_rule' does not exist.
  - cause: wrong-bazel-version
    log: |
      ERROR: /c/external/local_config_sycl/crosstool/BUILD:12:1: cc-compiler-local: missing value for mandatory attribute 'toolchain_config' in 'cc_toolchain' rule
  - cause: wrong-bazel-version
    log: |
      ERROR: /src/tensorflow/tensorflow.bzl:1019:14: The `set` constructor for depsets is deprecated and will be removed.
  - cause: wrong-bazel-version
    log: |
      ERROR: /c/external/protobuf/protobuf.bzl:91:19: name 'HOST_CFG' is not defined.
  - cause: wrong-bazel-version
    log: |
      ERROR: /c/BUILD:89:6: in alias rule @bazel_tools//platforms:windows: Constraints from @bazel_tools//platforms have been removed.
  - cause: wrong-bazel-version
    log: |
      [FATAL 10:00:00.000 src/main/cpp/blaze.cc:1290] Unknown startup option: '--windows_enable_symlinks'.
  - cause: wrong-bazel-version
    log: |
      ERROR: /src/rules.bzl:39:21: Using cfg = "data" on an attribute is a noop and no longer supported.
  - cause: bazel-cannot-load-rules
    log: |
      ERROR: no such package '@@[unknown repo 'local_config_cuda' requested from @@]//': The repository could not be resolved
  - cause: bazel-missing
    log: |
      'bazel' is not recognized as an internal or external command,
  - cause: bazel-missing
    log: |
      /usr/local/bin/bazel: line 88: /usr/local/lib/bazel/bin/bazel-real: cannot execute binary file: Exec format error
  - cause: bazel-option-unknown
    log: |
      ERROR: --host_force_python=py2 :: Unrecognized option: --host_force_python=py2
  - cause: bazel-option-unknown
    log: |
      ERROR: --local_resources is deprecated. Please use --local_ram_resources and --local_cpu_resources instead.
  - cause: bazel-option-unknown
    log: |
      ERROR: While parsing option --local_resources 2048,.5,1.0: Variable definitions must be in the form of a 'name=value' assignment
  - cause: xcode-missing
    log: |
      ERROR: /c/local_config_cc/BUILD:50:5: in apple_cc_toolchain rule: Xcode version must be specified to use an Apple CROSSTOOL.
  - cause: xcode-missing
    log: |
      xcrun: error: SDK "macosx10.15" cannot be located
  - cause: xcode-missing
    log: |
      ERROR: cc_toolchain_suite '@local_config_cc//:toolchain' does not contain a toolchain for cpu 'darwin_arm64'
  - cause: bazel-has-no-toolchain
    log: |
      ERROR: No default_toolchain found for cpu 'aarch64'. Valid cpus are: [
  - cause: bazel-has-no-toolchain
    log: |
      ERROR: While resolving toolchains for target //a:b: No matching toolchains found for types @bazel_tools//tools/cpp:toolchain_type.
  - cause: wheel-script-not-built
    log: |
      bash: ./bazel-bin/tensorflow/tools/pip_package/build_pip_package: No such file or directory
  - cause: bazel-outside-source-tree
    log: |
      ERROR: no such package 'tensorflow/tools/pip_package': BUILD file not found on package path
  - cause: bazel-outside-source-tree
    log: |
      Could not find bazel-bin.  Did you run from the root of the build tree?
  - cause: workspace-lacks-setup
    log: |
      ERROR: Unable to find package for @python//:defs.bzl: The repository '@python' could not be resolved: Repository '@python' is not defined.
  - cause: bazel-cache-damaged
    log: |
      FATAL: corrupt installation: file '/h/.cache/bazel/_bazel_u/install/1/A-server.jar' is missing or modified.
  - cause: bazel-cache-damaged
    log: |
      FATAL: Output base '/nfs/u/.cache/bazel' could not be locked: No locks available
  - cause: bazel-user-unsuitable
    log: |
      FATAL: $USER is not set, and unable to look up name of current user: (error: 0): Success
  - cause: windows-build-not-set-up
    log: |
      ERROR: java.io.IOException: createSymbolicLinkW failed (permission denied). Either Windows developer mode or admin privileges are required.
  - cause: windows-build-not-set-up
    log: |
      ERROR: CreateProcessW("C:\b\cl.exe" /nologo): command is longer than CreateProcessW's limit (32767 characters)
  - cause: cuda-file-not-found
    log: |
      nccl_manager.h:23:35: fatal error: third_party/nccl/nccl.h: No such file or directory
  - cause: cuda-file-not-found
    log: |
      cp: cannot stat '/usr/include/x86_64-linux-gnu/NvInferPlugin.h': No such file or directory
  - cause: cuda-file-not-found
    log: |
      ERROR: missing input file '@local_config_nccl//:nccl/NCCL-SLA.txt'
  - cause: configure-cannot-find-cuda
    log: |
      Cuda Configuration Error: cuDNN version detected from /usr/include/cudnn.h (7.1.4) does not match TF_CUDNN_VERSION (7.0)
  - cause: configure-cannot-find-cuda
    log: |
      Cuda Configuration Error: None of the libraries match their SONAME: /usr/local/cuda/lib64/libcudnn.so.7
  - cause: cuda-file-not-found
    log: |
      ERROR: C++ compilation of rule '//tensorflow/stream_executor/cuda:cublas_stub' failed (Exit 1)
      cublas_stub.cc:15:10: fatal error: cuda/include/cublas_v2.h: No such file or directory
  - cause: linker-cannot-find-cuda
    log: |
      /usr/bin/ld: warning: libcudnn.so.7, needed by bazel-out/host/bin/libtensorflow_framework.so, not found (try using -rpath or -rpath-link)
  - cause: linker-cannot-find-cuda
    log: |
      bazel-out/host/bin/libtensorflow_framework.so: undefined reference to `cublasDgemm_v2'
  - cause: linker-cannot-find-cuda
    log: |
      bazel-out/host/bin/tensorflow/cc/ops/nn_ops_gen_cc: error while loading shared libraries: libcudart.so.8.0: cannot open shared object file
  - cause: linker-cannot-find-cuda
    log: |
      ERROR: Executing genrule //tensorflow:tf_python_api_gen_v1 failed (Exit 1)
      ImportError: libcuda.so.1: cannot open shared object file: No such file or directory
      Target //tensorflow/tools/pip_package:build_pip_package failed to build
  - cause: libstdcxx-too-old
    log: |
      protoc: /lib64/libstdc++.so.6: version `GLIBCXX_3.4.21' not found (required by bazel-out/host/bin/external/protobuf/protoc)
  - cause: flags-for-another-compiler
    log: |
      cl : Command line error D8021 : invalid numeric argument '/Wno-sign-compare'
  - cause: flags-for-another-compiler
    log: |
      gcc: error: unrecognized command-line option '-fbracket-depth=1024'
  - cause: processor-flag-unknown
    log: |
      gcc: error: unrecognized command line option '-mfpu=neon'
  - cause: processor-flag-unknown
    log: |
      cc1: error: bad value ('alderlake') for '-march=' switch
  - cause: processor-flag-unknown
    log: |
      clang: error: the clang compiler does not support '-march=native'
  - cause: compiler-too-old
    log: |
      src/f16.c:30:9: error: unknown type name '__m512h'
  - cause: compiler-too-old
    log: |
      PacketMath.h:90:10: error: '_mm512_abs_ps' was not declared in this scope
  - cause: assembler-rejects-instruction
    log: |
      /tmp/cc1.s:88: Error: selected processor does not support `sdot v0.4s,v1.16b,v2.4b[0]'
  - cause: linker-option-unknown
    log: |
      /usr/bin/ld: unrecognized option '--start-lib'
  - cause: linker-too-old
    log: |
      /usr/bin/ld: crti.o: unrecognized relocation (0x2a) in section `.init'
  - cause: linker-option-unknown
    log: |
      /usr/bin/ld.gold: --undefined-version: unknown option
  - cause: host-compiler-too-new-for-cuda
    log: |
      /usr/include/c++/6/tuple:484:67: error: mismatched argument pack lengths while expanding 'std::is_constructible<_Elements, _UElements&&>'
  - cause: host-compiler-too-new-for-cuda
    log: |
      /usr/include/bits/string_fortified.h(30): error: identifier "__builtin_dynamic_object_size" is undefined
  - cause: host-compiler-too-new-for-cuda
    log: |
      nvcc fatal   : The version ('90000') of the host compiler ('Apple clang') is not supported
  - cause: host-compiler-too-new-for-cuda
    log: |
      /usr/include/string.h:652:42: error: 'memcpy' was not declared in this scope
  - cause: host-compiler-too-new-for-cuda
    log: |
      /usr/include/bits/mathcalls.h(79): error: exception specification is incompatible with that of previous function "cospi"
  - cause: cuda-does-not-suit-source
    log: |
      cuda_blas.h:110:24: error: 'cublasComputeType_t' has not been declared
  - cause: cuda-does-not-suit-source
    log: |
      cuda_dnn.cc:1900:5: error: use of undeclared identifier 'cudnnGetRNNParamsSize'
  - cause: cuda-does-not-suit-source
    log: |
      convert_nodes.cc:1300:12: error: 'class nvinfer1::IBuilder' has no member named 'setMaxWorkspaceSize'
  - cause: glibc-too-new-for-source
    log: |
      external/grpc/src/core/lib/gpr/log_linux.cc:43:13: error: ambiguating new declaration of 'long int gettid()'
  - cause: glibc-too-new-for-source
    log: |
      absl/debugging/failure_signal_handler.cc:139:32: error: no matching function for call to 'max(long int, int)'
  - cause: glibc-too-new-for-source
    log: |
      external/hwloc/hwloc/topology.c:45:10: fatal error: sys/sysctl.h: No such file or directory
  - cause: gcc-too-new
    log: |
      toco/model.h:1567:25: error: 'std::function' has not been declared
  - cause: gcc-too-new
    log: |
      tsl/lib/io/cache.h:99:11: error: unknown type name 'uint64_t'
  - cause: warning-made-an-error
    log: |
      external/upb/upb/upb.c:40:3: error: '__builtin_strncpy' specified bound 127 equals destination size [-Werror=stringop-truncation]
  - cause: library-too-large-to-link
    log: |
      LINK : fatal error LNK1189: library limit of 65535 objects exceeded
  - cause: windows-zip-too-large
    log: |
      ERROR: C:/tf/BUILD:1:1: PythonZipper simple_console_for_windows.zip failed (Exit 255): zipper.exe failed: error executing command
  - cause: python-build-dependency-missing
    log: |
      Python Configuration Error: Problem getting numpy include path.
  - cause: python-build-dependency-missing
    log: |
      numpy.h:35:10: fatal error: numpy/arrayobject.h: No such file or directory
  - cause: python-not-on-path
    log: |
      Python Configuration Error: --define PYTHON_BIN_PATH='/opt/gone/python' is not executable. Is it the python binary?
  - cause: build-tool-missing
    log: |
      ERROR: /src/BUILD:1:1: Executing genrule //a:b failed (Exit 127)
      /bin/bash: xxd: command not found
  - cause: build-tool-missing
    log: |
      ERROR: no such package '@grpc//': java.io.IOException: Cannot run program "patch": error=2, No such file or directory
  - cause: compiler-missing
    log: |
      gcc: error trying to exec 'as': execvp: No such file or directory
  - cause: compiler-missing
    log: |
      compile.sh: line 4: g++: command not found
  - cause: compiler-missing
    log: |
      nvcc fatal   : Failed to preprocess host compiler properties.
  - cause: compiler-missing
    log: |
      ERROR: C:/tf/BUILD:1:1: Compiling a.cc failed: (Exit 1): vc_installation_error_x64.bat failed: error executing command
  - cause: compiler-crashed
    log: |
      ERROR: /src/BUILD:762:1: C++ compilation of rule '//tensorflow/core/kernels:conv_ops' failed (Exit 4): gcc failed
  - cause: compiler-crashed
    log: |
      conv.cc(40): fatal error C1001: An internal error has occurred in the compiler.
  - cause: bazel-cannot-load-rules
    log: |
      Error: 'cc_common' value has no field or method 'create_linker_input'
  - cause: bazel-cannot-load-rules
    log: |
      ERROR: every rule of type proto_gen implicitly depends upon the target '@bazel_tools//tools/defaults:crosstool', but this target could not be found
  - cause: bazel-cannot-load-rules
    log: |
      ERROR: /c/BUILD:4:1: no such package '@bazel_tools//platforms': BUILD file not found
  - cause: bazel-cannot-load-rules
    log: |
      ERROR: /src/WORKSPACE:20:1: //external:pypi: no such attribute 'requirements' in 'pip_repository' rule
  - cause: op-does-not-compile
    log: |
      /v/site-packages/tensorflow/include/tensorflow/core/framework/tensor.h:90:3: error: expected ';' before 'odd'
  - cause: op-does-not-compile
    log: |
      RuntimeError: NVCC returned an error. See below for full command line and output log:
      File "dnnlib/tflib/custom_ops.py", line 61, in _run_cmd
  - cause: op-does-not-compile
    log: |
      tf_sampling_g.cu(9): error: expected a ";"
      g++: error: tf_sampling_g.cu.o: No such file or directory
      #include "tensorflow/core/framework/op.h"
  - cause: source-does-not-compile
    log: |
      ERROR: /src/BUILD:1:1: Compiling tensorflow/core/a.cc failed: (Exit 1)
      tensorflow/core/a.cc:116:33: error: no matching function for call to 'odd()'
  - cause: source-does-not-compile
    log: |
      ERROR: /src/BUILD:593:1: C++ compilation of rule '//tensorflow/core/kernels:a' failed (Exit 1)
  - cause: source-does-not-link
    log: |
      ERROR: /src/BUILD:2444:1: Linking of rule '//tensorflow/python:a' failed (Exit 1)
      a.cc:(.text+0x36): undefined reference to `google::protobuf::Arena::Odd()'
  - cause: build-step-failed
    log: |
      ERROR: /src/tensorflow/BUILD:541:1: Executing genrule //tensorflow:python_api_gen failed (Exit 1)
  - cause: bazel-cannot-load-tree
    log: |
      ERROR: Analysis of target '//tensorflow/tools/pip_package:build_pip_package' failed; build aborted: no such package '@grpc//third_party/nanopb'
  - cause: bazel-cannot-load-tree
    log: |
      ERROR: error loading package '': Extension file 'tensorflow/tensorflow.bzl' has errors.
  - cause: host-compiler-too-new-for-cuda
    log: |
      /usr/include/c++/14/type_traits(3200): error: identifier "__reference_constructs_from_temporary" is undefined
  - cause: nvcc-fails-in-cxx-library
    log: |
      /usr/include/c++/11/bits/stl_pair.h(442): error: argument list for class template "std::pair" is missing
  - cause: cuda-does-not-suit-source
    log: |
      config.h(78): fatal error C1189: #error: The version of CUB in your include path is not compatible with this release of Thrust.
  - cause: cuda-does-not-suit-source
    log: |
      PacketMathHalf.h(45): error: identifier "__half2half2" is undefined
  - cause: source-does-not-compile
    log: |
      ERROR: /src/BUILD:73:1: output 'tensorflow/core/kernels/_objs/a.cu.pic.o' was not created.
  - cause: packaging-failed
    log: |
      INFO: Build completed successfully, 9 total actions
      error: can't copy 'tensorflow/python/gen_a.py': doesn't exist or not a regular file
  - cause: configure-not-run
    log: |
      ERROR: /c/BUILD:1121:1: no such target '@org_tensorflow//tensorflow/tools/git:gen/spec.json': target not declared
