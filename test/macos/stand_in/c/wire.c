// Carries calls to the model and builds its replies as CoreFoundation objects. protocol.ts describes the format.
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "stand_in.h"

static void finalize(const Object *object) {
  if (object->finalize) object->finalize(object->state);
}
static Boolean equal(const Object *a, const Object *b) { return a->id == b->id && a->first == b->first; }
// Few distinct hashes, so that only CFEqual can tell elements apart.
static unsigned long hash(const Object *object) { return (unsigned long)object->id % 7; }

static unsigned long type_ids[KINDS];

static void register_types(void) {
  static const void *classes[KINDS][12];
  for (int kind = 0; kind < KINDS; kind++) {
    const void **class = classes[kind];
    class[1] = "StandIn", class[4] = finalize, class[5] = equal, class[6] = hash;
    type_ids[kind] = _CFRuntimeRegisterClass(class);
  }
}

unsigned long kind_type_id(Kind kind) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, register_types);
  return type_ids[kind];
}

Object *object_create(Kind kind, double id, double first, double second) {
  Object *object = _CFRuntimeCreateInstance(NULL, kind_type_id(kind), sizeof(Object), NULL);
  memset(&object->kind, 0, sizeof(Object) - offsetof(Object, kind));
  object->kind = kind, object->id = id, object->first = first, object->second = second;
  return object;
}

CFTypeRef string_create(const char *text) { return CFStringCreateWithCString(NULL, text, kCFStringEncodingUTF8); }

double number_of(CFTypeRef number) {
  double value = number == kCFBooleanTrue;
  if (number && CFGetTypeID(number) == CFNumberGetTypeID()) CFNumberGetValue(number, kCFNumberFloat64Type, &value);
  return value;
}

double reply_number(CFTypeRef reply) {
  double value = number_of(reply);
  if (reply) CFRelease(reply);
  return value;
}

void reply_numbers(CFTypeRef reply, double *numbers) {
  for (long at = 0; at < CFArrayGetCount(reply); at++) numbers[at] = number_of(CFArrayGetValueAtIndex(reply, at));
  CFRelease(reply);
}

static void write_value(FILE *out, CFTypeRef value) {
  if (!value) return (void)fputs("null", out);
  if (value == kCFBooleanTrue || value == kCFBooleanFalse) return (void)fputs(number_of(value) ? "true" : "false", out);
  unsigned long type = CFGetTypeID(value);
  if (type == CFNumberGetTypeID()) {
    fprintf(out, "%.17g", number_of(value));
  } else if (type == CFStringGetTypeID()) {
    fputc('"', out);
    for (long at = 0; at < CFStringGetLength(value); at++) fprintf(out, "\\u%04x", CFStringGetCharacterAtIndex(value, at));
    fputc('"', out);
  } else if (type == CFDataGetTypeID()) {
    fputs("{\"hex\":\"", out);
    for (long at = 0; at < CFDataGetLength(value); at++) fprintf(out, "%02x", CFDataGetBytePtr(value)[at]);
    fputs("\"}", out);
  } else if (type == CFArrayGetTypeID()) {
    fputc('[', out);
    for (long at = 0; at < CFArrayGetCount(value); at++) {
      if (at > 0) fputc(',', out);
      write_value(out, CFArrayGetValueAtIndex(value, at));
    }
    fputc(']', out);
  } else {
    const Object *object = value;
    fprintf(out, "{\"kind\":%d,\"id\":%.17g,\"first\":%.17g,\"second\":%.17g}", object->kind, object->id, object->first,
            object->second);
  }
}

static double read_number(char **at) { return strtod(*at, at); }

static CFTypeRef read_value(char **at) {
  while (**at == ' ') ++*at;
  char tag = *(*at)++;
  if (tag == '-') return CFRetain(kCFNull);
  if (tag == 't' || tag == 'f') return CFRetain(tag == 't' ? kCFBooleanTrue : kCFBooleanFalse);
  double number = read_number(at);
  if (tag == 'n') return CFNumberCreate(NULL, kCFNumberFloat64Type, &number);
  if (tag == 'w') return CFDateCreate(NULL, number);
  if (tag == 'o') {
    double id = read_number(at), first = read_number(at), second = read_number(at);
    return object_create(number, id, first, second);
  }
  long count = number;
  if (tag == 'a' || tag == 'd') {
    CFTypeRef container = tag == 'a'
        ? CFArrayCreateMutable(NULL, 0, kCFTypeArrayCallBacks)
        : CFDictionaryCreateMutable(NULL, 0, kCFTypeDictionaryKeyCallBacks, kCFTypeDictionaryValueCallBacks);
    for (long index = 0; index < count; index++) {
      CFTypeRef first = read_value(at), second = tag == 'd' ? read_value(at) : NULL;
      if (second) CFDictionarySetValue(container, first, second), CFRelease(second);
      else CFArrayAppendValue(container, first);
      CFRelease(first);
    }
    return container;
  }
  uint16_t *units = calloc(count + 1, sizeof *units);
  for (long index = 0; index < count; index++) {
    if (tag == 'b') ((uint8_t *)units)[index] = read_number(at);
    else units[index] = read_number(at);
  }
  CFTypeRef value = tag == 'b' ? CFDataCreate(NULL, (uint8_t *)units, count) : CFStringCreateWithCharacters(NULL, units, count);
  free(units);
  if (tag != 'u') return value;
  CFTypeRef url = CFURLCreateWithString(NULL, value, NULL);
  CFRelease(value);
  return url;
}

int model_connect(void) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  strncpy(address.sun_path, getenv("STAND_IN_SOCKET"), sizeof address.sun_path - 1);
  int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connect(fd, (struct sockaddr *)&address, sizeof address) != 0) exit(70);
  return fd;
}

CFTypeRef model_ask(double timeout, const char *name, const char *types, ...) {
  static _Thread_local FILE *connection;
  if (!connection) connection = fdopen(model_connect(), "r");
  char *line = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&line, &size);
  fprintf(out, "[%d,%ld,\"%s\"", getpid(), run_loop_turns, name);
  va_list arguments;
  va_start(arguments, types);
  for (; *types; types++) {
    fputc(',', out);
    if (*types == 'o') write_value(out, va_arg(arguments, CFTypeRef));
    else if (*types == 'd') fprintf(out, "%.17g", va_arg(arguments, double));
    else fprintf(out, *types == 's' ? "\"%s\"" : "{%s}", va_arg(arguments, const char *));
  }
  va_end(arguments);
  fputs("]\n", out);
  fclose(out);
  send(fileno(connection), line, size, MSG_NOSIGNAL);

  struct pollfd reply = {fileno(connection), POLLIN, 0};
  int ready;
  while ((ready = poll(&reply, 1, timeout * 1000)) < 0) {}
  CFTypeRef value = NULL;
  if (ready && getline(&line, &size, connection) > 0) {
    char *at = line;
    value = read_value(&at);
  } else {
    // As with a Mach message, the request stays in the app's queue and its late reply goes nowhere.
    fclose(connection);
    connection = NULL;
  }
  free(line);
  return value == kCFNull ? (CFRelease(value), NULL) : value;
}
