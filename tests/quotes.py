"""Check the numbers in a lesson's prose against the outputs that they quote.

A decimal, a percentage or an integer above 100 must be a rounded output or a value in the code. It
is compared with the nearest code cell that has a similar number, so that another cell cannot hide
a wrong digit. In a cell's metadata, "given" lists numbers from other sources, and "pinned" lists
those that must skip a similar number in a nearer cell.
"""

import re

NUMBER = re.compile(r"(?<![\w.])(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?(%?)")
# Both are in units of a quotation's last digit.
ROUNDING_TOLERANCE = 0.5001
SEARCH_RADIUS = 3.5


def get_output_text(cell):
    outputs = cell.get("outputs", [])
    return " ".join(out.get("text") or out.get("data", {}).get("text/plain", "") for out in outputs)


def parse_number(match):
    return float(match[0].rstrip("%").replace(",", ""))


def count_decimals(match):
    return len((match[2] or ".")[1:])


def find_quotations(cell):
    """Yield each number in a Markdown cell that needs a source."""
    prose = re.sub(r"\]\(.*?\)", lambda link: " " * len(link[0]), cell.source)
    for match in NUMBER.finditer(prose):
        is_exempt = match[0].isdigit() and (int(match[0]) <= 100 or 1800 <= int(match[0]) <= 2019)
        if not is_exempt and match[0] != "95%":
            yield match


def iterate_source_numbers(cells, index):
    """Yield the numbers of each code cell up to the end of this section, nearest cell first."""
    headings = [k for k, cell in enumerate(cells) if k > index and cell.source.startswith("## ")]
    section_end = min(headings, default=None)
    code_indices = [k for k, cell in enumerate(cells[:section_end]) if cell.cell_type == "code"]
    for k in sorted(code_indices, key=lambda k: abs(k - index) + 2.5 * (k > index)):
        text = f"{get_output_text(cells[k])} {cells[k].source}"
        yield [parse_number(match) for match in NUMBER.finditer(text)]


def is_supported(match, source_numbers, radius):
    scales = (1, 100) if match[3] else (1,)
    value, precision = parse_number(match), 10 ** count_decimals(match)
    for numbers in source_numbers:
        distances = [abs(x * scale - value) * precision for x in numbers for scale in scales]
        if distances and min(distances) < radius:
            return min(distances) < ROUNDING_TOLERANCE
    return False


def find_unsupported_in_cell(cells, index):
    cell = cells[index]
    given, pinned = cell.metadata.get("given", []), cell.metadata.get("pinned", [])
    for match in find_quotations(cell):
        text = match[0].rstrip("%")
        radius = ROUNDING_TOLERANCE if text in pinned else SEARCH_RADIUS
        source_numbers = iterate_source_numbers(cells, index)
        if text not in given and not is_supported(match, source_numbers, radius):
            yield match[0]
    quoted = [match[0].rstrip("%") for match in NUMBER.finditer(cell.source)]
    for listed in {*given, *pinned}:
        if quoted.count(listed) < [*given, *pinned].count(listed):
            yield f"{listed} is listed but not quoted"


def find_unsupported_quotations(cells):
    """Return the cell id and the text of each quotation that has no source."""
    return [
        (cell.id, text)
        for index, cell in enumerate(cells)
        if cell.cell_type == "markdown"
        for text in find_unsupported_in_cell(cells, index)
    ]


def find_undetected_mutations(cells):
    """Yield the quotations that still pass when 2 is added to their last digit."""
    for index, cell in enumerate(cells):
        original = cell.source
        for match in list(find_quotations(cell)) if cell.cell_type == "markdown" else []:
            decimals = count_decimals(match)
            mutation = f"{parse_number(match) + 2 / 10**decimals:,.{decimals}f}{match[3]}"
            cell.source = original[: match.start()] + mutation + original[match.end() :]
            if not list(find_unsupported_in_cell(cells, index)):
                yield cell.id, match[0]
        cell.source = original
