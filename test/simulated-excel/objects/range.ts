import { type Area, formatArea, formatCell } from "../../../src/formula/address.ts";
import {
  coalesce,
  contains,
  covers,
  enclose,
  heightOf,
  intersection,
  overlaps,
  rectAt,
  sizeOf,
  WHOLE_SHEET,
  widthOf,
} from "../../../src/formula/rect.ts";
import { cellAt, cellsIn, isFilled, styleAt } from "../../../src/workbook/cells.ts";
import { displayText } from "../../../src/workbook/display.ts";
import { isError } from "../../../src/workbook/snapshot.ts";
import type { Book } from "../book.ts";
import { checkShape, enter } from "../entry.ts";
import { Hang, invalid, refuse } from "../refusal.ts";
import { hyperlinkAt, link, move, setRuns, sort, unlink } from "./cells.ts";
import { Collection } from "./collection.ts";
import { ConditionalFormats } from "./conditional-formats.ts";
import { cellFormat, formatCells, RangeFormat, runsAt } from "./format.ts";
import { groupLines, merge, setLines, shiftLines } from "./lines.ts";
import { calculatesOnArrays, spansOn } from "./spans.ts";
import { DataValidation, validatedRects } from "./validation.ts";

export function rangeAreas(book: Book, areas: Area[]) {
  if (areas.length === 0) return null;
  const rangesOf = (rects) =>
    rangeAreas(
      book,
      rects.map((rect) => ({ sheet: areas[0].sheet, ...rect })),
    );
  return {
    areas: new Collection(() => areas.map((area) => new Range(book, area))),
    conditionalFormats: new ConditionalFormats(book, areas, rangesOf),
  };
}

const BLACK_PNG = "iVBORw0KGgoAAAANSUhEUgAAAAgAAAAICAIAAABLbSncAAAADElEQVR4nGNgGB4AAADIAAGtQHYiAAAAAElFTkSuQmCC";

const count = (first, last) => Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
const shown = (value) => (isError(value) ? value.error : (value ?? ""));

function typeOf(value) {
  if (value === null) return "Empty";
  return { number: "Double", string: "String", boolean: "Boolean", object: "Error" }[typeof value];
}

export class Range {
  constructor(
    readonly book: Book,
    readonly area: Area,
  ) {}

  get #sheet() {
    return this.book.sheet(this.area.sheet);
  }

  #at({ top, left, bottom, right }) {
    return new Range(this.book, { sheet: this.area.sheet, top, left, bottom, right });
  }

  #grid(read) {
    if (sizeOf(this.area) > this.book.quirks.cellLimit) return null;
    const [sheet, { top, left, bottom, right }] = [this.#sheet, this.area];
    const columns = count(left, right);
    return count(top, bottom).map((row) => columns.map((column) => read(sheet, row, column)));
  }

  /** A cell's value, or `placeholder` for a picture or a linked data type. */
  #unlessRich(placeholder, read) {
    const { richCells } = this.book;
    return this.#grid((sheet, row, column) =>
      richCells.size > 0 && richCells.has(formatCell({ sheet: sheet.name, row, column }))
        ? placeholder
        : read(cellAt(sheet, row, column) ?? { value: null }, sheet, row, column),
    );
  }

  /** True if the rectangles cover the range, null if they cover a part. */
  #isAllIn(rects) {
    const touching = rects.filter((rect) => overlaps(rect, this.area));
    return touching.length > 0 && (touching.some((rect) => covers(rect, this.area)) || null);
  }

  get address() {
    return formatArea(this.area);
  }

  get values() {
    return this.#unlessRich("#VALUE!", ({ value }) => shown(value));
  }

  set values(grid) {
    this.formulas = grid;
  }

  get valueTypes() {
    return this.#unlessRich("RichValue", ({ value }) => typeOf(value));
  }

  get formulas() {
    return this.#unlessRich("#VALUE!", ({ value, formula, spilled }, sheet, row, column) => {
      if (!spilled) return formula ?? shown(value);
      const span = spansOn(sheet).find((rect) => contains(rect, row, column));
      if (span && !span.isSpill) return span.formula;
      return this.book.quirks.spillsShowInFormulas ? shown(value) : "";
    });
  }

  set formulas(grid) {
    enter(this.book, this.area, grid, "ThisLocalAddin");
  }

  get numberFormat() {
    return this.#grid((sheet, row, column) => styleAt(sheet, row, column)?.numberFormat ?? "General");
  }

  set numberFormat(grid) {
    checkShape(this.area, grid);
    formatCells(this.book, this.area, (row, column) => {
      const format = grid[row - this.area.top][column - this.area.left];
      if (format === null) return {};
      const respelt = format.replace(/(?<!\$)€/, "[$€-407]").replace(/^hh:/, "h:");
      const held = this.book.quirks.respellsNumberFormats ? respelt : format;
      return { numberFormat: held === "" || held === "General" ? null : held };
    });
  }

  get hasSpill() {
    return this.#isAllIn(spansOn(this.#sheet).filter((span) => span.isSpill && sizeOf(span) > 1));
  }

  get savedAsArray() {
    const spans = spansOn(this.#sheet).filter(({ mode }) => mode !== "data-table");
    const isModern = ({ cell: { formula, mode } }) =>
      formula?.includes(":") && !mode && calculatesOnArrays(formula) && this.book.quirks.savesModernFormulasAsArrays;
    return this.#isAllIn([...spans, ...coalesce([...cellsIn(this.#sheet, this.area)].filter(isModern))]);
  }

  get formulaArray() {
    return spansOn(this.#sheet).find((span) => span.mode === "array" && covers(span, this.area))?.formula ?? null;
  }

  get columnHidden() {
    const states = new Set(this.getColumnProperties().map(({ columnHidden }) => columnHidden));
    return states.size === 1 ? states.has(true) : null;
  }

  get rowHidden() {
    const { top, bottom } = this.area;
    const hidden = [...this.#sheet.rowLines].filter(([row, line]) => line.hidden && row >= top && row <= bottom);
    return hidden.length > 0 && (hidden.length === heightOf(this.area) || null);
  }

  set rowHidden(hidden) {
    setLines(this.book, this.area, "rows", { hidden });
  }

  set columnHidden(hidden) {
    setLines(this.book, this.area, "columns", { hidden });
  }

  get text() {
    return this.#grid((sheet, row, column) =>
      displayText(
        cellAt(sheet, row, column)?.value ?? null,
        styleAt(sheet, row, column)?.numberFormat,
        this.book.snapshot.date1904,
      ),
    );
  }

  /** Only "Normal", which takes away every format. */
  set style(_name) {
    const sheet = this.book.unprotected(this.area.sheet);
    const keysAt = (row, column) => Object.keys(styleAt(sheet, row, column) ?? {});
    formatCells(this.book, this.area, (row, column) =>
      Object.fromEntries(keysAt(row, column).map((key) => [key, null])),
    );
  }

  get conditionalFormats() {
    return rangeAreas(this.book, [this.area]).conditionalFormats;
  }

  get dataValidation() {
    return new DataValidation(this.book, this.area);
  }

  insert(direction) {
    shiftLines(this.book, this.area, "insert_lines", direction === "Down" ? "rows" : "columns");
    return this;
  }

  delete(direction) {
    shiftLines(this.book, this.area, "delete_lines", direction === "Up" ? "rows" : "columns");
  }

  group(option) {
    groupLines(this.book, this.area, option, 1);
  }

  ungroup(option) {
    groupLines(this.book, this.area, option, -1);
  }

  get format() {
    return new RangeFormat(this.book, this.area, this);
  }

  getCellProperties({ hyperlink, textRuns }) {
    return this.#grid((sheet, row, column) => ({
      format: cellFormat(this.book, sheet, row, column),
      ...(hyperlink && { hyperlink: hyperlinkAt(sheet, row, column) }),
      ...(textRuns && { textRuns: runsAt(sheet, row, column) }),
    }));
  }

  setCellProperties([[{ textRuns }]]) {
    setRuns(this.book, this.area, textRuns);
  }

  set hyperlink(hyperlink) {
    link(this.book, this.area, hyperlink);
  }

  clear(what) {
    if (what !== "Hyperlinks") invalid("only clearing links is simulated");
    unlink(this.book, this.area);
  }

  get sort() {
    return { apply: ([{ key }]) => sort(this.book, this.area, key) };
  }

  moveTo({ area }) {
    move(this.book, this.area, area);
  }

  getRowProperties() {
    const { rowLines, defaultRowHeight } = this.#sheet;
    return count(this.area.top, this.area.bottom).map((row) => {
      const { hidden = false, size = defaultRowHeight } = rowLines.get(row) ?? {};
      return { rowHidden: hidden, format: { rowHeight: hidden ? 0 : size } };
    });
  }

  getColumnProperties() {
    const { columnLines, defaultColumnWidth } = this.#sheet;
    return count(this.area.left, this.area.right).map((column) => {
      const { hidden = false, size } = columnLines.get(column) ?? {};
      const columnWidth = hidden ? 0 : (size ?? defaultColumnWidth);
      return { columnHidden: hidden, format: { columnWidth, useStandardWidth: size === undefined } };
    });
  }

  getCell(down, across) {
    return this.#at(rectAt({ row: this.area.top + down, column: this.area.left + across }));
  }

  getUsedRangeOrNullObject(valuesOnly) {
    let used;
    for (const placed of cellsIn(this.#sheet, this.area)) {
      if (!valuesOnly || isFilled(placed.cell)) used = enclose(used ?? rectAt(placed), rectAt(placed));
    }
    const { merges, rowLines } = this.#sheet;
    const rows = [...rowLines.keys()].map((row) => rectAt({ row, column: used?.left ?? 0 }));
    for (const rect of valuesOnly ? [] : [...merges, ...rows]) used = enclose(used ?? rect, rect);
    return used ? this.#at(used) : null;
  }

  getSpillingToRangeOrNullObject() {
    const { top, left } = this.area;
    const spill = spansOn(this.#sheet).find((span) => span.isSpill && span.top === top && span.left === left);
    return spill ? this.#at(spill) : null;
  }

  /** Formulas and validation only. Asked of one cell it searches the whole sheet, as Go To Special does. */
  getSpecialCellsOrNullObject(cellType, valueType) {
    const sheet = this.#sheet;
    if (sheet.protected) refuse("AccessDenied", "The sheet is protected.");
    if (cellType === "DataValidations") {
      const searched = sizeOf(this.area) === 1 ? WHOLE_SHEET : this.area;
      if (covers(searched, WHOLE_SHEET) && this.book.quirks.hangsOnWholeGridSearch) throw new Hang();
      const rects = validatedRects(sheet).flatMap((rect) => intersection(rect, searched) ?? []);
      return rangeAreas(
        this.book,
        rects.map((rect) => this.#at(rect).area),
      );
    }
    const found = [...cellsIn(sheet, sizeOf(this.area) === 1 ? undefined : this.area)].filter(
      ({ cell }) => cell.formula && (valueType !== "Text" || typeof cell.value === "string"),
    );
    return rangeAreas(
      this.book,
      found.map((placed) => this.#at(rectAt(placed)).area),
    );
  }

  merge() {
    merge(this.book, this.area);
  }

  unmerge() {
    this.book.restructure({ kind: "set_merge", area: this.area, merged: false });
  }

  getMergedAreasOrNullObject() {
    const isFound = (merge) =>
      this.book.quirks.missesMergesAnchoredOutside
        ? contains(this.area, merge.top, merge.left)
        : overlaps(this.area, merge);
    const merges = this.#sheet.merges.filter(isFound).map((merge) => this.#at(merge).area);
    return merges.length > 512 ? refuse("GeneralException", "Too many merged areas.") : rangeAreas(this.book, merges);
  }

  async getImage() {
    const { image } = this.book.quirks;
    if (image === "refused") refuse("GeneralException", "An internal error has occurred.");
    if (image === "undecodable") return btoa("MM\0*not a PNG at all");
    if (image === "black") return BLACK_PNG;
    const { drawRange } = await import("../../../src/render/draw-range.ts");
    const { png } = await drawRange(this.book.snapshot, this.area);
    return image === "cut short" ? png.slice(0, 100) : png;
  }

  select() {
    this.book.selection = [this.area];
    this.book.raiseAt("SelectionChanged", this.area);
  }

  // The library splits a large write by itself, with these three.
  _ValidateArraySize(rows, columns) {
    if (rows !== heightOf(this.area) || columns !== widthOf(this.area)) checkShape(this.area, []);
  }

  getRow(offset) {
    return this.#at({ ...this.area, top: this.area.top + offset, bottom: this.area.top + offset });
  }

  getBoundingRect(other: Range) {
    return this.#at(enclose(this.area, other.area));
  }
}
