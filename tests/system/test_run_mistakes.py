"""What goes wrong only while a mapping or procedure runs is named too."""

from mistakes import each, fixture  # noqa: F401

VALUES = [
    ("instr(name, 'n', 1, id - 1)", "server db: instr counts occurrences from 1"),
    ("split_part(name, 'n', id - 1)", "server db: split_part counts fields from 1"),
    ("lpad(name, id * 1000000000)", "server db: text can be padded to at most 100000000 characters"),
    ("round(cast(id as decimal), id * 5000)", "server db: a number can be rounded to at most 1000 places"),
    ("add_months(born, id * 1000000)", "server db: a date is out of range"),
]
# The model's datastores, the target's keys, and the exit status.
LOADS = [
    ("", "target: db.new, integration: append, options: {CREATE_TARG_TABLE: false}", 2,
     "mappings/m.yaml:3:3: db.new does not exist, and CREATE_TARG_TABLE is false"),
    ("t: {references: {r: {columns: [dept], to: p}}}, p: {columns: {n: integer}, primary_key: [n]}",
     "target: db.t, integration: append", 1,
     "db.t: the reference r cannot be checked, because db.p does not exist yet"),
    ("t: {references: {r: {columns: [dept], to: »loose}}}", "target: db.t, integration: append", 2,
     "r leads to loose, which is not there or has no key of that size"),
]
# What the technology says of itself, and the target's keys.
WITHOUT_TRANSACTIONS = [
    ("commits_alone: true", "integration: append, options: {COMMIT: false}",
     "mappings/m.yaml:3:3: db.e: COMMIT: false cannot be done on sqlite, where each statement commits alone"),
    ("commits_alone: true", "integration: replace, km: »mine",
     "mine could leave the target half changed, because each statement commits alone on sqlite"),
    ("commits_alone: true, only_inserts: true", "integration: incremental",
     "mappings/m.yaml:3:3: db.e: integration: incremental cannot be done on sqlite, whose tables take no UPDATE"),
]
ROW_BY_ROW = [
    ("insert into d values (:id * 10, :name)",
     "procedures/p.yaml:3: Task 1: for rows 1 to 2 of the source: server db: UNIQUE constraint failed: d.dept"),
    ("update d set dept = :name", "procedures/p.yaml:3: Task 1: for row 1 of the source: server db: datatype mismatch"),
]
# SQL that runs once the journal has started, the model from then on, and the exit status.
JOURNALS = [
    ("select 1", "journal: {datastores: [e, d], subscribers: [s]}", 1, "the journal of db was started without d"),
    ("select 1", "{journal: {datastores: [e, d], subscribers: [s]}, datastores: {e: {primary_key: [name]}}}", 1,
     "the key of db.e has changed since its journal was started"),
    ("select 1", "{journal: {datastores: [e], subscribers: [s]}, datastores: {e: {»primary_key: [code]}}}", 2,
     "the primary key names code, which the table e lacks"),
    ("alter table e add jrn_flag text", "journal: {datastores: [e], subscribers: [s]}", 2,
     "mappings/m.yaml:2:21: e has a column jrn_flag, which a journal would add to it"),
]


def mapping(source, target):
    return {"mappings/m.yaml": f"components:\n  e: {{source: {source}}}\n  out: {{from: e, {target}}}"}


@each("expression, cause", VALUES)
def test_value_that_a_function_cannot_take(mistakes, expression, cause):
    target = f'target: db.new, integration: append, attributes: {{a: "{expression}"}}'
    mistakes.refuses("run m", cause, mapping("db.e", target), status=1)
    assert mistakes.project.sql("db", "select count(*) from new") == [["0"]]


@each("datastores, target, status, cause", LOADS)
def test_load(mistakes, datastores, target, status, cause):
    files = mapping("db.e", target) | {"models/db.yaml": f"datastores: {{{datastores}}}"}
    mistakes.refuses("run m", cause, files, status)


@each("facts, target, cause", WITHOUT_TRANSACTIONS)
def test_load_without_transactions(mistakes, facts, target, cause):
    files = mapping("db.v", f"target: db.e, {target}") | {"technologies/sqlite.yaml": f"load: {{{facts}}}"}
    mistakes.refuses("plan m", cause, files | {"kms/mine.yaml": "extends: IKM SQL Control Append"})


def test_transaction_where_there_are_none(mistakes):
    mistakes.refuses("run p", "`transaction: true` cannot be done on db, where each statement commits alone", {
        "technologies/sqlite.yaml": "load: {commits_alone: true}",
        "procedures/p.yaml": "{transaction: true, tasks: [{schema: db, sql: delete from e}]}"}, status=1)
    assert mistakes.project.sql("db", "select count(*) from e") == [["2"]]


@each("sql, cause", ROW_BY_ROW)
def test_row_of_a_source_that_the_server_refuses(mistakes, sql, cause):
    mistakes.project.write("procedures/p.yaml", {"tasks": [{"schema": "db", "source": "select * from e", "sql": sql}]})
    mistakes.refuses("run p", cause, status=1)
    assert mistakes.project.sql("db", "select * from d") == [["10", "Sales"]]


@each("sql, model, status, cause", JOURNALS)
def test_journal_that_no_longer_fits(mistakes, sql, model, status, cause):
    mistakes.write("models/db.yaml", "journal: {datastores: [e], subscribers: [s]}")
    mistakes.project.weir("journal", "start", "db")
    mistakes.project.weir("sql", "db", sql)
    files = mapping("db.e, journalized: s", "target: db.new, integration: incremental") | {"models/db.yaml": model}
    mistakes.refuses("run m", cause, files, status)


def test_mappings_that_read_from_each_other(mistakes):
    files = mapping("db.e", "target: db.d, integration: append, on_new_column: ignore")
    files["mappings/n.yaml"] = mapping("db.d", "target: db.e, integration: append")["mappings/m.yaml"]
    mistakes.refuses("run --all", "the mappings form a cycle: m reads from n reads from m", files)
