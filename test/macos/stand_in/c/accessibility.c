// The AXUIElement, AXValue, AXObserver and Pasteboard functions, with the signatures of Apple's headers.
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "stand_in.h"

typedef int32_t AXError;
enum { kAXErrorIllegalArgument = -25201, kAXErrorCannotComplete = -25204 };
enum { kAXValueTypeCFRange = 4, kAXValueTypeAXError = 5 };

CFTypeRef kAXTrustedCheckOptionPrompt;
__attribute__((constructor)) static void load(void) { kAXTrustedCheckOptionPrompt = string_create("AXTrustedCheckOptionPrompt"); }

Boolean AXIsProcessTrusted(void) { return reply_number(ASK("granted", "s", "accessibility")); }
Boolean AXIsProcessTrustedWithOptions(CFTypeRef options) {
  if (CFDictionaryGetValue(options, kAXTrustedCheckOptionPrompt) == kCFBooleanTrue) ASK("prompt", "s", "accessibility");
  return AXIsProcessTrusted();
}

unsigned long AXUIElementGetTypeID(void) { return kind_type_id(ELEMENT); }
CFTypeRef AXUIElementCreateApplication(int pid) { return ledger_give(object_create(ELEMENT, 0, pid, 0), __func__); }

static const Object *owned(const Object *object) {
  if (!ledger_owns(object)) fault("used %p without owning it", object);
  return object;
}

AXError AXUIElementGetPid(const Object *element, int *pid) { return *pid = owned(element)->first, 0; }

AXError AXUIElementSetMessagingTimeout(Object *element, float seconds) {
  if (!(seconds >= 0.001f && seconds <= 60)) fault("set a messaging timeout of %g seconds", seconds);
  return element->timeout = seconds, 0;
}

static double timeout_of(const Object *element) {
  if (gettid() == getpid()) fault("sent an accessibility message from the main thread");
  if (owned(element)->timeout == 0) fault("sent an accessibility message without a timeout");
  return element->timeout;
}

// A reply is the error and then, on success, the value.
static AXError unpack(CFTypeRef reply, CFTypeRef *copy, double *number, const char *origin) {
  if (!reply) return kAXErrorCannotComplete;
  AXError error = number_of(CFArrayGetValueAtIndex(reply, 0));
  if (!error && copy) *copy = ledger_give(CFRetain(CFArrayGetValueAtIndex(reply, 1)), origin);
  if (!error && number) *number = number_of(CFArrayGetValueAtIndex(reply, 1));
  CFRelease(reply);
  return error;
}

#define MESSAGE(copy, number, name, types, ...) \
  unpack(model_ask(timeout_of(element), "ax", "so" types, name, element, ##__VA_ARGS__), copy, number, __func__)
#define NUMBER_MESSAGE(out, ...) \
  ({ double number; AXError error = MESSAGE(NULL, &number, __VA_ARGS__); if (!error) *out = number; error; })

AXError AXUIElementCopyMultipleAttributeValues(const Object *element, CFTypeRef names, uint32_t options, CFTypeRef *values) {
  return MESSAGE(values, NULL, "attributes", "od", names, (double)options);
}
AXError AXUIElementCopyAttributeValues(const Object *element, CFTypeRef name, long index, long most, CFTypeRef *values) {
  return MESSAGE(values, NULL, "slice", "odd", name, (double)index, (double)most);
}
AXError AXUIElementGetAttributeValueCount(const Object *element, CFTypeRef name, long *count) {
  return NUMBER_MESSAGE(count, "count", "o", name);
}
AXError AXUIElementIsAttributeSettable(const Object *element, CFTypeRef name, Boolean *settable) {
  return NUMBER_MESSAGE(settable, "settable", "o", name);
}
AXError AXUIElementSetAttributeValue(const Object *element, CFTypeRef name, CFTypeRef value) {
  return MESSAGE(NULL, NULL, "set", "oo", name, value);
}
AXError AXUIElementCopyActionNames(const Object *element, CFTypeRef *names) { return MESSAGE(names, NULL, "actions", ""); }
AXError AXUIElementPerformAction(const Object *element, CFTypeRef action) { return MESSAGE(NULL, NULL, "perform", "o", action); }
AXError AXUIElementCopyElementAtPosition(const Object *element, float x, float y, CFTypeRef *hit) {
  return MESSAGE(hit, NULL, "hit", "dd", (double)x, (double)y);
}
AXError _AXUIElementGetWindow(const Object *element, uint32_t *window) { return NUMBER_MESSAGE(window, "window", ""); }

unsigned long AXValueGetTypeID(void) { return kind_type_id(AX_VALUE); }
uint32_t AXValueGetType(const Object *value) { return value->id; }

CFTypeRef AXValueCreate(uint32_t type, const void *value) {
  const CFRange *range = value;
  const CGPoint *point = value;
  return ledger_give(type == kAXValueTypeCFRange ? object_create(AX_VALUE, type, range->location, range->length)
                                                 : object_create(AX_VALUE, type, point->x, point->y), __func__);
}

Boolean AXValueGetValue(const Object *value, uint32_t type, void *out) {
  if (type != value->id) return false;
  if (type == kAXValueTypeAXError) *(AXError *)out = value->first;
  else if (type == kAXValueTypeCFRange) *(CFRange *)out = (CFRange){value->first, value->second};
  else *(CGPoint *)out = (CGPoint){value->first, value->second};
  return true;
}

// The model writes a byte for each notification. A thread signals the source, and only a run loop calls back.
typedef struct {
  const Object *observer;
  void (*callback)(CFTypeRef observer, CFTypeRef element, CFTypeRef notification, void *context);
  CFTypeRef source;
  int fd;
  pthread_t thread;
} Observer;

static void *listen_for_notifications(void *state) {
  Observer *self = state;
  for (char bytes[64]; read(self->fd, bytes, sizeof bytes) > 0;) CFRunLoopSourceSignal(self->source);
  return NULL;
}

static void call_back(void *state) {
  Observer *self = state;
  CFTypeRef element = object_create(ELEMENT, 0, self->observer->first, 0), name = string_create("AXValueChanged");
  self->callback(self->observer, element, name, NULL);
  CFRelease(element), CFRelease(name);
}

static void end_observer(void *state) {
  Observer *self = state;
  shutdown(self->fd, SHUT_RDWR);
  pthread_join(self->thread, NULL);
  close(self->fd);
  CFRunLoopSourceInvalidate(self->source), CFRelease(self->source);
  free(self);
}

AXError AXObserverCreate(int pid, void *callback, CFTypeRef *out) {
  static int created;
  if (pid <= 0) return kAXErrorIllegalArgument;
  Object *observer = object_create(OBSERVER, getpid() * 1e6 + ++created, pid, 0);
  Observer *self = observer->state = malloc(sizeof *self);
  CFRunLoopSourceContext context = {.info = self, .perform = call_back};
  *self = (Observer){observer, callback, CFRunLoopSourceCreate(NULL, 0, &context), model_connect(), 0};
  dprintf(self->fd, "[%d,0,\"observe\",%.17g]\n", getpid(), observer->id);
  pthread_create(&self->thread, NULL, listen_for_notifications, self);
  observer->finalize = end_observer;
  return *out = ledger_give(observer, __func__), 0;
}
CFTypeRef AXObserverGetRunLoopSource(const Object *observer) { return ((Observer *)owned(observer)->state)->source; }
AXError AXObserverAddNotification(const Object *observer, const Object *element, CFTypeRef name, void *context) {
  return MESSAGE(NULL, NULL, "subscribe", "do", owned(observer)->id, name);
}

#define BOARD(copy, number, name, types, ...) \
  unpack(ASK("pasteboard", "so" types, name, owned(board), ##__VA_ARGS__), copy, number, __func__)

int32_t PasteboardCreate(CFTypeRef name, CFTypeRef *board) { return unpack(ASK("pasteboardCreate", "o", name), board, NULL, __func__); }
uint32_t PasteboardSynchronize(const Object *board) { return BOARD(NULL, NULL, "synchronize", ""); }
int32_t PasteboardClear(const Object *board) { return BOARD(NULL, NULL, "clear", ""); }
int32_t PasteboardGetItemCount(const Object *board, unsigned long *count) {
  double number = 0;
  int32_t status = BOARD(NULL, &number, "count", "");
  return *count = number, status;
}
int32_t PasteboardGetItemIdentifier(const Object *board, long index, uintptr_t *item) {
  double number = 0;
  int32_t status = BOARD(NULL, &number, "identifier", "d", (double)index);
  return *item = number, status;
}
int32_t PasteboardCopyItemFlavors(const Object *board, uintptr_t item, CFTypeRef *flavors) {
  return BOARD(flavors, NULL, "flavors", "d", (double)item);
}
int32_t PasteboardCopyItemFlavorData(const Object *board, uintptr_t item, CFTypeRef flavor, CFTypeRef *data) {
  return BOARD(data, NULL, "data", "do", (double)item, flavor);
}
int32_t PasteboardPutItemFlavor(const Object *board, uintptr_t item, CFTypeRef flavor, CFTypeRef data, uint32_t flags) {
  return BOARD(NULL, NULL, "put", "doo", (double)item, flavor, data);
}
