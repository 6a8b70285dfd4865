import { makeStyles, tokens } from "@fluentui/react-components";
import { useEffect, useMemo, useState } from "react";
import { attachmentsIn } from "../../agent/entries.ts";
import { describeOrigin } from "../../analysis/ties/wording.ts";
import { type CellSource, type Excerpt, sourceOf } from "../../assistant/cell-source.ts";
import { messageOf } from "../../base/wording.ts";
import { isTied, STANDING_NAMES } from "../../checks/ties/describe.ts";
import { cornerOf } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { dataUrl } from "../../model/model.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { useAssistant, useStoreList, useStorePart } from "../context.ts";
import { Callout } from "../parts/callout.tsx";
import { Disclosure } from "../parts/disclosure.tsx";
import { Mark, type MarkKind } from "../parts/mark.tsx";
import { Scrollable } from "../parts/scrollable.tsx";
import { useSharedStyles } from "../styles.ts";
import { useSelectedAreas } from "../use-selected-areas.ts";
import { watchWorkbook } from "../watch-workbook.ts";
import { useExcerptStyles } from "./excerpt-styles.ts";
import { PageExcerpt } from "./page-excerpt.tsx";
import { TableExcerpt } from "./table-excerpt.tsx";

const useStyles = makeStyles({
  root: {
    flexShrink: 0,
    maxHeight: "55%",
    padding: "2px 12px",
    overflowY: "auto",
    scrollbarWidth: "thin",
    borderBottom: `1px solid ${tokens.colorNeutralStroke2}`,
    backgroundColor: tokens.colorNeutralBackground2,
  },
});

/** The last one stays until the next is known, so that moving along a row does not make the pane jump. */
function useSelectedSource(): CellSource | Error | undefined {
  const { workbook, chat } = useAssistant();
  const areas = useSelectedAreas();
  const sent = useStoreList(chat.entries, attachmentsIn);
  const unsent = useStorePart(chat.draft, ({ attachments }) => attachments);
  const attachments = useMemo(() => [...sent, ...(unsent ?? [])], [sent, unsent]);
  const [snapshot, setSnapshot] = useState<Snapshot>();
  const [source, setSource] = useState<CellSource | Error>();
  useEffect(() => watchWorkbook(workbook, { onRead: setSnapshot }), [workbook]);
  useEffect(() => {
    const [area, other] = areas;
    if (!snapshot || !area || other || sizeOf(area) > 1) return setSource(undefined);
    const wanted = new AbortController();
    sourceOf(snapshot, cornerOf(area), attachments, wanted.signal)
      .catch((error) => new Error(messageOf(error)))
      .then((found) => wanted.signal.aborted || setSource(found));
    return () => wanted.abort();
  }, [snapshot, areas, attachments]);
  return source;
}

function headingOf({ standing, file }: CellSource): { mark: MarkKind; title: string } {
  if (file === "unfound") return { mark: "warning", title: "Not found in the file" };
  if (!isTied(standing)) return { mark: standing === "missing" ? "error" : "warning", title: STANDING_NAMES[standing] };
  return file === "attached"
    ? { mark: "success", title: STANDING_NAMES[standing] }
    : { mark: "info", title: "As recorded" };
}

const CAVEATS = {
  attached: undefined,
  detached: "The file is not attached, so this has not been checked again. Attach it to see the figure there.",
  unfound: "That is the workbook's record, and the attached file does not bear it out.",
};

function ExcerptView({ excerpt, label }: { excerpt: Excerpt; label: string }) {
  const styles = useExcerptStyles();
  switch (excerpt.kind) {
    case "page":
      return <PageExcerpt {...excerpt} label={label} />;
    case "table":
      return <TableExcerpt {...excerpt} label={label} />;
    case "image":
      return (
        <Scrollable label={label} className={styles.frame}>
          <img src={dataUrl(excerpt.file.image)} alt={label} />
        </Scrollable>
      );
  }
}

/** Where the selected cell's number came from, if from an attachment. */
export function SourcePanel() {
  const styles = useStyles();
  const shared = useSharedStyles();
  const source = useSelectedSource();
  const found = source instanceof Error ? undefined : source;
  const heading = found && headingOf(found);
  const where = found ? describeOrigin(found.origin) : "";
  // It stays mounted, so that a panel which the user has folded stays so.
  return (
    <section className={styles.root} aria-label="Source of the selected cell" hidden={!source}>
      {source instanceof Error && <Callout tone="error">The source cannot be shown. {source.message}</Callout>}
      <div hidden={!found}>
        <Disclosure
          startsOpen
          mark={heading && <Mark kind={heading.mark} />}
          summary={
            <>
              <b>{heading?.title}</b> · {where}
            </>
          }
        >
          {found?.excerpt && <ExcerptView excerpt={found.excerpt} label={where} />}
          {found && (
            <p className={shared.muted}>
              {found.text} {found.origin.unit && `Stated in: ${found.origin.unit}.`} {CAVEATS[found.file]}
            </p>
          )}
        </Disclosure>
      </div>
    </section>
  );
}
