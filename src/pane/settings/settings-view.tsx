import {
  Accordion,
  AccordionHeader,
  AccordionItem,
  makeStyles,
  mergeClasses,
  tokens,
} from "@fluentui/react-components";
import { type ReactNode, useEffect, useState } from "react";
import { type Entry, MAIN_THREAD } from "../../agent/entries.ts";
import { useAssistant, useStorePart } from "../context.ts";
import { Boundary } from "../parts/boundary.tsx";
import { useSharedStyles } from "../styles.ts";
import { AdvancedSection } from "./advanced-section.tsx";
import { AgentsSection } from "./agents-section.tsx";
import { ConnectorsSection } from "./connectors-section.tsx";
import { DiagnosticsSection } from "./diagnostics-section.tsx";
import { LocksSection } from "./locks-section.tsx";
import { MemorySection } from "./memory-section.tsx";
import { ModelSection } from "./model-section.tsx";
import { PinnedSection } from "./pinned-section.tsx";
import { SkillsSection } from "./skills-section.tsx";

const SECTIONS = [
  { name: "Model", Section: ModelSection },
  { name: "Advanced", Section: AdvancedSection },
  { name: "Agents", Section: AgentsSection },
  { name: "Skills", Section: SkillsSection },
  { name: "Connectors", Section: ConnectorsSection },
  { name: "Workbook memory", Section: MemorySection },
  { name: "Pinned outputs", Section: PinnedSection },
  { name: "Locks", Section: LocksSection },
  { name: "Diagnostics", Section: DiagnosticsSection, host: "excel" },
];

const useStyles = makeStyles({
  root: { padding: 0, gap: 0 },
  item: { borderBottom: `1px solid ${tokens.colorNeutralStroke3}` },
  header: { minHeight: "38px", paddingLeft: "12px", fontWeight: tokens.fontWeightSemibold },
  panel: { margin: "0 12px 14px" },
});

/** Fluent's panel unmounts when it closes, and what was typed in it would go. */
function KeptPanel({ isOpen, children }: { isOpen: boolean; children: ReactNode }) {
  const className = mergeClasses(useSharedStyles().stack, useStyles().panel);
  const [hasOpened, setOpened] = useState(isOpen);
  if (isOpen && !hasOpened) setOpened(true);
  return <div hidden={!isOpen}>{hasOpened && <div className={className}>{children}</div>}</div>;
}

/** The id of the sub-agent whose failure is the last that was heard from a model. */
function failedSubagent(entries: readonly Entry[]): string | undefined {
  const last = entries.findLast(
    ({ kind, thread }) => kind === "subagent" || (thread === MAIN_THREAD && (kind === "reply" || kind === "user")),
  );
  return last?.kind === "subagent" && last.ending === "failed" ? last.id : undefined;
}

export function SettingsView() {
  const styles = useStyles();
  const shared = useSharedStyles();
  const { workbook, chat, setup } = useAssistant();
  const [open, setOpen] = useState(["Model"]);
  const failed = useStorePart(chat.entries, failedSubagent);
  // The form to mend is then the Subagent model's.
  useEffect(() => {
    const isSeparate = setup.settings.get().subagentModel && setup.model.get() !== setup.includedModel;
    if (failed && isSeparate) setOpen(["Advanced"]);
  }, [failed, setup]);
  return (
    <Accordion
      className={mergeClasses(shared.page, styles.root)}
      multiple
      collapsible
      openItems={open}
      onToggle={(_, { openItems }) => setOpen(openItems.map(String))}
    >
      {SECTIONS.filter(({ host = workbook.host }) => host === workbook.host).map(({ name, Section }) => (
        <AccordionItem key={name} className={styles.item} value={name}>
          <AccordionHeader as="h2" expandIconPosition="end" button={{ className: styles.header }}>
            {name}
          </AccordionHeader>
          <KeptPanel isOpen={open.includes(name)}>
            <Boundary name={name}>
              <Section />
            </Boundary>
          </KeptPanel>
        </AccordionItem>
      ))}
    </Accordion>
  );
}
