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
    "conditions": {"positive": "n > 0", "small": "n < 100", "spelled": "word <> 'bad' or n > 50"},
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
    for exists, size in ((False, 150), (True, 150), (True, 2500)):
        rows = ", ".join(f"({n}, {', '.join(map(chance.choice, VALUES))})" for n in range(size))
        project.sql("dw", f"delete from s; insert into s values {rows}")
        staged = project.run("stage")
        assert STAGED in tasks(project) and ("Check rows: small" in tasks(project)) == (size < 2000)
        sifted = project.run("sift")
        assert (SET_ASIDE in tasks(project)) == (exists or engine != "mysql")
        for count in ("inserted", "updated", "rejected"):
            assert sifted[count] == staged[count]
        assert 0 < sifted["rejected"] < size
        assert rejects(project, "sifted") == rejects(project, "staged")
        loaded = [project.records("dw", f"select * from {table} order by id") for table in ("sifted", "staged")]
        assert loaded[0] == loaded[1]


def positive_rows(new_project, engine, **settings):
    project = new_project(dw=engine)
    project.sql("dw", "create table s (id integer, n integer); insert into s values (1, 1), (2, -1);"
                      " create table t (id integer, n integer)")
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


@pytest.mark.parametrize("plain, allowed, status", [("t", 0, 1), ("t", "10%", 1), ("t", 1, 0), ("s", 1, 0)])
def test_tables_without_transactions_are_checked_first(new_project, plain, allowed, status):
    project = positive_rows(new_project, "mysql", max_errors=allowed)
    project.sql("dw", f"alter table {plain} engine = MyISAM")
    assert project.run("m", status=status)["rejected"] == 1
    assert STAGED in tasks(project)
    assert project.sql("dw", "select * from t") == ([] if status else [["1", "1"]])


def test_no_second_try_loads_a_table_that_cannot_roll_back(new_project):
    project = positive_rows(new_project, "mysql")
    project.sql("dw", "create table a (id integer, n integer) engine = MyISAM")
    project.write("mappings/m.yaml", {"components": {"s": {"source": "dw.s"}} | {
        name: {"target": f"dw.{name}", "from": "s", "integration": "append"} for name in "at"}})
    project.run("m", status=1)
    assert project.sql("dw", "select count(*) from a") == [["2"]]


@pytest.mark.parametrize("allowed, status", [(0, 1), ("40%", 1), ("50%", 0)])
def test_rows_that_are_not_inserted_still_count(new_project, allowed, status):
    project = positive_rows(new_project, "sqlite", max_errors=allowed, options={"INSERT": False})
    assert project.run("m", status=status)["rejected"] == 1
    project.sql("dw", "create trigger swallow before insert on t begin select raise(ignore); end")
    write_mapping(project, "m", "s", "t", max_errors=allowed)
    assert project.run("m", status=status)["rejected"] == 1


@pytest.mark.parametrize("engine", ["postgresql", "mysql"])
def test_a_source_is_read_before_a_delete_cascades_to_it(new_project, engine):
    project = new_project(dw=engine)
    cascade = "foreign key (id) references {} (id) on delete cascade"
    project.sql("dw", f"create table t (id integer primary key); insert into t values (1), (2);"
                      f" create table u (id integer primary key, {cascade.format('t')}); insert into u select * from t;"
                      f" create table s (id integer primary key, {cascade.format('u')}); insert into s select * from t")
    write_mapping(project, "m", "s", "t", integration="replace")
    assert project.run("m")["inserted"] == 2


@pytest.mark.parametrize("native, wider, good, bad", [
    ("text", "longtext", "repeat('a', 65535)", "repeat('a', 70000)"),
    ("tinytext character set latin1", "longtext character set latin1", "repeat('a', 255)", "repeat('a', 300)"),
    ("text", "text character set latin1", "repeat('é', 32767)", "repeat('é', 40000)"),
    ("blob", "longblob", "repeat('a', 65535)", "repeat('a', 70000)"),
    ("binary(3)", "longblob", "'abc'", "'ab'"),
    ("year", "smallint", "2024", "24"),
    ("float(5,2)", "float", "1.01", "1.005"),
    ("double(9,2) unsigned", "double", "1.01", "1.005"),
    ("enum('low', 'high')", "longtext", "'high'", "'2'"),
])
def test_mysql_changes_no_value_on_any_way(new_project, native, wider, good, bad):
    project = new_project(dw="mysql")
    project.sql("dw", f"create table s (id integer, v {wider}); insert into s values (1, {good}), (2, {bad});"
                      f" create view v as select * from s; create table t (id integer, v {native})")
    for source, allowed, options in (("s", 0, {}), ("s", 1, {}), ("v", 1, {}), ("v", 1, {"FLOW_CONTROL": False})):
        write_mapping(project, "m", source, "t", integration="replace", max_errors=allowed, options=options)
        assert project.run("m", status=1 - allowed)["rejected"] == 1
        assert project.sql("dw", "select id from t") == [["1"]] * allowed


def test_mysql_undoes_a_direct_load_and_then_names_the_row(new_project):
    project = positive_rows(new_project, "mysql")
    assert project.run("m", status=1)["rejected"] == 1
    assert "the direct load failed" in tasks(project)
    assert project.sql("dw", "select * from t") == []
    project.sql("dw", "update s set n = 1")
    assert project.run("m")["inserted"] == 2
    assert STAGED not in tasks(project)
