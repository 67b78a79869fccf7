"""A log's operating system is recognised, and no fix gives it advice that works only on Linux."""

import re

import pytest

from tfwheels.faults import explain_lines
from tfwheels.faults.facts import values_for_texts
from tfwheels.faults.observed import Observed
from tfwheels.faults.table import FOR_LINUX, causes

LINUX_ONLY = (
    r"(?<!DY)LD_(LIBRARY_PATH|PRELOAD)|ldconfig|ld\.so|\bapt\b|\[and-cuda\]|\bdmesg\b|/proc/|/dev/|modprobe"
    r"|systemctl|tfwheels (env|doctor|install|pick|build|op|clean)|~/\.nv|\w-dev\b|(?<!CUPTI.)lib64|\.so\.\d"
)
NOT_ON = {
    "macos": re.compile(LINUX_ONLY),
    "windows": re.compile(LINUX_ONLY + r"|\bsudo\b|`(export|unset|eval|ulimit|grep|uname|readlink) |/usr/"),
}
NAMES_ITS_PLATFORM = re.compile(r"Linux|WSL|Ubuntu|Debian|Jetson|JetPack")


@pytest.mark.parametrize("system", NOT_ON)
def test_no_fix_gives_another_system_advice_for_linux(system):
    values = {**values_for_texts(Observed(), {}), "system": system}
    findings = [cause.finding(values) for cause in causes().values()]
    unmarked = [
        (one.cause, sentence)
        for one in findings
        for sentence in re.split(r"(?<=\.) ", one.fix)
        if NOT_ON[system].search(sentence)
        and not (NAMES_ITS_PLATFORM.search(sentence) or one.fix.startswith(FOR_LINUX))
    ]
    assert unmarked == []
    assert [one.cause for one in findings if one.need] == []


CLUES = {
    "windows": [
        "Could not open cudart64_90.dll",
        "Add the folder to %PATH%",
        r'  File "D:\work\train.py", line 3, in main',
        r"(tf) D:\work>python train.py",
        r"PS C:\work> py train.py",
        r"Using E:\envs\tf\python.exe",
        "Loading D:/anaconda3\\envs\\tf",
    ],
    "macos": [
        "Loaded libodd.1.dylib",
        "Xcode 15.2",
        '  File "/Users/ada/train.py", line 3, in main',
        "Python 2.7.12 on darwin\nLD_LIBRARY_PATH: /usr/local/cuda/lib",
        "/usr/local/Cellar/python/3.7.4",
    ],
    "": ["Loaded Model.dll from /home/ada/app", "root@0123456789ab:/# cat Xcode.txt", "nothing at all"],
}


@pytest.mark.parametrize(("system", "clue"), [(system, one) for system in CLUES for one in CLUES[system]])
def test_the_system_is_recognised(system, clue):
    finding = explain_lines([*clue.splitlines(), "Illegal instruction"]).findings[0]
    fixes = causes()["illegal-instruction"]
    assert finding.fix == {"windows": fixes.on_windows, "macos": fixes.on_macos, "": fixes.fix}[system]
