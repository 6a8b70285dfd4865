import { Button, mergeClasses, ProgressBar, Tab, TabList } from "@fluentui/react-components";
import { ShieldTaskRegular } from "@fluentui/react-icons";
import { useEffect, useState } from "react";
import type { Scan } from "../../assistant/assistant.ts";
import { usePane, useStore, useStorePart } from "../context.ts";
import { Callout } from "../parts/callout.tsx";
import { Placard } from "../parts/placard.tsx";
import { Problem } from "../parts/problem.tsx";
import { useSharedStyles } from "../styles.ts";
import { FindingsReport } from "./findings-report.tsx";
import { ReviewProgress } from "./review-progress.tsx";
import { ReviewResultView } from "./review-result.tsx";

export function FindingsView({ shown }: { shown: boolean }) {
  const shared = useSharedStyles();
  const { assistant, show } = usePane();
  const { findings, setup } = assistant;
  const { review } = findings;
  const hasModel = useStorePart(setup.model, (model) => model !== undefined);
  const isReviewing = useStorePart(review.progress, ({ stage }) => stage !== "idle" && stage !== "failed");
  const result = useStore(review.result);
  // By the time of the review that was turned from, so that the next one comes to the front.
  const [leftAt, setLeftAt] = useState<number>();
  const reviewed = result && result.report.at !== leftAt ? result : undefined;
  const scan = useStore(findings.scan);
  const scanning = scan.state === "scanning";
  // The last report stays in view during the next scan, so that the reader keeps their place in it.
  const [report, setReport] = useState<Extract<Scan, { state: "done" }>>();
  if (scan.state === "done" && scan !== report) setReport(scan);

  useEffect(() => {
    if (shown && findings.scan.get().state === "none") findings.start();
  }, [shown, findings]);

  function startScan() {
    setLeftAt(result?.report.at);
    findings.start();
  }

  return (
    <div className={shared.page}>
      <div className={shared.row}>
        <h2 className={mergeClasses(shared.title, shared.grow)}>Findings</h2>
        <Button size="small" onClick={() => (scanning ? findings.cancel() : startScan())}>
          {scanning ? "Cancel" : report ? "Scan again" : "Scan"}
        </Button>
        <Button
          size="small"
          className={shared.compact}
          disabledFocusable={isReviewing}
          title={
            hasModel ? "Have a model read the workbook. You see an estimate first" : "Needs a model: opens Settings"
          }
          onClick={() => (hasModel ? review.prepare() : show("settings"))}
        >
          Review
        </Button>
      </div>
      <ReviewProgress />
      {result && (
        <TabList
          size="small"
          aria-label="Source of findings"
          selectedValue={reviewed ? "review" : "scan"}
          onTabSelect={(_, { value }) => setLeftAt(value === "scan" ? result.report.at : undefined)}
        >
          <Tab value="review">Last review</Tab>
          <Tab value="scan">Rules only</Tab>
        </TabList>
      )}
      {reviewed ? (
        <ReviewResultView key={reviewed.report.at} {...reviewed} />
      ) : (
        <ScanResult scan={scan} report={report} />
      )}
    </div>
  );
}

function ScanResult({ scan, report }: { scan: Scan; report?: Extract<Scan, { state: "done" }> }) {
  const shared = useSharedStyles();
  const scanning = scan.state === "scanning";
  const isCurrent = scan.state === "done" && !scan.outdated;
  return (
    <>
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
    </>
  );
}
