import type { WindowInfo } from "../../platform/windows.ts";
import type { Call } from "../call.ts";
import { windowsOf } from "../scope.ts";
import { Guards } from "./guards.ts";

/** Every window, or one app's. One that the caller may not read is listed without its title, which can say much. */
export async function visibleWindows(
  call: Call,
  app: string | undefined,
  deadline = call.deadline,
): Promise<WindowInfo[]> {
  const guards = call.engine.service(Guards);
  return (await windowsOf(call, app, deadline))
    .map((window) => guards.allows(call, "read", window) ? window : { ...window, title: "", accessible: false });
}
