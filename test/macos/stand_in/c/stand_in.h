// What the stand-in's parts share. CoreFoundation is Apple's own, from the Swift runtime, which ships no headers for it.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef const void *CFTypeRef;
typedef unsigned char Boolean;
typedef struct { long location, length; } CFRange;
typedef struct { double x, y; } CGPoint;
typedef struct { double x, y, width, height; } CGRect;
typedef struct {
  long version;
  void *info, *retain, *release, *copyDescription, *equal, *hash, *schedule, *cancel;
  void (*perform)(void *);
} CFRunLoopSourceContext;

extern const CFTypeRef kCFBooleanTrue, kCFBooleanFalse, kCFNull;
extern const char kCFTypeArrayCallBacks[], kCFTypeDictionaryKeyCallBacks[], kCFTypeDictionaryValueCallBacks[];
CFTypeRef CFRetain(CFTypeRef);
void CFRelease(CFTypeRef);
unsigned long CFGetTypeID(CFTypeRef), CFStringGetTypeID(void), CFNumberGetTypeID(void), CFDataGetTypeID(void),
    CFArrayGetTypeID(void), CFDictionaryGetTypeID(void);
CFTypeRef CFStringCreateWithCharacters(CFTypeRef, const uint16_t *, long);
CFTypeRef CFStringCreateWithCString(CFTypeRef, const char *, uint32_t);
long CFStringGetLength(CFTypeRef);
uint16_t CFStringGetCharacterAtIndex(CFTypeRef, long);
CFTypeRef CFNumberCreate(CFTypeRef, long, const void *);
Boolean CFNumberGetValue(CFTypeRef, long, void *);
CFTypeRef CFDateCreate(CFTypeRef, double);
CFTypeRef CFDataCreate(CFTypeRef, const uint8_t *, long);
long CFDataGetLength(CFTypeRef);
const uint8_t *CFDataGetBytePtr(CFTypeRef);
CFTypeRef CFArrayCreateMutable(CFTypeRef, long, const void *);
void CFArrayAppendValue(CFTypeRef, CFTypeRef);
long CFArrayGetCount(CFTypeRef);
CFTypeRef CFArrayGetValueAtIndex(CFTypeRef, long);
CFTypeRef CFDictionaryCreateMutable(CFTypeRef, long, const void *, const void *);
void CFDictionarySetValue(CFTypeRef, CFTypeRef, CFTypeRef);
CFTypeRef CFDictionaryGetValue(CFTypeRef, CFTypeRef);
CFTypeRef CFURLCreateWithString(CFTypeRef, CFTypeRef, CFTypeRef);
CFTypeRef CFRunLoopSourceCreate(CFTypeRef, long, CFRunLoopSourceContext *);
void CFRunLoopSourceSignal(CFTypeRef), CFRunLoopSourceInvalidate(CFTypeRef);
unsigned long _CFRuntimeRegisterClass(const void *);
void *_CFRuntimeCreateInstance(CFTypeRef, unsigned long, long, void *);

enum { kCFStringEncodingUTF8 = 0x08000100, kCFNumberFloat64Type = 6 };

// The model's protocol.ts has the same numbers.
typedef enum { ELEMENT, AX_VALUE, OBSERVER, OBJECT, EVENT, KINDS } Kind;

// One layout serves every type that the stand-in adds to CoreFoundation.
typedef struct {
  char runtime_base[32];
  Kind kind;
  double id, first, second;  // An element's pid is `first`. An AXValue's type is `id`.
  float timeout;
  char fields[512];  // An event's JSON members.
  void *state;
  void (*finalize)(void *state);
} Object;

Object *object_create(Kind kind, double id, double first, double second);
unsigned long kind_type_id(Kind kind);
CFTypeRef string_create(const char *text);

// The ledger of the references that the back end owns.
CFTypeRef ledger_give(CFTypeRef object, const char *origin);
bool ledger_take(CFTypeRef object);
bool ledger_owns(CFTypeRef object);
void fault(const char *format, ...);
extern _Atomic long run_loop_turns;

int model_connect(void);
// Asks the model, and gives its owned reply, or NULL if none came within `timeout` seconds. In `types`, `o` is an
// object, `d` a double, `s` a plain word and `j` JSON members.
CFTypeRef model_ask(double timeout, const char *name, const char *types, ...);
#define ASK(...) model_ask(60, __VA_ARGS__)
double number_of(CFTypeRef number);
// These release the reply.
double reply_number(CFTypeRef reply);
void reply_numbers(CFTypeRef reply, double *numbers);
