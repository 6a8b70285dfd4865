import { includes, stringToUint8Array, uint8ArrayToBase64 } from "uint8array-extras";
import { oneLine } from "../analysis/reading/notation.ts";
import type { Image } from "../model/model.ts";
import { refuse } from "../workbook/errors.ts";

const START_OF_SCAN = 0xda;

/** The end is sought after the header's segments, since a thumbnail in them has one of its own. */
function jpegEnds(bytes: Uint8Array): boolean {
  let at = 2;
  while (bytes[at] === 0xff && bytes[at + 1] !== START_OF_SCAN)
    at += bytes[at + 1] === 0xff ? 1 : 2 + (bytes[at + 2] ?? 0) * 256 + (bytes[at + 3] ?? 0);
  return includes(bytes.subarray(at), Uint8Array.of(0xff, 0xd9));
}

/** How each format's files end, which one that was cut short does not. A WebP file states its length instead. */
const IS_WHOLE: Readonly<Record<string, (bytes: Uint8Array) => boolean>> = {
  "image/png": (bytes) => includes(bytes, stringToUint8Array("IEND")),
  "image/jpeg": jpegEnds,
  "image/gif": (bytes) => bytes.findLast(Boolean) === 0x3b,
  "image/webp": (bytes) => new DataView(bytes.buffer, bytes.byteOffset).getUint32(4, true) + 8 <= bytes.length,
};

export async function readImage(name: string, bytes: Uint8Array): Promise<Image> {
  const { fileTypeFromBuffer } = await import("file-type");
  // An animated PNG is a PNG to whatever shows its first frame.
  const mediaType = (await fileTypeFromBuffer(bytes))?.mime.replace("apng", "png") ?? "";
  const isWhole = IS_WHOLE[mediaType];
  if (!isWhole)
    refuse(
      `${oneLine(name)} cannot be attached. Attach a PNG, JPEG, GIF or WebP image, or a PDF, CSV, TSV or .xlsx file.`,
    );
  if (!isWhole(bytes)) refuse(`${oneLine(name)} is cut short. Download, copy or save it again.`);
  return { mediaType, base64: uint8ArrayToBase64(new Uint8Array(bytes)) };
}
