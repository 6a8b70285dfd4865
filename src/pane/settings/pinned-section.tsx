import { Button } from "@fluentui/react-components";
import { PinOff16Regular } from "@fluentui/react-icons";
import { describePin } from "../../analysis/saved/pins.ts";
import { formatArea, formatCell } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { useAssistant, useStore } from "../context.ts";
import { IconButton } from "../parts/icon-button.tsx";
import { Problem } from "../parts/problem.tsx";
import { CellLink } from "../prose/cell-link.tsx";
import { useSharedStyles } from "../styles.ts";
import { useAction } from "../use-action.ts";

export function PinnedSection() {
  const shared = useSharedStyles();
  const { notes, workbook } = useAssistant();
  const pinned = useStore(notes.pins);
  const { run, problem } = useAction();

  async function pinSelection() {
    const [area, ...others] = await workbook.selection();
    if (!area || others.length > 0 || sizeOf(area) > 1) throw new Error("Select the one cell to pin, then try again.");
    await notes.pin(formatArea(area));
  }

  return (
    <>
      <p className={shared.muted}>Every approval card shows what the change does to these cells.</p>
      {pinned.length > 0 && (
        <ul className={shared.list} aria-label="Pinned outputs">
          {pinned.map((pin) => (
            <li key={pin.anchor} className={shared.row}>
              <span className={shared.grow}>
                {pin.cell ? <CellLink address={formatCell(pin.cell)} /> : `${describePin(pin)} has lost its cell.`}
              </span>
              <IconButton
                label={`Unpin ${pin.cell ? formatCell(pin.cell) : (pin.label ?? "the deleted cell")}`}
                icon={<PinOff16Regular />}
                onClick={() => run(() => notes.unpin(pin))}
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
