const typed = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
const halves = (text) => [text.slice(0, text.length / 2), text.slice(text.length / 2)];

/** A message of these content blocks, streamed as Anthropic's Messages API does. */
export function anthropicEvents(blocks, stop_reason, { output_tokens = 1, ...usage } = { input_tokens: 1 }) {
  const streamed = blocks.flatMap((block, index) => {
    const [start, deltas] = {
      text: () => [{ text: "" }, halves(block.text).map((text) => ({ type: "text_delta", text }))],
      thinking: () => [
        { thinking: "", signature: "" },
        [
          ...halves(block.thinking).map((thinking) => ({ type: "thinking_delta", thinking })),
          { type: "signature_delta", signature: block.signature },
        ],
      ],
      redacted_thinking: () => [{}, []],
      tool_use: () => [
        { input: {} },
        halves(JSON.stringify(block.input)).map((partial_json) => ({ type: "input_json_delta", partial_json })),
      ],
    }[block.type]();
    return [
      { type: "content_block_start", index, content_block: { ...block, ...start } },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ];
  });
  return [
    { type: "message_start", message: { role: "assistant", content: [], usage: { ...usage, output_tokens: 1 } } },
    { type: "ping" },
    ...streamed,
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens } },
    { type: "message_stop" },
  ].map(typed);
}

export const ollamaLines = (...parts) => parts.map((part) => `${JSON.stringify(part)}\n`);

/** A scripted reply's text and calls in the APIs other than Chat Completions, by the end of their path. */
export const NATIVE_STREAMS = {
  messages: ({ text, calls = [] }, request) =>
    anthropicEvents(
      [
        ...(text ? [{ type: "text", text }] : []),
        ...calls.map((call, index) => ({
          type: "tool_use",
          id: `toolu_${request}_${index}`,
          name: call.name,
          input: call.arguments ?? {},
        })),
      ],
      calls.length > 0 ? "tool_use" : "end_turn",
    ),
  chat: ({ text = "", calls = [], usage }) =>
    ollamaLines(
      { message: { content: text, tool_calls: calls.map((call) => ({ function: call })) }, done: false },
      { done: true, done_reason: "stop", prompt_eval_count: usage?.inputTokens, eval_count: usage?.outputTokens },
    ),
  responses: ({ text, calls = [] }, request) => [
    ...[
      ...(text ? [{ type: "message", role: "assistant", content: [{ type: "output_text", text }] }] : []),
      ...calls.map(({ name, arguments: input = {} }, index) => ({
        type: "function_call",
        call_id: `call_${request}_${index}`,
        name,
        arguments: JSON.stringify(input),
      })),
    ].map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: {} },
  ],
};
