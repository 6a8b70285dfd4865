import { memoize } from "es-toolkit";
import { contains, LAST_COLUMN, LAST_ROW, type Position } from "../../formula/rect.ts";
import { type TableTarget, type Target, targetOf } from "../../formula/references.ts";
import { type Axis, type End, fixedAxis, type Region } from "../../formula/region.ts";
import { type Expression, parseFormula } from "../../formula/syntax.ts";
import type { DefinedName, Snapshot, Table } from "../../workbook/snapshot.ts";

/** A region on a sheet, named as the workbook spells it. */
export interface SheetRegion extends Region {
  readonly sheet: string;
}

/** Where a formula stands. */
export interface Home extends Position {
  readonly sheet: string;
}

export interface Definition {
  readonly name: string;
  readonly formula: string;
  /** Undefined if the formula cannot be read. */
  readonly tree: Expression | undefined;
}

export type Location =
  | { readonly kind: "regions"; readonly regions: readonly SheetRegion[]; readonly table?: string }
  | { readonly kind: "definition"; readonly definition: Definition }
  | { readonly kind: "external" | "missing-name" | "missing-sheet" | "missing-table" };

/** Defined names are written as if they stood in A1. */
export const NAME_ORIGIN: Position = { row: 0, column: 0 };

const OWN_ROW: End = { offset: 0, relative: true };

/** The sheets, names and tables that references resolve against. Snapshots that differ only in their cells share one. */
export class Scope {
  readonly sheets: readonly string[];
  private readonly sheetIndexes: ReadonlyMap<string, number>;
  private readonly tablesBySheet: readonly (readonly Table[])[];
  private readonly tables = new Map<string, { sheet: string; table: Table }>();
  private readonly names = new Map<string, DefinedName>();
  private readonly headingsOf = memoize((table: Table) => table.columns.map(plainHeading));
  private readonly parsed = memoize((name: DefinedName): Definition => ({ ...name, tree: parseFormula(name.formula) }));

  constructor({ sheets, names }: Snapshot) {
    this.sheets = sheets.map(({ name }) => name);
    this.sheetIndexes = new Map(sheets.map(({ name }, index) => [name.toLowerCase(), index]));
    this.tablesBySheet = sheets.map(({ tables }) => tables);
    for (const { name: sheet, tables } of sheets) {
      for (const table of tables) this.tables.set(table.name.toLowerCase(), { sheet, table });
    }
    for (const defined of names) this.names.set(`${defined.sheet ?? ""}!${defined.name}`.toLowerCase(), defined);
  }

  fits({ sheets }: Snapshot): boolean {
    return (
      sheets.length === this.sheets.length &&
      sheets.every(({ name, tables }, index) => name === this.sheets[index] && tables === this.tablesBySheet[index])
    );
  }

  /** The sheet's position, or -1. */
  indexOf(sheet: string): number {
    return this.sheetIndexes.get(sheet.toLowerCase()) ?? -1;
  }

  definitionOf(name: string, sheet: string): Definition | undefined {
    const defined = this.names.get(`${sheet}!${name}`.toLowerCase()) ?? this.names.get(`!${name.toLowerCase()}`);
    return defined && this.parsed(defined);
  }

  /** What formulas on a sheet must share to mean the same. `[@Price]` is another column in each table. */
  keyOf(pattern: string, home: Home): string {
    return this.tables.size > 0 ? `${this.tableAt(home)?.name ?? ""}${pattern}` : pattern;
  }

  tableAt({ sheet, row, column }: Home): Table | undefined {
    return this.tablesBySheet[this.indexOf(sheet)]?.find(({ rect }) => contains(rect, row, column));
  }

  /** @param inName whether the reference is part of a defined name, where relative ones wrap round the grid */
  locate(target: Target, home: Home, inName: boolean): Location {
    if (target.kind === "external") return target;
    if (target.kind === "table") return this.locateTable(target, home);
    const sheet = target.sheet ?? home.sheet;
    if (this.indexOf(sheet) < 0) return { kind: /\.xl\w+$|^\[?\d+\]?$/i.test(sheet) ? "external" : "missing-sheet" };
    if (target.kind === "name") {
      const definition = this.definitionOf(target.name, sheet);
      if (definition) return { kind: "definition", definition };
      const whole = this.locateTable({ kind: "table", table: target.name, columns: [], sections: [] }, home);
      return whole.kind === "regions" ? whole : { kind: "missing-name" };
    }
    const [first, last] = [this.indexOf(sheet), this.indexOf(target.lastSheet ?? sheet)];
    if (last < 0) return { kind: "missing-sheet" };
    const { rows, columns } = target.region;
    const region = inName ? { rows: wrapped(rows, LAST_ROW), columns: wrapped(columns, LAST_COLUMN) } : target.region;
    const sheets = this.sheets.slice(Math.min(first, last), Math.max(first, last) + 1);
    return { kind: "regions", regions: sheets.map((name) => ({ sheet: name, ...region })) };
  }

  /** The one region that a reference stands for, directly or through a name that is only a reference. */
  regionOf(target: Target, home: Home, inName: boolean): SheetRegion | undefined {
    let location = this.locate(target, home, inName);
    const tree = location.kind === "definition" ? location.definition.tree : undefined;
    if (tree?.type === "ReferenceIdentifier") location = this.locate(targetOf(tree, NAME_ORIGIN), home, true);
    return location.kind === "regions" && location.regions.length === 1 ? location.regions[0] : undefined;
  }

  private locateTable({ table: name, columns, sections }: TableTarget, home: Home): Location {
    const found = this.tables.get((name || (this.tableAt(home)?.name ?? "")).toLowerCase());
    if (!found) return { kind: "missing-table" };
    const { sheet, table } = found;
    const indexes = columns.map((column) => this.headingsOf(table).indexOf(plainHeading(column)));
    const rows = tableRows(table, sections);
    if (!rows || indexes.includes(-1)) return { kind: "missing-table" };
    const { left, right } = table.rect;
    const across =
      indexes.length > 0 ? fixedAxis(left + Math.min(...indexes), left + Math.max(...indexes)) : fixedAxis(left, right);
    return { kind: "regions", regions: [{ sheet, rows, columns: across }], table: table.name };
  }
}

const plainHeading = (heading: string): string => heading.trim().toLowerCase();

function tableRows({ rect, hasHeader, hasTotals }: Table, sections: readonly string[]): Axis | undefined {
  if (sections.includes("this row")) return [OWN_ROW, OWN_ROW];
  if (sections.includes("all")) return fixedAxis(rect.top, rect.bottom);
  const rows = [
    ...(hasHeader && sections.includes("headers") ? [rect.top] : []),
    ...(sections.length === 0 || sections.includes("data")
      ? [rect.top + Number(hasHeader), rect.bottom - Number(hasTotals)]
      : []),
    ...(hasTotals && sections.includes("totals") ? [rect.bottom] : []),
  ];
  return rows.length > 0 ? fixedAxis(Math.min(...rows), Math.max(...rows)) : undefined;
}

/** Seen from A1, "the row above" is written as the last row. */
function wrapped([first, last]: Axis, edge: number): Axis {
  const wrap = (end: End) => (end.relative && end.offset > edge / 2 ? { ...end, offset: end.offset - edge - 1 } : end);
  return [wrap(first), wrap(last)];
}

const scopes = new WeakMap<Snapshot["names"], Scope>();

export function scopeOf(snapshot: Snapshot): Scope {
  const known = scopes.get(snapshot.names);
  if (known?.fits(snapshot)) return known;
  const scope = new Scope(snapshot);
  scopes.set(snapshot.names, scope);
  return scope;
}
