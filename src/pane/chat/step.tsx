import { makeStyles } from "@fluentui/react-components";
import type { ReactNode } from "react";

const useStyles = makeStyles({ root: { margin: "-4px 0" } });

/** Lines of work sit closer together than messages and cards do. */
export function Step({ children }: { children: ReactNode }) {
  return <div className={useStyles().root}>{children}</div>;
}
