import { shortQuote } from "../../analysis/reading/notation.ts";
import { groupBy } from "../../base/lists.ts";
import type { Cell } from "../../workbook/snapshot.ts";
import type { Reading } from "./dialect.ts";
import type { Convention, Way } from "./either.ts";

/** The fields under one heading. */
export interface Column {
  readonly heading: string;
  /** Each distinct field once, tidied, in the order of its first row. */
  readonly fields: readonly string[];
  rowOf(field: number): number;
  readonly given?: Reading;
}

/** What a column's numbers, or its dates, came to. */
export interface Typed {
  /** By field. Undefined for one that is not of this type, and empty if all are left as text. */
  readonly cells: readonly (Cell | undefined)[];
  readonly reading: string;
  /** Why all are left as text, or what is in doubt about them. */
  readonly note?: string;
  /** The convention that the column itself proves. */
  readonly shows?: Way;
  /** The rest of the file may settle it. */
  readonly isAmbiguous?: true;
}

export const leftAsText = (note: string): Typed => ({ cells: [], reading: "text", note });

/** Not an address, which would read as one of the workbook's. */
export const example = ({ fields, rowOf }: Column, field: number): string =>
  `${shortQuote(fields[field] ?? "", 40)} in row ${rowOf(field) + 1}`;

/** The way to read the column, or why there is none. `ways` names the two for a reader. */
export function settle(
  column: Column,
  convention: Convention,
  usual: Way | undefined,
  ways: readonly [string, string],
): Way | Typed {
  switch (convention.kind) {
    case "shown":
      return convention.way;
    case "indifferent":
      return 0;
    case "ambiguous": {
      const cause = `${example(column, convention.field)} could have ${ways.join(" or ")}, and nothing in the file tells which`;
      return usual ?? { ...leftAsText(`is left as text: ${cause}. Say which it is.`), isAmbiguous: true };
    }
    case "conflicting": {
      const cause = `${example(column, convention.field)} has ${ways[0]}, but ${example(column, convention.other)} has ${ways[1]}`;
      return leftAsText(`is left as text: ${cause}. Correct the file, or say which is meant.`);
    }
  }
}

/** Cells for the parsed fields. Those with one key share a format. */
export function formatted<Parsed extends { readonly value: number }>(
  parsed: readonly (Parsed | undefined)[],
  keyOf: (one: Parsed) => string,
  formatOf: (group: [Parsed, ...Parsed[]]) => string | undefined,
): (Cell | undefined)[] {
  const present = parsed.filter((one) => one !== undefined);
  const formats = [...groupBy(present, keyOf)].map(([key, group]) => [key, formatOf(group)] as const);
  const styles = new Map(formats.map(([key, numberFormat]) => [key, numberFormat && { numberFormat }]));
  return parsed.map((one) => {
    const style = one && styles.get(keyOf(one));
    return one && (style ? { value: one.value, style } : { value: one.value });
  });
}
