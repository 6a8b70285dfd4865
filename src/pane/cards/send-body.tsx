import { Button } from "@fluentui/react-components";
import { useState } from "react";
import type { SendEntry } from "../../agent/entries.ts";
import type { Consent } from "../../agent/permits.ts";
import { shownJson, TOOL_CHANGED } from "../../agent/send-wording.ts";
import { counted } from "../../base/wording.ts";
import { useAssistant, useStore } from "../context.ts";
import { Callout } from "../parts/callout.tsx";
import { Disclosure } from "../parts/disclosure.tsx";
import { ToolDescription } from "../parts/tool-description.tsx";
import { Verbatim } from "../parts/verbatim.tsx";
import { useSharedStyles } from "../styles.ts";
import { CardButton } from "./card-button.tsx";
import { ReplyField } from "./reply-field.tsx";

/** With its size, since the box scrolls, and the end of a long call is out of sight. */
function Arguments({ input, label }: Pick<SendEntry, "input"> & { label: string }) {
  const size = counted(JSON.stringify(input).length, "character");
  return <Verbatim label={`${label} (${size})`}>{shownJson(input)}</Verbatim>;
}

function Awaited({ entry: { id, recipient, input } }: { entry: SendEntry }) {
  const shared = useSharedStyles();
  const { permits } = useAssistant().chat;
  const [reason, setReason] = useState("");
  const decide = (consent: Consent) => permits.decide(id, consent);
  const deny = () => decide({ kind: "deny", reason });
  const { description, changedParameters } = recipient;
  return (
    <>
      <Disclosure summary="What the tool does" startsOpen={changedParameters !== undefined}>
        <ToolDescription description={description} parameters={changedParameters} />
      </Disclosure>
      <Arguments label="All that would be sent" input={input} />
      {changedParameters && <Callout tone="warning">{TOOL_CHANGED}</Callout>}
      <div className={shared.row}>
        <CardButton appearance="primary" onPress={() => decide({ kind: "send" })}>
          Send
        </CardButton>
        <CardButton onPress={deny}>Deny</CardButton>
        <span className={shared.grow} />
        <CardButton
          appearance="subtle"
          title="Send this, and this tool's later calls in this conversation without asking"
          onPress={() => decide({ kind: "allow" })}
        >
          Allow in this chat
        </CardButton>
      </div>
      <ReplyField label="Or deny with a reason" value={reason} onChange={setReason} onSubmit={deny} />
    </>
  );
}

export function SendBody({ entry }: { entry: SendEntry }) {
  const shared = useSharedStyles();
  const { permits } = useAssistant().chat;
  const { status, detail, attached = [], input, recipient } = entry;
  const isAllowed = useStore(permits.allowed).includes(recipient.toolId);
  if (status === "waiting") return <Awaited entry={entry} />;
  const revoke = (
    <Button size="small" onClick={() => permits.setAllowed(recipient.toolId, false)}>
      Ask each time
    </Button>
  );
  return (
    <>
      {detail && <Callout tone={status === "failed" ? "error" : "info"}>{detail}</Callout>}
      {attached.length > 0 && <p className={shared.muted}>Attached: {attached.join(", ")}</p>}
      <Disclosure summary="Details" beside={isAllowed && revoke}>
        <Arguments label="Arguments" input={input} />
      </Disclosure>
    </>
  );
}
