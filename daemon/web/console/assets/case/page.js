import { get, getAll, may, Refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dotted, moment } from "../lib/format.js";
import { button } from "../lib/forms.js";
import { badge, buttons, card, caution, empty, heading, padded, twoLines } from "../lib/layout.js";
import { addressOf, caseAddress } from "../lib/navigation.js";
import { workbenchAddress } from "../workbench/page.js";
import { cancerCard, joinButton } from "./cancer.js";
import { versionList } from "./changes.js";
import { diagnosisText, editor } from "./editing.js";
import { confirmationsOf, entryCard, entryOf } from "./entry.js";
import { conflictLine, findingList, labelOf, loadFindingTypes } from "./findings.js";
import { askForDate, reportAsked } from "./past.js";
import { nameOf, patientFacts } from "./patient.js";
import { deliveryCard, historyCard, ordersCard } from "./record.js";
import { reportTextCard } from "./report_text.js";
import { suggestionCard } from "./suggestion.js";
import { mayWorkOn } from "./triage.js";
import { dismissButton, matterLines, REMEDIES } from "./unsettled.js";

/** @import {QueueEntry, TrailRecord} from "../lib/answers.js" */
/** @import {Finding, Part, Place, Report} from "../lib/types.js" */

const SEVERAL_MATCH = 412;

/**
 * @typedef {object} Shown
 * @property {Report} report
 * @property {Report[]} versions Oldest first.
 * @property {TrailRecord[]} history
 * @property {QueueEntry[]} entries As they are now; none beside an earlier version.
 * @property {boolean} editable
 * @property {boolean} queued Whether queue actions apply: it is the latest version, and no test case.
 * @property {HTMLElement | null} text
 */

/** @type {(history: TrailRecord[]) => (finding: Finding) => string | undefined} */
const authorIn = (history) => (finding) => {
  const entry = history.find(
    ({ action, message_id }) => action === "finding.entered" && message_id === finding.message,
  );
  return entry && `Entered by ${entry.actor}, ${moment(entry.at)}`;
};

/**
 * @param {Shown} shown
 * @param {Part} part
 * @param {ReturnType<typeof editor> | null} edit
 */
function findingsCard({ report, history }, part, edit) {
  const workbench = workbenchAddress(report, part);
  /** @type {(code: string, values: Finding[]) => HTMLElement | null} */
  const amend = (code, values) =>
    edit &&
    button("Amend", () => edit.amend(code, values), {
      class: "quiet",
      id: `amend-${part.part}-${code}`,
      "aria-label": `Amend ${labelOf(code)}`,
    });
  return card(
    "Findings",
    [
      workbench && h("a", { class: "button", href: workbench }, "Workbench"),
      edit && button("Add", () => edit.add(), { id: `add-${part.part}` }),
    ],
    part.conflicts?.map((conflict) => conflictLine(conflict, amend(conflict.code, conflict.values))),
    findingList(part.findings, (finding) => amend(finding.code, [finding]), authorIn(history)),
  );
}

/**
 * @param {Shown} shown
 * @param {Part} part
 * @param {ReturnType<typeof editor> | null} edit
 */
function diagnosisCard({ versions }, { part, diagnosis }, edit) {
  if (!diagnosis) {
    const record = edit && button("Record diagnosis", edit.diagnose, { id: `diagnose-${part}` });
    return card("Diagnosis", record, empty("None recorded."));
  }
  const earlier = versions
    .flatMap(({ parts }) => parts.find((each) => each.part === part)?.diagnosis ?? [])
    .reverse()
    .find((other) => diagnosisText(other) !== diagnosisText(diagnosis));
  return card(
    "Diagnosis",
    edit && [
      earlier && button("Undo", () => edit.restore(earlier), { id: `restore-${part}` }),
      button("Change", edit.diagnose, { id: `diagnose-${part}` }),
      button("Remove", edit.removeDiagnosis, { "aria-label": `Remove the diagnosis of part ${part}` }),
    ],
    padded(twoLines(diagnosisText(diagnosis), dotted(diagnosis.actor, moment(diagnosis.time)))),
  );
}

/**
 * @param {Shown} shown
 * @param {Part} part
 */
function partSection(shown, part) {
  const edit = shown.editable ? editor(shown.report, part) : null;
  const entry = entryOf(shown.entries, shown.report, part);
  const { report } = shown;
  const { triage } = part;
  /** @param {string} code */
  const missingItem = (code) =>
    edit && code !== "AGE"
      ? button(labelOf(code), () => edit.add(code), { class: "chip", title: "Add this finding" })
      : badge(labelOf(code));
  const suggestions = Object.values(part.suggestions).map((suggestion) =>
    suggestionCard(suggestion, missingItem),
  );
  const conclusions = [
    entryCard(report, part, entry, confirmationsOf(shown, part)),
    cancerCard({ report, part }, shown.history, entry !== undefined && mayWorkOn(entry)),
    ...suggestions,
    !triage && !suggestions.length && card(null, null, empty("No classifier applies to these findings.")),
  ];
  const evidence = [findingsCard(shown, part, edit), diagnosisCard(shown, part, edit)];
  // The text stands once: first beside a part that waits for someone to read it, and otherwise last.
  const reviewed = report.parts.find((each) => each.triage?.state === "review");
  if (shown.text && part === reviewed) evidence.unshift(shown.text);
  if (shown.text && !reviewed && part === report.parts[0]) evidence.push(shown.text);
  const doubts = Object.values(part.suggestions).filter(({ fits_diagnosis }) => fits_diagnosis === "no");
  return h(
    "section",
    "stack",
    h("h2", "part", `Part ${part.part}`),
    doubts.map(({ summary }) => caution(h("b", "", "Doubt about the diagnosis. "), summary)),
    h("div", "split", h("div", "stack", conclusions), h("div", "stack", evidence)),
  );
}

/** @param {Shown} shown */
function unsettledCard({ report, queued }) {
  const { unsettled, parts } = report;
  if (!unsettled) return null;
  const kinds = [...new Set(unsettled.map(({ kind }) => kind))];
  const joinable =
    may("work-queue") && kinds.includes("unmatched-result") ? parts.filter(({ triage }) => !triage) : [];
  return card(
    "Unsettled",
    null,
    padded(
      matterLines(unsettled),
      kinds.map((kind) => h("p", "muted", REMEDIES[kind])),
      queued &&
        buttons(
          joinable.map((part) => joinButton({ report, part })),
          dismissButton(report),
        ),
    ),
  );
}

/** @type {(place: Place) => import("../lib/live.js").Watch} */
export const watchCase = ({ subject: accession, query: { laboratory, test } }) => ({
  activity: () => get("/api/cases/{accession}/activity", { accession, laboratory, test }),
  onRequest: true,
});

/** @param {Place} place */
async function caseContent({ subject: accession, query }) {
  const { laboratory, test } = query;
  const [versions, history, deliveries, entries, orders, destinations] = await Promise.all([
    getAll("/api/cases/{accession}/versions", { accession, laboratory, test }),
    getAll("/api/cases/{accession}/history", { accession, laboratory, test }),
    test ? [] : getAll("/api/cases/{accession}/deliveries", { accession, laboratory }),
    test ? [] : getAll("/api/triage", { accession, laboratory, status: "all" }),
    getAll("/api/cases/{accession}/orders", { accession, laboratory, test }),
    !test && may("manage-messages") ? getAll("/api/destinations") : [],
    loadFindingTypes(),
  ]);
  versions.sort((a, b) => a.version - b.version);
  const latest = versions[versions.length - 1];
  const { report, note } = await reportAsked(versions, query);
  const pastNote =
    note && caution(note, " ", h("a", { href: caseAddress(latest) }, "Open the case as it is now."));
  if (!report) return [heading(accession, ""), pastNote];
  // What came with a later version had not happened yet.
  const next = versions.find(({ version }) => version > report.version);
  const shown = {
    report,
    versions: versions.filter(({ version }) => version <= report.version),
    history: history.filter(({ at }) => !next || Date.parse(at) < Date.parse(next.issued)),
    entries: note ? [] : entries,
    editable: !note && may("edit-cases"),
    queued: !note && !test,
    text: await reportTextCard(report, Boolean(note)),
  };

  return [
    heading(
      accession,
      dotted(
        test && "Test case",
        nameOf(report.patient),
        report.patient.id,
        `Version ${report.version} of ${latest.version}`,
        "Suggestions are not a diagnosis",
      ),
      may("read-audit") &&
        h("a", { class: "button", href: addressOf("audit", { accession }) }, "Audit trail"),
      button("On a past date", () => askForDate(latest, query.as_of), { id: "past" }),
      button("Print", () => print()),
    ),
    pastNote,
    card(null, null, padded(patientFacts(report))),
    report.flags?.map((flag) => caution(flag)),
    unsettledCard(shown),
    report.parts.length ? report.parts.map((part) => partSection(shown, part)) : shown.text,
    report.unassigned && card("Findings that name no part", null, findingList(report.unassigned)),
    h(
      "div",
      "split unprinted",
      card("What changed", null, versionList(shown.versions, latest)),
      h(
        "div",
        "stack",
        !note && [ordersCard(orders), deliveryCard(latest, deliveries, destinations)],
        historyCard(shown.history),
      ),
    ),
  ];
}

/** @param {Place} place */
export async function casePage(place) {
  try {
    return await caseContent(place);
  } catch (error) {
    if (!(error instanceof Refusal) || error.status !== SEVERAL_MATCH) throw error;
    const choose = h("a", { href: addressOf("cases", { q: place.subject }) }, "Choose the case.");
    return [heading(place.subject, ""), caution("Several laboratories have this accession. ", choose)];
  }
}
