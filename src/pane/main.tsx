import { Button, FluentProvider, makeStyles } from "@fluentui/react-components";
import { PlugDisconnectedRegular } from "@fluentui/react-icons";
import { createRoot } from "react-dom/client";
import { connectExcel, officeTheme } from "../hosts/excel/connect.ts";
import { Pane } from "./pane.tsx";
import { Placard, Waiting } from "./parts/placard.tsx";
import { useTheme } from "./theme.ts";
import { useLoaded } from "./use-loaded.ts";

const useStyles = makeStyles({ page: { height: "100%" } });

function ExcelApp() {
  const styles = useStyles();
  const theme = useTheme(officeTheme);
  const connection = useLoaded(connectExcel);
  return (
    <FluentProvider theme={theme} applyStylesToPortals={false} className={styles.page}>
      {connection.state === "loading" && <Waiting label="Connecting to Excel" />}
      {connection.state === "ready" && <Pane workbook={connection.value} />}
      {connection.state === "failed" && (
        <main>
          <Placard icon={<PlugDisconnectedRegular />} title="Crossfoot cannot reach Excel">
            <p role="alert">{connection.reason}</p>
            <Button appearance="primary" onClick={() => location.reload()}>
              Try again
            </Button>
            <p>Without Excel, the workbench opens an .xlsx file in your browser, with the same pane beside it.</p>
            <Button as="a" href="../workbench/index.html">
              Open the workbench
            </Button>
          </Placard>
        </main>
      )}
    </FluentProvider>
  );
}

const root = document.getElementById("root");
if (root) createRoot(root).render(<ExcelApp />);
