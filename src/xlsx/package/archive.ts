import { type UnzipFileInfo, unzipSync, zipSync } from "fflate";
import { LIMITS, megabytes, tooLarge, UnreadableFile } from "../limits.ts";

/** Part names ignore case, and some writers separate them with backslashes. */
const keyOf = (path: string): string => path.replaceAll("\\", "/").replace(/^\//, "").toLowerCase();

/** Judged from the zip's directory, before anything is unpacked. Unpacking never allocates more than is stated there. */
function requirePlausibleSize({ name, size, originalSize }: UnzipFileInfo): void {
  if (originalSize > LIMITS.partBytes) {
    throw tooLarge(`its part ${name} unpacks to more than ${megabytes(LIMITS.partBytes)}`);
  }
  const isUnderstated = size > originalSize * 1.1 + 1024;
  if (isUnderstated || (originalSize > LIMITS.denseBytes && originalSize > size * LIMITS.compression)) {
    throw new UnreadableFile(
      `its part ${name} is packed like a zip bomb, which is made to exhaust memory. Ask its sender for a copy saved by Excel.`,
    );
  }
}

function listEntries(zip: Uint8Array): UnzipFileInfo[] {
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
  } catch (error) {
    if (error instanceof UnreadableFile) throw error;
    throw new UnreadableFile("it is cut short or damaged, as after an unfinished download. Download or copy it again.");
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
