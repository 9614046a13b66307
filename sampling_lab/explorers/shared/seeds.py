"""Convert an explorer's `rng` to a fixed seed, so that every frame uses the same random draws."""

import unicodedata
import zlib

from helpers import validation

type Rng = validation.Seed | str
SEED = 1


def as_seed(rng: Rng, default_seed: int = SEED) -> int:
    """Return `default_seed` if `rng` is None, and otherwise a seed derived from both.

    Streams with different default seeds, such as samples and resamples, stay independent.
    """
    if rng is None:
        return default_seed
    if isinstance(rng, str):
        normalized_text = unicodedata.normalize("NFC", " ".join(rng.casefold().split()))
        rng = zlib.crc32(normalized_text.encode())
    return default_seed + int(validation.as_rng(rng).integers(2**31))
