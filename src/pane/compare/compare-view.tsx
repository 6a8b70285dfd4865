import { Button, mergeClasses, ProgressBar } from "@fluentui/react-components";
import { BranchCompareRegular } from "@fluentui/react-icons";
import { uniqBy } from "es-toolkit";
import { use } from "react";
import { requireAttachable } from "../../agent/attachment.ts";
import { attachmentsIn } from "../../agent/entries.ts";
import { runsIn } from "../../agent/opening.ts";
import type { Versions } from "../../assistant/comparison/versions.ts";
import { usePane, useStore, useStoreList, useStorePart } from "../context.ts";
import { FileButton } from "../parts/file-button.tsx";
import { Placard } from "../parts/placard.tsx";
import { Problem } from "../parts/problem.tsx";
import { useSharedStyles } from "../styles.ts";
import { ComparisonResult } from "./comparison-result.tsx";

const MOST_OFFERED = 3;

/** The ways to name the earlier version. */
function Sources({ versions }: { versions: Versions }) {
  const shared = useSharedStyles();
  const { assistant, report } = usePane();
  const { entries, draft } = assistant.chat;
  const hasBegun = useStorePart(entries, (all) => runsIn(all).length > 0);
  const sent = useStoreList(entries, attachmentsIn);
  const unsent = useStorePart(draft, ({ attachments }) => attachments);
  const tables = [...sent, ...(unsent ?? [])].filter((attachment) => attachment.kind === "table");
  const attached = uniqBy(tables.toReversed(), ({ name }) => name).slice(0, MOST_OFFERED);

  async function open(file: File) {
    requireAttachable(file.name, file.size);
    await versions.compare({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) });
  }

  return (
    <div className={shared.row}>
      <FileButton
        label="With a file…"
        accept=".xlsx,.xlsm,.csv,.tsv"
        onPick={([file]) => file && open(file).catch(report)}
      />
      {hasBegun && (
        <Button size="small" onClick={() => versions.compare(undefined)}>
          With the start of this chat
        </Button>
      )}
      {attached.map((file) => (
        <Button key={file.name} size="small" onClick={() => versions.compare(file)}>
          With {file.name}
        </Button>
      ))}
    </div>
  );
}

export function CompareView() {
  const shared = useSharedStyles();
  const versions = use(usePane().assistant.versions());
  const progress = useStore(versions.progress);
  const result = useStore(versions.result);
  const isBusy = progress.state === "comparing";
  return (
    <div className={shared.page}>
      <div className={shared.row}>
        <h2 className={mergeClasses(shared.title, shared.grow)}>Compare</h2>
        {isBusy && (
          <Button size="small" onClick={versions.stop}>
            Cancel
          </Button>
        )}
      </div>
      <Sources versions={versions} />
      {isBusy && <ProgressBar value={progress.fraction || undefined} aria-label="Comparison" />}
      {progress.state === "failed" && <Problem text={progress.reason} />}
      {result && <ComparisonResult versions={versions} result={result} isBusy={isBusy} />}
      {!result && !isBusy && (
        <Placard icon={<BranchCompareRegular />} title="What changed, and what did it do?">
          <p>
            Choose an earlier version of this workbook. You get each edit once, and a bridge from each key output's old
            value to its new one. It needs no model, and the file goes nowhere.
          </p>
        </Placard>
      )}
    </div>
  );
}
