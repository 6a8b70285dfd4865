import { randomUUID } from "node:crypto";
import { access, chmod, constants, readFile, realpath, rename, rm, stat, writeFile as write } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { messageOf } from "../base/wording.ts";
import { requireFileSize } from "../files/xlsx/limits.ts";
import { readWorkbook } from "../files/xlsx/read.ts";
import { WorkbookError } from "../workbook/errors.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import { UsageError } from "./terminal.ts";

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file or folder. Check the path.",
  EISDIR: "it is a folder. Name a file.",
  EACCES: "permission was denied.",
  EPERM: "permission was denied. Close it if it is open in Excel.",
  EBUSY: "another program has it open. Close it there first.",
  EROFS: "its disk is read-only.",
  ENAMETOOLONG: "its name is too long.",
  ENOSPC: "the disk is full.",
};

export const causeOf = (error: unknown): string =>
  CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);

/** Reads a file and hands it to `open`. Whatever is wrong with it becomes a UsageError. */
export async function openWith<Opened>(
  path: string,
  open: (bytes: Uint8Array, name: string) => Promise<Opened>,
  requireSize: (name: string, size: number) => void = requireFileSize,
): Promise<Opened> {
  try {
    requireSize(basename(path), (await stat(path)).size);
    return await open(await readFile(path), basename(path));
  } catch (error) {
    throw new UsageError(error instanceof WorkbookError ? error.message : `Cannot read ${path}: ${causeOf(error)}`);
  }
}

export function openFile(path: string): Promise<{ bytes: Uint8Array; snapshot: Snapshot }> {
  return openWith(path, async (bytes, name) => ({ bytes, snapshot: await readWorkbook(bytes, name) }));
}

const draftBeside = (target: string): string => join(dirname(target), `.crossfoot-${randomUUID()}.tmp`);

/** Fails before the work rather than after it. */
export async function requireWritable(path: string): Promise<void> {
  try {
    const folder = await stat(dirname(path)).catch(() => undefined);
    if (!folder?.isDirectory()) throw new Error("its folder does not exist.");
    const file = await stat(path).catch((error) => {
      if (error.code !== "ENOENT") throw error;
    });
    if (file?.isDirectory()) throw new Error(CAUSES.EISDIR);
    // Renaming over a file needs no leave to write it, and an administrator always has that leave.
    if (file && (file.mode & 0o222) === 0) throw new Error("it is read-only. Name another file, or allow writing.");
    if (file) await access(path, constants.W_OK);
    if (file && !file.isFile()) return;
    const draft = draftBeside(file ? await realpath(path) : path);
    await write(draft, "");
    await rm(draft);
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${causeOf(error)}`);
  }
}

/**
 * Atomic: the file is either as it was or whole. write-file-atomic takes a short write, as on a full disk, for a whole
 * one, and atomically ends the process on the Ctrl+C after which a run still has to save.
 */
export async function writeFile(path: string, bytes: Uint8Array): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const existing = await stat(target).catch(() => undefined);
  const draft = draftBeside(target);
  try {
    // A device or a pipe cannot be replaced, only written to.
    if (existing && !existing.isFile()) return await write(target, bytes);
    await write(draft, bytes, { flush: true });
    if (existing) await chmod(draft, existing.mode);
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true });
    throw new UsageError(`Cannot write ${path}: ${causeOf(error)}`);
  }
}
