import { makeStyles, Spinner, tokens } from "@fluentui/react-components";
import type { ReactNode } from "react";

const useStyles = makeStyles({
  root: {
    display: "flex",
    flexDirection: "column",
    alignItems: "center",
    gap: tokens.spacingVerticalS,
    maxWidth: "360px",
    margin: "0 auto",
    padding: "40px 20px",
    textAlign: "center",
    overflowWrap: "anywhere",
    color: tokens.colorNeutralForeground2,
    "& p": { margin: 0 },
  },
  icon: { display: "flex", fontSize: "32px", color: tokens.colorBrandForeground1 },
  title: { margin: 0, fontSize: tokens.fontSizeBase400, fontWeight: 600, color: tokens.colorNeutralForeground1 },
  waiting: { padding: "48px 16px" },
});

/** Fills a view that has nothing else to show. */
export function Placard({ icon, title, children }: { icon: ReactNode; title: string; children?: ReactNode }) {
  const styles = useStyles();
  return (
    <div className={styles.root}>
      <span className={styles.icon}>{icon}</span>
      <h2 className={styles.title}>{title}</h2>
      {children}
    </div>
  );
}

/** Appears only once a wait is long enough to notice. */
export function Waiting({ label }: { label: string }) {
  return <Spinner className={useStyles().waiting} size="tiny" delay={300} label={label} />;
}
