import { makeStyles, tokens } from "@fluentui/react-components";
import type { UserEntry } from "../../agent/entries.ts";
import { Linked } from "../prose/linked.tsx";
import { useSharedStyles } from "../styles.ts";
import { SentAttachment } from "./sent-attachment.tsx";

const useStyles = makeStyles({
  root: {
    alignSelf: "flex-end",
    boxSizing: "border-box",
    maxWidth: "90%",
    padding: "6px 10px",
    border: `1px solid ${tokens.colorTransparentStroke}`,
    borderRadius: tokens.borderRadiusXLarge,
    backgroundColor: tokens.colorNeutralBackground3,
    whiteSpace: "pre-wrap",
    ":not(:first-child)": { marginTop: tokens.spacingVerticalS },
  },
});

export function UserRow({ entry }: { entry: UserEntry }) {
  const shared = useSharedStyles();
  return (
    <div className={useStyles().root}>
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
