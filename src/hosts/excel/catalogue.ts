import { type Calculation, emptySnapshot, type Snapshot } from "../../workbook/snapshot.ts";
import type { Queue } from "./link.ts";
import { CALCULATION_MODES, fromExcel, VISIBILITIES } from "./vocabulary.ts";

// A sheet's default width is in characters: seven pixels each and five of padding, at 0.75 points a pixel.
const pointsIn = (characters: number) => Math.round(characters * 7 + 5) * 0.75;
export const charactersIn = (points: number): number => (points / 0.75 - 5) / 7;

/** The one answer that no read can do without. */
export function queueSheets({ workbook }: Excel.RequestContext) {
  const { worksheets } = workbook.load("name");
  worksheets.load(
    "items/id,items/name,items/visibility,items/standardHeight,items/standardWidth,items/protection/protected",
  );
  return () => ({
    name: workbook.name,
    sheets: worksheets.items.map((sheet) => ({
      id: sheet.id,
      name: sheet.name,
      visibility: fromExcel(VISIBILITIES, sheet.visibility) ?? "visible",
      protected: sheet.protection.protected,
      defaultRowHeight: sheet.standardHeight,
      defaultColumnWidth: pointsIn(sheet.standardWidth),
    })),
  });
}

export type ListedSheet = ReturnType<ReturnType<typeof queueSheets>>["sheets"][number];

export function queueTables({ workbook: { tables } }: Excel.RequestContext) {
  tables.load("items/name,items/showHeaders,items/showTotals,items/worksheet/id");
  return () =>
    tables.items.map(({ name, worksheet, showHeaders, showTotals }) => ({
      name,
      sheetId: worksheet.id,
      hasHeader: showHeaders,
      hasTotals: showTotals,
    }));
}

export function queuePivots({ workbook: { pivotTables } }: Excel.RequestContext) {
  pivotTables.load("items/name,items/worksheet/id");
  return () => pivotTables.items.map(({ name, worksheet }) => ({ name, sheetId: worksheet.id }));
}

export const queueCalculation: Queue<Calculation> = ({ workbook: { application } }) => {
  const iteration = application.iterativeCalculation.load("enabled,maxIteration,maxChange");
  application.load("calculationMode");
  return () => ({
    mode: fromExcel(CALCULATION_MODES, application.calculationMode) ?? "automatic",
    iterate: iteration.enabled,
    maxIterations: iteration.maxIteration,
    maxChange: iteration.maxChange,
  });
};

/** "Pending" is no reason to wait: a workbook with charts can say so for ever. */
export const queueIsCalculating: Queue<boolean> = ({ workbook: { application } }) => {
  application.load("calculationState");
  return () => application.calculationState === "Calculating";
};

export const queueDefaultFont: Queue<Snapshot["defaultFont"]> = ({ workbook }) => {
  const normal = workbook.styles.getItemOrNullObject("Normal").load("font/name,font/size");
  return () =>
    normal.isNullObject ? emptySnapshot("").defaultFont : { name: normal.font.name, size: normal.font.size };
};

export const queuePrecision: Queue<boolean> = ({ workbook }) => {
  workbook.load("usePrecisionAsDisplayed");
  return () => workbook.usePrecisionAsDisplayed;
};
