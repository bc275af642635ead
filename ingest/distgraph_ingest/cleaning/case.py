"""Give English in ALL CAPS or Title Case the letters of ordinary text, which are all that the models know."""

import re

from distgraph_ingest.cleaning.wrapping import IsWord

# A quick test, which most texts fail: two words in capitals, or three capitalised ones at a sentence's end.
_MAY_BE_ODD = re.compile(
    r"""[A-Z](?:[A-Z'’]*[ ,]+[A-Z]{2}|[A-Z]\s+[A-Z]\b"""
    r"""|[\w'’-]*(?:[,:]? (?:[a-z]{1,4} ){0,2}[A-Z][\w'’-]*){2}["')]*(?:[.!?]|$))"""
)
_DENIAL = re.compile(
    r"(?:(?<=[a-z] )|(?<=\bI ))[A-Z]+N'T\b|\b[A-Z]+N'T(?= [a-z])"
)  # stressed, in ordinary text
_SENTENCE = re.compile(r"[^.!?]+")
_WORD = re.compile(r"[^\W\d_][\w'’]*")
_SHOUT = re.compile(r"(?<![\w'’.])[A-Z][A-Z'’]*(?:(?:[,;:]? |-)[A-Z][A-Z'’]*)+(?![\w'’]|\.\w)")
_SMALL_WORD = re.compile("an?|the|and|n?or|but|a[st]|by|for|from|[io]n(to)?|off?|over|to|up|with")
_ACRONYM = 4  # letters: an unknown word of no more stays in capitals


def ordinary_case(text: str, is_word: IsWord) -> str:
    """No character moves. A word that `is_word` does not know keeps a capital, as a name would."""
    if "N'T" in text:
        text = _DENIAL.sub(lambda found: found[0].lower(), text)
    if not _MAY_BE_ODD.search(text):
        return text
    changed = _SENTENCE.sub(lambda sentence: _sentence(sentence[0], is_word), text)
    return changed if len(changed) == len(text) else text


def _sentence(text: str, is_word: IsWord) -> str:
    words = _WORD.findall(text)
    if not words:
        return text
    capitalised = [word for word in words if word[0].isupper()]
    if text.isupper() and len(words) > 1:
        changed = _lowered(text, is_word, True)
    elif (
        len(capitalised) >= 3
        and words[-1][0].isupper()
        and all(word[0].isupper() or _SMALL_WORD.fullmatch(word) for word in words)
    ):
        changed = _lowered(text, is_word, False)
    else:
        changed = _SHOUT.sub(lambda run: _unless_acronyms(run[0], is_word), text)
    first = text.index(words[0])
    return changed[:first] + text[first] + changed[first + 1 :]


def _unless_acronyms(run: str, is_word: IsWord) -> str:
    """ "US NATO" and "REST API" stay."""
    words = _WORD.findall(run)
    known = [word for word in words if is_word(word.lower())]
    return _lowered(run, is_word, True) if len(known) >= 3 else run


def _lowered(text: str, is_word: IsWord, is_shouted: bool) -> str:
    def lowered(found: re.Match[str]) -> str:
        word = found[0]
        stem = re.split("['’]", word)[0]
        if stem == "I":
            return word.capitalize()
        if stem == "US" and text[: found.start()].upper().split()[-1:] in ([], ["THE"]):
            return word
        if not stem.isalpha() or not (is_shouted or stem.istitle()):
            return word
        if is_word(stem.lower()) or word.lower().endswith(("n't", "n’t")):
            return word.lower()
        return word.capitalize() if len(stem) > _ACRONYM else word

    return _WORD.sub(lowered, text)
