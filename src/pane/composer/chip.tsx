import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { Dismiss12Regular } from "@fluentui/react-icons";
import type { ReactNode } from "react";
import { useSharedStyles } from "../styles.ts";

const useStyles = makeStyles({
  root: {
    display: "flex",
    alignItems: "center",
    gap: tokens.spacingHorizontalXS,
    maxWidth: "100%",
    padding: "2px 6px",
    border: `1px solid ${tokens.colorTransparentStroke}`,
    borderRadius: tokens.borderRadiusMedium,
    backgroundColor: tokens.colorNeutralBackground3,
    color: tokens.colorNeutralForeground2,
    cursor: "pointer",
    ":hover": { backgroundColor: tokens.colorNeutralBackground3Hover },
    "& > :is(svg, img)": { flexShrink: 0 },
    "& > img": { width: "16px", height: "16px", objectFit: "cover" },
  },
});

interface Props {
  icon: ReactNode;
  /** What it is, as in "selection". */
  kind: string;
  text: string;
  onRemove: () => void;
}

/** Something that goes with the next message, until it is clicked. */
export function Chip({ icon, kind, text, onRemove }: Props) {
  const shared = useSharedStyles();
  return (
    <button
      type="button"
      className={mergeClasses(shared.small, shared.focusable, useStyles().root)}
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
