import type { ReadableAtom } from "nanostores";
import { createContext, use, useRef, useSyncExternalStore } from "react";
import type { Assistant } from "../assistant/assistant.ts";

export const useStore = <State>(store: ReadableAtom<State>): State => useSyncExternalStore(store.listen, store.get);

/** Redraws only when the part changes, so `select` must return a primitive or something that the state holds. */
export const useStorePart = <State, Part>(store: ReadableAtom<State>, select: (state: State) => Part): Part =>
  useSyncExternalStore(store.listen, () => select(store.get()));

/** Redraws only when the list's items change. */
export function useStoreList<State, Item>(store: ReadableAtom<State>, select: (state: State) => readonly Item[]) {
  const known = useRef<readonly Item[]>([]);
  return useStorePart(store, (state) => {
    const items = select(state);
    const same = items.length === known.current.length && items.every((item, index) => item === known.current[index]);
    if (!same) known.current = items;
    return known.current;
  });
}

export type View = "chat" | "findings" | "map" | "compare" | "conversations" | "settings";

export interface PaneServices {
  readonly assistant: Assistant;
  show(view: View): void;
  /** Tells the user of a failure that has no place of its own to appear. */
  report(error: unknown): void;
}

export const PaneContext = createContext<PaneServices | undefined>(undefined);

export function usePane(): PaneServices {
  const services = use(PaneContext);
  if (!services) throw new Error("This component belongs inside the pane.");
  return services;
}

export const useAssistant = (): Assistant => usePane().assistant;
