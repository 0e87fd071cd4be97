export const CLSID_CUIAutomation8 = "e22ad333-b25f-460c-83d0-0581107395c9";
export const CLSID_ShellLink = "00021401-0000-0000-c000-000000000046";
export const CLSID_ApplicationActivationManager = "45ba127d-10a8-46ea-8ab7-56ea9078943c";
export const BHID_EnumItems = "94f60519-2850-4924-aa5a-d15e84868039";
