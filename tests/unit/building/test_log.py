import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfwheels.building.source.failures import name_failure
from tfwheels.building.source.log import BuildLog
from tfwheels.containers.container import LineCutter
from tfwheels.progress import Reporter

COMPILING = 'tfwheels: {"event": "step", "name": "compile"}'


class Counts(Reporter):
    def __init__(self):
        self.seen = []

    def progress(self, what, done, total, *, in_bytes=False):
        self.seen.append((done, total))


def read(lines):
    reporter = Counts()
    log = BuildLog(Path("logs/build.log"), reporter)
    for line in lines:
        log.add(line)
    log.close()
    return log, reporter.seen


def test_action_counts_and_cache_hits():
    summary = "INFO: 35,012 processes: 30,000 remote cache hit, 12 internal, 5000 local."
    log, seen = read([COMPILING, "[3 / 5] [Prepa] Compiling", "[12,345 / 23,456] 8 actions", summary])
    assert seen == [(3, 5), (12345, 23456)]
    assert log.actions == {"remote cache hit": 30000, "internal": 12, "local": 5000}


@given(st.lists(st.text() | st.text('{}":, evntspam[]/1').map(lambda text: "tfwheels: {" + text)))
def test_any_output_is_kept(lines):
    log, _ = read([COMPILING, *lines])
    assert log.path.read_bytes().count(b"\n") >= len(lines) + 1


@given(
    st.lists(st.text("abé", max_size=5)),
    st.lists(st.tuples(st.integers(0, 60), st.integers(1, 7)), max_size=4),
)
def test_a_replayed_log_gives_each_line_once(lines, readings):
    content, seen = "".join(f"{line}\n" for line in lines).encode(), []
    cutter = LineCutter(seen.append)
    for end, size in [*readings, (len(content), 3)]:
        cutter.rewind()
        for start in range(0, end, size):
            cutter.feed(content[start : min(start + size, end)])
    assert seen == lines


@pytest.mark.parametrize(
    ("answer", "advice", "retry"),
    [
        ("PKIX path building failed", "CA certificate", "never"),
        ("GET returned 401 Unauthorized", "the login", "never"),
        ("GET returned 503 Service Unavailable", "Run the same command again", "same"),
    ],
)
def test_a_download_that_is_refused_says_why_and_is_not_tried_again(answer, advice, retry):
    url = "https://example.org/zlib.tar.gz"
    answers = [{"url": url, "answer": answer, "from_mirror": False}]
    event = {"event": "download", "file": "zlib.tar.gz", "wanted": None, "pinned_in": [], "answers": answers}
    error = f"ERROR: Error downloading [{url}] to /out/zlib.tar.gz: {answer}"
    log, _ = read([COMPILING, error, f"tfwheels: {json.dumps(event)}"])
    failure = name_failure(log, 1, out_of_memory=False)
    assert failure.summary.startswith("zlib.tar.gz could not be downloaded.")
    assert advice in failure.error.next_step
    assert failure.retry == retry
