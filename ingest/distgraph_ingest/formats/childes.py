"""Read CHAT transcripts, the format of CHILDES and the rest of TalkBank."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

import pylangacq

from distgraph_ingest.errors import InputError

# CHAT writes `word .`, and `+...` for trailing off.
_LOOSE_MARK = re.compile(r" (?:\+[^\w\s]*)?([.?!,])(?= |$)")
# Marks of stuttering, length, pauses, stress, pitch, pace and overlap, which may stand inside a word.
_OF_SOUND = re.compile(r"↫[^↫\s]*↫|(?<=[^\W\d]):+|[\^ˈˌ≠↑↓⇗↗→↘⇘∆∇°▁▔☺∬Ϋ⌈⌉⌊⌋≈≋∙]")
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")


def read_utterances(text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """What was said in each utterance, without CHAT's codes and retracings, and its metadata."""
    try:
        transcript = pylangacq.CHAT.from_strs(
            [text], parallel=False, strict=False, mor_tier=None, gra_tier=None
        )
    except ValueError as error:
        raise InputError(f"this is not a CHAT transcript ({error})") from error
    entries = transcript.utterances()  # and the headers that stand between them
    utterances = [entry for entry in entries if entry.participant]
    if not utterances and not text.lstrip().startswith("@"):
        raise InputError('this is not a CHAT transcript: no line starts like "*MOT:"; try --format prose')
    (headers,), (age,) = transcript.headers(), transcript.ages()
    roles = {participant.code: participant.role for participant in headers.participants}
    # A thread must keep its name when the file moves, grows or is saved in another way.
    opening = text.partition("\n*")[0] + "".join(utterance.to_str() for utterance in utterances[:1])
    opening = unicodedata.normalize("NFC", "".join(opening.split()))
    shared = {
        "thread": headers.pid or hashlib.sha256(opening.encode()).hexdigest()[:12],
        "time": headers.date and str(headers.date),
        "child_months": age and round(age.in_months(), 1),
    }
    for entry in entries:
        if speaker := entry.participant:
            said = " ".join(token.word for token in entry.tokens or ())
            yield _plain(said), {"speaker": speaker, "role": roles.get(speaker), **shared}
        elif type(entry.changeable_header).__name__ == "Date":
            shared["time"] = _iso_date(entry.changeable_header.value)  # type: ignore[union-attr]


def _plain(said: str) -> str:
    said = re.sub(" [‡„]", ",", _OF_SOUND.sub("", said))
    said = re.sub(r"(?<=\w)[+_](?=\w)", " ", _LOOSE_MARK.sub(r"\1", " ".join(said.split())))
    return said if re.search(r"\w", said) else ""


def _iso_date(written: str) -> str:
    """From `15-OCT-1962`, in any locale. Anything else stays as it is."""
    found = re.fullmatch(r"(\d\d?)-([A-Z]{3})-(\d{4})", written.strip().upper())
    if not found or found[2] not in _MONTHS:
        return written
    return f"{found[3]}-{_MONTHS.index(found[2]) + 1:02}-{int(found[1]):02}"
