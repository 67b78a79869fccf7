"""Run pip with ISA-L in place of zlib for unpacking wheels: `pip_with_isal.py ISAL_INIT_FILE PIP_WORDS...`.

Installing TensorFlow with CUDA inflates about 6 GB, which is a third of pip's work with zlib. The `isal`
package is that of tfwheels. A Python of another version cannot load it, and then pip runs as it always does.
"""

import importlib
import importlib.util
import runpy
import sys
import zipfile


def use_isal(init_file: str) -> None:
    spec = importlib.util.spec_from_file_location("isal", init_file)
    if not spec or not spec.loader:
        return
    package = sys.modules["isal"] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(package)
        isal_zlib = importlib.import_module("isal.isal_zlib")
    except Exception:  # whatever keeps it from loading, zlib will do
        del sys.modules["isal"]
    else:
        vars(zipfile).update(zlib=isal_zlib, crc32=isal_zlib.crc32)


if __name__ == "__main__":
    use_isal(sys.argv.pop(1))
    runpy.run_module("pip", run_name="__main__", alter_sys=True)
