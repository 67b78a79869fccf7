"""Run pip with packages that tfwheels lends it: `quick_pip.py PATHS_AS_JSON PIP_WORDS...`.

The JSON maps `isal`, and perhaps `pip`, to that package's `__init__.py`. A Python of another version cannot
load the compiled modules of `isal`, and then pip inflates with zlib as it always does.
If it has `bytecode`, that file gets the names of the Python files that pip would have compiled.
"""

import compileall
import gc
import importlib
import importlib.util
import json
import os
import runpy
import sys
import zipfile
from pathlib import Path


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


def main() -> None:
    paths = json.loads(sys.argv.pop(1))
    if "isal" in paths:
        inflate_with_isal(paths["isal"])
    if "pip" in paths:
        borrow("pip", paths["pip"])
    if "bytecode" in paths:
        list_instead_of_compiling(paths["bytecode"])
    gc.set_threshold(100_000)  # pip keeps an object for every link and file, and each collection visits them
    runpy.run_module("pip", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
