import pytest

from sampling_lab.codegen import get_import_lines


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("np.sqrt(mean(x))", ["import numpy as np", "from helpers import mean"]),
        ("stats.norm()", ["from scipy import stats"]),
        ("from scipy import stats\nstats.norm()", []),
        ("def f(mean):\n    std = 1\n    return mean + std", []),
    ],
)
def test_only_undefined_names_are_imported(code, expected):
    assert get_import_lines(code) == expected
