"""Many messages at once: frames that are not waited for, and imports of past reports."""

import re
import threading

from harness import frame, reflexd
from messages import COLON, INTACT, findings, oru, stains
from receivers import Lis

MSH2_LOST = INTACT | stains(MSH2="lost", MSH6="lost")
PAST_REPORT = """Example General Hospital
Accession: {accession}        MRN: 0012345
Collected: {day}

DIAGNOSIS
Sigmoid colon, {procedure}: Adenocarcinoma.
"""


def counts_in(summary):
    return [int(number) for number in re.findall(r"^ +(\d+)  ", summary, re.MULTILINE)]


def test_frames_that_are_not_waited_for_are_applied_and_answered_in_order(daemon):
    def version(n):
        results = stains(CK7="positive" if n % 2 else "negative")
        return oru(
            f"S{n % 7}", results, status="C", control_id=f"C{n}", sent=f"2026030112{n // 60:02}{n % 60:02}"
        )

    messages = [version(n) for n in range(700)]
    messages[300] += "NTE|1||" + "A long comment. " * 5000 + "\r"
    with daemon.mllp() as link:
        threading.Thread(target=link.socket.sendall, args=(b"".join(map(frame, messages)),)).start()
        answers = [link.receive() for _ in messages]
    assert [(ack.code, ack.control_id) for ack in answers] == [("AA", f"C{n}") for n in range(700)]
    for n in range(693, 700):
        report = daemon.get(f"/api/cases/S{n % 7}")
        assert report["version"] == 100
        assert findings(report)["IHC-CK7"] == ("positive" if n % 2 else "negative")
    assert reflexd("audit", "verify", *daemon.database_options).stdout


def test_an_import_counts_cancers_delivers_nothing_and_can_be_repeated(start_daemon, scratch):
    folder = scratch()
    (folder / "2022").mkdir()
    cancers = [oru("S1", COLON), oru("S2", COLON | INTACT), oru("S3", COLON | MSH2_LOST)]
    others = [oru(f"T{n}", stains(CK7="positive")) + "NTE|1||" + "x" * 900 + "\r" for n in range(2000)]
    (folder / "feed.hl7").write_text("".join(cancers + others), newline="")
    for accession, day, procedure in ("S22-1", "25/01/2022", "biopsy"), ("S22-2", "1 Mar 2022", "resection"):
        text = PAST_REPORT.format(accession=accession, day=day, procedure=procedure)
        (folder / "2022" / f"{procedure}.txt").write_text(text)

    assert counts_in(reflexd("import", "--dry-run", folder).stdout) == [4, 2, 1, 0]
    with Lis() as lis:
        daemon = start_daemon(config=lis.destination())
        first = reflexd("import", folder, *daemon.remote_options).stdout
        again = reflexd("import", folder, *daemon.remote_options).stdout
        assert daemon.items("/api/cases/S3/deliveries") == []
    assert counts_in(first) == counts_in(again) == [4, 2, 1, 0]
    assert "Read 2005 messages in 3 files, of which 0 had" in first and "of which 2005 had" in again
    assert daemon.items("/api/triage") == []
    assert [entry["accession"] for entry in daemon.items("/api/triage?status=look-back")] == [
        "S22-1",
        "S1",
        "S3",
    ]
    assert daemon.items("/api/audit/coverage?period=2022-Q1")[0]["cancers"] == 1

    daemon.post("/api/triage/S3/A/enrol")
    daemon.send(oru("S1", stains(CK20="positive")))
    assert {entry["accession"] for entry in daemon.items("/api/triage")} == {"S1", "S3"}


def test_an_import_names_each_problem_and_needs_an_administrator(daemon, scratch):
    folder = scratch()
    (folder / "a.txt").write_text(PAST_REPORT.format(accession="S22-1", day="03/04/2022", procedure="biopsy"))
    (folder / "b.hl7").write_text(oru("S2", COLON) + oru("S3", stains(CK7="purple")), newline="")
    done = reflexd("import", folder, *daemon.remote_options, status=1)
    assert (
        "a.txt: collected: '03/04/2022' could be either" in done.stderr and "b.hl7, message 2:" in done.stderr
    )
    assert counts_in(done.stdout)[0] == 2
    token = daemon.new_token("pathologist")
    assert daemon.request("POST", "/api/messages?import=true", oru("S4", COLON), token=token).status == 403


def test_a_past_report_with_no_time_of_its_own_outranks_nothing(daemon, scratch):
    daemon.send(oru("S1", COLON | MSH2_LOST))
    sheet = scratch() / "old.csv"
    sheet.write_text("Accession,MLH1,PMS2,MSH2,MSH6\nS1,intact,intact,intact,intact\n")
    reflexd("import", sheet, *daemon.remote_options)
    assert daemon.items("/api/triage")[0]["state"] in ("review", "needs-genetics")


def test_the_later_of_two_past_reports_stands_whatever_their_names(daemon, scratch):
    folder, heading = scratch(), PAST_REPORT.format(accession="S1", day="1 Mar 2013", procedure="biopsy")
    (folder / "a.txt").write_text(f"Reported: 20 Mar 2013\n{heading}MSH2 and MSH6 are lost.\n")
    (folder / "b.txt").write_text(f"Reported: 5 Mar 2013\n{heading}MLH1, PMS2, MSH2 and MSH6 are intact.\n")
    reflexd("import", folder, *daemon.remote_options)
    assert daemon.items("/api/triage?status=look-back")[0]["state"] == "needs-genetics"


def test_a_dry_run_counts_the_cancers_in_a_sheet(tmp_path):
    sheet = tmp_path / "past.csv"
    sheet.write_text("Accession,Patient ID,Site,Histology\nS22-7,P7,Sigmoid colon,Adenocarcinoma\n")
    assert counts_in(reflexd("import", "--dry-run", sheet).stdout) == [1, 1, 0, 0]
