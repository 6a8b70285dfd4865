import { Calculator } from "../../src/calc/calculator.ts";
import { calculated } from "./calculated.ts";

/** A small forecast whose key output is the net income in Model!D6, which is 302.25. */
export const forecast = (rest = {}) =>
  calculated(
    {
      Inputs: {
        A1: [
          ["Price", 10],
          ["Units", 100],
          ["Growth", 0.1],
          ["Cost share", 0.6],
          ["Tax rate", 0.25],
          ["Rent", 81],
        ],
      },
      Model: {
        A1: [
          ["Year", 2030, 2031, 2032],
          ["Revenue", "=Inputs!B1*Inputs!B2", "=B2*(1+Inputs!$B$3)", "=C2*(1+Inputs!$B$3)"],
          ["Materials", "=-B2*Inputs!$B$4", "=-C2*Inputs!$B$4", "=-D2*Inputs!$B$4"],
          ["Premises", "=-Inputs!$B$6", "=-Inputs!$B$6", "=-Inputs!$B$6"],
          ["Tax", "=-SUM(B2:B4)*Inputs!$B$5", "=-SUM(C2:C4)*Inputs!$B$5", "=-SUM(D2:D4)*Inputs!$B$5"],
          ["Net income", "=SUM(B2:B5)", "=SUM(C2:C5)", "=SUM(D2:D5)"],
        ],
      },
    },
    rest,
  );

/** The workbook with the edits made and calculated. */
export const revised = (snapshot, ...edits) => new Calculator(snapshot).apply(edits.flat());

/** Rows and columns are counted from 1, as a user would. */
const lines =
  (kind, axis) =>
  (sheet, first, last = first) => ({ kind, sheet, axis, first: first - 1, last: last - 1 });
export const insertRows = lines("insert_lines", "rows");
export const deleteRows = lines("delete_lines", "rows");
export const insertColumns = lines("insert_lines", "columns");
export const deleteColumns = lines("delete_lines", "columns");
