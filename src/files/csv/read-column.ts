import { counted, withAnd } from "../../base/wording.ts";
import type { Cell } from "../../workbook/snapshot.ts";
import { type Column, example, type Typed } from "./column.ts";
import { readDates } from "./date-column.ts";
import type { Way } from "./either.ts";
import { readNumbers } from "./number-column.ts";

/** The decimal mark and the order of dates, where they are known. */
export interface Conventions {
  readonly mark?: Way;
  readonly order?: Way;
}

export interface ReadColumn {
  /** By field. Undefined for one that stays the text that it is. */
  readonly cells: readonly (Cell | undefined)[];
  readonly reading: string;
  /** Each goes on from the column's name. */
  readonly notes: readonly string[];
  readonly shows: Conventions;
  readonly isAmbiguous: boolean;
}

/** A figure with a unit or a mark that we do not know: 12 kg, 1.2k, 45.10 CR, -0:30, 25-Jan. */
const LIKE_A_FIGURE = /^[^\p{L}\d=]*\d[^\p{L}]*\p{L}{0,3}[^\p{L}]*$/u;

function literal(field: string): Cell | undefined {
  if (/^(true|false)$/i.test(field)) return { value: /^t/i.test(field) };
  // How exports make Excel keep a code's zeros.
  const [, text] = /^="([^"]+)"$/.exec(field) ?? [];
  return text === undefined ? undefined : { value: text };
}

const isWordy = ({ fields }: Column, cells: readonly (Cell | undefined)[]): boolean =>
  fields.filter((field, index) => !cells[index] && field !== "").length > cells.filter(Boolean).length;

/** What a reader would take for a value, and is text without a reason having been given. */
function strayNotes(column: Column, cells: readonly (Cell | undefined)[], types: readonly Typed[]): string[] {
  const { fields } = column;
  const formula = fields.findIndex((field, index) => !cells[index] && field.startsWith("="));
  const notes =
    formula < 0
      ? []
      : [`keeps ${example(column, formula)} as text: it starts with =, and a formula from a text file is never run.`];
  if (types.some((type) => type.cells.length === 0)) return notes;
  const pattern = isWordy(column, cells) ? LIKE_A_FIGURE : /^(?!=).*[\p{L}\d]/u;
  const strays = [...fields.keys()].filter((index) => !cells[index] && pattern.test(fields[index] ?? ""));
  const [first] = strays;
  if (first === undefined || (types.length === 0 && strays.length * 2 <= fields.length)) return notes;
  const others = strays.length > 1 ? ` and ${counted(strays.length - 1, "other value")}` : "";
  return [...notes, `keeps ${example(column, first)}${others} as text: it cannot be read as a number or a date.`];
}

/** One reading for all of a column's numbers, and one for all of its dates. Its words stay words. */
export function readColumn(column: Column, { mark, order }: Conventions): ReadColumn {
  const { fields, given } = column;
  if (given === "text") return { cells: [], reading: "text", notes: [], shows: {}, isAmbiguous: false };
  const isNumeric = given === "number" || given === "decimal_comma";
  const dates = isNumeric ? undefined : readDates(column, order);
  // 1.2.25 is no sign of versions once it has been read as a date.
  const rest = dates ? fields.map((field, index) => (dates.cells[index] ? "" : field)) : fields;
  const numbers = given && !isNumeric ? undefined : readNumbers({ ...column, fields: rest }, mark);
  const types = [numbers, dates].filter((type) => type !== undefined);
  const cells = fields.map((field, index) => numbers?.cells[index] ?? dates?.cells[index] ?? literal(field));
  const readings = new Set([
    ...(isWordy(column, cells) ? ["text"] : []),
    ...types.map(({ reading }) => reading),
    ...(cells.some((cell) => typeof cell?.value === "boolean") ? ["TRUE or FALSE"] : []),
  ]);
  return {
    cells,
    reading: withAnd([...readings]) || "text",
    notes: [...types.flatMap(({ note }) => note ?? []), ...strayNotes(column, cells, types)],
    // A stray "1,2" among words says nothing about the file's numbers.
    shows: isWordy(column, cells) ? {} : { mark: numbers?.shows, order: dates?.shows },
    isAmbiguous: types.some((type) => type.isAmbiguous),
  };
}
