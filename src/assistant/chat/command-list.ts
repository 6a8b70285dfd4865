/** The commands that are not just an agent's name. */
export const COMMANDS = {
  plan: { description: "Switch to Plan mode, or have the plan role draft a plan for a task.", argument: "task" },
  work: { description: "Switch to Work mode." },
  "review-plan": { description: "Have the Reviewer check the open plan." },
  promote: { description: "Carry out the open plan.", argument: "remarks" },
  audit: { description: "Open the findings, or send the audit role on a task.", argument: "task" },
  init: { description: "Draft the workbook's memory." },
  undo: { description: "Undo the last change." },
  cost: { description: "Show tokens and money spent." },
  clear: { description: "Start a new conversation." },
  help: { description: "List the commands and agents." },
} as const;

export type CommandName = keyof typeof COMMANDS;

export const isCommandName = (name: string): name is CommandName => Object.hasOwn(COMMANDS, name);

/** Undefined for an ordinary message, which may still start with a slash, as a path does. */
export function parseCommand(text: string): { name: string; argument: string } | undefined {
  const [, name, argument = ""] = /^\/([a-z0-9-]+)(?:\s+([\s\S]*))?$/i.exec(text.trim()) ?? [];
  return name === undefined ? undefined : { name: name.toLowerCase(), argument };
}
