// Deciding on a message that contradicts the patient of one case or of several.

import { PATIENT_LINES } from "../case/patient.js";
import { getAll, path, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dotted, moment } from "../lib/format.js";
import { ask } from "../lib/forms.js";
import { sideBySide } from "../lib/table.js";

/** @import {Message} from "../lib/answers.js" */
/** @import {Field} from "../lib/forms.js" */

export const REASON = { name: "reason", label: "Reason, for the audit trail", required: true };

/** @type {Field} */
const ADOPT = {
  name: "adopt_patient",
  label: "The message's patient is the right one: change the case's",
  type: "checkbox",
};

const DECISIONS = {
  Release: { effect: "Its results will count for the case.", fields: [REASON, ADOPT], done: "Released into" },
  Reject: {
    effect: "It stays on record, and its results are never used.",
    fields: [REASON],
    done: "Rejected for",
  },
};

/** @param {Message} message */
export const titleOf = ({ control_id, sender, received_at }) =>
  dotted(control_id, sender, moment(received_at));

/**
 * @param {Message} message
 * @param {keyof DECISIONS} verb
 * @param {HTMLElement} viewButton
 */
export async function offerDecision(message, verb, viewButton) {
  const { id, held } = message;
  const { effect, fields, done } = DECISIONS[verb];
  const comparisons = (await getAll("/api/messages/{id}/holds", { id })).map((hold) =>
    sideBySide(
      [`Case ${hold.accession}`, "The message"],
      [hold.case_patient, hold.message_patient],
      PATIENT_LINES,
    ),
  );
  const each = Object.fromEntries(held.map((accession) => [accession, `Only ${accession}`]));
  const which = { name: "accession", label: "Cases", choices: { "": `All ${held.length}`, ...each } };
  ask({
    title: `${verb} ${titleOf(message)}`,
    intro: h(
      "div",
      "stack",
      comparisons.length ? comparisons : message.problems.join(" "),
      `${effect} The decision cannot be undone.`,
      h("div", "", viewButton),
    ),
    fields: held.length > 1 ? [which, ...fields] : fields,
    verb,
    async submit(values) {
      const body = { ...values, adopt_patient: "adopt_patient" in values };
      await send("POST", path`/api/messages/${id}/${verb.toLowerCase()}`, body);
      return values.accession || held.join(", ");
    },
    done: (cases) => `${done} ${cases}`,
  });
}
