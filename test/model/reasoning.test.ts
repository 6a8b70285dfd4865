import { expect, test } from "vitest";
import { connect } from "../../src/model/connect.ts";
import { chunk } from "../support/model-server.ts";
import { after, assistant, call, modelOn, refusal, result, user } from "./harness.ts";

const signed = (signature) => ({ extra_content: { google: { thought_signature: signature } } });
const toolCall = (id, more = {}) =>
  chunk({ tool_calls: [{ id, function: { name: "read", arguments: "{}" }, ...more }] });
const STOP = chunk({}, "stop");
const FOREIGN = [
  user("Go"),
  assistant({ text: "Hello" }),
  user("More"),
  assistant({
    calls: [call("a"), call("b")],
    reasoning: { madeBy: "another", data: { message: { reasoning: "Theirs" } } },
  }),
  result("a"),
  result("b"),
];

/** What goes back for a reply made of `events`, after it has been stored as JSON. */
async function replayed(events, choice = {}) {
  const { ask, requests } = await modelOn([{ events: [...events, STOP] }, { text: "Done" }], choice);
  await ask(JSON.parse(JSON.stringify(after(await ask()))));
  return requests[1].messages[2];
}

test.each([
  ["on its call", [toolCall("a", signed("S")), toolCall("b")]],
  ["in a delta of its own", [toolCall("a"), chunk({ tool_calls: [signed("S")] }), toolCall("b")]],
  ["after every call", [toolCall("a"), toolCall("b"), chunk({ tool_calls: [signed("S")] })]],
  ["before its call", [chunk({ tool_calls: [signed("S")] }), toolCall("a"), toolCall("b")]],
  ["beside the calls", [toolCall("a"), toolCall("b"), chunk(signed("S"))]],
])("Gemini's signature %s returns on the first call alone", async (_, events) => {
  for (const provider of ["gemini", "custom"]) {
    const message = await replayed(events, { provider });
    expect(message.tool_calls.map((each) => each.extra_content)).toEqual([signed("S").extra_content, undefined]);
  }
});

test.each(["gemini", "custom"])("Gemini on %s gets a placeholder for another model's calls", async (provider) => {
  const { ask, requests } = await modelOn(
    ({ messages }) =>
      messages[4].tool_calls[0].extra_content
        ? { text: "Done" }
        : { status: 400, body: [{ error: { code: 400, message: "Function call is missing a thought_signature" } }] },
    { provider },
  );
  await ask(FOREIGN);
  expect(requests).toHaveLength(provider === "gemini" ? 1 : 2);
  const [first, second] = requests.at(-1).messages[4].tool_calls;
  expect(first).toMatchObject(signed("skip_thought_signature_validator"));
  expect(second).not.toHaveProperty("extra_content");
});

test.each(["openrouter", "custom"])(
  "%s: text fragments merge, and encrypted entries stay as they came",
  async (provider) => {
    const text = (more) => ({ type: "reasoning.text", index: 0, format: "anthropic-claude-v1", ...more });
    const encrypted = (data) => ({ type: "reasoning.encrypted", index: 0, data });
    const fragments = [
      text({ text: "One ", signature: "" }),
      text({ text: "two" }),
      text({ signature: "S" }),
      text({ text: "Next" }),
      encrypted("A"),
      encrypted("B"),
    ];
    const message = await replayed([...fragments.map((each) => chunk({ reasoning_details: [each] })), toolCall("a")], {
      provider,
    });
    expect(message.reasoning_details).toEqual([
      text({ text: "One two", signature: "S" }),
      text({ text: "Next" }),
      encrypted("A"),
      encrypted("B"),
    ]);
  },
);

test.each([[["reasoning"]], [["reasoning_content"]], [["reasoning", "reasoning_content"]]])(
  "%j returns whole under its own name",
  async (names) => {
    const fields = (text) => Object.fromEntries(names.map((name) => [name, text]));
    const message = await replayed([chunk(fields("One ")), chunk(fields("two")), chunk({ content: "Text" })]);
    expect(message).toEqual({ role: "assistant", content: "Text", ...fields("One two") });
  },
);

test.each(["deepseek", "custom"])(
  "DeepSeek on %s gets reasoning_content on every assistant message",
  async (provider) => {
    const { ask, requests } = await modelOn(
      ({ messages }) =>
        messages.some((each) => each.role === "assistant" && each.reasoning_content === undefined)
          ? refusal(400, "The `reasoning_content` in the thinking mode must be passed back to the API.")
          : { text: "Done" },
      { provider },
    );
    await ask(FOREIGN);
    await ask(FOREIGN);
    expect(requests).toHaveLength(provider === "deepseek" ? 2 : 3);
    expect(JSON.stringify(requests)).not.toContain("Theirs");
  },
);

test("reasoning goes to no other model, nor to the same name elsewhere", async () => {
  const events = [chunk({ reasoning_content: "Private" }), toolCall("a", signed("Private")), STOP];
  const maker = await modelOn([{ events }]);
  const messages = after(await maker.ask());
  const elsewhere = await modelOn([{ text: "Done" }]);
  await elsewhere.ask(messages);
  const request = { system: "", messages, tools: [], signal: new AbortController().signal };
  await connect({ ...maker.choice, model: "other" }).ask(request);
  await connect(maker.choice).ask(request);
  expect([elsewhere.bodies[0], ...maker.bodies.slice(1)].map((body) => body.includes("Private"))).toEqual([
    false,
    false,
    true,
  ]);
});

test("a server that refuses its own reasoning back is not sent it again", async () => {
  const { ask, requests } = await modelOn(({ messages }) =>
    messages.some((each) => each.reasoning)
      ? refusal(400, "'messages.2' : property 'reasoning' is unsupported")
      : { events: [chunk({ reasoning: "Hm" }), toolCall("a"), STOP] },
  );
  const messages = after(await ask());
  await ask(messages);
  await ask(messages);
  expect(requests).toHaveLength(4);
});
