import { isError, type Value } from "../../workbook/snapshot.ts";
import {
  errorIn,
  extentOf,
  type Frame,
  firstOf,
  type Implementation,
  matricesOf,
  type Operand,
  Reference,
} from "../formulas/operand.ts";
import { power } from "../formulas/operators.ts";
import { numberIn, toNumber, toText } from "../values/coercion.ts";
import { Matrix, requireRoom } from "../values/matrix.ts";
import { regional, text } from "./formatting.ts";
import { libraryFunction } from "./library.ts";
import { yearFraction } from "./year-fraction.ts";

// Each of these mends a fault seen in the library, and where it can leaves the rest of the work to it.

type Adjust = (operand: Operand, index: number, frame: Frame) => Operand;

function adjusting(names: string, adjust: Adjust): Record<string, Implementation> {
  const adjusted = (name: string): Implementation => {
    const original = libraryFunction(name);
    return (operands, frame) => {
      const given = operands.map((operand, index) => adjust(operand, index, frame));
      return original(given, frame);
    };
  };
  return Object.fromEntries(names.split(" ").map((name) => [name, adjusted(name)]));
}

/** Replaces each value of a range or array, dropping those that become null. */
function sifted(operand: Operand, frame: Frame, replace: (value: Value) => Value): Operand {
  if (!(operand instanceof Reference || operand instanceof Matrix)) return operand;
  const values = matricesOf(operand, frame)
    .flatMap((matrix) => matrix.items().map(replace))
    .filter((value) => value !== null);
  return values.find(isError) ?? Matrix.column(values);
}

const numbersOnly = (value: Value): Value => (typeof value === "number" || isError(value) ? value : null);

const GUESSES = [0.1, 0, 1];

/** The library refuses XIRR a negative guess, and its search can end below -100%, where no rate has a meaning. */
function rateOfReturn(name: string, guessAt: number): Implementation {
  const original = libraryFunction(name);
  return (operands, frame) => {
    const data = guessAt === 1 ? [sifted(operands[0], frame, numbersOnly)] : operands.slice(0, guessAt);
    const given = toNumber(firstOf(operands[guessAt], frame) ?? 0.1);
    if (isError(given)) return given;
    const solve = (guess: number) => original([...data, guess], frame);
    const isSound = (rate: Operand) => typeof rate === "number" && rate > -1;
    const first = solve(given);
    if (isSound(first) || given <= -1) return first;
    return (
      GUESSES.map(solve).find(isSound) ??
      errorIn(first) ??
      frame.refuse(`uses ${name} on flows whose rate Crossfoot cannot find`)
    );
  };
}

const decliningBalance = libraryFunction("DB");

/** The library refuses the part year that follows an asset's life when its first year was short. */
const fixedDecliningBalance: Implementation = (operands, frame) => {
  const [cost, salvage, life, period, months] = operands;
  const isNumeric =
    typeof cost === "number" && typeof salvage === "number" && typeof life === "number" && typeof months === "number";
  if (!isNumeric || period !== life + 1 || months < 1 || months >= 12 || cost <= 0)
    return decliningBalance(operands, frame);
  const rate = Math.round((1 - (salvage / cost) ** (1 / life)) * 1000) / 1000;
  const share = Math.trunc(months) / 12;
  return cost * (1 - rate * share) * (1 - rate) ** (life - 1) * rate * (1 - share);
};

/** The library would fill memory with an array of any size. */
function sized(name: string): Implementation {
  const original = libraryFunction(name);
  return (operands, frame) => {
    requireRoom({ height: Number(operands[0] ?? 1), width: Number(operands[1] ?? 1) });
    return original(operands, frame);
  };
}

const TYPES: Readonly<Record<string, number>> = { string: 2, boolean: 4 };
/** Codes 128 to 159 in Windows-1252, which the library takes for control characters. */
const WINDOWS_CHARACTERS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
const characterCode = libraryFunction("CODE");
const [character, roundDown] = [libraryFunction("CHAR"), libraryFunction("ROUNDDOWN")];

export const CORRECTIONS: Readonly<Record<string, Implementation>> = {
  // Numbers stored as text are counted as cash flows.
  ...adjusting("NPV MIRR", (operand, _index, frame) => sifted(operand, frame, numbersOnly)),
  ...adjusting("AVERAGEA MAXA MINA STDEVA STDEVPA VARA VARPA", (operand, _index, frame) =>
    sifted(operand, frame, (value) => (typeof value === "string" ? 0 : value)),
  ),
  // A number keeps only 12 digits as text.
  ...adjusting("LEFT RIGHT MID LEN SUBSTITUTE REPLACE TRIM", (operand, index) =>
    index === 0 && typeof operand === "number" ? toText(operand) : operand,
  ),
  // A date given as text is refused.
  ...adjusting("EDATE EOMONTH DAYS DAYS360 DATEDIF WORKDAY NETWORKDAYS", (operand, _index, frame) =>
    typeof operand === "string" ? (numberIn(operand, frame.cells.snapshot.date1904) ?? operand) : operand,
  ),
  IRR: rateOfReturn("IRR", 1),
  XIRR: rateOfReturn("XIRR", 2),
  SEQUENCE: sized("SEQUENCE"),
  RANDARRAY: sized("RANDARRAY"),
  DB: fixedDecliningBalance,
  YEARFRAC: yearFraction,
  TRUNC: ([number, digits], frame) => roundDown([number, digits ?? 0], frame),
  TEXT: text,
  DOLLAR: regional("DOLLAR"),
  FIXED: regional("FIXED"),
  CHAR: ([code], frame) =>
    (typeof code === "number" ? WINDOWS_CHARACTERS[code - 128] : undefined) ?? character([code], frame),
  CODE: ([given], frame) => {
    const index = typeof given === "string" && given !== "" ? WINDOWS_CHARACTERS.indexOf(given.charAt(0)) : -1;
    return index >= 0 ? 128 + index : characterCode([given], frame);
  },
  POWER: ([first, second], frame) => {
    const [base, exponent] = [toNumber(firstOf(first, frame)), toNumber(firstOf(second, frame))];
    return isError(base) ? base : isError(exponent) ? exponent : power(base, exponent);
  },
  TYPE: ([given], frame) => {
    const { height, width } = extentOf(given);
    const value = firstOf(given, frame);
    return height * width > 1 ? 64 : isError(value) ? 16 : (TYPES[typeof value] ?? 1);
  },
};
