/** Scale, decoration and displays, in every coordinate. */
import assert from "node:assert/strict";
import { findColour, MAGENTA, useXfwm } from "../../e2e/screen/witnesses.ts";
import { eventually, startDesktop } from "../../support/mod.ts";
import { UNHURRIED } from "../../support/trees.ts";

const DOUBLED = { env: { GDK_SCALE: "2" } };
const HALF_AGAIN = { env: { QT_SCALE_FACTOR: "1.5" } };
const APPS = [
  ["gtk3", DOUBLED],
  ["gtk3", { ...DOUBLED, csd: true }],
  ["gtk4", DOUBLED],
  ["gtk4", { csd: true }],
  ["gtk4", { ...DOUBLED, csd: true }],
  ["qt5", HALF_AGAIN],
  ["qt6", HALF_AGAIN],
  ["qt6", { csd: true }],
  ["chromium", { args: ["--force-device-scale-factor=1.5"] }],
  ["firefox", DOUBLED],
];

const saw = (events, kind) => events.some((event) => event.kind === kind);

async function hitsBothTargets({ cli }, app) {
  await cli.ok("double-click", "*:Tiny", ...app.scope, ...UNHURRIED);
  await app.until(({ tiny }) => saw(tiny, "double-click"));
  const xy = await eventually(async () => {
    const { data, bounds, width } = await cli.ok("screenshot", ...app.scope);
    const [dot, scale] = [findColour(data, MAGENTA), bounds.width / width];
    return `${bounds.x + (dot.x + dot.width / 2) * scale},${bounds.y + (dot.y + dot.height / 2) * scale}`;
  });
  await cli.ok("focus-window", ...app.scope);
  await cli.ok("mouse-click", "--xy", xy);
  const { dot } = await app.until(({ dot }) => saw(dot, "click"));
  const { x, y } = dot.find(({ kind }) => kind === "click");
  assert.ok(Math.hypot(x - 8, y - 8) <= 2, `The dot's middle was missed: ${x},${y}`);
}

Deno.test("a 10-pixel target and a dot in a screenshot are hit", async (t) => {
  await using desktop = await startDesktop({ args: ["--size", "2560x1700"] });
  // Apps draw a shadow round their own decoration only under a compositor.
  await useXfwm(desktop);
  // It announces itself before it manages windows, so a first window shows when it is ready.
  await desktop.person();

  for (const [toolkit, options] of APPS) {
    await t.step(`${toolkit} with ${JSON.stringify(options)}`, async () => {
      await using app = await desktop.fixture(toolkit, options);
      await hitsBothTargets(desktop, app);
    });
  }

  await t.step("on the second of two displays", async () => {
    await desktop.output("xrandr", "--setmonitor", "left", "1280/338x1700/450+0+0", "screen");
    await desktop.output("xrandr", "--setmonitor", "right", "1280/338x1000/265+1280+200", "none");
    assert.equal((await desktop.cli.ok("list-displays")).length, 2);
    for (const toolkit of ["gtk4", "qt6"]) {
      await using app = await desktop.fixture(toolkit);
      await desktop.cli.ok("move-window", ...app.scope, "--x", 1400, "--y", 300);
      await hitsBothTargets(desktop, app);
    }
    await desktop.cli.fails("INVALID_ARGS", "hover", "--xy", "1400,100");
  });
});
