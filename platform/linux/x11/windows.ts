import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { Plan } from "../../plan.ts";
import type { WindowChange, WindowInfo } from "../../windows.ts";
import type { AtomName } from "./bindings/atoms.ts";
import { ClientMessage, VisibilityUnobscured } from "./bindings/events.ts";
import type { Box } from "./bindings/wire.ts";
import {
  ConfigureWindow,
  EventMask,
  Gravity,
  gravityOf,
  None,
  SendEvent,
  SetInputFocus,
  StackMode,
  WmState,
} from "./bindings/xproto.ts";
import { serverTime } from "./clock.ts";
import type { Connection } from "./connection.ts";
import { appCaughtUp } from "./ping.ts";
import { wordsOf } from "./properties.ts";
import type { Server } from "./server.ts";
import type { XToplevel } from "./toplevel.ts";
import { windowListOf } from "./window_list.ts";

/** EWMH: a window manager obeys a pager, whereas it may refuse an app that asks for the focus. */
const FROM_PAGER = 2;
const MOVE_RESIZE_FLAGS = { x: 1 << 8, y: 1 << 9, width: 1 << 10, height: 1 << 11 };
export const MANAGER_REPLY_MS = 1000;

export function windowNumber(window: WindowInfo): number {
  const number = Number(window.id.slice("w-".length));
  if (Number.isInteger(number)) return number;
  throw new DesktopError("ACTION_NOT_SUPPORTED", `"${window.title}" has no window on the X server`, {
    suggestion: "agent-desktop list-windows",
  });
}

export function planWindowChange(
  server: Server,
  info: WindowInfo,
  change: WindowChange,
  deadline: Deadline,
): Promise<Plan> {
  return server.use(deadline, "reading the window", async (x) => {
    const list = windowListOf(x);
    const { window, managed } = await list.get(windowNumber(info));
    if (change.kind === "close") return planClose(server, x, window);
    const viaManager = managed && (await list.read()).hasManager;
    if (!viaManager && ["minimize", "maximize", "restore"].includes(change.kind)) {
      throw new DesktopError("ACTION_NOT_SUPPORTED", `No window manager is there to ${change.kind} this window`, {
        suggestion: `agent-desktop resize-window --window-id ${info.id} --width W --height H`,
        details: { kind: "no_window_manager" },
      });
    }
    return server.plan(`x11.${viaManager ? "ewmh" : "core"}.${change.kind}`, async (x, deadline) => {
      const toplevel = await windowListOf(x).get(window);
      await (viaManager ? changeManaged(x, toplevel, change, deadline) : changeUnmanaged(x, toplevel, change));
    });
  });
}

export function tellManager(x: Connection, window: number, type: AtomName, data: readonly number[]): Promise<void> {
  const mask = EventMask.SubstructureRedirect | EventMask.SubstructureNotify;
  return x.send(SendEvent(x.root, ClientMessage(window, x.atoms[type], data), mask));
}

export async function activate(x: Connection, window: number): Promise<void> {
  const [time, [desktop], [current]] = await Promise.all([
    serverTime(x),
    wordsOf(x, window, "_NET_WM_DESKTOP"),
    wordsOf(x, x.root, "_NET_CURRENT_DESKTOP"),
  ]);
  // Some window managers would drag the window over from its workspace.
  const elsewhere = desktop !== undefined && desktop !== current && desktop !== 0xffffffff;
  if (elsewhere) await tellManager(x, x.root, "_NET_CURRENT_DESKTOP", [desktop, time]);
  await tellManager(x, window, "_NET_ACTIVE_WINDOW", [FROM_PAGER, time]);
}

export function raise(x: Connection, window: number): Promise<void> {
  return tellManager(x, window, "_NET_RESTACK_WINDOW", [FROM_PAGER, None, StackMode.Above]);
}

async function changeManaged(
  x: Connection,
  toplevel: XToplevel,
  change: WindowChange,
  deadline: Deadline,
): Promise<void> {
  const { window } = toplevel;
  switch (change.kind) {
    case "focus":
      return activate(x, window);
    case "minimize":
      return tellManager(x, window, "WM_CHANGE_STATE", [WmState.Iconic]);
    case "maximize":
      return setMaximized(x, window, true);
    case "restore":
      return toplevel.minimized ? unminimize(x, window, deadline) : setMaximized(x, window, false);
    case "move":
    case "resize": {
      // A maximized window keeps its place and size, and has no shadow to allow for.
      const free = toplevel.maximized ? await unmaximized(x, window, deadline) : toplevel;
      return moveOrResize(x, window, surfaceFor(free, change));
    }
  }
}

/** Given any gravity but the window's own, Openbox shifts the window by its frame at the next change. */
async function moveOrResize(x: Connection, window: number, box: Partial<Box>): Promise<void> {
  const [hints, frame] = await Promise.all([
    wordsOf(x, window, "WM_NORMAL_HINTS"),
    wordsOf(x, window, "_NET_FRAME_EXTENTS"),
  ]);
  const gravity = gravityOf(hints) === Gravity.Static ? Gravity.Static : Gravity.NorthWest;
  const [frameLeft = 0, , frameTop = 0] = gravity === Gravity.Static ? [] : frame;
  const flags = Object.keys(box).reduce((bits, key) => bits | MOVE_RESIZE_FLAGS[key as keyof Box], 0);
  const { x: left = 0, y: top = 0, width = 0, height = 0 } = box;
  const data = [gravity | flags | FROM_PAGER << 12, left - frameLeft, top - frameTop, width, height];
  await tellManager(x, window, "_NET_MOVERESIZE_WINDOW", data);
}

function changeUnmanaged(x: Connection, toplevel: XToplevel, change: WindowChange): Promise<void> {
  const { window } = toplevel;
  return change.kind === "move" || change.kind === "resize"
    ? x.send(ConfigureWindow(window, surfaceFor(toplevel, change)))
    : x.sendAll([ConfigureWindow(window, { stackMode: StackMode.Above }), SetInputFocus(window)]);
}

/** Asked of the app itself, since a window manager kills the whole app of a window that takes no such request. */
async function planClose(server: Server, x: Connection, window: number): Promise<Plan> {
  if (!(await wordsOf(x, window, "WM_PROTOCOLS")).includes(x.atoms.WM_DELETE_WINDOW)) {
    throw new DesktopError("ACTION_NOT_SUPPORTED", "This window takes no request to close", {
      suggestion: "agent-desktop close-app NAME --force",
    });
  }
  return server.plan("x11.WM_DELETE_WINDOW", async (x) => {
    const { WM_PROTOCOLS, WM_DELETE_WINDOW } = x.atoms;
    await x.send(SendEvent(window, ClientMessage(window, WM_PROTOCOLS, [WM_DELETE_WINDOW, await serverTime(x)])));
  });
}

/** Browsers stop building their tree and painting while they believe that they are covered. */
export async function uncover(x: Connection, window: number): Promise<void> {
  await x.ask(SendEvent(window, VisibilityUnobscured(window), EventMask.VisibilityChange));
}

/** The request is about what the person sees, whereas the X window includes a shadow that the app draws. */
function surfaceFor(
  { bounds, surface }: XToplevel,
  change: Extract<WindowChange, { kind: "move" | "resize" }>,
): Partial<Box> {
  return change.kind === "move"
    ? { x: Math.round(change.to.x) + surface.x - bounds.x, y: Math.round(change.to.y) + surface.y - bounds.y }
    : {
      width: Math.round(change.width) + surface.width - bounds.width,
      height: Math.round(change.height) + surface.height - bounds.height,
    };
}

function setMaximized(x: Connection, window: number, maximized: boolean): Promise<void> {
  const { _NET_WM_STATE_MAXIMIZED_HORZ: across, _NET_WM_STATE_MAXIMIZED_VERT: down } = x.atoms;
  return tellManager(x, window, "_NET_WM_STATE", [Number(maximized), across, down, FROM_PAGER]);
}

async function unmaximized(x: Connection, window: number, deadline: Deadline): Promise<XToplevel> {
  const list = windowListOf(x);
  await setMaximized(x, window, false);
  await list.until((all) => !all.find((each) => each.window === window)?.maximized, deadline.within(MANAGER_REPLY_MS));
  await appCaughtUp(x, window, deadline.within(MANAGER_REPLY_MS));
  return list.get(window);
}

/** Window managers focus a window that they bring back, so the focus is then returned to whoever had it. */
async function unminimize(x: Connection, window: number, deadline: Deadline): Promise<void> {
  const list = windowListOf(x);
  const before = (await list.read()).toplevels.find((each) => each.focused)?.window;
  const focusedIs = (wanted: number): Promise<boolean> =>
    list.until((all) => all.some((each) => each.focused && each.window === wanted), deadline.within(MANAGER_REPLY_MS));
  await activate(x, window);
  await focusedIs(window);
  if (before === undefined || before === window) return;
  await activate(x, before);
  await focusedIs(before);
}
