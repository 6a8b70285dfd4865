import { Button, Checkbox, makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { useState } from "react";
import { describeCost } from "../../agent/cost.ts";
import { reviewPage } from "../../assistant/review/page.ts";
import { isComplete, summaryOf } from "../../assistant/review/report.ts";
import type { ReviewResult } from "../../assistant/review/review.ts";
import { counted, dotted } from "../../base/wording.ts";
import { describeFinders, withoutProof } from "../../checks/review/describe.ts";
import type { ReviewFinding } from "../../checks/review/prover.ts";
import { Points } from "../cards/points.tsx";
import { usePane, useStore } from "../context.ts";
import { download } from "../download.ts";
import { Callout } from "../parts/callout.tsx";
import { Disclosure } from "../parts/disclosure.tsx";
import { LongList } from "../parts/long-list.tsx";
import { useSharedStyles } from "../styles.ts";
import { FindingRow } from "./finding-row.tsx";
import { ProofPanel } from "./proof-panel.tsx";

const FIRST_FINDINGS = 40;

const useStyles = makeStyles({
  // In view wherever in a long list a fix is ticked.
  actions: {
    position: "sticky",
    top: 0,
    zIndex: 1,
    margin: "-4px -12px",
    padding: "4px 12px",
    backgroundColor: tokens.colorNeutralBackground1,
  },
  choice: { margin: "-4px 0 -4px -8px" },
});

export function ReviewResultView({ report, outdated }: ReviewResult) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { assistant, show } = usePane();
  const running = useStore(assistant.chat.running);
  const [ticked, setTicked] = useState<readonly string[]>([]);
  const { findings, dismissed, coverage, joint } = report;
  const chosen = findings.filter(({ id }) => ticked.includes(id));
  const fixable = findings.filter(({ edits }) => edits).length;

  function fixChosen() {
    assistant.findings.review.fix(chosen);
    show("chat");
  }

  function exportPage() {
    const page = new Blob([reviewPage(report, outdated)], { type: "text/html" });
    download(`${report.workbook.replace(/\.xl\w+$/i, "")} review.html`, page);
  }

  function row(finding: ReviewFinding, isDismissed: boolean) {
    const { id, issue, proof, edits, cells, causedBy } = finding;
    const cause = causedBy && findings.find((other) => other.id === causedBy);
    const choice = edits && (
      <Checkbox
        className={styles.choice}
        label="Fix"
        aria-label={`Fix ${cells.join(", ")}`}
        checked={ticked.includes(id)}
        onChange={(_, { checked }) => setTicked(checked ? [...ticked, id] : ticked.filter((other) => other !== id))}
      />
    );
    return (
      <FindingRow key={id} finding={finding} words={issue} dismissed={isDismissed} fixer={choice}>
        {proof && <ProofPanel proof={proof} />}
        <p className={shared.muted}>
          {dotted(
            describeFinders(finding),
            cause && `The fix for ${cause.cells[0]} clears this`,
            !proof && withoutProof(finding),
          )}
        </p>
      </FindingRow>
    );
  }

  const list = (items: readonly ReviewFinding[], areDismissed: boolean) => (
    <LongList items={items} first={FIRST_FINDINGS}>
      {(finding) => row(finding, areDismissed)}
    </LongList>
  );
  return (
    <div className={shared.stack}>
      <Callout tone={isComplete(report) ? "info" : "warning"} role="status">
        {summaryOf(report)}
      </Callout>
      {outdated && <Callout tone="warning">The workbook has changed since. The figures are from before that.</Callout>}
      {joint?.proof.proved && (
        <div className={shared.tight}>
          <h3 className={shared.caption}>With the {joint.fixes} proved fixes together</h3>
          <ProofPanel proof={joint.proof} />
        </div>
      )}
      <div className={mergeClasses(shared.row, styles.actions)}>
        {fixable > 0 && (
          <Button
            size="small"
            appearance="primary"
            disabledFocusable={running || chosen.length === 0}
            onClick={fixChosen}
          >
            Fix {chosen.length} of {fixable}
          </Button>
        )}
        <Button size="small" onClick={exportPage}>
          Export page
        </Button>
      </div>
      {list(findings, false)}
      <Points title="Not read" mark="stopped" points={coverage.notScanned} />
      {dismissed.length > 0 && (
        <Disclosure summary={`Dismissed (${dismissed.length})`}>{list(dismissed, true)}</Disclosure>
      )}
      <p className={shared.muted}>
        {report.model}, {counted(report.cost.requests, "request")}: {describeCost(report.cost)}
      </p>
    </div>
  );
}
