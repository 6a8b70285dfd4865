import { parseRect } from "../../../src/formula/address.ts";
import { covers, LAST_COLUMN, LAST_ROW, WHOLE_SHEET } from "../../../src/formula/rect.ts";
import { emptySheet } from "../../../src/workbook/snapshot.ts";
import type { Book } from "../book.ts";
import { invalid, refuse } from "../refusal.ts";
import { Collection } from "./collection.ts";
import { Range } from "./range.ts";

export function namesOf(book: Book, sheet: string | undefined) {
  const scope = sheet === undefined ? "Workbook" : "Worksheet";
  return new Collection(() =>
    book.snapshot.names
      .filter((defined) => defined.sheet === sheet)
      .map(({ name, formula, hidden }) => ({ name, formula, scope, visible: !hidden })),
  );
}

export class Worksheet {
  constructor(
    readonly book: Book,
    readonly id: string,
  ) {}

  get #sheet() {
    return this.book.sheet(this.id);
  }

  #range(rect) {
    if (!rect || !covers(WHOLE_SHEET, rect) || rect.bottom < rect.top || rect.right < rect.left)
      invalid("no such range");
    const { top, left, bottom, right } = rect;
    return new Range(this.book, { sheet: this.name, top, left, bottom, right });
  }

  #objects(kind) {
    return this.#sheet.objects.filter((object) => object.kind === kind);
  }

  get name() {
    return this.#sheet.name;
  }

  get visibility() {
    return { visible: "Visible", hidden: "Hidden", veryHidden: "VeryHidden" }[this.#sheet.visibility];
  }

  get showGridlines() {
    return this.#sheet.gridlines;
  }

  get standardHeight() {
    return this.#sheet.defaultRowHeight;
  }

  /** In characters. */
  get standardWidth() {
    return Math.round(((this.#sheet.defaultColumnWidth / 0.75 - 5) / 7) * 100) / 100;
  }

  get protection() {
    const set = (isProtected) => this.book.update({ ...this.#sheet, protected: isProtected });
    return { protected: this.#sheet.protected, protect: () => set(true), unprotect: () => set(false) };
  }

  get names() {
    return namesOf(this.book, this.name);
  }

  get freezePanes() {
    const { rows = 0, columns = 0 } = this.#sheet.frozen ?? {};
    const rect = { top: 0, left: 0, bottom: rows ? rows - 1 : LAST_ROW, right: columns ? columns - 1 : LAST_COLUMN };
    return { getLocationOrNullObject: () => (rows || columns ? this.#range(rect) : null) };
  }

  get charts() {
    return new Collection(() => this.#objects("chart").map(({ name }) => ({ name })));
  }

  get pivotTables() {
    return new Collection(() =>
      this.#objects("pivot").map(({ name, rect }) => ({
        name,
        worksheet: this,
        layout: { getRange: () => this.#range(rect) },
      })),
    );
  }

  get tables() {
    return new Collection(() =>
      this.#sheet.tables.map(({ name, rect, columns, hasHeader, hasTotals }) => ({
        name,
        worksheet: this,
        showHeaders: hasHeader,
        showTotals: hasTotals,
        columns: new Collection(() => columns.map((column) => ({ name: column }))),
        getRange: () => this.#range(rect),
      })),
    );
  }

  getRange(address) {
    return this.#range(address ? parseRect(address) : WHOLE_SHEET);
  }

  getRangeByIndexes(top, left, rows, columns) {
    return this.#range({ top, left, bottom: top + rows - 1, right: left + columns - 1 });
  }

  getUsedRangeOrNullObject(valuesOnly) {
    return this.#range(WHOLE_SHEET).getUsedRangeOrNullObject(valuesOnly);
  }

  activate() {
    if (this.visibility !== "Visible") refuse("InvalidOperation", "The sheet is hidden.");
    if (this.book.selection[0]?.sheet === this.name) return;
    this.book.selection = [this.getRange("A1").area];
    this.book.raise("Activated", { worksheetId: this.id });
  }

  delete() {
    const others = this.book.snapshot.sheets.filter(({ id }) => id !== this.id);
    if (this.visibility === "VeryHidden" || !others.some(({ visibility }) => visibility === "visible")) {
      refuse("InvalidOperation", "This sheet cannot be deleted.");
    }
    if (this.book.selection[0]?.sheet === this.name) {
      this.book.selection = [{ ...this.getRange("A1").area, sheet: others[0].name }];
    }
    this.book.apply([{ kind: "remove_sheet", sheet: this.name }]);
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
    if (!/^[^\\/?*[\]:]{1,31}$/.test(name) || /^'|'$|^history$/i.test(name)) invalid("a sheet cannot have that name");
    if (this.getItemOrNullObject(name)) refuse("ItemAlreadyExists", "A resource with the same name already exists.");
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
