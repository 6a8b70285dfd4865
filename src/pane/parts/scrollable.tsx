import { makeStyles, mergeClasses } from "@fluentui/react-components";
import type { ComponentProps } from "react";
import { useSharedStyles } from "../styles.ts";

const useStyles = makeStyles({ root: { position: "relative", overflow: "auto", scrollbarWidth: "thin" } });

/** A box that the keyboard can scroll too. */
export function Scrollable({ label, className, ...rest }: { label: string } & ComponentProps<"div">) {
  const classes = mergeClasses(useStyles().root, useSharedStyles().focusable, className);
  const focusable = { role: "group", "aria-label": label, tabIndex: 0 };
  return <div {...focusable} className={classes} {...rest} />;
}
