/* Stands for agent-desktop.exe, which the C library starts: runs LAUNCHER_COMMAND with this program's arguments. */
#include <stdio.h>
#include <windows.h>

int main(void) {
  static wchar_t line[32768];
  _snwprintf(line, ARRAYSIZE(line), L"%ls%ls", _wgetenv(L"LAUNCHER_COMMAND"), wcschr(GetCommandLineW(), L' '));
  STARTUPINFOW startup = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE)};
  PROCESS_INFORMATION child;
  if (!CreateProcessW(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) return 1;
  return WaitForSingleObject(child.hProcess, INFINITE);
}
