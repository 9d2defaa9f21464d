// A pathologist's entries on one part of a case.

import { address, send } from "../lib/api.js";
import { dotted, moment } from "../lib/format.js";
import { ask } from "../lib/forms.js";
import { isNamed, matching } from "../lib/picker.js";
import { histologies, orAsTyped, sites, tumours } from "../lib/terms.js";
import { findingTypes, labelOf, REPAIR_PROTEINS, valueOf } from "./findings.js";

/** @import {Field} from "../lib/fields.js" */
/** @import {Source} from "../lib/picker.js" */
/** @import {Finding, Part, Report} from "../lib/types.js" */
/** @typedef {NonNullable<Part["diagnosis"]>} Diagnosis */

const REASON = { name: "reason", label: "Reason, for the audit trail" };

/** @type {Record<string, Source>} */
const TERMS = { SITE: sites, "PRIMARY-SITE": sites, HISTOLOGY: histologies };

const knownFindings = () => [...findingTypes.values()].map(({ code, label }) => ({ value: code, label }));

/**
 * The values are offered in the words that the page shows them in. A stain may also be scored, and a finding
 * with no list is a number, so those are taken as typed.
 * @type {(code: string) => Source}
 */
const valuesFor = (code) => (typed, others) => {
  if (TERMS[code]) return TERMS[code](typed, others);
  const usual = findingTypes.get(code)?.values ?? [];
  const options = usual
    .map((value) => valueOf({ code, value }))
    .map((word) => ({ value: word, label: word }));
  const isClosed = REPAIR_PROTEINS.includes(code) || (usual.length > 0 && !code.startsWith("IHC-"));
  return orAsTyped(matching(options, typed), isClosed ? "" : typed);
};

/** @type {(code: string) => Field} */
const valueField = (code) => ({
  name: "value",
  label: "Value",
  placeholder: TERMS[code] ? "Type a name or an ICD-O code" : "Choose or type",
  hint: TERMS[code] || REPAIR_PROTEINS.includes(code) ? "" : "A stain may be scored, as in “2+ in 40%”.",
  pick: (typed, others) =>
    valuesFor(code || (knownFindings().find(isNamed(others.code))?.value ?? ""))(typed, others),
});

/** @param {Diagnosis} diagnosis */
export const diagnosisText = ({ text, code }) => dotted(text, code);

/** @param {Diagnosis} diagnosis */
const replacing = (diagnosis) =>
  `This replaces “${diagnosisText(diagnosis)}”, which ${diagnosis.actor} recorded on ${moment(diagnosis.time)}.`;

/**
 * @param {Report} report Its version goes with every entry, which is refused if the case has moved on.
 * @param {Part} part
 */
export function editor({ accession, laboratory, test, version }, { part, diagnosis }) {
  const where = `${accession} ${part}`;
  /** @type {(operation: string, body: object) => Promise<Report>} */
  const post = (operation, body) =>
    send(
      "POST",
      address(`/api/cases/{accession}/${operation}`, { accession, laboratory, test: test ? "true" : "" }),
      { ...body, part, version },
    );

  return {
    /** @param {string} [code] */
    add(code = "") {
      /** @type {Field} */
      const which = {
        name: "code",
        label: "Finding",
        required: true,
        pick: (typed) => orAsTyped(matching(knownFindings(), typed), typed),
      };
      ask({
        title: `Add ${code ? labelOf(code) : "a finding"} to ${where}`,
        fields: [...(code ? [] : [which]), { ...valueField(code), required: true }, REASON],
        verb: "Save",
        submit: (values) => post("findings", { code, ...values }),
        done: `${where}: finding saved`,
      });
    },

    /**
     * @param {string} code
     * @param {Finding[]} findings More than one if they conflict.
     */
    amend(code, findings) {
      ask({
        title: `Amend ${labelOf(code)} in ${where}`,
        intro: `It is now: ${findings.map(valueOf).join(" or ")}`,
        fields: [
          { ...valueField(code), label: "New value" },
          { name: "remove", label: "Remove the finding instead", type: "checkbox" },
          { ...REASON, required: true },
        ],
        verb: "Save",
        submit: ({ remove, value, reason }) =>
          post(remove ? "findings/remove" : "findings", { code, value, reason }),
        done: `${where}: ${labelOf(code)} changed`,
      });
    },

    // Both fields start empty, so that half of the old diagnosis cannot stay behind in the new.
    diagnose() {
      ask({
        title: `Record the diagnosis of ${where}`,
        intro: diagnosis && replacing(diagnosis),
        fields: [
          {
            name: "code",
            label: "Tumour",
            pick: tumours,
            hint: "With one, the case counts in the agreement figures.",
          },
          {
            name: "text",
            label: "In your own words",
            hint: "If the tumour's name does not say it, or it is not listed.",
          },
        ],
        verb: "Save",
        submit: (values) => post("diagnosis", values),
        done: `${where}: diagnosis recorded`,
      });
    },

    removeDiagnosis() {
      ask({
        title: `Remove the diagnosis of ${where}`,
        intro: diagnosis && `It is now “${diagnosisText(diagnosis)}”. Earlier versions keep it.`,
        fields: [{ ...REASON, required: true }],
        verb: "Remove",
        submit: (values) => post("diagnosis/remove", values),
        done: `${where}: diagnosis removed`,
      });
    },

    /** @param {Diagnosis} earlier */
    restore(earlier) {
      ask({
        title: `Go back to “${diagnosisText(earlier)}” in ${where}`,
        intro: diagnosis && replacing(diagnosis),
        verb: "Go back",
        submit: () => post("diagnosis", { code: earlier.code, text: earlier.text }),
        done: `${where}: diagnosis restored`,
      });
    },
  };
}
