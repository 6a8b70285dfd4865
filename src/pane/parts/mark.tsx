import { makeStyles, mergeClasses, Spinner } from "@fluentui/react-components";
import {
  ArrowCircleRight16Filled,
  ArrowUndo16Regular,
  Checkmark16Regular,
  CheckmarkCircle16Filled,
  Circle16Regular,
  DismissCircle16Filled,
  HandRight16Filled,
  Info16Regular,
  Prohibited16Regular,
  QuestionCircle16Filled,
  ShieldCheckmark16Filled,
  TaskListLtr20Regular,
  Warning16Filled,
} from "@fluentui/react-icons";
import type { ReactNode } from "react";
import { useSharedStyles } from "../styles.ts";
import { type Tone, useToneInk } from "./tone.ts";

const useStyles = makeStyles({
  root: {
    display: "inline-flex",
    flexShrink: 0,
    alignItems: "center",
    justifyContent: "center",
    width: "16px",
    height: "18px",
  },
  item: { lineHeight: "18px" },
});

const MARKS = {
  info: { tone: "info", icon: <Info16Regular /> },
  success: { tone: "success", icon: <CheckmarkCircle16Filled /> },
  warning: { tone: "warning", icon: <Warning16Filled /> },
  error: { tone: "error", icon: <DismissCircle16Filled /> },
  working: { tone: "info", icon: <Spinner size="extra-tiny" aria-hidden /> },
  pending: { tone: "info", icon: <Circle16Regular /> },
  done: { tone: "info", icon: <Checkmark16Regular /> },
  current: { tone: "success", icon: <ArrowCircleRight16Filled /> },
  undone: { tone: "info", icon: <ArrowUndo16Regular /> },
  attention: { tone: "success", icon: <HandRight16Filled /> },
  judgment: { tone: "warning", icon: <QuestionCircle16Filled /> },
  question: { tone: "success", icon: <QuestionCircle16Filled /> },
  plan: { tone: "success", icon: <TaskListLtr20Regular /> },
  verified: { tone: "success", icon: <ShieldCheckmark16Filled /> },
  stopped: { tone: "info", icon: <Prohibited16Regular /> },
} satisfies Record<string, { tone: Tone; icon: ReactNode }>;

export type MarkKind = keyof typeof MARKS;

/** A state as an icon. Give it a `label` unless the text beside it says the same. */
export function Mark({ kind, label }: { kind: MarkKind; label?: string }) {
  const { tone, icon } = MARKS[kind];
  return (
    <span
      className={mergeClasses(useStyles().root, useToneInk()[tone])}
      role="img"
      aria-label={label}
      aria-hidden={!label}
    >
      {icon}
    </span>
  );
}

export function MarkedItem({ children, ...mark }: { kind: MarkKind; label?: string; children: ReactNode }) {
  const shared = useSharedStyles();
  return (
    <li className={mergeClasses(shared.marked, useStyles().item)}>
      <Mark {...mark} />
      <span className={shared.grow}>{children}</span>
    </li>
  );
}
