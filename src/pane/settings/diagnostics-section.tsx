import { Button, ProgressBar } from "@fluentui/react-components";
import { useState } from "react";
import { counted } from "../../base/wording.ts";
import type { DiagnosticsReport } from "../../hosts/excel/diagnostics/run.ts";
import { useAssistant, useStore } from "../context.ts";
import { Callout } from "../parts/callout.tsx";
import { Confirm } from "../parts/confirm.tsx";
import { CopyButton } from "../parts/copy-button.tsx";
import { Problem } from "../parts/problem.tsx";
import { Verbatim } from "../parts/verbatim.tsx";
import { useSharedStyles } from "../styles.ts";
import { useAction } from "../use-action.ts";

export function DiagnosticsSection() {
  const shared = useSharedStyles();
  const running = useStore(useAssistant().chat.running);
  const [report, setReport] = useState<DiagnosticsReport>();
  const { run, busy, problem } = useAction();
  const count = (wanted: string) => report?.checks.filter(({ outcome }) => outcome === wanted).length ?? 0;

  async function diagnose() {
    setReport(undefined);
    const { runDiagnostics } = await import("../../hosts/excel/diagnostics/run.ts");
    setReport(await runDiagnostics());
  }

  const start = (
    <Button size="small" disabledFocusable={busy || running}>
      Run diagnostics
    </Button>
  );
  return (
    <>
      <p className={shared.muted}>
        Checks that this Excel behaves as Crossfoot expects. The report holds nothing from your workbook.
      </p>
      <div className={shared.row}>
        <Confirm trigger={start} question="Run diagnostics?" verb="Run" onConfirm={() => run(diagnose)}>
          Crossfoot will add a scratch sheet, test on it, and remove it. This clears Excel's own undo history.
        </Confirm>
      </div>
      {busy && !report && <ProgressBar aria-label="Diagnostics" />}
      <Problem text={problem} />
      {report && (
        <>
          <Callout tone={count("failed") > 0 ? "error" : "success"} role="status">
            {counted(count("passed"), "check")} passed, {count("failed")} failed
            {count("observed") > 0 && `, ${count("observed")} showed a difference`}.
          </Callout>
          <Verbatim label="Report">{report.text}</Verbatim>
          <CopyButton text={report.text}>Copy the report</CopyButton>
        </>
      )}
    </>
  );
}
