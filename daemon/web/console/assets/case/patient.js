import { path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { day, dotted, moment, words } from "../lib/format.js";
import { facts } from "../lib/layout.js";
import { addressOf } from "../lib/navigation.js";

/** @import {Content, Patient, Report} from "../lib/types.js" */

/** @param {Patient} patient */
export const nameOf = ({ family_name, given_name }) => [family_name, given_name].filter(Boolean).join(", ");

/** @type {import("../lib/table.js").Line<Patient>[]} */
export const PATIENT_LINES = [
  ["Patient", nameOf, true],
  ["Number", ({ id, authority }) => dotted(id, authority), true],
  ["Born", ({ birth_date }) => day(birth_date), true],
  ["Sex", ({ sex }) => (sex && sex !== "unknown" ? words(sex) : ""), true],
];

/**
 * A list does not say whose number it shows, so the page is found by way of one of the patient's cases.
 * @param {{accession: string, laboratory: string, test?: boolean}} key
 * @param {string | null | undefined} number
 * @param {Content} label
 */
export const patientLink = ({ accession, laboratory, test }, number, label) =>
  number && !test
    ? h("a", { href: addressOf(path`patient/${number}`, { accession, laboratory }) }, label || number)
    : label;

/** @param {Report} report */
export function patientFacts(report) {
  const { patient, collected, issued, laboratory } = report;
  return facts([
    ["Patient", patientLink(report, patient.id, nameOf(patient))],
    ["Number", patient.id],
    ["Born", day(patient.birth_date)],
    ["Sex", patient.sex && words(patient.sex)],
    ["Age at collection", patient.age],
    ["Collected", day(collected)],
    ["Last changed", moment(issued)],
    ["Laboratory", laboratory],
  ]);
}
