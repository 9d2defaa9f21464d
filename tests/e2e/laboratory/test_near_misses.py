"""Messages that hide a cancer, or a reason not to close. They and their answers are model-written."""

import json

import pytest
from harness import ROOT, reflexd

HISTORIES = [json.loads(line) for line in (ROOT / "tests/histories.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("history", HISTORIES, ids=lambda history: history["name"])
def test_a_person_gets_to_see_it(history, tmp_path):
    (tmp_path / "history.hl7").write_bytes(history["hl7"].encode())
    output = reflexd("classify", "--json", tmp_path / "history.hl7").stdout
    reports = [json.loads(line) for line in output.splitlines()]
    states = [part["triage"]["state"] for report in reports for part in report["parts"] if "triage" in part]
    is_listed = any("unsettled" in report for report in reports)
    assert is_listed or any(not state.startswith("closed") for state in states), states
