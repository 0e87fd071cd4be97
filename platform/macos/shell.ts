import type { Deadline } from "../deadline.ts";
import { DesktopError, ignoring } from "../errors.ts";
import type { Plan } from "../plan.ts";
import type { Shell, ShellSurface } from "../shell.ts";
import type { TreeProvider } from "../tree.ts";
import type { Session } from "./ax/session.ts";
import type { Element } from "./ax/values.ts";
import { processStatus } from "./bindings/libproc.ts";
import { type Desktop, type MacWindow, windowGone } from "./desktop.ts";
import { search } from "./reader.ts";
import { appWithBundleId, runningApps } from "./workspace.ts";

export const NOTIFICATION_CENTER = "com.apple.notificationcenterui";
const CONTROL_CENTER = "com.apple.controlcenter";
const EXTRAS_PATIENCE_MS = 400;

/** Each surface's app, and the attribute of that app which leads to it. */
const SURFACES = {
  "dock": { title: "Dock", bundleId: "com.apple.dock", attribute: "AXChildren" },
  "menu-bar-extras": { title: "Menu bar extras", bundleId: CONTROL_CENTER, attribute: "AXExtrasMenuBar" },
  "notification-center": { title: "Notification Center", bundleId: NOTIFICATION_CENTER, attribute: "AXWindows" },
} as const;

type Surface = keyof typeof SURFACES;

/** A banner also gives Notification Center a window, so the panel is known by its Edit Widgets button. */
export async function isPanelOpen(session: Session, pid: number): Promise<boolean> {
  const isEditor = await search(
    session,
    session.application(pid),
    ["AXIdentifier"],
    (part) => part.string("AXIdentifier") === "widget-editor-button",
  );
  return isEditor.length > 0;
}

export class MacShell implements Shell {
  readonly surfaces = Object.keys(SURFACES) as Surface[];

  constructor(private readonly desktop: Desktop, private readonly provider: TreeProvider) {}

  async find(surface: ShellSurface, deadline: Deadline): Promise<MacWindow | undefined> {
    if (!Object.hasOwn(SURFACES, surface)) return undefined;
    const { title, bundleId, attribute } = SURFACES[surface as Surface];
    const app = appWithBundleId(bundleId);
    if (!app) return undefined;
    const { pid, processInstance, name: appName } = app;
    const id = `w-${pid}-${surface}`;
    const root = async (session: Session): Promise<Element> => {
      const [element] = await session.follow(session.application(pid), attribute);
      if (!element) throw windowGone(id);
      return element;
    };
    const place = await this.desktop.ask(deadline, async (session) => {
      if (surface === "notification-center" && !await isPanelOpen(session, pid)) return undefined;
      return await session.get(await root(session), ["AXRole", "AXPosition", "AXSize"]);
    }).catch(ignoring("WINDOW_NOT_FOUND"));
    if (!place) return undefined;
    const grafts = surface === "menu-bar-extras" ? (session: Session) => this.#otherExtras(session, pid) : undefined;
    const window = { id, title, app, appName, pid, processInstance, bounds: place.bounds, provider: this.provider };
    return { ...window, kind: "window", focused: false, visible: true, accessible: true, root, grafts };
  }

  /** The surface that has this window id, if it is one. */
  findById(id: string, deadline: Deadline): Promise<MacWindow | undefined> | undefined {
    const surface = this.surfaces.find((name) => id.endsWith(`-${name}`));
    return surface && this.find(surface, deadline).then((window) => window?.id === id ? window : undefined);
  }

  /** Control Center has the system's extras. Every other app holds its own, and a slow one is left out. */
  async #otherExtras(session: Session, exceptPid: number): Promise<Element[]> {
    const others = runningApps().filter(({ pid }) => pid !== exceptPid && !processStatus(pid)?.stopped);
    const patience = session.deadline.within(EXTRAS_PATIENCE_MS);
    const items = await Promise.all(others.map(({ pid }) =>
      this.desktop.ask(patience, async (brief) => {
        const [bar] = await brief.follow(brief.application(pid), "AXExtrasMenuBar");
        return bar ? (await brief.follow(bar, "AXChildren")).map(({ ref }) => session.hold(ref)) : [];
      }).catch(ignoring("APP_UNRESPONSIVE", "TIMEOUT", "STALE_REF"))
    ));
    return items.flatMap((own) => own ?? []);
  }

  planOpen(surface: ShellSurface): Promise<Plan> {
    if (surface !== "notification-center") {
      // The Dock and the extras are in the tree even while they are slid out of sight.
      return Promise.resolve({ label: "always open", deliver: () => Promise.resolve() });
    }
    return Promise.resolve(this.desktop.plan("ax.AXPress clock", async (session) => {
      const [centre, controls] = [appWithBundleId(NOTIFICATION_CENTER), appWithBundleId(CONTROL_CENTER)];
      if (centre && await isPanelOpen(session, centre.pid)) return;
      const [bar] = controls ? await session.follow(session.application(controls.pid), "AXExtrasMenuBar") : [];
      const [clock] = bar
        ? await search(
          session,
          bar,
          ["AXIdentifier"],
          (it) => it.string("AXIdentifier") === "com.apple.menuextra.clock",
        )
        : [];
      if (!clock) {
        throw new DesktopError("ELEMENT_NOT_FOUND", "The menu bar has no clock to open Notification Center with");
      }
      await session.perform(clock.element, "AXPress");
    }, true));
  }
}
