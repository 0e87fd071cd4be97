import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventually, startDesktop } from "../../support/mod.ts";
import { centreOf, findColour, grabScreen, MAGENTA, visibleBox } from "./witnesses.ts";

const DEFAULT_ACCENT = [0x42, 0x99, 0xff];
const ACCENT = [0x12, 0xfe, 0x34];

Deno.test("pictures and the overlay", async (t) => {
  await using desktop = await startDesktop({ attended: true });
  const app = await desktop.fixture("gtk3", { title: "<script>alert(1)</script>" });
  const person = await desktop.person();
  const { cli } = desktop;
  await cli.ok("move-window", ...app.scope, "--x", 300, "--y", 200);
  await person.place({ x: 5, y: 30, width: 200, height: 100 });
  const box = await visibleBox(desktop, app);
  const dot = await eventually(async () => {
    const found = findColour(await grabScreen(desktop), MAGENTA)!;
    assert.ok(found.x > box.x && found.width === 16);
    return found;
  });
  const dotInWindow = { ...dot, x: dot.x - box.x, y: dot.y - box.y };

  await t.step("a display's picture agrees with ImageMagick's", async () => {
    const [display] = await cli.ok("list-displays");
    const [width, height] = (await desktop.xdotool("getdisplaygeometry")).split(" ").map(Number);
    assert.deepEqual([display.bounds, display.is_primary], [{ x: 0, y: 0, width, height }, true]);
    const shot = await cli.ok("screenshot", "screen.png");
    assert.deepEqual([shot.path, shot.width, shot.height], [desktop.path("screen.png"), width, height]);
    assert.deepEqual(findColour(await Deno.readFile(shot.path), MAGENTA), dot);
  });

  await t.step("bad input writes nothing", async () => {
    await Deno.writeTextFile(desktop.path("notes.txt"), "mine");
    await cli.fails("INVALID_ARGS", "screenshot", "notes.txt");
    await cli.fails("INVALID_ARGS", "screenshot", "none.png", "--screen", 7);
    await cli.fails("ACTION_FAILED", "screenshot", "no/such/folder.png");
    await cli.fails("INVALID_ARGS", "--debug", "--screenshot", "notes.txt", "click", "button:Press", ...app.scope);
    await cli.fails("INVALID_ARGS", "--debug", "--screenshot", "none.html", "list-windows");
    await cli.fails("INVALID_ARGS", "cursor-overlay", "enable");
    await cli.fails("INVALID_ARGS", "--session", "s", "cursor-overlay", "enable", "--accent", "blue");
    assert.equal(await Deno.readTextFile(desktop.path("notes.txt")), "mine");
    assert.ok(!existsSync(desktop.path("none.png")) && !existsSync(desktop.path("none.html")));
    app.has({ presses: 0 });
  });

  await t.step("a window that the policy closes is black in a display's picture", async () => {
    const folder = join(desktop.home, ".config", "agent-desktop");
    await Deno.mkdir(folder, { recursive: true, mode: 0o700 });
    await Deno.writeTextFile(
      join(folder, "policy.toml"),
      `[[revoke]]\ncapability = "screenshot"\napp = "${app.app}"\n`,
      { mode: 0o600 },
    );
    await using _policy = { [Symbol.asyncDispose]: () => Deno.remove(join(folder, "policy.toml")) };
    assert.equal(findColour((await cli.ok("screenshot")).data, MAGENTA), undefined);
    for (const command of ["screenshot", "look"]) await cli.fails("POLICY_DENIED", command, ...app.scope);
  });

  await t.step("the window in use is framed for a moment", async () => {
    await eventually(async () => {
      await cli.ok("click", "button:Twin >> nth=0", ...app.scope);
      assert.equal(findColour(await grabScreen(desktop), DEFAULT_ACCENT)?.width, box.width + 6);
    });
    await eventually(async () => assert.equal(findColour(await grabScreen(desktop), DEFAULT_ACCENT), undefined));
  });

  await t.step("look numbers the controls, and its refs work", async () => {
    const { data, text, snapshot_id: id, width, scale_factor: scale } = await cli.ok(
      "look",
      ...app.scope,
      "--max-size",
      600,
    );
    assert.equal(width, 600);
    assert.ok(Math.abs(findColour(data, MAGENTA)!.x / scale - dotInWindow.x) < 4);
    assert.ok(findColour(data, [200, 20, 50]), "No number is drawn");
    await cli.ok("click", `@${id}:e${/\[(\d+)\] button "Play"/.exec(text)![1]}`);
    await app.becomes({ playing: true });
  });

  await t.step("--debug writes a page in which app text stays text", async () => {
    const { debug } = await cli.ok("--debug", "--screenshot", "snapshot.html", "snapshot", ...app.scope);
    const page = await Deno.readTextFile(debug.path);
    assert.ok(!debug.warning && page.includes("&lt;script&gt;") && !page.includes("<script"));
    assert.match(page, /<b>e\d+<\/b> button &quot;Press&quot;/);
    await cli.ok("--debug", "--screenshot", "click.html", "click", "button:Press", ...app.scope);
    await app.becomes({ presses: 1 });
    assert.equal((await Deno.readTextFile(desktop.path("click.html"))).match(/<img/g)?.length, 2);
  });

  await t.step("the overlay shows, stays out of screenshots and lets clicks through", async () => {
    const agent = cli.with({ flags: ["--session", "shown", "--agent-id", "ada"] });
    const enabled = await agent.ok("cursor-overlay", "enable", "--accent", "#12FE34", "--size", 3, "--bow", 2);
    assert.deepEqual([enabled.rendered, enabled.cursor_overlay.enabled], [true, true]);
    await eventually(async () => {
      await person.undisturbed(() => agent.ok("click", "button:Press", ...app.scope));
      await agent.ok("click", "button:Press", ...app.scope);
      const frame = findColour(await grabScreen(desktop), ACCENT)!;
      assert.deepEqual([frame.y, frame.x + frame.width], [box.y - 3, box.x + box.width + 3]);
    });
    assert.equal(findColour((await cli.ok("screenshot")).data, ACCENT), undefined);
    assert.equal(findColour((await cli.ok("screenshot", ...app.scope)).data, ACCENT), undefined);
    assert.equal((await cli.ok("list-windows")).length, 2);

    const [x, y] = await centreOf(desktop, app, "Press");
    const presses = app.state.presses + 1;
    await desktop.xdotool("mousemove", x + 6, y + 8, "click", 1);
    await app.becomes({ presses });
    await agent.ok("cursor-overlay", "disable");
    await eventually(async () => assert.equal(findColour(await grabScreen(desktop), ACCENT), undefined));
  });

  await t.step("a picture stands in for the arrow, with its hotspot on the target", async () => {
    const agent = cli.with({ flags: ["--session", "pictured"] });
    const square = ["-size", "20x20", "xc:none", "-fill", "#0102FE", "-draw", "rectangle 4,4 13,9"];
    await desktop.output("convert", ...square, "PNG32:cursor.png");
    await desktop.output("convert", ...square, "PNG8:pointer.png");
    await agent.fails("INVALID_ARGS", "cursor-overlay", "enable", "--image", "screen.png");
    await agent.fails("INVALID_ARGS", "cursor-overlay", "enable", "--image", "cursor.png", "--hotspot", "20,0");
    const images = ["--image", "cursor.png", "--pointer-image", "pointer.png", "--pointer-hotspot", "4,4"];
    await agent.ok("cursor-overlay", "enable", ...images, "--size", 2, "--no-ripple");
    await agent.ok("click", "button:Press", ...app.scope);
    const [x, y] = await centreOf(desktop, app, "Press");
    await eventually(async () => {
      const drawn = findColour(await grabScreen(desktop), [1, 2, 254])!;
      assert.deepEqual([drawn.width, drawn.height], [20, 12]);
      assert.ok(Math.abs(drawn.x - x) <= 1 && Math.abs(drawn.y - y) <= 1);
    });
    await agent.ok("cursor-overlay", "disable");
  });

  await t.step("a covered window is captured without a stir", async () => {
    await person.place({ x: 250, y: 150, width: 950, height: 620 });
    await eventually(async () => assert.equal(findColour(await grabScreen(desktop), MAGENTA), undefined));
    const shot = await person.undisturbed(() => cli.ok("screenshot", ...app.scope));
    assert.deepEqual([shot.bounds, findColour(shot.data, MAGENTA)], [box, dotInWindow]);
  });

  await t.step("a frozen, covered window is an error, and never a picture of what covers it", async () => {
    app.program.kill("SIGSTOP");
    await cli.fails("APP_UNRESPONSIVE", "screenshot", ...app.scope);
  });
});
