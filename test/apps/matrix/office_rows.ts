/** The rows on a new Calc sheet and a new Writer letter. test/fixtures/office.py reports their state. */
import type { Rows } from "./stage.ts";

const SENTENCES = "One two three. Four five.";
const cell = (stage, name) => stage.ref({ role: "cell", name }, "sheet");
const paragraph = (stage) => stage.ref({ role: "textfield" }, "letter");
const bold = (stage) => stage.ref({ role: "button", name: "Bold" }, "letter");
const otherCell = ({ selected_cells }) => selected_cells === "D5" ? "E8" : "D5";
let serial = 0;

async function letterHolds(stage, value) {
  const ref_id = await paragraph(stage);
  await stage.given(({ text }) => text === value, ["set-value", { ref_id, value }]);
  await stage.given(({ selected_text }) => selected_text === "", ["select-text", { ref_id, start: 0, end: 0 }]);
  return ref_id;
}

const typing = (text, args = {}) => async (stage) => ({
  request: ["type", { ref_id: await letterHolds(stage, ""), text, ...args }],
  worked: (state) => state.text === text,
});

const bolding = (command, opposite, goal) => async (stage) => {
  const ref_id = await bold(stage);
  await stage.given((state) => state.bold !== goal, [opposite, { ref_id }]);
  return { request: [command, { ref_id }], worked: (state) => state.bold === goal };
};

const flips = (key) => (state, before) => state[key] !== before[key];

/** The line is long enough to reach the middle of its paragraph, where the pointer is aimed. */
const selecting = (command, selected) => async (stage) => ({
  request: [command, { ref_id: await letterHolds(stage, `A ${"m".repeat(40)} z.`) }],
  worked: ({ selected_text }) => selected.test(selected_text),
});

async function atTop(stage) {
  const sheet = { ref_id: "table:Sheet*", window_id: stage.windows.sheet };
  await stage.given(({ first_row }) => first_row === 0, ["scroll", { ...sheet, direction: "up", amount: 20 }]);
  return sheet;
}

export const OFFICE_ROWS: Rows = {
  click: async (stage) => ({ request: ["click", { ref_id: await bold(stage) }], worked: flips("bold") }),
  async "click, on a drawn area"(stage, state) {
    await atTop(stage);
    const name = otherCell(state);
    return {
      request: ["click", { ref_id: await cell(stage, name) }],
      worked: ({ selected_cells }) => selected_cells === name,
    };
  },
  "double-click": selecting("double-click", /^m+$/),
  "triple-click": selecting("triple-click", /^A m+ z\.$/),
  "right-click": async (stage) => ({
    request: ["right-click", { ref_id: await cell(stage, "C3") }],
    worked: (state, before) => state.context_menus === before.context_menus + 1,
  }),
  drag: async (stage) => ({
    request: ["drag", { from: await cell(stage, "F2"), to: await cell(stage, "G4"), duration: 100, drop_delay: 20 }],
    worked: ({ selected_cells }) => selected_cells === "F2:G4",
  }),
  hover: async (stage) => ({
    request: ["hover", { ref_id: await cell(stage, "A8") }],
    worked: (state, before) => state.hovers > before.hovers,
  }),
  async "set-value, a cell"(stage) {
    const value = `=${++serial}*2`;
    return {
      request: ["set-value", { ref_id: await cell(stage, "B2"), value }],
      worked: ({ cells }) => cells[1] === value && cells[0] === "" && cells[3] === "",
    };
  },
  async "type, in a cell"(stage) {
    const ref_id = await cell(stage, "B3");
    await stage.given(({ cells }) => cells[2] === "", ["clear", { ref_id }]);
    return {
      request: ["type", { ref_id, text: "Zoë 你好" }],
      worked: ({ cells }) => cells[2] === "Zoë 你好" && cells[0] === "" && cells[3] === "",
    };
  },
  scroll: async (stage) => ({
    request: ["scroll", await atTop(stage)],
    worked: ({ first_row }) => first_row > 0 && first_row < 30,
  }),
  type: typing("Spaß é你好😀"),
  "type, as keystrokes": typing("Aß/é", { interval_ms: 1 }),
  "set-value": async (stage) => ({
    request: ["set-value", { ref_id: await paragraph(stage), value: SENTENCES }],
    worked: ({ text }) => text === SENTENCES,
  }),
  "select-text": async (stage) => ({
    request: ["select-text", { ref_id: await letterHolds(stage, SENTENCES), text: "three" }],
    worked: ({ selected_text }) => selected_text === "three",
  }),
  clear: async (stage) => ({
    request: ["clear", { ref_id: await letterHolds(stage, SENTENCES) }],
    worked: ({ text }) => text === "",
  }),
  "press, a key": async (stage) => ({
    request: ["press", { ref_id: await letterHolds(stage, ""), combo: "shift+k" }],
    worked: ({ text }) => text === "K",
  }),
  "press, a shortcut": (stage) => ({
    request: ["press", { combo: "ctrl+i", window_id: stage.windows.letter }],
    worked: flips("italic"),
  }),
  async focus(stage, state) {
    await atTop(stage);
    const name = otherCell(state);
    return {
      request: ["focus", { ref_id: await cell(stage, name) }],
      worked: ({ selected_cells }) => selected_cells === name,
    };
  },
  toggle: async (stage) => ({ request: ["toggle", { ref_id: await bold(stage) }], worked: flips("bold") }),
  check: bolding("check", "uncheck", true),
  uncheck: bolding("uncheck", "check", false),
  menu: (stage) => ({
    request: ["menu", { path: "Format > Text > Italic", window_id: stage.windows.letter }],
    worked: flips("italic"),
  }),
  select(stage) {
    const tabs = { ref_id: "tablist:*", window_id: stage.windows.sheet };
    // The cells of a sheet that has been left are new elements when it is shown again.
    const afterwards = async () => {
      await stage.given(({ sheet }) => sheet === "Sheet1", ["select", { ...tabs, value: "Sheet1" }]);
      stage.forgetRefs();
    };
    return { request: ["select", { ...tabs, value: "Other" }], worked: ({ sheet }) => sheet === "Other", afterwards };
  },
};
