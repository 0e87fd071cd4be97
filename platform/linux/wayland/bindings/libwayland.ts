import { lazyLibrary } from "../../bindings/library.ts";
import { addressOf, Arena, copyOf, viewOf } from "../../bindings/memory.ts";
import { INTERFACES } from "./protocols.ts";

export const libwayland = lazyLibrary("libwayland-client.so.0", "libwayland-client0", {
  wl_display_connect: { parameters: ["buffer"], result: "pointer" },
  wl_display_disconnect: { parameters: ["pointer"], result: "void" },
  wl_display_get_fd: { parameters: ["pointer"], result: "i32" },
  wl_display_get_error: { parameters: ["pointer"], result: "i32" },
  wl_display_flush: { parameters: ["pointer"], result: "i32" },
  wl_display_prepare_read: { parameters: ["pointer"], result: "i32" },
  wl_display_read_events: { parameters: ["pointer"], result: "i32" },
  wl_display_dispatch_pending: { parameters: ["pointer"], result: "i32" },
  wl_proxy_marshal_array_flags: {
    parameters: ["pointer", "u32", "pointer", "u32", "u32", "pointer"],
    result: "pointer",
  },
  wl_proxy_add_dispatcher: { parameters: ["pointer", "pointer", "pointer", "pointer"], result: "i32" },
  wl_proxy_get_version: { parameters: ["pointer"], result: "u32" },
  wl_proxy_destroy: { parameters: ["pointer"], result: "void" },
});

export const wl_dispatcher_func_t = {
  parameters: ["pointer", "pointer", "u32", "pointer", "pointer"],
  result: "i32",
} as const;

export interface MessageType {
  name: string;
  opcode: number;
  signature: string;
  /** One letter for each argument. */
  kinds: string[];
  /** The interface of the object that it creates. */
  creates?: string;
}

export interface WlInterface {
  pointer: Deno.PointerValue;
  requests: Map<string, MessageType>;
  events: MessageType[];
}

const tables = new Arena();
const built = new Map<string, WlInterface>();

function messageTypes(messages: Record<string, string> = {}): MessageType[] {
  return Object.entries(messages).map(([name, text], opcode) => {
    const [signature = "", creates] = text.split(">");
    return { name, opcode, signature, kinds: [...signature.replaceAll("?", "")], creates };
  });
}

/** An array of `struct wl_message`. */
function wlMessages(messages: readonly MessageType[]): bigint {
  return tables.words(messages.flatMap(({ name, signature, kinds, creates }) => [
    tables.string(name),
    tables.string(signature),
    tables.words(kinds.map((kind) => kind === "n" && creates ? addressOf(wlInterface(creates).pointer) : 0n)),
  ]));
}

/** What wayland-scanner would generate: a `struct wl_interface`. */
export function wlInterface(name: string): WlInterface {
  if (!built.has(name)) {
    const spec = INTERFACES[name]!;
    const [requests, events] = [messageTypes(spec.requests), messageTypes(spec.events)];
    const address = tables.words([
      tables.string(name),
      BigInt(spec.version) | BigInt(requests.length) << 32n,
      wlMessages(requests),
      BigInt(events.length),
      wlMessages(events),
    ]);
    const byName = new Map(requests.map((request) => [request.name, request]));
    built.set(name, { pointer: Deno.UnsafePointer.create(address), requests: byName, events });
  }
  return built.get(name)!;
}

export type Argument = number | string | { readonly pointer: Deno.PointerValue } | null;

/** An array of `union wl_argument`, alive as long as `arena`. `values` has nothing for a new object. */
export function encodeArguments({ kinds }: MessageType, values: readonly Argument[], arena: Arena): Deno.PointerValue {
  let next = 0;
  return Deno.UnsafePointer.create(arena.words(kinds.map((kind) => {
    const value = kind === "n" ? null : values[next++];
    if (typeof value === "string") return arena.string(value);
    if (typeof value === "number") return BigInt(Math.round(kind === "f" ? value * 256 : value) >>> 0);
    return value ? addressOf(value.pointer) : 0n;
  })));
}

export function decodeArguments(
  { kinds }: MessageType,
  args: Deno.PointerValue,
  object: (pointer: Deno.PointerValue, isNew: boolean) => unknown,
): unknown[] {
  return kinds.map((kind, index) => {
    if (kind === "u") return viewOf(args).getUint32(index * 8);
    if (kind === "i" || kind === "h") return viewOf(args).getInt32(index * 8);
    const pointer = viewOf(args).getPointer(index * 8);
    if (!pointer) return undefined;
    if (kind === "s") return viewOf(pointer).getCString();
    if (kind !== "a") return object(pointer, kind === "n");
    const wlArray = viewOf(pointer);
    return new Uint32Array(copyOf(wlArray.getPointer(16), Number(wlArray.getBigUint64(0))).buffer);
  });
}
