import { formatPosition, parseRect, quoteSheet } from "../../src/formula/address.ts";
import { toPattern } from "../../src/formula/pattern.ts";
import { contains, positionsIn } from "../../src/formula/rect.ts";
import { cellsIn } from "../../src/workbook/cells.ts";

const ADDRESS = String.raw`[A-Z]+\d+(?::[A-Z]+\d+)?`;
const TEXT = String.raw`"(?:[^"\\\n]|\\.)*"`;
const VALUE = String.raw`(?:${TEXT}|TRUE|FALSE|#[A-Z/0_]+[!?]?|-?\d[\d.:e+T-]*%?)`;
const TYPED = new RegExp(
  String.raw`(?<=^| )(${ADDRESS})(?: \(${TEXT}\))? (all )?(${VALUE}(?: ${VALUE})*)(?: to ${VALUE} by (-?\d+))?(?=[ ,]|$)`,
  "gm",
);
const DAY = 86_400_000;

function numberIn(word, date1904) {
  if (word.endsWith("%")) return Number(word.slice(0, -1)) / 100;
  if (/^\d\d:/.test(word)) return Date.parse(`1970-01-01T${word}Z`) / DAY;
  if (!/^\d{4}-\d\d-/.test(word)) return Number(word);
  const serial = (Date.parse(word.includes("T") ? `${word}Z` : word) - Date.UTC(1899, 11, 30)) / DAY;
  if (date1904) return serial - 1462;
  // Excel counts a 29 February 1900.
  return serial < 61 ? serial - 1 : serial;
}

/** Puts a line's row number back into the addresses that give only columns. */
const withRows = (text) =>
  text.replace(/^(\d+) (.*)$/gm, (_, row, line) =>
    line.replace(new RegExp(`${TEXT}|(?<=^| )([A-Z]{1,3})(?::([A-Z]{1,3}))?(?= )`, "g"), (all, left, right) =>
      left ? `${left}${row}:${right ?? left}${row}` : all,
    ),
  );

/** Reads the typed numbers back out of the notation, by cell, as a model has to. */
function typedNumbers(text, date1904) {
  const numbers = new Map();
  for (const [, address, all, list, step] of withRows(text).matchAll(TYPED)) {
    const words = list.match(new RegExp(VALUE, "g"));
    for (const [index, position] of [...positionsIn(parseRect(address))].entries()) {
      const word = (all || step ? words[0] : words[index]) ?? "none";
      const tolerance = word.includes(":") ? 1e-5 : 0;
      numbers.set(formatPosition(position), {
        number: numberIn(word, date1904) + index * Number(step ?? 0),
        tolerance,
      });
    }
  }
  return numbers;
}

const visible = (text) => text.replace(/\\u\{\w+\}|\\[nrt]|[\s"\\\p{C}\p{Default_Ignorable_Code_Point}]/gu, "");

/**
 * The cells whose facts a description of the whole sheet lacks: a distinct text, a distinct formula, or a typed number
 * at its own address, unless a profile stands for it. It shares no code with the readers.
 */
export function missingFacts(sheet, text, date1904 = false) {
  const numbers = typedNumbers(text, date1904);
  const profiled = [...text.matchAll(new RegExp(`^(${ADDRESS}): \\d+ rows of data`, "gm"))].map(([, at]) =>
    parseRect(at),
  );
  const squeezed = visible(text);
  const ownName = `${quoteSheet(sheet.name)}!`;
  const dropsOwnName = text.includes("This sheet's name is left out of formulas.");
  const patterns = new Map();
  const missing = [];
  for (const { row, column, cell } of cellsIn(sheet)) {
    const at = formatPosition({ row, column });
    if (cell.formula !== undefined) {
      const pattern = toPattern(cell.formula, { row, column });
      const spellings = [cell.formula, ...(dropsOwnName ? [cell.formula.replaceAll(ownName, "")] : [])];
      if (patterns.get(pattern) !== true)
        patterns.set(pattern, spellings.some((formula) => squeezed.includes(visible(formula))) || at);
    } else if (cell.spilled) continue;
    else if (typeof cell.value === "string") {
      if (!text.includes(JSON.stringify(cell.value)) && !squeezed.includes(visible(cell.value))) missing.push(at);
    } else if (typeof cell.value === "number" && !profiled.some((table) => contains(table, row, column))) {
      const { number, tolerance } = numbers.get(at) ?? {};
      if (!(Math.abs(number - cell.value) <= tolerance + 1e-13 * Math.abs(cell.value))) missing.push(at);
    }
  }
  return [...missing, ...[...patterns.values()].filter((found) => found !== true)];
}
