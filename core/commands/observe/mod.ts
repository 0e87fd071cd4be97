import { find } from "./find.ts";
import { elementAt, get, is } from "./inspect.ts";
import { listApps, listSurfaces, listWindows } from "./lists.ts";
import { read } from "./read.ts";
import { snapshot } from "./snapshot.ts";

export const observeCommands = [read, snapshot, find, get, is, elementAt, listApps, listWindows, listSurfaces] as const;
