import { groupBy } from "../../base/lists.ts";
import type { Area, CellAddress } from "../../formula/address.ts";
import { enclose, heightOf, rectAt, widthOf } from "../../formula/rect.ts";
import type { Edit } from "../../workbook/edit.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { labelsAt, lineAt } from "./labels.ts";
import type { Claim, Origin } from "./record.ts";
import { removeSource, type Source, saveSource, sourcesOf } from "./sources.ts";
import { type Tie, tiesIn } from "./ties.ts";

export interface Claimed {
  readonly cell: CellAddress;
  readonly claim: Claim;
}

/** Records figures that lie on one sheet, as `after` has them. */
export function recordFigures(after: Snapshot, origin: Origin, claimed: readonly Claimed[], anchor?: string): Edit[] {
  const [first] = claimed;
  if (!first) return [];
  const sheet = requireSheet(after, first.cell.sheet);
  const area: Area = { sheet: sheet.name, ...claimed.map(({ cell }) => rectAt(cell)).reduce(enclose) };
  const figures = claimed.map(({ cell, claim }) => ({
    down: cell.row - area.top,
    across: cell.column - area.left,
    ...claim,
  }));
  const named = (key: "down" | "across", nameOf: (offset: number) => string) =>
    Object.fromEntries([...groupBy(figures, (figure) => figure[key]).keys()].map((at) => [at, nameOf(at)]));
  const labels = named("down", (down) => lineAt(sheet, area.top + down, area.left));
  const headings = named("across", (across) => labelsAt(sheet, area.top, area.left + across).heading);
  const size = { height: heightOf(area), width: widthOf(area) };
  return saveSource(area, { origin, ...size, labels, headings, figures }, anchor);
}

/**
 * Records again each source of which `revise` changes a tie. It gives the tie itself, another in its place, or none.
 * @param after gives the workbook with the change made, and is not called unless a tie is touched
 */
export function reviseTies(before: Snapshot, after: () => Snapshot, revise: (tie: Tie) => Claimed | undefined): Edit[] {
  return sourcesOf(before).flatMap((source: Source) => {
    const ties = tiesIn(source);
    const revised = ties.map(revise);
    if (revised.every((tie, at) => tie === ties[at])) return [];
    const [kept, ...elsewhere] = groupBy(
      revised.filter((tie) => tie !== undefined),
      ({ cell }) => cell.sheet,
    ).values();
    if (!kept) return removeSource(before, source);
    return [
      ...recordFigures(after(), source.origin, kept, source.anchor),
      ...elsewhere.flatMap((claimed) => recordFigures(after(), source.origin, claimed)),
    ];
  });
}
