import { expect, test } from "vitest";
import { offerToContinue } from "../../src/cli/continuing.ts";
import { call, calls, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";

const read = { ...calls(call("get_selection")), usage: { inputTokens: 50_000, outputTokens: 0 } };

async function atTerminal(speakers, settings, answers) {
  const app = await harness(speakers, { settings });
  await app.ask("Add a margin.");
  const questions = [];
  const overtaken = await offerToContinue(app.assistant, async (question) => answers[questions.push(question) - 1]);
  return { app, questions, overtaken };
}

test("a run that ran out of credit goes on once the user says so, and its failure is no longer its outcome", async () => {
  const main = [calls(write("Model!A5", [["Margin", "=B4/B2", "=C4/C2"]])), { status: 402 }];
  const { app, overtaken } = await atTerminal({ main }, {}, ["y"]);
  expect([app.verdict().kind, app.entries("card").length]).toEqual(["verified", 1]);
  expect(overtaken.map(({ kind }) => kind)).toEqual(["notice", "summary"]);
});

test.each([
  ["a price, after one that cannot be read", ["three", "3,15", "n"], 3, /spent \$0\.30/],
  ["a cap in tokens", ["", "120000", "n"], 4, /used 150,000 tokens/],
  ["neither", ["", ""], 1, /no price/],
])("a cap with no price asks, and is given %s", async (_, answers, requests, ending) => {
  const { app, questions } = await atTerminal({ main: read }, { spendingCap: 0.2 }, answers);
  expect([questions.length, app.server.requests.length]).toEqual([answers.length, requests]);
  expect(app.entries("notice").at(-1).text).toMatch(ending);
});

test("a refused key is not worth asking about", async () => {
  expect((await atTerminal({ main: { status: 401 } }, {}, [])).questions).toEqual([]);
});
