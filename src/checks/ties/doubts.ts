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
 * `fiscal`: its whole column is named a year off, as a fiscal year may be.
 *
 *     Page            2024   2023        Workbook      FY24   FY23
 *     Net sales        900    800        Net sales      800    800    FY24 has the wrong period
 *     Cost of sales    500    450        Cost of sales  120    450    and here the wrong line
 *     Overheads        120    100        Opex           120    100    unlike
 */
export type Doubt = "period" | "line" | "sign" | "fiscal" | "unlike";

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

/**
 * The workbook's columns that are named by fiscal years. Some column has to name a year that the page has not, since
 * otherwise they may just have slipped.
 */
function fiscalColumns(columns: ReadonlyMap<number, readonly Placed[]>, likeness: Likeness): Set<number> {
  const gaps = [...columns].flatMap(([column, placed]) => {
    const usual = usualColumn(placed);
    const own = placed.find(({ place }) => place.column === usual);
    if (!own) return [];
    const { labels, place, tie } = own;
    const isOnPage = tie.source.origin.headings.some(
      (heading) => likeness.agreement(labels, { line: "", heading }) > 0,
    );
    return { column, gap: likeness.fiscalGap(labels.heading, place.heading), isOnPage };
  });
  const shown = gaps.find(({ gap, isOnPage }) => gap !== 0 && !isOnPage);
  return new Set(gaps.flatMap(({ column, gap }) => (gap === shown?.gap ? column : [])));
}

function doubtsAmong(placed: readonly Placed[], likeness: Likeness): [Tie, Doubt][] {
  const rows = groupBy(
    placed.filter(({ tie }) => tie.places.length === 1),
    ({ tie }) => tie.cell.row,
  );
  const columns = groupBy(placed, ({ tie }) => tie.cell.column);
  const usual = new Map([...columns].map(([at, own]) => [at, usualColumn(own)]));
  const fiscal = fiscalColumns(columns, likeness);
  const lines = [...new Set(placed.flatMap(({ place, tie }) => [place.line, tie.claim.named?.line ?? ""]))];
  const holders = groupBy(placed, ({ place }) => place.line);
  const linesWithin = memoize((name: string) => lines.filter((line) => likeness.fit(name, line) >= FIT.within));

  /** The lines that the cell's label names better than it does the figure's own. */
  const rivalsOf = memoize(({ place, labels }: Placed) => {
    const fit = likeness.bestFit(labels, place.line);
    return (fit === FIT.same ? [] : likeness.lineNames(labels))
      .filter((name) => likeness.fit(name, place.heading) < FIT.within)
      .flatMap((name) => linesWithin(name).map((line) => ({ line, fit: likeness.fit(name, line) })))
      .filter((rival) => rival.fit > fit);
  });

  /** "Sales" does not mean "Cost of sales" while another row has that line, and no better one. */
  function isOfOtherLine(own: Placed): boolean {
    const isTaken = (line: string) =>
      holders.get(line)?.some((other) => other.labels.line !== own.labels.line && rivalsOf(other).length === 0);
    return rivalsOf(own).some(({ line, fit }) => fit === FIT.same || !isTaken(line));
  }

  function isOfOtherPeriod({ tie: { cell, source, claim }, place, labels }: Placed): boolean {
    if (labels.heading === place.heading && labels.line === place.line) return false;
    const column = usual.get(cell.column) ?? place.column;
    if (fiscal.has(cell.column)) return place.column !== column;
    const [agreement, shared] = [likeness.agreement(labels, place), likeness.shared(labels, place.heading)];
    if (agreement < 0 || place.heading === "") return agreement < 0;
    const lead = (heading: string) =>
      likeness.agreement(labels, { ...place, heading }) >= agreement ? likeness.shared(labels, heading) - shared : -1;
    if (source.origin.headings.some((heading) => lead(heading) > 0)) return true;
    // Where words settle nothing, a figure that leaves the column of its neighbours is the odd one.
    const { named } = claim;
    if (source.origin.how !== "cited" || place.column === column) return false;
    const isInTable = (rows.get(cell.row)?.length ?? 0) > 1;
    return named?.column === column
      ? lead(named.heading) >= 0 && (isInTable || agreement > 0)
      : isInTable && agreement === 0 && shared === 0;
  }

  function doubtOf(own: Placed): Doubt | undefined {
    if (isOfOtherPeriod(own)) return "period";
    const { tie, place, labels } = own;
    const { cell, source, value } = tie;
    const fit = likeness.bestFit(labels, place.line);
    // The lines of an addition need not answer to its label.
    if (tie.places.length > 1) return undefined;
    if (isOfOtherLine(own)) return "line";
    const isAstray = ({ place: other }: Placed) =>
      other.row !== place.row && other.column !== place.column && likeness.bestFit(labels, other.line) >= fit;
    const isFromTable = source.origin.how === "cited" && place.heading !== "";
    if (isFromTable && fit < FIT.same && rows.get(cell.row)?.some(isAstray)) return "line";
    if (place.value !== 0 && isSameFigure(value, -place.value * factorOf(tie))) return "sign";
    if (fiscal.has(cell.column)) return "fiscal";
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
