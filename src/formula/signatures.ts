import type { CallExpression } from "@borgar/fx";
import { functionName } from "./syntax.ts";

/**
 * What a function does with an argument.
 * - `value`: one value is due. An ordinary saved formula intersects a range there; any other repeats the call for each item.
 * - `range`: a range is taken whole, but operators inside the argument still intersect in an ordinary saved formula.
 * - `array`: taken whole, and everything inside it is calculated as arrays in any formula.
 * - `branch`: may be returned as it is.
 * - `position`: only its place and size are used.
 */
export type Parameter = "value" | "range" | "array" | "branch" | "position";

const PARAMETERS: Readonly<Record<string, Parameter>> = {
  v: "value",
  r: "range",
  a: "array",
  b: "branch",
  p: "position",
};

/** A letter for each parameter. Those after the colon repeat. Whatever is not listed takes values. */
const SIGNATURES: Readonly<Record<string, string>> = {
  ":r": `AND AVEDEV AVERAGE AVERAGEA CONCAT COUNT COUNTA COUNTBLANK DAVERAGE DCOUNT DCOUNTA DEVSQ DGET DMAX DMIN DPRODUCT
    DSTDEV DSTDEVP DSUM DVAR DVARP GCD GEOMEAN HARMEAN IMPRODUCT IMSUM KURT LCM MAX MAXA MEDIAN MIN MINA MULTINOMIAL OR
    PRODUCT SKEW SKEW.P STDEV STDEV.P STDEV.S STDEVA STDEVP STDEVPA SUM SUMSQ VAR VAR.P VAR.S VARA VARP VARPA XOR`,
  ":a": `BYCOL BYROW CHISQ.TEST CHITEST CORREL COVAR COVARIANCE.P COVARIANCE.S F.TEST FILTER FREQUENCY FTEST GROUPBY HSTACK
    INTERCEPT MAP MDETERM MINVERSE MMULT MODE MODE.MULT MODE.SNGL PEARSON PERCENTOF PIVOTBY REDUCE RSQ SCAN SLOPE SORT
    SORTBY STEYX SUMPRODUCT SUMX2MY2 SUMX2PY2 SUMXMY2 VSTACK CHOOSECOLS CHOOSEROWS`,
  r: `LARGE SMALL PERCENTILE PERCENTILE.EXC PERCENTILE.INC PERCENTRANK PERCENTRANK.EXC PERCENTRANK.INC QUARTILE QUARTILE.EXC
    QUARTILE.INC TRIMMEAN Z.TEST ZTEST TRANSPOSE N T TYPE COUNTIF`,
  a: "ARRAYTOTEXT DROP EXPAND INDEX IRR MIRR TAKE TOCOL TOROW TRIMRANGE UNIQUE WRAPCOLS WRAPROWS",
  aa: "LINEST LOGEST PROB T.TEST TTEST XIRR",
  aaa: "GROWTH TREND",
  vaa: "FORECAST FORECAST.LINEAR LOOKUP TEXTSPLIT XNPV",
  va: "FVSCHEDULE TEXTAFTER TEXTBEFORE XMATCH",
  vaab: "XLOOKUP",
  vr: "GETPIVOTDATA HLOOKUP MATCH RANK RANK.AVG RANK.EQ VLOOKUP",
  "v:r": "NPV SUBTOTAL",
  "vv:a": "AGGREGATE",
  vva: "MAKEARRAY NETWORKDAYS WORKDAY",
  "rv:r": "TEXTJOIN",
  vvva: "NETWORKDAYS.INTL SERIESSUM WORKDAY.INTL",
  rvr: "AVERAGEIF SUMIF",
  ":rv": "COUNTIFS",
  "r:rv": "AVERAGEIFS MAXIFS MINIFS SUMIFS",
  "v:b": "CHOOSE IF",
  vb: "IFERROR IFNA",
  ":vb": "IFS",
  p: "AREAS COLUMN COLUMNS FORMULATEXT ISFORMULA ISOMITTED ISREF OFFSET ROW ROWS SHEET SHEETS",
  vp: "CELL",
};

const signatures = new Map(
  Object.entries(SIGNATURES).flatMap(([signature, names]) => {
    const [fixed = "", repeated = "v"] = signature.split(":");
    return names.split(/\s+/).map((name) => [name, { fixed, repeated }] as const);
  }),
);

export function parameterOf(name: string, index: number): Parameter {
  const { fixed, repeated } = signatures.get(name) ?? { fixed: "", repeated: "v" };
  return PARAMETERS[fixed[index] ?? repeated.charAt((index - fixed.length) % repeated.length)] ?? "value";
}

/** Their first argument is one value even within an array, which is why SUMPRODUCT(IF(...)) needed Ctrl+Shift+Enter. */
const CHOOSERS = new Set(["IF", "IFERROR", "IFNA", "CHOOSE"]);
/** They take a reference or an array, and so do not turn a function that makes a reference into one that makes many. */
const TAKE_EITHER = new Set(["INDEX", "LOOKUP", "IRR", "MIRR"]);
export const MAKE_REFERENCES: ReadonlySet<string> = new Set(["INDIRECT", "OFFSET"]);

/**
 * Whether ranges are intersected inside an argument.
 * @param intersecting whether they are around the call
 * @param ordinary whether the formula was saved as an ordinary one
 */
export function intersectsInside(
  call: CallExpression,
  index: number,
  intersecting: boolean,
  ordinary: boolean,
): boolean {
  const [name, argument] = [functionName(call) ?? "", call.arguments[index]];
  if (index === 0 && CHOOSERS.has(name)) return ordinary;
  if (!intersecting || parameterOf(name, index) !== "array") return intersecting;
  const inner = argument?.type === "CallExpression" ? functionName(argument) : undefined;
  return TAKE_EITHER.has(name) && MAKE_REFERENCES.has(inner ?? "");
}
