import { createContext, useEffect, useState } from "react";
import { referenceFinder } from "../../formula/prose-references.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { WorkbookReader } from "../../workbook/workbook.ts";
import { watchWorkbook } from "../watch-workbook.ts";

export const ReferenceFinderContext = createContext(referenceFinder([]));

/** Follows the workbook's sheets. The list is the same object for as long as their names are the same. */
export function useSheetNames(workbook: WorkbookReader): readonly string[] {
  const [names, setNames] = useState<readonly string[]>([]);
  useEffect(() => {
    function onRead({ sheets }: Snapshot) {
      const read = sheets.map(({ name }) => name);
      setNames((known) => (known.join("/") === read.join("/") ? known : read));
    }
    // A failed read is not reported: without the names, only references to unquoted sheets with spaces are missed.
    return watchWorkbook(workbook, { matters: ({ areas }) => areas === undefined, onRead });
  }, [workbook]);
  return names;
}
