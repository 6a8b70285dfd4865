import { messageOf } from "../../base/errors.ts";
import { WorkbookError } from "../../workbook/errors.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { CsvDialect } from "../csv/read-csv.ts";
import { fileFormat } from "./file-format.ts";
import { UnreadableFile } from "./limits.ts";
import type { OpenedFile } from "./opened-file.ts";
import { openBook } from "./package/book.ts";
import { readBook } from "./read/workbook.ts";

/** A text file also says how it was read. */
export type OpenedTable = OpenedFile & { readonly dialect?: CsvDialect };

function readWorkbookFile(bytes: Uint8Array, name: string): OpenedFile {
  const file = readBook(openBook(bytes), name);
  if (file.snapshot.sheets.length === 0) throw new Error("it has no worksheet");
  return file;
}

/** Opens a workbook with its saved results, calculating nothing. A refusal names the file, the cause and the remedy. */
export async function openFile(
  bytes: Uint8Array,
  name: string,
  dialect: Partial<CsvDialect> = {},
): Promise<OpenedTable> {
  try {
    if (fileFormat(bytes, name) === "xlsx") return readWorkbookFile(bytes, name);
    return (await import("../csv/read-csv.ts")).readCsv(bytes, name, dialect);
  } catch (error) {
    const reason =
      error instanceof UnreadableFile
        ? error.message
        : `it is damaged (${messageOf(error)}). Repair it with Excel's Open and Repair, or use another copy.`;
    throw new WorkbookError(`Cannot open ${name}: ${reason}`, { cause: error });
  }
}

export const readWorkbook = async (bytes: Uint8Array, name: string): Promise<Snapshot> =>
  (await openFile(bytes, name)).snapshot;
