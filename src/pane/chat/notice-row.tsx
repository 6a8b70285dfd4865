import { Button } from "@fluentui/react-components";
import { type NoticeEntry, standingNotice } from "../../agent/entries.ts";
import { usePane, useStore, useStorePart } from "../context.ts";
import { Callout } from "../parts/callout.tsx";
import { Markdown } from "../prose/markdown.tsx";
import { CapOffer } from "../settings/stated-facts.tsx";
import { useSharedStyles } from "../styles.ts";

const RESUME_NAMES = { retry: "Retry", continue: "Continue" } as const;

export function NoticeRow({ entry }: { entry: NoticeEntry }) {
  const shared = useSharedStyles();
  const { assistant, show } = usePane();
  const { chat } = assistant;
  const running = useStore(chat.running);
  const stands = useStorePart(chat.entries, (entries) => standingNotice(entries) === entry) && !running;
  // An interruption that has been got past no longer calls for anything.
  const tone = entry.resume && !stands ? "info" : entry.tone;
  return (
    <Callout tone={tone}>
      <div className={shared.stack}>
        <Markdown text={entry.text} />
        {stands && entry.unpriced && <CapOffer model={entry.unpriced} />}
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
