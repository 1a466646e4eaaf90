"""Random histories of a source, loaded by every module, and compared with a plain model of what each load must do.

WEIR_SEEDS=N runs that many seeds on every engine.
"""

import os
import random
from collections import Counter
from dataclasses import dataclass, field

import pytest
from servers import ENGINES

SEEDS = range(int(os.environ.get("WEIR_SEEDS", "1")))
ROUNDS = 4
OPEN = "9999-12-31 00:00:00"
KEYS = [(a, b) for a in (None, 1, 2, 3, 4, 5) for b in (None, "x", "X")]
DATA = {"a": "integer", "b": "varchar(3)", "city": "varchar(4)", "n": "integer"}
RULES = {"conditions": {"positive": {"condition": "n > 0"}}}
HISTORY = {
    "sk": {"type": "bigint", "scd": "surrogate_key"},
    "a": {"type": "integer", "scd": "natural_key"},
    "b": {"type": "varchar(3)", "scd": "natural_key"},
    "city": "varchar(4)",
    "n": {"type": "integer", "scd": "overwrite"},
    "is_current": {"type": "integer", "scd": "current_flag"},
    "valid_from": {"type": "timestamp", "scd": "start"},
    "valid_to": {"type": "timestamp", "scd": "end"},
}
LENIENT = {"max_errors": "unlimited", "allow_empty": True}
INCREMENTAL = {"integration": "incremental", "update_key": ["a", "b"]} | LENIENT
TYPE_2 = {"integration": "scd2", "options": {"EFFECTIVE_AT": ":at"}} | LENIENT
TARGETS = {
    "merged": INCREMENTAL,
    "staged": INCREMENTAL | {"km": "IKM SQL Merge"},
    "merged_pruned": INCREMENTAL | {"delete_missing": True},
    **{
        how.lower() + "_pruned": INCREMENTAL | {"delete_missing": True, "options": {"DETECTION_STRATEGY": how}}
        for how in ("NOT_EXISTS", "MINUS", "POST_FLOW", "NONE")
    },
    "versions": TYPE_2,
    "versions_pruned": TYPE_2 | {"delete_missing": True},
    "versions_flagged_pruned": TYPE_2 | {"delete_missing": True, "km": "IKM SQL Slowly Changing Dimension"},
}


def literal(value):
    return "null" if value is None else f"'{value}'" if isinstance(value, str) else str(value)


def text(row):
    return tuple(None if value is None else str(value) for value in row)


def next_rows(rng, state, flawed):
    """Changes the source's rows by key, and returns a delivery of them."""
    for key in rng.sample(KEYS, 9):
        city, n = state.get(key, (None, None))
        move = rng.choice(("delete", "city", "n", "both"))
        if move == "delete":
            state.pop(key, None)
            continue
        city = city if move == "n" else rng.choice((None, "", "Oslo", "OSLO", "Os", "Os "))
        state[key] = (city, n if move == "city" else rng.choice((None, 1, 2)))
    rows = [key + values for key, values in state.items()]
    for index in rng.sample(range(len(rows)), min(3, len(rows)) if flawed else 0):
        a, b, city, n = rows[index]
        flaw = rng.choice(("long", "negative", "both", "twice", "twice and long"))
        if flaw.startswith("twice"):
            rows.append((a, b, "Lond|on" if flaw.endswith("long") else "Rome", n))
        else:
            rows[index] = (a, b, city if flaw == "negative" else "Lond|on", n if flaw == "long" else -1)
    rng.shuffle(rows)
    return rows


def broken_rules(row, rows):
    twins = sum(other[:2] == row[:2] for other in rows)
    found = {"update_key": twins > 1, "type": len(row[2] or "") > 4, "positive": (row[3] or 1) < 0}
    return [rule for rule, broken in found.items() if broken]


@dataclass
class Model:
    """One target, as lists of [city, n, start, end] by key. Without history a key has one, and no times."""

    name: str
    versions: dict = field(default_factory=dict)

    def load(self, rows, at):
        counts = Counter(rejected=sum(bool(broken_rules(row, rows)) for row in rows))
        for key, versions in list(self.versions.items()):
            if self.name.endswith("pruned") and versions[-1][3] == OPEN and all(row[:2] != key for row in rows):
                counts["deleted"] += 1
                versions[-1][3] = at
                if not self.keeps_history:
                    del self.versions[key]
        for row in rows:
            if not broken_rules(row, rows):
                counts[self.apply(row[:2], *row[2:], at)] += 1
        return counts

    @property
    def keeps_history(self):
        return self.name.startswith("versions")

    def apply(self, key, city, n, at):
        versions = self.versions.setdefault(key, [])
        current = versions[-1] if versions and versions[-1][3] == OPEN else None
        if current and (current[0] == city or not self.keeps_history):
            changed = current[:2] != [city, n] or self.name.startswith("none")
            current[:2] = [city, n]
            return "updated" if changed else "unchanged"
        if current:
            current[3] = at
        versions.append([city, n, at, OPEN])
        return "inserted"

    def rows(self):
        return Counter(
            text(key + (city, n) + ((int(end == OPEN), start, end) if self.keeps_history else ()))
            for key, versions in self.versions.items()
            for city, n, start, end in versions
        )


def stored(project, name, columns):
    return Counter(tuple(row.values()) for row in project.records("dw", f"select {columns} from {name}"))


def deliver(project, schema, rows):
    values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
    project.sql(schema, f"delete from s; insert into s values {values}")


def counts_of(summary):
    return {key: summary[key] for key in ("inserted", "updated", "deleted", "rejected")}


def new_warehouse(new_project, engine, seed):
    """Alternates between a source on the target's server and one on another."""
    crosses = (seed + ENGINES.index(engine)) % 2
    project = new_project(dw=engine, **({"src": "sqlite"} if crosses else {}))
    project.write("variables.yaml", {"variables": {"at": {"type": "timestamp"}}})
    return project, "src" if crosses else "dw"


@pytest.mark.parametrize("seed", SEEDS)
def test_every_module_agrees_with_the_model(new_project, engine, seed):
    project, schema = new_warehouse(new_project, engine, seed)
    models = [Model(name) for name in TARGETS]
    datastores = {model.name: {"columns": HISTORY if model.keeps_history else DATA} | RULES for model in models}
    project.write("models/dw.yaml", {"schema": "dw", "datastores": datastores})
    targets = {name: {"target": f"dw.{name}", "from": "s"} | keys for name, keys in TARGETS.items()}
    project.write("mappings/m.yaml", {"components": {"s": {"source": f"{schema}.s"}} | targets})
    project.sql(schema, "create table s (a integer, b varchar(3), city varchar(20), n integer)")
    rng, state = random.Random(f"{engine} {seed}"), {}
    for day in range(ROUNDS * 2):
        if day % 2 == 0:
            rows = next_rows(rng, state, flawed=day > 0)
            deliver(project, schema, rows)
        elif day < ROUNDS * 2 - 1:
            continue
        at = f"2024-01-{day + 1:02} 00:00:00"
        expected = sum((model.load(rows, at) for model in models), Counter())
        summary = project.run("m", "--var", f"at={at}")
        assert counts_of(summary) == {key: expected[key] for key in counts_of(summary)}, f"day {day}: {rows}"
        assert f"{len(rows)} rows in the flow" in project.weir("log").stdout
    for model in models:
        columns = "a, b, city, n" + (", is_current, valid_from, valid_to" if model.keeps_history else "")
        assert stored(project, model.name, columns) == model.rows(), model.name
    assert project.sql("dw", "select count(*) - count(distinct sk) from versions") == [["0"]]
    listed = project.weir("errors", "dw.merged", "--format", "csv").stdout.splitlines()[1:]
    found = Counter((line.split(",")[0], line.split(",")[3].strip('"')) for line in listed)
    assert found == Counter((rule, row[2] or "") for row in rows for rule in broken_rules(row, rows))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_direct_load_agrees_with_the_model_or_changes_nothing(new_project, engine, seed):
    """With no reject allowed, the load is first tried without a work table."""
    project = new_project(dw=engine)
    models = [Model("merged"), Model("versions")]
    datastores = {model.name: {"columns": HISTORY if model.keeps_history else DATA} | RULES for model in models}
    project.write("models/dw.yaml", {"schema": "dw", "datastores": datastores})
    project.write("mappings/m.yaml", {"components": {
        "s": {"source": "dw.s"},
        "merged": {"target": "dw.merged", "from": "s", "integration": "incremental", "update_key": ["a", "b"]},
        "versions": {"target": "dw.versions", "from": "s", "integration": "scd2"},
    }})
    project.sql("dw", "create table s (a integer, b varchar(3), city varchar(20), n integer)")
    rng, state = random.Random(f"direct {engine} {seed}"), {}
    for day in range(ROUNDS + 1):
        rows = next_rows(rng, state, flawed=day % 2 == 1)
        deliver(project, "dw", rows)
        rejected = sum(bool(broken_rules(row, rows)) for row in rows)
        expected = Counter(rejected=rejected) if rejected else sum((m.load(rows, str(day)) for m in models), Counter())
        summary = project.run("m", status=1 if rejected else 0)
        assert counts_of(summary) == {key: expected[key] for key in counts_of(summary)}, f"day {day}: {rows}"
    assert stored(project, "merged", "a, b, city, n") == models[0].rows()
    without_times = Counter(row[:5] for row in models[1].rows().elements())
    assert stored(project, "versions", "a, b, city, n, is_current") == without_times


@pytest.mark.parametrize("seed", SEEDS)
def test_dated_versions_come_out_the_same_however_they_are_delivered(new_project, engine, seed):
    project, schema = new_warehouse(new_project, engine, seed + 1)
    project.write("models/dw.yaml", {"schema": "dw", "datastores": {"versions": {"columns": HISTORY}}})
    project.write("mappings/m.yaml", {"components": {
        "s": {"source": f"{schema}.s"}, "out": {"target": "dw.versions", "from": "s", "integration": "scd2"}}})
    project.sql(schema, "create table s (a integer, b varchar(3), city varchar(4), n integer, valid_from date)")
    rng, model, events = random.Random(f"dated {engine} {seed}"), Model("versions"), []
    for day in range(1, 25):
        for key in rng.sample(KEYS[:6], 3):
            events.append(key + (rng.choice((None, "Oslo", "OSLO")), rng.choice((None, 1, 2)), f"2024-01-{day:02}"))
            model.apply(key, *events[-1][2:4], events[-1][4] + " 00:00:00")
    ends = sorted(rng.sample(range(3, len(events), 3), 3)) + [len(events)]
    for begin, end in zip([0] + ends, ends):
        rows = events[rng.choice((0, begin)):end]
        deliver(project, schema, rng.sample(rows, len(rows)))
        project.run("m")
    assert stored(project, "versions", "a, b, city, n, is_current, valid_from, valid_to") == model.rows()

    deliver(project, schema, events)
    assert counts_of(project.run("m")) == {"inserted": 0, "updated": 0, "deleted": 0, "rejected": 0}
    deliver(project, schema, [events[0][:2] + ("Late", 1, "2023-12-31")])
    assert "out_of_order" in project.weir("run", "m", status=1).stderr
