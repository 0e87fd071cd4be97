// libdbus aborts the process on a malformed name, path or string, so everything is checked before it is handed over.
import { type DesktopError, invalidArgs } from "../../../errors.ts";
import { cString } from "../../bindings/library.ts";
import { type Body, Variant } from "../types.ts";
import {
  DBUS_MAXIMUM_ARRAY_LENGTH,
  DBUS_MAXIMUM_NAME_LENGTH,
  DBUS_MAXIMUM_TYPE_RECURSION_DEPTH,
  DBUS_MESSAGE_TYPE_METHOD_CALL,
  libdbus,
} from "./libdbus.ts";
import { scratch } from "./scratch.ts";
import { parseSignature, type Type } from "./signature.ts";

export interface Outgoing extends Body {
  destination?: string;
  path?: string;
  interface?: string;
  member?: string;
  errorName?: string;
  replySerial?: number;
  autoStart?: boolean;
}

const OBJECT_PATH = /^(\/|(\/\w+)+)$/;
const DOTTED_NAME = /^[A-Za-z_]\w*(\.[A-Za-z_]\w*)+$/;
const BUS_NAME = /^(:[\w-]+(\.[\w-]+)+|[A-Za-z_-][\w-]*(\.[A-Za-z_-][\w-]*)+)$/;
const MEMBER_NAME = /^[A-Za-z_]\w*$/;

const INTEGER_RANGES: Record<string, readonly [number, number]> = {
  y: [0, 2 ** 8],
  n: [-(2 ** 15), 2 ** 15],
  q: [0, 2 ** 16],
  i: [-(2 ** 31), 2 ** 31],
  u: [0, 2 ** 32],
  h: [0, 2 ** 31],
  x: [-(2 ** 63), 2 ** 63],
  t: [0, 2 ** 64],
};

const MAX_REMEMBERED_NAMES = 1024;

function malformed(text: string): DesktopError {
  return invalidArgs(`${JSON.stringify(text)} is not a valid D-Bus name or path`);
}

/** Checks and encodes one kind of name. The same few recur in thousands of calls. */
function nameEncoder(pattern: RegExp): (name: string | undefined) => Uint8Array<ArrayBuffer> | null {
  const known = new Map<string, Uint8Array<ArrayBuffer>>();
  return (name) => {
    if (name === undefined) return null;
    let bytes = known.get(name);
    if (bytes) return bytes;
    if (name.length > DBUS_MAXIMUM_NAME_LENGTH || !pattern.test(name)) throw malformed(name);
    if (known.size >= MAX_REMEMBERED_NAMES) known.clear();
    known.set(name, bytes = cString(name));
    return bytes;
  };
}

const [busName, dottedName, memberName] = [nameEncoder(BUS_NAME), nameEncoder(DOTTED_NAME), nameEncoder(MEMBER_NAME)];

function objectPath(path: string | undefined): Uint8Array<ArrayBuffer> | null {
  if (path === undefined) return null;
  if (!OBJECT_PATH.test(path)) throw malformed(path);
  return scratch().text(path);
}

function newMessage(type: number, fields: Outgoing): Deno.PointerValue {
  const lib = libdbus();
  const [destination, path] = [busName(fields.destination), objectPath(fields.path)];
  const [owner, member, errorName] = [
    dottedName(fields.interface),
    memberName(fields.member),
    dottedName(fields.errorName),
  ];
  // Making the header in one go is several times faster than setting its fields.
  if (type === DBUS_MESSAGE_TYPE_METHOD_CALL && path && member) {
    return lib.dbus_message_new_method_call(destination, path, owner, member);
  }
  const message = lib.dbus_message_new(type);
  if (destination) lib.dbus_message_set_destination(message, destination);
  if (path) lib.dbus_message_set_path(message, path);
  if (owner) lib.dbus_message_set_interface(message, owner);
  if (member) lib.dbus_message_set_member(message, member);
  if (errorName) lib.dbus_message_set_error_name(message, errorName);
  if (fields.replySerial) lib.dbus_message_set_reply_serial(message, fields.replySerial);
  return message;
}

/** The caller owns the message. */
export function encodeMessage(type: number, fields: Outgoing): Deno.PointerValue {
  const lib = libdbus();
  const message = newMessage(type, fields);
  try {
    if (fields.autoStart === false) lib.dbus_message_set_auto_start(message, 0);
    lib.dbus_message_iter_init_append(message, scratch().iterator(0));
    writeSequence(parseSignature(fields.signature ?? ""), fields.args ?? [], 0);
    return message;
  } catch (error) {
    lib.dbus_message_unref(message);
    throw error;
  }
}

/** The value is left out of the message, since it may be a secret. */
function unfit(code: string): DesktopError {
  return invalidArgs(`A value does not fit the D-Bus type "${code}"`);
}

function writeSequence(types: readonly Type[], values: unknown, depth: number): void {
  if (!Array.isArray(values) || values.length !== types.length) throw unfit(types.map(({ code }) => code).join(""));
  types.forEach((type, index) => writeValue(type, values[index], depth));
}

function writeValue(type: Type, value: unknown, depth: number): void {
  if (type.code === "v") {
    if (!(value instanceof Variant)) throw unfit("v");
    const [content, extra] = parseSignature(value.signature);
    if (!content || extra) throw unfit("v");
    writeContainer("v", content, depth, () => writeValue(content, value.value, depth + 1));
  } else if (type.code === "a") {
    writeContainer("a", type.members[0], depth, () => writeElements(type.members[0]!, value, depth + 1));
  } else if (type.members.length > 0) {
    writeContainer(type.code, undefined, depth, () => writeSequence(type.members, value, depth + 1));
  } else {
    storeBasic(type.code, value);
    const { valuePointer } = scratch();
    if (!libdbus().dbus_message_iter_append_basic(scratch().iterator(depth), type.code.charCodeAt(0), valuePointer)) {
      throw unfit(type.code);
    }
  }
}

function writeContainer(code: string, content: Type | undefined, depth: number, write: () => void): void {
  if (depth >= DBUS_MAXIMUM_TYPE_RECURSION_DEPTH) throw unfit(code);
  const lib = libdbus();
  const [outer, inner] = [scratch().iterator(depth), scratch().iterator(depth + 1)];
  lib.dbus_message_iter_open_container(outer, code.charCodeAt(0), content?.text ?? null, inner);
  try {
    write();
  } catch (error) {
    lib.dbus_message_iter_abandon_container(outer, inner);
    throw error;
  }
  lib.dbus_message_iter_close_container(outer, inner);
}

function writeElements(element: Type, value: unknown, depth: number): void {
  if (typeof value !== "object" || value === null) throw unfit("a");
  if (element.code === "y" && value instanceof Uint8Array) {
    if (value.length > DBUS_MAXIMUM_ARRAY_LENGTH) throw unfit("ay");
    if (value.length === 0) return;
    scratch().pointValueAt(value as Uint8Array<ArrayBuffer>);
    const { valuePointer } = scratch();
    libdbus().dbus_message_iter_append_fixed_array(
      scratch().iterator(depth),
      "y".charCodeAt(0),
      valuePointer,
      value.length,
    );
    return;
  }
  const items = element.code !== "e" ? value : value instanceof Map ? [...value] : Object.entries(value);
  if (!Array.isArray(items)) throw unfit("a");
  for (const item of items) writeValue(element, item, depth);
}

function storeBasic(code: string, value: unknown): void {
  const memory = scratch();
  const range = INTEGER_RANGES[code];
  if (range) {
    if (typeof value !== "bigint" && !Number.isInteger(value)) throw unfit(code);
    const integer = value as number | bigint;
    if (integer < range[0] || integer >= range[1]) throw unfit(code);
    // Little-endian, so a narrower type reads its own value from the same bytes.
    memory.value.setBigInt64(0, BigInt(integer), true);
  } else if (code === "b" && typeof value === "boolean") {
    memory.value.setUint32(0, Number(value), true);
  } else if (code === "d" && typeof value === "number") {
    memory.value.setFloat64(0, value, true);
  } else if ("sog".includes(code) && typeof value === "string") {
    if (value.includes("\0")) throw invalidArgs("Text sent over D-Bus cannot contain a NUL character");
    if (code === "o" && !OBJECT_PATH.test(value)) throw unfit(code);
    if (code === "g") parseSignature(value);
    const bytes = memory.text(value);
    if (bytes.length > DBUS_MAXIMUM_ARRAY_LENGTH) throw unfit(code);
    memory.pointValueAt(bytes);
  } else {
    throw unfit(code);
  }
}
