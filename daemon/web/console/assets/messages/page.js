import { list } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { filtered } from "../lib/filters.js";
import { count, dotted, moment } from "../lib/format.js";
import { badge, card, caution, heading, tabs, twoLines } from "../lib/layout.js";
import { addressOf, caseLink } from "../lib/navigation.js";
import { tableView } from "../lib/table.js";
import { noteInPageWords } from "./file_fields.js";
import { caseLinks, outcomeBadge } from "./outcome.js";
import { answerButtons, codeButtons, deadLetterButtons, messageButtons } from "./remedies.js";

/** @import {Delivery, Message} from "../lib/answers.js" */
/** @import {Column, View} from "../lib/table.js" */
/** @import {Place} from "../lib/types.js" */

const LATE_MS = 60_000;

/** @type {import("../lib/fields.js").Field[]} */
const FILTERS = [
  { name: "accession", label: "Accession" },
  { name: "patient", label: "Patient number" },
  { name: "sender", label: "Sender" },
  { name: "control_id", label: "Control id" },
  { name: "period", label: "Day", type: "date" },
];

/** @type {Column<Message>[]} */
const MESSAGE_COLUMNS = [
  ["Received", (row) => twoLines(moment(row.received_at), row.sender), "tight"],
  ["Message", (row) => twoLines(row.control_id, row.type), "tight"],
  [
    "Cases",
    ({ accessions, held, laboratory }) =>
      twoLines(
        caseLinks((held.length ? held : accessions).map((accession) => ({ accession, laboratory }))),
        held.length > 0 &&
          held.length < accessions.length &&
          `and ${accessions.length - held.length} not held`,
      ),
  ],
  [
    "Outcome",
    (row) =>
      twoLines(
        outcomeBadge(row),
        row.problems.map((note) => h("div", "", noteInPageWords(note))),
      ),
  ],
  ["", messageButtons, "actions"],
];

/** @type {Column<Delivery>[]} */
const DELIVERY_COLUMNS = [
  ["Case", (row) => twoLines(caseLink(row, { version: row.version }), `Version ${row.version}`)],
  ["Destination", "destination"],
  ["Queued", (row) => moment(row.queued_at)],
  ["Last error", (row) => twoLines(row.last_error, row.attempts > 0 && count(row.attempts, "refusal"))],
];

/** @type {(label: string, advice: string, outcome: string, filters?: string[]) => View} */
const messageView = (label, advice, outcome, filters) =>
  tableView({ label, advice, route: "/api/messages", query: { outcome }, filters, columns: MESSAGE_COLUMNS });

export const heldView = messageView(
  "Held",
  "These contradict their case's patient. Check in the LIS, then release or reject each.",
  "undecided",
);

/** @type {Record<string, View>} */
const VIEWS = {
  held: heldView,
  errors: messageView(
    "Errors",
    "Some or all of each could not be read. Change the settings and replay it, or have it sent again and resolve it.",
    "unresolved",
  ),
  refused: messageView(
    "Refused",
    "Nothing in these was used when they came. Their bytes are kept.",
    "refused",
  ),
  unmapped: tableView({
    label: "Unmapped codes",
    advice: "Mapping a code shows what would change, and then replays the messages that carried it.",
    route: "/api/unmapped",
    columns: [
      ["Code", (row) => twoLines(row.code, dotted(row.display, row.system))],
      ["Sender", "sender"],
      ["Messages", "messages", "number"],
      ["Last seen", (row) => moment(row.last_seen)],
      [
        "Mapping",
        (row) =>
          row.mapped ? badge("Mapped", "good") : row.suggestion ? `Perhaps ${row.suggestion}` : "None",
      ],
      ["", codeButtons, "actions"],
    ],
  }),
  answers: tableView({
    label: "Unmapped answers",
    advice: "Words that were given as a finding's value, and could not be read.",
    route: "/api/unmapped/answers",
    columns: [
      ["Answer", (row) => twoLines(row.answer, row.finding)],
      ["Sender", "sender"],
      ["Messages", "messages", "number"],
      ["Last seen", (row) => moment(row.last_seen)],
      ["Mapping", (row) => (row.mapped_to ? badge(`Mapped to ${row.mapped_to}`, "good") : "None")],
      ["", answerButtons, "actions"],
    ],
  }),
  waiting: tableView({
    label: "Waiting to go",
    advice: "Reports that a destination has not yet taken. reflexd keeps trying.",
    route: "/api/deliveries",
    query: { state: "pending" },
    columns: DELIVERY_COLUMNS,
  }),
  dead: tableView({
    label: "Dead letters",
    advice: "Reports that a destination would not take.",
    route: "/api/deliveries",
    query: { state: "dead" },
    columns: [...DELIVERY_COLUMNS, ["", deadLetterButtons, "actions"]],
  }),
  all: messageView(
    "All messages",
    "Every stored message, newest first.",
    "",
    FILTERS.map(({ name }) => name),
  ),
};

/** An empty list of held messages must not pass for a healthy interface. */
async function deliveryWarning() {
  const { items, next } = await list("/api/deliveries", { state: "pending" });
  const late = items.filter((each) => each.last_error || Date.now() - Date.parse(each.queued_at) > LATE_MS);
  if (!late.length && !next) return null;
  const destinations = [...new Set((next ? items : late).map(({ destination }) => destination))].join(
    " and ",
  );
  return caution(
    `Reports are not getting through to ${destinations}: ${next ? "more than " : ""}${items.length} waiting. `,
    h("a", { href: addressOf("messages", { view: "waiting" }) }, "See why."),
  );
}

/** @param {Place} place */
export async function messagesPage({ query: { view = "held", ...given } }) {
  const chosen = VIEWS[view] ?? VIEWS.held;
  const fields = FILTERS.filter(({ name }) => chosen.filters?.includes(name));
  const query = Object.fromEntries(fields.map(({ name }) => [name, given[name]]));
  const [rows, warning] = await Promise.all([
    filtered(fields, query, () =>
      chosen.draw(query, fields.length ? "No message matches." : "There are none."),
    ),
    deliveryWarning(),
  ]);
  return [
    heading(
      "Messages",
      chosen.advice,
      h("a", { class: "button", href: addressOf("upload") }, "Upload a file"),
    ),
    warning,
    card(null, null, tabs(VIEWS, view), rows),
  ];
}
