import type { Deadline } from "../../deadline.ts";
import type { Role, State, Trait } from "../../roles.ts";
import { type Connection, isDBusError, PROPERTIES, type Properties, type Target, type Variant } from "../dbus/mod.ts";

export const WATCHER = {
  destination: "org.kde.StatusNotifierWatcher",
  path: "/StatusNotifierWatcher",
  interface: "org.kde.StatusNotifierWatcher",
  autoStart: false,
} as const;

export const ITEM_INTERFACE = "org.kde.StatusNotifierItem";
export const MENU_INTERFACE = "com.canonical.dbusmenu";

/** How long one app may take, so that a frozen one does not hide the rest of the tray. */
const ITEM_MS = 1000;

/** A tray icon or an entry of its menu. */
export interface TrayEntry {
  key: string;
  role: Role;
  name: string;
  description?: string;
  appId?: string;
  states: Set<State | Trait>;
  children: TrayEntry[];
  /** Absent where a click would only open a menu, whose entries are listed already. */
  click?: Target & { member: string; signature: string; menuId?: number };
  /** The app did not answer. */
  cut?: boolean;
}

type Layout = [id: number, properties: Properties, children: Variant<Layout>[]];

function value<T>(properties: Properties, name: string, signature: string): T | undefined {
  const variant = properties.get(name);
  return variant?.signature === signature ? variant.value as T : undefined;
}

/** An underscore marks the access key, and two stand for one. */
function menuLabel(label: string): string {
  return label.replace(/_(_?)/g, "$1");
}

function menuEntries(menu: Target, [, , children]: Layout): TrayEntry[] {
  return children.flatMap(({ value: layout }): TrayEntry[] => {
    const [id, properties] = layout;
    if (value(properties, "type", "s") === "separator" || value(properties, "visible", "b") === false) return [];
    const submenu = value(properties, "children-display", "s") === "submenu";
    const states = new Set<State | Trait>();
    if (value(properties, "enabled", "b") === false) states.add("disabled");
    if (value(properties, "toggle-type", "s")) states.add("checkable");
    if (states.has("checkable") && value(properties, "toggle-state", "i") === 1) states.add("checked");
    return [{
      key: `${menu.destination}${menu.path}#${id}`,
      role: submenu ? "menu" : "menuitem",
      name: menuLabel(value(properties, "label", "s") ?? ""),
      states,
      children: menuEntries(menu, layout),
      click: submenu ? undefined : { ...menu, member: "Event", signature: "isvu", menuId: id },
    }];
  });
}

async function readMenu(bus: Connection, menu: Target, deadline: Deadline): Promise<TrayEntry[]> {
  // Some apps fill their menu only when told that it is about to be shown.
  bus.notify({ ...menu, member: "AboutToShow", signature: "i", args: [0] });
  const call = { ...menu, member: "GetLayout", signature: "iias", args: [0, -1, []], returns: "u(ia{sv}av)" };
  try {
    return menuEntries(menu, (await bus.call<[number, Layout]>(call, deadline))[1]);
  } catch (error) {
    if (isDBusError(error)) return [];
    throw error;
  }
}

/** Watchers list an item as a bus name, followed by its path unless that is the usual one. */
function itemTarget(registered: string): Target {
  const [, destination, path] = /^([^/@]*)@?(.*)$/s.exec(registered)!;
  return { destination, path: path || "/StatusNotifierItem", interface: ITEM_INTERFACE, autoStart: false };
}

async function readItem(bus: Connection, item: Target, deadline: Deadline): Promise<TrayEntry | undefined> {
  const call = { ...item, interface: PROPERTIES, member: "GetAll", signature: "s", returns: "a{sv}" };
  const [properties] = await bus.call<[Properties]>({ ...call, args: [ITEM_INTERFACE] }, deadline);
  if (value(properties, "Status", "s") === "Passive") return undefined;
  const [, , tipTitle, tipText] = value<[string, unknown, string, string]>(properties, "ToolTip", "(sa(iiay)ss)") ?? [];
  const appId = value<string>(properties, "Id", "s");
  const name = value<string>(properties, "Title", "s") || tipTitle || appId || "";
  const menuPath = value<string>(properties, "Menu", "o");
  return {
    key: `${item.destination}${item.path}`,
    role: "button",
    name,
    description: [tipTitle, tipText].filter((text) => text && text !== name).join(": ") || undefined,
    appId,
    states: new Set(),
    children: menuPath ? await readMenu(bus, { ...item, path: menuPath, interface: MENU_INTERFACE }, deadline) : [],
    click: value(properties, "ItemIsMenu", "b") ? undefined : { ...item, member: "Activate", signature: "ii" },
  };
}

export async function readTray(bus: Connection, deadline: Deadline): Promise<TrayEntry[]> {
  const registered = await bus.getProperty<string[]>(WATCHER, "RegisteredStatusNotifierItems", deadline);
  const entries = await Promise.all(
    registered.map((name) =>
      readItem(bus, itemTarget(name), deadline.within(ITEM_MS)).catch((error): TrayEntry | undefined =>
        isDBusError(error)
          ? undefined
          : { key: name, role: "unknown", name, states: new Set(), children: [], cut: true }
      )
    ),
  );
  return entries.filter((entry): entry is TrayEntry => entry !== undefined);
}
