import { ProgressBar } from "@fluentui/react-components";
import { useState } from "react";
import type { CardEntry } from "../../agent/entries.ts";
import type { Decision } from "../../assistant/assistant.ts";
import { useAssistant } from "../context.ts";
import { useSharedStyles } from "../styles.ts";
import { CardButton } from "./card-button.tsx";
import { ReplyField } from "./reply-field.tsx";

export function DecisionBar({ card }: { card: CardEntry }) {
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
        {card.warnings.length === 0 && (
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
