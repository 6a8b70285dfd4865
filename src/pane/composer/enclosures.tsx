import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { Dismiss12Regular, DocumentTable16Regular, LockClosed16Regular, Table16Regular } from "@fluentui/react-icons";
import { lazy, type ReactNode, Suspense, useState } from "react";
import type { Attachment } from "../../agent/attachment.ts";
import { formatArea } from "../../formula/address.ts";
import { dataUrl } from "../../model/model.ts";
import { Callout } from "../parts/callout.tsx";
import { IconButton } from "../parts/icon-button.tsx";
import { Mark } from "../parts/mark.tsx";
import { useSharedStyles } from "../styles.ts";
import { useSelectedAreas } from "../use-selected-areas.ts";
import type { Attachments } from "./use-attachments.ts";

const ReadingForm = lazy(async () => ({ default: (await import("./reading-form.tsx")).ReadingForm }));
const LocksSection = lazy(async () => ({ default: (await import("../settings/locks-section.tsx")).LocksSection }));

const useStyles = makeStyles({
  root: { gap: "4px", maxHeight: "30vh", overflowY: "auto", scrollbarWidth: "thin", ":empty": { display: "none" } },
  wide: { flexBasis: "100%", minWidth: 0 },
  chip: {
    display: "flex",
    alignItems: "center",
    gap: tokens.spacingHorizontalXS,
    maxWidth: "100%",
    padding: "2px 6px",
    color: tokens.colorNeutralForeground2,
    cursor: "pointer",
    ":hover": { backgroundColor: tokens.colorNeutralBackground3Hover },
    "& > :is(svg, img)": { flexShrink: 0 },
    "& > img": { width: "16px", height: "16px", objectFit: "cover" },
  },
});

/** The address that goes with the next message. Once removed, it stays off until the user selects something else. */
export function useSelection() {
  const current = useSelectedAreas().map(formatArea).join(", ");
  const [removed, setRemoved] = useState<string>();
  if (removed !== undefined && removed !== current) setRemoved(undefined);
  return { address: current === "" || current === removed ? undefined : current, remove: () => setRemoved(current) };
}

interface ChipProps {
  icon: ReactNode;
  /** What it is, as in "selection". */
  kind: string;
  text: string;
  onRemove: () => void;
}

/** Something that goes with the next message, until it is clicked. */
function Chip({ icon, kind, text, onRemove }: ChipProps) {
  const shared = useSharedStyles();
  return (
    <button
      type="button"
      className={mergeClasses(shared.small, shared.focusable, shared.shaded, useStyles().chip)}
      aria-label={`Leave out the ${kind} ${text}`}
      title={`The ${kind} goes with your message. Click to leave it out.`}
      onClick={onRemove}
    >
      {icon}
      <span className={shared.oneLine}>{text}</span>
      <Dismiss12Regular />
    </button>
  );
}

interface Props {
  selection: ReturnType<typeof useSelection>;
  attachments: Attachments;
  /** The button that had the focus is going. */
  onRemoved: () => void;
}

function iconOf(file: Attachment) {
  switch (file.kind) {
    case "image":
      return <img src={dataUrl(file.image)} alt="" />;
    case "table":
    case "document":
      return <DocumentTable16Regular />;
  }
}

/** All that goes with the message besides its words, and what the user should know of it. */
export function Enclosures({ selection, attachments, onRemoved }: Props) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const [showsLocks, setShowsLocks] = useState(false);
  const removing = (remove: () => void) => () => {
    remove();
    onRemoved();
  };
  const notes = attachments.list.flatMap((file) =>
    "notes" in file ? file.notes.map((note) => `${file.name}: ${note}`) : [],
  );
  return (
    <div className={mergeClasses(shared.row, styles.root)}>
      {selection.address && (
        <Chip
          icon={<Table16Regular />}
          kind="selection"
          text={selection.address}
          onRemove={removing(selection.remove)}
        />
      )}
      {(selection.address || showsLocks) && (
        <IconButton
          label="Locks"
          icon={<LockClosed16Regular />}
          aria-expanded={showsLocks}
          onClick={() => setShowsLocks(!showsLocks)}
        />
      )}
      {showsLocks && (
        <div className={mergeClasses(shared.tight, shared.small, styles.wide)}>
          <Suspense>
            <LocksSection />
          </Suspense>
        </div>
      )}
      {attachments.list.map((file, index) => (
        <Chip
          key={index}
          icon={iconOf(file)}
          kind="attachment"
          text={file.name}
          onRemove={removing(() => attachments.remove(file))}
        />
      ))}
      {attachments.isReading && <Mark kind="working" label="Reading the file" />}
      {notes.length + attachments.problems.length > 0 && (
        <div className={mergeClasses(shared.tight, styles.wide)}>
          {attachments.problems.length > 0 && (
            <Callout tone="error" role="alert" onDismiss={removing(attachments.dismissProblems)}>
              {attachments.problems.join(" ")}
            </Callout>
          )}
          {notes.length > 0 && (
            <Callout tone="info" role="status">
              {notes.join(" ")}
            </Callout>
          )}
        </div>
      )}
      {attachments.list.map(
        (file) =>
          file.kind === "table" &&
          file.report && (
            <div key={file.name} className={mergeClasses(shared.small, styles.wide)}>
              <Suspense>
                <ReadingForm file={file} onChange={(dialect) => attachments.reread(file, dialect)} />
              </Suspense>
            </div>
          ),
      )}
    </div>
  );
}
