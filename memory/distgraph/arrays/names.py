"""Number the strings that tables refer to. No table holds any text, so this is all there is of it to erase."""

from collections.abc import Sequence

import numpy as np

from distgraph.arrays.types import Bytes

# No name holds either.
END, ERASED = "\n", "\t"


class Names(dict[str, int]):
    """Numbers strings as they are first looked up with `[]`. It only grows, so older graphs can share it."""

    def __init__(self, texts: Sequence[str] = ()) -> None:
        super().__init__(zip(texts, range(len(texts)), strict=True))
        self.texts = list(texts)  # erased ones keep their places

    def __missing__(self, text: str) -> int:
        self.texts.append(text)
        number = self[text] = len(self.texts) - 1
        return number

    def packed(self) -> Bytes:
        """For a file."""
        return np.frombuffer(bytearray(END.join([*self.texts, ""]), "utf-8"), np.uint8)

    @classmethod
    def unpacked(cls, packed: Bytes) -> "Names":
        return cls(packed.tobytes().decode().split(END)[:-1])
