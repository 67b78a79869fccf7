"""Compile the Python files that pip has installed, on several cores. pip would use one, while we wait."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tfwheels.host import processes
from tfwheels.host.interpreter import Interpreter

_FEWEST_FILES_FOR_A_PROCESS = 100


@contextmanager
def compiling(python: Interpreter, listing: Path, cores: int) -> Iterator[None]:
    """While the block runs, compile the files that `listing` names, one on each line. It is then empty.

    As in pip, a file that does not compile is passed over. Python compiles it, if it can, on import.
    """
    files = listing.read_bytes().splitlines(keepends=True) if listing.exists() else []
    listing.unlink(missing_ok=True)
    count = min(max(cores, 1), -(-len(files) // _FEWEST_FILES_FOR_A_PROCESS))
    with tempfile.TemporaryDirectory(dir=listing.parent) as folder, ExitStack() as stack:
        running = []
        for number in range(count):
            share = Path(folder, str(number))
            share.write_bytes(b"".join(files[number::count]))
            command = [str(python.path), "-W", "ignore", "-m", "compileall", "-f", "-qq", "-i", str(share)]
            running.append(stack.enter_context(processes.started(command, cwd=folder)))
        yield
        for process in running:
            process.communicate()
