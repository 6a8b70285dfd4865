import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { lazy, Suspense, useState } from "react";
import { Composer } from "../composer/composer.tsx";
import type { Attachments } from "../composer/use-attachments.ts";
import { useAssistant, useStore, useStorePart } from "../context.ts";
import { Boundary } from "../parts/boundary.tsx";
import { Callout } from "../parts/callout.tsx";
import { Waiting } from "../parts/placard.tsx";
import { useSharedStyles } from "../styles.ts";
import { EmptyState } from "./empty-state.tsx";
import { PinnedChecklist } from "./pinned-checklist.tsx";
import { StatusLine } from "./status-line.tsx";

// The cards and the Markdown parser wait for the first message.
const Transcript = lazy(async () => ({ default: (await import("./transcript.tsx")).Transcript }));
const FirstRun = lazy(async () => ({ default: (await import("../settings/first-run.tsx")).FirstRun }));

const useStyles = makeStyles({
  root: { display: "flex", flexDirection: "column", height: "100%" },
  body: { position: "relative", flex: "1 1 0", minHeight: "80px", overflowY: "auto", scrollbarWidth: "thin" },
  foot: { width: "100%", padding: "4px 8px 8px", gap: tokens.spacingVerticalXS },
});

export function ChatView({ shown, attachments }: { shown: boolean; attachments: Attachments }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { chat, conversations, setup } = useAssistant();
  const conversation = useStore(conversations.currentId);
  const isEmpty = useStorePart(chat.entries, (entries) => entries.length === 0);
  const elsewhere = useStore(chat.elsewhere);
  const [sent, setSent] = useState(0);
  const hasModel = useStore(setup.model) !== undefined;

  const nothingYet = useStore(conversations.isOpening) ? <Waiting label="Reading the workbook" /> : <EmptyState />;

  if (isEmpty && !hasModel) {
    const waiting = attachments.list.map(({ name }) => `${name} is attached, and waits until a model is connected.`);
    const news = [...attachments.problems, ...waiting].join(" ");
    return (
      <Suspense>
        {news && (
          <div className={shared.page}>
            <Callout tone={attachments.problems.length > 0 ? "error" : "info"} role="status">
              {news}
            </Callout>
          </div>
        )}
        <FirstRun />
      </Suspense>
    );
  }
  return (
    <div className={styles.root}>
      <div className={styles.body}>
        <Boundary name="The conversation" source={conversation}>
          <Suspense>{isEmpty ? nothingYet : <Transcript key={conversation} shown={shown} sent={sent} />}</Suspense>
        </Boundary>
      </div>
      <div className={mergeClasses(shared.page, styles.foot)}>
        <Boundary name="The checklist" source={conversation}>
          <PinnedChecklist />
        </Boundary>
        {elsewhere ? (
          <Callout tone="info" role="status">
            Running in another pane. Answer its cards there, or press Stop to go on here.
          </Callout>
        ) : (
          <StatusLine />
        )}
        <Composer attachments={attachments} onSent={() => setSent(sent + 1)} />
      </div>
    </div>
  );
}
