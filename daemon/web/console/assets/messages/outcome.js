import { h } from "../lib/dom.js";
import { dotted, words } from "../lib/format.js";
import { badge } from "../lib/layout.js";
import { caseLink } from "../lib/navigation.js";

const CASES_SHOWN = 5;

/** @type {Record<string, "good" | "warn" | "bad">} */
const TONES = { accepted: "good", held: "warn", error: "bad", refused: "bad" };

/** @param {{outcome: string, decision?: string | null, resolved_at?: string | null}} message */
export const outcomeBadge = ({ outcome, decision, resolved_at }) =>
  badge(dotted(words(outcome), decision, resolved_at && "resolved"), resolved_at ? "" : TONES[outcome]);

/** @param {import("../lib/answers.js").CaseKey[]} cases */
export function caseLinks(cases) {
  const links = cases.map((key) => h("div", "", caseLink(key)));
  const rest = links.splice(CASES_SHOWN);
  return [links, rest.length > 0 && h("details", "", h("summary", "", `${rest.length} more`), rest)];
}
