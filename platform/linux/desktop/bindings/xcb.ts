/** As much of libxcb as it takes to see that a window manager has started. */

const XCB_ATOM_NONE = 0;

/** The offset of `atom` in xcb_intern_atom_reply_t, and of `type` in xcb_get_property_reply_t. */
const FIRST_REPLY_FIELD = 8;

/** Whether the root window of the display in this process's environment has the property. */
export function rootHasProperty(name: string): boolean {
  const xcb = Deno.dlopen("libxcb.so.1", {
    xcb_connect: { parameters: ["pointer", "pointer"], result: "pointer" },
    xcb_connection_has_error: { parameters: ["pointer"], result: "i32" },
    xcb_disconnect: { parameters: ["pointer"], result: "void" },
    xcb_get_setup: { parameters: ["pointer"], result: "pointer" },
    xcb_setup_roots_iterator: { parameters: ["pointer"], result: { struct: ["pointer", "i32", "i32"] } },
    xcb_intern_atom: { parameters: ["pointer", "u8", "u16", "buffer"], result: "u32" },
    xcb_get_property: { parameters: ["pointer", "u8", "u32", "u32", "u32", "u32", "u32"], result: "u32" },
    xcb_wait_for_reply: { parameters: ["pointer", "u32", "pointer"], result: "pointer" },
    free: { parameters: ["pointer"], result: "void" },
  });
  const x = xcb.symbols;
  const connection = x.xcb_connect(null, null);
  const firstField = (sequence: number): number => {
    const reply = x.xcb_wait_for_reply(connection, sequence, null);
    const value = reply ? new Deno.UnsafePointerView(reply).getUint32(FIRST_REPLY_FIELD) : XCB_ATOM_NONE;
    x.free(reply);
    return value;
  };
  try {
    if (x.xcb_connection_has_error(connection)) return false;
    const screens = x.xcb_setup_roots_iterator(x.xcb_get_setup(connection));
    const screen = Deno.UnsafePointer.create(new DataView(screens.buffer).getBigUint64(0, true));
    const root = new Deno.UnsafePointerView(screen!).getUint32();
    const atom = firstField(x.xcb_intern_atom(connection, 0, name.length, new TextEncoder().encode(name)));
    return firstField(x.xcb_get_property(connection, 0, root, atom, XCB_ATOM_NONE, 0, 0)) !== XCB_ATOM_NONE;
  } finally {
    x.xcb_disconnect(connection);
    xcb.close();
  }
}
