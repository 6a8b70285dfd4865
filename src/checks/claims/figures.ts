import { SCALES, says } from "../../analysis/lexicon/lexicon.ts";

/** A number as prose writes it. */
export interface Figure {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  /** Without sign, scale or percent. */
  readonly digits: number;
  /** The value of its last place: 0.01 for 8.79. */
  readonly step: number;
  /** 1e6 for "m", and 0.01 for "%". */
  readonly scale: number;
  /** Brackets may mean a negative, or only an aside. */
  readonly sign: "plus" | "minus" | "either";
  readonly kind: "percent" | "multiple" | "money" | "decimal" | "whole";
}

const CURRENCY = `(?:[A-Z]{0,2}[$€£¥₹₦]|(?:USD|EUR|GBP|CHF|JPY|CAD|AUD) ?)`;
const SCALE_WORDS = Object.keys(SCALES).join("|");
const FIGURE = new RegExp(
  [
    String.raw`(?<![\p{L}\d.,_/]|\d[-–:])(?<open>\()?(?<minus>[-−–](?! ))?(?<currency>${CURRENCY})?(?<inner>[-−(])?`,
    String.raw`(?<whole>\d{1,3}(?:,\d{3})+|\d+)(?:\.(?<decimals>\d+))?`,
    String.raw`(?: ?(?<unit>%|×|(?:${SCALE_WORDS}|x)\b))?(?<close>\))?`,
    String.raw`(?![\p{L}\d]|[.,/:]\d|-[\p{L}\d])`,
  ].join(""),
  "giu",
);

function kindOf(unit: string, isMoney: boolean, isWhole: boolean): Figure["kind"] {
  if ((SCALES[unit] ?? 1) < 1) return "percent";
  if (unit === "x" || unit === "×") return "multiple";
  if (isMoney || unit !== "") return "money";
  return isWhole ? "whole" : "decimal";
}

/** The figures in a text, without the numbers that name a period or count parts of the workbook. */
export function figuresIn(text: string): Figure[] {
  return [...text.matchAll(FIGURE)].flatMap(({ 0: found, index, groups = {} }) => {
    const { open, minus, currency, inner, whole = "", decimals = "", close } = groups;
    const unit = groups.unit?.toLowerCase() ?? "";
    const isBracketed = close !== undefined && (open !== undefined || inner === "(");
    const start = index + Number(open !== undefined && !isBracketed);
    const end = index + found.length - Number(close !== undefined && !isBracketed);
    const kind = kindOf(unit, currency !== undefined, decimals === "" && !whole.includes(","));
    const isLabel =
      kind === "whole" && (says("namesPlace", text.slice(0, start)) || says("countsParts", text.slice(end)));
    if (isLabel) return [];
    const isNegative = minus !== undefined || (inner !== undefined && inner !== "(");
    return {
      start,
      end,
      text: text.slice(start, end),
      digits: Number(`${whole.replaceAll(",", "")}.${decimals || "0"}`),
      step: 10 ** -decimals.length,
      scale: SCALES[unit] ?? 1,
      sign: isNegative ? "minus" : isBracketed ? "either" : "plus",
      kind,
    };
  });
}
