// The lists that a screening coordinator works from. The first holds all that needs doing today.

import { patientLink } from "../case/patient.js";
import { dueDate, nextStep, rowButtons } from "../case/triage.js";
import { dismissButton, matterLines } from "../case/unsettled.js";
import { getAll, list, may } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { exportButton, filtered } from "../lib/filters.js";
import { day, dotted, outcomeText, STATES, words } from "../lib/format.js";
import { card, caution, heading, stateBadge, tabs, tiles, twoLines } from "../lib/layout.js";
import { addressOf, caseLink } from "../lib/navigation.js";
import { table, tableView } from "../lib/table.js";
import { laboratoryFields } from "../lib/terms.js";
import { heldView } from "../messages/page.js";

/** @import {Lists, QueueEntry} from "../lib/answers.js" */
/** @import {Column, View} from "../lib/table.js" */
/** @import {Place} from "../lib/types.js" */

/** @type {Column<QueueEntry>[]} */
const COLUMNS = [
  [
    "Case",
    (entry) =>
      twoLines(
        [caseLink(entry), ` ${entry.part}`],
        [words(entry.cancer), entry.other_accessions.map((accession) => h("div", "", `with ${accession}`))],
      ),
    "tight",
  ],
  [
    "Patient",
    (entry) =>
      twoLines(
        patientLink(entry, entry.patient_id, entry.patient),
        dotted(entry.patient && entry.patient_id, entry.patient_age && `${entry.patient_age} y`),
      ),
  ],
  [
    "State",
    (entry) => twoLines(stateBadge(entry.state), entry.claimed_by && `With ${entry.claimed_by}`),
    "tight",
  ],
  [
    "Next action",
    (entry) =>
      twoLines(
        nextStep(entry) || (entry.outcome ? outcomeText(entry.outcome, entry.gene) : entry.reason),
        entry.look_back ? `Collected ${day(entry.collected_at)}` : !entry.closed_at && entry.rank_reason,
      ),
  ],
  ["Due", dueDate, "tight"],
  ["", rowButtons, "actions"],
];

/** @type {import("../lib/forms.js").Field[]} */
const FILTERS = [
  { name: "status", label: "Show", choices: { "": "Open", closed: "Closed", all: "Open and closed" } },
  { name: "state", label: "State", choices: { "": "Any", ...STATES } },
  {
    name: "cancer",
    label: "Cancer",
    choices: { "": "Any", colorectal: "Colorectal", endometrial: "Endometrial", other: "Other" },
  },
  { name: "claimed_by", label: "Claimed by", choices: { "": "Anyone", me: "Me", nobody: "Nobody" } },
  { name: "overdue", label: "Due", choices: { "": "Any time", true: "Overdue" } },
];

/** @type {(label: string, advice: string, filters: string[], status?: string) => View} */
const entryView = (label, advice, filters, status) =>
  tableView({ label, advice, filters, route: "/api/triage", query: { status }, columns: COLUMNS });

/** @type {Record<string, View>} */
const VIEWS = {
  open: entryView(
    "Open",
    "Mismatch-repair screening, most pressing first",
    FILTERS.map(({ name }) => name),
  ),
  unsettled: tableView({
    label: "Unsettled",
    advice: "Cases that may hold a cancer or a result which screening has not taken in",
    route: "/api/unsettled",
    columns: [
      ["Case", (row) => caseLink(row), "tight"],
      [
        "Patient",
        (row) => twoLines(patientLink(row, row.patient_id, row.patient), row.patient && row.patient_id),
      ],
      ["Why", (row) => matterLines(row.unsettled)],
      ["Since", (row) => day(row.since), "tight"],
      ["", dismissButton, "actions"],
    ],
  }),
  "follow-up": entryView(
    "Follow-up",
    "Every deficient or referred patient who has no outcome yet",
    ["state", "cancer", "overdue"],
    "follow-up",
  ),
  "look-back": entryView(
    "Look-back",
    "Cancers in past reports that never finished screening. Enrol one to bring it into the queue.",
    ["state", "cancer"],
    "look-back",
  ),
};

/** @param {Lists["/api/triage/totals"]} totals */
function countedViews({ open, unsettled, follow_up, look_back }) {
  const counts = Object.entries({ open, unsettled, "follow-up": follow_up, "look-back": look_back });
  return Object.fromEntries(counts.map(([view, n]) => [view, { label: `${VIEWS[view].label} (${n})` }]));
}

/**
 * Work that is due today though it is no open entry.
 * @param {Lists["/api/triage/totals"]} totals
 * @param {string} [laboratory]
 */
async function alsoDue(totals, laboratory) {
  const late = { status: "follow-up", state: "closed-referred", overdue: "true", laboratory };
  const referred = await list("/api/triage", late);
  return [
    referred.items.length > 0 &&
      card("Referred, and overdue for an outcome", null, table(COLUMNS, referred, "")),
    totals.unsettled > 0 &&
      card("Unsettled", null, await VIEWS.unsettled.draw({ laboratory }, "There are none.")),
  ];
}

/** A held message may carry the very result that an entry waits for. */
async function heldWarning() {
  if (!may("manage-messages")) return null;
  const { items } = await list("/api/messages", { outcome: "undecided", limit: 1 });
  const see = h("a", { href: addressOf("queue", { view: "held" }) }, "Decide on them.");
  return items.length > 0 && caution("Messages are held, and their results are not used. ", see);
}

/** @param {Place} place */
export async function queuePage({ query: { view = "open", laboratory, ...given } }) {
  /** @type {Record<string, View>} */
  const held = may("manage-messages") ? { held: heldView } : {};
  const chosen = VIEWS[view] ?? held[view] ?? VIEWS.open;
  const isFiltered = Object.keys(given).length > 0;
  const isToday = chosen === VIEWS.open && !isFiltered;
  const whenEmpty = isToday
    ? "Nothing is waiting. Colorectal and endometrial cancers appear here as their results arrive."
    : isFiltered
      ? "No entry matches these filters."
      : "There are none.";
  const fields = [
    ...FILTERS.filter(({ name }) => chosen.filters?.includes(name)),
    ...(await laboratoryFields("All")),
  ];
  const query = { ...given, laboratory, ...(chosen.query?.status && chosen.query) };
  const [entries, [totals]] = await Promise.all([
    filtered(fields, { ...given, laboratory }, () => chosen.draw(query, whenEmpty)),
    getAll("/api/triage/totals", { laboratory }),
  ]);
  /** @param {Record<string, string>} [filter] */
  const only = (filter) => addressOf("queue", { laboratory, ...filter });
  return [
    heading("Queue", chosen.advice, exportButton(chosen.route, { ...chosen.query, ...query })),
    isToday && (await heldWarning()),
    tiles([
      { label: "Overdue", value: totals.overdue, href: only({ overdue: "true" }) },
      { label: "Unclaimed", value: totals.unclaimed, href: only({ claimed_by: "nobody" }) },
      { label: "For review", value: totals.states.review ?? 0, href: only({ state: "review" }) },
      {
        label: "Need genetics",
        value: totals.states["needs-genetics"] ?? 0,
        href: only({ state: "needs-genetics" }),
      },
    ]),
    card(null, null, tabs({ ...countedViews(totals), ...held }, view, { laboratory }), entries),
    isToday && (await alsoDue(totals, laboratory)),
  ];
}
