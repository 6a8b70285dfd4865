import { makeStyles } from "@fluentui/react-components";
import type { Change } from "../../agent/change.ts";
import { useAssistant } from "../context.ts";
import { Problem } from "../parts/problem.tsx";
import { useAction } from "../use-action.ts";
import { useStorePart } from "../use-store.ts";
import { CardButton } from "./card-button.tsx";

const useStyles = makeStyles({ problem: { flexBasis: "100%" } });

export function UndoBar({ change }: { change: Change }) {
  const styles = useStyles();
  const { changes } = useAssistant();
  const { run, busy, problem } = useAction();
  // The whole run is offered once, on its newest change that still stands.
  const runSize = useStorePart(changes.journal, (journal) => {
    const applied = journal.filter(({ run, state }) => run === change.run && state === "applied");
    return applied.at(-1)?.id === change.id ? applied.length : 0;
  });
  const button = (name: string, action: () => Promise<void>) => (
    <CardButton disabled={busy} onPress={() => run(action)}>
      {name}
    </CardButton>
  );
  return (
    <>
      {runSize > 1 && button(`Undo run (${runSize})`, () => changes.undoRun(change.run))}
      {change.state === "applied" && button("Undo", () => changes.undo(change.id))}
      {change.state === "undone" && button("Redo", () => changes.redo(change.id))}
      {problem && (
        <div className={styles.problem}>
          <Problem text={problem} />
        </div>
      )}
    </>
  );
}
