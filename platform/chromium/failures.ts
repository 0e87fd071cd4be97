/** The ways in which a call to the browser fails, and what callers make of them. */
import { DesktopError, hasCode } from "../errors.ts";

/** The browser refused a call, or the session that it was sent to has ended. */
export class ProtocolError extends DesktopError {
  constructor(method: string, readonly reason: string) {
    super("ACTION_FAILED", `The browser could not do ${method}: ${reason}`, { platformDetail: reason });
  }
}

/** For `.catch()`: gives undefined when the browser refused the call, and throws anything else on. */
export function unlessRefused(thrown: unknown): undefined {
  if (!(thrown instanceof ProtocolError)) throw thrown;
  return undefined;
}

/** For `.catch()`: the value to go on with when the document or element has gone meanwhile. */
export function whenGone<Value>(value: Value): (thrown: unknown) => Value {
  return (thrown) => {
    if (thrown instanceof ProtocolError || hasCode(thrown, "STALE_REF")) return value;
    throw thrown;
  };
}

export function dialogOpen({ type }: { type: string }): DesktopError {
  return new DesktopError("ACTION_FAILED", `The page is stopped at a dialog (${type}), which must be answered first`, {
    suggestion: "agent-desktop read",
    details: { kind: "script_dialog_open" },
  });
}

export function isDialogOpen(thrown: unknown): boolean {
  return hasCode(thrown, "ACTION_FAILED") && thrown.options.details?.kind === "script_dialog_open";
}

/** Input whose handler opens a dialog was taken, though the page acknowledges it only once the dialog is answered. */
export async function untilDialog(input: Promise<unknown>): Promise<void> {
  await input.catch((thrown) => {
    if (!isDialogOpen(thrown)) throw thrown;
  });
}

export function notDelivered(thrown: unknown): never {
  throw DesktopError.from(thrown).with({ delivery: "not_delivered" });
}
