import { storagePartition } from "../hosts/excel/connect.ts";
import { findIncludedModel } from "../model/included.ts";
import type { Workbook } from "../workbook/workbook.ts";
import type { Assistant } from "./assistant.ts";
import { createAssistant } from "./create.ts";
import { browserStorage } from "./storage/browser-storage.ts";

/** The assistant as a browser runs it. */
export async function openAssistant(workbook: Workbook): Promise<Assistant> {
  const { createExaminer } = await import("../calc/create-examiner.ts");
  return createAssistant({
    workbook,
    storage: browserStorage(workbook.host === "excel" ? storagePartition() : ""),
    examiner: createExaminer(),
    includedModel: await findIncludedModel(location.origin),
  });
}
