"""The menus that give each column its role. Each offers only what fits those before it."""

import re
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import cast

import ipywidgets as widgets

from sampling_lab.analysis import list_methods
from sampling_lab.explorers.data_form.call import Roles, Selection
from sampling_lab.explorers.data_form.columns import ColumnCatalog
from sampling_lab.explorers.data_form.controls import CheckboxGroup
from sampling_lab.explorers.data_form.counts import COUNT_COLUMN
from sampling_lab.explorers.data_form.designs import DESIGNS, DIFFERENCE, Design, Explanatory
from sampling_lab.explorers.shared.populations import LEVELS
from sampling_lab.widgets import make_checkbox, make_dropdown, make_step_slider
from sampling_lab.widgets.controls import set_control, set_visible

SIDE_BY_SIDE = "(columns side by side)"
ONE_CASE = "(one case)"
_UNANSWERED: dict[str | bool, str] = {"": "choose…"}
_PAIRED: dict[str | bool, str] = {True: "yes, the same cases twice", False: "no, separate groups"}
_ALTERNATIVES = {"not equal (two-sided)": "two-sided", "greater": "greater", "less": "less"}
_SUCCESS_LABELS = ("yes", "y", "true", "1")


class MissingChoiceError(ValueError):
    """The user must make a choice before there is a result. The message asks for it."""


class Form:
    """After `update`, either `error` is set, or `selection` and `roles` describe the design."""

    catalog: ColumnCatalog
    selection: Selection
    roles: Roles

    def __init__(self) -> None:
        questions = [(f"{name} or pairs" if name == DIFFERENCE else name, name) for name in DESIGNS]
        self.controls: dict[str, widgets.Widget] = {
            "estimator": make_dropdown("Question", questions),
            "column": make_dropdown("Response", []),
            "partner": make_dropdown("Explanatory", []),
            "success": make_dropdown("Success", []),
            "group": make_dropdown("Group column", []),
            "columns": CheckboxGroup(),
            "first": make_dropdown("Group", []),
            "second": make_dropdown("compared with", []),
            "paired": make_dropdown("Paired?", []),
            "case": make_dropdown("matched by", []),
            "count": make_dropdown("Cases in a row", []),
            "survey": make_checkbox("Strata or clusters"),
            "strata": make_dropdown("Strata", []),
            "cluster": make_dropdown("Clusters", []),
            "proportions": widgets.Text(
                description="Expected ratio", placeholder="equal", continuous_update=False
            ),
            "method": make_dropdown("Method", []),
            "level": make_step_slider("Confidence level", 0.95, LEVELS[1:], ".0%"),
            "test": make_checkbox("Test a value"),
            "null": widgets.BoundedFloatText(
                description="Hypothesised value", min=-1e300, max=1e300, step=0.1
            ),
            "alternative": make_dropdown("Alternative", _ALTERNATIVES.items()),
        }
        self.error: ValueError | None = None
        self.default_method: str | None = None
        self.expected_proportions: dict[Hashable, float] | None = None
        self._is_updating = False
        self._contexts: dict[str, Hashable] = {}  # what each control's value was chosen for
        self._visible: set[str] = set()

    def set_catalog(self, catalog: ColumnCatalog, has_counts: bool) -> None:
        self.catalog, self._has_counts = catalog, has_counts
        self._list_methods = lru_cache(32)(self._query_methods)

    def reset(self, values: dict[str, object]) -> None:
        """Discard every choice, then apply `values` in order."""
        self._contexts.clear()
        defaults = {"survey": False, "level": 0.95, "test": False, "alternative": "two-sided"}
        for name, value in (defaults | values).items():
            self.set_value(name, value)
            self.update()

    def set_value(self, name: str, value: object) -> None:
        control = self.controls[name]
        if isinstance(control, CheckboxGroup):
            names = list(value) if isinstance(value, list | tuple) else [value]
            if not set(names) <= set(control.options):
                raise ValueError(f"{name} should list some of {control.options}, not {value!r}.")
            control.value = tuple(names)
        elif isinstance(control, widgets.Text):
            control.value = str(value)
        else:
            set_control(control, name, value)

    def update(self) -> None:
        """Refill every menu. The change events that this raises are ignored."""
        if self._is_updating:
            return
        self._is_updating, self.error, self._visible = True, None, {"estimator"}
        try:
            self._fill_controls()
        except ValueError as error:
            self.error = error
        finally:
            for name, control in self.controls.items():
                set_visible(control, name in self._visible)
            self._is_updating = False

    def _fill_controls(self) -> None:
        question = self.controls["estimator"].value
        design, catalog = DESIGNS[question], self.catalog
        responses = catalog.categorical if design.has_label_response else catalog.numeric
        responses = [name for name in responses if not self._has_counts or name != COUNT_COLUMN]
        if not responses:
            kind = "labels" if design.has_label_response else "numbers"
            raise MissingChoiceError(f"This question needs a column of {kind}.")
        self._fill_menu("column", responses, design.has_label_response)
        group = self._choose_group(design, responses)
        column = self.controls["column"].value
        if self._has_new_context("null", question if design.has_groups else (question, column)):
            self.controls["null"].value = design.default_null or 0

        self.roles = {"response": column}
        subset = None
        if design.has_groups:
            self._choose_comparison(design, group, responses)
        else:
            self._choose_explanatory(design, column)
            if group:
                subset = group, self._fill_menu("first", catalog.list_labels(group), group)
        is_paired = self.roles.get("paired") and design.paired_statistic
        self.roles["statistic"] = is_paired or design.statistic
        if design.has_label_response and design.default_null is not None:
            self._choose_success(_as_tuple(self.roles["response"]))
        self._choose_sampling(design, subset)
        self._choose_proportions(design, column)

        methods = self._list_methods(self.selection, tuple(self.roles.items()))
        self.default_method = methods[0]
        self._fill_menu("method", methods, (question, *methods))
        if design.default_null is not None:
            self._visible |= {"level", "test"}
            self._visible |= {"null", "alternative"} if self.controls["test"].value else set()
        elif question == "several groups":
            self._visible.add("level")

    def _query_methods(
        self, selection: Selection, roles: tuple[tuple[str, object], ...]
    ) -> list[str]:
        table = selection.filter_rows(selection.read_columns(self.catalog)[0])
        return list_methods(table, **cast("Roles", dict(roles)))

    def _choose_group(self, design: Design, responses: list[str]) -> str:
        """Offer every column with few enough labels. Only a text column can be the default."""
        catalog, menu = self.catalog, self.controls["column"]
        columns = [name for name in catalog.categorical if [name] != responses]
        if self._has_counts:
            columns.remove(COUNT_COLUMN)
        defaults = [name for name in catalog.groups if name != menu.value and design.has_groups]
        needs_two = design.explanatory is Explanatory.TWO_GROUPS
        defaults.sort(key=lambda name: (catalog.count_labels(name) == 2) != needs_two)
        if design.has_groups and len(responses) > 1 and not self._has_counts:
            columns.append(SIDE_BY_SIDE)
            if needs_two and not design.has_label_response and len(catalog.measurements) > 1:
                defaults.append(SIDE_BY_SIDE)
        if needs_two and defaults and catalog.have_same_labels(menu.value, defaults[0]):
            defaults.insert(0, "")  # "before" and "after" could be paired answers
        options = list(dict.fromkeys([*defaults, "", *columns]))
        labels = _UNANSWERED if design.has_groups else _UNANSWERED | {"": "(all rows)"}
        context = design.has_groups and (needs_two, design.has_label_response)
        is_new_column = self._has_new_context("response", menu.value)
        if is_new_column and self.controls["group"].value == menu.value:
            self._contexts.pop("group", None)
        group = self._fill_menu("group", options, context, labels)
        if group == menu.value:  # the response was just chosen as the group column
            menu.value = next(name for name in responses if name != group)
            self._contexts["response"] = menu.value
        return group

    def _choose_comparison(self, design: Design, group: str, responses: list[str]) -> None:
        if not group:
            raise MissingChoiceError(
                "Under “Group column”, choose the column that says which group each row is in. "
                f"If each group has a column of its own, choose {SIDE_BY_SIDE}."
            )
        if group == SIDE_BY_SIDE:
            self._visible.remove("column")
            default_columns = (
                self.catalog.groups if design.has_label_response else self.catalog.measurements
            )
            labels = list(dict.fromkeys(default_columns + responses))
            if design.explanatory is Explanatory.ALL_GROUPS:
                columns = self._fill_checkboxes("Groups:", labels, default_columns, minimum_count=2)
                self.roles = {"response": columns, "paired": False}
                return
            labels[:2] = labels[1::-1]  # the later column first, as in after minus before
        else:
            self.roles["explanatory"] = group
            if design.explanatory is Explanatory.ALL_GROUPS:
                return
            labels = self.catalog.list_labels(group)
        if len(labels) < 2:
            raise MissingChoiceError(f"The group column “{group}” needs at least two labels.")
        context = group, design.has_label_response and group == SIDE_BY_SIDE
        first = self._fill_menu("first", labels, context)
        second = self._fill_menu("second", [label for label in labels if label != first], context)
        self._choose_pairing(group, first, second)

    def _choose_pairing(self, group: str, first: str, second: str) -> None:
        """Require an answer wherever the table has both readings."""
        if group == SIDE_BY_SIDE:
            self.roles, ids = {"response": (first, second)}, []
            reason = "The two columns stand side by side."
        else:
            self.roles["order"] = first, second
            used = group, self.roles["response"], COUNT_COLUMN if self._has_counts else ""
            ids = [n for n in self.catalog.find_pair_ids(group, first, second) if n not in used]
            reason = f"Values of “{ids[0]}” occur in both groups." if ids else ""
            ids = list(dict.fromkeys(ids + [n for n in self.catalog.names if n not in used]))
            if not ids:
                return
        options: list[str | bool] = ["", True, False] if reason else [False, True]
        context = group, frozenset((first, second))
        paired = self._fill_menu("paired", options, context, _UNANSWERED | _PAIRED)
        if paired == "":
            raise MissingChoiceError(
                f"{reason} Were the same cases measured twice? Answer under “Paired?”."
            )
        if paired and ids:
            self.roles["paired"] = self._fill_menu("case", ids, context)
        elif not ids:
            self.roles["paired"] = paired

    def _choose_explanatory(self, design: Design, column: str) -> None:
        numeric = [name for name in self.catalog.numeric if name != column]
        if design.explanatory is Explanatory.ONE_COLUMN:
            if not numeric:
                raise MissingChoiceError("This question needs a second column of numbers.")
            self.roles["explanatory"] = self._fill_menu("partner", numeric, None)
        elif design.explanatory is Explanatory.SEVERAL_COLUMNS:
            options = numeric + [name for name in self.catalog.groups if name != column]
            self.roles["explanatory"] = self._fill_checkboxes("Explanatory:", options, [], 1)

    def _choose_success(self, columns: tuple[str, ...]) -> None:
        labels = dict.fromkeys(
            label for name in columns for label in self.catalog.list_labels(name)
        )
        options = sorted(labels, key=lambda label: label.lower() not in _SUCCESS_LABELS)
        self.roles["success"] = self._fill_menu("success", options, columns)

    def _choose_sampling(self, design: Design, subset: tuple[str, str] | None) -> None:
        """Offer the counts, strata and clusters, and then list the columns to read."""
        catalog, roles = self.catalog, self.roles
        responses, explanatory = _as_tuple(roles["response"]), _as_tuple(roles.get("explanatory"))
        labels = [name for name in explanatory if design.has_groups or name not in catalog.numeric]
        labels += responses if design.has_label_response else ()
        labels += [*_as_tuple(roles.get("paired")), *(subset or ())[:1]]
        used = (*responses, *explanatory, *labels)
        unused = [name for name in catalog.names if name not in used]
        counts = [name for name in catalog.numeric if name in unused]
        keys = tuple(labels) if design.has_label_response else ()
        if self._has_counts:
            roles["count"] = COUNT_COLUMN
        elif (is_ambiguous := catalog.may_be_tally(used, keys)) or (keys and counts):
            options = [""] * is_ambiguous + [ONE_CASE, *counts]
            count = self._fill_menu("count", options, is_ambiguous, _UNANSWERED)
            if not count:
                raise MissingChoiceError(
                    "Is each row one case, or does a column say how many cases it stands for? "
                    "Answer under “Cases in a row”."
                )
            if count != ONE_CASE:
                roles["count"] = count
        if unused and "count" not in roles:
            self._visible.add("survey")
            for role in ("strata", "cluster") if self.controls["survey"].value else ():
                if name := self._fill_menu(role, ["", *unused], None, {"": "(none)"}):
                    cast("dict[str, str]", roles)[role] = name
                    labels.append(name)
        numbers = [name for name in (*used, *_as_tuple(roles.get("count"))) if name not in labels]
        self.selection = Selection(tuple(numbers), tuple(dict.fromkeys(labels)), subset)

    def _choose_proportions(self, design: Design, column: str) -> None:
        """Parse a ratio such as 9:3:3:1 into the null hypothesis of a goodness-of-fit test."""
        self.expected_proportions = None
        if design.statistic != "goodness of fit":
            return
        control, labels = self.controls["proportions"], self.catalog.list_labels(column)
        self._visible.add("proportions")
        control.description = f"Expected ratio of {' : '.join(labels)}"[:80]
        if self._has_new_context("proportions", column):
            control.value = ""
        parts = re.findall(r"[^\s:;%]+", control.value.replace(", ", " ")) or ["1"] * len(labels)
        pattern = r"(?=[^/]*[1-9])(\d{0,9}\.?\d{1,9}|\d{1,9}/[1-9]\d{0,8})"
        if len(parts) != len(labels) or not all(re.fullmatch(pattern, part) for part in parts):
            raise MissingChoiceError(
                f"Type {len(labels)} positive numbers with colons between them, for "
                f"{', '.join(labels)} in that order, not {control.value!r}."
            )
        weights = list(map(Fraction, parts))
        proportions = [float(weight / sum(weights)) for weight in weights]
        self.expected_proportions = dict(zip(labels, proportions, strict=True))

    def _fill_menu[T: str | bool](
        self,
        name: str,
        options: Sequence[T],
        context: Hashable,
        labels: Mapping[str | bool, str] | None = None,
    ) -> T:
        """Fill a menu and return its value, which is reset to the first when `context` changes."""
        menu = self.controls[name]
        value: T = menu.value
        if self._has_new_context(name, context) or value not in options:
            value = options[0]
        pairs = tuple(((labels or {}).get(option, option), option) for option in options)
        if tuple(menu.options) != pairs:
            menu.options = pairs
        menu.value = value
        if options != [""]:
            self._visible.add(name)
        return value

    def _fill_checkboxes(
        self, label: str, options: list[str], defaults: list[str], minimum_count: int
    ) -> tuple[str, ...]:
        control = self.controls["columns"]
        checked = defaults if self._has_new_context("columns", label) else control.value
        control.set_options(label, options)
        control.value = columns = tuple(name for name in checked if name in options)
        self._visible.add("columns")
        if len(columns) < minimum_count:
            raise MissingChoiceError(f"Tick {minimum_count} or more columns beside “{label[:-1]}”.")
        return columns

    def _has_new_context(self, name: str, context: Hashable) -> bool:
        is_new = name not in self._contexts or self._contexts[name] != context
        self._contexts[name] = context
        return is_new


def _as_tuple(names: str | tuple[str, ...] | bool | None) -> tuple[str, ...]:
    return names if isinstance(names, tuple) else (names,) if isinstance(names, str) else ()
