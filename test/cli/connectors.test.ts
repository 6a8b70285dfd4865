import { expect, test } from "vitest";
import { commandLine } from "../support/command-line.ts";
import { EVERYTHING, mockConnector, said } from "../support/connectors.ts";
import { smallModel } from "../support/harness.ts";
import { call, calls } from "../support/script.ts";

const variable = (name) => `\${${name}}`;

async function withServers(mcpServers) {
  const cli = commandLine();
  await cli.putWorkbook("in.xlsx", smallModel());
  cli.put(".mcp.json", JSON.stringify({ mcpServers }));
  return cli;
}

test("the reference server works as a connector, for the tools that are allowed", async () => {
  const cli = await withServers({ all: { ...EVERYTHING, env: { DATA_TOKEN: variable("MINE") } } });
  const model = await cli.useModel({
    main: [
      calls(call("mcp__all__get-sum", { a: 19, b: 23 }), call("mcp__all__get-env"), call("mcp__all__get-tiny-image")),
    ],
  });
  Object.assign(cli.environment, { MINE: "s3cret-of-mine", OPENAI_API_KEY: "s3cret-of-the-model" });
  const allowed = ["--allow-tool", "mcp__all__get-sum", "--allow-tool", "mcp__all__get-env"];
  const options = ["--mcp-config", ".mcp.json", "--approve", "all", "--conversation", "chat.json", "--json"];
  const { status, out, progress } = await cli.run("run", "in.xlsx", "Add them.", ...options, ...allowed);
  const events = out.trim().split("\n").map(JSON.parse);
  expect(status).toBe(0);
  expect(events.filter(({ type }) => type === "send")).toMatchObject([
    { server: "all", tool: "get-sum", arguments: { a: 19, b: 23 }, status: "sent", approvedBy: "allowance" },
    { status: "sent" },
    { status: "denied", detail: expect.stringContaining("--allow-tool") },
  ]);
  const [sum, environment] = events.filter(({ type }) => type === "tool").map(({ result }) => result);
  expect(sum).toContain("is 42");
  expect(environment).toContain('"DATA_TOKEN": "[key]"');
  const heard = JSON.stringify(model.requests.map(({ messages, tools }) => [messages, tools]));
  expect([out, progress, heard, cli.bytes("chat.json")].join()).not.toContain("s3cret");
});

test("an .mcp.json is used only when it is named, and a bad server costs only itself", async () => {
  const answer = () => said("Fine");
  const [good, down] = [await mockConnector({ a: { answer }, b: { answer } }), await mockConnector({})];
  const many = await mockConnector(Object.fromEntries(Array.from({ length: 21 }, (_, at) => [`t${at}`, {}])));
  await down.close();
  const cli = await withServers({
    good: { type: "http", url: good.url, tools: ["a", "c"] },
    many: { url: many.url },
    down: { url: down.url },
    absent: { command: "./no-such-program" },
    failing: { command: process.execPath, args: ["-e", "throw new Error('No licence')"] },
    unset: { url: good.url, headers: { Authorization: variable("NOT_SET") } },
    old: { type: "sse", url: good.url },
  });
  const words = ["tool", "in.xlsx", "mcp__good__a", "{}", "mcp__good__b", "{}", "--allow-tool", "mcp__good__a"];
  expect((await cli.run(...words)).out).toContain("mcp__good__a is not one of your tools");
  expect(good.requests).toEqual([]);

  const { out, progress } = await cli.run(...words, "--mcp-config", ".mcp.json");
  expect(out).toMatch(/> Fine\n.*mcp__good__b is not one of your tools.*ask_user, mcp__good__a\.$/m);
  for (const warning of [
    /good has no tool c/,
    /many has 21 tools, so none is on/,
    /down could not be reached/,
    /absent could not be started/,
    /failing .*No licence/,
    /unset is left out.*NOT_SET/,
    /old is left out.*sse/,
  ])
    expect(progress).toMatch(warning);

  cli.put("bad.json", '{"token": s3cret}');
  const bad = await cli.run(...words, "--mcp-config", "bad.json");
  expect([bad.status, bad.progress]).toEqual([2, "Cannot read bad.json: it is not valid JSON.\n"]);
});
