"""Verify a store by reading all of it."""

from contextlib import suppress

from distgraph.errors import DamagedError, StoreError
from distgraph.stores.base import GoneError, Record, Store
from distgraph_ingest.tree import decode, fold

_NAMED = 10  # documents in the message


def verified(store: Store) -> list[Record]:
    """Its documents, each of which has been read. Any damage raises a `StoreError` that says how far it goes."""
    try:
        records = store.records()
        if unreadable := [f'"{record.header.id}"' for record in records if not _is_whole(store, record)]:
            more = f" and {len(unreadable) - _NAMED:,} more" * (len(unreadable) > _NAMED)
            raise StoreError(
                f"{store.address} is damaged in {', '.join(unreadable[:_NAMED])}{more}. "
                "Restore a backup; or forget those documents, ingest them again, and check once more."
            )
        faults = store.faults()
    except DamagedError as error:
        faults = [error.args[1]]
    if faults:
        raise StoreError(
            f"{store.address} is damaged: {'; '.join(faults)}. "
            "Restore a backup; or if `distgraph copy` can still read every document, use its copy."
        )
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
