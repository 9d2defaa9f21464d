"""A coordinator's and a pathologist's journeys through screening, without leaving the console."""

from harness import wait_until
from messages import COLON, INTACT, MLH1_LOST, findings, oru, stains
from receivers import Lis

BIOPSY = COLON | {"PROCEDURE": "biopsy"}
CANNED = "MSH6 looks odd towards the deep edge."


def screening(lab, accession):
    return lab.get(f"/api/cases/{accession}")["parts"][0].get("triage", {})


def narrative(accession, *lines):
    text = "\\.br\\".join(["Cecum, biopsy: Adenocarcinoma.", "MLH1, PMS2, MSH2 and MSH6 are intact.", *lines])
    return oru(accession, {"22637-3^Final diagnosis^LN": text}).replace("|ST|", "|FT|")


def test_a_patient_goes_from_biopsy_to_germline_result(browser, start_daemon):
    with Lis() as lis:
        daemon = start_daemon(config=lis.destination(more='takes = "orders"\norders.braf = "BRAF^BRAF^L"\n'))
        daemon.send(oru("BX", BIOPSY | MLH1_LOST, patient="P1"))
        browser.enter(daemon)
        browser.click("Order BX A")
        browser.answer("Order", {})
        lis.wait_for(1)
    assert lis.received[0]["OBR.F4.R1.C1"] == "BRAF"

    daemon.send(oru("BX", {"BRAF-V600E": "not detected", "MLH1-METHYLATION": "not detected"}, patient="P1"))
    browser.click("BX")
    browser.click("Refer BX A")
    browser.see("Referral letter", "dialog")
    letter = "return fetch(document.querySelector('dialog a').href).then((answer) => answer.text())"
    assert "TESTPATIENT" in browser.script(letter)
    browser.answer("Record", {"To whom": "Dr Example"})

    daemon.send(oru("BLOOD", {"GERMLINE": "positive"}, patient="P1"))
    browser.go("queue", "Queue")
    browser.click("Follow-up (1)")
    browser.click("Outcome BX A")
    browser.see("germline result says: Germline positive", "dialog")
    browser.answer("Record", {"Gene": "MLH1"})
    browser.see("Follow-up (0)")

    browser.go("cases?q=P1", "Cases")
    browser.click("TESTPATIENT, FICTITIOUS")
    browser.see("Germline positive (MLH1)")
    story = browser.text("main .card:last-child b").split("\n")
    assert [step for step in story if step in ("Order", "Refer", "Outcome")] == ["Order", "Refer", "Outcome"]
    browser.go("dashboard?from=2026-01-01", "Dashboard")
    browser.see("Colorectal\t1\t1\t1\t1\t1\t1\t1\t0")


def test_a_review_is_settled_beside_the_reports_words(browser, lab, sign_in):
    wrapped = CANNED.replace("odd ", "odd\\.br\\")
    lab.send(narrative("READ1", wrapped), narrative("READ2", CANNED), narrative("READ3", CANNED))
    sign_in("pathologist")
    browser.go("case/READ1", "READ1")
    assert "deep edge" in browser.text("blockquote.unread")
    assert "odd\ntowards" in browser.text(".report-text mark.unread")
    assert "Adenocarcinoma" in browser.text(".report-text mark.read")
    browser.click("Confirm READ1 A")
    browser.answer("Confirm", {})
    assert [screening(lab, each)["state"] for each in ("READ1", "READ2")] == ["closed-proficient", "review"]
    browser.see("Set aside: “MSH6 looks odd")
    browser.go("case/READ2", "READ2")
    browser.click("Mark as standard text")
    browser.see("every report from LIS^LAB", "dialog")
    browser.answer("Mark", {})
    assert screening(lab, "READ3")["state"] == "closed-proficient"


def test_a_proposed_result_is_compared_joined_and_unlinked(browser, lab, sign_in):
    lab.send(
        oru("TUMOUR", COLON | MLH1_LOST, patient="J1"),
        oru("STRAY", {"BRAF-V600E": "not detected"}, patient="J1"),
    )
    sign_in("triage")
    browser.go("case/TUMOUR", "TUMOUR")
    browser.click("Join STRAY A")
    browser.see("MLH1\tlost\t–", "dialog")
    assert "–\tnot detected" in browser.text("dialog") and "I have checked" not in browser.text("dialog")
    browser.answer("Join", {})
    browser.see("not detected · STRAY-A")
    assert screening(lab, "TUMOUR")["state"] == "needs-methylation"
    browser.click("Unlink STRAY A")
    browser.answer("Unlink", {})
    assert screening(lab, "TUMOUR")["state"] == "needs-braf"


def test_a_biopsy_is_split_from_its_resection_and_a_proposal_is_declined(browser, lab, sign_in):
    lab.send(oru("FIRST", BIOPSY | MLH1_LOST, patient="S1"), oru("SECOND", COLON, patient="S1"))
    lab.send(oru("LOOSE", {"BRAF-V600E": "detected"}, patient="S1"))
    sign_in("triage")
    for own, verb, other in (("FIRST", "Split", "SECOND"), ("FIRST", "Not the same", "LOOSE")):
        browser.go(f"case/{own}", own)
        browser.click(f"{verb} {other} A")
        browser.answer(verb, {})
    assert screening(lab, "SECOND")["state"] == "needs-screen"
    assert not screening(lab, "FIRST").keys() & {"parts", "proposed"}


def test_an_unsettled_case_is_on_the_days_list_until_it_is_dismissed(browser, daemon):
    daemon.send(oru("NOWHERE", {"HISTOLOGY": "8140/3"}))
    browser.enter(daemon)
    browser.see("Possible cancer")
    browser.click("Dismiss NOWHERE")
    browser.answer("Dismiss", {"Why": "A lung primary"})
    browser.see("Unsettled (0)")
    assert "A lung primary" in [row["detail"] for row in daemon.items("/api/cases/NOWHERE/history")]


def test_a_doubted_diagnosis_is_shown_and_removed(browser, lab, sign_in):
    panel = stains(CK7=300, CK20=0, CDX2=0, SATB2=0, TTF1=300, NAPSINA=300)
    lab.send(oru("DOUBT", {"SITE": "C22.0", "HISTOLOGY": "8140/6"} | panel))
    lab.post("/api/cases/DOUBT/diagnosis", {"code": "COADREAD"})
    sign_in("pathologist")
    browser.go("case/DOUBT", "DOUBT")
    browser.see("Doubt about the diagnosis. The stains do not fit", ".caution")
    browser.click("Remove the diagnosis of part A")
    browser.answer("Remove", {"Reason": "Another patient's"})
    browser.see("None recorded.")
    assert "Doubt about" not in browser.text("main")


def test_a_hold_is_decided_for_one_of_its_cases(browser, daemon):
    daemon.send(oru("H1", COLON), oru("H2", COLON))
    first, second = (oru(accession, {"MSI": "MSS"}, patient="STRANGER") for accession in ("H1", "H2"))
    with daemon.mllp() as link:
        link.send(first + second[second.index("OBR|") :])
    browser.enter(daemon)
    browser.click("Decide on them.")
    browser.click("Release")
    browser.see("Differs\tMH1 · LAB\tSTRANGER · LAB", "dialog")
    browser.see("MH2 · LAB", "dialog")
    browser.answer("Release", {"Cases": "Only H2", "Reason": "Checked in the LIS"})
    browser.click("Reject")
    browser.answer("Reject", {"Reason": "Another patient"})
    browser.see("There are none")
    assert ["MSI" in findings(daemon.get(f"/api/cases/{each}")) for each in ("H1", "H2")] == [False, True]


def test_an_error_is_resolved_and_a_report_is_sent_again(browser, start_daemon):
    with Lis() as lis:
        daemon = start_daemon(config=lis.destination())
        daemon.send(oru("AGAIN", COLON | INTACT))
        wait_until(lambda: daemon.items("/api/deliveries?state=delivered"), "the delivery")
        browser.enter(daemon)
        browser.go("case/AGAIN", "AGAIN")
        browser.click("Send again")
        browser.answer("Send", {})
        lis.wait_for(2)
    with daemon.mllp() as link:
        link.send(oru("BAD", COLON | {"MSI": "purple"}, sender="OTHER|LAB"))
    browser.go("messages?view=errors", "Messages")
    browser.click("Resolve")
    browser.answer("Resolve", {"Reason": "Sent again"})
    browser.see("There are none")
    for query, found in {"sender=OTHER": "BAD", "patient=MAGAIN": "AGAIN"}.items():
        browser.go(f"messages?view=all&{query}", "Messages")
        wait_until(lambda: browser.text(".accession") == found, query)
