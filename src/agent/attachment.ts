import { oneLine } from "../analysis/reading/notation.ts";
import { someOf } from "../base/wording.ts";
import type { OpenedFile } from "../files/xlsx/opened-file.ts";
import { formatArea, sameName } from "../formula/address.ts";
import type { Image } from "../model/model.ts";
import { usedRect } from "../workbook/cells.ts";
import { WorkbookError } from "../workbook/errors.ts";

export const MOST_ATTACHMENTS = 8;
const MEGABYTE = 1024 * 1024;
/** The least that any provider takes, once the image is in base64. */
const LARGEST_IMAGE = 3.75 * MEGABYTE;
/** A table is stored with its conversation, which is saved at every step. */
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

export type Attachment = TableAttachment | { readonly kind: "image"; readonly name: string; readonly image: Image };

const IMAGE_SIGNATURES: Readonly<Record<string, RegExp>> = {
  "image/png": /^\x89PNG/,
  "image/jpeg": /^\xFF\xD8\xFF/,
  "image/gif": /^GIF8[79]a/,
  "image/webp": /^RIFF.{4}WEBP/s,
};

const asBinaryText = (bytes: Uint8Array): string => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");

function requireAtMost({ name, bytes }: { name: string; bytes: Uint8Array }, limit: number, remedy: string): void {
  if (bytes.length <= limit) return;
  throw new WorkbookError(
    `${name} is ${(bytes.length / MEGABYTE).toFixed(1)} MB, and the limit is ${limit / MEGABYTE} MB. ${remedy}`,
  );
}

const opened = new WeakMap<Uint8Array, Promise<OpenedFile>>();

export function openTable({ name, bytes }: Pick<TableAttachment, "name" | "bytes">): Promise<OpenedFile> {
  const file = opened.get(bytes) ?? import("../files/xlsx/read.ts").then(({ openFile }) => openFile(bytes, name));
  opened.set(bytes, file);
  return file;
}

export async function attach(file: { name: string; bytes: Uint8Array }): Promise<Attachment> {
  const { name, bytes } = file;
  const start = asBinaryText(bytes.subarray(0, 12));
  const mediaType = Object.keys(IMAGE_SIGNATURES).find((type) => IMAGE_SIGNATURES[type]?.test(start));
  if (mediaType) {
    requireAtMost(file, LARGEST_IMAGE, "Crop the image, or save it smaller.");
    return { kind: "image", name, image: { mediaType, base64: btoa(asBinaryText(bytes)) } };
  }
  if (!/\.(csv|tsv|txt|xls[xmb]?)$/i.test(name))
    throw new WorkbookError(
      `${name} cannot be attached. Attach a PNG, JPEG, GIF or WebP image, or a CSV, TSV or .xlsx file.`,
    );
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
  throw new WorkbookError(
    `No table named "${name}" is attached. ${names ? `These are: ${names}.` : "Ask the user to attach it."}`,
  );
}
