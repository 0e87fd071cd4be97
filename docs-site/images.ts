/** The manual's pictures in Base64, by their paths in the repository. The build replaces this module with its value. */
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname!, "..");

export const IMAGES: Readonly<Record<string, string>> = Object.fromEntries(
  globSync("docs/images/**/*.{png,jpg,gif,svg,webp}", { cwd: root })
    .sort()
    .map((path) => [path.replaceAll("\\", "/"), readFileSync(join(root, path), "base64")]),
);
