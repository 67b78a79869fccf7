"""Run other programs. Every process that tfwheels starts on this machine is started here.

A program gets no input unless it is given some, and it never outlives the call: on a time-out, an error or
Ctrl-C, it is ended together with everything that it started.
"""

from __future__ import annotations

import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

CommandLine = Sequence[str | Path]

_GRACE_SECONDS = 10  # between asking a program to end and killing it


@dataclass(frozen=True)
class Finished:
    """What a program left. `exit_code` is negative if a signal ended it."""

    exit_code: int
    stdout: bytes
    stderr: bytes
    timed_out: bool = False

    @property
    def text(self) -> str:
        """Standard output, decoded."""
        return self.stdout.decode(errors="replace")

    @property
    def errors(self) -> str:
        """Standard error, decoded."""
        return self.stderr.decode(errors="replace")


def run(
    command: CommandLine,
    *,
    env: Mapping[str, str] | None = None,
    cwd: str | Path | None = None,
    timeout: float | None = None,
    input_: bytes | None = None,
    may_prompt: bool = False,
) -> Finished:
    """Run a program to its end, and return its output. Raises OSError if it cannot be started."""
    stdin = subprocess.DEVNULL if input_ is None else subprocess.PIPE
    with started(
        command, env=env, cwd=cwd, stdin=stdin, stderr=subprocess.PIPE, may_prompt=may_prompt
    ) as process:
        try:
            stdout, stderr = process.communicate(input_, timeout)
        except subprocess.TimeoutExpired as expired:
            return Finished(-signal.SIGTERM, expired.stdout or b"", expired.stderr or b"", timed_out=True)
        return Finished(process.returncode, stdout, stderr)


def stream(
    command: CommandLine,
    on_line: Callable[[str], None],
    *,
    env: Mapping[str, str] | None = None,
    cwd: str | Path | None = None,
) -> int:
    """Run a program, pass each line of its output and errors to `on_line`, and return its exit code."""
    with started(command, env=env, cwd=cwd) as process:
        for line in process.stdout or ():
            on_line(line.decode(errors="replace").rstrip("\r\n"))
        return process.wait()


@contextmanager
def started(
    command: CommandLine,
    *,
    env: Mapping[str, str] | None = None,
    cwd: str | Path | None = None,
    stdin: int | IO[bytes] = subprocess.DEVNULL,
    stderr: int | IO[bytes] = subprocess.STDOUT,
    may_prompt: bool = False,
) -> Iterator[subprocess.Popen[bytes]]:
    """Start a program whose standard output the caller reads. It is ended when the block is left.

    With `may_prompt` it keeps our terminal, so that ssh can ask for a passphrase. Otherwise it gets a process
    group of its own, which lets us end its children too.
    """
    with subprocess.Popen(
        command,
        env=env,
        cwd=cwd,
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=stderr,
        start_new_session=not may_prompt,
    ) as process:
        try:
            yield process
        finally:
            end(process, with_children=not may_prompt)


def cpu_seconds_at_end(process: subprocess.Popen[bytes]) -> float:
    """Wait for a program to end, and give the CPU time of it alone; 0 if that is not known. Linux only.

    The totals of `getrusage` would include any other child that ends meanwhile.
    """
    try:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        return time.clock_gettime(~process.pid << 3 | 2)  # the clock that clock_getcpuclockid would give
    except OSError:
        return 0.0


def end(process: subprocess.Popen[bytes], *, with_children: bool = True) -> None:
    """Ask a program from `started` to end, and kill what is left of it. Safe from any thread."""
    for request in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
            if with_children and hasattr(os, "killpg"):
                os.killpg(process.pid, request)
            else:
                process.send_signal(request)
            process.wait(_GRACE_SECONDS)
