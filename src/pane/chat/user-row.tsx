import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import type { UserEntry } from "../../agent/entries.ts";
import { Linked } from "../prose/cell-link.tsx";
import { useSharedStyles } from "../styles.ts";
import { SentAttachment } from "./sent-attachment.tsx";

const useStyles = makeStyles({
  root: {
    alignSelf: "flex-end",
    boxSizing: "border-box",
    maxWidth: "90%",
    padding: "6px 10px",
    borderRadius: tokens.borderRadiusXLarge,
    whiteSpace: "pre-wrap",
    ":not(:first-child)": { marginTop: tokens.spacingVerticalS },
  },
});

export function UserRow({ entry }: { entry: UserEntry }) {
  const shared = useSharedStyles();
  return (
    <div className={mergeClasses(shared.shaded, useStyles().root)}>
      <h2 className={shared.spoken}>You said</h2>
      <Linked text={entry.text} />
      {entry.attachments?.map((attachment, index) => (
        <SentAttachment key={index} attachment={attachment} />
      ))}
      {entry.selection && (
        <p className={shared.muted}>
          Selected: <Linked text={entry.selection} />
        </p>
      )}
    </div>
  );
}
