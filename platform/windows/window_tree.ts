/** Puts a window's tree together from UI Automation, its classic menu bar and the pages inside it. */
import { flatten, type UiNode } from "../node.ts";
import type { WindowInfo } from "../windows.ts";
import type { Element, Reading } from "./element.ts";
import { descendantsOf, type Hwnd } from "./hwnd.ts";
import type { Client } from "./uia/client.ts";
import { Traversal, UiaElement } from "./uia/elements.ts";
import { isGone } from "./uia/errors.ts";
import { isDeaf } from "./uia/modal.ts";
import { controlKind, isFormsButton } from "./win32/control_kinds.ts";
import { Control } from "./win32/controls.ts";
import { MenuBar } from "./win32/menus.ts";

interface Source {
  client: Client;
  window: WindowInfo;
  reading: Reading;
  /** The windows of its Chromium pages. */
  pages: readonly Hwnd[];
}

async function readWindow({ client, reading, pages }: Source): Promise<UiNode> {
  const { hwnd } = reading;
  if (isDeaf(hwnd) && descendantsOf(hwnd).some((child) => controlKind(child) || isFormsButton(child))) {
    return await new Control(hwnd).read(reading);
  }
  const traversal = new Traversal(client, reading);
  const root = await traversal.fromWindow(hwnd);
  // While its window is in the background, the way down to a page can end early. The page's own window still leads in.
  const nodes = pages.length > 0 ? flatten(root) : [];
  if (nodes.some(({ role, cut }) => role === "webarea" || cut)) return root;
  for (const page of pages) {
    const node = await traversal.fromWindow(page).catch((thrown) =>
      isGone(thrown) ? undefined : Promise.reject(thrown)
    );
    if (node && !nodes.some(({ handle }) => handle === node.handle)) root.children.push(node);
  }
  return root;
}

/** Reads from `start`, or from the window itself. */
export async function readRoot(source: Source, start: Element | undefined): Promise<UiNode> {
  const { window, reading } = source;
  const node = await (start ? start.read(reading) : readWindow(source));
  const element = reading.elementOf(node.handle);
  if (!(element instanceof UiaElement || element instanceof Control) || element.hwnd !== reading.hwnd) return node;
  if (window.kind === "dialog" || window.kind === "window" && node.role !== "dialog") node.role = window.kind;
  node.name ||= window.title;
  if (window.modal) node.states = new Set([...node.states, "modal"]);
  const bar = reading.extent === "node" ? undefined : MenuBar.of(reading.hwnd);
  if (bar && reading.hasRoom(node)) {
    node.children = [await bar.read(reading), ...node.children.filter(({ states }) => !states.has("menubar"))];
  }
  return node;
}
