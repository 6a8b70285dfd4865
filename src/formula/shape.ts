const COLUMN = String.raw`\$?(?:[A-W]?[A-Z]{1,2}|X[A-E][A-Z]|XF[A-D])`;
const CELL = String.raw`${COLUMN}\$?[1-9]\d{0,5}`;
const ADDRESS = String.raw`${CELL}(?::${CELL})?|${COLUMN}:${COLUMN}|\$?[1-9]\d{0,5}:\$?[1-9]\d{0,5}`;
/** Text, a quoted name or a bracket, which are passed over, or else an address that is no part of a longer word. */
const PIECE = new RegExp(
  String.raw`"[^"]*"|'[^']*'|\[[^\]]*\]|(?<![\w.$\\?\u0080-\uffff])(${ADDRESS})(?![\w.$\\?(![\u0080-\uffff])`,
  "g",
);

/** What stands between a formula's addresses at the even indexes, and the addresses at the odd ones. */
export function splitAddresses(formula: string): string[] {
  const parts: string[] = [];
  let end = 0;
  for (let match = PIECE.exec(formula); match; match = PIECE.exec(formula)) {
    if (match[1] === undefined) continue;
    parts.push(formula.slice(end, match.index), match[1]);
    end = PIECE.lastIndex;
  }
  parts.push(formula.slice(end));
  return parts;
}

/**
 * The formula without its addresses: `=B2*Data!C2` and `=B3*Data!$C$9` have one shape. Those of a shape tokenise alike,
 * so what the tokeniser says of one holds for all, at a fraction of the cost.
 */
export function shapeOf(formula: string, parts = splitAddresses(formula)): string {
  let shape = "";
  for (let index = 0; index < parts.length; index += 2) shape += `${parts[index]}\0`;
  return shape;
}
