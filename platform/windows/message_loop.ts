/** The main thread's message loop, which runs only while we own a window or listen for events. */
import { DesktopError } from "../errors.ts";
import * as win from "./bindings/constants.ts";
import { user32 } from "./bindings/libraries.ts";
import { wide } from "./bindings/memory.ts";
import { MSG } from "./bindings/structs.ts";
import type { Hwnd } from "./hwnd.ts";

const PUMP_MS = 10;
/** A flood of events must leave the daemon time for its calls. */
const MESSAGES_PER_TURN = 200;

let users = 0;
let timer: ReturnType<typeof setInterval> | undefined;

function pump(): void {
  const message = MSG.create();
  for (let count = 0; count < MESSAGES_PER_TURN && user32().PeekMessageW(message, 0n, 0, 0, win.PM_REMOVE); count++) {
    user32().DispatchMessageW(message);
  }
}

function pumpUntilDisposed(cleanUp: () => void): Disposable {
  if (users++ === 0) timer = setInterval(pump, PUMP_MS);
  let disposed = false;
  return {
    [Symbol.dispose](): void {
      if (disposed) return;
      disposed = true;
      cleanUp();
      if (--users === 0) clearInterval(timer);
    },
  };
}

export type OwnWindow = Disposable & { readonly hwnd: Hwnd };

/** A window of ours, hidden until it is shown. */
export function createWindow(exStyle = 0): OwnWindow {
  const hwnd = user32().CreateWindowExW(exStyle, wide("Static"), null, win.WS_POPUP, 0, 0, 0, 0, 0n, 0n, 0n, 0n);
  if (hwnd === 0n) throw new DesktopError("PLATFORM_NOT_SUPPORTED", "This session has no desktop to make a window on");
  return { hwnd, ...pumpUntilDisposed(() => user32().DestroyWindow(hwnd)) };
}

/** Calls `listener` for WinEvents in these ranges, from one process or, with 0, from all. */
export function watchEvents(
  ranges: readonly (readonly [first: number, last: number])[],
  pid: number,
  listener: (hwnd: Hwnd, objectId: number) => void,
): Disposable {
  const callback = new Deno.UnsafeCallback(
    { parameters: ["usize", "u32", "usize", "i32"], result: "void" },
    // Later, because the listener may dispose of this callback, which must not happen while it runs.
    (_hook, _event, hwnd, objectId) => queueMicrotask(() => listener(BigInt(hwnd), objectId)),
  );
  const flags = win.WINEVENT_OUTOFCONTEXT | (pid === 0 ? win.WINEVENT_SKIPOWNPROCESS : 0);
  const hooks = ranges.map(([first, last]) =>
    user32().SetWinEventHook(first, last, 0n, callback.pointer, pid, 0, flags)
  );
  return pumpUntilDisposed(() => {
    for (const hook of hooks) user32().UnhookWinEvent(hook);
    callback.close();
  });
}
