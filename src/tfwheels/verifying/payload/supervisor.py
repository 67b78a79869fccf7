"""Give every check a result, whatever happens to the process that runs it.

A worker that crashes or hangs fails the check that it was on; a new worker takes the rest.

Usage: python -m PACKAGE.supervisor REQUEST_JSON, where the request has `timeout` (seconds for one check) and
`groups`, each with `checks` and optionally `env`, `emulator` (a command prefix) and the worker's keys.
"""

import collections
import json
import os
import resource
import select
import shutil
import signal
import subprocess
import sys
import time
from typing import Any, Deque, Dict, Iterator, List, Optional

from . import machine
from .protocol import DRIVER_CHECK, SETUP, event_in, send

Result = Dict[str, Any]

LOG_LINES = 120
LINE_BYTES = 1 << 16
SHOWN_CHARACTERS = 1000
GRACE_SECONDS = 2.0
POLL_SECONDS = 0.2


class WorkerProcess:
    """One worker process, with whatever it starts."""

    def __init__(self, group: Dict[str, Any], checks: List[str]) -> None:
        request = json.dumps(dict(group, checks=checks))
        command = [*group.get("emulator", []), sys.executable, "-u", "-m", __package__ + ".worker", request]
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=dict(os.environ, **group.get("env", {})),
            start_new_session=True,
        )
        self._pending = b""

    def line(self, deadline: float) -> Optional[str]:
        """The next line of output, or None at the end of the process or of the time."""
        assert self._process.stdout is not None
        pipe = self._process.stdout.fileno()
        while b"\n" not in self._pending and len(self._pending) < LINE_BYTES:
            if time.monotonic() > deadline:
                return None
            # The pipe alone does not tell: the worker may close it, or a child may hold it open.
            ended = self._process.poll() is not None
            readable = select.select([pipe], [], [], 0 if ended else POLL_SECONDS)[0]
            data = os.read(pipe, LINE_BYTES) if readable else b""
            self._pending += data
            if ended and not data:
                if not self._pending:
                    return None
                break
            if readable and not data:
                time.sleep(POLL_SECONDS / 10)
        line, _, self._pending = self._pending.partition(b"\n")
        return line.decode(errors="replace")

    def ending(self, timeout: float, log: Deque[str]) -> Result:
        """Say why the output stopped. A worker that still runs is aborted, which makes it print its stack."""
        code = self._process.poll()
        if code is None:
            activity = machine.activity(self._process.pid)
            # We have stopped reading, so a worker that is still printing sleeps on a full pipe.
            activity["was_working"] = activity["was_working"] or self._has_unread_output()
            self._process.send_signal(signal.SIGABRT)
            deadline = time.monotonic() + GRACE_SECONDS
            log.extend(line[:SHOWN_CHARACTERS] for line in iter(lambda: self.line(deadline), None) if line)
            return dict(activity, cause="hang", detail="No result after {:g} seconds.".format(timeout))
        if code >= 0:
            return {"cause": "crash", "detail": "The process exited with code {}.".format(code)}
        name = next((known.name for known in signal.Signals if known == -code), "signal {}".format(-code))
        return {"cause": "crash", "detail": "The process was killed by {}.".format(name), "signal": name}

    def _has_unread_output(self) -> bool:
        assert self._process.stdout is not None
        waiting = select.poll()
        waiting.register(self._process.stdout, select.POLLIN)
        return any(event & select.POLLIN for _, event in waiting.poll(0))

    def stop(self) -> None:
        try:  # noqa: SIM105
            os.killpg(self._process.pid, signal.SIGKILL)
        except ProcessLookupError:
            pass
        self._process.wait()
        assert self._process.stdout is not None
        self._process.stdout.close()


def attempt(group: Dict[str, Any], checks: List[str], timeout: float) -> Iterator[Result]:
    """The results of one worker: at least one, in the order of `checks`."""
    worker = WorkerProcess(group, checks)
    log: Deque[str] = collections.deque(maxlen=LOG_LINES)
    try:
        for name in checks:
            start = time.monotonic()
            result = _await_result(worker, name, start + timeout, log)
            alive = result is not None and result.get("cause") != "error"
            result = result or dict(worker.ending(timeout, log), name=name, status="failed")
            if result["status"] == "failed":
                result.update(log=list(log), free_disk_bytes=machine.free_disk_bytes())
            yield dict(result, seconds=round(time.monotonic() - start, 2))
            if not alive:
                return
            # Old releases report missing libraries on import, and only then list no GPU.
            if not (name == "import" and group.get("device") == "GPU"):
                log.clear()
    finally:
        worker.stop()


def _await_result(worker: WorkerProcess, name: str, deadline: float, log: Deque[str]) -> Optional[Result]:
    for line in iter(lambda: worker.line(deadline), None):
        event = event_in(line)
        if event is not None and event.get("name") == name:
            return event
        if event is None and line.strip():
            log.append(line[:SHOWN_CHARACTERS])
    return None


def supervise(group: Dict[str, Any], timeout: float) -> Iterator[Result]:
    """One result for each check of a group."""
    setup = [name for name in group["checks"] if name in SETUP]
    waiting = list(group["checks"])
    emulator = group.get("emulator")
    obstacle = (
        "{} is not installed.".format(emulator[0]) if emulator and not shutil.which(emulator[0]) else None
    )
    while waiting and not obstacle:
        for result in attempt(group, setup + [name for name in waiting if name not in setup], timeout):
            name, failed = result["name"], result["status"] == "failed"
            if name in waiting:
                yield dict(result, name=waiting.pop(0))
            elif failed:
                detail = "'{}' failed in a new process: {}".format(name, result["detail"])
                yield dict(result, name=waiting.pop(0), detail=detail)
            if failed and name in setup:
                obstacle = "Not run, because '{}' failed.".format(name)
                break
    for name in waiting:
        yield {"name": name, "status": "skipped", "detail": obstacle}


def main(request: Dict[str, Any]) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # TensorFlow's core dumps run to gigabytes.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    send(machine=machine.describe())
    for index, group in enumerate(request["groups"]):
        has_failed = False
        for result in supervise(group, request["timeout"]):
            has_failed = has_failed or result["status"] == "failed"
            send(group=index, **result)
        if has_failed and group.get("device") == "GPU":
            for result in attempt(group, [DRIVER_CHECK], request["timeout"]):
                send(group=index, **result)


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
