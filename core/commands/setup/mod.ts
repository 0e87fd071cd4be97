import { desktopExec, desktopList, desktopStart, desktopStop } from "./desktop.ts";
import { skillsGet, skillsList, skillsPath } from "./skills.ts";

export const setupCommands = [
  skillsList,
  skillsGet,
  skillsPath,
  desktopStart,
  desktopList,
  desktopExec,
  desktopStop,
] as const;
