import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { useEffect } from "react";
import { useSharedStyles } from "../styles.ts";
import type { useCommandMenu } from "./use-command-menu.ts";

const useStyles = makeStyles({
  root: {
    position: "absolute",
    inset: "auto -1px calc(100% + 4px)",
    zIndex: 1,
    maxHeight: "min(50vh, 320px)",
    overflowY: "auto",
    scrollbarWidth: "thin",
    padding: tokens.spacingHorizontalXS,
    border: `1px solid ${tokens.colorNeutralStroke2}`,
    borderRadius: tokens.borderRadiusLarge,
    backgroundColor: tokens.colorNeutralBackground1,
    boxShadow: tokens.shadow8,
  },
  option: {
    padding: "3px 6px",
    borderRadius: tokens.borderRadiusMedium,
    cursor: "pointer",
    ":hover": { backgroundColor: tokens.colorNeutralBackground1Hover },
  },
  active: {
    backgroundColor: tokens.colorNeutralBackground1Selected,
    outline: `1px solid ${tokens.colorTransparentStroke}`,
  },
  kind: { float: "right" },
});

/** The focus stays in the message, which points here with `aria-activedescendant`. */
export function CommandMenu({ menu }: { menu: ReturnType<typeof useCommandMenu> }) {
  const styles = useStyles();
  const shared = useSharedStyles();
  const activeId = menu.active && menu.optionId(menu.active);
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  if (!activeId) return null;
  return (
    <div id={menu.id} className={styles.root} role="listbox" aria-label="Commands and agents" tabIndex={0}>
      {menu.commands.map((command) => (
        <div
          key={command.name}
          id={menu.optionId(command)}
          className={mergeClasses(styles.option, command === menu.active && styles.active)}
          role="option"
          aria-selected={command === menu.active}
          tabIndex={-1}
          title={command.description}
          onMouseDown={(event) => {
            event.preventDefault();
            menu.choose(command);
          }}
        >
          <span className={shared.strong}>/{command.name}</span>{" "}
          <span className={shared.muted}>{command.argument}</span>{" "}
          {command.kind === "agent" && <span className={mergeClasses(shared.muted, styles.kind)}>Agent</span>}
          <p className={mergeClasses(shared.muted, shared.oneLine)}>{command.description}</p>
        </div>
      ))}
    </div>
  );
}
