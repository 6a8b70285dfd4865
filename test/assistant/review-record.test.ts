import { expect, test } from "vitest";
import { reviewRecord } from "../../src/assistant/review-record.ts";
import { calls, concern, review, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";

const HOSTILE = '<img src="https://leak.example/x" onerror="alert(1)">';

test("the review record holds the whole run in one page, with everyone's text as text and no key", async () => {
  const app = await harness({
    main: [calls(write("Model!A5", [[HOSTILE, "=B4/B2", "=C4/C2"]]))],
    reviewer: review([concern("Model!B5", `Gross or net? ${HOSTILE}`, true)]),
    summary: `Added it. ${HOSTILE}`,
  });
  await app.assistant.setup.save({
    ...app.assistant.setup.settings.get(),
    model: { ...app.server.choice, apiKey: "sk-secret-key" },
  });
  await app.ask(`Add a margin. ${HOSTILE}`);
  const page = reviewRecord(app.chat.entries.get(), app.entries("summary")[0].id, HOSTILE, []);
  for (const part of [
    "Add a margin.",
    "Approved under Approve all",
    "=B4/B2",
    "Needs your judgment",
    "Gross or net?",
    "An independent review",
  ])
    expect(page).toContain(part);
  expect([...page.matchAll(/<img [^>]*src="(.{22})/g)].map((match) => match[1])).toEqual(["data:image/png;base64,"]);
  expect(page + JSON.stringify(app.chat.entries.get())).not.toContain("sk-secret-key");
});
