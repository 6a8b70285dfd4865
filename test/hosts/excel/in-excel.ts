import { startExcel } from "../../simulated-excel/start.ts";
import { harness } from "../../support/test-harness.ts";

/** An assistant on the Excel host, with the simulated Excel behind it. */
export async function inExcel(snapshot, excelOptions = {}, options = {}, speakers = {}) {
  const { workbook, excel } = await startExcel(snapshot, excelOptions);
  return { excel, ...(await harness(speakers, { workbook, ...options })) };
}
