import { announcementOf } from "./chat/status.ts";
import { useAssistant } from "./context.ts";
import { useSharedStyles } from "./styles.ts";
import { useStore, useStorePart } from "./use-store.ts";

/** Tells a screen reader of each stage of a run and of its outcome, but not of every token or tool call. */
export function Announcer() {
  const { chat } = useAssistant();
  const running = useStore(chat.running);
  const text = useStorePart(chat.entries, (entries) => announcementOf(entries, running));
  return (
    <div className={useSharedStyles().spoken} aria-live="polite" aria-atomic>
      {text}
    </div>
  );
}
