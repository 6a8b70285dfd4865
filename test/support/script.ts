const STAGES = [
  ["look", /Look for what formulas do not show/],
  ["fix", /the work will be checked again\.$/],
  ["summary", /\[Crossfoot\] (Verification is over|These figures in your summary)/],
];

const ROLES = ["Explore", "Audit", "Builder", "Reviewer", "Plan", "Oracle", "Test"];

export const textOf = ({ content }) =>
  Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "");

/**
 * Who a Chat Completions request is for: a built-in role in lowercase, `agent` (a user's own), `archivist`,
 * `main`, or the main agent at a stage of verification: `look`, `fix` or `summary`.
 */
export function speakerOf({ messages: [system, ...rest] }) {
  const prompt = textOf(system);
  if (prompt.startsWith("You write the notes")) return "archivist";
  if (!prompt.startsWith("You are Crossfoot"))
    return ROLES.find((role) => prompt.startsWith(`You are ${role}`))?.toLowerCase() ?? "agent";
  const opening = rest.findLastIndex((message) => message.role === "assistant" && !message.tool_calls?.length);
  const asked = rest
    .slice(opening + 1)
    .filter((message) => message.role === "user")
    .map(textOf);
  return STAGES.find(([, mark]) => asked.some((text) => mark.test(text.trim())))?.[0] ?? "main";
}

export const call = (name, input = {}) => ({ name, arguments: input });
export const calls = (...list) => ({ calls: list });
export const write = (range, cells) => call("write_range", { range, cells });
export const spawn = (...tasks) =>
  call("spawn_subagent", { tasks: tasks.map(([role, task, max_turns]) => ({ role, task, max_turns })) });

export const review = (concerns = [], rest = {}) => ({
  text: JSON.stringify({ correct: ["The formulas match their labels."], concerns, suggestions: [], ...rest }),
});
export const concern = (cell, issue, needsJudgment = false) => ({
  cells: [cell],
  issue,
  needs_judgment: needsJudgment,
});

const DEFAULTS = {
  fix: "No change.",
  summary: "The work is done.",
  reviewer: review(),
  archivist: "Notes.",
};

/**
 * A `respond` for startModelServer, from each speaker's replies in order. A reply is text, a scripted reply, or a
 * function of the request. In place of a list, one reply serves every time. A speaker with nothing left says "Done.",
 * but the Reviewer approves, and `look` gives the summary.
 */
export function script(speakers) {
  const turns = {};
  const nextOf = (speaker) => {
    const replies = speakers[speaker];
    turns[speaker] = (turns[speaker] ?? -1) + 1;
    return (Array.isArray(replies) ? replies[turns[speaker]] : replies) ?? DEFAULTS[speaker];
  };
  return async (request) => {
    const speaker = speakerOf(request);
    const next = nextOf(speaker) ?? (speaker === "look" ? nextOf("summary") : "Done.");
    const reply = typeof next === "function" ? await next(request) : next;
    return typeof reply === "string" ? { text: reply } : reply;
  };
}
