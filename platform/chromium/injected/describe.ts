import type { ActionName, State, Trait } from "../../roles.ts";
import type { Dom } from "./dom.ts";
import type { Names } from "./names.ts";
import type { Roles } from "./roles.ts";
import type { Control, Look, PageNode } from "./types.ts";

export interface Description {
  node: PageNode;
  /** `named`: the text inside is already the name. `opaque`: nothing inside is listed. */
  content: "listed" | "named" | "opaque";
}

export interface Describer {
  /** Undefined for a wrapper that means nothing by itself. */
  describe(element: Element, look: Look): Description | undefined;
  controlOf(element: Element): Control;
  /** A field's whole text. Undefined for a secret one, and for what is no field. */
  textOf(element: Element): string | undefined;
  scrolls(element: Element, look: Look): boolean;
}

export function createDescriber(dom: Dom, roles: Roles, names: Names, maxValueChars: number): Describer {
  const words = (list: string): Set<string> => new Set(list.split(" "));
  const typedInputs = words("text search url tel email password number");
  const formattedInputs = words("range color date datetime-local month week time");
  const checkable = words("checkbox radio switch menuitemcheckbox menuitemradio");
  const selectable = words("option tab treeitem");
  const items = words("row listitem option treeitem");
  const clickable = words("button checkbox combobox link menuitem option radiobutton switch tab treeitem disclosure");
  /** These have no state unless an attribute gives them one. */
  const structural = words("cell columnheader row listitem paragraph heading list");
  const opaque = words("input textarea img svg iframe frame progress meter option video audio");
  // deno-fmt-ignore
  const ariaStates: [string, State][] = [
    ["aria-selected", "selected"], ["aria-busy", "busy"], ["aria-modal", "modal"], ["aria-required", "required"],
    ["aria-pressed", "pressed"], ["aria-readonly", "readonly"], ["aria-invalid", "invalid"],
    ["aria-multiselectable", "multiselectable"], ["aria-haspopup", "haspopup"], ["aria-expanded", "expanded"],
  ];
  // deno-fmt-ignore
  const nativeStates: [string, State][] = [
    [":disabled, [aria-disabled=true], [aria-disabled=true] *", "disabled"], [":required", "required"],
    ["option:checked", "selected"], ["input:checked, [aria-checked=true]", "checked"], ["dialog:modal", "modal"],
    ["[type=checkbox]:indeterminate, [aria-checked=mixed]", "indeterminate"], [":user-invalid", "invalid"],
    ["input[readonly], textarea[readonly]", "readonly"], ["select[multiple]", "multiselectable"],
    ["details[open] > summary", "expanded"],
  ];
  const anyState = [...nativeStates.map(([selector]) => selector), ...ariaStates.map(([name]) => `[${name}]`)].join();

  function controlOf(element: Element): Control {
    if (element instanceof HTMLInputElement) {
      if (element.type === "file") return "file";
      return typedInputs.has(element.type) ? "line" : formattedInputs.has(element.type) ? "formatted" : "other";
    }
    if (element.localName === "select") return "select";
    return element.localName === "textarea" || roles.isEditingHost(element) ? "lines" : "other";
  }

  function textOf(element: Element): string | undefined {
    const control = controlOf(element);
    if ((control !== "line" && control !== "lines") || roles.isSecret(element)) return undefined;
    // An emptied editor keeps one line break to hold the caret.
    return (element as HTMLInputElement).value ?? (element as HTMLElement).innerText.replace(/\n$/, "");
  }

  function valueOf(element: Element, control: Control, ariaRole: string): string | undefined {
    const input = element as HTMLInputElement;
    switch (control) {
      case "line":
      case "lines":
        return textOf(element)?.slice(0, maxValueChars);
      case "formatted":
        return input.value;
      case "file":
        return [...input.files ?? []].map((file) => file.name).join(", ");
      case "select":
        return [...(element as HTMLSelectElement).selectedOptions].map((option) => option.label).join(", ");
      case "other":
        if (element.localName === "progress" || element.localName === "meter") return String(input.value);
        if (ariaRole === "combobox") return names.fromContent(element);
        return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? undefined;
    }
  }

  function statesOf(element: Element, ariaRole: string, control: Control, plain: boolean): Set<State | Trait> {
    const states = new Set<State | Trait>();
    if (!plain && element.matches(anyState)) {
      for (const [selector, state] of nativeStates) if (element.matches(selector)) states.add(state);
      for (const [name, state] of ariaStates) {
        if ((element.getAttribute(name) || "false") !== "false") states.add(state);
      }
      if (element.hasAttribute("aria-expanded")) states.add("expandable");
      if (element.hasAttribute("aria-selected")) states.add("selectable");
      if (element.hasAttribute("aria-pressed")) states.add("checkable");
      if (states.has("pressed")) states.add("checked");
    }
    if (element === dom.focused()) states.add("focused");
    if (ariaRole === "summary") states.add("expandable");
    if (checkable.has(ariaRole)) states.add("checkable");
    if (selectable.has(ariaRole)) states.add("selectable");
    if (items.has(ariaRole)) states.add("item");
    if (ariaRole === "table" || ariaRole === "grid") states.add("table");
    if (control === "line" || control === "lines") {
      if (!states.has("readonly")) states.add("editable");
      if (roles.isSecret(element)) states.add("secure");
      else if (control === "lines") states.add("text");
      if (control === "lines") states.add("multiline");
    }
    return states;
  }

  function scrolls(element: Element, look: Look): boolean {
    return /auto|scroll/.test(look.overflow) && element !== document.body &&
      (element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth);
  }

  /** Handlers cannot be seen from here, so this goes by what tells a person that something can be clicked. */
  function invitesClick(element: Element, look: Look): boolean {
    if (element.hasAttribute("onclick")) return true;
    if (look.style.cursor !== "pointer" || (element as HTMLLabelElement).control?.checkVisibility()) return false;
    const parent = dom.parentOf(element);
    return !parent || dom.lookOf(parent).style.cursor !== "pointer";
  }

  function actionsOf(element: Element, node: PageNode, states: Set<State | Trait>, control: Control): ActionName[] {
    const actions: ActionName[] = [];
    if (states.has("editable")) actions.push("SetValue", "TypeText");
    if (control === "formatted") actions.push("SetValue");
    if (states.has("checkable")) actions.push("Toggle");
    if (states.has("expandable")) actions.push("Expand", "Collapse");
    if (node.role === "combobox" || node.role === "listbox") actions.push("Select");
    if ((element as HTMLElement).tabIndex >= 0) actions.push("SetFocus");
    return actions;
  }

  function describe(element: Element, look: Look): Description | undefined {
    const ariaRole = roles.ariaRole(element);
    const scrollable = scrolls(element, look);
    const role = roles.neutral(ariaRole) ?? (scrollable ? "scrollarea" : "group");
    const invites = clickable.has(role) || invitesClick(element, look);
    // Most elements have no attributes, and one question then saves a dozen.
    const bare = !element.hasAttributes();
    const labelled = !bare && (element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby"));
    if (!ariaRole && !scrollable && !invites && !labelled) return undefined;

    const given = names.given(element);
    const short = invites && !ariaRole && element.textContent!.length <= 200;
    const inner = !given && (roles.namedByContent(ariaRole) || short) ? names.fromContent(element) : "";
    const node: PageNode = {
      id: dom.idOf(element),
      role,
      name: given || inner || names.lastResort(element),
      box: dom.boxOf([element]),
    };
    const control = controlOf(element);
    const states = statesOf(element, ariaRole, control, bare && structural.has(ariaRole));
    const actions = actionsOf(element, node, states, control);
    if (invites) actions.unshift("Click");
    if (scrollable) actions.push("Scroll");
    if (states.size > 0) node.states = [...states];
    if (actions.length > 0) node.actions = actions;
    node.value = valueOf(element, control, ariaRole);
    if (!bare) {
      const description = names.description(element);
      if (description !== node.name) node.description = description || undefined;
      node.domId = element.getAttribute("id") || undefined;
      node.hint = element.getAttribute("placeholder") || undefined;
      if (element instanceof HTMLAnchorElement) node.url = element.href || undefined;
    }
    if (control === "file") node.hint = "Takes files from: browser upload";
    if (ariaRole === "iframe") node.frame = dom.contentBox(element);
    const sealed = opaque.has(element.localName) || control === "lines";
    return { node, content: sealed ? "opaque" : inner || (ariaRole === "combobox" && node.value) ? "named" : "listed" };
  }

  return { describe, controlOf, textOf, scrolls };
}
