import { oneLine } from "../../analysis/reading/notation.ts";
import { refuse, WorkbookError } from "../../workbook/errors.ts";

const MEGABYTE = 1024 * 1024;

/** Far above real models, and below what would exhaust the memory of a browser tab. */
export const LIMITS = {
  fileBytes: 200 * MEGABYTE,
  /** A text file, or any table that is attached, which stays in memory and in storage as long as its conversation. */
  tableBytes: 100 * MEGABYTE,
  /** A PDF, which is kept as a table is. Annual reports with photographs reach some tens of megabytes. */
  documentBytes: 100 * MEGABYTE,
  pages: 2_000,
  /** A page of small print has some 10,000. */
  pageCharacters: 100_000,
  /** The least that any provider takes, once the image is in base64. */
  imageBytes: 3.75 * MEGABYTE,
  unpackedBytes: 1024 * MEGABYTE,
  /** A part is read as one string, and JavaScript's strings end at 512 MB. */
  partBytes: 500 * MEGABYTE,
  /** Sheets compress some tens of times. A part above `denseBytes` that compresses more than this is no sheet. */
  compression: 200,
  denseBytes: 20 * MEGABYTE,
  parts: 20_000,
  cells: 5_000_000,
  /** Excel's own limit. */
  textLength: 32_767,
};

export const megabytes = (bytes: number): string => `${Math.ceil(bytes / MEGABYTE).toLocaleString("en-US")} MB`;

export const isTextFileName = (name: string): boolean => /\.(csv|tsv|tab|txt)$/i.test(name);

/** To be called with a file's size before the file is read. */
export function requireFileSize(
  name: string,
  size: number,
  limit = isTextFileName(name) ? LIMITS.tableBytes : LIMITS.fileBytes,
  remedy = "Copy the part that you need into a smaller file.",
): void {
  if (size <= limit) return;
  refuse(`${oneLine(name)} is ${(size / MEGABYTE).toFixed(1)} MB, and the limit is ${limit / MEGABYTE} MB. ${remedy}`);
}

/** Why a file cannot be opened and what to do about it. Whoever knows the file's name puts that in front. */
export class UnreadableFile extends WorkbookError {}

export const SAVE_AS_XLSX = "In Excel, use Save As and choose Excel Workbook (.xlsx).";

export const tooLarge = (cause: string): UnreadableFile =>
  new UnreadableFile(`${cause}. Copy the part that you need into a smaller file, and open that.`);

export const zipBomb = (part: string): UnreadableFile =>
  new UnreadableFile(
    `its part ${part} is packed like a zip bomb, which is made to exhaust memory. Ask its sender for a copy saved by Excel.`,
  );

/** Returns a function to call for each cell of a file, which throws once there are too many. */
export function cellCounter(): () => void {
  let cells = 0;
  return () => {
    if (++cells > LIMITS.cells) throw tooLarge(`it has more than ${LIMITS.cells.toLocaleString("en-US")} cells`);
  };
}
