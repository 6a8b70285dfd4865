import { Button, makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import type { ConversationSummary } from "../../assistant/assistant.ts";
import { usePane } from "../context.ts";
import { DeleteButton } from "../parts/delete-button.tsx";
import { useSharedStyles } from "../styles.ts";
import { useStorePart } from "../use-store.ts";
import { dotted } from "../wording.ts";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const useStyles = makeStyles({
  root: { padding: "2px 0" },
  open: {
    flexDirection: "column",
    alignItems: "stretch",
    padding: "5px 6px",
    marginLeft: "-6px",
    textAlign: "start",
    fontWeight: tokens.fontWeightRegular,
  },
});

export function ConversationRow({ conversation: { id, title, updatedAt } }: { conversation: ConversationSummary }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { assistant, show, report } = usePane();
  const { conversations } = assistant;
  const isOpen = useStorePart(conversations.currentId, (current) => current === id);

  async function resume() {
    if (!isOpen) await conversations.open(id);
    show("chat");
  }

  return (
    <li className={mergeClasses(shared.row, shared.ruled, styles.root)}>
      <Button
        className={mergeClasses(shared.grow, styles.open)}
        appearance="subtle"
        aria-current={isOpen}
        title={title}
        onClick={() => resume().catch(report)}
      >
        <span className={mergeClasses(shared.oneLine, isOpen && shared.strong)}>{title || "Attachments"}</span>
        <span className={shared.muted}>{dotted(isOpen && "Open now", WHEN.format(updatedAt))}</span>
      </Button>
      <DeleteButton name={title} onDelete={() => conversations.delete(id).catch(report)}>
        The conversation cannot be brought back. The changes that it made stay in the workbook.
      </DeleteButton>
    </li>
  );
}
