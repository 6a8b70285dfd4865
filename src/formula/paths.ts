/** Text, a table's column or a quoted prefix, whichever comes first. */
const QUOTED = /"(?:[^"]|"")*"|\[(?:'.|[^[\]'])*\]|'(?:[^']|'')*'(?=!)/gs;
const STAND_IN = /'\[\uE000 (\d+)\]a sheet'|\[\uE000 (\d+)\]/g;

/** Before dynamic arrays, Excel saved `[Rate @ 5]`, which is `[Rate '@ 5]` today. A leading sign is no part of the name. */
const escaped = (quoted: string): string =>
  quoted.startsWith("[")
    ? quoted.replace(/^\[\s*[@#]|'.|([@#])/gs, (piece, sign) => (sign ? `'${sign}` : piece))
    : quoted;

const mayHaveBareSign = (formula: string): boolean => formula.includes("[") && /[^[][@#]/.test(formula);

/** The formula with the signs in its columns' names escaped, as fx needs them. */
export const escapeColumns = (formula: string): string =>
  mayHaveBareSign(formula) ? formula.replace(QUOTED, escaped) : formula;

/**
 * fx splits a link to a closed workbook, `'C:\Deals\[a.xlsx]Model'!A1`, at its colon, or drops its folder, and splits a
 * column's name at a bare sign. This gives the formula with harmless text in their place, and a way to put them back.
 */
export function hidePaths(formula: string): { text: string; restore: (text: string) => string } {
  const hidden: string[] = [];
  const hide = (quoted: string) => {
    if (/^'.*[\\/]/s.test(quoted)) return `'[\uE000 ${hidden.push(quoted) - 1}]a sheet'`;
    return escaped(quoted) === quoted ? quoted : `[\uE000 ${hidden.push(quoted) - 1}]`;
  };
  const text = formula.includes("'!") || mayHaveBareSign(formula) ? formula.replace(QUOTED, hide) : formula;
  const restore = (shown: string) =>
    shown.replace(STAND_IN, (standIn, path, column) => hidden[Number(path ?? column)] ?? standIn);
  return { text, restore: hidden.length > 0 ? restore : (same) => same };
}
