import type { Change } from "../../agent/change.ts";
import type { CardEntry, CardStatus } from "../../agent/entries.ts";
import { useAssistant } from "../context.ts";
import { Callout } from "../parts/callout.tsx";
import { Disclosure } from "../parts/disclosure.tsx";
import type { MarkKind } from "../parts/mark.tsx";
import type { Tone } from "../parts/tone.ts";
import { Linked } from "../prose/linked.tsx";
import { useStorePart } from "../use-store.ts";
import { dotted } from "../wording.ts";
import { CardFrame } from "./card-frame.tsx";
import { DecisionBar } from "./decision-bar.tsx";
import { PreviewBody } from "./preview-body.tsx";
import { UndoBar } from "./undo-bar.tsx";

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
