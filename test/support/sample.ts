import { readFileSync } from "node:fs";
import { readWorkbook } from "../../src/files/xlsx/read.ts";

const sample = await readWorkbook(readFileSync("public/sample.xlsx"), "Larkspur Coffee.xlsx");

/** The model that the workbench opens with. */
export const sampleWorkbook = () => sample;
