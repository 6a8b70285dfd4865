import { z } from "zod";
import { parseJson } from "../base/json.ts";
import type { SetPart } from "./edit.ts";
import { WorkbookError } from "./errors.ts";
import { DISMISSED_PART, PINNED_PART } from "./part-names.ts";
import type { Snapshot } from "./snapshot.ts";

const VERSION = 1;

/** A versioned list kept in the workbook. The file may be a stranger's, so what does not parse reads as empty. */
export function storedList<Item>(name: string, item: z.ZodType<Item>) {
  const schema = z.object({ version: z.literal(VERSION), items: z.array(item) });
  const newer = z.object({ version: z.number().gt(VERSION) });
  return {
    read: (snapshot: Snapshot): Item[] => schema.safeParse(parseJson(snapshot.parts[name] ?? "")).data?.items ?? [],
    write(snapshot: Snapshot, items: readonly Item[]): SetPart {
      if (newer.safeParse(parseJson(snapshot.parts[name] ?? "")).success) {
        throw new WorkbookError(`This workbook's ${name} were saved by a newer Crossfoot. Update it to change them.`);
      }
      return {
        kind: "set_part",
        name,
        text: items.length > 0 ? JSON.stringify({ version: VERSION, items }, null, 1) : null,
      };
    },
  };
}

/** Ids of findings. */
export const dismissedFindings = storedList(DISMISSED_PART, z.string());

/** Addresses of cells. */
export const pinnedOutputs = storedList(PINNED_PART, z.string());
