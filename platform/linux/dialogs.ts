import type { Deadline } from "../deadline.ts";
import { hasState, ROLE, STATE } from "./atspi/bindings/constants.ts";
import { type AppFrame, framesOf, pairFrames } from "./atspi/frames.ts";
import type { Registry } from "./atspi/registry.ts";
import type { Toplevel } from "./window_system.ts";

export function isDialog({ role, title, states }: AppFrame): boolean {
  return role === ROLE.DIALOG || role === ROLE.ALERT || role === ROLE.FILE_CHOOSER ||
    (hasState(states, STATE.MODAL) && title !== "");
}

/** Where the compositor does not tell dialogs from windows, asks each app that has several, once for each window. */
export class Dialogs {
  private frames = new Map<string, AppFrame>();

  constructor(private readonly registry: Registry) {}

  async mark(toplevels: readonly Toplevel[], deadline: Deadline): Promise<Toplevel[]> {
    this.frames = new Map([...this.frames].filter(([id]) => toplevels.some((toplevel) => toplevel.id === id)));
    const ofSameApp = ({ pid }: Toplevel): Toplevel[] => toplevels.filter((other) => other.pid === pid);
    const unknown = toplevels.filter((each) => !this.frames.has(each.id) && ofSameApp(each).length > 1);
    // The windows are listed all the same when an app, or the accessibility bus, does not answer.
    if (unknown.length > 0) await this.learn(unknown, toplevels, deadline).catch(() => {});
    const dialog = ({ id }: Toplevel): boolean => this.frames.has(id) && isDialog(this.frames.get(id)!);
    return toplevels.map((toplevel) => {
      if (toplevel.ownerId || !dialog(toplevel)) return toplevel;
      const owners = ofSameApp(toplevel).filter((other) => !dialog(other));
      const modal = hasState(this.frames.get(toplevel.id)!.states, STATE.MODAL);
      return { ...toplevel, kind: "dialog", modal, ownerId: owners.length === 1 ? owners[0]!.id : undefined };
    });
  }

  private async learn(unknown: Toplevel[], all: readonly Toplevel[], deadline: Deadline): Promise<void> {
    const apps = (await this.registry.apps(deadline)).filter((app) => unknown.some(({ pid }) => pid === app.pid));
    await Promise.all(apps.map((app) =>
      this.registry.ifPrompt(app, async () => {
        const pairs = pairFrames(all.filter(({ pid }) => pid === app.pid), await framesOf(app, deadline));
        pairs.forEach((frame, id) => this.frames.set(id, frame));
      }, deadline)
    ));
  }
}
