import type { Area } from "../../../src/formula/address.ts";
import { coalesce, covers, enclose, intersection, overlaps, positionsIn, sizeOf } from "../../../src/formula/rect.ts";
import { sameData } from "../../../src/workbook/same-data.ts";
import { reanchored } from "../../../src/workbook/shift/rules.ts";
import type { Book } from "../book.ts";
import { invalid } from "../refusal.ts";
import { OPERATORS } from "./conditional-formats.ts";
import { defined, meaningOf, wordFor } from "./members.ts";

const TYPES = {
  wholeNumber: "whole",
  decimal: "decimal",
  date: "date",
  time: "time",
  textLength: "textLength",
  list: "list",
  custom: "custom",
};
const VALIDATION_OPERATORS = {
  ...OPERATORS,
  GreaterThanOrEqualTo: "greaterThanOrEqual",
  LessThanOrEqualTo: "lessThanOrEqual",
};
const NONE = { type: "any", formulas: [] };

/** The cells that have any validation, in blocks that take no notice of which rule. */
export function validatedRects({ validations }) {
  const rects = validations.map(({ rect }) => rect);
  const isSmall = rects.length > 0 && sizeOf(rects.reduce(enclose)) < 10_000;
  return isSmall ? coalesce(rects.flatMap((rect) => [...positionsIn(rect)])) : rects;
}

const asOperand = (formula) =>
  /^="(.*)"$/s.exec(formula)?.[1].replaceAll('""', '"') ?? formula.replace(/^=(?=-?[\d.]+$)/, "");
const asFormula = (operand) => (operand.startsWith("=") ? operand : `="${operand.replaceAll('"', '""')}"`);

/** A rule that is `partial` in the Snapshot only warns. */
export class DataValidation {
  constructor(
    readonly book: Book,
    readonly area: Area,
  ) {}

  /** Null when the cells differ. */
  get #shared() {
    const here = this.book.sheet(this.area.sheet).validations.filter(({ rect }) => overlaps(rect, this.area));
    if (here.length === 0) return NONE;
    const [first, ...others] = here.map(({ rect, rule }) => reanchored(rule, rect, this.area));
    const isCovered =
      here.some(({ rect }) => covers(rect, this.area)) ||
      here.reduce((sum, { rect }) => sum + sizeOf(intersection(rect, this.area)), 0) === sizeOf(this.area);
    return isCovered && others.every((rule) => sameData(rule, first) && rule.partial === first.partial) ? first : null;
  }

  #change(fields) {
    this.book.unprotected(this.area.sheet);
    const rule = fields && defined({ ...(this.#shared ?? invalid("the cells have different rules")), ...fields });
    this.book.change({ kind: "set_validation", area: this.area, rule });
  }

  get type() {
    if (!this.#shared) return "Inconsistent";
    return wordFor(TYPES, this.#shared.type)?.replace(/^./, (letter) => letter.toUpperCase()) ?? "None";
  }

  get rule() {
    if (!this.#shared) return null;
    const { type, operator, formulas } = this.#shared;
    const [formula1, formula2 = null] = formulas.map(asOperand);
    if (type === "any") return {};
    if (type === "custom") return { custom: { formula: formulas[0] } };
    if (type === "list") return { list: { source: formula1, inCellDropDown: true } };
    return { [wordFor(TYPES, type)]: { formula1, formula2, operator: wordFor(VALIDATION_OPERATORS, operator) } };
  }

  set rule(rule) {
    const [[key, { source, formula, formula1, formula2, operator }]] = Object.entries(rule);
    const formulas = [source, formula, formula1, formula2].filter((operand) => operand !== undefined).map(asFormula);
    this.#change({
      type: meaningOf(TYPES, key),
      formulas,
      operator: operator && meaningOf(VALIDATION_OPERATORS, operator),
    });
  }

  get prompt() {
    return this.#shared && { title: "", showPrompt: true, message: this.#shared.prompt ?? "" };
  }

  set prompt({ message }) {
    this.#change({ prompt: message || undefined });
  }

  get errorAlert() {
    const rule = this.#shared;
    return (
      rule && { title: "", showAlert: true, style: rule.partial ? "Warning" : "Stop", message: rule.message ?? "" }
    );
  }

  set errorAlert({ message, style }) {
    this.#change({ message: message || undefined, partial: style !== "Stop" || undefined });
  }

  get ignoreBlanks() {
    return this.#shared && true;
  }

  set ignoreBlanks(ignores) {
    if (!ignores) invalid("only rules that allow blanks are simulated");
  }

  clear() {
    this.#change(null);
  }
}
