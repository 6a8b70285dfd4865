import { type Entry, type NoticeEntry, standingNotice } from "../agent/entries.ts";
import type { Assistant, Setup } from "../assistant/assistant.ts";
import { messageOf } from "../base/wording.ts";
import type { ModelFailure } from "../model/model.ts";
import { priceFrom, tokensFrom } from "./numbers.ts";
import { report } from "./terminal.ts";

/** Undefined once the user has left. */
type Ask = (question: string) => Promise<string | undefined>;

/** Only a new command line can mend these. */
const IN_THE_CALL: readonly (ModelFailure | undefined)[] = ["key", "unknown-model"];

/** Asks until the answer can be read, or is empty. */
async function askFor<Value>(ask: Ask, question: string, parse: (text: string) => Value): Promise<Value | undefined> {
  for (let answer = await ask(question); answer; answer = await ask(question)) {
    try {
      return parse(answer);
    } catch (error) {
      report(messageOf(error), "yellow");
    }
  }
  return undefined;
}

async function goesOn({ unpriced, failure }: NoticeEntry, setup: Setup, ask: Ask): Promise<boolean> {
  if (!unpriced)
    return !IN_THE_CALL.includes(failure) && /^y(es)?$/i.test((await ask("Continue? [y]es or [n]o: ")) ?? "");
  const settings = setup.settings.get();
  const price = await askFor(ask, "Its price in US$ per million tokens in and out, as in 3,15, or Enter: ", priceFrom);
  const tokenCap = price ? undefined : await askFor(ask, "A cap in tokens, or Enter to end: ", tokensFrom);
  const stated = { ...settings.stated, [unpriced.key]: { ...settings.stated?.[unpriced.key], price } };
  if (price ?? tokenCap) await setup.save({ ...settings, stated, tokenCap });
  return (price ?? tokenCap) !== undefined;
}

/** Offers to go on after each pause or failure. Returns the entries that are no longer the run's outcome. */
export async function offerToContinue({ chat, setup }: Pick<Assistant, "chat" | "setup">, ask: Ask): Promise<Entry[]> {
  const overtaken: Entry[] = [];
  for (;;) {
    const notice = standingNotice(chat.entries.get());
    // Whoever stopped it needs no asking.
    if (!notice?.resume || notice.tone === "info" || !(await goesOn(notice, setup, ask))) break;
    overtaken.push(notice);
    chat.resume();
    await chat.idle();
  }
  return [...overtaken, ...chat.entries.get().filter((entry) => entry.kind === "summary" && entry.superseded)];
}
