import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { Dismiss16Regular } from "@fluentui/react-icons";
import { useEffect, useRef } from "react";
import { currentChecklist, type StepStatus } from "../../assistant/chat/checklist.ts";
import { dotted } from "../../base/wording.ts";
import { useAssistant, useStore, useStoreList } from "../context.ts";
import { Disclosure } from "../parts/disclosure.tsx";
import { IconButton } from "../parts/icon-button.tsx";
import { MarkedItem, type MarkKind } from "../parts/mark.tsx";
import { Scrollable } from "../parts/scrollable.tsx";
import { Linked } from "../prose/cell-link.tsx";
import { useSharedStyles } from "../styles.ts";

const STEPS: Readonly<Record<StepStatus, { kind: MarkKind; label: string }>> = {
  pending: { kind: "pending", label: "Pending:" },
  in_progress: { kind: "current", label: "In progress:" },
  done: { kind: "success", label: "Done:" },
  undone: { kind: "stopped", label: "Undone:" },
  blocked: { kind: "warning", label: "Blocked:" },
};

const useStyles = makeStyles({
  root: {
    padding: "0 8px",
    borderRadius: tokens.borderRadiusLarge,
    border: `1px solid ${tokens.colorNeutralStroke2}`,
    backgroundColor: tokens.colorNeutralBackground2,
  },
  steps: { maxHeight: "min(16vh, 160px)" },
});

export function PinnedChecklist() {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { chat, changes } = useAssistant();
  const entries = useStoreList(chat.entries, (all) =>
    all.filter(({ kind }) => kind === "checklist" || kind === "card"),
  );
  const checklist = currentChecklist(entries, useStore(changes.journal));
  const list = useRef<HTMLOListElement>(null);
  const current = checklist.findIndex(({ status }) => status === "in_progress");
  useEffect(() => {
    list.current?.children[current]?.scrollIntoView({ block: "nearest" });
  }, [current]);

  if (checklist.length === 0) return null;
  const count = (wanted: string) => checklist.filter(({ status }) => status === wanted).length;
  const progress = dotted(
    `${count("done")} of ${checklist.length} done`,
    count("blocked") > 0 && `${count("blocked")} blocked`,
    count("undone") > 0 && `${count("undone")} undone`,
  );
  const summary = (
    <>
      <span className={shared.caption}>Checklist</span> · {progress}
    </>
  );
  const dismiss = (
    <IconButton label="Dismiss the checklist" icon={<Dismiss16Regular />} onClick={() => chat.dismissChecklist()} />
  );
  return (
    <section className={styles.root} aria-label="Checklist">
      <Disclosure beside={dismiss} summary={summary} startsOpen={count("done") < checklist.length}>
        <Scrollable label="Steps" className={styles.steps}>
          <ol ref={list} className={mergeClasses(shared.list, shared.tight, shared.small)}>
            {checklist.map(({ text, status }, index) => (
              <MarkedItem key={index} {...STEPS[status]}>
                <Linked text={text} />
              </MarkedItem>
            ))}
          </ol>
        </Scrollable>
      </Disclosure>
    </section>
  );
}
