import { describeCost } from "../../agent/cost.ts";
import { capitalized, counted, dotted, someOf } from "../../base/wording.ts";
import { changeOf, describeFinders, describeProof, remarksOn, withoutProof } from "../../checks/review/describe.ts";
import type { OutputMove, ReviewFinding } from "../../checks/review/prover.ts";
import { type Html, html } from "../html.ts";
import { reportPage, shown } from "../report-page.ts";
import { isComplete, type ReviewReport, summaryOf } from "./report.ts";

const FIRST_FINDINGS = 4;
const LONGEST_GIST = 170;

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
    .filter(([, { severity, causedBy, disputed }]) => severity !== "note" && !causedBy && !disputed)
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

/** One page for the model's owner.  */
export function reviewPage(report: ReviewReport, outdated = false): string {
  const { workbook, at, model, cost, findings, dismissed, coverage } = report;
  const gaps = coverage.notScanned;
  return reportPage(
    `Review of ${workbook}`,
    html`<h1>Review of ${workbook}</h1><p class="quiet">${new Date(at).toISOString().slice(0, 16).replace("T", " ")} UTC. The review changed nothing in the workbook.</p>
<p class="summary ${(outdated || !isComplete(report)) && "partial"}"><strong>${summaryOf(report)}</strong>
${gaps.length > 0 && html`See <a href="#not-read">what was not read</a>.`}
${dismissed.length > 0 && `Left out: ${counted(dismissed.length, "dismissed finding")}.`}
${outdated && "The workbook has changed since. The figures are from before that, and findings that were fixed are left out."}</p>
${headlines(findings)}${together(report)}
${findings.length > 0 && html`<h2>All findings</h2>${findings.map(article)}`}
${gaps.length > 0 && html`<h2 id="not-read">Not read</h2><ul>${gaps.map((gap) => html`<li>${shown(gap)}</li>`)}</ul>`}
<h2>How to read this</h2><p>Crossfoot's rules scanned the workbook, and the language model ${model} read it section by section. Each proposed formula is for the first cell, to be filled over the rest. It was tried on a copy, where it calculated and made no loop, error or failing check, and the figures are that copy's. This shows what a fix does. Whether it is what the author meant is for the author to say, and a review can miss faults.</p>
<p class="quiet">The review took ${counted(cost.requests, "request")}: ${describeCost(cost)}.</p>`,
  );
}
