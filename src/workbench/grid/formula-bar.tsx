import { Input, makeStyles, Textarea, tokens } from "@fluentui/react-components";
import { MathFormulaRegular } from "@fluentui/react-icons";
import { useState } from "react";
import { formatPosition, formatRect } from "../../formula/address.ts";
import type { GridStore } from "./grid-store.ts";
import { handleKey } from "./keys.ts";

const useStyles = makeStyles({
  bar: {
    display: "flex",
    alignItems: "start",
    gap: tokens.spacingHorizontalS,
    padding: `${tokens.spacingVerticalXS} ${tokens.spacingHorizontalS}`,
    borderBottom: `1px solid ${tokens.colorNeutralStroke2}`,
  },
  name: { flex: "none", width: "104px" },
  mark: { flex: "none", height: "24px", fontSize: "16px", color: tokens.colorNeutralForeground3 },
  formula: { flex: 1, minWidth: 0 },
  // As high as one line, so that the grid does not jump from cell to cell, until the user goes to work in it.
  field: {
    minHeight: "22px",
    height: "22px",
    maxHeight: "120px",
    padding: `3px ${tokens.spacingHorizontalS}`,
    ":focus": { height: "auto", fieldSizing: "content" },
  },
});

interface Props {
  readonly store: GridStore;
  /** The user has finished here, and the keyboard goes back to the cells. */
  readonly onDone: () => void;
}

export function FormulaBar({ store, onDone }: Props) {
  const styles = useStyles();
  const [sought, setSought] = useState<string>();
  return (
    <div className={styles.bar}>
      <Input
        aria-label="Name box"
        size="small"
        className={styles.name}
        spellCheck={false}
        value={sought ?? (store.draft ? formatPosition(store.draft.cell) : formatRect(store.cursor.area))}
        onChange={(_event, { value }) => setSought(value)}
        onFocus={({ target }) => target.select()}
        onBlur={() => setSought(undefined)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" && event.key !== "Escape") return;
          event.preventDefault();
          if (event.key === "Enter" && sought) store.goTo(sought);
          onDone();
        }}
      />
      <MathFormulaRegular className={styles.mark} />
      <Textarea
        aria-label="Formula bar"
        size="small"
        className={styles.formula}
        textarea={{ className: styles.field, rows: 1, spellCheck: false }}
        value={store.text}
        onChange={(_event, { value }) => store.type(value, true)}
        onKeyDown={(event) => {
          const ends = event.key === "Enter" || event.key === "Escape";
          if (ends && handleKey(store, event) && !store.draft) onDone();
        }}
      />
    </div>
  );
}
