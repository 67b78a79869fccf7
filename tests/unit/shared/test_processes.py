import sys
import time
from pathlib import Path

import pytest

from tfwheels.host import processes

STARTS_A_CHILD = ["sh", "-c", "sleep 60 & echo $!; wait"]


def has_ended(pid):
    for _ in range(100):
        try:
            if Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z":
                return True
        except OSError:
            return True
        time.sleep(0.05)
    return False


def test_output_and_exit_code():
    done = processes.run(["sh", "-c", r"cat; printf '\377' >&2; exit 3"], input_=b"in")
    assert (done.exit_code, done.text, done.errors, done.timed_out) == (3, "in", "\ufffd", False)


def test_a_time_out_ends_the_children_too():
    done = processes.run(STARTS_A_CHILD, timeout=2)
    assert done.timed_out
    assert has_ended(int(done.text))


def test_an_interruption_ends_the_children_too():
    def interrupt(line):
        raise KeyboardInterrupt(line)

    with pytest.raises(KeyboardInterrupt) as caught:
        processes.stream(STARTS_A_CHILD, interrupt)
    assert has_ended(int(caught.value.args[0]))


def test_a_programs_cpu_time_is_its_own_whatever_else_ends_meanwhile():
    busy = "import time\nwhile time.process_time() < {}: pass\nprint(time.process_time())"
    with processes.started([sys.executable, "-c", busy.format(0.1)]) as process:
        processes.run([sys.executable, "-c", busy.format(0.5)])
        said = float(process.stdout.read())
        assert said <= processes.cpu_seconds_at_end(process) < said + 0.3
        assert process.wait() == 0
