import type { CompactionEntry } from "../../agent/entries.ts";
import { Disclosure } from "../parts/disclosure.tsx";
import { Mark } from "../parts/mark.tsx";
import { Markdown } from "../prose/markdown.tsx";
import { Step } from "./step.tsx";

export function CompactionRow({ entry }: { entry: CompactionEntry }) {
  return (
    <Step>
      <Disclosure mark={<Mark kind="info" />} summary="Earlier messages were summarised to fit the model">
        <Markdown text={entry.text} />
      </Disclosure>
    </Step>
  );
}
