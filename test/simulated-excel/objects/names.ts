import { tokenize } from "@borgar/fx";
import { calculateMissing } from "../../../src/calc/recalculate.ts";
import { formatArea, splitSheet } from "../../../src/formula/address.ts";
import { cellAt, withCells } from "../../../src/workbook/cells.ts";
import { emptySheet } from "../../../src/workbook/snapshot.ts";
import type { Book } from "../book.ts";
import { invalid, refuse } from "../refusal.ts";
import { checkFormula, respell } from "../typing.ts";
import { Collection } from "./collection.ts";
import { withMembers } from "./members.ts";

const GERMAN = { OFFSET: "BEREICH.VERSCHIEBEN", COUNTA: "ANZAHL2", SUM: "SUMME" };

function inGerman(formula: string) {
  const spelt = ({ type, value }) => {
    if (type === "number") return value.replace(".", ",");
    return type === "func" ? (GERMAN[value] ?? value) : type === "operator" && value === "," ? ";" : value;
  };
  return tokenize(formula).map(spelt).join("");
}

function fromGerman(formula: string) {
  const english = formula.replace(/(\d),(\d)/g, "$1.$2").replaceAll(";", ",");
  return inGerman(english) === formula ? english : invalid("the formula is not German");
}

/** What the name comes to as a formula in the first cell of a sheet of its own. */
function resultOf(book: Book, formula: string) {
  const scratch = withCells(emptySheet("~", "~"), [{ row: 0, column: 0, cell: { value: null, formula } }]);
  const { sheets } = calculateMissing({ ...book.snapshot, sheets: [...book.snapshot.sheets, scratch] });
  return cellAt(sheets.at(-1), 0, 0).value;
}

/** Finds where a name leads by calculating, as Excel does for OFFSET. */
function rangeOf(book: Book, { name, formula }) {
  const [top, left, rows, columns] = ["MIN(ROW(@))", "MIN(COLUMN(@))", "ROWS(@)", "COLUMNS(@)"].map((question) =>
    resultOf(book, `=${question.replace("@", name)}`),
  );
  const sheet = tokenize(formula).flatMap(({ value }) => splitSheet(value).sheet ?? [])[0];
  if (typeof top !== "number" || sheet === undefined) return null;
  const address = formatArea({
    sheet,
    top: top - 1,
    left: left - 1,
    bottom: top + rows - 2,
    right: left + columns - 2,
  });
  return { address };
}

function define(book: Book, name, sheet, definition) {
  if (definition) checkFormula(definition.formula);
  const spelt = definition && {
    formula: respell(definition.formula, book.snapshot),
    ...(definition.hidden && { hidden: true }),
  };
  book.restructure({ kind: "set_name", name, ...(sheet !== undefined && { sheet }), definition: spelt });
}

const typed = (book: Book, formula: string) => (book.quirks.speaksGerman ? fromGerman(formula) : formula);

function itemOf(book: Book, { name, sheet }) {
  const held = () => book.snapshot.names.find((other) => other.name === name && other.sheet === sheet);
  return withMembers(
    {
      name,
      scope: sheet === undefined ? "Workbook" : "Worksheet",
      delete: () => define(book, name, sheet, null),
      getRangeOrNullObject: () => rangeOf(book, held()),
    },
    {
      value: [() => resultOf(book, held().formula)],
      formula: [
        () => (book.quirks.speaksGerman ? inGerman(held().formula) : held().formula),
        (formula) => define(book, name, sheet, { ...held(), formula: typed(book, formula) }),
      ],
      visible: [
        () => !held().hidden,
        (visible) => {
          if (book.quirks.guardsBrokenNames && held().formula.includes("#REF!")) invalid("the name is an error");
          define(book, name, sheet, { ...held(), hidden: !visible });
        },
      ],
    },
  );
}

/** The names of one sheet, or of the whole workbook. */
export class Names extends Collection {
  constructor(
    readonly book: Book,
    readonly sheet?: string,
  ) {
    super(() =>
      book.snapshot.names.filter((defined) => defined.sheet === sheet).map((defined) => itemOf(book, defined)),
    );
  }

  add(name, formula) {
    if (this.getItemOrNullObject(name)) refuse("ItemAlreadyExists", name);
    define(this.book, name, this.sheet, { formula: typed(this.book, formula) });
    return this.getItem(name);
  }
}
