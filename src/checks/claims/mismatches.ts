import { sortBy } from "es-toolkit";
import { reads } from "../../analysis/lexicon/figure-words.ts";
import { groupBy } from "../../base/lists.ts";
import { type Bridge, bridgesIn, statedChangeIn } from "./arithmetic.ts";
import { judgeTie } from "./cited.ts";
import { type Claim, claimsIn, tiesIn } from "./claims.ts";
import { Evidence, type Sources } from "./evidence.ts";
import type { Figure } from "./figures.ts";
import { confirmed, type Ruling } from "./ruling.ts";
import { deriveFigure, falseStart, findFigure } from "./uncited.ts";

/** A figure that is not what the workbook holds. */
export interface Mismatch {
  readonly figure: Figure;
  readonly cells: readonly string[];
  /** As in "Returns!C20 shows 8.79%". */
  readonly truth: string;
}

export interface Comparison {
  readonly compared: number;
  readonly mismatches: readonly Mismatch[];
  /** Neither confirmed nor refuted. */
  readonly unknown: readonly Figure[];
}

/** How many of the true figures around it a figure may be worked out from. */
const NEAR = 8;

function brokenBridge({ from, to, steps }: Bridge): [Claim, Ruling] {
  const [only] = steps.length === 1 ? steps : [];
  const ends = `from ${from.figure.text} to ${to.figure.text}`;
  const truth = only ? `that is not the change ${ends}` : `the steps do not lead ${ends}`;
  return [only ?? to, { is: "false", cells: [], truth }];
}

/** Holds the figures in a Markdown text to the workbook: by their references, then their labels, then arithmetic. */
export function mismatchesIn(sources: Sources, text: string, scope: "all" | "cited" = "all"): Comparison {
  const claims = claimsIn(
    text,
    sources.now.sheets.map(({ name }) => name),
  );
  const sentences = [...groupBy(claims, ({ sentenceStart }) => sentenceStart).values()];
  const ties = sentences.flatMap(tiesIn);
  const stated = scope === "all" ? claims.filter(({ figure }) => figure.kind !== "year") : [];
  if (ties.length + stated.length === 0) return { compared: 0, mismatches: [], unknown: [] };
  const evidence = new Evidence(sources);
  const rulings = new Map<Claim, Ruling>();
  const rule = (claim: Claim, ruling: Ruling | undefined) => {
    if (ruling && rulings.get(claim)?.is !== "false") rulings.set(claim, ruling);
  };
  const valueFor = (claim: Claim) => {
    const ruling = rulings.get(claim);
    return ruling?.is === "true" ? ruling.value : undefined;
  };
  const factFor = (claim: Claim) => {
    const ruling = rulings.get(claim);
    return ruling?.is === "true" ? ruling.fact : undefined;
  };
  const open = () => stated.filter((claim) => (rulings.get(claim)?.is ?? "unknown") === "unknown");
  const derive = (claim: Claim) => {
    const others = sortBy(stated, [({ figure }) => Math.abs(figure.start - claim.figure.start)]);
    return deriveFigure(evidence, claim, others.flatMap((other) => valueFor(other) ?? []).slice(0, NEAR));
  };

  for (const tie of ties) for (const [claim, ruling] of judgeTie(evidence, tie, claims)) rule(claim, ruling);
  for (const claim of open()) rule(claim, findFigure(evidence, claim, claims));
  const series = [...groupBy(stated, (claim) => claim.series).values()];
  const changes = scope === "all" ? sentences.flatMap((sentence) => statedChangeIn(sentence, valueFor)) : [];
  const bridges = [...series.flatMap(bridgesIn), ...changes];
  // No cell need hold a step, and a cell that does may have the other sign.
  for (const step of bridges.flatMap(({ steps, addsUp }) => (addsUp ? steps : [])))
    if (!rulings.has(step) || step.citations.length === 0) rulings.set(step, confirmed(step.figure));
  // One worked-out figure may follow from another, so none is refuted before all have been tried.
  for (const claim of open()) {
    const ruling = derive(claim);
    if (ruling.is === "true") rule(claim, ruling);
  }
  for (const claim of open()) rule(claim, derive(claim));
  for (const claim of open()) {
    const next = claims[claims.indexOf(claim) + 1];
    const fact = next?.sentenceStart === claim.sentenceStart && reads("to", next.lead) && factFor(next);
    if (fact) rule(claim, falseStart(evidence, claim, fact));
  }
  for (const bridge of bridges) {
    const isMarked = [bridge.from, bridge.to, ...bridge.steps].some((claim) => rulings.get(claim)?.is === "false");
    // Signed figures between two unrelated lines are only a list.
    const [from, to] = [bridge.from, bridge.to].map(factFor);
    const isList =
      from &&
      to &&
      from.cells !== to.cells &&
      bridge.from.sentenceStart !== bridge.to.sentenceStart &&
      !evidence.mentionsIn(from.label)(to);
    if (!bridge.addsUp && !isMarked && !isList) rule(...brokenBridge(bridge));
  }

  const mismatches = claims.flatMap((claim) => {
    const ruling = rulings.get(claim);
    return ruling?.is === "false" ? { figure: claim.figure, cells: ruling.cells, truth: ruling.truth } : [];
  });
  const unknown = open().map(({ figure }) => figure);
  return { compared: rulings.size - unknown.length, mismatches, unknown };
}

/** The text with the truth after each false figure. */
export function withMarks(text: string, mismatches: readonly Mismatch[]): string {
  return mismatches
    .toSorted((a, b) => b.figure.end - a.figure.end)
    .reduce(
      (marked, { figure: { end }, truth }) =>
        `${marked.slice(0, end)} [Crossfoot: ${truth.replaceAll("|", "\\|")}]${marked.slice(end)}`,
      text,
    );
}
