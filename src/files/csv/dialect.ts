import { shortQuote } from "../../analysis/reading/notation.ts";
import { columnName } from "../../formula/address.ts";

/** The readings that a column can be given, with their names for people. */
export const READINGS = {
  text: "text",
  number: "numbers, as in 1,234.5",
  decimal_comma: "numbers, as in 1.234,5",
  day_first: "dates, day first",
  month_first: "dates, month first",
  year_first: "dates, year first",
  minutes_seconds: "minutes and seconds",
} as const;
export type Reading = keyof typeof READINGS;

export interface ColumnSetting {
  /** Its heading, or its letter. */
  readonly column: string;
  readonly as: Reading;
}

/** How a text file is written. What is not given is worked out from the file. */
export interface CsvDialect {
  /** A label of the WHATWG Encoding Standard. */
  readonly encoding?: string;
  readonly separator?: string;
  /** The last one for a column counts. */
  readonly columns?: readonly ColumnSetting[];
}

export interface ColumnReport {
  readonly column: number;
  readonly heading?: string;
  /** How it was read, as in "dates, day first". */
  readonly reading: string;
  readonly isGiven: boolean;
  /** It is left as text, since the file does not settle its decimal mark or the order of its dates. */
  readonly isAmbiguous: boolean;
  /** What was left as text or is in doubt, and why. */
  readonly notes: readonly string[];
}

/** How a text file was read. */
export interface CsvReport {
  readonly encoding: string;
  readonly separator: string;
  readonly columns: readonly ColumnReport[];
}

export const SEPARATOR_NAMES: Readonly<Record<string, string>> = {
  ",": "commas",
  ";": "semicolons",
  "\t": "tabs",
  "|": "bars",
};

export const columnLabel = ({ column, heading }: Pick<ColumnReport, "column" | "heading">): string =>
  heading ? `${columnName(column)} ${shortQuote(heading, 30)}` : columnName(column);
