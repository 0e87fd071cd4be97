// Counts the references that the back end owns. A wrong release is reported at once, and leaks when the process ends.
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "stand_in.h"

typedef struct Entry { CFTypeRef object; const char *origin; struct Entry *next; } Entry;

enum { BUCKETS = 4093 };
static Entry *buckets[BUCKETS];
static long given;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
_Atomic long run_loop_turns;

static FILE *open_log(void) { return fopen(getenv("STAND_IN_LOG"), "a"); }

void fault(const char *format, ...) {
  FILE *log = open_log();
  va_list arguments;
  va_start(arguments, format);
  fputs("fault: ", log);
  vfprintf(log, format, arguments);
  fputc('\n', log);
  va_end(arguments);
  fclose(log);
}

static Entry **find(CFTypeRef object) {
  Entry **link = &buckets[(uintptr_t)object % BUCKETS];
  while (*link && (*link)->object != object) link = &(*link)->next;
  return link;
}

CFTypeRef ledger_give(CFTypeRef object, const char *origin) {
  if (!object) return NULL;
  pthread_mutex_lock(&lock);
  Entry **link = find(object), *entry = malloc(sizeof *entry);
  *entry = (Entry){object, origin, *link};
  *link = entry;
  given++;
  pthread_mutex_unlock(&lock);
  return object;
}

bool ledger_take(CFTypeRef object) {
  pthread_mutex_lock(&lock);
  Entry **link = find(object), *entry = *link;
  if (entry) *link = entry->next;
  pthread_mutex_unlock(&lock);
  bool owned = entry != NULL;
  free(entry);
  return owned;
}

bool ledger_owns(CFTypeRef object) {
  pthread_mutex_lock(&lock);
  bool owned = *find(object) != NULL;
  pthread_mutex_unlock(&lock);
  return owned;
}

__attribute__((destructor)) static void report(void) {
  for (int bucket = 0; bucket < BUCKETS; bucket++) {
    for (Entry *entry = buckets[bucket]; entry; entry = entry->next) fault("leaked a result of %s", entry->origin);
  }
  FILE *log = open_log();
  fprintf(log, "audited: %d %ld\n", getpid(), given);
  fclose(log);
}
