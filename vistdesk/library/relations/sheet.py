"""Read triples from a CSV or TSV file, as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from vistdesk.album.photo import readable_path
from vistdesk.method.bridge.knowledge import Triple
from vistdesk.story.limits import checked
from vistdesk.system.errors import VistdeskError
from vistdesk.system.plain_text import read_plain_text
from vistdesk.text.words import JOINT, naming_stems

_MAX_BYTES = 2_000_000
_MAX_CELL = 60
_COLUMNS = {
    "subject": ("subject", "head", "from", "source", "start"),
    "relation": ("relation", "predicate", "relationship", "verb"),
    "object": ("object", "tail", "to", "target", "end"),
}
_ADVICE = "Save it as CSV or TSV in UTF-8, with a subject, a relation and an object in each row."

_Row = tuple[int, list[str]]
"""The line that it starts on, and its cells."""


def read_sheet(path: Path) -> list[Triple]:
    """Without a header a row has three cells. With one, the columns may be in any order and others are ignored."""
    name = readable_path(path)
    rows = list(_rows(read_plain_text(path, name, _MAX_BYTES, _ADVICE), name))
    for i, (_, cells) in enumerate(rows):
        if all(_headed(cells)):
            rows = rows[i:]  # past a title
        if sum(map(bool, cells)) >= len(_COLUMNS):
            break
    if rows and all(named := _headed(rows[0][1])):
        headings = [_heading(cell) for cell in rows[0][1]]
        if twice := [word for word in named if headings.count(word) > 1]:
            raise VistdeskError(f"{name}, line {rows[0][0]}: two columns are headed “{twice[0]}”. Rename one.")
        columns, width = [headings.index(word) for word in named], len(headings)
        rows = [row for row in rows if row[1] != rows[0][1]]
    elif rows and _headed(rows[0][1])[1]:
        raise VistdeskError(f"{name}, line {rows[0][0]}: head the three columns with subject, relation and object.")
    else:
        first = min((next(i for i, cell in enumerate(cells) if cell) for _, cells in rows), default=0)
        columns, width = [first, first + 1, first + 2], first + 3
    if not rows:
        raise VistdeskError(f"{name}: it has no relations. Write one in each row, such as: road, lead to, beach")
    triples = []
    for line, cells in rows:
        try:
            triples.append(_triple(cells, columns, width))
        except VistdeskError as error:
            raise VistdeskError(f"{name}, line {line}: {error}") from error
    return triples


def _headed(cells: Sequence[str]) -> list[str]:
    """The heading of each of the three columns, or "" where it has none."""
    return [next((word for word in words if word in map(_heading, cells)), "") for words in _COLUMNS.values()]


def _heading(cell: str) -> str:
    return cell.lower().removesuffix("s")


def _rows(text: str, name: str) -> Iterator[_Row]:
    lines = io.StringIO(text, newline=None).readlines()
    lines[:1] = [re.sub(r'^"?sep=."?\s*$', "\n", line) for line in lines[:1]]  # Excel's hint
    unquoted = re.sub('"[^"]*"', "x", "".join(lines)).split("\n")
    delimiter = max("\t;,", key=lambda mark: sum(min(line.count(mark), 2) for line in unquoted))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if reader.line_num > line:  # a cell with a line break, or else a quotation mark without its pair
                list(csv.reader(lines[line - 1 : reader.line_num], reader.dialect, strict=True))
            if any(cells := [" ".join(cell.split()) for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise VistdeskError(f"{name}, line {line}: a quotation mark is never closed ({error}).") from error


def _triple(cells: Sequence[str], columns: Sequence[int], width: int) -> Triple:
    if any(cells[width:]):
        raise VistdeskError(
            "it has a cell too many. Put quotation marks round a cell that holds a comma or, if there are other "
            "columns, head the three with subject, relation and object."
        )
    parts = []
    for column, place in zip(_COLUMNS, columns, strict=True):
        parts.append(checked(column, "".join(cells[place : place + 1]).replace(JOINT, "-"), _MAX_CELL))
        if re.fullmatch(r"#(N/A|[A-Z/0]+[!?])", parts[-1]):
            raise VistdeskError(f"its {column} is the spreadsheet's error {parts[-1]}.")
        if not parts[-1]:
            raise VistdeskError(f"it has no {column}. A row is like this: road, lead to, beach")
        if column != "relation" and not any(map(str.isalnum, "".join(naming_stems(parts[-1])))):
            raise VistdeskError(f"its {column}, “{parts[-1]}”, names nothing that a photo could show.")
    return Triple(parts[0], parts[1], parts[2])
