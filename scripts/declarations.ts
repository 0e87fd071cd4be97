/**
 * The library's type declarations, in dist/types/. They are inferred from the command table, which `deno pack`
 * cannot do, so TypeScript's own compiler emits them.
 */
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import ts from "npm:typescript@5.9.3";
import { npmPackages } from "./npm_resolver.ts";
import { DIST, ROOT } from "./root.ts";

const ENTRY = join(ROOT, "mod.ts");
const OUT = join(DIST, "types");
/** What the types need, whichever libraries a project has chosen. */
const LIBRARIES = '/// <reference lib="es2022" />\n/// <reference lib="esnext.disposable" />\n';
const RELATIVE_IMPORT = /(?<=from "|import\(")(\.[^"]*)\.[jt]s(?=")/g;

async function createProgram(): Promise<ts.Program> {
  const [needed, nodeTypes, denoTypes] = await Promise.all([
    npmPackages(ENTRY),
    // In the lock file, these older types would replace Deno's own for the whole project.
    npmPackages("npm:@types/node@20.19.25", "--no-lock"),
    new Deno.Command(Deno.execPath(), { args: ["types"] }).output(),
  ]);
  const folderOf = (wanted: string): string =>
    Object.values({ ...nodeTypes, ...needed }).find(({ name }) => name === wanted)!.localPath;
  const globals = join(OUT, "deno.d.ts");
  writeFileSync(globals, denoTypes.stdout);
  const program = ts.createProgram([ENTRY, globals, join(folderOf("@types/node"), "index.d.ts")], {
    strict: true,
    noUncheckedIndexedAccess: true,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    allowImportingTsExtensions: true,
    resolveJsonModule: true,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    lib: ["lib.esnext.d.ts"],
    types: [],
    paths: { zod: [join(folderOf("zod"), "index.d.ts")], "zod/*": [join(folderOf("zod"), "*")] },
  });
  rmSync(globals);
  return program;
}

function declarationOf(program: ts.Program, source: string): string {
  let text = "";
  const { diagnostics } = program.emit(program.getSourceFile(source), (_path, emitted) => text = emitted);
  if (text) return text;
  const reasons = diagnostics.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"));
  throw new Error(`${source} has no declaration: ${reasons.join("\n")}`);
}

/** Writes those that the public types lead to, and no others. */
export async function writeDeclarations(): Promise<void> {
  rmSync(OUT, { recursive: true, force: true });
  mkdirSync(OUT, { recursive: true });
  const program = await createProgram();
  const reached = new Set([ENTRY]);
  for (const source of reached) {
    const text = declarationOf(program, source).replace(RELATIVE_IMPORT, (_, path) => {
      reached.add(resolve(dirname(source), `${path}.ts`));
      return `${path}.js`;
    });
    const target = join(OUT, relative(ROOT, source)).replace(/\.ts$/, ".d.ts");
    mkdirSync(dirname(target), { recursive: true });
    // The engine's insides are reached through the handlers' signatures. A project on Node has no types for Deno.
    writeFileSync(target, (source === ENTRY ? LIBRARIES : "") + text.replace(/\bDeno\.[A-Z]\w+/g, "unknown"));
  }
}
