import numpy as np
import pandas as pd
import pytest

from helpers import load


@pytest.fixture(scope="session")
def penguins():
    return load("penguins")


@pytest.fixture(scope="session")
def trial():
    """Simulated: 48 patients of 12 clinics, with a column of every type."""
    rng, rows = np.random.default_rng(21), np.arange(48)
    before = rng.normal(50, 8, 48)
    dose = rng.uniform(0, 10, 48)
    return pd.DataFrame(
        {
            "before": before,
            "after": before + 0.4 * dose + rng.normal(0, 1 + dose / 2),
            "dose": dose,
            "arm": np.where(rows % 3 == 0, "control", "treated"),
            "diet": rng.choice(["fish", "meat", "vegan"], 48),
            "cured": rng.choice(["no", "yes"], 48),
            "cured_later": rng.choice(["no", "yes"], 48, p=[0.25, 0.75]),
            "clinic": rows // 4,
            "region": np.where(rows < 20, "north", "south"),
        }
    )
