import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { type ReactNode, useId } from "react";
import { elementIdOf } from "../focus.ts";
import { Mark, type MarkKind } from "../parts/mark.tsx";
import { useSharedStyles } from "../styles.ts";

const useStyles = makeStyles({
  root: {
    padding: "8px 10px",
    gap: tokens.spacingVerticalSNudge,
    border: `1px solid ${tokens.colorNeutralStroke2}`,
    borderRadius: tokens.borderRadiusLarge,
    scrollMargin: tokens.spacingVerticalS,
    ":focus-visible": { outline: `2px solid ${tokens.colorBrandStroke1}`, outlineOffset: "-1px" },
  },
  awaited: { border: `1px solid ${tokens.colorBrandStroke1}`, boxShadow: tokens.shadow4 },
});

interface Props {
  entryId: string;
  mark: MarkKind;
  title: ReactNode;
  subtitle?: string;
  /** It is waiting for the user. */
  awaited?: boolean;
  children?: ReactNode;
}

/** The frame itself takes the focus, so that a stray Enter presses nothing. */
export function CardFrame({ entryId, mark, title, subtitle, awaited, children }: Props) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const headId = useId();
  return (
    <article
      id={elementIdOf(entryId)}
      className={mergeClasses(shared.stack, styles.root, awaited && styles.awaited)}
      aria-labelledby={headId}
      tabIndex={-1}
    >
      <div id={headId} className={shared.marked}>
        <Mark kind={mark} />
        <div className={shared.grow}>
          <h3 className={shared.strong}>{title}</h3>
          {subtitle && <p className={shared.muted}>{subtitle}</p>}
        </div>
      </div>
      {children}
    </article>
  );
}
