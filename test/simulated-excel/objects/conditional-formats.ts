import { rectOf } from "../../../src/formula/rect.ts";
import { sameData } from "../../../src/workbook/same-data.ts";
import type { Book } from "../book.ts";
import { notFound } from "../refusal.ts";
import { checkFormula } from "../typing.ts";
import { Collection } from "./collection.ts";
import { defined, meaningOf, withMembers, wordFor } from "./members.ts";

const TYPES = {
  Custom: "formula",
  CellValue: "cellValue",
  ColorScale: "colorScale",
  DataBar: "dataBar",
  IconSet: "other",
};
export const OPERATORS = {
  Between: "between",
  NotBetween: "notBetween",
  EqualTo: "equal",
  NotEqualTo: "notEqual",
  GreaterThan: "greaterThan",
  LessThan: "lessThan",
};
const FORMAT_OPERATORS = { ...OPERATORS, GreaterThanOrEqual: "greaterThanOrEqual", LessThanOrEqual: "lessThanOrEqual" };

function checked(formula) {
  checkFormula(formula);
  return formula;
}

/** A rule that is `partial` in the Snapshot shows an underline, or a scale that starts at a number. */
class ConditionalFormat {
  constructor(
    readonly list: ConditionalFormats,
    public rule,
  ) {}

  #change(fields) {
    const changed = defined({ ...this.rule, ...fields });
    this.list.rules = this.list.rules.with(this.priority, changed);
    this.rule = changed;
  }

  /** As in Excel, it holds only until the list changes. */
  get id() {
    return String(this.priority);
  }

  get type() {
    return wordFor(TYPES, this.rule.type);
  }

  get priority() {
    return this.list.rules.indexOf(this.rule);
  }

  set priority(priority) {
    this.list.rules = this.list.rules.toSpliced(this.priority, 1).toSpliced(priority, 0, this.rule);
  }

  get stopIfTrue() {
    return this.rule.style ? !!this.rule.stopIfTrue : null;
  }

  set stopIfTrue(stops) {
    this.#change({ stopIfTrue: stops || undefined });
  }

  get #format() {
    const key = (name) => [
      () => this.rule.style?.[name] ?? null,
      (value) => this.#change({ style: { ...this.rule.style, [name]: value } }),
    ];
    const lines = { underline: this.rule.partial ? "Single" : null, strikethrough: null };
    const font = withMembers(lines, { color: key("fontColor"), bold: key("bold"), italic: key("italic") });
    const borders = new Collection(() => [{ style: "None" }]);
    return withMembers(
      { font, borders, fill: withMembers({}, { color: key("fill") }) },
      { numberFormat: key("numberFormat") },
    );
  }

  get custom() {
    const formula = [() => this.rule.formulas[0], (given) => this.#change({ formulas: [checked(given)] })];
    return { format: this.#format, rule: withMembers({}, { formula }) };
  }

  get cellValue() {
    const get = () => {
      const [formula1, formula2 = null] = this.rule.formulas;
      return { formula1, formula2, operator: wordFor(FORMAT_OPERATORS, this.rule.operator) };
    };
    const set = ({ formula1, formula2, operator }) =>
      this.#change({
        formulas: [formula1, formula2].filter(Boolean).map(checked),
        operator: meaningOf(FORMAT_OPERATORS, operator),
      });
    return withMembers({ format: this.#format }, { rule: [get, set] });
  }

  get colorScale() {
    const { colors, partial } = this.rule;
    const get = () => ({
      minimum: { type: partial ? "Number" : "LowestValue", color: colors[0] },
      midpoint: colors.length > 2 ? { type: "Percentile", formula: "=50", color: colors[1] } : null,
      maximum: { type: "HighestValue", color: colors.at(-1) },
    });
    const set = ({ minimum, midpoint, maximum }) =>
      this.#change({ colors: [minimum, midpoint, maximum].flatMap((point) => point?.color ?? []) });
    return withMembers({}, { criteria: [get, set] });
  }

  get dataBar() {
    return {
      positiveFormat: withMembers(
        {},
        { fillColor: [() => this.rule.colors[0], (color) => this.#change({ colors: [color] })] },
      ),
    };
  }

  getRanges() {
    const isStacked = this.list.rules.slice(0, this.priority).some(({ rects }) => sameData(rects, this.rule.rects));
    if (isStacked && this.list.book.quirks.losesStackedFormats) notFound(this.id);
    return this.list.rangesOf(this.rule.rects);
  }

  delete() {
    this.list.rules = this.list.rules.toSpliced(this.priority, 1);
  }
}

/** Lists all of a sheet's rules, whichever range it came from, and adds one for `areas`. */
export class ConditionalFormats extends Collection {
  constructor(
    readonly book: Book,
    readonly areas,
    readonly rangesOf,
  ) {
    super(() => this.rules.map((rule) => new ConditionalFormat(this, rule)));
  }

  get rules() {
    return this.book.sheet(this.areas[0].sheet).conditionalFormats;
  }

  set rules(conditionalFormats) {
    this.book.update({ ...this.book.unprotected(this.areas[0].sheet), conditionalFormats });
  }

  add(word) {
    const type = meaningOf(TYPES, word);
    const blank =
      type === "formula" || type === "cellValue"
        ? { formulas: ["=0"], style: {} }
        : { formulas: [], colors: ["#638EC6"] };
    this.rules = [{ rects: this.areas.map(rectOf), type, ...blank }, ...this.rules];
    return this.items[0];
  }
}
