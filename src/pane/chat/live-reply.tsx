import { useAssistant, useStorePart } from "../context.ts";
import { Markdown } from "../prose/markdown.tsx";
import { RetryCountdown } from "./countdown.tsx";

/** What a thread's model has said so far. The only part of the pane that a streamed token redraws. */
export function LiveReply({ thread }: { thread: string }) {
  const activity = useStorePart(useAssistant().chat.activity, (all) => all[thread]);
  if (activity?.retry && !activity.draft) return <RetryCountdown retry={activity.retry} />;
  return activity?.doing === "answering" && activity.draft ? <Markdown text={activity.draft} /> : null;
}
