import { range } from "es-toolkit";
import { describe, expect, test } from "vitest";
import { cachedShare } from "../support/prompt-caches.ts";
import { assistant, call, IMAGE, modelOn, result, user } from "./harness.ts";

const LONG = user("word ".repeat(20_000));
const turn = (id, count, images?) => {
  const calls = range(count).map((index) => call(`${id}${index}`));
  return [assistant({ calls }), ...calls.map((each) => result(each.id, images))];
};

describe.each(["anthropic", "openrouter"])("Claude's cache on %s", (provider) => {
  async function shareOf(...conversations) {
    const { ask, requests } = await modelOn([{ text: "Done" }], { provider, model: "anthropic/claude" });
    for (const messages of conversations) await ask(messages);
    return cachedShare(provider, requests);
  }

  test("is found after a reply with more calls than it looks back over", async () => {
    expect(await shareOf([LONG], [LONG, ...turn("a", 15)])).toBeGreaterThan(0.9);
  });

  test("is found up to the oldest image once that is dropped", async () => {
    const later = range(15).flatMap((index) => turn(`b${index}`, 1));
    const shown = [LONG, ...turn("a", 1, [IMAGE]), ...later];
    const dropped = shown.map((message) => (message.images ? { ...message, images: [], edited: true } : message));
    expect(await shareOf(shown, [...dropped, ...turn("c", 1, [IMAGE])])).toBeGreaterThan(0.9);
  });
});
