import { lowerCase } from "es-toolkit";
import { someOf } from "../../base/wording.ts";
import { parseSource } from "../../files/xlsx/xml/source.ts";
import { areaOf, type CellAddress, cornerOf, formatCell, formatPosition } from "../../formula/address.ts";
import { copyFormula } from "../../formula/follow.ts";
import { contains, LAST_COLUMN } from "../../formula/rect.ts";
import type { LocalWorkbook } from "../../hosts/local/local-workbook.ts";
import { type Edit, setCellsOf } from "../../workbook/edit.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Comparison, ValidationRule } from "../../workbook/rules.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { parseEntry } from "./entry.ts";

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
function literal(item: string, date1904: boolean): string {
  const { content } = parseEntry(item.replace(/^=/, "'="), undefined, date1904);
  const value = "value" in content ? content.value : item;
  return typeof value === "number" || typeof value === "boolean"
    ? String(value).toUpperCase()
    : `"${item.replaceAll('"', '""')}"`;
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

/** A rule that we made has no source, and stops. */
function stops({ source }: ValidationRule): boolean {
  const [entry] = parseSource(source).children();
  return !entry || (entry.flag("showErrorMessage") && (entry.get("errorStyle") ?? "stop") === "stop");
}

function explanation(rule: ValidationRule): string {
  const items = typedItems(rule);
  if (items) return `Choose one of: ${someOf(items, 12)}.`;
  const formulas = rule.formulas.map((formula) => formula.slice(1)).join(" and ");
  if (rule.type === "list") return `Choose one of the values in ${formulas}.`;
  return `Its rule is: ${[lowerCase(`${rule.type} ${rule.operator ?? ""}`), formulas].join(" ")}.`;
}

/**
 * What the cell's data validation has against the edits that enter something in it. A rule that cannot be calculated
 * objects to nothing. `stops` is false where its author lets such an entry in.
 */
export function objection(
  workbook: Pick<LocalWorkbook, "whatIf">,
  snapshot: Snapshot,
  cell: CellAddress,
  edits: readonly Edit[],
): { message: string; stops: boolean } | undefined {
  const { validations } = requireSheet(snapshot, cell.sheet);
  const { rule, rect } = validations.find((one) => contains(one.rect, cell.row, cell.column)) ?? {};
  if (!rule || !rect || edits.length === 0) return undefined;
  const origin = cornerOf({ ...rect, sheet: cell.sheet });
  const operands = rule.formulas.map((formula) => `(${copyFormula(formula, origin, cell).slice(1)})`);
  const own = formatPosition(cell);
  // On the cell's own sheet and row, to which the rule's formulas may refer.
  const probe = { ...cell, column: LAST_COLUMN };
  const formula = `=IF(ISBLANK(${own}),TRUE,${condition(rule, own, operands, snapshot.date1904)})`;
  if (workbook.whatIf([...edits, setCellsOf(areaOf(probe), () => ({ formula }))]).value(probe) !== false)
    return undefined;
  return {
    message: `${formatCell(cell)} has a validation rule that this entry breaks. ${rule.message ?? explanation(rule)}`,
    stops: stops(rule),
  };
}
