import { storagePartition } from "../hosts/excel/connect.ts";
import { findIncludedModel, TOKEN_PARAMETER } from "../model/included.ts";
import type { Workbook } from "../workbook/workbook.ts";
import type { Assistant } from "./assistant.ts";
import { createAssistant } from "./create.ts";
import { browserStorage } from "./storage/browser-storage.ts";
import { workerExaminer } from "./worker/worker-examiner.ts";

const TOKEN_KEY = "crossfoot-launch-token";
const WINDOW_KEY = "crossfoot-window";

/** Excel hands over the token at every start. A browser gets it once, and keeps it for this origin's other tabs. */
function launchToken({ host }: Workbook): () => string {
  const address = new URL(location.href);
  const given = address.searchParams.get(TOKEN_PARAMETER) ?? "";
  if (host === "excel") return () => given;
  try {
    if (given) localStorage.setItem(TOKEN_KEY, given);
    const stored = localStorage;
    address.searchParams.delete(TOKEN_PARAMETER);
    if (given) history.replaceState(history.state, "", address);
    return () => stored.getItem(TOKEN_KEY) ?? "";
  } catch {
    // With storage blocked, the token stays in the address.
    return () => given;
  }
}

/** Lasts through a reload, and no longer than the pane. */
function windowId(): string {
  try {
    const id = sessionStorage.getItem(WINDOW_KEY) ?? crypto.randomUUID();
    sessionStorage.setItem(WINDOW_KEY, id);
    return id;
  } catch {
    return crypto.randomUUID();
  }
}

/** The assistant as a browser runs it. */
export async function openAssistant(workbook: Workbook): Promise<Assistant> {
  const token = launchToken(workbook);
  const examiner = workerExaminer(
    () => new Worker(new URL("./worker/examiner.worker.ts", import.meta.url), { type: "module" }),
  );
  return createAssistant({
    workbook,
    storage: browserStorage(workbook.host === "excel" ? storagePartition() : ""),
    marksWorkbook: true,
    opensEarly: workbook.host === "excel",
    window: windowId(),
    examiner,
    compare: examiner.compare,
    includedModel: await findIncludedModel(location.origin, token),
    openConnectors: async (records) => (await import("./connectors/in-page.ts")).openInPage(records, token),
  });
}
