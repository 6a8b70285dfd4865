import { Button, mergeClasses, ProgressBar } from "@fluentui/react-components";
import { ShieldTaskRegular } from "@fluentui/react-icons";
import { useEffect, useState } from "react";
import type { Scan } from "../../assistant/assistant.ts";
import { useAssistant, useStore } from "../context.ts";
import { Callout } from "../parts/callout.tsx";
import { Placard } from "../parts/placard.tsx";
import { Problem } from "../parts/problem.tsx";
import { useSharedStyles } from "../styles.ts";
import { FindingsReport } from "./findings-report.tsx";

export function FindingsView({ shown }: { shown: boolean }) {
  const shared = useSharedStyles();
  const { findings } = useAssistant();
  const scan = useStore(findings.scan);
  const scanning = scan.state === "scanning";
  // The last report stays in view during the next scan, so that the reader keeps their place in it.
  const [report, setReport] = useState<Extract<Scan, { state: "done" }>>();
  if (scan.state === "done" && scan !== report) setReport(scan);
  const isCurrent = scan.state === "done" && !scan.outdated;

  useEffect(() => {
    if (shown && findings.scan.get().state === "none") findings.start();
  }, [shown, findings]);

  return (
    <div className={shared.page}>
      <div className={shared.row}>
        <h2 className={mergeClasses(shared.title, shared.grow)}>Findings</h2>
        <Button size="small" onClick={() => (scanning ? findings.cancel() : findings.start())}>
          {scanning ? "Cancel" : report ? "Scan again" : "Scan"}
        </Button>
      </div>
      {scanning && (
        <div className={shared.stack}>
          <ProgressBar value={scan.progress > 0 ? scan.progress : undefined} aria-label="Scan" />
          <p className={shared.muted}>
            {scan.progress > 0 ? `Scanning: ${Math.round(scan.progress * 100)}%` : "Reading the workbook"}
          </p>
        </div>
      )}
      {scan.state === "failed" && <Problem text={scan.reason} />}
      {report && !scanning && !isCurrent && (
        <Callout tone="warning">The workbook may have changed since this scan.</Callout>
      )}
      {report && <FindingsReport report={report} scanning={scanning} />}
      {!report && scan.state === "none" && (
        <Placard icon={<ShieldTaskRegular />} title="Not scanned">
          <p>A scan looks for errors, typed numbers among formulas, short totals and the like. It changes nothing.</p>
        </Placard>
      )}
    </div>
  );
}
