import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { Dismiss16Regular, Edit16Regular } from "@fluentui/react-icons";
import type { Draft, Queued } from "../../assistant/assistant.ts";
import { dotted } from "../../base/wording.ts";
import { useAssistant, useStore } from "../context.ts";
import { IconButton } from "../parts/icon-button.tsx";
import { useSharedStyles } from "../styles.ts";

const useStyles = makeStyles({
  item: {
    flexWrap: "nowrap",
    gap: tokens.spacingHorizontalXXS,
    paddingLeft: tokens.spacingHorizontalS,
    border: `1px dashed ${tokens.colorNeutralStroke1}`,
    borderRadius: tokens.borderRadiusLarge,
  },
});

/** Messages typed in mid-run, until they join it. */
export function Queue({ onTakeBack }: { onTakeBack: (draft: Draft) => void }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { chat } = useAssistant();
  const queued = useStore(chat.queued);
  const running = useStore(chat.running);
  if (queued.length === 0) return null;

  function edit(draft: Queued) {
    chat.unqueue(draft);
    onTakeBack(draft);
  }

  return (
    <ul className={mergeClasses(shared.list, shared.tight)} aria-label="Queued messages">
      {queued.map((draft) => (
        <li key={draft.id} className={mergeClasses(shared.row, shared.small, styles.item)}>
          <span className={mergeClasses(shared.grow, shared.oneLine)} title={draft.text}>
            <span className={shared.muted}>{running && !draft.held ? "Queued:" : "Not sent:"}</span>{" "}
            {dotted(draft.text, ...(draft.attachments ?? []).map(({ name }) => name))}
          </span>
          <IconButton label="Edit this message" icon={<Edit16Regular />} onClick={() => edit(draft)} />
          <IconButton label="Discard this message" icon={<Dismiss16Regular />} onClick={() => chat.unqueue(draft)} />
        </li>
      ))}
    </ul>
  );
}
