/**
 * Messages in opcode order, each with libwayland's signature. `>` names the interface of the object that a message
 * creates. An interface is bound at no more than `version`, so its events are complete up to that version; requests
 * stop at the last one that is used.
 */
export interface InterfaceSpec {
  version: number;
  requests?: Record<string, string>;
  events?: Record<string, string>;
}

/** wlroots' data control protocol became a standard one under another prefix, with the same messages. */
function dataControl(prefix: string): Record<string, InterfaceSpec> {
  const name = (part: string): string => `${prefix}_data_control_${part}_v1`;
  return {
    [name("manager")]: {
      version: 1,
      requests: { create_data_source: `n>${name("source")}`, get_data_device: `no>${name("device")}` },
    },
    [name("device")]: {
      version: 1,
      requests: { set_selection: "?o", destroy: "" },
      events: { data_offer: `n>${name("offer")}`, selection: "?o", finished: "", primary_selection: "?o" },
    },
    [name("source")]: { version: 1, requests: { offer: "s", destroy: "" }, events: { send: "sh", cancelled: "" } },
    [name("offer")]: { version: 1, requests: { receive: "sh", destroy: "" }, events: { offer: "s" } },
  };
}

export const INTERFACES: Record<string, InterfaceSpec> = {
  wl_display: { version: 1, requests: { sync: "n>wl_callback", get_registry: "n>wl_registry" } },
  wl_registry: { version: 1, requests: { bind: "usun" }, events: { global: "usu", global_remove: "u" } },
  wl_callback: { version: 1, events: { done: "u" } },
  wl_shm: { version: 1, requests: { create_pool: "nhi>wl_shm_pool" }, events: { format: "u" } },
  wl_shm_pool: { version: 1, requests: { create_buffer: "niiiiu>wl_buffer", destroy: "" } },
  wl_buffer: { version: 1, requests: { destroy: "" }, events: { release: "" } },
  wl_output: { version: 2, events: { geometry: "iiiiissi", mode: "uiii", done: "", scale: "i" } },
  wl_seat: {
    version: 3,
    requests: { get_pointer: "n", get_keyboard: "n>wl_keyboard" },
    events: { capabilities: "u", name: "s" },
  },
  wl_keyboard: {
    version: 3,
    requests: { release: "" },
    events: { keymap: "uhu", enter: "uoa", leave: "uo", key: "uuuu", modifiers: "uuuuu" },
  },
  zxdg_output_manager_v1: { version: 2, requests: { destroy: "", get_xdg_output: "no>zxdg_output_v1" } },
  zxdg_output_v1: {
    version: 2,
    requests: { destroy: "" },
    events: { logical_position: "ii", logical_size: "ii", done: "", name: "s", description: "s" },
  },
  zwlr_virtual_pointer_manager_v1: { version: 1, requests: { create_virtual_pointer: "?on>zwlr_virtual_pointer_v1" } },
  zwlr_virtual_pointer_v1: {
    version: 1,
    requests: {
      motion: "uff",
      motion_absolute: "uuuuu",
      button: "uuu",
      axis: "uuf",
      frame: "",
      axis_source: "u",
      axis_stop: "uu",
      axis_discrete: "uufi",
    },
  },
  zwp_virtual_keyboard_manager_v1: { version: 1, requests: { create_virtual_keyboard: "on>zwp_virtual_keyboard_v1" } },
  zwp_virtual_keyboard_v1: { version: 1, requests: { keymap: "uhu", key: "uuu", modifiers: "uuuu" } },
  org_kde_kwin_fake_input: {
    version: 4,
    requests: {
      authenticate: "ss",
      pointer_motion: "ff",
      button: "uu",
      axis: "uf",
      touch_down: "uff",
      touch_motion: "uff",
      touch_up: "u",
      touch_cancel: "",
      touch_frame: "",
      pointer_motion_absolute: "ff",
      keyboard_key: "uu",
    },
  },
  org_kde_kwin_keystate: { version: 1, requests: { fetchStates: "" }, events: { stateChanged: "uu" } },
  zwlr_screencopy_manager_v1: { version: 1, requests: { capture_output: "nio>zwlr_screencopy_frame_v1" } },
  zwlr_screencopy_frame_v1: {
    version: 1,
    requests: { copy: "o", destroy: "" },
    events: { buffer: "uuuu", flags: "u", ready: "uuu", failed: "" },
  },
  zwlr_foreign_toplevel_manager_v1: {
    version: 3,
    events: { toplevel: "n>zwlr_foreign_toplevel_handle_v1", finished: "" },
  },
  zwlr_foreign_toplevel_handle_v1: {
    version: 3,
    requests: {
      set_maximized: "",
      unset_maximized: "",
      set_minimized: "",
      unset_minimized: "",
      activate: "o",
      close: "",
      set_rectangle: "oiiii",
      destroy: "",
    },
    events: {
      title: "s",
      app_id: "s",
      output_enter: "o",
      output_leave: "o",
      state: "a",
      done: "",
      closed: "",
      parent: "?o",
    },
  },
  ...dataControl("zwlr"),
  ...dataControl("ext"),
};

export const WL_SEAT_CAPABILITY_POINTER = 1;
export const WL_SEAT_CAPABILITY_KEYBOARD = 2;
export const WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1 = 1;
export const WL_OUTPUT_MODE_CURRENT = 1;
export const WL_OUTPUT_TRANSFORM_90 = 1;
export const WL_OUTPUT_TRANSFORM_180 = 2;
export const WL_OUTPUT_TRANSFORM_FLIPPED = 4;
export const WL_POINTER_AXIS = { vertical: 0, horizontal: 1 } as const;
export const WL_POINTER_AXIS_SOURCE_WHEEL = 0;
export const ORG_KDE_KWIN_KEYSTATE = { capslock: 0, locked: 2 } as const;
export const ZWLR_SCREENCOPY_FRAME_V1_FLAGS_Y_INVERT = 1;
export const ZWLR_FOREIGN_TOPLEVEL_STATE = { maximized: 0, minimized: 1, activated: 2 } as const;

/** The order of the bytes in memory, for ARGB8888, XRGB8888, ABGR8888 and XBGR8888. */
export const WL_SHM_FORMAT_ORDER: Record<number, "rgba" | "bgra"> = {
  0: "bgra",
  1: "bgra",
  0x34324241: "rgba",
  0x34324258: "rgba",
};

/** From linux/input-event-codes.h. */
export const BTN = { left: 0x110, right: 0x111, middle: 0x112 } as const;

/** An XKB keycode is the kernel's code plus this. */
export const EVDEV_OFFSET = 8;

/** What libinput reports for one notch of a wheel. */
export const WHEEL_NOTCH_DEGREES = 15;
