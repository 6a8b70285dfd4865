import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { BookOpen20Regular, Chat20Regular } from "@fluentui/react-icons";
import { useCallback } from "react";
import { useAssistant, useStore } from "../context.ts";
import { useSharedStyles } from "../styles.ts";
import { useLoaded } from "../use-loaded.ts";
import { AuditStarter, Starter } from "./starter.tsx";
import { startersFor } from "./starters.ts";

const useStyles = makeStyles({
  root: { paddingTop: "24px" },
  starters: { gap: tokens.spacingVerticalSNudge },
});

export function EmptyState() {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { workbook, chat, notes } = useAssistant();
  const read = useLoaded(useCallback(async (signal) => startersFor(await workbook.read({ signal })), [workbook]));
  const hasMemory = useStore(notes.memory) !== "";
  return (
    <div className={mergeClasses(shared.page, styles.root)}>
      <div className={shared.tight}>
        <h2 className={shared.title}>What shall we work on?</h2>
        <p className={shared.muted}>You approve each change, and the work is checked before you get the summary.</p>
      </div>
      <div className={mergeClasses(shared.stack, styles.starters)}>
        <AuditStarter />
        {read.state === "ready" &&
          read.value.map((text) => (
            <Starter key={text} icon={<Chat20Regular />} text={text} onClick={() => chat.send({ text })} />
          ))}
        {read.state === "ready" && !hasMemory && (
          <Starter
            icon={<BookOpen20Regular />}
            text="Learn this workbook's conventions"
            detail="Drafts a memory that is kept in the file."
            onClick={() => chat.send({ text: "/init" })}
          />
        )}
      </div>
    </div>
  );
}
