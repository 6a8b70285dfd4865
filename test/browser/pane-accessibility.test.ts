import { expect, test } from "vitest";
import { inheritedModel } from "../support/inherited-model.ts";
import { button } from "../support/pane-page.ts";
import { paneTests } from "../support/pane-tests.ts";
import { call, calls, concern, review, write } from "../support/script.ts";

const start = paneTests();

const BACKGROUNDS = { light: "rgb(255, 255, 255)", dark: "rgb(41, 41, 41)" };

test.each(["light", "dark"] as const)(
  "in Excel's %s theme at 320 px, axe finds nothing serious and nothing overflows",
  async (theme) => {
    const { page, pane, scripted } = await start({
      workbook: inheritedModel(),
      model: "none",
      excel: { theme },
      speakers: {
        main: [
          {
            text: "## Plan\nSee Model!B4 and [this](https://example.com).\n\n| a | b |\n|---|---|\n| `1` | 2 |",
            ...calls(call("ask_user", { question: "Which?", options: ["This"] })),
          },
          calls(call("submit_plan", { title: "Overtype", steps: ["Write Model!D6:E6"] })),
          calls(write("Model!D6:E6", [[1, "=1/0"]])),
          "Done.",
          { status: 401 },
        ],
        reviewer: review([concern("Model!D6", "This is typed."), concern("Model!E6", "Is this meant?", true)]),
      },
    });
    async function check(state) {
      const overflow = await pane.overflows();
      expect({ state, overflow, faults: await pane.accessibilityFaults() }).toEqual({ state, overflow: 0, faults: [] });
    }

    await button(pane.root, "Start").click();
    expect(await pane.root.evaluate((root) => getComputedStyle(root).backgroundColor)).toBe(BACKGROUNDS[theme]);
    await check("first run");
    await pane.setUp(scripted.choice);
    await pane.message.fill("/");
    await check("empty state and menu");

    await pane.root.getByRole("radio", { name: "Plan" }).check();
    await pane.send("Overtype revenue");
    await pane.card("Which?").waitFor();
    await check("question");
    await button(pane.log, "This").click();
    await button(pane.log, "Request review").click();
    await button(pane.log, "Revise the plan").waitFor();
    await check("reviewed plan");
    await button(pane.log, "Promote to Work").click();
    await pane.awaitedCard.getByText("New errors").waitFor();
    await check("approval card");
    await pane.decide("Approve all");
    await button(pane.card("Problems remain"), /^Review record/).click();
    await expect.poll(() => pane.root.locator("[aria-live=polite]").textContent()).toMatch(/^Problems remain/);
    await check("summary");
    await pane.send("Again");
    await button(pane.log, "Retry").waitFor();
    await check("notice");

    await button(await pane.show("Findings"), "Fix")
      .first()
      .waitFor();
    await check("findings");
    await button(await pane.show("Map"), "Trace dependents").click();
    await pane.root.getByRole("heading", { name: "Dependents of" }).waitFor();
    await check("map and trace");
    await button(await pane.show("Conversations"), /^Delete/).click();
    await check("conversations and dialog");
    await page.keyboard.press("Escape");
    for (const section of ["Advanced", "Agents", "Skills", "Workbook memory", "Pinned outputs", "Diagnostics"])
      await pane.settings(section);
    await check("settings");
  },
);
