import type { WindowInfo } from "../../platform/windows.ts";
import type { Call } from "../call.ts";
import { windowsOf } from "../scope.ts";

/** Every window, or one app's, as the caller may see them. */
export async function visibleWindows(
  call: Call,
  app: string | undefined,
  deadline = call.deadline,
): Promise<WindowInfo[]> {
  return (await windowsOf(call, app, deadline)).map((window) => call.censored(window));
}
