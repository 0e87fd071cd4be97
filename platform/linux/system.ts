import type { Deadline } from "../deadline.ts";
import { DesktopError } from "../errors.ts";
import { failedCheck } from "../findings.ts";
import type { Finding, Permission, Permissions, ProcessLink, System } from "../platform.ts";
import { LAUNCHER, type Registry } from "./atspi/registry.ts";
import { sessionBus, Variant } from "./dbus/mod.ts";
import { commandLine, executableOf, readProcess } from "./process.ts";
import type { WindowSystem } from "./window_system.ts";

/** Only `IsEnabled` is ever set on it: setting `ScreenReaderEnabled` makes desktops start Orca. */
const STATUS = { ...LAUNCHER, interface: "org.a11y.Status" } as const;

const NOT_REQUIRED: Permission = { state: "not_required" };

function withheld(thrown: unknown): Permission {
  const { code, options } = DesktopError.from(thrown);
  return { state: code === "TIMEOUT" ? "unknown" : "denied", suggestion: options.suggestion };
}

export class LinuxSystem implements System {
  constructor(private readonly windowSystem: WindowSystem, private readonly registry: Registry) {}

  async permissions(request: boolean, deadline: Deadline): Promise<Permissions> {
    const [accessibility, capture] = await Promise.all([
      this.accessibility(request, deadline),
      this.windowSystem.capturePermission?.(deadline).catch(withheld),
    ]);
    return { accessibility, screen_recording: capture ?? NOT_REQUIRED, automation: NOT_REQUIRED };
  }

  async diagnose(deadline: Deadline): Promise<Finding[]> {
    const parts = await Promise.all([
      this.diagnoseBus(deadline).catch((thrown) => [failedCheck("accessibility_bus", thrown)]),
      this.windowSystem.diagnose(deadline).catch((thrown) => [failedCheck("display", thrown)]),
    ]);
    return parts.flat();
  }

  processChain(pid: number): ProcessLink[] {
    const chain: ProcessLink[] = [];
    for (let process = readProcess(pid); process; process = readProcess(process.parent)) {
      const { pid, name } = process;
      chain.push({ pid, executable: executableOf(pid) ?? name, args: commandLine(pid) });
    }
    return chain;
  }

  private async accessibility(request: boolean, deadline: Deadline): Promise<Permission> {
    try {
      await this.registry.apps(deadline);
      if (request) {
        await (await sessionBus.get(deadline)).setProperty(STATUS, "IsEnabled", new Variant("b", true), deadline);
      }
      return { state: "granted" };
    } catch (thrown) {
      return withheld(thrown);
    }
  }

  private async diagnoseBus(deadline: Deadline): Promise<Finding[]> {
    const apps = await this.registry.apps(deadline);
    const enabled = await sessionBus.get(deadline)
      .then((bus) => bus.getProperty<boolean>(STATUS, "IsEnabled", deadline)).catch(() => false);
    return [{ check: "accessibility_bus", ok: true, detail: `Apps that expose a tree: ${apps.length}` }, {
      check: "accessibility_switch",
      // GTK apps, and all that `launch` starts, need no switch.
      ok: true,
      detail: enabled
        ? "Accessibility is on for the desktop"
        : "Accessibility is off for the desktop: browsers, Electron and Qt apps that were not started by `launch` may expose no tree",
      suggestion: enabled ? undefined : "agent-desktop permissions --request",
    }];
  }
}
