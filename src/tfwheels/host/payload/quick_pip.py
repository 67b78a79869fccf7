"""Run pip with packages that tfwheels lends it: `quick_pip.py INIT_FILES_AS_JSON PIP_WORDS...`.

The JSON maps `isal`, and perhaps `pip`, to that package's `__init__.py`. A Python of another version cannot
load the compiled modules of `isal`, and then pip inflates with zlib as it always does.
"""

import gc
import importlib
import importlib.util
import json
import runpy
import sys
import zipfile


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


def main() -> None:
    lent = json.loads(sys.argv.pop(1))
    if "isal" in lent:
        inflate_with_isal(lent["isal"])
    if "pip" in lent:
        borrow("pip", lent["pip"])
    gc.set_threshold(100_000)  # pip keeps an object for every link and file, and each collection visits them
    runpy.run_module("pip", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
