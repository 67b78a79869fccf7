"""Search a log for signs. A sign is a pattern for a message that some program prints.

The log is searched with its white space removed ("squeezed"), so that a line which a terminal or a mail
program wrapped matches like a whole one.
A sign is literal text, in any case and with any kind of quote, plus:

    ...          up to 400 characters of the same message; written twice, up to 800
    <a|b|>       one of these texts
    {name}       a version or a number; {name:lib} a library; {name:word} a name; {name:text} like ...;
                 {name:list} a list of devices; {name:hex} a container's id; {name:nothing};
                 {name:module} a name that ends at the log's white space, unless a quote closes it
    ^ and $      at its ends: the start and the end of a line
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation

from tfwheels.faults.error_lines import error_lines
from tfwheels.redact import without_secrets

# The name of a hit on a shell prompt. Its field `line` is the command's first line, and `onward` also has
# the lines that follow, for a command that is continued.
COMMAND = "command"
# The name of a hit on a line that has the form of an error. Its field `form` says which form.
ERROR = "error"

_NEW_MESSAGE = b"\x1e"
_PROMPT = b"\x1f"
_QUOTES = bytes.maketrans(b'"`', b"''")
_IGNORED = b" \t\n\f\v\\"
_OVERLAP = 4096  # bytes that two blocks share: more than any sign spans
_LONGEST_ANCHOR = 18  # the start of an anchor finds it as well, and the automaton grows with every byte
_EVIDENCE_LENGTH = 240
_LONGEST_HEADER = 200  # of the time, level and source file that start a message of TensorFlow

_MESSAGE_START = re.compile(
    rb"\n(?=[ \t]{0,12}(?:\d{4}-\d\d-\d\d \d|[IWEF]\d{4} \d|(?:ERROR|WARNING|INFO|FAILED|DEBUG): "
    rb"|Traceback \(|\[[\d,]+ / |\d+/\d+ |File \"|\d+ errors? gen))"
)
_PROMPT_START = re.compile(
    rb"\n(?:    |\t)?(?:\([\w./ -]{1,80}\) ?){0,2}"
    rb"(?:\[?[\w.-]{1,40}@[\w.-]{1,64}[: ][^\n$#%]{0,200}[$#%] |(?:[~/][^\s$]{0,200} ?|bash-\d\.\d)?\$ "
    rb"|\+ (?=[./a-z])|\xe2\x9d\xaf |\xe2\x9e\x9c +\S{1,80} |tf-docker \S{1,200} > |\#\#\[group\]Run )"
)
_GAP = rb"[^\x1e\x1f]{0,400}?"
_LONG_GAP = _GAP.replace(b"400", b"800")
_FIELDS = {
    "": rb"\d{1,6}(?:\.\d{1,6}){0,3}",
    "lib": rb"lib(?:(?!lib)[\w+-]){1,40}\.so(?:\.\d{1,3}){0,3}|(?:cu[a-z_]{2,20}64_\d{1,3}|nvcuda)\.dll",
    "word": rb"[\w.+-]{1,120}",
    "module": rb"[\w.]{1,120}",
    "text": _GAP,
    "list": rb"-?\d{1,3}(?:,\d{1,3}){0,15}|gpu-[0-9a-f-]{1,36}|all|none",
    "nothing": rb"",
    "hex": rb"[0-9a-f]{12}",
}
_SYNTAX = re.compile(r"(\.\.\.|<[^<>]*\|[^<>]*>|\{\w+(?::\w+)?\})")


def _squeezed(text: bytes) -> bytes:
    return text.translate(_QUOTES, _IGNORED)


class Sign:
    """One wording of the cause, noise or clue `name`. The program survives a `weak` one."""

    def __init__(self, name: str, wording: str, *, weak: bool = False, is_fact: bool = False) -> None:
        self.name, self.wording, self.weak, self.is_fact = name, wording, weak, is_fact
        self.at_start, self.at_end = wording.startswith("^"), wording.endswith("$")
        self._parts = _SYNTAX.split(wording.removeprefix("^").removesuffix("$"))
        self.module_fields: list[str] = re.findall(r"\{(\w+):module\}", wording)

    @property
    def anchors(self) -> list[bytes]:
        """Plain texts, one of which is in every match. The longer they are, the fewer false starts."""
        choices: list[list[str]] = [[""]]
        for part in self._parts:
            if not _SYNTAX.fullmatch(part):
                choices[-1] = [start + part for start in choices[-1]]
            elif part.startswith("<"):
                choices[-1] = [start + option for start in choices[-1] for option in part[1:-1].split("|")]
            else:
                choices.append([""])
        squeezed = [[_squeezed(text.encode()).lower() for text in texts] for texts in choices]
        return max(squeezed, key=lambda texts: min(map(len, texts)))

    @cached_property
    def expression(self) -> re.Pattern[bytes]:
        # Two gaps in a row would be tried against each other, in quadratic time.
        return re.compile(b"".join(map(self._translated, self._parts)).replace(_GAP * 2, _LONG_GAP))

    @staticmethod
    def _translated(part: str) -> bytes:
        if not _SYNTAX.fullmatch(part):
            return re.escape(_squeezed(part.encode()).lower())
        if part == "...":
            return _GAP
        if part.startswith("<"):
            return b"(?:%s)" % b"|".join(map(Sign._translated, part[1:-1].split("|")))
        field, _, kind = part[1:-1].partition(":")
        return b"(?P<%s>%s)" % (field.encode(), _FIELDS[kind])


class LogLine(NamedTuple):
    """Where in the log a sign matched."""

    line: int
    text: bytes
    column: int  # not counting white space

    @property
    def evidence(self) -> str:
        """As much of the line as shows the match."""
        text = " ".join(without_secrets(self.text.decode(errors="replace")).split())
        if len(text) > _EVIDENCE_LENGTH and self.column > _EVIDENCE_LENGTH // 2:
            ends = list(accumulate(len(word) for word in text.split()))
            text = "..." + " ".join(text.split()[max(bisect_right(ends, self.column) - 2, 0) :])
        return text[:_EVIDENCE_LENGTH] + "..." * (len(text) > _EVIDENCE_LENGTH)


class SearchText:
    """One block of a log, squeezed for searching, that can still say where a match came from."""

    def __init__(self, text: bytes, first_line: int) -> None:
        self.text, self._first_line = text, first_line
        marked = _PROMPT_START.sub(
            lambda prompt: prompt[0] + _PROMPT, b"\n" + text.translate(None, _NEW_MESSAGE + _PROMPT)
        )
        self._marked = _MESSAGE_START.sub(_NEW_MESSAGE + b"\n", marked)
        self.squeezed = _squeezed(self._marked)
        self.lowered = self.squeezed.lower()

    @cached_property
    def line_starts(self) -> list[int]:
        lines = self._marked.translate(None, _IGNORED.replace(b"\n", b"")).split(b"\n")
        return list(accumulate(map(len, lines)))

    def line_index(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset) - 1

    def starts_line(self, offset: int) -> bool:
        return self.line_starts[self.line_index(offset)] == offset

    def ends_line(self, offset: int) -> bool:
        return self.starts_line(offset) or self.squeezed[offset : offset + 1] == _NEW_MESSAGE

    def place(self, offset: int) -> LogLine:
        index = self.line_index(offset)
        return LogLine(self._first_line + index, self._lines[index], offset - self.line_starts[index])

    def unquoted_word(self, start: int, end: int) -> bytes:
        """The name between two offsets, without the words that removing white space has joined to it.

        A name in quotes is kept whole, since white space in it comes from a wrapped line.
        """
        if self.squeezed[end : end + 1] != b"'":
            place = self.place(start)
            ends = accumulate(len(_squeezed(word)) for word in place.text.split())
            end = min(end, next((start + at - place.column for at in ends if at > place.column), end))
        return self.squeezed[start:end]

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.text.split(b"\n")


class Hit(NamedTuple):
    """One match of a sign, at an offset in the squeezed text of a block."""

    offset: int
    name: str
    fields: Mapping[str, bytes]
    weak: bool
    searched: SearchText


def hits_in(blocks: Iterable[bytes], signs: list[Sign], known: Container[str] = ()) -> Iterator[Hit]:
    """Every match of a sign, every prompt and every error line, in the log's order.

    An error line is left out if a sign of one of the names in `known` matches in it. For speed, one pass
    over a block looks for all anchors at once, and only the signs whose anchors it finds are tried.
    """
    automaton, owners = _anchor_search(tuple(signs))
    for searched, end in _search_texts(blocks):
        present = {
            owners[found[0]]
            for found in automaton.find_matches_as_indexes(searched.lowered, overlapping=True)
        }
        hits = [
            *_commands(searched),
            *(hit for index in sorted(present) for hit in _matches(searched, signs[index])),
        ]
        hits += _unknown_errors(searched, sorted(hit.offset for hit in hits if hit.name in known))
        yield from sorted((hit for hit in hits if hit.offset < end), key=lambda hit: hit.offset)


@cache
def _anchor_search(signs: tuple[Sign, ...]) -> tuple[BytesAhoCorasick, list[int]]:
    """An automaton that finds every anchor, and for each anchor the index of its sign."""
    anchors = sorted(
        {(anchor[:_LONGEST_ANCHOR], index) for index, sign in enumerate(signs) for anchor in sign.anchors}
    )
    automaton = BytesAhoCorasick([anchor for anchor, _ in anchors], implementation=Implementation.DFA)
    return automaton, [index for _, index in anchors]


def _search_texts(blocks: Iterable[bytes]) -> Iterator[tuple[SearchText, int]]:
    """Each block with the start of the next one, and the offset at which that start begins."""
    line, block = 1, b""
    for following in blocks:
        if block and len(block) < _OVERLAP * 2:
            block += following
            continue
        if block:
            shared = following[:_OVERLAP]
            searched = SearchText(block + shared, line)
            yield searched, len(searched.squeezed) - len(SearchText(shared, 0).squeezed)
            line += block.count(b"\n")
        block = following
    searched = SearchText(block, line)
    yield searched, len(searched.squeezed)


def _commands(searched: SearchText) -> Iterator[Hit]:
    offset = searched.squeezed.find(_PROMPT)
    while offset >= 0:
        end = searched.line_starts[searched.line_index(offset) + 1]
        onward = searched.squeezed[offset + 1 : offset + 400].partition(_NEW_MESSAGE)[0].partition(_PROMPT)[0]
        yield Hit(
            offset, COMMAND, {"line": searched.squeezed[offset + 1 : end], "onward": onward}, False, searched
        )
        offset = searched.squeezed.find(_PROMPT, offset + 1)


def _unknown_errors(searched: SearchText, known_offsets: list[int]) -> Iterator[Hit]:
    for index, form in error_lines(searched.text):
        start, end = searched.line_starts[index : index + 2]
        # In a wrapped log, the words of a message come on a later line than its "E file.cc:12]".
        if form == "glog" and (bracket := searched.squeezed.find(b"]", start, start + _LONGEST_HEADER)) >= 0:
            end = max(end, bracket + 2)
        position = bisect_left(known_offsets, start)
        is_known = position < len(known_offsets) and known_offsets[position] < end
        if not is_known or end - start > _OVERLAP:  # so long a line is several messages
            yield Hit(start, ERROR, {"form": form.encode()}, False, searched)


def _matches(searched: SearchText, sign: Sign) -> Iterator[Hit]:
    for match in sign.expression.finditer(searched.lowered):
        if sign.at_start and not searched.starts_line(match.start()):
            continue
        if sign.at_end and not searched.ends_line(match.end()):
            continue
        fields = {name: searched.squeezed[slice(*match.span(name))] for name in match.re.groupindex}
        fields.update((name, searched.unquoted_word(*match.span(name))) for name in sign.module_fields)
        yield Hit(match.start(), sign.name, fields, sign.weak, searched)
        if sign.is_fact and not fields:
            return  # a fact carries over, so more matches say nothing new, and "/home/" can be on every line
