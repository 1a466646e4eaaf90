"""The technologies whose servers cannot be installed here.

Three run the conformance suite on H2's compatibility modes. A file of stand_ins/ says where H2 differs from the real
server: what it spells in another way, which facts are replaced, and which checks it cannot pass. For
all, the suite's loads are planned; and where sqlglot knows the dialect, it parses their SQL.
"""

import json
import os
import re
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parents[2]
SUITE = ROOT / "conformance"
UNFINISHED = r"weir_unlisted|(?<!\])\{[0-9$@a-z]"
STAND_INS = Path(__file__).parent / "stand_ins"


def read(path):
    return yaml.load(path.read_text(), yaml.BaseLoader)


def stand_in(project_on, technology):
    """A project whose `dw` is H2, and the checks to skip."""
    differences = read(STAND_INS / f"{technology}.yaml")
    project = project_on(dw={"url": f"jdbc:h2:mem:dw;MODE={differences['mode']}", "technology": technology})
    for path in (ROOT / "technologies" / technology).glob("*.yaml"):
        text = path.read_text()
        for pattern, replacement in differences["respell"].items():
            text = re.sub(pattern, replacement, text)
        project.write(f"technologies/{technology}/{path.name}", text)
    project.write(f"technologies/{technology}.yaml", differences["override"])
    return project, differences["skip"]


@pytest.mark.parametrize("technology, refused", [
    ("oracle", {"long_text", "empty_text"}),
    ("sqlserver", {"not_a_number", "infinity", "unicode"}),
    ("db2", {"widest_decimal", "not_a_number", "infinity", "long_text"})])
def test_conforms_on_stand_in(project_on, technology, refused):
    project, skipped = stand_in(project_on, technology)
    done = project.weir("conform", "dw", "--skip", ",".join(skipped), "--format", "json", status=None)
    others = {row["check"]: row for row in json.loads(done.stdout or "[]") if row["outcome"] != "works"}
    assert done.returncode == 0, f"{others}\n{done.stderr}"
    assert set(others) == {f"types/{name}" for name in refused}


def each_apart(kind, expressions):
    """Components that load each expression into a table of its own."""
    components = {}
    for n, text in enumerate(expressions):
        components[f"t{n}"] = {"source": "dw.t"}
        components[f"x{n}"] = {kind: f"t{n}", "attributes": {"e": text}}
        components[f"out{n}"] = {"target": f"dw.out{n}", "from": f"x{n}", "integration": "append",
                                 "attributes": {"e": f"x{n}.e"}, "on_new_column": "ignore"}
    return components


def mappings_of(group):
    """The components of each mapping that a group of the suite runs."""
    out = {"out": {"target": "dw.result", "from": "result", "integration": "replace"}}
    for check in group["checks"].values():
        for step in check if isinstance(check, list) else [check]:
            if "run" in step:
                yield step["run"]
            if "flow" in step:
                yield group.get("components", {}) | step["flow"] | out
            for key, kind in (("expressions", "expression"), ("aggregates", "aggregate")):
                if key in step:
                    yield each_apart(kind, step[key])


def planned_statements(project_on, technology):
    """What Weir would send for the suite's loads. A plan takes tables that do not exist from their models."""
    statements = set()
    for name in set(read(SUITE / "groups.yaml")) - {"journal"}:
        group = read(SUITE / f"{name}.yaml")
        project = project_on(dw={"url": "sqlite:absent.db", "technology": technology}, embedded="duckdb:absent.duckdb")
        project.write("models/dw.yaml", {"schema": "dw", "datastores": group["datastores"]})
        plain = {table: {"columns": model["columns"]} for table, model in group["datastores"].items()}
        for schema in ("files", "embedded"):
            project.write(f"models/{schema}.yaml", {"schema": schema, "datastores": plain})
        for components in mappings_of(group):
            project.write("mappings/m.yaml", {"components": components})
            plan = project.weir("plan", "m").stdout
            for server, code in re.findall(r"^  -- .* \(on (\w+)\)\n((?:    .*\n)+)", plan, re.MULTILINE):
                source = re.match(r"    -- the rows of (\w+):?\n", code)
                if (source[1] if source else server) == "dw":
                    statements.update(map(str.strip, code[source.end() if source else 0:].split(";\n")))
    return sorted(statements - {""})


@pytest.mark.heavy
@pytest.mark.parametrize("technology", ["db2i", "netezza", "informix", "sybase_ase", "sybase_iq"])
def test_every_load_has_a_plan(project_on, technology):
    statements = planned_statements(project_on, technology)
    assert len(statements) > 400
    assert not [sql for sql in statements if re.search(UNFINISHED, sql)]


@pytest.mark.heavy
@pytest.mark.parametrize("technology, dialect, beyond_parser", [
    ("oracle", "oracle", {r"LIKE \(": "= ("}), ("sqlserver", "tsql", {}),
    ("teradata", "teradata", {r" CHARACTER SET UNICODE\)": ")"}), ("db2", "", {", CODEUNITS32| DAYS| MONTHS": ""})])
def test_sql_parses(project_on, technology, dialect, beyond_parser):
    """Debian's sqlglot is too old for these dialects. It has none for Db2, whose SQL it takes as standard."""
    home = Path(os.environ.get("WEIR_SQLGLOT", ROOT / ".deps" / "sqlglot"))
    sys.path[:0] = map(str, home.glob("lib/python3*/site-packages"))
    import sqlglot
    statements = planned_statements(project_on, technology)
    assert len(statements) > 400
    for sql in statements:
        assert not re.search(UNFINISHED, sql)
        for pattern, replacement in beyond_parser.items():
            sql = re.sub(pattern, replacement, sql)
        assert not isinstance(sqlglot.parse_one(sql, read=dialect), sqlglot.exp.Command), sql
