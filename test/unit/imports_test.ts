import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { dirname, join, relative } from "node:path";

const ROOT = join(import.meta.dirname, "..", "..");
/** The daemon's entry picks a back end, and the CLI picks the kind of line to it. */
const PICKERS = ["cli/back_end.ts", "cli/daemon.ts", "cli/line.ts"];

function layerOf(path) {
  const [top, second, third] = path.split("/");
  if (top !== "platform") return top === "core" ? "core" : "door";
  return third === undefined ? "interface" : second === "shared" ? "shared" : `back end ${second}`;
}

function mayImport(from, to) {
  const [a, b] = [layerOf(from), layerOf(to)];
  if (a === b || b === "interface") return true;
  if (a === "door") return b === "core" || PICKERS.includes(from);
  return a.startsWith("back end") && b === "shared";
}

Deno.test("imports run one way: doors, core, the Platform interface, back ends", () => {
  const sources = globSync(["mod.ts", "{cli,core,platform,docs-site}/**/*.ts"], { cwd: ROOT })
    .filter((path) => !path.endsWith("_test.ts"));
  assert.ok(sources.length > 100);
  const wrong = sources.flatMap((from) =>
    [...Deno.readTextFileSync(join(ROOT, from)).matchAll(/(?:from |import\()"(\.[^"]+\.ts)"/g)]
      .map(([, specifier]) => relative(ROOT, join(ROOT, dirname(from), specifier)))
      .filter((to) => !mayImport(from, to)).map((to) => `${from} imports ${to}`)
  );
  assert.deepEqual(wrong, []);
});
