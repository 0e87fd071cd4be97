import { join } from "node:path";

/** The checkout. */
export const ROOT: string = join(import.meta.dirname!, "..");

export const DIST: string = join(ROOT, "dist");
