import { minBy, once } from "es-toolkit";
import { reads } from "../../../analysis/lexicon/figure-words.ts";
import { shownIn } from "../../../analysis/structure/key-outputs.ts";
import { numberIn } from "../../../analysis/structure/term.ts";
import { areaOf, type CellAddress } from "../../../formula/address.ts";
import type { ChangeSet } from "../../change-set.ts";
import type { Claim } from "../../claims/claims.ts";
import { Evidence } from "../../claims/evidence.ts";
import { sizeTest } from "../../claims/facts.ts";
import { type Figure, roundsTo, sizeOfFigure, sizesOf } from "../../claims/figures.ts";
import { isComparable, isCount } from "../../claims/ruling.ts";
import { type Entry, entriesOf, figuresAsked, hasNumber } from "../../request/entries.ts";
import { valuesOf, wordingOf } from "../../request/request.ts";
import type { Fault } from "../../rule.ts";

/** Further apart than this factor, two numbers are of different things. */
const SAME_ORDER = 4;
/** The items of one list, such as a month's outgoings, are seldom further apart than this. */
const SAME_LIST = 30;

const ORDINARY = [0.5, 24, 52, 60, 100, 360, 365, 1000];

const apart = (a: number, b: number): number => Math.max(Math.abs(a / b), Math.abs(b / a));
const digitsIn = (number: number): string =>
  Math.abs(number)
    .toExponential(11)
    .replace(/0*e.*|\./g, "");

/** How far the number is from the figure, in the figure's own terms or in the thousands that it names. */
function distance(figure: Figure, number: number): number {
  const inThousands = figure.scales.some((scale) => scale > 1) ? valuesOf(figure) : [];
  return Math.min(...[...sizesOf(figure), ...inThousands].map((size) => apart(size, number)));
}

/** The same digits with the point moved, two of them exchanged, or one of several changed, dropped or added. */
function isSlipOf(figure: Figure, number: number): boolean {
  const [typed, far] = [digitsIn(number), distance(figure, number)];
  return figure.readings.some(({ digits }) => {
    const given = digitsIn(digits);
    if (given === typed) return far < 101 && (given.length > 1 || figure.kind === "percent" || digits >= 100);
    const [short = "", long = ""] = [given, typed].sort((a, b) => a.length - b.length);
    const padded = short.padEnd(long.length, "0");
    const differing = [...long].filter((digit, at) => digit !== padded[at]).length;
    if ([...padded].sort().join() === [...long].sort().join()) return differing === 2 && far < 10;
    const isDropped = [...long].some((_, at) => long.slice(0, at) + long.slice(at + 1) === short);
    return long.length > 2 && ((differing === 1 && far < SAME_ORDER) || (isDropped && short.length > 2 && far < 12));
  });
}

const isNextTo = (a: CellAddress, b: CellAddress): boolean =>
  a.sheet === b.sheet && Math.abs(a.row - b.row) + Math.abs(a.column - b.column) === 1;

/** The entries that hold the figures on either side of this one in its sentence. */
function neighboursOf(change: ChangeSet, claim: Claim): Entry[] {
  const claims = figuresAsked(change);
  const beside = [-1, 1].map((by) => claims[claims.indexOf(claim) + by]);
  return entriesOf(change).filter(({ holds }) =>
    holds.some((other) => beside.includes(other) && other.series === claim.series),
  );
}

/** The entry that was meant to be the figure: it has no source of its own, and the figure's name, digits or place. */
function standIn(change: ChangeSet, claim: Claim, isNowhere: boolean): Entry | undefined {
  const { figure } = claim;
  const [wording, neighbours] = [wordingOf(claim), neighboursOf(change, claim)];
  const candidates = entriesOf(change).filter(({ cell, value, holds, isAsked, isCopied }) => {
    const labels = [change.scan.rowLabel(cell), change.scan.columnLabel(cell)];
    const [isSlip, isNear] = [isSlipOf(figure, value), distance(figure, value) < SAME_ORDER];
    const isNamed = labels.some((label) => wording.names(label));
    // Among many figures, two may give a slipped one by chance.
    if (holds.length > 0 || (isAsked && !(isNowhere && isNamed && isSlip))) return false;
    if (isNamed && (isNear || isSlip)) return isNowhere || !isCopied;
    if (!isNowhere) return false;
    const isBeside = neighbours.some((other) => isNextTo(other.cell, cell));
    const isMentioned = labels.some((label) => wording.mentions(label));
    if (isCount(figure)) return isBeside && isMentioned && isNear;
    return isSlip ? !isCopied || isBeside || isMentioned : isNear && !isCopied && (isBeside || isMentioned);
  });
  return minBy(candidates, ({ value }) => (isSlipOf(figure, value) ? 0 : distance(figure, value)));
}

/** A number in a new formula that has no source, and the figure's digits or nearly its size. */
function constantFor({ fills, request, earlier }: ChangeSet, { figure }: Claim) {
  const constants = fills.flatMap(({ block, formula: { parts } }) =>
    parts.flatMap((part) => numberIn(part) ?? []).map((constant) => ({ block, constant })),
  );
  return constants.find(({ constant }) => {
    const value = figure.kind === "percent" && constant > 0.5 ? Number(Math.abs(constant - 1).toFixed(10)) : constant;
    const isOrdinary = ORDINARY.includes(constant) || constant <= 0 || (Number.isInteger(constant) && constant <= 12);
    const hasSource = [constant, value].some((each) => request?.gives(each) || hasNumber(earlier.snapshot, each));
    // "Up to 499" is "under 500".
    const follows = sizesOf(figure).some((size) => Math.abs(Math.abs(size - constant) - 1) < 0.011);
    return !isOrdinary && !hasSource && !follows && (isSlipOf(figure, value) || distance(figure, value) < 1.5);
  });
}

/** One of a list of amounts whose others were entered. */
function isLeftOut(change: ChangeSet, claim: Claim): boolean {
  const { figure, series } = claim;
  const entered = entriesOf(change).filter(({ holds }) => holds.some((other) => other.series === series));
  const isAlike = ({ holds }: Entry) =>
    holds.some((other) => apart(sizeOfFigure(other.figure), sizeOfFigure(figure)) < SAME_LIST);
  return !isCount(figure) && entered.length > 1 && neighboursOf(change, claim).some(isAlike);
}

/** Figures of the request that were typed wrong, or not at all. */
export function* misentered(change: ChangeSet): Generator<Fault> {
  const { scan, written, earlier } = change;
  const entries = entriesOf(change);
  const evidence = once(() => new Evidence({ now: scan.snapshot }));
  const rules = once(() =>
    JSON.stringify(scan.snapshot.sheets.map((sheet) => [sheet.validations, sheet.conditionalFormats]))
      .match(/(?<![\w:.$])\d+(?:\.\d+)?/g)
      ?.map(Number),
  );
  const shown = (cell: CellAddress) =>
    `${change.name(cell)} holds ${shownIn(scan.snapshot, cell, scan.number(cell) ?? 0)}`;
  for (const claim of written.areas.length > 0 ? figuresAsked(change) : []) {
    const { figure, lead, trail } = claim;
    const isUsed = ({ holds, follows, was }: Entry) =>
      holds.includes(claim) || follows.includes(claim) || (was !== undefined && roundsTo(figure)(was));
    if (figure.isApproximate || entries.some(isUsed)) continue;
    const holders = evidence().facts.filter((fact) => sizeTest(figure)(fact));
    const isInFormula = (size: number) => [size, 1 + size, 1 - size].some((each) => evidence().hasWritten(each));
    if (holders.some(({ cell }) => cell.formula) || sizesOf(figure).some(isInFormula)) continue;
    const isNowhere = holders.length === 0 && !rules()?.some(roundsTo(figure));
    const entry = standIn(change, claim, isNowhere && figure.kind !== "year");
    const fault = (cell: CellAddress): Fault => ({
      severity: "warning",
      areas: [areaOf(cell)],
      message: `The request says ${figure.text}, and ${shown(cell)}.`,
    });
    if (entry) yield fault(entry.cell);
    const isPast = reads("history", `${lead} ${trail}`) || sizesOf(figure).some((n) => hasNumber(earlier.snapshot, n));
    if (entry || !isNowhere || isPast || figure.kind === "year") continue;
    const typed = isCount(figure) ? undefined : constantFor(change, claim);
    if (typed) {
      const message = `The request says ${figure.text}, and this formula has ${typed.constant}.`;
      yield { severity: "warning", areas: [typed.block], message };
    }
    if (typed || reads("bound", lead) || reads("otherCase", claim.sentence)) continue;
    if (reads("denial", `${lead} ${trail}`)) continue;
    const named = evidence()
      .namedIn(`${lead} ${trail}`)
      .find((fact) => !fact.cell.formula && !written.has(fact) && isComparable(figure, fact));
    // "We lost 450 units" sets nothing.
    const isSet = reads("becomes", lead) || (named && !isCount(figure) && distance(figure, named.value) < 2);
    if (named && isSet) yield fault(named);
    else if (isLeftOut(change, claim))
      yield { severity: "warning", areas: [], message: `The request gives ${figure.text}, which no cell holds.` };
  }
}
