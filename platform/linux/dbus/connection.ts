import type { Deadline } from "../../deadline.ts";
import {
  DBUS_MESSAGE_TYPE_ERROR,
  DBUS_MESSAGE_TYPE_METHOD_CALL,
  DBUS_MESSAGE_TYPE_METHOD_RETURN,
  DBUS_MESSAGE_TYPE_SIGNAL,
  DBUS_NAME_FLAG_DO_NOT_QUEUE,
  DBUS_REQUEST_NAME_REPLY_ALREADY_OWNER,
  DBUS_REQUEST_NAME_REPLY_PRIMARY_OWNER,
} from "./bindings/libdbus.ts";
import { Transport } from "./bindings/transport.ts";
import { Calls } from "./calls.ts";
import {
  DBusError,
  type ExportedMethod,
  type MatchRule,
  type Message,
  type MethodCall,
  type Variant,
} from "./types.ts";

/** The bus itself, as the target of a call. */
export const BUS = {
  destination: "org.freedesktop.DBus",
  path: "/org/freedesktop/DBus",
  interface: "org.freedesktop.DBus",
} as const;

export const PROPERTIES = "org.freedesktop.DBus.Properties";

/** An interface of a remote object. */
export type Target = Pick<MethodCall, "destination" | "path" | "interface" | "autoStart">;

/** A connection to a bus or to one peer. It keeps the process alive until it is closed. */
export class Connection implements Disposable {
  private transport!: Transport;
  private readonly calls = new Calls((request) => this.transport.send(DBUS_MESSAGE_TYPE_METHOD_CALL, request, true));
  private readonly listeners = new Set<(message: Message) => void>();
  private readonly objects = new Map<string, Record<string, ExportedMethod>>();
  private markClosed!: () => void;
  /** Resolves when either end closes it. Calls then fail with the Disconnected error. */
  readonly closed = new Promise<void>((resolve) => this.markClosed = resolve);
  /** Such as `:1.42`. Empty on a peer-to-peer connection. */
  uniqueName = "";

  private constructor() {}

  static async toPeer(address: string, deadline: Deadline): Promise<Connection> {
    const connection = new Connection();
    const opening = Transport.open(address, {
      reply: (serial, signature, body) => connection.calls.succeed(serial, signature, body),
      message: (message) => connection.receive(message),
      expectsMore: () => connection.calls.saturated,
      closed: () => {
        connection.calls.failAll(DBusError.standard("Disconnected", "The connection was closed"));
        connection.markClosed();
      },
    });
    try {
      connection.transport = await deadline.race(opening, "connecting to D-Bus");
    } catch (error) {
      opening.then((late) => late.close(), () => {});
      throw error;
    }
    return connection;
  }

  static async toBus(address: string, deadline: Deadline): Promise<Connection> {
    const connection = await Connection.toPeer(address, deadline);
    try {
      [connection.uniqueName] = await connection.call<[string]>({ ...BUS, member: "Hello", returns: "s" }, deadline);
    } catch (error) {
      connection.close();
      throw error;
    }
    return connection;
  }

  get open(): boolean {
    return this.transport.open;
  }

  /** Its socket's descriptor, while it is open. */
  get fd(): number {
    return this.transport.fd;
  }

  /** The reply's values. Calls that are started together are pipelined, and reach their destination in order. */
  call<Reply extends unknown[] = unknown[]>(request: MethodCall, deadline: Deadline): Promise<Reply> {
    return this.calls.start(request, deadline) as Promise<Reply>;
  }

  /** Calls a method and asks for no reply. On a closed connection it does nothing. */
  notify(request: MethodCall): void {
    this.post(DBUS_MESSAGE_TYPE_METHOD_CALL, request);
  }

  emit(signal: Omit<MethodCall, "returns" | "autoStart">): void {
    this.post(DBUS_MESSAGE_TYPE_SIGNAL, signal);
  }

  async getProperty<T>(target: Target, name: string, deadline: Deadline): Promise<T> {
    const args = [target.interface, name];
    const request = { ...target, interface: PROPERTIES, member: "Get", signature: "ss", args, returns: "v" };
    return (await this.call<[Variant<T>]>(request, deadline))[0].value;
  }

  async setProperty(target: Target, name: string, value: Variant, deadline: Deadline): Promise<void> {
    const args = [target.interface, name, value];
    await this.call({ ...target, interface: PROPERTIES, member: "Set", signature: "ssv", args }, deadline);
  }

  /**
   * Hears signals from the moment that this resolves. A well-known `sender` narrows what the bus sends, but signals
   * carry unique names, so give the owner's unique name where another rule could let an impostor's through.
   */
  async subscribe<Args = unknown[]>(
    rule: MatchRule,
    listener: (signal: Message<Args>) => void,
    deadline: Deadline,
  ): Promise<Disposable> {
    const filter = (message: Message): void => {
      if (message.type === "signal" && matches(rule, message)) listener(message as Message<Args>);
    };
    const match = { ...BUS, signature: "s", args: [ruleText({ type: "signal", ...rule })] };
    const stop = (): void => {
      if (this.listeners.delete(filter) && this.uniqueName) this.notify({ ...match, member: "RemoveMatch" });
    };
    this.listeners.add(filter);
    try {
      if (this.uniqueName) await this.call({ ...match, member: "AddMatch" }, deadline);
    } catch (error) {
      stop();
      throw error;
    }
    return { [Symbol.dispose]: stop };
  }

  /** Turns this connection, for good, into one that overhears what the match rules select and can send nothing. */
  async becomeMonitor(
    rules: readonly string[],
    listener: (message: Message) => void,
    deadline: Deadline,
  ): Promise<void> {
    const monitoring = { ...BUS, interface: "org.freedesktop.DBus.Monitoring" };
    this.transport.decodesReplies = true;
    this.listeners.add(listener);
    await this.call({ ...monitoring, member: "BecomeMonitor", signature: "asu", args: [rules, 0] }, deadline);
  }

  /** Serves these methods at a path. A key is the interface and the member, joined by a dot. */
  exportObject(path: string, methods: Record<string, ExportedMethod>): Disposable {
    this.objects.set(path, methods);
    return { [Symbol.dispose]: () => void this.objects.delete(path) };
  }

  /** False when another connection owns the name. */
  async requestName(name: string, deadline: Deadline): Promise<boolean> {
    const args = [name, DBUS_NAME_FLAG_DO_NOT_QUEUE];
    const [result] = await this.call({ ...BUS, member: "RequestName", signature: "su", args }, deadline);
    return result === DBUS_REQUEST_NAME_REPLY_PRIMARY_OWNER || result === DBUS_REQUEST_NAME_REPLY_ALREADY_OWNER;
  }

  close(): void {
    this.transport.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  private post(type: number, fields: Parameters<Transport["send"]>[1]): void {
    try {
      this.transport.send(type, fields, false);
    } catch (error) {
      if (this.open) throw error;
    }
  }

  private receive(message: Message): void {
    const overheard = this.transport.decodesReplies && message.destination !== this.uniqueName;
    if (message.type === "signal" || overheard) {
      // Listeners run after the socket is drained, where they may close it or throw.
      for (const listener of this.listeners) queueMicrotask(() => this.listeners.has(listener) && listener(message));
    } else if (message.type === "call") {
      void this.serve(message);
    } else if (message.type === "return") {
      this.calls.succeed(message.replySerial, message.signature, () => message.args);
    } else {
      this.calls.fail(message.replySerial, new DBusError(message.errorName, String(message.args[0] ?? "")));
    }
  }

  private async serve(call: Message): Promise<void> {
    const address = { destination: call.sender || undefined, replySerial: call.serial };
    const name = `${call.interface}.${call.member}`;
    try {
      const method = this.objects.get(call.path)?.[name];
      if (!method && name !== "org.freedesktop.DBus.Peer.Ping") {
        throw DBusError.standard("UnknownMethod", `No ${name} at ${call.path}`);
      }
      const args = await method?.handle(call) ?? [];
      this.post(DBUS_MESSAGE_TYPE_METHOD_RETURN, { ...address, signature: method?.returns, args });
    } catch (thrown) {
      const { errorName, message } = thrown instanceof DBusError
        ? thrown
        : DBusError.standard("Failed", String(thrown));
      this.post(DBUS_MESSAGE_TYPE_ERROR, { ...address, errorName, signature: "s", args: [message] });
    }
  }
}

function matches(rule: MatchRule, signal: Message): boolean {
  return (!rule.sender?.startsWith(":") || rule.sender === signal.sender) &&
    (rule.path ?? signal.path) === signal.path &&
    (rule.interface ?? signal.interface) === signal.interface &&
    (rule.member ?? signal.member) === signal.member &&
    (rule.arg0 === undefined || rule.arg0 === signal.args[0]);
}

function ruleText(rule: Record<string, string | undefined>): string {
  return Object.entries(rule)
    .flatMap(([key, value]) => value === undefined ? [] : [`${key}='${value.replaceAll("'", "'\\''")}'`])
    .join(",");
}
