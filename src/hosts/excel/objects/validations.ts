import { formatArea, formatRect } from "../../../formula/address.ts";
import { around, type Rect, rectOf, sizeOf, widthOf } from "../../../formula/rect.ts";
import type { SetValidation } from "../../../workbook/edits/rules.ts";
import type { Validation, ValidationRule } from "../../../workbook/rules.ts";
import type { Queries } from "../queries.ts";
import { cutColumns, cutInto, queueRects, rangeOn } from "../ranges.ts";
import { asFormula, fromExcel, parseSource, VALIDATION_OPERATORS } from "../vocabulary.ts";
import type { Writer } from "../writer.ts";

const COMPARED = [
  ["whole", "wholeNumber"],
  ["decimal", "decimal"],
  ["date", "date"],
  ["time", "time"],
  ["textLength", "textLength"],
] as const;
/** Sorting out a block of mixed rules takes a question for each piece. */
const MOST_QUESTIONS = 20_000;

/** The settings that a ValidationRule has no field for. */
interface Original extends Pick<Excel.DataValidation, "prompt" | "errorAlert" | "ignoreBlanks"> {
  readonly inCellDropDown: boolean;
}

const quoted = (text: string) => `="${text.replaceAll('"', '""')}"`;
const unquoted = (formula: string) => /^="((?:[^"]|"")*)"$/s.exec(formula)?.[1]?.replaceAll('""', '"') ?? formula;

/** A date or time comes as text, and goes back as the same text. */
function formulaOf(operand: unknown): string {
  const text = String(operand);
  return text.startsWith("=") || Number.isFinite(Number(text)) ? asFormula(text) : quoted(text);
}

function conditionOf(rule: Excel.DataValidationRule): Pick<ValidationRule, "type" | "formulas" | "operator"> {
  if (rule.custom) return { type: "custom", formulas: [asFormula(rule.custom.formula)] };
  if (rule.list) {
    const source = String(rule.list.source);
    return { type: "list", formulas: [source.startsWith("=") ? source : quoted(source)] };
  }
  for (const [type, key] of COMPARED) {
    const compared = rule[key];
    if (!compared) continue;
    const { operator, formula1, formula2 } = compared;
    const formulas = (/Between$/.test(operator) ? [formula1, formula2] : [formula1]).map(formulaOf);
    return { type, formulas, operator: fromExcel(VALIDATION_OPERATORS, operator) };
  }
  return { type: "any", formulas: [] };
}

function ruleOf({ rule, prompt, errorAlert, ignoreBlanks }: Excel.DataValidation): ValidationRule {
  const original: Original = { prompt, errorAlert, ignoreBlanks, inCellDropDown: rule?.list?.inCellDropDown ?? true };
  const stops = errorAlert.showAlert && errorAlert.style === "Stop" && !errorAlert.title;
  const prompts = !prompt.title && (prompt.showPrompt || !prompt.message);
  const isUsual = stops && prompts && ignoreBlanks && original.inCellDropDown;
  return {
    ...conditionOf(rule ?? {}),
    ...(prompt.message && { prompt: prompt.message }),
    ...(errorAlert.message && { message: errorAlert.message }),
    ...(!isUsual && { partial: true, source: JSON.stringify(original) }),
  };
}

function queueValidation(sheet: Excel.Worksheet, rect: Rect): () => ValidationRule | undefined {
  const validation = rangeOn(sheet, rect).dataValidation.load("type,rule,prompt,errorAlert,ignoreBlanks");
  return () => {
    const isMixed = validation.type === "Inconsistent" || validation.type === "MixedCriteria";
    return isMixed || !validation.prompt || !validation.errorAlert ? undefined : ruleOf(validation);
  };
}

/** Asked of one cell, the search would take in the whole grid. */
async function validatedIn(questions: Queries, sheet: string, rect: Rect): Promise<Rect[]> {
  if (sizeOf(rect) === 1) return [rect];
  const queue = (found: Excel.Worksheet) =>
    queueRects(rangeOn(found, rect).getSpecialCellsOrNullObject("DataValidations"));
  return questions.ask(sheet, queue, `validated ${formatRect(rect)}`);
}

const saysNothing = ({ type, prompt, message }: ValidationRule) => type === "any" && !prompt && !message;

/** Within the rectangles only. Null when they are too varied to sort out. */
export async function readValidations(
  questions: Queries,
  sheet: string,
  searched: readonly Rect[],
): Promise<Validation[] | null> {
  const pieces = searched.flatMap((rect, index) =>
    searched.slice(0, index).reduce((rest, hole) => rest.flatMap((piece) => around(piece, hole)), [rectOf(rect)]),
  );
  let open = (await Promise.all(pieces.map((rect) => validatedIn(questions, sheet, rect)))).flat();
  const validations: Validation[] = [];
  for (let asked = open.length; open.length > 0; asked += open.length) {
    if (asked > MOST_QUESTIONS) return null;
    const rules = await Promise.all(
      open.map((rect) =>
        questions.ask(sheet, (found) => queueValidation(found, rect), `validation ${formatRect(rect)}`),
      ),
    );
    open = open.flatMap((rect, index) => {
      const rule = rules[index];
      if (rule && !saysNothing(rule)) validations.push({ rect, rule });
      if (rule || sizeOf(rect) === 1) return [];
      // Rules mostly run down columns, and some run to the last row.
      return widthOf(rect) > 1 ? cutColumns(rect, Math.ceil(widthOf(rect) / 8)) : cutInto(rect, 8);
    });
  }
  return validations;
}

function excelRule({ type, operator, formulas }: ValidationRule, inCellDropDown = true): Excel.DataValidationRule {
  const [formula1 = "", formula2] = type === "custom" ? formulas : formulas.map(unquoted);
  if (type === "custom") return { custom: { formula: formula1 } };
  if (type === "list") return { list: { source: formula1, inCellDropDown } };
  const key = COMPARED.find(([ours]) => ours === type)?.[1] ?? "decimal";
  return { [key]: { formula1, formula2, operator: VALIDATION_OPERATORS[operator ?? "equal"] } };
}

export function setValidation(writer: Writer, { area, rule }: SetValidation): Promise<void> {
  return writer.step(`set the validation of ${formatArea(area)}`, (sheet) => {
    const validation = rangeOn(sheet, area).dataValidation;
    validation.clear();
    if (!rule) return;
    const original = parseSource<Original>(rule.source);
    if (rule.type !== "any") validation.rule = excelRule(rule, original.inCellDropDown);
    validation.ignoreBlanks = original.ignoreBlanks ?? true;
    validation.prompt = { title: "", showPrompt: true, ...original.prompt, message: rule.prompt ?? "" };
    validation.errorAlert = {
      title: "",
      style: "Stop",
      showAlert: true,
      ...original.errorAlert,
      message: rule.message ?? "",
    };
  });
}
