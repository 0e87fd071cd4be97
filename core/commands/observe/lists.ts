import { optionalText, timeoutArg } from "../../args.ts";
import { defineCommand } from "../../command.ts";
import { visibleWindows } from "../../guards/visibility.ts";
import { quote } from "../../render.ts";
import { isListed, namesOf, resolvePlace, type WindowRecord, windowRecord, windowsOf } from "../../scope.ts";
import { openSurfaces } from "../../surfaces.ts";

export const listApps = defineCommand({
  name: "list-apps",
  summary: "List the running apps",
  capability: "read",
  args: { app: optionalText("Part of a name"), ...timeoutArg(5000) },
  async run(call, { app: part = "" }) {
    const apps = (await call.platform.apps.list(call.deadline))
      .filter((app) => namesOf(app).some((name) => name.includes(part.toLowerCase())));
    return {
      apps: apps.map(({ name, pid, bundleId, processInstance, presentation }) => (
        { name, pid, bundle_id: bundleId, process_instance: processInstance, presentation }
      )),
    };
  },
});

export const listWindows = defineCommand({
  name: "list-windows",
  summary: "List the open windows",
  capability: "read",
  args: { app: optionalText("Only this app's"), ...timeoutArg(5000) },
  text: (windows: WindowRecord[]) =>
    windows.map(({ id, title, app_name: app, is_focused: focused, minimized, accessible }) =>
      [id, quote(title), `app=${quote(app)}`, focused && "focused", minimized && "minimized", !accessible && "no tree"]
        .filter(Boolean).join(" ")
    ).join("\n") || "No windows",
  run: async (call, { app }): Promise<WindowRecord[]> =>
    (await visibleWindows(call, app)).filter(isListed).map(windowRecord),
});

export const listSurfaces = defineCommand({
  name: "list-surfaces",
  summary: "List an app's open windows, menus, sheets, popovers and alerts",
  capability: "read",
  args: { app: optionalText("The app; the focused one if left out"), ...timeoutArg(5000) },
  async run(call, { app }) {
    const windows = app === undefined ? (await resolvePlace(call, {}, "focused")).siblings : await windowsOf(call, app);
    using open = await openSurfaces(call, windows, call.deadline);
    return { pid: windows[0]?.pid, surfaces: open.surfaces.map(({ record }) => record) };
  },
});
