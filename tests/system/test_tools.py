"""The tools that use a database, the shell or a mail server."""

import email
import email.policy
import signal
import socket
import ssl
import subprocess
import time
from xml.etree import ElementTree

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from conftest import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, {"dw": "duckdb:dw.duckdb"})


def run_tool(project, command, *arguments, status=0):
    project.write("packages/p.yaml", {"steps": {"only": {"tool": command}}})
    return project.weir("run", "p", *arguments, status=status)


def test_unload(new_project, engine):
    project = new_project(dw=engine)
    project.write("variables.yaml", {"variables": {"least": {"type": "number", "default": 1}}})
    project.sql("dw", "create table t (id integer, name varchar(9), born date);"
                      "insert into t values (0, 'x', null), (1, 'é;\"', '2024-01-31'), (2, null, null)")
    query = "\nselect * from t where id >= :least order by id;"
    run_tool(project, "OdiSqlUnload -FILE=a.txt -LSCHEMA=dw -FIELD_SEP=;" + query)
    assert (project.folder / "a.txt").read_bytes() == b'1;"\xe9;""";2024/01/31 00:00:00\r\n2;;\r\n'
    run_tool(project, f'OdiSqlUnload -FILE=a.txt "-URL=jdbc:{project.urls["dw"]}" -FILE_FORMAT=FIXED -WIDTHS=2,4,6'
                      ' -HEADER -DATE_FORMAT=ddMMyy -XROW_SEP=0A -CHARSET_ENCODING=UTF8' + query)
    assert (project.folder / "a.txt").read_text() == 'idnameborn  \n1 é;" 310124\n2           \n'


def test_unload_details(project):
    def unloaded(options, query):
        run_tool(project, f"OdiSqlUnload -FILE=a -LSCHEMA=dw {options}\n{query}")
        return (project.folder / "a").read_bytes()

    root = ElementTree.fromstring(unloaded("-FILE_FORMAT=XML", "select '<é&' as \"a b\", null as c"))
    assert [(field.tag, field.text) for field in root.find("RECORD")] == [("a_x0020_b", "<é&")]
    assert unloaded("-ROW_SEP=\\n", "select 'a,b'") == b"a,b\n"
    assert unloaded("-ROW_SEP=\\n", "from range(9000)").split() == [b"%d" % n for n in range(9000)]
    kept = unloaded("-XFIELD_SEP=09", "select 1, 'infinity'::date")
    assert kept == b"1\tinfinity\r\n"
    for options, cause in (("", "-CHARSET_ENCODING"), ("-FILE_FORMAT=FIXED", "-WIDTHS"),
                           ("-FILE_FORMAT=FIXED -WIDTHS=1", "wider")):
        assert cause in run_tool(project, f"OdiSqlUnload -FILE=a -LSCHEMA=dw {options}\nselect '€€'", status=1).stderr
    assert (project.folder / "a").read_bytes() == kept


@pytest.mark.parametrize("options, status", [
    ("-TABLE_NAME=in_a", 0),
    ("-TABLE_NAME=IN% -GLOBAL_ROWCOUNT=3 -TIMEOUT_WITH_ROWS_OK=NO", 0),
    ("-TABLE_NAME=in_a,dw.in_b,in% -GLOBAL_ROWCOUNT=4 -TIMEOUT_WITH_ROWS_OK=NO", 1),
    ("-TABLE_NAME=in% -UNIT_ROWCOUNT=3 -TIMEOUT_WITH_ROWS_OK=NO", 1),
    ("-TABLE_NAME=in% -UNIT_ROWCOUNT=3", 0),
    ('-TABLE_NAME=in_a "-SQLFILTER=n > :mark"', 1),
    ("-TABLE_NAME=in_a -RESUME_KEY_VARIABLE=mark -RESUME_KEY_COL=N", 1),
    ("-TABLE_NAME=in_a -RESUME_KEY_VARIABLE=#mark -RESUME_KEY_COL=n -RESUME_KEY_OPERATOR=>=", 0),
    ("-TABLE_NAME=in_a -INCREMENT_DETECTION=YES", 1),
    ("-TABLE_NAME=missing", 1),
])
def test_wait_for_data(tmp_path, options, status):
    project = Project(tmp_path, {"dw": "sqlite:dw.db"})
    project.write("variables.yaml", {"variables": {"mark": {"type": "number", "default": 2}}})
    project.sql("dw", "create table in_a as select 1 as n union select 2; create table in_b as select 1 as n")
    run_tool(project, f"OdiWaitForData -LSCHEMA=dw -TIMEOUT=1 {options}", status=status)


def test_wait_for_table_lets_others_in(new_project, engine):
    project = new_project(dw=engine)
    project.sql("dw", "create table other (n integer)")
    command = [project.program, "tool", "OdiWaitForTable", "-LSCHEMA=dw", "-TABLE_NAME=t", "-POLLINT=100"]
    with subprocess.Popen(command + ["-TIMEOUT=60000"], cwd=project.folder) as waiter:
        project.sql("dw", "create table t (n integer)")
        assert waiter.poll() is None
        project.sql("dw", "insert into t values (1)")
    assert waiter.returncode == 0


def test_the_shell_never_reads_a_value(project):
    value = "a  b'; touch made; \"$(touch made)\" `touch made` * \\ #n\nEND"
    project.write("variables.yaml", {"variables": {"v": {"type": "text"}, "n": {"type": "number", "default": 2}}})
    run_tool(project, """OdiOSCommand -OUT_FILE=out.txt
        # it's a comment about #v
        printf '%s|' #v "<#v>" '<#v>' "$(printf %s '#v')" "`printf %s #v`" $((#n * (1 + 2))) \\#v $# 'a"'#n
        cat <<END
it's #v
END
        printf %s #v""", "--var", f"v={value}")
    parts = [value, f"<{value}>", f"<{value}>", value, value, "6", "#v", "0", 'a"2', f"it's {value}\n{value}"]
    assert (project.folder / "out.txt").read_text() == "|".join(parts)
    assert "whole number" in run_tool(project, "OdiOSCommand\necho $((#v))", "--var", f"v={value}", status=1).stderr
    assert "<<END" in run_tool(project, "OdiOSCommand\ncat <<'END'\n#v\nEND", "--var", f"v={value}", status=1).stderr
    assert not (project.folder / "made").exists()


def test_command_outcomes(project):
    failed = run_tool(project, "OdiOSCommand -CAPTURE_ERR_STREAM=ON_ERROR,1\nseq 7001 7002 >&2; exit 3", status=1)
    assert "status 3: 7002" in failed.stderr
    run_tool(project, "OdiOSCommand\nexpr 6000 + 1")
    assert "6001" in project.weir("log").stdout
    project.write("sub/marker", "")
    for append, expected in (("YES", 1), ("YES", 2), ("NO", 1)):
        run_tool(project, f"OdiOSCommand -WORKING_DIR=sub -OUT_FILE=o -ERR_FILE=o -FILE_APPEND={append}\nls; ls >&2")
        assert (project.folder / "o").read_text() == "marker\n" * 2 * expected
    run_tool(project, "OdiOSCommand -SYNCHRONOUS=NO\nexit 1")


def test_a_stop_ends_all_that_the_command_started(project):
    project.write("job.sh", "trap 'touch stopped; exit' TERM; touch started; sleep 60 & wait")
    with subprocess.Popen([project.program, "tool", "OdiOSCommand\nsh job.sh; true"], cwd=project.folder) as process:
        while not (project.folder / "started").exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
    assert process.returncode != 0 and (project.folder / "stopped").exists()


class Mailbox:
    """An SMTP server on loopback, which knows everybody but nobody@example.com."""

    def __init__(self, **options):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.received = []
        self.server = Controller(self, hostname="127.0.0.1", port=port, server_hostname="localhost", **options)
        self.command = f"OdiSendMail -MAILHOST=127.0.0.1 -PORT={port} -FROM=weir@example.com"

    def __enter__(self):
        self.server.start()
        return self

    def __exit__(self, *failure):
        self.server.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address == "nobody@example.com":
            return "550 no such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.received.append((envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=email.policy.SMTP)))
        return "250 OK"


def test_mail(project):
    subject = "Lauf für März " * 8 + "\nBcc: other@example.com"
    project.write("variables.yaml", {"variables": {"subject": {"type": "text", "default": subject}}})
    project.write("out/räte.csv", bytes(range(256)))
    body = "Grüße\n.\n" + "long " * 400
    with Mailbox() as mailbox:
        run_tool(project, f'{mailbox.command} -TO=Zoë <a@example.com>; "Doe, J" <b@example.com> -CC=c@example.com'
                          f" -BCC=d@example.com -SUBJECT=#subject -ATTACH=out/*.csv\n{body}")
        for options, cause, status in (
            ("-TO=a@example.com,nobody@example.com", "550 no such user", 1), ("-TO=a b", "no mail address", None),
            ("-TO=a@example.com -ATTACH=gone", "gone", 1), ("-TO=a@example.com -USER=u -PASS=p4ss", "-STARTTLS=NO", 1),
        ):
            assert cause in run_tool(project, f"{mailbox.command} {options}", status=status).stderr
    (recipients, message), = mailbox.received
    assert recipients == [f"{name}@example.com" for name in "abcd"] and message["Bcc"] is None
    assert message["Subject"] == subject.replace("\n", " ") and message["Date"].datetime
    assert [person.display_name for person in message["To"].addresses] == ["Zoë", "Doe, J"]
    assert message.get_body().get_content().replace("\r\n", "\n").rstrip() == body.rstrip()
    attached, = message.iter_attachments()
    assert attached.get_filename() == "räte.csv" and attached.get_payload(decode=True) == bytes(range(256))
    assert "127.0.0.1" in run_tool(project, f"{mailbox.command} -TO=a@example.com", status=1).stderr


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_mail_with_a_login(project, monkeypatch):
    subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext"
                   " subjectAltName=IP:127.0.0.1 -keyout key.pem -out ca.pem".split(),
                   cwd=project.folder, check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(project.folder / "ca.pem", project.folder / "key.pem")
    monkeypatch.setenv("MAIL_PASSWORD", "s3cret")

    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=login == (b"u", b"s3cret"), handled=False)

    with Mailbox(tls_context=context, authenticator=check, auth_required=True) as mailbox:
        command = f"{mailbox.command} -TO=a@example.com -USER=u"
        assert "-CA_FILE" in run_tool(project, command + " -PASS=${MAIL_PASSWORD}", status=1).stderr
        assert "535" in run_tool(project, command + " -PASS=wr0ng -CA_FILE=ca.pem", status=1).stderr
        assert "wr0ng" not in project.weir("log").stdout + project.weir("plan", "p", status=None).stdout
        run_tool(project, command + " -PASS=${MAIL_PASSWORD} -CA_FILE=ca.pem")
    assert len(mailbox.received) == 1
