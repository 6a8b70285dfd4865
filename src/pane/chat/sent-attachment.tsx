import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { DocumentTable16Regular } from "@fluentui/react-icons";
import type { Attachment } from "../../agent/attachment.ts";
import { dataUrl } from "../../model/model.ts";
import { useSharedStyles } from "../styles.ts";

const useStyles = makeStyles({
  image: {
    display: "block",
    maxWidth: "100%",
    maxHeight: "120px",
    margin: "4px 0",
    borderRadius: tokens.borderRadiusMedium,
  },
  table: { flexWrap: "nowrap", gap: tokens.spacingHorizontalXS, "& svg": { flexShrink: 0 } },
});

export function SentAttachment({ attachment }: { attachment: Attachment }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  switch (attachment.kind) {
    case "image":
      return <img className={styles.image} src={dataUrl(attachment.image)} alt={attachment.name} />;
    case "table":
    case "document":
      return (
        <p className={mergeClasses(shared.row, shared.muted, styles.table)} title={attachment.description}>
          <DocumentTable16Regular />
          {attachment.name}
        </p>
      );
  }
}
