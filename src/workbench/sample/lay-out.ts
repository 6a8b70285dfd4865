import { columnName, quoteSheet } from "../../formula/address.ts";
import { type PlacedCell, withCells } from "../../workbook/cells.ts";
import { type Cell, type DefinedName, emptySheet, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { changeStyle, type Style } from "../../workbook/style.ts";
import { type CellInput, type ModelLine, type ModelSheet, TEST } from "./lines.ts";

const YEAR_ROW = 3;
const BASE = 2;
const YEARS = [3, 4, 5, 6, 7];
const LAST = 7;

const NAVY = "#1F3864";
const BAND: Style = { bold: true, fill: NAVY, fontColor: "#FFFFFF" };
const SECTION: Style = { bold: true, fill: "#DDE4F0", fontColor: NAVY };
const NOTE: Style = { fontColor: "#595959" };
const INPUT: Style = { fontColor: "#0000FF", fill: "#FFF9E5" };

interface Place {
  readonly sheet: string;
  readonly row: number;
  readonly line: ModelLine;
}

/** Turns the `{key}` references of an entry in this cell into addresses. */
type Resolve = (formula: string, column: number) => string;

const text = (value: string | null, style: Style): Cell => ({ value, style });
const inRow = (row: number, cells: readonly (Cell | undefined)[]): PlacedCell[] =>
  cells.flatMap((cell, column) => (cell ? [{ row, column, cell }] : []));

/** Each section is a heading, its lines and a blank row. */
function sectionsOf({ sections }: ModelSheet) {
  let next = YEAR_ROW + 1;
  return Object.entries(sections).map(([heading, lines]) => {
    const row = next;
    next += lines.length + 2;
    return { heading, row, lines: lines.map((line, index) => ({ line, row: row + 1 + index })) };
  });
}

function resolver(places: ReadonlyMap<string, Place>, home: string): Resolve {
  return (formula, column) =>
    formula.replace(/\{(\w+)(?::(\w+))?\}/g, (_whole, key: string, which?: string) => {
      if (key === "year") return `${columnName(column)}$${YEAR_ROW + 1}`;
      const place = places.get(key);
      if (!place) throw new Error(`The sample has no line "${key}".`);
      const { sheet, row, line } = place;
      const prefix = sheet === home ? "" : `${quoteSheet(sheet)}!`;
      const at = (index: number) => `${columnName(index)}${row + 1}`;
      if (which === "years") return `${prefix}${at(BASE + 1)}:${at(LAST)}`;
      if (which) return prefix + at(which === "last" ? LAST : column - 1);
      if (line.years !== undefined || (column === BASE && sheet === home)) return prefix + at(column);
      return line.name ?? `${prefix}$${columnName(BASE)}$${row + 1}`;
    });
}

function lineCells(line: ModelLine, resolve: Resolve): (Cell | undefined)[] {
  const { label, measure, base, years, look } = line;
  const figure = (entry: CellInput | undefined, column: number): Cell | undefined => {
    const style: Style = {
      ...look,
      ...(measure === TEST ? { horizontal: "right" } : { numberFormat: measure.numberFormat }),
    };
    if (entry === undefined) return look && column === BASE ? { value: null, style } : undefined;
    if (typeof entry === "number") return { value: entry, style: { ...style, ...INPUT } };
    return { value: null, formula: resolve(entry, column), style };
  };
  return [
    text(label, { ...look, indent: 1 }),
    text(measure.unit, { ...changeStyle(look, { bold: null }), ...NOTE }),
    figure(base, BASE),
    ...YEARS.map((column, year) => figure(typeof years === "string" ? years : years?.[year], column)),
  ];
}

function yearCells(resolve: Resolve): Cell[] {
  const year = (formula: string, mark: string): Cell => ({
    value: null,
    formula,
    style: { ...BAND, horizontal: "right", numberFormat: `0"${mark}"_)` },
  });
  return [
    text("Year to 31 December", BAND),
    text("Unit", BAND),
    year(resolve("={baseYear}", BASE), "A"),
    ...YEARS.map((column) => year(`=${columnName(column - 1)}${YEAR_ROW + 1}+1`, "E")),
  ];
}

function sheetOf(model: ModelSheet, id: string, note: string, resolve: Resolve): Sheet {
  const frame: Sheet = {
    ...emptySheet(model.name, id),
    gridlines: false,
    frozen: { rows: YEAR_ROW + 1, columns: 0 },
    rowLines: new Map([[0, { size: 24 }]]),
    columnLines: new Map([195, 45, ...[BASE, ...YEARS].map(() => 54)].map((size, column) => [column, { size }])),
  };
  return withCells(frame, [
    ...inRow(0, [text(model.title, { bold: true, fontSize: 14, fontColor: NAVY })]),
    ...inRow(1, [text(note, NOTE)]),
    ...inRow(YEAR_ROW, yearCells(resolve)),
    ...sectionsOf(model).flatMap(({ heading, row, lines }) => [
      ...inRow(
        row,
        Array.from({ length: LAST + 1 }, (_, column) => text(column === 0 ? heading : null, SECTION)),
      ),
      ...lines.flatMap((placed) => inRow(placed.row, lineCells(placed.line, resolve))),
    ]),
  ]);
}

/** Gives each line a row, and the formulas their addresses. `note` goes under every title. */
export function layOut(models: readonly ModelSheet[], note: string): Pick<Snapshot, "sheets" | "names"> {
  const all = models.flatMap((model) =>
    sectionsOf(model).flatMap(({ lines }) => lines.map((placed): Place => ({ sheet: model.name, ...placed }))),
  );
  const places = new Map(all.map((place) => [place.line.key, place]));
  return {
    sheets: models.map((model, index) => sheetOf(model, `sample${index + 1}`, note, resolver(places, model.name))),
    names: all.flatMap(({ sheet, row, line: { name } }): DefinedName[] =>
      name ? [{ name, formula: `=${quoteSheet(sheet)}!$${columnName(BASE)}$${row + 1}` }] : [],
    ),
  };
}
