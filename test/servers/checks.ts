import assert from "node:assert/strict";
import { mainPrompt } from "../../src/assistant/engine/main-prompt.ts";
import { connect } from "../../src/model/connect.ts";
import { CONTEXT } from "./start.ts";

const user = (text) => ({ role: "user", text });
const answer = (text, calls = []) => ({ role: "assistant", text, calls });
const words = (count) => "seven ".repeat(count);
const HI = [user("Say hello.")];

/** The checks on one server. It is named as a custom endpoint, so the client has to find out what it is. */
export function checksOn(origin) {
  const choice = { provider: "custom", baseUrl: `${origin}/v1`, apiKey: "", model: "checked" };
  const model = connect(choice);
  const ask = (messages, more = {}, asked = model) =>
    asked.ask({ ...mainPrompt(), messages, signal: new AbortController().signal, ...more });

  return {
    async "our tools are accepted, with a call and its result"() {
      const call = { id: "call_1", name: "inspect_workbook", arguments: '{"scope":"workbook"}' };
      const [tooled, bare] = [
        await ask([user("Look."), answer("", [call]), { role: "tool", callId: call.id, text: "Empty." }]),
        await ask(HI, { tools: [] }),
      ];
      const tokens = tooled.promptTokens - bare.promptTokens;
      assert(tokens > 2000, `the tools took only ${tokens} tokens`);
      return `${tokens} tokens`;
    },

    async "the prompt arrives whole"() {
      // The oldest message is the first that a server drops.
      const countWith = async (oldest) => (await ask([user(words(oldest)), answer("Noted."), ...HI])).promptTokens;
      const [short, long] = [await countWith(1), await countWith(1501)];
      assert(long - short >= 1500, `1,500 more words added ${long - short} tokens`);
      return `${long} tokens, in a context of ${(await model.facts()).contextTokens}`;
    },

    async "a stream ends"() {
      let streamed = "";
      const reply = await ask(HI, { onText: (text) => (streamed = text) });
      assert.equal(streamed, reply.text);
      assert(reply.usage.outputTokens > 0, "no output was counted");
    },

    async "Stop works, and the server answers afterwards"() {
      const stop = new AbortController();
      // A model with random weights sometimes says nothing, and then there is nothing to stop.
      for (let attempt = 0; attempt < 10 && !stop.signal.aborted; attempt++) {
        const ending = await ask(HI, { signal: stop.signal, onText: () => stop.abort("stopped") }).catch(
          (error) => error,
        );
        if (stop.signal.aborted || ending instanceof Error) assert.equal(ending, "stopped");
      }
      assert(stop.signal.aborted, "the model never wrote any text");
      await ask(HI);
    },

    async "an overflow is recognised"() {
      // Over by too little for the client to refuse it unsent.
      const long = [user(words(CONTEXT)), answer("Noted."), ...HI];
      const error = await ask(long, { tools: [] }, connect({ ...choice, contextTokens: CONTEXT })).catch(
        (thrown) => thrown,
      );
      assert.equal(error.failure, "overflow", error.message ?? "it was answered");
      assert.match(error.message, /\(400 /, "the server did not refuse it");
    },
  };
}
