import csv
import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import reflexd, sql
from messages import COLON, INTACT, MLH1_LOST, findings, oru, stains


def state(daemon, accession):
    return daemon.get(f"/api/cases/{accession}")["parts"][0]["triage"]["state"]


def queue(daemon, query=""):
    return [entry["accession"] for entry in daemon.items(f"/api/triage?limit=2&{query}")]


def test_a_case_goes_from_arrival_to_referral_and_each_step_is_in_the_audit(daemon):
    worker = daemon.new_token("triage", "fictitious-technologist")
    act = lambda verb, **body: daemon.post(f"/api/triage/W1/A/{verb}", body, token=worker)  # noqa: E731
    daemon.send(oru("W1", COLON), oru("W1", MLH1_LOST))
    act("claim")
    act("order", note="BRAF V600E", state="needs-braf")
    daemon.send(oru("W1", {"BRAF-V600E": "not detected"}))
    (entry,) = daemon.items("/api/triage")
    assert (entry["state"], entry["claimed_by"]) == ("needs-methylation", "fictitious-technologist")
    assert "methylation" in entry["next_action"]
    daemon.send(oru("W1", {"MLH1-METHYLATION": "not detected"}))
    assert act("refer", note="Letter sent")["parts"][0]["triage"]["state"] == "closed-referred"
    assert (queue(daemon), queue(daemon, "status=closed")) == ([], ["W1"])

    story = [(r["action"], r["actor"], r["detail"]) for r in daemon.items("/api/cases/W1/history?limit=3")]
    assert story == [
        ("message.accepted", "LIS^LAB", "part A is now needs-screen"),
        ("message.accepted", "LIS^LAB", "part A is now needs-braf"),
        ("triage.claim", "fictitious-technologist", "part A"),
        ("triage.order", "fictitious-technologist", "part A: BRAF V600E"),
        ("message.accepted", "LIS^LAB", "part A is now needs-methylation"),
        ("message.accepted", "LIS^LAB", "part A is now needs-genetics"),
        ("triage.refer", "fictitious-technologist", "part A: Letter sent; part A is now closed-referred"),
    ]
    trail = {(r["action"], r["actor"], r["detail"]) for r in daemon.items("/api/audit?accession=W1")}
    assert trail >= {*story, ("queue.listed", "admin", None)}
    reflexd("audit", "verify", *daemon.database_options)


def test_the_young_and_the_likely_come_first_until_another_is_overdue(daemon):
    likely = {"GRADE": "poor", "TIL-PER-HPF": 9, "MUCIN": "present", "CROHN-REACTION": "present"}
    daemon.send(oru("PLAIN", COLON), oru("LIKELY", COLON | likely), oru("YOUNG", COLON, born="19900115"))
    assert queue(daemon) == ["YOUNG", "LIKELY", "PLAIN"]
    assert "aged 36" in daemon.items("/api/triage")[0]["rank_reason"]
    earlier = "enrolled_at = enrolled_at - interval '15 days', ranked_at = ranked_at - interval '15 days'"
    sql(daemon.db, f"UPDATE triage SET {earlier} WHERE accession = 'PLAIN'")
    daemon.send(oru("PLAIN", {"MUCIN": "absent"}))
    assert (queue(daemon), queue(daemon, "overdue=true")) == (["PLAIN", "YOUNG", "LIKELY"], ["PLAIN"])
    (totals,) = daemon.items("/api/triage/totals")
    other_lists = {"unsettled": 0, "follow_up": 0, "look_back": 0}
    assert totals == {"open": 3, "overdue": 1, "unclaimed": 3, "states": {"needs-screen": 3}} | other_lists


def test_an_overdue_step_comes_first_however_young_its_entry(daemon):
    daemon.send(oru("OLDER", COLON), oru("LATE", COLON), oru("NEWEST", COLON))
    sql(daemon.db, "UPDATE triage SET step_at = now() - interval '15 days' WHERE accession = 'LATE'")
    assert queue(daemon, "limit=1") == ["LATE", "OLDER", "NEWEST"]


@pytest.mark.parametrize("verb", ["claim", "waive"])
def test_only_one_of_many_people_takes_or_closes_an_entry(shared_daemon, start_daemon, verb):
    other = start_daemon(db=shared_daemon.db, token=shared_daemon.token)
    shared_daemon.send(oru(verb, COLON))
    people = [
        (d, d.new_token("triage", f"{verb}{d.http_port}-{n}"))
        for n in range(4)
        for d in (shared_daemon, other)
    ]

    def attempt(person):
        return (
            person[0].request("POST", f"/api/triage/{verb}/A/{verb}", {"note": "why"}, token=person[1]).status
        )

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(attempt, people)) == [200] + [409] * 7


def test_a_waiver_needs_a_reason_and_gives_way_to_a_worse_result(shared_daemon):
    shared_daemon.send(oru("V1", COLON))
    assert shared_daemon.request("POST", "/api/triage/V1/A/waive", {}).status == 422
    shared_daemon.post("/api/triage/V1/A/waive", {"note": "Tested on the biopsy"})
    shared_daemon.send(oru("V1", INTACT | stains(MSH6="lost")))
    assert queue(shared_daemon, "accession=V1&state=needs-genetics") == ["V1"]


def test_an_administrator_can_release_an_absent_colleagues_claim(shared_daemon):
    shared_daemon.send(oru("V2", COLON))
    shared_daemon.post("/api/triage/V2/A/claim", token=shared_daemon.new_token("triage", "absent"))
    colleague = shared_daemon.new_token("triage", "present")
    assert shared_daemon.request("POST", "/api/triage/V2/A/release", {}, token=colleague).status == 409
    shared_daemon.post("/api/triage/V2/A/release")
    assert queue(shared_daemon, "accession=V2&claimed_by=nobody") == ["V2"]


def test_test_cases_and_cancers_corrected_away_are_not_in_the_queue(shared_daemon):
    shared_daemon.send(oru("V3", COLON, mode="T"), oru("V4", COLON), oru("V4", {"HISTOLOGY": "8211/0"}, "C"))
    assert not {"V3", "V4"} & set(queue(shared_daemon, "status=all"))


def test_a_linked_send_out_counts_and_so_do_its_later_corrections(shared_daemon):
    daemon, link = shared_daemon, {"send_out": "OUT1"}
    daemon.send(oru("V5", COLON | MLH1_LOST), oru("OUT1", {"BRAF-V600E": "detected"}))
    assert daemon.request("POST", "/api/triage/V5/A/link", link).json()["where"] == "same_patient"
    daemon.post("/api/triage/V5/A/link", link | {"same_patient": True})
    assert state(daemon, "V5") == "closed-sporadic"
    daemon.send(oru("OUT1", {"BRAF-V600E": "not detected"}, "C"))
    assert state(daemon, "V5") == "needs-methylation"
    assert daemon.post("/api/cases/V5/replay")["items"][0]["changed"] is False
    daemon.post("/api/triage/V5/A/unlink", link)
    assert state(daemon, "V5") == "needs-braf"

    daemon.send(oru("OUT2", {"BRAF-V600E": "detected"}, sex="M"))
    assert (
        daemon.request("POST", "/api/triage/V5/A/link", {"send_out": "OUT2", "same_patient": True}).status
        == 409
    )


def test_work_on_one_linked_case_is_not_recorded_as_work_on_the_other(shared_daemon):
    daemon, link = shared_daemon, {"send_out": "OUT3", "same_patient": True}

    def actions(accession):
        records = daemon.items(f"/api/audit?accession={accession}")
        return sorted(record["action"] for record in records if not record["action"].startswith("report."))

    daemon.send(oru("V9", COLON | MLH1_LOST), oru("OUT3", {"BRAF-V600E": "detected"}))
    daemon.post("/api/triage/V9/A/link", link)
    daemon.post("/api/cases/V9/diagnosis", {"text": "Adenocarcinoma"})
    daemon.post("/api/cases/OUT3/findings", {"code": "BRAF-V600E", "value": "not detected"})
    daemon.post("/api/triage/V9/A/unlink", link)
    daemon.post("/api/cases/OUT3/findings", {"code": "MSI", "value": "MSS"})
    both = ["message.accepted", "triage.link", "triage.unlink"]
    assert actions("V9") == sorted([*both, "diagnosis.recorded", "triage.mirrored"])
    assert actions("OUT3") == sorted([*both, "finding.entered", "finding.entered"])


def test_a_finding_that_is_not_there_cannot_be_removed(shared_daemon):
    shared_daemon.send(oru("V10", COLON))
    answer = shared_daemon.request("POST", "/api/cases/V10/findings/remove", {"code": "MUCIN"})
    assert (answer.status, answer.json()["error"]) == (404, "the case has no finding MUCIN to remove")


def test_a_case_is_found_by_its_accession_in_lower_case(shared_daemon):
    shared_daemon.send(oru("LOW1", COLON), oru("low2", COLON))
    assert [case["accession"] for case in shared_daemon.items("/api/cases?q=low&limit=1")] == ["LOW1", "low2"]


def test_a_pathologists_finding_narrows_the_range_at_once_and_survives_a_replay(shared_daemon):
    def score_range(report):
        return report["parts"][0]["suggestions"]["msi-histology"]["score_range"]

    shared_daemon.send(oru("V6", COLON | {"GRADE": "poor", "MUCIN": "absent"}, sent="20990101000000"))
    assert score_range(shared_daemon.get("/api/cases/V6")) == [2.0, 4.7]
    assert score_range(shared_daemon.post("/api/cases/V6/findings", {"code": "TIL-PER-HPF", "value": 0})) == [
        2.0,
        3.4,
    ]
    shared_daemon.post("/api/cases/V6/findings", {"code": "Histologic grade", "value": "moderate"})
    assert "MUCIN" not in findings(shared_daemon.post("/api/cases/V6/findings/remove", {"code": "MUCIN"}))
    assert shared_daemon.post("/api/cases/V6/replay")["items"][0]["changed"] is False
    assert findings(shared_daemon.get("/api/cases/V6"))["GRADE"] == "moderate"
    for wrong in (
        {"code": "GRADE", "value": "purple"},
        {"code": "Colour", "value": "red"},
        {"code": "GRADE"},
    ):
        assert shared_daemon.request("POST", "/api/cases/V6/findings", wrong).status == 422


def test_the_command_line_works_the_queue_and_exports_names_as_text(daemon):
    daemon.send(oru("X1", COLON, name='=HYPERLINK("x"),^A'))
    run = lambda *args, **more: reflexd(*args, *daemon.remote_options, **more)  # noqa: E731
    assert "needs-screen" in run("triage", "list").stdout
    (row,) = csv.DictReader(io.StringIO(run("triage", "list", "--format", "csv").stdout.lstrip("\ufeff")))
    assert row["patient"] == '\'=HYPERLINK("x"),, A'
    assert "Mucin" in run("case", "enter", "X1", "MUCIN", "present").stdout
    assert "Patient declined" in run("triage", "waive", "X1", "A", "Patient declined").stdout
    assert "closed" in run("triage", "claim", "X1", "A", status=1).stderr
