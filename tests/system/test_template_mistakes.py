"""Each mistake in a template or a knowledge module is named, with the file that has it."""

from mistakes import each, fixture  # noqa: F401

IN_A_PROCEDURE = [
    ("<% 1++; %>", "only a variable or an array's element can be changed"),
    ("<% s = #word; %>", "#word has no value in this pass: read it inside <$ $> or <@ @>"),
    ('<% s = "\\u0000"; %>', "this string has an escape for something that text cannot hold"),
    ('<% s = "open; %>', 'the quote " is not closed'),
    ("<% s = 1 § 2; %>", "the character § means nothing in Java code"),
    ('<% s = ("a" "b"); %>', "expected ) before this string"),
    ("<% class A {} %>", "a template can define methods, but no class"),
    ('<%="a".replaceAll("(", "")%>', "Error while compiling regular expression"),
    ('<%=odiRef.getOption("AUDIT")%>', "p has no option AUDIT"),
    ("<%=odiRef.getOption()%>", "odiRef.getOption takes 1 argument, not 0"),
    ('<%=odiRef.getSysDate("y", "M")%>', "odiRef.getSysDate takes 0 to 1 arguments, not 2"),
    ('<%=odiRef.getSession("SESS_N")%>', "odiRef.getSession has no property SESS_N here"),
    ('<%=odiRef.getInfo("SCHEMA")%>', "odiRef.getInfo has no property SCHEMA here"),
    ('<%=odiRef.getInfo("SRC_SCHEMA")%>', "odiRef.getInfo needs a schema here"),
    ('<%=odiRef.getSchemaName("db", "X")%>', "the location in odiRef.getSchemaName is D or W, not X"),
    ('<%=odiRef.getJDBCConnection("SRC")%>', "odiRef has no method getJDBCConnection in this procedure"),
    ('<% odiRef.setNbInsert("many"); %>', "odiRef.setNbInsert takes a number of rows"),
]
IN_A_LOAD = [
    ('<%=odiRef.getTable("TARGET")%>', "odiRef.getTable knows no table TARGET here"),
    ('<%=odiRef.getIndexes("INT_NAME", "BESIDE")%>', "odiRef.getIndexes takes INSIDE or AFTER, and not BESIDE"),
    ('<%=odiRef.getRule("KIND")%>', "odiRef.getRule needs a rule to describe"),
    ("<%=odiRef.getFrom(3)%>", "the flow has no dataset 3"),
    ('<%=odiRef.getColList("[COL_NAME]", ", ", "UK and")%>', 'the selector "UK and" is malformed'),
]
# What a module adds to the built-in one, and the exit status of a load by it.
MODULES = [
    ("technology: [postgresql]", 2, "mappings/m.yaml:3:65: k is for postgresql, and the target is on sqlite"),
    ("tasks: [{name: t, sql: select 1, when: »RAINS}]", 2, "`when` cannot name RAINS"),
    ("tasks: [{name: t, sql: select 1, for_each: »row}]", 2, "`for_each` cannot name row"),
    ("tasks: [»{name: t, phase: apply, into: target}]", 2, 'the task "t" needs a `source` that runs SQL'),
    ("tasks: [{name: t, phase: apply, into: »elsewhere}]", 2, "`into` cannot name elsewhere"),
    ("tasks: [»{name: t, phase: apply, into: target, source: select 1}]", 2,
     "the task's source gives 1 columns, and 2 are needed"),
    ("tasks: [»{name: t, phase: apply, into: errors, source: select 1}]", 2,
     'the rows for `into: errors` must be those of odiRef.getRule("ROW")'),
]
JOURNAL_MODULES = [
    ("{kind: ckm, tasks: [{name: t, sql: select 1}]}",
     "models/db.yaml:1:7: k is of kind ckm, and this needs one of kind jkm"),
    ("{kind: jkm, tasks: [»{name: t, sql: select 1}]}",
     "a task of a journalizing module has `sql` for the source's server, and a `when`"),
    ("{kind: jkm, tasks: [{name: t, sql: select 1, when: »RAINS}]}", "`when` cannot name RAINS"),
]
REVERSING_MODULES = [
    ("{kind: ckm, tasks: [{name: t, sql: select 1}]}", 2, "models/db.yaml:1:6: k is of the kind ckm, not rkm"),
    ("{kind: rkm, tasks: [{tool: OdiReverseResetTable}]}", 2, "kms/k.yaml: k has not handed over its tables"),
    ("kind: rkm\ntasks:\n- sql: insert into SNP_REV_TABLE (TABLE_NAME) values ('a'), ('a')\n"
     "- tool: OdiReverseSetMetaData",
     1, "kms/k.yaml:4: Task 2: SNP_REV_TABLE lists a twice"),
]
SOURCES = [
    ("select 1 as a, 2 as A", "the source has two columns called A: give one another name with AS"),
    ("select 'a' || char(0) as a", "row 1 of the source has a NUL, or bytes that are not text, in a"),
]


def load_by(module):
    return {"kms/k.yaml": f"extends: IKM SQL Control Append\n{module}", "mappings/m.yaml": """components:
        d: {source: db.d}
        out: {target: db.new, from: d, integration: append, km: k}"""}


@each("code, cause", IN_A_PROCEDURE)
def test_in_a_procedure(mistakes, code, cause):
    mistakes.refuses("run p", f"procedures/p.yaml:4: {cause}", {
        "procedures/p.yaml": f"tasks:\n- schema: db\n  sql: |\n    select {code}",
        "variables.yaml": "variables: {word: {default: a}}"})


@each("code, cause", IN_A_LOAD)
def test_in_a_load(mistakes, code, cause):
    mistakes.refuses("plan m", f"kms/k.yaml:5: {cause}", load_by(f"tasks:\n- name: t\n  sql: |\n    select {code}"))


@each("module, status, cause", MODULES)
def test_module(mistakes, module, status, cause):
    mistakes.refuses("run m", cause, load_by(module), status)


@each("module, cause", JOURNAL_MODULES)
def test_journal_module(mistakes, module, cause):
    files = {"kms/k.yaml": module, "models/db.yaml": "{jkm: k, journal: {datastores: [e]}}"}
    mistakes.refuses("journal start db", cause, files)


@each("module, status, cause", REVERSING_MODULES)
def test_reversing_module(mistakes, module, status, cause):
    mistakes.refuses("reverse db", cause, {"kms/k.yaml": module, "models/db.yaml": "rkm: k"}, status)


@each("query, cause", SOURCES)
def test_source_of_a_task(mistakes, query, cause):
    task = {"schema": "db", "source": query, "sql": "delete from e where id = #a"}
    mistakes.project.write("procedures/p.yaml", {"tasks": [task]})
    mistakes.refuses("run p", f"procedures/p.yaml:3: Task 1: {cause}", status=1)
