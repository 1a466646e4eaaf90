"""A load goes without a work table for its whole flow where it can. Each such way must do what the staged one does."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from clients import Client

SET_ASIDE, STAGED = "Set aside the rows that break a rule", "Insert flow into flow table"
TARGET = {
    "columns": {"id": "bigint", "n": {"type": "smallint", "not_null": True}, "word": "varchar(4)", "day": "date"},
    "primary_key": ["id"],
    "conditions": {"positive": "n > 0", "spelled": "word <> 'bad' or n > 50"},
}
VALUES = (["null", "-3", "7", "70", "70", "99999"], ["null", "'bad'", "'BAD'", "'ok'", "'too long'"],
          ["null", "'2024-02-29'", "'2024-02-29'", "'2023-02-29'"])


def write_mapping(project, name, source, target, **settings):
    project.write(f"mappings/{name}.yaml", {"components": {
        "s": {"source": f"dw.{source}"},
        "out": {"target": f"dw.{target}", "from": "s", "integration": "append"} | settings}})


def tasks(project):
    return project.weir("log").stdout


def rejects(project, target):
    lines = project.weir("errors", f"dw.{target}").stdout.splitlines()[1:]
    return sorted(line.split(",")[:5] for line in lines)


@pytest.mark.parametrize("integration", ["replace", "incremental"])
def test_sifting_gives_what_staging_gives(new_project, engine, integration):
    project, chance = new_project(dw=engine), random.Random(f"{engine} {integration}")
    project.sql("dw", "create table s (id integer not null primary key, n integer, word varchar(9), day varchar(10));"
                      " create view v as select * from s")
    project.write("models/dw.yaml", {"datastores": {"sifted": TARGET, "staged": TARGET}})
    settings = {"integration": integration, "max_errors": "unlimited"}
    write_mapping(project, "sift", "s", "sifted", **settings)
    write_mapping(project, "stage", "v", "staged", **settings)
    for _ in range(2):
        rows = ", ".join(f"({n}, {', '.join(map(chance.choice, VALUES))})" for n in range(150))
        project.sql("dw", f"delete from s; insert into s values {rows}")
        staged = project.run("stage")
        assert STAGED in tasks(project)
        sifted = project.run("sift")
        assert SET_ASIDE in tasks(project) and STAGED not in tasks(project)
        for count in ("inserted", "updated", "rejected"):
            assert sifted[count] == staged[count]
        assert 0 < sifted["rejected"] < 150
        assert rejects(project, "sifted") == rejects(project, "staged")
        loaded = [project.records("dw", f"select * from {table} order by id") for table in ("sifted", "staged")]
        assert loaded[0] == loaded[1]


def positive_rows(new_project, engine, storage="", **settings):
    project = new_project(dw=engine)
    project.sql("dw", f"create table s (id integer, n integer) {storage}; insert into s values (1, 1), (2, -1);"
                      f" create table t (id integer, n integer) {storage}")
    project.write("models/dw.yaml", {"datastores": {"t": {"conditions": {"positive": "n > 0"}}}})
    write_mapping(project, "m", "s", "t", **settings)
    return project


def test_a_source_that_changes_between_the_two_reads_is_seen_once(new_project):
    project = positive_rows(new_project, "postgresql", max_errors=5)
    waiting = "select 1 from pg_locks where not granted and relation = 't'::regclass"
    with ThreadPoolExecutor() as pool, Client(project.urls["dw"]) as client:
        client("begin", "lock table t in share mode")
        run = pool.submit(project.run, "m")
        while not run.done() and not client(waiting):
            time.sleep(0.02)
        client("update s set n = -n", "commit")
        assert run.result()["rejected"] == 1
    assert SET_ASIDE in tasks(project)
    assert project.sql("dw", "select * from t") == [["1", "1"]]
    assert [row[1] for row in rejects(project, "t")] == ["2"]


@pytest.mark.parametrize("allowed, status", [(0, 1), (1, 0)])
def test_tables_without_transactions_are_checked_first(new_project, allowed, status):
    project = positive_rows(new_project, "mysql", "engine = MyISAM", max_errors=allowed)
    assert project.run("m", status=status)["rejected"] == 1
    assert STAGED in tasks(project)
    assert project.sql("dw", "select * from t") == [["1", "1"]] * allowed


def test_mysql_undoes_a_direct_load_and_then_names_the_row(new_project):
    project = positive_rows(new_project, "mysql")
    assert project.run("m", status=1)["rejected"] == 1
    assert "the direct load failed" in tasks(project)
    assert project.sql("dw", "select * from t") == []
    project.sql("dw", "update s set n = 1")
    assert project.run("m")["inserted"] == 2
    assert STAGED not in tasks(project)
