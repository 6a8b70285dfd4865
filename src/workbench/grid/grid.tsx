import { Button, makeStyles, Spinner } from "@fluentui/react-components";
import {
  type FocusEvent,
  type KeyboardEvent,
  type MouseEvent,
  useEffect,
  useRef,
  useState,
  useSyncExternalStore,
} from "react";
import { messageOf } from "../../base/wording.ts";
import type { LocalWorkbook } from "../../hosts/local/local-workbook.ts";
import { Notice } from "../notice.tsx";
import { CalculationNotices } from "./calculation-notices.tsx";
import { CellEditor } from "./cell-editor.tsx";
import { ChartLayer } from "./chart-layer.tsx";
import { FormulaBar } from "./formula-bar.tsx";
import { GridStore } from "./grid-store.ts";
import { SheetTabs } from "./sheet-tabs.tsx";

const useStyles = makeStyles({
  grid: { display: "flex", flexDirection: "column", height: "100%" },
  cells: { position: "relative", flex: 1, minHeight: 0, overflow: "clip", isolation: "isolate" },
  layer: { position: "absolute", inset: 0 },
});

const DARK = "(prefers-color-scheme: dark)";
const noSubscription = () => () => {};

function useGridStore(workbook: LocalWorkbook) {
  const container = useRef<HTMLDivElement>(null);
  const [store, setStore] = useState<GridStore>();
  const [failure, setFailure] = useState<string>();
  useEffect(() => {
    if (!container.current) return;
    const opening = GridStore.open(container.current, workbook);
    opening.then(setStore, (error) => setFailure(`The grid did not start: ${messageOf(error)} Reload the page.`));
    return () =>
      void opening.then(
        (opened) => opened.dispose(),
        () => {},
      );
  }, [workbook]);
  useEffect(() => {
    const scheme = matchMedia(DARK);
    const follow = () => store?.view.setDark(scheme.matches);
    follow();
    scheme.addEventListener("change", follow);
    return () => scheme.removeEventListener("change", follow);
  }, [store]);
  useEffect(() => {
    const observer = new ResizeObserver(() => store?.cursor.refresh());
    if (container.current) observer.observe(container.current);
    return () => observer.disconnect();
  }, [store]);
  useSyncExternalStore(store?.version.listen ?? noSubscription, () => store?.version.get());
  return { container, store, failure };
}

/** The formula bar, the cells and the sheet tabs. Give it a new key for another workbook. */
export default function Grid({ workbook }: { readonly workbook: LocalWorkbook }) {
  const styles = useStyles();
  const { container, store, failure } = useGridStore(workbook);
  const editor = useRef<HTMLTextAreaElement>(null);
  const openTab = useRef<HTMLButtonElement>(null);
  const focusCells = () => editor.current?.focus({ preventScroll: true });
  const problem = failure ?? store?.problem;

  // Going to the pane or to Save enters what was typed. Going to another window does not.
  function onBlur({ currentTarget, relatedTarget }: FocusEvent) {
    if (relatedTarget && !currentTarget.contains(relatedTarget)) store?.commit();
  }

  // The page then saves, with the entry in. It does not save without one that the screen shows.
  function onKeyDown(event: KeyboardEvent) {
    if (!(event.ctrlKey || event.metaKey) || event.key !== "s" || !store || store.commit()) return;
    event.preventDefault();
    event.stopPropagation();
  }

  function editInPlace({ currentTarget, clientX, clientY }: MouseEvent) {
    const box = store?.view.boxOf(store.cursor.activeCell);
    const { left, top } = currentTarget.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top];
    const isOnCell = box && x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
    if (isOnCell) store?.type(store.text, true);
  }

  return (
    <section aria-label="Workbook" className={styles.grid} onBlur={onBlur} onKeyDown={onKeyDown}>
      {store && <CalculationNotices store={store} />}
      {store && <FormulaBar store={store} onDone={focusCells} />}
      <div className={styles.cells}>
        {/* biome-ignore lint/a11y/noStaticElementInteractions: the mouse's way to what the editor does by keyboard */}
        <div ref={container} className={styles.layer} onPointerUp={focusCells} onDoubleClick={editInPlace} />
        {store && <ChartLayer store={store} />}
        {store ? (
          <CellEditor store={store} ref={editor} onLeave={() => openTab.current?.focus()} />
        ) : (
          !failure && <Spinner className={styles.layer} label="Loading the grid" />
        )}
      </div>
      {store?.cursor.showsHiddenLines && (
        <Notice
          intent="info"
          action={
            <Button size="small" onClick={() => store.cursor.hideAgain()}>
              Hide again
            </Button>
          }
        >
          Hidden rows or columns are shown here. They stay hidden in the workbook.
        </Notice>
      )}
      {store?.warning && <Notice intent="warning">{store.warning}</Notice>}
      {problem && <Notice intent="error">{problem}</Notice>}
      {store && <SheetTabs store={store} openTab={openTab} onChosen={focusCells} />}
    </section>
  );
}
