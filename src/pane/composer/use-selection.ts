import { useEffect, useState } from "react";
import { type Area, formatArea } from "../../formula/address.ts";
import type { WorkbookReader } from "../../workbook/workbook.ts";

/** The address that goes with the next message. Once removed, it stays off until the user selects something else. */
export function useSelection(workbook: WorkbookReader) {
  const [current, setCurrent] = useState("");
  const [removed, setRemoved] = useState<string>();

  useEffect(() => {
    const wanted = new AbortController();
    const show = (areas: readonly Area[]) => setCurrent(areas.map(formatArea).join(", "));
    const unsubscribe = workbook.subscribe((event) => {
      if (event.kind !== "selected") return;
      wanted.abort();
      show(event.areas);
    });
    // With a chart selected there is no range, and so no chip.
    workbook.selection(wanted.signal).then(
      (areas) => wanted.signal.aborted || show(areas),
      () => undefined,
    );
    return () => {
      wanted.abort();
      unsubscribe();
    };
  }, [workbook]);

  if (removed !== undefined && removed !== current) setRemoved(undefined);
  return { address: current === "" || current === removed ? undefined : current, remove: () => setRemoved(current) };
}
