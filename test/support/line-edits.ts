import { LAST_COLUMN } from "../../src/formula/rect.ts";
import { area } from "./workbooks.ts";

function lines(address) {
  const { sheet, top, left, bottom, right } = area(address);
  return right === LAST_COLUMN
    ? { sheet, axis: "rows", first: top, last: bottom }
    : { sheet, axis: "columns", first: left, last: right };
}

/** From an address such as `Model!8:9` or `Model!C:D`. */
export const inserting = (address) => ({ kind: "insert_lines", ...lines(address) });

export const deleting = (address) => ({ kind: "delete_lines", ...lines(address) });
