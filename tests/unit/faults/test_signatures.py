"""The sample logs, in every form that people paste them in. Their causes are model-labelled."""

import html
import io
import json
import re
import textwrap
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tfwheels.faults import explain_lines, findings_in, reading
from tfwheels.faults.attempts import explain_blocks
from tfwheels.faults.conditions import TERM
from tfwheels.faults.facts import values_for_texts
from tfwheels.faults.observed import Observed
from tfwheels.faults.table import BUILD_STAGES, RUN_STAGES, all_signs, causes

HERE = Path(__file__).parent
CASES = json.loads((HERE / "logs/cases.json").read_text())
LOGS = {case["file"]: (HERE / "logs" / case["file"]).read_text() for case in CASES}
NO_FACTS = values_for_texts(Observed(), {})
WORDINGS = [
    case
    for path in sorted(HERE.glob("wordings/*.yaml"))
    for group in yaml.safe_load(path.read_text()).values()
    for case in group
]


def verdict(content):
    data = content if isinstance(content, bytes) else content.encode()
    explanation = explain_blocks(reading.blocks_of_stream(io.BytesIO(data)))
    return [(one.cause, one.summary, one.fix) for one in explanation.findings], len(explanation.mended)


def each_line(change):
    return lambda text: "".join(f"{change(line)}\n" for line in text.splitlines())


def cut_at(width):
    return each_line(lambda line: "\n".join(line[at : at + width] for at in range(0, len(line), width)))


FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be without a mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "latin-1 before it": lambda text: b"caf\xe9\n" + text.encode(),
    "colour": lambda text: re.sub(r"\b(\w{5,})\b", "\x1b[1;31m\\1\x1b[0m", text),
    "colour as JSON spells it": each_line(lambda line: f"\\u001b[32m{line}\\u001b[0m"),
    "GitHub Actions": each_line(lambda line: f"2026-03-04T05:06:07.1234567Z {line}"),
    "gh run view": each_line(lambda line: f"test (3.12)\tRun tests\t2026-03-04T05:06:07.1234567Z {line}"),
    "Jenkins": each_line(lambda line: f"[2026-03-04T05:06:07.123Z] {line}"),
    "BuildKit": each_line(lambda line: f"#14 212.4 {line}"),
    "Compose": each_line(lambda line: f"trainer-1  | {line}"),
    "quoted": each_line(lambda line: f"> {line}"),
    "indented": each_line(lambda line: f"    {line}"),
    "double-spaced": lambda text: text.replace("\n", "\n\n"),
    "smart quotes": lambda text: re.sub(r"'([^'\n]*)'", "\u2018\\1\u2019", text),
    "a web page's source": html.escape,
    "cut at 80": cut_at(80),
    "cut at 57": cut_at(57),
    "wrapped at words": each_line(lambda line: textwrap.fill(line, 72, subsequent_indent="  ")),
    "cut, then stamped": lambda text: each_line(lambda line: f"05:06:07 {line}")(cut_at(100)(text)),
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_cause_comes_first_in_every_form(case):
    log = LOGS[case["file"]]
    explanation = explain_lines(log.splitlines())
    first = explanation.findings[0]
    assert (first.cause, first.retry) == (case["cause"], case.get("retry", "never"))
    assert (explanation.attempts, explanation.unexplained) == (1, None)
    assert first.evidence.strip(".")[:40] in " ".join(log.splitlines()[first.line - 1].split())
    clean = verdict(log)
    assert [name for name, change in FORMS.items() if verdict(change(log)) != clean] == []


@pytest.mark.parametrize("case", WORDINGS, ids=lambda case: case["cause"])
def test_other_wordings(case):
    findings = explain_lines(case["log"].splitlines()).findings
    assert (findings[0].cause if findings else None) == case["cause"]
    for words in case.get("says", ()):
        assert words in f"{findings[0].summary} {findings[0].fix}"
    assert "retry" not in case or findings[0].retry == case["retry"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("libcudart-10-1-on-cuda-10-2.log", ["built for CUDA 10.1", "has CUDA 10.2"]),
        ("cudnn-8-8-vs-8-9.log", ["(8.8.0)", "(8.9.4)", "Install cuDNN 8.9"]),
        ("ptxas-11-0-sm-86.log", ["capability 8.6", "CUDA 11.1 or later"]),
        ("invalid-ptx-rtx-50.log", ["--cc 12.0", "CUDA 12.8 or later"]),
        ("custom-op-other-cuda.log", ["against CUDA 10.0", "uses CUDA 10.1"]),
        ("wheel-cp38-on-python-3-10.log", ["CPython 3.8", "under 3.10.4"]),
        ("gcc-9-with-cuda-10-1.log", ["gcc-8"]),
        ("bazel-too-old-configure.log", ["0.27.1 or later", "0.26.1 is installed"]),
    ],
)
def test_the_versions_in_the_log_are_used(name, words):
    first = findings_in(LOGS[name].splitlines())[0]
    assert [word for word in words if word not in f"{first.summary} {first.fix}"] == []


def test_a_consequence_is_marked_and_noise_is_no_fault():
    findings = findings_in(LOGS["checksum-mismatch.log"].splitlines(keepends=True))
    assert [(one.cause, one.follows_from) for one in findings] == [
        ("checksum-mismatch", None),
        ("download-failed", "checksum-mismatch"),
    ]
    assert findings_in(LOGS["noise-factory-registration.log"].splitlines()) == []


def test_a_fault_is_found_wherever_a_block_ends():
    log = cut_at(80)(LOGS["cudnn-8-8-vs-8-9.log"])
    expected = verdict(log)
    for before_the_end in range(0, len(log), 97):
        filler = ("x" * 99 + "\n") * ((reading.BLOCK_BYTES - before_the_end) // 100)
        assert verdict(filler + log + filler) == expected
    assert (
        findings_in((filler * 3 + LOGS["env-python-missing.log"]).splitlines())[0].line
        == filler.count("\n") * 3 + 4
    )


def test_the_table_is_whole():
    names = {*causes(), *(sign.name for sign in all_signs()), "windows", "macos", "docker_run", "error"}
    for cause in causes().values():
        assert cause.stage in BUILD_STAGES + RUN_STAGES
        assert {*cause.leads_to, cause.kind_of or cause.id} <= causes().keys()
        assert set(cause.replaces) <= causes().keys()
        for system in ("", "windows", "macos"):
            finding = cause.finding({**NO_FACTS, "system": system})
            assert not re.search(r"\[\[|\]\]|\|\||\{\w+\}", finding.summary + finding.fix)
        terms = [term for condition in cause.when for term in re.split(r"[ |]", condition)]
        assert {TERM.fullmatch(term)["name"] for term in terms} <= names
    assert [
        sign.wording for sign in all_signs() if min(map(len, sign.anchors)) < 2 or not sign.expression
    ] == []


def test_the_manual_lists_every_cause():
    manual = (HERE.parents[2] / "docs/faults.md").read_text()
    assert set(re.findall(r"(?m)^\| `([a-z0-9-]+)` ", manual)) == {
        one.kind_of or one.id for one in causes().values()
    }


LINES = sorted(
    {line for log in [*LOGS.values(), *(case["log"] for case in WORDINGS)] for line in log.splitlines()}
)
ODD_NUMBERS = st.sampled_from(["0", "9", "99", "999999", "1.0", "0.0.0.0", ""])


@settings(max_examples=150)
@given(st.lists(st.sampled_from(LINES) | st.text(max_size=20), max_size=25), st.randoms(), ODD_NUMBERS)
def test_any_mix_of_lines_and_versions_gets_an_answer(lines, chance, number):
    changed = [
        re.sub(r"\d+(\.\d+)*", lambda old: chance.choice([old[0], old[0], number]), line) for line in lines
    ]
    for finding in explain_lines(changed).findings:
        assert finding.summary
        assert finding.fix
        assert 1 <= finding.line <= sum(line.count("\n") + line.count("\r") + 1 for line in changed)
