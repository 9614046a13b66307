"""The question that the form opens on, from the names and types of the columns."""

from sampling_lab.explorers.data_form.columns import ColumnCatalog
from sampling_lab.explorers.data_form.designs import DIFFERENCE, TWO_PROPORTIONS
from sampling_lab.explorers.data_form.form import SIDE_BY_SIDE
from sampling_lab.io import AmbiguousTableError


def choose_initial_values(
    catalog: ColumnCatalog, column: str | None, has_counts: bool
) -> tuple[dict[str, object], str]:
    """Return control values, and why a column was skipped. Raises if no column can be used."""
    if has_counts:
        if "group" not in catalog.names:
            return {"estimator": "proportion", "column": "answer"}, ""
        return _compare_labels(catalog, "answer", "group"), ""
    errors: list[ValueError] = []
    names = [column] if column else catalog.measurements or catalog.groups or catalog.numeric
    for name in names:
        try:
            values = catalog.parse_column(name, name not in catalog.numeric)[0].dropna()
            if len(values) < 2:
                raise ValueError(f"Column {name!r} needs at least 2 values.")
        except AmbiguousTableError:
            raise
        except ValueError as error:
            errors.append(error)
            continue
        is_answer = name not in catalog.numeric or values.isin([0, 1]).all()
        initial: dict[str, object] = {"estimator": "proportion" if is_answer else "mean"}
        initial["column"] = name
        if column is None and not errors:
            initial |= _find_comparison(catalog)
        return initial, " ".join(map(str, errors[:1]))
    raise errors[0] if errors else ValueError("No column holds numbers or repeated labels.")


def _find_comparison(catalog: ColumnCatalog) -> dict[str, object]:
    """Open on a comparison if the table has only two label columns, or could hold pairs."""
    measurements, groups = catalog.measurements, catalog.groups
    if not measurements and len(groups) == 2:
        group, response = sorted(groups, key=catalog.names.index)
        return _compare_labels(catalog, response, group)
    for group in groups if measurements else ():
        labels = catalog.list_labels(group) if catalog.count_labels(group) == 2 else []
        if len(labels) == 2 and set(catalog.find_pair_ids(group, *labels)) - set(measurements):
            return {"estimator": DIFFERENCE, "column": measurements[0], "group": group}
    if len(measurements) == 2 and not groups:
        return {"estimator": DIFFERENCE, "column": measurements[0], "group": SIDE_BY_SIDE}
    return {}


def _compare_labels(catalog: ColumnCatalog, response: str, group: str) -> dict[str, object]:
    is_two_by_two = catalog.count_labels(response) == catalog.count_labels(group) == 2
    question = TWO_PROPORTIONS if is_two_by_two else "two-way table"
    return {"estimator": question, "column": response} | (
        {} if catalog.have_same_labels(response, group) else {"group": group}
    )
