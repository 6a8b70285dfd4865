import { z } from "zod";
import { proposeTool } from "../agent/tool.ts";
import type { Area } from "../formula/address.ts";
import { anchoredFormula } from "../formula/address.ts";
import { rectOf } from "../formula/rect.ts";
import { diffContents } from "../workbook/diff/diff.ts";
import type { Edit } from "../workbook/edit.ts";
import { refuse } from "../workbook/errors.ts";
import { areaOrSheet, requireSheet, resolveArea } from "../workbook/resolve.ts";
import type { ConditionalFormat, ValidationRule } from "../workbook/rules.ts";
import { type Snapshot, withSheet } from "../workbook/snapshot.ts";
import { isAddress, needed } from "./arguments.ts";
import { formatsOutside } from "./lowering/cell-objects.ts";

const SCALE = ["#F8696B", "#FFEB84", "#63BE7B"];
const BAR = "#638EC6";
const ALERT = ["#FFC7CE", "#9C0006"];

const input = z.object({
  range: z.string(),
  type: z.enum([
    ...["highlight", "color_scale", "data_bar", "no_formats"],
    ...["list", "decimal", "whole", "date", "textLength", "custom", "no_validation"],
  ] as const),
  formula: z.string().optional().describe("For the top-left cell; or a list's range"),
  choices: z.array(z.string()).optional(),
  min: z.union([z.number(), z.string()]).optional().describe("Number or formula"),
  max: z.union([z.number(), z.string()]).optional(),
  colors: z
    .array(z.string().refine((text) => /^#[\da-f]{6}$/i.test(text), 'expected "#RRGGBB"'))
    .optional()
    .describe("#RRGGBB: fill then font, or low to high"),
  message: z.string().optional(),
});
type Input = z.infer<typeof input>;

const asFormula = (given: number | string): string => `=${String(given).trim().replace(/^=/, "")}`;

function formatOf({ type, formula, colors = [] }: Input): Omit<ConditionalFormat, "rects"> {
  const given = colors.length > 0 ? colors.map((color) => color.toUpperCase()) : undefined;
  if (type === "data_bar") return { type: "dataBar", formulas: [], colors: [given?.[0] ?? BAR] };
  if (type === "color_scale") {
    if (colors.length === 1 || colors.length > 3) refuse("A colour scale takes two or three colors.");
    return { type: "colorScale", formulas: [], colors: given ?? SCALE };
  }
  const [fill, fontColor] = given ?? ALERT;
  return {
    type: "formula",
    formulas: [asFormula(needed(formula, "formula", type))],
    style: { fill, ...(fontColor && { fontColor }) },
  };
}

function listOf(snapshot: Snapshot, { formula, choices }: Input, area: Area): string {
  if (choices?.some((choice) => choice.includes(",")))
    refuse("A typed choice cannot hold a comma. Put the choices in cells, and give their range as formula.");
  if (choices?.length) return `="${choices.join(",").replaceAll('"', '""')}"`;
  const source = needed(formula, "choices or formula", "a list");
  if (!isAddress(source)) return asFormula(source);
  return anchoredFormula(resolveArea(snapshot, source, area.sheet));
}

function boundsOf({ type, min, max }: Input): Pick<ValidationRule, "operator" | "formulas"> {
  const bounds = [min, max].filter((bound) => bound !== undefined);
  needed(bounds[0], "min or max", type);
  const dated = (bound: number | string) => String(bound).replace(/^(\d{4})-0?(\d+)-0?(\d+)$/, "DATE($1,$2,$3)");
  const operator = bounds.length === 2 ? "between" : min === undefined ? "lessThanOrEqual" : "greaterThanOrEqual";
  return { operator, formulas: bounds.map((bound) => asFormula(dated(bound))) };
}

function editsOf(snapshot: Snapshot, given: Input, area: Area): Edit[] {
  const { type, formula, message } = given;
  const validation = (rule: ValidationRule): Edit[] => [
    { kind: "set_validation", area, rule: { ...rule, ...(message && { message }) } },
  ];
  switch (type) {
    case "highlight":
    case "color_scale":
    case "data_bar": {
      const format = { rects: [rectOf(area)], ...formatOf(given) };
      return [{ kind: "set_conditional_format", sheet: area.sheet, old: null, format, priority: 0 }];
    }
    case "no_formats": {
      const sheet = requireSheet(snapshot, area.sheet);
      return diffContents(snapshot, withSheet(snapshot, { ...sheet, conditionalFormats: formatsOutside(sheet, area) }));
    }
    case "no_validation":
      return [{ kind: "set_validation", area, rule: null }];
    case "list":
      return validation({ type, formulas: [listOf(snapshot, given, area)] });
    case "custom":
      return validation({ type, formulas: [asFormula(needed(formula, "formula", type))] });
    default:
      return validation({ type, ...boundsOf(given) });
  }
}

export const setRule = proposeTool({
  name: "set_rule",
  description: "Adds a conditional format (highlight is where formula is true) or sets data validation.",
  input,
  label: ({ range, type }) => `${type.startsWith("no_") ? "Remove rules from" : "Set a rule on"} ${range}`,
  async propose(given, { workbook, signal }) {
    const snapshot = await workbook.read({ fresh: [], details: true, signal });
    return { edits: editsOf(snapshot, given, areaOrSheet(snapshot, given.range)) };
  },
});
