import { Button, mergeClasses } from "@fluentui/react-components";
import { revealCharacters } from "../../analysis/invisible.ts";
import type { Change } from "../../compare/comparison.ts";
import { asideOf, placeOf } from "../../compare/describe.ts";
import { usePane, useStore } from "../context.ts";
import { BeforeAfter } from "../parts/before-after.tsx";
import { CellLink } from "../prose/cell-link.tsx";
import { useSharedStyles } from "../styles.ts";

interface Props {
  change: Change;
  isBusy: boolean;
  onRevert(change: Change): void;
}

export function ChangeRow({ change, isBusy, onRevert }: Props) {
  const shared = useSharedStyles();
  const { assistant, show } = usePane();
  const running = useStore(assistant.chat.running);
  const { label, before, after, shown } = change;
  const aside = asideOf(change);

  function revert() {
    onRevert(change);
    show("chat");
  }

  return (
    <li className={mergeClasses(shared.ruled, shared.tight)}>
      <div className={shared.row}>
        <span className={mergeClasses(shared.grow, shared.small)}>
          {change.new ? <CellLink address={change.new} /> : placeOf(change)} {label}
        </span>
        {change.revert && (
          <Button
            className={shared.compact}
            size="small"
            aria-label={`Revert ${placeOf(change)}`}
            disabledFocusable={isBusy || running}
            onClick={revert}
          >
            Revert
          </Button>
        )}
      </div>
      <BeforeAfter
        before={before === null ? "" : revealCharacters(shown.before)}
        after={after === null ? "" : revealCharacters(shown.after)}
      />
      {aside && <span className={shared.muted}>{aside}</span>}
    </li>
  );
}
