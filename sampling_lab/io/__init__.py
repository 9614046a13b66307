"""Read tables from CSV, TSV and xlsx files, pasted text and DataFrames."""

from sampling_lab.io.grid import MAX_BYTES, check_byte_count
from sampling_lab.io.settings import AmbiguousTableError, ReadOptions

__all__ = ["MAX_BYTES", "AmbiguousTableError", "ReadOptions", "check_byte_count"]
