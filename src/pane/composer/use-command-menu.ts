import { type KeyboardEvent, useId, useState } from "react";
import type { Command } from "../../assistant/assistant.ts";
import { useAssistant } from "../context.ts";

const MOVES: Readonly<Record<string, number>> = { ArrowDown: 1, ArrowUp: -1 };

/** Those that start with what was typed come first, and an exact match before all. */
function matching(commands: readonly Command[], typed: string): Command[] {
  const rank = ({ name }: Command) => (name === typed ? -1 : Math.sign(name.indexOf(typed)));
  return commands.filter(({ name }) => name.includes(typed)).toSorted((a, b) => rank(a) - rank(b));
}

/** The `/` menu, which is open while the message is a slash and part of a name. */
export function useCommandMenu(text: string, setText: (text: string) => void) {
  const { chat } = useAssistant();
  const id = useId();
  const [state, setState] = useState({ text, index: 0, closed: false });
  if (state.text !== text) setState({ text, index: 0, closed: false });
  const typed = /^\/(\S*)$/.exec(text)?.[1]?.toLowerCase();
  const commands = typed === undefined || state.closed ? [] : matching(chat.commands(), typed);
  const active = commands[state.index];
  const choose = ({ name }: Command) => setText(`/${name} `);

  /** Returns whether the menu took the key. */
  function takeKey({ key, shiftKey }: KeyboardEvent): boolean {
    if (!active || shiftKey) return false;
    const move = MOVES[key];
    if (move) setState({ ...state, index: (state.index + move + commands.length) % commands.length });
    else if (key === "Escape") setState({ ...state, closed: true });
    else if (key === "Tab" || (key === "Enter" && active.name !== typed)) choose(active);
    else return false;
    return true;
  }

  return { id, commands, active, optionId: ({ name }: Command) => `${id}-${name}`, choose, takeKey };
}
