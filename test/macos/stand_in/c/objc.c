// The Objective-C runtime. The model holds the classes, and says what each method takes and gives.
#include <stdlib.h>
#include <string.h>

#include "stand_in.h"

#ifndef __x86_64__
#error "objc_msgSend below reads its arguments by the x86-64 calling convention"
#endif

double NSAppKitVersionNumber = 2299;

enum { MAX_POOLS = 32 };
static _Thread_local CFTypeRef pools[MAX_POOLS];
static _Thread_local int depth;

void *objc_autoreleasePoolPush(void) { return (void *)(pools[depth++] = CFArrayCreateMutable(NULL, 0, kCFTypeArrayCallBacks)); }

void objc_autoreleasePoolPop(void *pool) {
  if (depth == 0 || pools[depth - 1] != pool) return fault("popped an autorelease pool out of order");
  CFRelease(pools[--depth]);
}

static CFTypeRef autorelease(CFTypeRef object) {
  if (object) CFArrayAppendValue(pools[depth - 1], object), CFRelease(object);
  return object;
}

CFTypeRef objc_getClass(const char *name) { return ASK("class", "s", name); }

typedef struct { const char *name; char types[8]; } Selector;

// The types are the result's and then the arguments': @ object, v void, c BOOL, i int, q long, d double, R NSRect,
// and * for room for an NSRect.
const Selector *sel_registerName(const char *name) {
  Selector *selector = calloc(1, sizeof *selector);
  selector->name = strdup(name);
  CFTypeRef types = ASK("signature", "s", name);
  for (long at = 0; at < CFStringGetLength(types); at++) selector->types[at] = CFStringGetCharacterAtIndex(types, at);
  CFRelease(types);
  return selector;
}

static void append_number(CFTypeRef list, double value) {
  CFTypeRef number = CFNumberCreate(NULL, kCFNumberFloat64Type, &value);
  CFArrayAppendValue(list, number), CFRelease(number);
}

// These parameters cover every register and the first stack slot, so each caller's arguments land in some of them.
intptr_t objc_msgSend(CFTypeRef self, const Selector *selector, intptr_t i0, intptr_t i1, intptr_t i2, intptr_t i3,
                      double d0, double d1, double d2, double d3, CGRect rect) {
  if (!self) return 0;
  if (depth == 0) return fault("sent %s outside an autorelease pool", selector->name), 0;
  intptr_t integers[] = {i0, i1, i2, i3}, *integer = integers;
  double doubles[] = {d0, d1, d2, d3}, *real = doubles, *out = NULL;
  CFTypeRef list = autorelease(CFArrayCreateMutable(NULL, 0, kCFTypeArrayCallBacks));
  for (const char *type = selector->types + 1; *type; type++) {
    if (*type == '@') CFArrayAppendValue(list, (CFTypeRef)*integer++);
    else if (*type == '*') out = (double *)*integer++;
    else if (*type == 'd') append_number(list, *real++);
    else if (*type == 'R') for (int side = 0; side < 4; side++) append_number(list, ((double *)&rect)[side]);
    else append_number(list, *type == 'c' ? (int8_t)*integer : *type == 'i' ? (int32_t)*integer : *integer), integer++;
  }
  CFTypeRef reply = ASK("send", "oso", self, selector->name, list);
  if (out) return reply_numbers(reply, out), 0;
  if (selector->types[0] != '@') return reply_number(reply);
  if (strcmp(selector->name, "alloc") == 0) return (intptr_t)ledger_give(reply, "alloc");
  autorelease(reply);
  return (intptr_t)(strncmp(selector->name, "init", 4) == 0 ? self : reply);
}
