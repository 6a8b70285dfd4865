import { graphOf } from "../../analysis/graph/graph.ts";
import { areaLabel } from "../../analysis/preview/cell-rows.ts";
import { shownIn } from "../../analysis/structure/key-outputs.ts";
import { rowLabel } from "../../analysis/structure/labels.ts";
import { patternOf } from "../../analysis/structure/patterns.ts";
import { groupBy } from "../../base/lists.ts";
import { type Area, areaOf, type CellAddress, formatArea, formatCell } from "../../formula/address.ts";
import {
  coalesce,
  contains,
  enclose,
  heightOf,
  type Position,
  positionsIn,
  rectAt,
  sizeOf,
  widthOf,
} from "../../formula/rect.ts";
import { regionAt } from "../../formula/region.ts";
import { cellAt, findCell } from "../../workbook/cells.ts";
import { type Content, contentOf, setCellsOf } from "../../workbook/edit.ts";
import { type Cell, closeValue, findSheet, isError, type Snapshot, type Value } from "../../workbook/snapshot.ts";
import { touchesHeader } from "../../workbook/tables.ts";
import type { Alignment } from "../align/alignment.ts";
import type { FormulaFollower } from "../align/formulas.ts";
import type { SheetPair } from "../align/sheet-pair.ts";
import type { ChangeKind, Plain } from "../comparison.ts";
import type { Found, Stage } from "./found.ts";
import type { Retired } from "./retired.ts";

/** One cell that was edited, at its new address. A version in which nothing is typed there has no cell. */
interface Difference extends Position {
  readonly from: Position;
  readonly before?: Cell;
  readonly after?: Cell;
}

export interface CellChanges {
  readonly found: Found[];
  /** The formulas that are as they were, and have another result. */
  readonly effects: CellAddress[];
  /** The formulas that read deleted cells, written for the old version so that they keep reading the old values. */
  readonly bereft: (CellAddress & { readonly content: Content })[];
}

export const typedIn = (cell: Cell | undefined): Cell | undefined =>
  cell && (cell.formula !== undefined || (cell.value !== null && cell.value !== "" && !cell.spilled))
    ? cell
    : undefined;

export const plainValue = (value: Value): Plain => (isError(value) ? value.error : value);
const plainOf = (cell: Cell | undefined): Plain => cell?.formula ?? plainValue(cell?.value ?? null);

/** Some programs save 15 digits, and others 17. */
const SAVED_DIGITS = 1e-14;

function isSameTyped(a: Value, b: Value): boolean {
  if (typeof a !== "number" || typeof b !== "number") return closeValue(a, b);
  return Math.abs(a - b) <= SAVED_DIGITS * Math.abs(a);
}

/** An array of one cell is how some programs save any formula that handles arrays. */
const blockOf = ({ mode, span }: Cell): string =>
  (mode === "array" || mode === "data-table") && span && span.rows * span.columns > 1 ? mode : "";

/** Text is an input where it steers a calculation, as a scenario's name or a record's region does. */
function isTextInput(snapshot: Snapshot, pair: SheetPair, { row, column }: Position): boolean {
  if (pair.now.validations.some(({ rect }) => contains(rect, row, column))) return true;
  const isField =
    typedIn(cellAt(pair.now, row, column - 1)) !== undefined &&
    [-1, 1].some((down) => typeof cellAt(pair.now, row + down, column)?.value === "string");
  return graphOf(snapshot)
    .readers(areaOf({ sheet: pair.now.name, row, column }))
    .some(({ block, link, rect }) => {
      const reader = { sheet: block.sheet, row: rect.top, column: rect.left };
      return typeof findCell(snapshot, reader)?.value !== "string" && (isField || sizeOf(regionAt(link, reader)) === 1);
    });
}

/** Finds the edits to the cells that both versions have. */
export class CellComparer {
  private readonly result: CellChanges = { found: [], effects: [], bereft: [] };

  constructor(
    private readonly alignment: Alignment,
    private readonly formulas: FormulaFollower,
    private readonly retired: Retired,
  ) {}

  compare(): CellChanges {
    for (const pair of this.alignment.pairs) {
      const fills = groupBy(this.differences(pair), (difference) => this.fillKey(pair, difference));
      const entries = [...fills.values()].flatMap((cells) => this.entries(pair, cells));
      entries.sort((a, b) => a.area.top - b.area.top || a.area.left - b.area.left);
      for (const { area, cells } of entries) this.result.found.push(this.found(pair, area, cells));
    }
    return this.result;
  }

  private *differences(pair: SheetPair): Generator<Difference> {
    for (const [row, cells] of pair.now.rows) {
      for (const [column, cell] of cells) {
        const from = cell.value !== null || cell.formula !== undefined ? pair.origin(row, column) : undefined;
        if (!from) continue;
        const old = pair.isVacated(from, { row, column }) ? undefined : cellAt(pair.old, from.row, from.column);
        const [before, after] = [typedIn(old), typedIn(cell)];
        if (after && !(before && this.isUnchanged(pair, before, after, from, { row, column })))
          yield { row, column, from, before, after };
        else if ((after?.formula !== undefined || cell.spilled) && hasOtherResult(old, cell))
          this.result.effects.push({ sheet: pair.now.name, row, column });
      }
    }
    for (const [row, cells] of pair.old.rows) {
      for (const [column, before] of cells) {
        const to = typedIn(before) && pair.follow(row, column);
        if (to && !typedIn(cellAt(pair.now, to.row, to.column))) yield { ...to, from: { row, column }, before };
      }
    }
  }

  private isUnchanged(pair: SheetPair, before: Cell, after: Cell, from: Position, to: Position): boolean {
    if (before.formula === undefined || after.formula === undefined)
      return before.formula === after.formula && isSameTyped(before.value, after.value);
    return (
      blockOf(before) === blockOf(after) && this.formulas.isCellUnchanged(pair, from, to, before.formula, after.formula)
    );
  }

  private kindOf(pair: SheetPair, difference: Difference): ChangeKind {
    const { before, after } = difference;
    if (after?.formula !== undefined) return "formula";
    if (before?.formula !== undefined) return after ? "hardcode" : "formula";
    const isText = [before, after].every((cell) => !cell || typeof cell.value === "string");
    return isText && !isTextInput(this.alignment.now, pair, difference) ? "label" : "input";
  }

  /** Equal for the cells that one fill, paste or deletion could have changed. */
  private fillKey(pair: SheetPair, difference: Difference): string {
    const { row, column, from, before, after } = difference;
    const was = before ? (before.formula === undefined ? "typed" : "formula") : "blank";
    if (after?.formula !== undefined) return `${was} ${patternOf(after.formula, row, column)}`;
    const kind = this.kindOf(pair, difference);
    if (!after) return `${kind} cleared`;
    if (before?.formula !== undefined) return `${kind} ${patternOf(before.formula, from.row, from.column)}`;
    return before ? `${kind} to ${JSON.stringify(after.value)}` : `${kind} new`;
  }

  private entries(pair: SheetPair, cells: readonly Difference[]): { area: Area; cells: Difference[] }[] {
    const byPlace = new Map(cells.map((cell) => [`${cell.row} ${cell.column}`, cell]));
    // Two assumptions, one above the other, that come to the same figure were not filled.
    const isRetyped = cells.some(({ before, after }) => before && after && !before.formula && !after.formula);
    return coalesce(cells)
      .flatMap((rect) =>
        isRetyped && heightOf(rect) === 2
          ? [rect.top, rect.bottom].map((top) => ({ ...rect, top, bottom: top }))
          : rect,
      )
      .map((rect) => ({
        area: { sheet: pair.now.name, ...rect },
        cells: [...positionsIn(rect)].flatMap(({ row, column }) => byPlace.get(`${row} ${column}`) ?? []),
      }));
  }

  private found(pair: SheetPair, area: Area, cells: readonly Difference[]): Found {
    const { old, now } = this.alignment;
    const [first] = cells as [Difference];
    const kind = this.kindOf(pair, first);
    const oldArea = { sheet: pair.old.name, ...cells.map(({ from }) => rectAt(from)).reduce(enclose) };
    const uses = this.retired.uses;
    const contents = cells.map((cell) => this.oldContent(pair, cell));
    const edit = setCellsOf(
      area,
      (row, column) => contents[(row - area.top) * widthOf(area) + column - area.left] ?? null,
    );
    const isRevertible = this.retired.uses === uses;
    // At the new addresses, the two formulas differ only where they were edited.
    const followed = isRevertible && first.before && { ...first.before, ...contents[0] };
    const [was, is] = [
      { sheet: pair.old.name, ...first.from },
      { sheet: area.sheet, row: first.row, column: first.column },
    ];
    const label = labelFor(now, area, kind) ?? labelFor(old, oldArea, kind);
    const each = cells.map(({ row, column, from, before, after }) => ({
      old: formatCell({ ...was, ...from }),
      new: formatCell({ ...is, row, column }),
      before: plainOf(before),
      after: plainOf(after),
    }));
    const result = kind === "hardcode" && shownIn(old, was, first.before?.value ?? null);
    const change = {
      kind,
      old: formatArea(oldArea),
      new: formatArea(area),
      before: plainOf(first.before),
      after: plainOf(first.after),
      ...(label && { label }),
      shown: { ...shownPair([old, was, followed || first.before], [now, is, first.after]), ...(result && { result }) },
      ...(!isUniform(cells) && { each }),
      ...(isRevertible && { revert: [edit] }),
    };
    const stage: Stage = !first.before
      ? "added"
      : !first.after
        ? "cleared"
        : kind === "formula" || kind === "hardcode"
          ? kind
          : "input";
    // A table's header names its column, and formulas have followed that already.
    return touchesHeader(now, edit) ? { change } : { change, undo: { stage, area, edits: [edit] } };
  }

  private oldContent(pair: SheetPair, { before, from }: Difference): Content {
    const content = contentOf(before);
    // Rich text is a record of the other file's, which means nothing in this one.
    if (!("formula" in content)) return { value: content.value };
    const { refer, uses } = this.retired;
    const formula = this.formulas.follow(content.formula, { pair }, refer);
    if (this.retired.uses > uses) {
      const kept = { ...content, formula: this.formulas.replaceLost(content.formula, { pair }, refer) };
      this.result.bereft.push({ sheet: pair.old.name, ...from, content: kept });
    }
    return { ...content, formula };
  }
}

/** A few rows are called by their own names, and a label by its row's alone. */
function labelFor(snapshot: Snapshot, area: Area, kind: ChangeKind): string | undefined {
  const sheet = findSheet(snapshot, area.sheet);
  if (!sheet || (heightOf(area) === 1 && kind !== "label")) return areaLabel(snapshot, area);
  const [first, last] = [area.top, area.bottom].map((row) => rowLabel(sheet, row, area.left, snapshot.date1904));
  const lines = first === last ? first : first && last && `${first} ${heightOf(area) === 2 ? "and" : "to"} ${last}`;
  return [lines, kind !== "label" && areaLabel(snapshot, area)].filter(Boolean).join(", ") || undefined;
}

/** A formula that was saved without a result has not changed it. */
const hasOtherResult = (old: Cell | undefined, { value }: Cell): boolean =>
  old !== undefined && old.value !== null && value !== null && !closeValue(old.value, value);

function isUniform(cells: readonly Difference[]): boolean {
  const gist = (cell: Cell | undefined, { row, column }: Position) =>
    cell?.formula === undefined ? plainOf(cell) : patternOf(cell.formula, row, column);
  const isOne = (gistOf: (cell: Difference) => Plain) => new Set(cells.map(gistOf)).size === 1;
  return (
    cells.length === 1 || (isOne(({ before, from }) => gist(before, from)) && isOne((one) => gist(one.after, one)))
  );
}

type Side = readonly [Snapshot, CellAddress, Cell | undefined];

/** In the cells' formats, unless those would hide the difference. */
function shownPair(...sides: [Side, Side]): { before: string; after: string } {
  const show = (isExact: boolean) =>
    sides.map(([snapshot, address, cell]) => {
      if (!cell || cell.formula !== undefined) return cell?.formula ?? "blank";
      if (typeof cell.value === "string") return `"${cell.value}"`;
      const text = shownIn(snapshot, address, cell.value);
      return isExact || (cell.value !== 0 && !/[1-9A-Z]/.test(text)) || !/\w/.test(text) ? String(plainOf(cell)) : text;
    });
  const rounded = show(false);
  const [before = "", after = ""] = rounded[0] === rounded[1] ? show(true) : rounded;
  return { before, after };
}
