"""The sample size that a margin of error requires."""

import math
from statistics import NormalDist

from helpers import validation as checks


def find_sample_size(
    margin: float, *, sd: float | None = None, proportion: float | None = None, level: float = 0.95
) -> int:
    """The smallest n whose margin of error, z × SD / √n, is at most `margin`.

    For a mean, pass the population's `sd`. For a proportion, pass its expected value as
    `proportion`; with neither, it is 0.5, which needs the largest sample.
    """
    if checks.as_number(margin, "margin") <= 0:
        raise ValueError(f"margin must be positive, but is {margin!r}.")
    if sd is None:
        if margin >= 1:
            raise ValueError(
                f"margin={margin!r} is too large for a proportion. For {margin:g} percentage "
                f"points pass margin={margin / 100:g}; for a mean pass sd."
            )
        share = checks.as_level(0.5 if proportion is None else proportion, "proportion")
        sd = math.sqrt(share * (1 - share))
    elif proportion is not None:
        raise ValueError(f"Pass either sd={sd!r} or proportion={proportion!r}, not both.")
    elif checks.as_number(sd, "sd") <= 0:
        raise ValueError(f"sd must be positive, but is {sd!r}.")
    z = NormalDist().inv_cdf((1 + checks.as_level(level)) / 2)
    size = (z * sd / margin) ** 2
    return math.ceil(size * (1 - 1e-12))  # rounding error must not add a case
