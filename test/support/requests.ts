import { objectionsOf, runRecordedBuild } from "./verified-builds.ts";

/** Rows apart by "; " and cells by "|". */
export const rows = (text) =>
  text
    .split("; ")
    .map((row) => row.split("|").map((cell) => (cell === "" ? null : Number.isNaN(+cell) ? cell : +cell)));

const qualified = (range) => (range.includes("!") ? range : `S!${range}`);

/** `[range, rows or a formula to fill]` writes, `[range, {…}]` formats, and `[tool_name, {…}]` is any other call. */
function callOf([target, content]) {
  if (target.includes("_")) return [target, content];
  const range = qualified(target);
  if (typeof content === "object") return ["format_range", { range, ...content }];
  const isFill = target.includes(":");
  return ["write_range", { range, ...(isFill ? { fill: content } : { cells: rows(String(content)) }) }];
}

/**
 * What keeps a whole run from being verified, with a Reviewer that approves. `sheets` may be the rows of the one sheet, S.
 * The run also sets a column's width, so that it is never a change of one cell.
 */
export async function objectionsTo({ sheets, prompt = "Go on.", steps, summary = "Done." }, disguise?) {
  const book = Object.entries(typeof sheets === "string" ? { S: sheets } : sheets);
  const calls = [...steps.map(callOf), ["format_range", { range: `${book[0][0]}!A:L`, column_width: 16 }]];
  const build = { sheets: Object.fromEntries(book.map(([name, text]) => [name, rows(text)])), prompt, calls, summary };
  return objectionsOf(await runRecordedBuild(build, disguise));
}
