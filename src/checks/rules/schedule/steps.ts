import { DIRECTIONS, type Direction } from "../../../analysis/structure/lines.ts";
import { cellsOf } from "../../../analysis/structure/scan.ts";
import { numberIn } from "../../../analysis/structure/term.ts";
import type { CellAddress } from "../../../formula/address.ts";
import type { ChangeSet } from "../../change-set.ts";
import { stepAt } from "../../evidence/steps.ts";
import type { RuleFault } from "../../ledger.ts";

/** The rules that find a cell unlike its line. */
const OF_LINES = ["typed-number", "inconsistent-formula", "plug", "lost-formula", "ignored-line"];

function isMeant({ scan, written, request }: ChangeSet, cell: CellAddress, direction: Direction): boolean {
  const { isBetweenLevels, buildsOn, isTypedLevel } = stepAt(scan, cell, direction);
  const numbers = scan.formula(cell)?.parts.flatMap((part) => numberIn(part) ?? []) ?? [];
  const isAsked = (number: number) => number !== 1 && [number, number - 1].some((each) => request?.gives(each));
  return written.has(cell) && (isBetweenLevels ? buildsOn || isTypedLevel : buildsOn && numbers.some(isAsked));
}

/**
 * Whether the cells that are unlike their line are the steps of a stepped one, which is level between them or moves by
 * what the user said.
 *
 *     Rent   900   =B1   =C1*1.04   =D1   1000   =F1
 */
export const isOfSteps = (change: ChangeSet, { rule, areas }: RuleFault): boolean =>
  OF_LINES.includes(rule.name) &&
  areas.length > 0 &&
  cellsOf(areas).every((cell) => DIRECTIONS.some((direction) => isMeant(change, cell, direction)));
