import { closest } from "fastest-levenshtein";
import { z } from "zod";
import { isObject } from "../base/json.ts";
import { messageOf } from "../base/wording.ts";
import type { ToolCall, ToolSpec } from "../model/model.ts";
import type { Tool } from "./tool.ts";

export type Prepared = { readonly tool: Tool; readonly input: unknown } | { readonly problem: string };

export function specOf(tool: Tool): ToolSpec {
  const parameters = tool.kind === "external" ? tool.parameters : z.toJSONSchema(tool.input, { io: "input" });
  return { name: tool.name, description: tool.description, parameters };
}

const argumentNames = (tool: Tool): string[] =>
  tool.input instanceof z.ZodObject ? Object.keys(tool.input.shape) : [];

/** An ignored argument would look to the model like one that worked. */
function unknownArguments(tool: Tool, given: Record<string, unknown>): string[] {
  const known = argumentNames(tool);
  if (known.length === 0) return [];
  return Object.keys(given)
    .filter((name) => !known.includes(name))
    .map((name) => `${name}: no such argument. Did you mean ${closest(name, known)}?`);
}

function parseInput(tool: Tool, given: Record<string, unknown>): Prepared {
  // Models fill optional arguments with null.
  const present = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  const parsed = tool.input.safeParse(present);
  const issues =
    parsed.error?.issues.slice(0, 5).map(({ path, message }) => `${path.join(".") || "arguments"}: ${message}`) ?? [];
  const problems = [...unknownArguments(tool, present), ...issues];
  if (problems.length === 0) return { tool, input: parsed.data };
  const remedy = `Call it again. Its arguments are: ${argumentNames(tool).join(", ")}.`;
  return {
    problem: [
      `Invalid arguments for ${tool.name}, so nothing was done.`,
      ...problems.map((line) => `- ${line}`),
      remedy,
    ].join("\n"),
  };
}

/** Finds the tool among those that the caller holds, and checks the arguments against its schema. */
export function prepare(tools: readonly Tool[], call: ToolCall): Prepared {
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool)
    return {
      problem: `${call.name} is not one of your tools. You have: ${tools.map(({ name }) => name).join(", ") || "none"}.`,
    };
  let given: unknown;
  try {
    given = JSON.parse(call.arguments.trim() || "{}");
  } catch (error) {
    return {
      problem: `The arguments for ${tool.name} are not valid JSON (${messageOf(error)}). Call it again with one JSON object.`,
    };
  }
  return isObject(given)
    ? parseInput(tool, given)
    : { problem: `The arguments for ${tool.name} must be one JSON object. Call it again.` };
}
