import { useEffect, useMemo } from "react";
import { useAssistant } from "../context.ts";
import { useStore } from "../use-store.ts";

/** The errors and warnings to mark on a map, with a word on any doubt about them. It scans whenever the map opens on none. */
export function useFaults(shown: boolean) {
  const { findings } = useAssistant();
  const scan = useStore(findings.scan);
  useEffect(() => {
    const now = findings.scan.get();
    if (shown && (now.state === "none" || (now.state === "done" && now.outdated))) findings.start();
  }, [shown, findings]);

  const all = scan.state === "done" ? scan.findings : undefined;
  const faults = useMemo(() => all?.filter(({ severity }) => severity !== "note") ?? [], [all]);
  if (scan.state === "done")
    return { faults, doubt: scan.outdated ? "The findings are from before the last change." : undefined };
  return {
    faults,
    doubt: scan.state === "scanning" ? "Scanning for findings" : "Findings are not marked, since no scan has finished.",
  };
}
