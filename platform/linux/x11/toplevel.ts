import { type Rect, screenRect } from "../../geometry.ts";
import type { Toplevel } from "../window_system.ts";
import type { AtomName } from "./bindings/atoms.ts";
import { XResQueryClientIds } from "./bindings/extensions.ts";
import { GetGeometry, GetWindowAttributes, TranslateCoordinates, WmState } from "./bindings/xproto.ts";
import type { Connection } from "./connection.ts";
import { textOf, wordsOf } from "./properties.ts";

export interface XToplevel extends Toplevel {
  window: number;
  bounds: Rect;
  surface: Rect;
  outer: Rect;
  /** False for a popup, which the window manager leaves alone. */
  managed: boolean;
}

/** The properties that `readToplevel` depends on. */
// deno-fmt-ignore
export const TOPLEVEL_PROPERTIES: readonly AtomName[] = [
  "_NET_WM_NAME", "WM_NAME", "WM_CLASS", "_NET_WM_PID", "_NET_WM_WINDOW_TYPE", "_NET_WM_STATE", "WM_STATE",
  "WM_TRANSIENT_FOR", "_NET_FRAME_EXTENTS", "_GTK_FRAME_EXTENTS", "WM_PROTOCOLS",
];

const KINDS: readonly (readonly [AtomName, Toplevel["kind"] | "unlisted"])[] = [
  ["_NET_WM_WINDOW_TYPE_DESKTOP", "desktop"],
  ["_NET_WM_WINDOW_TYPE_DOCK", "panel"],
  ["_NET_WM_WINDOW_TYPE_NOTIFICATION", "notification"],
  ["_NET_WM_WINDOW_TYPE_DIALOG", "dialog"],
  ["_NET_WM_WINDOW_TYPE_MENU", "menu"],
  ["_NET_WM_WINDOW_TYPE_POPUP_MENU", "menu"],
  ["_NET_WM_WINDOW_TYPE_DROPDOWN_MENU", "menu"],
  ["_NET_WM_WINDOW_TYPE_COMBO", "menu"],
  ["_NET_WM_WINDOW_TYPE_SPLASH", "popover"],
  ["_NET_WM_WINDOW_TYPE_TOOLTIP", "unlisted"],
  ["_NET_WM_WINDOW_TYPE_DND", "unlisted"],
];

/** One round trip. Undefined when the window has closed, or is nothing that a person would call a window. */
export async function readToplevel(x: Connection, window: number): Promise<XToplevel | undefined> {
  const words = (name: AtomName): Promise<number[]> => wordsOf(x, window, name);
  const [attributes, size, origin, [name, legacyName, wmClass], lists, clientPid] = await Promise.all([
    x.ask(GetWindowAttributes(window)),
    x.ask(GetGeometry(window)),
    x.ask(TranslateCoordinates(window, x.root, 0, 0)),
    Promise.all([textOf(x, window, "_NET_WM_NAME"), textOf(x, window, "WM_NAME"), textOf(x, window, "WM_CLASS")]),
    Promise.all([
      words("_NET_WM_PID"),
      words("WM_TRANSIENT_FOR"),
      words("WM_STATE"),
      words("_NET_WM_WINDOW_TYPE"),
      words("_NET_WM_STATE"),
      words("_NET_FRAME_EXTENTS"),
      words("_GTK_FRAME_EXTENTS"),
      words("WM_PROTOCOLS"),
    ]),
    x.ask(XResQueryClientIds(window)),
  ]);
  if (!attributes || !size || !origin || attributes.inputOnly) return undefined;
  const [[claimedPid], [owner], [wmState], types, states, frame, shadow, protocols] = lists;
  const has = (state: AtomName): boolean => states.includes(x.atoms[state]);
  const managed = !attributes.overrideRedirect;
  const ownerId = owner && owner !== x.root ? String(owner) : undefined;
  // Java's splash screens have the type of a normal window.
  const bare = has("_NET_WM_STATE_SKIP_TASKBAR") && !protocols.includes(x.atoms.WM_DELETE_WINDOW);
  const kind = KINDS.find(([type]) => types.includes(x.atoms[type]))?.[1] ??
    (!managed || bare ? "popover" : ownerId ? "dialog" : "window");
  const surface = screenRect(origin.x, origin.y, size.width, size.height);
  const bounds = grown(surface, shadow, -1);
  // Toolkits and window managers keep nameless, tiny or off-screen helpers mapped, for grabs and focus.
  const helper = (!wmClass && types.length === 0) || bounds.x + bounds.width <= 0 || size.width * size.height <= 1;
  if (kind === "unlisted" || (!managed && helper)) return undefined;
  const minimized = has("_NET_WM_STATE_HIDDEN") || (states.length === 0 && wmState === WmState.Iconic);
  return {
    id: String(window),
    window,
    kind,
    managed,
    title: name || legacyName,
    classes: wmClass.split("\0").filter(Boolean),
    pid: pidOf(claimedPid, clientPid),
    ownerId,
    modal: has("_NET_WM_STATE_MODAL"),
    bounds,
    surface,
    outer: shadow.some(Boolean) ? bounds : grown(surface, frame, 1),
    focused: false,
    minimized,
    maximized: has("_NET_WM_STATE_MAXIMIZED_HORZ") && has("_NET_WM_STATE_MAXIMIZED_VERT"),
    visible: attributes.viewable && !minimized,
  };
}

function grown({ x, y, width, height }: Rect, extents: readonly number[], sign: 1 | -1): Rect {
  const [left = 0, right = 0, top = 0, bottom = 0] = extents.map((extent) => extent * sign);
  return screenRect(x - left, y - top, width + left + right, height + top + bottom);
}

/** A sandboxed app claims the pid that it has in its own namespace, which here is some other process. */
function pidOf(claimed: number | undefined, client: number | undefined): number | undefined {
  if (!claimed || !client || claimed === client) return claimed || client;
  try {
    const namespacePids = /^NSpid:(.*)$/m.exec(Deno.readTextFileSync(`/proc/${client}/status`))?.[1]?.split("\t");
    return namespacePids?.includes(String(claimed)) ? client : claimed;
  } catch {
    return claimed;
  }
}
