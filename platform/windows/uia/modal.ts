/** Actions that stay inside the modal dialog that they open, as WinForms' and Qt's Invoke do. */
import type { Deadline } from "../../deadline.ts";
import * as win from "../bindings/constants.ts";
import { hasStyle, type Hwnd, pidOf, rootOf } from "../hwnd.ts";

const WATCH_MS = 20;

/** Windows whose dialog holds an action of ours. */
const holding = new Set<Hwnd>();

function isBlocked(hwnd: Hwnd): boolean {
  return hasStyle(hwnd, win.WS_DISABLED);
}

/** Resolves when the call returns, or when it has opened a modal dialog. */
export async function untilTaken(call: Promise<void>, window: Hwnd, deadline: Deadline): Promise<void> {
  const root = rootOf(window);
  const wasBlocked = isBlocked(root);
  const modal = Promise.withResolvers<void>();
  const watch = setInterval(() => {
    if (wasBlocked || !isBlocked(root)) return;
    holding.add(root);
    // A call that times out on our side is still held on the app's.
    call.then(() => holding.delete(root), () => {});
    modal.resolve();
  }, WATCH_MS);
  try {
    await deadline.race(Promise.race([call, modal.promise]), "waiting for the app to take the action");
  } finally {
    clearInterval(watch);
  }
}

/** While an action is held, every other UI Automation call to its app times out. Messages still get through. */
export function isDeaf(window: Hwnd): boolean {
  for (const root of holding) if (!isBlocked(root)) holding.delete(root);
  return [...holding].some((root) => pidOf(root) === pidOf(window));
}
