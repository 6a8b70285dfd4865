import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { Dismiss16Regular } from "@fluentui/react-icons";
import type { ReactNode } from "react";
import { useSharedStyles } from "../styles.ts";
import { IconButton } from "./icon-button.tsx";
import { Mark } from "./mark.tsx";
import { type Tone, useToneEdge, useToneFill } from "./tone.ts";

const useStyles = makeStyles({
  root: {
    alignItems: "flex-start",
    padding: "5px 8px",
    borderRadius: tokens.borderRadiusMedium,
    fontSize: tokens.fontSizeBase200,
    lineHeight: "18px",
  },
  action: { margin: "-3px -4px -3px 0", flexShrink: 0 },
});

interface Props {
  tone: Tone;
  role?: "alert" | "status";
  /** A small button at its end. */
  action?: ReactNode;
  onDismiss?: () => void;
  children: ReactNode;
}

export function Callout({ tone, role, action, onDismiss, children }: Props) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const button = onDismiss ? (
    <IconButton label="Dismiss this notice" icon={<Dismiss16Regular />} onClick={onDismiss} />
  ) : (
    action
  );
  return (
    <div className={mergeClasses(shared.marked, styles.root, useToneFill()[tone], useToneEdge()[tone])} role={role}>
      <Mark kind={tone} />
      <div className={shared.grow}>{children}</div>
      {button && <div className={styles.action}>{button}</div>}
    </div>
  );
}
