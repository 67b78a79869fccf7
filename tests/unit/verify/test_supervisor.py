"""Every check gets a result, whatever a library does to the process that loads it."""

import sys
import textwrap
from dataclasses import replace

import pytest

from tests.support.verification import causes, is_running, probe, record_for, working_driver
from tfwheels.verifying.checklist import CheckGroup, checklist_for

MISBEHAVING = """
import os, signal, subprocess, sys, time
__version__ = "2.21.0"

class errors:
    class OpError(Exception):
        message = "cannot open shared object file"

def load_op_library(name):
    if name == "segfault":
        sys.stderr.write("half a line")
        sys.stderr.flush()
        os.kill(os.getpid(), signal.SIGSEGV)
    if name == "exit":
        os._exit(0)
    if name == "hang":
        signal.signal(signal.SIGABRT, signal.SIG_IGN)
        with open("pids", "w") as file:
            print(os.getpid(), subprocess.Popen(["sleep", "600"]).pid, file=file)
        time.sleep(600)
    if name == "sleep":
        time.sleep(600)
    while name == "chatter":
        os.write(2, b"\\xff" * 100000)
    while name == "compute":
        pass
    if name == "orphan":
        subprocess.Popen(["sleep", "600"])
        os.abort()
    if name == "raise":
        raise RuntimeError("out of luck")
    if name == "cudnn":
        print("Loaded runtime CuDNN library: 8.8.0 but source was compiled with: 8.9.4.", flush=True)
        os.abort()
    if name == "poison":
        open("poisoned", "w").close()
        os.abort()
    raise errors.OpError()

assert not os.path.exists("poisoned"), "a damaged cache"
"""


def run_checks(folder, *names, source=MISBEHAVING, timeout=60, **group):
    (folder / "tensorflow.py").write_text(textwrap.dedent(source))
    checklist = replace(
        checklist_for(record_for().cell, ()), groups=(CheckGroup(("import", *names), **group),)
    )
    return probe(sys.executable, checklist, folder, timeout=timeout)


def test_a_crash_is_one_checks_failure_and_the_others_still_run(tmp_path):
    checks = run_checks(tmp_path, "segfault", "exit", "orphan", "raise", "libcufft.so.11")
    assert checks["import"].status == "passed"
    assert causes(checks) == {
        "segfault": "crash",
        "exit": "crash",
        "orphan": "crash",
        "raise": "error",
        "libcufft.so.11": "cuda-missing",
    }
    assert "SIGSEGV" in checks["segfault"].detail
    assert any("in load_op_library" in line for line in checks["segfault"].log)
    assert "code 0" in checks["exit"].detail
    assert checks["raise"].detail == "RuntimeError: out of luck"


def test_a_hang_is_ended_with_all_that_it_started(tmp_path):
    checks = run_checks(tmp_path, "hang", "sleep", "libcudnn.so.9", timeout=2)
    assert causes(checks) == {
        "hang": "hang",
        "sleep": "hang",
        "libcudnn.so.9": "cudnn-missing",
    }
    assert any("in load_op_library" in line for line in checks["sleep"].log)
    assert not any(map(is_running, (tmp_path / "pids").read_text().split()))


@pytest.mark.parametrize("work", ["chatter", "compute"])
def test_a_check_that_is_still_at_work_when_a_short_time_is_up_has_not_failed(tmp_path, work):
    check = run_checks(tmp_path, work, timeout=2)[work]
    assert (check.status, "still at work" in check.detail) == ("skipped", True)


def test_a_known_fault_in_the_log_is_the_cause_of_a_crash(tmp_path):
    checks = run_checks(tmp_path, "cudnn", "exit", device="GPU", env=working_driver(tmp_path))
    assert causes(checks) == {"cudnn": "cudnn-version-mismatch", "exit": "crash"}
    assert "SIGABRT" in checks["cudnn"].detail


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import os, signal; os.kill(os.getpid(), signal.SIGILL)", "illegal-instruction"),
        ("raise TypeError('Descriptors cannot be created directly.')", "protobuf-too-new"),
        ("raise SystemExit(0)", "crash"),
        ("print(\"Could not load dynamic library 'libcudart.so.11.0'\"); raise KeyError", "error"),
    ],
)
def test_nothing_runs_after_a_failed_import(tmp_path, source, cause):
    checks = run_checks(tmp_path, "device", "sum", source=source, device="CPU")
    assert causes(checks) == {"import": cause}
    assert [checks[name].status for name in ("device", "sum")] == ["skipped", "skipped"]


def test_an_import_that_fails_only_after_a_crash_still_fails_a_check(tmp_path):
    checks = run_checks(tmp_path, "poison", "libcufft.so.11", "libcudnn.so.9")
    assert causes(checks) == {"poison": "crash", "libcufft.so.11": "error"}
    assert "a damaged cache" in checks["libcufft.so.11"].detail
    assert checks["libcudnn.so.9"].status == "skipped"


def test_without_the_emulator_its_checks_are_skipped_by_name(tmp_path):
    checks = run_checks(tmp_path, "sum", emulator=("no-such-qemu",), prefix="noavx:")
    assert {name: (check.status, check.detail) for name, check in checks.items()} == {
        "noavx:import": ("skipped", "no-such-qemu is not installed."),
        "noavx:sum": ("skipped", "no-such-qemu is not installed."),
    }
