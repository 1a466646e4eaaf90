"""Every portable type, with its extremes, NULLs and awkward text, comes through every pair of engines unchanged.

WEIR_TEST_SEED picks other values, and WEIR_TEST_ROWS more of them.
"""

import json
import math
import os
import random
import re
import struct
import uuid
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal

import pytest
from conftest import ENGINES

SEED = int(os.environ.get("WEIR_TEST_SEED", "1"))
ROWS = int(os.environ.get("WEIR_TEST_ROWS", "300"))
FIELD = re.compile(r'(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n)')
AWKWARD = [
    "", " ", "trailing  ", "  leading", "NULL", "\\N", "\\.", "\\", "\\\\n", "a\tb", "a\nb", "a\r\nb", "\r", '"', "'",
    "a,b", "007", "1e3", "true", "2024-01-01", "%s", "?", ":x", "#y", "<%=1%>", "); drop table t; --", "\x01\x1a\x7f",
    "é", "e\u0301", "ß", "\u00a0", "\ufeff", "\u2028", "日本語", "😀", "\U0010ffff", "a\0b",
]
LAST_MICROSECOND = (datetime.max - datetime.min) // timedelta(microseconds=1)


def some_text(rng, most):
    return "".join(rng.choice(AWKWARD) for _ in range(rng.randrange(8)))[:most]


def some_moment(rng):
    return datetime.min + timedelta(microseconds=rng.randrange(LAST_MICROSECOND))


def as_real(number):
    return struct.unpack("f", struct.pack("f", float(number)))[0]


def as_utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=timezone.utc)


def whole(bits):
    top = 2 ** (bits - 1)
    return [-top, top - 1, 0, -1], lambda rng: rng.randrange(-top, top) >> rng.randrange(bits), int


def decimal(size, scale):
    def scaled(digits):
        return Decimal(f"{digits}e-{scale}")

    top = 10 ** size - 1
    edges = [scaled(digits) for digits in (top, -top, 0, 1, -1, 10 ** (size - 1))]
    return edges, lambda rng: scaled(rng.randint(-top, top) // 10 ** rng.randrange(size)), Decimal


def floats(code, read, *edges):
    def pick(rng):
        return struct.unpack(code, rng.randbytes(struct.calcsize(code)))[0]

    return [read(edge) for edge in (*edges, 0, 0.1, -1 / 3, 1e15, math.inf, -math.inf, math.nan)], pick, read


# For each type: its edge values, a maker of random ones, and how to read its text.
TYPES = {
    "boolean": ([True, False], lambda rng: rng.random() < 0.5, lambda text: {"t": True, "1": True}.get(text[0], False)),
    "smallint": whole(16),
    "integer": whole(32),
    "bigint": whole(64),
    **{f"decimal({size},{scale})": decimal(size, scale)
       for size, scale in ((1, 0), (4, 4), (15, 2), (18, 5), (19, 0), (38, 0), (38, 37), (65, 30), (80, 40))},
    "real": floats("f", as_real, 3.4028234663852886e38, -3.4028234663852886e38, 1e-45, 7.038531e-26, 16777216),
    "double": floats("d", float, 1.7976931348623157e308, -1.7976931348623157e308, 5e-324, 2.2250738585072014e-308),
    "varchar(5)": (["12345", "😀" * 5, "abc  "], lambda rng: some_text(rng, 5), str),
    "text": (AWKWARD + ["long é\n" * 20000], lambda rng: some_text(rng, 99), str),
    "blob": ([b"", b"\0", b"\\N", b"\xe6\t\n", bytes(range(256)) * 300], lambda rng: rng.randbytes(rng.randrange(40)),
             lambda text: bytes.fromhex(text.removeprefix("\\x"))),
    "date": ([date.min, date.max, date(1582, 10, 10), date(1969, 12, 31), date(2000, 2, 29)],
             lambda rng: some_moment(rng).date(), date.fromisoformat),
    "time": ([time.min, time.max, time(12)], lambda rng: some_moment(rng).time(), time.fromisoformat),
    "timestamp": ([datetime.min, datetime.max, datetime(1969, 12, 31, 23, 59, 59, 999999),
                   datetime(2024, 3, 31, 2, 30)], some_moment, datetime.fromisoformat),
    "timestamptz": ([as_utc(str(datetime.min)), as_utc(str(datetime.max)), as_utc("2038-01-19 03:14:08")],
                    lambda rng: some_moment(rng).replace(tzinfo=timezone.utc), as_utc),
    "uuid": ([uuid.UUID(int=0), uuid.UUID(int=2 ** 128 - 1), uuid.UUID(int=2 ** 127)],
             lambda rng: uuid.UUID(int=rng.getrandbits(128)), uuid.UUID),
    "json": (["null", "1.50", '""', '{"b": 1,  "a": [1e400, "\\u0000"], "b": 2}', "12345678901234567890123"],
             lambda rng: json.dumps({some_text(rng, 9): [some_text(rng, 9)]}, ensure_ascii=False), str),
}
COLUMNS = {f"c{number}": kind for number, kind in enumerate(TYPES)}


def storable(value, engines):
    if isinstance(value, str):
        return "\0" not in value or "postgresql" not in engines
    if isinstance(value, float) and not math.isfinite(value):
        return "mysql" not in engines and (math.isinf(value) or "sqlite" not in engines)
    return True


def make_rows(engines):
    rng = random.Random(SEED)
    columns = []
    for edges, pick, _ in TYPES.values():
        values = [None, *edges] + [None if rng.random() < 0.1 else pick(rng) for _ in range(ROWS)]
        columns.append([value if storable(value, engines) else None for value in values[:ROWS]])
    return list(zip(*columns))


def spelled(value):
    if value is None:
        return ""
    if isinstance(value, bytes):
        return f"\\x{value.hex()}"
    text = f"{value:f}" if isinstance(value, Decimal) else str(value)
    text = text.replace("inf", "Infinity").replace("nan", "NaN") if isinstance(value, float) else text
    return '"' + text.replace('"', '""') + '"'


def write_origin(project, rows, columns):
    lines = [",".join(["id", *columns])] + [",".join([str(n), *map(spelled, row)]) for n, row in enumerate(rows)]
    project.write("origin.csv", "\n".join(lines) + "\n")
    model = {"file": "origin.csv", "columns": {"id": "integer"} | columns}
    project.write("models/files.yaml", {"schema": "files", "datastores": {"origin": model}})


def parse_csv(text):
    """The rows by their first field, with None for an empty field without quotes."""
    rows = [[]]
    for field in FIELD.finditer(text):
        quoted, plain, end = field.groups()
        rows[-1].append(plain or None if quoted is None else quoted.replace('""', '"'))
        if end != ",":
            rows.append([])
    return [row[1:] for row in sorted(rows[1:-1], key=lambda row: int(row[0]))]


def assert_same(text, rows, kinds):
    found = parse_csv(text)
    assert len(found) == len(rows)
    for got, wanted in zip(found, rows):
        for kind, field, value in zip(kinds, got, wanted, strict=True):
            read = None if field is None else TYPES[kind][2](field)
            assert read == value or (read != read and value != value), f"{kind}: {value!r:.80} became {field!r:.80}"


@pytest.mark.parametrize("target", ENGINES)
@pytest.mark.parametrize("source", ENGINES)
def test_values_come_back_unchanged(new_project, source, target):
    project = new_project(a=source, b=target)
    rows = make_rows({source, target})
    write_origin(project, rows, COLUMNS)
    # Into a new table, across servers, within one server, and over existing rows.
    project.weir("copy", "files.origin", "a.one", "--key", "id")
    project.weir("copy", "a.one", "b.two")
    project.weir("copy", "b.two", "b.three")
    again = json.loads(project.weir("copy", "a.one", "b.three", "--integration", "incremental", "--json").stdout)
    assert (again["inserted"], again["updated"], again["rejected"]) == (0, 0, 0)
    project.weir("copy", "b.three", "back.csv")
    assert_same((project.folder / "back.csv").read_bytes().decode(), rows, TYPES)


def test_the_engine_itself_shows_the_same_values(new_project, engine):
    """A fault that writing and reading share would survive a round trip."""
    project = new_project(a=engine)
    rows = make_rows({engine})
    write_origin(project, rows, COLUMNS)
    project.weir("copy", "files.origin", "a.one")
    as_text = "cast({} as char)" if engine == "mysql" else "cast({} as text)"
    special = {"blob": "encode({}, 'hex')" if engine == "postgresql" else "hex({})"}
    if engine in ("mysql", "sqlite"):  # They print too few digits.
        special |= {"real": "{} + 0e0", "double": "{}"}
    if engine == "sqlite":
        special["blob"] = "case when {0} is not null then hex({0}) end"
    shown = ", ".join(special.get(kind, as_text).format(name) for name, kind in COLUMNS.items())
    assert_same(project.weir("sql", "a", f"select id, {shown} from one").stdout, rows, TYPES)


def test_what_an_engine_cannot_store_is_rejected(new_project, engine):
    project = new_project(a=engine)
    rows = [("a\0b", 1.0), ("a", math.nan), ("a", math.inf), ("a", 2.0)]
    write_origin(project, rows, {"words": "text", "amount": "double"})
    summary = json.loads(project.weir("copy", "files.origin", "a.one", "--max-errors", "3", "--json").stdout)
    kept = [row for row in rows if all(storable(value, {engine}) for value in row)]
    assert (summary["inserted"], summary["rejected"]) == (len(kept), len(rows) - len(kept))
    assert_same(project.weir("sql", "a", "select id, words, amount from one").stdout, kept, ["text", "double"])
