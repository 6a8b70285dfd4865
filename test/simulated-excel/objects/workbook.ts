import type { Book } from "../book.ts";
import { refuse } from "../refusal.ts";
import { serialOf } from "../typing.ts";
import { Application } from "./application.ts";
import { Collection } from "./collection.ts";
import { CustomXmlParts } from "./custom-xml.ts";
import { Names } from "./names.ts";
import { rangeAreas } from "./range.ts";
import { Worksheets } from "./worksheet.ts";

export class Workbook {
  constructor(readonly book: Book) {}

  get name() {
    return this.book.snapshot.name;
  }

  get usePrecisionAsDisplayed() {
    return this.book.snapshot.precisionAsDisplayed === true;
  }

  get application() {
    return new Application(this.book);
  }

  get worksheets() {
    return new Worksheets(this.book);
  }

  get names() {
    return new Names(this.book);
  }

  get tables() {
    return new Collection(() => this.worksheets.items.flatMap((sheet) => sheet.tables.items));
  }

  get pivotTables() {
    return new Collection(() => this.worksheets.items.flatMap((sheet) => sheet.pivotTables.items));
  }

  get customXmlParts() {
    return new CustomXmlParts(this.book);
  }

  get styles() {
    return new Collection(() => [{ name: "Normal", font: this.book.snapshot.defaultFont }]);
  }

  get functions() {
    return { date: (year, month, day) => ({ value: serialOf(year, month, day, this.book.snapshot.date1904) }) };
  }

  getSelectedRanges() {
    this.book.requireFocus();
    return rangeAreas(this.book, this.book.selection) ?? refuse("InvalidSelection", "No cells are selected.");
  }
}
