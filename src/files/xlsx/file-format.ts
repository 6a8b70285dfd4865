import { LIMITS, megabytes, SAVE_AS_XLSX, tooLarge, UnreadableFile } from "./limits.ts";
import type { OpenedFile } from "./opened-file.ts";

const ZIP = [0x50, 0x4b, 0x03, 0x04];
/** The container of both .xls files and encrypted workbooks. */
const COMPOUND_FILE = [0xd0, 0xcf, 0x11, 0xe0];
const TEXT_FILE_NAME = /\.(csv|tsv|tab|txt)$/i;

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
export function fileFormat(bytes: Uint8Array, name: string): OpenedFile["format"] {
  if (bytes.length === 0) throw new UnreadableFile("it is empty (0 bytes). Download or copy it again.");
  if (bytes.length > LIMITS.fileBytes) throw tooLarge(`it is larger than ${megabytes(LIMITS.fileBytes)}`);
  if (startsWith(bytes, ZIP)) return "xlsx";
  if (startsWith(bytes, COMPOUND_FILE)) throw compoundFileRefusal(bytes);
  if (/^\s*<(\?xml|!doctype|html|table)/i.test(new TextDecoder().decode(bytes.subarray(0, 200)))) {
    throw new UnreadableFile(`it is a web page or an XML document. If it opens in Excel, save it from there as .xlsx.`);
  }
  if (TEXT_FILE_NAME.test(name)) return "csv";
  throw new UnreadableFile(
    "it is not an Excel workbook. Choose an .xlsx or .xlsm file, or a text file named .csv or .tsv.",
  );
}
