import { areasAt, evaluate } from "../../analysis/structure/evaluate.ts";
import { isAmount } from "../../analysis/structure/items.ts";
import { DOWN } from "../../analysis/structure/lines.ts";
import { isCall } from "../../analysis/structure/term.ts";
import { type Area, type CellAddress, coalesceCells, cornerOf, formatArea } from "../../formula/address.ts";
import { sizeOf, WHOLE_SHEET } from "../../formula/rect.ts";
import type { Fact } from "../examiner.ts";
import { fact, type Subject } from "./subject.ts";

/** No leading zero, which marks a code. */
const FIGURE = /^-?(?:0|[1-9][\d,]*)(?:\.\d+)?$/;
const MOST_REPORTED = 20;

/** Figures that the work wrote as text under numbers. The audit finds those that a total already skips. */
function figuresAsText(subject: Subject): Fact[] {
  const { scan } = subject;
  const isText = (cell: CellAddress) => {
    const { value, formula, style } = scan.cell(cell) ?? {};
    return typeof value === "string" && formula === undefined && style?.numberFormat !== "@" && FIGURE.test(value);
  };
  return coalesceCells(subject.writtenCells().filter(isText))
    .filter((area) => isAmount(scan, DOWN.step(cornerOf(area), -1)))
    .slice(0, MOST_REPORTED)
    .map((area) => {
      const message = `${subject.name(cornerOf(area))} is text in a column of numbers, so a sum would skip it.`;
      return fact("number-as-text", "judgment", [area], message);
    });
}

/** An IFERROR that hides a division by a row with nothing in it. A blank in a template has a label or a formula beside it. */
function hiddenDivisions(subject: Subject): Fact[] {
  const { scan } = subject;
  const isInEmptyRow = (area: Area) =>
    sizeOf(area) === 1 &&
    [...scan.cellsIn({ ...area, left: 0, right: WHOLE_SHEET.right })].every(({ cell }) => cell.value === null);
  return subject.fills.flatMap(({ block, first, formula: { term, references } }) => {
    const guarded = isCall(term, "IFERROR") ? term.operands[0] : undefined;
    const isByZero = isCall(guarded, "/") && evaluate(scan, guarded.operands[1], first) === 0;
    const blank = isByZero && areasAt(references, first).find(isInEmptyRow);
    if (!blank) return [];
    const message = `${subject.name(first)} hides #DIV/0!: it reads ${formatArea(blank)}, in a row that is empty.`;
    return [fact("masked-error", "judgment", [block], message)];
  });
}

/** Faults that show no error and break no total yet. */
export const silentFaults = (subject: Subject): Fact[] => [...figuresAsText(subject), ...hiddenDivisions(subject)];
