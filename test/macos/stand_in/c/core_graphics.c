// The window list, displays, events and keyboard layouts, with the signatures of Apple's headers.
#include <stdarg.h>
#include <string.h>

#include "stand_in.h"

CFTypeRef kCGWindowNumber, kCGWindowOwnerPID, kCGWindowLayer, kCGWindowBounds, kCGWindowName, kCGWindowAlpha,
    kCGWindowIsOnscreen, kTISPropertyUnicodeKeyLayoutData;

#define KEY(name) name = string_create(#name)
__attribute__((constructor)) static void load(void) {
  KEY(kCGWindowNumber), KEY(kCGWindowOwnerPID), KEY(kCGWindowLayer), KEY(kCGWindowBounds), KEY(kCGWindowName);
  KEY(kCGWindowAlpha), KEY(kCGWindowIsOnscreen), KEY(kTISPropertyUnicodeKeyLayoutData);
}

CFTypeRef CGWindowListCopyWindowInfo(uint32_t option, uint32_t relative_to) {
  return ledger_give(ASK("windowList", "d", (double)option), __func__);
}
CFTypeRef CGSessionCopyCurrentDictionary(void) { return ledger_give(ASK("session", ""), __func__); }
bool CGPreflightScreenCaptureAccess(void) { return reply_number(ASK("granted", "s", "screen_recording")); }
bool CGRequestScreenCaptureAccess(void) { return ASK("prompt", "s", "screen_recording"), CGPreflightScreenCaptureAccess(); }

// The main display is listed last, since nothing promises that it comes first.
uint32_t CGMainDisplayID(void) { return 1; }
int32_t CGGetActiveDisplayList(uint32_t most, uint32_t *displays, uint32_t *count) {
  return displays[0] = 2, displays[1] = 1, *count = 2, 0;
}
CGRect CGDisplayBounds(uint32_t display) {
  double numbers[5];
  reply_numbers(ASK("display", "d", (double)display), numbers);
  return (CGRect){numbers[0], numbers[1], numbers[2], numbers[3]};
}
CFTypeRef CGDisplayCopyDisplayMode(uint32_t display) {
  double numbers[5];
  reply_numbers(ASK("display", "d", (double)display), numbers);
  return ledger_give(object_create(OBJECT, 0, numbers[2], numbers[2] * numbers[4]), __func__);
}
size_t CGDisplayModeGetWidth(const Object *mode) { return mode->first; }
size_t CGDisplayModeGetPixelWidth(const Object *mode) { return mode->second; }

CFTypeRef CGEventSourceCreate(int32_t state) { return ledger_give(object_create(OBJECT, 0, state, 0), __func__); }
void CGEventSourceSetLocalEventsSuppressionInterval(CFTypeRef source, double seconds) {}
double CGEventSourceSecondsSinceLastEventType(int32_t state, uint32_t type) { return reply_number(ASK("idleSeconds", "")); }
bool CGEventSourceButtonState(int32_t state, uint32_t button) { return reply_number(ASK("buttonDown", "d", (double)button)); }
uint64_t CGEventSourceFlagsState(int32_t state) { return reply_number(ASK("flags", "")); }

// A member that is set again overrides the earlier one when the JSON is parsed.
static Object *with(Object *event, const char *format, ...) {
  size_t used = strlen(event->fields);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(event->fields + used, sizeof event->fields - used, format, arguments);
  va_end(arguments);
  return event;
}

static Object *event_create(uint32_t type, const char *origin) {
  return with((Object *)ledger_give(object_create(EVENT, 0, 0, 0), origin), "\"type\":%u", type);
}

CFTypeRef CGEventCreate(CFTypeRef source) { return event_create(0, __func__); }
CGPoint CGEventGetLocation(CFTypeRef event) {
  double numbers[2];
  reply_numbers(ASK("pointer", ""), numbers);
  return (CGPoint){numbers[0], numbers[1]};
}
void CGEventSetLocation(Object *event, CGPoint at) { with(event, ",\"x\":%g,\"y\":%g", at.x, at.y); }
void CGEventSetWindowLocation(Object *event, CGPoint at) { with(event, ",\"windowX\":%g,\"windowY\":%g", at.x, at.y); }
void CGEventSetFlags(Object *event, uint64_t flags) { with(event, ",\"flags\":%lu", flags); }
void CGEventSetIntegerValueField(Object *event, uint32_t field, int64_t value) { with(event, ",\"%u\":%ld", field, value); }

CFTypeRef CGEventCreateKeyboardEvent(CFTypeRef source, uint16_t code, bool down) {
  return with(event_create(down ? 10 : 11, __func__), ",\"code\":%u", code);
}
CFTypeRef CGEventCreateMouseEvent(CFTypeRef source, uint32_t type, CGPoint at, uint32_t button) {
  return with(event_create(type, __func__), ",\"x\":%g,\"y\":%g,\"button\":%u", at.x, at.y, button);
}
CFTypeRef CGEventCreateScrollWheelEvent2(CFTypeRef source, uint32_t units, uint32_t count, int32_t up, int32_t left, int32_t third) {
  return with(event_create(22, __func__), ",\"up\":%d,\"left\":%d", up, count > 1 ? left : 0);
}
void CGEventKeyboardSetUnicodeString(Object *event, unsigned long length, const uint16_t *units) {
  with(event, ",\"text\":\"");
  for (unsigned long at = 0; at < length && at < 20; at++) with(event, "\\u%04x", units[at]);
  with(event, "\"");
}
void CGEventPost(uint32_t tap, const Object *event) { ASK("post", "j", event->fields); }
void CGEventPostToPid(int pid, const Object *event) { ASK("post", "jd", event->fields, (double)pid); }

// Here a layout's data is the plain characters of keys 0 to 63, and then the shifted ones.
static void release_layout(void *data) { CFRelease(data); }
CFTypeRef TISCopyCurrentASCIICapableKeyboardLayoutInputSource(void) {
  Object *source = object_create(OBJECT, 0, 0, 0);
  source->state = (void *)ASK("layout", ""), source->finalize = release_layout;
  return ledger_give(source, __func__);
}
CFTypeRef TISGetInputSourceProperty(const Object *source, CFTypeRef key) {
  return key == kTISPropertyUnicodeKeyLayoutData ? source->state : NULL;
}
uint8_t LMGetKbdType(void) { return 40; }
int32_t UCKeyTranslate(const uint16_t *layout, uint16_t code, uint16_t action, uint32_t modifiers, uint32_t keyboard,
                       uint32_t options, uint32_t *dead_keys, unsigned long most, unsigned long *length, uint16_t *units) {
  units[0] = code < 64 ? layout[code + (modifiers & 2 ? 64 : 0)] : 0;
  return *length = units[0] != 0, 0;
}
