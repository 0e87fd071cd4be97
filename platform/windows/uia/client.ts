/** The connection to UI Automation, and the properties that come back with every element. */
import { DesktopError } from "../../errors.ts";
import { check, Com, ComError, type Instance, takeVariant, type Variant } from "../bindings/com.ts";
import * as win from "../bindings/constants.ts";
import { CLSID_CUIAutomation8 } from "../bindings/guids.ts";
import {
  IUIAutomation2,
  IUIAutomationCacheRequest,
  IUIAutomationCondition,
  IUIAutomationElement,
  IUIAutomationElementArray,
} from "../bindings/interfaces.ts";
import { user32 } from "../bindings/libraries.ts";
import { allocate } from "../bindings/memory.ts";
import { VARIANT } from "../bindings/structs.ts";
import { patiently } from "./errors.ts";

export type NativeElement = Instance<typeof IUIAutomationElement>;

const PROPERTIES = {
  RuntimeId: win.UIA_RuntimeIdPropertyId,
  ControlType: win.UIA_ControlTypePropertyId,
  Name: win.UIA_NamePropertyId,
  AutomationId: win.UIA_AutomationIdPropertyId,
  ClassName: win.UIA_ClassNamePropertyId,
  FrameworkId: win.UIA_FrameworkIdPropertyId,
  HelpText: win.UIA_HelpTextPropertyId,
  FullDescription: win.UIA_FullDescriptionPropertyId,
  AcceleratorKey: win.UIA_AcceleratorKeyPropertyId,
  AriaRole: win.UIA_AriaRolePropertyId,
  AriaProperties: win.UIA_AriaPropertiesPropertyId,
  BoundingRectangle: win.UIA_BoundingRectanglePropertyId,
  NativeWindowHandle: win.UIA_NativeWindowHandlePropertyId,
  IsEnabled: win.UIA_IsEnabledPropertyId,
  IsOffscreen: win.UIA_IsOffscreenPropertyId,
  IsPassword: win.UIA_IsPasswordPropertyId,
  IsControlElement: win.UIA_IsControlElementPropertyId,
  IsDialog: win.UIA_IsDialogPropertyId,
  IsRequiredForForm: win.UIA_IsRequiredForFormPropertyId,
  IsKeyboardFocusable: win.UIA_IsKeyboardFocusablePropertyId,
  HasKeyboardFocus: win.UIA_HasKeyboardFocusPropertyId,
  IsInvokePatternAvailable: win.UIA_IsInvokePatternAvailablePropertyId,
  IsTextPatternAvailable: win.UIA_IsTextPatternAvailablePropertyId,
  IsScrollItemPatternAvailable: win.UIA_IsScrollItemPatternAvailablePropertyId,
  IsTableItemPatternAvailable: win.UIA_IsTableItemPatternAvailablePropertyId,
  ValueValue: win.UIA_ValueValuePropertyId,
  ValueIsReadOnly: win.UIA_ValueIsReadOnlyPropertyId,
  RangeValueValue: win.UIA_RangeValueValuePropertyId,
  RangeValueIsReadOnly: win.UIA_RangeValueIsReadOnlyPropertyId,
  RangeValueMinimum: win.UIA_RangeValueMinimumPropertyId,
  RangeValueMaximum: win.UIA_RangeValueMaximumPropertyId,
  ToggleToggleState: win.UIA_ToggleToggleStatePropertyId,
  ExpandCollapseExpandCollapseState: win.UIA_ExpandCollapseExpandCollapseStatePropertyId,
  SelectionItemIsSelected: win.UIA_SelectionItemIsSelectedPropertyId,
  SelectionCanSelectMultiple: win.UIA_SelectionCanSelectMultiplePropertyId,
  ScrollVerticallyScrollable: win.UIA_ScrollVerticallyScrollablePropertyId,
  ScrollHorizontallyScrollable: win.UIA_ScrollHorizontallyScrollablePropertyId,
  GridRowCount: win.UIA_GridRowCountPropertyId,
  GridColumnCount: win.UIA_GridColumnCountPropertyId,
  GridItemRow: win.UIA_GridItemRowPropertyId,
  WindowIsModal: win.UIA_WindowIsModalPropertyId,
  LegacyIAccessibleRole: win.UIA_LegacyIAccessibleRolePropertyId,
  LegacyIAccessibleState: win.UIA_LegacyIAccessibleStatePropertyId,
  LegacyIAccessibleValue: win.UIA_LegacyIAccessibleValuePropertyId,
  LegacyIAccessibleDefaultAction: win.UIA_LegacyIAccessibleDefaultActionPropertyId,
};

export type Property = keyof typeof PROPERTIES;

/** Undefined where the element does not support the property, as with those of a pattern that it lacks. */
export type Properties = (name: Property) => Variant;

/** How long a call that we have given up on can keep its thread. */
const TRANSACTION_MS = 10_000;
const scratch = VARIANT.create();

/** Reads from the element's cache, which is in this process. */
export function cachedProperties(native: NativeElement): Properties {
  const known = new Map<Property, Variant>();
  return (name) => {
    if (!known.has(name)) {
      const status = native.local("GetCachedPropertyValueEx", PROPERTIES[name], 1, scratch.fill(0));
      known.set(name, status < 0 ? undefined : takeVariant(scratch));
    }
    return known.get(name);
  };
}

/** Takes over the array, which is absent when it would be empty, and yields elements that the caller owns. */
export function* elementsOf(array: Instance<typeof IUIAutomationElementArray> | undefined): Generator<NativeElement> {
  using owned = array;
  if (!owned) return;
  const length = allocate(4);
  check("get_Length", owned.local("get_Length", length));
  for (let index = 0; index < length.readInt32LE(); index++) {
    const element = owned.localObject(IUIAutomationElement, "GetElement", index);
    if (element) yield element;
  }
}

export class Client implements Disposable {
  /** Also the tree filter: the default one, the control view, loses Qt's elements. */
  readonly everything: Instance<typeof IUIAutomationCondition>;
  readonly elementRequest: Instance<typeof IUIAutomationCacheRequest>;
  readonly subtreeRequest: Instance<typeof IUIAutomationCacheRequest>;

  private constructor(readonly automation: Instance<typeof IUIAutomation2>) {
    // By default a pattern's method focuses its element first.
    automation.local("put_AutoSetFocus", 0);
    automation.local("put_TransactionTimeout", TRANSACTION_MS);
    this.everything = automation.localObject(IUIAutomationCondition, "CreateTrueCondition")!;
    this.elementRequest = this.#request(win.TreeScope_Element);
    this.subtreeRequest = this.#request(win.TreeScope_Subtree);
  }

  static async connect(): Promise<Client> {
    // Loading it declares our DPI awareness, which decides the units of every rectangle.
    user32();
    const automation = await Com.create(CLSID_CUIAutomation8, IUIAutomation2).catch((thrown: ComError) => {
      throw new DesktopError("PLATFORM_NOT_SUPPORTED", "UI Automation could not be started", {
        suggestion: "agent-desktop doctor",
        platformDetail: thrown.message,
      });
    });
    return new Client(automation);
  }

  async fromWindow(hwnd: bigint): Promise<NativeElement> {
    const native = await patiently(() => this.automation.object(IUIAutomationElement, "ElementFromHandle", hwnd));
    if (!native) throw new ComError("ElementFromHandle", win.UIA_E_ELEMENTNOTAVAILABLE);
    return native;
  }

  /** The same element with fresh properties and, unless the request asks for them, none of its children. */
  async refresh(native: NativeElement, request = this.elementRequest): Promise<NativeElement> {
    const fresh = await patiently(() => native.object(IUIAutomationElement, "BuildUpdatedCache", request.address));
    if (!fresh) throw new ComError("BuildUpdatedCache", win.UIA_E_ELEMENTNOTAVAILABLE);
    return fresh;
  }

  /** The element's children or descendants, each with its properties. The caller owns them. */
  async below(native: NativeElement, scope: number): Promise<Generator<NativeElement>> {
    const query = [scope, this.everything.address, this.elementRequest.address];
    return elementsOf(await patiently(() => native.object(IUIAutomationElementArray, "FindAllBuildCache", ...query)));
  }

  [Symbol.dispose](): void {
    for (const object of [this.subtreeRequest, this.elementRequest, this.everything, this.automation]) {
      object[Symbol.dispose]();
    }
  }

  #request(scope: number): Instance<typeof IUIAutomationCacheRequest> {
    const request = this.automation.localObject(IUIAutomationCacheRequest, "CreateCacheRequest")!;
    // An older Windows refuses the ids that it does not know, and those then read as unsupported.
    for (const id of Object.values(PROPERTIES)) request.local("AddProperty", id);
    request.local("put_TreeFilter", this.everything.address);
    request.local("put_TreeScope", scope);
    return request;
  }
}
