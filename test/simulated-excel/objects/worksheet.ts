import { parseRect } from "../../../src/formula/address.ts";
import { covers, LAST_COLUMN, LAST_ROW, WHOLE_SHEET } from "../../../src/formula/rect.ts";
import { emptySheet, findSheet } from "../../../src/workbook/snapshot.ts";
import type { Book } from "../book.ts";
import { invalid, refuse } from "../refusal.ts";
import { Charts } from "./charts.ts";
import { Collection } from "./collection.ts";
import { Comments, Notes } from "./comments.ts";
import { AutoFilter } from "./filter.ts";
import { meaningOf, wordFor } from "./members.ts";
import { Names } from "./names.ts";
import { PageBreaks, PageLayout } from "./page.ts";
import { Pivots } from "./pivots.ts";
import { Range, rangeAreas } from "./range.ts";
import { Tables } from "./tables.ts";

const VISIBILITIES = { Visible: "visible", Hidden: "hidden", VeryHidden: "veryHidden" };

function checkName(book: Book, name: string, own?: string) {
  if (!/^[^\\/?*[\]:]{1,31}$/.test(name) || /^'|'$|^history$/i.test(name)) invalid("a sheet cannot have that name");
  const holder = findSheet(book.snapshot, name);
  if (holder && holder.id !== own) refuse("ItemAlreadyExists", "A resource with the same name already exists.");
}

export class Worksheet {
  constructor(
    readonly book: Book,
    readonly id: string,
  ) {}

  get sheet() {
    return this.book.sheet(this.id);
  }

  rangeAt(rect) {
    if (!rect || !covers(WHOLE_SHEET, rect) || rect.bottom < rect.top || rect.right < rect.left)
      invalid("no such range");
    const { top, left, bottom, right } = rect;
    return new Range(this.book, { sheet: this.name, top, left, bottom, right });
  }

  #change(change) {
    this.book.restructure({ kind: "set_sheet", sheet: this.name, change });
  }

  #checkOthersShow() {
    const others = this.book.snapshot.sheets.filter(({ id, visibility }) => id !== this.id && visibility === "visible");
    return others[0] ?? refuse("InvalidOperation", "A workbook needs a visible sheet.");
  }

  get name() {
    return this.sheet.name;
  }

  set name(name) {
    checkName(this.book, name, this.id);
    const old = this.name;
    this.book.restructure({ kind: "rename_sheet", sheet: old, name });
    this.book.selection = this.book.selection.map((area) => (area.sheet === old ? { ...area, sheet: name } : area));
  }

  set position(position) {
    this.#change({ position });
  }

  get visibility() {
    return wordFor(VISIBILITIES, this.sheet.visibility);
  }

  set visibility(word) {
    if (word !== "Visible") this.#checkOthersShow();
    this.#change({ visibility: meaningOf(VISIBILITIES, word) });
  }

  get showGridlines() {
    this.book.requireFocus();
    return this.sheet.gridlines;
  }

  /** What the library calls `showGridlines` when it sets it. */
  set gridlines(gridlines) {
    this.book.requireFocus();
    this.#change({ gridlines });
  }

  get standardHeight() {
    return this.sheet.defaultRowHeight;
  }

  /** In characters. */
  get standardWidth() {
    return Math.round(((this.sheet.defaultColumnWidth / 0.75 - 5) / 7) * 100) / 100;
  }

  set standardWidth(characters) {
    this.book.update({ ...this.sheet, defaultColumnWidth: Math.round(characters * 7 + 5) * 0.75 });
  }

  get protection() {
    const set = (isProtected) => this.book.update({ ...this.sheet, protected: isProtected });
    return { protected: this.sheet.protected, protect: () => set(true), unprotect: () => set(false) };
  }

  get names() {
    this.book.requireFocus("InvalidSelection");
    return new Names(this.book, this.name);
  }

  get freezePanes() {
    this.book.requireFocus();
    const { rows = 0, columns = 0 } = this.sheet.frozen ?? {};
    const rect = { top: 0, left: 0, bottom: rows ? rows - 1 : LAST_ROW, right: columns ? columns - 1 : LAST_COLUMN };
    return {
      getLocationOrNullObject: () => (rows || columns ? this.rangeAt(rect) : null),
      unfreeze: () => this.#change({ frozen: null }),
      freezeRows: (count) => this.#change({ frozen: { rows: count, columns: 0 } }),
      freezeColumns: (count) => this.#change({ frozen: { rows: 0, columns: count } }),
      freezeAt: ({ area }) => this.#change({ frozen: { rows: area.bottom + 1, columns: area.right + 1 } }),
    };
  }

  get pageLayout() {
    return new PageLayout(this);
  }

  get horizontalPageBreaks() {
    return new PageBreaks(this, "rowBreaks");
  }

  get verticalPageBreaks() {
    return new PageBreaks(this, "columnBreaks");
  }

  get charts() {
    return new Charts(this);
  }

  get pivotTables() {
    return new Pivots(this);
  }

  get tables() {
    return new Tables(this);
  }

  get comments() {
    return new Comments(this);
  }

  get notes() {
    return new Notes(this);
  }

  /** Charts are among them. The others are a sheet's `shapes`, by name. */
  get shapes() {
    const charts = this.sheet.objects.filter(({ kind }) => kind === "chart").map(({ name }) => name);
    return new Collection(() => [...charts, ...(this.sheet.shapes ?? [])].map((name) => ({ name })));
  }

  get autoFilter() {
    return new AutoFilter(this);
  }

  getRanges(addresses) {
    return rangeAreas(
      this.book,
      addresses.split(this.book.quirks.speaksGerman ? ";" : ",").map((address) => this.getRange(address).area),
    );
  }

  getRange(address) {
    return this.rangeAt(address ? parseRect(address) : WHOLE_SHEET);
  }

  getRangeByIndexes(top, left, rows, columns) {
    return this.rangeAt({ top, left, bottom: top + rows - 1, right: left + columns - 1 });
  }

  getUsedRangeOrNullObject(valuesOnly) {
    return this.rangeAt(WHOLE_SHEET).getUsedRangeOrNullObject(valuesOnly);
  }

  activate() {
    this.book.requireFocus();
    if (this.visibility !== "Visible") refuse("InvalidOperation", "The sheet is hidden.");
    if (this.book.selection[0]?.sheet === this.name) return;
    this.book.selection = [this.getRange("A1").area];
    this.book.raise("Activated", { worksheetId: this.id });
  }

  delete() {
    this.book.requireFocus();
    if (this.visibility === "VeryHidden") refuse("InvalidOperation", "This sheet cannot be deleted.");
    const next = this.#checkOthersShow();
    if (this.book.selection[0]?.sheet === this.name)
      this.book.selection = [{ ...this.getRange("A1").area, sheet: next.name }];
    this.book.restructure({ kind: "remove_sheet", sheet: this.name });
    this.book.raise("Deleted", { worksheetId: this.id, source: "Local" });
  }
}

export class Worksheets extends Collection {
  constructor(readonly book: Book) {
    super(() => book.snapshot.sheets.map(({ id }) => new Worksheet(book, id)));
  }

  getFirst() {
    return this.items[0];
  }

  add(name: string) {
    this.book.requireFocus();
    checkName(this.book, name);
    const { snapshot } = this.book;
    const id = this.book.newId();
    this.book.snapshot = { ...snapshot, sheets: [...snapshot.sheets, emptySheet(name, id)] };
    this.book.raise("Added", { worksheetId: id, source: "Local" });
    return new Worksheet(this.book, id);
  }

  listen(event: string) {
    this.book.listen(event);
  }
}
