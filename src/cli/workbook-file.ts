import { randomUUID } from "node:crypto";
import {
  access,
  chmod,
  constants,
  open,
  readFile,
  realpath,
  rename,
  rm,
  stat,
  writeFile as write,
} from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { messageOf } from "../base/wording.ts";
import { requireFileSize } from "../files/xlsx/limits.ts";
import { readWorkbook } from "../files/xlsx/read.ts";
import { WorkbookError } from "../workbook/errors.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import { report, UsageError } from "./terminal.ts";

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
  const warn = (note: string) => report(`Warning: ${note}`, "yellow");
  return openWith(path, async (bytes, name) => ({ bytes, snapshot: await readWorkbook(bytes, name, warn) }));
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

/** The ending also keeps the page from being written over a workbook. */
export async function requireReportPath(path: string): Promise<void> {
  if (!/\.html?$/i.test(path))
    throw new UsageError(`Cannot write ${path}: the report is a web page. End its name in .html.`);
  await requireWritable(path);
}

/**
 * Atomic: the file is either as it was or whole. write-file-atomic takes a short write, as on a full disk, for a whole
 * one, and atomically ends the process on the Ctrl+C after which a run still has to save.
 */
export async function writeFile(path: string, bytes: Uint8Array, modeIfNew?: number): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const existing = await stat(target).catch(() => undefined);
  const draft = draftBeside(target);
  try {
    // A device or a pipe cannot be replaced, only written to.
    if (existing && !existing.isFile()) return await write(target, bytes);
    await write(draft, bytes, { flush: true, mode: modeIfNew });
    if (existing) await chmod(draft, existing.mode);
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true });
    throw new UsageError(`Cannot write ${path}: ${causeOf(error)}`);
  }
}

/** Undefined where there is no file to lose: nothing, a device or a pipe. */
export async function bytesAt(path: string): Promise<Buffer | undefined> {
  return (await stat(path).catch(() => undefined))?.isFile() ? readFile(path) : undefined;
}

/** Writes under the first name that is free. Creating is exclusive, so two commands cannot choose the same one. */
export async function writeNew(stem: string, ending: string, bytes: Uint8Array, mode: number): Promise<string> {
  for (let number = 1; ; number++) {
    const path = `${stem}${number > 1 ? `-${number}` : ""}${ending}`;
    const file = await open(path, "wx", mode).catch((error) => {
      if (error.code !== "EEXIST") throw error;
    });
    if (!file) continue;
    try {
      await file.writeFile(bytes);
      await file.sync().finally(() => file.close());
      return path;
    } catch (error) {
      await file.close();
      await rm(path, { force: true });
      throw error;
    }
  }
}
