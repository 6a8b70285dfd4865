import { makeStyles, mergeClasses } from "@fluentui/react-components";
import { Dismiss16Regular, DocumentTable16Regular, Table16Regular } from "@fluentui/react-icons";
import type { Attachment } from "../../agent/attachment.ts";
import { Callout } from "../parts/callout.tsx";
import { IconButton } from "../parts/icon-button.tsx";
import { imageSource } from "../parts/image-source.ts";
import { Mark } from "../parts/mark.tsx";
import { useSharedStyles } from "../styles.ts";
import { Chip } from "./chip.tsx";
import type { Attachments } from "./use-attachments.ts";
import type { useSelection } from "./use-selection.ts";

const useStyles = makeStyles({
  root: { gap: "4px", maxHeight: "30vh", overflowY: "auto", scrollbarWidth: "thin", ":empty": { display: "none" } },
  wide: { flexBasis: "100%" },
});

interface Props {
  selection: ReturnType<typeof useSelection>;
  attachments: Attachments;
  /** The button that had the focus is going. */
  onRemoved: () => void;
}

/** All that goes with the message besides its words, and what the user should know of it. */
function iconOf(file: Attachment) {
  switch (file.kind) {
    case "image":
      return <img src={imageSource(file.image)} alt="" />;
    case "table":
      return <DocumentTable16Regular />;
  }
}

export function Enclosures({ selection, attachments, onRemoved }: Props) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const removing = (remove: () => void) => () => {
    remove();
    onRemoved();
  };
  const notes = attachments.list.flatMap((file) =>
    "notes" in file ? file.notes.map((note) => `${file.name}: ${note}`) : [],
  );
  const dismiss = (
    <IconButton
      label="Dismiss this notice"
      icon={<Dismiss16Regular />}
      onClick={removing(attachments.dismissProblems)}
    />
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
            <Callout tone="error" role="alert" action={dismiss}>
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
    </div>
  );
}
