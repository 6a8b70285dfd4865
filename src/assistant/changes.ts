import type { Change } from "../agent/change.ts";
import type { Gate } from "../agent/gate/gate.ts";
import { refuse } from "../workbook/errors.ts";
import type { Changes } from "./assistant.ts";
import type { Briefer } from "./chat/briefer.ts";

/** Undo and redo at the user's own click. The agent is told on its next turn. */
export function createChanges(gate: Gate, briefer: Briefer): Changes {
  const journal = gate.changes;
  const titles = (changes: readonly Change[]) => changes.map(({ title }) => `"${title}"`).join(", ");
  return {
    journal,
    undo: (id) =>
      gate.asUser(async (writer) => {
        const changes = [writer.find(id)];
        await writer.undo(changes);
        briefer.remark(`undid ${titles(changes)}`);
      }),
    undoRun: (runId) =>
      gate.asUser(async (writer) => {
        const changes = journal.get().filter(({ run, state }) => run === runId && state === "applied");
        if (changes.length === 0) refuse("That run has no change left to undo.");
        await writer.undo(changes);
        briefer.remark(`undid ${titles(changes)}`);
      }),
    redo: (id) =>
      gate.asUser(async (writer) => {
        const change = writer.find(id);
        await writer.redo(change);
        briefer.remark(`redid ${titles([change])}`);
      }),
  };
}
