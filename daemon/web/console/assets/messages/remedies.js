// What an analyst can do about a message, a code or a delivery.

import { errorIn, path, request, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { actionButton, ask, button, show } from "../lib/forms.js";
import { buttons } from "../lib/layout.js";
import { offerDecision, REASON, titleOf } from "./holds.js";
import { mapAnswer, mapCode } from "./mapping.js";

/** @import {Delivery, Message, Page, UnmappedAnswer, UnmappedCode} from "../lib/answers.js" */

const CHARACTERS_SHOWN = 100_000;

/** @param {string} id */
async function showRaw(id) {
  const href = path`/api/messages/${id}/raw`;
  const response = await request("GET", href);
  if (!response.ok) throw errorIn(await response.json(), response.status);
  const text = await response.text();
  show("The message as it arrived", [
    h("pre", { tabindex: 0 }, text.slice(0, CHARACTERS_SHOWN).replace(/\r\n?/g, "\n")),
    h(
      "a",
      { href },
      text.length > CHARACTERS_SHOWN
        ? "This is its beginning; download all of it"
        : "Download the exact bytes",
    ),
  ]);
}

/**
 * @param {string} target
 * @param {object} body
 */
const replayButton = (target, body) =>
  actionButton("Replay", {
    /** @returns {Promise<Page<{changed: boolean}> & {problem?: string}>} */
    submit: () => send("POST", target, body),
    done({ items, problem }) {
      const changed = items.filter((done) => done.changed).length;
      if (problem)
        return new Error(`Read again: ${count(changed, "case")} changed, and a fault remains. ${problem}`);
      return changed
        ? `Read again: ${count(changed, "case")} changed`
        : new Error("Read again, but no case changed. It may have been replayed already.");
    },
  });

/** @param {Message} message */
function offerResolution(message) {
  ask({
    title: `Resolve ${titleOf(message)}`,
    intro: "It leaves the errors and stays on record. What could not be read stays unused.",
    fields: [REASON],
    verb: "Resolve",
    submit: (values) => send("POST", path`/api/messages/${message.id}/resolve`, values),
    done: "Message resolved",
  });
}

/** @param {Message} message */
export function messageButtons(message) {
  const view = () => showRaw(message.id);
  return buttons(
    button("View", view, { id: `view-${message.id}` }),
    message.held.length > 0 && [
      button("Release", () => offerDecision(message, "Release", button("View the message", view))),
      button("Reject", () => offerDecision(message, "Reject", button("View the message", view))),
    ],
    message.has_errors && [
      replayButton(path`/api/messages/${message.id}/replay`, {}),
      !message.resolved_at && button("Resolve", () => offerResolution(message)),
    ],
  );
}

/** @param {UnmappedCode} unmapped */
export const codeButtons = (unmapped) =>
  buttons(
    button("View", () => showRaw(unmapped.example)),
    unmapped.mapped
      ? replayButton("/api/unmapped/replay", { code: unmapped.code })
      : button("Map", () => mapCode(unmapped)),
  );

/** @param {UnmappedAnswer} unmapped */
export const answerButtons = (unmapped) =>
  buttons(
    button("View", () => showRaw(unmapped.example)),
    button(unmapped.mapped_to ? "Map again" : "Map", () => mapAnswer(unmapped)),
  );

/** @param {Delivery} letter */
export function deadLetterButtons({ id, accession, version, destination }) {
  /** @param {string} verb */
  const decide = (verb) => send("POST", path`/api/deliveries/${id}/${verb}`, {});
  const what = `${accession} version ${version}`;
  return buttons(
    actionButton("Resend", {
      submit: () => decide("resend"),
      done: `${what} is waiting to go to ${destination}`,
    }),
    button("Discard", () =>
      ask({
        title: `Discard ${what}`,
        intro: `It will never be sent to ${destination}.`,
        verb: "Discard",
        submit: () => decide("discard"),
        done: `${what} was discarded`,
      }),
    ),
  );
}
