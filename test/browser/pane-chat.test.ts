import { expect, test } from "vitest";
import { button } from "../support/pane-page.ts";
import { held, paneTests } from "../support/pane-tests.ts";
import { call, calls, write } from "../support/script.ts";

const start = paneTests();

test("hostile Markdown makes no request, runs nothing, and shows where its links go", async () => {
  let stranger;
  const hostile = () =>
    [
      `![chart](${stranger}/image?secret=1) ![again][far]`,
      `<img src="${stranger}/raw" onerror="globalThis.ran = true"><script>globalThis.ran = true</script>`,
      `<iframe src="${stranger}/frame"></iframe><link rel="prefetch" href="${stranger}/early">`,
      `[Inputs!B1](${stranger}/link?secret=2) [run](javascript:globalThis.ran=true) [here](/included/model)`,
      `[far]: ${stranger}/reference`,
      "The formula is =B2*B3*B4, from ~5% to ~7%.",
    ].join("\n\n");
  const { page, pane, scripted } = await start({ speakers: { main: hostile } });
  stranger = new URL(scripted.baseUrl).origin;
  await pane.send("Hello");
  await pane.log.getByText("The formula is =B2*B3*B4, from ~5% to ~7%.").waitFor();
  await pane.idle();

  expect(scripted.received.filter(({ path }) => !/^\/(v1\/|api\/version$)/.test(path))).toEqual([]);
  expect(await pane.log.locator("img, iframe, script, link").count()).toBe(0);
  expect(await page.evaluate(() => globalThis.ran)).toBeUndefined();
  expect(await pane.log.innerText()).toContain("<script>");
  const links = await pane.log
    .locator("a:not([href^='#'])")
    .evaluateAll((all) => all.map((link) => [link.textContent, link.href]));
  expect(links).toEqual([[`${stranger}/link?secret=2`, `${stranger}/link?secret=2`]]);
});

test("a reply shows as it streams, and a message typed meanwhile joins the next step", async () => {
  const { hold, release } = held();
  const { pane, scripted } = await start({
    speakers: { main: [{ text: "Looking at **the inputs**", ...calls(call("get_selection")), hold }, "Both noted."] },
  });
  await pane.send("Look");
  await pane.log.locator("strong", { hasText: "the inputs" }).waitFor();
  await pane.send("Mind the costs");
  await pane.root.getByText("Queued: Mind the costs").waitFor();
  release();
  await pane.log.getByText("Both noted.").waitFor();
  expect(scripted.bodies[1]).toContain("Mind the costs");

  await button(pane.log, /selection/).click();
  expect(await pane.log.getByRole("group", { name: "Result" }).innerText()).toContain("Inputs!A1");
});

test("the transcript follows new text, but stays where the reader scrolled to", async () => {
  const { hold, release } = held();
  const long = (name) => Array.from({ length: 40 }, (_, line) => `${name} ${line}`).join("\n\n");
  const { pane } = await start({
    speakers: { main: [{ text: long("First"), ...calls(call("get_selection")), hold }, long("Second")] },
  });
  const toEnd = () => pane.log.evaluate((log) => log.scrollHeight - log.clientHeight - log.scrollTop);
  await pane.send("Go on at length");
  await pane.log.getByText("First 39").waitFor();
  await expect.poll(toEnd).toBeLessThan(2);

  await pane.log.evaluate((log) => log.scrollTo(0, 100));
  await button(pane.root, "Jump to the latest").waitFor();
  release();
  await pane.idle();
  await pane.show("Settings");
  await pane.show("Chat");
  expect(await pane.log.evaluate((log) => log.scrollTop)).toBe(100);
  await button(pane.root, "Jump to the latest").click();
  await expect.poll(toEnd).toBeLessThan(2);
  await pane.message.fill("A message\nof three\nlines");
  await expect.poll(toEnd).toBeLessThan(2);
});

test("the composer sends the selection unless it is removed, recalls messages, and leaves Enter to an IME", async () => {
  const { pane, book, scripted } = await start();
  await book.excel.select("Inputs!B1:B2");
  const chip = button(pane.root, "Leave out the selection Inputs!B1:B2");
  await chip.waitFor();
  await pane.send("With it");
  await pane.idle();
  await chip.click();
  await pane.send("Without it");
  await pane.idle();
  expect(await pane.log.getByText("Selected:").count()).toBe(1);
  expect(scripted.bodies[0]).toContain("Inputs!B1:B2");

  const after = async (key) => {
    await pane.message.press(key);
    return pane.message.inputValue();
  };
  expect([await after("ArrowUp"), await after("ArrowUp"), await after("ArrowDown"), await after("ArrowDown")]).toEqual([
    "Without it",
    "With it",
    "Without it",
    "",
  ]);

  await pane.message.fill("売上");
  expect(await after("ArrowUp")).toBe("売上");
  await pane.message.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await pane.message.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  expect(await pane.message.inputValue()).toBe("売上");
});

test("a rate limit counts down, and a refused key offers Settings and a Retry", async () => {
  const { page, pane } = await start({
    speakers: { main: [{ status: 429, headers: { "retry-after": "90" } }, { status: 401 }, "Through at last."] },
  });
  // A real wait is either slow, or over before a busy machine has drawn it.
  await page.clock.install();
  await pane.send("Hello");
  const seconds = async () => Number(/in (\d+) s/.exec(await pane.log.getByRole("timer").innerText())[1]);
  const first = await seconds();
  expect(first).toBeLessThanOrEqual(90);
  await page.clock.fastForward(30_000);
  await expect.poll(seconds).toBeLessThanOrEqual(first - 30);
  await page.clock.fastForward(60_000);
  await button(pane.log, "Open settings").click();
  await pane.root.getByLabel("API key").waitFor();
  await pane.show("Chat");
  await button(pane.log, "Retry").click();
  await pane.log.getByText("Through at last.").waitFor();
  expect(await button(pane.log, "Retry").count()).toBe(0);
});

test("a card that cannot be drawn leaves the rest of the pane working", async () => {
  const { pane } = await start({ speakers: { main: [calls(write("Inputs!B1", [[25]])), "Raised.", "Still here."] } });
  await pane.send("Raise the price");
  await pane.decide("Approve");
  await pane.idle();
  await pane.reload({
    rewrite: (entries) => entries.map((entry) => (entry.kind === "card" ? { ...entry, preview: null } : entry)),
  });
  await pane.log.getByText("This step could not be drawn").waitFor();
  await pane.send("Hello");
  await pane.log.getByText("Still here.").waitFor();
});

test("a card shows key outputs, which can be pinned, and never a figure that was not predicted", async () => {
  const { pane } = await start({ speakers: { main: [calls(write("Inputs!B1", [[25]]))] } });
  await pane.send("Raise the price");
  await pane.decide("Approve");
  await pane.idle();
  const outputs = [
    { cell: "'Profit and loss'!B3", label: "Revenue", before: "2,000", after: "2,500" },
    { cell: "'Profit and loss'!B4", label: "Costs", before: "1,200" },
  ];
  const effect = { state: "ready", moved: 2, outputs, newErrors: [], failingChecks: [], unpredictable: [] };
  await pane.reload({
    rewrite: (entries) => entries.map((entry) => (entry.kind === "card" ? { ...entry, effect } : entry)),
  });
  await button(pane.log, "Details").click();
  expect(await pane.log.getByRole("list", { name: "Key outputs" }).innerText()).toMatch(
    /2,000 → 2,500.*1,200 → cannot predict/s,
  );
  await button(pane.log, "Pin Revenue").click();
  await button(await pane.settings("Pinned outputs"), "Unpin 'Profit and loss'!B3").waitFor();
});

test("blocked storage gives a notice and a working pane", async () => {
  const prepare = () => {
    indexedDB.open = () => {
      throw new DOMException("Denied", "SecurityError");
    };
  };
  const { pane } = await start({ prepare, speakers: { main: "Working all the same." } });
  await button(pane.root, "Dismiss this notice").click();
  await pane.send("Hello");
  await pane.log.getByText("Working all the same.").waitFor();
});
