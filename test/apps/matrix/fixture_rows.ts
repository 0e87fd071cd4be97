/** The rows on the fixture app, which every toolkit but LibreOffice has. */
import type { Rows } from "./stage.ts";

const field = (stage, name) => stage.ref({ role: "textfield", name });
const target = async (stage, filters) => ({ ref_id: await stage.ref(filters), window_id: stage.windows.main });
const counts = (key) => (state, before) => state[key] === before[key] + 1;
let serial = 0;

async function nameHolds(stage, value) {
  const ref_id = await field(stage, "Name");
  await stage.given(({ name }) => name === value, ["set-value", { ref_id, value }]);
  return ref_id;
}

const onPad = (command, kinds, args = {}) => async (stage) => ({
  request: [command, { ...await target(stage, { name: "Pad" }), ...args }],
  worked({ pad }, before) {
    const seen = (events) => events.map(({ kind }) => kind).filter((kind) => kind !== "move");
    return String(seen(pad).slice(seen(before.pad).length)) === String(kinds);
  },
});

const typing = (name, key, text, args = {}) => async (stage, state) => {
  if (!(key in state)) return undefined;
  const ref_id = await field(stage, name);
  await stage.given((state) => state[key].trim() === "", ["clear", { ref_id }]);
  return { request: ["type", { ref_id, text, ...args }], worked: (state) => state[key] === text };
};

const flipping = (command, opposite, key, goal, filters) => async (stage) => {
  const args = await target(stage, filters);
  await stage.given((state) => state[key] !== goal, [opposite, args]);
  return { request: [command, args], worked: (state) => state[key] === goal };
};

const AGREE = { role: "checkbox", name: "Agree" };

export const FIXTURE_ROWS: Rows = {
  click: async (stage) => ({
    request: ["click", await target(stage, { role: "button", name: "Press" })],
    worked: counts("presses"),
  }),
  "click, on a drawn area": onPad("click", ["click"]),
  "double-click": onPad("double-click", ["click", "double-click"]),
  "triple-click": onPad("triple-click", ["click", "double-click", "triple-click"]),
  "right-click": onPad("right-click", ["right-click"]),
  async drag(stage) {
    const { ref_id: from, window_id } = await target(stage, { name: "Pad" });
    const { value: { x, y } } = await stage.ok(["get", { ref_id: from, window_id, property: "bounds" }]);
    return {
      request: ["drag", { from, window_id, to_xy: `${x + 170},${y + 20}`, duration: 100, drop_delay: 20 }],
      worked({ pad }, before) {
        const drags = (events) => events.filter(({ kind }) => kind === "drag");
        const drag = drags(pad)[drags(before.pad).length];
        return drag && Math.hypot(drag.from_x - 100, drag.from_y - 50, drag.x - 170, drag.y - 20) < 4;
      },
    };
  },
  async hover(stage, { hovered }) {
    const name = hovered === "dot" ? "Tiny" : "Dot";
    return {
      request: ["hover", await target(stage, { name })],
      worked: (state) => state.hovered === name.toLowerCase(),
    };
  },
  async scroll(stage, { offset }) {
    const direction = offset > 0 ? "up" : "down";
    return {
      request: ["scroll", { ...await target(stage, { name: "Lines" }), direction }],
      worked: (state) => direction === "up" ? state.offset < offset : state.offset > offset,
    };
  },
  async "scroll-to"(stage, { offset }) {
    const name = offset > 700 ? "Line 1" : "Far";
    return {
      request: ["scroll-to", await target(stage, { name })],
      worked: (state) => name === "Far" ? state.offset > 1200 : state.offset < 30,
    };
  },
  type: typing("Name", "name", "Spaß é你好😀"),
  "type, several lines": typing("Notes", "notes", "one\ntwo"),
  "type, as keystrokes": typing("Name", "name", "Aß/é", { interval_ms: 1 }),
  "type, in a contenteditable box": typing("Editor", "editor", "Dear Zoë,\nhello"),
  async "set-value"(stage) {
    const value = `Zoë ${++serial}`;
    return {
      request: ["set-value", { ref_id: await field(stage, "Name"), value }],
      worked: ({ name }) => name === value,
    };
  },
  async "set-value, a slider"(stage, { volume }) {
    const value = (volume + 7) % 100;
    return {
      request: ["set-value", { ...await target(stage, { role: "slider", name: "Volume" }), value: String(value) }],
      worked: (state) => state.volume === value,
    };
  },
  async "select-text"(stage, { name_selection }) {
    const text = name_selection === "two" ? "three" : "two";
    return {
      request: ["select-text", { ref_id: await nameHolds(stage, "😀 one two three"), text }],
      worked: (state) => state.name_selection === text,
    };
  },
  clear: async (stage) => ({
    request: ["clear", { ref_id: await nameHolds(stage, "😀 one two three") }],
    worked: ({ name }) => name === "",
  }),
  "press, a key": async (stage) => ({
    request: ["press", { ref_id: await nameHolds(stage, ""), combo: "shift+k" }],
    worked: ({ name }) => name === "K",
  }),
  "press, a shortcut": (stage) => ({
    request: ["press", { combo: "ctrl+m", window_id: stage.windows.main }],
    worked: counts("marks"),
  }),
  async focus(stage, state) {
    const name = state.field === "notes" ? "Name" : "Notes";
    return {
      request: ["focus", { ref_id: await field(stage, name) }],
      worked: (state) => state.field === name.toLowerCase(),
    };
  },
  select(stage, { fruit }) {
    const value = fruit === "Cherry" ? "Apple" : "Cherry";
    return {
      request: ["select", { ref_id: "combobox:Fruit", window_id: stage.windows.main, value }],
      worked: (state) => state.fruit === value,
    };
  },
  toggle: async (stage, { agree }) => ({
    request: ["toggle", await target(stage, AGREE)],
    worked: (state) => state.agree !== agree,
  }),
  check: flipping("check", "uncheck", "agree", true, AGREE),
  uncheck: flipping("uncheck", "check", "agree", false, AGREE),
  expand: flipping("expand", "collapse", "expanded", true, { name: "More" }),
  collapse: flipping("collapse", "expand", "expanded", false, { name: "More" }),
  menu: (stage) => ({
    request: ["menu", { path: "File > Mark", window_id: stage.windows.main }],
    worked: counts("marks"),
  }),
};
