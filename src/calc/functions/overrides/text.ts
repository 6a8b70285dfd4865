import { escapeRegExp } from "es-toolkit";
import { type CellError, isError, LONGEST_TEXT, type Value } from "../../../workbook/snapshot.ts";
import {
  type Frame,
  firstOf,
  type Implementation,
  matricesOf,
  matrixOf,
  type Operand,
  Reference,
} from "../../formulas/operand.ts";
import {
  CALC_ERROR,
  finite,
  NOT_AVAILABLE,
  significant,
  toNumber,
  toText,
  VALUE_ERROR,
} from "../../values/coercion.ts";
import { Matrix } from "../../values/matrix.ts";
import { around, numeric } from "./define.ts";

/** Codes 128 to 159 in Windows-1252, which the library takes for control characters. */
const WINDOWS_CHARACTERS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
const QUESTION_MARK = 63;

export const character = numeric((code) =>
  code < 1 || code >= 256 ? VALUE_ERROR : (WINDOWS_CHARACTERS[Math.trunc(code) - 128] ?? String.fromCharCode(code)),
);

export const characterCode: Implementation = ([given]) => {
  const first = String(given).charAt(0);
  if (first === "") return VALUE_ERROR;
  if (WINDOWS_CHARACTERS.includes(first)) return 128 + WINDOWS_CHARACTERS.indexOf(first);
  return first.charCodeAt(0) < 256 ? first.charCodeAt(0) : QUESTION_MARK;
};

/** @param withUnused whether the blanks at the end of a whole column count */
function textsIn(operands: readonly Operand[], frame: Frame, withUnused = false): string[] | CellError {
  const values = operands
    .flatMap((operand) => matricesOf(operand, frame))
    .flatMap((matrix) => (withUnused ? matrix.storing(matrix) : matrix).items());
  return values.find(isError) ?? values.map((value) => (isError(value) ? "" : toText(value)));
}

export const textJoin: Implementation = ([between, skipsEmpty = true, ...operands], frame) => {
  const delimiters = textsIn([between], frame);
  if ("error" in delimiters) return delimiters;
  const texts = textsIn(operands, frame, !skipsEmpty && delimiters.some(Boolean));
  if ("error" in texts) return texts;
  const joined = (skipsEmpty ? texts.filter(Boolean) : texts)
    .map((text, index) => (index > 0 ? delimiters[(index - 1) % delimiters.length] : "") + text)
    .join("");
  return joined.length > LONGEST_TEXT ? CALC_ERROR : joined;
};

const anyOf = (delimiters: readonly string[], ignoresCase: Operand): RegExp =>
  new RegExp(delimiters.map(escapeRegExp).join("|"), ignoresCase ? "gi" : "g");

export const textSplit: Implementation = ([given, across, down, skipsEmpty, ignoresCase, padding], frame) => {
  const lists = [across, down].map((operand) => (operand == null ? [] : textsIn([operand], frame)));
  const [columns = [], rows = []] = lists;
  if ("error" in columns || "error" in rows) return lists.find((list) => "error" in list);
  if (given === "" || columns.length + rows.length === 0 || [...columns, ...rows].includes("")) return VALUE_ERROR;
  const split = (text: string, delimiters: readonly string[]) =>
    (delimiters.length > 0 ? text.split(anyOf(delimiters, ignoresCase)) : [text]).filter((part) => part || !skipsEmpty);
  const table = split(String(given), rows)
    .map((line) => split(line, columns))
    .filter((line) => line.length > 0);
  if (table.length === 0) return CALC_ERROR;
  const size = { height: table.length, width: Math.max(...table.map((line) => line.length)) };
  const pad = padding === undefined ? NOT_AVAILABLE : firstOf(padding, frame);
  return Matrix.build(size, (row, column) => table[row]?.[column] ?? pad);
};

/** TEXTBEFORE and TEXTAFTER. */
export const textBeside =
  (side: "before" | "after"): Implementation =>
  ([given, sought, ...options], frame) => {
    const [instance = 1, ignoresCase = 0, matchesEnd = 0, otherwise] = options;
    const [text, delimiters, count] = [String(given), textsIn([sought], frame), Math.floor(Number(instance))];
    if ("error" in delimiters) return delimiters;
    const isSwitch = (option: Operand) => [0, 1].includes(Math.trunc(Number(option)));
    if (count === 0 || !isSwitch(ignoresCase) || !isSwitch(matchesEnd)) return VALUE_ERROR;
    if (text !== "" && Math.abs(count) > text.length) return VALUE_ERROR;
    const isTooLong = delimiters.every(({ length }) => length > text.length);
    if (isTooLong && text !== "" && options[0] !== undefined && !matchesEnd) return VALUE_ERROR;
    const found = [...text.matchAll(anyOf(delimiters, ignoresCase))].map(({ index, 0: match }) => [
      index,
      index + match.length,
    ]);
    if (matchesEnd && count > 0) found.push([text.length, text.length]);
    else if (matchesEnd) found.unshift([0, 0]);
    const place = found.at(count > 0 ? count - 1 : count);
    if (!place) return otherwise === undefined ? NOT_AVAILABLE : (otherwise ?? "");
    return side === "before" ? text.slice(0, place[0]) : text.slice(place[1]);
  };

export const numberValue: Implementation = ([given, decimal = ".", group]): Value => {
  const [point, separator] = [String(decimal).charAt(0), String(group ?? (decimal === "," ? "." : ",")).charAt(0)];
  if (point === "" || separator === "" || point === separator) return VALUE_ERROR;
  const [whole = "", ...fractions] = String(given).replace(/\s/g, "").split(point);
  if (fractions.some((fraction) => fraction.includes(separator))) return VALUE_ERROR;
  const plain = [whole.replaceAll(separator, ""), ...fractions].join(".").replace(/^\((.*)\)$/, "-$1");
  const [, digits, percents = ""] =
    /^([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(%*)$/i.exec(plain.replace(/^([+-]?)\$/, "$1") || "0") ?? [];
  return digits === undefined ? VALUE_ERROR : finite(Number(digits) / 100 ** percents.length);
};

/** The library reads `0x10` as JavaScript does. */
export const textToNumber: Implementation = ([given], frame) =>
  typeof given === "boolean" ? VALUE_ERROR : toNumber(firstOf(given, frame), frame.cells.snapshot.date1904);

export const valueToText: Implementation = ([given, format = 0], frame) => {
  const value = firstOf(given, frame);
  if (format !== 0 && format !== 1) return VALUE_ERROR;
  if (isError(value)) return value.error;
  return format === 1 && typeof value === "string" ? `"${value.replaceAll('"', '""')}"` : toText(value);
};

/** The library writes 16 or 17 digits of a number. */
export const arrayToText = around("ARRAYTOTEXT", ([given, format], original, frame) => {
  const rounded = matrixOf(given, frame).map((value) => (typeof value === "number" ? significant(value) : value));
  return original(given instanceof Reference || given instanceof Matrix ? rounded : rounded.get(0, 0), format);
});
