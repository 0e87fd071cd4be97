import type { Deadline } from "../../deadline.ts";
import { flatten, type UiNode } from "../../node.ts";
import type { TreeRead } from "../../tree.ts";
import type { WindowSystem } from "../window_system.ts";
import { type Accessible, refused } from "./accessible.ts";
import type { App } from "./app.ts";
import { elementOf } from "./element.ts";
import { showingChildren } from "./facts.ts";
import type { AtspiWindow } from "./roots.ts";

/** How long a browser gets, once per page, to build the tree that it has just been asked for. */
const BUILD_MS = 4000;
const UNCOVER_MS = 1000;
/** A page is painted, and so marked SHOWING, a frame or two after the window around it. */
const PAINT_MS = 120;
const POLL_MS = 40;

/** A page that is shown and has nothing in it, unless another page has. */
export function emptyPageIn(root: UiNode): UiNode | undefined {
  const pages = flatten(root).filter(({ role, states }) => role === "webarea" && !states.has("hidden"));
  return pages.every(({ children, omitted }) => children.length === 0 && !omitted) ? pages[0] : undefined;
}

/** Gets browsers to describe their windows, by means that change none of the person's settings. */
export class Waking {
  /** The empty page that each app was last waited for in vain. */
  private readonly blankPages = new WeakMap<App, string>();

  constructor(
    private readonly system: WindowSystem,
  ) {}

  /** Whether SHOWING can be trusted in this window, after what can be done to make it so. */
  async showing({ toplevel, minimized }: AtspiWindow, frame: Accessible, deadline: Deadline): Promise<boolean> {
    const { tracksShowing, sleeps, showsOnlyPainted } = frame.app.quirks;
    const uncover = (): Promise<void> | undefined =>
      toplevel && !minimized ? this.system.uncover?.(toplevel, deadline) : undefined;
    if (sleeps) await uncover();
    const painted = async (): Promise<boolean> => (await showingChildren(frame, deadline))?.length !== 0;
    if (!showsOnlyPainted || await painted()) return tracksShowing;
    const uncovering = uncover();
    if (!uncovering) return false;
    await uncovering;
    for (const patience = deadline.within(UNCOVER_MS); !patience.expired; await patience.sleep(POLL_MS)) {
      if (!await painted()) continue;
      await patience.sleep(PAINT_MS);
      return true;
    }
    return false;
  }

  /** Reads again until the page that the first read has woken is there. */
  async untilBuilt(frame: Accessible, read: () => Promise<TreeRead>, deadline: Deadline): Promise<TreeRead> {
    const patience = deadline.within(Math.min(BUILD_MS, deadline.remainingMs * 0.7));
    while (true) {
      const [, result] = await Promise.all([frame.attributes(deadline), read()]);
      const empty = result.root.children.length === 0 ? result.root : emptyPageIn(result.root);
      if (!empty || !result.complete || this.blankPages.get(frame.app) === empty.handle.key) return result;

      const blank = empty.role === "webarea" && !empty.states.has("busy") &&
        await isBlank(empty, result.root, deadline);
      if (blank || patience.expired) {
        this.blankPages.set(frame.app, empty.handle.key);
        return result;
      }
      await patience.sleep(POLL_MS);
    }
  }
}

/** Asking for its attributes also wakes it. Chromium may give a blank page no address, and says it in the title. */
export async function isBlank(page: UiNode, window: UiNode, deadline: Deadline): Promise<boolean> {
  const object = elementOf(page).accessible;
  const [attributes] = await Promise.all([
    object.get<Map<string, string>>("Document.GetAttributes", "a{ss}", deadline).catch(refused),
    object.attributes(deadline).catch(refused),
  ]);
  return attributes?.get("URI") === "about:blank" || window.name.startsWith("about:blank");
}
