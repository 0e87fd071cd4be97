/** What the conformance suite leaves out, against real Win32 windows. */
import { decode, encode } from "fast-png";
import assert from "node:assert/strict";
import { join } from "node:path";
import { Deadline } from "../../../platform/deadline.ts";
import { centre, screenPoint, screenRect } from "../../../platform/geometry.ts";
import { flatten } from "../../../platform/node.ts";
import * as win from "../../../platform/windows/bindings/constants.ts";
import { user32 } from "../../../platform/windows/bindings/libraries.ts";
import { wide } from "../../../platform/windows/bindings/memory.ts";
import { dibFromPng } from "../../../platform/windows/clipboard_images.ts";
import { createWindow } from "../../../platform/windows/message_loop.ts";
import { movePointer, pointerPosition } from "../../../platform/windows/send_input.ts";
import { describeWindow } from "../../../platform/windows/windows.ts";
import { StateFile } from "../../support/state.ts";
import { eventually, until } from "../../support/wait.ts";
import { act, check, FIXTURE, launchRequest, named, openPlatform, read, soon, startFixture, WORK } from "./bench.ts";

const takes = (result, ...parameters) => ({ result, parameters });
const os = Deno.dlopen("user32.dll", {
  AppendMenuW: takes("i32", "usize", "u32", "usize", "buffer"),
  CreateMenu: takes("usize"),
  SetMenu: takes("i32", "usize", "usize"),
  SetWindowLongPtrW: takes("usize", "usize", "i32", "function"),
}).symbols;
const [MF_POPUP, MF_GRAYED, MF_CHECKED, GWLP_WNDPROC] = [0x10, 1, 8, -4];

const deliver = async (plan) => (await plan).deliver(soon());
const pixelAt = ({ pixels, width, frame }, { x, y }) => {
  const at = (Math.floor(y - frame.origin.y) * width + Math.floor(x - frame.origin.x)) * 4;
  return [...pixels.subarray(at, at + 3)];
};

check("a window behind another is operated without the focus or the pointer", async () => {
  await using platform = openPlatform();
  await using app = await startFixture(platform);
  await using front = await startFixture(platform);
  await deliver(platform.windows.plan(front.window, { kind: "focus" }, soon()));
  await until("the focus", async () => await platform.windows.focusedId(soon()) === front.window.id);
  movePointer(screenPoint(900, 700));
  const [{ window }, pointer, untouched] = [app, pointerPosition(), front.state];
  const { root } = await read(window);
  const send = (...gestures) => deliver(platform.input.addressed.plan(window, gestures, soon()));
  assert.equal(
    await platform.input.addressed.plan(window, [{ kind: "text", text: "x" }], soon()),
    undefined,
    "No field is known yet",
  );

  for (const name of ["Press", "Agree", "Large", "Line 15"]) await act(window, named(root, name), { kind: "click" });
  await act(window, named(root, "Notes"), { kind: "set-value", value: "a😀\nbc" });
  await act(window, named(root, "Notes"), { kind: "select-text", start: 3, end: 4 });
  await send({ kind: "text", text: "é你\nx!" }, { kind: "keys", combo: { modifiers: [], key: "backspace" } });
  await send({ kind: "keys", combo: { modifiers: ["ctrl"], key: "m" } });
  await send({ kind: "click", at: centre(named(root, "Pad").bounds), button: "left", count: 2, modifiers: [] });
  await app.becomes({ presses: 1, agree: true, size: "Large", line: 15, notes: "a😀\né你\nxc", marks: 1 });
  await app.until(({ pad }) => pad.some(({ kind }) => kind === "double-click"));
  const page = await window.provider.readText(window, named(root, "Notes"), { offset: 1, limit: 3 }, soon());
  assert.deepEqual(page, { text: "😀\né", total: 8, caret: 7, selection: undefined });
  assert.deepEqual([await platform.windows.focusedId(soon()), pointerPosition()], [front.window.id, pointer]);
  assert.deepEqual({ ...front.state, pad: [] }, { ...untouched, pad: [] });

  const loan = await platform.input.borrow(0, soon());
  await deliver(platform.windows.plan(window, { kind: "focus" }, soon()));
  const at = centre(named(root, "Press").bounds);
  await until("the window to rise", async () => await platform.windows.idAt(at, soon()) === window.id);
  await deliver(platform.input.plan([{ kind: "click", at, button: "left", count: 1, modifiers: [] }], soon()));
  await app.becomes({ presses: 2 });
  await loan.giveBack(soon());
  await eventually(async () =>
    assert.deepEqual([await platform.windows.focusedId(soon()), pointerPosition()], [front.window.id, pointer])
  );
});

check("a hung app is reported, stays listed and delays no other", async () => {
  await using platform = openPlatform();
  await using hung = await startFixture(platform);
  await using other = await startFixture(platform);
  await act(hung.window, named((await read(hung.window)).root, "Freeze"), { kind: "click" }, Deadline.after(1000));
  await hung.becomes({ frozen: true });
  const stuck = Array.from({ length: 40 }, () => read(hung.window).catch(({ code }) => code));
  await act(other.window, named((await read(other.window)).root, "Press"), { kind: "click" });
  await other.becomes({ presses: 1 });
  await assert.rejects(read(hung.window, "all", {}, Deadline.after(1000)), { code: "APP_UNRESPONSIVE" });
  assert.equal((await platform.windows.list({ id: hung.window.id }, soon()))[0].title, "Fixture");
  await hung[Symbol.asyncDispose]();
  for (const code of await Promise.all(stuck)) assert.match(code, /APP_UNRESPONSIVE|WINDOW_NOT_FOUND/);
  await assert.rejects(read(hung.window), { code: "WINDOW_NOT_FOUND" });
});

check("an elevated window is refused, with the reason", async () => {
  await using platform = openPlatform();
  await using app = await startFixture(platform);
  await assert.rejects(read({ ...app.window, accessible: false }), { code: "PERM_DENIED", message: /elevated/ });
});

check("events report a new window and a change inside one", async () => {
  await using platform = openPlatform();
  const seen = { windows: 0, tree: 0 };
  using _windows = await platform.windows.watch(() => seen.windows++, soon());
  await using app = await startFixture(platform);
  await until("a window event", () => seen.windows);
  using _tree = await app.window.provider.watch(app.window, () => seen.tree++, soon());
  await act(app.window, named((await read(app.window)).root, "Press"), { kind: "click" });
  await until("a tree event", () => seen.tree);
});

// In this process, since Wine shares no menu with another.
check("a classic menu is listed and run without being opened", async () => {
  await using platform = openPlatform();
  await using app = await startFixture(platform);
  using own = createWindow();
  const commands = [];
  const procedure = new Deno.UnsafeCallback(
    { parameters: ["usize", "u32", "usize", "usize"], result: "usize" },
    (_hwnd, message, wParam) => {
      if (message === win.WM_COMMAND) commands.push(Number(wParam));
      return 0n;
    },
  );
  const [bar, file] = [os.CreateMenu(), os.CreateMenu()];
  os.AppendMenuW(file, MF_CHECKED, 7n, wide("&Mark && go\tCtrl+M"));
  os.AppendMenuW(file, MF_GRAYED, 8n, wide("Never"));
  os.AppendMenuW(bar, MF_POPUP, file, wide("&File"));
  os.SetMenu(own.hwnd, bar);
  os.SetWindowLongPtrW(own.hwnd, GWLP_WNDPROC, procedure.pointer);
  const window = describeWindow(own.hwnd, "window", app.window.provider);
  const { root } = await read(window);
  assert.deepEqual(
    flatten(root.children[0]).map(({ name, shortcut = "", states }) => `${name}|${shortcut}|${[...states]}`),
    [
      "||menubar",
      "File||haspopup",
      "Mark & go|ctrl+m|hidden,checked,checkable",
      "Never||hidden,disabled",
    ],
  );
  await assert.rejects(act(window, named(root, "Never"), { kind: "click" }), { code: "ACTION_FAILED" });
  await act(window, named(root, "Mark & go"), { kind: "click" });
  await act(window, root, { kind: "press", combo: { modifiers: ["ctrl"], key: "m" } });
  await eventually(() => assert.deepEqual(commands, [7, 7]));
});

check("a screenshot maps to the screen, and leaves the overlay out", async () => {
  await using platform = openPlatform();
  await using app = await startFixture(platform);
  const at = centre(named((await read(app.window)).root, "Pad").bounds);
  const style = { accent: "#00ff00", fill: "#00ff00", rim: "#00ff00", size: 2 };
  const scene = {
    style,
    label: "agent",
    cursor: { ...at, x: at.x - 4, y: at.y - 14 },
    highlight: screenRect(70, 70, 50, 50),
    ripple: true,
  };
  const focus = await platform.windows.focusedId(soon());
  assert.equal(await platform.display.overlay.show("agent", scene), true);
  assert.deepEqual([await platform.windows.focusedId(soon()), await platform.windows.idAt(at, soon())], [
    focus,
    app.window.id,
  ]);
  await eventually(async () =>
    assert.deepEqual(pixelAt(await platform.display.captureWindow(app.window, soon()), at), [255, 0, 255])
  );
});

check("held keys stay down until they are let go, by us or by the watchdog", async () => {
  await using platform = openPlatform();
  await using _app = await startFixture(platform);
  const shift = { kind: "keys", combo: { modifiers: [], key: "shift" } };
  const isDown = (down) => eventually(() => assert.equal(user32().GetAsyncKeyState(win.VK_SHIFT) < 0, down));
  await deliver(platform.input.planHold(shift, "down", soon()));
  await isDown(true);
  await platform.undo(JSON.parse(JSON.stringify([...platform.records])));
  await isDown(false);
  await deliver(platform.input.planHold(shift, "down", soon()));
  await isDown(true);
  await deliver(platform.input.planHold(shift, "up", soon()));
  await isDown(false);
  assert.equal(platform.records.size, 0);
});

check("the clipboard holds files and pictures, and keeps a marked secret", async () => {
  await using platform = openPlatform();
  const { clipboard } = platform;
  const files = { type: "files", paths: ["C:\\a b\\é.txt", "C:\\c"] };
  await clipboard.set(files, soon());
  assert.deepEqual([await clipboard.get("files", soon()), await clipboard.get("text", soon())], [files, undefined]);

  const data = Uint8Array.of(255, 0, 0, 0, 255, 0, 0, 0, 255, 9, 8, 7);
  const png = encode({ width: 2, height: 2, channels: 3, data });
  await clipboard.set({ type: "image", png }, soon());
  assert.deepEqual(decode((await clipboard.get("image", soon())).png).data, data);
  assert.deepEqual([...dibFromPng(png).subarray(40, 48)], [255, 0, 0, 255, 7, 8, 9, 255]);
  const { pngFromBitmap } = await import("../../../platform/windows/clipboard_images.ts");
  using owner = createWindow();
  await until("the clipboard", () => user32().OpenClipboard(owner.hwnd));
  assert.deepEqual(decode(pngFromBitmap(user32().GetClipboardData(win.CF_BITMAP))).data, data);
  user32().SetClipboardData(
    user32().RegisterClipboardFormatW(wide("ExcludeClipboardContentFromMonitorProcessing")),
    0n,
  );
  user32().CloseClipboard();
  await assert.rejects(clipboard.get("image", soon()), { code: "POLICY_DENIED" });
  await clipboard.set(undefined, soon());
});

check("launching passes arguments and variables as given, and runs no script", async () => {
  await using platform = openPlatform();
  const { apps } = platform;
  const out = await Deno.makeTempFile({ suffix: ".cmd" });
  const odd = ['a "b" c\\', "", "é&%PATH%"];
  const script =
    "Deno.writeTextFileSync(Deno.args[0], JSON.stringify([...Deno.args.slice(1), Deno.env.get('EXTRA')])); Deno.exit(7)";
  const plan = await apps.planLaunch(
    launchRequest(Deno.execPath(), { args: ["eval", "--no-config", script, out, ...odd], env: { EXTRA: "x=y" } }),
    soon(),
  );
  let status;
  (await plan.start(soon())).exited.then((code) => status = code);
  assert.deepEqual([await until("the exit", () => status), plan.arbitrary], [7, true]);
  assert.deepEqual(JSON.parse(Deno.readTextFileSync(out)), [...odd, "x=y"]);
  await assert.rejects(apps.planLaunch(launchRequest(out), soon()), { code: "INVALID_ARGS" });
  await assert.rejects(apps.planOpen(`${out}. `, {}, soon()), { code: "INVALID_ARGS" });
  await assert.rejects(apps.planLaunch(launchRequest("no such app"), soon()), { code: "APP_NOT_FOUND" });
  assert.equal((await apps.planLaunch(launchRequest("cmd"), soon())).arbitrary, true);
});

check("an app is found by its Start menu name, with the shortcut's arguments, and by its registered name", async () => {
  await using platform = openPlatform();
  const app = new StateFile(join(WORK, "from-shortcut.json"));
  const programs = join(Deno.env.get("APPDATA"), "Microsoft/Windows/Start Menu/Programs/Tests");
  Deno.mkdirSync(programs, { recursive: true });
  const script = join(WORK, "shortcut.vbs");
  Deno.writeTextFileSync(
    script,
    `Set link = CreateObject("WScript.Shell").CreateShortcut("${join(programs, "Fine Fixture.lnk")}")
link.TargetPath = "${FIXTURE}"
link.Arguments = "${app.statePath}"
link.Save`,
  );
  const appPath = "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\App Paths\\registered.exe";
  for (const [program, ...args] of [["cscript", script], ["reg", "add", appPath, "/ve", "/d", FIXTURE]]) {
    assert.ok((await new Deno.Command(program, { args }).output()).success, program);
  }
  const registered = await platform.apps.planLaunch(launchRequest("registered"), soon());
  const plan = await platform.apps.planLaunch(launchRequest("fine fixture"), soon());
  assert.deepEqual([registered.names[0], registered.arbitrary, plan.arbitrary], ["fixture", false, false]);
  const { pid } = await plan.start(soon());
  await app.becomes({ pid });
  Deno.kill(pid, "SIGKILL");
});
