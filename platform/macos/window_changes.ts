import type { Deadline } from "../deadline.ts";
import { DesktopError, ignoring } from "../errors.ts";
import type { Rect } from "../geometry.ts";
import type { Plan } from "../plan.ts";
import { poll } from "../shared/poll.ts";
import type { WindowChange } from "../windows.ts";
import type { Session } from "./ax/session.ts";
import { type Element, Pair } from "./ax/values.ts";
import type { Desktop, MacWindow } from "./desktop.ts";
import { sameRect, workArea } from "./window_server.ts";

const ANIMATION_MS = 500;

function unsupported({ title, appName }: MacWindow, what: string): DesktopError {
  return new DesktopError(
    "ACTION_NOT_SUPPORTED",
    `The window ${JSON.stringify(title)} of ${appName} cannot be ${what}`,
  );
}

/** Setting AXFrontmost works from the background, where macOS 14 may ignore NSRunningApplication's `activate`. */
export function activate(session: Session, pid: number): Promise<void> {
  return session.set(session.application(pid), "AXFrontmost", true);
}

/** An app with AXEnhancedUserInterface on, as Chrome is once read, animates each step, and the next would cut it short. */
async function untilStill(session: Session, element: Element): Promise<void> {
  let last: Rect | undefined;
  await poll(session.deadline.within(ANIMATION_MS), async () => {
    const [before, { bounds }] = [last, await session.get(element, ["AXPosition", "AXSize"])];
    return sameRect(before, last = bounds, 0) || undefined;
  });
}

/** The size is set twice, because the old position may clamp the first. */
async function setFrame(session: Session, element: Element, { x, y, width, height }: Rect): Promise<void> {
  const size = ["AXSize", new Pair("size", width, height)] as const;
  for (const [name, value] of [size, ["AXPosition", new Pair("point", x, y)] as const, size]) {
    await session.set(element, name, value);
    await untilStill(session, element);
  }
}

export class WindowChanges {
  /** macOS has no maximized state, so where a window was before is kept here. */
  readonly #framesBefore = new Map<string, Rect>();

  constructor(private readonly desktop: Desktop) {}

  plan(window: MacWindow, change: WindowChange, deadline: Deadline): Promise<Plan> {
    const planned = (label: string, deliver: (session: Session, root: Element) => Promise<void>): Plan =>
      this.desktop.plan(
        label,
        async (session) => deliver(session, await window.root(session)),
        change.kind === "focus",
      );
    return this.desktop.ask(deadline, async (session) => {
      const root = await window.root(session);
      const need = async (name: string, what: string): Promise<void> => {
        if (!await session.isSettable(root, name)) throw unsupported(window, what);
      };
      switch (change.kind) {
        case "focus":
          return planned("ax.AXRaise", (session, root) => this.#focus(session, window, root));
        case "move":
          await need("AXPosition", "moved");
          return planned(
            "ax.Set AXPosition",
            (session, root) => session.set(root, "AXPosition", new Pair("point", change.to.x, change.to.y)),
          );
        case "resize":
          await need("AXSize", "resized");
          return planned(
            "ax.Set AXSize",
            (session, root) => session.set(root, "AXSize", new Pair("size", change.width, change.height)),
          );
        case "minimize":
          await need("AXMinimized", "minimized");
          return planned("ax.Set AXMinimized", (session, root) => session.set(root, "AXMinimized", true));
        case "maximize":
          await need("AXSize", "maximized");
          return planned("ax.Set frame", (session, root) => this.#maximize(session, window, root));
        case "restore":
          return planned("ax.Restore", (session, root) => this.#restore(session, window, root));
        case "close":
          if ((await session.follow(root, "AXCloseButton")).length === 0) throw unsupported(window, "closed");
          return planned("ax.AXPress close button", async (session, root) => {
            const [button] = await session.follow(root, "AXCloseButton");
            if (!button) throw unsupported(window, "closed");
            await session.perform(button, "AXPress");
          });
      }
    });
  }

  async #focus(session: Session, window: MacWindow, root: Element): Promise<void> {
    // The Dock and the menu bar take clicks whichever app is active.
    if (window.number === undefined && window.kind !== "menubar") return;
    if (window.kind === "window" || window.kind === "dialog") {
      if (window.minimized) await session.set(root, "AXMinimized", false);
      // A panel cannot be main.
      await session.set(root, "AXMain", true).catch(ignoring("ACTION_FAILED"));
      await session.perform(root, "AXRaise").catch(ignoring("ACTION_FAILED"));
    }
    await activate(session, window.pid);
  }

  async #maximize(session: Session, window: MacWindow, root: Element): Promise<void> {
    const area = window.bounds && workArea(window.bounds);
    if (!area) throw unsupported(window, "maximized");
    if (!window.maximized) this.#framesBefore.set(window.id, window.bounds!);
    if (window.minimized) await session.set(root, "AXMinimized", false);
    await setFrame(session, root, area);
  }

  async #restore(session: Session, window: MacWindow, root: Element): Promise<void> {
    const state = await session.get(root, ["AXMinimized", "AXFullScreen", "AXZoomButton"]);
    if (state.flag("AXMinimized")) return await session.set(root, "AXMinimized", false);
    if (state.flag("AXFullScreen")) return await session.set(root, "AXFullScreen", false);
    const [before, zoom] = [this.#framesBefore.get(window.id), state.element("AXZoomButton")];
    this.#framesBefore.delete(window.id);
    if (!window.maximized) return;
    if (before) await setFrame(session, root, before);
    else if (zoom) await session.perform(zoom, "AXZoomWindow");
  }
}
