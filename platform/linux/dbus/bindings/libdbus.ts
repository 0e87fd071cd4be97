import { lazyLibrary } from "../../bindings/library.ts";

export const DBUS_MESSAGE_TYPE_METHOD_CALL = 1;
export const DBUS_MESSAGE_TYPE_METHOD_RETURN = 2;
export const DBUS_MESSAGE_TYPE_ERROR = 3;
export const DBUS_MESSAGE_TYPE_SIGNAL = 4;
export const DBUS_NAME_FLAG_DO_NOT_QUEUE = 4;
export const DBUS_REQUEST_NAME_REPLY_PRIMARY_OWNER = 1;
export const DBUS_REQUEST_NAME_REPLY_ALREADY_OWNER = 4;
export const DBUS_MAXIMUM_ARRAY_LENGTH = 2 ** 26;
export const DBUS_MAXIMUM_TYPE_RECURSION_DEPTH = 32;
export const DBUS_MAXIMUM_NAME_LENGTH = 255;

/** Room for the opaque `DBusMessageIter` and for `DBusError`, whose message is its second pointer. */
export const SIZEOF_DBUS_MESSAGE_ITER = 128;
export const SIZEOF_DBUS_ERROR = 32;

const predicate = { parameters: ["pointer"], result: "u32" } as const;
const getter = { parameters: ["pointer"], result: "pointer" } as const;
const setter = { parameters: ["pointer", "buffer"], result: "u32" } as const;
const command = { parameters: ["pointer"], result: "void" } as const;
const flag = { parameters: ["pointer", "u32"], result: "void" } as const;

export const libdbus = lazyLibrary("libdbus-1.so.3", "libdbus-1-3", {
  // connect() blocks when a frozen peer's backlog is full.
  dbus_connection_open_private: { parameters: ["buffer", "buffer"], result: "pointer", nonblocking: true },
  dbus_connection_set_exit_on_disconnect: flag,
  dbus_connection_get_socket: setter,
  dbus_connection_get_is_connected: predicate,
  dbus_connection_get_is_authenticated: predicate,
  dbus_connection_has_messages_to_send: predicate,
  dbus_connection_read_write: { parameters: ["pointer", "i32"], result: "u32" },
  dbus_connection_pop_message: getter,
  dbus_connection_send: { parameters: ["pointer", "pointer", "buffer"], result: "u32" },
  dbus_connection_close: command,
  dbus_connection_unref: command,
  dbus_error_free: { parameters: ["buffer"], result: "void" },
  dbus_signature_validate: { parameters: ["buffer", "pointer"], result: "u32" },
  dbus_message_new: { parameters: ["i32"], result: "pointer" },
  dbus_message_new_method_call: { parameters: ["buffer", "buffer", "buffer", "buffer"], result: "pointer" },
  dbus_message_unref: command,
  dbus_message_get_type: predicate,
  dbus_message_get_serial: predicate,
  dbus_message_get_reply_serial: predicate,
  dbus_message_get_sender: getter,
  dbus_message_get_destination: getter,
  dbus_message_get_path: getter,
  dbus_message_get_interface: getter,
  dbus_message_get_member: getter,
  dbus_message_get_error_name: getter,
  dbus_message_get_signature: getter,
  dbus_message_set_destination: setter,
  dbus_message_set_path: setter,
  dbus_message_set_interface: setter,
  dbus_message_set_member: setter,
  dbus_message_set_error_name: setter,
  dbus_message_set_reply_serial: flag,
  dbus_message_set_no_reply: flag,
  dbus_message_set_auto_start: flag,
  dbus_message_iter_init: { parameters: ["pointer", "pointer"], result: "u32" },
  dbus_message_iter_get_arg_type: { parameters: ["pointer"], result: "i32" },
  dbus_message_iter_get_basic: { parameters: ["pointer", "pointer"], result: "void" },
  dbus_message_iter_get_fixed_array: { parameters: ["pointer", "pointer", "buffer"], result: "void" },
  dbus_message_iter_get_signature: getter,
  dbus_message_iter_recurse: { parameters: ["pointer", "pointer"], result: "void" },
  dbus_message_iter_next: predicate,
  dbus_message_iter_init_append: { parameters: ["pointer", "pointer"], result: "void" },
  dbus_message_iter_append_basic: { parameters: ["pointer", "i32", "pointer"], result: "u32" },
  dbus_message_iter_append_fixed_array: { parameters: ["pointer", "i32", "pointer", "i32"], result: "u32" },
  dbus_message_iter_open_container: { parameters: ["pointer", "i32", "buffer", "pointer"], result: "u32" },
  dbus_message_iter_close_container: { parameters: ["pointer", "pointer"], result: "u32" },
  dbus_message_iter_abandon_container: { parameters: ["pointer", "pointer"], result: "void" },
  dbus_free: command,
});

export function readString(pointer: Deno.PointerValue): string {
  return pointer ? Deno.UnsafePointerView.getCString(pointer) : "";
}
