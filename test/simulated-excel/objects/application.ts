import type { Book } from "../book.ts";

export class Application {
  constructor(readonly book: Book) {}

  get #settings() {
    return this.book.snapshot.calculation;
  }

  #change(change) {
    this.book.apply([{ kind: "set_calculation", change }]);
  }

  get calculationMode() {
    const { mode } = this.#settings;
    if (mode === "automaticExceptTables" && this.book.quirks.hidesExceptTables) return "Automatic";
    return mode[0].toUpperCase() + mode.slice(1);
  }

  set calculationMode(mode) {
    this.#change({ mode: mode[0].toLowerCase() + mode.slice(1) });
  }

  get decimalSeparator() {
    return this.book.quirks.speaksGerman ? "," : ".";
  }

  get calculationState() {
    return this.book.quirks.calculationState;
  }

  get iterativeCalculation() {
    const setting = (key) => ({ get: () => this.#settings[key], set: (value) => this.#change({ [key]: value }) });
    const members = {
      enabled: setting("iterate"),
      maxIteration: setting("maxIterations"),
      maxChange: setting("maxChange"),
    };
    return Object.defineProperties({}, members);
  }

  calculate() {
    this.book.calculateNow();
  }
}
