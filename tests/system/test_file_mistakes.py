"""A file that cannot be read or written as asked is named, with the cause, and stays as it was."""

from mistakes import each, fixture  # noqa: F401
from workbooks import pack, parts, xlsx

# A file's name and text, and the exit status.
READS = [
    ("f.csv", ",,\n,,", 1, "f.csv:1: the file is empty: it has no header"),
    ("f.json", "[{a: 1}]", 1, "f.json:1: not JSON: expected a key in double quotes (at 'a: 1}]')"),
    ("f.json", '[{"a": 1 "b": 2}]', 1, "f.json:1: not JSON: expected ',' or '}' (at '\"b\": 2}]')"),
    ("f.json", '[{"a": 1} {"a": 2}]', 1, "f.json:1: not JSON: expected ',' or ']' (at '{\"a\": 2}]')"),
]
MODELS_TO_READ = [
    ('quote: "<>"', 2, "models/files.yaml:1:14: `quote` must be one character, or none"),
    ("delimiter: '\"'", 2,
     "models/files.yaml:1:14: `delimiter` must be one or more characters, and no quote or line break"),
    ("skip: 5", 1, "f.csv: the file has fewer lines than the 5 that `skip` names"),
    ("file: folder", 1, "folder is a folder, a pipe or a device, and not a file"),
    ("columns: {a: {type: text, width: 99000000}}", 2,
     "models/files.yaml:1:14: the lines of f would be longer than 64 MB, which is the limit"),
]
MODELS_TO_WRITE = [
    ("quote: none, delimiter: n", 1,
     "cannot write f.csv: name: 'name' needs quotes, and the datastore has `quote: none`"),
    ('encoding: ascii, "null": ∅', 1, "cannot write f.csv: the encoding ascii lacks the first character of '∅'"),
    ('file: "part_*.csv"', 2, "part_*.csv names several files, and so cannot be a target"),
    ("file: folder", 1, "folder is a folder, a pipe or a device, and not a file"),
    ("file: f.xls", 2, "models/files.yaml:1:14: f.xls: Weir reads xls files, but does not write them"),
    ("file: f.xlsx, sheet: a/b", 1, "f.xlsx: Excel allows no sheet named 'a/b'"),
    ("columns: {id: {type: integer, start: 1, width: 5}, »name: {type: text, start: 3, width: 5}}", 2,
     "column name overlaps another, so f cannot be written"),
]
# What the target holds before the rows of db.e are appended.
APPENDS = [
    ("f.csv", "id,name\n1,a\n", 1, "f.csv:1: the header has no column dept"),
    ("f.json", '[{"id": 1, "name": "a", "dept": 1, "born": null}', 1,
     "f.json:1: not JSON: expected ']' (the file is cut short)"),
]
# A part of a workbook, a text in it, and what takes its place.
DAMAGE = [
    ("worksheets/sheet1.xml", "cell", "a &b; c",
     "f.xlsx: the workbook is damaged at byte 166 of xl/worksheets/sheet1.xml: an & starts no reference"),
    ("worksheets/sheet1.xml", "<row>", "<row <c>",
     "f.xlsx: the workbook is damaged at byte 88 of xl/worksheets/sheet1.xml: a tag is malformed"),
    ("worksheets/sheet1.xml", "cell", "\u0000",
     "f.xlsx: the workbook is damaged at byte 0 of xl/worksheets/sheet1.xml: it is not XML in UTF-8"),
    ("_rels/workbook.xml.rels", "sheet1.xml", "gone.xml",
     "f.xlsx: the workbook is damaged: it lacks the cells of sheet Sheet1"),
]
DICTIONARIES = [
    ("Column,Type,Mandatory\na,text,perhaps", "f.xlsx[Sheet1]:2: mandatory is 'perhaps'"),
    ("Column,Type,Length\na,varchar,long", "f.xlsx[Sheet1]:2: length is 'long', not a whole number"),
    ("Column,Type\na,text\nA,text", "f.xlsx[Sheet1]:3: Sheet1.A is described twice"),
]
# The keys of an XML server, and its document.
DOCUMENTS = [
    ("root: x", "<r/>", "f.xml: there is no element <x>, which `root` names"),
    ("case_sensitive: false", '<r a="1" A="2"/>',
     "f.xml:1: two attributes are named A, in different letter case; set `case_sensitive`"),
    ("schema_file: gone.xsd", "<r/>", "gone.xsd: No such file or directory"),
    ("schema_file: folder", "<r/>", "folder: this is not a file of less than 64 MiB"),
    ("schema_file: f.xml", "<r/>", "f.xml: this is no XSD that declares an element"),
    ("schema_file: broken.dtd", "<r/>", "broken.dtd:1:14: this is not well-formed XML"),
    ("schema_file: r.dtd", "<r><a/><a/></r>", "f.xml:1: the schema allows only one <a> inside <r>"),
    ("schema_file: r.dtd", "<other/>", "f.xml:1: r.dtd declares no element <other> that could be the root"),
]
# The declarations of an XSD for <r/>.
SCHEMAS = [
    ('<element name="r" type="t:gone"/>', "f.xml:1: r.xsd: line 1 names t:gone, which is not declared"),
    ('<element name="r"><complexType><sequence><element ref="t:gone"/></sequence></complexType></element>',
     "f.xml:1: r.xsd: line 1 names t:gone, which is not declared"),
    ('<group name="g"><all><group ref="t:g"/></all></group><element name="r"><complexType><group '
     'ref="t:g"/></complexType></element>',
     "f.xml:1: r.xsd: its declarations are circular, or nested beyond the limit"),
]
# The keys of an XML server, its document, the rows to append, and their table.
XML_APPENDS = [
    ("root: r", '<around><r><a n="1"/><a n="2"/></r></around>', "n\n3", "a",
     "f.xml: writing it would lose what lies around <r>"),
    ("", '<r><a>text<b>1</b></a><a/><c n="1"/><c n="2"/></r>', "n\n3", "c",
     "f.xml: writing it would lose where the text of <a> stands among its child elements"),
    ("schema_file: r.dtd", "<r/>", "n\n3", "x", "f.xml: its schema has no table x"),
    ("", "<r><a><n/><n/></a><a/><b><n/><n/></b><b/></r>", "afk,bfk\n0,0", "n",
     "f.xml: a row of n names two parents, and an element has only one"),
]
BESIDE = {"folder/kept": "", "r.dtd": "<!ELEMENT r (a?)><!ELEMENT a (#PCDATA)>", "broken.dtd": "<!ELEMENT r ("}


def model(keys):
    return BESIDE | {"models/files.yaml": f"datastores: {{f: {{{keys}}}}}"}


def xml_server(keys, document):
    return BESIDE | {"weir.yaml": f'servers: {{x: {{url: "xml:f.xml", {keys}}}}}', "f.xml": document}


@each("name, text, status, cause", READS)
def test_content(mistakes, name, text, status, cause):
    mistakes.refuses(f"copy {name} db.new", cause, {name: text}, status)


@each("keys, status, cause", MODELS_TO_READ)
def test_model_to_read(mistakes, keys, status, cause):
    mistakes.refuses("copy files.f db.new", cause, model(keys) | {"f.csv": "a,b\n1,2\n"}, status)


@each("keys, status, cause", MODELS_TO_WRITE)
def test_model_to_write(mistakes, keys, status, cause):
    mistakes.refuses("copy db.e files.f --integration replace --on-new-column ignore", cause, model(keys), status)
    assert not list(mistakes.project.folder.glob("f.*"))


@each("name, text, status, cause", APPENDS)
def test_append(mistakes, name, text, status, cause):
    mistakes.refuses(f"copy db.e {name} --integration append --on-new-column add", cause, {name: text}, status)
    assert (mistakes.project.folder / name).read_text() == text


@each("part, old, new, cause", DAMAGE)
def test_damaged_workbook(mistakes, part, old, new, cause):
    book = parts({"Sheet1": [["a"], ["cell"]]})
    mistakes.project.write("f.xlsx", pack(book | {f"xl/{part}": book[f"xl/{part}"].replace(old, new)}))
    mistakes.refuses("copy f.xlsx db.new", cause, status=1)


def test_column_that_a_sheet_lacks(mistakes):
    mistakes.project.write("f.xlsx", xlsx([["id", "name"], [1, "a"]]))
    mistakes.refuses("copy db.e f.xlsx --integration append --on-new-column add", "sheet Sheet1 has no column dept",
                     status=1)
    mistakes.refuses("copy files.f db.new", "f.xlsx:1: sheet Sheet1 has no column code",
                     model("columns: {id: integer, code: text}"), status=1)


@each("rows, cause", DICTIONARIES)
def test_workbook_that_describes_datastores(mistakes, rows, cause):
    mistakes.project.write("f.xlsx", xlsx([row.split(",") for row in rows.split("\n")]))
    mistakes.refuses("reverse db --from f.xlsx", cause)


def test_workbook_that_describes_nothing(mistakes):
    mistakes.project.write("f.xlsx", xlsx([["Name", "Kind"], ["a", "text"]]))
    mistakes.refuses("reverse db --from f.xlsx", "f.xlsx: no sheet describes a datastore", status=1)


@each("keys, document, cause", DOCUMENTS)
def test_xml_document(mistakes, keys, document, cause):
    mistakes.refuses("copy x.r out.csv", cause, xml_server(keys, document), status=1)


@each("declarations, cause", SCHEMAS)
def test_xml_schema(mistakes, declarations, cause):
    mistakes.write("r.xsd", f'<schema xmlns="http://www.w3.org/2001/XMLSchema" xmlns:t="t" targetNamespace="t">'
                            f"{declarations}</schema>")
    mistakes.refuses("copy x.r out.csv", cause, xml_server("schema_file: r.xsd", '<r xmlns="t"/>'), status=1)


@each("keys, document, rows, table, cause", XML_APPENDS)
def test_xml_append(mistakes, keys, document, rows, table, cause):
    files = xml_server(keys, document) | {"rows.csv": rows}
    mistakes.refuses(f"copy rows.csv x.{table} --integration append", cause, files, status=1)
    assert (mistakes.project.folder / "f.xml").read_text() == document
