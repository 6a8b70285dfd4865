import type { KeyboardEvent } from "react";

/** Safari ends a composition before the Enter that confirms it arrives, and marks that key only by this code. */
const COMPOSITION_KEY_CODE = 229;

/** The key belongs to an input method, as when choosing among Japanese or Chinese characters. */
export const isComposing = ({ nativeEvent }: KeyboardEvent): boolean =>
  nativeEvent.isComposing || nativeEvent.keyCode === COMPOSITION_KEY_CODE;
