"""Time long commands against each other on a machine whose speed drifts from one minute to the next.

They take turns of two seconds, each with the whole machine, while the others are stopped. Linux only.
"""

import os
import signal
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

TURN_SECONDS = 2


def seconds_in_turns(*commands, **options):
    """For each command, the sum of its turns by the clock. `options` go to `subprocess.Popen`."""
    seconds = [0.0] * len(commands)
    processes, stopped = {}, {}
    with ExitStack() as stack:
        stack.callback(_end, processes, stopped)
        while len(processes) < len(commands) or stopped:
            for index, command in enumerate(commands):
                start = time.perf_counter()
                if index not in processes:
                    processes[index] = subprocess.Popen(list(map(str, command)), **options)
                elif index in stopped:
                    _send(stopped.pop(index), signal.SIGCONT)
                else:
                    continue
                try:
                    if code := processes[index].wait(TURN_SECONDS):
                        raise subprocess.CalledProcessError(code, command)
                except subprocess.TimeoutExpired:
                    stopped[index] = _stop_with_descendants(processes[index].pid)
                seconds[index] += time.perf_counter() - start
    return seconds


def _stop_with_descendants(root):
    """Parents are stopped first, so that none starts a child which we miss."""
    stopped, found = set(), {root}
    while found:
        _send(found, signal.SIGSTOP)
        stopped |= found
        found = {child for child, parent in _parents() if parent in stopped} - stopped
    return stopped


def _parents():
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, IndexError):
            yield int(status.parent.name), int(status.read_text().rpartition(")")[2].split()[1])


def _send(process_ids, signal_number):
    for process_id in process_ids:
        with suppress(ProcessLookupError):
            os.kill(process_id, signal_number)


def _end(processes, stopped):
    for process_ids in stopped.values():
        _send(process_ids, signal.SIGCONT)
    for process in processes.values():
        process.terminate()
        process.wait()
