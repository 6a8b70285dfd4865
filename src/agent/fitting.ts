import { sum, sumBy } from "es-toolkit";
import { counted } from "../base/wording.ts";
import { TOKENS_PER_IMAGE, tokensIn, tokensOf } from "../model/tokens.ts";
import type { Context } from "./context.ts";
import type { BriefingEntry, CallEntry, Entry } from "./entries.ts";
import { lastAnswered, messagesOf, picturesOf, sinceCompaction, textSentOf } from "./messages.ts";
import type { Agent, Run } from "./run.ts";

type Fittable = BriefingEntry | CallEntry;

/** About what the note of a cut takes. */
const NOTE_TOKENS = 40;
/** The share of the limit that text keeps, however many pictures come with it. */
const TEXT_SHARE = 0.4;
const NO_ROOM = "[There was no room for the picture. Ask for fewer at a time.]";

const fittable = (entries: readonly Entry[]) =>
  entries.filter((entry) => entry.kind === "briefing" || entry.kind === "call");

export const unreadIn = (thread: readonly Entry[]): Fittable[] => fittable(thread.slice(lastAnswered(thread) + 1));

/** The largest size to which the sizes can each be held, so that together they are within the total. */
function levelOf(sizes: readonly number[], total: number): number {
  const rising = sizes.toSorted((a, b) => a - b);
  let left = total;
  for (const [index, size] of rising.entries()) {
    const share = left / (rising.length - index);
    if (size > share) return share;
    left -= size;
  }
  return Infinity;
}

/** Without half a character at either end, which some endpoints refuse. */
export const sliceOf = (text: string, start: number, end: number): string =>
  text.slice(start, end).replace(/\p{Cs}/gu, "");

/** The start of a text, in whole lines if it has several, and a note of how much is left out. */
export function startOf(text: string, tokens: number): string {
  const whole = tokensOf(text);
  if (whole <= tokens + NOTE_TOKENS) return text;
  let used = 0;
  const lines = text.split("\n");
  const kept = lines.filter((line) => {
    used += tokensOf(line) + 1;
    return used <= tokens;
  });
  const start = kept.length > 0 ? kept.join("\n") : sliceOf(text, 0, (text.length * tokens) / whole);
  const rest = kept.length > 0 ? counted(lines.length - kept.length, "more line") : "the rest";
  return `${start}\n[Left out to fit your context: ${rest}. Read what you need of it in smaller parts.]`;
}

/** Only the longest paragraphs are cut, so instructions and short facts survive beside a long listing. */
function shorten(texts: readonly string[], tokens: number): string[] {
  const paragraphs = texts.map((text) => text.split("\n\n"));
  const level = levelOf(paragraphs.flat().map(tokensOf), tokens);
  const cut = paragraphs.map((own) => own.map((paragraph) => startOf(paragraph, level)).join("\n\n"));
  // Very many short paragraphs are too long together though none is alone.
  const last = levelOf(cut.map(tokensOf), 1.2 * tokens);
  return cut.map((text) => startOf(text, last));
}

/** Holds what the model has yet to read to what it has room for. It is told of each cut. The user's words are never cut. */
export function fitUnread({ transcript }: Run, { thread, name, model }: Agent, context: Context): void {
  const entries = transcript.thread(thread);
  const unread = unreadIn(entries);
  const attached = (entry: Fittable) => (entry.detached ? 0 : picturesOf(entry).length);
  const textTokens = sumBy(unread, (entry) => tokensOf(textSentOf(entry)));
  const earlier = tokensIn(messagesOf(entries)) - textTokens - sumBy(unread, attached) * TOKENS_PER_IMAGE;
  // A brief stays for good, so it must leave room for the work.
  const isBrief = unread.some((entry) => entry.kind === "briefing" && entry.topic === "brief");
  const limit = isBrief ? context.forNews : Math.max(context.forNews, context.room - earlier);
  const most = Math.min(context.mostPictures, Math.max(1, Math.floor(limit / TOKENS_PER_IMAGE)));
  let pictures = 0;
  const detached = unread.filter((entry) => {
    const fits = pictures + attached(entry) <= most;
    if (fits) pictures += attached(entry);
    return !fits;
  });
  const forText = Math.max(TEXT_SHARE * limit, limit - pictures * TOKENS_PER_IMAGE);
  const texts = unread.map(textSentOf);
  const fitted = textTokens > forText ? shorten(texts, forText) : texts;
  for (const [index, entry] of unread.entries()) {
    if (detached.includes(entry))
      transcript.update(entry, { detached: true, shortened: `${fitted[index]}\n${NO_ROOM}` });
    else if (fitted[index] !== texts[index]) transcript.update(entry, { shortened: fitted[index] });
  }
  // A model can ask again for the rest of a result, but not of what it was told.
  if (unread.some((entry, index) => entry.kind === "briefing" && !entry.shortened && fitted[index] !== texts[index]))
    transcript.add("notice", {
      tone: "warning",
      text: `What ${name} was told did not all fit the context of ${model.id}. The longest listings were cut short, and it can read those cells for itself.`,
    });
}

export const picturesIn = (thread: readonly Entry[]): number =>
  sum(fittable(sinceCompaction(thread).entries).map((entry) => (entry.detached ? 0 : picturesOf(entry).length)));

/** Takes every picture that has had its answer out of the context. All go at once, since each such edit misses the cache. */
export function detachPictures({ transcript }: Run, { thread }: Agent): void {
  const entries = transcript.thread(thread);
  const answered = entries.slice(0, lastAnswered(entries) + 1);
  for (const entry of fittable(answered))
    if (!entry.detached && picturesOf(entry).length > 0)
      transcript.update(entry, { detached: true, attachedUntil: answered.at(-1)?.id });
}
