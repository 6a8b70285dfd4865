import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import { type KeyboardEvent, useEffect, useId, useState } from "react";
import type { Command } from "../../assistant/assistant.ts";
import { useAssistant } from "../context.ts";
import { useSharedStyles } from "../styles.ts";

const MOVES: Readonly<Record<string, number>> = { ArrowDown: 1, ArrowUp: -1 };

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

/** Those that start with what was typed come first, and an exact match before all. */
function matching(commands: readonly Command[], typed: string): Command[] {
  const rank = ({ name }: Command) => (name === typed ? -1 : Math.sign(name.indexOf(typed)));
  return commands.filter(({ name }) => name.includes(typed)).toSorted((a, b) => rank(a) - rank(b));
}

/** The `/` menu, which is open while the message is a slash and part of a name. */
export function useCommandMenu(text: string, setText: (text: string) => void) {
  const { chat } = useAssistant();
  const id = useId();
  const [state, setState] = useState({ text, index: 0, closed: false });
  if (state.text !== text) setState({ text, index: 0, closed: false });
  const typed = /^\/(\S*)$/.exec(text)?.[1]?.toLowerCase();
  const commands = typed === undefined || state.closed ? [] : matching(chat.commands(), typed);
  const active = commands[state.index];
  const choose = ({ name }: Command) => setText(`/${name} `);

  /** Returns whether the menu took the key. */
  function takeKey({ key, shiftKey }: KeyboardEvent): boolean {
    if (!active || shiftKey) return false;
    const move = MOVES[key];
    if (move) setState({ ...state, index: (state.index + move + commands.length) % commands.length });
    else if (key === "Escape") setState({ ...state, closed: true });
    else if (key === "Tab" || (key === "Enter" && active.name !== typed)) choose(active);
    else return false;
    return true;
  }

  return { id, commands, active, optionId: ({ name }: Command) => `${id}-${name}`, choose, takeKey };
}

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
