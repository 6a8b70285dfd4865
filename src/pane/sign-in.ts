import { runInDialog } from "../hosts/excel/dialog.ts";

void runInDialog();
