/** A script's dialog, shown as nodes in the tab's tree so that it is read, guarded and answered like any other. */
import { elementGone } from "../errors.ts";
import { type Rect, screenRect } from "../geometry.ts";
import type { UiNode } from "../node.ts";
import type { Plan } from "../plan.ts";
import type { Role } from "../roles.ts";
import type { Intent, TreeProvider } from "../tree.ts";
import type { Page, ScriptDialog } from "./page.ts";

const LEAVING = { title: "Leave this page?", message: "Changes that you made may not be saved.", accept: "Leave" };

export function dialogTree(provider: TreeProvider, dialog: ScriptDialog, area?: Rect): UiNode {
  const { id, type, answer } = dialog;
  const { title, message, accept } = type === "beforeunload"
    ? LEAVING
    : { title: `JavaScript ${type}`, message: dialog.message, accept: "OK" };
  const part = (key: string, role: Role, name: string, more?: Partial<UiNode>): UiNode => ({
    handle: { provider, key: `${id}/${key}` },
    role,
    name,
    states: new Set(),
    children: [],
    actions: role === "button" ? ["Click"] : [],
    bounds: area ?? screenRect(0, 0, 1, 1),
    ...more,
  });
  const field: Partial<UiNode> = {
    value: answer,
    states: new Set(["editable", "focused"]),
    actions: ["SetValue", "TypeText"],
  };
  return part("dialog", "alertdialog", title, {
    states: new Set(["modal"]),
    children: [
      part("message", "statictext", message),
      ...type === "prompt" ? [part("answer", "textfield", "Answer", field)] : [],
      part("accept", "button", accept),
      ...type === "alert" ? [] : [part("dismiss", "button", "Cancel")],
    ],
  });
}

/** Undefined when this is nothing that the open dialog can do. */
export function planForDialog(page: Page, key: string, intent: Intent): Plan | undefined {
  const dialog = page.dialog;
  if (!dialog) return undefined;
  const part = key.startsWith(`${dialog.id}/`) ? key.slice(dialog.id.length + 1) : undefined;
  const stillOpen = (): void => {
    if (page.dialog !== dialog) throw elementGone("the dialog has closed").with({ delivery: "not_delivered" });
  };
  if (part === "answer" && (intent.kind === "type" || intent.kind === "set-value")) {
    return {
      label: "devtools.promptText",
      deliver() {
        stillOpen();
        dialog.answer = intent.kind === "type" ? dialog.answer + intent.text : intent.value;
        return Promise.resolve(page.changed());
      },
    };
  }
  const choice = intent.kind === "click" ? part : intent.kind === "press" ? intent.combo.key : undefined;
  if (!choice || !["accept", "return", "dismiss", "escape"].includes(choice)) return undefined;
  return {
    label: "devtools.handleJavaScriptDialog",
    async deliver(deadline) {
      stillOpen();
      const reply = { accept: choice === "accept" || choice === "return", promptText: dialog.answer };
      const sent = page.connection.send("Page.handleJavaScriptDialog", reply, page.sessionId);
      await deadline.race(sent, "answering the dialog");
    },
  };
}
