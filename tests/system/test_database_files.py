"""DuckDB and SQLite files that several processes want, and files that are not what they should be."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import Project

MANY = "with t(i) as (values (0), (1), (2), (3), (4), (5)) select a.i from " + ", ".join(f"t {c}" for c in "abcdefgh")


@pytest.fixture(params=["duckdb", "sqlite"])
def project(request, tmp_path):
    return Project(tmp_path, {"dw": f"{request.param}:data/dw.db"})


def start(project, sql, **streams):
    return subprocess.Popen([project.program, "sql", "dw", sql], cwd=project.folder, **streams)


@pytest.fixture
def holder(project):
    """A process that is in the middle of a transaction, held up by a pipe that nobody reads."""
    project.weir("sql", "dw", "create table t (n integer)")
    with start(project, f"begin; insert into t values (1); {MANY}", stdout=subprocess.PIPE) as process:
        process.stdout.read(1)
        yield process
        process.kill()


def test_processes_create_one_file_together(project):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: project.weir("sql", "dw", f"create table t{n} as select {n} as n"), range(6)))
    assert project.sql("dw", "select sum(n) from (%s)" % " union all ".join(f"select n from t{n}" for n in range(6))) \
        == [["15"]]
    assert os.listdir(project.folder / "data") == ["dw.db"]


def test_waits_its_turn_and_says_so(project, holder):
    with start(project, "insert into t values (2)", stderr=subprocess.PIPE) as waiter:
        assert b"waiting for" in waiter.stderr.readline()
        holder.kill()
        assert waiter.wait() == 0
    assert project.sql("dw", "select n from t") == [["2"]]


def test_gives_up_in_time(project, holder):
    done = project.weir("sql", "dw", "insert into t values (2)", status=1, env={"WEIR_LOCK_WAIT": "0.1"})
    assert "dw.db is still in use" in done.stderr and "WEIR_LOCK_WAIT" in done.stderr


def test_a_wait_can_be_stopped(project, holder):
    with start(project, "insert into t values (2)", stderr=subprocess.PIPE) as waiter:
        waiter.stderr.readline()
        waiter.send_signal(signal.SIGINT)
        assert waiter.wait() != 0
    assert holder.poll() is None


def test_an_empty_file_is_a_new_database(project):
    project.write("data/dw.db", "")
    assert project.sql("dw", "create table t as select 1 as n; select n from t") == [["1"]]


@pytest.mark.parametrize("scheme", ["duckdb", "sqlite"])
def test_another_kind_of_file_is_left_alone(tmp_path, scheme):
    project = Project(tmp_path, {"dw": f"{scheme}:a.csv"})
    path = project.write("a.csv", "id,name\n" * 2000)
    assert "a.csv" in project.weir("sql", "dw", "create table t (n integer)", status=1).stderr
    assert path.read_text() == "id,name\n" * 2000
