import { sumBy } from "es-toolkit";
import type { Message, Reply, ToolSpec } from "./model.ts";
import type { Prompt } from "./protocol.ts";

export const TOKENS_PER_IMAGE = 1_500;

/** Roughly where tokenizers split. Prose takes four characters a token and formulas two, so no one ratio serves. */
const PIECE = /[A-Za-z]{1,9}|\d{1,2}|[!-/:-@[-`{-~]{1,4}|\n+|[^\s!-~]/g;
/** A tokenizer may split a word or three digits, but does not join two. */
const WORD = /[\p{L}\p{M}]+|\p{N}{1,3}/gu;

const matchesOf = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0;

const textOf = ({ text, calls = [] }: Pick<Reply, "text"> & Partial<Pick<Reply, "calls">>): string =>
  [text, ...calls.flatMap((call) => [call.name, call.arguments])].join(" ");

/** An estimate, for when the endpoint has given no count. */
export const tokensOf = (text: string): number => matchesOf(PIECE, text);

export const tokensIn = (messages: readonly Message[]): number =>
  sumBy(
    messages,
    (message) =>
      tokensOf(textOf(message)) + ("images" in message ? (message.images?.length ?? 0) : 0) * TOKENS_PER_IMAGE,
  );

export const replyTokens = (reply: Pick<Reply, "text" | "calls">): number => tokensOf(textOf(reply));

export const promptTokens = ({ system, tools, messages }: Prompt): number =>
  tokensOf(system + JSON.stringify(tools)) + tokensIn(messages);

/** A server may render a schema without JSON Schema's own words. */
const wordsOf = (tools: readonly ToolSpec[]): string =>
  JSON.stringify(tools).replace(
    /"(name|type|description|parameters|properties|items|required|enum|anyOf|object|array)"|\\./g,
    " ",
  );

/** The fewest tokens that a server can count if it read all of the prompt. */
export const leastTokens = ({ system, tools, messages }: Prompt): number =>
  sumBy([system, wordsOf(tools), ...messages.map(textOf)], (text) => matchesOf(WORD, text));
