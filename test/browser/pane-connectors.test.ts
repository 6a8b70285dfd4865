import { expect, test } from "vitest";
import { EVERYTHING, mockConnector, said, signInService } from "../support/connectors.ts";
import { button } from "../support/pane-page.ts";
import { paneTests } from "../support/pane-tests.ts";
import { call, calls, textOf } from "../support/script.ts";

const start = paneTests();

const lastResult = (request) => textOf(request.messages.findLast(({ role }) => role === "tool"));

/** Fills in the form, and gives the connector's row. */
async function add(pane, name, { command, address }) {
  const panel = await pane.settings("Connectors");
  await button(panel, "Add a connector").click();
  const form = panel.getByRole("form", { name: "Connector" });
  await form.getByLabel("Name").fill(name);
  if (command) await form.getByLabel("Kind").selectOption("program");
  await form.getByLabel(command ? "Command" : "Address").fill(command ?? address);
  await button(form, "Save and connect").click();
  return panel.getByRole("listitem", { name });
}

async function turnOn(row, tool) {
  await row.getByRole("checkbox", { name: `Use ${tool}`, exact: true }).click();
  await button(row, /^1 of \d+ tools? on$/).waitFor();
}

async function ask(pane, text) {
  await pane.show("Chat");
  await pane.send(text);
}

test("in the workbench, the reference server runs as a program, and a server with no CORS is signed in to", async () => {
  const service = await signInService();
  const mock = await mockConnector({ who: { answer: (_, { headers }) => said(headers.authorization) } }, { service });
  const sum = calls(call("mcp__all__get-sum", { a: 19, b: 23 }));
  const { page, pane, server } = await start({
    host: "workbench",
    speakers: { main: [sum, sum, lastResult, calls(call("mcp__crm__who")), lastResult] },
  });
  await page.goto(server.launchUrl);
  const command = [EVERYTHING.command, ...EVERYTHING.args].map((word) => `"${word}"`).join(" ");
  await turnOn(await add(pane, "all", { command }), "get-sum");
  await ask(pane, "Add them, twice.");
  await expect.poll(() => pane.awaitedCard.innerText()).toMatch(/Send to all: get-sum.*"a": 19/s);
  await button(pane.awaitedCard, "Allow in this chat").click();
  await pane.log.getByText("The sum of 19 and 23 is 42.").waitFor();
  expect(await pane.card(/Sent/).count()).toBe(2);

  const row = await add(pane, "crm", { address: mock.url });
  await row.getByText("needs a sign-in").waitFor();
  await button(row, "Sign in").click();
  await turnOn(row, "who");
  await page.reload();
  service.access.clear();
  await ask(pane, "Who am I?");
  await button(pane.awaitedCard, "Send").click();
  await pane.log.getByText("Bearer [key]").waitFor();
});

test("in Excel with no local server, a server that allows it is called from the page", async () => {
  const answer = () => said(JSON.stringify([{ month: "Jan", units: 40 }]));
  const [open, closed] = [await mockConnector({ sales: { answer } }, { cors: true }), await mockConnector({})];
  const importing = (request) =>
    calls(call("import_attachment", { name: /Attached: "(.*?)"/.exec(lastResult(request))[1], to: "Inputs!D1" }));
  const { pane } = await start({ speakers: { main: [calls(call("mcp__crm__sales", { year: 2027 })), importing] } });
  const isSound = async () => expect([await pane.overflows(), await pane.accessibilityFaults()]).toEqual([0, []]);
  await (await add(pane, "closed", { address: closed.url })).getByText("takes no calls from a web page").waitFor();
  await turnOn(await add(pane, "crm", { address: open.url }), "sales");
  await isSound();
  await ask(pane, "Fetch the sales.");
  await button(pane.awaitedCard, "Send").waitFor();
  await isSound();
  expect(open.calls).toEqual([]);
  await button(pane.awaitedCard, "Send").click();
  await pane.card(/Sent/).getByText("Attached: crm sales").waitFor();
  await expect.poll(() => pane.awaitedCard.innerText()).toMatch(/Jan.*40/s);
  expect(open.calls).toEqual([["sales", { year: 2027 }]]);
});
