import json

from harness import ROOT, reflexd
from messages import OVARY, findings, header, oru, pid, stains


def waiting(daemon, accession):
    return [m["id"] for m in daemon.items("/api/messages?outcome=undecided") if accession in m["accessions"]]


def test_a_held_message_is_released_or_rejected_once(shared_daemon):
    daemon = shared_daemon
    daemon.send(
        oru("H1", stains(CK7=240)),
        oru("H1", stains(CK20=0), patient="TYPO"),
        oru("H1", stains(ER=0), sex="M"),
    )
    rejected, released = waiting(daemon, "H1")
    assert daemon.request("POST", f"/api/messages/{released}/release", {}).status == 422
    daemon.post(f"/api/messages/{released}/release", {"reason": "Number mistyped"})
    daemon.post(f"/api/messages/{rejected}/reject", {"reason": "Another patient"})
    assert daemon.request("POST", f"/api/messages/{rejected}/release", {"reason": "x"}).status == 409
    assert daemon.post("/api/cases/H1/replay")["items"][0]["changed"] is False
    report = daemon.get("/api/cases/H1")
    assert (set(findings(report)), report["patient"]["id"]) == ({"IHC-CK7", "IHC-CK20"}, "MH1")
    assert waiting(daemon, "H1") == []


def test_a_release_can_put_right_the_cases_patient(shared_daemon):
    shared_daemon.send(oru("H2", stains(CK7=240), patient="WRONG"), oru("H2", stains(CK20=0)))
    reflexd(
        "message",
        "release",
        *waiting(shared_daemon, "H2"),
        "Mislabelled",
        "--adopt-patient",
        *shared_daemon.remote_options,
    )
    shared_daemon.send(oru("H2", stains(ER=0)))
    assert shared_daemon.post("/api/cases/H2/replay")["items"][0]["changed"] is False
    assert len(findings(shared_daemon.get("/api/cases/H2"))) == 3


def test_a_merge_admits_the_survivors_results_and_can_be_undone(shared_daemon):
    daemon = shared_daemon
    merge = "\r".join([header("ADT^A40"), "EVN|A40", pid("KEPT"), "MRG|GONE^^^LAB^MR"])
    daemon.send(oru("M1", stains(CK7=240), patient="GONE"), merge, oru("M1", stains(CK20=0), patient="KEPT"))
    assert len(findings(daemon.get("/api/cases/M1"))) == 2
    assert [case["accession"] for case in daemon.items("/api/cases?patient=KEPT")] == ["M1"]
    (alias,) = daemon.items("/api/merges?patient=KEPT")
    daemon.post("/api/merges/undo", {"retired": alias["retired"]})
    assert set(findings(daemon.get("/api/cases/M1"))) == {"IHC-CK7"}
    assert len(waiting(daemon, "M1")) == 1


def test_an_unmapped_code_is_listed_and_a_replay_applies_its_mapping(start_daemon):
    daemon = start_daemon(config="")
    daemon.send(*(oru(f"U{n}", {"Z17^Cytokeratin 7 run 2^L": "positive", "IHC-CK20": 0}) for n in range(3)))
    (listed,) = daemon.items("/api/unmapped")
    assert (listed["code"], listed["messages"], listed["suggestion"], listed["mapped"]) == (
        "Z17",
        3,
        "IHC-CK7",
        False,
    )
    daemon.reconfigure('[senders."LIS".codes]\nZ17 = "IHC-CK7"\n')
    assert daemon.items("/api/unmapped")[0]["mapped"] is True
    assert "IHC-CK7" not in findings(daemon.get("/api/cases/U0"))
    assert [case["changed"] for case in daemon.post("/api/unmapped/replay", {"code": "Z17"})["items"]] == [
        True
    ] * 3
    assert findings(daemon.get("/api/cases/U0"))["IHC-CK7"] == "positive"
    assert {"settings.changed", "case.replayed"} <= {
        record["action"] for record in daemon.items("/api/audit")
    }


def test_replaying_any_example_changes_nothing(daemon):
    files = sorted(path for path in (ROOT / "examples").iterdir() if path.suffix in (".hl7", ".json", ".csv"))
    reflexd("send", *daemon.remote_options, *daemon.mllp_options, *files)
    replayed = [
        case
        for m in daemon.items("/api/messages")
        for case in daemon.post(f"/api/messages/{m['id']}/replay")["items"]
    ]
    assert len(replayed) >= len(files) and not any(case["changed"] for case in replayed)


def test_a_model_is_installed_previewed_and_activated_on_every_daemon(daemon, start_daemon, tmp_path):
    other = start_daemon(db=daemon.db, token=daemon.token)
    table, model, options = tmp_path / "cases.csv", tmp_path / "model", daemon.database_options
    rows = [
        f"{n},{'stomach' if n % 2 else 'ovary'},{(200 if n % 2 else 20) + n * 7 % 30},{100 + n * 13 % 50}"
        for n in range(40)
    ]
    table.write_text("\n".join(["id,origin,CEA,CK7", *rows]))
    reflexd("train", "discriminant", table, "--label", "origin", "--out", model)
    panel = OVARY | stains(GCDFP15=0, ER=0, CEA=220, CK7=120, CK20=90, CA125=0)
    daemon.send(oru("BEFORE", panel), oru("UNTOUCHED", stains(CD45="positive")))

    damaged = tmp_path / "damaged"
    damaged.write_bytes(model.read_bytes()[:-9])
    assert "damaged" in reflexd("model", "install", damaged, *options, status=1).stderr
    reflexd("model", "install", model, *options)
    digest = json.loads(reflexd("model", "show", model, "--json").stdout)["hash"]
    preview = reflexd("model", "activate", digest[:8], "--dry-run", *options).stdout
    assert "BEFORE" in preview and "UNTOUCHED" not in preview
    assert daemon.get("/api/models/ovary-discriminant")["hash"] != digest

    reflexd("model", "activate", digest[:8], *options)
    other.send(oru("AFTER", panel))
    before, after = (
        daemon.get(f"/api/cases/{a}")["parts"][0]["suggestions"]["ovary-discriminant"]
        for a in ("BEFORE", "AFTER")
    )
    assert (before["result"], after["result"], after["model"]["hash"]) == ("colorectal", "stomach", digest)
    daemon.stop()
    assert daemon.start().get("/api/models/ovary-discriminant")["hash"] == digest
    assert digest in daemon.items("/api/audit?action=model.activated")[0]["detail"]


def test_the_workbench_ranks_and_compares_without_storing_anything(shared_daemon):
    ranked = shared_daemon.post(
        "/api/ihc/differential", {"stains": {"CD117": "+", "DOG-1": "+", "S100": "-"}}
    )
    assert ranked["ranking"][0]["code"] == "GIST"
    table = shared_daemon.get("/api/ihc/comparison?tumours=GIST,LMS&stains=DOG1")
    assert [tumour["cells"][0]["grade"] for tumour in table["tumours"]][0] == "++"
