import { Deadline } from "../deadline.ts";
import { ignoring } from "../errors.ts";
import { type Point, screenRect } from "../geometry.ts";
import type { Plan } from "../plan.ts";
import type { GuardedKeys, WindowChange, WindowInfo, WindowKind, WindowQuery, Windows } from "../windows.ts";
import { describeApp, type RunningApp } from "./apps/mod.ts";
import type { App } from "./atspi/app.ts";
import { hasState, ROLE, STATE } from "./atspi/bindings/constants.ts";
import { watchEvents } from "./atspi/events.ts";
import { type AppFrame, framesOf, pairFrames } from "./atspi/frames.ts";
import type { Registry } from "./atspi/registry.ts";
import { type AtspiWindow, Roots } from "./atspi/roots.ts";
import { AtspiTree } from "./atspi/tree.ts";
import { Waking } from "./atspi/waking.ts";
import { isDialog } from "./dialogs.ts";
import { planCloseByKeys, planFocusCycle } from "./focus_cycle.ts";
import { readProcess } from "./process.ts";
import type { LinuxWindow, Toplevel, WindowSystem } from "./window_system.ts";
import { KeyGrabs } from "./x11/key_guard.ts";

const SHELL_KINDS = new Set<Toplevel["kind"]>(["panel", "desktop", "notification"]);
/** Its frames are the desktop itself, and no app's windows. */
const SHELL_PROCESS = "gnome-shell";
/** A sandboxed app reaches the bus through this, so the bus does not know the app's own pid. */
const SANDBOX_PROXY = "xdg-dbus-proxy";
/** Shows file choosers and the like on other apps' behalf. */
const PORTAL_PROCESS = "xdg-desktop-por";
const FRAMES_MS = 60_000;

const windowId = (id: string | undefined): string | undefined => id === undefined ? undefined : `w-${id}`;

/** The window system's toplevels, joined with the apps that serve their trees. */
export class LinuxWindows implements Windows {
  readonly geometry: Windows["geometry"];
  /** Finds a shell surface that is neither a toplevel nor a frame. */
  otherWindow: (id: string, deadline: Deadline) => Promise<WindowInfo | undefined> = () => Promise.resolve(undefined);
  private readonly tree: AtspiTree;
  /** Stands in for the frames of an app that is not answering. */
  private readonly lastFrames = new WeakMap<App, AppFrame[]>();

  constructor(private readonly system: WindowSystem, private readonly registry: Registry) {
    this.geometry = { tolerance: 2, units: system.protocol === "x11" ? "pixels" : "points" };
    this.tree = new AtspiTree(new Roots(registry, system), new Waking(system));
  }

  async list({ pids, id }: WindowQuery, deadline: Deadline): Promise<WindowInfo[]> {
    const [toplevels, apps] = await this.survey(deadline);
    if (id !== undefined) {
      const window = await this.byId(id, toplevels, apps, deadline);
      return window && (!pids || pids.includes(window.pid) || window.ownerId) ? [window] : [];
    }
    if (!toplevels) {
      const wanted = apps.filter(({ pid }) =>
        (pids?.includes(pid) ?? true) && readProcess(pid)?.name !== SHELL_PROCESS
      );
      return (await this.frameWindows(wanted, [], deadline)).sort((a, b) => Number(b.focused) - Number(a.focused));
    }
    const belongs = (pid: number | undefined): boolean => pid === undefined || (pids?.includes(pid) ?? true);
    const ownedWithin = ({ ownerId, pid }: Toplevel): boolean =>
      toplevels.some((owner) => owner.id === ownerId && owner.pid !== pid && belongs(owner.pid));
    const wanted = toplevels.filter((each) => !SHELL_KINDS.has(each.kind) && (belongs(each.pid) || ownedWithin(each)));
    // A menu holds the keyboard, so only the focused window can have one open.
    const opener = wanted.find(({ focused, hidesMenus }) => focused && hidesMenus);
    const [windows, frames] = await Promise.all([
      this.toplevelWindows(wanted, toplevels, apps, deadline),
      this.frameWindows(apps.filter(({ pid }) => pid === opener?.pid), [], deadline),
    ]);
    return [
      ...frames.filter(({ kind }) => kind === "menu").map((menu) => ({ ...menu, ownerId: windowId(opener!.id) })),
      ...windows.filter(({ pid, toplevel }) => belongs(pid) || ownedWithin(toplevel!)),
    ];
  }

  async focusedId(deadline: Deadline): Promise<string | undefined> {
    const id = await this.system.focusedId(deadline);
    if (id !== undefined || await this.system.toplevels(deadline)) return windowId(id);
    return (await this.list({}, deadline)).find(({ focused }) => focused)?.id;
  }

  async idAt(point: Point, deadline: Deadline): Promise<string | undefined> {
    return windowId(await this.system.idAt(point, deadline));
  }

  plan(window: WindowInfo, change: WindowChange, deadline: Deadline): Promise<Plan> {
    const byKeys = change.kind === "focus" ? planFocusCycle : change.kind === "close" ? planCloseByKeys : undefined;
    if (!byKeys || (window as LinuxWindow).toplevel) return this.system.plan(window, change, deadline);
    return byKeys(window, this, this.system.input, deadline);
  }

  async locate(window: WindowInfo, deadline: Deadline): Promise<LinuxWindow> {
    const place = await this.system.locate?.(window, deadline);
    if (!place) return window;
    const { id, kind, title, focused } = window;
    return {
      ...window,
      bounds: place.bounds,
      toplevel: { id: id.slice("w-".length), kind, title, focused, classes: [], ...place },
    };
  }

  async watch(listener: () => void, deadline: Deadline): Promise<Disposable> {
    if (await this.system.toplevels(deadline)) return await this.system.watch(listener, deadline);
    const rules = [{ interface: "org.a11y.atspi.Event.Window" }, {
      member: "ChildrenChanged",
      path: "/org/a11y/atspi/accessible/root",
    }];
    return await watchEvents(await this.registry.bus.get(deadline), rules, listener, deadline);
  }

  async guardKeys(giveBack: () => Promise<boolean>, deadline: Deadline): Promise<GuardedKeys | undefined> {
    if (this.system.protocol !== "x11") return undefined;
    return await deadline.race(KeyGrabs.start(Deno.env.get("DISPLAY")!, giveBack), "guarding the person's typing");
  }

  async running(deadline: Deadline): Promise<RunningApp[]> {
    const [toplevels, apps] = await this.survey(deadline);
    await this.registry.introduce(apps, deadline);
    const windowed = toplevels?.filter(({ kind }) => !SHELL_KINDS.has(kind));
    const unlisted = !windowed || windowed.some(({ pid }) => pid === undefined);
    const presumed = (app: App): boolean =>
      unlisted && this.lastFrames.get(app)?.length !== 0 &&
      ![SHELL_PROCESS, PORTAL_PROCESS].includes(readProcess(app.pid)?.name ?? "");
    return [
      ...apps.map((app) => ({ pid: app.pid, atspiName: app.name || undefined, classes: [], hasWindow: presumed(app) })),
      ...(windowed ?? []).flatMap(({ pid, classes }) =>
        pid === undefined ? [] : [{ pid, classes: classes.map(plainClass), hasWindow: true }]
      ),
    ];
  }

  async shellWindows(deadline: Deadline): Promise<AtspiWindow[]> {
    const [toplevels = [], apps] = await this.survey(deadline);
    return await this.toplevelWindows(toplevels.filter(({ kind }) => SHELL_KINDS.has(kind)), toplevels, apps, deadline);
  }

  async framesOf(pid: number, deadline: Deadline): Promise<AtspiWindow[]> {
    const [toplevels = [], apps] = await this.survey(deadline);
    const own = <T extends { pid?: number }>(all: readonly T[]): T[] => all.filter((each) => each.pid === pid);
    return await this.frameWindows(own(apps), own(toplevels), deadline);
  }

  /** With no accessibility bus, the window system's windows are still listed. */
  private async survey(deadline: Deadline): Promise<[Toplevel[] | undefined, App[]]> {
    const apps = this.registry.apps(deadline);
    const [toplevels, found] = await Promise.all([
      this.system.toplevels(deadline),
      apps.catch(ignoring("PLATFORM_NOT_SUPPORTED")),
    ]);
    return [toplevels, found ?? (toplevels ? [] : await apps)];
  }

  private async byId(
    id: string,
    toplevels: Toplevel[] | undefined,
    apps: App[],
    deadline: Deadline,
  ): Promise<WindowInfo | undefined> {
    const toplevel = toplevels?.find((each) => windowId(each.id) === id);
    if (toplevel) return (await this.toplevelWindows([toplevel], toplevels!, apps, deadline))[0];
    const frames = await this.frameWindows(apps.filter((app) => id.startsWith(frameIdPrefix(app))), [], deadline);
    return frames.find((window) => window.id === id) ?? await this.otherWindow(id, deadline);
  }

  private async toplevelWindows(
    wanted: Toplevel[],
    all: Toplevel[],
    apps: App[],
    deadline: Deadline,
  ): Promise<AtspiWindow[]> {
    const appsOf = ({ pid }: Toplevel): App[] => apps.filter((app) => app.pid === pid);
    // A window that no app claims by its pid may belong to an app that has no window by its pid.
    const strays = wanted.filter((toplevel) => appsOf(toplevel).length === 0);
    const anyPid = strays.some(({ pid }) => pid === undefined);
    const orphans = strays.length === 0
      ? []
      : apps.filter(({ pid }) =>
        !all.some((toplevel) => toplevel.pid === pid) && (anyPid || readProcess(pid)?.name === SANDBOX_PROXY)
      );
    const [frames] = await Promise.all([
      this.frames(orphans, deadline),
      this.registry.introduce(wanted.flatMap(appsOf), deadline),
    ]);
    const titled = frames.filter(({ title }) =>
      strays.some((stray) => stray.title !== "" && title.includes(stray.title))
    );
    const adopted = pairFrames(strays.filter(({ title }) => title !== ""), titled);
    return wanted.flatMap((toplevel) => {
      const frame = adopted.get(toplevel.id)?.object;
      const own = frame ? [frame.app] : appsOf(toplevel);
      const { kind, title, classes, modal, bounds, focused, minimized, maximized, visible } = toplevel;
      const identity = this.identity(toplevel.pid ?? frame?.app.pid, own, classes);
      return identity
        ? [{
          ...identity,
          ...{ title, modal, bounds, focused, minimized, maximized, visible, toplevel, frame },
          id: windowId(toplevel.id)!,
          kind: SHELL_KINDS.has(kind) ? "window" : kind as WindowKind,
          ownerId: windowId(toplevel.ownerId),
        }]
        : [];
    });
  }

  private async frameWindows(apps: App[], toplevels: Toplevel[], deadline: Deadline): Promise<AtspiWindow[]> {
    const frames = (await this.frames(apps, deadline)).filter(({ states }) => hasState(states, STATE.VISIBLE));
    const pairs = pairFrames(toplevels, frames);
    return frames.flatMap((frame) => {
      const { object, title, states } = frame;
      const toplevel = stageOf(frame) ?? toplevels.find(({ id }) => pairs.get(id) === frame);
      const identity = this.identity(object.app.pid, [object.app], []);
      const kind = frameKind(frame);
      if (!identity || (kind !== "menu" && title === "" && object.app.quirks.web)) return [];
      const siblings = frames.filter((other) => other.object.app === object.app && frameKind(other) === "window");
      const owner = kind !== "window" && siblings.length === 1 ? siblings[0] : undefined;
      return [{
        ...identity,
        ...{ kind, title, toplevel, frame: object, bounds: toplevel?.bounds },
        id: windowId(toplevel?.id) ?? frameId(frame),
        ownerId: owner && frameId(owner),
        modal: hasState(states, STATE.MODAL),
        focused: hasState(states, STATE.ACTIVE),
        minimized: hasState(states, STATE.ICONIFIED),
      }];
    });
  }

  private async frames(apps: readonly App[], deadline: Deadline): Promise<AppFrame[]> {
    const refresh = async (app: App): Promise<void> =>
      void this.lastFrames.set(app, await framesOf(app, Deadline.after(FRAMES_MS)));
    await Promise.all(apps.map((app) => this.registry.ifPrompt(app, () => refresh(app), deadline)));
    return apps.flatMap((app) => this.lastFrames.get(app) ?? []);
  }

  /** Undefined once the process has ended. A window that names no process is listed under pid 0. */
  private identity(
    pid: number | undefined,
    apps: readonly App[],
    classes: readonly string[],
  ): Pick<AtspiWindow, "appName" | "pid" | "processInstance" | "accessible" | "provider" | "apps"> | undefined {
    const app = pid === undefined ? { name: classes[0] ?? "unknown", pid: 0, processInstance: "" } : describeApp({
      pid,
      atspiName: apps.find(({ name }) => name)?.name,
      classes: classes.map(plainClass),
      hasWindow: true,
    });
    if (!app) return undefined;
    const { name, processInstance } = app;
    return { appName: name, pid: app.pid, processInstance, accessible: apps.length > 0, provider: this.tree, apps };
  }
}

/** Chromium adds its profile's folder to its class. */
function plainClass(name: string): string {
  return name.replace(/ \(.*\)$/, "");
}

function frameIdPrefix({ busName }: App): string {
  return `w-a${busName.slice(1).replace(/\W/g, "x")}-`;
}

function frameId({ object }: AppFrame): string {
  return frameIdPrefix(object.app) +
    object.path.slice(object.path.lastIndexOf("/") + 1).replaceAll("_", "").slice(0, 12);
}

/** GNOME Shell's one frame is the screen itself. */
function stageOf(frame: AppFrame): Toplevel | undefined {
  if (!frame.extents || readProcess(frame.object.app.pid)?.name !== SHELL_PROCESS) return undefined;
  const bounds = screenRect(0, 0, frame.extents.width, frame.extents.height);
  return { id: frameId(frame).slice("w-".length), kind: "panel", title: "", classes: [], bounds, focused: false };
}

function frameKind(frame: AppFrame): WindowKind {
  if (isDialog(frame)) return "dialog";
  const { role, title, object } = frame;
  const bare = role === ROLE.WINDOW && title === "" && !object.app.quirks.rawWidgets;
  return bare || role === ROLE.MENU || role === ROLE.POPUP_MENU || role === ROLE.TOOL_TIP ? "menu" : "window";
}
