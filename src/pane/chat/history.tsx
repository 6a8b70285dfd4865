import { Button, makeStyles, mergeClasses } from "@fluentui/react-components";
import { Fragment, memo, useState } from "react";
import { costOf, describeCost } from "../../agent/cost.ts";
import { MAIN_THREAD } from "../../agent/entries.ts";
import { capitalized } from "../../base/wording.ts";
import { useAssistant, useStore, useStoreList } from "../context.ts";
import { useSharedStyles } from "../styles.ts";
import { entriesOfRun, rowsIn } from "./outline.ts";
import { Row } from "./row.tsx";

/** A long conversation opens on this many rows, so that it opens at once. */
const PAGE = 200;

const useStyles = makeStyles({
  // Containment spares the browser from laying out or painting these rows again for a streamed token.
  root: { padding: "12px 12px 8px", contain: "content" },
});

/** What a finished run cost, its sub-agents included. A summary gives this itself. */
const RunCost = memo(function RunCost({ run }: { run: string }) {
  const shared = useSharedStyles();
  const entries = useStoreList(useAssistant().chat.entries, entriesOfRun(run));
  const cost = costOf(entries);
  if (cost.requests === 0 || entries.some(({ kind }) => kind === "summary")) return null;
  return <p className={shared.muted}>{capitalized(describeCost(cost))}</p>;
});

/** The main thread's rows. It knows nothing of the reply that is streaming below it. */
export const History = memo(function History() {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { chat } = useAssistant();
  const rows = useStoreList(chat.entries, rowsIn(MAIN_THREAD));
  const running = useStore(chat.running);
  const lastPage = Math.max(0, rows.length - PAGE);
  const [opensAt, setOpensAt] = useState(lastPage);
  const start = Math.min(opensAt, lastPage);
  const endOfRun = new Map(rows.filter(({ kind }) => kind !== "notice").map(({ run, id }) => [run, id]));
  if (running) endOfRun.delete(rows.at(-1)?.run ?? "");

  return (
    <div className={mergeClasses(shared.stack, styles.root)}>
      {start > 0 && (
        <Button size="small" aria-expanded={false} onClick={() => setOpensAt(Math.max(0, start - PAGE))}>
          Show earlier messages
        </Button>
      )}
      {rows.slice(start).map((entry) => (
        <Fragment key={entry.id}>
          <Row entry={entry} />
          {endOfRun.get(entry.run) === entry.id && <RunCost run={entry.run} />}
        </Fragment>
      ))}
    </div>
  );
});
