import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import { screenRect } from "../../geometry.ts";
import type { WindowChange } from "../../windows.ts";
import type { Toplevel } from "../window_system.ts";
import { refusal, windowClosed } from "./refusal.ts";
import { askSway, subscribeToSway } from "./sway_ipc.ts";
import type { ToplevelSource } from "./toplevels.ts";

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A node of sway's tree, as sway-ipc(7) describes it. Only views have a `pid`. */
interface SwayNode {
  id: number;
  type: string;
  name: string | null;
  rect: Box;
  window_rect: Box;
  deco_rect: Box;
  focused: boolean;
  fullscreen_mode: number;
  nodes: SwayNode[];
  floating_nodes: SwayNode[];
  pid?: number;
  visible?: boolean;
  app_id?: string | null;
  window?: number | null;
  window_properties?: { class?: string; instance?: string; transient_for?: number | null };
}

interface View {
  node: SwayNode;
  floating: boolean;
  scratchpad: boolean;
}

/** Frontmost first: sway draws a full-screen view over floating ones, and those, last on top, over tiled ones. */
function viewsOf(root: SwayNode): View[] {
  const walk = (node: SwayNode, floating: boolean, hidden: boolean): View[] => {
    const scratchpad = hidden || (node.type === "workspace" && node.name === "__i3_scratch");
    if (node.pid !== undefined) return [{ node, floating, scratchpad }];
    return [
      ...[...node.floating_nodes].reverse().flatMap((child) => walk(child, true, scratchpad)),
      ...node.nodes.flatMap((child) => walk(child, floating, scratchpad)),
    ];
  };
  const depth = ({ node, floating }: View): number => !node.visible ? 3 : node.fullscreen_mode ? 0 : floating ? 1 : 2;
  return walk(root, false, false).sort((a, b) => depth(a) - depth(b));
}

function swayToplevels(root: SwayNode): Toplevel[] {
  const views = viewsOf(root);
  return views.map(({ node, scratchpad }) => {
    const { rect, window_rect: inner, deco_rect: titleBar, window_properties: x11 } = node;
    const owner = x11?.transient_for ? views.find((view) => view.node.window === x11.transient_for) : undefined;
    return {
      id: String(node.id),
      kind: owner ? "dialog" : "window",
      title: node.name ?? "",
      classes: [node.app_id, x11?.instance, x11?.class].filter((name): name is string => Boolean(name)),
      pid: node.pid,
      ownerId: owner && String(owner.node.id),
      bounds: screenRect(rect.x + inner.x, rect.y + inner.y, inner.width, inner.height),
      outer: screenRect(rect.x, rect.y - titleBar.height, rect.width, rect.height + titleBar.height),
      focused: node.focused,
      hidesMenus: true,
      minimized: scratchpad,
      maximized: node.fullscreen_mode !== 0,
      visible: node.visible,
    };
  });
}

/** sway has no minimized or maximized state; its scratchpad and full screen stand for them. */
function commandFor({ node, scratchpad }: View, change: WindowChange): string {
  const { rect, window_rect: inner, deco_rect: titleBar } = node;
  switch (change.kind) {
    case "focus":
      return "focus";
    case "close":
      return "kill";
    case "minimize":
      return "move scratchpad";
    case "maximize":
      return "fullscreen enable";
    case "restore":
      return scratchpad ? "move container to workspace current" : "fullscreen disable";
    case "move": {
      const [x, y] = [change.to.x - inner.x, change.to.y - inner.y - titleBar.height].map(Math.round);
      return `move absolute position ${x} ${y}`;
    }
    case "resize": {
      // sway resizes about the centre, so the corner is put back.
      const width = Math.round(change.width + rect.width - inner.width);
      const height = Math.round(change.height + rect.height + titleBar.height - inner.height);
      return `resize set ${width} px ${height} px, move absolute position ${rect.x} ${rect.y - titleBar.height}`;
    }
  }
}

export function swayWindows(socket: string): ToplevelSource {
  const tree = (deadline: Deadline): Promise<SwayNode> => askSway(socket, "GET_TREE", "", deadline);
  const find = async (id: string, deadline: Deadline): Promise<View> => {
    const view = viewsOf(await tree(deadline)).find(({ node }) => String(node.id) === id);
    if (!view) throw windowClosed();
    return view;
  };
  return {
    name: "sway-ipc",
    hidesDialogs: true,
    changes: ["focus", "close", "minimize", "maximize", "restore", "move", "resize"],
    list: async (deadline) => swayToplevels(await tree(deadline)),
    async check(id, { kind }, deadline): Promise<void> {
      if ((kind !== "move" && kind !== "resize") || (await find(id, deadline)).floating) return;
      const suggestion = `Float it first: swaymsg '[con_id=${id}] floating enable'`;
      throw refusal(`sway's layout places a tiled window, so it cannot ${kind} alone`, "tiled_window", suggestion);
    },
    async change(id, change, deadline): Promise<void> {
      const view = await find(id, deadline);
      const command = `[con_id=${view.node.id}] ${commandFor(view, change)}`;
      const results = await askSway<{ success: boolean; error?: string }[]>(socket, "RUN_COMMAND", command, deadline);
      const failure = results.find(({ success }) => !success);
      if (failure) {
        throw new DesktopError("ACTION_FAILED", `sway did not ${change.kind} the window`, {
          platformDetail: failure.error,
        });
      }
    },
    watch: (listener, deadline) => subscribeToSway(socket, listener, deadline),
  };
}
