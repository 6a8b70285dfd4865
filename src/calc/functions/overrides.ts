import { sumBy } from "es-toolkit";
import { isError } from "../../workbook/snapshot.ts";
import { errorIn, extentOf, firstOf, type Implementation, type Operand } from "../formulas/operand.ts";
import { power } from "../formulas/operators.ts";
import {
  DIVISION_ERROR,
  finite,
  LAST_DATE,
  NUMBER_ERROR,
  numberIn,
  toLogical,
  VALUE_ERROR,
} from "../values/coercion.ts";
import { libraryFunction } from "./library.ts";
import { arabic, bitwise, ceiling, floor, modulo, ofIntegers, rounding, toMultiple } from "./overrides/arithmetic.ts";
import { filter, ofNumbersOnly, sized, unique } from "./overrides/arrays.ts";
import {
  billEquivalentYield,
  billPrice,
  billYield,
  maturityPrice,
  maturityYield,
  overTerm,
} from "./overrides/bills.ts";
import { accruedInterest, dated, oddFirstPrice, oddFirstYield, oddLastPrice, oddLastYield } from "./overrides/bonds.ts";
import { onlyRecord, summaryOfRecords } from "./overrides/database.ts";
import { days360, yearFraction } from "./overrides/day-count.ts";
import { around, bounded, each, except, numbersIn, numeric, refusing } from "./overrides/define.ts";
import * as distribution from "./overrides/distributions.ts";
import { besselI, changeOfBase, complex } from "./overrides/engineering.ts";
import {
  annuityRate,
  datedPresentValue,
  fixedDecliningBalance,
  fractionalDollars,
  modifiedReturn,
  rateOfReturn,
} from "./overrides/finance.ts";
import { regional, text } from "./overrides/formatting.ts";
import { regexExtract, regexReplace, regexTest } from "./overrides/regex.ts";
import {
  arrayToText,
  character,
  characterCode,
  numberValue,
  textBeside,
  textJoin,
  textSplit,
  textToNumber,
  valueToText,
} from "./overrides/text.ts";
import { convert } from "./overrides/units.ts";

const TYPES: Readonly<Record<string, number>> = { string: 2, boolean: 4 };
const NEWER_ERRORS: Readonly<Record<string, number>> = {
  "#GETTING_DATA": 8,
  "#SPILL!": 9,
  "#CONNECT!": 10,
  "#BLOCKED!": 11,
  "#UNKNOWN!": 12,
  "#FIELD!": 13,
  "#CALC!": 14,
};
const SECONDS_PER_DAY = 86_400;
const toTheSecond = (date: Operand): number => Math.round(Number(date) * SECONDS_PER_DAY) / SECONDS_PER_DAY;

/**
 * Every function of the library that Crossfoot corrects. Each mends a fault that has been seen, and where it can leaves
 * the rest of the work to the library. `conversions.ts` has converted the arguments.
 * @param find any function, by its name
 */
export const overrides = (find: (name: string) => Implementation | undefined): Record<string, Implementation> => ({
  // Arithmetic and engineering
  ARABIC: arabic,
  BESSELI: besselI,
  ...each("BESSELK BESSELY", (name) => bounded((_x, order) => order, libraryFunction(name))),
  ...each(
    "BIN2DEC BIN2HEX BIN2OCT DEC2BIN DEC2HEX DEC2OCT HEX2BIN HEX2DEC HEX2OCT OCT2BIN OCT2DEC OCT2HEX",
    changeOfBase,
  ),
  BITAND: bitwise((a, b) => a & b),
  BITOR: bitwise((a, b) => a | b),
  BITXOR: bitwise((a, b) => a ^ b),
  CEILING: ceiling,
  ...each("CEILING.MATH CEILING.PRECISE ISO.CEILING", () => toMultiple(Math.ceil)),
  ...each(
    `COMPLEX IMCONJUGATE IMCOS IMCOSH IMCOT IMCSC IMCSCH IMDIV IMEXP IMLN IMLOG10 IMLOG2 IMPOWER IMPRODUCT IMSEC IMSECH IMSIN
    IMSINH IMSQRT IMSUB IMSUM IMTAN`,
    (name) => complex(name, true),
  ),
  ...each("IMABS IMAGINARY IMARGUMENT IMREAL", (name) => complex(name, false)),
  CONVERT: convert,
  FLOOR: floor,
  ...each("FLOOR.MATH FLOOR.PRECISE", () => toMultiple(Math.floor)),
  ...each("GCD LCM", ofIntegers),
  MOD: modulo,
  POWER: numeric(power),
  ...each("ROUND ROUNDDOWN ROUNDUP", rounding),
  SERIESSUM: refusing("SERIESSUM", (x, firstPower) => x === 0 && firstPower === 0),
  SUMSQ: (operands, frame) => finite(sumBy(numbersIn(operands, frame), (number) => number * number)),
  TRUNC: ([number, digits = 0], frame) => find("ROUNDDOWN")?.([number, digits], frame),

  // Arrays
  EXPAND: bounded((_array, rows = 1, columns = 1) => rows * columns, libraryFunction("EXPAND")),
  FILTER: filter,
  ...each("MDETERM MINVERSE MMULT", ofNumbersOnly),
  MUNIT: bounded((size) => size * size, libraryFunction("MUNIT")),
  ...each("RANDARRAY SEQUENCE", sized),
  UNIQUE: unique,

  // Dates
  DATE: refusing("DATE", (year, month) => Math.trunc(year) * 12 + Math.trunc(month) > 10_000 * 12),
  DATEVALUE: around("DATEVALUE", ([given], original, frame) => {
    // The library refuses a month and a day without a year, as in MONTH(DATEVALUE(A1&" 1")).
    const date =
      typeof given === "string" && /[a-z]{3}/i.test(given) ? numberIn(given, frame.cells.snapshot.date1904) : undefined;
    return date === undefined ? original(given) : Math.floor(date);
  }),
  DAYS360: ([start, end, european], frame) =>
    dated(2, (from, to) => days360(from, to, european ? "european" : "american"))([start, end].map(toTheSecond), frame),
  ...each("EDATE EOMONTH", (name) =>
    around(name, (operands, original) => {
      const date = original(...operands);
      return typeof date === "number" && (date < 0 || date > LAST_DATE) ? NUMBER_ERROR : date;
    }),
  ),
  SECOND: except("SECOND", (time) =>
    time >= 0 && time < LAST_DATE + 1 ? Math.round(time * SECONDS_PER_DAY) % 60 : undefined,
  ),
  TIME: numeric((...parts) => {
    const seconds = parts.reduce((total, part) => total * 60 + Math.trunc(part), 0);
    return seconds < 0 || parts.some((part) => part >= 2 ** 15)
      ? NUMBER_ERROR
      : (seconds % SECONDS_PER_DAY) / SECONDS_PER_DAY;
  }),
  TIMEVALUE: around("TIMEVALUE", ([given], original) => original(typeof given === "string" ? given.trim() : given)),
  ...each("WORKDAY WORKDAY.INTL", (name) =>
    refusing(name, (start, days) => start + days < 0 || start + days > LAST_DATE),
  ),
  YEARFRAC: dated(2, (a, b, basis = 0) =>
    basis < 0 || basis >= 5 ? NUMBER_ERROR : yearFraction(Math.min(a, b), Math.max(a, b), Math.trunc(basis)),
  ),

  // Finance
  ACCRINT: accruedInterest,
  ACCRINTM: overTerm((years, rate, par) => par * rate * years),
  ...each("CUMIPMT CUMPRINC", (name) => refusing(name, (_rate, periods, _loan, _first, last) => last > periods)),
  DB: bounded((_cost, _salvage, _life, period) => period, fixedDecliningBalance),
  DISC: overTerm((years, price, redemption) => (1 - price / redemption) / years),
  DOLLARDE: fractionalDollars(1),
  DOLLARFR: fractionalDollars(-1),
  FV: refusing("FV", (rate, periods) => rate === -1 && periods < 0, DIVISION_ERROR),
  ...each("INTRATE YIELDDISC", () => overTerm((years, paid, redemption) => (redemption / paid - 1) / years)),
  IRR: rateOfReturn("IRR"),
  MIRR: modifiedReturn,
  ODDFPRICE: oddFirstPrice,
  ODDFYIELD: oddFirstYield,
  ODDLPRICE: oddLastPrice,
  ODDLYIELD: oddLastYield,
  PDURATION: refusing("PDURATION", (...numbers) => numbers.some((number) => number <= 0)),
  PRICEDISC: overTerm((years, discount, redemption) => redemption * (1 - discount * years)),
  PRICEMAT: maturityPrice,
  PV: refusing("PV", (rate, periods) => rate === -1 && periods > 0, DIVISION_ERROR),
  RATE: annuityRate,
  RECEIVED: overTerm((years, invested, discount) => (discount * years < 1 ? invested / (1 - discount * years) : NaN)),
  SYD: refusing("SYD", (_cost, _salvage, _life, period) => period <= 0),
  TBILLEQ: billEquivalentYield,
  TBILLPRICE: billPrice,
  TBILLYIELD: billYield,
  VDB: bounded((_cost, _salvage, _life, _start, end) => end, libraryFunction("VDB")),
  XIRR: rateOfReturn("XIRR"),
  XNPV: datedPresentValue,
  YIELDMAT: maturityYield,

  // Statistics
  ...each("BETA.INV BETAINV", () => numeric(distribution.betaInverse)),
  ...each("BINOM.DIST BINOMDIST", () => numeric(distribution.binomial)),
  "BINOM.DIST.RANGE": numeric(distribution.binomialRange),
  ...each("BINOM.INV CRITBINOM", () => numeric(distribution.binomialInverse)),
  "CONFIDENCE.T": except("CONFIDENCE.T", (level, deviation, size) =>
    level > 0 && level < 1 && deviation > 0 && size >= 2
      ? (-distribution.studentInverse(level / 2, size - 1) * deviation) / Math.sqrt(Math.trunc(size))
      : undefined,
  ),
  "F.DIST": except("F.DIST", distribution.fisherDensity),
  GAMMA: except("GAMMA", distribution.negativeGamma),
  ...each("GAMMA.INV GAMMAINV", () => numeric(distribution.gammaInverse)),
  ...each("HYPGEOM.DIST HYPGEOMDIST", () => numeric(distribution.hypergeometric)),
  ...each("LOGINV LOGNORM.INV", () =>
    numeric((share, mean, deviation) => Math.exp(distribution.normalInverse(share, mean, deviation))),
  ),
  ...each("LOGNORM.DIST LOGNORMDIST", () => numeric(distribution.logNormal)),
  ...each("NEGBINOM.DIST NEGBINOMDIST", () => numeric(distribution.negativeBinomial)),
  ...each("NORM.DIST NORMDIST", () => numeric(distribution.normal)),
  ...each("NORM.S.DIST NORMSDIST", () => numeric((z, cumulative = 1) => distribution.normal(z, 0, 1, cumulative))),
  ...each("NORM.INV NORM.S.INV NORMINV NORMSINV", () => numeric(distribution.normalInverse)),
  ...each("POISSON POISSON.DIST", () => numeric(distribution.poisson)),
  ...each("STDEV STDEV.S STDEVA VAR VAR.S VARA", (name) =>
    around(name, (operands, original, frame) =>
      numbersIn(operands, frame).length < 2 ? DIVISION_ERROR : original(...operands),
    ),
  ),

  // Records
  ...each("DAVERAGE DMAX DMIN DPRODUCT DSTDEV DSTDEVP DSUM DVAR DVARP", (name) =>
    summaryOfRecords(() => find(name.slice(1))),
  ),
  ...each("DCOUNT DCOUNTA", (name) => summaryOfRecords(() => find(name.slice(1)), true)),
  DGET: onlyRecord,

  // Text
  ADDRESS: refusing(
    "ADDRESS",
    // In R1C1 style, a relative row or column is a distance.
    (row, column, anchoring = 1, isA1 = 1) =>
      (row < 1 && (isA1 === 1 || anchoring < 3)) || (column < 1 && (isA1 === 1 || Math.trunc(anchoring) % 2 === 1)),
    VALUE_ERROR,
  ),
  ARRAYTOTEXT: arrayToText,
  CHAR: character,
  CODE: characterCode,
  CONCAT: (operands, frame) => textJoin(["", true, ...operands], frame),
  DOLLAR: regional("DOLLAR"),
  FIXED: regional("FIXED"),
  HYPERLINK: ([target, label = target]) => errorIn(target) ?? label,
  NUMBERVALUE: numberValue,
  REGEXEXTRACT: regexExtract,
  REGEXREPLACE: regexReplace,
  REGEXTEST: regexTest,
  TEXT: text,
  TEXTAFTER: textBeside("after"),
  TEXTBEFORE: textBeside("before"),
  TEXTJOIN: textJoin,
  TEXTSPLIT: textSplit,
  VALUE: textToNumber,
  VALUETOTEXT: valueToText,

  // Logic and information
  ...each("AND OR XOR", (name) =>
    around(name, (operands, original) =>
      original(
        ...operands.map((given) =>
          typeof given === "string" && !isError(toLogical(given)) ? toLogical(given) : given,
        ),
      ),
    ),
  ),
  "ERROR.TYPE": around(
    "ERROR.TYPE",
    ([given], original) => NEWER_ERRORS[errorIn(given)?.error ?? ""] ?? original(given),
  ),
  TYPE: ([given], frame) => {
    const { height, width } = extentOf(given);
    const value = firstOf(given, frame);
    return height * width > 1 ? 64 : isError(value) ? 16 : (TYPES[typeof value] ?? 1);
  },
});
