"""Fails, and separately kills, a load at its Nth call to a server; and runs many loads of one target at once.

By default it tries every eleventh call. WEIR_FAULTS=all tries each.
"""

import itertools
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from servers import ENGINES

STRIDE = 1 if os.environ.get("WEIR_FAULTS") == "all" else 11
PLAIN = {"columns": {"id": "integer", "v": "varchar(3)"}, "primary_key": ["id"]}
HISTORY = {"columns": {
    "id": {"type": "integer", "scd": "natural_key"},
    "v": "varchar(3)",
    "valid_from": {"type": "timestamp", "scd": "start"},
    "valid_to": {"type": "timestamp", "scd": "end"},
}}
LOADS = {
    "appended": {"integration": "append"},
    "replaced": {"integration": "replace"},
    "merged": {"integration": "incremental", "delete_missing": True},
    "flagged": {"integration": "incremental", "options": {"DETECTION_STRATEGY": "POST_FLOW"}},
    "versions": {"integration": "scd2"},
}
TABLES = {
    "duckdb": "select table_name from information_schema.tables",
    "postgresql": "select tablename from pg_tables where schemaname = 'public'",
    "mysql": "select table_name from information_schema.tables where table_schema = database()",
    "sqlite": "select name from sqlite_master",
}
OWN_SCHEMA = {"duckdb": "main", "postgresql": "public", "sqlite": "main"}


class Warehouse:
    """Five targets in one mapping. With `rejects`, one row is rejected by each, and work tables outlive a kill."""

    def __init__(self, new_project, engine, rejects):
        self.project, self.engine, self.rejects = new_project(dw=engine), engine, rejects
        project = self.project
        if rejects:
            topology = json.loads((project.folder / "weir.yaml").read_text())
            schema = OWN_SCHEMA.get(engine) or project.sql("dw", "select database()")[0][0]
            topology["contexts"]["dev"]["dw"] = {"server": "dw", "work_schema": schema}
            project.write("weir.yaml", topology)
        datastores = {name: HISTORY if name == "versions" else PLAIN for name in LOADS}
        project.write("models/dw.yaml", {"schema": "dw", "datastores": datastores | {"appended": {"columns": PLAIN["columns"]}}})
        project.write("s.csv", "id,v\n2,new\n3,new\n" + ("4,too long\n" if rejects else ""))
        project.sql("dw", "create table s (id integer, v varchar(9)); insert into s values (2, 'new'), (3, 'new')"
                    + (", (4, 'too long')" if rejects else ""))
        project.write("mappings/m.yaml", {"components": {"near": {"source": "dw.s"}, "far": {"source": "files.s"}} | {
            name: {"target": f"dw.{name}", "from": "far" if name in ("appended", "flagged") else "near", "max_errors": int(rejects)} | keys
            for name, keys in LOADS.items()
        }})
        project.run("m")
        self.old = self.reset()
        project.run("m")
        self.new = self.state()
        assert self.old != self.new

    def reset(self):
        statements = [f"delete from {name}" for name in LOADS] + [
            f"insert into {name} values (1, 'old'{times}), (2, 'old'{times})"
            for name in LOADS
            for times in [", '2000-01-01 00:00:00', '9999-12-31 00:00:00'" if name == "versions" else ""]
        ]
        self.project.sql("dw", ";".join(statements))
        return self.state()

    def state(self):
        return sorted(self.project.sql("dw", " union all ".join(f"select '{name}' as t, id, v from {name}" for name in LOADS)))

    def run_with_fault(self, variable, number):
        return subprocess.run(
            [self.project.program.parent / "tests" / "weir_faulty", "run", "m"], cwd=self.project.folder, check=False,
            env=os.environ | {variable: str(number)}, capture_output=True, text=True, timeout=120)

    def rejecting_session(self):
        return self.project.weir("errors", "dw.merged").stdout.splitlines()[1].split(",")[3]

    def work_tables(self):
        names = [row[0] for row in self.project.sql("dw", TABLES[self.engine])]
        return [name for name in names if name[:3].upper() in ("C$_", "I$_", "R$_")]


@pytest.mark.parametrize("rejects", [False, True], ids=["direct", "checked"])
def test_a_fault_leaves_the_targets_wholly_old_or_wholly_new(new_project, engine, rejects):
    warehouse = Warehouse(new_project, engine, rejects)
    for number in itertools.count(1 + ENGINES.index(engine) * 3 % STRIDE, STRIDE):
        for variable in ("WEIR_FAIL_AT", "WEIR_KILL_AT"):
            assert warehouse.reset() == warehouse.old
            earlier = rejects and warehouse.rejecting_session()
            done = warehouse.run_with_fault(variable, number)
            if "fault injected" not in done.stderr:
                assert number > 10 and done.returncode == 0, done.stderr
                return
            where, state = f"{variable}={number}: {done.stderr}", warehouse.state()
            assert state in {0: [warehouse.new], 1: [warehouse.old], -9: [warehouse.old, warehouse.new]}[done.returncode], where
            if rejects:
                assert warehouse.rejecting_session() != earlier or state == warehouse.old, where
            if done.returncode != 0:
                # A restart must know whether the append had committed.
                warehouse.project.weir(*(("restart",) if state == warehouse.new else ("run", "m")))
                assert warehouse.state() == warehouse.new, where
                assert not warehouse.work_tables(), where


def test_eight_processes_on_one_new_target_lose_and_double_nothing(new_project, engine):
    project = new_project(dw=engine)
    project.write("variables.yaml", {"variables": {"part": {"type": "number"}}})
    project.write("models/dw.yaml", {"schema": "dw", "datastores": {"versions": HISTORY}})
    project.write("s.csv", "id,v\n" + "".join(f"{n},x\n" for n in range(900)))
    project.write("mappings/m.yaml", {"components": {
        "s": {"source": "files.s"},
        "overlapping": {"filter": "s", "condition": "s.id between :part * 100 and :part * 100 + 199"},
        "merged": {"target": "dw.merged", "from": "overlapping", "integration": "incremental", "update_key": ["id"]},
        "versions": {"target": "dw.versions", "from": "overlapping", "integration": "scd2"},
        "appended": {"target": "dw.appended", "from": "overlapping", "integration": "append"},
    }})
    with ThreadPoolExecutor(8) as pool:
        summaries = list(pool.map(lambda part: project.run("m", "--var", f"part={part}"), range(8)))
    assert sum(summary["inserted"] for summary in summaries) == 900 + 900 + 1600
    for name, rows in (("merged", "900"), ("versions", "900"), ("appended", "1600")):
        assert project.sql("dw", f"select count(*), count(distinct id) from {name}") == [[rows, "900"]]
