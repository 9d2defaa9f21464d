import { h } from "../lib/dom.js";
import { dotted, moment, outcomeText, STATES } from "../lib/format.js";
import { bullets } from "../lib/layout.js";
import { caseAddress } from "../lib/navigation.js";
import { byCode, labelOf, valueOf, valuesOf } from "./findings.js";

/** @import {Report} from "../lib/types.js" */

const CHANGES_SHOWN = 12;

/**
 * Everything that a version says, by name. `exact` tells apart values that are shown alike.
 * @param {Report} report
 */
function statements({ patient, parts }) {
  /** @type {Map<string, {text: string, exact: string}>} */
  const said = new Map();
  /** @type {(name: string, text: string, exact?: string) => void} */
  const say = (name, text, exact = text) => void said.set(name, { text, exact });
  say(
    "Patient",
    dotted(patient.family_name, patient.given_name, patient.id, patient.sex, patient.birth_date),
  );
  for (const { part, findings, conflicts = [], suggestions, triage, diagnosis } of parts) {
    for (const [code, group] of byCode(findings))
      say(`${part}: ${labelOf(code)}`, valuesOf(group), group.map(valueOf).join());
    for (const { code, values } of conflicts)
      say(`${part}: ${labelOf(code)}`, `conflict (${valuesOf(values)})`);
    for (const { model, summary } of Object.values(suggestions)) say(`${part}: ${model.title}`, summary);
    if (triage) say(`${part}: Screening`, STATES[triage.state]);
    if (triage?.next_action) say(`${part}: Next action`, triage.next_action);
    if (triage?.outcome) say(`${part}: Outcome`, outcomeText(triage.outcome, triage.gene));
    if (diagnosis) say(`${part}: Diagnosis`, dotted(diagnosis.text, diagnosis.code));
  }
  return said;
}

/**
 * @param {Report} earlier
 * @param {Report} later
 */
function changesBetween(earlier, later) {
  const [before, after] = [statements(earlier), statements(later)];
  const changes = [...new Set([...after.keys(), ...before.keys()])].flatMap((name) => {
    const [was, is] = [before.get(name), after.get(name)];
    if (was?.exact === is?.exact) return [];
    if (was && is) return `${name}: ${was.text} → ${is.text}`;
    return is ? `${name}: ${is.text} (new)` : `${name} removed (was ${was?.text ?? ""})`;
  });
  if (!changes.length) return ["Only supporting detail changed."];
  const hidden = changes.length - CHANGES_SHOWN;
  return hidden > 0 ? [...changes.slice(0, CHANGES_SHOWN), `and ${hidden} more`] : changes;
}

/**
 * @param {Report[]} versions Oldest first.
 * @param {Report} latest
 */
export function versionList(versions, latest) {
  const lines = versions.map((report, i) => {
    const href = caseAddress(report, { version: report.version < latest.version ? report.version : "" });
    return h(
      "li",
      "",
      h("a", { href }, `Version ${report.version}`),
      h("small", "", ` ${moment(report.issued)}`),
      bullets(i ? changesBetween(versions[i - 1], report) : ["First report"]),
    );
  });
  return h("ol", "timeline", lines.reverse());
}
