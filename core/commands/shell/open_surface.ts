import { invalidArgs } from "../../../platform/errors.ts";
import type { WindowInfo } from "../../../platform/windows.ts";
import { applyChange } from "../../actions/pipeline.ts";
import { skipped } from "../../actions/result.ts";
import { requireHeaded } from "../../actions/routes.ts";
import { surfaceArg } from "../../args.ts";
import { defineChange } from "../../command.ts";
import { ShellWindows, windowRecord } from "../../scope.ts";

const OPEN_MS = 3000;

export const openSystemSurface = defineChange({
  name: "open-system-surface",
  summary: "Open a part of the desktop, such as the tray or the notification centre, so that it can be read",
  capability: "input",
  args: { surface: surfaceArg.describe("The part to open") },
  timeoutMs: () => 10_000,
  async run(call, args) {
    const { shell } = call.platform;
    const surface = shell.surfaces.find((each) => each === args.surface);
    if (!surface) {
      throw invalidArgs(`This system has no ${args.surface} surface to open`, {
        details: { requested_surface: args.surface, supported_surfaces: shell.surfaces },
      });
    }
    let window: WindowInfo | undefined = await shell.find(surface, call.deadline);
    let result = skipped(call.command.name, "already open");
    if (!window) {
      const plan = await shell.planOpen(surface, call.deadline);
      if (plan.takesFocus) requireHeaded(call, "focus_steal");
      result = await applyChange(call, {
        route: plan.takesFocus ? "headed" : "system",
        plan,
        verifyMs: OPEN_MS,
        async verify(deadline) {
          window = await shell.find(surface, deadline);
          return window
            ? { outcome: "verified", details: { verification_scope: "surface_open" } }
            : { outcome: "contradicted", message: `The ${surface} did not open` };
        },
      });
    }
    if (window) call.engine.service(ShellWindows).surfaces.set(window.id, surface);
    return { ...result, surface, window: window && windowRecord(window) };
  },
});
