# Faults of finding the GPU, root causes first. `doctor` uses the same ids and order. docs/faults.md describes the fields.

native-windows-has-no-gpu:
  stage: driver
  summary: On native Windows, TensorFlow after 2.10 is built without GPU support, whatever CUDA is installed.
  fix: >-
    Install "tensorflow[and-cuda]" inside WSL2, which uses the Windows driver. Or stay on native Windows with "tensorflow<2.11",
    Python 3.10 or older, CUDA 11.2 and cuDNN 8.1.
  when: [no_gpu_listed|built_without_cuda windows tf>=2.11]
  replaces: [cpu-only-wheel]
  signs:
    - GPU support is not available on native Windows

arm-wheel-has-no-cuda:
  kind_of: cpu-only-wheel
  stage: driver
  summary: The official TensorFlow wheels for ARM (aarch64) are built without CUDA, even with the [and-cuda] extra.
  fix: >-
    Compile one with `tfwheels build --cc native`, on a DGX Spark, GH200, GB200, or a Jetson with JetPack 6 or later. With an
    older JetPack, install NVIDIA's TensorFlow wheel for that release.
  when:
    - built_without_cuda arm !macos
    - no_gpu_listed arm !macos !nvidia_fork !gpu_listed !gave_up !dso_missing !library_opened !no_device !no_libcuda !no-cuda-runtime
  replaces: [cpu-only-wheel]

mac-needs-metal-plugin:
  stage: driver
  summary: TensorFlow for macOS has no CUDA. It uses a Mac's GPU only through Apple's tensorflow-metal plugin.
  fix: >-
    Install tensorflow-metal, in a version that its page on PyPI lists for this TensorFlow, under an arm64 Python. A container on a
    Mac cannot reach the GPU.
  when: [no_gpu_listed macos !gpu_listed]
  replaces: [cpu-only-wheel]

cpu-only-wheel:
  stage: driver
  summary: This TensorFlow was built without CUDA.
  fix: >-
    Uninstall it and install "tensorflow[and-cuda]", or let `tfwheels install` do that. With conda, ask for a build whose name
    starts with cuda or gpu.
  on_macos: >-
    Current Macs have no CUDA: install `tensorflow` and not tensorflow-gpu, with tensorflow-metal for Apple's GPU. On an old Mac
    with an NVIDIA GPU, TensorFlow up to 1.1 can use it, with NVIDIA's CUDA driver for macOS.
  on_windows: >-
    On native Windows, only TensorFlow up to 2.10 has CUDA: install "tensorflow<2.11" with pip, or use WSL2.
  when: [built_without_cuda !gpu_listed !macos, no_gpu_listed cpu_package !gpu_listed !gave_up]

wsl-container-toolkit-too-old:
  stage: driver
  summary: >-
    The driver does not find part of itself in the container. Under WSL2, with a Windows driver from 555 on, that means that the
    NVIDIA Container Toolkit is too old to pass that part in.
  fix: Update nvidia-container-toolkit to 1.14.4 or later, or Docker Desktop to 4.31 or later.
  replaces: [no-gpu-found, driver-incomplete]
  when:
    - driver_lacks_symbol container|docker_run|docker_named

driver-incomplete:
  kind_of: no-gpu-found
  stage: driver
  summary: >-
    The driver does not find part of itself. Usually this is a container under WSL2 whose NVIDIA Container Toolkit is too old for
    the driver; or the files of two drivers are mixed.
  fix: >-
    For a container, update nvidia-container-toolkit to 1.14.4 or later, or Docker Desktop to 4.31 or later. Otherwise install the
    driver again; under WSL2, do that in Windows, and remove any Linux driver.
  when:
    - driver_lacks_symbol

container-host-has-no-driver:
  stage: driver
  summary: The NVIDIA driver is not loaded on the host, so the container did not start.
  fix: >-
    Make `nvidia-smi` work on the host first: install the driver, and reboot. Under WSL2, update Windows, its NVIDIA driver and
    WSL (`wsl --update`). On a machine without an NVIDIA GPU, leave --gpus out.
  replaces: [container-without-gpu, driver-missing]
  signs:
    - "nvidia-container-cli<|.real>: initialization error: nvml error: driver not loaded"

container-toolkit-cannot-reach-driver:
  kind_of: container-without-gpu
  stage: driver
  summary: The NVIDIA Container Toolkit cannot reach a working driver on the host, so the container did not start.
  fix: >-
    Make `nvidia-smi` work on the host first: install the driver, and reboot. On Linux, use Docker Engine, since Docker Desktop
    and the snap run where the driver is not. WSL 1 has no GPU. Under WSL2, update Windows, its NVIDIA driver and WSL (`wsl
    --update`). If it remains, update nvidia-container-toolkit. On a machine without an NVIDIA GPU, leave --gpus out. If it times
    out, turn on persistence mode (`nvidia-smi -pm 1`).
  replaces: [container-without-gpu, driver-missing]
  signs:
    - "nvidia-container-cli<|.real>: initialization error: <driver error|load library failed|cuda error|WSL environment detected>"
    - "nvidia-container-cli<|.real>: <detection error:|initialization error: nvml error: unknown error|initialization error: driver rpc error>"

container-image-holds-driver:
  stage: driver
  summary: >-
    The image holds files of NVIDIA's driver, or empty copies of them, which are in the way of the host's. That happens when it
    was built or committed with the NVIDIA runtime, or a driver was installed in it.
  fix: >-
    Build the image without the driver, or delete its libcuda, libnvidia-ml and nvidia-smi files in a further layer. Then start it
    with --gpus all.
  replaces: [container-without-gpu, driver-missing, wsl-libcuda-not-on-path, driver-link-missing]
  signs:
    - "nvidia-container-cli: mount error: file creation failed ... file exists"

driver-library-empty:
  kind_of: container-without-gpu
  stage: driver
  summary: >-
    The driver's library is an empty file. The NVIDIA runtime leaves such files in a container, and covers them with the host's
    only when it starts the container with a GPU.
  fix: >-
    Run this on a machine or node that has a GPU, in a container that was started with --gpus all. Outside a container, install
    the driver again.
  replaces: [container-without-gpu, driver-missing, wsl-libcuda-not-on-path, driver-link-missing]
  signs:
    - "<libcuda|libnvidia-ml>.so.1: file too short"

jetson-libraries-not-mounted:
  kind_of: container-without-gpu
  stage: driver
  for_linux: true
  summary: >-
    One of NVIDIA's libraries is an empty file or is missing. In a container on a Jetson, the host's copies are mounted only by
    the NVIDIA runtime; elsewhere the installation is damaged.
  fix: >-
    Start the container with --runtime nvidia, and for `docker build` make that the default runtime. Outside a container, install
    that library again; on a Jetson, libnvdla_compiler is in nvidia-l4t-dla-compiler.
  replaces: [library-missing-at-import]
  signs:
    - "libcu<blas|dnn|dart|rand|fft|solver|sparse>.so.{soname}: file too short"
    - "<libnvdla_compiler|libnvmedia|libnvrm_gpu|libnvmedia_tensor>.so: cannot open shared object file"

container-toolkit-cannot-use-cgroups:
  stage: driver
  summary: >-
    The NVIDIA Container Toolkit cannot set the container's device rules. Usually it is older than the host's cgroup v2, or the
    engine runs without root, or the kernel hardens eBPF.
  fix: >-
    Update nvidia-container-toolkit (1.8 or later knows cgroup v2). For an engine without root, set `no-cgroups = true` in its
    config.toml. For "invalid argument", set net.core.bpf_jit_harden to 1 or 0. CDI needs no such rules.
  signs:
    - "nvidia-container-cli: <container error: cgroup subsystem devices not found|mount error: failed to add device rules|mount error: open failed: /sys/fs/cgroup>"

container-lost-gpu:
  kind_of: no-gpu-found
  stage: driver
  summary: >-
    The container may not open the GPU's devices. With systemd's cgroups, a running container loses them when systemd reloads;
    with `no-cgroups = true`, it never gets them.
  fix: >-
    Restart the container. To keep the GPU, use CDI (--device nvidia.com/gpu=all) or Docker's cgroupfs driver, and set `no-cgroups
    = false` in the Container Toolkit's config.toml unless the engine runs without root.
  replaces: [no-gpu-found]
  when:
    - nvml_unknown_error container|docker_run

docker-not-permitted:
  stage: install
  summary: This user may not talk to Docker's engine.
  fix: Join the group `docker` and log in again, or use Docker without root, Podman or Apptainer.
  signs:
    - permission denied while trying to connect to the <Docker daemon|docker API>

docker-not-running:
  stage: install
  summary: Docker's engine is not running, or this user cannot reach it.
  fix: >-
    Start it (Docker Desktop, or on Linux `systemctl start docker`), and check DOCKER_HOST. On Linux, join the group `docker`.
  signs:
    - Cannot connect to the Docker daemon

docker-too-old:
  kind_of: container-without-gpu
  stage: install
  summary: This Docker is older than 19.03, and has no --gpus.
  fix: Upgrade Docker, and install nvidia-container-toolkit. With the old one, use nvidia-docker2 and --runtime=nvidia.
  signs:
    - "unknown flag: --gpus"

wsl-does-not-start:
  stage: install
  summary: >-
    WSL2 does not start. Usually virtualization is off in the firmware or in Windows, or WSL's kernel is missing or old; or the
    distribution's disk is full, damaged or gone.
  fix: >-
    Turn virtualization on in the BIOS, enable the Windows feature "Virtual Machine Platform", restart, and run `wsl --update`. If
    it has worked before, run `wsl --shutdown`, free some space, and check that its ext4.vhdx is there.
  signs:
    - WslRegisterDistribution failed with error
    - "Error code: Wsl/"

container-image-not-found:
  stage: install
  summary: >-
    The registry has no image with this name and tag for this platform. Old CUDA tags are deleted, TensorFlow's images have left
    gcr.io for tensorflow/tensorflow, and they are for x86-64 only.
  fix: >-
    Check the name's spelling, log in for a private image, and choose a tag that the registry lists: nvidia/cuda needs a full one,
    such as 12.5.1-base-ubuntu22.04, and TensorFlow's lost their -py3 after 2.1. On ARM, use NVIDIA's NGC image, or install
    TensorFlow into a Python image.
  signs:
    - manifest for <tensorflow/|nvidia/cuda|nvcr.io/> ... not found
    - no matching manifest for linux/arm
    - manifest for ... tensorflow ... not found
    - "<pull access denied for|Error: image> <tensorflow|nvidia/cuda|gcr.io/tensorflow>"
    - "<tensorflow/tensorflow|nvidia/cuda>: ... <manifest unknown|: not found>"
    - pull access denied for ... repository does not exist

container-does-not-know-gpu:
  stage: driver
  vague: true
  summary: >-
    NVIDIA's image sees no GPU that it supports. The GPU is newer or older than the image's release, or was not passed in.
  fix: Check that `nvidia-smi` lists the GPU inside the container, and choose a tag whose release notes list this GPU.
  signs:
    - No supported GPU(s) detected to run this container
    - which is not <yet |>supported <in this version of the|by this> container

container-toolkit-not-set-up:
  kind_of: container-without-gpu
  stage: driver
  summary: >-
    The container engine cannot pass a GPU in. Usually the NVIDIA Container Toolkit is not installed, or not registered with it.
  fix: >-
    Install nvidia-container-toolkit on the host, run `sudo nvidia-ctk runtime configure --runtime=docker`, and restart Docker;
    for CDI, run `nvidia-ctk cdi generate`. Then use `docker run --gpus all`, which replaces nvidia-docker and --runtime=nvidia.
    On a machine without an NVIDIA GPU, leave those out. Docker from a snap does not see the toolkit: use Docker Engine. Under
    WSL2, update Docker Desktop and Windows.
  on_windows: >-
    Use Docker Desktop with its WSL2 engine and a current NVIDIA driver, and start the container with `docker run --gpus all`.
  on_macos: A container on a Mac cannot reach any GPU. Leave --gpus out.
  replaces: [container-without-gpu]
  leads_to: [driver-too-old, driver-insufficient, driver-missing]
  signs:
    - could not select device driver ... gpu
    - <unknown or invalid runtime name:|Unknown runtime specified> nvidia
    - failed to discover GPU vendor from CDI
    - unresolvable CDI devices nvidia.com
    - "nvidia-container-runtime<|-hook><: no such file|': executable file not found>"
    - "nvidia-docker: command not found"

stub-hides-driver:
  kind_of: driver-stub-loaded
  stage: driver
  for_linux: true
  summary: >-
    The driver does not start, and the log shows the toolkit's `stubs` folder, whose libcuda is only for linking and hides the
    real one.
  fix: >-
    Take every `stubs` folder out of LD_LIBRARY_PATH and /etc/ld.so.conf.d. Start a container with --gpus all; `docker build` has
    no GPU.
  replaces: [container-without-gpu, driver-missing]
  when:
    - stub_result stubs_folder !bazel !docker_run

container-without-gpu:
  stage: driver
  summary: >-
    The container does not reach the NVIDIA driver. Usually it was started without GPU access. On a host without an NVIDIA GPU
    that is expected.
  fix: >-
    Install the NVIDIA Container Toolkit on the host, and start the container with `docker run --gpus all` (in Compose or
    Kubernetes, reserve a GPU; for Apptainer, pass --nv). If only nvidia-smi works there, set
    NVIDIA_DRIVER_CAPABILITIES=compute,utility. Do not install a driver in the image. In Colab or Kaggle, choose a runtime with a
    GPU. If it was started with a GPU, take any `stubs` folder off the search path for libraries. TensorFlow's own image has CUDA
    only where its tag ends in -gpu.
  on_macos: >-
    A container on a Mac cannot reach any GPU. Leave --gpus out.
  on_windows: >-
    Use Docker Desktop with its WSL2 engine and a current NVIDIA driver, and start the container with `docker run --gpus
    all`.
  leads_to: [driver-too-old, driver-insufficient, driver-missing, driver-stub-loaded]
  signs:
    - "<Could not find any nv files on this host|exec: 'nvidia-smi': executable file not found>"

pod-gets-no-gpu:
  kind_of: container-without-gpu
  stage: driver
  summary: >-
    Kubernetes has no node with a free GPU for this pod. Usually all are taken, or NVIDIA's device plugin does not run on the
    nodes.
  fix: >-
    See what `kubectl describe node` lists under nvidia.com/gpu. If it lists none, install the driver, the Container Toolkit and
    the device plugin on the node.
  signs:
    - Insufficient nvidia.com/gpu

image-detects-no-driver:
  kind_of: container-without-gpu
  stage: driver
  summary: >-
    NVIDIA's image does not detect the driver. Usually the container was started without GPU access. Under WSL2, older images say
    so even where the GPU works.
  fix: >-
    Install the NVIDIA Container Toolkit on the host, and start the container with `docker run --gpus all` (in Compose or
    Kubernetes, reserve a GPU; for Apptainer, pass --nv). If TensorFlow lists the GPU, or the machine has none, ignore this.
  on_macos: A container on a Mac cannot reach any GPU. Leave --gpus out.
  leads_to: [driver-too-old, driver-insufficient, driver-missing, driver-stub-loaded]
  signs:
    - NVIDIA Driver was not detected

wsl-libcuda-not-on-path:
  stage: libraries
  anywhere: true
  summary: >-
    Under WSL, the driver's files are not found, or those of a Linux driver are found first. The right ones are in
    /usr/lib/wsl/lib, and come from the NVIDIA driver of Windows.
  fix: >-
    Run `export LD_LIBRARY_PATH=/usr/lib/wsl/lib:$LD_LIBRARY_PATH`, and do not install a Linux driver inside WSL. If that folder
    has no libcuda, update the NVIDIA driver in Windows, and check that the distribution runs under WSL 2. On a machine without an
    NVIDIA GPU, ignore this. WSL's nvidia-smi is in that folder too, which is not on PATH under sudo or SSH.
  leads_to: [cudnn-missing]

driver-link-missing:
  stage: libraries
  anywhere: true
  for_linux: true
  summary: >-
    The driver's library is not found under the name libcuda.so, which cuDNN 8 and early TensorFlow releases ask for. That link is
    missing or off the search path, as under WSL, or there is no driver.
  fix: >-
    If `nvidia-smi` works, link libcuda.so to the driver's libcuda.so.1, and add its folder to LD_LIBRARY_PATH; under WSL that is
    /usr/lib/wsl/lib. Otherwise install the driver, or start the container with --gpus all.
  leads_to: [cudnn-missing]

driver-library-mismatch:
  stage: driver
  summary: >-
    The driver's libraries[[ ({library_version})]] and the loaded kernel module[[ ({module_version})]] differ. Usually the driver
    was upgraded without a reboot; or a container or CUDA's compat folder brings its own libcuda.
  fix: >-
    Reboot, or reload the nvidia modules. If that does not clear it, reinstall one driver version, and take any
    /usr/local/cuda/compat or copied libcuda.so off the library path. In a container, use an image whose CUDA the host's driver
    supports, or upgrade that driver.
  on_windows: >-
    Install the NVIDIA driver again, and restart Windows.
  leads_to: [driver-too-old, driver-insufficient, driver-missing, no-gpu-found, cuda-visible-devices]
  signs:
    - kernel version {module_version} does not match DSO version {library_version}
    - Driver/library version mismatch
    - CUDA_ERROR_<SYSTEM_DRIVER_MISMATCH|COMPAT_NOT_SUPPORTED_ON_DEVICE>
    - unsupported display driver / cuda driver combination
    - forward compatibility was attempted on non supported HW
    - "cuInit: ... UNKNOWN ERROR (<803|804>)"
    - "API mismatch: the client has the version {library_version}"

driver-part-not-found:
  stage: driver
  for_linux: true
  summary: >-
    libcuda needs another library of the NVIDIA driver[[ {library_version}]], and does not find it. Either its folder is not on
    the search path, or that libcuda is left from another driver than the installed one.
  fix: >-
    Find libnvidia-fatbinaryloader (on Ubuntu, in /usr/lib/nvidia-*). If it is there in that version, add its folder to
    LD_LIBRARY_PATH. If not, remove every NVIDIA driver package, install one version, and reboot. Start a container with --gpus
    all.
  replaces: [driver-missing]
  leads_to: [no-gpu-found]
  signs:
    - "libnvidia-fatbinaryloader.so.{library_version}: cannot open shared object file"

driver-stub-loaded:
  stage: driver
  for_linux: true
  summary: The libcuda that was loaded is the toolkit's stub, which is only for linking.
  fix: >-
    Take every `stubs` folder out of LD_LIBRARY_PATH and /etc/ld.so.conf.d, so that the driver's own library is found. Start a
    container with --gpus all, or under Apptainer with --nv; `docker build` has no GPU.
  leads_to: [driver-too-old, driver-insufficient, driver-missing]
  signs:
    - CUDA_ERROR_STUB_LIBRARY
    - CUDA driver is a stub library
    - "cuInit: ... UNKNOWN ERROR (34)"

cuda-visible-devices:
  stage: driver
  summary: CUDA_VISIBLE_DEVICES[[ is {visible}, which]] names no GPU of this machine, and so hides them all.
  fix: Run `unset CUDA_VISIBLE_DEVICES`, or set it to an index from `nvidia-smi -L`; they start at 0. Check the program too.
  on_windows: >-
    Remove the variable, or set it to an index from `nvidia-smi -L`; they start at 0. Check the program too.
  signs:
    - this hides all GPUs from CUDA

driver-drops-gpu:
  kind_of: driver-missing
  stage: driver
  summary: >-
    This NVIDIA driver does not support the GPU. The 470 series is the last for Kepler, and the 580 series for Maxwell, Pascal and
    Volta.
  fix: Install the series of the driver that still supports the GPU, in its proprietary and not its open variant, and reboot.
  replaces: [driver-missing, no-gpu-found]
  signs:
    - installed in this system is <not supported by the NVIDIA|supported through the NVIDIA|not supported by open>

driver-module-refused:
  kind_of: driver-missing
  stage: driver
  for_linux: true
  summary: >-
    The kernel does not load NVIDIA's module. Secure Boot refuses it, or it was not built for this kernel, or it is not the kind
    that this GPU needs, or nouveau has the GPU.
  fix: >-
    For a rejected key, enroll it with mokutil or turn Secure Boot off. Otherwise install this kernel's headers and the driver
    again (its "open" variant for the RTX 50 series), and reboot. If `lsmod` lists nouveau, blacklist that first. A container
    cannot load modules: load nvidia_uvm on the host.
  replaces: [driver-missing, no-gpu-found]
  signs:
    - "modprobe: <ERROR: could not insert 'nvidia|FATAL: Module nvidia>"
    - requires use of the NVIDIA open kernel modules
    - Nouveau kernel driver is currently in use

driver-library-not-found:
  kind_of: driver-missing
  stage: driver
  for_linux: true
  summary: The driver's kernel module[[ ({driver})]] is running, and its library, libcuda, is not found.
  fix: >-
    Install the driver's own libraries (on Ubuntu, libnvidia-compute), or add the folder that holds libcuda to the search path for
    libraries. In a container, start it with --gpus all instead.
  replaces: [driver-missing]
  when:
    - driver-missing driver no_libcuda !no_kernel_driver !windows

driver-missing:
  stage: driver
  summary: >-
    No working NVIDIA driver was found. It is not installed or not loaded, or its library is off the search path, or this is a
    container that was given no GPU. On a machine without an NVIDIA GPU that is expected.
  fix: >-
    Install the driver (on Ubuntu, `sudo ubuntu-drivers install`), reboot, and check that `nvidia-smi` lists the GPU. In a
    container, start it with --gpus all instead; on a cluster, ask for a GPU; under WSL, use WSL 2 and the driver of Windows.
    Without a GPU, use `tensorflow` and not tensorflow-gpu. If `nvidia-smi` does work, add the folder that holds libcuda.so.1 to
    LD_LIBRARY_PATH. Take any `stubs` folder out of it. If only /dev/nvidia0 is missing, install nvidia-modprobe, and on a laptop
    switch the NVIDIA GPU on (prime-select).
  on_macos: >-
    Current Macs have no CUDA: install `tensorflow` and not tensorflow-gpu, with tensorflow-metal for Apple's GPU. On an old Mac
    with an NVIDIA GPU, TensorFlow up to 1.1 can use it, with NVIDIA's CUDA driver for macOS.
  on_windows: >-
    Install NVIDIA's driver for Windows, restart, and check that `nvidia-smi` lists the GPU. Without an NVIDIA GPU, ignore this,
    or use `tensorflow` and not tensorflow-gpu.
  leads_to: [driver-too-old, driver-insufficient]
  signs:
    - Could not find 'nvcuda.dll'. TensorFlow requires

driver-no-permission:
  stage: driver
  for_linux: true
  summary: This user may not open the GPU's device files.
  fix: >-
    Join the group that owns /dev/nvidia* (often `video`), or ask the scheduler for a GPU. In a container, SELinux can be in the
    way (--security-opt label=disable).
  on_windows: >-
    Run `nvidia-smi` as an administrator, and update Windows and the NVIDIA driver.
  leads_to: [no-gpu-found]
  signs:
    - "Failed to initialize NVML: Insufficient Permissions"
    - "nvml error: insufficient permissions"
    - NvRmMemInitNvmap failed with Permission denied

system-blocks-gpu:
  kind_of: no-gpu-found
  stage: driver
  summary: >-
    The operating system does not let this process use the GPU. Usually this is WSL with a Windows or a driver that is too old for
    it, or a container that was not given the GPU's devices.
  fix: >-
    Under WSL, update Windows, WSL (`wsl --update`) and the NVIDIA driver of Windows, check that the distribution runs under WSL
    2, and remove any Linux driver. Start a container with --gpus all.
  replaces: [no-gpu-found]
  signs:
    - "Failed to initialize NVML: GPU access blocked"

gpu-lost:
  kind_of: no-gpu-found
  stage: driver
  summary: >-
    The driver has lost contact with the GPU. Usually its power or cooling fails, or it is badly seated; on a laptop, power saving
    or a suspend does the same, as can a bug in the driver.
  fix: >-
    Restart the machine. If it comes back, check the power supply, the cooling and the slot, turn off PCIe power saving
    (pcie_aspm=off), and try another driver.
  replaces: [no-gpu-found]
  leads_to: [cudnn-failed]
  signs:
    - <GPU has fallen off the bus|GPU is lost>

fabric-manager-not-running:
  stage: driver
  summary: >-
    CUDA says that the system is not ready. Nearly always it waits for NVIDIA's Fabric Manager, which machines with NVSwitch (DGX
    and HGX) need.
  fix: >-
    Install nvidia-fabricmanager in exactly the driver's version, and start its service. In a virtual machine that has only some
    of the host's GPUs, ask the provider.
  replaces: [no-gpu-found]
  signs:
    - CUDA_ERROR_SYSTEM_NOT_READY
    - "cuInit: ... UNKNOWN ERROR (802)"
    - system not yet initialized

rocm-libraries-missing:
  kind_of: rocm-not-found
  stage: driver
  for_linux: true
  summary: This is TensorFlow for AMD's ROCm, and it does not find ROCm's libraries in the version that it was built for.
  fix: >-
    Install rocm-libs and rccl, of the ROCm release that this tensorflow-rocm is for, and add /opt/rocm/lib to the search path for
    libraries.
  replaces: [gpu-libraries-not-found]
  signs:
    - <libamdhip64|librccl|librocblas|libMIOpen|libhsa-runtime64|libhip_hcc|libmcwamp|libhipsparse|libhipfft|librocrand|librocsolver>.so ... cannot open shared object file

amd-gpu-unsupported:
  stage: driver
  summary: This is TensorFlow for AMD's ROCm, and it has no code for this AMD GPU, or does not list it as supported.
  fix: >-
    Check that `rocminfo` lists the GPU (join the groups render and video), and use a tensorflow-rocm whose list of GPUs has this
    one; see AMD's ROCm documentation. tfwheels covers NVIDIA GPUs only. The list of 2.13 and 2.14 lacks a comma, and so refuses
    gfx1030 and gfx1100: take a later one.
  signs:
    - hipErrorNoBinaryForGpu
    - The supported AMDGPU versions are

rocm-finds-no-gpu:
  kind_of: no-gpu-found
  stage: driver
  vague: true
  for_linux: true
  summary: This is TensorFlow for AMD's ROCm, and it finds no GPU that it can open.
  fix: >-
    Check that `rocminfo` lists the GPU, and join the groups render and video. Give a container /dev/kfd and /dev/dri. Check too
    that this ROCm supports the GPU. tfwheels covers NVIDIA GPUs only.
  signs:
    - failed call to hipInit

gpu-too-small-to-count:
  stage: driver
  summary: TensorFlow skips a GPU that has far fewer multiprocessors than the machine's best one.
  fix: To use it all the same, set TF_MIN_GPU_MULTIPROCESSOR_COUNT to its count.
  severity: warning
  signs:
    - "<multiprocessor|core> count: {count}. The minimum required count is"

rocm-not-found:
  stage: gpu
  summary: This is TensorFlow for AMD's ROCm, and its compiler does not find ROCm's device libraries.
  fix: Set ROCM_PATH to ROCm's folder, usually /opt/rocm.
  signs:
    - bitcode module not found at

driver-too-old-for-ptx:
  kind_of: driver-too-old
  stage: driver
  for_linux: true
  summary: >-
    The NVIDIA driver[[ ({driver})]] is older than the CUDA[[ {cuda}]] that made this PTX, so it cannot compile it. The driver has
    to do that where TensorFlow finds no ptxas, or has no machine code for the GPU.
  fix: >-
    Upgrade the driver until `nvidia-smi` shows [[CUDA {cuda}||TensorFlow's CUDA]] or a later one. Or put the ptxas of
    TensorFlow's own CUDA first on PATH, and use a wheel with code for this GPU (`tfwheels pick` finds one).
  on_windows: &newest-windows-driver >-
    Install NVIDIA's newest driver for Windows, and restart. Or use a TensorFlow, or with conda a cudatoolkit, of an older CUDA.
  replaces: [driver-too-old, driver-insufficient]
  leads_to: [gpu-too-new-for-wheel, gpu-too-old-for-wheel, gpu-code-missing, cudnn-failed]
  signs:
    - CUDA_ERROR_UNSUPPORTED_PTX_VERSION
    - PTX was compiled with an unsupported toolchain

driver-too-old:
  stage: driver
  for_linux: true
  summary: >-
    The NVIDIA driver[[ ({driver})]][[, which runs CUDA up to {driver_cuda},]] is older than the CUDA[[ {cuda}]] that this
    TensorFlow uses.
  fix: >-
    Upgrade the driver[[ to {least_driver} or later]], or use a wheel built for [[CUDA {driver_cuda}||an older CUDA]] (`tfwheels
    pick` checks it). If `nvidia-smi` fails here, or already shows that CUDA, mend the driver or start the container with --gpus
    all, and take any other libcuda off the search path.
  on_windows: *newest-windows-driver
  leads_to: [gpu-too-new-for-wheel, gpu-too-old-for-wheel, gpu-code-missing, cudnn-failed]
  replaces: [driver-insufficient]
  signs:
    - ".so: undefined symbol: cu<Device|Ctx|Module|Mem|Graph|Stream|Launch|Func>"
    - API call is not supported in the installed CUDA driver
  when:
    - driver-insufficient driver<525 !tf !container !docker_run

driver-insufficient:
  stage: driver
  summary: >-
    CUDA[[ {cuda}]] finds no NVIDIA driver that is new enough for it. Usually the driver[[ ({driver})]] is older than this CUDA.
    It says the same where it reaches no driver at all, as on a machine or in a container without a GPU.
  fix: >-
    If `nvidia-smi` works, upgrade the driver[[ to {least_driver} or later]], or use a TensorFlow, or with conda a cudatoolkit, of
    an older CUDA (`tfwheels pick` checks it). If it fails, install the driver and reboot, or start the container with --gpus all.
    If it already shows that CUDA, take any other libcuda off the search path. Without a GPU, use a TensorFlow for the CPU.
  on_windows: *newest-windows-driver
  on_macos: Update NVIDIA's CUDA driver for macOS. On a Mac without an NVIDIA GPU, use `tensorflow` and not tensorflow-gpu.
  leads_to: [gpu-too-new-for-wheel, gpu-too-old-for-wheel, gpu-code-missing, cudnn-failed]
  signs:
    - driver version is insufficient for CUDA runtime
    - <cudaErrorInsufficientDriver|CUDA_ERROR_INSUFFICIENT_DRIVER>

driver-too-old-for-image:
  kind_of: driver-too-old
  stage: driver
  summary: The host's NVIDIA driver is older than the CUDA[[ {cuda}]] that this container image asks for.
  fix: Upgrade the host's driver until `nvidia-smi` shows that CUDA version or a later one, or use an image with an older CUDA.
  signs:
    - "unsatisfied condition: cuda>={cuda}"
    - This container was built for NVIDIA Driver Release ... compatibility mode is UNAVAILABLE

driver-start-lacks-memory:
  kind_of: gpu-does-not-start
  stage: driver
  summary: >-
    CUDA does not start, and reports a lack of memory. Either other processes hold the GPU's memory, or this process has a limit
    on its virtual memory, or it is a fault of the driver, as under WSL2 with several GPUs.
  fix: >-
    Look for other processes with `nvidia-smi`, and on Linux raise the limit that `ulimit -v` shows, or the job's. Choose one GPU
    with CUDA_VISIBLE_DEVICES, and update the driver.
  replaces: [no-gpu-found, gpu-out-of-memory]
  signs:
    - "cuInit: CUDA_ERROR_OUT_OF_MEMORY"

no-gpu-found:
  stage: driver
  summary: >-
    CUDA finds no GPU that it can use. The machine or the job has none, or it is hidden, or the driver is not working.[[
    CUDA_VISIBLE_DEVICES is {visible}: check that this machine has that GPU.]]
  fix: >-
    Check `nvidia-smi` and CUDA_VISIBLE_DEVICES; on a cluster or in Colab, ask for a GPU. After a suspend, run `sudo rmmod
    nvidia_uvm && sudo modprobe nvidia_uvm`, or reboot. If it works only as root, install nvidia-modprobe. If `nvidia-smi` fails
    too, install the driver again. Restart a running container that has lost its GPU, as it does when systemd reloads; CDI avoids
    that. Start a container with --gpus all, so that it also gets /dev/nvidia-uvm. Under WSL2, update Windows and its NVIDIA
    driver, and remove any Linux driver. On a machine without an NVIDIA GPU, ignore this. A GPU in MIG mode needs an instance.
  on_macos: >-
    Current Macs have no CUDA: install `tensorflow` and not tensorflow-gpu, with tensorflow-metal for Apple's GPU. On an old Mac
    with an NVIDIA GPU, TensorFlow up to 1.1 can use it, with NVIDIA's CUDA driver for macOS.
  on_windows: >-
    Check that `nvidia-smi` lists the GPU and that CUDA_VISIBLE_DEVICES is not set. Update the driver, and restart. On a machine
    without an NVIDIA GPU, ignore this.
  vague: true
  when:
    - driver_did_not_start !gpu_listed !gpu_found !gave_up !bazel !no_libcuda !no_kernel_driver !driver-library-mismatch !driver-stub-loaded !driver-insufficient !driver_lacks_symbol
