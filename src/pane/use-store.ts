import type { ReadableAtom } from "nanostores";
import { useRef, useSyncExternalStore } from "react";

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
