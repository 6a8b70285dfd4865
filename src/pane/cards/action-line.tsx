import type { PreviewAction } from "../../analysis/preview/preview.ts";
import { CellLink } from "../prose/cell-link.tsx";
import { Linked } from "../prose/linked.tsx";
import { useSharedStyles } from "../styles.ts";

export function ActionLine({ action: { text, cells } }: { action: PreviewAction }) {
  return (
    <li className={useSharedStyles().small}>
      {cells && !text.includes(cells) && (
        <>
          <CellLink address={cells} />{" "}
        </>
      )}
      <Linked text={text} />
    </li>
  );
}
