// What reflexd makes of a file or of pasted text, with nothing stored.

import { address, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { badge, bullets, caution, padded, twoLines } from "../lib/layout.js";
import { table } from "../lib/table.js";
import { noteInPageWords } from "./file_fields.js";

/** @import {FilePreview, PreviewedCase} from "../lib/answers.js" */

/** @type {import("../lib/table.js").Column<PreviewedCase>[]} */
const COLUMNS = [
  ["Case", (row) => twoLines(row.accession, row.patient_id), "tight"],
  ["Read", (row) => bullets([...row.specimens, ...row.results]) ?? "Nothing"],
  [
    "By itself it gives",
    (row) => (row.held_for ? badge(`Held: ${row.held_for} differs`, "warn") : bullets(row.suggestions)),
  ],
];

/** @param {string[]} notes */
const inLineOrder = (notes) =>
  bullets(notes.map(noteInPageWords).sort(new Intl.Collator("en", { numeric: true }).compare));

/**
 * @param {File} file
 * @param {Record<string, string>} options
 */
export async function previewOf(file, options) {
  /** @type {FilePreview} */
  const { total, problems, warnings, cases } = await send(
    "POST",
    address("/api/messages/preview", { ...options, filename: file.name }),
    file,
  );
  const shown = cases.length < total ? `, of which the first ${cases.length} are shown` : "";
  return [
    padded(
      h("b", "", `${file.name} holds ${count(total, "case")}${shown}. Nothing has been stored.`),
      problems.length > 0 && caution(h("b", "", "These would not be used:"), inLineOrder(problems)),
      inLineOrder(warnings),
    ),
    table(
      COLUMNS,
      cases,
      problems.length > 0
        ? "The whole file would be refused. Put that right, and try it again."
        : "Nothing in it concerns a pathology case.",
    ),
    ...(cases[0]?.report ? [padded(h("pre", "", cases[0].report))] : []),
  ];
}
