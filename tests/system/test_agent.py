"""The agent's API, as its clients use it."""

import json
import re
import signal
import sqlite3
import subprocess
from datetime import datetime

import jsonschema
import pytest
from agents import TOKEN, Agent, until
from openapi import openapi_mistakes

LOAD = """components:
  s: {source: files.people}
  out: {target: dw.people, from: s, integration: replace, max_errors: 1}
"""
HOLD = {"steps": {"wait": {"tool": "OdiFileWait -DIR=. -PATTERN=go -TIMEOUT=0 -POLLINT=10"}}}


@pytest.fixture
def project(new_project):
    project = new_project(dw="sqlite")
    project.write("people.csv", "id,name\n1,Ada\n2,Bo\n3,\n")
    project.write("models/dw.yaml", {"schema": "dw", "datastores": {
        "people": {"columns": {"id": "integer", "name": "text not null"}, "primary_key": ["id"]}}})
    project.write("mappings/load.yaml", LOAD)
    project.write("packages/hold.yaml", HOLD)
    project.write("variables.yaml", {"variables": {
        "n": {"type": "number", "default": 1, "history": "all"}, "pin": {"type": "text", "secret": True}}})
    return project


def strict(schema):
    """OpenAPI's schema as JSON Schema, with no member that it does not name."""
    if isinstance(schema, list):
        return [strict(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    schema = {key: strict(value) for key, value in schema.items()}
    if schema.get("type") == "object" and "properties" in schema:
        schema["additionalProperties"] = False
    return schema | {"type": [schema["type"], "null"]} if schema.get("nullable") is True else schema


class Checked(Agent):
    """Holds each JSON answer to what the OpenAPI document says of it."""

    document = None

    def call(self, method, path, *rest, **more):
        answer = super().call(method, path, *rest, **more)
        self.document = self.document or strict(super().call("GET", "openapi.json").json)
        if answer.headers["Content-Type"] == "application/json":
            said = self.document["components"]["responses"]["Failure"]
            for pattern, operations in self.document["paths"].items() if answer.status == 200 else ():
                if re.fullmatch(re.sub("{.*?}", "[^/]+", pattern), "/api/v1/" + path.partition("?")[0]):
                    said = operations[method.lower()]["responses"]["200"]
            schema = said["content"]["application/json"]["schema"] | {"components": self.document["components"]}
            jsonschema.Draft202012Validator(schema).validate(answer.json)
        return answer


def test_curl_starts_a_session_and_follows_it(project):
    with Agent(project) as agent:
        def curl(path, *more):
            return subprocess.check_output(["curl", "-sSf", "--noproxy", "*", "-H", f"Authorization: Bearer {TOKEN}",
                                            agent.url + path, *more], text=True)

        assert json.loads(curl("/api/v1/sessions", "-d", '{"name": "load", "context": "dev"}')) == {"session": 1}
        events = curl("/api/v1/sessions/1/events", "-N")
        assert {"session", "step", "task", "end"} <= set(re.findall("^event: (.*)", events, re.M))
        assert json.loads(curl("/api/v1/sessions/1"))["status"] == "warning"
        until(lambda: 'weir_rows_total{outcome="inserted"} 2\n' in curl("/metrics"))
        document = curl("/api/v1/openapi.json")
    assert openapi_mistakes(json.loads(document)) == []
    assert openapi_mistakes(json.loads(document.replace('"in":"path"', '"in":"road"')))


def test_the_views_answer_as_the_document_says(project):
    project.write("schedules.yaml", {"schedules": {
        "leap": {"run": "load", "cron": "0 9 29 2 *", "time_zone": "Asia/Tokyo"}}})
    with Checked(project) as agent:
        session = agent.run("load")
        assert (session["inserted"], session["rejected"], session["caller"]) == (2, 1, "WEIR_TOKEN")
        assert any("people" in (task["code"] or "") for task in session["steps"][0]["tasks"])
        assert agent.get("sessions/1/steps/1/tasks")["tasks"] == session["steps"][0]["tasks"]
        assert agent.get("errors/dw.people")["rows"][0][:3] == ["not_null", "3", None]
        assert agent.call("DELETE", "errors/dw.people").json == {"deleted": 1}
        assert agent.get("project")["packages"] == ["hold"]
        assert agent.get("lineage?name=dw.people.name&direction=up")["upstream"][0]["mapping"] == "load"
        assert [server["status"] for server in agent.post("ping")["servers"]] == ["ok", "ok"]
        assert agent.get("schedules")["schedules"][0]["next"][0].endswith("-02-29T00:00:00Z")

        plan = agent.post("plan", name="load")
        assert plan["units"][-1]["output"] == {"table": "dw.people", "server": "dw", "crosses": True}
        assert plan["text"] == project.weir("plan", "load").stdout
        assert {task["module"] for task in plan["tasks"]} - {None} == {module["name"] for module in plan["modules"]}

        for value in (2.5, "7"):
            assert agent.call("PUT", "variables/n", {"value": value}).status == 204
        assert [value["value"] for value in agent.get("variables/n")["variables"]] == ["2.5", "7"]
        assert agent.call("PUT", "variables/n", '{"value": 0.12345678901234567}').status == 400
        assert agent.call("DELETE", "variables/n").status == 204
        assert agent.get("variables")["variables"][0]["origin"] == "default"


def test_unsaved_text_stands_in_for_a_file(project):
    draft = LOAD.replace("  out:", "  f: {filter: s, condition: id > 1}\n  out:").replace("from: s", "from: f")
    with Checked(project) as agent:
        assert agent.post("validate") == {"valid": True, "problems": []}
        for file in ("mappings/load.yaml", "mappings/new.yaml"):
            name, files = file[9:-5], {file: draft}
            assert agent.post("preview", name=name, component="f", limit=1, files=files)["rows"] == [["2", "Bo"]]
            assert any("f" in unit["components"] for unit in agent.post("plan", name=name, files=files)["units"])
            problem, = agent.post("validate", name=name, files={file: draft.replace("id >", "idd >")})["problems"]
            assert problem["place"] == {"file": file, "line": 3, "column": 29} and "id" in problem["hint"]
    assert (project.folder / "mappings/load.yaml").read_text() == LOAD


def test_bad_calls_are_refused_with_a_reason(project):
    with Checked(project) as agent:
        for method, path, body, status, words in [
            ("POST", "sessions", "{", 400, "not JSON"),
            ("POST", "sessions", "[]", 400, "must be an object"),
            ("POST", "sessions", {}, 400, "say what to run"),
            ("POST", "sessions", {"nme": "load"}, 400, "did you mean name"),
            ("POST", "sessions", {"name": 1}, 400, "string"),
            ("POST", "sessions", {"name": "lod"}, 400, "did you mean load"),
            ("POST", "sessions", {"name": "load", "context": "x"}, 400, "no context x"),
            ("POST", "sessions", {"name": "load", "variables": {"n": "one"}}, 400, "one"),
            ("POST", "sessions", {"name": "load", "variables": {"n": []}}, 400, "must be a string"),
            ("POST", "sessions", {"name": "load", "version": "9"}, 400, "no version 9"),
            ("GET", "sessions?limit=0", None, 400, "from 1 to"),
            ("GET", "sessions?limit=ten", None, 400, "integer"),
            ("GET", "sessions?from=then", None, 400, "a time"),
            ("GET", "sessions?name=%ff", None, 400, "UTF-8"),
            ("GET", "sessions/7", None, 404, "no session 7"),
            ("GET", "sessions/x/events", None, 404, "no session x"),
            ("PUT", "sessions", None, 405, "POST, GET"),
            ("GET", "nothing", None, 404, "nothing at"),
        ]:
            answer = agent.call(method, path, body)
            assert (answer.status, words in answer.text) == (status, True), answer.text
        assert agent.sessions() == []


def test_sessions_queue_stop_and_restart(project):
    project.write("procedures/note.yaml", {"schema": "dw", "tasks": [{"sql": "create table t as select :pin as pin"}]})
    with Checked(project, "--max-sessions", 1) as agent:
        first, second = agent.start("hold"), agent.start("load", key="once")
        third = agent.start("note", variables={"pin": "hush-hush"})
        assert agent.start("load", key="once") == second
        until(lambda: agent.status(first) == "running")
        assert [session["session"] for session in agent.sessions("status=queued")] == [third, second]
        assert not any(b"hush-hush" in file.read_bytes() for file in (project.folder / ".weir").glob("*.db*"))
        assert agent.call("POST", f"sessions/{first}/restart").status == 409

        agent.post(f"sessions/{second}/stop")
        agent.post(f"sessions/{first}/stop")
        assert [agent.wait(session)["status"] for session in (first, second, third)] == ["error", "error", "done"]
        assert agent.call("POST", f"sessions/{first}/stop").status == 409
        project.write("go", "")
        for session in (first, second):
            agent.post(f"sessions/{session}/restart")
        ends = map(agent.wait, (first, second))
        assert [(end["status"], end["runs"]) for end in ends] == [("done", 2), ("warning", 1)]
    assert project.sql("dw", "select pin from t") == [["hush-hush"]]


def test_a_key_stands_for_one_piece_of_work(project):
    with Agent(project) as agent:
        first = agent.run("load", key="monday")["session"]
        assert agent.start("load", key="monday") == first
        assert agent.call("POST", "sessions", {"name": "hold", "key": "monday"}).status == 409
        assert agent.call("POST", "sessions", {"name": "load", "key": ""}).status == 400
        assert len(agent.sessions()) == 1


def test_pages_cover_a_long_log_once(project):
    project.run("load")
    with sqlite3.connect(project.folder / ".weir" / "repository.db") as log:
        log.executemany("insert into sessions (id, guid, name, context, parent, runs, status, began) values"
                        " (?, '', ?, 'dev', 0, 1, 'done', ?)",
                        ((i, f"job_{i % 10}", i * 10**6) for i in range(2, 5001)))
    with Agent(project) as agent:
        seen, page = [], {"next": 0}
        while page["next"] is not None:
            page = agent.get(f"sessions?name=JOB_3*&limit=100&before={page['next']}")
            seen += [session["session"] for session in page["sessions"]]
        assert seen == list(range(4993, 0, -10))
        assert len(agent.sessions("from=1970-01-01T00:01:00Z&until=1970-01-01T01:01:09%2B01:00")) == 10


def test_a_full_queue_refuses(project):
    project.run("load")
    with sqlite3.connect(project.folder / ".weir" / "repository.db") as log:
        log.execute("with recursive n (i) as (select 2 union all select i + 1 from n where i < 100000)"
                    " insert into sessions (id, guid, name, context, status, due) select i, '', '', '', 'queued', 9e18"
                    " from n")
        log.execute("update sessions set status = 'queued', due = 9e18 where id = 1")
        log.execute("update counters set value = 100000")
    with Agent(project) as agent:
        assert agent.call("POST", "sessions", {"name": "load"}).status == 503
        agent.post("sessions/1/stop")
        assert agent.run("load")["session"] == 100001


def test_the_agents_events_tell_of_the_command_line_and_of_edits(project):
    with Agent(project) as agent:
        connection = agent.connect()
        connection.request("GET", "/api/v1/events", headers={"Authorization": f"Bearer {TOKEN}"})
        stream = connection.getresponse()
        project.run("load")
        until(lambda: b'"status":"warning"' in stream.readline())
        project.write("mappings/other.yaml", LOAD)
        until(lambda: stream.readline() == b"event: project\n")


@pytest.mark.parametrize("file, text", [
    ("mappings/load.yaml", "components: ["), ("mappings/load.yaml", LOAD.replace("integration", "integraton")),
    ("weir.yaml", "servers: ["), ("schedules.yaml", "schedules: {s: {run: none, cron: '* * * * *'}}")])
def test_a_broken_edit_leaves_the_last_good_project(project, file, text):
    project.write("schedules.yaml", "")
    project.weir("scenario", "build", "load", "--version", "1")
    good = (project.folder / file).read_text()
    with Agent(project) as agent:
        project.write(file, text)
        started = agent.post("sessions", name="load")
        assert "last good" in started["warning"] and agent.wait(started["session"])["inserted"] == 2
        assert agent.run("load", version="1")["inserted"] == 2
        assert agent.get("project")["problems"][0]["place"]["file"] == file
        assert file in project.weir("agent", "--port", 0, status=2).stderr
        project.write(file, good)
        project.write("mappings/copy.yaml", LOAD.replace("dw.people", "dw.copy"))
        assert agent.run("copy")["inserted"] == 3


def test_sigterm_drains_and_keeps_the_queue(project):
    with Agent(project, "--max-sessions", 1) as agent:
        held, queued = agent.start("hold"), agent.start("load")
        until(lambda: agent.status(held) == "running")
        agent.process.send_signal(signal.SIGTERM)
        until(lambda: agent.call("GET", "/healthz").status == 503)
        assert agent.call("POST", "sessions", {"name": "load"}).status == 503
        project.write("go", "")
        agent.process.wait(120)
    assert re.findall(r"^\d+,\w+,(\w+)", project.weir("sessions").stdout, re.M) == ["queued", "done"]
    (project.folder / "go").unlink()
    with Agent(project, "--drain", 0) as agent:
        assert agent.wait(queued)["inserted"] == 2
        held = agent.start("hold")
        until(lambda: agent.status(held) == "running")
    project.write("go", "")
    with Agent(project) as agent:
        assert "cancelled, because the agent" in agent.get(f"sessions/{held}")["message"]
    project.weir("restart", held)


def test_an_idle_agent_leaves_a_duckdb_file_to_the_command_line(new_project):
    project = new_project(dw="duckdb")
    project.write("people.csv", "id,name\n1,Ada\n")
    project.write("mappings/load.yaml", LOAD.replace("replace", "append"))
    with Agent(project) as agent:
        agent.run("load")
        agent.post("validate")
        project.run("load")
        agent.run("load")
        assert project.sql("dw", "select count(*) from people") == [["3"]]


def test_the_command_line_runs_on_an_agent(project, new_project):
    elsewhere = new_project()
    with Agent(project) as agent:
        def run(*arguments, status=0, token=TOKEN, url=agent.url):
            return elsewhere.weir("run", "--agent", url, *arguments, status=status, env={"WEIR_TOKEN": token})

        done = run("load", "--json")
        assert json.loads(done.stdout) == project.run("load") | {"session": 1, "deleted": 0}
        assert "load: 2 inserted, 1 rejected" in done.stderr
        assert "did you mean load" in run("lod", status=2).stderr
        assert "not known" in run("load", token="wrong", status=1).stderr
        assert "not the URL" in run("load", url=agent.url.replace("http", "ftp"), status=2).stderr
        (project.folder / "people.csv").unlink()
        assert "people" in run("load", status=1).stderr

        client = subprocess.Popen([project.program, "run", "--agent", agent.url, "hold"], env={"WEIR_TOKEN": TOKEN})
        held, = until(lambda: agent.sessions("status=running"))
        client.send_signal(signal.SIGINT)
        assert client.wait(120) == 1 and agent.status(held["session"]) == "error"


def test_startscen_runs_on_an_agent(project, new_project):
    project.write("variables.yaml", "variables: {word: {type: text, default: none}}")
    project.write("packages/keep.yaml", """steps: {a: {evaluate: ":word = 'x'", on_true: end}, b: {fail: not x}}""")
    project.weir("scenario", "build", "keep", "--version", "001")
    elsewhere = new_project()
    with Agent(project) as agent:
        def start(*words, status=0):
            return json.loads(elsewhere.weir("startscen", *words, f"-AGENT_URL={agent.url}/oraclediagent", "--json",
                                             status=status, env={"WEIR_TOKEN": TOKEN}).stdout)

        done = start("keep", "001", "dev", "DWH.word=x", "-SESSION_NAME=far")
        assert (done["status"], agent.get(f"sessions/{done['session']}")["name"]) == ("done", "far")
        assert start("keep", "-1", "dev", status=1)["status"] == "error"
        held = start("hold", "-1", "dev", "-ASYNC=yes")
        assert held["status"] == "queued"
        until(lambda: agent.status(held["session"]) == "running")
        agent.post(f"sessions/{held['session']}/stop", now=True)


def name_agent(project, agent):
    settings = json.loads((project.folder / "weir.yaml").read_text())
    project.write("weir.yaml", settings | {"agents": {"far": {"url": agent.url, "token": TOKEN}}})


def test_a_child_for_its_parents_own_agent_needs_no_place(project):
    project.write("packages/p.yaml", {"steps": {"start": {"tool": "OdiStartScen -SCEN_NAME=load -AGENT_CODE=far"}}})
    with Agent(project, "--max-sessions", 1) as agent:
        name_agent(project, agent)
        assert [child["inserted"] for child in agent.run("p")["children"]] == [2]


def test_parents_lend_their_places_to_the_children_of_another_agent(new_project):
    here, there = new_project(), new_project()
    for project in (here, there):
        project.write("packages/nap.yaml", {"steps": {"nap": {"tool": "OdiSleep -DELAY=1"}}})
        project.write("packages/p.yaml", {"steps": {
            "wait": {"tool": "OdiFileWait -DIR=. -PATTERN=go -TIMEOUT=0 -POLLINT=10"},
            "start": {"tool": "OdiStartScen -SCEN_NAME=nap -AGENT_CODE=far"}}})
    with Agent(here, "--max-sessions", 1) as a, Agent(there, "--max-sessions", 1) as b:
        name_agent(here, b)
        name_agent(there, a)
        parents = [(agent, agent.start("p")) for agent in (a, b) for _ in range(2)]
        until(lambda: a.sessions("status=running") and b.sessions("status=running"))
        here.write("go", "")
        there.write("go", "")
        assert [agent.wait(session)["status"] for agent, session in parents] == ["done"] * 4
        first, second = sorted(a.sessions("name=p"), key=lambda session: session["session"])
        assert datetime.fromisoformat(first["ended"]) <= datetime.fromisoformat(second["began"])


def test_a_stop_reaches_the_child_on_another_agent(project, new_project):
    parent = new_project()
    parent.write("packages/p.yaml", {"steps": {"start": {"tool": "OdiStartScen -SCEN_NAME=hold -AGENT_CODE=far"}}})
    with Agent(project) as agent:
        name_agent(parent, agent)
        assert parent.run("load", "--agent", "far")["inserted"] == 2
        process = subprocess.Popen([parent.program, "run", "p"], cwd=parent.folder)
        held, = until(lambda: agent.sessions("status=running"))
        parent.weir("stop", 1)
        assert process.wait(120) == 1 and agent.status(held["session"]) == "error"


@pytest.mark.parametrize("mode", [1, 2])
def test_a_child_on_another_agent_is_waited_for_and_restarted(project, new_project, mode):
    project.sql("dw", "create table t (n integer)")
    project.write("procedures/add.yaml", {"schema": "dw", "tasks": [
        {"sql": "insert into t values (:n)"}, {"sql": "delete from late"}]})
    parent = new_project()
    parent.write("packages/p.yaml", {"steps": {
        "start": {"tool": f"OdiStartScen -SCEN_NAME=add -AGENT_CODE=far -SYNC_MODE={mode} -n=5"},
        "wait": {"tool": "OdiWaitForChildSession -MAX_CHILD_ERROR=1"}}})
    with Agent(project) as agent:
        name_agent(parent, agent)
        parent.weir("validate")
        assert "late" in parent.weir("run", "p", status=1).stderr
        project.sql("dw", "create table late (n integer)")
        parent.weir("restart")
        assert [(session["status"], session["runs"]) for session in agent.sessions()] == [("done", 2)]
    assert project.sql("dw", "select n from t") == [["5"]]


def test_journals(new_project):
    project = new_project(src="sqlite")
    project.sql("src", "create table t (id integer primary key, name text)")
    project.write("models/src.yaml", {"schema": "src", "journal": {"datastores": ["t"], "subscribers": ["dw"]}})
    with Checked(project) as agent:
        assert agent.get("journals")["journals"][0]["datastores"] == ["t"]
        for path in ("journals/src", "journals/src/subscribers/a%2Fb"):
            assert agent.call("PUT", path).status == 204
        project.sql("src", "insert into t values (1, 'one')")
        assert agent.call("DELETE", "journals/src/subscribers/dw").status == 204
        assert [(each["subscriber"], each["pending"]) for each in agent.get("journals/src")["subscribers"]] == [
            ("a/b", 1)]
        assert agent.get("journals/src/changes/t?subscriber=a/b&rows=true")["rows"][0][:3] == ["I", "1", "one"]
        assert agent.call("DELETE", "journals/src").status == 204
        assert agent.call("GET", "journals/files").status == 400
