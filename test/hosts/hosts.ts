import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { startExcel } from "../simulated-excel/start.ts";

/** Each host, opened on a snapshot. */
export const HOSTS = {
  excel: async (snapshot) => (await startExcel(snapshot)).workbook,
  local: async (snapshot) => localWorkbook(snapshot),
};
