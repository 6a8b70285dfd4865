import { memoize } from "es-toolkit";
import { english } from "./english.ts";

/** What a label or a phrase can say. One text may have several roles. */
export type Role = keyof typeof english.patterns;

/** A language may leave roles out. */
interface Language {
  readonly patterns: Readonly<Partial<Record<Role, RegExp>>>;
}

/** A workbook does not say which language it is in, and may mix them, so all are tried. */
const LANGUAGES: readonly Language[] = [english];

export const says = (role: Role, text: string): boolean => LANGUAGES.some(({ patterns }) => patterns[role]?.test(text));

export const match = (role: Role, text: string): RegExpExecArray | undefined =>
  LANGUAGES.map(({ patterns }) => patterns[role]?.exec(text)).find(Boolean) ?? undefined;

const everywhere = memoize((role: Role) =>
  LANGUAGES.flatMap(({ patterns }) => patterns[role] ?? []).map((pattern) => new RegExp(pattern, `${pattern.flags}g`)),
);

export const replaceWords = (role: Role, text: string, replacement: string): string =>
  everywhere(role).reduce((rest, pattern) => rest.replace(pattern, replacement), text);

/** A memo or a target: rightly typed and unused, whatever result it is named after. */
export const isAside = (label: string): boolean => says("note", label) || says("limit", label);

/** "Term (years)" is a count. "Rent per year" is not. */
export const isCount = (label: string): boolean => says("counted", replaceWords("perPeriod", label, ""));

const STEM_LENGTH = 5;

/** The words that say what a label is about, cut short so that "Salaries" matches "Salary growth". */
export const stemsOf = (label: string): string[] =>
  (label.toLowerCase().match(/\p{L}{3,}/gu) ?? [])
    .filter((word) => !says("filler", word))
    .map((word) => replaceWords("ending", word, "").slice(0, STEM_LENGTH));

/** A heading with # for its number or month, so that "FY25" and "FY26" compare equal. */
export const periodShape = (heading: string): string => replaceWords("month", heading, "#").replace(/\d+/g, "#");

/** From the top of an income statement down. Each is the one before, less its charges. */
const PROFITS = ["revenue", "gross", "beforeDepreciation", "beforeInterest", "beforeTax", "afterTax"] as const;

/** How far down an income statement a line stands: 0 for revenue, and -1 if it is neither that nor a profit. */
export const profitRank = (label: string): number =>
  says("aboutMeasure", label) && !says("gross", label) ? -1 : PROFITS.findIndex((role) => says(role, label));
