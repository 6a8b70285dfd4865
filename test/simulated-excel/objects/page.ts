import { formatRect, parseArea, quoteSheet, splitAreas } from "../../../src/formula/address.ts";
import { LAST_COLUMN, LAST_ROW } from "../../../src/formula/rect.ts";
import { MARGINS, SIDES } from "../../../src/workbook/page.ts";
import { invalid } from "../refusal.ts";
import { Collection } from "./collection.ts";
import { meaningOf, withMembers, wordFor } from "./members.ts";

const PAPERS = { Letter: 1, Tabloid: 3, Legal: 5, Executive: 7, A3: 8, A4: 9, A5: 11, B4: 12, B5: 13, Folio: 14 };
const SECTIONS = ["left", "center", "right"].flatMap((side) => [`${side}Header`, `${side}Footer`]);

const pageOf = (worksheet) => worksheet.sheet.page ?? {};
const change = ({ book, name }, settings) => book.change({ kind: "set_page", sheet: name, change: settings });

export class PageBreaks extends Collection {
  constructor(
    readonly worksheet,
    readonly key: "rowBreaks" | "columnBreaks",
  ) {
    super(() =>
      this.#lines.map((line) => ({
        [key === "rowBreaks" ? "rowIndex" : "columnIndex"]: line,
        delete: () => change(worksheet, { [key]: this.#lines.filter((other) => other !== line) }),
      })),
    );
  }

  get #lines() {
    return pageOf(this.worksheet)[this.key] ?? [];
  }

  getItem(index) {
    return this.getItemAt(index);
  }

  add({ area }) {
    const line = (this.key === "rowBreaks" ? area.top : area.left) || invalid("no page ends before the first line");
    change(this.worksheet, { [this.key]: [...new Set([...this.#lines, line])].sort((a, b) => a - b) });
    return this.items[this.#lines.indexOf(line)];
  }
}

export class PageLayout {
  constructor(readonly worksheet) {
    const setting = (key, shown, meant) => [
      () => shown(pageOf(worksheet)[key]),
      (given) => change(worksheet, { [key]: meant(given) }),
    ];
    withMembers(this, {
      orientation: setting(
        "landscape",
        (landscape) => (landscape ? "Landscape" : "Portrait"),
        (word) => meaningOf({ Landscape: true, Portrait: null }, word),
      ),
      // The printer holds Letter.
      paperSize: setting(
        "paper",
        (paper = 1) => wordFor(PAPERS, paper) ?? null,
        (word) => meaningOf(PAPERS, word),
      ),
      zoom: setting(
        "zoom",
        (zoom = 100) => ({
          scale: zoom.wide === undefined ? zoom : null,
          horizontalFitToPages: zoom.wide || null,
          verticalFitToPages: zoom.tall || null,
        }),
        ({ scale, horizontalFitToPages: wide = 1, verticalFitToPages: tall = 1 }) => scale ?? { wide, tall },
      ),
    });
    for (const side of SIDES) {
      const margin = (margins = MARGINS.normal) => margins[side];
      const withMargin = (points) => ({ ...(pageOf(worksheet).margins ?? MARGINS.normal), [side]: points });
      withMembers(this, { [`${side}Margin`]: setting("margins", margin, withMargin) });
    }
    const sections = SECTIONS.map((key) => [key, setting(key, (codes = "") => codes, String)]);
    this.headersFooters = { defaultForAllPages: withMembers({}, Object.fromEntries(sections)) };
  }

  #define(name, areas) {
    const { book, name: sheet } = this.worksheet;
    const addresses = areas.map((area) => `${quoteSheet(sheet)}!${formatRect(area).replace(/[A-Z]+|\d+/g, "$$$&")}`);
    book.restructure({ kind: "set_name", name, sheet, definition: { formula: `=${addresses.join(",")}` } });
  }

  get #titles() {
    const { book, name: own } = this.worksheet;
    const held = book.snapshot.names.find(({ name, sheet }) => name === "Print_Titles" && sheet === own);
    return splitAreas(held?.formula.slice(1) ?? "").flatMap((text) => parseArea(text) ?? []);
  }

  setPrintArea({ area }) {
    this.#define("Print_Area", [area]);
  }

  setPrintTitleRows({ area }) {
    if (area.right !== LAST_COLUMN) invalid("titles are whole rows");
    this.#define("Print_Titles", [...this.#titles.filter(({ bottom }) => bottom === LAST_ROW), area]);
  }

  setPrintTitleColumns({ area }) {
    if (area.bottom !== LAST_ROW) invalid("titles are whole columns");
    this.#define("Print_Titles", [area, ...this.#titles.filter(({ right }) => right === LAST_COLUMN)]);
  }
}
