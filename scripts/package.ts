/** Leaves in dist/ what the npm package holds. npm runs it before it packs, and when it installs from git. */
import { bundleDist } from "./bundle.ts";
import { writeDeclarations } from "./declarations.ts";

await bundleDist();
await writeDeclarations();
