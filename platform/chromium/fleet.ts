import type { AppInfo } from "../apps.ts";
import type { Deadline } from "../deadline.ts";
import { DesktopError } from "../errors.ts";
import type { Platform } from "../platform.ts";
import type { WindowInfo, WindowQuery } from "../windows.ts";
import type { Joined } from "./endpoints.ts";
import { Instance } from "./instance.ts";
import type { TabWindow } from "./tab.ts";
import { TAB_ID_PREFIX, tabWindows } from "./windows.ts";

/** The connected browsers, and how they appear among the OS's apps and windows. */
export class Fleet {
  readonly instances = new Set<Instance>();
  /** The tab that last stood for each of the OS's windows. */
  readonly #faces = new Map<string, TabWindow>();
  readonly #apps = new WeakMap<Instance, AppInfo>();

  constructor(private readonly native: Platform, private readonly changed: () => void) {}

  add({ connection, identity }: Joined, profile?: string): Instance {
    const instance = new Instance(connection, identity, profile, this.changed);
    this.instances.add(instance);
    connection.closed.then(() => {
      this.instances.delete(instance);
      this.#forgetFaces(instance);
      this.changed();
    });
    this.changed();
    return instance;
  }

  async apps(deadline: Deadline): Promise<AppInfo[]> {
    const listed = await this.native.apps.list(deadline).catch(withoutDesktop);
    const unlisted = [...this.instances].filter(({ identity }) => !listed.some(({ pid }) => pid === identity.pid));
    return [...listed, ...unlisted.map((instance) => this.#apps.get(instance) ?? standIn(instance))];
  }

  /** The state of a process that only we list. Undefined for any other. */
  processState(pid: number, processInstance: string): "running" | "exited" | undefined {
    if (processInstance !== standInInstance(pid)) return undefined;
    return [...this.instances].some(({ identity }) => identity.pid === pid) ? "running" : "exited";
  }

  /** Tabs take the place of the window that shows them, which stays reachable by its id. Dialogs become theirs. */
  async windows(query: WindowQuery, deadline: Deadline): Promise<WindowInfo[]> {
    const asked = [...this.instances].filter(({ identity }) => query.pids?.includes(identity.pid) ?? true);
    const forTab = query.id?.startsWith(TAB_ID_PREFIX);
    if (forTab && asked.length === 0) return [];
    if (asked.length === 0 || (query.id && !forTab)) {
      return (await this.native.windows.list(query, deadline)).map((window) => this.#adopted(window));
    }
    const nativeQuery = forTab ? { pids: asked.map(({ identity }) => identity.pid) } : query;
    const natives = await this.native.windows.list(nativeQuery, deadline).catch(withoutDesktop);
    const tabs = (await Promise.all(asked.map((instance) => this.#tabs(instance, natives, deadline)))).flat();
    if (forTab) return tabs.filter(({ id }) => id === query.id);
    const hosted = natives.flatMap((window) => {
      const shown = tabs.filter(({ host }) => host === window).sort((a, b) => Number(b.visible) - Number(a.visible));
      return shown.length > 0 ? shown : [this.#adopted(window)];
    });
    return [...hosted, ...tabs.filter(({ host }) => !host)];
  }

  /** The tab that one of the OS's windows has in front, or else that window itself. */
  async listedId(nativeId: string | undefined, deadline: Deadline): Promise<string | undefined> {
    const earlier = this.#faces.get(nativeId ?? "");
    // Another tab may have come to the front since the last listing.
    if (earlier) await this.windows({ pids: [earlier.pid] }, deadline);
    const face = this.#faces.get(nativeId ?? "");
    return face?.inFront ? face.id : nativeId;
  }

  /** The OS gives a closed window's id to another. */
  #forgetFaces(instance: Instance): void {
    for (const [id, face] of this.#faces) if (face.instance === instance) this.#faces.delete(id);
  }

  #adopted(window: WindowInfo): WindowInfo {
    // In place, since a back end may know its windows by identity.
    if (window.ownerId) window.ownerId = this.#faces.get(window.ownerId)?.id ?? window.ownerId;
    return window;
  }

  async #tabs(instance: Instance, natives: readonly WindowInfo[], deadline: Deadline): Promise<TabWindow[]> {
    const { pid } = instance.identity;
    const own = natives.filter((window) => window.pid === pid);
    const app = own[0]
      ? { ...standIn(instance), name: own[0].appName, processInstance: own[0].processInstance }
      : this.#apps.get(instance) ?? standIn(instance);
    this.#apps.set(instance, app);
    const tabs = await tabWindows(instance, app, own, this.native.windows.geometry.units, deadline);
    this.#forgetFaces(instance);
    for (const tab of tabs) if (tab.host && tab.visible) this.#faces.set(tab.host.id, tab);
    return tabs;
  }
}

function standInInstance(pid: number): string {
  return `devtools-${pid}`;
}

/** A headless browser is no app to the OS. */
function standIn({ identity: { pid, product } }: Instance): AppInfo {
  const aliases = product.startsWith("Edg") ? ["Microsoft Edge", "msedge"] : ["Chromium", "Chrome", "Google Chrome"];
  return { name: aliases[0]!, pid, processInstance: standInInstance(pid), aliases, presentation: "foreground" };
}

/** Tabs need neither a display nor an accessibility service. */
function withoutDesktop(thrown: unknown): never[] {
  if (thrown instanceof DesktopError && ["PLATFORM_NOT_SUPPORTED", "PERM_DENIED"].includes(thrown.code)) return [];
  throw thrown;
}
