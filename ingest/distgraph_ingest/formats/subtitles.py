"""Read SubRip, WebVTT and SubStation subtitles as running text. A passage's `line` is its first cue's number."""

import html
import re

import pysubs2

from distgraph_ingest.errors import InputError
from distgraph_ingest.formats.elements import Content, Element
from distgraph_ingest.formats.prose import ends_a_sentence

# A paragraph ends with a sentence, at a pause or once it is long; and at a long pause in any case.
_PAUSE, _LONG_PAUSE = 2000, 6000  # milliseconds
_LONG = 1000  # characters
# The library reads WebVTT as SubRip, so notes, styles and cues' names would become a cue's text.
_BLOCK_WITHOUT_A_CUE = re.compile(r"^(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*|^.+\n(?=[\d:.]+ +-->)", re.MULTILINE)
_TIME_MARK = re.compile(r"<[\d:.]+>")
_VOICE = re.compile(r"<v[ .][^<>]*>-? ?")


def read_subtitles(text: str) -> Content:
    """A sentence may run across cues. A line that rolls on from one cue into the next counts once."""
    if is_rolling := text.startswith("WEBVTT"):
        text = _with_dashes(_TIME_MARK.sub("", _BLOCK_WITHOUT_A_CUE.sub("", text)))
    try:
        cues = pysubs2.SSAFile.from_string(text) if text.strip() else pysubs2.SSAFile()
    except (pysubs2.Pysubs2Error, ValueError, KeyError, IndexError) as error:
        raise InputError(
            "these are not SubRip, WebVTT or SubStation subtitles; try --format prose"
        ) from error
    paragraphs: list[tuple[int, list[str]]] = []
    last_line, last_end, size = "", 0, 0
    for number, cue in enumerate(cues, 1):
        said = "" if cue.is_comment else html.unescape(cue.plaintext)
        lines = [line.strip() for line in said.split("\n") if line.strip()]
        if is_rolling and lines and lines[0] == last_line.removeprefix("- ") and cue.start <= last_end:
            del lines[0]
        pause, last_end = cue.start - last_end, cue.end
        if not lines:
            continue
        has_ended = ends_a_sentence(last_line) and not last_line.endswith(("...", "…"))
        if not paragraphs or pause >= _LONG_PAUSE or (has_ended and (pause >= _PAUSE or size > _LONG)):
            paragraphs.append((number, []))
            size = 0
        # A dash starts another speaker's words.
        paragraphs[-1][1].extend(("\n" if line.startswith("-") else " ") + line for line in lines)
        last_line, size = lines[-1], size + sum(map(len, lines))
    return Content([Element(number, "".join(pieces).strip()) for number, pieces in paragraphs])


def _with_dashes(text: str) -> str:
    """WebVTT names its voices. Where there are several, mark each change as the other formats do."""
    if len(set(_VOICE.findall(text))) < 2:
        return text
    last = [""]

    def marked(voice: re.Match[str]) -> str:
        is_new, last[0] = voice[0] != last[0], voice[0]
        return "- " if is_new else ""

    return _VOICE.sub(marked, text)
