import { Button } from "@fluentui/react-components";
import { ArrowDownload16Regular } from "@fluentui/react-icons";
import type { SummaryEntry } from "../../agent/entries.ts";
import { useAssistant } from "../context.ts";
import { download } from "../download.ts";
import { Problem } from "../parts/problem.tsx";
import { useAction } from "../use-action.ts";
import { Points } from "./points.tsx";

export function ReviewRecord({ summary: { id, verdict } }: { summary: SummaryEntry }) {
  const { chat, workbook } = useAssistant();
  const { run, busy, problem } = useAction();

  async function exportRecord() {
    const [{ reviewRecord }, { name }] = await Promise.all([
      import("../../assistant/review-record.ts"),
      workbook.read(),
    ]);
    const page = new Blob([reviewRecord(chat.entries.get(), id, name)], { type: "text/html" });
    download(`${name.replace(/\.\w+$/, "")} review record.html`, page);
  }

  return (
    <>
      <Points title="Checked" mark="done" points={verdict.checked} />
      <Points title="Fixed during verification" mark="success" points={verdict.fixed} />
      <Points title="Not checked" mark="stopped" points={verdict.notChecked} />
      <Points title="There before this work" mark="info" points={verdict.inherited} />
      <div>
        <Button
          size="small"
          icon={<ArrowDownload16Regular />}
          disabledFocusable={busy}
          onClick={() => run(exportRecord)}
        >
          Export as HTML
        </Button>
      </div>
      <Problem text={problem} />
    </>
  );
}
