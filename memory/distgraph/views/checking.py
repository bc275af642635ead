"""Verify a store by reading all of it."""

from contextlib import suppress

from distgraph.errors import DamagedError
from distgraph.stores.base import GoneError, Record, Store
from distgraph_ingest.tree import decode, fold

_NAMED = 10  # documents in the message
_ADVICE = (
    "Restore a backup. Or forget any documents that are named here, and check again; "
    "if none is named, try `distgraph copy`."
)


def verified(store: Store) -> list[Record]:
    """Its documents, each of which has been read. Any damage raises a `DamagedError` that says how far it goes."""
    try:
        records = store.records()
        unreadable = [f'"{record.header.id}"' for record in records if not _is_whole(store, record)]
        more = f" and {len(unreadable) - _NAMED:,} more" * (len(unreadable) > _NAMED)
        faults = (
            [f"the text of {', '.join(unreadable[:_NAMED])}{more} cannot be read"]
            if unreadable
            else store.faults()
        )
    except DamagedError as error:
        faults = [error.fault]
    if faults:
        raise DamagedError(store.address, "; ".join(faults), _ADVICE)
    return records


def _is_whole(store: Store, record: Record) -> bool:
    sentences = 0
    try:
        with suppress(GoneError):
            for part in store.passages(record):
                for sentence in (sentence for passage in part for sentence in passage.sentences()):
                    fold(decode(sentence.tree), lambda _: None, lambda *_: None)
                    sentences += 1
            return sentences == record.sentences
    except (DamagedError, ValueError, IndexError):
        return False
    return True
