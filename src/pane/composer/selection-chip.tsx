import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { Dismiss12Regular, Table16Regular } from "@fluentui/react-icons";
import { useSharedStyles } from "../styles.ts";

const useStyles = makeStyles({
  root: {
    display: "flex",
    alignItems: "center",
    alignSelf: "flex-start",
    gap: tokens.spacingHorizontalXS,
    maxWidth: "100%",
    padding: "2px 6px",
    border: `1px solid ${tokens.colorTransparentStroke}`,
    borderRadius: tokens.borderRadiusMedium,
    backgroundColor: tokens.colorNeutralBackground3,
    color: tokens.colorNeutralForeground2,
    cursor: "pointer",
    ":hover": { backgroundColor: tokens.colorNeutralBackground3Hover },
    "& svg": { flexShrink: 0 },
  },
});

export function SelectionChip({ address, onRemove }: { address: string; onRemove: () => void }) {
  const shared = useSharedStyles();
  return (
    <button
      type="button"
      className={mergeClasses(shared.small, shared.focusable, useStyles().root)}
      aria-label={`Leave out the selection ${address}`}
      title="The selection goes with your message. Click to leave it out."
      onClick={onRemove}
    >
      <Table16Regular />
      <span className={shared.oneLine}>{address}</span>
      <Dismiss12Regular />
    </button>
  );
}
