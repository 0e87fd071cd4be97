/*
 * Stands in for UI Automation's client library, in the process that loads it, for what Wine lacks. A test builds the
 * tree. It counts live objects and the calls that would cross processes, and logs each action. The vtables come from
 * the SDK's headers, so a call through a wrong slot lands on a null pointer.
 */
#include "../headers.h"
#include <stdio.h>

#define EXPORT __declspec(dllexport)
#define UNKNOWN .QueryInterface = (void *)query, .AddRef = (void *)add_ref, .Release = (void *)release
enum { MAX_NODES = 6000, FIRST_PROPERTY = UIA_RuntimeIdPropertyId, PROPERTY_COUNT = 200 };

/* A list that only grows at its head, so that a cache keeps the values of its own moment. */
typedef struct Property { int id; VARIANT value; struct Property *older; } Property;

typedef struct {
  int parent, selection[2], uncached, failures_left;
  unsigned long long patterns;
  HRESULT failure;
  Property *properties;
} Node;

/* Every kind of object: element, array, cache request, pattern and text range. */
typedef struct Object {
  const void *vtable;
  LONG references;
  int node, scope, filtered, count, *members, ends[2];
  char requested[PROPERTY_COUNT];
  Property *cache;
} Object;

static Node nodes[MAX_NODES];
static int node_count, refuses_subtree, auto_focus = TRUE;
static LONG live, calls;
static char actions[8192];
static HANDLE gate;
static const IUIAutomationElementVtbl element_vtable;
static const IUIAutomationElementArrayVtbl array_vtable;
static const IUIAutomationTextRangeVtbl range_vtable;

static ULONG add_ref(Object *self) { return InterlockedIncrement(&self->references); }
static HRESULT query(Object *self, REFIID iid, void **out) { add_ref(*out = self); return S_OK; }

static ULONG release(Object *self) {
  LONG left = InterlockedDecrement(&self->references);
  if (left < 0) abort();
  /* The memory is kept, so that a second release aborts and a later call crashes. */
  if (left == 0) { self->vtable = NULL; InterlockedDecrement(&live); }
  return left;
}

static Object *create(const void *vtable, int node, const Object *request) {
  Object *object = calloc(1, sizeof *object);
  if (request) *object = *request;
  object->vtable = vtable, object->references = 1, object->node = node, object->cache = nodes[node].properties;
  InterlockedIncrement(&live);
  return object;
}

static VARIANT *find(Property *list, int id) {
  for (; list; list = list->older) if (list->id == id) return &list->value;
  return NULL;
}

static VARIANT *set(int node, int id, VARTYPE type) {
  Property *property = calloc(1, sizeof *property);
  *property = (Property){.id = id, .value.vt = type, .older = nodes[node].properties};
  return &(nodes[node].properties = property)->value;
}

static int number(int node, int id) { VARIANT *value = find(nodes[node].properties, id); return value ? value->lVal : -1; }

static HRESULT cross(int node) {
  InterlockedIncrement(&calls);
  return nodes[node].failures_left && nodes[node].failures_left-- ? nodes[node].failure : S_OK;
}

static HRESULT act(Object *self, const char *format, ...) {
  va_list values;
  va_start(values, format);
  char *end = actions + strlen(actions);
  end += sprintf(end, "%d %s", self->node, auto_focus ? "SetFocus+" : "");
  strcpy(end + vsprintf(end, format, values), "\n");
  va_end(values);
  WaitForSingleObject(gate, INFINITE);
  return cross(self->node);
}

static HRESULT fetch(int node, Object *request, Object **out) {
  *out = NULL;
  if (request->scope == TreeScope_Subtree && refuses_subtree) return E_NOTIMPL;
  if (!request->filtered) return E_UNEXPECTED;
  HRESULT status = cross(node);
  if (status == S_OK) *out = create(&element_vtable, node, request);
  return status;
}

static int is_below(int node, int ancestor) {
  return nodes[node].parent == ancestor || (nodes[node].parent >= 0 && is_below(nodes[node].parent, ancestor));
}

/* An empty result is a null pointer. */
static HRESULT gather(int parent, int scope, int type, Object *request, Object **out) {
  int members[MAX_NODES], count = 0;
  for (int node = parent + 1; node < node_count; node++) {
    int inside = scope == TreeScope_Children ? nodes[node].parent == parent : is_below(node, parent);
    if (inside && (!type || number(node, UIA_ControlTypePropertyId) == type)) members[count++] = node;
  }
  if (!(*out = count ? create(&array_vtable, parent, request) : NULL)) return S_OK;
  (*out)->members = memcpy(malloc(count * sizeof(int)), members, count * sizeof(int));
  (*out)->count = count;
  return S_OK;
}

static HRESULT length(Object *self, int *out) { *out = self->count; return S_OK; }
static HRESULT member(Object *self, int index, Object **out) { *out = create(&element_vtable, self->members[index], self); return S_OK; }
static const IUIAutomationElementArrayVtbl array_vtable = {UNKNOWN, .get_Length = (void *)length, .GetElement = (void *)member};

/* Text ranges count UTF-16 units, as most providers do. */
static BSTR text_of(int node) { VARIANT *text = find(nodes[node].properties, UIA_ValueValuePropertyId); return text ? text->bstrVal : NULL; }

static HRESULT range(Object *self, int start, int end, Object **out) {
  *out = create(&range_vtable, self->node, NULL);
  (*out)->ends[0] = start, (*out)->ends[1] = end;
  return cross(self->node);
}

static HRESULT move_to(Object *self, int endpoint, int place) {
  self->ends[endpoint] = max(0, min(place, (int)SysStringLen(text_of(self->node))));
  if (self->ends[0] > self->ends[1]) self->ends[!endpoint] = self->ends[endpoint];
  return cross(self->node);
}

static HRESULT get_text(Object *self, int limit, BSTR *out) {
  *out = SysAllocStringLen(text_of(self->node) + self->ends[0], min((UINT)limit, (UINT)(self->ends[1] - self->ends[0])));
  return cross(self->node);
}

static HRESULT move_by_unit(Object *self, int endpoint, int unit, int count, int *moved) {
  return unit == TextUnit_Character ? move_to(self, endpoint, self->ends[endpoint] + (*moved = count)) : E_INVALIDARG;
}

static HRESULT move_by_range(Object *self, int endpoint, Object *other, int theirs) { return move_to(self, endpoint, other->ends[theirs]); }
static HRESULT select_range(Object *self) {
  memcpy(nodes[self->node].selection, self->ends, sizeof self->ends);
  return act(self, "SelectText %d %d", self->ends[0], self->ends[1]);
}

static const IUIAutomationTextRangeVtbl range_vtable = {UNKNOWN, .GetText = (void *)get_text, .Select = (void *)select_range,
  .MoveEndpointByUnit = (void *)move_by_unit, .MoveEndpointByRange = (void *)move_by_range};

static HRESULT one(Object *self, int *out) { *out = 1; return S_OK; }
static HRESULT selected(Object *self, int index, Object **out) { return range(self, nodes[self->node].selection[0], nodes[self->node].selection[1], out); }
static const IUIAutomationTextRangeArrayVtbl ranges_vtable = {UNKNOWN, .get_Length = (void *)one, .GetElement = (void *)selected};
static HRESULT selection(Object *self, Object **out) { *out = create(&ranges_vtable, self->node, NULL); return cross(self->node); }
static HRESULT document(Object *self, Object **out) { return range(self, 0, SysStringLen(text_of(self->node)), out); }

#define ACTION(name) static HRESULT name(Object *self) { return act(self, #name); }
ACTION(Invoke) ACTION(Toggle) ACTION(Select) ACTION(Expand) ACTION(Collapse) ACTION(ScrollIntoView) ACTION(DoDefaultAction) ACTION(Focus)
static HRESULT set_number(Object *self, double value) { return act(self, "SetRangeValue %g", value); }
static HRESULT scroll(Object *self, int across, int down) { return act(self, "Scroll %d %d", across, down); }
static HRESULT legacy_select(Object *self, long flags) { return act(self, "LegacySelect %ld", flags); }

static HRESULT set_value(Object *self, BSTR text) {
  char utf8[1024] = "";
  WideCharToMultiByte(CP_UTF8, 0, text, SysStringLen(text), utf8, sizeof utf8 - 1, NULL, NULL);
  set(self->node, UIA_ValueValuePropertyId, VT_BSTR)->bstrVal = SysAllocString(text);
  return act(self, "SetValue %s", utf8);
}

static HRESULT cell(Object *self, int row, int column, Object **out) {
  for (int node = self->node + 1; node < node_count; node++) {
    if (number(node, UIA_GridItemRowPropertyId) != row || number(node, UIA_GridItemColumnPropertyId) != column) continue;
    *out = create(&element_vtable, node, NULL);
    return cross(node);
  }
  return E_INVALIDARG;
}

static HRESULT headers(Object *self, Object **out) {
  cross(self->node);
  return gather(self->node, TreeScope_Descendants, UIA_HeaderItemControlTypeId, NULL, out);
}

#define PATTERN(name, ...) \
  {UIA_##name##PatternId, &IID_IUIAutomation##name##Pattern, &(IUIAutomation##name##PatternVtbl){UNKNOWN, __VA_ARGS__}}
static const struct { int id; const IID *iid; const void *vtable; } patterns[] = {
  PATTERN(Invoke, .Invoke = (void *)Invoke),
  PATTERN(Toggle, .Toggle = (void *)Toggle),
  PATTERN(Value, .SetValue = (void *)set_value),
  PATTERN(RangeValue, .SetValue = (void *)set_number),
  PATTERN(SelectionItem, .Select = (void *)Select),
  PATTERN(ExpandCollapse, .Expand = (void *)Expand, .Collapse = (void *)Collapse),
  PATTERN(Scroll, .Scroll = (void *)scroll),
  PATTERN(ScrollItem, .ScrollIntoView = (void *)ScrollIntoView),
  PATTERN(Text, .GetSelection = (void *)selection, .get_DocumentRange = (void *)document),
  PATTERN(Grid, .GetItem = (void *)cell),
  PATTERN(Table, .GetCurrentColumnHeaders = (void *)headers),
  PATTERN(LegacyIAccessible, .Select = (void *)legacy_select, .DoDefaultAction = (void *)DoDefaultAction),
};

static HRESULT pattern(Object *self, int id, REFIID iid, Object **out) {
  *out = NULL;
  InterlockedIncrement(&calls);
  for (int index = 0; index < (int)ARRAYSIZE(patterns); index++) {
    if (patterns[index].id != id || !(nodes[self->node].patterns >> (id - UIA_InvokePatternId) & 1)) continue;
    if (!IsEqualIID(iid, patterns[index].iid)) return E_NOINTERFACE;
    *out = create(patterns[index].vtable, self->node, NULL);
  }
  return S_OK;
}

static HRESULT cached_property(Object *self, int id, BOOL no_default, VARIANT *out) {
  if (!self->requested[id - FIRST_PROPERTY] || !no_default) return E_INVALIDARG;
  VARIANT *value = find(self->cache, id);
  if (value) return VariantCopy(out, value);
  /* The "not supported" object, which the caller must release like any other. */
  out->vt = VT_UNKNOWN, out->punkVal = (IUnknown *)create(&array_vtable, 0, NULL);
  return S_OK;
}

static HRESULT cached_children(Object *self, Object **out) {
  if (nodes[self->node].uncached) return *out = NULL, S_OK;
  return self->scope == TreeScope_Subtree ? gather(self->node, TreeScope_Children, 0, self, out) : E_INVALIDARG;
}

static HRESULT find_all(Object *self, int scope, Object *condition, Object *request, Object **out) {
  HRESULT status = cross(self->node);
  return status == S_OK ? gather(self->node, scope, 0, request, out) : status;
}

static HRESULT update(Object *self, Object *request, Object **out) { return fetch(self->node, request, out); }
static const IUIAutomationElementVtbl element_vtable = {UNKNOWN, .SetFocus = (void *)Focus, .FindAllBuildCache = (void *)find_all,
  .BuildUpdatedCache = (void *)update, .GetCachedPropertyValueEx = (void *)cached_property,
  .GetCurrentPatternAs = (void *)pattern, .GetCachedChildren = (void *)cached_children};

static HRESULT add_property(Object *self, int id) { self->requested[id - FIRST_PROPERTY] = TRUE; return S_OK; }
static HRESULT put_scope(Object *self, int scope) { self->scope = scope; return S_OK; }
static HRESULT put_filter(Object *self, Object *condition) { self->filtered = condition != NULL; return S_OK; }
static const IUIAutomationCacheRequestVtbl request_vtable = {UNKNOWN, .AddProperty = (void *)add_property,
  .put_TreeScope = (void *)put_scope, .put_TreeFilter = (void *)put_filter};
static const IUIAutomationConditionVtbl condition_vtable = {UNKNOWN};

static HRESULT from_handle(Object *self, HWND window, Object **out) { *out = create(&element_vtable, 0, NULL); return cross(0); }

/* A test gives the element at a point an automation id of "x,y". */
static HRESULT from_point(Object *self, POINT point, Object *request, Object **out) {
  wchar_t wanted[32];
  wsprintf(wanted, L"%d,%d", point.x, point.y);
  for (int node = 0; node < node_count; node++) {
    VARIANT *id = find(nodes[node].properties, UIA_AutomationIdPropertyId);
    if (id && !wcscmp(id->bstrVal, wanted)) return fetch(node, request, out);
  }
  return fetch(0, request, out);
}

static HRESULT new_request(Object *self, Object **out) { *out = create(&request_vtable, 0, NULL); return S_OK; }
static HRESULT new_condition(Object *self, Object **out) { *out = create(&condition_vtable, 0, NULL); return S_OK; }
static HRESULT put_auto_focus(Object *self, BOOL value) { auto_focus = value; return S_OK; }
static HRESULT accept_anything(void) { return S_OK; }
static const IUIAutomation2Vtbl automation_vtable = {UNKNOWN, .ElementFromHandle = (void *)from_handle,
  .ElementFromPointBuildCache = (void *)from_point, .CreateCacheRequest = (void *)new_request,
  .CreateTrueCondition = (void *)new_condition, .put_AutoSetFocus = (void *)put_auto_focus,
  .put_TransactionTimeout = (void *)accept_anything};

static HRESULT new_automation(Object *self, IUnknown *outer, REFIID iid, Object **out) {
  auto_focus = TRUE;
  *out = IsEqualIID(iid, &IID_IUIAutomation2) ? create(&automation_vtable, 0, NULL) : NULL;
  return *out ? S_OK : E_NOINTERFACE;
}

/* From here on, this process gets the double when it asks COM for UI Automation. */
EXPORT HRESULT install(void) {
  static const IClassFactoryVtbl vtable = {UNKNOWN, .CreateInstance = (void *)new_automation, .LockServer = (void *)accept_anything};
  static Object factory = {&vtable, 1};
  DWORD cookie;
  gate = CreateEvent(NULL, TRUE, TRUE, NULL);
  CoInitializeEx(NULL, COINIT_MULTITHREADED);
  return CoRegisterClassObject(&CLSID_CUIAutomation8, (IUnknown *)&factory, CLSCTX_INPROC_SERVER, REGCLS_MULTIPLEUSE, &cookie);
}

EXPORT void reset(int refuse_subtree) { node_count = 0, actions[0] = 0, refuses_subtree = refuse_subtree; }
EXPORT void set_bool(int node, int id, int value) { set(node, id, VT_BOOL)->boolVal = value ? VARIANT_TRUE : VARIANT_FALSE; }
EXPORT void set_int(int node, int id, int value) { set(node, id, VT_I4)->lVal = value; }
EXPORT void set_double(int node, int id, double value) { set(node, id, VT_R8)->dblVal = value; }
EXPORT void set_text(int node, int id, const wchar_t *text) { set(node, id, VT_BSTR)->bstrVal = SysAllocString(text); }

static void set_array(int node, int id, VARTYPE type, const void *values, int count) {
  SAFEARRAY *array = set(node, id, VT_ARRAY | type)->parray = SafeArrayCreateVector(type, 0, count);
  memcpy(array->pvData, values, count * array->cbElements);
}

EXPORT void set_rectangle(int node, int id, const double *values) { set_array(node, id, VT_R8, values, 4); }

EXPORT int add_node(int parent) {
  nodes[node_count] = (Node){.parent = parent};
  set_array(node_count, UIA_RuntimeIdPropertyId, VT_I4, (int[]){42, node_count}, 2);
  return node_count++;
}

EXPORT void add_pattern(int node, int id) { nodes[node].patterns |= 1ULL << (id - UIA_InvokePatternId); }
/* With -1 `times`, for good. */
EXPORT void fail_with(int node, HRESULT status, int times) { nodes[node].failure = status, nodes[node].failures_left = times; }
/* A cached subtree ends here, as Chromium's can at a page. */
EXPORT void leave_uncached(int node) { nodes[node].uncached = TRUE; }
EXPORT void drop_runtime_id(int node) { set(node, UIA_RuntimeIdPropertyId, VT_EMPTY); }
/* While held, an action is logged and then stays inside the app, as one that opens a modal dialog can. */
EXPORT void hold_actions(int held) { held ? ResetEvent(gate) : SetEvent(gate); }
EXPORT int live_objects(void) { return live; }
EXPORT int crossings(void) { return calls; }
EXPORT const char *action_log(void) { return actions; }
