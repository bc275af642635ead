"""Read CHAT transcripts, the format of CHILDES and the rest of TalkBank."""

import hashlib
import re
from collections.abc import Iterator

import pylangacq

from distgraph_ingest.errors import InputError

# CHAT writes `word .`, and `+...` for trailing off.
_LOOSE_MARK = re.compile(r" (?:\+[^\w\s]*)?([.?!,])(?= |$)")


def read_utterances(text: str) -> Iterator[tuple[str, dict[str, str]]]:
    """What was said in each utterance, without CHAT's codes and retracings, and its metadata."""
    try:
        transcript = pylangacq.CHAT.from_strs(
            [text], parallel=False, strict=False, mor_tier=None, gra_tier=None
        )
    except ValueError as error:
        raise InputError(f"this is not a CHAT transcript ({error})") from error
    utterances = [utterance for utterance in transcript.utterances() if utterance.participant]
    if not utterances and not text.lstrip().startswith("@"):
        raise InputError('this is not a CHAT transcript: no line starts like "*MOT:"; try --format prose')
    (headers,), (age,) = transcript.headers(), transcript.ages()
    roles = {participant.code: participant.role for participant in headers.participants}
    # A thread must keep its name when the file moves or grows.
    opening = text.partition("\n*")[0] + "".join(utterance.to_str() for utterance in utterances[:1])
    shared = {
        "thread": headers.pid or hashlib.sha256(opening.encode()).hexdigest()[:12],
        "time": str(headers.date or ""),
        "child_age": str(age or ""),
    }
    for utterance in utterances:
        said = " ".join(token.word for token in utterance.tokens or ())
        said = re.sub(r"(?<=\w)[+_](?=\w)", " ", _LOOSE_MARK.sub(r"\1", said))
        speaker = utterance.participant or ""
        metadata = {"speaker": speaker, "role": roles.get(speaker) or "", **shared}
        yield said if re.search(r"\w", said) else "", {key: value for key, value in metadata.items() if value}
