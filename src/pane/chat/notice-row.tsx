import { Button } from "@fluentui/react-components";
import type { Entry, NoticeEntry } from "../../agent/entries.ts";
import { usePane, useStore, useStorePart } from "../context.ts";
import { Callout } from "../parts/callout.tsx";
import { Markdown } from "../prose/markdown.tsx";
import { useSharedStyles } from "../styles.ts";

const RESUME_NAMES = { retry: "Retry", continue: "Continue" } as const;

/** The notice whose offer still stands: nothing has been asked or answered since. */
function standingNotice(entries: readonly Entry[]): Entry | undefined {
  return entries.findLast((entry) =>
    entry.kind === "notice" ? entry.resume || entry.failure : entry.kind === "user" || entry.kind === "reply",
  );
}

export function NoticeRow({ entry }: { entry: NoticeEntry }) {
  const shared = useSharedStyles();
  const { assistant, show } = usePane();
  const { chat } = assistant;
  const running = useStore(chat.running);
  const stands = useStorePart(chat.entries, (entries) => standingNotice(entries) === entry) && !running;
  return (
    <Callout tone={entry.tone}>
      <div className={shared.stack}>
        <Markdown text={entry.text} />
        {stands && (
          <div className={shared.row}>
            {entry.resume && (
              <Button size="small" appearance="primary" onClick={() => chat.resume()}>
                {RESUME_NAMES[entry.resume]}
              </Button>
            )}
            {entry.failure && (
              <Button size="small" onClick={() => show("settings")}>
                Open settings
              </Button>
            )}
          </div>
        )}
      </div>
    </Callout>
  );
}
