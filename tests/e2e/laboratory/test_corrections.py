"""Results that replace, withdraw or outgrow what came before."""

import pytest
from messages import COLON, INTACT, findings, oru, stains


def put(kind, identity, **members):
    resource = {"resourceType": kind, "id": identity, **members}
    return {"resource": resource, "request": {"method": "PUT", "url": f"{kind}/{identity}"}}


def stain(accession, code, part="A", **members):
    return put(
        "Observation",
        accession,
        status="final",
        code={"coding": [{"system": "urn:reflexd:finding", "code": code}]},
        subject={"reference": f"Patient/{accession}"},
        specimen={"reference": f"Specimen/{accession}-{part}"},
        valueString="positive",
        **members,
    )


def transaction(*entries):
    return {"resourceType": "Bundle", "type": "transaction", "entry": list(entries)}


def state(daemon, accession):
    return daemon.get(f"/api/cases/{accession}")["parts"][0]["triage"]["state"]


@pytest.mark.parametrize("times", [{}, {"issued": "2026-03-02T10:00:00Z"}])
@pytest.mark.parametrize(
    "code, part, expected",
    [
        ("IHC-CK20", "A", [{"IHC-CK20": "positive"}, {}]),
        ("IHC-CK7", "B", [{}, {"IHC-CK7": "positive"}]),
        ("IHC-Cytokeratin 7", "A", [{"IHC-CK7": "positive"}, {}]),
    ],
)
def test_a_fhir_update_withdraws_what_the_observation_said_before(shared_daemon, times, code, part, expected):
    case = f"U{len(times)}{len(code)}"
    specimens = [
        put("Specimen", name, accessionIdentifier={"value": case}, identifier=[{"value": name}])
        for name in (f"{case}-A", f"{case}-B")
    ]
    for specimen in specimens:
        specimen["resource"]["subject"] = {"reference": f"Patient/{case}"}
    patient = put("Patient", case, identifier=[{"system": "urn:lab:mrn", "value": f"M{case}"}])
    shared_daemon.post("/fhir", transaction(patient, *specimens, stain(case, "IHC-CK7", **times)))

    update = stain(case, code, part, **times)["resource"]
    assert shared_daemon.request("PUT", f"/fhir/Observation/{case}", update).status == 200
    report = shared_daemon.get(f"/api/cases/{case}")
    assert [findings(report, "A"), findings(report, "B")] == expected


def test_a_message_that_withdraws_a_value_and_gives_another_corrects_it(shared_daemon):
    wrong = oru("D1", stains(CK7="positive"), status="W")
    correction = wrong.replace("SPM|", "OBX|2|ST|IHC-CK7^^99RFX||negative||||||F\rSPM|")
    shared_daemon.send(correction)
    assert findings(shared_daemon.get("/api/cases/D1")) == {"IHC-CK7": "negative"}


def test_a_new_abnormal_result_reopens_a_waiver_though_the_state_is_the_same(shared_daemon):
    shared_daemon.send(oru("W2", COLON | stains(MSH6="equivocal")))
    shared_daemon.post("/api/triage/W2/A/waive", {"note": "Poor fixation"})
    shared_daemon.send(oru("W2", stains(MSH6="equivocal", MSH2="intact")))
    assert state(shared_daemon, "W2") == "closed-waived"
    shared_daemon.send(oru("W2", stains(MLH1="lost")))
    assert state(shared_daemon, "W2") == "review"


def test_a_protein_corrected_to_no_result_reopens_the_entry(shared_daemon):
    shared_daemon.send(oru("R1", COLON | INTACT), oru("R1", stains(MSH2="Cannot be determined"), status="C"))
    assert state(shared_daemon, "R1") == "review"


def test_a_question_about_loss_is_read_with_its_answer(shared_daemon):
    shared_daemon.send(oru("Q1", {"1^MSH2 loss^L": "Yes", "2^Loss of MLH1 expression^L": "No"}))
    assert findings(shared_daemon.get("/api/cases/Q1")) == {"IHC-MSH2": "negative", "IHC-MLH1": "positive"}


def test_a_cancer_that_names_no_part_still_reaches_the_queue(shared_daemon):
    unplaced = oru("N1", COLON).split("SPM|")[0]
    shared_daemon.send(oru("N1", stains(CK7=0)), oru("N1", stains(CK7=200), part="B"), unplaced)
    assert state(shared_daemon, "N1") == "review"
    assert "SITE" not in findings(shared_daemon.get("/api/cases/N1"))


def test_an_upload_names_the_column_that_it_could_not_read(shared_daemon):
    (answer,) = shared_daemon.post("/api/messages?filename=a.csv", "Accession,CK7,CDXX\nT1,pos,neg\n")[
        "items"
    ]
    assert ["CDXX" in warning for warning in answer["warnings"]] == [True]
