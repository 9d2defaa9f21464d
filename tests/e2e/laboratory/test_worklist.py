"""A pathologist's worklist, and previews that store nothing."""

from messages import COLON, INTACT, oru, stains

LUNG_STAINS = stains(CK7="positive", CK20="negative", TTF1="positive", NapsinA="positive", CDX2="negative")


def accessions(daemon, query=""):
    return [row["accession"] for row in daemon.items("/api/worklist" + query)]


def test_a_doubted_diagnosis_needs_a_look_until_that_version_is_seen(daemon):
    daemon.send(oru("S1", COLON), oru("S2", {"SITE": "C22.0"} | LUNG_STAINS), oru("S3", COLON))
    assert accessions(daemon, "?limit=2") == ["S3", "S2", "S1"]
    version = daemon.post("/api/cases/S2/diagnosis", {"code": "COAD"})["version"]
    (doubted,) = daemon.items("/api/worklist?needs_look=true")
    assert doubted["reasons"] == ["The stains do not fit the diagnosis"]
    assert accessions(daemon) == ["S3", "S1"]

    assert daemon.request("POST", "/api/cases/S2/seen", {"version": version - 1}).status == 409
    daemon.post("/api/cases/S2/seen", {"version": version})
    assert [(row["accession"], row["seen"]) for row in daemon.items("/api/worklist")][0] == ("S2", True)
    daemon.post("/api/cases/S2/unseen", {"version": version})
    assert daemon.items("/api/worklist?needs_look=true") == [doubted]
    assert doubted["suggestions"][0].startswith("Immunohistochemical differential: ")

    daemon.post("/api/cases/S2/seen", {"version": version})
    daemon.send(oru("S2", stains(SATB2="negative")))
    assert accessions(daemon, "?needs_look=true") == ["S2"]


def test_a_preview_shows_each_row_and_stores_nothing(daemon):
    daemon.send(oru("S1", COLON, patient="P1"))
    sheet = "Accession,MRN,CK7,Colour\nS1,TYPO,positive,red\nS2,P2,negative,red\nS3,P3,purple,red\n"
    preview = daemon.post("/api/messages/preview?filename=a.csv", sheet)
    rows = {case["accession"]: (case["results"], case["held_for"]) for case in preview["cases"]}
    assert rows["S1"] == (["CK7 positive"], "the patient number") and rows["S2"] == (["CK7 negative"], "")
    assert "purple" in preview["problems"][0] and "Colour" in preview["warnings"][0]
    assert len(daemon.items("/api/messages")) == 1


def test_an_unreadable_age_costs_no_result(daemon):
    daemon.send(oru("S1", COLON | INTACT))
    sheet = "Accession,Age,Test,Result\nS1,6l,MSI,MSI-H\nS2,47,CK7,positive\n"
    preview = daemon.post("/api/messages/preview?filename=a.csv", sheet)
    assert [case["accession"] for case in preview["cases"]] == ["S1", "S2"]
    assert preview["problems"] == ["line 2, column 'Age': '6l' is not an age in years"]
    assert daemon.request("POST", "/api/messages?filename=a.csv", sheet).status == 422
    (reopened,) = daemon.items("/api/worklist?needs_look=true")
    assert (reopened["accession"], reopened["reasons"]) == ("S1", ["Screening waits for a review"])


def test_a_sheet_that_mixes_patients_closes_nothing_and_stays_among_the_errors(daemon):
    daemon.send(oru("S1", COLON | INTACT, patient="P1"))
    rows = ["S1,TYPO,,,lost,lost,intact,intact", "S2,P2,cecum,adenocarcinoma,intact,intact,intact,intact"]
    rows += ["S2,P3,cecum,adenocarcinoma,lost,lost,intact,intact"]
    sheet = "\n".join(["Accession,MRN,Site,Histology,MLH1,PMS2,MSH2,MSH6", *rows])
    assert daemon.request("POST", "/api/messages?filename=a.csv", sheet).status == 422
    held, mixed = [daemon.get(f"/api/cases/{name}")["parts"][0]["triage"] for name in ("S1", "S2")]
    assert (held["state"], held.get("confirmable"), held.get("unread")) == ("review", None, None)
    assert (mixed["state"], mixed.get("confirmable"), mixed.get("unread")) == ("review", True, None)
    assert mixed["reason"].endswith("were left out, among them an abnormal MLH1, PMS2")

    (message,) = daemon.items("/api/messages?outcome=unresolved")
    daemon.post(f"/api/messages/{message['id']}/reject", {"reason": "a typing error"})
    assert daemon.get("/api/cases/S1")["parts"][0]["triage"]["state"] == "closed-proficient"
    assert len(daemon.items("/api/messages?outcome=unresolved")) == 1
    daemon.post(f"/api/messages/{message['id']}/resolve", {"reason": "sent again"})
    assert daemon.items("/api/messages?outcome=unresolved") == []
    assert [case["accession"] for case in daemon.items("/api/cases?q=p2")] == ["S2"]


def test_a_common_name_is_found_page_by_page_like_a_rare_one(daemon):
    rows = [f"S{n:04},P{n},{'Rare' if n % 1000 == 7 else 'Example'},Ann,positive\n" for n in range(5100)]
    daemon.post("/api/messages?filename=a.csv", "Accession,MRN,Surname,First name,CK7\n" + "".join(rows))
    first = daemon.get("/api/cases?q=ann+exam&limit=5")
    found = [case["accession"] for page in (first, daemon.get(first["next"])) for case in page["items"]]
    assert found == [f"S{n:04}" for n in range(11) if n != 7]
    assert [case["accession"] for case in daemon.items("/api/cases?q=rare")] == [f"S{n}007" for n in range(6)]


def test_the_worklist_and_previews_in_a_browser(browser, daemon, scratch):
    daemon.send(oru("S1", COLON))
    browser.enter(daemon)
    browser.go("worklist", "Worklist")
    browser.see("Ascending colon")
    browser.click("Mark as seen")
    browser.click("Undo")
    browser.see("Mark as seen")

    browser.go("upload", "Upload")
    browser.type("A report or", "Cecum, biopsy: Adenocarcinoma. MSH2 and MSH6 are lost.")
    browser.click("Read it")
    browser.see("needs-genetics")
    sheet = scratch() / "sheet.csv"
    sheet.write_text("Accession,CK7\nS2,positive\n")
    browser.type("File", str(sheet))
    browser.click("Preview")
    browser.see("sheet.csv holds 1 case. Nothing has been stored.")
    assert len(daemon.items("/api/messages")) == 1
