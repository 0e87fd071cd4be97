/* What differs between POSIX and Windows. */
#pragma once
#include "json.h"
#include <stdint.h>

typedef intptr_t Channel;
#define NO_CHANNEL ((Channel)-1)

typedef enum { LOCK_ADAPTERS, LOCK_STARTING } Lock;
void os_lock(Lock lock);
void os_unlock(Lock lock);

/* One pointer for each thread, which `last_error_free` gets when the thread ends. */
void *os_thread_value(void);
bool os_set_thread_value(void *value);
void last_error_free(void *value);

/* NO_CHANNEL unless a process of this same user listens there, since the caller's environment is about to be sent. */
Channel os_connect(const char *address);
/* A daemon at work sends a heartbeat, so one that neither reads nor writes for this long is frozen. */
#define SILENCE_MS 20000
#define FROZEN (-1)
void os_send(Channel channel, Span bytes);
/* The count, 0 once the other end has gone, or FROZEN. */
long os_receive(Channel channel, char *buffer, size_t size);
void os_close(Channel channel);

/* Runs `agent-desktop daemon start` and collects its output. False if there is no such executable. */
bool os_start_daemon(Text *output);
/* Adds the members "cwd" and "env" to an object. */
void os_add_surroundings(Text *origin);

/* Where the executable may be, from the library's folder. AGENT_DESKTOP_BIN comes before these, and PATH after. */
#define NEARBY_EXECUTABLES {"/agent-desktop", "/../agent-desktop", "/../bin/agent-desktop"}
