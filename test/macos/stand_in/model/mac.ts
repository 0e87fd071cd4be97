/** The other side of the stand-in's calls: the window server, the system's services and the apps. */
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Json } from "../../../support/cli.ts";
import { Program } from "../../../support/program.ts";
import { until } from "../../../support/wait.ts";
import { App, type View } from "./app.ts";
import { AppKit, signature } from "./appkit.ts";
import { APPS } from "./apps.ts";
import { Events } from "./events.ts";
import { Pasteboard } from "./pasteboard.ts";
import { AXError, encode, parseRequest } from "./protocol.ts";
import { TOOLS } from "./tools.ts";

/** A Retina display, and a shorter plain one to its right. `cocoa` counts y upwards. */
export const DISPLAYS = {
  1: { frame: [0, 0, 1440, 900], scale: 2, cocoa: { frame: [0, 0, 1440, 900], visibleFrame: [0, 60, 1440, 815] } },
  2: {
    frame: [1440, 0, 800, 600],
    scale: 1,
    cocoa: { frame: [1440, 300, 800, 600], visibleFrame: [1440, 300, 800, 575] },
  },
};

function procStrings(pid: number, name: string): string[] {
  return Deno.readTextFileSync(`/proc/${pid}/${name}`).split("\0").slice(0, -1);
}

function environOf(pid: number): Record<string, string> {
  return Object.fromEntries(procStrings(pid, "environ").map((entry) => entry.split(/=(.*)/s)));
}

export class Mac implements AsyncDisposable {
  readonly apps = new Map<number, App>();
  readonly events = new Events(this);
  readonly appKit = new AppKit(this);
  readonly pasteboard = new Pasteboard();
  readonly grants: Record<string, boolean> = { accessibility: true, screen_recording: true };
  readonly prompts: string[] = [];
  readonly opened: string[] = [];
  /** What a real Mac would have crashed on, or a person would have noticed. */
  readonly faults: string[] = [];
  /** Front to back. */
  stack: View[] = [];
  frontmost?: App;
  locked = false;
  /** What the "Slow" button's handler waits for. */
  gate: Promise<unknown> = Promise.resolve();
  readonly #server = createServer((socket) => this.#serve(socket));
  readonly #sockets = new Set<Socket>();
  readonly #observers = new Map<number, Socket>();
  readonly #programs: Program[] = [];
  #windowsMade = 40;

  constructor(private readonly socketPath: string) {
    this.#server.listen(socketPath);
  }

  async launch(name: string, args: string[] = [], env: Record<string, string> = {}): Promise<App> {
    const path = `/Applications/${name}.app/Contents/MacOS/${name}`;
    const program = new Program([path, ...args], { env: { ...env, STAND_IN_SOCKET: this.socketPath } });
    this.#programs.push(program);
    return await until(name, () => this.apps.get(program.pid));
  }

  app(name: string): App {
    return [...this.apps.values()].find((app) => app.name === name)!;
  }

  get visible(): View[] {
    return this.stack.filter((view) => !view.get("AXMinimized")).sort((a, b) => b.window!.layer - a.window!.layer);
  }

  /** Orders it to the front. An inactive app's window stays behind the active app's front one. */
  show(view: View, layer = 0): void {
    view.window ??= { number: ++this.#windowsMade, layer };
    this.hide(view);
    const active = this.frontmost === view.app ? -1 : this.stack.indexOf(this.frontmost?.keyWindow as View);
    this.stack.splice(active + 1, 0, view);
  }

  hide(view: View): void {
    this.stack = this.stack.filter((other) => other !== view);
  }

  activate(app: App): void {
    this.frontmost = app;
    this.stack.sort((a, b) => Number(b.app === app) - Number(a.app === app));
  }

  notify(observer: number): void {
    this.#observers.get(observer)?.write("!");
  }

  #serve(socket: Socket): void {
    this.#sockets.add(socket);
    socket.on("close", () => this.#sockets.delete(socket));
    // A caller whose message timed out has hung up.
    createInterface({ input: socket.on("error", () => {}) }).on("error", () => {}).on("line", async (line) => {
      const [pid, turns, name, ...args] = parseRequest(line);
      if (name === "observe") return void this.#observers.set(args[0], socket);
      try {
        if (name === "exec") await this.#exec(pid, socket);
        else socket.write(`${encode(await this.#answer(pid, turns, name, args))}\n`);
      } catch (error) {
        this.faults.push(`${line}: ${(error as Error).stack}`);
        socket.destroy();
      }
    });
  }

  async #exec(pid: number, socket: Socket): Promise<void> {
    const [path, ...args] = procStrings(pid, "cmdline");
    const name = basename(path!);
    if (TOOLS[name]) {
      return void socket.end(Uint8Array.of(await TOOLS[name](this, args, environOf(pid))));
    }
    const app = new App(this, pid, name, () => socket.end(Uint8Array.of(0)));
    Object.assign(app, { bundleId: APPS[name]!.bundleId, bundlePath: `/Applications/${name}.app` });
    APPS[name]!.build(app, args);
    this.apps.set(pid, app);
    socket.on("close", () => {
      this.apps.delete(pid);
      this.stack = this.stack.filter((view) => view.app !== app);
      if (this.frontmost === app) this.frontmost = this.stack.find(({ role }) => role === "AXWindow")?.app;
    });
  }

  async #message(name: string, element: Json, [first, second, third]: Json[]): Promise<Json> {
    if (!this.grants.accessibility) return [AXError.apiDisabled];
    const stopped = () => this.apps.has(element.first) && /\) T /.test(procStat(element.first));
    while (stopped()) await sleep(20);
    return await this.apps.get(element.first)?.answer(name, element.id, first, second, third) ??
      [AXError.cannotComplete];
  }

  #windowList(option: number): Json[] {
    // Only the on-screen list is ordered.
    return (option & 1 ? this.visible : this.stack.toReversed()).map((view) => {
      const [X, Y, Width, Height] = view.screenFrame;
      return {
        kCGWindowNumber: view.window!.number,
        kCGWindowOwnerPID: view.app.pid,
        kCGWindowLayer: view.window!.layer,
        kCGWindowAlpha: 1,
        kCGWindowBounds: { X, Y, Width, Height },
        kCGWindowIsOnscreen: view.get("AXMinimized") ? undefined : true,
        kCGWindowName: this.grants.screen_recording ? view.get("AXTitle") : undefined,
      };
    });
  }

  #answer(pid: number, turns: number, name: string, [first, second, ...rest]: Json[]): Json {
    const { events } = this;
    const calls: Record<string, () => Json> = {
      ax: () => this.#message(first, second, rest),
      granted: () => this.grants[first],
      prompt: () => void this.prompts.push(first),
      responsiblePid: () => this.app(environOf(pid).STAND_IN_PARENT ?? "Terminal").pid,
      session: () => ({ kCGSSessionOnConsoleKey: true, CGSSessionScreenIsLocked: this.locked || undefined }),
      windowList: () => this.#windowList(first),
      display: () => [...DISPLAYS[first as 1].frame, DISPLAYS[first as 1].scale],
      // Without the grant, events vanish without an error.
      post: () => void (this.grants.accessibility && events.post(first, second)),
      pointer: () => events.pointer,
      flags: () => events.flags,
      buttonDown: () => events.buttonsDown.has(first),
      idleSeconds: () => (performance.now() - events.lastInputAt) / 1000,
      layout: () => events.layoutData,
      pasteboardCreate: () => this.pasteboard.create(first),
      pasteboard: () => this.pasteboard.answer(first, second.id, rest[0], rest[1], rest[2]),
      class: () => this.appKit.class(pid, first),
      signature: () => signature(first),
      send: () => this.appKit.send(pid, turns, first, second, rest[0]),
    };
    return calls[name]!();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const program of this.#programs) await program[Symbol.asyncDispose]();
    for (const socket of this.#sockets) socket.destroy();
    await once(this.#server.close(), "close");
  }
}

function procStat(pid: number): string {
  try {
    return Deno.readTextFileSync(`/proc/${pid}/stat`);
  } catch {
    return "";
  }
}
