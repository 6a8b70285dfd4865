import { useEffect, useState } from "react";
import { messageOf } from "../base/wording.ts";

export type Loaded<Value> =
  | { readonly state: "loading" }
  | { readonly state: "ready"; readonly value: Value }
  | { readonly state: "failed"; readonly reason: string };

const LOADING = { state: "loading" } as const;

/** Runs `load` whenever it changes, so it must be stable. The signal fires once its result is no longer wanted. */
export function useLoaded<Value>(load: (signal: AbortSignal) => Promise<Value>): Loaded<Value> {
  const [settled, setSettled] = useState<{ load: typeof load; result: Loaded<Value> }>();
  useEffect(() => {
    const wanted = new AbortController();
    const settle = (result: Loaded<Value>) => wanted.signal.aborted || setSettled({ load, result });
    load(wanted.signal).then(
      (value) => settle({ state: "ready", value }),
      (error: unknown) => settle({ state: "failed", reason: messageOf(error) }),
    );
    return () => wanted.abort();
  }, [load]);
  return settled?.load === load ? settled.result : LOADING;
}
