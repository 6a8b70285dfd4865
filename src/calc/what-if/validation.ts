import { lowerCase } from "es-toolkit";
import { parseDate, parseValue } from "numfmt";
import { someOf } from "../../base/wording.ts";
import { areaOf, type CellAddress, cornerOf, formatPosition, parseArea } from "../../formula/address.ts";
import { copyFormula } from "../../formula/follow.ts";
import { contains, LAST_COLUMN } from "../../formula/rect.ts";
import { cellsIn } from "../../workbook/cells.ts";
import { DAYS_FROM_1900_TO_1904 } from "../../workbook/display.ts";
import { type Edit, setCellsOf } from "../../workbook/edit.ts";
import type { Comparison, ValidationRule } from "../../workbook/rules.ts";
import { findSheet, type Snapshot, type Value } from "../../workbook/snapshot.ts";
import type { Scenario } from "../scenario.ts";

const COMPARISONS: Record<Comparison, (value: string, first?: string, second?: string) => string> = {
  between: (value, low, high) => `AND(${value}>=${low},${value}<=${high})`,
  notBetween: (value, low, high) => `OR(${value}<${low},${value}>${high})`,
  equal: (value, other) => `${value}=${other}`,
  notEqual: (value, other) => `${value}<>${other}`,
  greaterThan: (value, other) => `${value}>${other}`,
  greaterThanOrEqual: (value, other) => `${value}>=${other}`,
  lessThan: (value, other) => `${value}<${other}`,
  lessThanOrEqual: (value, other) => `${value}<=${other}`,
};

function typedItems({ type, formulas: [formula = ""] }: ValidationRule): string[] | undefined {
  const [, list] = (type === "list" && /^="((?:[^"]|"")*)"$/.exec(formula)) || [];
  return list?.split(",").map((item) => item.replaceAll('""', '"').trim());
}

/** An item of a typed list stands for what typing it would enter. */
function entered(item: string, date1904: boolean): number | boolean | string {
  const value = (parseValue(item) ?? parseValue(item, { locale: "en-GB" }))?.value ?? item;
  const isDate = parseDate(item) ?? parseDate(item, { locale: "en-GB" });
  return typeof value === "number" && date1904 && isDate ? value - DAYS_FROM_1900_TO_1904 : value;
}

function literal(item: string, date1904: boolean): string {
  const value = entered(item, date1904);
  return typeof value === "string" ? `"${item.replaceAll('"', '""')}"` : String(value).toUpperCase();
}

/** A formula, without its `=`, that is true where the rule allows what is in the cell `own`. */
function condition(rule: ValidationRule, own: string, operands: readonly string[], date1904: boolean): string {
  const compared = (value: string) => COMPARISONS[rule.operator ?? "between"](value, ...operands);
  const ofNumber = (test: string) => `IF(ISNUMBER(${own}),${test},FALSE)`;
  const items = typedItems(rule)?.map((item) => literal(item, date1904));
  const conditions: Record<ValidationRule["type"], string> = {
    any: "TRUE",
    list: `SUMPRODUCT(--(${items ? `{${items.join(",")}}` : operands[0]}=${own}))>0`,
    custom: `IFERROR(AND(${operands[0]}),FALSE)`,
    textLength: compared(`LEN(${own})`),
    whole: ofNumber(`AND(${own}=INT(${own}),${compared(own)})`),
    decimal: ofNumber(compared(own)),
    date: ofNumber(compared(own)),
    time: ofNumber(compared(own)),
  };
  return conditions[rule.type];
}

/** What the rule allows, as a sentence. */
export function allowedBy(rule: ValidationRule): string {
  const items = typedItems(rule);
  if (items) return `Choose one of: ${someOf(items, 12)}.`;
  const formulas = rule.formulas.map((formula) => formula.slice(1)).join(" and ");
  if (rule.type === "list") return `Choose one of the values in ${formulas}.`;
  return `Its rule is: ${[lowerCase(`${rule.type} ${rule.operator ?? ""}`), formulas].join(" ")}.`;
}

export const validationAt = (snapshot: Snapshot, { sheet, row, column }: CellAddress) =>
  findSheet(snapshot, sheet)?.validations.find(({ rect }) => contains(rect, row, column));

/** The items of the cell's drop-down list, if they are typed into the rule or stand in a plain range. */
export function choicesAt(snapshot: Snapshot, cell: CellAddress): Value[] {
  const rule = validationAt(snapshot, cell)?.rule;
  if (rule?.type !== "list") return [];
  const items = typedItems(rule);
  if (items) return items.map((item) => entered(item, snapshot.date1904));
  const area = parseArea(rule.formulas[0]?.slice(1) ?? "", cell.sheet);
  const sheet = area && findSheet(snapshot, area.sheet);
  return sheet ? Array.from(cellsIn(sheet, area), (item) => item.cell.value) : [];
}

/**
 * The first of the cells whose data validation refuses what it holds in a trial. A rule that cannot be calculated
 * refuses nothing, and no trial is made for cells that have none.
 */
export function brokenValidation(
  snapshot: Snapshot,
  cells: readonly CellAddress[],
  tryWith: (probes: readonly Edit[]) => Pick<Scenario, "value">,
): { cell: CellAddress; rule: ValidationRule } | undefined {
  const tests = cells.flatMap((cell) => {
    const { rule, rect } = validationAt(snapshot, cell) ?? {};
    if (!rule || !rect) return [];
    const origin = cornerOf({ ...rect, sheet: cell.sheet });
    const operands = rule.formulas.map((formula) => `(${copyFormula(formula, origin, cell).slice(1)})`);
    const own = formatPosition(cell);
    const formula = `=IF(ISBLANK(${own}),TRUE,${condition(rule, own, operands, snapshot.date1904)})`;
    // On the cell's own sheet and row, to which the rule's formulas may refer.
    return { cell, rule, formula, probe: { ...cell, column: LAST_COLUMN - cell.column } };
  });
  if (tests.length === 0) return undefined;
  const trial = tryWith(tests.map(({ probe, formula }) => setCellsOf(areaOf(probe), () => ({ formula }))));
  return tests.find(({ probe }) => trial.value(probe) === false);
}
