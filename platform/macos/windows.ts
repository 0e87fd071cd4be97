import type { Deadline } from "../deadline.ts";
import { DesktopError, hasCode } from "../errors.ts";
import { centre, contains, type Point } from "../geometry.ts";
import type { Plan } from "../plan.ts";
import type { TreeProvider } from "../tree.ts";
import type { WindowChange, WindowQuery, Windows } from "../windows.ts";
import { AppWindows } from "./app_windows.ts";
import type { Session } from "./ax/session.ts";
import type { Element } from "./ax/values.ts";
import { processStatus } from "./bindings/libproc.ts";
import { type Desktop, type MacWindow, windowGone } from "./desktop.ts";
import { lineage } from "./reader.ts";
import type { MacShell } from "./shell.ts";
import { GRANTS, windowsWithheld } from "./trust.ts";
import { WindowChanges } from "./window_changes.ts";
import { isAppLayer, isMenuLayer, sameRect, type ServerWindow, serverWindows, workArea } from "./window_server.ts";
import { frontmostPid, type MacApp, runningApp, runningApps } from "./workspace.ts";

/** How long a listing waits for an app: briefly for one among all, longer for the one that was asked about. */
const PATIENCE_MS = { anyApp: 400, namedApp: 1500 };
const WATCH_INTERVAL_MS = 100;
/** Smaller windows are indicators and hover targets. */
const MIN_WINDOW_POINTS = 40;

function idOf({ pid, number }: ServerWindow): string {
  return `w-${pid}-${number}`;
}

function noTree({ name }: MacApp, id: string): DesktopError {
  return new DesktopError("ACTION_NOT_SUPPORTED", `${name} does not share this window with accessibility clients`, {
    suggestion: `agent-desktop look --window-id ${id}`,
  });
}

export class MacWindows implements Windows {
  readonly geometry = { tolerance: 2, units: "points" } as const;
  readonly #known = new AppWindows();
  readonly #changes: WindowChanges;
  /** Apps that did not answer last time. They are asked again, but not waited for by a listing of all apps. */
  readonly #silent = new Set<number>();

  constructor(
    private readonly desktop: Desktop,
    private readonly provider: TreeProvider,
    private readonly shell: MacShell,
  ) {
    this.#changes = new WindowChanges(desktop);
  }

  async list(query: WindowQuery, deadline: Deadline): Promise<MacWindow[]> {
    const surface = query.id && await this.shell.findById(query.id, deadline);
    if (surface) return [surface];
    const pids = query.id ? [Number(/^w-(\d{1,9})-/.exec(query.id)?.[1] ?? 0)] : query.pids;
    const before = serverWindows("all");
    this.#known.keep(new Set(before.map(({ number }) => number)));
    const apps = pids
      ? pids.flatMap((pid) => runningApp(pid) ?? [])
      : runningApps().filter(({ pid }) => before.some((it) => it.pid === pid && (isAppLayer(it) || isMenuLayer(it))));
    const trusted = GRANTS.accessibility.granted();
    const answered = new Set<number>();
    await Promise.all(apps.map(async ({ pid }) => {
      const own = before.filter((window) => window.pid === pid);
      if (trusted && await this.#refresh(pid, own, pids !== undefined, deadline)) answered.add(pid);
    }));

    // Only the on-screen list is in stacking order.
    const onScreen = serverWindows("on-screen");
    const stack = [...onScreen, ...before.filter(({ number }) => !onScreen.some((it) => it.number === number))];
    const focusedId = this.#focusedAmong(onScreen);
    const windows = stack.flatMap((server) => {
      const app = apps.find(({ pid }) => pid === server.pid);
      const window = app && this.#describe(server, app, answered.has(app.pid), onScreen.includes(server));
      return window ? [{ ...window, focused: window.id === focusedId, accessible: trusted && window.accessible }] : [];
    });
    for (const dialog of windows.filter(({ kind }) => kind !== "window")) {
      dialog.ownerId = windows.find(({ pid, kind }) => pid === dialog.pid && kind === "window")?.id;
    }
    const bars = apps.filter(({ presentation }) => presentation === "foreground");
    return [...windows, ...bars.map((app) => this.#menuBar(app, trusted))]
      .filter(({ id }) => !query.id || id === query.id);
  }

  /** False when the app did not answer in time. */
  async #refresh(pid: number, own: readonly ServerWindow[], named: boolean, deadline: Deadline): Promise<boolean> {
    if (processStatus(pid)?.stopped) return false;
    const patience = deadline.within(Math.min(PATIENCE_MS[named ? "namedApp" : "anyApp"], deadline.remainingMs / 2));
    const asked = this.desktop.ask(patience, (session) => this.#known.refresh(session, pid, own)).then(() => {
      this.#silent.delete(pid);
      return true;
    }, (thrown) => {
      if (hasCode(thrown, "APP_UNRESPONSIVE")) this.#silent.add(pid);
      return false;
    });
    return this.#silent.has(pid) && !named
      ? await Promise.race([asked, patience.sleep(30).then(() => false)])
      : await asked;
  }

  #describe(server: ServerWindow, app: MacApp, answered: boolean, visible: boolean): MacWindow | undefined {
    const { pid, number, bounds } = server;
    const known = this.#known.get(number);
    const base = { ...this.#base(idOf(server), app), number, bounds, visible };
    if (isMenuLayer(server) && !known) {
      return visible ? { ...base, kind: "menu", root: (session) => this.#menuAt(session, server) } : undefined;
    }
    // What an app leaves out of a list that has others is a sheet, a popover or scrap.
    const plausible = visible && isAppLayer(server) && Math.min(bounds.width, bounds.height) >= MIN_WINDOW_POINTS;
    if (!known && (answered && this.#known.hasAny(pid) || !plausible)) return undefined;
    const accessible = !this.#known.areWithheld(pid) && (known !== undefined || !answered);
    return {
      ...base,
      accessible,
      kind: known?.dialog ? "dialog" : "window",
      title: known?.title ?? server.title,
      modal: known?.modal,
      minimized: known?.minimized,
      maximized: sameRect(bounds, workArea(bounds)),
      root: async (session) => {
        if (!this.#known.get(number)) await this.#known.refresh(session, pid, [server]);
        if (this.#known.areWithheld(pid)) throw windowsWithheld();
        const element = this.#known.get(number)?.element;
        if (!element) throw accessible ? windowGone(base.id) : noTree(app, base.id);
        return session.hold(element.ref);
      },
    };
  }

  #base(id: string, app: MacApp): Omit<MacWindow, "kind" | "root"> {
    const { name: appName, pid, processInstance } = app;
    return {
      id,
      app,
      appName,
      pid,
      processInstance,
      title: "",
      focused: false,
      accessible: true,
      provider: this.provider,
    };
  }

  #menuBar(app: MacApp, accessible: boolean): MacWindow {
    const id = `w-${app.pid}-menubar`;
    const root = async (session: Session): Promise<Element> => {
      const [bar] = await session.follow(session.application(app.pid), "AXMenuBar");
      if (!bar) throw windowGone(id);
      return bar;
    };
    return { ...this.#base(id, app), kind: "menubar", accessible, root };
  }

  /** An open menu hangs from the menu bar, the app or a view, so it is found from where it is drawn. */
  async #menuAt(session: Session, server: ServerWindow): Promise<Element> {
    const hit = await session.elementAt(server.pid, centre(server.bounds));
    const menu = hit && (await lineage(session, hit)).find(({ role }) => role === "AXMenu");
    if (!menu) throw windowGone(idOf(server));
    return menu.element;
  }

  /** A sheet or popover is a window of its own to the window server, just above the one whose tree holds it. */
  #holder(stack: readonly ServerWindow[], top: ServerWindow | undefined): string | undefined {
    if (!top || isMenuLayer(top)) return top && idOf(top);
    const below = stack.slice(stack.indexOf(top));
    return idOf(below.find(({ pid, number }) => pid === top.pid && this.#known.get(number)) ?? top);
  }

  #focusedAmong(stack: readonly ServerWindow[]): string | undefined {
    const pid = frontmostPid();
    const own = stack.filter((window) => window.pid === pid && isAppLayer(window));
    // Palettes float above the document that has the keyboard.
    const key = own.find(({ layer, number }) => layer === 0 || this.#known.get(number)?.modal) ?? own[0];
    return this.#holder(stack, key);
  }

  focusedId(): Promise<string | undefined> {
    return Promise.resolve(this.#focusedAmong(serverWindows("on-screen")));
  }

  idAt(point: Point): Promise<string | undefined> {
    const stack = serverWindows("on-screen");
    // The Dock and other apps' overlays keep click-through windows over the whole screen, on higher layers.
    const solid = stack.filter((window) => isAppLayer(window) || isMenuLayer(window) || this.#known.get(window.number));
    return Promise.resolve(this.#holder(stack, solid.find(({ bounds }) => contains(bounds, point))));
  }

  plan(window: MacWindow, change: WindowChange, deadline: Deadline): Promise<Plan> {
    return this.#changes.plan(window, change, deadline);
  }

  /** The window server has no public events, but listing its windows is cheap and asks no app. */
  watch(listener: () => void): Promise<Disposable> {
    const summary = (): string =>
      [frontmostPid(), ...serverWindows("on-screen").map(({ number, title }) => `${number} ${title}`)].join("\n");
    let last = summary();
    const timer = setInterval(() => {
      const now = summary();
      if (now !== last) listener();
      last = now;
    }, WATCH_INTERVAL_MS);
    return Promise.resolve({ [Symbol.dispose]: () => clearInterval(timer) });
  }

  close(): void {
    this.#known.keep(new Set());
  }
}
