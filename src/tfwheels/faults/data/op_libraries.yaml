# Faults of loading and running a compiled library of ops, root causes first. docs/faults.md describes the fields.

custom-op-cuda-mismatch:
  stage: gpu
  anywhere: true
  for_linux: true
  summary: >-
    The custom op was compiled against [[CUDA {op_cuda}||a CUDA]][[ (it needs {library})]] that it does not find at run time.[[
    TensorFlow uses CUDA {cuda}.]]
  fix: >-
    Rebuild the op with [[CUDA {cuda}||TensorFlow's CUDA]]: use `tfwheels op SOURCE...`, or run its own build from clean after
    `eval "$(tfwheels env --compile)"`. `tfwheels doctor --op LIB` checks the result. If the op's CUDA is TensorFlow's own, add
    its lib64 folder to LD_LIBRARY_PATH. If a symbol of CUDA is undefined, see too that the op is linked with that library
    (-lcudart), after its objects.
  on_windows: Rebuild the op from clean, with CUDA_PATH and the nvcc on PATH pointing at [[CUDA {cuda}||TensorFlow's CUDA]].
  replaces: [op-lacks-cuda-symbol]
  signs:
    - "undefined symbol: __cuda<PushCallConfiguration|PopCallConfiguration|RegisterFatBinaryEnd>"

op-lacks-cuda-symbol:
  kind_of: custom-op-does-not-load
  stage: gpu
  anywhere: true
  summary: >-
    The custom op needs a function of CUDA that no loaded library has. Either it was not linked with that library, or it was
    compiled against another CUDA than the one that is loaded.
  fix: >-
    Link the op with that library (such as -lcudart), after its objects, and rebuild it from clean with [[CUDA
    {cuda}||TensorFlow's CUDA]]. On Linux, `tfwheels op SOURCE...` does both.

custom-op-not-linked:
  stage: gpu
  anywhere: true
  summary: >-
    The op's library does not find OpKernel, which every TensorFlow has. It was not linked to libtensorflow_framework, as ops must
    be from 1.4 on, or is linked to another TensorFlow's.
  fix: >-
    Delete the library and build it again for this TensorFlow, with tf.sysconfig.get_compile_flags() and, after the source files,
    get_link_flags(). In 1.4, that is -L with tf.sysconfig.get_lib(), and -ltensorflow_framework. Drop any
    -D_GLIBCXX_USE_CXX11_ABI that differs from those flags. On Linux, `tfwheels op SOURCE...` does all of this.
  replaces: [custom-op-symbol-undefined]
  when:
    - op_kernel_undefined !bazel !own_library_lacks_symbol !bundled_op_lacks_symbol !custom-op-abi-mismatch

custom-op-symbol-undefined:
  stage: gpu
  anywhere: true
  summary: >-
    A library of ops needs a symbol or a library that this TensorFlow lacks. It was built for another TensorFlow release, with
    another C++ ABI, or without linking to TensorFlow; or it uses a function that TensorFlow does not export.
  fix: >-
    For a package such as tensorflow-text, -addons or -io, install the version made for this TensorFlow; if that is the one that
    fails, take the release before of both. Their wheels fit only pip's TensorFlow, not conda's or your own build. For your own
    op, rebuild it with all the flags of tf.sysconfig.get_compile_flags() and, after the source files, get_link_flags(); on Linux,
    `tfwheels op SOURCE...` does that. If the symbol is still missing, TensorFlow does not export it (`nm -D` on
    libtensorflow_framework tells): compile its source into the op, or link libtensorflow_cc or _pywrap_tensorflow_internal if one
    of them has it. If it is one of the op's own GPU functions, compile its CUDA file with -DGOOGLE_CUDA=1 and link that in. The
    compilers of CentOS 7 and manylinux2014 ignore the ABI flag, so from 2.9 on, build on a newer system.
  when: [tensorflow_symbol_missing !bazel !custom-op-cuda-mismatch]
  signs:
    - "NotFoundError: libtensorflow_framework.so<|.1|.2>: cannot open shared object file"
    - symbol not found in flat namespace <'|(>__Z<N|NK|TIN|TVN><10tensorflow|3tsl|4absl>
    - "dlopen( ... Library not loaded: <'|>@rpath/libtensorflow_framework"

custom-op-does-not-work:
  stage: gpu
  anywhere: true
  vague: true
  summary: >-
    The custom op's library loads, and then crashes or registers no op. Most often it was built with another compiler or C++ ABI
    than TensorFlow.
  fix: >-
    Rebuild it with the flags of tf.sysconfig.get_compile_flags() and get_link_flags(), and with the compiler that the release was
    built with (GCC 4.8 up to 1.14). If it still crashes, look for the fault in the op itself, with gdb. The Python name is the
    op's name in small letters with underscores, and dir(module) lists them; load the library only once.
  when:
    - crashed op_loading !trained
    - crashed loads_horovod !trained
    - crashed shape_function_in_backtrace
  signs:
    - "AttributeError: module '{start:hex}{rest:word}' has no attribute"
    - load_op_library( ... 'module' object has no attribute
    - "-packages/tensorflow/include/tensorflow/core/framework/op_kernel.h:{row}] Check failed"

op-lacks-functor:
  kind_of: custom-op-symbol-undefined
  stage: gpu
  anywhere: true
  summary: >-
    The custom op calls a functor that no library defines. Either it is the op's own, and its GPU code was not compiled in, or it
    belongs to one of TensorFlow's kernels, and libtensorflow_framework does not export it.
  fix: >-
    If it is the op's own, compile its CUDA file with -DGOOGLE_CUDA=1, instantiate it for every type that the op registers, and
    link that object in. If it is TensorFlow's, no flag helps: copy its source into the op, or build the op inside TensorFlow's
    tree with that kernel in its deps. `c++filt` gives the symbol's name.
  replaces: [custom-op-abi-mismatch, custom-op-symbol-undefined]
  when:
    - functor_missing !bazel !own_library_lacks_symbol

op-lacks-device-link:
  kind_of: custom-op-does-not-load
  stage: gpu
  anywhere: true
  summary: The custom op was compiled with relocatable device code (-dc or -rdc), and that code was never linked.
  fix: Run `nvcc -dlink` on its CUDA objects, and link the result in with them. Or compile without -dc and -rdc.
  replaces: [custom-op-cuda-mismatch, op-lacks-cuda-symbol]
  signs:
    - "undefined symbol: __cudaRegisterLinkedBinary"

op-is-part-of-tensorflow:
  kind_of: tensorflow-lacks-symbol
  stage: gpu
  anywhere: true
  summary: >-
    One of TensorFlow's own libraries of ops lacks a symbol. The wheel was built wrongly, as monolithic builds for ARM were, or
    its files are mixed with another release's.
  fix: >-
    Uninstall every tensorflow package, and install one, in a later release if it fails again. If you built it, build without
    --config=monolithic.
  replaces: [custom-op-abi-mismatch, custom-op-symbol-undefined, custom-op-lacks-symbol]
  when:
    - bundled_op_lacks_symbol

op-loaded-twice:
  stage: gpu
  anywhere: true
  summary: Two libraries register an op of the same name, or one library was loaded from two paths.
  fix: Load one copy only, or rename the op. In a notebook, restart the kernel after you rebuild it.
  signs:
    - "<AlreadyExistsError|Already exists|ALREADY_EXISTS>: Op with name"

gradient-registered-twice:
  kind_of: op-loaded-twice
  stage: gpu
  anywhere: true
  summary: >-
    A gradient is registered twice under one name. Either the project registers one that this TensorFlow has, or its module ran
    twice, or the files of two TensorFlow releases are mixed.
  fix: >-
    Remove the project's RegisterGradient for that op, or restart the notebook's kernel. If both places in the message are in
    TensorFlow, uninstall every tensorflow package, and install one.
  signs:
    - Registering two gradient with name

python-op-in-model:
  kind_of: op-not-registered
  stage: gpu
  anywhere: true
  summary: The model calls a Python function (tf.py_function or tf.numpy_function), which only the process that made it can run.
  fix: Write that step with TensorFlow's own ops, or move it out of the model, and export again.
  replaces: [op-not-registered]
  signs:
    - Op type not registered '<PyFunc|EagerPyFunc>

op-not-registered:
  stage: gpu
  anywhere: true
  summary: >-
    The model uses an op that this process does not have. It comes from another package or from a newer TensorFlow, or this build
    has left it out.
  fix: >-
    Import the package that defines the op (such as tensorflow_text) or load its library before the model, and use a TensorFlow at
    least as new as the one that saved the model. A C++ or mobile build must link that op in. In TensorFlow 1, use the op's module
    in tf.contrib once before you load the graph. If even NoOp or Const is missing, link the static library whole
    (--whole-archive).
  signs:
    - Op type not registered '

custom-op-abi-mismatch:
  stage: gpu
  anywhere: true
  summary: >-
    A library needs a symbol that it does not find. Nearly always it is an op's, and was built for another TensorFlow release, or
    with another C++ ABI or standard, or without linking to TensorFlow; or its wheel was built wrongly.
  fix: >-
    For a package such as tensorflow-text, -addons or -io, install the version made for this TensorFlow; if that is the one that
    fails, take the release before of both. Their wheels fit only pip's TensorFlow, not conda's or your own build. Rebuild your
    own op from clean with tf.sysconfig.get_compile_flags() and, after the source files, get_link_flags(), without any
    -D_GLIBCXX_USE_CXX11_ABI or -std of its own: releases before 2.10 are not C++17. Before 1.5, which lacks those functions, try
    that macro with 0 and with 1. On Linux, `tfwheels op SOURCE...` passes the flags, and `tfwheels env --compile` gives your own
    build the right compiler. If the symbol is still missing, TensorFlow does not export it (`nm -D` on libtensorflow_framework
    tells): compile its source into the op, or link libtensorflow_cc or _pywrap_tensorflow_internal if one of them has it.
  replaces: [custom-op-symbol-undefined]
  when:
    - symbol_of_other_abi !bazel !custom-op-cuda-mismatch
  signs:
    - <but TensorFlow runtime was compiled with CXX11_ABI_FLAG|is inconsistent with the version of TensorFlow|The version of TensorFlow used to compile this>
    - "-packages/tensorflow_<text|addons|io|decision_forests|compression>/ ... .so: undefined symbol"
  warnings:
    - <and trying to load a custom op|is compatible with the following TensorFlow Versions>

packaged-op-does-not-load:
  kind_of: custom-op-abi-mismatch
  stage: gpu
  anywhere: true
  summary: >-
    A package's library of ops does not load; Windows says "not found" for any such failure. Usually it was built for another
    TensorFlow release or for pip's and not conda's, or it has no build for this system.
  fix: >-
    Install the version of the package that was made for this TensorFlow, and both with pip. tensorflow-text ends at 2.10 on
    Windows: use WSL2 for later ones.
  replaces: [custom-op-does-not-load]
  signs:
    - "NotFoundError: ... -packages</|>tensorflow_<text|addons|io|compression> ... <.so|.dll> not found"

custom-op-does-not-load:
  stage: gpu
  summary: The custom op's library, or one that it needs, is not found or is for another system.
  fix: >-
    If the message names the op's own file, compile the op first, and give its path (`./name.so`, not the name alone). Otherwise
    install the library that it names, or add its folder to LD_LIBRARY_PATH.
  on_macos: >-
    If the message names the op's own file, compile the op first. Otherwise add the folder of the library that it names
    to DYLD_LIBRARY_PATH.
  on_windows: >-
    Windows says "not found" for any library that does not load. Compile the op for Windows and for this TensorFlow release, with
    its CUDA on PATH, or use WSL2.
  vague: true
  anywhere: true
  when: [op_file_missing]
  signs:
    - "NotFoundError: dlopen( ... <Library not loaded|image not found>"
    - "NotFoundError: ... <.so|.dll> not found"
    - "NotFoundError: ... .so: <invalid ELF header|wrong ELF class|file too short|only ET_DYN>"

custom-op-lacks-symbol:
  kind_of: custom-op-does-not-load
  stage: gpu
  anywhere: true
  summary: The custom op needs a symbol that is not TensorFlow's, and none of the libraries that it loads has it.
  fix: >-
    Link the op with the library or the object file (such as its .cu.o) that defines the symbol. If it is linked already, see
    whether another copy of that library is loaded instead.

custom-op-lacks-gpu-code:
  stage: gpu
  summary: The custom op has no code for this GPU.
  fix: Rebuild it from clean, with this GPU's compute capability[[ ({cc})]] in nvcc's -arch or -gencode flag.
  replaces: [gpu-too-old-for-wheel, gpu-code-missing, gpu-too-new-for-wheel]
  when: [no_kernel_image op_checks_its_kernel|op_loading]
