import { Button } from "@fluentui/react-components";
import { useState } from "react";
import { useAction } from "../use-action.ts";
import { Problem } from "./problem.tsx";

export function CopyButton({ text, children }: { text: string; children: string }) {
  const [copied, setCopied] = useState<string>();
  const { run, problem } = useAction();

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(text);
    } catch {
      throw new Error(
        "Excel does not let the pane use the clipboard here. Select the text, and copy it with the keyboard.",
      );
    }
  }

  return (
    <>
      <div>
        <Button size="small" onClick={() => run(copy)}>
          {copied === text ? "Copied" : children}
        </Button>
      </div>
      <Problem text={problem} />
    </>
  );
}
