import { type BriefingEntry, entriesOf, type ReplyEntry } from "./entries.ts";
import { runLoop } from "./loop.ts";
import type { Agent, Run } from "./run.ts";

/** Briefs an agent and lets it work. A run that is resumed gets the answer that it has already paid for. */
export async function askOnce(
  run: Run,
  agent: Agent,
  briefing: Required<Pick<BriefingEntry, "key" | "text">> & Pick<BriefingEntry, "pictures">,
  turns: number,
): Promise<{ text: string; replies: ReplyEntry[] }> {
  const { transcript } = run;
  const since = () => {
    const thread = transcript.thread(agent.thread);
    const start = thread.findLastIndex((entry) => entry.kind === "briefing" && entry.key === briefing.key);
    const after = start < 0 ? [] : thread.slice(start + 1);
    const end = after.findIndex((entry) => entry.kind === "user" || (entry.kind === "briefing" && entry.key));
    const own = end < 0 ? after : after.slice(0, end);
    const replies = entriesOf(own, "reply").filter(({ partial, failed }) => !partial && !failed);
    const closing = replies.findLast(({ id }) => !entriesOf(own, "call").some(({ reply }) => reply === id));
    return { isOpen: start >= 0 && end < 0, replies, closing };
  };
  if (!since().closing) {
    if (!since().isOpen) transcript.add("briefing", briefing, agent.thread);
    await runLoop(run, agent, turns);
  }
  const { closing, replies } = since();
  return { text: closing?.text ?? "", replies };
}
