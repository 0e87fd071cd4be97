import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { Plan } from "../../plan.ts";
import type { Shell, ShellSurface } from "../../shell.ts";
import type { WindowInfo } from "../../windows.ts";
import type { LinuxWindow } from "../window_system.ts";
import type { ShellParts } from "./parts.ts";
import { TRAY_WINDOW_ID, trayWindow } from "./tray.ts";

function length({ bounds }: LinuxWindow): number {
  return bounds ? Math.max(bounds.width, bounds.height) : 0;
}

export class LinuxShell implements Shell {
  readonly surfaces: readonly ShellSurface[] = ["desktop", "taskbar", "dock", "system-tray"];

  constructor(private readonly parts: ShellParts) {}

  async find(surface: ShellSurface, deadline: Deadline): Promise<WindowInfo | undefined> {
    if (surface === "system-tray") return trayWindow(deadline);
    const windows = await this.parts.shellWindows(deadline);
    if (surface === "desktop") return windows.find(({ toplevel }) => toplevel?.kind === "desktop");
    // Window managers know one kind of panel. The longest is the taskbar, and a second one the dock.
    const panels = windows.filter(({ toplevel }) => toplevel?.kind === "panel").sort((a, b) => length(b) - length(a));
    return surface === "taskbar" ? panels[0] : surface === "dock" ? panels[1] : undefined;
  }

  planOpen(surface: ShellSurface): Promise<Plan> {
    return Promise.reject(
      new DesktopError("WINDOW_NOT_FOUND", `This desktop has no ${surface}`, {
        suggestion: "agent-desktop list-windows",
        details: { kind: "surface_absent", surface },
      }),
    );
  }

  /** A surface that is a window of no window system, by the id that `find` gave it. */
  windowById(id: string, deadline: Deadline): Promise<WindowInfo | undefined> {
    return id === TRAY_WINDOW_ID ? trayWindow(deadline) : Promise.resolve(undefined);
  }
}
