import type { Book } from "../book.ts";
import { refuse } from "../refusal.ts";
import { checkFormula, respell } from "../typing.ts";
import { Collection } from "./collection.ts";
import { withMembers } from "./members.ts";

function define(book: Book, name, sheet, definition) {
  if (definition) checkFormula(definition.formula);
  const spelt = definition && {
    formula: respell(definition.formula, book.snapshot),
    ...(definition.hidden && { hidden: true }),
  };
  book.restructure({ kind: "set_name", name, ...(sheet !== undefined && { sheet }), definition: spelt });
}

function itemOf(book: Book, { name, sheet }) {
  const held = () => book.snapshot.names.find((other) => other.name === name && other.sheet === sheet);
  return withMembers(
    { name, scope: sheet === undefined ? "Workbook" : "Worksheet", delete: () => define(book, name, sheet, null) },
    {
      formula: [() => held().formula, (formula) => define(book, name, sheet, { ...held(), formula })],
      visible: [() => !held().hidden, (visible) => define(book, name, sheet, { ...held(), hidden: !visible })],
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
    define(this.book, name, this.sheet, { formula });
    return this.getItem(name);
  }
}
