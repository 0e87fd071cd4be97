import { isReadable } from "../../bindings/libc.ts";
import { cString } from "../../bindings/library.ts";
import { type FdWatch, watchFd } from "../../bindings/poller.ts";
import { DBusError, type Message } from "../types.ts";
import { decodeBody, decodeMessage, signatureOf } from "./decode.ts";
import { encodeMessage, type Outgoing } from "./encode.ts";
import { DBUS_MESSAGE_TYPE_METHOD_RETURN, libdbus, readString, SIZEOF_DBUS_ERROR } from "./libdbus.ts";

export interface Receiver {
  /** A successful reply's header is not decoded, nor its body unless `body` is called before this returns. */
  reply(serial: number, signature: string, body: () => unknown[]): void;
  message(message: Message): void;
  /** It is then cheaper to wait a moment for the next reply than to be woken for it. */
  expectsMore(): boolean;
  closed(): void;
}

/** The longest that one connection keeps the event loop to itself. */
const SLICE_MS = 4;
/** libdbus does not say when a step of the handshake has left it with a line to write. */
const HANDSHAKE_RETRY_MS = 20;

/** One socket, driven without blocking. */
export class Transport {
  private readonly watch: FdWatch;
  readonly fd: number;
  private readonly serial = new Uint32Array(new ArrayBuffer(4));
  private handshake: ReturnType<typeof setInterval> | undefined = setInterval(() => this.pump(), HANDSHAKE_RETRY_MS);
  /** A monitor needs the header of every message, replies included. */
  decodesReplies = false;

  private constructor(private connection: Deno.PointerValue, private readonly receiver: Receiver) {
    const fd = new Int32Array(1);
    libdbus().dbus_connection_set_exit_on_disconnect(connection, 0);
    libdbus().dbus_connection_get_socket(connection, fd);
    this.fd = fd[0]!;
    this.watch = watchFd(this.fd, () => this.pump());
    libdbus().dbus_connection_read_write(connection, 0);
  }

  static async open(address: string, receiver: Receiver): Promise<Transport> {
    // Other transports reach the network or run a program, and an app chooses the address of its own socket.
    const local = address.split(";").filter((part) => part.startsWith("unix:")).join(";");
    if (!local) throw DBusError.standard("BadAddress", `${JSON.stringify(address)} is not a Unix socket's address`);
    const error = new BigUint64Array(new ArrayBuffer(SIZEOF_DBUS_ERROR));
    const connection = await libdbus().dbus_connection_open_private(cString(local), error);
    if (connection) return new Transport(connection, receiver);
    const [name, message] = [error[0]!, error[1]!].map((text) => readString(Deno.UnsafePointer.create(text)));
    libdbus().dbus_error_free(error);
    throw new DBusError(name!, message!);
  }

  get open(): boolean {
    return this.connection !== null;
  }

  /** Gives the message's serial. */
  send(type: number, fields: Outgoing, wantsReply: boolean): number {
    if (!this.connection) throw DBusError.standard("Disconnected", "The connection is closed");
    const lib = libdbus();
    const message = encodeMessage(type, fields);
    if (!wantsReply) lib.dbus_message_set_no_reply(message, 1);
    const queued = lib.dbus_connection_send(this.connection, message, this.serial);
    lib.dbus_message_unref(message);
    // A failed write closes the descriptor, after which no event would come for it.
    if (!lib.dbus_connection_get_is_connected(this.connection)) this.lost();
    else this.watchForRoom();
    if (!queued || !this.connection) throw DBusError.standard("Disconnected", "The message could not be sent");
    return this.serial[0]!;
  }

  close(): void {
    const { connection } = this;
    if (!connection) return;
    this.connection = null;
    clearInterval(this.handshake);
    this.watch[Symbol.dispose]();
    libdbus().dbus_connection_close(connection);
    libdbus().dbus_connection_unref(connection);
    this.receiver.closed();
  }

  private lost(): void {
    this.watch[Symbol.dispose]();
    this.drain();
    this.close();
  }

  private watchForRoom(): void {
    const writing = this.handshake === undefined && libdbus().dbus_connection_has_messages_to_send(this.connection);
    this.watch.setInterest(writing ? "both" : "read");
  }

  private pump(): void {
    const lib = libdbus();
    const until = performance.now() + SLICE_MS;
    do {
      lib.dbus_connection_read_write(this.connection, 0);
      if (this.handshake !== undefined) this.answerHandshake();
      if (!lib.dbus_connection_get_is_connected(this.connection)) return this.lost();
      this.drain();
      if (!this.connection) return;
    } while (performance.now() < until && isReadable(this.fd, this.receiver.expectsMore() ? 1 : 0));
    this.watchForRoom();
  }

  private answerHandshake(): void {
    libdbus().dbus_connection_read_write(this.connection, 0);
    if (!libdbus().dbus_connection_get_is_authenticated(this.connection)) return;
    clearInterval(this.handshake);
    this.handshake = undefined;
  }

  private drain(): void {
    const lib = libdbus();
    while (this.connection) {
      const message = lib.dbus_connection_pop_message(this.connection);
      if (!message) return;
      try {
        if (!this.decodesReplies && lib.dbus_message_get_type(message) === DBUS_MESSAGE_TYPE_METHOD_RETURN) {
          const signature = signatureOf(message);
          this.receiver.reply(
            lib.dbus_message_get_reply_serial(message),
            signature,
            () => decodeBody(message, signature),
          );
        } else {
          const decoded = decodeMessage(message);
          if (decoded) this.receiver.message(decoded);
        }
      } finally {
        lib.dbus_message_unref(message);
      }
    }
  }
}
