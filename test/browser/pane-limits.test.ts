import { expect, test } from "vitest";
import { button } from "../support/pane-page.ts";
import { paneTests } from "../support/pane-tests.ts";
import { call, calls } from "../support/script.ts";

const start = paneTests();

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
