import { call } from "./script.ts";

// A build is `{ Sheet: { address: entry } }`. An entry is a row, rows, or one value or formula to fill over the address.

function writeCall(sheet, address, entry) {
  const range = `'${sheet}'!${address}`;
  if (!Array.isArray(entry)) return call("write_range", { range, fill: entry });
  return call("write_range", { range, cells: Array.isArray(entry[0]) ? entry : [entry] });
}

export const down = (...entries) => entries.map((entry) => [entry]);

/** The calls that write the entries into sheets that exist. */
export const writesOf = (sheets) =>
  Object.entries(sheets).flatMap(([sheet, entries]) =>
    Object.entries(entries).map(([address, entry]) => writeCall(sheet, address, entry)),
  );

/** The calls of one message that makes the sheets, as a Builder would send them. `formats` are by range. */
export function buildCalls(sheets, formats = {}, existing = {}) {
  return [
    ...Object.keys(sheets)
      .filter((name) => !(name in existing))
      .map((name) => call("create_sheet", { name })),
    ...writesOf(sheets),
    ...Object.entries(formats).map(([range, number_format]) => call("format_range", { range, number_format })),
    ...Object.keys(sheets).map((name) => call("format_range", { range: `'${name}'!A:L`, column_width: 18 })),
  ];
}
