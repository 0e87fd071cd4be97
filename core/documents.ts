/**
 * The README, the changelog, the manual and the skills, by their paths in the repository. The build replaces this module with its
 * value, so a built program reads no file for them.
 */
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname!, "..");

export const DOCUMENTS: Readonly<Record<string, string>> = Object.fromEntries(
  globSync(["{README,CHANGELOG}.md", "docs/**/*.md", "skills/*/SKILL.md", "skills/*/references/*.md"], { cwd: root })
    .sort()
    .map((path) => [path.replaceAll("\\", "/"), readFileSync(join(root, path), "utf8")]),
);
