import { useState } from "react";
import { messageOf } from "../base/wording.ts";

/** Something the user sets off that takes time and can fail. It cannot be started twice at once. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();

  async function run(action: () => Promise<unknown>): Promise<void> {
    if (busy) return;
    setBusy(true);
    setProblem(undefined);
    try {
      await action();
    } catch (error) {
      setProblem(messageOf(error));
    } finally {
      setBusy(false);
    }
  }

  return { run, busy, problem };
}
