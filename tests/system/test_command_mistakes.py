"""A wrong command line says what is wrong with it."""

from mistakes import each, fixture  # noqa: F401

COMMANDS = [
    ("--json run m", "unknown command --json"),
    ("access group a", "write `weir access`, followed by nothing, user NAME, token NAME or remove user|token NAME"),
    ("access user ann", "the password is the first line of standard input, in UTF-8"),
    ("access user ann --expires 1d", "--expires is for tokens"),
    ("access token t --expires soon", "--expires is a length of time, such as 90d or 12h"),
    ("agent --drain -1", "--max-sessions and --drain cannot be negative"),
    ("check files", "no model describes the schema files"),
    ("conform", "name the server to check"),
    ("conform files", "the server files has no SQL, so there is nothing to check"),
    ("conform db no_such_check", "no check matches no_such_check"),
    ("copy f.csv nowhere", "nowhere is neither a file, nor URL#TABLE, nor SCHEMA.DATASTORE"),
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
    ("preview m e --rows 0", "--rows must be at least 1"),
    ("restart", "there is no failed session to restart"),
    ("run m --jobs -1", "--jobs cannot be negative"),
    ("run m --log-level 7", "--log-level is a number from 0 to 6"),
    ("run m --var word", "word gives no value"),
    ("run m --follow", "the run read no journal, so there is nothing to follow"),
    ("run m --follow --agent http://127.0.0.1", "--follow runs in this process, and not on an agent"),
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
    "f.csv": "n\n1\n",
    "weir/kept": "",
    "variables.yaml": "variables: {word: {default: a}, password: {}}",
    "models/db.yaml": "journal: {datastores: [e]}",
    "mappings/m.yaml": "components: {e: {source: db.e}, out: {target: db.new, from: e, integration: append}}",
    "mappings/part.yaml": "components: {people: {input: {name: text}}, o: {output: people}}",
    "packages/twin.yaml": "steps: {a: m}",
    "procedures/twin.yaml": "tasks: [{schema: db, sql: select 1}]",
}
# The text of tests/t.yaml.
TESTS = [
    ("{run: m, fails: x, given: {»db.e: []}}", "neither a model nor these rows tell the columns of db.e"),
    ("run: m\nfails: x\ngiven:\n  »db.e: |\n    id,name\n    1,a,b",
     "in the row 1,a,b: the row has 3 fields, where 2 are expected"),
]


@each("command, cause", COMMANDS)
def test_command(mistakes, command, cause):
    mistakes.refuses(command, cause, PROJECT)


def test_argument_that_is_not_text(mistakes):
    mistakes.refuses("run \udcff", "argument 2 is not valid UTF-8")


def test_sessions_outside_a_project(mistakes):
    (mistakes.project.folder / "weir.yaml").unlink()
    mistakes.refuses("sessions", "there is no weir.yaml in")


def test_stop_of_an_ended_session(mistakes):
    mistakes.write("mappings/m.yaml", PROJECT["mappings/m.yaml"])
    session = mistakes.project.run("m")["session"]
    mistakes.refuses(f"stop {session}", f"session {session} is not running: it has ended as done", status=1)


@each("text, cause", TESTS)
def test_rows_of_a_test(mistakes, text, cause):
    mistakes.refuses("test", cause, PROJECT | {"tests/t.yaml": text})
