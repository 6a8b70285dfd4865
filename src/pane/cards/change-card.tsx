import { makeStyles, ProgressBar } from "@fluentui/react-components";
import { useState } from "react";
import type { Change } from "../../agent/change.ts";
import type { CardEntry, CardStatus } from "../../agent/entries.ts";
import type { Decision } from "../../assistant/assistant.ts";
import { dotted } from "../../base/wording.ts";
import { useAssistant, useStorePart } from "../context.ts";
import { Callout } from "../parts/callout.tsx";
import { Disclosure } from "../parts/disclosure.tsx";
import type { MarkKind } from "../parts/mark.tsx";
import { Problem } from "../parts/problem.tsx";
import type { Tone } from "../parts/tone.ts";
import { Linked } from "../prose/cell-link.tsx";
import { useSharedStyles } from "../styles.ts";
import { useAction } from "../use-action.ts";
import { CardButton } from "./card-button.tsx";
import { CardFrame } from "./card-frame.tsx";
import { PreviewBody } from "./preview-body.tsx";
import { ReplyField } from "./reply-field.tsx";

const STATES: Readonly<Record<CardStatus | Change["state"], { mark: MarkKind; name: string; detailTone: Tone }>> = {
  queued: { mark: "pending", name: "Queued", detailTone: "info" },
  waiting: { mark: "attention", name: "Needs your approval", detailTone: "info" },
  applying: { mark: "working", name: "Applying", detailTone: "info" },
  applied: { mark: "success", name: "Applied", detailTone: "warning" },
  undone: { mark: "undone", name: "Undone", detailTone: "info" },
  lost: { mark: "warning", name: "No longer in the workbook", detailTone: "info" },
  denied: { mark: "stopped", name: "Denied", detailTone: "info" },
  stale: { mark: "warning", name: "Stale, not applied", detailTone: "warning" },
  stopped: { mark: "stopped", name: "Stopped, not applied", detailTone: "info" },
  failed: { mark: "error", name: "Failed", detailTone: "error" },
};

const useStyles = makeStyles({ problem: { flexBasis: "100%" } });

function DecisionBar({ card }: { card: CardEntry }) {
  const shared = useSharedStyles();
  const { chat } = useAssistant();
  const [reason, setReason] = useState("");
  // Excel can keep a decision waiting, as it does while a cell is being edited.
  const [isDecided, setDecided] = useState(false);

  function decide(decision: Decision) {
    setDecided(true);
    chat.decide(card.id, decision);
  }

  if (isDecided) return <ProgressBar aria-label="Passing on your decision" />;
  const deny = () => decide({ kind: "deny", ...(reason.trim() && { reason: reason.trim() }) });
  return (
    <>
      <div className={shared.row}>
        <CardButton appearance="primary" onPress={() => decide({ kind: "approve" })}>
          Approve
        </CardButton>
        <CardButton onPress={deny}>Deny</CardButton>
        <span className={shared.grow} />
        {card.warnings.length === 0 && !card.cautions?.length && (
          <CardButton
            appearance="subtle"
            title="Approve this and the later changes in this conversation"
            onPress={() => decide({ kind: "approve-all" })}
          >
            Approve all
          </CardButton>
        )}
      </div>
      <ReplyField label="Or deny with a reason" value={reason} onChange={setReason} onSubmit={deny} />
    </>
  );
}

function UndoBar({ change }: { change: Change }) {
  const styles = useStyles();
  const { changes } = useAssistant();
  const { run, busy, problem } = useAction();
  // The whole run is offered once, on its newest change that still stands.
  const runSize = useStorePart(changes.journal, (journal) => {
    const applied = journal.filter(({ run, state }) => run === change.run && state === "applied");
    return applied.at(-1)?.id === change.id ? applied.length : 0;
  });
  const button = (name: string, action: () => Promise<void>) => (
    <CardButton disabled={busy} onPress={() => run(action)}>
      {name}
    </CardButton>
  );
  return (
    <>
      {runSize > 1 && button(`Undo run (${runSize})`, () => changes.undoRun(change.run))}
      {change.state === "applied" && button("Undo", () => changes.undo(change.id))}
      {change.state !== "applied" && button("Redo", () => changes.redo(change.id))}
      {problem && (
        <div className={styles.problem}>
          <Problem text={problem} />
        </div>
      )}
    </>
  );
}

/** An approval card, and the change card that it becomes. */
export function ChangeCard({ entry }: { entry: CardEntry }) {
  const change = useStorePart(useAssistant().changes.journal, (journal) =>
    journal.find(({ id }) => id === entry.change),
  );
  const { mark, name, detailTone } = STATES[change?.state ?? entry.status];
  const awaited = entry.status === "waiting";
  const subtitle = dotted(name, entry.approval?.by === "approve-all" && "Approve all", `from ${entry.proposer}`);
  return (
    <CardFrame
      entryId={entry.id}
      mark={mark}
      title={<Linked text={entry.preview.title} />}
      subtitle={subtitle}
      awaited={awaited}
    >
      {entry.detail && (
        <Callout tone={detailTone}>
          <Linked text={entry.detail} />
        </Callout>
      )}
      {awaited ? (
        <>
          <PreviewBody card={entry} />
          <DecisionBar card={entry} />
        </>
      ) : (
        <Disclosure summary="Details" beside={change && <UndoBar change={change} />}>
          <PreviewBody card={entry} />
        </Disclosure>
      )}
    </CardFrame>
  );
}
