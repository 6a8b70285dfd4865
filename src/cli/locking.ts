import type { Assistant } from "../assistant/assistant.ts";
import { WorkbookError } from "../workbook/errors.ts";
import { UsageError } from "./terminal.ts";

export interface LockOptions {
  readonly lock?: readonly string[];
  readonly lockValues?: readonly string[];
}

/**
 * Carries out --lock and --lock-values. A range that the workbook does not have is a wrong call.
 * @returns whether anything has changed since, as the locks alone are no work to save
 */
export async function lockAsAsked(
  { notes, workbook }: Assistant,
  { lock = [], lockValues = [] }: LockOptions,
): Promise<() => Promise<boolean>> {
  try {
    await notes.lock(lock, false);
    await notes.lock(lockValues, true);
  } catch (error) {
    throw error instanceof WorkbookError ? new UsageError(`Cannot lock: ${error.message}`) : error;
  }
  const locked = await workbook.read();
  return async () => (await workbook.read()) !== locked;
}
