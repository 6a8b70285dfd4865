import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { ArrowDown16Regular } from "@fluentui/react-icons";
import { useEffect } from "react";
import { MAIN_THREAD } from "../../agent/entries.ts";
import { useAssistant, useStorePart } from "../context.ts";
import { elementIdOf, offerFocus } from "../focus.ts";
import { IconButton } from "../parts/icon-button.tsx";
import { Scrollable } from "../parts/scrollable.tsx";
import { useSharedStyles } from "../styles.ts";
import { History } from "./history.tsx";
import { LiveReply } from "./live-reply.tsx";
import { awaitedEntry } from "./status.ts";
import { useFollowing } from "./use-following.ts";

const useStyles = makeStyles({
  scroller: { position: "absolute", inset: 0, overflowX: "hidden" },
  content: { padding: 0, gap: 0 },
  live: { padding: "0 12px 8px", ":empty": { padding: 0 } },
  latest: { position: "absolute", right: "14px", bottom: "6px", boxShadow: tokens.shadow4 },
});

/** `sent` counts the user's messages. */
export function Transcript({ shown, sent }: { shown: boolean; sent: number }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { chat } = useAssistant();
  const { scrollerProps, content, isBehind, follow } = useFollowing();
  const latestRun = useStorePart(chat.entries, (entries) => entries.at(-1)?.run);
  const awaited = useStorePart(chat.entries, (entries) => awaitedEntry(entries)?.id);

  useEffect(() => {
    if (awaited && shown) offerFocus(document.getElementById(elementIdOf(awaited)));
  }, [awaited, shown]);

  // Whoever sends a message or starts a run wants to see what comes of it.
  useEffect(() => {
    if (sent > 0 || latestRun !== undefined) follow();
  }, [sent, latestRun, follow]);

  return (
    <>
      <Scrollable {...scrollerProps} className={styles.scroller} role="log" label="Conversation" aria-live="off">
        <div ref={content} className={mergeClasses(shared.page, styles.content)}>
          <History />
          <div className={styles.live}>
            <LiveReply thread={MAIN_THREAD} />
          </div>
        </div>
      </Scrollable>
      {isBehind && (
        <IconButton
          label="Jump to the latest"
          appearance="secondary"
          className={styles.latest}
          shape="circular"
          icon={<ArrowDown16Regular />}
          onClick={follow}
        />
      )}
    </>
  );
}
