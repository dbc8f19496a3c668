"""The rows of a JSON, JSON Lines, CSV, TSV or Parquet file, and the lists kept in their cells."""

import csv
import json
import re
from ast import literal_eval
from collections.abc import Iterator
from io import StringIO
from pathlib import Path
from typing import Any

import chardet

from videoseek.errors import BadInputError
from videoseek.media import limits

Row = dict[str, Any]

_MOST_BYTES = 500 * 10**6
_SPACE = re.compile(r"\s*")
_QUOTED = re.compile(r"'(?:[^'\\]|\\.)*'|\"(?:[^\"\\]|\\.)*\"")


def read_rows(path: Path) -> list[Row]:
    limits.check_file(path, "question", _MOST_BYTES)
    try:
        rows = _parquet(path) if path.suffix.lower() == ".parquet" else _text(path)
    except (ValueError, RecursionError, csv.Error) as error:
        raise BadInputError(f"{path.name} cannot be read ({error}); correct that.") from None
    if not all(isinstance(row, dict) for row in rows):
        raise BadInputError(f"{path.name} holds rows without fields; write each as an object.")
    return rows


def structured(cell: Any) -> Any:
    """A table holds a list or a mapping as text, spelled as JSON, Python or NumPy spells it."""
    if not isinstance(cell, str) or not cell.startswith(("[", "{")):
        return cell
    try:
        return json.loads(cell)
    except ValueError:
        # NumPy puts no commas between strings, and Python would join them into one.
        if cell.startswith("[") and not _QUOTED.sub("", cell).strip("[], \r\n"):
            return [literal_eval(item) for item in _QUOTED.findall(cell)]
        return literal_eval(cell)


def _text(path: Path) -> list[Any]:
    text = path.read_text(chardet.detect(path.read_bytes(), max_bytes=_MOST_BYTES)["encoding"])
    return list(_json(text) if text.lstrip().startswith(("[", "{")) else _table(text.lstrip("\n")))


def _json(text: str) -> Iterator[Any]:
    decoder, end = json.JSONDecoder(), 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        value, end = decoder.raw_decode(text, space.end())
        yield from value if isinstance(value, list) else [value]


def _table(text: str) -> Iterator[Row]:
    delimiter = max(",\t;", key=text.partition("\n")[0].count)
    lines = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)
    names = [name.strip() for name in next(lines, [])]
    for line in lines:
        cells = [cell.strip() or None for cell in line]
        if any(cells[len(names) :]):
            raise ValueError(f"line {lines.line_num} has more cells than the first has names")
        if any(cells):
            yield dict.fromkeys(names) | dict(zip(names, cells, strict=False))


def _parquet(path: Path) -> list[Any]:
    from arro3.io import read_parquet

    # The library panics on a file without its closing mark, as a cut-off download is.
    if not path.read_bytes()[4:].endswith(b"PAR1"):
        raise ValueError("it is no whole Parquet file")
    try:
        return [row for rows in read_parquet(path) for row in rows.to_struct_array().to_pylist()]
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # Its panics are no Exception.
        raise ValueError("it is a damaged Parquet file") from error
