/** Lets esbuild find the npm packages that Deno has resolved, which are in its cache and not in node_modules. */
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, sep } from "node:path";
import type { Plugin } from "esbuild";
import manifest from "../deno.json" with { type: "json" };
import { ROOT } from "./root.ts";

export interface NpmPackage {
  name: string;
  version: string;
  /** Keys of other packages. */
  dependencies: string[];
  localPath: string;
}

/** The packages that these modules need, by key. Any that is missing from the cache is downloaded. */
export async function npmPackages(entry: string, ...flags: string[]): Promise<Record<string, NpmPackage>> {
  const args = ["info", "--json", "--quiet", ...flags, entry];
  const info = new Deno.Command(Deno.execPath(), { args, cwd: ROOT, stderr: "inherit" });
  const { success, stdout } = await info.output();
  const graph = success ? JSON.parse(new TextDecoder().decode(stdout)) : { modules: [{ error: "see above" }] };
  const unresolved = graph.modules.find(({ error }: { error?: string }) => error);
  if (unresolved) throw new Error(`Could not fetch what ${entry} imports: ${unresolved.error}`);
  const packages: Record<string, NpmPackage> = graph.npmPackages;
  // The lock file also lists packages that nothing here needs. esbuild names each file by its real path.
  const cached = Object.entries(packages).filter(([, { localPath }]) => existsSync(localPath));
  return Object.fromEntries(cached.map(([key, it]) => [key, { ...it, localPath: realpathSync(it.localPath) }]));
}

export function npmResolver(packages: Record<string, NpmPackage>): Plugin {
  const all = Object.values(packages);
  const imports: readonly string[] = Object.values(manifest.imports);
  const direct = all.filter(({ name, version }) => imports.includes(`npm:${name}@${version}`));
  const visibleFrom = (importer: string): NpmPackage[] => {
    const owner = all.find(({ localPath }) => importer.startsWith(localPath + sep));
    return owner?.dependencies.flatMap((key) => packages[key] ?? []) ?? direct;
  };
  return {
    name: "npm packages",
    setup(build): void {
      build.onResolve({ filter: /^[@\w][^:]*$/ }, ({ path, importer, kind }) => {
        // Bundled, a package's code is no longer in a package, where alone Deno takes a built-in's bare name.
        if (isBuiltin(path)) return { path: `node:${path}`, external: true };
        const target = visibleFrom(importer).find(({ name }) => path === name || path.startsWith(`${name}/`));
        if (!target || !importer) return undefined;
        // From inside a package that has `exports`, its own name resolves through them.
        const { exports } = JSON.parse(readFileSync(join(target.localPath, "package.json"), "utf8"));
        return build.resolve(exports ? path : `.${path.slice(target.name.length)}/`.replace(/(?<!^\.)\/$/, ""), {
          kind,
          resolveDir: target.localPath,
        });
      });
    },
  };
}
