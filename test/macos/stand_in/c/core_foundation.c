// Apple's CoreFoundation, with each Create, Retain and Release that the back end calls entered in the ledger.
// It is opened rather than linked, so that its own calls to these names do not come back here.
#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef const void *CFTypeRef;
CFTypeRef ledger_give(CFTypeRef, const char *);
bool ledger_take(CFTypeRef);
void fault(const char *, ...);

static void *foundation;
static _Atomic long *turns;
static __typeof__(ledger_give) *give;
static __typeof__(ledger_take) *take;
static __typeof__(fault) *report;

CFTypeRef kCFBooleanTrue, kCFBooleanFalse, kCFRunLoopDefaultMode;
void *kCFTypeArrayCallBacks[5], *kCFTypeDictionaryKeyCallBacks[6], *kCFTypeDictionaryValueCallBacks[5];

#define COPY(name) memcpy(&name, dlsym(foundation, #name), sizeof name)

__attribute__((constructor)) static void load(void) {
  foundation = dlopen(FOUNDATION, RTLD_NOW);
  void *stand_in = dlopen("/usr/lib/libstand_in.so", RTLD_NOW);
  give = dlsym(stand_in, "ledger_give");
  take = dlsym(stand_in, "ledger_take");
  report = dlsym(stand_in, "fault");
  turns = dlsym(stand_in, "run_loop_turns");
  COPY(kCFBooleanTrue), COPY(kCFBooleanFalse), COPY(kCFRunLoopDefaultMode);
  COPY(kCFTypeArrayCallBacks), COPY(kCFTypeDictionaryKeyCallBacks), COPY(kCFTypeDictionaryValueCallBacks);
}

#define REAL(name) ({ static __typeof__(name) *real; real ? real : (real = dlsym(foundation, #name)); })

#define FORWARD(name) \
  static void *resolve_##name(void) { return dlsym(foundation, #name); } \
  void name(void) __attribute__((ifunc("resolve_" #name)));

FORWARD(CFEqual) FORWARD(CFHash) FORWARD(CFGetTypeID)
FORWARD(CFStringGetTypeID) FORWARD(CFStringGetLength) FORWARD(CFStringGetCharacters)
FORWARD(CFNumberGetTypeID) FORWARD(CFNumberGetValue) FORWARD(CFBooleanGetTypeID) FORWARD(CFBooleanGetValue)
FORWARD(CFArrayGetTypeID) FORWARD(CFArrayGetCount) FORWARD(CFArrayGetValueAtIndex)
FORWARD(CFDictionaryGetTypeID) FORWARD(CFDictionaryGetCount) FORWARD(CFDictionaryGetKeysAndValues)
FORWARD(CFDataGetLength) FORWARD(CFDataGetBytes) FORWARD(CFURLGetTypeID) FORWARD(CFURLGetString)
FORWARD(CFDateGetTypeID) FORWARD(CFDateGetAbsoluteTime)
FORWARD(CFAttributedStringGetTypeID) FORWARD(CFAttributedStringGetString)
FORWARD(CFRunLoopGetCurrent) FORWARD(CFRunLoopAddSource) FORWARD(CFRunLoopRemoveSource)

#define OWNED(name, parameters, arguments) \
  CFTypeRef name parameters { return give(REAL(name) arguments, #name); }

OWNED(CFRetain, (CFTypeRef object), (object))
OWNED(CFStringCreateWithCharacters, (CFTypeRef allocator, void *units, long length), (allocator, units, length))
OWNED(CFNumberCreate, (CFTypeRef allocator, long type, void *value), (allocator, type, value))
OWNED(CFDataCreate, (CFTypeRef allocator, void *bytes, long length), (allocator, bytes, length))
OWNED(CFArrayCreate, (CFTypeRef allocator, void *items, long count, void *callbacks),
      (allocator, items, count, callbacks))
OWNED(CFDictionaryCreate, (CFTypeRef allocator, void *keys, void *values, long count, void *for_keys, void *for_values),
      (allocator, keys, values, count, for_keys, for_values))

void CFRelease(CFTypeRef object) {
  if (take(object)) REAL(CFRelease)(object);
  else report("released %p, which it does not own", object);
}

int32_t CFRunLoopRunInMode(CFTypeRef mode, double seconds, unsigned char return_after_source) {
  ++*turns;
  return REAL(CFRunLoopRunInMode)(mode, seconds, return_after_source);
}
