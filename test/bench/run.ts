/** The benchmark: `npm run bench`, or `npm run bench -- reading doors` for some sections. It prints Markdown. */
import { cpus, loadavg, totalmem } from "node:os";
import { Bench } from "./bench.ts";
import { PEER_PACKAGES } from "./peers.ts";

/** Each is a file here whose default export takes a `Bench`. */
const SECTIONS = ["reading", "startup", "acting", "waiting", "doors", "screenshots", "browser", "guards"];
/** Too long to run unasked. */
const OPTIONAL = ["commands"];

const chosen = Deno.args.length ? Deno.args : SECTIONS;
const unknown = chosen.find((name) => ![...SECTIONS, ...OPTIONAL].includes(name));
if (unknown) {
  console.error(`There is no section "${unknown}". Choose from: ${[...SECTIONS, ...OPTIONAL].join(", ")}`);
  Deno.exit(2);
}

const bench = new Bench();
bench.table("Hardware", ["Processor", "Cores", "Memory", "Load at the start", "System", "Deno", "Peers"], [[
  cpus()[0]!.model,
  cpus().length,
  `${Math.round(totalmem() / 2 ** 30)} GiB`,
  loadavg()[0]!,
  /^PRETTY_NAME="(.*)"/m.exec(Deno.readTextFileSync("/etc/os-release"))![1]!,
  Deno.version.deno,
  PEER_PACKAGES.map((name) => `\`${name}\``).join(", "),
]]);

for (const name of chosen) {
  const began = performance.now();
  try {
    await (await import(`./${name}.ts`)).default(bench);
  } catch (error) {
    console.error(error);
    bench.target(`The section "${name}" runs to its end`, "it failed", false);
    Deno.exitCode = 1;
  }
  console.error(`(${name} took ${Math.round((performance.now() - began) / 1000)} s)`);
}
bench.table("Targets", ["Target", "Measured", "Met"], bench.targets);
