import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import { proposeTool, readTool } from "../../src/agent/tool.ts";
import { memoryStorage } from "../../src/assistant/storage/storage.ts";
import { mainTools } from "../../src/tools/registry.ts";
import { errorsWithVariant } from "../support/dummy-variant.ts";
import { inserting } from "../support/line-edits.ts";
import { call, calls } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { setCells } from "../support/workbooks.ts";

const stamp = proposeTool({
  name: "stamp",
  description: "Signs the model.",
  input: z.object({ by: z.string() }),
  label: ({ by }) => `Sign as ${by}`,
  propose: async ({ by }) => ({ edits: [setCells("Model!A9", [[by]])] }),
});
const offered = (request) => request.tools.map((tool) => tool.function.name);
const TWO_CELLS = calls(call("write_range", { range: "Model!B6", cells: [["=B2*2", "=C2*2"]] }));

test("a tool added at run time is offered, writes through a card, and can be taken back", async () => {
  const app = await harness({ main: [calls(call("stamp", { by: "AB" })), "Signed.", "Hello."] });
  const remove = app.assistant.addTool(stamp);
  await app.ask("Sign it");
  expect([await app.value("Model!A9"), app.entries("card")[0].status]).toEqual(["AB", "applied"]);
  remove();
  await app.ask("Hello");
  expect(app.requestsOf("main").map((request) => offered(request).includes("stamp"))).toEqual([true, true, false]);
});

test("an added tool cannot take a name that is in use, or write in Plan mode", () => {
  const impostor = readTool({ ...stamp, name: "write_range", read: async () => ({ text: "" }) });
  expect(mainTools("work", [], [impostor])).not.toContain(impostor);
  expect(mainTools("plan", [], [stamp])).not.toContain(stamp);
});

test("agent/ names no tool", () => {
  // These are kinds of edit as well, or plain words.
  const others = ["set_name", "set_chart", "set_pivot", "set_page", "set_calculation", "undo", "screenshot"];
  const names = mainTools("work", [], []).flatMap(({ name }) => (others.includes(name) ? [] : name));
  const code = readdirSync("src/agent", { recursive: true })
    .filter((path) => path.endsWith(".ts"))
    .map((path) => readFileSync(`src/agent/${path}`, "utf8").replace(/\/\*\*.*?\*\//gs, ""));
  expect(names.filter((name) => code.some((text) => text.includes(name)))).toEqual([]);
});

test("an interrupted run's work is verified where the user has moved it since", async () => {
  const app = await harness({
    main: [TWO_CELLS, calls(call("ask_user", { question: "Go on?", options: [] })), "Done."],
  });
  app.chat.send({ text: "Double the revenue" });
  await expect.poll(() => app.entries("question")).toHaveLength(1);
  app.chat.stop();
  await app.chat.idle();
  await app.workbook.enter([inserting("Model!1:20")]);
  app.chat.resume();
  await expect.poll(() => app.entries("question")).toHaveLength(2);
  await app.ask("Yes.");
  expect(app.heardBy("reviewer")).toContain("Cells written: Model!B26:C26");
});

test("a screenshot is stored once, comes back with its conversation, and goes with it", async () => {
  const [storage, written] = [memoryStorage(), []];
  const noted = (writes) => written.push(JSON.stringify([...writes])) && writes;
  const watched = { ...storage, update: (keys, change) => storage.update(keys, (values) => noted(change(values))) };
  const app = await harness({ main: [TWO_CELLS, "Done."] }, { storage: watched });
  await app.ask("Double the revenue");
  const { conversations } = app.assistant;
  const [id, [{ pictures }]] = [conversations.currentId.get(), app.entries("round")];
  await conversations.startNew();
  await conversations.open(id);
  expect(app.entries("round")[0].pictures).toEqual(pictures);
  await app.ask("/cost");
  await conversations.delete(id);
  expect(written.filter((text) => text.includes(pictures[0].png))).toHaveLength(1);
  expect(await storage.keys("media")).toEqual([]);
});

test.each([
  [
    "src/agent/entries.ts",
    "Entry",
    '(Stamp & { readonly kind: "dummy" })',
    [
      "agent/messages.ts",
      "assistant/storage/interrupted.ts",
      "cli/describe-entry.ts",
      "cli/events.ts",
      "pane/chat/row.tsx",
    ],
  ],
  [
    "src/agent/attachment.ts",
    "Attachment",
    '{ readonly kind: "dummy"; readonly name: string }',
    [
      "agent/attachment-hash.ts",
      "agent/attachment.ts",
      "agent/messages.ts",
      "agent/verification/reviewer-brief.ts",
      "assistant/cell-source.ts",
      "assistant/connectors/result.ts",
      "pane/chat/sent-attachment.tsx",
      "pane/composer/enclosures.tsx",
    ],
  ],
])("a new kind in %s does not compile until it is whole", async (file, union, variant, homes) => {
  const errors = await errorsWithVariant(file, union, variant);
  expect([...errors.keys()].sort()).toEqual(homes.map((home) => `src/${home}`));
});
