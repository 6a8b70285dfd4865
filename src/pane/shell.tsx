import { makeStyles, tokens } from "@fluentui/react-components";
import { lazy, Suspense, useCallback, useMemo, useState } from "react";
import type { Assistant } from "../assistant/assistant.ts";
import { messageOf } from "../base/wording.ts";
import { referenceFinder } from "../formula/prose-references.ts";
import { Banners } from "./banners.tsx";
import { ChatView } from "./chat/chat-view.tsx";
import { announcementOf } from "./chat/status.ts";
import { useAttachments, useFileDrop } from "./composer/use-attachments.ts";
import { PaneContext, type PaneServices, useAssistant, useStore, useStorePart, type View } from "./context.ts";
import { Header } from "./header.tsx";
import { Panel } from "./panel.tsx";
import { Boundary } from "./parts/boundary.tsx";
import { ReferenceFinderContext, useSheetNames } from "./prose/use-sheet-names.ts";
import { useSharedStyles } from "./styles.ts";

const FindingsView = lazy(async () => ({ default: (await import("./findings/findings-view.tsx")).FindingsView }));
const MapView = lazy(async () => ({ default: (await import("./map/map-view.tsx")).MapView }));
const CompareView = lazy(async () => ({ default: (await import("./compare/compare-view.tsx")).CompareView }));
const SettingsView = lazy(async () => ({ default: (await import("./settings/settings-view.tsx")).SettingsView }));
const ConversationsView = lazy(async () => ({
  default: (await import("./conversations/conversations-view.tsx")).ConversationsView,
}));
const SourcePanel = lazy(async () => ({ default: (await import("./source/source-panel.tsx")).SourcePanel }));

const useStyles = makeStyles({
  root: {
    position: "relative",
    display: "flex",
    flexDirection: "column",
    height: "100%",
    overflow: "clip",
    overflowWrap: "anywhere",
    backgroundColor: tokens.colorNeutralBackground1,
    scrollbarWidth: "thin",
  },
  dropZone: {
    position: "absolute",
    inset: "4px",
    display: "grid",
    placeItems: "center",
    border: `2px dashed ${tokens.colorBrandStroke1}`,
    borderRadius: tokens.borderRadiusXLarge,
    backgroundColor: tokens.colorBrandBackground2,
    fontWeight: tokens.fontWeightSemibold,
    pointerEvents: "none",
  },
  panels: { position: "relative", flex: "1 1 0" },
});

/** Tells a screen reader of each stage of a run and of its outcome, but not of every token or tool call. */
function Announcer() {
  const { chat } = useAssistant();
  const running = useStore(chat.running);
  const text = useStorePart(chat.entries, (entries) => announcementOf(entries, running));
  return (
    <div className={useSharedStyles().spoken} aria-live="polite" aria-atomic>
      {text}
    </div>
  );
}

export function Shell({ assistant }: { assistant: Assistant }) {
  const styles = useStyles();
  const [view, show] = useState<View>("chat");
  const [problem, setProblem] = useState<string>();
  const report = useCallback((error: unknown) => setProblem(messageOf(error)), []);
  const services = useMemo<PaneServices>(() => ({ assistant, show, report }), [assistant, report]);
  const attachments = useAttachments(assistant);
  const drop = useFileDrop((files) => {
    show("chat");
    attachments.add(files);
  });
  const hasSources = useStore(assistant.notes.hasSources);
  const sheets = useSheetNames(assistant.workbook);
  const findReferences = useMemo(() => referenceFinder(sheets), [sheets]);

  return (
    <PaneContext value={services}>
      <ReferenceFinderContext value={findReferences}>
        <section className={styles.root} aria-label="Crossfoot" data-pane {...drop.handlers}>
          <Header view={view} />
          <Banners problem={problem} onDismissProblem={() => setProblem(undefined)} />
          <Boundary name="The source">
            <Suspense>{hasSources && view !== "conversations" && view !== "settings" && <SourcePanel />}</Suspense>
          </Boundary>
          <div className={styles.panels}>
            <Panel name="Chat" shown={view === "chat"}>
              <ChatView shown={view === "chat"} attachments={attachments} />
            </Panel>
            <Panel name="Findings" shown={view === "findings"}>
              <FindingsView shown={view === "findings"} />
            </Panel>
            <Panel name="Map" shown={view === "map"}>
              <MapView shown={view === "map"} />
            </Panel>
            <Panel name="Compare" shown={view === "compare"}>
              <CompareView />
            </Panel>
            <Panel name="Conversations" shown={view === "conversations"}>
              <ConversationsView />
            </Panel>
            <Panel name="Settings" shown={view === "settings"}>
              <SettingsView />
            </Panel>
          </div>
          {drop.isOver && <div className={styles.dropZone}>Drop to attach</div>}
          <Announcer />
        </section>
      </ReferenceFinderContext>
    </PaneContext>
  );
}
