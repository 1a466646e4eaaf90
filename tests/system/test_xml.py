"""XML documents as related tables."""

import functools
import http.server
import os
import random
import socket
import socketserver
import threading
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

XSD = '<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" {}>{}</xs:schema>'
STAFF = ('<staff year="2024"><person grade="b"><name>Ann &amp; Co</name><address><city>Oslo</city></address>'
         "<phones><phone>01</phone><phone>02</phone></phones></person>"
         "<person><name>Bob</name><phones><phone>03</phone></phones></person></staff>")


@pytest.fixture
def project(new_project):
    return new_project()


def serve(project, document=None, **servers):
    """`x` shows in.xml, `y` out.xml. A server is a URL, or the keys that it has besides its URL."""
    if document is not None:
        project.write("in.xml", document)
    urls = {"x": "xml:in.xml", "y": "xml:out.xml", "files": "file:."}
    urls |= {name: keys if isinstance(keys, str) else {"url": urls[name]} | keys for name, keys in servers.items()}
    project.write("weir.yaml", {"servers": urls, "contexts": {"dev": {name: name for name in urls}}})


def table(project, name, schema="x"):
    return project.weir("sql", schema, f'select * from "{name}" order by 1').stdout.splitlines()


def refusal(project, name="r"):
    done = project.weir("sql", "x", f"select * from {name}", status=None)
    assert done.returncode in (1, 2)
    return done.stderr


def copy_tables(project, *names, integration="replace"):
    components = {f"from_{name}": {"source": f"x.{name}"} for name in names}
    components |= {name: {"target": f"y.{name}", "from": f"from_{name}", "integration": integration} for name in names}
    project.write("mappings/m.yaml", {"components": components})
    project.run("m")


def canonical(path):
    return ElementTree.canonicalize(from_file=path, strip_text=True, rewrite_prefixes=True)


def test_single_children_fold_into_their_row(project):
    serve(project, STAFF)
    assert table(project, "staff") == ["staffpk,stafforder,year", "0,0,2024"]
    assert table(project, "person") == ["personpk,stafffk,personorder,grade,name,address_city",
                                        "0,0,0,b,Ann & Co,Oslo", "1,0,1,,Bob,"]
    assert table(project, "phone") == ["phonepk,personfk,phoneorder,phone_data", "0,0,0,01", "1,0,1,02", "2,1,0,03"]


@pytest.mark.parametrize("document, name, lines", [
    ("<r><n id='a'><n id='b'><n id='c'/></n></n><n id='d'/></r>", "n",
     ["npk,rfk,nfk,norder,id", "0,0,,0,a", "1,,0,0,b", "2,,1,0,c", "3,0,,1,d"]),
    ("<r><city><city>Cairo</city></city><city><city>Oslo</city></city></r>", "city",
     ["citypk,rfk,cityorder,city", "0,0,0,Cairo", "2,0,1,Oslo"]),
    ("<r><p>Call <b>now</b> please</p><p>Plain</p></r>", "p",
     ["ppk,rfk,porder,p_data,p_text,b", "0,0,0,Call  please,Call now please,now", "1,0,1,Plain,Plain,"]),
    ("<r xmlns='urn:a' xmlns:b='urn:b'><i id='1'><id>2</id><b:id>3</b:id></i></r>", "i",
     ["ipk,rfk,iorder,id,id_2,b_id", "0,0,0,1,2,3"]),
    ("<r xmlns:i='http://www.w3.org/2001/XMLSchema-instance'><i><s/><n/></i><i><s i:nil='true'/><n>\n 5\n</n></i>"
     "<i><s>x</s></i></r>", "i", ["ipk,rfk,iorder,s,n", '0,0,0,"",', "1,0,1,,5", "2,0,2,x,"]),
    ("<r><a>1</a><b>2</b><a>3</a><b>4</b></r>", "b", ["bpk,rfk,border,b_data", "0,0,1,2", "1,0,3,4"]),
    ("<r><home><t>1</t><t>2</t></home><work><t>3</t><t>4</t></work></r>", "t",
     ["tpk,homefk,workfk,torder,t_data", "0,0,,0,1", "1,0,,1,2", "2,,0,0,3", "3,,0,1,4"]),
    ("<items><head>h</head><item><n>1</n></item></items>", "item", ["itempk,itemsfk,itemorder,n", "0,0,0,1"]),
    ("\n<?xml version='1.0'?><!DOCTYPE r [<!ENTITY co '<n>A&#38;#38;B</n>'>]><r><i>&co;</i><i>&co;</i></r>", "i",
     ["ipk,rfk,iorder,n", "0,0,0,A&B", "1,0,1,A&B"]),
    ("<?xml version='1.0' encoding='ISO-8859-1'?><R><N>é</N></R>".encode("latin-1"), "r", ["RPK,RORDER,N", "0,0,é"]),
], ids=["recursion", "namesake", "mixed", "same names", "empty", "alternating", "two ways", "one item", "entities",
        "encoding"])
def test_structure_from_the_document(project, document, name, lines):
    serve(project, document)
    assert table(project, name) == lines


def test_a_model_holds_across_deliveries(project):
    serve(project, "<r><i><a>1</a></i><i><a>2</a><t>x</t></i></r>")
    project.weir("reverse", "x")
    project.write("in.xml", "<r><h/><i><a>3</a></i></r>")
    assert table(project, "i") == ["ipk,rfk,iorder,a,t", "0,0,0,3,"]
    project.write("in.xml", "<r><i><a>3</a><t>x</t><t>y</t></i></r>")
    assert "repeats" in refusal(project, "i")


def test_a_query_may_name_an_element_that_occurs_once(project):
    serve(project, "<r><title>t</title><i><a>1</a></i></r>")
    assert project.sql("x", "show tables") == [["r"]]
    assert project.sql("x", "select title, a from r join I on rfk = rpk") == [["t", "1"]]


def test_options_settle_spellings(project):
    serve(project, "<r><i><n>1,234</n><d>01/02/2024</d></i></r>")
    project.weir("copy", "in.xml#i", "out.csv", "--decimal", ".", "--date-format", "DD/MM/YYYY")
    assert project.sql("files", "select n, d from out") == [["1234", "2024-02-01"]]


def test_dates_with_a_zone_into_a_new_document(project):
    project.write("r.xsd", XSD.format("", """<xs:element name="r"><xs:complexType><xs:sequence>
        <xs:element name="d" type="xs:date" maxOccurs="9"/></xs:sequence></xs:complexType></xs:element>"""))
    serve(project, "<r><d>2024-01-31+01:00</d><d>2024-02-01Z</d></r>", x={"schema_file": "r.xsd"},
          y={"schema_file": "r.xsd"})
    project.weir("copy", "x.d", "y.d")
    assert project.sql("y", "select d_data from d") == [["2024-01-31"], ["2024-02-01"]]


@pytest.mark.parametrize("document, hint", [
    ("<r>a & b</r>", "&amp;"), ("<r>AT&T</r>", "&amp;"), ("<?xml version='1.0' encoding='utf-16'?><r/>", "first line")])
def test_common_mistakes_have_a_hint(project, document, hint):
    serve(project, document)
    assert hint in refusal(project)


def test_a_missing_document_is_named(project):
    serve(project)
    assert "in.xml: there is no such file" in refusal(project)


def test_positions_do_not_become_a_targets_key(project):
    serve(project, STAFF, dw="duckdb:dw.duckdb")
    for _ in range(2):
        project.weir("copy", "x.person", "dw.people", "--integration", "append")
    assert project.sql("dw", "select count(*) from people") == [["4"]]


def test_odi_url_with_root_and_case(project):
    serve(project, "<env><body><List><Item><N>1</N></Item><ITEM><n>2</n></ITEM></List></body></env>",
          x="jdbc:snps:xml?f=in.xml&re=List&s=STAFF&cs=false&ro=true")
    assert table(project, "item") == ["Itempk,Listfk,Itemorder,N", "0,0,0,1", "1,0,1,2"]
    project.write("a.csv", "n\n1\n")
    assert "read-only" in project.weir("copy", "a.csv", "x.item", "--integration", "append", status=None).stderr


def order_schema(project):
    project.write("types.xsd", XSD.format("", """
        <xs:simpleType name="Money"><xs:restriction base="xs:decimal"><xs:fractionDigits value="2"/></xs:restriction>
        </xs:simpleType>
        <xs:complexType name="Part"><xs:sequence><xs:element name="code" form="qualified" type="xs:string"/>
        </xs:sequence><xs:attribute name="id" type="xs:int"/></xs:complexType>"""))
    project.write("order.xsd", XSD.format('targetNamespace="urn:o" xmlns="urn:o" elementFormDefault="qualified"', """
        <xs:include schemaLocation="types.xsd"/>
        <xs:element name="order"><xs:complexType><xs:sequence>
          <xs:element name="at" type="xs:dateTime"/><xs:element ref="line" maxOccurs="unbounded"/>
          <xs:element name="note" type="xs:string" minOccurs="0"/></xs:sequence></xs:complexType></xs:element>
        <xs:element name="line"><xs:complexType><xs:complexContent><xs:extension base="Part"><xs:sequence>
          <xs:element name="price" type="Money" nillable="true"/>
          <xs:element ref="line" minOccurs="0" maxOccurs="9"/></xs:sequence></xs:extension></xs:complexContent>
        </xs:complexType></xs:element>"""))
    serve(project, """<order xmlns="urn:o" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
        <at>2024-02-29T10:00:00</at><line id="007"><code>12</code><price>1.50</price>
        <line><code>13</code><price xsi:nil="true"/></line></line></order>""",
          x={"schema_file": "order.xsd"}, y={"schema_file": "order.xsd"})


def test_structure_and_types_from_an_xsd(project):
    order_schema(project)
    assert table(project, "order") == ["orderpk,orderorder,at,note", "0,0,2024-02-29 10:00:00,"]
    assert table(project, "line") == ["linepk,orderfk,linefk,lineorder,id,code,price",
                                      "0,0,,0,7,12,1.50", "1,,0,0,,13,"]
    assert project.sql("x", "select distinct typeof(code) from line") == [["VARCHAR"]]
    copy_tables(project, "order", "line")
    assert canonical(project.folder / "out.xml") == canonical(project.folder / "in.xml").replace("007", "7")
    project.write("in.xml", '<order xmlns="urn:o">\n<extra/></order>')
    assert "in.xml:2: the schema allows no <extra>" in refusal(project, "line")
    (project.folder / "in.xml").unlink()
    assert "no such file" in refusal(project, "line")


def test_structure_from_a_dtd(project):
    project.write("r.dtd", '<!ELEMENT r (i*)><!ELEMENT i (a, b?, t+)><!ATTLIST i k CDATA "d"><!ENTITY e "é">'
                           "<!ELEMENT a (#PCDATA)><!ELEMENT b (#PCDATA)><!ELEMENT t (#PCDATA)>")
    serve(project, '<!DOCTYPE r SYSTEM "r.dtd"><r><i><a>&e;</a><t>x</t></i></r>', x={"schema_file": "r.dtd"})
    assert table(project, "i") == ["ipk,rfk,iorder,k,a,b", "0,0,0,d,é,"]
    assert table(project, "t") == ["tpk,ifk,torder,t_data", "0,0,0,x"]


LAUGHS = "<!ENTITY e0 'ha'>" + "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(12))


@pytest.mark.parametrize("document, cause", [
    ("", "empty"),
    ("id,name\n1,a\n", "not well-formed"),
    ("<r>\n<i>1</i><i>2", "in.xml:2"),
    (b"<r>\xe9t</r>", "encoding"),
    ("<r>&nbsp;</r>", "not declared"),
    ("<!DOCTYPE r [<!ENTITY s SYSTEM 'secret.txt'>]><r>&s;</r>", "external"),
    (f"<!DOCTYPE r [{LAUGHS}]><r>&e12;</r>", "ntit"),
    (f"<!DOCTYPE r [<!ENTITY e '{'x' * 50000}'>]><r>{'<i>&e;</i>' * 50000}</r>", "ntit"),
    ("<!DOCTYPE r [<!ENTITY % p0 'x'>" + "".join(f"<!ENTITY % p{n + 1} '{f'&#37;p{n};' * 10}'>" for n in range(12))
     + "%p12;]><r/>", "in.xml:1"),
    ("<r>" * 5000, "256"),
    ("<r>" + "".join(f"<e{n}/>" for n in range(5000)) + "</r>", "limit"),
    ("<r " + " ".join(f"a{n}=''" for n in range(300000)) + "/>", "limit"),
], ids=range(12))
def test_bad_input_is_named(project, document, cause):
    project.write("secret.txt", "confidential")
    serve(project, document)
    message = refusal(project)
    assert "in.xml" in message and cause in message and "confidential" not in message


def test_tables_are_written_back_in_order(project):
    document = ("<r xmlns='urn:a' xmlns:b='urn:b'><title b:lang='en'>\"T\" &lt;1&gt;</title><x k='a&#10;b'>1</x>"
                "<y>2</y><x>3</x><y>4</y><n id='a'><n id='b'/><n id='c'/></n></r>")
    serve(project, document)
    project.write("out.xml", document.replace(">3<", ">9<").replace("id='c'", "id='z'"))
    copy_tables(project, "x", "n")
    assert canonical(project.folder / "out.xml") == canonical(project.folder / "in.xml")


def random_element(chance, name, depth):
    element = ElementTree.Element(name, {key: f"v{chance.randrange(99)}" for key in "ka" if chance.random() < 0.3})
    element.extend(random_element(chance, chance.choice("abcd"), depth - 1) for _ in range(chance.randrange(depth + 1)))
    if not len(element):
        element.text = f"t{chance.randrange(999)}"
    return element


def outline(element):
    """Equal for documents that differ only in the order among siblings of different names."""
    children = sorted(element, key=lambda child: child.tag)
    return element.tag, element.attrib, (element.text or "").strip(), [outline(child) for child in children]


@pytest.mark.parametrize("seed", range(int(os.environ.get("WEIR_TEST_DOCUMENTS", 8))))
def test_any_document_survives_being_rewritten(project, seed):
    root = ElementTree.Element("r")
    root.extend(random_element(random.Random(f"{seed} {n}"), "abc"[n % 3], 4) for n in range(4))
    serve(project, ElementTree.tostring(root))
    project.write("none.csv", "value\n")
    project.weir("copy", "none.csv", "x.added")
    assert outline(ElementTree.parse(project.folder / "in.xml").getroot()) == outline(root)


def test_loads_of_different_tables_keep_each_other(project):
    serve(project)
    project.write("rows.csv", "n\n1\n2\n")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: project.weir("copy", "rows.csv", f"y.{name}"), "abcd"))
    assert sorted(row.tag for row in ElementTree.parse(project.folder / "out.xml").getroot()) == list("aabbccdd")


def test_keys_hold_from_one_load_to_the_next(project):
    serve(project)
    project.write("dept.csv", "deptpk,Dept Name\n1,Sales\n2,Stores\n")
    project.write("emp.csv", "deptfk,emporder,name\n1,1,Bob\n2,0,Cy\n1,0,Ann\n")
    project.weir("copy", "dept.csv", "y.dept")
    project.weir("copy", "emp.csv", "y.emp")
    root = ElementTree.parse(project.folder / "out.xml").getroot()
    assert [[name.text for name in dept.iter("name")] for dept in root] == [["Ann", "Bob"], ["Cy"]]
    assert project.sql("y", 'select "Dept Name" from dept') == [["Sales"], ["Stores"]]


@pytest.mark.parametrize("row, cause", [("7,05", "no parent"), ("0,a\1", "control")])
def test_a_failed_write_leaves_the_document(project, row, cause):
    serve(project, STAFF)
    project.write("rows.csv", f"personfk,phone_data\n{row}\n")
    assert cause in project.weir("copy", "rows.csv", "x.phone", "--integration", "append", status=1).stderr
    assert (project.folder / "in.xml").read_text() == STAFF


@pytest.fixture
def start_server():
    started = []

    def start(handler):
        server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler)
        started.append(server)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        return f"127.0.0.1:{server.server_address[1]}"

    yield start
    for server in started:
        server.shutdown()
        server.server_close()


class ChangingDocument(http.server.BaseHTTPRequestHandler):
    """Gives another version each time, which refers to a DTD on the same server."""

    def __init__(self, requests, *arguments):
        self.requests = requests
        super().__init__(*arguments)

    def do_GET(self):
        self.requests.append(self.path)
        self.send_response(200 if self.path == "/doc.xml" else 404)
        self.end_headers()
        version, here = len(self.requests), f"http://{self.headers['Host']}"
        self.wfile.write(f"<!DOCTYPE r SYSTEM '{here}/r.dtd' [<!ENTITY % more SYSTEM '{here}/more'>%more;]>"
                         f"<r><a v='{version}'/><a/><b v='{version}'/><b/></r>".encode())


def test_a_mapping_sees_one_version_of_an_address(project, start_server):
    requests = []
    host = start_server(functools.partial(ChangingDocument, requests))
    serve(project, x=f"xml:http://{host}/doc.xml")
    project.write("mappings/m.yaml", {"components": {
        "a": {"source": "x.a"}, "b": {"source": "x.b"}, "j": {"join": ["a", "b"], "condition": "a.v = b.v"},
        "d": {"distinct": "j", "attributes": {"v": "a.v"}},
        "out": {"target": "y.same", "from": "d", "integration": "replace"}}})
    assert project.run("m")["inserted"] == 1
    assert set(requests) == {"/doc.xml"}
    serve(project, x=f"xml:http://{host}/other.xml")
    assert "404" in refusal(project)


class OneFileFtp(socketserver.StreamRequestHandler):
    def handle(self):
        with socket.create_server(("127.0.0.1", 0)) as data:
            answers = {"USER etl": "331 more", "PASS s3cret": "230 in", "PWD": '257 "/"', "TYPE I": "200 set",
                       "EPSV": f"229 (|||{data.getsockname()[1]}|)", "RETR staff.xml": "150 here", "QUIT": "221 bye"}
            self.wfile.write(b"220 ready\r\n")
            for line in self.rfile:
                self.wfile.write(answers.get(line.decode().strip(), "530 no").encode() + b"\r\n")
                if line.startswith(b"RETR"):
                    with data.accept()[0] as client:
                        client.sendall(STAFF.encode())
                    self.wfile.write(b"226 done\r\n")


def test_ftp_with_a_login(project, start_server):
    host = start_server(OneFileFtp)
    serve(project, x={"url": f"xml:ftp://{host}/staff.xml", "user": "etl", "password": "s3cret"})
    assert project.sql("x", "select name from person") == [["Ann & Co"], ["Bob"]]
    serve(project, x=f"xml:ftp://etl:wrong-word@{host}/staff.xml")
    message = refusal(project)
    assert "530" in message and "wrong-word" not in message
