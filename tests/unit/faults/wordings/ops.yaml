# Short logs about custom ops, composed around the programs' messages. The causes are model-labelled; null means none.
ops:
  - cause: op-needs-tensorflow-flags
    log: |
      zero_out.cc(1): fatal error C1083: Cannot open include file: 'tensorflow/core/framework/op.h': No such file or directory
  - cause: op-needs-tensorflow-flags
    log: |
      LINK : fatal error LNK1181: cannot open input file 'C:\v\python\_pywrap_tensorflow_internal.lib'
  - cause: op-needs-tensorflow-flags
    log: |
      g++: error: /v/tensorflow/libtensorflow_framework.so: No such file or directory
  - cause: op-needs-tensorflow-flags
    log: |
      tensorflow/core/framework/op.h: No such file or directory
  - cause: tensorflow-symbol-not-linked
    log: |
      ld.lld: error: undefined symbol: tensorflow::Tensor::Tensor()
  - cause: tensorflow-symbol-not-linked
    log: |
      op.obj : error LNK2019: unresolved external symbol "public: __cdecl tensorflow::OpKernel::OpKernel(void)"
  - cause: tensorflow-header-not-found
    log: |
      op.cu:3:10: fatal error: Eigen/Core: No such file or directory
  - cause: tensorflow-header-not-found
    log: |
      op.cc(3): fatal error C1083: Cannot open include file: 'absl/strings/string_view.h': No such file or directory
  - cause: op-needs-cuda-library
    log: |
      /usr/bin/ld: cannot find -lcudart
      collect2: error: ld returned 1 exit status
  - cause: op-needs-position-independent-code
    log: |
      /usr/bin/ld: op.cu.o: relocation R_X86_64_32 against `.bss' can not be used when making a shared object; recompile with -fPIC
  - cause: op-header-moved
    log: |
      op.cu.cc(40): error: identifier "CudaLaunchConfig" is undefined
  - cause: op-header-moved
    log: |
      op.cu.cc(21): error: class "absl::lts_20230125::Status" has no member "OK"
  - cause: op-header-moved
    log: |
      cuda_kernel_helper.h(52): error: class "Eigen::GpuDevice" has no member "getNumCudaMultiProcessors"
  - cause: cxx-standard-too-old
    log: |
      a.h:3:6: error: 'monostate' in namespace 'std' does not name a type
      a.h:3:1: note: 'std::monostate' is only available from C++17 onwards
  - cause: cxx-standard-too-old
    log: |
      a.h:9:20: error: 'is_integral_v' is not a member of 'std'
  - cause: cxx-standard-too-old
    log: |
      a.h:9:6: error: 'if constexpr' only available with '-std=c++17'
  - cause: op-needs-nvcc-flags
    log: |
      nvcc fatal   : Unknown option '-pthread'
  - cause: op-needs-nvcc-flags
    log: |
      absl/strings/str_cat.h(259): error: constexpr function return is non-constant
  - cause: op-needs-nvcc-flags
    log: |
      op.cc:50:20: error: invalid use of incomplete type 'const struct Eigen::GpuDevice'
  - cause: nvcc-command-malformed
    log: |
      nvcc fatal   : redefinition of argument 'std'
  - cause: nvcc-missing
    log: |
      OSError: The nvcc binary could not be located in your $PATH. Either add it to your path, or set $CUDAHOME
  - cause: nvcc-missing
    log: |
      sh: 1: cicc: not found
  - cause: horovod-not-built
    log: |
      ImportError: Extension horovod.tensorflow has not been built.  If this is not expected, reinstall Horovod
  - cause: custom-op-cuda-mismatch
    log: |
      ImportError: /v/nms/gpu_nms.so: undefined symbol: __cudaPopCallConfiguration
  - cause: custom-op-symbol-undefined
    log: |
      NotFoundError: dlopen(/v/tensorflow_text/_ops.so, 6): Library not loaded: @rpath/libtensorflow_framework.1.dylib
  - cause: custom-op-symbol-undefined
    log: |
      NotFoundError: dlopen(/v/op.so, 0x0006): symbol not found in flat namespace '__ZN10tensorflow8OpKernel11TraceStringE'
  - cause: custom-op-abi-mismatch
    log: |
      UserWarning: You are currently using TensorFlow 2.3.0 and trying to load a custom op (custom_ops/image/_image_ops.so).
  - cause: custom-op-does-not-work
    log: |
      >>> module = tf.load_op_library('./zero_out.so')
      Segmentation fault (core dumped)
  - cause: custom-op-does-not-work
    log: |
      AttributeError: module '5c1f0aa3b2d94e7781c06d2f3a4b5c6d' has no attribute 'zero_out'
  - cause: op-loaded-twice
    log: |
      tensorflow.python.framework.errors_impl.AlreadyExistsError: Op with name ZeroOut
  - cause: custom-op-does-not-load
    log: |
      tensorflow.python.framework.errors_impl.NotFoundError: C:\v\ops\tf_sampling_so.so not found
  - cause: custom-op-does-not-load
    log: |
      tensorflow.python.framework.errors_impl.NotFoundError: ./roi_pooling.so: invalid ELF header
  - cause: custom-op-abi-mismatch
    log: |
      RuntimeError: This package was compiled with CXX11_ABI_FLAG=1, but TensorFlow runtime was compiled with CXX11_ABI_FLAG=0.
  - cause: op-loaded-twice
    log: |
      KeyError: "Registering two gradient with name 'WarpRNNT' !(Previous registration was in register)"
  - cause: op-needs-cuda-headers
    log: |
      /v/site-packages/tensorflow/include/tensorflow/stream_executor/dso_loader.h:32:30: fatal error: cuda/cuda_config.h: No such file or directory
