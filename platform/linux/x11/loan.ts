import type { Deadline } from "../../deadline.ts";
import { screenPoint } from "../../geometry.ts";
import type { Loan } from "../../input.ts";
import { personActive, toRaise } from "../../shared/loan.ts";
import { Extension, rawInputOf, ScreenSaverQueryInfo, XI_RAW, XISelectRawEvents } from "./bindings/extensions.ts";
import {
  ConfigureWindow,
  GetInputFocus,
  ModMask,
  QueryKeymap,
  QueryPointer,
  SetInputFocus,
  StackMode,
  WmState,
} from "./bindings/xproto.ts";
import { type Connection, perConnection } from "./connection.ts";
import { devicesOf } from "./devices.ts";
import type { Server } from "./server.ts";
import type { XToplevel } from "./toplevel.ts";
import { type Listing, windowListOf } from "./window_list.ts";
import { activate, MANAGER_REPLY_MS, raise, tellManager } from "./windows.ts";

const BUSY_POLL_MS = 100;
/** How far the server's idle clock and ours may disagree about one event. */
const CLOCK_SLACK_MS = 20;

/** Our own input resets the server's idle clock too. After a loan that the person never touched, it need not count. */
const recordOf = perConnection(() => ({ undisturbedUntil: -Infinity }));

export async function borrow(server: Server, idleMs: number, deadline: Deadline): Promise<Loan> {
  const x = await server.use(deadline, "connecting", (x) => Promise.resolve(x));
  const { opcode } = x.require(Extension.xinput);
  await untilIdle(x, idleMs, deadline);
  const [pointer, { focus }, before] = await deadline.race(
    Promise.all([x.send(QueryPointer(x.root)), x.send(GetInputFocus()), windowListOf(x).read()]),
    "reading the focus",
  );
  const devices = devicesOf(x);
  const interruption = new AbortController();
  devices.unreported = 0;
  devices.pointer = undefined;
  x.post(XISelectRawEvents(x.root, [XI_RAW.KeyPress, XI_RAW.ButtonPress, XI_RAW.Motion]));
  const listening = x.listen((event) => {
    if (rawInputOf(event, opcode) && --devices.unreported < 0) interruption.abort();
  });
  return {
    interrupted: interruption.signal,
    giveBack: (deadline) =>
      deadline.race(
        (async () => {
          using _listening = listening;
          try {
            if (devices.pointer) devices.move(screenPoint(pointer.x, pointer.y));
            await devices.flush();
            await (before.hasManager ? restoreManaged(x, before, deadline) : restoreUnmanaged(x, before, focus));
          } finally {
            await x.send(XISelectRawEvents(x.root, []));
            recordOf(x).undisturbedUntil = interruption.signal.aborted ? -Infinity : performance.now();
          }
        })(),
        "giving the pointer and the focus back",
      ),
  };
}

async function untilIdle(x: Connection, idleMs: number, deadline: Deadline): Promise<void> {
  while (true) {
    const [idle, keys, { state }] = await deadline.race(
      Promise.all([x.send(ScreenSaverQueryInfo(x.root)), x.send(QueryKeymap()), x.send(QueryPointer(x.root))]),
      "reading the idle time",
    );
    const lastInputWasOurs = performance.now() - idle <= recordOf(x).undisturbedUntil + CLOCK_SLACK_MS;
    const pressing = keys.length > 0 || (state & ModMask.AnyButton) !== 0;
    if (!pressing && (idle >= idleMs || lastInputWasOurs)) return;
    await deadline.sleep(pressing ? BUSY_POLL_MS : idleMs - idle);
    if (deadline.expired) throw personActive();
  }
}

async function restoreManaged(x: Connection, before: Listing, deadline: Deadline): Promise<void> {
  const list = windowListOf(x);
  const focused = before.toplevels.find((each) => each.focused)?.window;
  const { toplevels: now } = await list.read();
  const present = (window: number | undefined): XToplevel | undefined => now.find((each) => each.window === window);
  for (const { window, minimized } of before.toplevels) {
    if (minimized && present(window)?.minimized === false) {
      await tellManager(x, window, "WM_CHANGE_STATE", [WmState.Iconic]);
    }
  }
  // Also when it seems to have the focus: a slow manager may not have got to our request for another window yet.
  if (focused !== undefined && present(focused)) {
    await activate(x, focused);
    await list.until(
      (all) => all.some((each) => each.focused && each.window === focused),
      deadline.within(MANAGER_REPLY_MS),
    );
  }
  const misplaced = misplacedSince(before.toplevels, (await list.read()).toplevels);
  for (const window of misplaced) await raise(x, window);
  await list.until((all) => misplacedSince(before.toplevels, all).length === 0, deadline.within(MANAGER_REPLY_MS));
}

async function restoreUnmanaged(x: Connection, before: Listing, focus: number): Promise<void> {
  const misplaced = misplacedSince(before.toplevels, (await windowListOf(x).read()).toplevels);
  x.post(...misplaced.map((window) => ConfigureWindow(window, { stackMode: StackMode.Above })), SetInputFocus(focus));
  await x.sync();
}

/** Raising is all that every window manager honours. */
function misplacedSince(before: readonly XToplevel[], now: readonly XToplevel[]): number[] {
  const stacked = before.filter(({ managed, visible }) => managed && visible);
  return toRaise(stacked.map(({ window }) => window), now.map(({ window }) => window));
}
