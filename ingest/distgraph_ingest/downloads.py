"""Fetch a package from conda-forge, whose files never change, into the user's cache."""

import hashlib
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from platformdirs import user_cache_path

_STALLED = 20.0  # seconds without a byte, after which a download is started again
_ATTEMPTS = 3


def cache_folder() -> Path:
    return Path(os.environ.get("DISTGRAPH_CACHE") or user_cache_path("distgraph"))


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(package: str, archive: Path) -> None:
    """Try a few times. The caller's thread may already run an event loop, so another one does the work."""
    import asyncio

    for attempt in range(1, _ATTEMPTS + 1):
        try:
            with ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, _while_it_grows(package, archive)).result()
            return
        except Exception:
            if attempt == _ATTEMPTS:
                raise
            archive.unlink(missing_ok=True)
            time.sleep(attempt / 4)


async def _while_it_grows(package: str, archive: Path) -> None:
    """Download for as long as bytes arrive, however slowly."""
    import asyncio

    from rattler import Channel
    from rattler.networking import Client
    from rattler.package_streaming import download_to_path

    address = f"{Channel('conda-forge').base_url}{package}"
    fetching = asyncio.ensure_future(download_to_path(Client(), address, archive))
    size = 0
    while not (await asyncio.wait([fetching], timeout=_STALLED))[0]:
        before, size = size, archive.stat().st_size if archive.exists() else 0
        if size == before:
            raise TimeoutError(f"nothing arrived for {_STALLED:g} seconds")
    fetching.result()
