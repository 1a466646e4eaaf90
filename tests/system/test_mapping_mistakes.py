"""Each mistake in a mapping is named, at its place."""

from mistakes import each, fixture  # noqa: F401

# The components may read `e` and `d`. The target reads `x`.
COMPONENTS = [
    ("x: {expression: e, attributes: {»a: }}", "a has no expression"),
    ("x: {filter: e, »sort: e, by: id}", "x is both a filter and a sort"),
    ("x: {distinct: e}\n  »a.b: {distinct: e}", "the name of a component cannot hold a dot"),
    ("x: {join: »[e], condition: 1 = 1}", "a join takes at least 2 inputs"),
    ("x: {distinct: »e.rest}", "e has no output rest"),
    ("x: {distinct: »ee}", "there is no component ee"),
    ("x: {aggregate: e, attributes: {»n: {expression: count(*), group_by: true}}}", "n aggregates, so it cannot group"),
    ("x: {aggregate: e, attributes: {n: sum(»max(id))}}", "an aggregate function cannot hold another, or a window"),
    ("x: {dataset: »{}}", "the dataset is empty"),
    ("x: {dataset: {a: db.e, b: db.d}, joins: [»{condition: a.id = 1}]}", "this condition links no two aliases"),
    ("x: {dataset: {a: db.e, b: db.d}, joins: [{condition: a.id = b.dept}], lookups: [»{condition: a.dept = "
     "b.dept}]}",
     "a lookup needs a driver and one other side"),
    ("x: {dataset: {a: db.e, b: db.d}, joins: [{condition: a.id = b.dept}, »{condition: a.id > b.dept, type: left}]}",
     "the aliases of this outer join are joined already"),
    ("x: {dataset: {a: »whole}}", "whole does not have exactly one output"),
    ("x: {flatten: e, complex: »e.id, attributes: {a: {type: text}}}", "this is bigint, which holds no items"),
    ("»x: {jagged: e, name: name, value: id, groups: {g: {attributes: {a: {type: text}}}}}",
     "x needs either record_id or end_of_data"),
    ("l: {source: db.loose}\n  »x: {join: [e, l], type: natural}",
     "the inputs of the natural join have no attribute name in common"),
    ("x: {join: [e, d], type: cross, »condition: e.id = 1}", "a cross or natural join takes no condition"),
    ("x: {lookup: [e, d], condition: e.id = d.dept, »order_by: title}", "order_by has no use here"),
    ("x: {lookup: [e, d], condition: e.id = d.dept, order_by: title, multiple: nth, nth: »0}",
     "nth cannot be used like this"),
    ("x: {lookup: [e, d], condition: e.id = d.dept, multiple: all, »nested_select: true}",
     "a nested select cannot give all matches"),
    ("x: {lookup: [e, d], condition: e.id = d.dept, defaults: {»titel: 1}}", "the lookup side has no attribute titel"),
    ("x: {pivot: e, row_locator: dept, attributes: {a: {expression: id, matching_row: »ten}}}",
     "the matching_row ten is not a number"),
    ('x: {pivot: e, row_locator: dept, function: "»sum(id)", attributes: {a: {expression: id, matching_row: 10}}}',
     "sum(id) is not the name of an aggregate function"),
    ("x: {query: »select 1; select 2, schema: db}", "a query is one SELECT, and this has 2 statements"),
    ("x: {query: select 1, schema: »files}", "files is not on a server with SQL"),
    ("x: {query: select id from e, schema: db, attributes: {»n: integer}}", "the query has no column n"),
    ("x: {reusable: »part}", "part needs its input people"),
    ("x: {reusable: part, inputs: {people: e, »others: d}}", "part has no input others"),
    ("x: {reusable: part, inputs: {»people: d}}", "nothing fills the attribute name of the input people"),
    ("x: {reusable: part, inputs: {people: {from: e, attributes: {»age: 1}}}}",
     "the input people has no attribute age"),
    ("x: {set: [e, e], operator: »onion}", "unknown set operator onion"),
    ("x: {set: [e, e], operator: »[union, union]}", "2 inputs need 1 operator, not 2"),
    ("x: {set: [e, d], operator: union, attributes: {a: »[e.id]}}", "a has 1 expression for 2 inputs"),
    ("x: {subquery_filter: [e, d], role: in, compare: »[e.id]}", "compare takes two expressions"),
    ("x: {subquery_filter: [e, d], role: exists, »group: all}", "group has no use with the role exists"),
    ("x: {table_function: »no_such_function, schema: db}",
     "no server of this flow has this table function: server db: no such table: no_such_function"),
    ("x: {table_function: pragma_compile_options, schema: db, attributes: »{a: text, b: text}}",
     "the function returns only compile_options"),
    ("x: {table_function: date_series, arguments: [»1, 2]}", "date_series takes dates, and this is a number"),
    ("x: {table_function: »date_series, arguments: [2024-01-31]}", "date_series takes two dates"),
    ('x: {table_function: "»f(1)"}', "f(1) is not the name of a function"),
    ("»x: {unpivot: e, row_locator: name, attributes: {name: e.name}, rows: {a: {value: id}}}",
     "x has two attributes named name"),
    ("x: {unpivot: e, row_locator: fact, rows: »{}}", "no row gives an attribute"),
    ("x: {source: »e}", "e is not the name of a datastore"),
    ("x: {source: files.f, »journalized: s}", "files.f is in no journal"),
    ("x: {dataset: {»a: db.loose, b: db.d}}", "references lead from a to b in more than one way"),
    ("x: {source: »db.nobody}", "db has no datastore nobody"),
    ("x: {source: db.e, partition: »p1}", "tables on db have no partitions to name"),
    ("x: {source: db.e, »watch: false}", "watch has no effect on a source that is read whole"),
    ("f: {filter: e, condition: id > 1}\n  x: {join: [e, f], condition: »id = 1}",
     "e.id is ambiguous: it arrives by two ways"),
    ("x: {distinct: e}\nload_order: [»e]", "e is not a component that loads anything"),
    ("x: {distinct: e}\n  »X: {distinct: e}", "X is given twice"),
]
EXPRESSIONS = [
    ("»sum(id) over (order by id, dept range 1 preceding)", "RANGE with a distance needs exactly one key in ORDER BY"),
    ("»sum(id) ignore nulls over (order by id)", "only first_value, last_value, lag and lead take IGNORE NULLS"),
    ("sum(id) over (order by id rows »many preceding)",
     "expected a whole number, UNBOUNDED or CURRENT ROW, but found many"),
    ("sum(id) over (order by id rows 1 »before)", "expected PRECEDING or FOLLOWING, but found before"),
    ("sum(id) over (order by id »rows between 1 following and 1 preceding)", "the frame ends before it starts"),
    ("rank() over (order by id nulls »middle)", "expected FIRST or LAST, but found middle"),
    ("»(select 1 from d", "this ( is never closed"),
    ("id is »missing", "expected NULL, TRUE, FALSE or DISTINCT FROM, but found missing"),
    ("listagg(name) within group »order by id", "expected (, but found order"),
    ("»date '2024-02-30'", "'2024-02-30' is not a date"),
    ("born > »'soon'", "'soon' is not a timestamp"),
    ("id in (1, »'one')", "'one' is not a number"),
    ("case id »end", "expected WHEN, but found end"),
    ("case when id = 1 then 2»", "expected WHEN, ELSE or END, but the expression ends"),
    ("cast(id as »5)", "expected a type, but found 5"),
    ("»a.b.c.d", "a.b.c.d has too many parts"),
    ("»e.nmae", "there is no attribute e.nmae here"),
    ("to_date(name, »'YYYY-QQ')", "the date mask 'YYYY-QQ' has no element that can be read at 'QQ'"),
    ("to_date(name, »'DD/MM')", "the date mask 'DD/MM' has no year"),
]
TARGETS = [
    ("target: db.e", "mappings/m.yaml:4:3: out lacks the key integration"),
    ("target: db.e, integration: append, max_errors: »120%", "max_errors cannot be 120%"),
    ("target: db.e, integration: append, »delete_missing: true", "delete_missing has no effect on this target"),
    ("target: db.e, integration: append, allow_empty: »perhaps", "allow_empty cannot be perhaps"),
    ("target: db.e, integration: »scd2", "scd2 needs a column of e in the role natural_key"),
    ("target: db.e, integration: incremental, update_key: »[idd]", "e has no column idd"),
    ("target: db.e, integration: incremental, update_key: »[name], attributes: {name: {active: false}}",
     "the flow does not fill name, which is part of the update key"),
    ("target: db.e, integration: append, attributes: {id: {expression: id, ud: »[11]}}", "there is no user flag 11"),
    ("target: db.e, integration: append, attributes: {»nmae: name}", "the flow has the column nmae, which e lacks"),
    ("target: db.e, integration: append, constraints: {»paid: false}", "e has no constraint paid"),
    ("target: db.e, integration: replace, scope: »count(*) > 1", "scope must be true or false of one row"),
    ("target: db.loose, integration: append, on_new_column: ignore",
     "mappings/m.yaml:4:3: the flow fills no column of loose, which has n, note"),
    ("target: db.e, integration: append, km: »CKM SQL", "CKM SQL is of kind ckm, and this needs one of kind ikm"),
    ("target: db.e, integration: append, km: »IKM Nothing", 'there is no knowledge module "IKM Nothing"'),
    ("target: db.e, integration: append, km: »IKM SQL Merge", "IKM SQL Merge cannot do integration: append"),
    ("target: db.e, integration: append, km: »IKM SQL Atomic Append",
     "IKM SQL Atomic Append is for servers on which each statement commits alone"),
    ("target: db.e, integration: append, options: {DISTINCT: »perhaps}",
     'the option DISTINCT is true or false, not "perhaps"'),
    ("target: db.e, integration: incremental, options: {DETECTION_STRATEGY: »GUESS}",
     '"GUESS" is not a choice of the option DETECTION_STRATEGY'),
]
# The further columns of a history, and how it is loaded.
HISTORIES = [
    ("a: {type: date, scd: start}, z: {type: date, scd: end}", "scd2, options: {EFFECTIVE_AT: »soon}",
     "EFFECTIVE_AT must be a timestamp or a :variable, and is soon"),
    ("a: {type: date, scd: start}, z: {type: date, scd: end}", 'scd2, options: {EFFECTIVE_AT: "»:nothing"}',
     "EFFECTIVE_AT names no variable: :nothing"),
    ("a: {type: date, scd: start}, z: {type: timestamp, scd: end}", "scd2",
     "mappings/m.yaml:4:3: h needs a start and an end column, both dates or both timestamps"),
    ("a: {type: date, scd: start}, z: {type: date, scd: end}, k: {type: text, scd: surrogate_key}", "scd2",
     "mappings/m.yaml:4:3: Weir cannot fill the surrogate key k, which is not a number"),
    ("a: {type: date, scd: start}, z: {type: date, scd: end}, was: {type: integer, previous_of: id}", "»scd2",
     "scd2 cannot keep the previous value of id in was"),
    ("»was: {type: date, previous_of: id}", "incremental, update_key: [id]",
     "was cannot keep the previous value of id"),
    ("a: {type: date, scd: start}, z: {type: date, scd: end}", "scd2, attributes: {»z: sysdate}",
     "z is filled by the load or by the server"),
]
WHOLE_FILES = [
    ("components: »{}", "the mapping has no components"),
    ("»components: {e: {source: db.e}}", "the mapping has no target"),
    ("components: {i: {input: {n: integer}}, o: {output: i}}\n»before: [{schema: db, sql: select 1}]",
     "a reusable mapping cannot have tasks of its own"),
]
BESIDE = {
    "f.csv": "n\n1\n",
    "models/db.yaml": """datastores: {loose: {references: {
        one: {columns: [n], to: d}, two: {columns: [n], to: d}}}}""",
    "mappings/part.yaml": "components: {people: {input: {name: text}}, o: {output: people}}",
    "mappings/whole.yaml": "components: {e: {source: db.e}, one: {output: e}, two: {output: e}}",
}


def mapping(components, target="target: db.new, integration: append"):
    return {"mappings/m.yaml": "components:\n  e: {source: db.e}\n  d: {source: db.d}\n"
                               f"  out: {{from: x, {target}}}\n  {components}"}


@each("components, cause", COMPONENTS)
def test_component(mistakes, components, cause):
    mistakes.refuses("plan m", cause, BESIDE | mapping(components))


@each("expression, cause", EXPRESSIONS)
def test_expression(mistakes, expression, cause):
    mistakes.refuses("plan m", cause, mapping(f"x:\n    expression: e\n    attributes:\n      a: {expression}"))


@each("target, cause", TARGETS)
def test_target(mistakes, target, cause):
    mistakes.refuses("plan m", cause, mapping("x: {distinct: e}", target))


@each("columns, integration, cause", HISTORIES)
def test_history(mistakes, columns, integration, cause):
    files = mapping("x: {distinct: e, attributes: {id: id}}", f"target: db.h, integration: {integration}")
    files["models/db.yaml"] = f"datastores: {{h: {{columns: {{id: {{type: integer, scd: natural_key}}, {columns}}}}}}}"
    mistakes.refuses("plan m", cause, files)


@each("text, cause", WHOLE_FILES)
def test_whole_file(mistakes, text, cause):
    mistakes.refuses("validate", cause, {"mappings/m.yaml": text})
