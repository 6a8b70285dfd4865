/** Text, a table's column or a quoted prefix, whichever comes first. */
const QUOTED = /"(?:[^"]|"")*"|\[(?:'.|[^[\]'])*\]|'(?:[^']|'')*'(?=!)/gs;
const STAND_IN = /'\[\uE000 (\d+)\]a sheet'/g;

/**
 * fx splits a link to a closed workbook, `'C:\Deals\[a.xlsx]Model'!A1`, at its colon, or drops its folder.
 * This gives the formula with harmless prefixes in their place, and a way to put them back.
 */
export function hidePaths(formula: string): { text: string; restore: (text: string) => string } {
  const paths: string[] = [];
  const hide = (quoted: string) => (/^'.*[\\/]/s.test(quoted) ? `'[\uE000 ${paths.push(quoted) - 1}]a sheet'` : quoted);
  const text = formula.includes("'!") ? formula.replace(QUOTED, hide) : formula;
  const restore = (hidden: string) => hidden.replace(STAND_IN, (standIn, index) => paths[Number(index)] ?? standIn);
  return { text, restore: paths.length > 0 ? restore : (same) => same };
}
