import { type DesktopError, hasCode } from "../../platform/errors.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { Call } from "../call.ts";
import { refresh } from "../scope.ts";
import { focusWindow } from "./focus.ts";
import { applyChange } from "./pipeline.ts";
import { requireHeaded } from "./routes.ts";

/** A window that was just raised may still be sliding into place. */
const SETTLE_MS = 1000;

function hasKind(thrown: unknown, kind: string): thrown is DesktopError {
  return hasCode(thrown, "ACTION_NOT_SUPPORTED") && thrown.options.details?.kind === kind;
}

/** The window with its place proven, for a desktop that does not list places. It is focused first if that is needed. */
export async function located(call: Call, window: WindowInfo): Promise<WindowInfo> {
  const { windows } = call.platform;
  if (!windows.locate) return window;
  requireHeaded(call, "cursor_move");
  const locate = async (): Promise<WindowInfo> => windows.locate!(await refresh(call, window) ?? window, call.deadline);
  try {
    return await locate();
  } catch (error) {
    if (hasKind(error, "window_not_focused")) {
      const plan = { label: "focus window", deliver: () => focusWindow(call, window, call.deadline) };
      await applyChange(call, { action: "focus-window", route: "headed", window, plan, preliminary: true });
    } else if (!hasKind(error, "window_not_found_on_screen")) {
      throw error;
    }
  }
  for (const limit = call.deadline.within(SETTLE_MS);;) {
    try {
      return await locate();
    } catch (error) {
      if (limit.expired || !hasKind(error, "window_not_found_on_screen")) throw error;
    }
  }
}
