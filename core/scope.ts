/** Which window a command is about. */
import type { AppInfo } from "../platform/apps.ts";
import type { Deadline } from "../platform/deadline.ts";
import { DesktopError } from "../platform/errors.ts";
import type { WindowInfo } from "../platform/windows.ts";
import type { Scope } from "./args.ts";
import type { Call } from "./call.ts";
import { RecentMap } from "./recent_map.ts";
import type { Line } from "./tree/listing.ts";
import { type Bounds, boundsOf } from "./tree/outline.ts";

const MAX_CANDIDATES = 10;

/**
 * Where a command with no scope goes. `last` is the window that this agent last read or acted on. Only reads may fall
 * to the window that the person has in front.
 */
export type Fallback = "focused" | "last-or-focused" | "last";

/** What an agent was last shown of each window, by id. */
class Views extends RecentMap<string, readonly Line[]> {
  /** The windows shown since it last read or acted on one, such as those that its action opened. */
  readonly fresh = new Set<string>();

  override set(id: string, lines: readonly Line[]): void {
    this.fresh.add(id);
    super.set(id, lines);
  }
}

interface AgentMemory {
  window?: WindowInfo;
  /** The window that it belongs to, then that one's owner, and so on, as far as the agent has met them. */
  owners: readonly string[];
  views: Views;
}

class Agents {
  readonly memories = new RecentMap<string, AgentMemory>(256);
}

export function memoryOf(call: Call): AgentMemory {
  return call.engine.service(Agents).memories.obtain(call.agentKey, () => ({ owners: [], views: new Views(8) }));
}

/** Notes that the call is about this window. */
export function attend(call: Call, window: WindowInfo): WindowInfo {
  const memory = memoryOf(call);
  const at = memory.owners.indexOf(window.ownerId ?? "");
  const above = window.ownerId === memory.window?.id ? memory.owners : at < 0 ? [] : memory.owners.slice(at + 1);
  memory.owners = window.ownerId === undefined ? [] : [window.ownerId, ...above];
  memory.views.fresh.clear();
  return call.window = memory.window = window;
}

export function isListed({ kind }: WindowInfo): boolean {
  return kind === "window" || kind === "dialog";
}

/** The contract's WINDOW. */
export interface WindowRecord {
  id: string;
  title: string;
  app_name: string;
  pid: number;
  process_instance: string;
  bounds?: Bounds;
  is_focused: boolean;
  accessible: boolean;
  minimized?: boolean;
  visible?: boolean;
}

export function windowRecord(window: WindowInfo): WindowRecord {
  const { id, title, appName, pid, processInstance, bounds, focused, accessible, minimized, visible } = window;
  return {
    id,
    title,
    app_name: appName,
    pid,
    process_instance: processInstance,
    bounds: boundsOf(bounds),
    is_focused: focused,
    accessible,
    minimized,
    visible,
  };
}

export function namesOf({ name, bundleId, aliases }: AppInfo): string[] {
  return [name, ...bundleId ? [bundleId] : [], ...aliases].map((text) => text.toLowerCase());
}

/** The running apps of that name. An app's own name outranks another's alias. */
export async function appsNamed(call: Call, name: string, deadline = call.deadline): Promise<AppInfo[]> {
  const wanted = name.trim().toLowerCase();
  const matches = (await call.platform.apps.list(deadline)).filter((app) => namesOf(app).includes(wanted));
  const exact = matches.filter((app) => app.name.toLowerCase() === wanted);
  return exact.some(({ presentation }) => presentation === "foreground") ? exact : matches;
}

export async function requireApps(call: Call, name: string, deadline = call.deadline): Promise<AppInfo[]> {
  const apps = await appsNamed(call, name, deadline);
  if (apps.length > 0) return apps;
  throw new DesktopError("APP_NOT_FOUND", `No running app is named ${JSON.stringify(name)}`, {
    suggestion: "agent-desktop list-apps",
  });
}

/** Every window and layer, or those of one app. */
export async function windowsOf(call: Call, app: string | undefined, deadline = call.deadline): Promise<WindowInfo[]> {
  const pids = app === undefined ? undefined : (await requireApps(call, app, deadline)).map(({ pid }) => pid);
  return await call.platform.windows.list({ pids }, deadline);
}

export function windowNotFound(message: string): DesktopError {
  return new DesktopError("WINDOW_NOT_FOUND", message, { suggestion: "agent-desktop list-windows" });
}

/** The window as it is now, or undefined if it has closed. */
export async function refresh(
  call: Call,
  window: WindowInfo,
  deadline = call.deadline,
): Promise<WindowInfo | undefined> {
  return (await windowById(call, window.id, deadline, window.pid).catch((error) => {
    if (call.platform.apps.processState(window.pid, window.processInstance) !== "exited") throw error;
  })) ?? undefined;
}

export async function windowById(
  call: Call,
  id: string,
  deadline = call.deadline,
  pid?: number,
): Promise<WindowInfo | undefined> {
  const { windows, shell } = call.platform;
  const listed = (await windows.list({ id, pids: pid === undefined ? undefined : [pid] }, deadline))
    .find((window) => window.id === id);
  if (listed) return listed;
  const surface = call.engine.service(ShellWindows).surfaces.get(id);
  return surface && await shell.find(surface, deadline);
}

/** Shell surfaces are not listed as windows, so a ref into one finds it again by the name it was read under. */
export class ShellWindows {
  readonly surfaces = new RecentMap<string, Parameters<Call["platform"]["shell"]["find"]>[0]>(64);
}

/** The modal dialog that blocks the window, if there is one, else the window. */
export function frontmostOf(window: WindowInfo, all: readonly WindowInfo[]): WindowInfo {
  // wxWidgets gives the question that a dialog asks to that dialog's owner, so the one in front blocks the other.
  const inFront = window.modal && window.ownerId
    ? all.slice(0, Math.max(0, all.findIndex(({ id }) => id === window.id)))
    : [];
  const blocker = all.find((other) =>
    other.modal && isListed(other) &&
    (other.ownerId === window.id || (other.ownerId === window.ownerId && inFront.includes(other)))
  );
  return blocker ? frontmostOf(blocker, all.filter((other) => other !== window)) : window;
}

/** The dialogs and popups that belong to the window, directly or through one another. */
export function layersOf(window: WindowInfo, all: readonly WindowInfo[]): WindowInfo[] {
  const others = all.filter(({ id }) => id !== window.id);
  const owned = others.filter((other) =>
    other.visible !== false && other.kind !== "menubar" &&
    (other.ownerId === window.id ||
      (other.ownerId === undefined && other.kind !== "window" && other.pid === window.pid))
  );
  const rest = others.filter((other) => !owned.includes(other));
  return [...new Set([...owned, ...owned.flatMap((layer) => layersOf(layer, rest))])];
}

export function narrow(call: Call, windows: readonly WindowInfo[], what: string, preferred?: WindowInfo): WindowInfo {
  const tests: ((window: WindowInfo) => boolean)[] = [
    (window) => window.visible !== false && !window.minimized,
    (window) => preferred !== undefined && window.id === frontmostOf(preferred, windows).id,
    (window) => window.focused,
    (window) => window.accessible,
    (window) => frontmostOf(window, windows) === window,
    (window) => window.modal === true,
  ];
  const left = tests.reduce(
    (candidates, test) => candidates.some(test) ? candidates.filter(test) : candidates,
    windows.filter(isListed),
  );
  if (left.length === 1) return left[0]!;
  if (left.length === 0) throw windowNotFound(`${what} has no window`);
  throw new DesktopError("AMBIGUOUS_TARGET", `${what} has ${left.length} windows`, {
    suggestion: `Name one, as in: --window-id ${left[0]!.id}`,
    details: { candidates: left.slice(0, MAX_CANDIDATES).map((window) => windowRecord(call.censored(window))) },
  });
}

export interface Place {
  window: WindowInfo;
  /** Every window and layer of its app. */
  siblings: readonly WindowInfo[];
}

async function lastPlace(call: Call, deadline: Deadline): Promise<Place | undefined> {
  const { window: last, owners, views } = memoryOf(call);
  if (!last || call.platform.apps.processState(last.pid, last.processInstance) === "exited") return undefined;
  const siblings = await call.platform.windows.list({ pids: [last.pid] }, deadline);
  let window = siblings.find(({ id }) => id === last.id) ?? await windowById(call, last.id, deadline, last.pid);
  // A dialog that has closed hands back to the window that it belonged to.
  for (const id of owners) window ??= await windowById(call, id, deadline);
  // A wizard hands on to the window that it opened. The app's other windows may be the person's.
  const opened = siblings.filter((each) => isListed(each) && views.fresh.has(each.id));
  const successors = opened.filter(({ ownerId }) => !opened.some(({ id }) => id === ownerId));
  if (successors.length === 1) window ??= successors[0];
  return window && { window: frontmostOf(window, siblings), siblings };
}

function noScope(call: Call): DesktopError {
  const last = memoryOf(call).window;
  const message = last
    ? "No window was named, and the one that this agent last used has closed"
    : "No window was named, and this agent has not read or acted on one";
  return new DesktopError("POLICY_DENIED", message, {
    suggestion: `Add --app ${last ? JSON.stringify(last.appName) : "NAME"} or --window-id ID`,
    details: { kind: "no_scope" },
  });
}

async function placeOfId(call: Call, id: string | undefined, deadline: Deadline): Promise<Place | undefined> {
  const window = id === undefined ? undefined : await windowById(call, id, deadline);
  return window && { window, siblings: await call.platform.windows.list({ pids: [window.pid] }, deadline) };
}

export async function resolvePlace(
  call: Call,
  scope: Scope,
  fallback: Fallback,
  deadline = call.deadline,
): Promise<Place> {
  const { app, window_id: id } = scope;
  if (id !== undefined) {
    const place = await placeOfId(call, id, deadline);
    if (!place) throw windowNotFound(`No window has the id ${JSON.stringify(id)}`);
    if (app !== undefined && !(await windowsOf(call, app, deadline)).some((window) => window.id === id)) {
      throw windowNotFound(`The window ${id} does not belong to ${JSON.stringify(app)}`);
    }
    return place;
  }
  if (app !== undefined) {
    const siblings = await windowsOf(call, app, deadline);
    const preferred = fallback === "focused" ? undefined : memoryOf(call).window;
    return { window: narrow(call, siblings, JSON.stringify(app), preferred), siblings };
  }
  const focused = async (): Promise<Place | undefined> =>
    await placeOfId(call, await call.platform.windows.focusedId(deadline), deadline);
  const place = fallback === "focused"
    ? await focused() ?? await lastPlace(call, deadline)
    : await lastPlace(call, deadline) ?? (fallback === "last" ? undefined : await focused());
  if (place) return place;
  if (fallback !== "last") throw windowNotFound("No window has the focus; name one with --app or --window-id");
  throw noScope(call);
}

/** The window that the scope names, which becomes this agent's last. */
export async function resolveWindow(call: Call, scope: Scope, fallback: Fallback): Promise<WindowInfo> {
  const { window } = await resolvePlace(call, scope, fallback);
  if (call.command.capability !== "none") call.require(call.command.capability, window);
  return attend(call, window);
}
