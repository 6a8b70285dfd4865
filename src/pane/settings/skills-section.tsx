import { useAssistant, useStore } from "../context.ts";
import { DeleteButton } from "../parts/confirm.tsx";
import { Disclosure } from "../parts/disclosure.tsx";
import { FileButton } from "../parts/file-button.tsx";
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
  const importFiles = (files: File[]) => run(async () => skills.import(await Promise.all(files.map(contentOf))));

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
                source === "imported" && (
                  <DeleteButton name={name} onDelete={() => run(() => skills.delete(name))}>
                    The skill will be removed from your profile.
                  </DeleteButton>
                )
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
      <Problem text={problem} />
    </>
  );
}
