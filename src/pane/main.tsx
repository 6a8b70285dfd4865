import { createRoot } from "react-dom/client";
import { ExcelApp } from "./excel-app.tsx";

const root = document.getElementById("root");
if (root) createRoot(root).render(<ExcelApp />);
