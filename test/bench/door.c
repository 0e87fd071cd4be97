/* Makes a call through the C library for each two lines of input, a command and its arguments. Prints its time in ms. */
#include <agent_desktop.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static double now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int main(void) {
  AdAdapter *adapter = ad_adapter_create();
  char *command = NULL, *args = NULL, *out;
  size_t command_size = 0, args_size = 0;
  while (getline(&command, &command_size, stdin) > 0 && getline(&args, &args_size, stdin) > 0) {
    command[strcspn(command, "\n")] = '\0';
    double began = now_ms();
    AdResult result = ad_call(adapter, command, args, &out);
    ad_free_string(out);
    if (result == AD_RESULT_OK) printf("%f\n", now_ms() - began);
    else printf("error: %.200s\n", ad_last_error_message());
    fflush(stdout);
  }
  return 0;
}
