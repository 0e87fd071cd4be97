import type { Deadline } from "../../deadline.ts";
import { DesktopError, elementGone } from "../../errors.ts";
import { flatten, type Handle, type UiNode } from "../../node.ts";
import type { Plan } from "../../plan.ts";
import type { ActionName } from "../../roles.ts";
import type { Habits, Intent, ReadOptions, TreeProvider, TreeRead } from "../../tree.ts";
import type { WindowInfo } from "../../windows.ts";
import { isDBusError, sessionBus, Variant } from "../dbus/mod.ts";
import { pidOf } from "../dbus_names.ts";
import { readProcess } from "../process.ts";
import { ITEM_INTERFACE, MENU_INTERFACE, readTray, type TrayEntry, WATCHER } from "./tray_items.ts";

export const TRAY_WINDOW_ID = "w-system-tray";
const TITLE = "System tray";

interface TrayHandle extends Handle {
  click: TrayEntry["click"];
}

function toNode({ key, click, appId, children, ...shown }: TrayEntry): UiNode {
  const handle: TrayHandle = { provider: trayProvider, key, click };
  const actions: ActionName[] = !click ? [] : shown.states.has("checkable") ? ["Click", "Toggle"] : ["Click"];
  const nativeId = appId ? { kind: "ax_identifier" as const, value: appId } : undefined;
  return { ...shown, handle, actions, nativeId, children: children.map(toNode) };
}

async function read(_window: WindowInfo, options: ReadOptions, deadline: Deadline): Promise<TreeRead> {
  const children = await readTray(await sessionBus.get(deadline), deadline).catch((error) => {
    throw isDBusError(error) ? new DesktopError("WINDOW_NOT_FOUND", "The system tray has closed") : error;
  });
  const tray = toNode({ key: "tray", role: "toolbar", name: TITLE, states: new Set(), children });
  const root = options.root ? flatten(tray).find(({ handle }) => handle.key === options.root!.key) : tray;
  if (!root) throw elementGone("it has left the tray");
  if (options.extent === "node") return { root: { ...root, children: [] }, complete: true };
  return { root, complete: !flatten(root).some(({ cut }) => cut) };
}

function plan(_window: WindowInfo, node: UiNode, { kind }: Intent): Promise<Plan | undefined> {
  const { click } = node.handle as TrayHandle;
  const wanted = kind === "click" || (kind === "toggle" && node.states.has("checkable"));
  if (!click || !wanted) return Promise.resolve(undefined);
  const args = click.menuId === undefined ? [0, 0] : [click.menuId, "clicked", new Variant("i", 0), 0];
  return Promise.resolve({
    label: `tray.${click.member}`,
    async deliver(deadline): Promise<void> {
      await (await sessionBus.get(deadline)).call({ ...click, args }, deadline).catch((error) => {
        if (!isDBusError(error, "UnknownMethod")) throw error;
        throw new DesktopError("ACTION_NOT_SUPPORTED", "This tray icon has only a menu", {
          suggestion: "Click one of its menu items: agent-desktop snapshot --surface system-tray",
          delivery: "not_delivered",
        });
      });
    },
  });
}

async function watch(_window: WindowInfo, listener: () => void, deadline: Deadline): Promise<Disposable> {
  const bus = await sessionBus.get(deadline);
  const subscriptions = await Promise.all(
    [WATCHER.interface, ITEM_INTERFACE, MENU_INTERFACE].map((name) =>
      bus.subscribe({ interface: name }, listener, deadline)
    ),
  );
  return { [Symbol.dispose]: () => subscriptions.forEach((subscription) => subscription[Symbol.dispose]()) };
}

/** Tray icons with their menus' entries below them, which can be clicked without the menu opening. */
const trayProvider: TreeProvider = {
  name: "status-notifier",
  read,
  plan,
  watch,
  habits: (): Habits => ({ toolkit: "StatusNotifier", clickDelayMs: 0, honours: new Set(), reportsChanges: true }),
  // `read` gives every detail, nothing here holds text or a table, and a handle is only a name.
  fill: () => Promise.resolve(),
  readText: () => Promise.resolve(undefined),
  readTable: () => Promise.resolve(undefined),
  retain(): void {},
  release(): void {},
};

/** Undefined when no panel hosts a tray. */
export async function trayWindow(deadline: Deadline): Promise<WindowInfo | undefined> {
  const pid = await pidOf(WATCHER.destination, deadline);
  const processInstance = pid === undefined ? undefined : readProcess(pid)?.instance;
  if (pid === undefined || processInstance === undefined) return undefined;
  return {
    id: TRAY_WINDOW_ID,
    kind: "window",
    title: TITLE,
    appName: "system-tray",
    pid,
    processInstance,
    focused: false,
    accessible: true,
    provider: trayProvider,
  };
}
