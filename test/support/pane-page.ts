import axe from "axe-core";
import { delay } from "es-toolkit";
import type { Locator, Page } from "playwright-core";
import type { ModelChoice } from "../../src/model/choice.ts";

export const button = (within: Locator | Page, name: string | RegExp) =>
  within.getByRole("button", { name, exact: true });

/** Runs in the page. Reads the one stored conversation, or replaces it. */
const storedConversation = (replacement) =>
  new Promise((resolve) => {
    indexedDB.open("crossfoot").addEventListener("success", ({ target }) => {
      const change = target.result.transaction("records", "readwrite");
      const cursor = change.objectStore("records").openCursor(IDBKeyRange.bound("conversation:", "conversation;"));
      cursor.onsuccess = () => replacement && cursor.result.update(replacement);
      change.oncomplete = () => resolve(cursor.result?.value);
    });
  });

/** Drives the pane as a user does, in Excel or in the workbench. */
export function panePage(page: Page) {
  const root = page.getByRole("region", { name: "Crossfoot" });
  const log = root.getByRole("log");
  const message = root.getByRole("textbox", { name: "Message" });
  const view = (name: string) => root.getByRole("tabpanel", { name });
  /** Cards are named by their title and the line under it, as in "Write Model!B4 Applied · from Builder". */
  const card = (name: string | RegExp) => log.getByRole("article", { name });
  const awaitedCard = card("Needs your approval");

  async function show(name: "Chat" | "Findings" | "Map" | "Compare" | "Conversations" | "Settings") {
    await root.getByRole("tab", { name }).click();
    return view(name);
  }

  async function fillModel(form: Locator, { provider, baseUrl, apiKey, model }: ModelChoice) {
    await form.getByLabel("Provider").selectOption(provider);
    await form.getByLabel("Endpoint").fill(baseUrl);
    await form.getByLabel("API key").fill(apiKey);
    await form.getByRole("combobox", { name: "Model" }).fill(model);
    await page.keyboard.press("Tab");
  }

  /** The first run's form. */
  async function setUp(choice: ModelChoice) {
    await fillModel(view("Chat"), choice);
    await button(root, "Start").click();
    await message.waitFor();
  }

  async function send(text: string) {
    await message.fill(text);
    await message.press("Enter");
  }

  /** Presses a button on the card that is waiting, and returns that card once it has settled. */
  async function decide(name: "Approve" | "Approve all" | "Deny") {
    const decided = log.locator(`#${await awaitedCard.getAttribute("id")}`);
    await button(decided, name).click();
    await decided.and(card(/Applied|Denied|Stale|Failed/)).waitFor();
    return decided;
  }

  /** Confirms, and waits for the dialog to go: behind it, everything counts as absent. */
  async function confirm(name: string) {
    await button(page.getByRole("dialog"), name).click();
    await root.waitFor();
  }

  async function settings(section: string) {
    const panel = await show("Settings");
    const header = button(panel.getByRole("heading"), section);
    if ((await header.getAttribute("aria-expanded")) === "false") await header.click();
    return panel;
  }

  async function pickFile(picker: Locator, name: string, text: string | Uint8Array) {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), picker.click()]);
    await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  }

  /** Once the stored conversation is as awaited, reloads the page on it, with its entries rewritten. */
  async function reload({ awaited = ({ running }) => !running, rewrite = (entries) => entries }) {
    let record;
    while (!record || !awaited(record.data)) {
      await delay(50);
      record = await page.evaluate(storedConversation, undefined);
    }
    // Another page of the site, so that the pane cannot save over it.
    const address = page.url();
    await page.goto(new URL("/icons/icon-32.png", address).href);
    await page.evaluate(storedConversation, {
      ...record,
      data: { ...record.data, entries: rewrite(record.data.entries) },
    });
    await page.goto(address);
    await log.waitFor();
  }

  /** What axe finds serious or critical in the page as it is now, once its animations have ended. */
  async function accessibilityFaults() {
    if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
    return page.evaluate(async () => {
      const ending = document.getAnimations().filter((motion) => motion.effect.getComputedTiming().endTime < Infinity);
      await Promise.allSettled(ending.map(({ finished }) => finished));
      // Fluent's focus traps are hidden from readers and focusable by design.
      const { violations } = await globalThis.axe.run(
        { exclude: "[data-tabster-dummy]" },
        { resultTypes: ["violations"] },
      );
      return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) =>
          nodes.map((node) => `${id}: ${node.html.replace(/class="[^"]*"/g, "")} ${node.failureSummary}`),
        );
    });
  }

  return {
    page,
    root,
    log,
    message,
    card,
    awaitedCard,
    show,
    fillModel,
    setUp,
    send,
    decide,
    confirm,
    settings,
    pickFile,
    /** How many of the pane's scrolling boxes are too wide for it. */
    overflows: () =>
      root
        .locator("[role=log], [role=tabpanel]")
        .evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).length),
    reload,
    accessibilityFaults,
    /** Resolves once no run is in progress. */
    idle: () => button(root, "Stop").waitFor({ state: "detached" }),
  };
}

export const hasFocus = (target: Locator) => target.evaluate((element) => element === document.activeElement);
