import { type Token, tokenize, tokenTypes } from "@borgar/fx";
import { z } from "zod";
import { type Area, formatArea, parseArea, quoteSheet, sameName, splitSheet } from "../../formula/address.ts";
import { BROKEN } from "../../formula/follow.ts";
import { refuse } from "../../workbook/errors.ts";
import { formulaProblem } from "../../workbook/formula-problem.ts";
import { anchoredArea, anchorsNamedIn, withReferences } from "../../workbook/parts/anchors.ts";
import { type Anchor, anchoredList } from "../../workbook/parts/stored-list.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";

const record = z.object({
  name: z.string(),
  /** With an anchor in place of each reference. */
  formula: z.string(),
});

/** Formulas that must be TRUE. They stand in no cell, so only the calculation copy evaluates them. */
export const savedAssertions = anchoredList("assertions", record, ({ formula }) => anchorsNamedIn(formula));

/** A saved check where it stands now. */
export interface Assertion {
  readonly name: string;
  readonly formula: string;
  readonly cells: readonly Area[];
  /** A cell that it read is gone. It fails then, even if its formula would hide the error. */
  readonly isLost: boolean;
}

export const assertionsOf = (snapshot: Snapshot): Assertion[] =>
  savedAssertions.read(snapshot).map(({ name, formula: stored }) => {
    const formula = withReferences(snapshot, stored);
    const cells = anchorsNamedIn(stored).flatMap((anchor) => anchoredArea(snapshot, anchor) ?? []);
    return { name, formula, cells, isLost: formula.includes(BROKEN) };
  });

export const isRange = ({ type }: Token): boolean => type === tokenTypes.REF_RANGE || type === tokenTypes.REF_BEAM;

export const mapTokens = (formula: string, change: (token: Token) => string | false): string =>
  tokenize(formula)
    .map((token) => change(token) || token.value)
    .join("");

/** Names and tables are anchored too, since they can be renamed. The variables of a LET are not. */
function isReference({ names, sheets }: Snapshot, token: Token): boolean {
  if (token.type !== tokenTypes.REF_NAMED) return isRange(token) || token.type === tokenTypes.REF_STRUCT;
  const { rest } = splitSheet(token.value);
  return [...names, ...sheets.flatMap(({ tables }) => tables)].some(({ name }) => sameName(name, rest));
}

/** The formula as it is stored, once it has been checked. */
export function anchoredAssertion(snapshot: Snapshot, name: string, formula: string, anchor: Anchor): string {
  const problem = formulaProblem(snapshot, formula);
  if (problem) refuse(`The check "${name}": ${problem}`);
  const [first, second] = snapshot.sheets;
  return mapTokens(formula, (token) => {
    const { value } = token;
    if (!isRange(token) || value.includes("!")) return isReference(snapshot, token) && anchor(normalised(value));
    const qualified = `${quoteSheet(first?.name ?? "")}!${value}`;
    if (second) refuse(`The check "${name}" stands on no sheet, so ${value} needs one, as in ${qualified}.`);
    return anchor(normalised(qualified));
  });
}

function normalised(reference: string): string {
  const area = parseArea(reference);
  return area && !area.sheet.includes(":") ? formatArea(area) : reference;
}
