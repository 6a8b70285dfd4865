import { oneLine, quote } from "../analysis/reading/notation.ts";
import { counted, someOf } from "../base/wording.ts";
import type { CsvDialect, CsvReport } from "../files/csv/dialect.ts";
import type { PdfDocument } from "../files/pdf/document.ts";
import { isTextFileName, LIMITS, requireFileSize } from "../files/xlsx/limits.ts";
import type { OpenedTable } from "../files/xlsx/read.ts";
import { formatArea, sameName } from "../formula/address.ts";
import type { Image } from "../model/model.ts";
import { usedRect } from "../workbook/cells.ts";
import { refuse } from "../workbook/errors.ts";
import { readImage } from "./attached-image.ts";

export const MOST_ATTACHMENTS = 8;

export interface TableAttachment {
  readonly kind: "table";
  readonly name: string;
  readonly bytes: Uint8Array;
  /** Its name and extent, which is all that the model gets until it reads it. */
  readonly description: string;
  /** For the user: what was left as text, and why. */
  readonly notes: readonly string[];
  /** What the user has set about a text file. */
  readonly dialect?: CsvDialect;
  readonly report?: CsvReport;
}

export interface ImageAttachment {
  readonly kind: "image";
  readonly name: string;
  readonly image: Image;
}

/** A PDF. */
export interface DocumentAttachment extends Pick<TableAttachment, "name" | "bytes" | "description" | "notes"> {
  readonly kind: "document";
}

export type Attachment = TableAttachment | DocumentAttachment | ImageAttachment;

const opened = new WeakMap<Uint8Array, { readonly key: string; readonly file: Promise<OpenedTable> }>();

/** `given` goes over what the user has set. */
export const dialectOf = ({ dialect: own }: Pick<TableAttachment, "dialect">, given: CsvDialect): CsvDialect => ({
  encoding: given.encoding || own?.encoding,
  separator: given.separator || own?.separator,
  columns: [...(own?.columns ?? []), ...(given.columns ?? [])],
});

/** The last reading of each file is kept. */
export function openTable(
  table: Pick<TableAttachment, "name" | "bytes" | "dialect">,
  given: CsvDialect = {},
): Promise<OpenedTable> {
  const [{ name, bytes }, dialect] = [table, dialectOf(table, given)];
  const key = JSON.stringify([name, dialect]);
  const last = opened.get(bytes);
  if (last?.key === key) return last.file;
  const file = import("../files/xlsx/read.ts").then(({ openFile }) => openFile(bytes, name, dialect));
  opened.set(bytes, { key, file });
  return file;
}

const documents = new WeakMap<Uint8Array, Promise<PdfDocument>>();

export function openDocument({ name, bytes }: Pick<DocumentAttachment, "name" | "bytes">): Promise<PdfDocument> {
  const document =
    documents.get(bytes) ?? import("../files/pdf/document.ts").then(({ openPdf }) => openPdf(bytes, name));
  documents.set(bytes, document);
  // A reader that could not start may do so the next time.
  document.catch(() => documents.delete(bytes));
  return document;
}

async function attachDocument(name: string, bytes: Uint8Array): Promise<DocumentAttachment> {
  const document = await openDocument({ name, bytes });
  const isScan = await document.isScan();
  const kind = `${isScan ? "scanned " : ""}PDF of ${counted(document.pageCount, "page")}`;
  const notes = isScan
    ? ["It looks like a scan. A model with vision can look at its pages, but figures read from them are not tied."]
    : [];
  return { kind: "document", name, bytes, description: oneLine(`${JSON.stringify(name)}, a ${kind}`), notes };
}

const isDocumentName = (name: string): boolean => /\.pdf$/i.test(name);

// The name decides, since a table whose first heading is GIFT starts as a GIF does.
const isTableName = (name: string): boolean => isTextFileName(name) || /\.xls[xmb]?$/i.test(name);

/** To be called before the file is read. */
export function requireAttachable(name: string, size: number): void {
  if (isTableName(name)) requireFileSize(name, size, LIMITS.tableBytes, "Attach only the part that is needed.");
  else if (isDocumentName(name))
    requireFileSize(name, size, LIMITS.documentBytes, "Print the pages that you need to a new PDF, and attach that.");
  else
    requireFileSize(
      name,
      size,
      LIMITS.imageBytes,
      "Crop an image or save it smaller. Any other file must be a PDF, CSV, TSV or .xlsx.",
    );
}

export async function attach(file: Pick<TableAttachment, "name" | "bytes" | "dialect">): Promise<Attachment> {
  const { name, bytes, dialect } = file;
  requireAttachable(name, bytes.length);
  if (isDocumentName(name)) return attachDocument(name, bytes);
  if (!isTableName(name)) return { kind: "image", name, image: await readImage(name, bytes) };
  const { snapshot, notes, report } = await openTable(file);
  const extents = snapshot.sheets.flatMap((sheet) => {
    const used = usedRect(sheet);
    return used ? formatArea({ sheet: sheet.name, ...used }) + (sheet.visibility === "visible" ? "" : " (hidden)") : [];
  });
  const description = oneLine(`${JSON.stringify(name)}, with ${someOf(extents, 20) || "no cells"}`);
  return { kind: "table", name, bytes, notes, description, ...(report && { report }), ...(dialect && { dialect }) };
}

/** Tools know a table or document by its name, so one message cannot have two of a name. A later message's replaces an earlier's. */
export function nameClash({ kind, name }: Attachment, others: readonly Attachment[]): string | undefined {
  const clashes = kind !== "image" && others.some((other) => sameName(other.name, name));
  return clashes
    ? `A file named ${oneLine(name)} is attached already. Leave that one out, or rename one of them.`
    : undefined;
}

/** The latest table or document of this name. */
export function requireFile(attachments: readonly Attachment[], name: string): TableAttachment | DocumentAttachment {
  const files = attachments.filter((attachment) => attachment.kind !== "image");
  const file = files.findLast((other) => sameName(other.name, name));
  if (file) return file;
  const names = files.map((other) => quote(other.name)).join(", ");
  refuse(
    `No table or PDF named ${quote(name)} is attached. ${names ? `These are: ${names}.` : "Ask the user to attach it."}`,
  );
}
