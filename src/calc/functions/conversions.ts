import { arityOf } from "../../formula/arity.ts";
import { parameterOf } from "../../formula/signatures.ts";
import { isError, type Value } from "../../workbook/snapshot.ts";
import {
  errorIn,
  type Frame,
  firstOf,
  type Implementation,
  matricesOf,
  type Operand,
  Reference,
} from "../formulas/operand.ts";
import { NOT_AVAILABLE, toLogical, toNumber, toText, VALUE_ERROR } from "../values/coercion.ts";
import { Matrix } from "../values/matrix.ts";

// Excel converts each argument before the function sees it. The library does that in each function, and seldom alike.

const names = (list: string): Set<string> => new Set(list.split(/\s+/));

/**
 * A letter for each parameter. Those after the colon repeat. Whatever is not listed takes a number where one value is due.
 * `n` number, `t` text, `l` logical, `x` as it is, `N` the numbers of a range, `A` those with its text as 0 and its logicals.
 */
const TYPES: Readonly<Record<string, string>> = {
  t: `ARABIC ASC BIN2DEC BIN2HEX BIN2OCT CLEAN CODE DBCS DECIMAL ENCODEURL HEX2BIN HEX2DEC HEX2OCT LEFT LEFTB LEN LENB LOWER
    MID MIDB OCT2BIN OCT2DEC OCT2HEX PROPER REPT RIGHT RIGHTB TEXTAFTER TEXTBEFORE TRIM UNICODE UPPER IMABS IMAGINARY
    IMARGUMENT IMCONJUGATE IMCOS IMCOSH IMCOT IMCSC IMCSCH IMEXP IMLN IMLOG10 IMLOG2 IMPOWER IMREAL IMSEC IMSECH IMSIN
    IMSINH IMSQRT IMTAN`,
  tt: "EXACT FIND FINDB IMDIV IMSUB REGEXEXTRACT REGEXTEST SEARCH SEARCHB",
  ttt: "NUMBERVALUE REGEXREPLACE SUBSTITUTE",
  tnnt: "REPLACE REPLACEB",
  txxlnx: "TEXTSPLIT",
  ":t": "CONCATENATE",
  ":x": `DATEVALUE ERROR.TYPE EUROCONVERT HYPERLINK ISBLANK ISERR ISERROR ISLOGICAL ISNA ISNONTEXT ISNUMBER ISTEXT TEXT
    TIMEVALUE VALUE`,
  x: "VALUETOTEXT",
  nx: "ROMAN",
  nnt: "COMPLEX DATEDIF",
  ntt: "CONVERT",
  nnx: "NETWORKDAYS.INTL WORKDAY.INTL",
  xnx: "WRAPCOLS WRAPROWS",
  xnnx: "EXPAND",
  l: "NOT",
  xl: "TEXTJOIN",
  xll: "UNIQUE",
  xnl: "TOCOL TOROW",
  xxll: "LINEST LOGEST",
  xxxl: "GROWTH TREND",
  nl: "NORM.S.DIST",
  nnl: "CHISQ.DIST DAYS360 EXPON.DIST EXPONDIST FIXED POISSON POISSON.DIST T.DIST",
  nnnl: `BETA.DIST BINOM.DIST BINOMDIST F.DIST GAMMA.DIST GAMMADIST LOGNORM.DIST NEGBINOM.DIST NORM.DIST NORMDIST WEIBULL
    WEIBULL.DIST`,
  nnnlt: "ADDRESS",
  nnnnl: "HYPGEOM.DIST RANDARRAY",
  nnnnnnl: "VDB",
  nnnnnnnl: "ACCRINT",
  N: `IRR LARGE MIRR PERCENTILE PERCENTILE.EXC PERCENTILE.INC PERCENTRANK PERCENTRANK.EXC PERCENTRANK.INC QUARTILE
    QUARTILE.EXC QUARTILE.INC SMALL TRIMMEAN Z.TEST ZTEST`,
  ":N": `AVEDEV DEVSQ F.TEST FREQUENCY FTEST GEOMEAN HARMEAN KURT MEDIAN MODE MODE.MULT MODE.SNGL PRODUCT SKEW SKEW.P STDEV
    STDEV.P STDEV.S STDEVP SUMSQ VAR VAR.P VAR.S VARP`,
  "n:N": "NPV",
  ":A": "AVERAGEA MAXA MINA STDEVA STDEVPA VARA VARPA",
};

const types = new Map(
  Object.entries(TYPES).flatMap(([letters, list]) =>
    [...names(list)].map((name) => [name, letters.split(":")] as const),
  ),
);

function typeOf(name: string, index: number): string {
  if (index === 5 && /^TEXT(AFTER|BEFORE)$/.test(name)) return "x";
  const [fixed = "", repeated] = types.get(name) ?? [];
  return fixed[index] ?? repeated ?? (parameterOf(name, index) === "value" ? "n" : "x");
}

/** Once the Analysis ToolPak's. They take no logical for a number, and no range for one value. */
const TOOLPAK =
  /^(ACCRINTM?|AMOR\w+|BESSEL.|(BIN|DEC|HEX|OCT)2\w+|COMPLEX|CONVERT|COUP\w+|CUM\w+|DELTA|DISC|DOLLAR(DE|FR)|M?DURATION|EDATE|EFFECT|EOMONTH|ERFC?(\.PRECISE)?|FACTDOUBLE|FVSCHEDULE|GCD|GESTEP|IM(?!AGE$)\w+|INTRATE|ISEVEN|ISODD|LCM|MROUND|MULTINOMIAL|(NETWORKDAYS|WORKDAY)(\.INTL)?|NOMINAL|ODD[FL]\w+|PRICE\w*|QUOTIENT|RANDBETWEEN|RECEIVED|SERIESSUM|SQRTPI|TBILL\w+|WEEKNUM|XIRR|XNPV|YEARFRAC|YIELD\w*)$/;

export const isToolPak = (name: string): boolean => TOOLPAK.test(name);

const DEFAULT_WHEN_EMPTY = names(
  `ADDRESS BETA.DIST BETA.INV BETADIST BETAINV CEILING.MATH EXPAND FILTER FLOOR.MATH GROWTH LINEST LOGEST RANDARRAY RATE
  SEQUENCE TEXTAFTER TEXTBEFORE TEXTJOIN TEXTSPLIT TREND WRAPCOLS WRAPROWS`,
);
const FIRST_OPTIONAL: Readonly<Record<string, number>> = { SEQUENCE: 0, TEXTJOIN: 1 };

/** Whether an argument left empty, as in `LINEST(y,x,,TRUE)`, counts as not given. Elsewhere it is a blank. */
export function isEmptyOmitted(name: string, index: number): boolean {
  const firstOptional = FIRST_OPTIONAL[name] ?? arityOf(name)?.[0] ?? 0;
  return isToolPak(name) || (DEFAULT_WHEN_EMPTY.has(name) && index >= firstOptional);
}

const SIEVES = {
  N: (value: Value): Value => (typeof value === "number" || isError(value) ? value : null),
  A: (value: Value): Value => (typeof value === "string" ? 0 : typeof value === "boolean" ? Number(value) : value),
};
/** So that a filled formula gives the library the same array each time, which it then answers once. */
const sifted = { N: new WeakMap<Matrix, Matrix | Value>(), A: new WeakMap<Matrix, Matrix | Value>() };

function numbersOf(matrices: readonly Matrix[], type: "N" | "A"): Matrix | Value {
  const only = matrices.length === 1 ? matrices[0] : undefined;
  const known = only && sifted[type].get(only);
  if (known) return known;
  const counts = (matrix: Matrix) => SIEVES[type](matrix.get(matrix.height, matrix.width)) !== null;
  const values = matrices
    .flatMap((matrix) => (matrix.repeats && counts(matrix) ? matrix.storing(matrix) : matrix).items().map(SIEVES[type]))
    .filter((value) => value !== null);
  const result = values.find(isError) ?? Matrix.column(values);
  if (only) sifted[type].set(only, result);
  return result;
}

function convert(operand: Operand, type: string, isStrict: boolean, frame: Frame): Operand {
  if ((type === "N" || type === "A") && (operand instanceof Reference || operand instanceof Matrix))
    return numbersOf(matricesOf(operand, frame), type);
  const value = firstOf(operand, frame);
  if (type === "l") return toLogical(value);
  if (isStrict && typeof value === "boolean") return VALUE_ERROR;
  if (type === "t") return isError(value) ? value : toText(value);
  return toNumber(value, frame.cells.snapshot.date1904);
}

/** The function, given arguments of the types that it takes. The first that cannot be converted is the result. */
export function converting(name: string, implementation: Implementation): Implementation {
  const [isStrict, required] = [isToolPak(name), arityOf(name)?.[0] ?? 0];
  const known: string[] = [];
  return (operands, frame) => {
    const converted: Operand[] = [];
    for (const [index, operand] of operands.entries()) {
      known[index] ??= typeOf(name, index);
      const type = known[index];
      if (operand === undefined && isStrict && index < required) return NOT_AVAILABLE;
      const isKept = type === "x" || operand === undefined;
      const value = isKept ? operand : convert(operand, type, isStrict, frame);
      if (!isKept && errorIn(value)) return value;
      converted.push(value);
    }
    return implementation(converted, frame);
  };
}
