import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { LinuxWindow, Toplevel, WindowSystem } from "../window_system.ts";
import type { Accessible } from "./accessible.ts";
import { noTree } from "./advice.ts";
import type { App } from "./app.ts";
import { framesOf, isPopup, pairFrames } from "./frames.ts";
import type { Registry } from "./registry.ts";

export interface AtspiWindow extends LinuxWindow {
  /** The connections of its process that serve a tree. */
  apps: readonly App[];
  /** Set where the window was found through its frame. */
  frame?: Accessible;
}

/** A window is mapped a moment before its app lists the frame. */
const FRAME_WAIT_MS = 1500;
const RETRY_MS = 50;

export function windowGone({ id }: LinuxWindow): DesktopError {
  return new DesktopError("WINDOW_NOT_FOUND", `The window ${id} has closed`, {
    suggestion: "agent-desktop list-windows",
  });
}

/** Finds each toplevel's frame when it is first read, so that listing windows asks no app. */
export class Roots {
  private readonly paired = new Map<string, Accessible>();

  constructor(private readonly registry: Registry, readonly system: WindowSystem) {}

  known({ frame, toplevel, apps }: AtspiWindow): Accessible | undefined {
    const paired = toplevel && this.paired.get(toplevel.id);
    return frame ?? (paired && apps.includes(paired.app) ? paired : undefined);
  }

  forget({ toplevel }: AtspiWindow): void {
    if (toplevel) this.paired.delete(toplevel.id);
  }

  /** Undefined for a popup whose content lies in the tree of the window that opened it. */
  async find(window: AtspiWindow, deadline: Deadline): Promise<Accessible | undefined> {
    const known = this.known(window);
    if (known) return known;
    const patience = deadline.within(window.accessible ? FRAME_WAIT_MS : 0);
    while (true) {
      const [toplevels = [], registered] = await Promise.all([
        this.system.toplevels(deadline),
        this.registry.apps(deadline),
      ]);
      const toplevel = toplevels.find(({ id }) => id === window.toplevel?.id);
      if (!toplevel) throw windowGone(window);
      window.apps = registered.filter((app) => app.pid === window.pid || window.apps.includes(app));
      await this.pair(toplevels, toplevel, window.apps, deadline);
      const frame = this.known(window);
      if (frame || (isPopup(toplevel) && window.apps.length > 0)) return frame;
      if (patience.remainingMs <= RETRY_MS) throw noTree(window);
      await patience.sleep(RETRY_MS);
    }
  }

  /** The toplevel that a frame is drawn in, which for a popup's content may be the window that opened it. */
  async toplevelOf(frame: Accessible, window: AtspiWindow, deadline: Deadline): Promise<Toplevel | undefined> {
    if (!window.toplevel || this.known(window)?.key === frame.key) return window.toplevel;
    const toplevels = await this.system.toplevels(deadline);
    return toplevels?.find(({ id }) => this.paired.get(id)?.key === frame.key);
  }

  private async pair(
    toplevels: readonly Toplevel[],
    wanted: Toplevel,
    apps: readonly App[],
    deadline: Deadline,
  ): Promise<void> {
    const frames = (await Promise.all(apps.map((app) => framesOf(app, deadline)))).flat();
    for (const [id, { app, key }] of this.paired) {
      const lost = apps.includes(app) && !frames.some(({ object }) => object.key === key);
      // A later process can get the same window number.
      const inherited = id === wanted.id && !apps.includes(app);
      if (lost || inherited || !toplevels.some((toplevel) => toplevel.id === id)) this.paired.delete(id);
    }
    const taken = new Set([...this.paired.values()].map(({ key }) => key));
    const open = toplevels.filter(({ id, pid }) => pid === wanted.pid && !this.paired.has(id));
    for (const [id, { object }] of pairFrames(open, frames.filter(({ object }) => !taken.has(object.key)))) {
      this.paired.set(id, object);
    }
  }
}
