"""A passage is a row of terms, each at a place that says what it is.

From its highest bits down, a place is a field, a segment such as a sentence, an offset among the segment's words, and a
slot. A term is an even number for a word, or an odd one for a phrase of several.
"""

from typing import Any

FIELD_SHIFT, SEGMENT_SHIFT, OFFSET_SHIFT = 28, 15, 2
MOST = 1 << 13  # segments in a field, and words in a segment; no passage that was read from text has as many
SLOTS = 3  # a mask

# Fields. A link is two words in the order of an active clause: a subject and its verb, or a verb and its object.
# A subject is what the passage is about; a topic is the same less directly, such as a title further up.
TEXT, TITLE, SPEAKER, LINK, SUBJECT, TOPIC = range(6)

# Slots. Beside a word stand its lemma, if that differs, and any run of capitalised words or of nouns that it starts.
WORD, LEMMA, NAME, NOUNS = range(4)

LONGEST_PHRASE = 12  # words


def place(field: Any, segment: Any, offset: Any, slot: int = WORD) -> Any:
    """For numbers, or arrays of them."""
    return field << FIELD_SHIFT | segment << SEGMENT_SHIFT | offset << OFFSET_SHIFT | slot
