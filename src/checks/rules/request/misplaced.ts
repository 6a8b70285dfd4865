import { difference, range, takeWhile } from "es-toolkit";
import { DIRECTIONS, type Direction, DOWN } from "../../../analysis/structure/lines.ts";
import { areaOf } from "../../../formula/address.ts";
import type { ChangeSet } from "../../change-set.ts";
import type { Claim } from "../../claims/claims.ts";
import { sizeOfFigure } from "../../claims/figures.ts";
import { type Entry, entriesOf } from "../../request/entries.ts";
import { gives, isSame, namesIn, Wording, wordingOf } from "../../request/request.ts";
import { type Fault, figure } from "../../rule.ts";

const MOST_PAIRED = 60;
const REACH = 30;

/** 40 may stand for "40%", but not if the request has a plain 40 as well. */
function likeliestClaims({ holds, value }: Entry): readonly Claim[] {
  const exact = holds.filter(({ figure }) => isSame(sizeOfFigure(figure), Math.abs(value)));
  return exact.length > 0 ? exact : holds;
}

/** Each of two figures stands under the name that the request gives the other. */
function areSwapped({ scan }: ChangeSet, one: Entry, other: Entry): boolean {
  const labelOf = ({ cell }: Entry) => `${scan.rowLabel(cell)} ${scan.columnLabel(cell)}`;
  const ownNames = (entry: Entry, rest: Entry) => difference(namesIn(labelOf(entry)), namesIn(labelOf(rest)));
  const [a, b] = [ownNames(one, other), ownNames(other, one)];
  const calls = (entry: Entry, names: readonly string[]) =>
    names.filter((name) => likeliestClaims(entry).some((claim) => wordingOf(claim).has(name))).length;
  const straight = calls(one, a) + calls(other, b);
  if (one.value === other.value || calls(other, a) === 0) return false;
  if (calls(one, b) > 0) return straight < calls(one, b) + calls(other, a);
  // In "rent and food are 500 and 300" the name next to a figure is not its own.
  const isUnnamed = one.holds.every(({ sentence }) => !b.some(new Wording(sentence).has));
  const isAlike = one.holds[0]?.figure.kind === other.holds[0]?.figure.kind;
  const isNamedInFull = other.holds.some((claim) => wordingOf(claim).names(scan.rowLabel(one.cell)));
  return straight === 0 && isUnnamed && isAlike && isNamedInFull && one.was !== undefined;
}

/** Two figures of a new record, each outside all that its own column holds and within what the other's does. */
function fitEachOther({ scan, written }: ChangeSet, one: Entry, other: Entry): boolean {
  if (one.cell.row !== other.cell.row || one.cell.sheet !== other.cell.sheet) return false;
  const [a = [], b = []] = [one, other].map(({ cell }) =>
    [-1, 1].flatMap((side) =>
      takeWhile(
        range(1, REACH).map((by) => DOWN.step(cell, side * by)),
        (at) => scan.typedNumber(at) !== undefined,
      ).flatMap((at) => (written.has(at) ? [] : (scan.number(at) ?? []))),
    ),
  );
  const isAmong = (peers: number[], { value }: Entry, slack: number) =>
    value * slack >= Math.min(...peers) && value <= slack * Math.max(...peers);
  // A column of counts is no home for a fraction.
  const suits = (peers: number[], entry: Entry) =>
    isAmong(peers, entry, 1) && (Number.isInteger(entry.value) || !peers.every(Number.isInteger));
  const isCrossed = suits(a, other) && suits(b, one);
  return a.length > 2 && b.length > 2 && isCrossed && !isAmong(a, one, 1.1) && !isAmong(b, other, 1.1);
}

/** The figure went into an old line that the request never names, and the line that it does name is as it was. */
function missesLine(change: ChangeSet, entry: Entry, direction: Direction): Fault | undefined {
  const { scan, request, written } = change;
  const { cell, holds, value } = entry;
  const [claim] = holds;
  const label = direction.label(scan, cell);
  const origin = change.origin(cell);
  const isOld = origin && DIRECTIONS.every((way) => way.label(change.earlierScan, origin) === way.label(scan, cell));
  if (!claim || !request || !isOld) return undefined;
  if (label === "" || entriesOf(change).some((other) => other !== entry && other.holds.includes(claim)))
    return undefined;
  const wording = direction.line === "row" ? wordingOf(claim) : new Wording(claim.sentence);
  const meant = range(1, REACH)
    .flatMap((by) => [by, -by])
    .map((by) => direction.cross.step(cell, by))
    .find((other) => {
      const [name, number] = [direction.label(scan, other), scan.typedNumber(other)];
      const isOnlyNamed = wording.names(name) && !difference(namesIn(label), namesIn(name)).some(request.has);
      const isLike = entry.was === undefined ? !scan.cell(other)?.value : number !== undefined;
      return isOnlyNamed && !request.names(label) && isLike && !written.has(other) && !gives(claim.figure, number ?? 0);
    });
  const message =
    meant && `${figure(value)} went into ${change.name(cell)}, and the request names ${change.name(meant)}.`;
  return message ? { severity: "warning", areas: [areaOf(cell)], message } : undefined;
}

/** Figures of the request that were typed right, in the wrong cell. */
export function* misplaced(change: ChangeSet): Generator<Fault> {
  const entries = entriesOf(change)
    .filter(({ holds }) => holds.length > 0)
    .slice(0, MOST_PAIRED);
  for (const one of entries) {
    const other = entries.find((each) => areSwapped(change, one, each) || fitEachOther(change, one, each));
    if (other) {
      const message = `${change.name(one.cell)} holds ${figure(one.value)} and ${change.name(other.cell)} holds ${figure(other.value)}. They seem to be the other way round.`;
      yield { severity: "warning", areas: [areaOf(one.cell), areaOf(other.cell)], message };
    } else yield* DIRECTIONS.flatMap((direction) => missesLine(change, one, direction) ?? []);
  }
}
