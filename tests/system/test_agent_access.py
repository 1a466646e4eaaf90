"""Who may call the agent, from where, and how much."""

import base64
import re
import subprocess
from contextlib import closing

import pytest
from agents import TOKEN, Agent, until

ROLES = ["anyone", "viewer", "operator", "developer"]
OPEN = {"/healthz", "/api/v1/login"}
# What a viewer may call although it is no GET: none of these changes anything.
HARMLESS = {f"/api/v1/{name}" for name in (
    "logout", "validate", "plan", "design/survey", "design/flow",
    "services/{schema}/_get/{datastore}", "soap/{schema}/{datastore}")}  # SOAP checks the role for each operation


@pytest.fixture
def project(new_project):
    return new_project()


def add_token(project, role, *more):
    return project.weir("access", "token", role, "--role", role, *more).stdout.strip()


def add_user(project, name, password):
    subprocess.run([project.program, "access", "user", name, "--role", "operator"], cwd=project.folder,
                   input=password + "\n", text=True, check=True)


def basic(name, password):
    return {"Authorization": "Basic " + base64.b64encode(f"{name}:{password}".encode()).decode()}


def status_of(agent, method, path, token):
    """A 403 for another reason than the role counts as 400."""
    connection = agent.connect()
    connection.request(method, path, headers={"Authorization": f"Bearer {token}"} if token else {})
    response = connection.getresponse()
    status = 400 if response.status == 403 and b"needs the role" not in response.read() else response.status
    connection.close()
    return status


def test_every_route_with_no_token_and_with_each_role(project):
    tokens = {role: add_token(project, role) for role in ROLES[1:]}
    with Agent(project) as agent:
        paths = agent.get("openapi.json")["paths"]
        assert len(paths) > 20
        for pattern, operations in paths.items():
            for method, operation in operations.items():
                needed, call = operation["x-role"], (agent, method.upper(), re.sub("{.*?}", "none", pattern))
                assert (needed == "anyone") == (pattern in OPEN), call
                assert needed != "viewer" or method == "get" or pattern in HARMLESS, call
                for stranger in (None, "wrong"):
                    assert (status_of(*call, stranger) == 401) == (needed != "anyone"), call
                for role, token in tokens.items():
                    status = status_of(*call, token)
                    assert status != 401 and status < 500, (call, role)
                    assert (status == 403) == (ROLES.index(role) < ROLES.index(needed)), (call, role)
        assert agent.call("GET", "nothing", token=None).status == 401
        assert agent.call("POST", "validate", {"files": {"weir.yaml": ""}}, token=tokens["operator"]).status == 403
        assert agent.call("POST", "plan", {"name": "x", "variables": {"v": "1"}}, token=tokens["viewer"]).status == 403


def test_a_first_token_is_made_once_and_kept_as_a_hash(project):
    with Agent(project, token="") as agent:
        token, = re.findall(r"WEIR_TOKEN=(\S+)", agent.log)
        assert agent.call("GET", "me", headers={"Authorization": "Bearer "}).status == 401
    with Agent(project, token="") as agent:
        assert "WEIR_TOKEN" not in agent.log
        assert agent.call("GET", "me", token=token).json["role"] == "developer"
        assert not any(token.encode() in file.read_bytes() for file in (project.folder / ".weir").glob("*.db*"))
        assert "token,first,developer" in project.weir("access").stdout
        project.weir("access", "remove", "token", "first")
        brief = add_token(project, "viewer", "--expires", "1ms")
        for gone in (token, brief):
            until(lambda: agent.call("GET", "me", token=gone).status == 401)


def test_an_accounts_token_gains_nothing_in_the_agents_environment(project):
    with Agent(project, token=add_token(project, "viewer")) as agent:
        assert agent.get("me")["role"] == "viewer"
        project.weir("access", "remove", "token", "viewer")
        until(lambda: agent.call("GET", "me").status == 401)
    with Agent(project, token=agent.token) as agent:
        assert agent.call("GET", "me").status == 401


def test_logins(project):
    add_user(project, "Ada", "pässword: one")
    assert not any("pässword".encode() in file.read_bytes() for file in (project.folder / ".weir").glob("*.db*"))
    with Agent(project) as agent:
        def log_in(password):
            return agent.call("POST", "login", {"user": "ada", "password": password}, token=None)

        def cookie():
            header = log_in("pässword: one").headers["Set-Cookie"]
            assert "HttpOnly" in header and "SameSite=Strict" in header
            return {"Cookie": header.partition(";")[0]}

        def me(headers):
            return agent.call("GET", "me", token=None, headers=headers)

        first, second = cookie(), cookie()
        assert me(first).json["role"] == me(basic("ada", "pässword: one")).json["role"] == "operator"
        assert agent.call("POST", "logout", token=None, headers=first).status == 204
        assert (me(first).status, me(second).status) == (401, 200)
        add_user(project, "ada", "another one")
        until(lambda: me(second).status == 401)
        assert me(basic("ada", "pässword: one")).status == 401
        assert [log_in("wrong").status for _ in range(5)] == [401] * 4 + [429]
        assert log_in("another one").status == 429
        assert agent.call("GET", "/enter?code=guess", token=None).status == 401


def test_a_password_in_use_cannot_be_guessed_past_the_limit(project):
    add_user(project, "ada", "the right one")
    with Agent(project, "--proxy", "https://localhost") as agent:
        def status(password, *forwarded):
            connection = agent.connect()
            connection.putrequest("GET", "/api/v1/me")
            for name, value in [*basic("ada", password).items(), *(("X-Forwarded-For", line) for line in forwarded)]:
                connection.putheader(name, value)
            connection.endheaders()
            with closing(connection):
                return connection.getresponse().status

        assert status("the right one", "127.0.0.2") == 200
        assert [status("wrong", f"127.0.1.{n}", "127.0.0.3") for n in range(6)] == [401] * 5 + [429]
        assert status("the right one", "127.0.1.9, 127.0.0.3") == 429
        assert status("the right one", "127.0.0.2") == 200


def test_a_stream_ends_with_its_token(project):
    token = add_token(project, "viewer")
    with Agent(project) as agent, closing(agent.connect()) as connection:
        connection.request("GET", "/api/v1/events", headers={"Authorization": f"Bearer {token}"})
        stream = connection.getresponse()
        assert stream.readline() == b":\n"
        project.weir("access", "remove", "token", "viewer")
        until(lambda: not stream.readline())


def test_a_secret_with_quotes_is_in_no_answer(new_project, engine):
    project = new_project(dw=engine)
    project.write("variables.yaml", "variables: {word: {type: text, secret: true, default: ''}}")
    project.write("procedures/p.yaml", {"schema": "dw", "tasks": [{"sql": "select '#word', :word"}]})
    given = {"word": "it's classed\\too"}
    with Agent(project) as agent:
        for answer in (agent.run("p", variables=given), agent.post("plan", name="p", variables=given)):
            assert "select" in str(answer) and "classed" not in str(answer)


def test_a_viewer_sees_no_password_of_a_package(project):
    project.write("variables.yaml", "variables: {ftp_pwd: {type: text, default: ''}, word: {secret: true}}")
    project.write("packages/child.yaml", "steps: {a: {set: ftp_pwd, value: classed}}")
    project.write("packages/declared.yaml", {"steps": {
        "a": {"tool": "OdiStartScen -SCEN_NAME=child -DWH.WORD=classed1"},
        "b": {"tool": "OdiStartScen", "parameters": {"SCEN_NAME": "child", "word": "classed2"}},
        "c": {"tool": "OdiOSCommand true --password=classed3"},
        "d": {"set": "word", "value": "classed4"}}})
    project.write("packages/p.yaml", {"steps": {
        "a": {"tool": "OdiStartScen -SCEN_NAME=child -DWH.FTP_PWD=classed -SESSION_NAME=shown"},
        "b": {"tool": "OdiSqlUnload -FILE=o -URL=jdbc:none:db?password=classed&user=shown -QUERY=select 1"},
        "c": {"tool": "OdiSqlUnload", "parameters": {"FILE": "o", "URL": "jdbc:none:db;PWD=classed", "QUERY": "x"}}}})
    viewer = add_token(project, "viewer")
    with Agent(project) as agent:
        for name in ("declared", "child", "p"):
            for call in (("GET", f"files/packages/{name}.yaml"), ("POST", "plan", {"name": name})):
                text = agent.call(*call, token=viewer).text
                assert "***" in text and "classed" not in text and text.count("shown") == 2 * (name == "p")
            assert "classed" not in str(agent.run(name)) + agent.log


def test_host_origin_and_size(project):
    with Agent(project, "--host", "etl.test") as agent:
        for headers, status in [
            ({"Host": "other.test"}, 403), ({"Host": "localhost.other.test"}, 403), ({"Host": "a b"}, 400),
            ({"Host": "ETL.test:1"}, 200), ({"Host": "[::1]:1"}, 200), ({"Origin": agent.url}, 200),
            ({"Origin": "http://other.test"}, 403), ({"Origin": "http://127.0.0.1:1"}, 403), ({"Origin": "null"}, 403),
        ]:
            assert agent.call("POST", "validate", headers=headers).status == status, headers
        assert agent.call("POST", "validate", b" " * (17 << 20)).status == 413
        assert agent.call("POST", "validate", iter([b" " * (1 << 20)] * 17)).status == 413
        assert agent.call("POST", "login", b" " * 20000, token=None).status == 413
        assert agent.call("POST", "validate", b"{}" + b" " * (15 << 20)).status == 200


def test_connections_are_limited(project):
    with Agent(project) as agent:
        def connect():
            connection = agent.connect()
            try:
                connection.request("GET", "/healthz")
                return connection.getresponse().read() and connection
            except ConnectionError:
                return connection.close()

        held = [connection for connection in (connect() for _ in range(520)) if connection]
        assert len(held) == 512
        for connection in held:
            connection.close()
        until(connect).close()


def test_nothing_outside_the_project_is_read(project, tmp_path):
    (tmp_path / "outside.yaml").write_text("private_words: 1\n")
    with Agent(project) as agent:
        for file in ("../outside.yaml", str(tmp_path / "outside.yaml"), ".weir/x.yaml", "mappings/../../x.yaml"):
            assert "outside the project" in agent.call("POST", "validate", {"files": {file: ""}}).text
        for link, target in [("mappings", tmp_path), ("variables.yaml", tmp_path / "outside.yaml"),
                             ("technologies", tmp_path)]:
            (project.folder / link).symlink_to(target)
            told = agent.call("POST", "validate").text + agent.call("GET", "project").text
            assert "symbolic link" in told and "private_words" not in told + agent.log
            (project.folder / link).unlink()
        (project.folder / "scenarios").mkdir()
        (project.folder / "scenarios" / "s@1.yaml").symlink_to(tmp_path / "outside.yaml")
        assert "symbolic link" in agent.call("POST", "sessions", {"name": "s", "version": "1"}).text


@pytest.mark.parametrize("link, target", [("models", ""), ("models/dw.yaml", "dw.yaml")])
def test_reversing_writes_nothing_outside_the_project(new_project, tmp_path, link, target):
    project = new_project(dw="sqlite")
    project.sql("dw", "create table t (id integer)")
    project.write("packages/p.yaml", {"steps": {"a": {"reverse": "dw"}}})
    outside = tmp_path / "outside"
    outside.mkdir()
    with Agent(project) as agent:
        (project.folder / link).parent.mkdir(exist_ok=True)
        (project.folder / link).symlink_to(outside / target)
        assert "symbolic link" in agent.call("POST", "reverse", {"schema": "dw"}).text
        assert "symbolic link" in agent.run("p")["message"]
    assert not list(outside.iterdir())


def test_tls(project):
    subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=weir -days 1"
                   " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem".split(),
                   cwd=project.folder, check=True, capture_output=True)
    project.write("packages/p.yaml", {"steps": {"nap": {"tool": "OdiSleep -DELAY=1"}}})
    assert "not a certificate" in project.weir(
        "agent", "--port", 0, "--certificate", "key.pem", "--key", "cert.pem", status=2).stderr
    with Agent(project, "--certificate", "cert.pem", "--key", "key.pem") as agent:
        assert agent.url.startswith("https://")
        assert "WEIR_CA" in project.weir("run", "p", "--agent", agent.url, status=1, env={"WEIR_TOKEN": TOKEN}).stderr
        project.weir("run", "p", "--agent", agent.url, env={"WEIR_TOKEN": TOKEN, "WEIR_CA": "cert.pem"})


def test_off_loopback_needs_tls_or_a_proxy(project):
    """The port is one that cannot be, so that nothing would listen even without the check."""
    assert "in the clear" in project.weir("agent", "--listen", "0.0.0.0", "--port", 70000, status=2).stderr
    assert "guessed" in project.weir(
        "agent", "--port", 0, "--proxy", "https://etl.test", status=2, env={"WEIR_TOKEN": "short"}).stderr
    add_user(project, "ada", "long enough")
    with Agent(project, "--proxy", "https://etl.test/") as agent:
        answer = agent.call("POST", "login", {"user": "ada", "password": "long enough"},
                            headers={"Host": "etl.test", "Origin": "https://etl.test"})
        assert answer.headers["Set-Cookie"].endswith("; Secure")
