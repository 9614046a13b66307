"""Build xlsx files for tests."""

import io
import zipfile

import openpyxl


def create_workbook(**sheets):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(file)
    return file.getvalue()


def replace_xml(content, old, new):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as original,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        for name in original.namelist():
            copy.writestr(name, original.read(name).replace(old, new))
    return file.getvalue()
