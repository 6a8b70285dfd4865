import { type KeyboardEvent, useRef } from "react";
import { entriesOf } from "../../agent/entries.ts";
import { useAssistant } from "../context.ts";

/** Up and Down walk through earlier messages, but never replace anything that the user has typed. */
export function useRecall(text: string, setText: (text: string) => void) {
  const { chat } = useAssistant();
  const position = useRef(-1);

  /** Returns whether it took the key. */
  return ({ key, shiftKey, currentTarget }: KeyboardEvent<HTMLTextAreaElement>): boolean => {
    const isUp = key === "ArrowUp";
    if (shiftKey || (!isUp && key !== "ArrowDown")) return false;
    const linesAhead = isUp ? text.slice(0, currentTarget.selectionStart) : text.slice(currentTarget.selectionEnd);
    if (linesAhead.includes("\n")) return false;
    const texts = entriesOf(chat.entries.get(), "user").map((entry) => entry.text);
    const sent = [...new Set(texts.filter(Boolean).reverse())];
    if (text === "") position.current = -1;
    else if (text !== sent[position.current]) return false;
    const next = position.current + (isUp ? 1 : -1);
    if (next < -1 || next >= sent.length) return false;
    position.current = next;
    setText(sent[next] ?? "");
    return true;
  };
}
