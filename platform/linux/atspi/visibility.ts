import type { Deadline } from "../../deadline.ts";
import { centre, intersection, isEmpty, type Rect } from "../../geometry.ts";
import { type Accessible, refused } from "./accessible.ts";
import { hasState, RELATION, ROLE, STATE } from "./bindings/constants.ts";
import type { Element } from "./element.ts";
import type { Facts } from "./facts.ts";
import { nativeRoles } from "./roles.ts";

export type Visibility = "shown" | "offscreen" | "hidden";

/** What an element's ancestors mean for whether it can be seen. */
export interface View {
  visibility: Visibility;
  /** It lies in something that scrolls, so what is not SHOWING is out of view rather than put away. */
  scrolls: boolean;
  /** SHOWING cannot be trusted here, so bounds are compared. */
  byBounds: boolean;
  /** The area that its ancestors leave visible. */
  clip?: Rect<"window">;
  /** The parent reaches beyond `clip`, so even a leaf's bounds must be checked. */
  overflows?: boolean;
  /** The parent has many children. */
  crowded?: boolean;
  /** The parent is a panel in view that holds one child, which therefore is in view too. */
  fillsPanel?: boolean;
  /** Neither SHOWING nor bounds are given here, and all that is displayed counts as in view. */
  unplaced?: boolean;
  /** An ancestor is disabled, where the toolkit does not say so of each element. */
  disabled?: boolean;
}

// deno-fmt-ignore
const SCROLLERS = nativeRoles(
  "VIEWPORT", "DOCUMENT_WEB", "DOCUMENT_TEXT", "TABLE", "TREE_TABLE", "TREE", "LIST", "LAYERED_PANE",
);
/** What these hold is put away when it is not SHOWING. */
const HIDERS = nativeRoles("MENU", "MENU_BAR", "POPUP_MENU", "PAGE_TAB", "COMBO_BOX", "TOGGLE_BUTTON", "SCROLL_PANE");
/** These, and what they hold, are drawn outside their parent. */
const POPUPS = nativeRoles("MENU", "POPUP_MENU", "MENU_ITEM", "COMBO_BOX", "DIALOG", "FRAME", "WINDOW", "TOOL_TIP");
/** What these hold may be a popup. */
const OPENERS = nativeRoles("PUSH_BUTTON", "TOGGLE_BUTTON", "PUSH_BUTTON_MENU", "MENU_ITEM", "COMBO_BOX", "PAGE_TAB");

export function clipsContent(role: number): boolean {
  return !OPENERS.has(role) || role === ROLE.COMBO_BOX;
}

function scrollsWithin(role: number, scrolls: boolean, web: boolean): boolean {
  return SCROLLERS.has(role) || (scrolls && (web && role !== ROLE.COMBO_BOX || !HIDERS.has(role)));
}

/** The view that a read starts from, rebuilt from the element's ancestors. */
export async function viewAround(element: Element, compareBounds: boolean, deadline: Deadline): Promise<View> {
  const { quirks } = element;
  const ancestors = element.ancestors().reverse();
  let view: View = { visibility: "shown", scrolls: false, byBounds: compareBounds };
  const [places, states] = await Promise.all([
    Promise.all(view.byBounds ? ancestors.map(({ accessible }) => accessible.extents(deadline)) : []),
    Promise.all(quirks.rawWidgets ? ancestors.map(({ accessible }) => accessible.states(deadline).catch(refused)) : []),
  ]);
  ancestors.forEach(({ role }, index) => {
    const place = places[index];
    view = viewWithin(view, role, byBounds(view, role, place), place, quirks.web);
  });
  return {
    ...view,
    overflows: view.byBounds,
    disabled: states.some((bits) => bits && !hasState(bits, STATE.SENSITIVE)),
  };
}

export function viewWithin(
  outer: View,
  role: number,
  visibility: Visibility,
  place: Rect<"window"> | undefined,
  web: boolean,
): View {
  const view = { ...outer, visibility, scrolls: scrollsWithin(role, outer.scrolls, web) };
  if (!view.byBounds) return view;
  if (OPENERS.has(role) && !web) return { ...view, clip: undefined, overflows: role === ROLE.COMBO_BOX };
  if (!place) return view;
  const around = POPUPS.has(role) && !web ? place : outer.clip ?? place;
  const shared = intersection(around, place) ?? around;
  const overflows = shared.width < place.width || shared.height < place.height;
  // A page's boxes do not clip what they hold.
  return web ? { ...view, clip: around, overflows: true } : { ...view, clip: shared, overflows };
}

export function byStates({ states, role }: Facts, view: View): Visibility {
  if (view.visibility === "hidden") return "hidden";
  if (!view.byBounds && hasState(states, STATE.SHOWING)) return "shown";
  // Qt takes VISIBLE from the cells that are scrolled away.
  const displayed = hasState(states, STATE.VISIBLE);
  if (!displayed) return view.scrolls && hasState(states, STATE.TRANSIENT) ? "offscreen" : "hidden";
  // GTK 3 takes SHOWING from a viewport once it is scrolled past its own height.
  if (view.byBounds || view.unplaced || role === ROLE.VIEWPORT) return view.visibility;
  return view.scrolls && role !== ROLE.SCROLL_BAR && role !== ROLE.MENU ? "offscreen" : "hidden";
}

export function byBounds(view: View, role: number, place: Rect<"window"> | undefined): Visibility {
  if (view.visibility !== "shown" || !place) return view.visibility;
  if (isEmpty(place)) return "hidden";
  return !view.clip || POPUPS.has(role) || intersection(view.clip, place) ? "shown" : "offscreen";
}

/** GTK 4 keeps the bounds of a stack's other pages, and only its hit test knows that they are not drawn. */
export async function isDrawn(object: Accessible, place: Rect<"window">, deadline: Deadline): Promise<boolean> {
  // 4.18 compares the point with the widget's offset in place of its size, so there only the corner is inside.
  const hits = [centre(place), place].map(({ x, y }) => {
    const point = [Math.floor(x), Math.floor(y), object.coordinateType];
    return object.get<boolean>("Component.Contains", "b", deadline, "iiu", ...point).catch(refused);
  });
  return (await Promise.all(hits)).some((hit) => hit ?? true);
}

/** Firefox gives every tab's page the same bounds, and labels each with its tab. */
export async function isSelectedPage(object: Accessible, deadline: Deadline): Promise<boolean> {
  const [tab] = await object.related(RELATION.LABELLED_BY, deadline);
  return tab !== undefined && hasState(await tab.states(deadline), STATE.SELECTED);
}
