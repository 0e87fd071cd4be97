import assert from "node:assert/strict";
import { entryCalled, entryOfRunning, expandExec, installedEntries, parseEntry, splitExec } from "./entries.ts";

const entry = (id, lines) => parseEntry(id, `[Desktop Entry]\nType=Application\n${lines}\n`);

Deno.test("a command keeps its quoted words, semicolons and hashes", () => {
  const { exec } = entry("a", String.raw`Exec="/opt/My App/run" sh -c 'a; b #c' "say \\"hi\\" \\$5" ""`);
  assert.deepEqual(exec, ["/opt/My App/run", "sh", "-c", "a; b #c", 'say "hi" $5', ""]);
});

Deno.test("arguments go where the entry takes files, and are never expanded themselves", () => {
  const exec = splitExec("flatpak run %i org.x.App @@u %U @@ 100%%");
  assert.deepEqual(expandExec(exec, ["%U", "a b"]), ["flatpak", "run", "org.x.App", "@@u", "%U", "a b", "@@", "100%"]);
  assert.deepEqual(expandExec(["app", "--x"], ["file"]), ["app", "--x", "file"]);
});

Deno.test("an action's command does not replace the entry's", () => {
  const { exec, newWindowExec } = entry("a", "Exec=app %U\n[Desktop Action new-window]\nName=New\nExec=app --new");
  assert.deepEqual([exec, newWindowExec], [["app", "%U"], ["app", "--new"]]);
});

Deno.test("an app is found by id, command, name or translation, and its settings entry is not mistaken for it", () => {
  const entries = [
    entry("org.xfce.mousepad-settings", "Name=Text Editor Settings\nExec=mousepad --preferences"),
    entry("org.xfce.mousepad", "Name=Mousepad\nName[de]=Mausblock\nExec=/usr/bin/mousepad %U"),
    entry("firefox-esr", "Name=Firefox ESR\nExec=/usr/lib/firefox-esr/firefox-esr %u"),
  ];
  for (const name of ["org.xfce.mousepad.desktop", "mousepad", "MOUSEPAD", "Mausblock"]) {
    assert.equal(entryCalled(entries, name).id, "org.xfce.mousepad");
  }
  assert.equal(entryCalled(entries, "firefox").id, "firefox-esr");
  assert.equal(entryCalled(entries, "mouse"), undefined);
  assert.equal(entryOfRunning(entries, "Mousepad").id, "org.xfce.mousepad");
});

Deno.test("the user's entry overrides or hides the system's", () => {
  const root = Deno.makeTempDirSync();
  const write = (path, lines) => {
    Deno.mkdirSync(`${root}/${path.replace(/[^/]+$/, "")}`, { recursive: true });
    Deno.writeTextFileSync(`${root}/${path}`, `[Desktop Entry]\nType=Application\n${lines}`);
  };
  write("own/applications/a.desktop", "Exec=mine");
  write("own/applications/b.desktop", "Hidden=true");
  write("system/applications/a.desktop", "Exec=theirs");
  write("system/applications/b.desktop", "Exec=b");
  write("system/applications/kde/c.desktop", "Exec=c");
  const entries = installedEntries({ XDG_DATA_HOME: `${root}/own`, XDG_DATA_DIRS: `${root}/system` });
  Deno.removeSync(root, { recursive: true });
  assert.deepEqual(entries.map(({ id, exec }) => [id, ...exec]), [["a", "mine"], ["kde-c", "c"]]);
});
