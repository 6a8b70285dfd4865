import { diffArrays } from "diff";
import { maxBy } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import { capitalized, counted, someOf } from "../../base/wording.ts";
import { ORDER } from "../../compare/bridge/groups.ts";
import { type Bridge, type Change, type ComparedFinding, type Comparison, hasMoved } from "../../compare/comparison.ts";
import { asideOf, kindTitle, movementOf, placeOf, summaryOf } from "../../compare/describe.ts";
import { type Bar, barsOf } from "../../compare/waterfall.ts";
import { type Html, html } from "../html.ts";
import { reportPage, shown } from "../report-page.ts";

/** A browser lays out this many rows of a table at once. The JSON has them all. */
const MOST_ROWS = 2000;
const MOST_CELLS = 60;
/** A longer list starts folded. */
const SHORT_LIST = 25;
const FIRST_FINDINGS = 3;
const LONGEST_MARKED = 600;

const STYLE = html`<style>
.steps td{padding:.2rem .8rem .2rem 0;vertical-align:middle}.steps .figure{width:11%}.track{width:32%}.track div{height:.9rem;min-width:2px}
.total{background:#616161}.up{background:#0f6cbd}.down{background:#bc4b09}.unexplained{background:repeating-linear-gradient(45deg,#616161 0 2px,#fff 2px 5px);outline:1px solid #616161}
.start{background:linear-gradient(90deg,#fff,#616161 2rem)}.end{background:linear-gradient(270deg,#fff,#616161 2rem)}.track div,del,ins{print-color-adjust:exact}
.changes{table-layout:fixed}.changes th:first-child{width:34%}del,ins{text-decoration:none}del{background:#fdd8db}ins{background:#c9eac9}
summary{cursor:pointer}summary h2,summary h3{display:inline}details{margin:.8rem 0}td details{margin:0}small{font-size:.85rem}:target{background:#fff4ce}
</style>`;

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

/** A number or an address is one word. */
const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_.$]+|./gu) ?? [];

/** Both texts, with what differs marked. */
function marked({ kind, shown: texts, before, after }: Change): [Html, Html] {
  const [old, now] = [shown(texts.before), shown(texts.after)];
  const isText = typeof before === "string" && typeof after === "string" && old.length + now.length < LONGEST_MARKED;
  if (!isText || kind === "format" || kind === "hidden" || kind === "setting") return [html`${old}`, html`${now}`];
  const parts = diffArrays(wordsOf(old), wordsOf(now)).map((part) => ({ ...part, value: part.value.join("") }));
  return [
    html`${parts.map(({ added, removed, value }) => (removed ? html`<del>${value}</del>` : html`${!added && value}`))}`,
    html`${parts.map(({ added, removed, value }) => (added ? html`<ins>${value}</ins>` : html`${!removed && value}`))}`,
  ];
}

function barRow({ kind, label, shown: figure, start, end, cut, step }: Bar, changes: readonly Change[]): Html {
  const [index, another] = step?.changes ?? [];
  const change = index === undefined || another !== undefined ? undefined : changes[index];
  const [before, after] = change?.kind === "formula" || change?.kind === "hardcode" ? marked(change) : [];
  const places = step && shown(someOf(step.cells, 2));
  const where = index === undefined ? html`${places}` : html`<a href="#change-${index}">${places}</a>`;
  const words =
    kind === "total" ? html`<strong>${label}</strong>` : html`${shown(label)} <small class="quiet">${where}</small>`;
  return html`<tr><td>${words}${before && html`<br><small class="quiet"><code>${before}${change?.shown.result && shown(` (${change.shown.result})`)} → ${after}</code></small>`}</td><td class="figure">${kind === "total" ? html`<strong>${shown(figure)}</strong>` : shown(figure)}</td><td class="track"><div class="${kind} ${cut}" style="margin-left:${percent(start)};width:${percent(end - start)}"></div></td></tr>`;
}

function waterfall(bridge: Bridge, { changes }: Comparison): Html {
  const bars = barsOf(bridge);
  return html`${bars.length > 0 && html`<table class="steps">${bars.map((bar) => barRow(bar, changes))}</table>`}${bridge.reason && html`<p class="warning">Unexplained, since ${shown(bridge.reason)}.</p>`}`;
}

function outputsTable(bridges: readonly Bridge[]): Html {
  const row = (bridge: Bridge, index: number) => {
    const { label, output, steps, shown: figures, unexplained } = bridge;
    const largest = maxBy(steps, ({ delta }) => Math.abs(delta));
    const isMostlyUnknown = unexplained === null || Math.abs(unexplained) > Math.abs(largest?.delta ?? 0);
    const cause = isMostlyUnknown
      ? `Unexplained ${figures.unexplained}`
      : largest && `${largest.label} (${largest.shown})`;
    return html`<tr><td><a href="#output-${index}">${shown(label)}</a> <small class="quiet">${shown(output)}</small></td><td class="figure">${shown(figures.from)}</td><td class="figure">${shown(figures.to)}</td><td class="figure"><strong>${shown(figures.change) || "none"}</strong></td><td>${cause && shown(cause)}</td></tr>`;
  };
  return html`<table><tr><th>Output</th><th class="figure">Old</th><th class="figure">New</th><th class="figure">Change</th><th>Largest step</th></tr>${bridges.map(row)}</table>`;
}

const isTelling = (bridge: Bridge): boolean => hasMoved(bridge) || bridge.steps.length > 0;

const findingItem = ({ severity, cells, message }: ComparedFinding): Html =>
  html`<li><strong><span class="${severity}">${capitalized(severity)}</span> in ${shown(someOf(cells, 3) || "the workbook")}</strong> ${shown(message)}</li>`;

function folded<Item>(title: string, id: string, items: readonly Item[], draw: (items: readonly Item[]) => Html) {
  const rest = items.length - MOST_ROWS;
  return (
    items.length > 0 &&
    html`<details id="${id}" ${items.length <= SHORT_LIST && "open"}><summary><h2>${title} (${items.length.toLocaleString("en-US")})</h2></summary>${draw(items.slice(0, MOST_ROWS))}${rest > 0 && html`<p class="warning">${counted(rest, "more entry", "more entries")} did not fit. <code>crossfoot compare --json</code> lists them all.</p>`}</details>`
  );
}

function eachCell({ each }: Change): Html | undefined {
  if (!each) return undefined;
  const lines = each.map(({ new: place, before, after }) =>
    shown(`${place?.replace(/.*!/, "")}: ${before ?? "blank"} → ${after ?? "blank"}`),
  );
  return html`<details><summary><small>Each cell</small></summary><code>${someOf(lines, MOST_CELLS, "\n")}</code></details>`;
}

function changeRow([index, change]: readonly [number, Change]): Html {
  const [before, after] = marked(change);
  return html`<tr id="change-${index}"><td>${change.label && shown(change.label)} <span class="quiet">${shown(placeOf(change))}</span> <small class="quiet">${shown(asideOf(change))}</small></td><td><code>${before}</code></td><td><code>${after}</code>${eachCell(change)}</td></tr>`;
}

function details({ structure, changes, findings, notCompared }: Comparison): Html {
  const list = (items: readonly string[]) => html`<ul>${items.map((item) => html`<li>${shown(item)}</li>`)}</ul>`;
  const findingList = (items: readonly ComparedFinding[]) => html`<ul>${items.map(findingItem)}</ul>`;
  const table = (rows: readonly (readonly [number, Change])[]) =>
    html`<table class="changes"><tr><th>Where</th><th>Old</th><th>New</th></tr>${rows.map(changeRow)}</table>`;
  const kinds = [...groupBy(changes.entries(), ([, { kind }]) => kind)];
  return html`${folded("New findings", "added", findings.added, findingList)}
${folded("Findings that are gone", "removed", findings.removed, findingList)}
${folded(
  "Structure",
  "structure",
  structure.map(({ description }) => description),
  list,
)}
${kinds.map(([kind, rows]) => html`${folded(kindTitle(kind), kind, rows, table)}`)}
${folded("Not compared", "not-compared", notCompared, list)}`;
}

function effect(comparison: Comparison): Html | false {
  const moved = comparison.bridges.filter(isTelling);
  const still = comparison.bridges.filter((bridge) => !isTelling(bridge));
  const [first, ...others] = moved;
  const unchanged = still.map(({ label, shown: { to } }) => `${label} (${to})`).join("; ");
  return html`${moved.length > 0 && outputsTable(moved)}${unchanged && html`<p class="quiet">${first ? "Unchanged" : "No key output moved"}: ${shown(unchanged)}.</p>`}
${first && html`<h2 id="output-0">Why ${shown(first.label)} moved</h2>${waterfall(first, comparison)}`}
${others.map((bridge, index) => html`<details><summary><h3>${shown(bridge.label)}</h3> ${shown(movementOf(bridge))}</summary><div id="output-${index + 1}">${waterfall(bridge, comparison)}</div></details>`)}`;
}

/** One page for the model's owner. Its first screen says what changed, and what that did. */
export function comparisonPage(comparison: Comparison): string {
  const { old, new: now, unrelated, findings, notCompared, bridges } = comparison;
  const { added, removed } = findings;
  const places = someOf(
    added.flatMap(({ cells }) => cells[0] ?? []),
    FIRST_FINDINGS,
  );
  return reportPage(
    `Changes in ${shown(now)}`,
    html`${STYLE}<h1>Changes in ${shown(now)}</h1><p class="quiet">Since ${shown(old)}</p>
<p class="summary ${(unrelated || notCompared.length > 0) && "partial"}"><strong>${summaryOf(comparison)}</strong>
${added.length > 0 && html`The audit has <a href="#added">${counted(added.length, "new finding")}</a>${places && shown(` (${places})`)}.`}
${removed.length > 0 && html`<a href="#removed">${counted(removed.length, "finding")}</a> ${removed.length === 1 ? "is" : "are"} gone.`}
${notCompared.length > 0 && html`See <a href="#not-compared">what was not compared</a>.`}</p>
${effect(comparison)}${details(comparison)}
${bridges.length > 0 && html`<h2>How to read this</h2><p>Sheets, rows and columns were matched first, so a formula that only followed a move is not listed, and an old formula is shown as it would read at the new addresses. Each output starts and ends at the result that its file holds, and the steps between were calculated on a copy. ${ORDER} A bar that fades does not start at zero.</p>`}`,
  );
}
