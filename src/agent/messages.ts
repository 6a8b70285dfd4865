import { groupBy, splitWhere } from "../base/lists.ts";
import { formatArea } from "../formula/address.ts";
import type { Content, Image, Message } from "../model/model.ts";
import type { Picture } from "../workbook/workbook.ts";
import type { Attachment } from "./attachment.ts";
import { type BriefingEntry, type CallEntry, type Entry, entriesOf, type UserEntry } from "./entries.ts";

export const INTERRUPTED_CALL = "Stopped before it finished. Check the workbook before assuming anything about it.";

export function picturesOf(entry: Entry): readonly Picture[] {
  if (entry.kind === "briefing") return entry.pictures ?? [];
  return entry.kind === "call" ? (entry.outcome?.pictures ?? []) : [];
}

/** A briefing or a result as the model gets it. */
export const textSentOf = (entry: BriefingEntry | CallEntry): string =>
  entry.shortened ?? (entry.kind === "briefing" ? entry.text : (entry.outcome?.text ?? INTERRUPTED_CALL));

/** The index of the last reply that the model gave. All after it is news to the model. */
export const lastAnswered = (entries: readonly Entry[]): number =>
  entries.findLastIndex((entry) => entry.kind === "reply" && !entry.failed && !entry.partial);

function illustrated(entry: BriefingEntry | CallEntry, lastReply: string | undefined): Content {
  const [text, pictures] = [textSentOf(entry), picturesOf(entry)];
  if (pictures.length === 0) return { text };
  if (!entry.detached) return { text, images: pictures.map(({ png }) => ({ mediaType: "image/png", base64: png })) };
  return {
    text: `${text}\n[No longer attached: screenshot of ${pictures.map(({ area }) => formatArea(area)).join(", ")}]`,
    ...(lastReply !== undefined && entry.attachedUntil === lastReply && { edited: true }),
  };
}

/** How each kind of attachment reaches the model. */
function partOf(attachment: Attachment): string | Image {
  switch (attachment.kind) {
    case "image":
      return attachment.image;
    case "table":
    case "document":
      return `[Attached: ${attachment.description}]`;
  }
}

function userMessage({
  text,
  selection,
  attachments = [],
}: Pick<UserEntry, "text" | "selection" | "attachments">): Message {
  const parts = attachments.map(partOf);
  const [notes, images] = [
    parts.filter((part) => typeof part === "string"),
    parts.filter((part) => typeof part !== "string"),
  ];
  return {
    role: "user",
    text: [...(selection ? [`[Selected: ${selection}]`] : []), ...notes, text].join("\n"),
    ...(images.length > 0 && { images }),
  };
}

/** Some chat templates reject two user messages in a row. */
function joinUserMessages(messages: readonly Message[]): Message[] {
  const joined: Message[] = [];
  for (const message of messages) {
    const previous = joined.at(-1);
    if (message.role !== "user" || previous?.role !== "user") joined.push(message);
    else {
      const images = [...(previous.images ?? []), ...(message.images ?? [])];
      joined[joined.length - 1] = {
        role: "user",
        text: `${previous.text}\n\n${message.text}`,
        ...((previous.edited || message.edited) && { edited: true }),
        ...(images.length > 0 && { images }),
      };
    }
  }
  return joined;
}

/** The entries that the model still gets whole, and the text that stands for the rest. */
export function sinceCompaction(thread: readonly Entry[]): { summary?: string; entries: readonly Entry[] } {
  const compaction = entriesOf(thread, "compaction").at(-1);
  if (!compaction) return { entries: thread };
  const start = thread.findIndex(({ id }) => id === (compaction.keepFrom ?? compaction.id));
  return { summary: compaction.text, entries: thread.slice(start) };
}

/** The user's words go after the notes that were made for the same turn, so that they are the last thing read. */
function notesFirst(entries: readonly Entry[]): Entry[] {
  const turns = splitWhere(
    entries,
    (before, next) => before.kind === "reply" || next.kind === "reply" || before.run !== next.run,
  );
  const isNote = (entry: Entry) => entry.kind === "briefing" && entry.topic !== undefined;
  return turns.flatMap((turn) => [...turn.filter(isNote), ...turn.filter((entry) => !isNote(entry))]);
}

export function toMessages(entries: readonly Entry[]): Message[] {
  const lastReply = entries[lastAnswered(entries)]?.id;
  const calls = groupBy(entriesOf(entries, "call"), ({ reply }) => reply);
  const result = (entry: CallEntry): Message => ({
    role: "tool",
    callId: entry.call.id,
    ...illustrated(entry, lastReply),
  });
  const messagesFor = (entry: Entry): Message[] => {
    switch (entry.kind) {
      case "briefing":
        if (entry.attachments?.length) return [userMessage({ ...entry, text: textSentOf(entry) })];
        return [{ role: "user", ...illustrated(entry, lastReply) }];
      case "user":
        return [userMessage(entry)];
      case "reply": {
        const own = calls.get(entry.id) ?? [];
        if (own.length === 0 && entry.text === "") return [];
        const { text, reasoning } = entry;
        return [{ role: "assistant", text, calls: own.map(({ call }) => call), reasoning }, ...own.map(result)];
      }
      // A call goes with its reply. The model hears of the others through results and briefings.
      case "call":
      case "subagent":
      case "card":
      case "send":
      case "round":
      case "summary":
      case "plan":
      case "checklist":
      case "question":
      case "notice":
      case "compaction":
        return [];
    }
  };
  return notesFirst(entries).flatMap(messagesFor);
}

/** A thread as its model gets it. Every call is followed by a result, however the run ended. */
export function messagesOf(thread: readonly Entry[]): Message[] {
  const { summary, entries } = sinceCompaction(thread);
  return joinUserMessages([
    ...(summary === undefined ? [] : [{ role: "user", text: summary } as const]),
    ...toMessages(entries),
  ]);
}
