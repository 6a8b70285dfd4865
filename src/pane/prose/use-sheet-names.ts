import { createContext, useEffect, useState } from "react";
import { referenceFinder } from "../../formula/prose-references.ts";
import type { WorkbookReader } from "../../workbook/workbook.ts";

export const ReferenceFinderContext = createContext(referenceFinder([]));

/** A burst of structural changes costs one read. */
const SETTLE_MS = 500;

/** Follows the workbook's sheets. The list is the same object for as long as their names are the same. */
export function useSheetNames(workbook: WorkbookReader): readonly string[] {
  const [names, setNames] = useState<readonly string[]>([]);
  useEffect(() => {
    const wanted = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function refresh() {
      // Without the names, only references to unquoted sheets with spaces are missed.
      const snapshot = await workbook.read({ signal: wanted.signal }).catch(() => undefined);
      const read = snapshot?.sheets.map(({ name }) => name);
      if (read) setNames((known) => (known.join("/") === read.join("/") ? known : read));
    }
    const unsubscribe = workbook.subscribe((event) => {
      if (event.kind !== "changed" || event.areas) return;
      clearTimeout(timer);
      timer = setTimeout(refresh, SETTLE_MS);
    });
    refresh();
    return () => {
      unsubscribe();
      clearTimeout(timer);
      wanted.abort();
    };
  }, [workbook]);
  return names;
}
