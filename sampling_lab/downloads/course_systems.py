"""Identify students from the file names that each course system writes."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

import yaml

from sampling_lab.downloads.entries import Entry

# name_LATE_user_upload_file, or LATE_anon_code_upload_file when grading is anonymous.
_CANVAS = re.compile(
    r"(?:(?P<name>\S*?)_)??(?:LATE_)?(?P<id>anon_[^\W_]+|(?<=_)[1-9]\d*)_(?P<upload>[1-9]\d\d+)_"
)
# Name_participant_assignsubmission_file, as a directory or as the start of a file's name.
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext)")
# Assignment_user_attempt_date_file, beside the receipt Assignment_user_attempt_date.txt.
_BLACKBOARD = re.compile(r"(?P<stem>.+?_.+?)_attempt_\d{4}(?:-\d\d)+(?P<receipt>\.txt$)?")
_BLACKBOARD_RECEIPT = re.compile(r"Name: *(?P<name>.*?) *\((?P<id>[^()]+)\)")
# user-assignment - Name - date, once for each submission.
_BRIGHTSPACE = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- ")
_GRADESCOPE_METADATA = "submission_metadata.yml"


class Student(NamedTuple):
    """`id` is the one that `layout`, a course system or a rule for plain files, provides."""

    name: str
    id: str
    layout: str


# The owners of each recognised path. A course system's own index or receipt may have none.
type Owners = dict[str, list[Student]]


def _match_entries(pattern: re.Pattern[str], entries: Sequence[Entry]) -> dict[str, re.Match[str]]:
    """Return, by path, the match of the outermost part of each path that fits `pattern`."""
    matches = (
        (entry.path, next(filter(None, map(pattern.match, entry.path.split("/"))), None))
        for entry in entries
    )
    return {path: match for path, match in matches if match}


def _find_moodle_owners(entries: Sequence[Entry]) -> Owners:
    matches = _match_entries(_MOODLE, entries).items()
    return {path: [Student(match["name"], match["id"] or "", "Moodle")] for path, match in matches}


def _find_brightspace_owners(entries: Sequence[Entry]) -> Owners:
    matches = _match_entries(_BRIGHTSPACE, entries).items()
    owners = {path: [Student(match["name"], match["id"], "Brightspace")] for path, match in matches}
    indexes = {path.partition(match.string)[0] + "index.html" for path, match in matches}
    return {path: [] for path in indexes} | owners


def _find_blackboard_owners(entries: Sequence[Entry]) -> Owners:
    matches, students = _match_entries(_BLACKBOARD, entries), {}
    stems = {match["stem"] for match in matches.values()}
    # The assignment's title and the user name may both contain underscores.
    columns = zip(*(stem.split("_")[:-1] for stem in stems), strict=False)
    title = "_".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))
    for stem in stems:
        user = stem.removeprefix(f"{title}_") if title else stem.rpartition("_")[2]
        students[stem] = Student(user, user, "Blackboard")
    for entry in entries:
        if (match := matches.get(entry.path)) and match["receipt"]:
            text = entry.read_bytes().decode(errors="replace")
            if (receipt := _BLACKBOARD_RECEIPT.search(text)) and match["stem"].endswith(
                receipt["id"]
            ):
                students[match["stem"]] = Student(receipt["name"], receipt["id"], "Blackboard")
    return {path: [students[match["stem"]]] for path, match in matches.items()}


def _find_gradescope_owners(entries: Sequence[Entry]) -> Owners:
    submitters: Owners = {}  # by directory
    owners: Owners = {}
    for entry in entries:
        directory, name = posixpath.split(entry.path)
        if name == _GRADESCOPE_METADATA:
            owners[entry.path] = []
            for key, students in _read_gradescope_metadata(entry).items():
                submitters[posixpath.join(directory, key)] = students
    for entry in entries:
        parts = entry.path.split("/")
        parents = ("/".join(parts[:count]) for count in range(1, len(parts)))
        if students := next(filter(None, map(submitters.get, parents)), []):
            owners[entry.path] = students
    return owners


def _read_gradescope_metadata(entry: Entry) -> Owners:
    try:
        metadata = yaml.load(entry.read_bytes(), yaml.BaseLoader)  # every value stays text
        return {
            key: [
                Student(str(x[":name"]), str(x.get(":sid") or x.get(":email", "")), "Gradescope")
                for x in submission[":submitters"]
            ]
            for key, submission in metadata.items()
        }
    except yaml.YAMLError, ValueError, TypeError, KeyError, AttributeError:
        raise ValueError(
            f"{entry.path} does not list each submission's :submitters:. Export it again, or pass "
            "--students directories to use the directories' names."
        ) from None


def _find_canvas_owners(entries: Sequence[Entry]) -> Owners:
    """A name such as hw_3_2027_final fits the pattern too, so check the names together."""
    matches = _match_entries(_CANVAS, entries)
    owners = {
        path: [Student(x["name"] or x["id"], x["id"], "Canvas")] for path, x in matches.items()
    }
    students_by_directory = defaultdict(set)
    for path, match in matches.items():
        students_by_directory[path.partition(match.string)[0]].update(owners[path])
    for students in students_by_directory.values():
        if len({x.name for x in students}) > 1 and len({x.id for x in students}) > 1:
            return owners
    uploads = {match.string: match["upload"] for match in matches.values()}
    has_unique_uploads = len(set(uploads.values())) == len(uploads)
    return owners if len(students_by_directory) == 1 and has_unique_uploads else {}


# Canvas is last, because its pattern is the least distinctive.
FINDERS: list[Callable[[Sequence[Entry]], Owners]] = [
    _find_gradescope_owners,
    _find_moodle_owners,
    _find_blackboard_owners,
    _find_brightspace_owners,
    _find_canvas_owners,
]
