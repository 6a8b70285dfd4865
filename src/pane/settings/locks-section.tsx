import { Button, Checkbox } from "@fluentui/react-components";
import { LockOpen16Regular } from "@fluentui/react-icons";
import { upperFirst } from "es-toolkit";
import { useState } from "react";
import { describeLock, isWholeSheet } from "../../analysis/saved/locks.ts";
import { type Area, formatArea } from "../../formula/address.ts";
import { WHOLE_SHEET } from "../../formula/rect.ts";
import { useAssistant, useStore } from "../context.ts";
import { IconButton } from "../parts/icon-button.tsx";
import { Problem } from "../parts/problem.tsx";
import { CellLink } from "../prose/cell-link.tsx";
import { useSharedStyles } from "../styles.ts";
import { useAction } from "../use-action.ts";

export function LocksSection() {
  const shared = useSharedStyles();
  const { notes, workbook } = useAssistant();
  const locks = useStore(notes.locks);
  const [holdsValues, setHoldsValues] = useState(false);
  const { run, problem } = useAction();

  async function lock(extent: (selected: Area) => Area) {
    const areas = await workbook.selection();
    if (areas.length === 0) throw new Error("Select the cells to lock, then try again.");
    await notes.lock(areas.map(extent).map(formatArea), holdsValues);
  }

  return (
    <>
      <p className={shared.muted}>The agent cannot change locked cells, whatever you approve. You still can.</p>
      {locks.length > 0 && (
        <ul className={shared.list} aria-label="Locks">
          {locks.map((one) => (
            <li key={`${one.anchor} ${one.holdsValues}`} className={shared.row}>
              <span className={shared.grow}>
                {one.area && !isWholeSheet(one.area) ? (
                  <>
                    <CellLink address={formatArea(one.area)} />
                    {one.holdsValues && " with its values"}
                  </>
                ) : (
                  upperFirst(describeLock(one))
                )}
              </span>
              <IconButton
                label={`Unlock ${describeLock(one)}`}
                icon={<LockOpen16Regular />}
                onClick={() => run(() => notes.unlock([one]))}
              />
            </li>
          ))}
        </ul>
      )}
      <Checkbox
        label="Hold the values too, as for closed periods"
        checked={holdsValues}
        onChange={(_, { checked }) => setHoldsValues(checked === true)}
      />
      <div className={shared.row}>
        <Button size="small" onClick={() => run(() => lock((area) => area))}>
          Lock the selection
        </Button>
        <Button size="small" onClick={() => run(() => lock(({ sheet }) => ({ sheet, ...WHOLE_SHEET })))}>
          Lock its sheet
        </Button>
      </div>
      <Problem text={problem} />
    </>
  );
}
