// A part's place in screening, and all that keeps it from moving on.

import { address, getAll, may, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, dotted, moment, outcomeText, TESTS, words } from "../lib/format.js";
import { ask, button } from "../lib/forms.js";
import { buttons, card, caution, facts, padded, stateBadge, twoLines } from "../lib/layout.js";
import { joinButton } from "./cancer.js";
import { allFindings, isScreeningResult } from "./findings.js";
import { placesOf } from "./report_text.js";
import { dueDate, entryButton, entryButtons, isFinished, letterLink, mayWorkOn, nextStep } from "./triage.js";

/** @import {Page, QueueEntry, TrailRecord} from "../lib/answers.js" */
/** @import {Part, Report, Screening} from "../lib/types.js" */

/**
 * The queue has one row for a cancer, at the part that heads it. Actions go by the part that is on the screen.
 * @param {QueueEntry[]} rows
 * @param {Report} report
 * @param {Part} part
 */
export function entryOf(rows, { accession, version }, { part, triage }) {
  const head = triage?.same_cancer_as ?? { accession, part };
  const row = rows.find((each) => each.accession === head.accession && each.part === head.part);
  return row && triage && { ...row, accession, part, version, state: triage.state };
}

/** @type {(entry: QueueEntry, screening: Screening, text: string) => Promise<void>} */
async function offerMarking(entry, { parts = [entry] }, text) {
  const { laboratory } = entry;
  // The words may be in the report of any part of the cancer.
  const reports = await Promise.all(
    parts.map(({ accession }) => getAll("/api/cases/{accession}/text", { accession, laboratory })),
  );
  const holders = reports.map((each) => each.find((report) => placesOf(text, report.text).length));
  const { accession } = parts[holders.findIndex(Boolean)] ?? entry;
  const sender = holders.find(Boolean)?.sender ?? "this sender";
  ask({
    title: `Mark as standard text: ${accession}`,
    intro: h(
      "div",
      "stack",
      h("blockquote", "unread", text),
      `Screening will pass over these words in every report from ${sender}, and entries that wait only for them ` +
        "will close. Mark only what is printed whatever the patient. The Standard text page undoes it.",
    ),
    verb: "Mark",
    /** @returns {Promise<Page<{changed: boolean}> & {problem: string | null}>} */
    submit: () => send("POST", address("/api/standard-texts", { laboratory }), { accession, text }),
    done: ({ items, problem }) =>
      problem
        ? new Error(`Marked, but ${problem}`)
        : `Marked: ${count(items.filter(({ changed }) => changed).length, "case")} changed`,
  });
}

/** @param {Part} part Standard text may also have been taken for an unclear result. */
function doubtfulWords(part) {
  if (part.triage?.state !== "review") return [];
  const unclear = allFindings(part).filter(
    (finding) =>
      isScreeningResult(finding) && (finding.value === "equivocal" || finding.code.startsWith("MMR")),
  );
  return [...new Set([...(part.triage.unread ?? []), ...unclear.flatMap(({ quote }) => quote ?? [])])];
}

/** @type {(part: Part, screening: Screening, entry?: QueueEntry) => HTMLElement[]} */
const quotedWords = (part, screening, entry) =>
  doubtfulWords(part).map((text) =>
    h(
      "div",
      "stack",
      h("blockquote", "unread", text),
      entry &&
        may("edit-cases") &&
        buttons(button("Mark as standard text", () => offerMarking(entry, screening, text))),
    ),
  );

/**
 * Who set which words aside, since a closure that rests on that must show it, on paper too.
 * @param {{history: TrailRecord[], versions: Report[]}} shown
 * @param {Part} part
 */
export function confirmationsOf({ history, versions }, { part }) {
  return history
    .filter(
      ({ action, detail }) => action === "triage.confirm" && detail?.split(/[:;,]/)[0] === `part ${part}`,
    )
    .map(({ at, actor }) => {
      const seen = versions.filter(({ issued }) => Date.parse(issued) < Date.parse(at)).pop();
      const unread = seen?.parts.find((each) => each.part === part)?.triage?.unread ?? [];
      return twoLines(
        dotted(actor, moment(at)),
        unread.map((text) => h("div", "", `Set aside: “${text}”`)),
      );
    });
}

/**
 * @param {Report} report
 * @param {Part} part
 * @param {QueueEntry | undefined} entry None beside an earlier version, or for a test case.
 * @param {HTMLElement[]} confirmations
 */
export function entryCard(report, part, entry, confirmations) {
  const { triage: screening } = part;
  if (!screening) return null;
  const { state, outcome, offered_outcome: offered, gene, ordered } = screening;
  const next = nextStep(screening);
  return card(
    "Mismatch-repair screening",
    stateBadge(state),
    padded(
      next ? h("p", "lead", next) : null,
      offered &&
        caution(`A germline result has arrived: ${outcomeText(offered, gene)}. Record it as the outcome.`),
      screening.look_back && caution("Known only from past reports. Enrol it to bring it into the queue."),
      facts([
        ["Why", screening.reason],
        ["Confirmed by", confirmations.length && state.startsWith("closed") ? confirmations : null],
        ["Cancer", words(screening.cancer)],
        ["Ordered", ordered?.map((test) => TESTS[test]).join(", ")],
        ["Outcome", outcome && outcomeText(outcome, gene)],
        [entry && isFinished(entry) ? "Status" : "Due", entry && dueDate(entry)],
        ["Claimed by", entry?.claimed_by],
      ]),
      quotedWords(part, screening, entry),
      entry &&
        buttons(
          screening.confirmable && mayWorkOn(entry) && entryButton(entry, "confirm", "primary"),
          entryButtons(entry, true),
          mayWorkOn(entry) && joinButton({ report, part }),
          (state === "needs-genetics" || screening.referred) && letterLink(entry),
        ),
    ),
  );
}
