/*
 * Keeps Wine's desktop open. Wine closes it a second after its last user ends, and one that is made meanwhile does not
 * take input, so that SendInput fails from then on.
 */
#include <stdio.h>
#include <windows.h>

int main(void) {
  GetDesktopWindow();
  if (!SwitchDesktop(OpenDesktopW(L"Default", 0, FALSE, GENERIC_ALL))) return 1;
  puts("ready");
  fflush(stdout);
  Sleep(INFINITE);
}
