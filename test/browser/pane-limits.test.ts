import { expect, test } from "vitest";
import { button } from "../support/pane-page.ts";
import { paneTests } from "../support/pane-tests.ts";
import { call, calls, spawn } from "../support/script.ts";

const start = paneTests();

test("the connection test reports on the model, whose context can be set and is then shown filling", async () => {
  const confirm = calls(call("confirm_connection", { colour: "green" }));
  const main = [confirm, { text: "Hello.", usage: { inputTokens: 8000, outputTokens: 5 } }];
  const { pane } = await start({ speakers: { main } });
  const settings = await pane.settings("Model");
  await settings.getByLabel("Context size").fill("16,000");
  await button(settings, "Test connection").click();
  await settings.getByText("Context: 16,000 tokens.").waitFor();
  await settings.getByText("Vision: yes.").waitFor();
  expect([await pane.overflows(), await pane.accessibilityFaults()]).toEqual([0, []]);
  await pane.show("Chat");
  await pane.send("Hi");
  await pane.root.getByText("Context 50% of 16K").waitFor();
});

test("a sub-agent's rate limit counts down in view, and Stop ends the wait", async () => {
  const limited = { status: 429, body: { error: { message: "Quota exceeded. Please retry in 100s." } } };
  const { pane } = await start({ speakers: { main: [calls(spawn(["explore", "Find"]))], explore: [limited] } });
  await pane.send("Go");
  await pane.root.getByText(/Waiting \d+ s to retry/).waitFor();
  await button(pane.root, "Stop").click();
  await button(pane.log, "Continue").click();
  await pane.log.getByText("Done.").first().waitFor({ state: "attached" });
});

test.each([
  ["anthropic", "/v1/messages"],
  ["ollama", "/api/chat"],
])("the SDK for %s works in the pane", async (provider, path) => {
  const { pane, scripted } = await start({ model: "none", speakers: { main: "Native.", agent: "Native." } });
  await pane.setUp({ ...scripted.choice, provider, apiKey: "sk-test" });
  await pane.send("Hi");
  await pane.log.getByText("Native.").waitFor();
  expect(scripted.received.at(-1).path).toBe(path);
});

test("a cap with no price asks for one where it pauses, and then caps", async () => {
  const main = { ...calls(call("get_selection")), usage: { inputTokens: 100_000, outputTokens: 0 } };
  const { pane, scripted } = await start({ speakers: { main } });
  await (await pane.settings("Advanced")).getByLabel("Spending cap per run").fill("0.5");
  await pane.show("Chat");
  await pane.send("Go");
  await pane.log.getByText("no price for scripted").waitFor();
  await pane.log.getByLabel("Input").fill("3");
  await pane.log.getByLabel("Output").fill("15");
  expect([await pane.overflows(), await pane.accessibilityFaults()]).toEqual([0, []]);
  await button(pane.log, "Continue").click();
  await pane.log.getByText("has spent $0.60").waitFor();
  expect(scripted.requests).toHaveLength(3);
});
