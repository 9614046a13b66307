"""Rank the sections for every word in the book, so that the page only looks up and adds scores."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from typing import TypedDict
from urllib.parse import quote

from sampling_lab.site.chapter import Chapter

TITLE_WEIGHT = 8


class SearchEntry(TypedDict):
    url: str
    title: str
    chapter: str
    text: str


class SearchIndex(TypedDict):
    entries: list[SearchEntry]
    words: dict[str, list[tuple[int, float]]]  # (entry index, score) for each matching entry


def build_search_index(chapters: Sequence[Chapter]) -> SearchIndex:
    """Score with SQLite's FTS5, which provides the Porter stemmer and BM25."""
    entries = [
        SearchEntry(
            url=f"{chapter.url}#{quote(section.anchor)}",
            title=section.title,
            chapter="Glossary" if section.anchor in chapter.definitions else chapter.title,
            text=section.text,
        )
        for chapter in chapters
        for section in chapter.sections
    ]
    rows = [(index, entry["title"], entry["text"]) for index, entry in enumerate(entries)]
    with closing(sqlite3.connect(":memory:")) as database:
        for table, tokenizer in [("forms", "unicode61"), ("stems", "porter unicode61")]:
            database.execute(
                f"CREATE VIRTUAL TABLE {table} USING fts5(a, b, tokenize='{tokenizer}')"
            )
            database.executemany(f"INSERT INTO {table}(rowid, a, b) VALUES (?, ?, ?)", rows)
        database.execute("CREATE VIRTUAL TABLE vocabulary USING fts5vocab(forms, row)")
        query = f"SELECT rowid, round(-bm25(stems, {TITLE_WEIGHT}, 1), 1) FROM stems(?)"
        words = {
            word: database.execute(query, [f'"{word}"']).fetchall()
            for (word,) in database.execute("SELECT term FROM vocabulary").fetchall()
        }
    return SearchIndex(entries=entries, words=words)
