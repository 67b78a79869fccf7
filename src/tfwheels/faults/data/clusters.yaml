# Faults of clusters and other shared machines: schedulers, modules, Apptainer and limits. docs/faults.md describes the fields.

job-request-refused:
  stage: install
  anywhere: true
  summary: >-
    Slurm did not take the job or the step. Usually no partition that you may use has the GPUs, memory or time that it asks for;
    or a step asks for more than its job has, or the controller is down.
  fix: >-
    List the partitions with their GPUs and limits (`sinfo -o '%P %G %m %l'`), and ask for one of them by those names, as in
    --partition=NAME --gres=gpu:1. Some clusters also want --account or --qos. Let srun ask for no more than the job was given.
    `scontrol ping` shows whether the controller answers.
  signs:
    - "<sbatch|srun|salloc>: error: <Batch job submission failed|Unable to allocate resources|Job submit/allocate failed|Invalid generic resource|invalid partition specified|Unable to create step>"

job-time-limit:
  stage: gpu
  anywhere: true
  summary: The scheduler stopped the job at its time limit.
  fix: >-
    Ask for more time (Slurm's --time), or save checkpoints and go on in a new job. If the job was slower than you expected, check
    that it used the GPU.
  signs:
    - CANCELLED AT ... DUE TO TIME LIMIT
    - "<PBS: job killed: walltime|TERM_RUNLIMIT: job killed>"

module-not-loaded:
  stage: install
  anywhere: true
  summary: The cluster's `module` command did not load a module, so the job runs without that CUDA, Python or TensorFlow.
  fix: >-
    Find the module's exact name and what it needs first with `module spider NAME` or `module avail`, and start with `module
    purge`. Where the command itself is not found, begin the job's script with `#!/bin/bash -l`.
  warnings:
    - Lmod has detected the following error
    - <Unable to locate a modulefile for|conflicts with the currently loaded module|cannot be loaded due to a conflict|cannot be loaded due to missing prereq>
    - "module: <command not found|not found>"

conda-not-activated:
  stage: install
  anywhere: true
  summary: >-
    `conda activate` failed, because this shell has not read conda's set-up, so the commands after it run in another Python.
  fix: >-
    In a job's script or a Dockerfile, run `source "$(conda info --base)/etc/profile.d/conda.sh"` first, or use `conda run -n
    NAME`. In a terminal, run `conda init` and open a new one.
  leads_to: [tensorflow-missing]
  signs:
    - <shell has not been properly configured to use 'conda activate|Run 'conda init' before 'conda activate>

python-library-not-found:
  kind_of: system-library-missing
  stage: install
  anywhere: true
  summary: >-
    Python does not find its own shared library. On a cluster, the environment was made with a Python module that is not loaded
    now.
  fix: >-
    Load the same Python module before you activate the environment, in the job's script too. Elsewhere, install that libpython,
    or add the folder that holds it (under conda, $CONDA_PREFIX/lib) to the search path for libraries.
  replaces: [library-missing-at-import]
  signs:
    - "<libraries|Error>: libpython{version}<|m>.so<|.1.0>: cannot open shared object file"

apptainer-host-libraries-too-new:
  kind_of: glibc-too-old
  stage: import
  summary: >-
    With --nv, Apptainer brings some of the host's libraries into the container, and they need a newer glibc than the image has.
  fix: >-
    Use an image of a distribution as new as the host's. Or take the library that the message names out of Apptainer's
    nvliblist.conf: CUDA does not need the OpenGL ones.
  replaces: [glibc-too-old]
  signs:
    - not found (required by /.singularity.d/libs/

apptainer-uses-home-packages:
  stage: import
  summary: Apptainer mounts your home folder, so the container's Python takes packages from ~/.local before the image's own.
  fix: >-
    Start the container with `--env PYTHONNOUSERSITE=1`, or with --no-home, and add --cleanenv to keep the host's PYTHONPATH out.
  when:
    - user_packages apptainer import_failed|numpy-abi-mismatch|protobuf-too-new|protobuf-too-old|keras-version-mismatch|tensorflow-damaged|tensorflow-lacks-part

file-locking-unavailable:
  stage: gpu
  anywhere: true
  summary: >-
    HDF5 cannot lock a file. The file system has no locks, as network ones often do not, or another process has the file open.
  fix: Set HDF5_USE_FILE_LOCKING to FALSE, and let only one process write each file.
  signs:
    - <unable to lock file, errno|file locking disabled on this file system>

too-many-open-files:
  stage: gpu
  anywhere: true
  summary: The process has as many files open, or watched, as it may.
  fix: >-
    Raise the limit (`ulimit -n` on Linux and macOS, Docker's --ulimit nofile), read fewer files at once, and close summary
    writers that you are done with. For inotify, raise fs.inotify.max_user_watches, or turn the file watcher off.
  signs:
    - Too many open files
    - inotify <watch|instance> limit reached

temporary-folder-unusable:
  stage: gpu
  anywhere: true
  summary: >-
    TensorFlow cannot write a temporary file, which it needs to compile GPU code. The folder is missing, full or read-only.
  fix: Set TMPDIR to a folder that exists on this machine, or inside this container, and that you may write to.
  signs:
    - <couldn't get temp CUBIN file name|couldn't get temp PTX file name|not able to find a directory for temporary files|No usable temporary directory found>

shared-memory-too-small:
  stage: gpu
  anywhere: true
  for_linux: true
  summary: The shared memory (/dev/shm) is full. A container has only 64 MB of it by default.
  fix: >-
    Start the container with --shm-size=1g or --ipc=host. In Kubernetes, mount an emptyDir with the medium Memory on /dev/shm.
  replaces: [disk-full, nccl-failed]
  signs:
    - <insufficient shared memory (shm)|Error while creating shared memory segment|failed to extend /dev/shm>
    - shm.<h|cc>:{row} NCCL WARN Call to posix_fallocate failed

workers-cannot-connect:
  stage: gpu
  anywhere: true
  vague: true
  summary: >-
    The workers of a distributed run do not reach each other, or one of them cannot listen on its port, or has died. A remote TPU
    is such a worker.
  fix: >-
    Give every worker the same cluster in TF_CONFIG, each with its own index and a free port that the others can reach, and unset
    http_proxy and https_proxy for them. If one worker died, read its log first. For "OS Error" in TensorFlow 1, set
    GRPC_POLL_STRATEGY to poll. A remote TPU cannot run generators or tf.py_function, so feed it with tf.data from a bucket; and
    it dies when its memory runs out.
  signs:
    - Could not start gRPC server
    - "<UnavailableError|UNAVAILABLE>: <failed to connect to all addresses|Socket closed|OS Error|Connect Failed>"
    - "Unavailable: <OS Error|Stream removed|Socket closed|Connect Failed|Connection reset by peer>"
    - "UnavailableError: ... failed to connect to all addresses"
  warnings:
    - CreateSession still waiting for response from worker
