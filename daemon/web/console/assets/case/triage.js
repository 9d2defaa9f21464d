// What a person can do to a queue entry, from the queue or from its case.

import { address, currentSession, get, may, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { day, dotted, OUTCOMES, outcomeText, TESTS } from "../lib/format.js";
import { actionButton, ask, button } from "../lib/forms.js";
import { badge, buttons, caution } from "../lib/layout.js";
import { caseAddress } from "../lib/navigation.js";

/** @import {Field} from "../lib/forms.js" */
/** @import {QueueEntry} from "../lib/answers.js" */
/** @import {Content} from "../lib/types.js" */
/** @typedef {{fields: Field[], intro?: Content, verb?: string}} Question */

/** @type {Record<string, string>} */
const USUAL_TESTS = {
  "needs-screen": "mmr-stains",
  "needs-braf": "braf",
  "needs-methylation": "methylation",
};

const GENES = ["MLH1", "MSH2", "MSH6", "PMS2", "EPCAM"];

/** @type {(label: string, required?: boolean) => Field} */
const note = (label, required = true) => ({ name: "note", label, type: "textarea", required });

/** @type {(label: string, required?: boolean) => () => Question} */
const noteAlone = (label, required) => () => ({ fields: [note(label, required)] });

/** @param {QueueEntry} entry A queue's row lacks what only some actions need. */
async function screeningOf({ accession, laboratory, part }) {
  const { parts } = await get("/api/cases/{accession}", { accession, laboratory });
  return parts.find((each) => each.part === part)?.triage;
}

/** @type {(entry: QueueEntry) => Promise<Question>} */
async function orderQuestion(entry) {
  const [{ tests }, screening] = await Promise.all([
    get("/api/orders/tests", { laboratory: entry.laboratory }),
    screeningOf(entry),
  ]);
  const intro = h("p", "", entry.next_action); // it names any earlier order
  const usual = USUAL_TESTS[entry.state];
  const offered = tests.filter((test) => !screening?.ordered?.includes(test));
  if (!offered.length) {
    const hint = "This records the order; place it in the LIS.";
    return {
      intro,
      fields: [{ name: "note", label: "Test ordered", value: TESTS[usual], required: true, hint }],
    };
  }
  const choices = {
    ...Object.fromEntries(offered.map((test) => [test, TESTS[test]])),
    "": "Another, which I place in the LIS myself",
  };
  return {
    intro,
    verb: "Order",
    fields: [
      {
        name: "test",
        label: "Test to ask the LIS for",
        choices,
        value: offered.includes(usual) ? usual : "",
      },
      { name: "note", label: "Note", hint: "For another test, say which." },
    ],
  };
}

/** @type {(entry: QueueEntry) => Promise<Question>} */
async function outcomeQuestion(entry) {
  const { offered_outcome: offered, outcome, gene } = (await screeningOf(entry)) ?? {};
  const choices = { "": "Choose", ...OUTCOMES };
  const named = Object.fromEntries([...GENES, ...(gene ? [gene] : [])].map((each) => [each, each]));
  const genes = { "": "None", ...named, other: "Another, named in the note" };
  return {
    intro: [
      offered && caution(`The patient's germline result says: ${outcomeText(offered, gene)}.`),
      outcome && caution(`This replaces: ${outcomeText(outcome, gene)}.`),
    ],
    fields: [
      { name: "outcome", label: "Outcome", choices, value: offered, required: true },
      {
        name: "gene",
        label: "Gene",
        choices: genes,
        value: offered && gene,
        hint: "If a variant was found.",
      },
      note("Note", false),
    ],
  };
}

/** @param {QueueEntry} entry */
export function letterLink({ accession, part, laboratory }) {
  const href = address("/api/triage/{accession}/{part}/letter", { accession, part, laboratory });
  return h("a", { class: "button", href, target: "_blank", rel: "noopener" }, "Referral letter");
}

/** @type {Record<string, {label: string, done: string, question?: (entry: QueueEntry) => Question | Promise<Question>}>} */
const ACTIONS = {
  claim: { label: "Claim", done: "claimed" },
  release: { label: "Release", done: "released" },
  enrol: { label: "Enrol", done: "moved into the queue" },
  order: { label: "Order", done: "order recorded", question: orderQuestion },
  confirm: {
    label: "Confirm",
    done: "results confirmed",
    question: () => ({
      intro: "You have looked into this, and it changes none of the results. The entry may close.",
      fields: [note("Note", false)],
      verb: "Confirm",
    }),
  },
  refer: {
    label: "Refer",
    done: "referred, and followed up until there is an outcome",
    question: (entry) => ({ intro: buttons(letterLink(entry)), fields: [note("To whom, and how")] }),
  },
  outcome: { label: "Outcome", done: "outcome recorded", question: outcomeQuestion },
  waive: { label: "Waive", done: "waived and closed", question: noteAlone("Why no more is needed") },
  comment: { label: "Comment", done: "comment recorded", question: noteAlone("Comment") },
  reopen: { label: "Reopen", done: "reopened", question: noteAlone("Why", false) },
};

/**
 * The state and the version that the person saw go with the action, so that a stale page cannot close an entry.
 * @param {{accession: string, part: string, laboratory: string, version: number, state?: string}} seen
 * @param {string} verb
 * @param {object} [values]
 */
export function act({ accession, part, laboratory, state, version }, verb, values) {
  const target = address("/api/triage/{accession}/{part}/{verb}", { accession, part, verb, laboratory });
  return send("POST", target, { ...values, state, version });
}

/**
 * @param {QueueEntry} entry
 * @param {string} verb
 */
export function entryButton(entry, verb, style = "") {
  const { label, question } = ACTIONS[verb];
  const { accession, part } = entry;
  /** @param {Record<string, string>} [values] */
  const submit = (values) => act(entry, verb, values);
  const done = `${accession} ${part}: ${ACTIONS[verb].done}`;
  // Claim and Release share an id, so the focus stays on the one that replaces the other.
  const attributes = {
    id: `${question ? verb : "hold"}-${accession}-${part}`,
    class: style,
    "aria-label": `${label} ${accession} ${part}`,
  };
  if (!question) return actionButton(label, { submit, done }, attributes);
  const open = async () => {
    const asked = await question(entry);
    const intro = h("div", "stack", h("p", "", dotted(entry.patient, entry.reason)), asked.intro);
    ask({ title: `${label}: ${accession} ${part}`, verb: "Record", ...asked, intro, submit, done });
  };
  return button(label, open, attributes);
}

/** @param {{claimed_by: string | null}} entry */
export const mayWorkOn = ({ claimed_by }) =>
  may("work-queue") && (!claimed_by || claimed_by === currentSession()?.name);

/**
 * @param {QueueEntry} entry
 * @param {boolean} all Otherwise only the likeliest.
 */
function verbsFor(entry, all) {
  const { closed_at, claimed_by, state, look_back, awaits_outcome } = entry;
  if (!mayWorkOn(entry)) return may("administer") ? ["release", "comment"] : ["comment"];
  const outcome = entry.deficient || entry.referred || entry.outcome ? ["outcome"] : [];
  if (closed_at) return all ? [...outcome, "comment", "reopen"] : [awaits_outcome ? "outcome" : "reopen"];
  const first = look_back ? "enrol" : claimed_by ? "release" : "claim";
  if (all) return [first, "order", "refer", ...outcome, "waive", "comment"];
  if (look_back) return [first, ...outcome];
  return state === "review" ? [first] : [first, state === "needs-genetics" ? "refer" : "order"];
}

/** @type {(entry: QueueEntry, all: boolean) => HTMLElement[]} */
export const entryButtons = (entry, all) =>
  may("work-queue") ? verbsFor(entry, all).map((verb) => entryButton(entry, verb)) : [];

/** @param {QueueEntry} entry A review is settled on the case, beside the report's words. */
export const rowButtons = (entry) =>
  buttons(
    entryButtons(entry, false),
    entry.state === "review" && h("a", { class: "button", href: caseAddress(entry) }, "Review"),
  );

/** @param {QueueEntry} entry */
export const isFinished = ({ closed_at, awaits_outcome }) => closed_at !== null && !awaits_outcome;

/** @param {QueueEntry} entry */
export function dueDate(entry) {
  if (isFinished(entry)) return h("div", "muted", `Closed ${day(entry.closed_at)}`);
  if (!entry.due_at) return h("div", "muted", "Not until enrolled");
  return h("div", "", h("div", "", day(entry.due_at)), entry.overdue && badge("Overdue", "bad"));
}

/** @param {{next_action?: string | null, awaits_outcome?: boolean}} entry */
export const nextStep = ({ next_action, awaits_outcome }) =>
  next_action || (awaits_outcome ? "Record the outcome of genetic testing" : "");
