import { useEffect, useState } from "react";
import type { Area } from "../formula/address.ts";
import { useAssistant } from "./context.ts";

/** Follows the workbook's selection. Empty while it is unknown, or is a chart. */
export function useSelectedAreas(): readonly Area[] {
  const { workbook } = useAssistant();
  const [areas, setAreas] = useState<readonly Area[]>([]);
  useEffect(() => {
    const wanted = new AbortController();
    const unsubscribe = workbook.subscribe((event) => {
      if (event.kind !== "selected") return;
      wanted.abort();
      setAreas(event.areas);
    });
    workbook.selection(wanted.signal).then(
      (first) => wanted.signal.aborted || setAreas(first),
      () => undefined,
    );
    return () => {
      wanted.abort();
      unsubscribe();
    };
  }, [workbook]);
  return areas;
}
