"""Run pip with packages that tfwheels lends it: `quick_pip.py PATHS_AS_JSON PIP_WORDS...`.

The JSON maps `isal`, and perhaps `pip`, to that package's `__init__.py`. A Python of another version cannot
load the compiled modules of `isal`, and then pip inflates with zlib as it always does.
If it has `bytecode`, that file gets the names of the Python files that pip would have compiled.
Large files are unpacked past the page cache, where the kernel can do that.
"""

import compileall
import gc
import importlib
import importlib.util
import json
import os
import runpy
import shutil
import sys
import zipfile
from pathlib import Path
from typing import IO

RWF_DONTCACHE = 0x80  # from Linux 6.14 on: drop the pages once they are on the disk
BLOCK_BYTES = 1 << 20


def borrow(name: str, init_file: str) -> None:
    """Import one package from another environment, without the rest of that environment."""
    spec = importlib.util.spec_from_file_location(name, init_file)
    assert spec
    assert spec.loader
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])


def inflate_with_isal(init_file: str) -> None:
    try:
        borrow("isal", init_file)
        isal_zlib = importlib.import_module("isal.isal_zlib")
    except Exception:  # whatever keeps it from loading, zlib will do
        sys.modules.pop("isal", None)
    else:
        vars(zipfile).update(zlib=isal_zlib, crc32=isal_zlib.crc32)


def list_instead_of_compiling(listing: str) -> None:
    def note(path: str, **_: object) -> bool:
        with Path(listing).open("ab") as file:
            file.write(os.fsencode(path) + b"\n")
        return False  # so pip expects no bytecode, as with --no-compile

    vars(compileall).update(compile_file=note)


def unpack_past_the_page_cache() -> None:
    """Make pip write large files to the disk without keeping them in memory.

    Most of CUDA's gigabytes are never read again, and caching them takes seconds in a virtual machine.
    """
    usual_copy = shutil.copyfileobj

    def copy(source: IO[bytes], target: IO[bytes], length: int = BLOCK_BYTES) -> None:
        if isinstance(source, zipfile.ZipExtFile) and length >= BLOCK_BYTES:
            for block in iter(lambda: source.read(length), b""):
                written = write_uncached(target, block)
                target.write(block[written:])
                if not written:
                    break
        usual_copy(source, target, length)

    vars(shutil).update(copyfileobj=copy)


def write_uncached(file: IO[bytes], block: bytes) -> int:
    """Returns how many bytes were written: none where the system cannot do this, or fails."""
    try:
        position = file.tell()
        file.flush()
        written = os.pwritev(file.fileno(), [block], position, RWF_DONTCACHE)
    except (OSError, AttributeError, NotImplementedError):  # a real fault shows again in the usual write
        return 0
    file.seek(position + written)
    return written


def main() -> None:
    paths = json.loads(sys.argv.pop(1))
    if "isal" in paths:
        inflate_with_isal(paths["isal"])
    if "pip" in paths:
        borrow("pip", paths["pip"])
    if "bytecode" in paths:
        list_instead_of_compiling(paths["bytecode"])
    unpack_past_the_page_cache()
    gc.set_threshold(100_000)  # pip keeps an object for every link and file, and each collection visits them
    runpy.run_module("pip", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
