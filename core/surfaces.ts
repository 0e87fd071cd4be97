/** The layers of an app and of the desktop: menus, sheets, popovers, alerts, the tray. */
import type { Deadline } from "../platform/deadline.ts";
import { DesktopError, ignoring, invalidArgs } from "../platform/errors.ts";
import { flatten, type UiNode } from "../platform/node.ts";
import { APP_SURFACES, type AppSurface, type ShellSurface } from "../platform/shell.ts";
import type { WindowInfo } from "../platform/windows.ts";
import type { Scope, Surface } from "./args.ts";
import type { Call } from "./call.ts";
import { attend, frontmostOf, isListed, type Place, resolvePlace, ShellWindows, windowNotFound } from "./scope.ts";
import { isShown } from "./tree/query.ts";
import { observe, type View } from "./tree/view.ts";

/** The contract's SURFACE. */
export interface SurfaceRecord {
  id: string;
  type: AppSurface;
  title?: string;
  item_count?: number;
}

export interface OpenSurface {
  record: SurfaceRecord;
  view: View;
  node: UiNode;
}

export function supportedSurfaces(call: Call): Surface[] {
  return [...APP_SURFACES, ...call.platform.shell.surfaces];
}

function typeOfNode(node: UiNode): AppSurface | undefined {
  const { role, states, children } = node;
  if (role === "alert" || role === "alertdialog") return "alert";
  if (role === "sheet" || role === "dialog") return "sheet";
  if (role === "popover") return "popover";
  // Where a popup is no window, as on Wayland, an open menu is known only by the item that opened it.
  const opener = role === "menuitem" && (states.has("selected") || states.has("expanded"));
  if ((role !== "menu" && !opener) || states.has("menubar")) return undefined;
  return children.some((child) => flatten(child).some((item) => item.role === "menuitem" && isShown(item)))
    ? "menu"
    : undefined;
}

function typeOfWindow({ window, root }: View): AppSurface {
  if (window.kind === "dialog") return typeOfNode(root) === "alert" ? "alert" : "sheet";
  return window.kind;
}

/** The window itself, and the layers inside it that are showing. */
export function surfacesIn(view: View): OpenSurface[] {
  const { window, root } = view;
  const describe = (node: UiNode, type: AppSurface, id: string, title: string): OpenSurface => {
    const items = type === "menu"
      ? flatten(node).filter((each) => each.role === "menuitem" && isShown(each))
      : undefined;
    return { record: { id, type, title: title || undefined, item_count: items?.length }, view, node };
  };
  const inner = isListed(window) ? view.nodes.filter((node) => node !== root && isShown(node) && typeOfNode(node)) : [];
  return [
    describe(root, typeOfWindow(view), window.id, window.title),
    ...inner.map((node, index) => describe(node, typeOfNode(node)!, `${window.id}/${index + 1}`, node.name)),
  ];
}

/** Everything that these windows have open. The caller disposes of the result. */
export async function openSurfaces(
  call: Call,
  windows: readonly WindowInfo[],
  deadline: Deadline,
): Promise<{ surfaces: OpenSurface[]; complete: boolean } & Disposable> {
  const readable = windows.filter(({ accessible, kind, visible }) =>
    accessible && kind !== "menubar" && visible !== false
  );
  const reads = readable.map((window) =>
    observe(call, window, { extent: "visible", deadline }).catch(ignoring("WINDOW_NOT_FOUND", "STALE_REF"))
  );
  const dispose = (): void => reads.forEach((read) => read.then((view) => view?.[Symbol.dispose](), () => {}));
  const views = await Promise.all(reads).catch((error) => {
    dispose();
    throw error;
  });
  const all = views.flatMap((view) => view ? surfacesIn(view) : []);
  // Some toolkits show an open menu both under its opener and as a window of its own.
  const popupKeys = new Set(
    views.flatMap((view) => view && !isListed(view.window) ? view.nodes : []).map((n) => n.handle.key),
  );
  const surfaces = all.filter(({ view, node }) =>
    node === view.root || !flatten(node).some(({ handle }) => popupKeys.has(handle.key))
  );
  return { surfaces, complete: views.every((view) => view?.complete !== false), [Symbol.dispose]: dispose };
}

async function observeShell(call: Call, surface: ShellSurface, deadline: Deadline): Promise<View> {
  if (!call.platform.shell.surfaces.includes(surface)) {
    throw invalidArgs(`This system has no ${surface} surface`, {
      details: { requested_surface: surface, supported_surfaces: supportedSurfaces(call) },
    });
  }
  const window = await call.platform.shell.find(surface, deadline);
  if (!window) {
    throw windowNotFound(`The ${surface} is not open`)
      .with({ suggestion: `agent-desktop open-system-surface --surface ${surface} --headed` });
  }
  call.engine.service(ShellWindows).surfaces.set(window.id, surface);
  return await observe(call, attend(call, window), { extent: "all", deadline });
}

function surfaceAbsent(surface: AppSurface, { appName }: WindowInfo, complete: boolean): DesktopError {
  return new DesktopError("ELEMENT_NOT_FOUND", `${JSON.stringify(appName)} has no ${surface} open`, {
    suggestion: `agent-desktop list-surfaces --app ${JSON.stringify(appName)}`,
    details: { kind: "surface_absent", surface, complete },
  });
}

/** The window's menu bar with every menu under it, open or not. */
export async function observeMenuBar(call: Call, { window, siblings }: Place, deadline: Deadline): Promise<View> {
  const own = siblings.find(({ kind }) => kind === "menubar");
  if (own) return await observe(call, own, { extent: "all", deadline });
  for (const extent of ["visible", "all"] as const) {
    using view = await observe(call, window, { extent, deadline });
    const bars = view.nodes.filter(({ states }) => states.has("menubar"));
    const bar = bars.find(isShown) ?? bars[0];
    if (bar) return await observe(call, window, { extent: "all", root: bar.handle, deadline });
  }
  // A search box or a tool palette leaves the menus of its window in use.
  const owner = !window.modal && siblings.find(({ id }) => id === window.ownerId);
  const others = siblings.filter(({ id }) => id !== window.id);
  if (owner && frontmostOf(owner, siblings) === owner) {
    return await observeMenuBar(call, { window: owner, siblings: others }, deadline);
  }
  throw new DesktopError(
    "ELEMENT_NOT_FOUND",
    `This ${window.kind} has no menu bar; look for a button that opens a menu`,
    {
      suggestion: `agent-desktop read --window-id ${window.id}`,
      details: { kind: "surface_absent", surface: "menubar", complete: true },
    },
  );
}

/** Reads the layer that `--surface` names, in full. The caller disposes of the view. */
export async function observeSurface(
  call: Call,
  args: Scope & { surface: Surface },
  deadline: Deadline,
): Promise<View> {
  const surface = APP_SURFACES.find((name) => name === args.surface);
  if (!surface) return await observeShell(call, args.surface as ShellSurface, deadline);
  const place = await resolvePlace(call, args, "focused", deadline);
  call.require("read", place.window);
  const window = attend(call, place.window);
  if (surface === "window" || surface === "focused") return await observe(call, window, { extent: "all", deadline });
  if (surface === "menubar") return await observeMenuBar(call, place, deadline);
  using open = await openSurfaces(call, place.siblings, deadline);
  const found = open.surfaces.find(({ record }) => record.type === surface);
  if (!found) throw surfaceAbsent(surface, window, open.complete);
  return await observe(call, found.view.window, { extent: "all", root: found.node.handle, deadline });
}
