import { address, errorIn, may, request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { complainBeside, valuesOf } from "../lib/fields.js";
import { count } from "../lib/format.js";
import { button, form } from "../lib/forms.js";
import { badge, bullets, card, empty, heading, padded, twoLines } from "../lib/layout.js";
import { table } from "../lib/table.js";
import { laboratoryFields } from "../lib/terms.js";
import { FILE_FIELDS, noteInPageWords } from "../messages/file_fields.js";
import { caseLinks, outcomeBadge } from "../messages/outcome.js";
import { previewOf } from "../messages/preview.js";

/** @import {Uploaded} from "../lib/answers.js" */

/** @param {Uploaded} message */
function uploadBadge(message) {
  const { outcome, warnings, cases } = message;
  if (outcome === "accepted" && warnings.length > 0) return badge("Accepted, with warnings", "warn");
  if (outcome === "held" && cases.length > 0) return badge("Partly held", "warn");
  return outcome === "error" && cases.length > 0 ? badge("Partly read", "bad") : outcomeBadge(message);
}

/** @type {import("../lib/table.js").Column<Uploaded>[]} */
const COLUMNS = [
  ["Outcome", (row) => twoLines(uploadBadge(row), row.resend && "Seen before; nothing changed")],
  ["Cases stored", (row) => caseLinks(row.cases)],
  ["Notes", (row) => bullets([...row.problems, ...row.warnings].map(noteInPageWords))],
];

/**
 * @param {File} file
 * @param {Record<string, string>} options
 * @returns {Promise<Uploaded[]>} A file with faults in it is still answered message by message.
 */
async function upload(file, options) {
  const response = await request("POST", address("/api/messages", { ...options, filename: file.name }), file);
  const answer = await response.json();
  if (!answer.items) throw errorIn(answer, response.status);
  return answer.items;
}

/** @param {HTMLElement} result */
function pasteCard(result) {
  /** @param {Record<string, string>} values */
  const submit = async ({ pasted }) => {
    result.replaceChildren(empty("No preview of the pasted text."));
    result.replaceChildren(...(await previewOf(new File([pasted], "PASTED.txt"), { pasted: "true" })));
    result.scrollIntoView({ block: "start" });
  };
  /** @type {import("../lib/forms.js").Field[]} */
  const fields = [{ name: "pasted", label: "A report or an HL7 message", type: "textarea", required: true }];
  return card("Try some text", null, padded(form({ scope: "paste", fields, verb: "Read it", submit })));
}

export async function uploadPage() {
  const fields = [...FILE_FIELDS, ...(await laboratoryFields("The default"))];
  const result = h("div", { role: "status" }, empty("The outcome of each message appears here."));
  /** @type {(values: Record<string, string>, element: HTMLFormElement) => Promise<void>} */
  const submit = async (values, element) => {
    const file = /** @type {File} */ (new FormData(element).get("file"));
    result.replaceChildren(empty(`No outcome for ${file.name}.`));
    const messages = await upload(file, { ...values, file: "" });
    const cases = new Set(messages.flatMap((message) => message.cases.map(({ accession }) => accession)));
    result.replaceChildren(
      padded(h("b", "", `${file.name}: ${count(cases.size, "case")}`)),
      table(COLUMNS, messages, "The file holds no message."),
    );
    result.scrollIntoView({ block: "nearest" });
    const problems = messages.flatMap((message) => message.problems);
    // What was said about one file must not pass to the next, unless that is the same file, put right.
    if (!problems.some((error) => complainBeside(element, fields, errorIn({ error })))) element.reset();
  };
  const preview = async () => {
    if (!fileForm.reportValidity()) return;
    const file = /** @type {File} */ (new FormData(fileForm).get("file"));
    result.replaceChildren(empty(`No preview of ${file.name}.`));
    result.replaceChildren(...(await previewOf(file, { ...(await valuesOf(fileForm, fields)), file: "" })));
    result.scrollIntoView({ block: "start" });
  };
  const mayPreview = may("work-queue");
  const fileForm = form(
    { scope: "upload", fields, verb: "Upload", submit },
    mayPreview && button("Preview", preview),
  );
  return [
    heading("Upload", "An instrument's file or a sheet is stored and classified like any message"),
    h("div", "halves", card("File", null, padded(fileForm)), mayPreview && pasteCard(result)),
    card("Outcome", null, result),
  ];
}
