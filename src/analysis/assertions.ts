import { tokenize, tokenTypes } from "@borgar/fx";
import { z } from "zod";
import { type Area, cornerOf, formatArea, formatCell, parseArea, quoteSheet } from "../formula/address.ts";
import { enclose, rectAt } from "../formula/rect.ts";
import { WorkbookError } from "../workbook/errors.ts";
import { formulaProblem } from "../workbook/formula-problem.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import { storedList } from "../workbook/stored-list.ts";
import { landmark, landmarkOf, locate } from "./landmarks.ts";

const assertion = z.object({ name: z.string(), formula: z.string(), landmarks: z.array(landmark).default([]) });

/** A formula that must be TRUE. It stands in no cell, so only the calculation copy evaluates it. */
export type Assertion = z.infer<typeof assertion>;

export const savedAssertions = storedList("assertions", assertion);

const RANGE_TOKENS: readonly string[] = [tokenTypes.REF_RANGE, tokenTypes.REF_BEAM];

const endsOf = (area: Area) => [cornerOf(area), { sheet: area.sheet, row: area.bottom, column: area.right }];

function mapRanges(formula: string, change: (text: string) => string): string {
  return tokenize(formula)
    .map(({ type, value }) => (RANGE_TOKENS.includes(type) ? change(value) : value))
    .join("");
}

/** Checks the formula, and notes the labels of the cells that it names. */
export function newAssertion(snapshot: Snapshot, name: string, given: string): Assertion {
  const text = given.startsWith("=") ? given : `=${given}`;
  const problem = formulaProblem(snapshot, text);
  if (problem) throw new WorkbookError(`The check "${name}": ${problem}`);
  const [first, second] = snapshot.sheets;
  const formula = mapRanges(text, (range) => {
    if (range.includes("!")) return range;
    const qualified = `${quoteSheet(first?.name ?? "")}!${range}`;
    if (!second) return qualified;
    throw new WorkbookError(`The check "${name}" stands on no sheet, so ${range} needs one, as in ${qualified}.`);
  });
  const cells = assertedAreas(formula).flatMap(endsOf);
  const marks = new Map(cells.map((cell) => [formatCell(cell), landmarkOf(snapshot, cell)]));
  return { name, formula, landmarks: [...marks.values()].filter(({ row, column }) => row ?? column) };
}

export const assertedAreas = (formula: string): Area[] =>
  tokenize(formula).flatMap(({ type, value }) => (type === tokenTypes.REF_RANGE && parseArea(value)) || []);

/** The formula with its references following cells that have moved since it was saved. */
export function currentFormula(snapshot: Snapshot, { formula, landmarks }: Assertion): string {
  return mapRanges(formula, (text) => {
    const area = parseArea(text);
    if (!area) return text;
    const ends = endsOf(area).map((end) => {
      const mark = landmarks.find(({ cell }) => cell === formatCell(end));
      return rectAt((mark && locate(snapshot, mark)) ?? end);
    });
    const moved = formatArea({ ...ends.reduce(enclose), sheet: area.sheet });
    return moved === formatArea(area) ? text : moved;
  });
}
