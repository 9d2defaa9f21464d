import re
from urllib.parse import quote

import pytest
from harness import reflexd, sql
from messages import COLON, oru, stains

PASSWORD = "a fictitious passphrase"
STAFF = {"pathologist", "triage", "manager"}
EVERYONE = STAFF | {"sender", "monitor"}

# Who besides an administrator may use each route; the first pattern that fits decides.
EXPECTED = [
    (r"\w+ /api/session.*|GET /api/(routes|findings)|\w+ /api/ihc/.*", EVERYONE),
    (r"GET /api/(sites|histologies|laboratories)", EVERYONE),
    (r"GET /fhir/CodeSystem.*", EVERYONE),
    (r"GET /metrics", {"manager", "monitor"}),
    (r"GET /api/audit.*|\w+ /fhir/AuditEvent.*", {"manager"}),
    (r"GET /fhir/\{type\}|POST /fhir/\{type\}/_search", {"sender"}),
    (
        r"GET /api/cases/\{accession\}(/versions.*|/text)?|GET /fhir/.*|POST /fhir/\w+/_search",
        STAFF | {"sender"},
    ),
    (r"(POST|PUT) /fhir.*", {"sender"}),
    (r"POST /api/messages", {"sender", "pathologist", "triage"}),
    (r"GET /api/(cases.*|triage.*|models|models/\{model\})", STAFF),
    (r"GET /api/(activity/.*|unsettled|worklist|patients/.*|orders/tests)", STAFF),
    (r"POST /api/(triage/.*|unsettled/.*|messages/preview)", {"pathologist", "triage"}),
    (r"POST /api/cases/\{accession\}/(findings.*|diagnosis.*|seen|unseen)", {"pathologist"}),
    (r"GET /api/standard-texts", STAFF),
    (r"POST /api/standard-texts.*", {"pathologist"}),
    (r".*", set()),
]


def sign_in(daemon, name, password=PASSWORD):
    return daemon.request("POST", "/api/session", {"name": name, "password": password}, token=False)


def is_denied(answer):
    return answer.status == 403 and b"role may not" in answer.body


def cookie_of(answer):
    return {"Cookie": answer.headers["Set-Cookie"].split(";")[0]}


def test_every_route_admits_exactly_the_expected_roles(shared_daemon):
    tokens = {role: shared_daemon.new_token(role) for role in EVERYONE}
    routes = [route for route in shared_daemon.items("/api/routes") if route["permission"] != "public"]
    assert len(routes) > 50
    for route in routes:
        method, path = route["method"], re.sub(r"\{\w+\}", "x", route["path"])
        name = f"{method} {route['path']}"
        assert shared_daemon.request(method, path, token=False).status == 401, name
        answers = {role: shared_daemon.request(method, path, token=token) for role, token in tokens.items()}
        assert all(answer.status < 500 for answer in answers.values()), name
        admitted = {role for role, answer in answers.items() if not is_denied(answer)}
        assert admitted == next(roles for pattern, roles in EXPECTED if re.fullmatch(pattern, name)), name


def test_a_sender_reads_no_other_senders_patients(shared_daemon):
    ours, theirs = (shared_daemon.new_token("sender", name) for name in ("ours", "theirs"))
    shared_daemon.post("/api/messages", oru("OWN1", stains(CK7=240)), token=ours)
    shared_daemon.get("/api/cases/OWN1", token=ours)
    # Neither a message about another patient nor a sheet that names none opens the case.
    shared_daemon.post("/api/messages", oru("OWN1", stains(CK20=0), patient="GUESS"), token=theirs)
    shared_daemon.post("/api/messages?filename=a.csv", "accession,CDX2\nOWN1,negative\n", token=theirs)
    for path in ("/api/cases/OWN1", "/api/cases/OWN1/versions", "/api/cases/OWN1/versions/1"):
        assert shared_daemon.request("GET", path, token=theirs).status == 404
    assert "entry" not in shared_daemon.get("/fhir/DiagnosticReport?identifier=OWN1", token=theirs)


def test_an_account_is_confined_to_its_laboratory(start_daemon):
    daemon = start_daemon(config='[senders."NORTH"]\nlaboratory = "north"\n')
    daemon.send(
        oru("SAME", COLON, sender="NORTH|LAB"), oru("SAME", COLON, patient="OTHER"), oru("SOUTH", COLON)
    )
    north = daemon.new_token("manager", laboratory="north")
    impostor = daemon.post(
        "/api/messages", oru("MINE", COLON, sender="NORTH|LAB"), token=daemon.new_token("sender")
    )
    assert impostor["items"][0]["cases"][0]["laboratory"] == "main"
    assert daemon.request("GET", "/api/cases/SAME").status == 412
    assert daemon.get("/api/cases/SAME?laboratory=main")["patient"]["id"] == "OTHER"
    assert daemon.get("/api/cases/SAME", token=north)["laboratory"] == "north"
    assert daemon.request("GET", "/api/cases/SOUTH", token=north).status == 404
    assert daemon.request("GET", "/api/cases/SAME?laboratory=main", token=north).status == 403
    for path in ("/api/triage", "/api/cases", "/api/audit", "/api/audit/reported", "/api/audit/unscreened"):
        assert {item["laboratory"] for item in daemon.items(path, token=north)} == {"north"}, path


def test_a_token_is_stored_hashed_and_stops_working_when_revoked(shared_daemon):
    options = shared_daemon.database_options
    token = reflexd("token", "create", "short-lived", "--role", "manager", *options).stdout.strip()
    assert shared_daemon.get("/api/session", token=token)["role"] == "manager"
    assert token[4:] not in sql(shared_daemon.db, "SELECT * FROM tokens; SELECT * FROM audit")
    (listed,) = (
        line for line in reflexd("token", "list", *options).stdout.splitlines() if "short-lived" in line
    )
    reflexd("token", "revoke", listed.split()[0], *options)
    assert shared_daemon.request("GET", "/api/session", token=token).status == 401


def test_a_session_needs_its_csrf_token_and_ends_when_the_user_is_disabled(shared_daemon):
    reflexd("user", "add", "ada", "--role", "triage", *shared_daemon.database_options, stdin=PASSWORD + "\n")
    assert sql(shared_daemon.db, "SELECT password_hash FROM users WHERE name = 'ada'").startswith(
        "$argon2id$"
    )
    signed = sign_in(shared_daemon, "ada")
    assert "HttpOnly" in signed.headers["Set-Cookie"] and "SameSite=Strict" in signed.headers["Set-Cookie"]
    shared_daemon.send(oru("CSRF", COLON))

    def claim(**headers):
        return shared_daemon.request(
            "POST", "/api/triage/CSRF/A/claim", {}, False, cookie_of(signed) | headers
        ).status

    assert (claim(), claim(**{"X-CSRF-Token": signed.json()["csrf_token"]})) == (403, 200)
    assert shared_daemon.request("PATCH", "/api/users/ada", {"disabled": True}).status == 200
    assert shared_daemon.request("GET", "/api/triage", token=False, headers=cookie_of(signed)).status == 401
    assert sign_in(shared_daemon, "ada").status == 401


def test_failed_sign_ins_are_audited_and_throttled(shared_daemon):
    shared_daemon.post("/api/users", {"name": "bo", "role": "manager", "password": PASSWORD})
    assert [sign_in(shared_daemon, "bo", "wrong").status for _ in range(6)] == [401] * 5 + [429]
    assert sign_in(shared_daemon, "bo").status == 429
    assert len(shared_daemon.items("/api/audit?actor=bo&action=sign-in.failed")) == 5
    sql(shared_daemon.db, "UPDATE sign_in_attempts SET last_at = last_at - interval '2 minutes'")
    assert sign_in(shared_daemon, "bo").status == 200


def test_an_invitation_signs_in_once(shared_daemon):
    secret = shared_daemon.post("/api/invitations")["url"].split("=")[1]
    statuses = [
        shared_daemon.request("POST", "/api/session", {"invitation": secret}, False).status for _ in range(2)
    ]
    assert statuses == [200, 401]


@pytest.mark.parametrize("text", ["'; DROP TABLE cases; --", '{"a\\b"},%_', "Zoë 李 ?"])
def test_awkward_text_stays_text(shared_daemon, text):
    shared_daemon.send(oru(text.replace("\\", "\\E\\"), COLON, patient=text.replace("\\", "\\E\\")))
    encoded = quote(text, safe="")
    assert shared_daemon.get(f"/api/cases/{encoded}")["accession"] == text
    for path in ("/api/cases?patient=", "/api/triage?accession=", "/api/audit?patient="):
        assert text in {item["accession"] for item in shared_daemon.items(path + encoded)}
