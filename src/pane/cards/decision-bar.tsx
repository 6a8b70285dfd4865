import { useState } from "react";
import type { CardEntry } from "../../agent/entries.ts";
import { useAssistant } from "../context.ts";
import { useSharedStyles } from "../styles.ts";
import { CardButton } from "./card-button.tsx";
import { ReplyField } from "./reply-field.tsx";

export function DecisionBar({ card }: { card: CardEntry }) {
  const shared = useSharedStyles();
  const { chat } = useAssistant();
  const [reason, setReason] = useState("");
  const deny = () => chat.decide(card.id, { kind: "deny", ...(reason.trim() && { reason: reason.trim() }) });
  return (
    <>
      <div className={shared.row}>
        <CardButton appearance="primary" onPress={() => chat.decide(card.id, { kind: "approve" })}>
          Approve
        </CardButton>
        <CardButton onPress={deny}>Deny</CardButton>
        <span className={shared.grow} />
        {card.warnings.length === 0 && (
          <CardButton
            appearance="subtle"
            title="Approve this and the later changes in this conversation"
            onPress={() => chat.decide(card.id, { kind: "approve-all" })}
          >
            Approve all
          </CardButton>
        )}
      </div>
      <ReplyField label="Or deny with a reason" value={reason} onChange={setReason} onSubmit={deny} />
    </>
  );
}
