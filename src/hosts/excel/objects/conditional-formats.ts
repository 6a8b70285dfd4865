import { formatArea, formatRect } from "../../../formula/address.ts";
import { indexOfFormat, type SetConditionalFormat } from "../../../workbook/edits/rules.ts";
import { refuse } from "../../../workbook/errors.ts";
import type { ConditionalFormat } from "../../../workbook/rules.ts";
import { emptySheet } from "../../../workbook/snapshot.ts";
import { failedWith, unlessRefused } from "../failure.ts";
import type { Queries } from "../queries.ts";
import { queueRects } from "../ranges.ts";
import { asFormula, FORMAT_OPERATORS, fromExcel } from "../vocabulary.ts";
import type { Writer } from "../writer.ts";

type Rule = Omit<ConditionalFormat, "rects">;
const SCALE = ["LowestValue", "Percentile", "HighestValue"] as const;
const MEDIAN = "50";

function queueLook(format: Excel.ConditionalRangeFormat): () => Pick<Rule, "style" | "partial"> {
  const font = format.font.load("color,bold,italic,underline,strikethrough");
  const fill = format.fill.load("color");
  const borders = format.borders.load("items/style");
  format.load("numberFormat");
  return () => {
    const hasLines = [font.underline, ...borders.items.map(({ style }) => style)].some(
      (line) => line && line !== "None",
    );
    return {
      style: {
        ...(fill.color && { fill: fill.color.toUpperCase() }),
        ...(font.color && { fontColor: font.color.toUpperCase() }),
        ...(font.bold && { bold: true }),
        ...(font.italic && { italic: true }),
        ...(format.numberFormat && format.numberFormat !== "General" && { numberFormat: String(format.numberFormat) }),
      },
      ...((hasLines || font.strikethrough) && { partial: true }),
    };
  };
}

function scaleOf({ minimum, midpoint, maximum }: Excel.ConditionalColorScaleCriteria): Rule {
  const points = [minimum, midpoint, maximum];
  const isUsual =
    points.every((point, index) => !point || point.type === SCALE[index]) &&
    (!midpoint || asFormula(midpoint.formula) === `=${MEDIAN}`);
  const colors = points.flatMap((point) => point?.color?.toUpperCase() ?? []);
  return { type: "colorScale", formulas: [], colors, ...(!isUsual && { partial: true }) };
}

const otherRule = (label: string): Rule => ({ type: "other", formulas: [], label, partial: true });

function queueRule(item: Excel.ConditionalFormat, type: string): () => Rule {
  switch (type) {
    case "Custom": {
      const [rule, look] = [item.custom.rule.load("formula"), queueLook(item.custom.format)];
      return () => ({ type: "formula", formulas: [asFormula(rule.formula)], ...look() });
    }
    case "CellValue": {
      const [cellValue, look] = [item.cellValue.load("rule"), queueLook(item.cellValue.format)];
      return () => {
        const { formula1, formula2, operator } = cellValue.rule;
        const formulas = (/Between$/.test(operator) ? [formula1, formula2] : [formula1]).map(asFormula);
        return { type: "cellValue", formulas, operator: fromExcel(FORMAT_OPERATORS, operator), ...look() };
      };
    }
    case "ColorScale": {
      const scale = item.colorScale.load("criteria");
      return () => scaleOf(scale.criteria);
    }
    case "DataBar": {
      const bar = item.dataBar.positiveFormat.load("fillColor");
      // A bar has a dozen more settings, whose defaults differ between Excel's menus and Office.js.
      return () => ({ type: "dataBar", formulas: [], colors: [bar.fillColor.toUpperCase()], partial: true });
    }
    default:
      return () => otherRule(type.replace(/\B[A-Z]/g, " $&").toLowerCase());
  }
}

const formatsOn = (sheet: Excel.Worksheet) => sheet.getRange().conditionalFormats;

function queueList(sheet: Excel.Worksheet) {
  const list = formatsOn(sheet).load("items/id,items/type,items/priority,items/stopIfTrue");
  return () => list.items.toSorted((a, b) => a.priority - b.priority);
}

/**
 * By priority, each with the id that Excel knows it by until the list next changes. Some it lists but cannot find.
 * Each of those costs a round trip, so `lost` remembers them.
 */
export async function readConditionalFormats(questions: Queries, sheet: string, lost = new Set<string>()) {
  const listed = await questions.ask(sheet, queueList, "rules");
  const read = listed.map(async ({ id, type, stopIfTrue }) => {
    async function ask<Answer>(key: string, queue: (item: Excel.ConditionalFormat) => () => Answer) {
      const identity = JSON.stringify([sheet, listed.length, id, key]);
      if (lost.has(identity)) return undefined;
      const question = questions.ask(sheet, (found) => queue(formatsOn(found).getItem(id)), `rule ${id} ${key}`);
      question.catch((error) => failedWith(error, "ItemNotFound") && lost.add(identity));
      return unlessRefused(question);
    }
    const [rects, rule = otherRule("unreadable rule")] = await Promise.all([
      ask("ranges", (item) => queueRects(item.getRanges())),
      ask(type, (item) => queueRule(item, type)),
    ]);
    const format: ConditionalFormat | undefined = rects && { rects, ...rule, ...(stopIfTrue && { stopIfTrue }) };
    return { id, format };
  });
  return Promise.all(read);
}

function setLook(format: Excel.ConditionalRangeFormat, style: Rule["style"] = {}): void {
  if (style.fill) format.fill.color = style.fill;
  if (style.fontColor) format.font.color = style.fontColor;
  if (style.bold) format.font.bold = true;
  if (style.italic) format.font.italic = true;
  if (style.numberFormat) format.numberFormat = style.numberFormat;
}

/** It arrives first in the sheet's list. */
function addRule(
  sheet: Excel.Worksheet,
  { rects, type, formulas, operator, style, colors = [], stopIfTrue }: ConditionalFormat,
  separator: string,
) {
  const list = sheet.getRanges(rects.map(formatRect).join(separator)).conditionalFormats;
  const [formula1 = "", formula2] = formulas;
  if (type === "colorScale") {
    list.add("ColorScale").colorScale.criteria = {
      minimum: { type: SCALE[0], color: colors[0] },
      ...(colors.length > 2 && { midpoint: { type: SCALE[1], formula: MEDIAN, color: colors[1] } }),
      maximum: { type: SCALE[2], color: colors.at(-1) },
    };
  } else if (type === "dataBar") {
    list.add("DataBar").dataBar.positiveFormat.set({ fillColor: colors[0] });
  } else {
    const item = list.add(type === "formula" ? "Custom" : "CellValue");
    if (type === "formula") item.custom.rule.formula = formula1;
    else item.cellValue.rule = { formula1, formula2, operator: FORMAT_OPERATORS[operator ?? "equal"] };
    setLook(type === "formula" ? item.custom.format : item.cellValue.format, style);
    item.stopIfTrue = stopIfTrue ?? false;
  }
}

/** Desktop Excel wants a list of areas parted as its region parts lists. */
function separatorFor(writer: Writer, { rects }: ConditionalFormat): Promise<string> | string {
  if (rects.length < 2) return ",";
  return writer
    .ask((sheet) => queueRects(sheet.getRanges("A1,C1")))
    .then(
      () => ",",
      (error) => (failedWith(error, "InvalidArgument") ? ";" : Promise.reject(error)),
    );
}

export async function setConditionalFormat(writer: Writer, edit: SetConditionalFormat): Promise<void> {
  const { sheet: name, old, format } = edit;
  // Only an inverse asks for one. It cannot be made, so whatever is left of it is better kept.
  if (format?.type === "other") return;
  const existing = await readConditionalFormats(writer.questions, name);
  const readable = existing.filter((listed) => listed.format);
  const listing = { ...emptySheet(name, ""), conditionalFormats: readable.flatMap((listed) => listed.format ?? []) };
  const removed = old ? readable[indexOfFormat(listing, old, edit.priority)] : undefined;
  const place = (format ?? old)?.rects.map((rect) => formatArea({ sheet: name, ...rect })).join(", ");
  const what = `set the conditional format of ${place}`;
  if (old && !removed && readable.length < existing.length)
    refuse(
      `Excel cannot find the conditional format of ${place}. Change it under Conditional Formatting > Manage Rules.`,
    );
  const separator = format ? await separatorFor(writer, format) : ",";
  if (removed) await writer.step(what, (sheet) => formatsOn(sheet).getItem(removed.id).delete());
  if (!format) return;
  const kept = existing.filter((listed) => listed !== removed);
  const next = kept.filter((listed) => listed.format)[edit.priority];
  const [others, priority] = [kept.length, next ? kept.indexOf(next) : kept.length];
  await writer.makeOrDiscard(
    () =>
      writer.step(what, (sheet) => {
        addRule(sheet, format, separator);
        if (priority > 0) formatsOn(sheet).getItemAt(0).priority = priority;
      }),
    async () => {
      const [newest, ...rest] = await writer.ask(queueList);
      if (newest && rest.length === others)
        await writer.step(what, (sheet) => formatsOn(sheet).getItem(newest.id).delete());
    },
  );
}
