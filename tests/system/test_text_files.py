"""Delimited, fixed-width and JSON files, against Python's own readers and writers. WEIR_SEEDS=N tries more seeds."""

import csv
import datetime
import gzip
import io
import json
import os
import random
import resource
import subprocess
import zlib
from decimal import Decimal

import pytest

SEEDS = range(int(os.environ.get("WEIR_SEEDS", 2)))
PIECES = ['"', '""', ",", ";", "\t", "|", "\n", "\r\n", " ", "\\", "é", "😀", "{", "}]", "x" * 61, "word"]
COLUMNS = ["id", "note", "amount", "day", "more"]


def some_rows(seed, count=5000):
    """More than one chunk of rows, with quotes and line breaks at every offset of a block."""
    chance = random.Random(seed)

    def text():
        return "n" + "".join(chance.choices(PIECES, k=chance.randrange(6)))

    def maybe(value):
        return None if chance.random() < 0.1 else value

    return [
        [str(i), maybe(text()), maybe(str(Decimal(chance.randrange(-10**17, 10**17)).scaleb(-3))),
         maybe(datetime.date.fromordinal(chance.randrange(1, 3652060)).isoformat()), text()]
        for i in range(count)
    ]


def as_delimited(rows, **dialect):
    out = io.StringIO(newline="")
    csv.writer(out, **dialect).writerows([COLUMNS, *rows])
    return out.getvalue()


def rows_of(project, name):
    return [list(record.values()) for record in project.records("files", f"select * from {name}")]


def model(project, name, **datastore):
    project.write("models/files.yaml", {"schema": "files", "datastores": {name: datastore}})


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name, encoding, dialect", [
    ("t.csv", "utf-8", {"lineterminator": "\n"}),
    ("t.csv.gz", "utf-8-sig", {"delimiter": ";"}),
    ("t.txt", "utf-16", {"delimiter": "\t"}),
    ("t.tsv", "utf-32", {"delimiter": "|"}),
])
def test_delimited_files_are_read_as_written(new_project, seed, name, encoding, dialect):
    project, rows = new_project(), some_rows(seed)
    if dialect.get("delimiter") == ";":
        rows[-1][2] = "1234.500"
    data = as_delimited(rows, **dialect).encode(encoding)
    project.write(name, gzip.compress(data[:999], 1) + gzip.compress(data[999:], 1) if name.endswith("gz") else data)
    assert rows_of(project, "t") == rows
    last_line = as_delimited(rows[:-1], **dialect).count("\n") + 1
    assert project.sql("files", "select max(_line), max(_file) from t") == [[str(last_line), name]]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("indent", [None, 2])
def test_json_arrays_are_read_as_written(new_project, seed, indent):
    project, rows = new_project(), some_rows(seed)
    records = [dict(zip(COLUMNS, rows[0]))] + [{k: v for k, v in zip(COLUMNS, row) if v} for row in rows[1:]]
    project.write("t.json", json.dumps(records, indent=indent, ensure_ascii=bool(indent)))
    assert rows_of(project, "t") == rows


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("extension", ["csv", "tsv.gz", "json", "jsonl.gz"])
def test_written_files_are_read_by_others(new_project, seed, extension):
    project, rows = new_project(), some_rows(seed)
    project.write("t.csv", as_delimited(rows))
    project.weir("copy", "t.csv", f"out.{extension}")
    project.weir("copy", "t.csv", f"out.{extension}", "--integration", "append")
    data = (project.folder / f"out.{extension}").read_bytes()
    text = (zlib.decompress(data, 31) if extension.endswith("gz") else data).decode()
    if "json" in extension:
        text = text if extension == "json" else "[" + ",".join(text.split("\n")[:-1]) + "]"
        got = [list(record.values()) for record in json.loads(text, parse_float=str, parse_int=str)]
    else:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter="," if extension == "csv" else "\t")
        got = [[value or None for value in row] for row in reader][1:]
    assert got == rows * 2
    assert rows_of(project, "out") == rows * 2


def test_the_last_row_decides_the_spelling(new_project):
    project = new_project(dw="duckdb")
    project.write("t.csv", "n;day\n" + "1.234;01/02/2024\n" * 50000 + "0,5;01/13/2024\n")
    project.weir("sql", "dw", "create table t (n decimal(12,3), day date)")
    project.weir("copy", "files.t", "dw.t", "--integration", "append")
    expected = [["61700000.500", "2024-01-02"]]
    assert project.sql("dw", "select sum(n), min(day) from t") == expected
    assert project.sql("files", "select sum(n)::decimal(12,3), min(day) from t") == expected


def test_files_of_a_glob_keep_their_own_layouts(new_project):
    project = new_project()
    project.write("p1.csv", "id,n,day\n1,2.5,13/01/2024\n")
    project.write("p2.csv", "Title\n\nDAY;N;ID\n02/01/2024;1.000,25;2\n")
    model(project, "p", file="p*.csv")
    assert rows_of(project, "p") == [["1", "2.50", "2024-01-13"], ["2", "1000.25", "2024-01-02"]]
    project.write("p3.csv", "id,n,day,extra\n3,1,,x\n")
    assert "p3.csv:1: the header has a column extra" in project.weir("sql", "files", "from p", status=1).stderr


def test_blank_lines_of_one_column_across_chunks(new_project):
    project = new_project()
    project.write("t.csv", "n\n1\n" + "\n" * 100000 + "2\n" + "\n" * 100000)
    assert project.sql("files", "select count(*), sum(n) from t") == [["100002", "3"]]


def write_bomb(path):
    path.write_bytes(gzip.compress(b"a,b\n") + gzip.compress(b"x" * (1 << 20) + b",y\n") * 4000)


BAD_FILES = {
    "t.csv:3: the record that starts here is longer than 64 MB":
        ("t.csv", lambda path: path.write_bytes(b'a,b\n1,2\n3,"' + b"x,y\n" * (17 << 20))),
    "t.csv:1: there are more than 16384 columns": ("t.csv", lambda path: path.write_bytes(b"a," * (5 << 20) + b"\n")),
    "t.csv.gz: the file expands to more than 500 times": ("t.csv.gz", write_bomb),
    "t.csv.gz: the compressed file is cut short":
        ("t.csv.gz", lambda path: path.write_bytes(gzip.compress(as_delimited(some_rows(0)).encode(), 1)[:-20])),
    "t.json:1: not JSON: values are nested more than 500 deep":
        ("t.json", lambda path: path.write_bytes(b'[{"a":' + b"[" * 1000000)),
    "t.jsonl: the records have more than 16384 different keys":
        ("t.jsonl", lambda path: path.write_text("".join(f'{{"k{i}":1}}\n' for i in range(100000)))),
    "t.csv:1: the file is not text": ("t.csv", lambda path: path.write_bytes("a,b\n1,2\n".encode("utf-16-le"))),
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_bad_files_are_refused_within_limits(new_project, message):
    project = new_project()
    name, write = BAD_FILES[message]
    write(project.folder / name)
    project.write("out.csv", "a,b\nold,rows\n")

    def cap():
        # AddressSanitizer reserves terabytes, and is several times slower.
        if b"__asan_init" not in program:
            resource.setrlimit(resource.RLIMIT_DATA, (400 << 20,) * 2)
            resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    program = project.program.read_bytes()
    done = subprocess.run([project.program, "copy", name, "out.csv", "--integration", "replace"], cwd=project.folder,
                          preexec_fn=cap, capture_output=True, text=True, timeout=600, check=False)
    (project.folder / name).unlink()
    assert done.returncode in (1, 2) and message in done.stderr, done.stderr
    assert (project.folder / "out.csv").read_text() == "a,b\nold,rows\n"
    assert not list(project.folder.glob(".weir-*"))
