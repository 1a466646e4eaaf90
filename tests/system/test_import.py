"""`weir import`: what it writes loads the rows that ODI loaded, and what it cannot convert does not run."""

import io
import random
import zipfile

import pytest

from odi_export import Export, Mapping

ON_BOTH = pytest.mark.parametrize("engine", ["duckdb", "postgresql"])
ROWS = """
    create table emp (id numeric(10), name varchar(20), nick varchar(20), dept numeric(10), pay numeric(10));
    insert into emp values (1, 'Ann', 'A', 10, 300), (2, 'Bob', null, 10, 100), (3, null, null, 20, 200),
                           (4, ' ', 'D', null, null);
    create table dept (id numeric(10), title varchar(20), open_now numeric(1));
    insert into dept values (10, 'Sales', 1), (20, 'Legal', 0), (30, 'Empty', 1)"""


class Warehouse(Export):
    """An export with a model of the tables in ROWS."""

    def __init__(self):
        super().__init__()
        self.dw = self.model()
        self.emp = self.table(self.dw, "EMP", "ID NUMBER 10, NAME VARCHAR2 20, NICK VARCHAR2 20, DEPT NUMBER 10, "
                                              "PAY NUMBER 10")
        self.dept = self.table(self.dw, "DEPT", "ID NUMBER 10, TITLE VARCHAR2 20, OPEN_NOW NUMBER 1")

    def result(self, name, **more):
        return self.table(self.dw, name, "ID NUMBER 10, NAME VARCHAR2 60", **more)

    def mapping(self, name):
        mapping = Mapping(self, name)
        mapping.source("E", self.emp)
        mapping.source("D", self.dept)
        return mapping


def imported(new_project, export, engine="duckdb", *flags):
    project = new_project(dw=engine)
    project.sql("dw", ROWS)
    project.report = project.weir("import", project.write("export.xml", export.xml()), *flags).stdout
    return project


def rows(project, table):
    return [tuple(row.values()) for row in project.records("dw", f"select id, name from {table} order by 1, 2")]


def texts(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def empty(new_project):
    project = new_project()
    (project.folder / "weir.yaml").unlink()
    return project


@ON_BOTH
def test_oracles_habits_give_oracles_values(new_project, engine):
    expected = {
        "E.NAME || E.NICK": ["AnnA", "Bob", None, " D"],
        "E.NAME||'-'||E.ID * 2": ["Ann-2", "Bob-4", "-6", " -8"],
        "NVL(TRIM(E.NAME), 'none')": ["Ann", "Bob", "none", "none"],
        "CASE WHEN E.NICK = '' OR E.NICK <> '' THEN 'x' ELSE E.NICK || q'[it's]' END":
            ["Ait's", "it's", "it's", "Dit's"],
        "DECODE(E.ID, 1, '', SUBSTR(E.NAME, 3)) -- the rest": [None, "b", None, None],
        "E.ID + 1 || UPPER(E.NICK || '')": ["2A", "3", "4", "5D"],
        "MAX(E.NICK) OVER (PARTITION BY E.DEPT) || '!'": ["A!", "A!", "!", "D!"],
        "TO_CHAR(CAST(TIMESTAMP '2024-01-31 10:20:30' AS DATE), 'HH24') || '#DWH.MARK'": ["10?"] * 4,
    }
    export = Warehouse()
    export.add("Var", VarName="MARK", IProject=export.add("Project", ProjectCode="DWH"), VarDatatype="A", DefV="?")
    mapping = Mapping(export, "Habits")
    mapping.source("E", export.emp)
    columns = ", ".join(f"C{n} VARCHAR2 40" for n in range(len(expected)))
    table = export.table(export.dw, "OUT", "ID NUMBER 10, " + columns)
    mapping.target(table, "E", {"ID": "E.ID"} | {f"C{n}": text for n, text in enumerate(expected)})
    project = imported(new_project, export, engine)
    project.run("habits")
    loaded = project.records("dw", "select * from out order by id")
    assert {text: [row[f"c{n}"] for row in loaded] for n, text in enumerate(expected)} == expected


def components(export):
    """Adds a mapping for each kind of component, and gives the rows that each must load."""
    def load(mapping, source, identity, name):
        mapping.target(export.result(mapping.mapping["Name"]), source, {"ID": identity, "NAME": name})

    m = export.mapping("MARKED")
    m.add("JOIN", "JOIN", ["D", "E"], JOIN_CONDITION="E.DEPT = D.ID (+) AND D.OPEN_NOW(+) = 1 AND E.ID BETWEEN 2 AND 4")
    load(m, "JOIN", "E.ID", "D.TITLE")
    m = export.mapping("SWAPPED")
    m.add("JOIN", "JOIN", ["E", "D"], JOIN_CONDITION="E.DEPT = D.ID", JOIN_TYPE="LEFT_OUTER")
    m.set(m.inputs["JOIN"][0], JOIN_INPUT_ROLE="RIGHT")
    m.add("AGGREGATE", "AGGREGATE", ["JOIN"], {"T": "D.TITLE", "N": "COUNT(E.ID)"}, HAVING="COUNT(E.ID) <> 1")
    load(m, "AGGREGATE", "AGGREGATE.N", "AGGREGATE.T")
    m = export.mapping("LOOKED")
    m.add("LOOKUP", "LOOKUP", ["D", "E"], JOIN_CONDITION="D.ID = E.DEPT", LOOKUP_TYPE="FIRST_ROW",
          LOOKUP_ATTRIBUTE_ORDERBY="PAY")
    m.add("SORTER", "SORT", ["LOOKUP"], ORDER_BY_CLAUSE="D.ID DESC")
    load(m, "SORT", "D.ID", "E.NAME")
    m = export.mapping("REST")
    split = m.add("SPLITTER", "SPLIT", ["E"])
    m.set(m.outputs["SPLIT"], SPLIT_CONDITION="E.PAY > 150")
    m.outputs["OTHERS"] = m.point(split, "O", "OTHERS", 2)
    m.set(m.outputs["OTHERS"], IS_REMAINDER="true")
    load(m, "OTHERS", "E.ID", "E.NAME")
    m = export.mapping("UNUSED")
    m.add("DISTINCT", "DISTINCT_", ["E"], {"DEPT": "E.DEPT"})
    m.add("SET", "SET_", ["D", "DISTINCT_"], {"ID": ["D.ID", "DISTINCT_.DEPT"]})
    m.set(m.inputs["SET_"][1], SET_OPERATION_TYPE="MINUS")
    load(m, "SET_", "SET_.ID", "'free'")
    m = export.mapping("PIVOTED")
    m.add("PIVOT", "PIVOT", ["E"], {"DEPT": "E.DEPT", "ANN": ("E.PAY", {"MATCHING_ROW": "'Ann'"})},
          ROW_LOCATOR="E.NAME")
    m.add("FILTER", "FILTER", ["PIVOT"], FILTER_CONDITION="PIVOT.ANN IS NOT NULL")
    load(m, "FILTER", "PIVOT.DEPT", "'' || PIVOT.ANN")
    m = export.mapping("STAFFED")
    m.add("SUBQUERYFILTER", "SUB", ["D", "E"], {"ID": ["D.ID", "E.DEPT"], "T": ["D.TITLE"]},
          SUBQUERY_FILTER_INPUT_ROLE="IN")
    load(m, "SUB", "SUB.ID", "SUB.T")
    m = Mapping(export, "GATHERED")
    dataset = m.add("DATASET", "DEFAULT")
    m.source("E", export.emp, inside=dataset)
    m.source("D", export.dept, inside=dataset)
    m.add("JOIN", "JOIN", inside=dataset, JOIN_CONDITION="D.ID(+) = E.DEPT AND E.ID > 2")
    load(m, "DEFAULT", "E.ID", "D.TITLE")

    loud = Mapping(export, "Loud", IsReusable="Y")
    loud.add("INPUTSIGNATURE", "INPUT1")
    loud.attribute(loud.outputs["INPUT1"], "WORD", None,
                   IDataMapRef=export.add("MapRef", QualifiedName="ORACLE.VARCHAR2"))
    loud.add("EXPRESSION", "EXPRESSION", ["INPUT1"], {"UP": "UPPER(INPUT1.WORD)"})
    loud.add("OUTPUTSIGNATURE", "OUT", ["EXPRESSION"], {"WORD": "EXPRESSION.UP"})
    m = export.mapping("REUSED")
    m.add("REUSABLEMAPPING", "LOUD", ["D"], of=loud.mapping)
    m.attribute(m.inputs["LOUD"][0], "WORD", "D.TITLE")
    load(m, "LOUD", "1", "LOUD.WORD")
    return {
        "marked": [("2", "Sales"), ("3", None), ("4", None)],
        "swapped": [("0", "Empty"), ("2", "Sales")],
        "looked": [("10", "Bob"), ("20", None), ("30", None)],
        "rest": [("2", "Bob")],
        "unused": [("30", "free")],
        "pivoted": [("10", "300")],
        "staffed": [("10", "Sales"), ("20", "Legal")],
        "gathered": [("3", "Legal"), ("4", None)],
        "reused": [("1", "EMPTY"), ("1", "LEGAL"), ("1", "SALES")],
    }


def test_components(new_project):
    export = Warehouse()
    expected = components(export)
    project = imported(new_project, export)
    assert "Needs a person" not in project.report
    project.run("--all")
    assert {name: rows(project, name) for name in expected} == expected


@ON_BOTH
def test_targets_load_as_odis_modules_did(new_project, engine):
    export = Warehouse()
    export.mapping("Hidden").target(export.result("HIDDEN", key="ID"), "E", {"ID": "E.DEPT", "NAME": "E.NAME"},
                                    "P.IKM Oracle Incremental Update")
    export.mapping("Unmapped").target(
        export.table(export.dw, "UNMAPPED", "ID NUMBER 10, NAME VARCHAR2 20, DAY DATE"), "E",
        {"ID": "E.ID", "NAME": ("E.NICK", {"ACTIVE_INDICATOR": "false"}), "DAY": "SYSDATE"})
    emptied = export.mapping("Emptied")
    emptied.add("FILTER", "FILTER", ["E"], FILTER_CONDITION="E.ID < 0")
    emptied.target(export.result("EMPTIED"), "FILTER", {"ID": "E.ID"}, TRUNCATE_TARGET_TABLE="true")
    export.mapping("Required").target(
        export.result("REQUIRED"), "E", {"ID": "E.ID", "NAME": ("E.NICK", {"CHECK_NOT_NULL_INDICATOR": "true"})},
        "P.IKM SQL Control Append")
    history = export.table(export.dw, "HISTORY",
                           "ID NUMBER 10 NK, NAME VARCHAR2 20 IR, SINCE DATE 7 ST, TILL DATE 7 ET")
    export.mapping("History").target(
        history, "E", {"ID": "E.ID", "NAME": "E.NAME", "SINCE": "SYSDATE", "TILL": "SYSDATE"},
        "P.IKM Oracle Slowly Changing Dimension")
    project = imported(new_project, export, engine)
    project.sql("dw", """create table hidden (id numeric(10) primary key, name varchar(60));
                         insert into hidden values (10, 'Ann');
                         create table unmapped (id numeric(10), name varchar(20) default 'own', day date);
                         create table emptied (id numeric(10), name varchar(60));
                         insert into emptied values (1, 'x')""")
    project.run("--all")
    # Ann is unchanged, and so hides that her key comes twice; the row without a key is rejected.
    assert rows(project, "hidden") == [("10", "Bob"), ("20", None)]
    assert project.sql("dw", "select distinct name from unmapped where day is not null") == [["own"]]
    assert rows(project, "emptied") == []
    assert rows(project, "required") == [("1", "A"), ("4", "D")]
    assert project.sql("dw", "select till, count(*) from history group by 1") == [["2400-01-01 00:00:00", "4"]]


def test_a_mapping_without_its_models(new_project):
    export = Export()
    mapping = Mapping(export, "Alone")
    attributes = {"ID": "E.ID", "NAME": None}
    for name, alias, inputs in (("EMP", "E", []), ("ALONE", "T", ["E"])):
        component = mapping.add("DATASTORE", alias, inputs, attributes if inputs else None)
        component["IMapRef"] = export.add("MapRef", QualifiedName=f"DW.{name}")
    project = imported(new_project, export)
    project.sql("dw", "create table alone (id integer, name text)")
    project.run("alone")
    assert rows(project, "alone") == [(str(number), None) for number in range(1, 5)]


def an_interface(export):
    interface = export.add("Pop", PopName="Pop. Both", ITable=export.result("BOTH_WAYS"), LschemaName="DW")
    columns = [export.add("PopCol", IPop=interface, ColName=name) for name in ("ID", "NAME")]
    for order, values in enumerate([("E.ID", "D.TITLE || '.'"), ("D.ID", "D.TITLE")]):
        dataset = export.add("DataSet", IPop=interface, DsOrder=order, DsOperator="UNION ALL")
        dept = export.add("SourceTab", IDataSet=dataset, ITable=export.dept, SrcTabAlias="D")
        if order:
            export.add("PopClause", IDataSet=dataset, ITable1=dept, ITxtSql=export.text("D.OPEN_NOW = 0"))
        else:
            emp = export.add("SourceTab", IDataSet=dataset, ITable=export.emp, SrcTabAlias="E")
            export.add("PopClause", IDataSet=dataset, ITable1=emp, ITable2=dept, IndOuter1=1,
                       ITxtSql=export.text("D.ID = E.DEPT"))
        for column, value in zip(columns, values):
            export.add("PopMapping", IPopCol=column, IDataSet=dataset, ITxtMap=export.text(value))


def test_an_interface_of_two_datasets(new_project):
    export = Warehouse()
    an_interface(export)
    project = imported(new_project, export)
    project.run("pop_both")
    assert rows(project, "both_ways") == [
        ("1", "Sales."), ("2", "Sales."), ("3", "Legal."), ("4", "."), ("20", "Legal")]


def test_a_customised_module_is_kept(new_project):
    export = Warehouse()
    module = export.procedure(
        "IKM Ours",
        {"target": """insert into <%=snpRef.getTable("L", "TARG_NAME", "A")%> (id, name)
                      select <%=odiRef.getColList("[EXPRESSION]", ", ", "UD1")%>, '<%=odiRef.getOption("Our Mark")%>'
                      from <%=odiRef.getFrom()%>""", "IndLogNb": "I"},
        {"target": "delete from nowhere", "KimJrn": 1}, TrtType="KI")
    export.add("UserExit", ITrt=module, UeName="Our Mark ", UeType="V", ShortValue="plain")
    export.mapping("Ours").target(export.result("OURS"), "D", {"ID": ("D.ID", {"UD_1": "true"}), "NAME": "D.TITLE"},
                                  "P.IKM Ours", **{"Our Mark": "set"})
    project = imported(new_project, export)
    assert project.run("ours")["inserted"] == 3
    assert rows(project, "ours") == [("10", "set"), ("20", "set"), ("30", "set")]


def logging_procedure(export, name, value):
    return export.procedure(name, {"target": f"insert into trail values ({value})", "DefLschemaName": "DW"})


def trail(project):
    return [row[0] for row in project.sql("dw", "select word from trail order by rowid")]


def a_package(export):
    count = export.add("Var", VarName="COUNT", VarDatatype="N", IndStore="N")
    word = export.add("Var", VarName="WORD", VarDatatype="A", LschemaName="DW",
                      ITxtVarIn=export.text("select min(title) || null from dept"))
    log = logging_procedure(export, "Log", "'#GLOBAL.WORD' || null || #COUNT")
    export.package(
        "Nightly Run",
        {"StepType": "VS", "IVar": count, "VarOp": "=", "ITxtVarValue": export.text("0")},
        {"StepType": "V", "IVar": word},
        {"StepType": "VS", "IVar": count, "VarOp": "+", "VarIncr": 2},
        {"StepType": "T", "ITrt": log},
        {"StepType": "VE", "IVar": count, "VarOp": "<", "ITxtVarValue": export.text("4"), "ok": 2, "ko": 5},
        {"StepType": "T", "ITrt": logging_procedure(export, "Broken", "1, 2"), "ok": None, "ko": 6},
        {"StepType": "VS", "IVar": word, "VarOp": "=", "ITxtVarValue": export.text("max(it's)")},
        {"StepType": "SE", "ITxtAction": export.text('OdiStartScen "-SCEN_NAME=LOG_IT" "-SCEN_VERSION=003" '
                                                     '"-GLOBAL.WORD=#GLOBAL.WORD" "-GLOBAL.COUNT=9"')})
    export.add("Scen", ScenName="LOG_IT", ScenVersion="003", ITrt=log)


def test_a_package_loops_and_excuses_a_handled_failure(new_project):
    export = Warehouse()
    a_package(export)
    project = imported(new_project, export)
    project.sql("dw", "create table trail (word text)")
    assert project.run("nightly_run")["status"] == "warning"
    assert trail(project) == ["Empty2", "Empty4", "max(it's)9"]


def a_load_plan(export):
    export.add("Var", VarName="MODE", VarDatatype="A", DefV="none")
    for name in ("first", "left", "chosen", "other", "rescue", "last"):
        logging_procedure(export, name, f"'{name} #MODE'")
    logging_procedure(export, "broken", "1, 2")
    plan = export.add("LoadPlan", LoadPlanName="Night")

    def step(kind, parent=None, scenario=None, **fields):
        return export.add("LpStep", ILoadPlan=plan, ParILpStep=parent, LpStepType=kind, LpStepName=scenario or kind,
                          ScenName=scenario and scenario.upper(), StepOrder=len(export.objects), **fields)

    rescue = step("EX")
    step("RS", rescue, "rescue")
    root = step("SE")
    export.add("LpStepVar", ILoadPlan=plan, ILpStep=root, VarName="GLOBAL.MODE", VarValue="full")
    export.add("LpStepVar", ILoadPlan=plan, ILpStep=step("RS", root, "first"), VarName="GLOBAL.MODE", VarValue="own")
    step("RS", root, "other", IndEnabled=0)
    parallel = step("PA", root)
    step("RS", step("SE", parallel), "left")
    case = step("CS", root, VarName="GLOBAL.MODE")
    step("RS", step("CW", case, VarOp="=", VarValue="delta"), "other")
    step("RS", step("CW", case, VarOp="=", VarValue="full"), "chosen")
    step("RS", step("CE", case), "other")
    step("RS", root, "broken", ILpStepExcept=rescue, ExceptBehavior="I")
    step("RS", root, "last")
    step("RS", root, "broken", ILpStepExcept=rescue, ExceptBehavior="R")
    step("RS", root, "other")
    export.add("PlanAgent", ScenName="NIGHT", SType="W", SHour=2, SMinute=30, SWeekDay="2,6")


def test_a_load_plan_keeps_its_tree(new_project):
    export = Warehouse()
    a_load_plan(export)
    project = imported(new_project, export)
    project.sql("dw", "create table trail (word text)")
    project.weir("validate")
    project.run("night", status=1)
    assert trail(project) == ["first own", "left full", "chosen full", "rescue full", "last full", "rescue full"]
    assert "30 2 * * 1,5" in (project.folder / "schedules.yaml").read_text()


def test_functions_sequences_and_files(new_project):
    export = Warehouse()
    function = export.add("Ufunc", UfuncName="Label", ITxtDef=export.text("LABEL($(a), $(b))"))
    body = export.add("UfuncImpl", IUfunc=function, ITxtImpl=export.text("$(a) || '/' || $(b)"))
    export.add("UfuncTechno", IUfuncImpl=body, TechIntName="ORACLE")
    export.add("Sequence", SeqName="IDS", Incr=5)
    for position in (40, 100, 70):
        export.add("SeqData", SeqName="GLOBAL.IDS", StdPos=position)
    sheet = export.table(export.model("FILES", "FILE"), "SHEET", "A STRING 9, B STRING 9", ResName="sheet.txt",
                         FileFormat="D", FileSepField="\\u0009", FileSepRow="0D0A", FileFirstRow=1)
    mapping = Mapping(export, "Labels")
    mapping.source("S", sheet)
    mapping.target(export.result("LABELS"), "S", {"ID": ":IDS_NEXTVAL", "NAME": "LABEL(S.A, S.B)"})
    project = imported(new_project, export)
    project.write("sheet.txt", 'B\tA\r\n"x\t\r\n')
    project.run("labels")
    assert rows(project, "labels") == [("105", '"x/')]


def test_what_is_not_converted_fails_at_its_place(new_project):
    export = Warehouse()
    export.procedure("Script", {"target": "print 'hi'", "DefTechno": "JYTHON"})
    export.procedure("IKM Script", {"target": "println 1", "DefTechno": "GROOVY"}, TrtType="KI")
    export.package("Calls", {"StepType": "SE", "ITxtAction": export.text("OdiFtpGet -HOST=example.invalid")})
    export.add("Scen", ScenName="ORPHAN", ScenVersion="001")
    export.mapping("Numbered").target(export.result("NUMBERED"), "E", {"ID": "ROWNUM"})
    export.mapping("Option").target(export.result("OPTIONED"), "E", {"ID": "E.ID"}, DELETE_WHERE="ID > 1")
    strange = export.mapping("Strange")
    strange.add("FILTER", "FILTER", ["E"], FILTER_CONDITION="1 = 1", SAMPLE_SIZE="10")
    strange.target(export.result("STRANGE"), "FILTER", {"ID": "E.ID"})
    export.mapping("Fine").target(export.result("FINE"), "E", {"ID": "E.ID"})
    project = imported(new_project, export)
    problems = project.weir("validate", status=2).stderr.splitlines()
    for file, reason in {"procedures/script": "Jython", "kms/ikm_script": "Groovy", "packages/calls": "OdiFtpGet",
                         "packages/orphan": "generated code", "mappings/numbered": "rownum",
                         "mappings/option": "DELETE_WHERE", "mappings/strange": "SAMPLE_SIZE"}.items():
        assert any(line.startswith(file + ".yaml:") and reason in line for line in problems), file
        assert any(file + ".yaml:" in line and reason in line for line in project.report.splitlines()), file
    assert project.weir("run", "script", status=None).returncode
    assert project.run("fine")["inserted"] == 4


def test_no_password_is_imported(empty):
    export = Export()
    context = export.add("Context", ContextCode="PROD", DefCont=1)
    for number, url in enumerate(["jdbc:oracle:thin:scott/hunter2@localhost:1521/x",
                                  "jdbc:postgresql://localhost/x?user=a&password=hunter2",
                                  "jdbc:mysql://a:hunter2@localhost/x", "jdbc:db2://localhost/x:password=hunter2;",
                                  "jdbc:sqlserver://localhost;password={hunter2;x};databaseName=x",
                                  "jdbc:snps:xml?f=a.xml&dp_password=hunter2"]):
        server = export.add("Connect", ConName=f"S{number}", ITxtJavaUrl=export.add("Mtxt", FullTxt=url),
                            Pass="hunter2")
        export.add("PschemaCont", IContext=context, IPschema=export.add("Pschema", IConnect=server, SchemaName="DW"),
                   ILschema=export.add("Lschema", LschemaName=f"L{number}"))
    secret = export.add("Var", VarName="FTP_PWD", VarDatatype="A", DefV="hunter2")
    procedure = export.procedure(
        "Secrets", {"target": 'OdiSendMail "-PASS=hunter2 x" -TO=a@example.invalid', "DefTechno": "SUNOPSIS_API"},
        {"target": "create user a identified by hunter2", "DefLschemaName": "L0"},
        {"target": "sqlplus -s scott/hunter2@x", "DefTechno": "OPERATING_SYSTEM"},
        {"target": "password = 'hunter2'\nftp.login('a', 'hunter2')", "DefTechno": "JYTHON"})
    export.add("UserExit", ITrt=procedure, UeName="DB_PASSWORD", UeType="V", ShortValue="hunter2")
    export.package("Sets", {"StepType": "VS", "IVar": secret, "VarOp": "=", "ITxtVarValue": export.text("hunter2")})
    export.add("Var", VarName="WORD", VarDatatype="A", IndStore="S")
    start = 'OdiStartScen -SCEN_NAME=SETS "-GLOBAL.WORD=hunter2 hunter2" -SYNC_MODE=1'
    export.package("Starts", {"StepType": "SE", "ITxtAction": export.text(start)})
    source = empty.write("export.xml", export.xml())
    done = empty.weir("import", source)
    source.unlink()
    written = texts(empty.folder)
    assert [name for name, text in written.items() if b"hunter2" in text] == []
    assert "hunter2" not in done.stdout + done.stderr
    assert b"${S0_PASSWORD}" in written["weir.yaml"]


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


GOOD = Warehouse().xml()


@pytest.mark.parametrize("name, content, message", [
    ("cut.xml", GOOD[:len(GOOD) // 2], "damaged"),
    ("mismatched.xml", GOOD.replace(b"</Field>", b"</Feld>"), "damaged"),
    ("foreign.xml", b"<project/>", "its root is <project>"),
    ("empty.xml", b"", "no export"),
    ("text.xml", b"id,name\n1,a\n", "no export"),
    ("entity.xml", b'<!DOCTYPE a [<!ENTITY e SYSTEM "good.xml">]><SunopsisExport>&e;</SunopsisExport>', "DOCTYPE"),
    ("cut.zip", zipped({"a.xml": GOOD})[:100], "cut.zip"),
    ("other.zip", zipped({"a.xml": "<project/>"}), "holds no export"),
], ids=lambda value: value if isinstance(value, str) and "." in value else "")
def test_a_bad_file_writes_nothing(empty, name, content, message):
    files = [empty.write("good.xml", GOOD), empty.write(name, content)]
    before = texts(empty.folder)
    assert message in empty.weir("import", *files, status=2).stderr
    assert texts(empty.folder) == before


def test_names_stay_inside_the_project(empty):
    export = Export()
    logging_procedure(export, "../../Größe: #1", "1")
    export.objects[0]["IFolder"] = export.add("Folder", FolderName="/tmp/..")
    archive = zipped({"../../x.zip": zipped({"/a.xml": export.xml()}), "b.xml": "<b/>"})
    empty.weir("import", empty.write("all.zip", archive))
    assert set(texts(empty.folder)) == {
        "all.zip", ".gitignore", "weir.yaml", "imports/all.md", "procedures/tmp/größe_1.yaml"}


def test_files_are_overwritten_only_by_force(empty):
    source = empty.write("export.xml", GOOD)
    empty.weir("import", source)
    topology = empty.write("weir.yaml", "# Mine\nservers:\n  dw: duckdb:dw.duckdb\n")
    model = empty.write("models/dw.yaml", "datastores: {}\n")
    before = texts(empty.folder)
    assert "models/dw.yaml" in empty.weir("import", source, status=2).stderr
    assert texts(empty.folder) == before
    empty.weir("import", source, "--force")
    assert "open_now" in model.read_text()
    assert topology.read_bytes() == before["weir.yaml"]

    more = Export()
    more.procedure("Elsewhere", {"target": "select 1", "DefLschemaName": "CRM"})
    empty.weir("import", empty.write("more.xml", more.xml()))
    assert topology.read_text().startswith("# Mine\nservers:\n  dw: duckdb:dw.duckdb\n")
    assert empty.sql("dw", "select 1") == [["1"]]
    empty.weir("run", "elsewhere", env={"CRM_URL": "sqlite:crm.db"})


@pytest.mark.parametrize("seed", range(25))
def test_an_export_with_gaps_still_imports(empty, seed):
    """Exports of single objects lack whatever they refer to, and other releases lack fields."""
    chance = random.Random(seed)
    export = Warehouse()
    components(export)
    for fill in (an_interface, a_package, a_load_plan):
        fill(export)
    for each in export.objects:
        for name in [name for name in each if name[0].isupper() and chance.random() < 0.02 * (1 + seed % 10)]:
            each[name] = chance.choice([None, None, chance.choice(export.objects), "x'("])
    assert "## " in empty.weir("import", empty.write("export.xml", export.xml())).stdout
