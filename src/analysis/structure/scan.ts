import { range } from "es-toolkit";
import { type Area, areaOf, type CellAddress, coalesceCells, cornerOf } from "../../formula/address.ts";
import { contains, LAST_COLUMN, positionsIn } from "../../formula/rect.ts";
import { parseFormula } from "../../formula/syntax.ts";
import { cellsIn, type PlacedCell } from "../../workbook/cells.ts";
import type { Cell, Sheet, Snapshot } from "../../workbook/snapshot.ts";
import type { Block } from "../graph/blocks.ts";
import { type Graph, graphOf } from "../graph/graph.ts";
import { RectIndex } from "../graph/rect-index.ts";
import { columnLabel, rowLabel } from "./labels.ts";
import { patternAt } from "./patterns.ts";
import { areaAt, type Call, partsOf, type Reference, type Term, toTerm } from "./term.ts";

export class AreaSet {
  private readonly index: RectIndex<Area>;
  /** Cells are mostly asked about in order, so the area that held one is likely to hold the next. */
  private latest: Area | undefined;

  constructor(readonly areas: readonly Area[]) {
    this.index = new RectIndex(areas, (area) => area);
  }

  overlaps(area: Area): boolean {
    const found = this.index.find(area, ({ sheet }) => sheet === area.sheet);
    this.latest = found ?? this.latest;
    return found !== undefined;
  }

  has(cell: CellAddress): boolean {
    const { latest } = this;
    return (latest?.sheet === cell.sheet && contains(latest, cell.row, cell.column)) || this.overlaps(areaOf(cell));
  }
}

/** The cells that read none of the others. In a loop there is none, and then all are. */
export function sourcesAmong<Found extends CellAddress>(graph: Graph, cells: readonly Found[]): readonly Found[] {
  const all = new AreaSet(coalesceCells(cells));
  const sources = cells.filter((cell) => !graph.precedents(cell).some(({ area }) => all.overlaps(area)));
  return sources.length > 0 ? sources : cells;
}

export const cellsOf = (areas: readonly Area[]): CellAddress[] =>
  areas.flatMap((area) => Array.from(positionsIn(area), ({ row, column }) => ({ sheet: area.sheet, row, column })));

export const rowsOf = (area: Area): Area[] =>
  range(area.top, area.bottom + 1).map((row) => ({ ...area, top: row, bottom: row }));

/** Cells of a sheet that were filled from one another share one of these. */
export interface Formula {
  readonly pattern: string;
  readonly term: Term;
  readonly parts: readonly Term[];
  readonly references: readonly Reference[];
  readonly calls: readonly Call[];
  /** Arithmetic on typed numbers alone, as in `=1200+35`. */
  readonly isConstant: boolean;
}

/** A rectangle filled with one formula. */
export interface Fill {
  readonly block: Block;
  readonly first: CellAddress;
  readonly formula: Formula;
}

/** Works a result out once for each object, and keeps it no longer than the object. */
export function cached<Key extends object, Result extends object>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    const result = results.get(key) ?? compute(key);
    results.set(key, result);
    return result;
  };
}

export const scanOf = cached((snapshot: Snapshot) => new Scan(snapshot));

/** What has been worked out about a sheet so far. */
interface KnownSheet {
  readonly sheet: Sheet;
  readonly formulas: Map<string, Formula>;
  readonly rowLabels: Map<number, string>;
  readonly columnLabels: Map<number, string>;
}

/** A workbook as the rules see it. Each distinct formula is parsed once. Sheets are named as the workbook spells them. */
export class Scan {
  readonly graph: Graph;
  readonly fills: readonly Fill[];
  private readonly sheets: ReadonlyMap<string, KnownSheet>;

  constructor(readonly snapshot: Snapshot) {
    this.graph = graphOf(snapshot);
    this.sheets = new Map(
      snapshot.sheets.map((sheet) => [
        sheet.name,
        { sheet, formulas: new Map(), rowLabels: new Map(), columnLabels: new Map() },
      ]),
    );
    this.fills = this.graph.blocks().flatMap((block) => {
      const first = cornerOf(block);
      const formula = this.formula(first);
      return formula ? [{ block, first, formula }] : [];
    });
  }

  sheet(name: string): Sheet | undefined {
    return this.sheets.get(name)?.sheet;
  }

  cell({ sheet, row, column }: CellAddress): Cell | undefined {
    return this.sheet(sheet)?.rows.get(row)?.get(column);
  }

  cellsIn(area: Area): Iterable<PlacedCell> {
    const sheet = this.sheet(area.sheet);
    return sheet ? cellsIn(sheet, area) : [];
  }

  /** The addresses of the cells that exist in the area, or of those that pass a test. */
  addressesIn(area: Area, test?: (address: CellAddress, cell: Cell) => unknown): CellAddress[] {
    const found: CellAddress[] = [];
    for (const { row, column, cell } of this.cellsIn(area)) {
      const address = { sheet: area.sheet, row, column };
      if (!test || test(address, cell)) found.push(address);
    }
    return found;
  }

  /** What the formula in the cell names, in the order written. */
  areasReadBy(cell: CellAddress): Area[] {
    return this.formula(cell)?.references.map((reference) => areaAt(reference, cell)) ?? [];
  }

  /** Every cell of the workbook that passes the test, in reading order. */
  cellsWhere(test: (cell: Cell) => boolean): CellAddress[] {
    const found: CellAddress[] = [];
    for (const { name: sheet, rows } of this.snapshot.sheets) {
      for (const [row, cells] of rows)
        for (const [column, cell] of cells) if (test(cell)) found.push({ sheet, row, column });
    }
    return found;
  }

  number(address: CellAddress): number | undefined {
    const value = this.cell(address)?.value;
    return typeof value === "number" ? value : undefined;
  }

  /** The number in a cell that depends on no other. */
  typedNumber(address: CellAddress): number | undefined {
    const cell = this.cell(address);
    if (typeof cell?.value !== "number" || cell.spilled) return undefined;
    return cell.formula === undefined || this.formula(address)?.isConstant ? cell.value : undefined;
  }

  formula(address: CellAddress): Formula | undefined {
    const known = this.sheets.get(address.sheet);
    const pattern = known && patternAt(known.sheet, address.row, address.column);
    if (!known || pattern === undefined) return undefined;
    // `[@Price]` means another column in each table.
    const key = known.sheet.tables.length > 1 ? `${this.graph.scope.tableAt(address)?.name}${pattern}` : pattern;
    let formula = known.formulas.get(key);
    if (!formula) {
      formula = describe(pattern, toTerm(parseFormula(this.cell(address)?.formula ?? ""), this.graph.scope, address));
      known.formulas.set(key, formula);
    }
    return formula;
  }

  rowLabel(cell: CellAddress): string {
    return this.label(cell, rowLabel, "rowLabels");
  }

  columnLabel(cell: CellAddress): string {
    return this.label(cell, columnLabel, "columnLabels");
  }

  /** Many rules ask for the labels of the same cells. */
  private label(
    { sheet, row, column }: CellAddress,
    find: typeof rowLabel,
    kind: "rowLabels" | "columnLabels",
  ): string {
    const known = this.sheets.get(sheet);
    if (!known || column < 0) return "";
    const key = row * (LAST_COLUMN + 1) + column;
    let label = known[kind].get(key);
    if (label === undefined) {
      label = find(known.sheet, row, column, this.snapshot.date1904) ?? "";
      known[kind].set(key, label);
    }
    return label;
  }
}

function describe(pattern: string, term: Term): Formula {
  const parts = partsOf(term);
  const calls = parts.filter((part) => part.kind === "call");
  const references = parts.filter((part) => part.kind === "reference");
  const isConstant =
    references.length === 0 &&
    parts.every((part) => part.kind !== "opaque") &&
    calls.every(({ name }) => "*/^".includes(name));
  return { pattern, term, parts, references, calls, isConstant };
}
