import { makeStyles, Spinner } from "@fluentui/react-components";

const useStyles = makeStyles({ root: { padding: "48px 16px" } });

/** Appears only once a wait is long enough to notice. */
export function Waiting({ label }: { label: string }) {
  return <Spinner className={useStyles().root} size="tiny" delay={300} label={label} />;
}
