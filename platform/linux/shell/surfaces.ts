import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { Plan } from "../../plan.ts";
import type { Shell, ShellSurface } from "../../shell.ts";
import type { WindowInfo } from "../../windows.ts";
import type { LinuxWindow } from "../window_system.ts";
import { click } from "./gnome_pointer.ts";
import { type BarMenu, GnomeStage } from "./gnome_stage.ts";
import type { ShellParts } from "./parts.ts";
import { TRAY_WINDOW_ID, trayWindow } from "./tray.ts";

/** Without an extension that hosts tray icons, GNOME's tray is its system menu. */
const GNOME_MENUS: Partial<Record<ShellSurface, BarMenu>> = {
  "system-tray": "system",
  "quick-settings": "system",
  "notification-center": "clock",
  "action-center": "clock",
};

function length({ bounds }: LinuxWindow): number {
  return bounds ? Math.max(bounds.width, bounds.height) : 0;
}

export class LinuxShell implements Shell {
  readonly surfaces: readonly ShellSurface[] = [
    "desktop",
    "taskbar",
    "dock",
    "system-tray",
    "quick-settings",
    "notification-center",
    "action-center",
  ];

  constructor(private readonly parts: ShellParts) {}

  async find(surface: ShellSurface, deadline: Deadline): Promise<WindowInfo | undefined> {
    const tray = surface === "system-tray" ? await trayWindow(deadline) : undefined;
    if (tray) return tray;
    const menu = GNOME_MENUS[surface];
    using stage = menu || surface === "taskbar" ? await GnomeStage.read(this.parts, deadline) : undefined;
    if (stage) return !menu || (await stage.menu(menu, deadline))?.open ? stage.window : undefined;
    const windows = await this.parts.shellWindows(deadline);
    if (surface === "desktop") return windows.find(({ toplevel }) => toplevel?.kind === "desktop");
    // Window managers know one kind of panel. The longest is the taskbar, and a second one the dock.
    const panels = windows.filter(({ toplevel }) => toplevel?.kind === "panel").sort((a, b) => length(b) - length(a));
    return surface === "taskbar" ? panels[0] : surface === "dock" ? panels[1] : undefined;
  }

  async planOpen(surface: ShellSurface, deadline: Deadline): Promise<Plan> {
    const which = GNOME_MENUS[surface];
    using stage = which && await GnomeStage.read(this.parts, deadline);
    const menu = await stage?.menu(which!, deadline);
    if (menu) return { ...await this.parts.input.plan([click(menu.at)], deadline), takesFocus: true };
    throw new DesktopError("WINDOW_NOT_FOUND", `This desktop shows no ${surface}`, {
      suggestion: "agent-desktop list-windows",
      details: { kind: "surface_absent", surface },
    });
  }

  /** A surface that is a window of no window system, by the id that `find` gave it. */
  windowById(id: string, deadline: Deadline): Promise<WindowInfo | undefined> {
    return id === TRAY_WINDOW_ID ? trayWindow(deadline) : Promise.resolve(undefined);
  }
}
