import { FluentProvider, makeStyles, Spinner } from "@fluentui/react-components";
import { type DragEvent, lazy, Suspense, useEffect } from "react";
import { Pane } from "../pane/pane.tsx";
import { useTheme } from "../pane/theme.ts";
import { Header } from "./header.tsx";
import { Notice } from "./notice.tsx";
import { Split } from "./split.tsx";
import { useOpenFile } from "./use-open-file.ts";

const Grid = lazy(() =>
  import("./grid/grid.tsx").catch(() => ({
    default: () => (
      <Notice intent="error">The grid could not be loaded. Check the connection and reload the page.</Notice>
    ),
  })),
);

const useStyles = makeStyles({
  page: { display: "flex", flexDirection: "column", height: "100%" },
  waiting: { height: "100%" },
});

export function Workbench() {
  const styles = useStyles();
  const file = useOpenFile();
  const { current, save } = file;

  useEffect(() => {
    function saveOnKey(event: KeyboardEvent) {
      if (!(event.ctrlKey || event.metaKey) || event.key !== "s") return;
      event.preventDefault();
      void save();
    }
    window.addEventListener("keydown", saveOnKey);
    return () => window.removeEventListener("keydown", saveOnKey);
  }, [save]);

  // The pane takes what is dropped on it as an attachment, and marks the event as handled.
  function onDrop(event: DragEvent) {
    const [dropped] = event.dataTransfer.files;
    if (!dropped || event.defaultPrevented) return;
    event.preventDefault();
    file.open(dropped);
  }

  return (
    <FluentProvider
      theme={useTheme()}
      applyStylesToPortals={false}
      className={styles.page}
      onDragOver={(event) => event.dataTransfer.types.includes("Files") && event.preventDefault()}
      onDrop={onDrop}
    >
      <Header file={file} />
      {file.message && (
        <Notice intent={file.message.intent} onDismiss={file.dismiss}>
          {file.message.text}
        </Notice>
      )}
      {current && (
        <Split
          main={
            <Suspense fallback={<Spinner className={styles.waiting} label="Loading the grid" />}>
              <Grid key={current.key} workbook={current.workbook} />
            </Suspense>
          }
          side={<Pane key={current.key} workbook={current.workbook} />}
        />
      )}
    </FluentProvider>
  );
}
