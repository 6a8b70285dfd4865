import { makeStyles, mergeClasses, Tab, TabList, tokens } from "@fluentui/react-components";
import { BranchCompare20Regular, ChatAdd20Regular, History20Regular, Settings20Regular } from "@fluentui/react-icons";
import { awaitedEntry } from "./chat/status.ts";
import { usePane, useStore, useStorePart, type View } from "./context.ts";
import { IconButton } from "./parts/icon-button.tsx";
import { Mark } from "./parts/mark.tsx";

const useStyles = makeStyles({
  root: {
    display: "flex",
    alignItems: "center",
    padding: "2px 8px 0 4px",
    borderBottom: `1px solid ${tokens.colorNeutralStroke2}`,
  },
  // Office lays its own menu button over this corner.
  inExcel: { paddingRight: "32px" },
  // Six tabs, and a mark on the first, have to fit in 320 pixels.
  tabs: { flexGrow: 1, "& > [role=tab]": { paddingInline: "3px" } },
  pushed: { marginLeft: "auto" },
});

export function Header({ view }: { view: View }) {
  const styles = useStyles();
  const { assistant, show, report } = usePane();
  const { chat, conversations } = assistant;
  const running = useStore(chat.running);
  const elsewhere = useStore(chat.elsewhere);
  const isEmpty = useStorePart(chat.entries, (entries) => entries.length === 0);
  const isAwaited = useStorePart(chat.entries, (entries) => awaitedEntry(entries) !== undefined);
  const working = running ? <Mark kind="working" label="Working:" /> : undefined;
  const chatState = isAwaited ? <Mark kind="attention" label="Waiting for you:" /> : working;
  const tab = (value: View) => ({ value, onClick: () => show(value) });

  return (
    <div className={mergeClasses(styles.root, assistant.workbook.host === "excel" && styles.inExcel)}>
      <TabList className={styles.tabs} size="small" selectedValue={view} aria-label="Views">
        <Tab {...tab("chat")} icon={view === "chat" ? undefined : chatState && { children: chatState }}>
          Chat
        </Tab>
        <Tab {...tab("findings")}>Findings</Tab>
        <Tab {...tab("map")}>Map</Tab>
        <Tab
          {...tab("compare")}
          className={styles.pushed}
          icon={<BranchCompare20Regular />}
          aria-label="Compare"
          title="Compare versions"
        />
        <Tab {...tab("conversations")} icon={<History20Regular />} aria-label="Conversations" title="Conversations" />
        <Tab {...tab("settings")} icon={<Settings20Regular />} aria-label="Settings" title="Settings" />
      </TabList>
      <IconButton
        label="New conversation"
        icon={<ChatAdd20Regular />}
        disabledFocusable={running && !elsewhere}
        onClick={() => (isEmpty ? show("chat") : conversations.startNew().then(() => show("chat"), report))}
      />
    </div>
  );
}
