#pragma once
#define AD_BUILDING
#include "../agent_desktop.h"
#include "json.h"

/* Records an INVALID_ARGS failure for this thread, clears `out` if there is one, and gives the code. */
AdResult refuse(char **out, const char *message);
AdResult out_of_memory(void);
/* The envelope's code. A failure is recorded for this thread. */
AdResult result_of(Span envelope);
/* Writes the envelope of a failure that the daemon could not report itself. */
void add_internal_error(Text *envelope, const char *command, const char *message, const char *suggestion, bool sent);

/* Adds the adapter's flags and session to an object. False if the adapter does not exist. */
bool adapter_add_flags(const AdAdapter *adapter, Text *globals);
/* A copy of the address of the adapter's daemon, or NULL while that is unknown. */
char *adapter_address(const AdAdapter *adapter);
void adapter_set_address(const AdAdapter *adapter, const char *address);
/* For the calls that take no adapter. */
const AdAdapter *default_adapter(void);

/* Runs a command in the daemon. `args` holds an object's members, and is freed. `flags` is an object or NULL. */
AdResult run_command(const AdAdapter *adapter, const char *command, Text *args, const char *flags, char **out);
