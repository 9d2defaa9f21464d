import { may, path } from "../lib/api.js";
import { bars } from "../lib/charts.js";
import { h } from "../lib/dom.js";
import { capitalised, dotted, percent, words } from "../lib/format.js";
import { badge, bullets, card, padded, twoLines } from "../lib/layout.js";
import { addressOf } from "../lib/navigation.js";
import { labelOf } from "./findings.js";

/** @import {Candidate, Content, Step, Suggestion} from "../lib/types.js" */

const CANDIDATES_SHOWN = 5;

/** @param {Candidate[]} ranking */
function rankingBars(ranking) {
  return bars(
    ranking.map((candidate) => {
      const reasons = dotted(
        candidate.for?.length && `For: ${candidate.for.join(" ")}`,
        candidate.against?.length && `Against: ${candidate.against.join(" ")}`,
      );
      const name = capitalised(candidate.name);
      return {
        label: twoLines(name, reasons),
        share: candidate.probability,
        text: percent(candidate.probability),
      };
    }),
  );
}

/** @param {Suggestion} suggestion */
function chart({ ranking, probability, probability_range: range, benign_percent: benign }) {
  if (ranking) {
    const rest = ranking.slice(CANDIDATES_SHOWN);
    return [
      rankingBars(ranking.slice(0, CANDIDATES_SHOWN)),
      rest.length > 0 && h("details", "", h("summary", "", `${rest.length} less likely`), rankingBars(rest)),
    ];
  }
  if (range)
    return bars([
      { label: "Possible range", share: range[0], upTo: range[1], text: range.map(percent).join(" to ") },
    ]);
  if (probability !== undefined)
    return bars([{ label: "Probability", share: probability, text: percent(probability) }]);
  return (
    benign !== undefined &&
    bars([{ label: "Nuclei that look benign", share: benign / 100, text: `${benign.toFixed(1)}%` }])
  );
}

/** @param {Step[]} steps */
function treePath(steps) {
  const lines = steps.map(({ question, observed, answer }) =>
    h(
      "li",
      answer === "yes" ? "taken" : "",
      h("span", "", `${question}?`),
      h("small", "", observed),
      h("b", "", words(answer)),
    ),
  );
  return h("ol", { class: "path", "aria-label": "Path through the tree" }, lines);
}

/** @param {Suggestion} suggestion */
function nextStains({ next_stains: stains, ranking }) {
  /** @param {string} code */
  const nameOf = (code) => ranking?.find((candidate) => candidate.code === code)?.name ?? code;
  if (!stains?.length) return null;
  const lines = stains.map(({ stain, if_positive, if_negative }) =>
    h(
      "li",
      "",
      h("b", "", stain),
      h("small", "", ` positive favours ${nameOf(if_positive)}; negative, ${nameOf(if_negative)}`),
    ),
  );
  return h("div", "", h("h3", "", "Most useful next stains"), h("ul", "bullets", lines));
}

/**
 * @param {Suggestion} suggestion
 * @param {(code: string) => Content} missingItem
 */
export function suggestionCard(suggestion, missingItem = (code) => badge(labelOf(code))) {
  const { status, summary, model, missing, path: steps, evidence, caveats } = suggestion;
  const reasons = evidence?.filter((line) => !steps?.some(({ question }) => line.startsWith(question))) ?? [];
  const stamp = dotted(model.source, model.basis, model.hash.slice(0, 8));
  return card(
    model.title,
    status !== "ok" &&
      badge(status === "failed-qc" ? "Failed QC" : words(status), status === "not-applicable" ? "" : "warn"),
    padded(
      h("p", "lead", summary),
      chart(suggestion),
      steps && treePath(steps),
      missing && h("div", "missing", h("h3", "", "Still needed"), missing.map(missingItem)),
      nextStains(suggestion),
      reasons.length > 0 && h("div", "", h("h3", "", "Why"), bullets(reasons)),
      caveats && h("div", "muted", h("h3", "", "Limits"), bullets(caveats)),
      h(
        "small",
        "",
        may("search-cases") ? h("a", { href: addressOf(path`models/${model.hash}`) }, stamp) : stamp,
      ),
    ),
  );
}
