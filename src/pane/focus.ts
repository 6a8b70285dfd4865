const TEXT_FIELD = "input, textarea";

/**
 * Moves the focus to something that has just asked for the user, unless that would take it from the workbook,
 * a dialog, or a field that they are writing in.
 */
export function offerFocus(element: HTMLElement | null): void {
  const active = document.activeElement;
  if (!element || !active || !document.hasFocus()) return;
  const isInPane = active === document.body || element.closest("[data-pane]")?.contains(active);
  const isWriting = active.matches(TEXT_FIELD) && "value" in active && active.value !== "";
  if (isInPane && !isWriting && !element.contains(active)) element.focus({ preventScroll: true });
}

export const elementIdOf = (entryId: string): string => `entry-${entryId}`;

/** Brings an entry's card into view, with the focus on it. */
export function revealCard(entryId: string): void {
  const card = document.getElementById(elementIdOf(entryId));
  card?.scrollIntoView({ block: "nearest" });
  card?.focus({ preventScroll: true });
}
