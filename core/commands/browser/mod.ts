import { login, loginState } from "./login.ts";
import { attach, close, goto, open, tabs } from "./tabs.ts";
import { upload } from "./upload.ts";

export const browserCommands = [open, goto, tabs, close, attach, login, loginState, upload] as const;
