// What reflexd has just said, with the cases that need a pathologist's look first.

import { patientLink } from "../case/patient.js";
import { address, list, may, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { actionButton } from "../lib/forms.js";
import { badge, buttons, card, heading, twoLines } from "../lib/layout.js";
import { caseLink } from "../lib/navigation.js";
import { table } from "../lib/table.js";

/** @import {WorklistRow} from "../lib/answers.js" */

/** @param {string[]} texts */
const lines = (texts) => texts.map((text) => h("div", "", text));

/** @param {WorklistRow} row */
function seenButton({ accession, laboratory, version, seen }) {
  /** @type {(label: string, verb: string, done: string) => HTMLElement | false} */
  const mark = (label, verb, done) => {
    const target = address("/api/cases/{accession}/{verb}", { accession, verb, laboratory });
    const submit = () => send("POST", target, { version });
    return may("edit-cases") && actionButton(label, { submit, done: `${accession} ${done}.` });
  };
  return seen
    ? buttons(badge("Seen", "good"), mark("Undo", "unseen", "is no longer marked as seen"))
    : mark("Mark as seen", "seen", "is marked as seen");
}

/** @type {import("../lib/table.js").Column<WorklistRow>[]} */
const COLUMNS = [
  ["Case", (row) => twoLines(caseLink(row), moment(row.issued_at)), "tight"],
  [
    "Patient",
    (row) => twoLines(patientLink(row, row.patient_id, row.patient), row.patient && row.patient_id),
  ],
  ["Specimen", (row) => lines(row.specimens)],
  ["Suggestion", (row) => [row.reasons.map((why) => h("div", "", h("b", "", why))), lines(row.suggestions)]],
  ["", seenButton, "actions"],
];

export async function worklistPage() {
  const [urgent, others] = await Promise.all([
    list("/api/worklist", { needs_look: "true", limit: 25 }),
    list("/api/worklist", { limit: 25 }),
  ]);
  return [
    heading("Worklist", "The latest report of each case, newest first"),
    card("Needs a look", null, table(COLUMNS, urgent, "Nothing needs a look.")),
    card("Other cases", null, table(COLUMNS, others, "No other case has arrived.")),
  ];
}
