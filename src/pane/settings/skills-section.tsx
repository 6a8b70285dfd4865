import { Button } from "@fluentui/react-components";
import { ArrowDownload16Regular } from "@fluentui/react-icons";
import { useState } from "react";
import type { Skill } from "../../agent/tool.ts";
import { useAssistant, useStore } from "../context.ts";
import { download } from "../download.ts";
import { Callout } from "../parts/callout.tsx";
import { DeleteButton } from "../parts/confirm.tsx";
import { Disclosure } from "../parts/disclosure.tsx";
import { FileButton } from "../parts/file-button.tsx";
import { IconButton } from "../parts/icon-button.tsx";
import { Problem } from "../parts/problem.tsx";
import { Verbatim } from "../parts/verbatim.tsx";
import { useSharedStyles } from "../styles.ts";
import { useAction } from "../use-action.ts";

const contentOf = async (file: File) => ({
  path: file.webkitRelativePath || file.name,
  bytes: new Uint8Array(await file.arrayBuffer()),
});

export function SkillsSection() {
  const shared = useSharedStyles();
  const { skills } = useAssistant();
  const list = useStore(skills.list);
  const { run, problem } = useAction();
  const [clash, setClash] = useState<{ files: File[]; names: string[] }>();
  const importFiles = (files: File[], replacing?: string[]) =>
    run(async () => {
      setClash(undefined);
      const names = await skills.import(await Promise.all(files.map(contentOf)), replacing);
      if (names.length > 0) setClash({ files, names });
    });
  const exportSkill = (skill: Skill) =>
    run(async () => download(`${skill.name}.zip`, new Blob([await skills.export(skill)], { type: "application/zip" })));

  return (
    <>
      <p className={shared.muted}>
        Know-how that the agent loads when it needs it. A skill is a folder with a SKILL.md.
      </p>
      <ul className={shared.list} aria-label="Skills">
        {list.map(({ name, description, body, resources, source }) => (
          <li key={name}>
            <Disclosure
              summary={source === "imported" ? `${name} · imported` : name}
              beside={
                <>
                  <IconButton
                    label={`Export ${name}`}
                    icon={<ArrowDownload16Regular />}
                    onClick={() => exportSkill({ name, description, body, resources, source })}
                  />
                  {source === "imported" && (
                    <DeleteButton name={name} onDelete={() => run(() => skills.delete(name))}>
                      The skill will be removed from your profile.
                    </DeleteButton>
                  )}
                </>
              }
            >
              <p className={shared.muted}>{description}</p>
              {Object.entries({ "SKILL.md": body, ...resources }).map(([path, text]) => (
                <Verbatim key={path} label={path}>
                  {text}
                </Verbatim>
              ))}
            </Disclosure>
          </li>
        ))}
      </ul>
      <div className={shared.row}>
        <FileButton label="Import a folder" accept="folder" onPick={importFiles} />
        <FileButton label="Import .md or .zip" accept=".md,.zip" onPick={importFiles} />
      </div>
      {clash && (
        <Callout tone="warning">
          <div className={shared.stack} role="alert">
            You already have {clash.names.join(", ")}. Replacing a skill removes all its files, so export it first if
            you may want it back.
            <div className={shared.row}>
              <Button size="small" onClick={() => setClash(undefined)}>
                Cancel
              </Button>
              <Button size="small" appearance="primary" onClick={() => importFiles(clash.files, clash.names)}>
                Replace
              </Button>
            </div>
          </div>
        </Callout>
      )}
      <Problem text={problem} />
    </>
  );
}
