/** What the bundle does differently from the source, mostly so that it starts sooner. */
import { readFileSync } from "node:fs";
import { basename, resolve, sep } from "node:path";
import type { Plugin } from "esbuild";
import { ROOT } from "./root.ts";

/** Replaces each of these modules, given by its path in the repository, with the values that it exports. */
export function evaluated(modules: readonly string[]): Plugin {
  return {
    name: "evaluated modules",
    setup(build): void {
      for (const module of modules) {
        const filter = new RegExp(`${module.replaceAll("/", "[\\\\/]").replaceAll(".", "\\.")}$`);
        build.onLoad({ filter }, async () => ({
          contents: Object.entries(await import(`../${module}`))
            .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`).join("\n"),
        }));
      }
    },
  };
}

/** Leaves out what is imported on demand, and notes it in `entries` to be bundled under program/. */
export function deferTo(entries: Set<string>): Plugin {
  return {
    name: "deferred imports",
    setup: (build) =>
      build.onResolve({ filter: /\.ts$/ }, ({ path, kind, resolveDir }) => {
        if (kind !== "dynamic-import") return undefined;
        entries.add(resolve(resolveDir, path));
        return { path: `./program/${basename(path, ".ts")}.js`, external: true };
      }),
  };
}

/** esbuild keeps all of zod, and its fifty languages, for `import { z }`, but only what is used for `import * as z`. */
export const leanZod: Plugin = {
  name: "lean zod",
  setup: (build) =>
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      if (!path.startsWith(ROOT + sep)) return undefined;
      const contents = readFileSync(path, "utf8").replace(/^import \{ z \} from "zod"/m, 'import * as z from "zod"');
      return { contents, loader: "ts" };
    }),
};

/**
 * Before it runs anything, Deno reads every module that a literal `import("…")` leads to, which is the whole program.
 * This hides those of the `files` from it.
 */
export function hideOnDemandImports(code: string, files: ReadonlySet<string>): string {
  return code.replace(
    /\bimport\("(\.\/[\w/-]+\.js)"\)/g,
    (call, path) => files.has(basename(path)) ? `import(String("${path}"))` : call,
  );
}
