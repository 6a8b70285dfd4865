import { Inflate, type UnzipFileInfo } from "fflate";
import { zipBomb } from "../limits.ts";

const END_OF_DIRECTORY = 0x06054b50;
const ZIP64_LOCATOR = 0x07064b50;
const ZIP64_FIELD = 1;
/** Stands for a number that is given in the zip64 field. */
const ELSEWHERE = 0xffffffff;
const DEFLATED = 8;
/** A step unpacks to a thousand times this at most. */
const STEP = 32 * 1024;

function headerOffset(view: DataView, entry: number): number {
  const stated = view.getUint32(entry + 42, true);
  if (stated !== ELSEWHERE) return stated;
  let field = entry + 46 + view.getUint16(entry + 28, true);
  while (view.getUint16(field, true) !== ZIP64_FIELD) field += 4 + view.getUint16(field + 2, true);
  const sizes = [20, 24].filter((at) => view.getUint32(entry + at, true) === ELSEWHERE);
  return view.getUint32(field + 4 + 8 * sizes.length, true);
}

/** Where each entry's packed bytes start, in the order of the directory. fflate lists all about them but this. */
export function dataOffsets(zip: Uint8Array, count: number): number[] {
  const view = new DataView(zip.buffer, zip.byteOffset, zip.byteLength);
  const lengths = (...places: number[]) => places.reduce((sum, place) => sum + view.getUint16(place, true), 0);
  let end = zip.length - 22;
  while (view.getUint32(end, true) !== END_OF_DIRECTORY) end--;
  const isZip64 = end >= 20 && view.getUint32(end - 20, true) === ZIP64_LOCATOR;
  let entry = view.getUint32(isZip64 ? view.getUint32(end - 12, true) + 48 : end + 16, true);
  return Array.from({ length: count }, () => {
    const header = headerOffset(view, entry);
    entry += 46 + lengths(entry + 28, entry + 30, entry + 32);
    return header + 30 + lengths(header + 26, header + 28);
  });
}

/** Stops once there is more than the directory states, where fflate's own unzip would work through all of it. */
export function inflateEntry(packed: Uint8Array, { name, compression, originalSize }: UnzipFileInfo): Uint8Array {
  if (compression === 0) return packed;
  if (compression !== DEFLATED) throw new Error(`${name} is packed by an unknown method`);
  const bytes = new Uint8Array(originalSize);
  let filled = 0;
  const stream = new Inflate((chunk) => {
    if (filled + chunk.length > originalSize) throw zipBomb(name);
    bytes.set(chunk, filled);
    filled += chunk.length;
  });
  for (let start = 0; start < packed.length; start += STEP) {
    stream.push(packed.subarray(start, start + STEP), start + STEP >= packed.length);
  }
  return bytes.subarray(0, filled);
}
