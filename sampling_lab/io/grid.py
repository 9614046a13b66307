"""The unparsed rows of a text file or worksheet, and the limits on their size."""

from dataclasses import dataclass, field

type Cell = str | float  # stripped text, or a number from a workbook or DataFrame
type Row = tuple[Cell, ...]

MAX_BYTES = 10_000_000
MAX_UNPACKED_BYTES = 60_000_000
MAX_ROWS = 250_000
MAX_CELLS = 1_000_000


@dataclass
class Grid:
    """Rows in file order. Row numbers start at 1, as in a spreadsheet."""

    rows: list[Row]
    separator: str = ""  # empty for a workbook
    quotes_text: bool = False  # text is quoted and NA is not, as R's write.csv does
    hidden_rows: list[int] = field(default_factory=list)


class SizeLimitError(ValueError):
    """The input exceeds a documented limit."""

    def __init__(self, problem: str) -> None:
        super().__init__(f"{problem} Save a copy with only the rows and columns that you need.")


def check_byte_count(byte_count: int) -> None:
    if byte_count > MAX_BYTES:
        raise SizeLimitError(
            f"The file is {byte_count / 1e6:.1f} MB, past the limit of {MAX_BYTES / 1e6:.0f} MB."
        )


def check_shape(row_count: int = 0, cell_count: int = 0) -> None:
    """Raise if either count, which excludes the header, exceeds its limit."""
    if row_count > MAX_ROWS or cell_count > MAX_CELLS:
        raise SizeLimitError(
            f"The table is past the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells."
        )
