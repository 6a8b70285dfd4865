/** Code ended the run, for a reason that the message gives to the user. Continue takes it up again. */
export class Halt extends Error {
  override readonly name = "Halt";
}
