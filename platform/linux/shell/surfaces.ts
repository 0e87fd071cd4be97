import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { Plan } from "../../plan.ts";
import type { Shell, ShellSurface } from "../../shell.ts";
import type { WindowInfo } from "../../windows.ts";
import { sessionBus, Variant } from "../dbus/mod.ts";
import { ownerOf } from "../dbus_names.ts";
import type { LinuxWindow } from "../window_system.ts";
import { type BarMenu, click, GnomeStage, SHELL } from "./gnome_stage.ts";
import type { ShellParts } from "./parts.ts";
import { TRAY_WINDOW_ID, trayWindow } from "./tray.ts";

/** Without an extension that hosts tray icons, GNOME's tray is its system menu. */
const GNOME_MENUS: Partial<Record<ShellSurface, BarMenu>> = {
  "system-tray": "system",
  "quick-settings": "system",
  "notification-center": "clock",
  "action-center": "clock",
};

/** GNOME's overview holds its search and its dock. */
const IN_OVERVIEW: readonly ShellSurface[] = ["start-menu", "dock"];

const OPEN_OVERVIEW: Plan = {
  label: "gnome-shell.OverviewActive",
  takesFocus: true,
  deliver: async (deadline) =>
    void await (await sessionBus.get(deadline)).setProperty(SHELL, "OverviewActive", new Variant("b", true), deadline),
};

async function isOpenOnGnome(stage: GnomeStage, surface: ShellSurface, deadline: Deadline): Promise<boolean> {
  const menu = GNOME_MENUS[surface];
  if (menu) return (await stage.menu(menu, deadline))?.open === true;
  if (!IN_OVERVIEW.includes(surface)) return true;
  return await (await sessionBus.get(deadline)).getProperty(SHELL, "OverviewActive", deadline);
}

function length({ bounds }: LinuxWindow): number {
  return bounds ? Math.max(bounds.width, bounds.height) : 0;
}

export class LinuxShell implements Shell {
  readonly surfaces: readonly ShellSurface[] = [
    "desktop",
    "taskbar",
    "dock",
    "start-menu",
    "system-tray",
    "quick-settings",
    "notification-center",
    "action-center",
  ];

  constructor(private readonly parts: ShellParts) {}

  async find(surface: ShellSurface, deadline: Deadline): Promise<WindowInfo | undefined> {
    const tray = surface === "system-tray" ? await trayWindow(deadline) : undefined;
    if (tray) return tray;
    using stage = surface === "desktop" ? undefined : await GnomeStage.read(this.parts, deadline);
    if (stage) return await isOpenOnGnome(stage, surface, deadline) ? stage.window : undefined;
    const windows = await this.parts.shellWindows(deadline);
    if (surface === "desktop") return windows.find(({ toplevel }) => toplevel?.kind === "desktop");
    // Window managers know one kind of panel. The longest is the taskbar, and a second one the dock.
    const panels = windows.filter(({ toplevel }) => toplevel?.kind === "panel").sort((a, b) => length(b) - length(a));
    return surface === "taskbar" ? panels[0] : surface === "dock" ? panels[1] : undefined;
  }

  async planOpen(surface: ShellSurface, deadline: Deadline): Promise<Plan> {
    if (IN_OVERVIEW.includes(surface) && await ownerOf(SHELL.destination, deadline)) return OPEN_OVERVIEW;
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
