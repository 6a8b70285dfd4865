import { describeCost } from "../../agent/cost.ts";
import { revealCharacters } from "../../analysis/invisible.ts";
import { capitalized, counted, dotted, someOf } from "../../base/wording.ts";
import { changeOf, describeFinders, describeProof, remarksOn, withoutProof } from "../../checks/review/describe.ts";
import type { OutputMove, ReviewFinding } from "../../checks/review/prover.ts";
import { type Html, html } from "../html.ts";
import { isComplete, type ReviewReport, summaryOf } from "./report.ts";

const FIRST_FINDINGS = 4;
const LONGEST_GIST = 170;

const STYLE = html`<style>
body{font:14px/1.45 "Segoe UI",system-ui,sans-serif;color:#242424;background:#fff;max-width:62rem;margin:1.5rem auto;padding:0 1rem;overflow-wrap:break-word}
h1{font-size:1.5rem;margin:0}h2{font-size:1.1rem;margin:1.4rem 0 .3rem}h3{font-size:1rem;margin:0}p,ul{margin:.35rem 0}a{color:inherit}
table{border-collapse:collapse;width:100%}th,td{text-align:left;vertical-align:top;padding:.3rem .8rem .3rem 0;border-bottom:1px solid #e0e0e0}
th{font-size:.85rem;color:#616161}.figure{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}.moves .figure{width:17%}.cost{width:34%}
code{font:.9rem Consolas,ui-monospace,monospace;overflow-wrap:anywhere;white-space:pre-wrap}.quiet{color:#616161}
.error{color:#b10e1c}.warning{color:#9a4a00}.note{color:#616161}.summary{padding:.6rem 1rem;border-left:4px solid #616161;background:#f5f5f5;margin:.8rem 0}.partial{border-color:#bc4b09}
article{padding:.8rem 0;border-top:1px solid #d1d1d1;break-inside:avoid}dl{display:grid;grid-template-columns:5.5rem minmax(0,1fr);margin:.35rem 0}dt{color:#616161}dd{margin:0}
</style>`;

const shown = (text: string): string => revealCharacters(text.replace(/\s+/g, " "));
const placeOf = ({ cells }: ReviewFinding): string => shown(someOf(cells, 4) || "The workbook");

const movesTable = (moves: readonly OutputMove[]): Html | false =>
  moves.length > 0 &&
  html`<table class="moves"><tr><th>Output</th><th class="figure">Now</th><th class="figure">Once fixed</th><th class="figure">Change</th></tr>${moves.map(
    (move) =>
      html`<tr><td>${shown(move.label)} <span class="quiet">${shown(move.cell)}</span></td><td class="figure">${move.before}</td><td class="figure">${move.after}</td><td class="figure">${changeOf(move)}</td></tr>`,
  )}</table>`;

function costOfFault({ proof }: ReviewFinding): Html {
  const move = proof?.proved ? proof.moves[0] : undefined;
  if (!move) {
    const effect = proof?.proved
      ? remarksOn(proof).join(" ")
      : proof
        ? "Unproved: the fix is withheld"
        : "No fix to try";
    return html`<span class="quiet">${effect}</span>`;
  }
  const change = changeOf(move);
  return html`${shown(move.label)}<br><strong>${move.before} → ${move.after}</strong> ${change && `(${change})`}`;
}

function headlines(findings: readonly ReviewFinding[]): Html | false {
  const rows = [...findings.entries()]
    .filter(([, { severity, causedBy }]) => severity !== "note" && !causedBy)
    .slice(0, FIRST_FINDINGS)
    .map(([index, finding]) => {
      const { issue, label, severity } = finding;
      const gist = issue.length > LONGEST_GIST ? `${issue.slice(0, LONGEST_GIST).replace(/\s+\S*$/, "")}…` : issue;
      return html`<tr><td><a href="#finding-${index + 1}">${index + 1}</a></td><td><strong><span class="${severity}">${capitalized(severity)}</span> in ${placeOf(finding)}</strong> <span class="quiet">${label && shown(label)}</span><br>${shown(gist)}</td><td>${costOfFault(finding)}</td></tr>`;
    });
  return (
    rows.length > 0 &&
    html`<h2>What matters most</h2><table><tr><th>No.</th><th>Finding</th><th class="cost">What fixing it does</th></tr>${rows}</table>`
  );
}

function together({ joint }: ReviewReport): Html | undefined {
  if (!joint) return undefined;
  const { fixes, proof } = joint;
  const effect = proof.proved
    ? html`${movesTable(proof.moves)}<p>${remarksOn(proof).join(" ")}</p>`
    : html`<p>They cannot all be made, since ${proof.reason}.</p>`;
  return html`<h2>With the ${fixes} proved fixes together</h2>${effect}`;
}

function article(finding: ReviewFinding, index: number, all: readonly ReviewFinding[]): Html {
  const { severity, label, issue, found, fix, proof, causedBy, dependents } = finding;
  const cause = causedBy === undefined ? -1 : all.findIndex(({ id }) => id === causedBy);
  const outcome = proof?.proved ? remarksOn(proof).join(" ") : proof ? describeProof(proof) : withoutProof(finding);
  const facts = dotted(
    describeFinders(finding),
    dependents > 0 && `feeds ${counted(dependents, "formula")}`,
    cause >= 0 && `cleared by the fix for no. ${cause + 1}`,
  );
  return html`<article id="finding-${index + 1}"><h3>${index + 1}. <span class="${severity}">${capitalized(severity)}</span> in ${shown(finding.cells.join(", ") || "the workbook")} <span class="quiet">${label && shown(label)}</span></h3>
<p>${shown(issue)}</p><dl>${found !== undefined && html`<dt>Now</dt><dd><code>${shown(found)}</code></dd>`}${fix !== undefined && html`<dt>Proposed</dt><dd><code>${shown(fix)}</code></dd>`}</dl>
${proof?.proved && movesTable(proof.moves)}${outcome && html`<p>${shown(outcome)}</p>`}<p class="quiet">${facts}</p></article>`;
}

/** One page for the model's owner. It has no script and fetches nothing. */
export function reviewPage(report: ReviewReport, outdated = false): string {
  const { workbook, at, model, cost, findings, dismissed, coverage } = report;
  const gaps = coverage.notScanned;
  return html`<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Review of ${workbook}</title>${STYLE}</head><body>
<h1>Review of ${workbook}</h1><p class="quiet">${new Date(at).toISOString().slice(0, 16).replace("T", " ")} UTC. The review changed nothing in the workbook.</p>
<p class="summary ${(outdated || !isComplete(report)) && "partial"}"><strong>${summaryOf(report)}</strong>
${gaps.length > 0 && html`See <a href="#not-read">what was not read</a>.`}
${dismissed.length > 0 && `Left out: ${counted(dismissed.length, "dismissed finding")}.`}
${outdated && "The workbook has changed since. The figures are from before that, and findings that were fixed are left out."}</p>
${headlines(findings)}${together(report)}
${findings.length > 0 && html`<h2>All findings</h2>${findings.map(article)}`}
${gaps.length > 0 && html`<h2 id="not-read">Not read</h2><ul>${gaps.map((gap) => html`<li>${shown(gap)}</li>`)}</ul>`}
<h2>How to read this</h2><p>Crossfoot's rules scanned the workbook, and the language model ${model} read it section by section. Each proposed formula is for the first cell, to be filled over the rest. It was tried on a copy, where it calculated and made no loop, error or failing check, and the figures are that copy's. This shows what a fix does. Whether it is what the author meant is for the author to say, and a review can miss faults.</p>
<p class="quiet">The review took ${counted(cost.requests, "request")}: ${describeCost(cost)}.</p>
</body></html>`.markup;
}
