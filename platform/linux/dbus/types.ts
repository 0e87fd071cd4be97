/**
 * D-Bus values in JavaScript: `y n q i u d` are numbers, `x t` bigints, `b` booleans, `s o g` strings, `ay` a
 * Uint8Array, other arrays and structs arrays, dicts Maps (a plain object may be sent too) and `v` a Variant. `h` is a
 * descriptor number: one that is sent stays the sender's, and one that is received is the receiver's to close.
 */
export class Variant<T = unknown> {
  constructor(readonly signature: string, readonly value: T) {}
}

/** An `a{sv}` as it is received. */
export type Properties = Map<string, Variant>;

export interface Body {
  signature?: string;
  args?: readonly unknown[];
}

export interface MethodCall extends Body {
  /** Left out on a peer-to-peer connection. */
  destination?: string;
  path: string;
  interface: string;
  member: string;
  /** The reply's signature. Any other is an InvalidSignature error, which makes the type argument of `call` sound. */
  returns?: string;
  /** False keeps the bus from starting a service that is not running. */
  autoStart?: boolean;
}

/** Header fields that a message lacks are `""` or 0. */
export interface Message<Args = unknown[]> {
  type: "call" | "return" | "error" | "signal";
  serial: number;
  replySerial: number;
  sender: string;
  destination: string;
  path: string;
  interface: string;
  member: string;
  errorName: string;
  signature: string;
  args: Args;
}

export interface MatchRule {
  sender?: string;
  path?: string;
  interface?: string;
  member?: string;
  arg0?: string;
}

export interface ExportedMethod {
  /** The reply's signature. */
  returns?: string;
  /** Gives the reply's values. A DBusError that it throws is sent under its name. */
  handle(call: Message): readonly unknown[] | void | Promise<readonly unknown[] | void>;
}

/** An error reply, or a failure of the connection. Running out of time is the Deadline's TIMEOUT instead. */
export class DBusError extends Error {
  override readonly name = "DBusError";

  constructor(readonly errorName: string, message: string) {
    super(message);
  }

  /** One of the specification's own errors, by the last part of its name. */
  static standard(name: string, message: string): DBusError {
    return new DBusError(`org.freedesktop.DBus.Error.${name}`, message);
  }
}

/** Whether it is a DBusError, and with `names`, one whose name ends in one of them, such as `ServiceUnknown`. */
export function isDBusError(thrown: unknown, ...names: string[]): thrown is DBusError {
  return thrown instanceof DBusError &&
    (names.length === 0 || names.some((name) => thrown.errorName.endsWith(`.${name}`)));
}
