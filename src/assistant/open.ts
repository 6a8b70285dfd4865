import { storagePartition } from "../hosts/excel/connect.ts";
import { findIncludedModel } from "../model/included.ts";
import type { Workbook } from "../workbook/workbook.ts";
import type { Assistant } from "./assistant.ts";
import { createAssistant } from "./create.ts";
import { browserStorage } from "./storage/storage.ts";
import { workerExaminer } from "./worker/worker-examiner.ts";

/** The assistant as a browser runs it. */
export async function openAssistant(workbook: Workbook): Promise<Assistant> {
  return createAssistant({
    workbook,
    storage: browserStorage(workbook.host === "excel" ? storagePartition() : ""),
    examiner: workerExaminer(
      () => new Worker(new URL("./worker/examiner.worker.ts", import.meta.url), { type: "module" }),
    ),
    includedModel: await findIncludedModel(location.origin),
  });
}
