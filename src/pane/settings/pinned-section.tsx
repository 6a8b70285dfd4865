import { Button } from "@fluentui/react-components";
import { PinOff16Regular } from "@fluentui/react-icons";
import { formatArea } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { useAssistant } from "../context.ts";
import { IconButton } from "../parts/icon-button.tsx";
import { Problem } from "../parts/problem.tsx";
import { CellLink } from "../prose/cell-link.tsx";
import { useSharedStyles } from "../styles.ts";
import { useAction } from "../use-action.ts";
import { useStore } from "../use-store.ts";

export function PinnedSection() {
  const shared = useSharedStyles();
  const { notes, workbook } = useAssistant();
  const pinned = useStore(notes.pinnedOutputs);
  const { run, problem } = useAction();

  async function pinSelection() {
    const [area, ...others] = await workbook.selection();
    if (!area || others.length > 0 || sizeOf(area) > 1) throw new Error("Select the one cell to pin, then try again.");
    await notes.setPinned(formatArea(area), true);
  }

  return (
    <>
      <p className={shared.muted}>Every approval card shows what the change does to these cells.</p>
      {pinned.length > 0 && (
        <ul className={shared.list} aria-label="Pinned outputs">
          {pinned.map((cell) => (
            <li key={cell} className={shared.row}>
              <span className={shared.grow}>
                <CellLink address={cell} />
              </span>
              <IconButton
                label={`Unpin ${cell}`}
                icon={<PinOff16Regular />}
                onClick={() => run(() => notes.setPinned(cell, false))}
              />
            </li>
          ))}
        </ul>
      )}
      <div>
        <Button size="small" onClick={() => run(pinSelection)}>
          Pin the selected cell
        </Button>
      </div>
      <Problem text={problem} />
    </>
  );
}
