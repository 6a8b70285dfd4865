import { oneLine } from "../../analysis/reading/notation.ts";
import { messageOf } from "../../base/wording.ts";
import { WorkbookError } from "../../workbook/errors.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { CsvDialect, CsvReport } from "../csv/dialect.ts";
import { isTextFileName, requireFileSize, SAVE_AS_XLSX, UnreadableFile } from "./limits.ts";
import type { OpenedFile } from "./opened-file.ts";
import { openBook } from "./package/book.ts";
import { readBook } from "./read/workbook.ts";

/** A text file also says how it was read. */
export type OpenedTable = OpenedFile & { readonly report?: CsvReport };

const ZIP = [0x50, 0x4b, 0x03, 0x04];
/** The container of both .xls files and encrypted workbooks. */
const COMPOUND_FILE = [0xd0, 0xcf, 0x11, 0xe0];

const startsWith = (bytes: Uint8Array, signature: readonly number[]) =>
  signature.every((byte, index) => bytes[index] === byte);

function compoundFileRefusal(bytes: Uint8Array): UnreadableFile {
  return new UnreadableFile(
    new TextDecoder("utf-16le").decode(bytes).includes("EncryptedPackage")
      ? "it is encrypted. In Excel, remove its password or sensitivity label under File > Info, and save a copy."
      : `it is in the old .xls format, or encrypted. ${SAVE_AS_XLSX} Leave out any password.`,
  );
}

/** By content where that tells, since files are often misnamed. Throws for what cannot be opened. */
function fileFormat(bytes: Uint8Array, name: string): OpenedFile["format"] {
  if (bytes.length === 0) throw new UnreadableFile("it is empty (0 bytes). Download or copy it again.");
  if (startsWith(bytes, ZIP)) return "xlsx";
  if (startsWith(bytes, COMPOUND_FILE)) throw compoundFileRefusal(bytes);
  if (/^\s*<(\?xml|!doctype|html|table)/i.test(new TextDecoder().decode(bytes.subarray(0, 200)))) {
    throw new UnreadableFile(`it is a web page or an XML document. If it opens in Excel, save it from there as .xlsx.`);
  }
  if (isTextFileName(name)) return "csv";
  throw new UnreadableFile(
    "it is not an Excel workbook. Choose an .xlsx or .xlsm file, or a text file named .csv or .tsv.",
  );
}

function readWorkbookFile(bytes: Uint8Array, name: string): OpenedFile {
  const file = readBook(openBook(bytes), name);
  if (file.snapshot.sheets.length === 0) throw new Error("it has no worksheet");
  return file;
}

/** Opens a workbook with its saved results, calculating nothing. A refusal names the file, the cause and the remedy. */
export async function openFile(bytes: Uint8Array, name: string, dialect: CsvDialect = {}): Promise<OpenedTable> {
  requireFileSize(name, bytes.length);
  try {
    if (fileFormat(bytes, name) === "xlsx") return readWorkbookFile(bytes, name);
    return (await import("../csv/read-csv.ts")).readCsv(bytes, name, dialect);
  } catch (error) {
    const reason =
      error instanceof UnreadableFile
        ? error.message
        : `it is damaged (${messageOf(error)}). Repair it with Excel's Open and Repair, or use another copy.`;
    throw new WorkbookError(oneLine(`Cannot open ${name}: ${reason}`), { cause: error });
  }
}

/** A file that is the workbook, and not attached to one, has no card on which to correct a guess. */
export async function openAsWorkbook(bytes: Uint8Array, name: string): Promise<OpenedFile> {
  const file = await openFile(bytes, name);
  if (file.format !== "csv" || file.notes.length === 0) return file;
  const remedy = `To set how ${oneLine(name)} is read, start from a blank workbook, attach it and have it imported.`;
  return { ...file, notes: [...file.notes, remedy] };
}

/** `warn` hears what was left as text, or is not shown. */
export async function readWorkbook(bytes: Uint8Array, name: string, warn?: (note: string) => void): Promise<Snapshot> {
  const { snapshot, notes } = await openAsWorkbook(bytes, name);
  for (const note of notes) warn?.(note);
  return snapshot;
}
