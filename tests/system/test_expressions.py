"""Portable expressions give the same values on every engine. WEIR_EXPRESSION_ROUNDS and WEIR_SEED widen the search."""

import json
import os
import random
import re
import subprocess
from decimal import Decimal

import pytest
import yaml
from conftest import ENGINES, ROOT, WEIR
from random_expressions import AGGREGATES, COLUMNS, FORMS, WINDOWS, fill, random_rows

SIGNATURES = ROOT / "technologies" / "standard" / "signatures"
GROUPS = {
    group: yaml.load((SIGNATURES / f"{group.lower()}.yaml").read_text(), yaml.BaseLoader)
    for group in ("Conditions", "Choices", "Numbers", "Text", "Dates", "Conversions", "Aggregates", "Windows")}
PER_MAPPING = 40
# Engines skip different parts of an expression whose result is settled, so not all of them meet such a value.
BAD_VALUE = re.compile("does not fit|out of range|overflow", re.IGNORECASE)


class Table:
    """Rows on one engine, over which mappings evaluate expressions."""

    def __init__(self, new_project, engine, rows):
        self.project = new_project(dw=engine)
        columns = {"n": "integer"} | {name: kind for name, (kind, _) in COLUMNS.items()}
        self.project.write("rows.jsonl", "\n".join(map(json.dumps, rows)))
        for schema, name in (("files", "rows"), ("dw", "t")):
            self.project.write(f"models/{schema}.yaml", {"schema": schema, "datastores": {name: {"columns": columns}}})
        self.project.weir("copy", "files.rows", "dw.t")
        self.results = 0

    def run(self, expressions, kind="expression"):
        """A list of values for each expression, or the message of the failure."""
        self.results += 1
        attributes = {f"e{i}": text for i, text in enumerate(expressions)}
        key = {"row_key": "n" if kind == "expression" else "count(*)"}
        self.project.write("mappings/m.yaml", {"components": {
            "t": {"source": "dw.t"},
            "x": {kind: "t", "attributes": key | attributes},
            "out": {"target": f"dw.result{self.results}", "from": "x", "integration": "replace"}}})
        done = self.project.weir("run", "m", status=None)
        if done.returncode:
            return done.stderr
        file = self.project.folder / f"result{self.results}.jsonl"
        self.project.weir("copy", f"dw.result{self.results}", file)
        rows = [json.loads(line, parse_float=str, parse_int=str) for line in file.read_bytes().splitlines()]
        rows.sort(key=lambda row: int(row["row_key"]))
        return [[row[name] for row in rows] for name in attributes]

    def evaluate(self, expressions, kind="expression"):
        """For each expression, its values or the message of its failure."""
        result = self.run(expressions, kind) if len(expressions) <= PER_MAPPING else ""
        if not isinstance(result, str):
            return result
        half = len(expressions) // 2
        return self.evaluate(expressions[:half], kind) + self.evaluate(expressions[half:], kind) if half else [result]


def as_number(value):
    """1.5 and 1.50 are one value of an unbounded decimal, and -0 is 0."""
    return Decimal(value) if isinstance(value, str) and re.fullmatch(r"-?\d+(\.\d+)?", value) else value


def differences(tables, expressions, kind):
    reference = tables["duckdb"].evaluate(expressions, kind)
    failed = {text: result for text, result in zip(expressions, reference) if isinstance(result, str)}
    yield from ((text, "duckdb", message) for text, message in failed.items() if not BAD_VALUE.search(message))
    expected = {text: values for text, values in zip(expressions, reference) if text not in failed}
    assert len(expected) > 0.8 * len(set(expressions))
    for engine in set(tables) - {"duckdb"}:
        for text, values in zip(expected, tables[engine].evaluate(list(expected), kind)):
            if isinstance(values, str):
                if not BAD_VALUE.search(values):
                    yield text, engine, values
                continue
            loose = "distinct" in text or "min(" in text or "max(" in text
            for row, (found, wanted) in enumerate(zip(values, expected[text], strict=True)):
                as_numbers = loose or "-0" in (found, wanted)
                if found != wanted and not (as_numbers and as_number(found) == as_number(wanted)):
                    yield text, engine, f"row {row}: {found!r}, not {wanted!r}"
                    break


def test_random_expressions_agree(new_project):
    rng = random.Random(int(os.environ.get("WEIR_SEED", 1)))
    rows = random_rows(rng, 24)
    tables = {engine: Table(new_project, engine, rows) for engine in ENGINES}
    scalars = [form for forms in FORMS.values() for form in forms]
    for turn in range(int(os.environ.get("WEIR_EXPRESSION_ROUNDS", 1))):
        for forms, kind in ((scalars, "expression"), (WINDOWS, "expression"), (AGGREGATES, "aggregate")):
            expressions = [fill(rng, form, 1 + turn % 2) for form in forms]
            found = [" ".join(difference) for difference in differences(tables, expressions, kind)]
            assert not found, "\n".join(found)


def test_windows_side_by_side(new_project):
    rows = random_rows(random.Random(1), 24)
    tables = {engine: Table(new_project, engine, rows) for engine in ("duckdb", "mysql")}
    windows = ["row_number() over (partition by i order by n)", "sum(k) over (partition by i)",
               "rank() over (partition by i order by price nulls first)", "sum(k) over ()", "rank() over (order by k)"]
    assert not list(differences(tables, windows, "expression"))


@pytest.fixture
def one_row(new_project, engine):
    row = dict.fromkeys(COLUMNS) | {"n": "0", "i": "0", "s": "abc", "big": "9223372036854775807", "v": "30/02/24"}
    return Table(new_project, engine, [row])


def test_documented_examples(one_row):
    for group, functions in GROUPS.items():
        examples = [function["example"] for function in functions.values() if "example" in function]
        kind = "aggregate" if group == "Aggregates" else "expression"
        results = one_row.evaluate([text for text, _ in examples], kind)
        found = [json.dumps(values[0]) if isinstance(values[0], bool) else values[0] for values in results]
        assert dict(zip((text for text, _ in examples), found)) == dict(examples)


@pytest.mark.parametrize("expression, message", [
    ("1 / i", "division by zero"), ("mod(1, i)", "division by zero"), ("cast(s as integer)", "fit integer"),
    ("to_number(s)", "fit decimal"), ("cast(s as varchar(2))", "fit varchar"), ("cast(big as integer)", "range|fit"),
    ("to_date(substr(v, 1, 6) || '2024', 'DD/MM/YYYY')", "not a date|out of range|Incorrect date"),
    ("big + 1", "(?i)range|overflow"), ("ln(i)", "logarithm")])
def test_bad_values_fail_everywhere(one_row, expression, message):
    assert re.search(message, one_row.run([expression]))


def test_guards_prevent_failures(one_row):
    guarded = ["case when i <> 0 then 1 / i end", "null / i", "case when s <> 'abc' then cast(s as integer) end"]
    assert one_row.run(guarded) == [[None]] * len(guarded)


@pytest.mark.parametrize("kind", ["postgresql", "mysql"])
def test_checks_and_conversions_on_servers(servers, kind):
    env = os.environ | {"WEIR_TEST_URL": servers.new_database(kind, "conversions")}
    subprocess.run([WEIR.parent / "tests" / "sql_values_test"], env=env, check=True, timeout=300)


def function_tables():
    def code(text):
        return "`" + text.replace("|", "\\|") + "`"

    lines = []
    for group, functions in GROUPS.items():
        lines += [f"### {group}", "", "| written as | meaning | example | gives |", "|---|---|---|---|"]
        for function in (function for function in functions.values() if "about" in function):
            aliases = function.get("also", [])
            aliases = ", ".join(map(code, [aliases] if isinstance(aliases, str) else aliases))
            about = function["about"] + (f" Also {aliases}." if aliases else "")
            lines.append(f"| {code(function['usage'])} | {about} | {' | '.join(map(code, function['example']))} |")
        lines.append("")
    return "\n".join(lines)


def test_docs_list_the_functions():
    """WEIR_UPDATE_DOCS=1 rewrites the list."""
    page = ROOT / "docs" / "expressions.md"
    text = page.read_text()
    current = text[:text.index("### " + next(iter(GROUPS)))] + function_tables()
    if os.environ.get("WEIR_UPDATE_DOCS"):
        page.write_text(current)
    assert page.read_text() == current
