"""For tables of mistakes. A » in a file's text marks the place that the message must name."""

import shlex
import socket
import sqlite3
from contextlib import closing

import pytest

TABLES = """
    create table e (id integer primary key, name varchar(10), dept integer, born date);
    create table d (dept integer primary key, title varchar(10));
    create table loose (n integer, note text);
    create view v as select * from e;
    insert into e values (1, 'Ann', 10, '2000-01-31'), (2, 'Bob', 20, null);
    insert into d values (10, 'Sales');
"""


def each(names, cases):
    """Runs a test for each case, and names it by its last member, the cause."""
    return pytest.mark.parametrize(names, cases, ids=[case[-1][:60] for case in cases])


class Mistakes:
    """A project whose logical schema `db` has TABLES, on SQLite."""

    def __init__(self, new_project):
        self.project = new_project(db="sqlite")
        with closing(sqlite3.connect(self.project.folder / "db_db.sqlite")) as database:
            database.executescript(f"pragma synchronous = off; {TABLES}")

    def write(self, name, text):
        """Returns the marked place as messages start with it, or nothing."""
        before, mark, after = text.partition("»")
        self.project.write(name, before + after)
        lines = before.split("\n")
        return f"{name}:{len(lines)}:{len(lines[-1]) + 1}: " if mark else ""

    def refuses(self, command, cause, files=None, status=2):
        place = "".join(self.write(name, text) for name, text in (files or {}).items())
        said = self.project.weir(*shlex.split(command), status=status).stderr.replace(f"{self.project.folder}/", "")
        assert place + cause in said, f"expected {place}{cause}, in:\n{said}"


@pytest.fixture(name="mistakes")
def fixture(new_project):
    return Mistakes(new_project)


@pytest.fixture(name="deaf_port")
def deaf_port_fixture():
    """A port of loopback that is the test's own and takes no connection."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
