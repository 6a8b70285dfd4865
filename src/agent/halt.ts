/** Code ended an agent's work, for a reason that the message gives to the user. Continue takes it up again. */
export class Halt extends Error {
  override readonly name = "Halt";
}

/** A Halt of the whole run, whichever agent met it. */
export class Pause extends Halt {}

/** The spending cap cannot count a model's requests. */
export class Unpriced extends Pause {
  constructor(
    message: string,
    readonly model: { readonly id: string; readonly key: string },
  ) {
    super(message);
  }
}
