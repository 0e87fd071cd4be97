/** A full-HD screenshot, against ImageMagick's. */
import { type Desktop, startDesktop } from "../support/mod.ts";
import type { Bench, Cell } from "./bench.ts";

const RUNS = 5;

async function againstImport(bench: Bench, desktop: Desktop, scene: string): Promise<Cell[]> {
  const ours = await bench.time(() => desktop.cli.ok("screenshot", "ours.png"), RUNS);
  const theirs = await bench.time(() => desktop.output("import", "-silent", "-window", "root", "theirs.png"), RUNS);
  const kibibytes = (file: string): number => Math.round(Deno.statSync(desktop.path(file)).size / 1024);
  bench.target(
    `A full-HD screenshot of ${scene} is no slower than \`import\``,
    `${(theirs / ours).toFixed(1)}x`,
    ours <= theirs,
  );
  return [scene, ours, kibibytes("ours.png"), theirs, kibibytes("theirs.png")];
}

export default async function (bench: Bench): Promise<void> {
  await using desktop = await startDesktop();
  await desktop.fixture("gtk3");
  const scenes = [await againstImport(bench, desktop, "a window")];
  await desktop.output("convert", "-seed", 1, "-size", "1920x1080", "-depth", 8, "plasma:", "photo.png");
  await desktop.spawn(["display", "-window", "root", "photo.png"]).finish();
  scenes.push(await againstImport(bench, desktop, "a window on a photo"));
  bench.table("A full-HD screenshot, whole process", ["Screen", "Ours (ms)", "KiB", "`import` (ms)", "KiB"], scenes);
}
