/* Prints the time of each of COUNT calls through the C library, in ms. Usage: door COUNT */
#include <agent_desktop.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int main(int argc, char **argv) {
  AdAdapter *adapter = ad_adapter_create();
  for (int left = argc == 2 ? atoi(argv[1]) : 0; left > 0; left--) {
    char *out;
    double began = now_ms();
    if (ad_call(adapter, "list-displays", NULL, &out) != AD_RESULT_OK) return 1;
    ad_free_string(out);
    printf("%f\n", now_ms() - began);
  }
  return 0;
}
