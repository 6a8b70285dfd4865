import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import type { ReactNode } from "react";
import { useSharedStyles } from "../styles.ts";
import { Mark } from "./mark.tsx";
import { type Tone, useToneEdge, useToneFill } from "./tone.ts";

const useStyles = makeStyles({
  root: {
    display: "flex",
    alignItems: "flex-start",
    gap: tokens.spacingHorizontalSNudge,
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
  children: ReactNode;
}

export function Callout({ tone, role, action, children }: Props) {
  const styles = useStyles();
  const shared = useSharedStyles();
  return (
    <div className={mergeClasses(styles.root, useToneFill()[tone], useToneEdge()[tone])} role={role}>
      <Mark kind={tone} />
      <div className={shared.grow}>{children}</div>
      {action && <div className={styles.action}>{action}</div>}
    </div>
  );
}
