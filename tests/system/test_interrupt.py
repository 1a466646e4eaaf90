"""Progress on a terminal, and Ctrl-C: the running statement ends, and the target stays as it was."""

import json
import os
import pty
import select
import signal
import subprocess
from contextlib import contextmanager

import pytest

PATIENCE_SECONDS = 120


@contextmanager
def on_terminal(project, *arguments):
    """Gives the process, and a function that reads its standard error until a text has come."""
    ours, theirs = pty.openpty()
    shown = bytearray()

    def wait_for(text):
        while text.encode() not in shown:
            assert select.select([ours], [], [], PATIENCE_SECONDS)[0], f"no {text!r} in {shown!r}"
            try:
                shown.extend(os.read(ours, 4096))
            except OSError:
                pytest.fail(f"it ended without {text!r}: {shown!r}")

    with subprocess.Popen([project.program, *arguments], cwd=project.folder, env=os.environ | {"TERM": "xterm"},
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=theirs) as process:
        os.close(theirs)
        try:
            yield process, wait_for
        finally:
            process.kill()
            os.close(ours)


def project_with_endless_load(new_project, engine, source, query):
    project = new_project(dw=engine, other="duckdb")
    values = ", ".join(f"({n})" for n in range(1000))
    project.weir("sql", source, f"create table numbers (n integer); insert into numbers values {values}")
    project.weir("sql", "dw", "create table t (n bigint); insert into t values (-1)")
    project.write("mappings/m.yaml", {"components": {
        "q": {"query": query, "schema": source},
        "out": {"target": "dw.t", "from": "q", "integration": "replace"}}})
    return project


def interrupt(project, shown, number):
    with on_terminal(project, "run", "m", "--json") as (process, wait_for):
        wait_for(shown)
        process.send_signal(number)
        wait_for("stopped on request")
        assert process.wait(PATIENCE_SECONDS) == 1
        assert json.load(process.stdout)["status"] == "error"
    # A statement that still ran on the server would hold its lock against this one.
    assert project.sql("dw", "update t set n = n - 1; select n from t") == [["-2"]]


def test_ctrl_c_cancels_a_statement(new_project, engine):
    # Of 10^12 rows, none passes.
    query = "select a.n as n from numbers a, numbers b, numbers c, numbers d where a.n + b.n + c.n + d.n = -1"
    interrupt(project_with_endless_load(new_project, engine, "dw", query), "m: 1 s", signal.SIGINT)


def test_sigterm_cancels_a_transfer(new_project, engine):
    project = project_with_endless_load(new_project, engine, "other", "select range as n from range(1000000000000)")
    interrupt(project, " a second", signal.SIGTERM)
