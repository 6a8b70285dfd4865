import { dateFromSerial, getFormatDateInfo } from "numfmt";
import { isDate, isYear } from "../../../analysis/structure/headings.ts";
import { DIRECTIONS, type Direction } from "../../../analysis/structure/lines.ts";
import type { Scan } from "../../../analysis/structure/scan.ts";
import { areaOf, type CellAddress } from "../../../formula/address.ts";
import { DAYS_FROM_1900_TO_1904 } from "../../../workbook/display.ts";
import type { ChangeSet } from "../../change-set.ts";
import { defineRule, type Fault } from "../../rule.ts";

const MOST_CELLS = 2000;

/** A year, or the number of the month that a date shows if it shows no day. */
function periodAt(scan: Scan, address: CellAddress): number | undefined {
  const [cell, number] = [scan.cell(address), scan.number(address)];
  if (number === undefined) return undefined;
  if (!isDate(cell)) return isYear(number) ? number : undefined;
  const { day, month } = getFormatDateInfo(cell?.style?.numberFormat ?? "");
  const [year = 0, inYear = 0] = dateFromSerial(number + (scan.snapshot.date1904 ? DAYS_FROM_1900_TO_1904 : 0));
  return month && !day ? 12 * year + inYear : undefined;
}

function skips({ scan, request }: ChangeSet, cell: CellAddress, direction: Direction): Fault | undefined {
  const stepTo = (by: number) =>
    (periodAt(scan, direction.step(cell, by)) ?? Number.NaN) - (periodAt(scan, direction.step(cell, by - 1)) ?? 0);
  const isMonth = isDate(scan.cell(cell));
  // Typed dates down a list are events, which come when they will.
  if (isMonth ? !scan.formula(cell)?.references[0] : direction.line !== "row") return undefined;
  const [own, others] = [stepTo(0), [-3, -2, -1, 1, 2, 3].map(stepTo).filter((step) => Math.abs(step) < 12)];
  const isRegular = others.filter((step) => step === 1).length >= Math.max(2, others.length - Number(isMonth));
  if (!isRegular || !(own === 2 || (own === 0 && isMonth)) || request?.gives(scan.number(cell) ?? 0)) return undefined;
  const message = own === 2 ? "The timeline skips a period here." : "The timeline shows the same month twice here.";
  return { severity: "warning", sharesCells: true, areas: [areaOf(cell)], message };
}

/**
 * A timeline that misses a step.
 *
 *     2026     2027     2028     2030      found, unless the request says 2030
 *     Jan 26   =A1+30   =B1+30             found, where it shows January twice
 */
export const skippedPeriod = defineRule({
  name: "skipped-period",
  needs: "change",
  find(scan, { change }) {
    const cells = change
      .writtenCells()
      .slice(0, MOST_CELLS)
      .filter((cell) => periodAt(scan, cell) !== undefined);
    return DIRECTIONS.flatMap((direction) => cells.flatMap((cell) => skips(change, cell, direction) ?? []).slice(0, 1));
  },
});
