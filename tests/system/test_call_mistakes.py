"""A wrong call of the agent or of a data service is answered with its cause, and changes nothing."""

from agents import Agent
from mistakes import fixture  # noqa: F401

SOAP = '<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>{}</s:Body></s:Envelope>'
# The method and path, the body, the status and the cause.
CALLS = [
    ("POST sessions", {"name": "p", "log_level": 7}, 400, "log_level is from 0 to 6"),
    ("POST sessions", {"name": "p", "keywords": "a" * 501}, 400, "keywords has at most 500 bytes"),
    ("POST sessions", {"names": "p"}, 400, "names must be a list"),
    ("POST sessions", {"names": ["p"] * 10001}, 400, "a session runs at most 10000 names"),
    ("GET sessions/1?wait=51", None, 400, "wait is from 0 to 50 seconds"),
    ("GET sessions?limit=1&limit=2", None, 400, "the query has limit twice"),
    ("GET services/db/e/1/2", None, 400, "the path must end with a segment for each of id"),
    ("GET services/db/e?_limit=0", None, 400, "_limit is a number from 1, or all"),
    ("GET services/db/e?id.like=1", None, 400, "like is for text, which id is not"),
    ("GET services/db/e?" + "&".join(["id=1"] * 1001), None, 400, "a filter has at most 1000 values"),
    ("POST services/db/_get/loose", '[{"n": 1}]', 400, "loose has no primary key; it can only be listed"),
    ("POST services/db/e", "[5]", 400, "row 1: a row is an object"),
    ("POST services/db/e", {"id": 3, "name": ["Cy"]}, 400, "name takes a single value"),
    ("PATCH services/db/e/1", '[{"name": "Cy"}]', 400, "the path names one row, so the body is one object"),
    ("PATCH services/db/e?dept=10", {"id": 3}, 400, "id is part of the key, and cannot be updated"),
    ("DELETE services/db/e?dept=10", '[{"id": 1}]', 400, "name the rows by their keys or by a filter, not both"),
    ("POST soap/db/e", "<addE/>", 500, "the body is not a SOAP envelope"),
    ("POST soap/db/e", SOAP.format("<dropE/>"), 500, "this service has no such operation"),
    ("POST soap/db/e", SOAP.format("<addE/>"), 500, "addE takes one row"),
    ("POST soap/db/e", SOAP.format("<addE><row><id><a/></id></row></addE>"), 500, "id takes a single value"),
    ("POST soap/db/e", SOAP.format("<getEFilter><limit>few</limit></getEFilter>"), 500, "limit is a number from 0"),
    ("POST soap/db/e", SOAP.format("<deleteEFilter><condition><value>1</value></condition></deleteEFilter>"), 500,
     "a condition has a column"),
]


def test_wrong_calls(mistakes):
    mistakes.write("models/db.yaml", "services: {read: [loose], write: [e]}")
    mistakes.write("packages/p.yaml", "steps: {a: {fail: it ran}}")
    with Agent(mistakes.project) as agent:
        for call, body, status, cause in CALLS:
            answer = agent.call(*call.split(), body)
            assert answer.status == status and cause in answer.text, f"{call}: {answer.text}"
        assert agent.sessions() == []
        mistakes.refuses(f"agent --port {agent.port}", "choose another with --port", status=1)
    assert mistakes.project.sql("db", "select id, name from e") == [["1", "Ann"], ["2", "Bob"]]
