import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { AtomName } from "./bindings/atoms.ts";
import type { XEvent } from "./bindings/events.ts";
import {
  ChangeWindowAttributes,
  EventMask,
  GetInputFocus,
  GetWindowAttributes,
  PointerRoot,
  QueryPointer,
  QueryTree,
  TranslateCoordinates,
} from "./bindings/xproto.ts";
import { type Connection, perConnection } from "./connection.ts";
import { wordsOf } from "./properties.ts";
import { readToplevel, TOPLEVEL_PROPERTIES, type XToplevel } from "./toplevel.ts";

const ROOT_PROPERTIES: readonly AtomName[] = [
  "_NET_CLIENT_LIST_STACKING",
  "_NET_ACTIVE_WINDOW",
  "_NET_SUPPORTING_WM_CHECK",
];

/** Every selection on another client's window uses this one mask, since a later one would replace it. */
export const WINDOW_EVENTS = EventMask.StructureNotify | EventMask.PropertyChange;

export interface Listing {
  /** Frontmost first. */
  toplevels: XToplevel[];
  /** Whether a window manager that follows EWMH is running. */
  hasManager: boolean;
}

/** The top-level windows. They are read again only after the server has reported a change. */
class WindowList {
  private readonly watchers = new Set<() => void>();
  private readonly relevant: Set<number>;
  private cached: Promise<Listing> | undefined;

  constructor(private readonly x: Connection) {
    this.relevant = new Set([...ROOT_PROPERTIES, ...TOPLEVEL_PROPERTIES].map((name) => x.atoms[name]));
    // Toolkits differ in which of the root's two structure masks they answer a ping to.
    x.post(ChangeWindowAttributes(x.root, { eventMask: EventMask.SubstructureNotify | WINDOW_EVENTS }));
    x.listen((event) => this.notice(event));
    x.closed.addEventListener("abort", () => this.changed());
  }

  async read(): Promise<Listing> {
    // Asking for the focus also brings in every event that was on its way, so the cache is then known to be true.
    const { focus } = await this.x.send(GetInputFocus());
    const listing = await (this.cached ??= this.scan());
    if (listing.hasManager) return listing;
    const focused = focus === PointerRoot
      ? await this.under(await this.x.send(QueryPointer(this.x.root)), listing)
      : await this.enclosing(focus, listing);
    return { ...listing, toplevels: listing.toplevels.map((each) => ({ ...each, focused: each === focused })) };
  }

  async find(window: number): Promise<XToplevel | undefined> {
    return (await this.read()).toplevels.find((each) => each.window === window);
  }

  async get(window: number): Promise<XToplevel> {
    const found = await this.find(window);
    if (found) return found;
    throw new DesktopError("WINDOW_NOT_FOUND", `Window w-${window} has closed`, {
      suggestion: "agent-desktop list-windows",
      delivery: "not_delivered",
    });
  }

  async at(point: { x: number; y: number }): Promise<XToplevel | undefined> {
    return this.under(point, await this.read());
  }

  watch(listener: () => void): Disposable {
    const watcher = (): void => listener();
    this.watchers.add(watcher);
    return { [Symbol.dispose]: () => void this.watchers.delete(watcher) };
  }

  /** Whether the windows came to satisfy `wanted` in time. */
  async until(wanted: (toplevels: XToplevel[]) => boolean, deadline: Deadline): Promise<boolean> {
    while (true) {
      let wake = (): void => {};
      const woken = new Promise<void>((resolve) => wake = resolve);
      using _watch = this.watch(wake);
      if (wanted((await this.read()).toplevels)) return true;
      if (deadline.expired) return false;
      await woken.finally(deadline.onExpiry(wake));
    }
  }

  private notice(event: XEvent): void {
    const relevant = event.kind === "structure" || (event.kind === "property" && this.relevant.has(event.name));
    // Our own overlay must not pass for the effect of an action.
    if (relevant && !this.x.owns(event.window)) this.changed();
  }

  private changed(): void {
    this.cached = undefined;
    for (const watcher of this.watchers) watcher();
  }

  private async scan(): Promise<Listing> {
    const { x } = this;
    const [{ children }, clients, [active], [manager]] = await Promise.all([
      x.send(QueryTree(x.root)),
      wordsOf(x, x.root, "_NET_CLIENT_LIST_STACKING"),
      wordsOf(x, x.root, "_NET_ACTIVE_WINDOW"),
      wordsOf(x, x.root, "_NET_SUPPORTING_WM_CHECK"),
    ]);
    const [attributes, managerCheck, known] = await Promise.all([
      Promise.all(children.map((child) => x.ask(GetWindowAttributes(child)))),
      // A window manager that has died leaves its properties on the root, but not its window.
      manager ? wordsOf(x, manager, "_NET_SUPPORTING_WM_CHECK") : [],
      this.describe(clients),
    ]);
    const hasManager = managerCheck.length > 0;
    const mapped = (popups: boolean): number[] =>
      children.filter((_, at) => attributes[at]?.viewable && attributes[at].overrideRedirect === popups);
    const [popups, windows] = await Promise.all([
      this.describe(mapped(true)),
      hasManager
        ? known
        : Promise.all(mapped(false).map((each) => this.clientIn(each))).then((ids) => this.describe(ids)),
    ]);
    for (const each of windows) each.focused = hasManager && each.window === active;
    return { toplevels: [...windows, ...popups].reverse(), hasManager };
  }

  private async describe(windows: readonly number[]): Promise<XToplevel[]> {
    const described = await Promise.all(windows.map((window) => {
      this.x.post(ChangeWindowAttributes(window, { eventMask: WINDOW_EVENTS }));
      return readToplevel(this.x, window);
    }));
    return described.filter((each) => each !== undefined);
  }

  /** A window manager from before EWMH lists nothing, but marks the client inside each of its frames. */
  private async clientIn(frame: number): Promise<number> {
    const children = (await this.x.ask(QueryTree(frame)))?.children ?? [];
    const states = await Promise.all(children.map((child) => wordsOf(this.x, child, "WM_STATE")));
    return children.find((_, at) => states[at]!.length > 0) ?? frame;
  }

  private async under({ x: left, y: top }: { x: number; y: number }, listing: Listing): Promise<XToplevel | undefined> {
    const path: number[] = [];
    for (let window = this.x.root; window;) {
      path.push(window);
      const found = listing.toplevels.find((each) => each.window === window);
      if (found) return found;
      window = (await this.x.ask(TranslateCoordinates(this.x.root, window, left, top)))?.child ?? 0;
    }
    if (path[1] === undefined) return undefined;
    // The point is on a title bar or a border.
    const frames = await Promise.all(listing.toplevels.map((each) => frameOf(this.x, each.window)));
    return listing.toplevels[frames.indexOf(path[1])];
  }

  private async enclosing(inner: number, listing: Listing): Promise<XToplevel | undefined> {
    for (let window = inner; window; window = (await this.x.ask(QueryTree(window)))?.parent ?? 0) {
      const found = listing.toplevels.find((each) => each.window === window);
      if (found) return found;
    }
  }
}

export const windowListOf: (x: Connection) => WindowList = perConnection((x) => new WindowList(x));

/** The root's child that holds this window: the window manager's frame, or the window itself. */
export async function frameOf(x: Connection, window: number): Promise<number> {
  const parent = (await x.ask(QueryTree(window)))?.parent;
  return !parent || parent === x.root ? window : frameOf(x, parent);
}
