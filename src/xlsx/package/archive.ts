import { type UnzipFileInfo, unzipSync, zipSync } from "fflate";
import { LIMITS, megabytes, tooLarge, UnreadableFile } from "../limits.ts";

/** Part names ignore case, and some writers separate them with backslashes. */
const keyOf = (path: string): string => path.replaceAll("\\", "/").replace(/^\//, "").toLowerCase();

function listEntries(zip: Uint8Array): UnzipFileInfo[] {
  const entries: UnzipFileInfo[] = [];
  let unpacked = 0;
  const list = (entry: UnzipFileInfo): boolean => {
    unpacked += entry.originalSize;
    if (entries.push(entry) > LIMITS.parts) throw tooLarge(`it has more than ${LIMITS.parts} parts`);
    if (unpacked > LIMITS.unpackedBytes) throw tooLarge(`it unpacks to more than ${megabytes(LIMITS.unpackedBytes)}`);
    if (entry.originalSize > LIMITS.partBytes) {
      throw tooLarge(`its part ${entry.name} unpacks to more than ${megabytes(LIMITS.partBytes)}`);
    }
    return false;
  };
  try {
    unzipSync(zip, { filter: list });
  } catch (error) {
    if (error instanceof UnreadableFile) throw error;
    throw new UnreadableFile("it is cut short, as after an unfinished download. Download or copy it again.");
  }
  return entries;
}

/** The files in a zip, unpacked only when asked for. */
export class Archive {
  private readonly zip: Uint8Array | undefined;
  private readonly files = new Map<string, { readonly name: string; readonly written?: Uint8Array }>();

  constructor(zip?: Uint8Array) {
    this.zip = zip;
    for (const { name } of zip ? listEntries(zip) : []) this.files.set(keyOf(name), { name });
  }

  has(path: string): boolean {
    return this.files.has(keyOf(path));
  }

  read(path: string): Uint8Array | undefined {
    const file = this.files.get(keyOf(path));
    return file && (file.written ?? this.unpack((name) => name === file.name)[file.name]);
  }

  write(path: string, written: Uint8Array): void {
    this.files.set(keyOf(path), { name: this.files.get(keyOf(path))?.name ?? path, written });
  }

  delete(path: string): void {
    this.files.delete(keyOf(path));
  }

  toBytes(): Uint8Array {
    const kept = this.unpack((name) => !this.files.get(keyOf(name))?.written);
    const files = [...this.files.values()].map(({ name, written }) => [name, written ?? kept[name]]);
    return zipSync(Object.fromEntries(files));
  }

  private unpack(wanted: (name: string) => boolean): Record<string, Uint8Array> {
    return this.zip ? unzipSync(this.zip, { filter: ({ name }) => wanted(name) }) : {};
  }
}
