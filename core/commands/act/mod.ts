import { press } from "./keys.ts";
import { menu } from "./menu.ts";
import { click, doubleClick, drag, hover, rightClick, scroll, scrollTo, tripleClick } from "./pointer.ts";
import { check, collapse, expand, focus, select, toggle, uncheck } from "./state.ts";
import { clear, selectText, setValue, type } from "./text.ts";

// deno-fmt-ignore
export const actCommands = [
  click, doubleClick, tripleClick, rightClick, type, setValue, clear, selectText, focus, select, toggle, check, uncheck,
  expand, collapse, scroll, scrollTo, press, menu, hover, drag,
] as const;
