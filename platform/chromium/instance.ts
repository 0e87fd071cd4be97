import type { Deadline } from "../deadline.ts";
import { DesktopError, ignoring } from "../errors.ts";
import type { Connection } from "./connection.ts";
import { COVER_URL } from "./cover.ts";
import { ProtocolError, unlessRefused } from "./failures.ts";
import { Page } from "./page.ts";

export interface Target {
  targetId: string;
  type: string;
  subtype?: string;
  title: string;
  url: string;
}

/** Where the browser says that a tab's window is, in its own device-independent pixels. */
export interface Placement {
  windowId: number;
  bounds: { left: number; top: number; width: number; height: number };
}

export interface Identity {
  pid: number;
  /** Such as `Chrome/140.0.7339.80`. */
  product: string;
  headless: boolean;
}

/** How long a frozen browser may delay a listing, before what it last said is used. */
const LISTING_PATIENCE_MS = 500;

export async function identify(connection: Connection, deadline: Deadline): Promise<Identity> {
  const [{ product, userAgent }, { processInfo }] = await deadline.race(
    Promise.all([
      connection.send<{ product: string; userAgent: string }>("Browser.getVersion"),
      connection.send<{ processInfo: { type: string; id: number }[] }>("SystemInfo.getProcessInfo"),
    ]),
    "waiting for the browser to answer",
  );
  return {
    product,
    headless: userAgent.includes("Headless"),
    pid: processInfo.find(({ type }) => type === "browser")!.id,
  };
}

/** One connected browser or Electron app. A tab is attached to only once it is read or acted on. */
export class Instance {
  readonly #pages = new Map<string, Promise<Page>>();
  readonly #targets = new Map<string, Target>();
  readonly #placements = new Map<string, Placement | undefined>();
  /** The target ids of the tabs that we opened. */
  readonly opened: Set<string> = new Set();
  #stalled = false;
  /** The tab that was opened or navigated last. */
  latest: string | undefined;

  constructor(
    readonly connection: Connection,
    readonly identity: Identity,
    readonly profile: string | undefined,
    changed: () => void,
  ) {
    connection.listen(({ method, params, sessionId }) => {
      if (sessionId !== undefined) return;
      const target = params.targetInfo as Target | undefined;
      if (target && isTab(target)) this.#targets.set(target.targetId, target);
      if (method === "Target.detachedFromTarget") this.#pages.delete(params.targetId as string);
      if (method === "Target.targetDestroyed") {
        this.opened.delete(params.targetId as string);
        this.#targets.delete(params.targetId as string);
        this.#placements.delete(params.targetId as string);
      }
      changed();
    });
    connection.send("Target.setDiscoverTargets", { discover: true, filter: [{ type: "page" }] }).catch(unlessRefused);
  }

  async tabs(deadline: Deadline): Promise<{ target: Target; placement?: Placement }[]> {
    if (!this.#stalled) {
      let answered = false;
      const refreshed = this.#refresh().catch(unlessRefused).finally(() => [answered, this.#stalled] = [true, false]);
      await deadline.within(LISTING_PATIENCE_MS).race(refreshed, "listing tabs").catch(ignoring("TIMEOUT"));
      this.#stalled = !answered;
    }
    return [...this.#targets.values()].map((target) => ({ target, placement: this.#placements.get(target.targetId) }));
  }

  /** Opens an empty tab, and gives its target id. */
  async openTab(inFront: boolean, deadline: Deadline): Promise<string> {
    const create = async (target: object): Promise<string> => {
      const created = this.connection.send<{ targetId: string }>("Target.createTarget", target);
      const { targetId } = await deadline.race(created, "opening a tab");
      this.opened.add(targetId);
      return targetId;
    };
    if (inFront || this.identity.headless) {
      const targetId = await create({ url: "about:blank", newWindow: true });
      // An empty tab starts with the keyboard in the address bar, where a password must not be typed.
      await (await this.page(targetId, deadline)).send("Page.bringToFront", {}, deadline);
      return targetId;
    }
    await deadline.race(this.#refresh(), "listing tabs");
    if (this.#targets.size === 0) await create({ url: COVER_URL, newWindow: true, background: true });
    return await create({ url: "about:blank", background: true });
  }

  async page(targetId: string, deadline: Deadline): Promise<Page> {
    let page = this.#pages.get(targetId);
    if (!page) {
      page = this.connection.send<{ sessionId: string }>("Target.attachToTarget", { targetId, flatten: true })
        .then(({ sessionId }) => new Page(this.connection, targetId, sessionId));
      this.#pages.set(targetId, page);
    }
    try {
      return await deadline.race(page, "attaching to the tab");
    } catch (thrown) {
      if (!(thrown instanceof ProtocolError)) throw thrown;
      this.#pages.delete(targetId);
      throw new DesktopError("WINDOW_NOT_FOUND", "The tab has closed", { suggestion: "agent-desktop browser tabs" });
    }
  }

  /** Events do not report every change of title, nor any move of a tab to another window. */
  async #refresh(): Promise<void> {
    const { targetInfos } = await this.connection.send<{ targetInfos: Target[] }>("Target.getTargets");
    await Promise.all(
      targetInfos.filter(isTab).map(async (target) => {
        const { targetId } = target;
        this.#targets.set(targetId, target);
        // Electron lacks this call.
        const placement = this.connection.send<Placement>("Browser.getWindowForTarget", { targetId });
        this.#placements.set(targetId, await placement.catch(unlessRefused));
      }),
    );
  }
}

/** Not a prerendered page, the inspector, or a part of the browser's own frame. */
function isTab({ type, subtype, url }: Target): boolean {
  return type === "page" && !subtype && !/^devtools:|^chrome:\/\/[^/]*\.top-chrome/.test(url);
}
