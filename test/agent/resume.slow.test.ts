import fc from "fast-check";
import { expect, test } from "vitest";
import { standingNotice } from "../../src/agent/entries.ts";
import { until } from "../support/harness.ts";
import { reloadablePane } from "../support/resumable.ts";
import { call, calls, concern, review, spawn, speakerOf, textOf, write } from "../support/script.ts";
import { seed } from "../support/seed.ts";

const insert = (range) => call("edit_structure", { action: "insert_rows", range });

/** Each insertion would show if it were made twice. */
const PLAN = {
  main: [
    calls(insert("Model!1:1"), write("Model!A1", [["Plan"]]), spawn(["builder", "Margin"], ["explore", "Costs"])),
    calls(write("Model!A8", [["Scrap"]]), call("get_selection"), call("undo"), insert("Model!2:2")),
    "Done.",
  ],
  builder: [calls(write("Model!A6", [["Margin", "=B4/B3", "=C4/C3"]])), "Built."],
  explore: [calls(call("get_selection")), "Found."],
  fix: [calls(write("Model!B7", [["=B6/B4", "=C6/C4"]])), "Fixed."],
};

/** It answers from the request alone, as a model does, so whatever is asked twice is done twice. */
function answer(request) {
  const speaker = speakerOf(request);
  const { messages } = request;
  if (speaker === "look" || speaker === "summary") return { text: "Added the margin." };
  if (speaker === "reviewer")
    return textOf(messages[1]).includes("=B6/B4") ? review() : review([concern("Model!B7", "It divides costs.")]);
  const start =
    speaker === "fix" ? messages.findLastIndex((message) => textOf(message).includes("found these problems")) : 0;
  const turn = messages.slice(start).filter(({ tool_calls }) => tool_calls?.length).length;
  const reply = PLAN[speaker][turn];
  return typeof reply === "string" ? { text: reply } : reply;
}

const REQUESTS = ["failure", "cap"];
/** A second pane opens the conversation, and then: only watches; stops the run; or outlives the first pane. */
const PANES = ["watching pane", "stopping pane", "surviving pane"];
const STEPS = ["stop", "reload", ...PANES];

/** `at` counts the changes to the transcript or, for `REQUESTS`, the requests, since the interruption before. */
async function runWith(interruptions) {
  const pending = [...interruptions];
  let [count, steps, answered, helps] = [0, 0, 0, 0];
  const isDue = (kinds) => {
    if (!kinds.includes(pending[0]?.kind) || count++ < pending[0].at) return undefined;
    count = 0;
    return pending.shift().kind;
  };
  const respond = (request) => {
    const kind = isDue(REQUESTS);
    // A reader's failure goes to the main agent, and interrupts nothing.
    if (kind === "failure" && speakerOf(request) !== "explore") return { status: 401 };
    answered++;
    return { ...answer(request), usage: { inputTokens: 1, outputTokens: 1, cost: kind === "cap" ? 2 : 0 } };
  };
  const pane = await reloadablePane(respond, { settings: { spendingCap: 1 } });
  /** It adds a notice of its own in mid-run, and is the one that goes on. */
  async function fromSecondPane(kind) {
    const first = pane.app;
    const thaw = first.freeze();
    const { chat } = await pane.open();
    chat.send({ text: "/help" });
    helps++;
    if (kind === "stopping pane") chat.stop();
    if (kind === "surviving pane") pane.unload(first);
    await thaw();
    if (kind !== "surviving pane") await first.chat.idle();
    await pane.app.assistant.conversations.flush();
    await until(chat.running, (running) => !running);
    if (kind !== "surviving pane") await first.assistant.close();
  }
  const untilHalted = (start) =>
    new Promise((resolve) => {
      const { chat } = pane.app;
      const stop = chat.entries.listen(() => {
        steps++;
        const kind = isDue(STEPS);
        if (kind === "stop") chat.stop();
        if (kind === "stop" || kind === undefined) return;
        stop();
        resolve(kind === "reload" ? pane.reload() : fromSecondPane(kind));
      });
      start(chat);
      chat.idle().then(() => resolve(stop()));
    });
  try {
    pane.app.chat.editDraft({ text: "Add a margin." });
    await pane.app.assistant.conversations.flush();
    for (let attempt = 0; attempt <= interruptions.length + 1; attempt++) {
      const entries = pane.app.chat.entries.get();
      // A reload in the very instant of sending finds the message unsent.
      if (pane.app.entries("user").length === 0) await untilHalted((chat) => chat.send({ text: "Add a margin." }));
      else if (standingNotice(entries)) await untilHalted((chat) => chat.resume());
    }
    const { app } = pane;
    const outcome = {
      lostNotices: helps - app.entries("notice").filter(({ text }) => text.includes("/help")).length,
      cells: (await pane.workbook.read()).sheets.map(({ rows }) => rows),
      changes: app.assistant.changes.journal.get().map(({ title, state }) => `${state}: ${title}`),
      messages: app.entries("user").map(({ text }) => text),
      agents: app
        .entries("subagent")
        .map(({ name, ending }) => `${name} ${ending}`)
        .sort(),
      verdicts: app.entries("summary").flatMap(({ superseded, verdict }) => (superseded ? [] : verdict.kind)),
    };
    return { outcome, steps, answered };
  } finally {
    await pane.close();
  }
}

const LONG = { timeout: 400_000 };

const unbroken = await runWith([]);

async function expectAsUnbroken(interruptions) {
  const { outcome, answered } = await runWith(interruptions);
  expect({ interruptions, ...outcome }).toEqual({ interruptions, ...unbroken.outcome });
  // Only the answers that were on their way, one for each of two sub-agents, are paid for again.
  const lost = 2 * interruptions.filter(({ kind }) => !REQUESTS.includes(kind)).length;
  expect(answered, JSON.stringify(interruptions)).toBeLessThanOrEqual(unbroken.answered + lost);
}

test("the unbroken run builds, undoes, is reviewed, fixes and is reviewed again", () => {
  expect(unbroken.outcome.changes).toHaveLength(5);
  expect([unbroken.answered, unbroken.outcome.verdicts]).toEqual([13, ["verified"]]);
});

test.each([...STEPS, ...REQUESTS])("after a %s at any step, Continue ends as if unbroken", LONG, async (kind) => {
  const steps = REQUESTS.includes(kind) ? unbroken.answered : unbroken.steps;
  for (let at = 0; at < steps; at++) await expectAsUnbroken([{ kind, at }]);
});

test("and so it does after several", LONG, async () => {
  const interruption = fc.oneof(
    fc.record({ kind: fc.constantFrom(...STEPS), at: fc.nat(40) }),
    fc.record({ kind: fc.constantFrom(...REQUESTS), at: fc.nat(5) }),
  );
  const property = fc.asyncProperty(fc.array(interruption, { minLength: 2, maxLength: 4 }), expectAsUnbroken);
  await fc.assert(property, { seed: seed(14), numRuns: 25, endOnFailure: true });
});
