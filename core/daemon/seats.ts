import { DesktopError } from "../../platform/errors.ts";
import type { Call } from "../call.ts";

export const MAX_CALLS = 256;

/** Bounds the calls in flight. The person, and whoever pauses or stops the daemon, always get in. */
export class Seats {
  private taken = 0;

  take({ command, origin }: Call): Disposable {
    if (this.taken >= MAX_CALLS && !origin.byPerson && !/^(pause$|daemon )/.test(command.name)) {
      throw new DesktopError("TIMEOUT", `${MAX_CALLS} calls are running already`, {
        suggestion: "Wait for some to finish, and run it again",
        details: { kind: "too_many_calls" },
      });
    }
    this.taken++;
    return { [Symbol.dispose]: () => void this.taken-- };
  }
}
