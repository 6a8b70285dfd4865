import { range } from "es-toolkit";
import { says } from "../../analysis/lexicon/lexicon.ts";
import { ACROSS, DOWN, isActual, isAmount, isUnderPeriod } from "../../analysis/structure/lines.ts";
import type { Scan } from "../../analysis/structure/scan.ts";
import { isCall, type Reference } from "../../analysis/structure/term.ts";
import type { CellAddress } from "../../formula/address.ts";

const REACH = 12;
const NEARBY = range(1, REACH + 1).flatMap((by) => [by, -by]);

/**
 * In a period that has been reported, whose figures are typed by right. Few models mark every such column, so it also
 * shows by an estimate that follows, or by how much more of it is typed than of a later period.
 *
 *               2024   2025   2026E
 *     Revenue   900    950    =C1*1.1    2024 and 2025 are history, with or without the E
 *     Costs     610    640    =D1*0.6
 */
export function isHistory(scan: Scan, cell: CellAddress): boolean {
  if (isActual(scan, cell)) return true;
  if (!isUnderPeriod(scan, cell) || says("estimate", scan.columnLabel(cell))) return false;
  const later = range(1, REACH + 1).map((by) => ACROSS.step(cell, by));
  if (later.some((each) => says("estimate", scan.columnLabel(each)))) return true;
  const figures = NEARBY.map((by) => DOWN.step(cell, by)).filter((each) => isAmount(scan, each));
  const typed = figures.filter((each) => scan.typedNumber(each) !== undefined);
  const goesLive = (each: CellAddress) =>
    later.some(({ column }) => scan.formula({ ...each, column })?.isConstant === false);
  return typed.filter(goesLive).length >= 2 && typed.length * 3 > figures.length;
}

/** In a period that is projected: its heading says so, or a line near it grows on itself or applies an input. */
export function isForecast(scan: Scan, cell: CellAddress): boolean {
  const projects = (each: CellAddress) => {
    const { references = [], calls = [] } = scan.formula(each) ?? {};
    const isOwnPast = ({ sheet, rows: [row], columns: [column] }: Reference) =>
      sheet === undefined && row.relative && row.offset === 0 && column.offset === -1;
    const isDriver = (reference: Reference) => isOwnPast(reference) || !reference.columns[0].relative;
    return calls.some((call) => isCall(call, "*")) && references.some(isDriver);
  };
  const isProjected = says("estimate", scan.columnLabel(cell)) || NEARBY.some((by) => projects(DOWN.step(cell, by)));
  return isProjected && !isHistory(scan, cell);
}
