import { makeStyles, mergeClasses } from "@fluentui/react-components";
import type { ReactNode } from "react";
import { useSharedStyles } from "../styles.ts";
import { Scrollable } from "./scrollable.tsx";

const useStyles = makeStyles({ root: { maxHeight: "240px", padding: "6px 8px" } });

/** Text exactly as it is, in a box that scrolls. */
export function Verbatim({ label, children }: { label: string; children: ReactNode }) {
  const shared = useSharedStyles();
  const styles = useStyles();
  return (
    <div className={shared.tight}>
      <span className={shared.caption} aria-hidden>
        {label}
      </span>
      <Scrollable label={label} className={mergeClasses(shared.mono, shared.shaded, styles.root)}>
        {children}
      </Scrollable>
    </div>
  );
}
