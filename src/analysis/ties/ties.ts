import { type CellAddress, formatCell } from "../../formula/address.ts";
import { cellAt } from "../../workbook/cells.ts";
import { closeValue, type Sheet, type Snapshot, type Value } from "../../workbook/snapshot.ts";
import { lastPlaceOf } from "../structure/evaluate.ts";
import { cached } from "../structure/scan.ts";
import { locate } from "./locate.ts";
import type { Claim, Place } from "./record.ts";
import { type Source, sourcesOf } from "./sources.ts";
import { typedFigureAt } from "./typed.ts";

/** A cell whose number was taken from a document, as it stands now. */
export interface Tie {
  readonly cell: CellAddress;
  readonly source: Source;
  readonly claim: Claim;
  readonly value: Value;
  /**
   * - `found`: it holds the document's figure.
   * - `rounded`: its formula comes as near to it as rounded figures can.
   * - `changed`: it holds something else.
   * - `missing`: its number is not where it was said to be.
   * - `withdrawn`: it was missing, and has been typed again with no source.
   * - `scan`: code could not read its page.
   */
  readonly state: "found" | "rounded" | "changed" | "missing" | "withdrawn" | "scan";
  /** The document's figures that it holds, or held. */
  readonly places: readonly Place[];
}

/** Tighter than a cent in ten billion, and as tight for a small rate. */
export const isSameFigure = (a: Value, b: number): boolean =>
  typeof a === "number" && (b === 0 ? closeValue(a, 0) : closeValue(a / b, 1, 1e-13));

/** What the document's figure was said to have been multiplied by, with its sign. */
export const factorOf = ({ source, claim }: Pick<Tie, "source" | "claim">): number =>
  source.origin.scale * (claim.flipped ? -1 : 1);

/** A formula may miss a printed total by this many of its last place, and by this share of it at most. */
const ROUNDING = { places: 3, share: 0.02 };

function isRounding(value: Value, { value: figure, from: [place] }: Claim, scale: number): boolean {
  if (typeof value !== "number" || !place) return false;
  const slack = Math.min(ROUNDING.places * lastPlaceOf(place.value) * scale, ROUNDING.share * Math.abs(figure));
  return Math.abs(value - figure) <= slack * 1.001;
}

function standingOf(source: Source, claim: Claim, sheet: Sheet, { row, column }: CellAddress) {
  const { value = null, formula } = cellAt(sheet, row, column) ?? {};
  const { from, named } = claim;
  // Adding up leaves more noise than typing does.
  const holds = (figure: number) => (formula ? closeValue(value, figure) : isSameFigure(value, figure));
  const own = (state: Tie["state"], places = from) => ({ value, state, places });
  if (from.length > 0 && holds(claim.value)) return own("found");
  // It may have been put right by hand.
  const mended = [...(from.length === 1 ? from : []), ...(named ? [named] : [])].find((place) =>
    holds(place.value * factorOf({ source, claim })),
  );
  if (mended) return own("found", [mended]);
  const isTyped = typedFigureAt(sheet, row, column) !== undefined;
  if (from.length > 0)
    return own(formula && !isTyped && isRounding(value, claim, source.origin.scale) ? "rounded" : "changed");
  if (!isTyped) return undefined;
  if (source.origin.how === "scan") return own("scan");
  return own(holds(claim.value) && !claim.withdrawn ? "missing" : "withdrawn");
}

export function tiesIn(source: Source): Tie[] {
  if (!source.block) return [];
  const { sheet, area } = source.block;
  return locate(source, sheet, area).flatMap(({ row, column, claim }) => {
    const cell = { sheet: sheet.name, row, column };
    const standing = standingOf(source, claim, sheet, cell);
    return standing ? { cell, source, claim, ...standing } : [];
  });
}

/** By address. It needs nothing but the workbook, so it holds long after the documents are gone. */
export const tiesOf = cached((snapshot: Snapshot): ReadonlyMap<string, Tie> => {
  const ties = new Map<string, Tie>();
  for (const tie of sourcesOf(snapshot).flatMap(tiesIn)) {
    // After a sort that mixed two blocks, one may take a row of the other's for its own.
    const key = formatCell(tie.cell);
    if (!ties.has(key) || tie.state !== "changed") ties.set(key, tie);
  }
  return ties;
});
