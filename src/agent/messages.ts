import { groupBy, splitWhere } from "../base/lists.ts";
import { formatArea } from "../formula/address.ts";
import type { Image, Message } from "../model/model.ts";
import type { Picture } from "../workbook/workbook.ts";
import type { Attachment } from "./attachment.ts";
import { type CallEntry, type Entry, entriesOf, type UserEntry } from "./entries.ts";

/** Screenshots older than this many leave the context, but the newest batch always stays whole. */
const SCREENSHOTS_KEPT = 4;

export const INTERRUPTED_CALL = "Stopped before it finished. Check the workbook before assuming anything about it.";

function picturesOf(entry: Entry): readonly Picture[] {
  if (entry.kind === "briefing") return entry.pictures ?? [];
  return entry.kind === "call" ? (entry.outcome?.pictures ?? []) : [];
}

/** The entries whose screenshots are still worth their tokens. A new request from the user outdates them all. */
function withRecentPictures(entries: readonly Entry[]): Set<Entry> {
  const recent = new Set<Entry>();
  let count = 0;
  let pastNewestBatch = false;
  for (const entry of entries.toReversed()) {
    count += picturesOf(entry).length;
    if (entry.run !== entries.at(-1)?.run || (pastNewestBatch && count > SCREENSHOTS_KEPT)) break;
    recent.add(entry);
    pastNewestBatch ||= entry.kind === "reply" && count > 0;
  }
  return recent;
}

function illustrated(text: string, pictures: readonly Picture[], keep: boolean): { text: string; images?: Image[] } {
  if (pictures.length === 0) return { text };
  if (keep) return { text, images: pictures.map(({ png }) => ({ mediaType: "image/png", base64: png })) };
  return {
    text: `${text}\n[No longer attached: screenshot of ${pictures.map(({ area }) => formatArea(area)).join(", ")}]`,
  };
}

/** How each kind of attachment reaches the model. */
function partOf(attachment: Attachment): string | Image {
  switch (attachment.kind) {
    case "image":
      return attachment.image;
    case "table":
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
  const recent = withRecentPictures(entries);
  const calls = groupBy(entriesOf(entries, "call"), ({ reply }) => reply);
  const result = (entry: CallEntry): Message => ({
    role: "tool",
    callId: entry.call.id,
    ...illustrated(entry.outcome?.text ?? INTERRUPTED_CALL, picturesOf(entry), recent.has(entry)),
  });
  const messagesFor = (entry: Entry): Message[] => {
    switch (entry.kind) {
      case "briefing":
        if (entry.attachments?.length) return [userMessage(entry)];
        return [{ role: "user", ...illustrated(entry.text, picturesOf(entry), recent.has(entry)) }];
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
