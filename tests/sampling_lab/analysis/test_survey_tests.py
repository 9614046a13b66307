"""Comparisons of groups, and χ² tests, with strata or clusters."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from helpers import analyze_data

OMNIBUS_OPTIONS = [
    {"response": "after", "explanatory": "diet"},
    {"response": "cured", "explanatory": "diet"},
    {"response": "diet", "explanatory": "arm"},
    {"response": "diet", "null": {"fish": 0.25, "meat": 0.5, "vegan": 0.25}},
]


@pytest.mark.parametrize("options", OMNIBUS_OPTIONS)
def test_duplicating_cases_within_clusters_adds_no_evidence(trial, options):
    original, duplicated = (
        analyze_data(table, **options, cluster="clinic", strata="region")
        for table in (trial, pd.concat([trial] * 5))
    )
    assert duplicated.p_value == approx(original.p_value)
    assert "nan" not in repr(duplicated)
    assert "data:image/png" in duplicated._repr_html_()


@pytest.mark.parametrize("options", OMNIBUS_OPTIONS)
def test_clusters_of_one_case_approach_the_ordinary_test(options):
    rng, row_count = np.random.default_rng(1), 6_000
    table = pd.DataFrame(
        {
            "after": rng.normal(size=row_count),
            "cured": rng.random(row_count) < 0.3,
            "arm": rng.random(row_count) < 0.5,
            "diet": rng.choice(["fish", "meat", "meat", "vegan"], row_count),
        }
    ).reset_index()
    ordinary, clustered = (analyze_data(table, **options, cluster=each) for each in (None, "index"))
    assert clustered.p_value == approx(ordinary.p_value, rel=0.03)
    assert clustered.table.to_numpy()[:, :2] == approx(ordinary.table.to_numpy()[:, :2], rel=0.01)


def test_wald_f_of_two_groups_equals_t(trial):
    t_test, f_test = (
        analyze_data(trial, "after", "region", cluster="clinic", statistic=name)
        for name in ("difference in means", "several groups")
    )
    assert f_test.p_value == approx(t_test.p_value)


def test_zeros_and_ones_get_the_test_for_labels(trial):
    as_numbers, as_labels = (
        analyze_data(table, "cured", "diet", cluster="clinic")
        for table in (trial.assign(cured=1 * trial["cured"].eq("yes")), trial)
    )
    assert (as_numbers.method, as_numbers.p_value) == ("rao-scott", as_labels.p_value)
    assert as_numbers.groups["mean"].between(0, 1).all()


@pytest.mark.parametrize("sampling", [{"cluster": "index"}, {"strata": "stratum"}])
def test_small_group_limits_the_degrees_of_freedom(sampling):
    values = [-3, 0, 3, *np.random.default_rng(1).normal(size=100)]
    rows = np.arange(103)
    table = pd.DataFrame({"y": values, "group": rows < 3, "stratum": rows % 2}).reset_index()
    analysis = analyze_data(table, "y", "group", **sampling)
    assert analysis.textbook.degrees_of_freedom == approx(2, abs=0.1)
