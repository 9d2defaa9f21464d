import json
import socket
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor

from harness import ROOT, frame, reflexd, sql, wait_until
from messages import OVARY, findings, header, oru, pid, stains


def test_a_result_is_classified_stored_and_readable_byte_for_byte(shared_daemon):
    message = oru("S1", OVARY | stains(GCDFP15=0, ER=0, CEA=5, CK7=240), control_id="first")
    shared_daemon.send(message)
    report = shared_daemon.get("/api/cases/S1")
    assert report["parts"][0]["suggestions"]["ovary-tree"]["result"] == "ovarian"
    assert report["patient"]["age"] == 66
    (stored,) = shared_daemon.items("/api/messages?control_id=first")
    assert report["parts"][0]["findings"][0]["message"] == stored["id"]
    assert shared_daemon.request("GET", f"/api/messages/{stored['id']}/raw").text == message
    assert "not a diagnosis" in shared_daemon.request("GET", "/api/cases/S1?format=text").text


def test_every_version_is_kept_and_only_new_content_makes_one(shared_daemon):
    shared_daemon.send(oru("S2", stains(CK7=240)), oru("S2", stains(CK7=240)), oru("S2", stains(CK7=0), "C"))
    versions = shared_daemon.items("/api/cases/S2/versions?limit=1")
    assert [findings(version)["IHC-CK7"] for version in versions] == ["positive", "negative"]
    assert shared_daemon.get("/api/cases/S2/versions/1") == versions[0]
    assert shared_daemon.request("GET", "/api/cases/S2/versions/3").status == 404


def test_a_resend_is_accepted_and_audited_but_not_stored(shared_daemon):
    first = oru("S3", stains(CK7=240), control_id="again", sent="20260302120000")
    shared_daemon.send(first, first.replace("20260302120000", "20260303120000"))
    assert len(shared_daemon.items("/api/messages?control_id=again")) == 1
    actions = sql(shared_daemon.db, "SELECT action FROM audit WHERE accession = 'S3' ORDER BY at")
    assert actions.split() == ["message.accepted", "message.resent"]


def test_another_patients_result_is_held(shared_daemon):
    shared_daemon.send(oru("S4", stains(CK7=240)))
    for difference in ({"patient": "OTHER"}, {"sex": "M"}, {"born": "19610115"}):
        shared_daemon.send(oru("S4", stains(CK20=100), **difference))
    assert findings(shared_daemon.get("/api/cases/S4")) == {"IHC-CK7": "positive"}
    assert len(shared_daemon.items("/api/messages?accession=S4&outcome=held")) == 3


def test_test_messages_are_kept_apart(shared_daemon):
    shared_daemon.send(oru("S5", stains(CK7=240), mode="T"))
    assert shared_daemon.request("GET", "/api/cases/S5").status == 404
    assert shared_daemon.get("/api/cases/S5?test=true")["test"] is True


def test_one_unreadable_value_costs_only_itself(shared_daemon):
    with shared_daemon.mllp() as link:
        ack = link.send(oru("S6", stains(CK7="purple", CK20=100), control_id="partly"))
    assert (ack.code, ack.control_id) == ("AE", "partly")
    assert "OBX^1" in ack.text and "purple" in ack.text
    assert findings(shared_daemon.get("/api/cases/S6")) == {"IHC-CK20": "positive"}


def test_junk_is_kept_and_the_connection_stays_usable(shared_daemon):
    junk = b"not HL7 \x00\xff"
    with shared_daemon.mllp() as link:
        assert link.send(junk).code == "AR"
        assert link.send(b"MSH|^~\\&|\x00\xff|" + b"x" * 9000 + b"||||||" + b"y" * 9000).code in ("AE", "AR")
        assert link.send(oru("S7", stains(CK7=240))).code == "AA"
    refused = shared_daemon.items("/api/messages?outcome=refused")
    assert junk in [shared_daemon.request("GET", f"/api/messages/{m['id']}/raw").body for m in refused]


def test_pipelined_frames_are_answered_in_order(shared_daemon):
    with shared_daemon.mllp() as link:
        link.socket.sendall(
            b"\0\r\n".join(frame(oru("S8", stains(CK7=n + 11), control_id=f"p{n}")) for n in range(40))
        )
        assert [link.receive().control_id for _ in range(40)] == [f"p{n}" for n in range(40)]
    assert shared_daemon.get("/api/cases/S8")["version"] == 40


def test_racing_senders_and_daemons_lose_and_double_nothing(daemon, start_daemon):
    second = start_daemon(db=daemon.db, token=daemon.token)
    names = "CK7 CK20 CDX2 TTF1 PAX8 GATA3 ER WT1".split()
    sent = [oru(f"R{case}", {f"IHC-{name}": "positive"}) for case in range(15) for name in names]
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda job: job[0].send(job[1]), [(d, m) for m in sent for d in (daemon, second)]))
    for case in range(15):
        report = second.get(f"/api/cases/R{case}")
        assert report["version"] == len(findings(report)) == len(names)
    assert sql(daemon.db, "SELECT count(*) FROM messages") == str(len(sent))


def test_an_adt_update_corrects_the_patient_of_every_case(shared_daemon):
    shared_daemon.send(*(oru(accession, stains(CK7=240), patient="P9") for accession in ("S9", "S10")))
    shared_daemon.send("\r".join([header("ADT^A08"), "EVN|A08", pid("P9", born="19800115")]))
    assert [shared_daemon.get(f"/api/cases/{a}")["patient"]["age"] for a in ("S9", "S10")] == [46, 46]


def test_nothing_is_accepted_while_the_database_is_down(own_postgres, start_daemon):
    daemon = start_daemon(db=own_postgres.create("lab"))
    message = oru("D1", stains(CK7=240))
    with daemon.mllp() as link:
        own_postgres.crash()
        assert link.send(message).code == "AR"
        assert [daemon.request("GET", path).status for path in ("/healthz", "/readyz")] == [200, 503]
        own_postgres.start()
        assert link.send(message).code == "AA"
    assert daemon.get("/api/cases/D1")["version"] == 1


def test_a_message_that_breaks_the_engine_is_still_stored(daemon):
    daemon.send(oru("B1", stains(CK7=240)))
    sql(daemon.db, "UPDATE cases SET state_zst = 'damaged', revision = revision + 1")
    with daemon.mllp() as link:
        ack = link.send(oru("B1", stains(CK20=100), control_id="breaks"))
    assert ack.code == "AE" and "replay" in ack.text
    assert [m["outcome"] for m in daemon.items("/api/messages?control_id=breaks")] == ["error"]


def test_the_private_database_survives_a_restart_and_keeps_patients_out_of_logs(start_daemon):
    daemon = start_daemon(private=True)
    assert stat.S_IMODE((daemon.data / "admin.token").stat().st_mode) == 0o600
    with daemon.mllp() as link:
        link.send(oru("SECRET1", stains(CK7="purple", CK20=100)))
    second = reflexd("serve", "--data", daemon.data, status=1)
    assert "another reflexd" in second.stderr
    assert daemon.stop() == 0
    assert not (daemon.data / "postgres/data/postmaster.pid").exists()
    assert daemon.start().get("/api/cases/SECRET1")["version"] == 1
    logs = daemon.log.read_text() + (daemon.data / "postgres/log").read_text()
    assert not any(word in logs for word in ("SECRET1", "TESTPATIENT", "purple", daemon.token))


def test_sigterm_answers_what_is_in_flight(daemon):
    lock = "BEGIN; LOCK reflexd.messages; SELECT pg_sleep(1.5); COMMIT"
    with subprocess.Popen(
        ["psql", "-Xq", daemon.db, "-c", lock], stdout=subprocess.DEVNULL
    ), daemon.mllp() as link:
        waiting = (
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = '{}'"
        )
        wait_until(lambda: sql(daemon.db, waiting.format("PgSleep")) == "1", "the lock")
        link.socket.sendall(frame(oru("T1", stains(CK7=240))))
        wait_until(lambda: sql(daemon.db, waiting.format("relation")) == "1", "the blocked write")
        assert daemon.stop() == 0
        assert link.receive().code == "AA"
    assert sql(daemon.db, "SELECT accession FROM cases") == "T1"


def test_the_examples_give_the_same_findings_offline_and_through_the_daemon(daemon):
    files = sorted(path for path in (ROOT / "examples").iterdir() if path.suffix in (".hl7", ".json", ".csv"))
    reflexd("send", *daemon.remote_options, *daemon.mllp_options, *files)
    offline = [json.loads(line) for line in reflexd("classify", "--json", *files).stdout.splitlines()]
    assert len(offline) >= 8
    for report in offline:
        served = daemon.get(f"/api/cases/{report['accession']}?test={str(report.get('test', False)).lower()}")
        assert served["version"] == report["version"]
        assert [part["suggestions"] for part in served["parts"]] == [
            part["suggestions"] for part in report["parts"]
        ]


def test_http_that_is_not_http_gets_a_reason(shared_daemon):
    with socket.create_connection(("127.0.0.1", shared_daemon.http_port), timeout=10) as link:
        link.sendall(b"\x16\x03\x01 hello\r\n\r\n")
        assert link.recv(4096).startswith(b"HTTP/1.1 400")
    assert shared_daemon.request("GET", "/api/cases/%ff").status == 400
    assert shared_daemon.request("GET", "/api/messages?controlid=1").json()["where"] == "controlid"
    assert shared_daemon.request("GET", "/api/messages?after=00ff00ff00").status == 400
    assert shared_daemon.request("DELETE", "/api/cases/S1").status == 405


def test_a_resend_that_would_now_open_another_case_is_still_a_resend(start_daemon):
    daemon = start_daemon(config="")
    message = oru("S27-1-A", stains(CK7=240))
    daemon.send(message)
    daemon.reconfigure("[default_sender]\naccession_pattern = '^(S\\d+)'")
    daemon.send(message, oru("S28-1-A", stains(CK7=240)))
    assert [daemon.request("GET", f"/api/cases/{name}").status for name in ("S27", "S28")] == [404, 200]
