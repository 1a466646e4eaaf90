"""Excel workbooks as sources and targets."""

import re
import struct
import zipfile
from xml.etree import ElementTree

import pytest
from workbooks import MAIN, RELATIONS, pack, parts, record, xls, xlsx


@pytest.fixture
def project(new_project):
    return new_project(dw="duckdb")


def read(project, content, name="book.xlsx"):
    project.write(name, content)
    return project.weir("sql", "files", "select * from book").stdout.splitlines()


def refusal(project, content):
    project.write("book.xlsx", content)
    done = project.weir("copy", "book.xlsx", "out.csv", status=None)
    assert done.returncode in (1, 2) and not (project.folder / "out.csv").exists()
    return done.stderr


def styled(style, number):
    return f'<c s="{style}"><v>{number}</v></c>'


def stored(project, name, part="xl/worksheets/sheet1.xml"):
    with zipfile.ZipFile(project.folder / name) as package:
        for each in package.namelist():
            ElementTree.fromstring(package.read(each))
        return package.read(part).decode()


def test_numbers_have_no_binary_noise(project):
    cases = {"0.30000000000000004": "0.3", "1.1000000000000001": "1.1", "99.999999999999986": "100", "-0": "0",
             "1.2E-5": "0.000012", "1.5E+3": "1500", "9007199254740993": "9007199254740993", "12.50": "12.5",
             "1.2345678901234568E+18": "1234567890123460000", "0.33333333333333331": "0.333333333333333"}
    rows = [["kind", "n"], ["text", "x"]] + [["number", styled(0, number)] for number in cases]
    assert read(project, xlsx(rows))[2:] == [f"number,{shown}" for shown in cases.values()]


@pytest.mark.parametrize("from_1904, offset", [(False, 0), (True, 1462)])
def test_formats_tell_dates_and_times(project, from_1904, offset):
    formats = [14, "dd/mm/yy\\ hh:mm", "h:mm AM/PM", "[h]:mm", '0.0 "days";[Red]0', "00000", "[$-409]mmm\\-yy;@"]
    day = 45351 - offset
    numbers = [day, f"{day}.520833333336", 0.75, 1.5, 2.5, 501, day]
    rows = [list("abcdefg"), [styled(style, number) for style, number in enumerate(numbers, 1)]]
    assert read(project, xlsx(rows, formats=formats, from_1904=from_1904))[1] == (
        "2024-02-29,2024-02-29 12:30:00,18:00:00,36:00:00,2.5,00501,2024-02-29")


def test_days_before_the_false_leap_day(project):
    rows = [["d"], [styled(1, 1)], [styled(1, 59)], [styled(1, 61)]]
    assert read(project, xlsx(rows, formats=[14]))[1:] == ["1900-01-01", "1900-02-28", "1900-03-01"]


def test_every_way_to_store_a_text(project):
    strings = ["<t>a &amp; &#x62;</t>", "<r><t>ri</t></r><r><rPr><b/></rPr><t>ch</t></r><rPh><t>no</t></rPh>",
               "<t>x_x0009_y_x005F_x0041_ _xD83D__xDE00_</t>"]
    cells = [f'<c t="s"><v>{n}</v></c>' for n in range(3)]
    cells += ['<c t="str"><f>A1</f><v>result</v></c>', '<c t="inlineStr"><is><t><![CDATA[<b>]]></t></is></c>', "1.10"]
    assert read(project, xlsx([list("abcdef"), cells], strings=strings))[1] == (
        "a & b,rich,x\ty_x0041_ 😀,result,<b>,1.10")


def test_strict_and_prefixed(project):
    made = parts({"S": [["on", "flag"], ['<c t="d" s="1"><v>2024-02-29T00:00:00</v></c>', '<c t="b"><v>1</v></c>']]},
                 formats=[14])
    for name in ("xl/workbook.xml", "xl/styles.xml", "xl/worksheets/sheet1.xml"):
        made[name] = re.sub(r"<(/?)", r"<\1x:", made[name]).replace("xmlns=", "xmlns:x=")
    strict = "http://purl.oclc.org/ooxml/"
    made = {name: text.replace(MAIN, strict + "spreadsheetml/main").replace(
        RELATIONS, strict + "officeDocument/relationships") for name, text in made.items()}
    assert read(project, pack(made)) == ["on,flag", "2024-02-29,true"]
    project.write("more.csv", "flag,on\nfalse,2020-01-31\n")
    project.weir("copy", "more.csv", "book.xlsx", "--integration", "append")
    assert project.sql("files", "select * from book") == [["2024-02-29", "true"], ["2020-01-31", "false"]]
    sheet = ElementTree.fromstring(stored(project, "book.xlsx"))
    assert len(sheet.findall(f".//{{{strict}spreadsheetml/main}}row")) == 3


@pytest.mark.parametrize("above", [
    [["Sales"]], [["Sales"], [], ["As of", 2024], []], [[None, None, "Centred"]], [[], []]])
def test_titles_and_blank_rows_are_skipped(project, above):
    table = [[None, "id", "name", "n"], [None, 1, "a", 5], [], [None, 2, None, None], [None, " "]]
    assert read(project, xlsx(above + table)) == ["id,name,n", "1,a,5", "2,,"]


@pytest.mark.parametrize("rows, header", [
    ([["id"], [1], [2, "a note"], [3], [4]], "id,column_2"),
    ([[None, "value"], [0, 5], [1, 6]], "column_1,value"),
    ([["region", 2023, 2024], ["north", 5, 6]], "region,2023,2024"),
    ([["Ann", 28], ["Bob", 31]], "column_1,column_2"),
])
def test_no_row_is_taken_for_a_title_or_header(project, rows, header):
    lines = read(project, xlsx(rows))
    assert (lines[0], len(lines)) == (header, len(rows) + header.startswith("column_1,column_2"))


def test_a_note_sheet_is_passed_over_and_totals_are_no_row(project):
    table = [["name", "code", "n"], ["a", "x", "1.5"], ["b", "y", 2]]
    assert read(project, pack(parts({"Read me": [["Exported from the ledger"], ["2024"]], "Data": table}))) == [
        "name,code,n", "a,x,1.5", "b,y,2.0"]
    assert "totals" in refusal(project, xlsx(table + [["Total", None, 3.5]]))
    assert "xlsx:5: the row seems to hold a note" in refusal(project, xlsx(table + [[], ["Source: the ledger"]]))
    assert "xlsx:4: the row seems to hold the header again" in refusal(project, xlsx(table + table))


@pytest.mark.parametrize("last", ["Total,11", "Source: the ledger,"])
@pytest.mark.parametrize("target", ["out.csv", "out.xlsx"])
def test_no_append_below_what_is_no_data(project, target, last):
    lines = ["id,n", "1,5", "2,6", last]
    project.write("out.csv", "\n".join(lines))
    project.write("out.xlsx", xlsx([[value or None for value in line.split(",")] for line in lines]))
    project.write("more.csv", "id,n\n3,7\n")
    assert "no rows belong" in project.weir("copy", "more.csv", target, "--integration", "append", status=1).stderr


def test_cells_without_a_value(project):
    project.write("book.xlsx", xlsx([["id", "n"], [1, '<c t="e"><v>#DIV/0!</v></c>'], [2, 5]]))
    project.weir("copy", "book.xlsx", "out.csv")
    assert "#DIV/0! in B2" in project.weir("log").stdout
    assert (project.folder / "out.csv").read_text().split() == ["id,n", "1,#DIV/0!", "2,5"]
    project.sql("dw", "create table e (id integer, n integer)")
    assert "#DIV/0!" in project.weir("copy", "book.xlsx", "dw.e", "--integration", "append", status=1).stderr
    project.weir("copy", "book.xlsx", "dw.e", "--integration", "append", "--null", "#DIV/0!")
    assert project.sql("dw", "from e") == [["1", ""], ["2", "5"]]
    project.write("models/files.yaml", {"schema": "files", "datastores": {
        "book": {"file": "book.xlsx", "columns": {"id": "integer", "n": "integer"}}}})
    assert "cell B2 holds the error #DIV/0!" in project.weir("copy", "files.book", "dw.t", status=1).stderr
    project.write("book.xlsx", xlsx([["id", "n"], [1, "<c><f>A2*2</f><v/></c>"]]))
    assert "never calculated" in project.weir("copy", "files.book", "dw.u", status=1).stderr


def test_zeros_that_stand_in_for_results(project):
    def book(calculation, *results):
        made = parts({"S": [["id", "n"]] + [[1, f"<c><f>A2*2</f><v>{result}</v></c>"] for result in results]})
        made["xl/workbook.xml"] = made["xl/workbook.xml"].replace("</sheets>", f"</sheets><calcPr {calculation}/>")
        return pack(made)

    assert "B2 holds a formula that was never calculated" in refusal(project, book('fullCalcOnLoad="1"', 0, 0))
    assert read(project, book('fullCalcOnLoad="1"', 0, 2)) == ["id,n", "1,0", "1,2"]
    assert read(project, book("", 0, 0)) == ["id,n", "1,0", "1,0"]


def test_a_unit_in_a_format_makes_no_date(project):
    assert read(project, xlsx([["n"], [styled(1, 12.5)]], formats=["#,##0.00 DM"])) == ["n", "12.5"]


def test_xls_has_formula_results_and_continued_strings(project):
    strings = record(0xFC, "IIHB", 2, 2, 1, 0, tail=b"a" + struct.pack("<HB", 4, 0) + b"ab")
    strings += record(0x3C, "B", 1, tail="جد".encode("utf-16-le"))
    styles = record(0xE0, "HH", 0, 0) + record(0xE0, "HH", 0, 14)
    cells = record(0xFD, "HHHI", 0, 0, 0, 0)
    cells += b"".join(record(0x204, "HHHHB", 0, n, 0, 1, 0, tail=bytes([97 + n])) for n in range(1, 7))
    cells += record(0xFD, "HHHI", 1, 0, 0, 1) + record(0x203, "HHHd", 1, 1, 0, 0.1 + 0.2)
    cells += record(0xBD, "HHHiHiH", 1, 2, 1, 45351 << 2 | 2, 0, -1250 << 2 | 3, 3)
    cells += record(0x06, "HHHd", 1, 4, 0, 42.0, tail=bytes(8))
    cells += record(0x06, "HHH6xH", 1, 5, 0, 0xFFFF, tail=bytes(8)) + record(0x207, "HB", 2, 0, tail=b"\xe9t")
    cells += record(0x205, "HHHBB", 1, 6, 0, 1, 0)
    assert read(project, xls(styles + strings, cells), "book.xls") == [
        "a,b,c,d,e,f,g", "abجد,0.3,2024-02-29,-12.5,42,ét,true"]


def damaged(old, new):
    made = parts({"S": [["id", "name"], [1, "a"]]})
    return pack({name: text.replace(old, new) for name, text in made.items()})


@pytest.mark.parametrize("content, cause", [
    (b"", "empty"),
    (b"id,name\n1,a\n", "not an Excel workbook"),
    (b"<html><table>", "HTML"),
    (xlsx([["id"], [1]])[:700], "cut short"),
    (xls(b"", b"")[:1200], "cut short"),
    (xls(record(0x2F, "H", 1), b""), "password"),
    (pack({"content.xml": "<a/>"}), "not an Excel workbook"),
    (damaged("</row></sheetData></worksheet>", ""), "ends too early"),
    (damaged("<c><v>", '<c t="s"><v>'), "shared string"),
    (damaged("<c><v>", '<c r="ZZZZ2"><v>'), "outside the sheet"),
    (damaged(">a<", ">" + "a" * 40_000_000 + "<"), "limit"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_bad_input_is_named(project, content, cause):
    message = refusal(project, content)
    assert "book.xlsx" in message and cause in message


def test_values_survive_a_round_trip(project):
    project.weir("sql", "dw", """create table t as select * from (values
        (1, '=1+1', 12345678901234567890.12, 9007199254740993, date '1899-12-31',
         timestamp '2024-02-29 01:02:03.000004', time '23:59:59.999', true),
        (2, ' a_x0041_' || chr(1) || chr(13), 19.90, 5, date '9999-12-31', timestamp '2024-02-29 01:02:03.5',
         time '00:00:00', false),
        (3, '', null, null, null, null, null, null)) v(id, note, amount, big, day, moment, clock, flag)""")
    project.weir("copy", "dw.t", "out.xlsx")
    assert project.records("files", "select * from out order by id") == project.records("dw", "from t order by id")
    sheet = stored(project, "out.xlsx")
    assert "<f>" not in sheet and "<t>9007199254740993</t>" in sheet and "<v>19.90</v>" in sheet


def test_what_a_sheet_cannot_hold_is_an_error(project):
    project.weir("sql", "dw", "create view many as select null::int as n from range(1048576);"
                              "create view long as select repeat('x', 32768) as note")
    assert "1048576" in project.weir("copy", "dw.many", "out.xlsx", status=1).stderr
    assert "32767" in project.weir("copy", "dw.long", "out.xlsx", status=1).stderr
    assert not (project.folder / "out.xlsx").exists()


def test_other_sheets_and_formulas_stay(project):
    sheets = {"Notes": [["keep", "<c><f>1+1</f><v>2</v></c>"]],
              "Data": [["Title"], ["id", "name"], ["<c><f>0+1</f><v>1</v></c>", "a"], [None]]}
    project.write("book.xlsx", pack(parts(sheets)))
    project.write("new.csv", "name,id\nb,2\n")
    notes = stored(project, "book.xlsx")
    project.write("models/files.yaml", {"schema": "files", "datastores": {
        name: {"file": "book.xlsx", "sheet": name} for name in ("Data", "Added")}})
    assert "several sheets" in project.weir("copy", "new.csv", "book.xlsx", "--integration", "replace", status=1).stderr
    project.weir("copy", "new.csv", "files.Data", "--integration", "append")
    assert project.sql("files", "select id, name from data") == [["1", "a"], ["2", "b"]]
    assert "<f>0+1</f>" in stored(project, "book.xlsx", "xl/worksheets/sheet2.xml")
    project.weir("copy", "new.csv", "files.Added", "--integration", "replace")
    project.weir("copy", "new.csv", "files.Data", "--integration", "replace")
    assert project.sql("files", "select id from data union all select id from added") == [["2"], ["2"]]
    assert stored(project, "book.xlsx") == notes


def test_definitions_become_a_model(project):
    project.write("defs.xlsx", xlsx([
        ["Data dictionary"],
        ["Table name", "Column name", "Data type", "Length", "Scale", "Nullable", "PK", "References", "Comment"],
        ["dept", "id", "NUMBER", 4, 0, "N", "Y"],
        ["emp", "id", "integer", 22, None, None, 1],
        [None, "name", "VARCHAR2", 30, None, "N", None, None, "As in the passport"],
        [None, "pay", "number", 8, 2],
        [None, "dept_id", "number", 4, None, "Y", None, "dept.id"]]))
    project.weir("reverse", "dw", "--from", "defs.xlsx")
    model = (project.folder / "models" / "dw.yaml").read_text()
    for expected in ("varchar(30) not null", "decimal(8,2)", "As in the passport", "to: dw.dept", "primary_key: [id]"):
        assert expected in model
    project.weir("validate")
