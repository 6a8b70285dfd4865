import { range } from "es-toolkit";
import { isError, type Value } from "../../../workbook/snapshot.ts";
import {
  areaIn,
  errorIn,
  type Frame,
  firstOf,
  type Implementation,
  matrixOf,
  type Operand,
} from "../../formulas/operand.ts";
import { NUMBER_ERROR, numberIn, toText, VALUE_ERROR } from "../../values/coercion.ts";
import { Matrix } from "../../values/matrix.ts";
import { criterionOf } from "../criteria.ts";

// The library matches text whole where Excel matches its start, and no logical at all.

const headingOf = (value: Value): string => (isError(value) ? value.error : toText(value).toLowerCase());

const columnNamed = (table: Matrix, heading: Value): number =>
  range(table.stored.width).findIndex((column) => headingOf(table.get(0, column)) === headingOf(heading));

/** Text without an operator matches whatever starts with it. */
function testOf(given: Value, date1904: boolean): (value: Value) => boolean {
  const isStart = typeof given === "string" && !/^[<>=]/.test(given) && numberIn(given) === undefined;
  return criterionOf(isStart ? `${given}*` : given, date1904).test;
}

/** The rows that meet every condition in some row of the criteria. */
function matchingRows(table: Matrix, given: Operand, frame: Frame): number[] {
  const [criteria, area] = [matrixOf(given, frame), areaIn(given)];
  const alternatives = range(1, criteria.stored.height).map((row) =>
    range(criteria.stored.width).flatMap((column) => {
      const [wanted, index] = [criteria.get(row, column), columnNamed(table, criteria.get(0, column))];
      if (wanted === null || wanted === "") return [];
      const address = area && { sheet: area.sheet, row: area.top + row, column: area.left + column };
      if (index < 0 && address && frame.cells.formula(frame, address))
        frame.refuse("has a formula for a criterion, to be calculated for each record");
      const test = testOf(wanted, frame.cells.snapshot.date1904);
      return (record: number) => index >= 0 && test(table.get(record, index));
    }),
  );
  return range(1, table.stored.height).filter((record) =>
    alternatives.some((tests) => tests.every((test) => test(record))),
  );
}

/** @param countsRecords whether it counts the records when no field is given */
export function overRecords(
  summarise: (values: Value[], frame: Frame) => Operand,
  countsRecords = false,
): Implementation {
  return ([database, name, criteria], frame) => {
    const [table, field] = [matrixOf(database, frame), firstOf(name, frame)];
    const failed = [database, field, criteria].map(errorIn).find(Boolean);
    if (failed) return failed;
    if (table.height < 2 || matrixOf(name, frame).count > 1 || matrixOf(criteria, frame).height < 2) return VALUE_ERROR;
    const rows = matchingRows(table, criteria, frame);
    if (name === null && countsRecords) return rows.length;
    const column = typeof field === "string" ? columnNamed(table, field) : Math.trunc(Number(field)) - 1;
    if (column < 0 || column >= table.width) return VALUE_ERROR;
    return summarise(
      rows.map((row) => table.get(row, column)),
      frame,
    );
  };
}

export const summaryOfRecords = (find: () => Implementation | undefined, countsRecords = false): Implementation =>
  overRecords((values, frame) => find()?.([Matrix.column(values)], frame), countsRecords);

export const onlyRecord = overRecords((values) => {
  const [first, ...others] = values.filter((value) => value !== null);
  return others.length > 0 ? NUMBER_ERROR : (first ?? VALUE_ERROR);
});
