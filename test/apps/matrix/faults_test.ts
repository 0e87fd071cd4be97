/** Kinds of fault that people report in tools like this one, on each toolkit where they can happen. */
import assert from "node:assert/strict";
import { keymap } from "../../e2e/screen/witnesses.ts";
import { BROWSERS, startDesktop, TOOLKITS } from "../../support/mod.ts";
import { Stage } from "./stage.ts";

const BLOCK_MS = 4000;
const BORROW = { borrow_focus: true };

for (const toolkit of TOOLKITS) {
  Deno.test(`known faults: ${toolkit}`, async (t) => {
    await using desktop = await startDesktop({ attended: true });
    const app = await desktop.fixture(toolkit, { blockMs: BLOCK_MS });
    const window_id = app.windowId;
    const stage = new Stage(desktop, app, { main: window_id });
    const person = await desktop.person();
    const [ref_id, notes] = [await app.ref("textfield", "Name"), await app.ref("textfield", "Notes")];
    const isBrowser = BROWSERS.includes(toolkit);

    await t.step("the first bounds that the app is asked for are there", async () => {
      assert.ok((await stage.ok(["get", { ref_id, property: "bounds" }])).value?.width > 0);
    });

    await t.step("text goes in at the caret, whatever the toolkit counts its length in", async () => {
      for (const [field, key] of [[ref_id, "name"], [notes, "notes"]]) {
        // From GTK 4.14 on, only keys move a text view's caret.
        const flags = toolkit === "gtk4" && key === "notes" ? BORROW : {};
        await stage.ok(["set-value", { ref_id: field, value: "😀ab" }]);
        await stage.ok(["select-text", { ref_id: field, start: 2, end: 2 }], flags);
        await stage.ok(["type", { ref_id: field, text: "é你好😀" }]);
        await app.becomes({ [key]: "😀aé你好😀b", [`${key}_caret`]: 6 }, 20_000);
        await stage.ok(["select-text", { ref_id: field, text: "b" }], flags);
        await stage.ok(["type", { ref_id: field, text: "c" }]);
        await stage.ok(["type", { ref_id: field, text: "d" }]);
        await app.becomes({ [key]: "😀aé你好😀cd" }, 20_000);
      }
      if (isBrowser) await app.until(({ inputs }) => inputs.name > 0 && inputs.notes > 0);
    });

    await t.step("keystrokes are exact under us, de and fr, and the keymap is as before", async () => {
      const text = 'Spaß ÀÉ ø /@"Č';
      for (const layout of ["de", "fr", "us"]) {
        await desktop.output("setxkbmap", layout);
        await person.type(".");
        const before = await desktop.output("xmodmap", "-pke");
        const field = { ref_id: "textfield:Name", window_id };
        await stage.ok(["clear", field]);
        await stage.ok(["type", { ref_id, text, interval_ms: 1 }], BORROW);
        await app.becomes({ name: text });
        assert.equal(await desktop.output("xmodmap", "-pke"), before);
      }
    });

    if (isBrowser) {
      await t.step("text for a page's field does not go to the address bar that has the keyboard", async () => {
        await stage.ok(["set-value", { ref_id, value: "a long text that reaches past the middle" }]);
        await stage.ok(["press", { combo: "ctrl+l", window_id }]);
        await stage.ok(["type", { ref_id, text: "!" }]);
        await app.becomes({ name: "a long text that reaches past the middle!" });
      });
    }

    if (toolkit === "qt5") {
      await t.step("it lives through fifty snapshots and fillings", async () => {
        for (let round = 1; round <= 50; round++) {
          await stage.ok(["snapshot", { window_id }]);
          await stage.ok(["set-value", { ref_id, value: `round ${round}`, no_changes: true }]);
        }
        await app.becomes({ name: "round 50" });
        assert.ok(app.program.running);
      });
    }

    if (toolkit === "gtk4") {
      await t.step("a text view's phrase is selected, or refused beforehand with the flag that works", async () => {
        await stage.ok(["set-value", { ref_id: notes, value: "one\n\n\ne\u0301 two\nthree 😀\n\nfour\nfive six" }]);
        for (const text of ["two", "ne\n\n\ne\u0301 t", "😀\n\nfo", "four", "five", "six"]) {
          const { error } = await stage.send(["select-text", { ref_id: notes, text }]);
          if (error) {
            assert.deepEqual([error.code, error.disposition.delivery], ["POLICY_DENIED", "not_delivered"]);
            assert.match(error.suggestion, /--borrow-focus/);
            await stage.ok(["select-text", { ref_id: notes, text }], BORROW);
          }
          await app.becomes({ notes_selection: text });
        }
      });

      await t.step("keystrokes replace a text view's selection, though a click must give it the keyboard", async () => {
        await stage.ok(["select-text", { ref_id: notes, text: "two" }], BORROW);
        await stage.ok(["focus", { ref_id }], BORROW);
        await stage.ok(["type", { ref_id: notes, text: "2", interval_ms: 1 }], BORROW);
        await app.becomes({ notes: "one\n\n\ne\u0301 2\nthree 😀\n\nfour\nfive six" });
      });

      await t.step("a menu that must be opened is listed or missed, and closed again", async () => {
        const work = async () => {
          assert.match((await stage.ok(["menu", { path: "File", window_id }], BORROW)).text, /^"Mark"/);
          const { error } = await stage.send(["menu", { path: "File > Erase", window_id }], BORROW);
          assert.deepEqual([error.details.available, error.disposition.retry], [["Mark"], "safe"]);
        };
        await person.undisturbed(work, { borrowed: true });
        app.has({ marks: 0 });
      });

      await t.step("a window has a picture while its own menu covers it", async () => {
        await stage.ok(["click", { ref_id: "menuitem:File", window_id }], { headed: true });
        await stage.ok(["wait", { text: "Mark", window_id, timeout_ms: undefined }]);
        assert.match((await stage.ok(["look", { window_id }])).text, /menuitem "Mark"/);
        await stage.ok(["press", { combo: "escape", window_id }], { headed: true });
        await person.takeFocus();
      });
    }

    await t.step("a click that opens a modal dialog returns, and the dialog can be filled", async () => {
      await person.undisturbed(async () => {
        await stage.ok(["click", { ref_id: "button:Open dialog", window_id }]);
        await stage.ok(["set-value", { ref_id: "textfield:Answer", value: "42", window_id }]);
        await stage.ok(["click", { ref_id: "button:OK", window_id }]);
        await app.becomes({ answer: "42", dialog_open: false });
      }, { borrowed: true });
    });

    await t.step("a toggle whose handler outlasts the call fires once, and is not called safe to retry", async () => {
      const slow = await stage.ref({ role: toolkit === "gtk4" ? "button" : "checkbox", name: "Slow" });
      const { data, error } = await stage.send(["toggle", { ref_id: slow, timeout_ms: BLOCK_MS / 2 }]);
      assert.notEqual((data ?? error).disposition.retry, "safe", JSON.stringify(error));
      await stage.ok(["click", { ref_id: "button:Press", window_id }]);
      await app.becomes({ presses: 1, slow: 1 });
    });

    // Last, because openbox takes seconds to get over this many changes of the keymap.
    if (isBrowser) {
      await t.step(
        "more new characters than the spare keys hold arrive exactly, and leave the keymap as it was",
        async () => {
          const text = "Съешь же ещё этих мягких булок, да выпей чаю. ΞΕΣΚΕΠΆΖΩ την ψυχοφθόρα: 你好!";
          const before = await keymap(desktop);
          const field = { ref_id: "textfield:Name", window_id };
          await stage.ok(["clear", field]);
          await stage.ok(["type", { ...field, text, timeout_ms: 60_000 }]);
          await app.becomes({ name: text });
          assert.equal(await keymap(desktop), before);
        },
      );
    }
  });
}
