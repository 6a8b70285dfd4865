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

const SCALES: Readonly<Record<string, number>> = {
  k: 1e3,
  thousand: 1e3,
  m: 1e6,
  mm: 1e6,
  mn: 1e6,
  million: 1e6,
  b: 1e9,
  bn: 1e9,
  billion: 1e9,
  "%": 0.01,
  percent: 0.01,
  "per cent": 0.01,
  bp: 1e-4,
  bps: 1e-4,
};

const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*";
const CURRENCY = "(?:[A-Z]{0,2}[$€£¥₹₦]|(?:USD|EUR|GBP|CHF|JPY|CAD|AUD) ?)";
const FIGURE = new RegExp(
  [
    String.raw`(?<![\p{L}\d.,_/]|\d[-–:])(?<open>\()?(?<minus>[-−–](?! ))?(?<currency>${CURRENCY})?(?<inner>[-−(])?`,
    String.raw`(?<whole>\d{1,3}(?:,\d{3})+|\d+)(?:\.(?<decimals>\d+))?`,
    String.raw`(?: ?(?<unit>%|×|(?:per ?cent|thousand|million|billion|bps?|bn|mm|mn|[kmbx])\b))?(?<close>\))?`,
    String.raw`(?![\p{L}\d]|[.,/:]\d|-[\p{L}\d])`,
  ].join(""),
  "giu",
);
const NAMES_A_PLACE = new RegExp(
  String.raw`\b(?:years?|months?|quarters?|periods?|weeks?|rows?|columns?|steps?|phases?|tiers?|cases?|scenarios?|FY|${MONTH})[ -]$`,
  "i",
);
const COUNTS_PARTS = new RegExp(
  String.raw`^ (?:${MONTH}|(?:[a-z]+ ){0,2}?(?:records?|entries|duplicates?|rows?|columns?|cells?|formulas?|sheets?|checks?|inputs?|lines?|scenarios?|decimals?|items?|errors?))\b`,
  "i",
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
      kind === "whole" && (NAMES_A_PLACE.test(text.slice(0, start)) || COUNTS_PARTS.test(text.slice(end)));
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
