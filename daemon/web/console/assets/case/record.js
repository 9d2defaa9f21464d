// Where a case's reports and orders went, and what was done to it.

import { address, may, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, dotted, moment, STATES, TESTS, words } from "../lib/format.js";
import { ask, button } from "../lib/forms.js";
import { badge, card, empty, twoLines } from "../lib/layout.js";

/** @import {Delivery, Order, TrailRecord} from "../lib/answers.js" */
/** @import {Report} from "../lib/types.js" */

/** @param {Delivery[]} deliveries */
function deliveryList(deliveries) {
  if (!deliveries.length) return empty("Not sent to any destination.");
  const lines = deliveries.map(({ destination, version, state, attempts, last_error, delivered_at }) =>
    h(
      "li",
      "",
      twoLines(
        [
          `Version ${version} to ${destination} `,
          badge(words(state), state === "delivered" ? "good" : state === "dead" ? "bad" : ""),
        ],
        moment(delivered_at) || dotted(count(attempts, "attempt"), last_error),
      ),
    ),
  );
  return h("ol", "timeline", lines);
}

/** @type {(latest: Report, deliveries: Delivery[], destinations: {name: string}[]) => HTMLElement} */
export function deliveryCard({ accession, laboratory }, deliveries, destinations) {
  const choices = Object.fromEntries(destinations.map(({ name }) => [name, name]));
  const open = () =>
    ask({
      title: `Send ${accession} again`,
      intro: "Its latest version goes, whether or not the destination has had it.",
      fields: [{ name: "destination", label: "Destination", choices }],
      verb: "Send",
      submit: ({ destination }) =>
        send(
          "POST",
          address("/api/cases/{accession}/deliveries/{destination}", { accession, laboratory, destination }),
          {},
        ),
      done: `${accession} is waiting to go`,
    });
  const again =
    may("manage-messages") && destinations.length > 0 && button("Send again", open, { id: "send-again" });
  return card("Delivery", again, deliveryList(deliveries));
}

/** @param {Order[]} orders */
export function ordersCard(orders) {
  const lines = orders.map(({ number, part, test, destination, state, placed_at }) =>
    h(
      "li",
      "",
      twoLines(
        [`${TESTS[test]} on part ${part} `, badge(words(state))],
        dotted(number, destination, moment(placed_at)),
      ),
    ),
  );
  return lines.length > 0 && card("Orders", null, h("ol", "timeline", lines));
}

/** @param {TrailRecord["detail"]} detail */
const withStateNames = (detail) => detail?.replace(/\b[a-z]+-[a-z]+\b/g, (code) => STATES[code] ?? code);

/** @param {TrailRecord[]} records Oldest first. */
export function historyCard(records) {
  const lines = records.map(({ at, action, actor, detail }) =>
    h(
      "li",
      "",
      twoLines(dotted(words(action.replace(".", ": ")), withStateNames(detail)), dotted(actor, moment(at))),
    ),
  );
  return card("History", null, h("ol", "timeline", lines.reverse()));
}
