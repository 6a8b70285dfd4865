import { countBy, maxBy, memoize } from "es-toolkit";
import { cached } from "../../analysis/structure/scan.ts";
import { type Labels, labelsAt } from "../../analysis/ties/labels.ts";
import type { Place } from "../../analysis/ties/record.ts";
import { factorOf, isSameFigure, type Tie, tiesOf } from "../../analysis/ties/ties.ts";
import { groupBy } from "../../base/lists.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { FIT, Likeness } from "./likeness.ts";

/**
 * Why a figure that is on its page may be the wrong one. `unlike`: the two labels share no word, which shows nothing either way.
 *
 *     Page            2024   2023        Workbook      FY24   FY23
 *     Net sales        900    800        Net sales      800    800    FY24 has the wrong period
 *     Cost of sales    500    450        Cost of sales  120    450    and here the wrong line
 *     Overheads        120    100        Opex           120    100    unlike
 */
export type Doubt = "period" | "line" | "sign" | "unlike";

interface Placed {
  readonly tie: Tie;
  readonly place: Place;
  readonly labels: Labels;
}

/** A column with fewer figures has no habit. */
const FEWEST_ALIKE = 2;

/** The column of the page that most of a workbook column's figures came from, if there is one. */
function usualColumn(placed: readonly Placed[]): number | undefined {
  const [column, count = 0] =
    maxBy(Object.entries(countBy(placed, ({ place }) => place.column)), ([, own]) => own) ?? [];
  return count >= FEWEST_ALIKE && count * 2 > placed.length ? Number(column) : undefined;
}

function doubtsAmong(placed: readonly Placed[], likeness: Likeness): [Tie, Doubt][] {
  const rows = groupBy(
    placed.filter(({ tie }) => tie.places.length === 1),
    ({ tie }) => tie.cell.row,
  );
  const usual = new Map([...groupBy(placed, ({ tie }) => tie.cell.column)].map(([at, own]) => [at, usualColumn(own)]));
  const lines = [...new Set(placed.flatMap(({ place, tie }) => [place.line, tie.claim.named?.line ?? ""]))];
  const bestLine = memoize((label: string) => Math.max(...lines.map((line) => likeness.fit(label, line))));

  function doubtOf({ tie, place, labels }: Placed): Doubt | undefined {
    const { cell, source, value } = tie;
    const [fit, agreement] = [likeness.bestFit(labels, place.line), likeness.agreement(labels, place)];
    const shared = likeness.shared(labels, place.heading);
    const isBetter = (heading: string) =>
      likeness.shared(labels, heading) > shared && likeness.agreement(labels, { ...place, heading }) >= agreement;
    if (agreement < 0 || source.origin.headings.some(isBetter)) return "period";
    // The lines of an addition need not answer to its label.
    if (tie.places.length > 1) return undefined;
    const rival = fit === FIT.same ? fit : Math.max(bestLine(labels.line), bestLine(labels.heading));
    if (rival >= FIT.within && rival > fit) return "line";
    // Where words settle nothing, a figure that leaves the row or column of its neighbours is the odd one.
    if (source.origin.how === "cited") {
      const column = usual.get(cell.column) ?? place.column;
      const beside = rows.get(cell.row) ?? [];
      if (agreement === 0 && shared === 0 && column !== place.column && beside.length > 1) return "period";
      const isAstray = ({ place: other }: Placed) =>
        other.row !== place.row && other.column !== place.column && likeness.bestFit(labels, other.line) >= fit;
      if (fit < FIT.same && beside.some(isAstray)) return "line";
    }
    if (place.value !== 0 && isSameFigure(value, -place.value * factorOf(tie))) return "sign";
    const hasWords = [labels.line, place.line].every((label) => likeness.words(label).size > 0);
    return hasWords && fit === FIT.none && likeness.fit(labels.line, place.heading) === FIT.none ? "unlike" : undefined;
  }

  return placed.flatMap((own) => {
    const doubt = doubtOf(own);
    return doubt ? [[own.tie, doubt] as [Tie, Doubt]] : [];
  });
}

/** Judged on the labels as they are now, so that a heading which is changed later counts too. */
export const doubtsOf = cached((snapshot: Snapshot): ReadonlyMap<Tie, Doubt> => {
  const likeness = new Likeness();
  const placed = [...tiesOf(snapshot).values()].flatMap((tie) => {
    const { cell, source, state, places } = tie;
    if (state !== "found" || !source.block) return [];
    const labels = labelsAt(source.block.sheet, cell.row, cell.column, snapshot.date1904);
    return places.map((place) => ({ tie, place, labels }));
  });
  const bySource = groupBy(placed, ({ tie }) => tie.source);
  return new Map([...bySource.values()].flatMap((own) => doubtsAmong(own, likeness)));
});
