import { Button, mergeClasses } from "@fluentui/react-components";
import { HistoryRegular } from "@fluentui/react-icons";
import { usePane } from "../context.ts";
import { Callout } from "../parts/callout.tsx";
import { LongList } from "../parts/long-list.tsx";
import { Placard } from "../parts/placard.tsx";
import { useSharedStyles } from "../styles.ts";
import { useStore } from "../use-store.ts";
import { ConversationRow } from "./conversation-row.tsx";

export function ConversationsView() {
  const shared = useSharedStyles();
  const { assistant, show, report } = usePane();
  const list = useStore(assistant.conversations.list);
  const running = useStore(assistant.chat.running);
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
      {running && <Callout tone="info">Leaving the open conversation stops its run.</Callout>}
      <LongList items={list} first={50}>
        {(conversation) => <ConversationRow key={conversation.id} conversation={conversation} />}
      </LongList>
    </div>
  );
}
