import { Button, makeStyles, mergeClasses } from "@fluentui/react-components";
import { lazy, Suspense, useEffect, useState } from "react";
import { useAssistant, useStore } from "./context.ts";
import { shownExport } from "./download.ts";
import { Callout } from "./parts/callout.tsx";
import { useSharedStyles } from "./styles.ts";

const ExportDialog = lazy(() => import("./export-dialog.tsx"));

const useStyles = makeStyles({ root: { padding: "4px", ":empty": { display: "none" } } });

/** States that hold whichever view is open. */
export function Banners({ problem, onDismissProblem }: { problem?: string; onDismissProblem: () => void }) {
  const { workbook, chat, storageProblem } = useAssistant();
  const approveAll = useStore(chat.approveAll);
  const exported = useStore(shownExport);
  const storage = useStore(storageProblem);
  const [dismissedStorage, setDismissedStorage] = useState<string>();
  const [editing, setEditing] = useState(false);
  const [waiting, setWaiting] = useState<"focus" | "slow">();
  useEffect(
    () =>
      workbook.subscribe((event) => {
        if (event.kind === "cell-editing") setEditing(event.editing);
        if (event.kind === "waiting") setWaiting(event.reason);
      }),
    [workbook],
  );

  const turnOff = (
    <Button size="small" onClick={() => chat.setApproveAll(false)}>
      Turn off
    </Button>
  );
  return (
    <div className={mergeClasses(useSharedStyles().tight, useStyles().root)}>
      {approveAll && (
        <Callout tone="warning" role="status" action={turnOff}>
          <b>Approve all is on</b>
        </Callout>
      )}
      {editing && (
        <Callout tone="warning" role="alert">
          <b>Finish editing the cell.</b> Press Enter or Esc in Excel, and Crossfoot will carry on.
        </Callout>
      )}
      {waiting === "focus" && (
        <Callout tone="warning" role="alert">
          <b>Click in this workbook.</b> Excel cannot make this change while another workbook has the focus.
        </Callout>
      )}
      {waiting === "slow" && (
        <Callout tone="warning" role="status">
          <b>Excel is slow to answer.</b> Close any dialog that is open there. Crossfoot waits until you press Stop.
        </Callout>
      )}
      {storage !== undefined && storage !== dismissedStorage && (
        <Callout tone="info" role="status" onDismiss={() => setDismissedStorage(storage)}>
          {storage}
        </Callout>
      )}
      <Suspense>{exported && <ExportDialog file={exported} onClose={() => shownExport.set(undefined)} />}</Suspense>
      {problem !== undefined && (
        <Callout tone="error" role="alert" onDismiss={onDismissProblem}>
          {problem}
        </Callout>
      )}
    </div>
  );
}
