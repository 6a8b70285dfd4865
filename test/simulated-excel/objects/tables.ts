import { overlaps, positionsIn, rectOf } from "../../../src/formula/rect.ts";
import { cellAt } from "../../../src/workbook/cells.ts";
import { findTable, headerOf, unusedColumnName } from "../../../src/workbook/tables.ts";
import { invalid, notFound, refuse } from "../refusal.ts";
import { Collection } from "./collection.ts";
import { listCriteria, withCriteria } from "./filter.ts";
import { defined, withMembers } from "./members.ts";

const LOOK = {
  style: "TableStyleMedium2",
  showBandedRows: true,
  showBandedColumns: false,
  highlightFirstColumn: false,
  highlightLastColumn: false,
};

function columnsAt(sheet, rect) {
  const names = [];
  for (const { row, column } of positionsIn(headerOf({ rect }))) {
    names.push(unusedColumnName(String(cellAt(sheet, row, column)?.value ?? ""), names));
  }
  return names;
}

/** Its look is kept in the Snapshot's `source`. */
class Table {
  #name;

  constructor(
    readonly worksheet,
    name,
  ) {
    this.#name = name;
    const look = () => ({ ...LOOK, ...JSON.parse(this.#table.source ?? "{}") });
    const member = (key) => [
      () => look()[key],
      (value) => this.#change({ source: JSON.stringify({ ...look(), [key]: value }) }),
    ];
    withMembers(this, Object.fromEntries(Object.keys(LOOK).map((key) => [key, member(key)])));
  }

  get #table() {
    return findTable(this.worksheet.sheet, this.#name) ?? notFound(this.#name);
  }

  #change(fields) {
    const table = fields && defined({ ...this.#table, ...fields });
    this.worksheet.book.restructure({ kind: "set_table", sheet: this.worksheet.name, name: this.#name, table });
  }

  get name() {
    return this.#name;
  }

  set name(name) {
    const others = this.worksheet.book.snapshot.sheets
      .flatMap(({ tables }) => tables)
      .filter((table) => table !== this.#table);
    if (others.some((table) => table.name.toLowerCase() === name.toLowerCase())) refuse("ItemAlreadyExists", name);
    this.#change({ name });
    this.#name = name;
  }

  get showHeaders() {
    return this.#table.hasHeader;
  }

  get showFilterButton() {
    return this.#table.hasHeader;
  }

  get showTotals() {
    return this.#table.hasTotals;
  }

  get columns() {
    const filterAt = (offset) => ({
      apply: (criteria) =>
        this.#change({ filters: withCriteria(this.worksheet.book, this.#table.filters, offset, criteria) }),
    });
    return new Collection(() => this.#table.columns.map((name, offset) => ({ name, filter: filterAt(offset) })));
  }

  get autoFilter() {
    return { criteria: listCriteria(this.#table.rect, this.#table.filters) };
  }

  clearFilters() {
    this.#change({ filters: undefined });
  }

  getRange() {
    return this.worksheet.rangeAt(this.#table.rect);
  }

  resize({ area }) {
    if (area.top !== this.#table.rect.top || !overlaps(area, this.#table.rect))
      invalid("the header must stay in its row");
    this.#change({ rect: rectOf(area), columns: columnsAt(this.worksheet.sheet, area) });
  }

  /** A style that is still there stays behind as the cells' own. */
  convertToRange() {
    if (this.style) this.worksheet.rangeAt(headerOf(this.#table)).format.fill.color = "#4472C4";
    this.#change(null);
  }
}

export class Tables extends Collection {
  constructor(readonly worksheet) {
    super(() => worksheet.sheet.tables.map(({ name }) => new Table(worksheet, name)));
  }

  add({ area }) {
    const { book, sheet } = this.worksheet;
    if (sheet.tables.some(({ rect }) => overlaps(rect, area))) invalid("a table cannot overlap another");
    const name = book.newName("Table");
    const table = { name, rect: rectOf(area), columns: columnsAt(sheet, area), hasHeader: true, hasTotals: false };
    book.restructure({ kind: "set_table", sheet: sheet.name, name, table });
    return new Table(this.worksheet, name);
  }
}
