/** COM interfaces, each method as its vtable slot and its parameters after `this`. All return an HRESULT. */
import type { Interface } from "./com.ts";

const PTR = "usize", BUF = "buffer", INT = "i32", DOUBLE = "f64";
const VARIANT = { struct: ["u64", "u64", "u64"] } as const;

function define<const M extends Interface["methods"]>(iid: string, methods: M): Interface<M> {
  return { iid, methods, remote: false };
}

/** An object that stands for one in another process. */
function defineRemote<const M extends Interface["methods"]>(iid: string, methods: M): Interface<M> {
  return { iid, methods, remote: true };
}

export const IUnknown = define("00000000-0000-0000-c000-000000000046", { QueryInterface: [0, BUF, BUF], Release: [2] });

export const IUIAutomation2 = define("34723aff-0c9d-49d0-9896-7ab52df8cd8a", {
  ElementFromHandle: [6, PTR, BUF],
  ElementFromPointBuildCache: [11, PTR, PTR, BUF],
  CreateCacheRequest: [20, BUF],
  CreateTrueCondition: [21, BUF],
  put_AutoSetFocus: [59, INT],
  put_TransactionTimeout: [63, INT],
});

export const IUIAutomationCondition = define("352ffba8-0973-437c-a61f-f64cafd81df9", {});

export const IUIAutomationCacheRequest = define("b32a92b5-bc25-4078-9c08-d7ee95c48e03", {
  AddProperty: [3, INT],
  put_TreeScope: [7, INT],
  put_TreeFilter: [9, PTR],
});

export const IUIAutomationElement = defineRemote("d22108aa-8ac5-49a5-837b-37bbb3d7591e", {
  SetFocus: [3],
  FindAllBuildCache: [8, INT, PTR, PTR, BUF],
  BuildUpdatedCache: [9, PTR, BUF],
  GetCachedPropertyValueEx: [13, INT, INT, BUF],
  GetCurrentPatternAs: [14, INT, BUF, BUF],
  GetCachedChildren: [19, BUF],
});

export const IUIAutomationElementArray = defineRemote("14314595-b4bc-4055-95f2-58f2e42c9855", {
  get_Length: [3, BUF],
  GetElement: [4, INT, BUF],
});

export const IUIAutomationInvokePattern = defineRemote("fb377fbe-8ea6-46d5-9c73-6499642d3059", { Invoke: [3] });
export const IUIAutomationValuePattern = defineRemote("a94cd8b1-0844-4cd6-9d2d-640537ab39e9", { SetValue: [3, PTR] });
export const IUIAutomationTogglePattern = defineRemote("94cf8058-9b8d-4ab9-8bfd-4cd0a33c8c70", { Toggle: [3] });
export const IUIAutomationSelectionItemPattern = defineRemote("a8efa66a-0fda-421a-9194-38021f3578ea", { Select: [3] });
export const IUIAutomationScrollPattern = defineRemote("88f4d42a-e881-459d-a77c-73bbbb7e02dc", {
  Scroll: [3, INT, INT],
});
export const IUIAutomationRangeValuePattern = defineRemote("59213f4f-7346-49e5-b120-80555987a148", {
  SetValue: [3, DOUBLE],
});
export const IUIAutomationExpandCollapsePattern = defineRemote("619be086-1f4e-4ee4-bafa-210128738730", {
  Expand: [3],
  Collapse: [4],
});
export const IUIAutomationScrollItemPattern = defineRemote("b488300f-d015-4f19-9c29-bb595e3645ef", {
  ScrollIntoView: [3],
});
export const IUIAutomationGridPattern = defineRemote("414c3cdc-856b-4f5b-8538-3131c6302550", {
  GetItem: [3, INT, INT, BUF],
});
export const IUIAutomationTablePattern = defineRemote("620e691c-ea96-4710-a850-754b24ce2417", {
  GetCurrentColumnHeaders: [4, BUF],
});
export const IUIAutomationTextPattern = defineRemote("32eba289-3583-42c9-9c59-3b6d9a1e9b6a", {
  GetSelection: [5, BUF],
  get_DocumentRange: [7, BUF],
});
export const IUIAutomationTextRangeArray = defineRemote("ce4ae76a-e717-4c98-81ea-47371d028eb6", {
  get_Length: [3, BUF],
  GetElement: [4, INT, BUF],
});

export const IUIAutomationLegacyIAccessiblePattern = defineRemote("828055ad-355b-4435-86d5-3b51c14a9b1b", {
  Select: [3, INT],
  DoDefaultAction: [4],
  SetValue: [5, BUF],
});

export const IUIAutomationTextRange = defineRemote("a543cc6a-f4ae-494b-8239-c814481187a8", {
  GetText: [12, INT, BUF],
  MoveEndpointByUnit: [14, INT, INT, INT, BUF],
  MoveEndpointByRange: [15, INT, PTR, INT],
  Select: [16],
});

export const IAccessible = defineRemote("618736e0-3c3d-11cf-810c-00aa00389b71", {
  get_accName: [10, VARIANT, BUF],
  get_accRole: [13, VARIANT, BUF],
});

export const IShellLinkW = define("000214f9-0000-0000-c000-000000000046", {
  GetPath: [3, BUF, INT, PTR, INT],
  GetWorkingDirectory: [8, BUF, INT],
  GetArguments: [10, BUF, INT],
});

export const IPersistFile = define("0000010b-0000-0000-c000-000000000046", { Load: [5, BUF, INT] });
export const IShellItem = defineRemote("43826d1e-e718-42ee-bc55-a1e261c37bfe", {
  BindToHandler: [3, PTR, BUF, BUF, BUF],
  GetDisplayName: [5, INT, BUF],
});
export const IEnumShellItems = defineRemote("70629033-e363-4a28-a567-0db78006e6d7", { Next: [3, INT, BUF, BUF] });
export const IApplicationActivationManager = defineRemote("2e941141-7f97-4756-ba1d-9decde894a3d", {
  ActivateApplication: [3, BUF, BUF, INT, BUF],
});
