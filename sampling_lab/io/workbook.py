"""Read an xlsx workbook with python-calamine."""

import io
import posixpath
import zipfile
import zlib
from array import array
from collections.abc import Sequence
from functools import cache
from xml.etree import ElementTree
from xml.parsers import expat

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from sampling_lab.io.cells import UNSAVED_FORMULA, as_cell
from sampling_lab.io.grid import MAX_UNPACKED_BYTES, Grid, Row, SizeLimitError, check_shape

_FORMAT_ERRORS = (
    *(CalamineError, ElementTree.ParseError, expat.ExpatError),
    *(zipfile.BadZipFile, zlib.error, EOFError, KeyError),
)


def parse_workbook(content: bytes) -> dict[str, Grid]:
    """Return each visible, non-empty worksheet by name."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                limit = f"{MAX_UNPACKED_BYTES / 1e6:.0f} MB unpacked"
                raise SizeLimitError(f"The workbook is past the limit of {limit}.")
            paths = _find_visible_sheets(archive)
            scans = {name: _SheetScan(archive.read(path)) for name, path in paths.items()}
        check_shape(cell_count=sum(scan.cell_count for scan in scans.values()))
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            return {
                name: _create_grid(workbook.get_sheet_by_name(name, load_merged_cells=False), scan)
                for name, scan in scans.items()
                if scan.row_count
            }
    except _FORMAT_ERRORS as error:
        raise ValueError("This is not a readable xlsx file. Save it as xlsx or CSV.") from error


def _find_visible_sheets(archive: zipfile.ZipFile) -> dict[str, str]:
    """Map the name of each visible sheet to its path in `archive`."""
    relationships = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {element.attrib["Id"]: element.attrib["Target"] for element in relationships}
    return {
        sheet.attrib["name"]: posixpath.join("/xl", targets[value]).lstrip("/")
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")
        for attribute, value in sheet.items()
        if attribute.endswith("}id") and sheet.get("state", "visible") == "visible"
    }


class _SheetScan:
    """The extent, hidden rows and formula cells of a worksheet, from one pass over its XML.

    calamine reports neither of the last two. It also allocates the whole rectangle around the
    cells, so the extent must be checked before it runs.
    """

    def __init__(self, xml: bytes) -> None:
        self.row_count = self.column_count = self._row = self._column = 0
        self.hidden_rows: list[int] = []
        self.formula_rows, self.formula_columns = array("l"), array("l")
        self._cell_type = ""
        check_shape(xml.count(b"</c></row>") - 1, xml.count(b"</c>") - 16_384)  # without parsing
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._handle_element
        parser.Parse(xml, True)

    @property
    def cell_count(self) -> int:
        return (self.row_count - 1) * self.column_count

    def _handle_element(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2] if tag != "xm:f" else ""  # xm:f is in a validation rule
        if tag == "c":
            letters = attributes.get("r", "").rstrip("0123456789")
            self._column = _parse_column_letters(letters) or self._column + 1
            self._cell_type = attributes.get("t", "")
        elif tag in ("v", "is", "f"):
            if self._row > self.row_count or self._column > self.column_count:
                self.row_count = max(self._row, self.row_count)
                self.column_count = max(self._column, self.column_count)
                check_shape(self.row_count - 1, self.cell_count)
            if tag == "f" and self._cell_type != "str":  # a text result may be empty
                self.formula_rows.append(self._row)
                self.formula_columns.append(self._column)
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
            if attributes.get("hidden") in ("1", "true"):
                self.hidden_rows.append(self._row)


@cache
def _parse_column_letters(letters: str) -> int:
    """Convert 'A' to 1 and 'AA' to 27."""
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _create_grid(sheet: CalamineSheet, scan: _SheetScan) -> Grid:
    rows: list[Row] = [("",) * scan.column_count] * scan.row_count
    sheet_rows: Sequence[Sequence[object]] = sheet.to_python(
        skip_empty_area=False, preserve_errors=True
    )
    for index, values in enumerate(sheet_rows):
        cells = [value.value if type(value) is CellError else as_cell(value) for value in values]
        rows[index] = (*cells, *rows[index][len(cells) :])
    for number, column in zip(scan.formula_rows, scan.formula_columns, strict=True):
        row = rows[number - 1]
        if row[column - 1] == "":
            rows[number - 1] = (*row[: column - 1], UNSAVED_FORMULA, *row[column:])
    return Grid(rows, hidden_rows=scan.hidden_rows)
