import { parseNumber } from "numfmt";
import { RectIndex } from "../../analysis/graph/rect-index.ts";
import { isYear } from "../../analysis/structure/headings.ts";
import { ACROSS, DIRECTIONS, type Direction, DOWN, isAmount } from "../../analysis/structure/lines.ts";
import { AreaSet, type Fill, type Scan } from "../../analysis/structure/scan.ts";
import { areaOver, isCall, isOneCell } from "../../analysis/structure/term.ts";
import { groupBy } from "../../base/lists.ts";
import { type Area, areaOf, type CellAddress, coalesceCells, cornerOf, formatArea } from "../../formula/address.ts";
import type { ChangeSet } from "../change-set.ts";
import { defineRule, type Fault, type Fix, quote } from "../rule.ts";

/** Codes such as 007 or 1.2.3 are text by right. */
function numberIn(value: unknown): number | undefined {
  if (
    typeof value !== "string" ||
    !/^[\s(+$£€-]*(?!0\d)\.?\d[\d,]*(?:\.\d+)?[\s%)]*$/.test(value) ||
    /^\(\d\)$/.test(value)
  )
    return undefined;
  const parsed = parseNumber(value.trim())?.value;
  return typeof parsed === "number" ? parsed : undefined;
}

interface Reading {
  readonly area: Area;
  readonly reader: Fill;
  /** SUM and AVERAGE pass over text, where arithmetic converts it. */
  readonly ignoresText: boolean;
}

function readingsIn(reader: Fill): Reading[] {
  return reader.formula.parts.flatMap((part) => {
    const operands = isCall(part, "AVERAGE", "SUBTOTAL", "NPV", "IRR", "*", "/", "^")
      ? part.operands.map((term) => ({ term, summed: part.name.length > 1 }))
      : [];
    return (part.kind === "sum" ? part.addends : operands).flatMap(({ term, summed }) =>
      term.kind === "reference" ? { area: areaOver(term, reader.block), reader, ignoresText: summed } : [],
    );
  });
}

function numericTexts(scan: Scan): CellAddress[] {
  const isHeader = (cell: CellAddress) =>
    isYear(numberIn(scan.cell(cell)?.value)) && !DIRECTIONS.some((way) => standsAmongFigures(scan, cell, way));
  return scan
    .cellsWhere(({ value, formula, spilled }) => formula === undefined && !spilled && numberIn(value) !== undefined)
    .filter((cell) => !isHeader(cell));
}

const standsAmongFigures = (scan: Scan, cell: CellAddress, direction: Direction): boolean =>
  [-1, 1].every((side) => isAmount(scan, direction.step(cell, side)));

/** Not added up directly, but surrounded by figures, or read by a formula and too much like a figure to be a code. */
function isStray(scan: Scan, cell: CellAddress): boolean {
  const hasFigureBeside = (way: Direction) => [-1, 1].some((side) => isAmount(scan, way.step(cell, side)));
  if (DIRECTIONS.every(hasFigureBeside)) return true;
  const isFigure = /[%$£€,]|\.\d\d|^0\./.test(String(scan.cell(cell)?.value)) || isAmount(scan, ACROSS.step(cell, -1));
  const isNamed = (reader: Area) => scan.formula(cornerOf(reader))?.references.every(isOneCell);
  return isFigure && scan.graph.isReferenced(cell) && scan.graph.dependents(areaOf(cell)).some(isNamed);
}

/** No total skips these yet, but the change has just put them in columns of numbers. The format @ says that it meant to. */
function writtenUnderNumbers({ scan, written }: ChangeSet, texts: readonly CellAddress[]): AreaSet {
  const own = texts.filter((cell) => written.has(cell) && scan.cell(cell)?.style?.numberFormat !== "@");
  return new AreaSet(coalesceCells(own).filter((area) => isAmount(scan, DOWN.step(cornerOf(area), -1))));
}

/** The text is inherited, but a total that the work added over it is the work's own wrong result. */
function newTotalSkipping(change: ChangeSet, { reader, ignoresText }: Reading, texts: readonly CellAddress[]): Fault[] {
  const { scan, written } = change;
  const isConverted = (cell: CellAddress) =>
    scan.graph
      .dependents(areaOf(cell))
      .some((area) =>
        scan.formula(cornerOf(area))?.calls.some((call) => isCall(call, "VALUE", "NUMBERVALUE", "SUMPRODUCT")),
      );
  const [skipped] = texts.filter((cell) => !written.has(cell) && !isConverted(cell));
  const isNew = written.has(reader.first) && change.earlierCell(reader.first)?.formula === undefined;
  if (!ignoresText || !skipped || !isNew) return [];
  const message = `This leaves out ${change.name(skipped)}, which is stored as text.`;
  return [{ severity: "warning", areas: [reader.block], message }];
}

/**
 * Figures stored as text. Codes such as "007", and years in a heading, are left.
 *
 *     Rent    40
 *     Staff   "90"          an error, since the total passes over it
 *     Total   =SUM(B1:B2)
 */
export const numberAsText = defineRule({
  name: "number-as-text",
  needs: "values",
  *find(scan, { change }) {
    const texts = numericTexts(scan);
    if (texts.length === 0) return;
    const readings = new RectIndex(scan.fills.flatMap(readingsIn), ({ area }) => area);
    const fix: Fix = (cell) => ({ value: numberIn(scan.cell(cell)?.value) ?? null });
    const readingOf = (cell: CellAddress) => {
      const found = readings.search(areaOf(cell)).filter(({ area }) => area.sheet === cell.sheet);
      return found.find(({ ignoresText }) => ignoresText) ?? found[0];
    };
    const found: { area: Area; reading: Reading | undefined }[] = [];
    for (const [reading, cells] of groupBy(texts, readingOf)) {
      const written = change ? writtenUnderNumbers(change, cells) : undefined;
      const suspects = reading ? cells : cells.filter((cell) => written?.has(cell) || isStray(scan, cell));
      if (change && reading) yield* newTotalSkipping(change, reading, cells);
      for (const area of coalesceCells(suspects)) found.push({ area, reading });
    }
    // The texts of one row are one fault, whichever totals pass over them.
    const rows = groupBy(found, ({ area, reading }) =>
      [area.top, area.bottom, reading?.ignoresText, area.sheet].join(),
    );
    for (const row of rows.values()) {
      const [{ area, reading }] = row;
      const text = quote(String(scan.cell(cornerOf(area))?.value));
      const reader = reading && formatArea(reading.reader.block);
      const effect = reading?.ignoresText
        ? `so ${reader} leaves it out`
        : reader
          ? `and ${reader} calculates with it. Totals and lookups will pass over it`
          : "where a number belongs. Totals and lookups will pass over it";
      yield {
        severity: reading?.ignoresText ? "error" : "warning",
        areas: row.map((each) => each.area),
        message: `${text} is stored as text, ${effect}.`,
        fix,
      };
    }
  },
});
