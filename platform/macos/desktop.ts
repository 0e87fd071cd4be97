import type { Deadline } from "../deadline.ts";
import { DesktopError } from "../errors.ts";
import type { Plan } from "../plan.ts";
import type { WindowInfo } from "../windows.ts";
import { Messenger } from "./ax/messenger.ts";
import { Observers } from "./ax/observers.ts";
import { Session } from "./ax/session.ts";
import type { Element } from "./ax/values.ts";
import type { MacApp } from "./workspace.ts";

export interface MacWindow extends WindowInfo {
  app: MacApp;
  /** The window server's number. A menu bar or a part of the shell has none. */
  number?: number;
  /** Finds the element at the top of its tree. Throws WINDOW_NOT_FOUND once the window has closed. */
  root(session: Session): Promise<Element>;
  /** Elements of other apps that are shown as the root's children. */
  grafts?(session: Session): Promise<Element[]>;
}

export function windowGone(id: string): DesktopError {
  return new DesktopError("WINDOW_NOT_FOUND", `The window ${id} has closed`, {
    suggestion: "agent-desktop list-windows",
  });
}

/** Opens sessions on the accessibility API. */
export class Desktop {
  readonly messenger = new Messenger();
  readonly observers = new Observers(this.messenger);

  async ask<T>(deadline: Deadline, work: (session: Session) => Promise<T>): Promise<T> {
    using session = new Session(this.messenger, deadline);
    return await work(session);
  }

  /** A plan holds no element, so `deliver` finds its own in a session of its own. */
  plan(label: string, deliver: (session: Session) => Promise<void>, takesFocus = false): Plan {
    return {
      label,
      takesFocus,
      deliver: (deadline) =>
        this.ask(deadline, async (session) => {
          try {
            await deliver(session);
          } catch (thrown) {
            const error = DesktopError.from(thrown);
            if (!session.changed) throw error.with({ delivery: "not_delivered" });
            // A refusal of a later step does not take back the earlier ones.
            throw error.code === "ELEMENT_NOT_FOUND" ? error : error.with({ delivery: "delivery_uncertain" });
          }
        }),
    };
  }
}
