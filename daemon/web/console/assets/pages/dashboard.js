import { getAll, list } from "../lib/api.js";
import { bars, columns } from "../lib/charts.js";
import { h } from "../lib/dom.js";
import { exportButton, filtered } from "../lib/filters.js";
import { count, dateOf, day } from "../lib/format.js";
import { card, empty, heading, padded, tiles, twoLines } from "../lib/layout.js";
import { addressOf } from "../lib/navigation.js";
import { laboratoryFields } from "../lib/terms.js";
import { funnelCard } from "./funnel.js";

/** @import {Lists} from "../lib/answers.js" */
/** @import {Place, Query} from "../lib/types.js" */

const DAYS_SHOWN = 30;

/** @param {number | null} value */
const tenths = (value) => (value === null ? null : Math.round(10 * value) / 10);

/**
 * @param {number | null} value
 * @param {string} unit
 */
const figure = (value, unit) => (value === null ? null : `${String(tenths(value))}${unit}`);

/**
 * @template {"/api/audit/coverage" | "/api/audit/turnaround" | "/api/audit/corrections"} Route
 * @param {string} title
 * @param {Route} route
 * @param {Record<string, (row: Lists[Route]) => number | null>} series
 * @param {Query} scope
 */
async function chartCard(title, route, series, scope) {
  const groups = (await list(route, scope)).items.map((row) => ({
    label:
      scope.by === "week" || scope.by === "day" ? day(row.period).slice(0, -5) : day(row.period).slice(2),
    values: Object.values(series).map((valueOf) => tenths(valueOf(row))),
  }));
  return card(title, exportButton(route, scope, "CSV"), padded(columns(Object.keys(series), groups)));
}

/** @param {Query} scope */
const chartCards = (scope) =>
  Promise.all([
    chartCard(
      "Screening coverage",
      "/api/audit/coverage",
      { Screened: (row) => row.screened, "Not yet screened": (row) => row.unscreened },
      scope,
    ),
    chartCard(
      "Days from arrival to screening",
      "/api/audit/turnaround",
      { Median: (row) => row.days_to_screen_p50, "90th percentile": (row) => row.days_to_screen_p90 },
      scope,
    ),
    chartCard(
      "Corrections",
      "/api/audit/corrections",
      { "Cases reported": (row) => row.cases, Corrected: (row) => row.corrected_cases },
      scope,
    ),
  ]);

/**
 * @param {Lists["/api/audit/agreement"][]} classifiers
 * @param {Query} period
 */
function agreementCard(classifiers, period) {
  const rows = classifiers
    .filter((row) => row.compared)
    .map((row) => ({
      label: twoLines(row.classifier, `${row.agreed} of ${count(row.compared, "diagnosed part")}`),
      share: row.agreed / row.compared,
      text: `${Math.round((100 * row.agreed) / row.compared)}%`,
    }));
  return card(
    "First suggestion agrees with the diagnosis",
    exportButton("/api/audit/agreement", period, "CSV"),
    rows.length ? padded(bars(rows)) : empty("No diagnosis with a tumour code was recorded in this period."),
  );
}

/**
 * @param {Query} period
 * @param {string} by
 */
async function figures(period, by) {
  const [[coverage], [turnaround], [corrections], [traffic], agreement, charts, funnel] = await Promise.all([
    getAll("/api/audit/coverage", period),
    getAll("/api/audit/turnaround", period),
    getAll("/api/audit/corrections", period),
    getAll("/api/audit/traffic", period),
    getAll("/api/audit/agreement", period),
    chartCards({ ...period, by }),
    funnelCard(period, by),
  ]);
  return [
    tiles([
      {
        label: "Screened",
        value: figure(coverage.screened_percent, "%"),
        note: `${coverage.screened} of ${count(coverage.cancers, "cancer")}`,
        href: addressOf("audit", { view: "unscreened", ...period }),
      },
      {
        label: "Median to closure",
        value: figure(turnaround.days_to_close_p50, " days"),
        note: `${turnaround.open} still open`,
      },
      {
        label: "Corrected",
        value: figure(corrections.corrected_percent, "%"),
        note: `${corrections.corrected_cases} of ${count(corrections.cases, "case")}`,
      },
      {
        label: "Messages",
        value: traffic.received,
        note: `${count(traffic.errors, "error")}, ${traffic.held} held on arrival`,
      },
    ]),
    funnel,
    h("div", "halves", charts, agreementCard(agreement, period)),
  ];
}

/** @param {Place} place */
export async function dashboardPage({ query }) {
  const {
    from = dateOf(new Date(Date.now() - DAYS_SHOWN * 86_400_000)),
    to,
    by = "week",
    laboratory,
  } = query;
  const fields = [
    { name: "from", label: "From", type: "date", value: from },
    { name: "to", label: "To", type: "date" },
    {
      name: "by",
      label: "By",
      value: by,
      choices: { day: "Day", week: "Week", month: "Month", quarter: "Quarter" },
    },
    ...(await laboratoryFields("All")),
  ];
  const [filters, content] = await filtered(fields, query, () => figures({ from, to, laboratory }, by));
  return [
    heading("Dashboard", "Cancers count by collection date; open ones with their wait so far", filters),
    content,
  ];
}
