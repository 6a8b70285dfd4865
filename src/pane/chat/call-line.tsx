import { makeStyles } from "@fluentui/react-components";
import type { ComponentProps } from "react";
import type { CallEntry } from "../../agent/entries.ts";
import type { Outcome } from "../../agent/tool.ts";
import { Disclosure } from "../parts/disclosure.tsx";
import { Mark, type MarkKind } from "../parts/mark.tsx";
import { Pictures } from "../parts/pictures.tsx";
import { Verbatim } from "../parts/verbatim.tsx";
import { useSharedStyles } from "../styles.ts";

const STATES: Readonly<Record<Outcome["status"] | "working", { mark: MarkKind; word?: string }>> = {
  working: { mark: "working" },
  done: { mark: "done" },
  failed: { mark: "warning", word: "failed" },
  refused: { mark: "stopped", word: "refused" },
  stopped: { mark: "stopped", word: "stopped" },
};

const useStyles = makeStyles({ root: { margin: "-4px 0" } });

/** A line of work that expands. These sit closer together than messages and cards do. */
export function Step(props: ComponentProps<typeof Disclosure>) {
  return (
    <div className={useStyles().root}>
      <Disclosure {...props} />
    </div>
  );
}

export function CallLine({ entry: { call, label, outcome } }: { entry: CallEntry }) {
  const shared = useSharedStyles();
  const { mark, word } = STATES[outcome?.status ?? "working"];
  const summary = (
    <>
      {label}
      {word && <span className={shared.muted}> · {word}</span>}
    </>
  );
  return (
    <Step mark={<Mark kind={mark} label={outcome ? undefined : "In progress:"} />} summary={summary}>
      <Verbatim label={call.name}>{call.arguments || "{}"}</Verbatim>
      {outcome && <Verbatim label="Result">{outcome.text}</Verbatim>}
      <Pictures pictures={outcome?.pictures ?? []} />
    </Step>
  );
}
