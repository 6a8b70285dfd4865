import { describe, expect, inject, onTestFinished, test } from "vitest";
import { startServer } from "../../src/cli/server/server.ts";
import { inheritedModel } from "../support/inherited-model.ts";
import { button } from "../support/pane-page.ts";
import { HOSTS, paneTests } from "../support/pane-tests.ts";
import { call, calls } from "../support/script.ts";
import { cellOf } from "../support/workbooks.ts";

const start = paneTests();

describe.each(HOSTS)("on the %s host", (host) => {
  test("findings are selected, fixed and dismissed before any model is set up", async () => {
    const { pane, book, scripted } = await start({ host, workbook: inheritedModel(), model: "none" });
    await button(pane.root, /^Audit this workbook/).click();
    const view = pane.root.getByRole("tabpanel", { name: "Findings" });
    const finding = (cells) =>
      view.getByRole("listitem").filter({ has: pane.page.getByRole("heading", { name: cells }) });

    await finding("Model!G8").getByRole("insertion").click();
    await expect.poll(book.selection).toBe("Model!G8");
    await button(finding("Model!G8"), "Fix").click();
    await pane.decide("Approve");
    expect(cellOf(await book.calculated(), "Model!G8").formula).toBe("=G6-G7");
    await pane.show("Findings");
    await finding("Model!G8").waitFor({ state: "detached" });

    await button(finding("Model!F10"), "Dismiss").click();
    await button(view, "Dismissed (1)").waitFor();
    await button(view, "Scan again").click();
    await button(view, "Scan again").waitFor();
    expect(await finding("Model!F10").count()).toBe(0);
    await button(view, "Dismissed (1)").click();
    await button(finding("Model!F10"), "Restore").click();
    await button(finding("Model!F10"), "Fix").waitFor();
    expect(scripted.received).toEqual([]);
  });
});

test("the first run checks its fields, lists and searches models, and tests the connection", async () => {
  const data = [
    {
      id: "acme/large",
      context_length: 200_000,
      architecture: { input_modalities: ["image"] },
      pricing: { prompt: "0.000003", completion: "0.000015" },
    },
    { id: "acme/small" },
  ];
  const { page, pane, scripted } = await start({
    model: "none",
    routes: { "/v1/models": { data } },
    speakers: { main: [calls(call("confirm_connection", { colour: "green" }))] },
  });
  const form = pane.root.getByRole("form", { name: "Model" });
  await button(form, "Start").click();
  await form.getByText("OpenRouter needs a key.").waitFor();

  await form.getByLabel("API key").fill("meant-for-openrouter");
  await form.getByLabel("Provider").selectOption("custom");
  expect(await form.getByLabel("API key").inputValue()).toBe("");
  await form.getByLabel("Endpoint").fill(scripted.baseUrl);
  await form.getByLabel("Reasoning effort").selectOption("high");
  expect(scripted.received).toEqual([]);

  await form.getByRole("combobox", { name: "Model" }).pressSequentially("large");
  const options = page.getByRole("listbox").getByRole("option");
  await expect.poll(() => options.allInnerTexts()).toEqual(["acme/large\nVision · 200K context · $3 / $15 per 1M"]);
  await options.click();
  await button(form, "Test connection").click();
  await form.getByText("Connected. acme/large can call tools.").waitFor();
  await button(form, "Start").click();
  await button(pane.root, "Explain how these 2 sheets fit together.").click();
  await pane.log.getByText("Done.").waitFor();
  expect(scripted.requests.at(-1)).toMatchObject({ model: "acme/large", reasoning_effort: "high" });
});

test("Advanced sets the Subagent model and the turn limit, and refuses a limit that is no number", async () => {
  const { pane, scripted } = await start({ speakers: { main: calls(call("get_selection")) } });
  const settings = await pane.settings("Advanced");
  await settings.getByRole("combobox", { name: "Subagent model" }).selectOption("separate");
  const form = settings.getByRole("form", { name: "Subagent model" });
  await pane.fillModel(form, { ...scripted.choice, model: "second-opinion" });
  await button(form, "Save").click();
  const limit = settings.getByLabel("Turn limit");
  await limit.fill("-2");
  await limit.press("Enter");
  await settings.getByText("Not saved.").waitFor();
  await limit.fill("2");

  await pane.show("Chat");
  await pane.send("/explore look");
  await pane.log.getByText("Done.").waitFor();
  await pane.send("Keep going");
  await button(pane.log, "Continue").waitFor();
  expect(scripted.requests.map(({ model }) => model)).toEqual(["second-opinion", "scripted", "scripted"]);
});

async function relayTo({ baseUrl }) {
  const environment = { CROSSFOOT_MODEL: "house-model", OPENAI_BASE_URL: baseUrl };
  const relay = await startServer({ port: 0, siteFolder: inject("site"), environment });
  onTestFinished(relay.close);
  return relay;
}

test("the workbench reaches the included model once it has been launched, and not before", async () => {
  const { page, pane, scripted } = await start({ host: "workbench", model: "none" });
  const relay = await relayTo(scripted);
  await page.goto(relay.url);
  await pane.send("Hello");
  await pane.log.getByText("Open the address that the server printed").waitFor();
  expect(scripted.received).toEqual([]);
  await page.goto(relay.ticketUrl());
  await pane.message.waitFor();
  expect(page.url()).toBe(`${relay.url}/workbench/`);
  await page.reload();
  await pane.send("Hello again");
  await pane.log.getByText("Done.").waitFor();
});

test("a key is cleared with its host in both forms, and the second endpoint is remembered", async () => {
  const { pane, scripted } = await start({ speakers: { explore: { status: 401 } } });
  const settings = await pane.settings("Advanced");
  const which = settings.getByRole("combobox", { name: "Subagent model" });
  await which.selectOption("separate");
  const forms = ["Model", "Subagent model"].map((name) => settings.getByRole("form", { name, exact: true }));
  for (const form of forms) {
    const key = form.getByLabel("API key");
    await key.fill("first-key");
    await form.getByLabel("Endpoint").fill("https://other.invalid/v1");
    expect(await key.inputValue()).toBe("");
    await form.getByText("Cleared, since").waitFor();
    await form.getByLabel("Endpoint").fill(scripted.baseUrl);
    expect(await key.inputValue()).toBe("first-key");
  }
  await pane.fillModel(forms[1], { ...scripted.choice, apiKey: "second-key", model: "second-opinion" });
  await button(forms[1], "Save").click();
  await which.selectOption("inherit");
  await button(settings, "Forget second-opinion and its key").waitFor();
  await which.selectOption("separate");
  expect(await forms[1].getByLabel("API key").inputValue()).toBe("second-key");

  await button(settings.getByRole("heading"), "Advanced").click();
  await pane.show("Chat");
  await pane.send("/explore look");
  await button(pane.log, "Open settings").click();
  await forms[1].waitFor();
  expect(await forms[0].isVisible()).toBe(false);
});

test.each([
  ["Workbook memory", "Workbook memory"],
  ["Agents", "Agent file"],
])("what is typed under %s survives collapsing it", async (section, name) => {
  const { pane } = await start({ model: "none" });
  const settings = await pane.settings(section);
  if (section === "Agents") await button(settings, "Write one").click();
  const editor = settings.getByRole("textbox", { name });
  await editor.fill("Half typed");
  await button(settings.getByRole("heading"), section).click();
  await editor.waitFor({ state: "hidden" });
  await pane.settings(section);
  expect(await editor.inputValue()).toBe("Half typed");
});

test("an included model needs no set-up, and disables the Subagent model with the reason", async () => {
  const { page, pane, scripted } = await start({ model: "none" });
  const relay = await relayTo(scripted);
  await page.goto(`${relay.url}/pane/index.html?token=${relay.token}`);
  await pane.send("Hello");
  await pane.log.getByText("Done.").waitFor();
  expect(scripted.requests[0].model).toBe("house-model");
  const settings = await pane.settings("Advanced");
  expect(await settings.getByRole("combobox", { name: "Subagent model" }).isDisabled()).toBe(true);
  await settings.getByText("every role runs that model").waitFor();
});

test("a skill is imported, exported, replaced on request and deleted", async () => {
  const { page, pane } = await start({ model: "none" });
  const settings = await pane.settings("Skills");
  const skill = "---\nname: house-style\ndescription: Our colours.\n---\nInputs are blue.\n";
  await pane.pickFile(button(settings, "Import .md or .zip"), "SKILL.md", skill);
  await button(settings, "house-style · imported").click();
  await settings.getByText("Inputs are blue.").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), button(settings, "Export house-style").click()]);
  expect(download.suggestedFilename()).toBe("house-style.zip");
  await pane.pickFile(button(settings, "Import .md or .zip"), "SKILL (1).md", skill.replace("blue", "green"));
  await settings.getByText("You already have house-style").waitFor();
  await settings.getByText("Inputs are blue.").waitFor();
  await button(settings, "Replace").click();
  await settings.getByText("Inputs are green.").waitFor();
  await button(settings, "Delete house-style").click();
  await pane.confirm("Delete");
  await settings.getByText("house-style").waitFor({ state: "detached" });
});

test("Diagnostics asks first, and leaves no sheet behind", async () => {
  const { page, pane, book } = await start({ model: "none" });
  const settings = await pane.settings("Diagnostics");
  await button(settings, "Run diagnostics").click();
  await page.getByRole("dialog").getByText("scratch sheet").waitFor();
  expect(book.excel.calls).not.toContain("Formulas");
  await button(page.getByRole("dialog"), "Run").click();
  await settings.getByText(/checks passed, 0 failed/).waitFor();
  expect(book.excel.calls).toContain("Formulas");
  expect((await book.calculated()).sheets.map(({ name }) => name)).toEqual(["Inputs", "Profit and loss"]);
});

test("an Excel that is too old gets the reason, and a way to the workbench", async () => {
  const { page } = await start({ model: "none", excel: { excelApi: "1.9" } });
  expect(await page.getByRole("alert").innerText()).toMatch(/2021/);
  await page.getByRole("link", { name: "Open the workbench" }).click();
  await page.getByRole("region", { name: "Workbook" }).waitFor();
});
