import { attempt } from "es-toolkit";
import { addressOf, describeLock, type Lock } from "../analysis/saved/locks.ts";
import type { Assistant } from "../assistant/assistant.ts";
import { formatArea } from "../formula/address.ts";
import { areaOrSheet } from "../workbook/resolve.ts";
import { Destination } from "./destination.ts";
import { type LockOptions, lockAsAsked } from "./locking.ts";
import { openAssistantOn } from "./open-assistant.ts";
import { print, report, UsageError } from "./terminal.ts";

interface Options extends LockOptions {
  readonly unlock?: readonly string[];
  readonly unlockAll?: boolean;
  readonly out?: string;
  readonly json?: boolean;
}

/** Those that the text names, as they are listed or by any other spelling of their range. */
async function locksAt({ notes, workbook }: Assistant, text: string): Promise<Lock[]> {
  const [locks, snapshot] = [notes.locks.get(), await workbook.read()];
  const [, wanted] = attempt(() => formatArea(areaOrSheet(snapshot, text)));
  const found = locks.filter(({ area, label }) => (area ? formatArea(area) === wanted : label === text));
  if (found.length > 0) return found;
  throw new UsageError(
    `There is no lock on exactly ${text}. The locks: ${locks.map(describeLock).join("; ") || "none"}.`,
  );
}

/** Lists a workbook's locks, after lifting and adding any. */
export async function locks(file: string, options: Options): Promise<number> {
  const { lock = [], lockValues = [], unlock = [], unlockAll, out, json } = options;
  if (!out && (unlockAll || [...lock, ...lockValues, ...unlock].length > 0))
    throw new UsageError(`Locks are kept in the workbook, so say where to save it, as in: --out ${file}`);
  const destination = await Destination.check(file, out);
  const { assistant, workbook } = await openAssistantOn(file);
  const { notes } = assistant;
  const named = await Promise.all(unlock.map((text) => locksAt(assistant, text)));
  await notes.unlock(unlockAll ? notes.locks.get() : named.flat());
  await lockAsAsked(assistant, options);
  await assistant.close();
  const all = notes.locks.get();
  const fieldsOf = ({ area, label, holdsValues, isDamaged }: Lock) => ({
    range: area ? addressOf(area) : label,
    values: holdsValues,
    state: isDamaged ? "damaged" : area ? "held" : "deleted",
  });
  if (json) print(JSON.stringify({ file, locks: all.map(fieldsOf) }));
  else if (all.length === 0) report("Nothing is locked.");
  else for (const one of all) print(describeLock(one));
  return out && (await destination.save(() => workbook.save())).failed ? 1 : 0;
}
