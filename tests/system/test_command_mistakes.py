"""A wrong command line says what is wrong with it."""

import pytest
from mistakes import each, fixture  # noqa: F401

COMMANDS = [
    ("--json run m", "unknown command --json"),
    ("access group a", "write `weir access`, followed by nothing, user NAME, token NAME or remove user|token NAME"),
    ("access user ann", "the password is the first line of standard input, in UTF-8"),
    ("access user ann --expires 1d", "--expires is for tokens"),
    ("access token t --expires soon", "--expires is a length of time, such as 90d or 12h"),
    ("access token a/b", "a name has up to 100 letters, digits and . _ - @"),
    ("access token t --role king", "a role is viewer, operator or developer, and not king"),
    ("access remove user nobody", "there is no user nobody"),
    ("agent --port 0 --drain -1", "--max-sessions and --drain cannot be negative"),
    ("agent --port 0 --proxy weir/path",
     "--proxy is the URL that clients call, with no path: https://weir.example.org"),
    ("agent --port 0 --key key.pem", "TLS needs both --certificate and --key"),
    ("agent --port 0 --listen 1.2.3.4.5", "1.2.3.4.5 is not an IP address"),
    ("agent --port 70000", "a port is a number from 0 to 65535"),
    ("check files", "no model describes the schema files"),
    ("conform", "name the server to check"),
    ("conform files", "the server files has no SQL, so there is nothing to check"),
    ("conform db no_such_check", "no check matches no_such_check"),
    ("copy f.csv nowhere", "nowhere is neither a file, nor URL#TABLE, nor SCHEMA.DATASTORE"),
    ("copy f.csv db.new --decimal ';'", "decimal cannot be ;"),
    ("copy db.e g.csv --encoding runes", "unknown encoding runes"),
    ("copy weir db.t", "weir is neither a file, nor URL#TABLE, nor SCHEMA.DATASTORE"),
    ("copy f.csv g.csv --format tsv", "--format applies only to a copy into a folder"),
    ("errors e", "e is no datastore: write it as SCHEMA.NAME"),
    ("errors db.nobody", "the schema db has no datastore nobody"),
    ("journal rewind db", "a journal cannot rewind"),
    ("journal start", "write: weir journal start SCHEMA"),
    ("journal show db", "name a datastore, as db.TABLE"),
    ("journal show db.e", "say whose changes to show, with --subscriber NAME"),
    ("km drop", "write `weir km list`, `weir km show NAME` or `weir km copy NAME`"),
    ("lineage db.nobody", "no mapping reads or loads db.nobody"),
    ("lineage db.e --format png", "--format cannot be png"),
    ("log last", "last is not the number of a session"),
    ("log 7", "there is no session 7"),
    ("journal show db.d --subscriber s", "d is not in the journal of db"),
    ("import empty.xml", "the exports hold no object, so nothing was written"),
    ("import nested.xml", "nested.xml:1: the export is damaged: an object starts inside another"),
    ("import deep.xml", "deep.xml:1: the export is damaged: no object of ODI is this large or deep"),
    ("import broken.zip", "the archive broken.zip is damaged"),
    ("import nothing.xml", "cannot read nothing.xml: No such file or directory"),
    ("preview m e --rows 0", "--rows must be at least 1"),
    ("restart", "there is no failed session to restart"),
    ("run m --jobs -1", "--jobs cannot be negative"),
    ("run m --log-level 7", "--log-level is a number from 0 to 6"),
    ("run m --var word", "word gives no value"),
    ("run m --follow", "the run read no journal, so there is nothing to follow"),
    ("run m --follow --agent elsewhere", "--follow runs in this process, and not on an agent"),
    ("run m --agent elsewhere", "elsewhere is not the URL of an agent"),
    ("run m twin --version 001", "a version is of one scenario: name just that one"),
    ("run part", "part is a reusable mapping"),
    ("run twin", "twin is both procedures/twin.yaml and packages/twin.yaml"),
    ("scenario drop m", "write `weir scenario build NAME` or `weir scenario list`"),
    ("scenario build m --version ../1", "a version starts with a letter or a digit, and has only those and . _ -"),
    ("sessions --status lost", "--status is queued, running, done, warning, error or skipped"),
    ("sessions --older-than old", "--older-than is a length of time, such as 30d or 12h"),
    ("sessions --limit 0", "--limit is at least 1"),
    ("sessions --purge", "--purge needs --older-than, or --all"),
    ("startscen M 001 dev 9", "write `weir startscen NAME VERSION CONTEXT`, and then perhaps a log level from 0 to 6"),
    ("startscen M 001 dev -SESION_NAME=a", "startscen has no option -SESION_NAME"),
    ("test", "there are no tests in tests/"),
    ("variables drop word", "write `weir variables`, followed by nothing, set NAME VALUE, reset NAME or history NAME"),
    ("variables set password a", "variables.yaml:1:33: password is secret, so no value of it is stored"),
]
PROJECT = {
    "empty.xml": "<SunopsisExport/>",
    "nested.xml": '<SunopsisExport><Object class="a"><Object class="b"/></Object></SunopsisExport>',
    "deep.xml": "<SunopsisExport>" + "<a>" * 40,
    "broken.zip": "PK\3\4" + "x" * 40,
    "f.csv": "n\n1\n",
    "weir/kept": "",
    "variables.yaml": "variables: {word: {default: a}, password: {}}",
    "models/db.yaml": "journal: {datastores: [e]}",
    "mappings/m.yaml": "components: {e: {source: db.e}, out: {target: db.new, from: e, integration: append}}",
    "mappings/part.yaml": "components: {people: {input: {name: text}}, o: {output: people}}",
    "packages/twin.yaml": "steps: {a: m}",
    "procedures/twin.yaml": "tasks: [{schema: db, sql: select 1}]",
}
# A file where Weir wants a folder.
OBSTACLES = [
    ("kms", "km copy 'CKM SQL'", "cannot make the folder kms: Not a directory"),
    ("scenarios", "scenario build m", "cannot make the folder scenarios: Not a directory"),
    ("models", "reverse db", "cannot make the folder models: Not a directory"),
    (".weir", "run m", "cannot write the repository in .weir: Not a directory"),
    ("a", "sql sqlite:a/b/c.db 'create table t (n integer)'", "server sqlite: cannot make a/b: Not a directory"),
    ("a", "sql duckdb:a/b/c.db 'create table t (n integer)'", "server duckdb: cannot open a/b/c.db: Not a directory"),
    ("a", "copy db.e a/b/c.csv", "cannot read a/b/c.csv: Not a directory"),
]
# The text of tests/t.yaml.
TESTS = [
    ("{run: m, fails: x, given: {»db.e: []}}", "neither a model nor these rows tell the columns of db.e"),
    ("run: m\nfails: x\ngiven:\n  »db.e: |\n    id,name\n    1,a,b",
     "in the row 1,a,b: the row has 3 fields, where 2 are expected"),
]


@each("command, cause", COMMANDS)
def test_command(mistakes, monkeypatch, command, cause):
    monkeypatch.setenv("WEIR_TOKEN", "a-token-for-the-tests")
    mistakes.refuses(command, cause, PROJECT)


@each("name, command, cause", OBSTACLES)
def test_file_in_the_way(mistakes, name, command, cause):
    mistakes.refuses(command, cause, {name: "", "mappings/m.yaml": PROJECT["mappings/m.yaml"]}, status=1)


def test_argument_that_is_not_text(mistakes):
    mistakes.refuses("run \udcff", "argument 2 is not valid UTF-8")


@pytest.mark.parametrize("command", ["sessions", "agent --port 0"])
def test_outside_a_project(mistakes, command):
    (mistakes.project.folder / "weir.yaml").unlink()
    mistakes.refuses(command, "there is no weir.yaml in")


def test_stop_of_an_ended_session(mistakes):
    mistakes.write("mappings/m.yaml", PROJECT["mappings/m.yaml"])
    session = mistakes.project.run("m")["session"]
    mistakes.refuses(f"stop {session}", f"session {session} is not running: it has ended as done", status=1)


@each("text, cause", TESTS)
def test_rows_of_a_test(mistakes, text, cause):
    mistakes.refuses("test", cause, PROJECT | {"tests/t.yaml": text})
