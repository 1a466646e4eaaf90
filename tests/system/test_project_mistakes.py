"""Each mistake in a project's settings, models, procedures and packages is named, at its place."""

from mistakes import deaf_port_fixture, each, fixture  # noqa: F401

FILES = [
    ("weir.yaml", 'servers: {db: "sqlite:x"}\ncontexts: {dev: {»a.b: db}}',
     "the logical schema a.b has a dot in its name"),
    ("variables.yaml", "variables: »[a]", "variables must be a map of keys and values, not a list"),
    ("variables.yaml", 'variables: {a: {default: »"\\0"}}', "a value cannot hold the character U+0000"),
    ("variables.yaml", "variables: {»[a]: {}}", "a key must be a name, not a list or a map"),
    ("variables.yaml", "variables: {a: »*b}", "*b names no earlier &b"),
    ("variables.yaml", "variables: {»1st: {default: 1}}", "an expression could not name 1st"),
    ("variables.yaml", 'variables: {a: {refresh: {»expression: "1", schema: db}}}',
     "a refresh has either `expression`, or `schema` and `sql`"),
    ("variables.yaml", "variables: {a: {refresh: {schema: db, »sql: }}}", "sql has no value"),
    ("variables.yaml", "variables: {a: {type: number, secret: »true}}", "only a text variable can be secret"),
    ("variables.yaml", "functions: {f: {arguments: »[a, a], expression: a}}", "a is given twice"),
    ("variables.yaml", "sequences: {s: {start: »one}}", "start cannot be one"),
    ("models/db.yaml", "»services: {read: []}", "`services` publishes no datastore"),
    ("models/db.yaml", "services: {write: [»loose]}", "loose has no primary key, so its rows cannot be written"),
    ("models/db.yaml", "services: [e]\nskm: »CKM SQL", "CKM SQL is not of kind skm"),
    ("models/files.yaml", "services: [»f]\ndatastores: {f: {columns: {n: integer}}}",
     "files.f is not in a database, and so cannot be published"),
    ("kms/k.yaml", "»tasks: [{name: t, sql: select 1}]", "the module does not say what kind it is"),
    ("kms/k.yaml", "{kind: ikm, tasks: [{name: t, sql: select 1, »after: u}]}",
     "`after` places a task among those of another module"),
    ("kms/k.yaml", "{extends: CKM SQL, kind: »ikm}", "CKM SQL is of the kind ckm"),
    ("kms/k.yaml", "{extends: CKM SQL, tasks: [{name: t, sql: select 1, after: a, »before: b}]}",
     "a task has only one of `after`, `before` and `replace`"),
    ("kms/k.yaml", "{extends: CKM SQL, tasks: [{name: t, sql: select 1, before: »u}]}", 'CKM SQL has no task "u"'),
    ("models/files.yaml", "»journal: {datastores: [f]}", "files is on a server without SQL, which can keep no journal"),
    ("tests/t.yaml", "{run: m, given: {»db.e: 5}}", "these are not rows for db.e"),
]
URLS = [
    ("»sqlite:${", "a ${ here starts neither ${NAME} nor ${NAME:-default}"),
    ("»sqlite:", "the URL of db has nothing behind sqlite:"),
    ("»dbase:x", "the URL of db does not start with a scheme that Weir has a driver for"),
    ("»odbc:DSN=x", "the URL of db does not tell which SQL its server speaks"),
]
# What follows the host and port in a URL with that scheme.
URL_ENDS = [
    ("mysql", "/db?ssl=1", 'server db: its URL has the unknown parameter "ssl"'),
    ("mysql", "/db?ssl-mode=sure", 'server db: its URL has the unknown ssl-mode "sure"'),
    ("mysql", "/db?ssl-mode=verify-ca", "server db: ssl-mode=verify-ca needs ssl-ca=FILE"),
    ("mysql", "/db?connect-timeout=soon", "server db: connect-timeout takes a number of seconds"),
    ("mysql", "/db?%zz", "server db: its URL is not valid"),
    ("trino", "/c/s?colour=red", "server db: colour is no parameter of a trino:// URL"),
    ("trino", "/c/s?session=fast", "server db: session takes name=value,name=value"),
    ("trino", "/c/s?stage-folder=a",
     "server db: loading by Parquet needs stage-folder=FOLDER and stage-schema=CATALOG.SCHEMA"),
    ("trino", "/c/s?%zz", "server db: its URL is not valid"),
    ("trino", "/c/s#t", "server db: its URL is not valid"),
    ("jms:stomp", "?colour=red", 'server db: its URL has the unknown parameter "colour"'),
    ("jms:stomp", "?ssl-ca=ca.pem", "server db: ssl-ca needs jms:stomp+ssl://"),
    ("jms:stomp", "?heart-beat=fast", "server db: heart-beat takes a number of milliseconds"),
    ("jms:stomp", "?%zz", "server db: its URL is not valid"),
]
DATASTORES = [
    ('columns: {a: "»varchar(1,2)"}', "the type varchar(1,2) has a size that it cannot have"),
    ("columns: {a: {type: »decimal(8,2)}}",
     "inside {...} or [...], YAML splits this value at the comma behind decimal(8"),
    ("columns: {a: {type: text, width: »0}}", "width cannot be 0"),
    ("columns: {a: {type: date, scd: start}, »b: {type: date, scd: start}}", "a and b are both scd: start"),
    ("columns: {»a: {type: date, previous_of: a}}", "a cannot be previous_of itself"),
    ("columns: {a: date}, alternate_keys: {»k: []}", "k names no columns"),
    ("columns: {a: date}, primary_key: [a, »a]", "a is given twice"),
    ("columns: {a: date}, references: {r: {columns: [a], to: »db.t, to_columns: [b]}}",
     "r points to the column b, which t lacks"),
    ("queue: q, wait: »long", "wait cannot be long"),
    ("queue: q, »topic: t", "give a queue or a topic, not both"),
    ("queue: q, »subscription: s", "a subscription needs a topic"),
    ("queue: q, payload: json, »record: r", "record needs payload: xml"),
]
SETTINGS_OF_TWO_MODELS = [
    ("ckm: CKM SQL", "ckm: »CKM Other", "models/a.yaml names another ckm for this schema"),
    ("journal: {datastores: [e]}", "»journal: {datastores: [d]}", "models/a.yaml also describes the journal of db"),
    ("services: [e]", "»services: [d]", "models/a.yaml also lists the services of db"),
]
JOURNALS = [
    ("datastores: »[]", "the journal has no datastore"),
    ("datastores: [e, »E]", "E is listed twice"),
    ('datastores: [e], subscribers: »[""]', "a subscriber's name is text of 1 to 100 bytes"),
    ("datastores: [e], »column: born", "column has no effect on this journal"),
    ("datastores: [»e], capture: timestamp", "capture by timestamp needs a column of e"),
    ("datastores: [e], capture: timestamp, column: born, look_back: »far", 'look_back cannot be "far"'),
    ("datastores: [e], capture: timestamp, column: »bron", "e has no column bron"),
    ("datastores: [e], capture: timestamp, column: »name",
     "capture by timestamp needs a date or a timestamp, and name of e is varchar(10)"),
    ("datastores: [e], capture: log", "models/db.yaml:1:1: db is on sqlite, which has no capture by log"),
    ("datastores: [»nobody]", "db has no table nobody"),
    ("datastores: [»v]", "v is a view, which has no changes of its own"),
]
PROCEDURES = [
    ("tasks: [»{name: t, sql: select 1}]", 'the task "t" does not say where its SQL runs'),
    ("tasks: [»{name: t, schema: db}]", 'the task "t" needs one command'),
    ("tasks: [{name: t, schema: db, sql: select 1, »parameters: {A: 1}}]", "only a task with `tool` has parameters"),
    ("tasks: [{name: t, schema: db, sql: select 1, when: »A and}]", "`when` cannot be read"),
    ("tasks: [{name: t, schema: db, sql: select 1, when: »AUDIT}]", "p has no option AUDIT"),
    ("tasks: [{name: t, schema: db, sql: select 1, log_level: »7}]", "a log level is from 0 to 6"),
    ("tasks: [{name: t, schema: db, sql: select 1, technology: »oracle}]",
     "this SQL is written for oracle, and would run on db (sqlite)"),
    ("tasks: [{name: t, schema: db, sql: select 1}]\noptions: {N: {type: number, default: »many}}",
     'the option N is a number, not "many"'),
    ("tasks: [{name: t, schema: db, sql: select 1}]\noptions: {»N: {type: choice}}", "the option N has no choices"),
    ("tasks: [{name: t, schema: db, sql: select 1}]\n»not_converted: a Jython task",
     "not converted from ODI: a Jython task"),
]
STEPS = [
    ("a: {fail: x, retries: »-1}", "`retries` is from 0 to 1000000"),
    ("a: {parallel: [»b]}, b: {parallel: [c]}, c: {fail: x}", "a branch cannot be parallel itself"),
    ("a: {parallel: [»{fail: x, on_success: b}]}, b: {fail: x}", "a branch is one step, and leads to no other"),
    ("»end: {fail: x}", "`end` stands for the end of the package"),
    ("a: {evaluate: »1 + 1}", '`evaluate` needs a condition, such as ":rounds < 3"'),
    ("a: {refresh: »word}", "the variable word has no query to refresh it"),
    ('a: {set: word, value: "from »:word on"}', "expected an operator or the end, but found :word"),
    ("a: {run: other, »options: {A: 1}}", "only a procedure takes options from a step"),
    ("a: {journal: db, action: »rewind}", "a journal step has no such action"),
    ("a: {journal: »files, action: start}", "the model of files has no `journal`"),
    ("a: {journal: db, action: »lock}", "lock needs to know for whom"),
]
SCHEDULES = [
    ("run: other, time_zone: »Mars/Olympus", "there is no time zone Mars/Olympus"),
    ("run: other, retries: »-1", "retries is from 0 to 1000"),
    ("run: other, retry_delay: »soon", "retry_delay is a length of time, such as 30s or 5m"),
    ("run: other, all: true", "schedules.yaml:1:13: the schedule s needs either `run: NAME` or `all: true`"),
    ("run: other, variables: {password: x}",
     "schedules.yaml:1:13: a schedule cannot hold the value of a secret variable"),
]
BESIDE = {
    "variables.yaml": "variables: {word: {default: a}, password: {}}",
    "packages/other.yaml": "steps: {a: {fail: x}}",
    "models/db.yaml": "journal: {datastores: [e]}",
}


@each("name, text, cause", FILES)
def test_file(mistakes, name, text, cause):
    mistakes.refuses("validate", cause, {name: text})


@each("url, cause", URLS)
def test_url(mistakes, url, cause):
    mistakes.refuses("sql db 'select 1'", cause, {"weir.yaml": f'servers: {{db: "{url}"}}'})


@each("scheme, end, cause", URL_ENDS)
def test_end_of_a_url(mistakes, deaf_port, scheme, end, cause):
    url = f"{scheme}://u@127.0.0.1:{deaf_port}{end}"
    mistakes.refuses("reverse db", f"weir.yaml:1:16: {cause}", {"weir.yaml": f'servers: {{db: "{url}"}}'})


def test_repository_on_another_server(mistakes):
    mistakes.refuses("sessions", "a shared repository is on PostgreSQL",
                     {"weir.yaml": "servers: {}\nrepository: »sqlite:log.db"})


def test_two_modules_of_one_name(mistakes):
    module = "{name: Mine, extends: CKM SQL}"
    mistakes.refuses("validate", 'has the name "Mine" too', {"kms/a.yaml": module, "kms/b.yaml": module})


def test_model_in_the_file_of_another_schema(mistakes):
    mistakes.refuses("reverse db", "this file describes another schema than db", {"models/db.yaml": "schema: »files"})


@each("keys, cause", DATASTORES)
def test_datastore(mistakes, keys, cause):
    mistakes.refuses("validate", cause, {"models/db.yaml": f"datastores: {{t: {{{keys}}}}}"})


@each("first, second, cause", SETTINGS_OF_TWO_MODELS)
def test_two_models_of_one_schema(mistakes, first, second, cause):
    mistakes.refuses("validate", cause, {"models/a.yaml": f"schema: db\n{first}", "models/db.yaml": second})


@each("keys, cause", JOURNALS)
def test_journal(mistakes, keys, cause):
    mistakes.refuses("journal start db", cause, {"models/db.yaml": f"journal: {{{keys}}}"})


@each("text, cause", PROCEDURES)
def test_procedure(mistakes, text, cause):
    mistakes.refuses("validate", cause, {"procedures/p.yaml": text})


@each("steps, cause", STEPS)
def test_package(mistakes, steps, cause):
    mistakes.refuses("validate", cause, BESIDE | {"packages/p.yaml": f"steps: {{{steps}}}"})


@each("keys, cause", SCHEDULES)
def test_schedule(mistakes, keys, cause):
    mistakes.refuses("validate", cause, BESIDE | {"schedules.yaml": f"schedules: {{s: {{cron: 0 2 * * *, {keys}}}}}"})
