import { range } from "es-toolkit";
import { says } from "../../../analysis/lexicon/lexicon.ts";
import { areasAt, feedsBack } from "../../../analysis/structure/evaluate.ts";
import {
  ACROSS,
  DIRECTIONS,
  type Direction,
  DOWN,
  isAmount,
  isInLine,
  isLike,
  lengthOf,
} from "../../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../../analysis/structure/scan.ts";
import { keyOf, linkAt } from "../../../analysis/structure/sums.ts";
import { areaAt, isCall, isOneCell } from "../../../analysis/structure/term.ts";
import { areaOf, type CellAddress, cornerOf, formatCell, formatPosition } from "../../../formula/address.ts";
import { widthOf } from "../../../formula/rect.ts";
import { isFilled } from "../../../workbook/cells.ts";
import { defineRule, place, quote, warnings } from "../../rule.ts";
import { factorsOf } from "../lost-anchor.ts";
import { lookupsIn, sampleOf } from "./keys.ts";

import { passedOver } from "./passed-over.ts";

/** How far from the cell that is read its namesake is sought. */
const REACH = 6;
const NEARBY = range(1, REACH + 1).flatMap((by) => [by, -by]);

/** The line near `source` that has the name which the reader has, where the source's own line has another. */
function namesake(scan: Scan, reader: CellAddress, source: CellAddress, direction: Direction): string | undefined {
  const nameOf = (cell: CellAddress) => direction.label(scan, cell).toLowerCase();
  const name = nameOf(reader);
  if (name === "" || nameOf(source) === "" || nameOf(source) === name) return undefined;
  const twin = NEARBY.map((by) => direction.cross.step(source, by)).find(
    (cell) =>
      scan.number(cell) !== undefined &&
      nameOf(cell) === name &&
      !feedsBack(scan, [areaOf(cell)], reader) &&
      !(cell.sheet === reader.sheet && direction.cross.index(cell) === direction.cross.index(reader)),
  );
  const [own, read] = [reader, source].map((cell) => quote(direction.label(scan, cell)));
  return (
    twin &&
    `This is called ${own} and reads ${read} (${formatCell(source)}), though ${formatCell(twin)} is called ${own}.`
  );
}

function mislinked(scan: Scan, fill: Fill, ways = DIRECTIONS): string | undefined {
  const { first } = fill;
  const source = linkAt(scan, first)?.cell;
  if (source && source.sheet !== first.sheet) {
    // Only the same line in another period: an opening balance rightly reads the closing one before it.
    const isSameLine = (way: Direction) =>
      way.label(scan, first) !== "" && way.label(scan, first) === way.label(scan, source);
    const isRolled = says("opening", scan.rowLabel(first)) || says("looksBack", scan.rowLabel(first));
    const likeSheet = { ...first, sheet: source.sheet };
    const isCarriedOver =
      scan.rowLabel(likeSheet) === scan.rowLabel(first) &&
      keyOf(likeSheet) !== keyOf(source) &&
      !scan.formula(likeSheet)?.calls.length &&
      feedsBack(scan, [areaOf(source)], likeSheet) &&
      scan.graph.isReferenced(first);
    if (isRolled || isCarriedOver) return undefined;
    return (
      namesake(scan, first, source, ACROSS) ??
      (isSameLine(ACROSS) && ways.includes(DOWN) ? namesake(scan, first, source, DOWN) : undefined)
    );
  }
  const [lookup, other] = lookupsIn(scan, fill);
  const isWhole = fill.formula.calls.every(({ name }) => /^[A-Z]/.test(name)) && fill.formula.term.kind === "call";
  if (!lookup?.results || other || !isWhole || widthOf(lookup.results) > 1 || !ways.includes(DOWN)) return undefined;
  return namesake(scan, first, DOWN.step(cornerOf(lookup.results), 1), DOWN);
}

/** The cases of a switch stand side by side, and it takes one twice or out of turn. */
function miswired({ first, formula }: Fill): string | undefined {
  for (const call of formula.calls.filter((each) => isCall(each, "CHOOSE"))) {
    const cases = call.operands.slice(1).flatMap((term) => (term.kind === "reference" ? areaAt(term, first) : []));
    const [head] = cases;
    if (!head || cases.length < 3 || cases.length < call.operands.length - 1) continue;
    const direction = DIRECTIONS.find((way) => cases.every((area) => isInLine(area, cornerOf(head), way)));
    const places = direction ? cases.map((area) => direction.ends(area)[0]) : [];
    if (new Set(places).size < places.length) return "CHOOSE reads the same cell for two of its cases.";
  }
  return undefined;
}

/** An anchor holds the fill on one cell of a line that has a figure for each of its cells. */
function overAnchored(scan: Scan, { block, first, formula }: Fill, direction: Direction): string | undefined {
  const length = lengthOf(block, direction);
  if (length < 2 || lengthOf(block, direction.cross) > 1) return undefined;
  for (const reference of formula.references.filter((each) => isOneCell(each) && !direction.axis(each)[0].relative)) {
    const held = cornerOf(areaAt(reference, first));
    const lead = direction.index(first) - direction.index(held);
    // A base year is compared with the others of its line.
    const readsLine = areasAt(formula.references, first).filter((area) => isInLine(area, held, direction)).length > 1;
    if (held.sheet !== first.sheet || lead < 0 || lead > 1 || readsLine || isInLine(block, held, direction)) continue;
    const others = range(1, Math.min(length, REACH) + lead).map((by) => direction.step(held, by));
    const isSeries =
      others.length > 1 &&
      others.every((cell) => isLike(scan, cell, held) && scan.formula(cell) === scan.formula(held));
    const isBeside = direction === ACROSS || scan.rowLabel(held) === scan.rowLabel({ ...first, row: held.row });
    const isIgnored = others.every((cell) => !scan.graph.isReferenced(cell));
    if (isSeries && isBeside && isIgnored && others.some((cell) => scan.number(cell) !== scan.number(held)))
      return `Every cell reads ${formatPosition(held)}, and nothing reads the figures that follow it in its ${direction.line}.`;
  }
  return undefined;
}

/** A factor or a link that is an empty cell, with no label or heading to say that a figure is awaited there. */
function readsNothing(scan: Scan, fill: Fill): string | undefined {
  const { first, formula } = fill;
  if (formula.calls.some((call) => isCall(call, "IF", "IFS", "ISBLANK", "N"))) return undefined;
  const factors = formula.term.kind === "reference" ? [formula.term] : factorsOf(fill);
  const blank = factors
    .filter(isOneCell)
    .flatMap((factor) => sampleOf(fill).map((home) => ({ home, cell: cornerOf(areaAt(factor, home)) })))
    .find(({ home, cell }) => {
      if (isFilled(scan.cell(cell)) || scan.snapshot.unread.some(({ what }) => !what)) return false;
      const isBesideFigure = DIRECTIONS.some((way) => [-1, 1].some((by) => isAmount(scan, way.step(cell, by))));
      const isNamed =
        scan.columnLabel(cell) !== "" || (scan.rowLabel(cell) !== "" && !isAmount(scan, ACROSS.step(cell, -1)));
      return (
        isBesideFigure &&
        (!isNamed || (scan.rowLabel(cell) === "" && cell.row !== home.row && cell.column !== home.column))
      );
    });
  return (
    blank &&
    `This calculates with ${place(areaOf(blank.cell), first)}, which is empty, beside a cell that has a figure.`
  );
}

/**
 * A new formula that reads the cell beside the one that it means. Names are compared, and need not be understood.
 *
 *     Miete     =Kosten!B4    found, if B4 is "Strom" and B3 is "Miete"
 *     Anfang    =$B5          found, if filled across while nothing reads C5 and D5
 *     Index     =C2/$B2       left: it compares a line with its own start
 */
export const wrongSource = defineRule({
  name: "wrong-source",
  needs: "change",
  find: (scan, { change }) =>
    warnings(
      change.fills,
      (fill) =>
        mislinked(scan, fill) ??
        miswired(fill) ??
        readsNothing(scan, fill) ??
        overAnchored(scan, fill, ACROSS) ??
        overAnchored(scan, fill, DOWN),
    ),
  // Headings repeat across a sheet too often to say which column was meant, and old forms have their empty cells.
  audit: (scan) =>
    warnings(
      scan.fills,
      (fill) =>
        mislinked(scan, fill, [ACROSS]) ?? miswired(fill) ?? overAnchored(scan, fill, ACROSS) ?? passedOver(scan, fill),
    ),
});
