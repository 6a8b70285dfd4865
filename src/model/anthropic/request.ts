import type {
  Base64ImageSource,
  ContentBlock,
  ContentBlockParam,
  ImageBlockParam,
  MessageCreateParamsBase,
  MessageParam,
  TextBlockParam,
  ToolUseBlockParam,
} from "@anthropic-ai/sdk/resources/messages/messages";
import { BREAKPOINT, breakpointsIn } from "../caching.ts";
import type { Effort } from "../choice.ts";
import type { Dialect } from "../dialect.ts";
import type { AssistantMessage } from "../history.ts";
import { objectsAt } from "../json.ts";
import type { Image, Message } from "../model.ts";
import type { Prompt } from "../protocol.ts";

/** Thinking tokens, for the models that take no effort. The first is the least that they accept. */
const BUDGETS: Readonly<Record<Exclude<Effort, "none">, number>> = {
  minimal: 1024,
  low: 4000,
  medium: 8000,
  high: 16_000,
  xhigh: 24_000,
  max: 32_000,
};

export const textOfBlocks = (blocks: readonly ContentBlock[]): string =>
  blocks.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n\n");

export function anthropicRequest({ system, messages, tools }: Prompt, dialect: Dialect): MessageCreateParamsBase {
  return {
    model: dialect.model,
    max_tokens: dialect.cap,
    ...thinkingFor(dialect),
    ...(tools.length > 0 && {
      tools: tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: { ...parameters, type: "object" } })),
    }),
    ...(system && { system: [{ type: "text", text: system, ...BREAKPOINT }] }),
    messages: turnsOf(messages),
  };
}

function thinkingFor({ effort, effortField, cap }: Dialect): Partial<MessageCreateParamsBase> {
  if (effort === undefined) return {};
  if (effort === "none") return { thinking: { type: "disabled" } };
  if (effortField !== "budget")
    return { thinking: { type: "adaptive" }, output_config: { effort: effort === "minimal" ? "low" : effort } };
  const budget = Math.max(BUDGETS.minimal, Math.min(BUDGETS[effort], Math.floor(cap / 2)));
  return { thinking: { type: "enabled", budget_tokens: budget } };
}

/** All the results of a reply's calls go in one user turn, before anything else in it. */
function turnsOf(messages: readonly Message[]): MessageParam[] {
  const marked = new Set([...breakpointsIn(messages), messages.at(-1)]);
  const turns: { role: "user" | "assistant"; content: ContentBlockParam[] }[] = [];
  for (const message of messages) {
    const role = message.role === "assistant" ? "assistant" : "user";
    const content = blocksOf(message).map((block, index, all) =>
      marked.has(message) && index === all.length - 1 ? { ...block, ...BREAKPOINT } : block,
    );
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...content);
    else turns.push({ role, content });
  }
  return turns;
}

/** Other providers' ids hold characters that this API refuses. */
const idOf = (id: string): string => id.replace(/[^\w-]/g, "_");

const textBlocks = (text: string): TextBlockParam[] => (text.trim() ? [{ type: "text", text }] : []);

const imageBlock = ({ mediaType, base64 }: Image): ImageBlockParam => ({
  type: "image",
  source: { type: "base64", media_type: mediaType as Base64ImageSource["media_type"], data: base64 },
});

function blocksOf(message: Message): ContentBlockParam[] {
  if (message.role === "assistant") return assistantBlocks(message);
  const content = [...textBlocks(message.text), ...(message.images ?? []).map(imageBlock)];
  return message.role === "user" ? content : [{ type: "tool_result", tool_use_id: idOf(message.callId), content }];
}

/** Thinking goes back untouched and in its place among the other blocks, or before them if those have been changed. */
function assistantBlocks({ text, calls, reasoning }: AssistantMessage): ContentBlockParam[] {
  const uses = calls.map(
    (call): ToolUseBlockParam => ({
      type: "tool_use",
      id: idOf(call.id),
      name: call.name,
      input: JSON.parse(call.arguments),
    }),
  );
  const made = objectsAt(reasoning?.data, "content") as unknown as ContentBlock[];
  const thoughts = made.filter((block) => block.type === "thinking" || block.type === "redacted_thinking");
  const madeUses: ContentBlock[] = made.filter(({ type }) => type === "tool_use");
  if (textOfBlocks(made) !== text || madeUses.length !== uses.length)
    return [...thoughts, ...textBlocks(text), ...uses];
  return made.flatMap((block): ContentBlockParam | ContentBlockParam[] => {
    if (block.type === "text") return textBlocks(block.text);
    return uses[madeUses.indexOf(block)] ?? thoughts.filter((thought) => thought === block);
  });
}
