import { refuse, WorkbookError } from "../../workbook/errors.ts";
import type { Workbook } from "../../workbook/workbook.ts";
import { ExcelWorkbook } from "./excel-workbook.ts";

const OLDEST_API = "1.14";
const START_TIMEOUT_MS = 20_000;

const NOT_LOADED =
  "Office.js did not start. Check that this computer can reach appsforoffice.microsoft.com, then reopen the pane.";

/** `Office.onReady` never settles when one of the scripts that it needs is blocked. */
async function officeReady(): Promise<{ host: Office.HostType | null }> {
  if (typeof Office === "undefined") refuse(NOT_LOADED);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const timeout = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new WorkbookError(NOT_LOADED)), START_TIMEOUT_MS);
  });
  return Promise.race([Office.onReady(), timeout]).finally(() => clearTimeout(timer));
}

const connected = new WeakMap<Office.Context, Workbook>();

/** The workbook that the pane is open in: the same one for every caller, since its event handlers last. */
export async function connectExcel(): Promise<Workbook> {
  const { host } = await officeReady();
  if (String(host) !== "Excel")
    refuse(
      "This page works only inside Excel. Open it with the Crossfoot button on the Home tab, or use the workbench.",
    );
  if (!Office.context.requirements.isSetSupported("ExcelApi", OLDEST_API))
    refuse(
      `This Excel is too old: Crossfoot needs ExcelApi ${OLDEST_API}. Use Excel 2021 or later, Microsoft 365, or Excel on the web.`,
    );
  const workbook = connected.get(Office.context) ?? new ExcelWorkbook();
  connected.set(Office.context, workbook);
  return workbook;
}

const officeContext = (): Partial<Office.Context> => (typeof Office === "undefined" ? {} : (Office.context ?? {}));

/** Undefined where Office does not say. The colour decides, since no requirement set promises `isDarkTheme`. */
export function officeTheme(): "dark" | "light" | undefined {
  const channels = officeContext().officeTheme?.bodyBackgroundColor?.match(/[\da-f]{2}/gi);
  if (channels?.length !== 3) return undefined;
  const brightness = channels.reduce((sum, channel) => sum + Number.parseInt(channel, 16), 0) / 3;
  return brightness < 128 ? "dark" : "light";
}

/** A prefix for storage keys, which keeps apart the sites that embed the pane. Empty where Office has none. */
export const storagePartition = (): string => officeContext().partitionKey ?? "";

/** In Excel for Mac, a link to a file does nothing and reports nothing. */
export const canDownload = (): boolean => !["Mac", "iOS"].includes(String(officeContext().diagnostics?.platform));
