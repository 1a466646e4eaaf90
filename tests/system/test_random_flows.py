"""Random flows give the same rows on one engine alone, scattered over all four and a file, and in plain Python.

WEIR_FLOWS sets how many are tried, and WEIR_FIRST_SEED where the seeds start.
"""

import json
import os
import random
from collections import Counter
from datetime import date
from decimal import Decimal

import pytest
from flows.components import Flow
from flows.expressions import VALUES, literal_text
from servers import ENGINES

FLOWS_A_ROUND = 25
FIRST_SEED = int(os.environ.get("WEIR_FIRST_SEED", 0))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("WEIR_FLOWS", 100)) // FLOWS_A_ROUND)
COLUMNS = {"id": "int", "k": "int", "s": "text", "m": "decimal", "d": "date"}
TYPES = {"int": "integer", "text": "varchar(10)", "decimal": "decimal(8,2)", "date": "date"}
READERS = {"int": int, "text": str, "decimal": Decimal, "date": date.fromisoformat}


def draw_tables(draw):
    def row(key):
        """Never all NULL, which in a file would be a line of delimiters."""
        kinds = list(COLUMNS.values())[1:]
        values = [key] + [None if draw.random() < 0.2 else draw.choice(VALUES[kind]) for kind in kinds]
        return values if set(values) != {None} else row(key)
    repeating = [row(draw.choice([None, 1, 2, 3])) for _ in range(7)]
    return {"keyed": (COLUMNS, [row(key) for key in range(6)]), "loose": (COLUMNS, repeating + repeating[:2])}


def create_tables(project, tables):
    """With each server's own defaults, so that MariaDB's columns compare text without case."""
    for name, (columns, rows) in tables.items():
        definition = ", ".join(f"{column} {TYPES[kind]}" for column, kind in columns.items())
        key = ", primary key (id)" * (name == "keyed")
        values = ", ".join(f"({', '.join(map(literal_text, row))})" for row in rows).replace("date '", "'")
        for schema in ENGINES:
            project.sql(schema, f"create table {name} ({definition}{key}); insert into {name} values {values}")
        lines = [",".join("" if value is None else f'"{value}"' for value in row) for row in rows]
        project.write(f"{name}.csv", "\n".join([",".join(columns), *lines, ""]))
    typed = {column: TYPES[kind] for column, kind in COLUMNS.items()}
    datastores = {name: {"file": f"{name}.csv", "columns": typed} for name in tables}
    project.write("models/files.yaml", {"schema": "files", "datastores": datastores})


def add_target(flow, stream, table):
    names = flow.random.sample(list(stream.columns), flow.random.randint(1, min(4, len(stream.columns))))
    schema = flow.random.choice(ENGINES)
    flow.add({"target": f"{schema}.{table}", "from": stream.name, "integration": "append", "on_new_column": "ignore",
              "attributes": {f"v{i}": name for i, name in enumerate(names)}})
    return schema, [stream.columns[name] for name in names], Counter(tuple(map(row.get, names)) for row in stream.rows)


def alone(components, engine):
    """The same flow with all its tables on one engine, and no hints."""
    def moved(key, value):
        return f"{engine}.{value.split('.')[1]}{'_alone' * (key == 'target')}" if key in ("source", "target") else value
    return {name: {key: moved(key, value) for key, value in component.items() if key != "execute_on"}
            for name, component in components.items()}


def write_flows(project, draw, tables):
    """Returns what each target must hold."""
    expected = {}
    for number in range(FLOWS_A_ROUND):
        schemas = draw.sample([*ENGINES, "files"], draw.choice([1, 2, 5]))
        flow, engine = Flow(draw, tables, schemas), draw.choice(ENGINES)
        ends = [flow.grow(draw.randint(1, 6))] + [draw.choice(flow.streams)] * (draw.random() < 0.3)
        for index, stream in enumerate(ends):
            table = f"m{number}_{index}"
            expected[table] = add_target(flow, stream, table)
            expected[f"{table}_alone"] = (engine, *expected[table][1:])
        staging = {"staging": draw.choice(ENGINES)} if draw.random() < 0.2 else {}
        project.write(f"mappings/m{number}.yaml", {"components": flow.components} | staging)
        project.write(f"mappings/m{number}_alone.yaml", {"components": alone(flow.components, engine)})
    return expected


def read_tables(project, schema, tables):
    queries = ";".join(f"select * from {table}" for table in tables)
    text = project.weir("sql", schema, queries, "--format", "json").stdout if tables else ""
    for table in tables:
        rows, end = json.JSONDecoder(parse_float=str, parse_int=str).raw_decode(text := text.lstrip())
        text = text[end:]
        yield table, [[row[name] for name in sorted(row)] for row in rows]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_placement_gives_the_same_rows(new_project, seed):
    draw = random.Random(seed)
    project, tables = new_project(**{engine: engine for engine in ENGINES}), draw_tables(draw)
    create_tables(project, tables)
    expected = write_flows(project, draw, tables)
    project.run("--all")
    wrong = []
    for schema in ENGINES:
        for table, rows in read_tables(project, schema, [name for name, want in expected.items() if want[0] == schema]):
            _, kinds, want = expected[table]
            got = Counter(tuple(text if text is None else READERS[kind](text) for kind, text in zip(kinds, row))
                          for row in rows)
            if got != want:
                wrong.append(f"{schema}.{table} lacks {dict(want - got)} and has {dict(got - want)}")
    assert not wrong, f"in {project.folder}:\n" + "\n".join(wrong)
