import { lazy, Suspense } from "react";
import type { SendEntry } from "../../agent/entries.ts";
import { SEND_STATES } from "../../agent/send-wording.ts";
import { dotted } from "../../base/wording.ts";
import type { MarkKind } from "../parts/mark.tsx";
import { CardFrame } from "./card-frame.tsx";

const SendBody = lazy(async () => ({ default: (await import("./send-body.tsx")).SendBody }));

const MARKS: Readonly<Record<SendEntry["status"], MarkKind>> = {
  queued: "pending",
  waiting: "attention",
  sending: "working",
  sent: "success",
  changed: "warning",
  denied: "stopped",
  stopped: "stopped",
  failed: "error",
};

/** A call to a connector. */
export function SendCard({ entry }: { entry: SendEntry }) {
  const { id, status, recipient } = entry;
  return (
    <CardFrame
      entryId={id}
      mark={MARKS[status]}
      title={`Send to ${recipient.server}: ${recipient.tool}`}
      subtitle={dotted(SEND_STATES[status], recipient.address)}
      awaited={status === "waiting"}
    >
      <Suspense>
        <SendBody entry={entry} />
      </Suspense>
    </CardFrame>
  );
}
