import { uint8ArrayToBase64 } from "uint8array-extras";
import { oneLine } from "../analysis/reading/notation.ts";
import { someOf } from "../base/wording.ts";
import type { CsvDialect } from "../files/csv/read-csv.ts";
import type { OpenedTable } from "../files/xlsx/read.ts";
import { formatArea, sameName } from "../formula/address.ts";
import type { Image } from "../model/model.ts";
import { usedRect } from "../workbook/cells.ts";
import { refuse } from "../workbook/errors.ts";

export const MOST_ATTACHMENTS = 8;
const MEGABYTE = 1024 * 1024;
/** The least that any provider takes, once the image is in base64. */
const LARGEST_IMAGE = 3.75 * MEGABYTE;
/** A table is kept in memory and in storage for as long as its conversation. */
const LARGEST_TABLE = 10 * MEGABYTE;

export interface TableAttachment {
  readonly kind: "table";
  readonly name: string;
  readonly bytes: Uint8Array;
  /** Its name and extent, which is all that the model gets until it reads it. */
  readonly description: string;
  /** For the user: what was left as text, and why. */
  readonly notes: readonly string[];
}

export interface ImageAttachment {
  readonly kind: "image";
  readonly name: string;
  readonly image: Image;
}

export type Attachment = TableAttachment | ImageAttachment;

const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];

function requireAtMost({ name, bytes }: { name: string; bytes: Uint8Array }, limit: number, remedy: string): void {
  if (bytes.length <= limit) return;
  refuse(`${name} is ${(bytes.length / MEGABYTE).toFixed(1)} MB, and the limit is ${limit / MEGABYTE} MB. ${remedy}`);
}

const opened = new WeakMap<Uint8Array, Promise<OpenedTable>>();

export function openTable(
  { name, bytes }: Pick<TableAttachment, "name" | "bytes">,
  dialect: Partial<CsvDialect> = {},
): Promise<OpenedTable> {
  const open = async () => (await import("../files/xlsx/read.ts")).openFile(bytes, name, dialect);
  if (dialect.encoding || dialect.separator) return open();
  const file = opened.get(bytes) ?? open();
  opened.set(bytes, file);
  return file;
}

async function attachImage(file: { name: string; bytes: Uint8Array }): Promise<Attachment> {
  const { name, bytes } = file;
  const { fileTypeFromBuffer } = await import("file-type");
  // An animated PNG is a PNG to whatever shows its first frame.
  const mediaType = (await fileTypeFromBuffer(bytes))?.mime.replace("apng", "png") ?? "";
  if (!IMAGE_TYPES.includes(mediaType))
    refuse(`${name} cannot be attached. Attach a PNG, JPEG, GIF or WebP image, or a CSV, TSV or .xlsx file.`);
  requireAtMost(file, LARGEST_IMAGE, "Crop the image, or save it smaller.");
  return { kind: "image", name, image: { mediaType, base64: uint8ArrayToBase64(new Uint8Array(bytes)) } };
}

export async function attach(file: { name: string; bytes: Uint8Array }): Promise<Attachment> {
  const { name, bytes } = file;
  // The name goes first, since a table whose first heading is GIFT starts as a GIF does.
  if (!/\.(csv|tsv|txt|xls[xmb]?)$/i.test(name)) return attachImage(file);
  requireAtMost(file, LARGEST_TABLE, "Attach only the part that is needed.");
  const { snapshot, notes } = await openTable(file);
  const extents = snapshot.sheets.flatMap((sheet) => {
    const used = usedRect(sheet);
    return used ? formatArea({ sheet: sheet.name, ...used }) : [];
  });
  return {
    kind: "table",
    name,
    bytes,
    notes,
    description: oneLine(`${JSON.stringify(name)}, with ${someOf(extents, 20) || "no cells"}`),
  };
}

/** The latest table of this name. */
export function requireTable(attachments: readonly Attachment[], name: string): TableAttachment {
  const tables = attachments.filter((attachment) => attachment.kind === "table");
  const table = tables.findLast((other) => sameName(other.name, name));
  if (table) return table;
  const names = tables.map((other) => JSON.stringify(other.name)).join(", ");
  refuse(`No table named "${name}" is attached. ${names ? `These are: ${names}.` : "Ask the user to attach it."}`);
}
