import { Deadline } from "../../deadline.ts";
import type { Connection, MethodCall } from "../dbus/mod.ts";
import { Accessible, refused } from "./accessible.ts";
import { ROOT_PATH } from "./bindings/constants.ts";
import { CallSockets } from "./call_sockets.ts";
import { findSocket } from "./own_socket.ts";
import { quirksOf, UNKNOWN_TOOLKIT } from "./quirks.ts";

/** How long a question that no caller is waiting for any more stays open. */
const BACKGROUND_MS = 120_000;

/** One connection to the accessibility bus that serves a tree. A process may have several. */
export class App {
  readonly root = new Accessible(this, ROOT_PATH);
  /** Both are known once `introduced` has resolved. */
  name: string | undefined;
  quirks = UNKNOWN_TOOLKIT;
  /** How many elements its cache last held, and how many of them each kind of read used. They choose how to read. */
  readonly census: { size?: number; visible?: number; all?: number } = {};
  /** Paths of fields that were seen to hide their characters. */
  readonly secrets = new Set<string>();
  /** Paths of what it last said was showing, where that is the only way to know of a menu. */
  lastShown: string[] = [];
  /** `AccessibleId` by path. Older toolkits do not have the property. */
  ids: Map<string, string> | "unsupported" = new Map();
  private introduction: Promise<void> | undefined;
  private socket: Connection | undefined;
  private connecting: Promise<void> | undefined;
  private callSockets: CallSockets | undefined;
  private readonly embedded = new Map<string, App>();

  constructor(readonly bus: Connection, readonly busName: string, readonly pid: number) {}

  get connection(): Connection {
    return this.socket?.open ? this.socket : this.bus;
  }

  /** The app that serves a reference found in this one's tree: another process may be embedded in it. */
  neighbour(busName: string): App {
    if (busName === this.busName || busName === "") return this;
    if (!this.embedded.has(busName)) this.embedded.set(busName, new App(this.bus, busName, this.pid));
    return this.embedded.get(busName)!;
  }

  /** Asks once for its name and toolkit. It never rejects, and a frozen app leaves it pending. */
  introduced(): Promise<void> {
    const deadline = Deadline.after(BACKGROUND_MS);
    return this.introduction ??= Promise.all([
      this.root.name(deadline),
      this.root.property<string>("Application.ToolkitName", deadline).catch(refused),
      this.root.property<string>("Accessible.AccessibleId", deadline).catch(refused),
    ]).then(([name, toolkit, id]) => {
      this.name = name;
      this.quirks = quirksOf(toolkit ?? "", name);
      if (id === undefined && this.quirks.cache === "none") this.ids = "unsupported";
    }, () => this.introduction = undefined);
  }

  /** Learns the toolkit and opens the app's own socket, which is faster than the bus and turns its cache on. */
  async prepare(deadline: Deadline): Promise<void> {
    if (this.name === undefined) await deadline.race(this.introduced(), "waiting for the app");
    if (!this.quirks.bridge || this.socket) return;
    this.connecting ??= this.connect(Deadline.after(BACKGROUND_MS)).catch(() => {});
    await deadline.race(this.connecting, "waiting for the app");
  }

  /**
   * Makes a call that may run the app's own handler, and gives its reply, or undefined when the handler has been
   * entered and has not returned: it runs a modal dialog.
   */
  async invoke(request: MethodCall, deadline: Deadline): Promise<unknown[] | undefined> {
    if (this.callSockets) return await this.callSockets.call(request, deadline);
    const reply = this.bus.call(request, deadline);
    // Calls are served in order, so an answer to this one shows that the first has been taken.
    const served = this.bus.call(this.root.request("Accessible.GetRole"), Deadline.after(BACKGROUND_MS));
    return await Promise.race([reply, served.then(() => undefined, () => reply)]);
  }

  close(): void {
    this.socket?.close();
    this.callSockets?.close();
  }

  private async connect(deadline: Deadline): Promise<void> {
    const given = await this.root.get<string>("Application.GetApplicationBusAddress", "s", deadline);
    const found = await findSocket(given, this.root, deadline);
    if (!found) return;
    void this.bus.closed.then(() => found.socket.close());
    this.socket = found.socket;
    this.callSockets = new CallSockets(found.address, this.root);
  }
}
