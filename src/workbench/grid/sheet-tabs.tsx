import { makeStyles, Tab, TabList, tokens } from "@fluentui/react-components";
import { type RefObject, useCallback } from "react";
import type { GridStore } from "./grid-store.ts";

const useStyles = makeStyles({
  tabs: {
    flex: "none",
    overflowX: "auto",
    scrollbarWidth: "thin",
    paddingInline: tokens.spacingHorizontalS,
    borderTop: `1px solid ${tokens.colorNeutralStroke2}`,
    backgroundColor: tokens.colorNeutralBackground2,
    whiteSpace: "pre",
  },
});

interface Props {
  readonly store: GridStore;
  readonly openTab: RefObject<HTMLButtonElement | null>;
  readonly onChosen: () => void;
}

/** A hidden sheet has a tab only while a link or the name box has taken the user there. */
export function SheetTabs({ store, openTab, onChosen }: Props) {
  const { snapshot, sheet: open } = store.cursor.place;
  const sheets = snapshot.sheets.filter((sheet) => sheet.visibility === "visible" || sheet === open);
  const keepInSight = useCallback(
    (tab: HTMLButtonElement | null) => {
      openTab.current = tab;
      tab?.scrollIntoView({ block: "nearest", inline: "nearest" });
    },
    [openTab],
  );
  return (
    <TabList
      aria-label="Sheets"
      size="small"
      className={useStyles().tabs}
      selectedValue={open.id}
      onTabSelect={(_event, { value }) => {
        store.openSheet(String(value));
        onChosen();
      }}
    >
      {sheets.map(({ id, name, visibility }) => (
        <Tab key={id} value={id} ref={id === open.id ? keepInSight : undefined}>
          {visibility === "visible" ? name : `${name} (hidden)`}
        </Tab>
      ))}
    </TabList>
  );
}
