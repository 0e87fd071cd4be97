import { encode } from "fast-png";
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { eventually, startDesktop } from "../../support/mod.ts";

Deno.test("the clipboard", async (t) => {
  await using desktop = await startDesktop({ attended: true });
  const { cli } = desktop;
  const paste = (target: string) => desktop.output("xclip", "-o", "-selection", "clipboard", "-t", target);
  const copy = async (target: string, content: string | Uint8Array) => {
    await cli.ok("clipboard-clear");
    desktop.spawn(["xclip", "-quiet", "-selection", "clipboard", "-t", target], { stdin: content });
    await eventually(async () => assert.ok((await paste("TARGETS")).includes(target)));
  };
  // Noise does not compress, so this goes in many pieces each way.
  const png = encode({ width: 700, height: 600, channels: 3, data: randomBytes(700 * 600 * 3) });

  await t.step("text goes both ways", async () => {
    const set = await cli.ok("clipboard-set", "-é你好😀\nnext");
    assert.deepEqual([set.type, set.disposition.delivery], ["text", "delivered_verified"]);
    assert.equal(await paste("UTF8_STRING"), "-é你好😀\nnext");
    await cli.with({ stdin: "é".repeat(60_000) }).ok("clipboard-set", "--stdin");
    assert.equal(await paste("UTF8_STRING"), "é".repeat(60_000));
    const long = "你好 ".repeat(400_000);
    await copy("UTF8_STRING", long);
    assert.ok((await cli.ok("clipboard-get")).text === long);
    await copy("STRING", Uint8Array.of(0xe9));
    assert.equal((await cli.ok("clipboard-get")).text, "é");
  });

  await t.step("a large image goes both ways", async () => {
    await Deno.writeFile(desktop.path("in.png"), png);
    await cli.ok("clipboard-set", "--image", "in.png");
    await desktop.output("sh", "-c", "xclip -o -selection clipboard -t image/png | cmp - in.png");
    assert.deepEqual(await cli.ok("clipboard-get"), { type: "text", found: false });
    await copy("image/png", png);
    const got = await cli.ok("clipboard-get", "--format", "auto");
    assert.deepEqual([got.type, got.width, got.height], ["image", 700, 600]);
    await cli.ok("clipboard-get", "--format", "png", "--out", "out.png");
    for (const path of [got.path, "out.png"]) await desktop.output("cmp", path, "in.png");
  });

  await t.step("files go both ways", async () => {
    await Deno.writeTextFile(desktop.path("a é#.txt"), "");
    await cli.ok("clipboard-set", "--file-url", "a é#.txt", "--file-url", "/tmp");
    assert.equal(await paste("text/uri-list"), `file://${desktop.dir}/a%20%C3%A9%23.txt\r\nfile:///tmp`);
    await copy("text/uri-list", "# note\r\nfile:///tmp/x%20y\r\nhttps://example.org/\r\n");
    assert.deepEqual(await cli.ok("clipboard-get", "--format", "file-urls"), {
      type: "file_urls",
      file_urls: ["/tmp/x y"],
    });
  });

  await t.step("bad input leaves it as it was", async () => {
    await cli.ok("clipboard-set", "kept");
    await Deno.writeTextFile(desktop.path("text.png"), "not a picture");
    await Deno.writeFile(desktop.path("cut.png"), png.subarray(0, 5000));
    for (const file of ["text.png", "cut.png", "missing.png", "."]) {
      await cli.fails("INVALID_ARGS", "clipboard-set", "--image", file);
    }
    await cli.fails("INVALID_ARGS", "clipboard-set", "--file-url", "missing");
    await cli.fails("INVALID_ARGS", "clipboard-set");
    assert.equal(await paste("UTF8_STRING"), "kept");
  });

  await t.step("clipboard-clear leaves it with no owner", async () => {
    await cli.ok("clipboard-clear");
    await assert.rejects(paste("TARGETS"));
  });

  await t.step("a password manager's entry is not read out", async () => {
    await copy("x-kde-passwordManagerHint", "secret");
    await cli.fails("POLICY_DENIED", "clipboard-get");
  });

  await t.step("a frozen owner costs one call its deadline, and no more", async () => {
    await cli.ok("clipboard-clear");
    const owner = desktop.spawn(["xclip", "-quiet", "-selection", "clipboard"], { stdin: "frozen" });
    await eventually(async () => assert.equal(await paste("UTF8_STRING"), "frozen"));
    owner.kill("SIGSTOP");
    await cli.fails("TIMEOUT", "clipboard-get", "--timeout-ms", 200);
    owner.kill("SIGCONT");
    assert.equal((await cli.ok("clipboard-get")).text, "frozen");
  });
});
