import { Button, makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { HistoryRegular } from "@fluentui/react-icons";
import type { ConversationSummary } from "../../assistant/assistant.ts";
import { dotted } from "../../base/wording.ts";
import { usePane, useStore, useStorePart } from "../context.ts";
import { Callout } from "../parts/callout.tsx";
import { DeleteButton } from "../parts/confirm.tsx";
import { LongList } from "../parts/long-list.tsx";
import { Placard, Waiting } from "../parts/placard.tsx";
import { useSharedStyles } from "../styles.ts";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const useStyles = makeStyles({
  row: { padding: "2px 0" },
  open: {
    flexDirection: "column",
    alignItems: "stretch",
    padding: "5px 6px",
    marginLeft: "-6px",
    textAlign: "start",
    fontWeight: tokens.fontWeightRegular,
  },
});

function ConversationRow({ conversation: { id, title, updatedAt } }: { conversation: ConversationSummary }) {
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
    <li className={mergeClasses(shared.row, shared.ruled, styles.row)}>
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
        The conversation cannot be brought back. Its changes stay in the workbook, and can no longer be undone here.
      </DeleteButton>
    </li>
  );
}

export function ConversationsView() {
  const shared = useSharedStyles();
  const { assistant, show, report } = usePane();
  const list = useStore(assistant.conversations.list);
  const running = useStore(assistant.chat.running);
  const elsewhere = useStore(assistant.chat.elsewhere);
  if (useStore(assistant.conversations.isOpening)) return <Waiting label="Reading the workbook" />;
  if (list.length === 0) {
    return (
      <Placard icon={<HistoryRegular />} title="No conversations yet">
        <p>Conversations about this workbook are kept on this computer, and listed here.</p>
      </Placard>
    );
  }
  return (
    <div className={shared.page}>
      <div className={shared.row}>
        <h2 className={mergeClasses(shared.title, shared.grow)}>Conversations</h2>
        <Button size="small" onClick={() => assistant.conversations.startNew().then(() => show("chat"), report)}>
          New
        </Button>
      </div>
      {running && !elsewhere && <Callout tone="info">Leaving the open conversation stops its run.</Callout>}
      <LongList items={list} first={50}>
        {(conversation) => <ConversationRow key={conversation.id} conversation={conversation} />}
      </LongList>
    </div>
  );
}
