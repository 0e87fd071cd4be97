import { type Message, Variant } from "../types.ts";
import { libdbus, readString } from "./libdbus.ts";
import { scratch } from "./scratch.ts";
import { parseSignature, type Type } from "./signature.ts";

const MESSAGE_TYPES = [undefined, "call", "return", "error", "signal"] as const;

export function decodeMessage(message: Deno.PointerValue): Message | undefined {
  const lib = libdbus();
  const type = MESSAGE_TYPES[lib.dbus_message_get_type(message)];
  if (!type) return undefined;
  const signature = signatureOf(message);
  return {
    type,
    serial: lib.dbus_message_get_serial(message),
    replySerial: lib.dbus_message_get_reply_serial(message),
    sender: readString(lib.dbus_message_get_sender(message)),
    destination: readString(lib.dbus_message_get_destination(message)),
    path: readString(lib.dbus_message_get_path(message)),
    interface: readString(lib.dbus_message_get_interface(message)),
    member: readString(lib.dbus_message_get_member(message)),
    errorName: readString(lib.dbus_message_get_error_name(message)),
    signature,
    args: decodeBody(message, signature),
  };
}

export function signatureOf(message: Deno.PointerValue): string {
  return readString(libdbus().dbus_message_get_signature(message));
}

export function decodeBody(message: Deno.PointerValue, signature: string): unknown[] {
  if (signature === "") return [];
  libdbus().dbus_message_iter_init(message, scratch().iterator(0));
  return readSequence(parseSignature(signature), 0);
}

function readSequence(types: readonly Type[], depth: number): unknown[] {
  const iterator = scratch().iterator(depth);
  return types.map((type, index) => {
    if (index > 0) libdbus().dbus_message_iter_next(iterator);
    return readValue(type, iterator, depth);
  });
}

function readValue(type: Type, iterator: Deno.PointerValue, depth: number): unknown {
  const lib = libdbus();
  if (type.members.length === 0 && type.code !== "v") return readBasic(type.code, iterator);
  const inner = scratch().iterator(depth + 1);
  lib.dbus_message_iter_recurse(iterator, inner);
  if (type.code === "a") return readArray(type.members[0]!, inner, depth + 1);
  if (type.code !== "v") return readSequence(type.members, depth + 1);
  let signature = String.fromCharCode(lib.dbus_message_iter_get_arg_type(inner));
  if (signature === "a" || signature === "r") {
    const text = lib.dbus_message_iter_get_signature(inner);
    signature = readString(text);
    lib.dbus_free(text);
  }
  return new Variant(signature, readValue(parseSignature(signature)[0]!, inner, depth + 1));
}

function readArray(element: Type, iterator: Deno.PointerValue, depth: number): unknown {
  const lib = libdbus();
  const empty = lib.dbus_message_iter_get_arg_type(iterator) === 0;
  if (element.code === "y") {
    if (empty) return new Uint8Array();
    const length = new Int32Array(1);
    lib.dbus_message_iter_get_fixed_array(iterator, scratch().valuePointer, length);
    const bytes = new Uint8Array(length[0]!);
    Deno.UnsafePointerView.copyInto(scratch().pointerInValue()!, bytes);
    return bytes;
  }
  const items: unknown[] = [];
  if (!empty) {
    do items.push(readValue(element, iterator, depth)); while (lib.dbus_message_iter_next(iterator));
  }
  return element.code === "e" ? new Map(items as [unknown, unknown][]) : items;
}

function readBasic(code: string, iterator: Deno.PointerValue): unknown {
  const memory = scratch();
  libdbus().dbus_message_iter_get_basic(iterator, memory.valuePointer);
  const { value } = memory;
  switch (code) {
    case "u":
      return value.getUint32(0, true);
    case "i":
    case "h":
      return value.getInt32(0, true);
    case "b":
      return value.getUint32(0, true) !== 0;
    case "d":
      return value.getFloat64(0, true);
    case "y":
      return value.getUint8(0);
    case "n":
      return value.getInt16(0, true);
    case "q":
      return value.getUint16(0, true);
    case "x":
      return value.getBigInt64(0, true);
    case "t":
      return value.getBigUint64(0, true);
    default:
      return readString(memory.pointerInValue());
  }
}
