import {
  Accordion,
  AccordionHeader,
  AccordionItem,
  AccordionPanel,
  makeStyles,
  mergeClasses,
  tokens,
} from "@fluentui/react-components";
import { useAssistant } from "../context.ts";
import { Boundary } from "../parts/boundary.tsx";
import { useSharedStyles } from "../styles.ts";
import { AdvancedSection } from "./advanced-section.tsx";
import { AgentsSection } from "./agents-section.tsx";
import { DiagnosticsSection } from "./diagnostics-section.tsx";
import { MemorySection } from "./memory-section.tsx";
import { ModelSection } from "./model-section.tsx";
import { PinnedSection } from "./pinned-section.tsx";
import { SkillsSection } from "./skills-section.tsx";

const SECTIONS = [
  { name: "Model", Section: ModelSection },
  { name: "Advanced", Section: AdvancedSection },
  { name: "Agents", Section: AgentsSection },
  { name: "Skills", Section: SkillsSection },
  { name: "Workbook memory", Section: MemorySection },
  { name: "Pinned outputs", Section: PinnedSection },
  { name: "Diagnostics", Section: DiagnosticsSection, host: "excel" },
];

const useStyles = makeStyles({
  root: { padding: 0, gap: 0 },
  item: { borderBottom: `1px solid ${tokens.colorNeutralStroke3}` },
  header: { minHeight: "38px", paddingLeft: "12px", fontWeight: tokens.fontWeightSemibold },
  panel: { margin: "0 12px 14px" },
});

export function SettingsView() {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { workbook } = useAssistant();
  return (
    <Accordion className={mergeClasses(shared.page, styles.root)} multiple collapsible defaultOpenItems={["Model"]}>
      {SECTIONS.filter(({ host = workbook.host }) => host === workbook.host).map(({ name, Section }) => (
        <AccordionItem key={name} className={styles.item} value={name}>
          <AccordionHeader as="h2" expandIconPosition="end" button={{ className: styles.header }}>
            {name}
          </AccordionHeader>
          <AccordionPanel className={mergeClasses(shared.stack, styles.panel)}>
            <Boundary name={name}>
              <Section />
            </Boundary>
          </AccordionPanel>
        </AccordionItem>
      ))}
    </Accordion>
  );
}
