/** The taskbar, the tray, the Start menu and the Action Center. */
import type { Deadline } from "../deadline.ts";
import { DesktopError } from "../errors.ts";
import type { Combo, Input } from "../input.ts";
import type { Plan } from "../plan.ts";
import type { Shell, ShellSurface } from "../shell.ts";
import type { TreeProvider } from "../tree.ts";
import type { WindowInfo } from "../windows.ts";
import { user32 } from "./bindings/libraries.ts";
import { classOf, descendantsOf, type Hwnd, isShown, pidOf, windowsOfClass } from "./hwnd.ts";
import { processInfo } from "./processes.ts";
import { isWindows11 } from "./system.ts";
import { CORE_WINDOW_CLASS, describeWindow } from "./windows.ts";

interface Surface {
  /** Its windows, open or not. */
  windows(): Hwnd[];
  /** The keys that open it. */
  keys(): Combo[];
}

function withMeta(key: string): Combo {
  return { modifiers: ["meta"], key };
}

/** Told by their process, since their titles are in the person's language. */
function hostedBy(host: RegExp): Hwnd[] {
  return windowsOfClass(CORE_WINDOW_CLASS).filter((hwnd) => host.test(processInfo(pidOf(hwnd)).name));
}

/** The notification list, and the toasts that are showing. */
export function notificationWindows(): Hwnd[] {
  return hostedBy(/^ShellExperienceHost$/i).filter(isShown);
}

function trayWindows(): Hwnd[] {
  const taskbars = windowsOfClass("Shell_TrayWnd");
  // Windows 11 draws the tray as part of the taskbar, and leaves the old window empty.
  return isWindows11() ? taskbars : taskbars.flatMap(descendantsOf).filter((hwnd) => classOf(hwnd) === "TrayNotifyWnd");
}

const ACTION_CENTER: Surface = {
  // A toast has a window of the same class in the same process, but never takes the focus.
  windows: () => notificationWindows().filter(isInFront),
  keys: () => [withMeta(isWindows11() ? "n" : "a")],
};

function isInFront(hwnd: Hwnd): boolean {
  return user32().GetForegroundWindow() === hwnd;
}

const SURFACES: Partial<Record<ShellSurface, Surface>> = {
  "desktop": { windows: () => windowsOfClass("Progman"), keys: () => [] },
  "taskbar": { windows: () => windowsOfClass("Shell_TrayWnd"), keys: () => [withMeta("t")] },
  "system-tray": { windows: trayWindows, keys: () => [withMeta("b")] },
  "system-tray-overflow": {
    windows: () => ["NotifyIconOverflowWindow", "TopLevelWindowForOverflowXamlIsland"].flatMap(windowsOfClass),
    keys: () => [withMeta("b"), { modifiers: [], key: "space" }],
  },
  "start-menu": { windows: () => hostedBy(/^StartMenuExperienceHost$/i), keys: () => [{ modifiers: [], key: "meta" }] },
  "action-center": ACTION_CENTER,
  "notification-center": ACTION_CENTER,
  "quick-settings": {
    windows: () => [...windowsOfClass("ControlCenterWindow"), ...ACTION_CENTER.windows()],
    keys: () => [withMeta("a")],
  },
};

/** Between two keys, for the first to have moved the focus. */
const KEY_GAP_MS = 200;

export class WindowsShell implements Shell {
  readonly surfaces = Object.keys(SURFACES) as ShellSurface[];

  constructor(private readonly provider: TreeProvider, private readonly input: Input) {}

  find(surface: ShellSurface): Promise<WindowInfo | undefined> {
    const hwnd = SURFACES[surface]?.windows().find(isShown);
    return Promise.resolve(hwnd === undefined ? undefined : describeWindow(hwnd, "popover", this.provider));
  }

  async planOpen(surface: ShellSurface, deadline: Deadline): Promise<Plan> {
    // The same keys would close it again.
    const keys = await this.find(surface) ? [] : SURFACES[surface]?.keys();
    if (!keys) throw new DesktopError("ACTION_NOT_SUPPORTED", `Windows has no ${surface}`);
    const plans = await Promise.all(keys.map((combo) => this.input.plan([{ kind: "keys", combo }], deadline)));
    return {
      label: "win32.SendInput",
      takesFocus: true,
      async deliver(deadline): Promise<void> {
        for (const [index, plan] of plans.entries()) {
          if (index > 0) await deadline.sleep(KEY_GAP_MS);
          if (index > 0 && classOf(user32().GetForegroundWindow()) !== "Shell_TrayWnd") {
            throw new DesktopError("ACTION_FAILED", "The taskbar did not take the focus");
          }
          await plan.deliver(deadline);
        }
      },
    };
  }
}
