"""Write small notebooks, and read the files of a site."""

import base64
import gzip
import json

import nbformat
from bs4 import BeautifulSoup


def write_notebook(path, *cells):
    nbformat.write(nbformat.v4.new_notebook(cells=list(cells)), path)


def parse_page(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def read_data(path):
    return json.loads(gzip.decompress(base64.b64decode(path.read_text().split('"')[1])))
