import { closeApp } from "./close.ts";
import { launch } from "./launch.ts";
import { open } from "./open.ts";

export const appCommands = [launch, closeApp, open] as const;
