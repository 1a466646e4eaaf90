"""Fails, and separately kills, a load at its Nth call to a server; and runs many loads of one target at once.

By default it tries a few calls, and other ones on each engine. WEIR_FAULTS=all tries each.
"""

import itertools
import json
import os
import signal
import subprocess
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor

import pytest
from servers import ENGINES

STRIDE = 1 if os.environ.get("WEIR_FAULTS") == "all" else 47
PLAIN = {"columns": {"id": "integer", "v": "varchar(3)"}, "primary_key": ["id"]}
HISTORY = {"columns": {
    "id": {"type": "integer", "scd": "natural_key"},
    "v": "varchar(3)",
    "valid_from": {"type": "timestamp", "scd": "start"},
    "valid_to": {"type": "timestamp", "scd": "end"},
}}
LOADS = {
    "appended": {"integration": "append", "from": "far"},
    "replaced": {"integration": "replace"},
    "merged": {"integration": "incremental", "delete_missing": True},
    "flagged": {"integration": "incremental", "from": "far", "options": {"DETECTION_STRATEGY": "POST_FLOW"}},
    "versions": {"integration": "scd2"},
}
TABLES = {
    "duckdb": "select table_name as name from information_schema.tables",
    "postgresql": "select tablename::text as name from pg_tables where schemaname = 'public'",
    "mysql": "select convert(table_name using utf8mb4) as name from information_schema.tables"
             " where table_schema = database()",
    "sqlite": "select name from sqlite_master",
}
OWN_SCHEMA = {"duckdb": "main", "postgresql": "public", "sqlite": "main"}
State = namedtuple("State", "rows work_tables rejects")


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
        datastores["appended"] = {"columns": PLAIN["columns"]}
        project.write("models/dw.yaml", {"schema": "dw", "datastores": datastores})
        project.write("s.csv", "id,v\n2,new\n3,new\n" + ("4,too long\n" if rejects else ""))
        project.sql("dw", "create table s (id integer, v varchar(9)); insert into s values (2, 'new'), (3, 'new')"
                    + (", (4, 'too long')" if rejects else ""))
        project.write("mappings/m.yaml", {"components": {"near": {"source": "dw.s"}, "far": {"source": "files.s"}} | {
            name: {"target": f"dw.{name}", "from": "near", "max_errors": int(rejects)} | keys
            for name, keys in LOADS.items()
        }})
        project.run("m")
        self.look(then_reset=True)
        self.old = self.look().rows
        project.run("m")
        self.new = self.look(then_reset=True).rows
        assert self.old != self.new

    def look(self, then_reset=False):
        """One call for all, because the loop makes hundreds of them."""
        queries = [f"select '{name}' as t, id, v from {name}" for name in LOADS]
        queries.append(f"select 'table', 0, name from ({TABLES[self.engine]}) listed")
        if self.rejects:
            queries.append("select 'session', ODI_SESS_NO, v from E$_merged where WEIR_LATEST = 1")
        statements = [" union all ".join(queries)]
        for name in LOADS if then_reset else ():
            times = ", '2000-01-01 00:00:00', '9999-12-31 00:00:00'" if name == "versions" else ""
            statements += [f"delete from {name}", f"insert into {name} values (1, 'old'{times}), (2, 'old'{times})"]
        found = sorted(self.project.sql("dw", ";".join(statements)))
        return State(
            rows=[row for row in found if row[0] in LOADS],
            work_tables=[row[2] for row in found if row[0] == "table" and row[2][:3].upper() in ("C$_", "I$_", "R$_")],
            rejects=[row for row in found if row[0] == "session"])

    def run_with_fault(self, variable, number):
        return subprocess.run(
            [self.project.program.parent / "tests" / "weir_faulty", "run", "m"], cwd=self.project.folder, check=False,
            env=os.environ | {variable: str(number)}, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("rejects", [False, True], ids=["direct", "checked"])
def test_a_fault_leaves_the_targets_wholly_old_or_wholly_new(new_project, engine, rejects):
    warehouse = Warehouse(new_project, engine, rejects)
    possible = {0: [warehouse.new], 1: [warehouse.old], -signal.SIGKILL: [warehouse.old, warehouse.new]}
    before = warehouse.look()
    for number in itertools.count(1 + (ENGINES.index(engine) * 9 + 8) % STRIDE, STRIDE):
        for variable in ("WEIR_FAIL_AT", "WEIR_KILL_AT"):
            done = warehouse.run_with_fault(variable, number)
            if "fault injected" not in done.stderr:
                assert number > 10 and done.returncode == 0, done.stderr
                return
            where, after = f"{variable}={number}: {done.stderr}", warehouse.look()
            assert after.rows in possible[done.returncode], where
            assert len(after.rejects) == rejects, where
            if rejects and after.rows == warehouse.new:
                assert after.rejects != before.rejects, where
            if done.returncode != 0:
                # A restart must know whether the append had committed.
                warehouse.project.weir(*(("restart",) if after.rows == warehouse.new else ("run", "m")))
            before = warehouse.look(then_reset=True)
            assert before.rows == warehouse.new, where
            assert done.returncode == 0 or not before.work_tables, where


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
