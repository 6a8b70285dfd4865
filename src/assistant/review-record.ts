import { attributed } from "../agent/attribution.ts";
import type { Change } from "../agent/change.ts";
import { costOf, describeCost } from "../agent/cost.ts";
import {
  type CardEntry,
  type Concern,
  type Entry,
  entriesOf,
  type RoundEntry,
  VERDICT_NAMES,
  type Verdict,
} from "../agent/entries.ts";
import { describeConcern, otherPoints } from "../agent/review.ts";
import { describeSend } from "../agent/send-wording.ts";
import { describeOrigin } from "../analysis/ties/wording.ts";
import { counted } from "../base/wording.ts";
import type { TieList } from "../checks/ties/listing.ts";
import { formatArea } from "../formula/address.ts";
import { type Html, html } from "./html.ts";

const STYLE = html`<style>
body{font:14px/1.5 "Segoe UI",system-ui,sans-serif;color:#242424;max-width:60rem;margin:2rem auto;padding:0 1rem}
h1{font-size:1.5rem;margin:0}h2{font-size:1.15rem;margin-top:2rem;border-bottom:1px solid #d1d1d1}h3,h4{font-size:1rem;margin:1rem 0 .25rem}
table{border-collapse:collapse;width:100%}th,td{text-align:left;vertical-align:top;padding:.2rem .5rem;border-bottom:1px solid #e6e6e6;overflow-wrap:anywhere}
.ties td{overflow-wrap:break-word}.ties td:nth-child(3){text-align:right}code{overflow-wrap:anywhere}
img{max-width:100%;border:1px solid #d1d1d1}figure{margin:1rem 0}ul{margin:.25rem 0}.text{white-space:pre-wrap}.quiet,figcaption{color:#616161}
.verdict{padding:.6rem 1rem;border-left:4px solid #616161;background:#f5f5f5}.verified{border-color:#107c41}.needs-judgment{border-color:#bc4b09}.problems-remain{border-color:#b10e1c}
</style>`;

const moment = (at: number): string => `${new Date(at).toISOString().slice(0, 16).replace("T", " ")} UTC`;

const list = (heading: string, items: readonly string[]): Html | false =>
  items.length > 0 && html`<h4>${heading}</h4><ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;

const concerns = (heading: string, items: readonly Concern[]) => list(heading, items.map(describeConcern));

const SINCE = { applied: undefined, undone: "Undone since", lost: "No longer in the workbook" };

function decision({ status, approval, detail }: CardEntry, state: Change["state"] = "applied"): string {
  const by =
    approval &&
    `${approval.by === "user" ? "Approved by the user" : "Approved under Approve all"} at ${moment(approval.at)}`;
  return [by, status === "applied" ? undefined : `Not applied (${status})`, detail, SINCE[state]]
    .filter(Boolean)
    .join(". ");
}

function change(card: CardEntry, state: Change["state"] | undefined): Html {
  const { title, rows, cellsNotShown, actions, replacedFormulas } = card.preview;
  const outputs = card.effect?.state === "ready" ? card.effect.outputs : [];
  const cells = rows.map(
    (row) =>
      html`<tr><td>${row.cells}</td><td>${row.label}</td><td><code>${row.before}</code></td><td><code>${row.after}</code></td></tr>`,
  );
  return html`<h3>${title}</h3><p class="quiet">Proposed by ${card.proposer}. ${decision(card, state)}</p>
${rows.length > 0 && html`<table><tr><th>Cells</th><th>Label</th><th>Before</th><th>After</th></tr>${cells}</table>`}
${cellsNotShown > 0 && html`<p>${cellsNotShown} more cells are not listed.</p>`}
${list("Formulas replaced by typed values", replacedFormulas)}
${list(
  "Other changes",
  actions.map(({ text, cells: place }) => (place ? `${place}: ${text}` : text)),
)}
${list(
  "Predicted effect",
  outputs.map(({ label, cell, before, after }) => `${label} (${cell}): ${before} → ${after ?? "cannot predict"}`),
)}
${list("Notes", [...card.warnings, ...(card.cautions ?? []), ...card.notes])}`;
}

function round({ round: number, pictures, review, problems }: RoundEntry): Html {
  const figures = pictures.map(
    ({ png, area }) =>
      html`<figure><img alt="${formatArea(area)}" src="data:image/png;base64,${png}"><figcaption>${formatArea(area)}</figcaption></figure>`,
  );
  return html`<h3>Round ${number}</h3>${figures}${concerns("Problems found", problems)}
${list("The Reviewer found correct", review?.correct ?? [])}`;
}

function checks(verdict: Verdict): Html {
  return html`${otherPoints(verdict).map(([heading, points]) => html`${list(heading, points)}`)}${list("Checked", verdict.checked)}`;
}

function tieOut({ ties, unit, sha256, ...origin }: TieList): Html {
  const rows = ties.map(
    ({ cells, label, value, source, standing }) =>
      html`<tr><td>${cells}</td><td>${label}</td><td>${value}</td><td>${source}</td><td>${standing}</td></tr>`,
  );
  return html`<h3>From ${describeOrigin(origin)}</h3><p class="quiet">${unit && html`Stated in: ${unit}<br>`}The file's SHA-256: <code>${sha256}</code></p>
<table class="ties"><tr><th>Cell</th><th>Label</th><th>Holds</th><th>The source has</th><th>Result</th></tr>${rows}</table>`;
}

/** One self-contained page on a run, for someone who was not there. It has no script and fetches nothing. */
export function reviewRecord(
  entries: readonly Entry[],
  summaryId: string,
  workbookName: string,
  journal: readonly Change[],
): string {
  const summary = entriesOf(entries, "summary").find(({ id }) => id === summaryId);
  if (!summary) throw new Error("That summary is no longer in the conversation.");
  const run = entries.slice(0, entries.indexOf(summary)).filter((entry) => entry.run === summary.run);
  const { verdict } = summary;
  const stateOf = (card: CardEntry) => journal.find(({ id }) => id === card.change)?.state;
  const made = entriesOf(run, "card").filter((card) => card.change !== undefined);
  const gone = made.filter((card) => (stateOf(card) ?? "applied") !== "applied").length;
  const undone =
    gone > 0 &&
    html`<p class="verdict"><strong>Undone.</strong> ${gone} of the ${counted(made.length, "change")} of this run ${gone === 1 ? "is" : "are"} no longer in the workbook, so the verdict below is not about it as it stands.</p>`;
  const ties = entriesOf(run, "round").findLast(({ examination }) => examination)?.examination?.ties;
  const models = [...new Set(entriesOf(run, "reply").map(({ model }) => model))];
  return html`<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Review record: ${workbookName}</title>${STYLE}</head><body>
<h1>Review record: ${workbookName}</h1><p class="quiet">${moment(summary.at)}. Models: ${models.join(", ")}. Cost: ${describeCost(costOf(run))}.</p>
${undone}<p class="verdict ${undone ? "" : verdict.kind}"><strong>${VERDICT_NAMES[verdict.kind]}.</strong> ${verdict.reason} ${verdict.reviewedBy && `Reviewed by ${verdict.reviewedBy}.`}</p>
${concerns("Problems that remain", verdict.problems)}${concerns("Open judgments", verdict.judgments)}
<h2>Request</h2>${entriesOf(run, "user").map(({ text }) => html`<p class="text">${text}</p>`)}
${list(
  "Questions",
  entriesOf(run, "question").map(({ question, answer }) => `${question} ${answer ?? "(not answered)"}`),
)}
${list("Calls to connectors", entriesOf(run, "send").map(describeSend))}
${summary.text && html`<h2>The agent's summary</h2><p class="text">${attributed(summary.text)}</p>`}
<h2>Changes</h2>${entriesOf(run, "card").map((card) => change(card, stateOf(card)))}
${ties && html`<h2>Tie-out</h2>${ties.map(tieOut)}`}
<h2>Verification</h2>${checks(verdict)}${entriesOf(run, "round").map(round)}
</body></html>`.markup;
}
