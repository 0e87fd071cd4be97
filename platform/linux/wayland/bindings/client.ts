import type { Deadline } from "../../../deadline.ts";
import { DesktopError } from "../../../errors.ts";
import { cString } from "../../bindings/library.ts";
import { addressOf, Arena } from "../../bindings/memory.ts";
import { type FdWatch, watchFd } from "../../bindings/poller.ts";
import {
  type Argument,
  decodeArguments,
  encodeArguments,
  libwayland,
  wl_dispatcher_func_t,
  wlInterface,
} from "./libwayland.ts";
import { INTERFACES } from "./protocols.ts";

/** By event name. Each takes the event's arguments; an object is a `Proxy`, an array a Uint32Array. */
export type Listeners = Record<string, (...args: never[]) => void>;

export interface Global {
  name: number;
  interface: string;
  version: number;
}

function connectionLost(): DesktopError {
  return new DesktopError("ACTION_FAILED", "The compositor closed the connection", {
    details: { kind: "compositor_disconnected" },
  });
}

/** One protocol object. */
export class Proxy implements Disposable {
  listeners: Listeners = {};

  constructor(private readonly client: Client, readonly pointer: Deno.PointerValue, readonly type: string) {}

  on(listeners: Listeners): this {
    this.listeners = listeners;
    return this;
  }

  send(request: string, ...args: Argument[]): void {
    this.client.marshal(this, request, args);
  }

  /** Sends a request that makes an object. */
  create(request: string, ...args: Argument[]): Proxy {
    return this.client.marshal(this, request, args)!;
  }

  destroy(): void {
    this.client.destroy(this);
  }

  [Symbol.dispose](): void {
    this.destroy();
  }
}

/** A connection to the compositor, on which nothing blocks. It keeps the process alive until it is closed. */
export class Client {
  readonly globals = new Map<number, Global>();
  private readonly proxies = new Map<bigint, Proxy>();
  private readonly bound = new Map<number, Proxy>();
  private readonly closeListeners = new Set<() => void>();
  private readonly received: (() => void)[] = [];
  private readonly display: Proxy;
  private readonly registry: Proxy;
  private readonly watch: FdWatch;
  private readonly dispatcher = new Deno.UnsafeCallback(wl_dispatcher_func_t, (_data, target, opcode, _type, args) => {
    const proxy = this.proxies.get(addressOf(target))!;
    const event = wlInterface(proxy.type).events[opcode]!;
    const values = decodeArguments(
      event,
      args,
      (pointer, isNew) => isNew ? this.adopt(pointer, event.creates!) : this.proxies.get(addressOf(pointer)),
    );
    // Listeners run once libwayland has returned, where they may destroy objects or throw.
    this.received.push(() => proxy.listeners[event.name]?.(...values as never[]));
    return 0;
  });
  open = true;

  private constructor(display: Deno.PointerValue) {
    this.display = new Proxy(this, display, "wl_display");
    this.watch = watchFd(libwayland().wl_display_get_fd(display), () => this.pump());
    this.registry = this.display.create("get_registry").on({
      global: (name: number, type: string, version: number) =>
        this.globals.set(name, { name, interface: type, version }),
      global_remove: (name: number) => this.globals.delete(name),
    });
  }

  static async connect(socket: string, deadline: Deadline): Promise<Client> {
    const display = libwayland().wl_display_connect(cString(socket));
    if (!display) {
      throw new DesktopError("PLATFORM_NOT_SUPPORTED", `No Wayland compositor answers at ${JSON.stringify(socket)}`, {
        suggestion: "Check WAYLAND_DISPLAY and XDG_RUNTIME_DIR, or start a desktop: agent-desktop desktop start work",
        details: { kind: "no_display" },
      });
    }
    const client = new Client(display);
    await client.roundtrip(deadline).catch((error) => {
      client.close();
      throw error;
    });
    return client;
  }

  offered(type: string): Global[] {
    return [...this.globals.values()].filter((global) => global.interface === type);
  }

  offers(...types: string[]): boolean {
    return types.every((type) => this.offered(type).length > 0);
  }

  /** The one proxy of a global, or of the first global of that interface. */
  bind(wanted: string | Global): Proxy {
    const global = typeof wanted === "string" ? this.offered(wanted)[0] : wanted;
    if (!global) throw new DesktopError("PLATFORM_NOT_SUPPORTED", `The compositor does not offer ${wanted}`);
    if (!this.bound.has(global.name)) {
      const version = Math.min(global.version, INTERFACES[global.interface]!.version);
      const args = [global.name, global.interface, version];
      this.bound.set(global.name, this.marshal(this.registry, "bind", args, { ...global, version })!);
    }
    return this.bound.get(global.name)!;
  }

  /** Resolves when the compositor has handled every request so far, and its events have been heard. */
  async roundtrip(deadline: Deadline): Promise<void> {
    using callback = this.display.create("sync");
    await this.until((done) => callback.on({ done }), deadline, "waiting for the compositor");
  }

  /** Waits for an event, and no longer than the connection lasts. */
  async until<T>(listen: (resolve: (value: T) => void) => void, deadline: Deadline, doing: string): Promise<T> {
    let lost!: () => void;
    const outcome = new Promise<T>((resolve, reject) => {
      lost = () => reject(connectionLost());
      listen(resolve);
    });
    using _closing = this.onClose(lost);
    return await deadline.race(outcome, doing);
  }

  onClose(listener: () => void): Disposable {
    if (this.open) this.closeListeners.add(listener);
    else listener();
    return { [Symbol.dispose]: () => void this.closeListeners.delete(listener) };
  }

  marshal(target: Proxy, name: string, args: readonly Argument[], binding?: Global): Proxy | undefined {
    if (!this.open) throw connectionLost();
    if (target !== this.display && this.proxies.get(addressOf(target.pointer)) !== target) {
      throw new DesktopError("ACTION_FAILED", `The ${target.type} has gone`, { delivery: "not_delivered" });
    }
    const lib = libwayland();
    const request = wlInterface(target.type).requests.get(name)!;
    const type = binding?.interface ?? request.creates;
    using arena = new Arena();
    const created = lib.wl_proxy_marshal_array_flags(
      target.pointer,
      request.opcode,
      type ? wlInterface(type).pointer : null,
      binding?.version ?? lib.wl_proxy_get_version(target.pointer),
      0,
      encodeArguments(request, args, arena),
    );
    this.flush();
    if (type && !created) throw connectionLost();
    return type ? this.adopt(created, type) : undefined;
  }

  destroy(proxy: Proxy): void {
    const address = addressOf(proxy.pointer);
    if (this.proxies.get(address) !== proxy) return;
    const destructor = ["destroy", "release"].find((name) => wlInterface(proxy.type).requests.has(name));
    if (destructor && this.open) proxy.send(destructor);
    this.proxies.delete(address);
    proxy.listeners = {};
    libwayland().wl_proxy_destroy(proxy.pointer);
  }

  close(): void {
    if (!this.open) return;
    this.open = false;
    this.watch[Symbol.dispose]();
    this.proxies.forEach((proxy) => proxy.destroy());
    libwayland().wl_display_disconnect(this.display.pointer);
    this.dispatcher.close();
    this.closeListeners.forEach((listener) => listener());
  }

  private adopt(pointer: Deno.PointerValue, type: string): Proxy {
    const proxy = new Proxy(this, pointer, type);
    this.proxies.set(addressOf(pointer), proxy);
    libwayland().wl_proxy_add_dispatcher(pointer, this.dispatcher.pointer, null, null);
    return proxy;
  }

  private flush(): void {
    this.watch.setInterest(libwayland().wl_display_flush(this.display.pointer) < 0 ? "both" : "read");
  }

  private pump(): void {
    const [lib, { pointer }] = [libwayland(), this.display];
    if (lib.wl_display_prepare_read(pointer) === 0) lib.wl_display_read_events(pointer);
    lib.wl_display_dispatch_pending(pointer);
    if (lib.wl_display_get_error(pointer) !== 0) return this.close();
    this.flush();
    for (const deliver of this.received.splice(0)) deliver();
  }
}
