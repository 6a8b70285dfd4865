import { useEffect, useState } from "react";
import type { Activity } from "../../agent/transcript.ts";
import { useAssistant, useStorePart } from "../context.ts";
import { Callout } from "../parts/callout.tsx";
import { Markdown } from "../prose/markdown.tsx";

function RetryCountdown({ retry }: { retry: NonNullable<Activity["retry"]> }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.ceil((retry.since + retry.waitMs - Math.max(now, retry.since)) / 1000);
  return (
    <Callout tone="warning">
      <div role="status">{retry.reason}</div>
      <div role="timer">
        Trying again {seconds > 0 ? `in ${seconds} s` : "now"} · retry {retry.attempt}
      </div>
    </Callout>
  );
}

/** What a thread's model has said so far. The only part of the pane that a streamed token redraws. */
export function LiveReply({ thread }: { thread: string }) {
  const activity = useStorePart(useAssistant().chat.activity, (all) => all[thread]);
  if (activity?.retry && !activity.draft) return <RetryCountdown retry={activity.retry} />;
  return activity?.doing === "answering" && activity.draft ? <Markdown text={activity.draft} /> : null;
}
