import { type UnzipFileInfo, unzipSync, zipSync } from "fflate";
import { LIMITS, megabytes, tooLarge, UnreadableFile, zipBomb } from "../limits.ts";
import { dataOffsets, inflateEntry } from "./inflate.ts";

interface ZipEntry {
  readonly name: string;
  readonly read: () => Uint8Array;
}

/** Twice as quick on a large sheet as the default of 6, for a file that is a tenth larger. */
const COMPRESSION = 3;

/** Part names ignore case, and some writers separate them with backslashes. */
const keyOf = (path: string): string => path.replaceAll("\\", "/").replace(/^\//, "").toLowerCase();

/** Judged from the zip's directory, before anything is unpacked. Unpacking never allocates more than is stated there. */
function requirePlausibleSize({ name, size, originalSize }: UnzipFileInfo): void {
  if (originalSize > LIMITS.partBytes) {
    throw tooLarge(`its part ${name} unpacks to more than ${megabytes(LIMITS.partBytes)}`);
  }
  const isUnderstated = size > originalSize * 1.1 + 1024;
  if (isUnderstated || (originalSize > LIMITS.denseBytes && originalSize > size * LIMITS.compression)) {
    throw zipBomb(name);
  }
}

function listEntries(zip: Uint8Array): ZipEntry[] {
  const entries: UnzipFileInfo[] = [];
  let unpacked = 0;
  const list = (entry: UnzipFileInfo): boolean => {
    unpacked += entry.originalSize;
    if (entries.push(entry) > LIMITS.parts) throw tooLarge(`it has more than ${LIMITS.parts} parts`);
    if (unpacked > LIMITS.unpackedBytes) throw tooLarge(`it unpacks to more than ${megabytes(LIMITS.unpackedBytes)}`);
    requirePlausibleSize(entry);
    return false;
  };
  try {
    unzipSync(zip, { filter: list });
    const offsets = dataOffsets(zip, entries.length);
    return entries.map((entry, index) => {
      const start = offsets[index] ?? 0;
      return { name: entry.name, read: () => inflateEntry(zip.subarray(start, start + entry.size), entry) };
    });
  } catch (error) {
    if (error instanceof UnreadableFile) throw error;
    throw new UnreadableFile("it is cut short or damaged, as after an unfinished download. Download or copy it again.");
  }
}

/** The files in a zip, unpacked only when asked for. */
export class Archive {
  private readonly files: Map<string, ZipEntry>;

  constructor(zip?: Uint8Array) {
    this.files = new Map((zip ? listEntries(zip) : []).map((entry) => [keyOf(entry.name), entry]));
  }

  has(path: string): boolean {
    return this.files.has(keyOf(path));
  }

  read(path: string): Uint8Array | undefined {
    return this.files.get(keyOf(path))?.read();
  }

  write(path: string, written: Uint8Array): void {
    this.files.set(keyOf(path), { name: this.files.get(keyOf(path))?.name ?? path, read: () => written });
  }

  delete(path: string): void {
    this.files.delete(keyOf(path));
  }

  toBytes(): Uint8Array {
    const files = Object.fromEntries([...this.files.values()].map(({ name, read }) => [name, read()]));
    return zipSync(files, { level: COMPRESSION });
  }
}
