import type { Deadline } from "../deadline.ts";
import { DesktopError } from "../errors.ts";
import type { Connection, ProtocolEvent } from "./connection.ts";
import { dialogOpen, unlessRefused } from "./failures.ts";
import { type Owner, World } from "./world.ts";

/** An `alert`, `confirm`, `prompt` or `beforeunload` question. The page's scripts stand still until it is answered. */
export interface ScriptDialog {
  id: string;
  type: string;
  message: string;
  answer: string;
}

const AUTO_ATTACH = { autoAttach: true, waitForDebuggerOnStart: false, flatten: true, filter: [{ type: "iframe" }] };

/** How long after its last use a tab is kept drawing. */
const DRAWING_MS = 30_000;

/** A tab that we have attached to, with its frames. */
export class Page {
  dialog: ScriptDialog | undefined;
  /** From when a navigation is asked for until the new document has been parsed. */
  loading = false;
  crashed = false;
  /** The sessions of frames that run in other processes, by frame id. */
  readonly #frameSessions = new Map<string, string>();
  readonly #worlds = new Map<string, Promise<World>>();
  readonly #listeners = new Set<(event: ProtocolEvent) => void>();
  readonly #watchers = new Set<() => void>();
  readonly #watched = new WeakSet<World>();
  readonly #listening: Disposable;
  #drawing: ReturnType<typeof setTimeout> | undefined;
  /** Resolves once the page's process has taken our settings. */
  readonly prepared: Promise<unknown>;

  constructor(readonly connection: Connection, readonly targetId: string, readonly sessionId: string) {
    this.#listening = connection.listen((event) => this.#handle(event));
    this.#prepare(sessionId);
    // The page then renders and takes keys as if it were in front, while the person's focus stays where it is.
    this.prepared = connection.send("Emulation.setFocusEmulationEnabled", { enabled: true }, sessionId).catch(
      unlessRefused,
    );
  }

  /** A call that the page's own process answers. It fails as soon as a dialog stops that process. */
  async send<Result = unknown>(
    method: string,
    params: object,
    deadline: Deadline,
    sessionId: string = this.sessionId,
  ): Promise<Result> {
    const stopped = Promise.withResolvers<never>();
    const obstacle = this.#obstacle();
    if (obstacle) throw obstacle;
    using _listening = this.listen(() => {
      const arisen = this.#obstacle();
      if (arisen) stopped.reject(arisen);
    });
    const reply = this.connection.send<Result>(method, params, sessionId);
    return await deadline.race(Promise.race([reply, stopped.promise]), "waiting for the page");
  }

  /**
   * A tab that is not in front draws a few frames a second at best, which stalls animations, pointer moves and
   * screenshots. Being recorded restores its full rate. No frame is acknowledged, so next to none is sent.
   */
  keepDrawing(): void {
    const tell = (method: string, params = {}): void =>
      void this.connection.send(method, params, this.sessionId).catch(unlessRefused);
    if (this.#drawing === undefined) tell("Page.startScreencast", { maxWidth: 16, maxHeight: 16, quality: 1 });
    clearTimeout(this.#drawing);
    this.#drawing = setTimeout(() => {
      this.#drawing = undefined;
      tell("Page.stopScreencast");
    }, DRAWING_MS);
    Deno.unrefTimer(this.#drawing);
  }

  /** Throws when a dialog stands in the way of anything that is sent now. */
  needRunning(): void {
    if (this.dialog) throw dialogOpen(this.dialog).with({ delivery: "not_delivered" });
  }

  /** Events of this tab and its frames. */
  listen(listener: (event: ProtocolEvent) => void): Disposable {
    this.#listeners.add(listener);
    return { [Symbol.dispose]: () => void this.#listeners.delete(listener) };
  }

  /** Whether the page got as far as a parsed document before time ran out or a dialog stopped it. */
  async loaded(deadline: Deadline): Promise<boolean> {
    const over = Promise.withResolvers<void>();
    const check = (): void => void ((!this.loading || this.#obstacle()) && over.resolve());
    using _listening = this.listen(check);
    const stop = deadline.onExpiry(over.resolve);
    check();
    await over.promise.finally(stop);
    return !this.loading;
  }

  /** Our script in the top frame, or in the frame that `owner` holds. */
  async world(deadline: Deadline, frameId: string = this.targetId, owner?: Owner): Promise<World> {
    let pending = this.#worlds.get(frameId);
    if (!pending) {
      const sessionId = this.#frameSessions.get(frameId) ?? owner?.world.sessionId ?? this.sessionId;
      const created = pending = World.install(this, { frameId, sessionId, owner }, deadline);
      this.#worlds.set(frameId, created);
      created.catch(() => this.#worlds.get(frameId) === created && this.#worlds.delete(frameId));
    }
    const world = await deadline.race(pending, "waiting for the page");
    if (world.alive) {
      this.#observe(world);
      return world;
    }
    if (this.#worlds.get(frameId) === pending) this.#worlds.delete(frameId);
    return this.world(deadline, frameId, owner);
  }

  watch(listener: () => void): Disposable {
    this.#watchers.add(listener);
    for (const world of this.#worlds.values()) world.then((found) => this.#observe(found), () => {});
    return { [Symbol.dispose]: () => void this.#watchers.delete(listener) };
  }

  changed(): void {
    for (const watcher of [...this.#watchers]) watcher();
  }

  #obstacle(): DesktopError | undefined {
    if (!this.crashed) return this.dialog && dialogOpen(this.dialog);
    return new DesktopError("APP_UNRESPONSIVE", "The tab has crashed", {
      suggestion: "agent-desktop browser goto URL",
    });
  }

  #observe(world: World): void {
    if (this.#watchers.size === 0 || this.#watched.has(world)) return;
    this.#watched.add(world);
    world.nextChange().then(() => {
      this.#watched.delete(world);
      this.#observe(world);
      this.changed();
    }, () => this.#watched.delete(world));
  }

  #prepare(sessionId: string): void {
    this.connection.send("Page.enable", {}, sessionId).catch(unlessRefused);
    this.connection.send("Target.setAutoAttach", AUTO_ATTACH, sessionId).catch(unlessRefused);
  }

  #forget(frameId: string): void {
    this.#worlds.get(frameId)?.then((world) => world.end(), () => {});
    this.#worlds.delete(frameId);
  }

  #handle(event: ProtocolEvent): void {
    const { method, params, sessionId } = event;
    if (method === "Target.detachedFromTarget" && params.sessionId === this.sessionId) {
      this.#listening[Symbol.dispose]();
      this.loading = false;
    } else if (sessionId !== this.sessionId && ![...this.#frameSessions.values()].includes(sessionId!)) return;
    const inTopFrame = params.frameId === this.targetId;
    switch (method) {
      case "Target.attachedToTarget": {
        const { targetId } = params.targetInfo as { targetId: string };
        this.#frameSessions.set(targetId, params.sessionId as string);
        this.#forget(targetId);
        this.#prepare(params.sessionId as string);
        break;
      }
      case "Target.detachedFromTarget":
        for (const [frameId, session] of this.#frameSessions) {
          if (session === params.sessionId && this.#frameSessions.delete(frameId)) this.#forget(frameId);
        }
        break;
      case "Page.frameNavigated": {
        const { id } = params.frame as { id: string };
        for (const frameId of id === this.targetId ? [...this.#worlds.keys()] : [id]) this.#forget(frameId);
        if (id === this.targetId) this.crashed = false;
        break;
      }
      case "Page.frameDetached":
        this.#forget(params.frameId as string);
        break;
      case "Page.frameStartedLoading":
      case "Page.frameStoppedLoading":
        if (inTopFrame) this.loading = method === "Page.frameStartedLoading";
        break;
      case "Page.domContentEventFired":
        if (sessionId === this.sessionId) this.loading = false;
        break;
      case "Page.javascriptDialogOpening": {
        const { type, message, defaultPrompt } = params as { type: string; message: string; defaultPrompt?: string };
        this.dialog = { id: crypto.randomUUID(), type, message, answer: defaultPrompt ?? "" };
        break;
      }
      case "Page.javascriptDialogClosed":
        this.dialog = undefined;
        break;
      case "Inspector.targetCrashed":
        if (sessionId === this.sessionId) this.crashed = true;
        break;
    }
    for (const listener of [...this.#listeners]) listener(event);
    this.changed();
  }
}
