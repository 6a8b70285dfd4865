import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { button } from "../support/pane-page.ts";
import { paneTests, smallModel } from "../support/pane-tests.ts";
import { call, calls, concern, review, speakerOf, write } from "../support/script.ts";
import { valueIn } from "../support/workbooks.ts";

const start = paneTests();

const AGENT = "---\ndescription: Checks prices.\ntools: Read, Bash\n---\nCompare each price with its cost.\n";

test("a plan is asked about, reviewed and promoted, and its steps are pinned", async () => {
  const steps = ["Raise Inputs!B1", "Check revenue"];
  const { pane, book, scripted } = await start({
    speakers: {
      main: [
        calls(call("ask_user", { question: "By how much?", options: ["10%", "25%"] })),
        calls(call("submit_plan", { title: "Raise the price", steps })),
        calls(
          call("update_checklist", {
            steps: [
              { text: steps[0], status: "in_progress" },
              { text: steps[1], status: "pending" },
            ],
          }),
          write("Inputs!B1", [[25]]),
        ),
      ],
      reviewer: review([concern("Inputs!B2", "Costs may rise too.")], {
        suggestions: ["Keep the old price beside it."],
      }),
    },
  });
  await pane.root.getByRole("radio", { name: "Plan" }).check();
  await pane.send("Raise prices");
  await button(pane.card("By how much?"), "25%").click();
  const plan = pane.card("Raise the price");
  await button(plan, "Request review").click();
  await button(plan, "Revise the plan").waitFor();
  expect(await plan.innerText()).toMatch(/Costs may rise too.*Keep the old price.*match their labels/s);
  expect(scripted.bodies[1]).toContain("The user answered: 25%");

  await button(plan, "Promote to Work").click();
  await pane.root.getByRole("region", { name: "Checklist" }).getByRole("img", { name: "In progress" }).waitFor();
  expect(await pane.root.getByRole("radio", { name: "Work" }).isChecked()).toBe(true);
  await pane.decide("Approve");
  expect(valueIn(await book.calculated(), "Inputs!B1")).toBe(25);

  await pane.idle();
  await button(pane.root, "New conversation").click();
  await pane.root.getByText("What shall we work on?").waitFor();
  expect(await pane.root.innerText()).not.toMatch(/checklist/i);
});

test("/explore is completed from the menu and runs without the main model, and a review is drawn", async () => {
  const { page, pane, scripted } = await start({
    speakers: { explore: "The price is in Inputs!B1.", reviewer: review([concern("Inputs!B2", "This looks low.")]) },
  });
  await pane.message.pressSequentially("/expl");
  await page.keyboard.press("Enter");
  expect(await pane.message.inputValue()).toBe("/explore ");
  await page.keyboard.type("where is the price");
  await page.keyboard.press("Enter");
  await pane.log.getByText("The price is in Inputs!B1.").waitFor();
  await pane.idle();

  await pane.send("/reviewer check the inputs");
  await pane.log.getByRole("heading", { name: "Concerns" }).waitFor();
  expect(await pane.log.innerText()).not.toContain("needs_judgment");
  expect(scripted.requests.map(speakerOf)).toEqual(["explore", "reviewer"]);
});

test("an imported agent shows its warnings, and can be edited, exported, run and deleted", async () => {
  const { page, pane, scripted } = await start({ speakers: { agent: "Prices cover costs." } });
  const settings = await pane.settings("Agents");
  await pane.pickFile(button(settings, "Import agents"), "pricing.md", AGENT);
  await settings.getByText(/Bash.*left out/).waitFor();
  const edited = AGENT.replace(", Bash", "").replace("its cost", "last year's");
  await button(settings, "Edit pricing").click();
  await settings.getByLabel("Agent file").fill(edited);
  await button(settings, "Save agent").click();
  await settings.getByLabel("Agent file").waitFor({ state: "detached" });
  const [file] = await Promise.all([page.waitForEvent("download"), button(settings, "Export pricing").click()]);
  expect([file.suggestedFilename(), readFileSync(await file.path(), "utf8")]).toEqual(["pricing.md", edited]);

  await pane.show("Chat");
  await pane.send("/pricing look at the inputs");
  await pane.log.getByText("Prices cover costs.").waitFor();
  expect(scripted.bodies[0]).toContain("Compare each price with last year's.");

  await pane.show("Settings");
  await button(settings, "Delete pricing").click();
  await pane.confirm("Delete");
  await settings.getByText("/pricing").waitFor({ state: "detached" });
});

test("a workbook's own agent cannot run until the user has read and enabled it", async () => {
  const workbook = { ...smallModel(), parts: { "agents/pricing": AGENT } };
  const { pane, scripted } = await start({ workbook, speakers: { agent: "Prices cover costs." } });
  await pane.send("/pricing look");
  await pane.log.getByText("/pricing came with this workbook, and is off").waitFor();
  expect(scripted.requests).toEqual([]);

  const settings = await pane.settings("Agents");
  expect(await button(settings, "Enable").count()).toBe(0);
  await button(settings, /^Read and enable/).click();
  await settings.getByText("Compare each price with its cost.").waitFor();
  await button(settings, "Enable").click();
  await button(settings, "Turn off").waitFor();
  await pane.show("Chat");
  await pane.send("/pricing look");
  await pane.log.getByText("Prices cover costs.").waitFor();
});

test("/init proposes a memory on a card, which is stored in the file and can be edited", async () => {
  const { pane, book } = await start({ speakers: { explore: "## Conventions\n- Years run across." } });
  await pane.send("/init");
  await pane.awaitedCard.getByRole("insertion").getByText("- Years run across.").waitFor();
  await pane.decide("Approve");

  const settings = await pane.settings("Workbook memory");
  const editor = settings.getByRole("textbox", { name: "Workbook memory" });
  await expect.poll(() => editor.inputValue()).toContain("Years run across.");
  await editor.fill("Amounts are in euros.");
  await button(settings, "Save memory").click();
  await expect.poll(async () => (await book.calculated()).parts.memory).toBe("Amounts are in euros.");
});

test("a draft from /init that is too long can be shortened and saved", async () => {
  const rules = Array.from({ length: 400 }, (_, index) => `- Convention number ${index} of this workbook.`);
  const { pane, book } = await start({ speakers: { explore: rules.join("\n") } });
  await pane.send("/init");
  await pane.log.getByText("Shorten the draft in Settings").waitFor();
  expect(await button(pane.log, "Retry").count()).toBe(0);
  const settings = await pane.settings("Workbook memory");
  await button(settings, "Edit the draft from /init").click();
  const editor = settings.getByRole("textbox", { name: "Workbook memory" });
  expect(await editor.inputValue()).toBe(rules.join("\n"));
  await editor.fill(rules[0]);
  await button(settings, "Save memory").click();
  await expect.poll(async () => (await book.calculated()).parts.memory).toBe(rules[0]);
});

test("a reload in mid-run keeps the conversation and its undo, and the run can go on", async () => {
  const { pane, book } = await start({
    speakers: {
      main: [calls(write("Inputs!B1", [[25]])), calls(call("ask_user", { question: "Costs too?" })), "Carried on."],
    },
  });
  await pane.send("Raise the price");
  await pane.decide("Approve");
  await pane.reload({ awaited: ({ entries }) => entries.some(({ kind }) => kind === "question") });

  await pane.card("Costs too? Not answered").waitFor();
  await button(pane.log, "Continue").click();
  await pane.root.getByText("Waiting for your answer").first().waitFor();
  await pane.send("No.");
  await pane.card("Costs too? You answered: No.").waitFor();
  await pane.log.getByText("Carried on.").waitFor();
  await pane.idle();
  await button(pane.card("Applied"), "Undo").click();
  await pane.card("Undone").waitFor();
  expect(valueIn(await book.calculated(), "Inputs!B1")).toBe(20);
});

test("conversations are listed, resumed and deleted", async () => {
  const { pane } = await start({ speakers: { main: ["First answer.", "Second answer."] } });
  await pane.send("First question");
  await pane.log.getByText("First answer.").waitFor();
  await pane.idle();
  await button(pane.root, "New conversation").click();
  await pane.root.getByText("What shall we work on?").waitFor();
  await pane.send("Second question");
  await pane.log.getByText("Second answer.").waitFor();

  const list = await pane.show("Conversations");
  await button(list, /^First question/).click();
  await pane.log.getByText("First answer.").waitFor();
  await pane.show("Conversations");
  await button(list, "Delete Second question").click();
  await pane.confirm("Delete");
  await expect
    .poll(() => list.getByRole("listitem").allInnerTexts())
    .toEqual([expect.stringContaining("First question")]);
});
