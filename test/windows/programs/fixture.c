/* The fixture app in plain Win32. Usage: fixture STATE_FILE. test/fixtures/README.md describes the common controls. */
#define UNICODE
#include <windows.h>
#include <commctrl.h>
#include <stdio.h>
#include <windowsx.h>

enum {
  PRESS = 100, STATUS, TWIN_A, TWIN_B, PLAY, REMOVE, NAME, PASSWORD, NOTES, AGREE, VOLUME, FRUIT, OPEN_DIALOG, PAD,
  MARK, SMALL, LARGE, LINES, FREEZE, ANSWER
};
enum { FREEZE_MS = 120000, DRAG_PIXELS = 20 };

static const wchar_t *state_path;
static HWND window;
static int presses, twins[2], playing, removed, marks, agree, large, volume, frozen, line = -1;
static wchar_t answer[256], fruit[32] = L"Apple";
static const char *pad[512];
static int pad_count;

static HWND control(int id) { return GetDlgItem(window, id); }

/* Windows raises this event itself, and Wine does not. */
static void announce(int id) { NotifyWinEvent(EVENT_OBJECT_NAMECHANGE, control(id), OBJID_WINDOW, CHILDID_SELF); }

static void print_text(FILE *file, const char *key, const wchar_t *text) {
  fprintf(file, "\"%s\":\"", key);
  for (; *text; text++) if (*text != L'\r') fprintf(file, "\\u%04x", *text);
  fputs("\",", file);
}

static void print_field(FILE *file, const char *key, int id) {
  static wchar_t text[32768];
  GetDlgItemText(window, id, text, ARRAYSIZE(text));
  print_text(file, key, text);
}

static const char *truth(int value) { return value ? "true" : "false"; }

/* Values are taken when a control reports a change, so a change that an app would not hear of is not recorded. */
static void save(void) {
  wchar_t draft[MAX_PATH];
  wsprintf(draft, L"%s.new", state_path);
  FILE *file = _wfopen(draft, L"w");
  if (!file) ExitProcess(1);
  fprintf(file, "{\"ready\":true,\"pid\":%lu,\"presses\":%d,\"twins\":[%d,%d],\"marks\":%d,\"volume\":%d,\"line\":%d,",
          GetCurrentProcessId(), presses, twins[0], twins[1], marks, volume, line);
  fprintf(file, "\"playing\":%s,\"removed\":%s,\"agree\":%s,\"frozen\":%s,\"size\":\"%s\",", truth(playing),
          truth(removed), truth(agree), truth(frozen), large ? "Large" : "Small");
  print_field(file, "name", NAME);
  print_field(file, "password", PASSWORD);
  print_field(file, "notes", NOTES);
  print_text(file, "fruit", fruit);
  print_text(file, "answer", answer);
  fputs("\"pad\":[", file);
  for (int index = 0; index < pad_count; index++) fprintf(file, "%s{\"kind\":\"%s\"}", index ? "," : "", pad[index]);
  fputs("]}", file);
  fclose(file);
  /* Windows does not replace a file while a test is reading it. */
  while (!MoveFileEx(draft, state_path, MOVEFILE_REPLACE_EXISTING)) Sleep(5);
}

static HWND add(HWND parent, const wchar_t *type, const wchar_t *text, DWORD style, int id, int x, int y, int width, int height) {
  return CreateWindow(type, text, WS_CHILD | WS_VISIBLE | style, x, y, width, height, parent, (HMENU)(INT_PTR)id, NULL, NULL);
}

static HWND add_labelled(HWND parent, const wchar_t *type, const wchar_t *label, DWORD style, int id, int y, int height) {
  add(parent, WC_STATIC, label, 0, -1, 10, y, 80, 20);
  return add(parent, type, L"", WS_TABSTOP | style, id, 100, y, 220, height);
}

static void record(const char *kind) {
  if (pad_count < (int)ARRAYSIZE(pad)) pad[pad_count++] = kind;
  save();
}

static LRESULT CALLBACK on_pad(HWND self, UINT message, WPARAM wparam, LPARAM lparam) {
  static int down_x;
  static DWORD doubled_at;
  switch (message) {
    case WM_LBUTTONDOWN:
      down_x = GET_X_LPARAM(lparam);
      record(doubled_at && GetMessageTime() - doubled_at < GetDoubleClickTime() ? "triple-click" : "click");
      doubled_at = 0;
      return 0;
    case WM_LBUTTONDBLCLK:
      down_x = GET_X_LPARAM(lparam);
      doubled_at = GetMessageTime();
      record("double-click");
      return 0;
    case WM_LBUTTONUP:
      if (abs(GET_X_LPARAM(lparam) - down_x) > DRAG_PIXELS) record("drag");
      return 0;
    case WM_RBUTTONDOWN: record("right-click"); return 0;
    case WM_MOUSEWHEEL: record("wheel"); return 0;
    case WM_MOUSEMOVE:
      if (!(wparam & MK_LBUTTON)) record("move");
      return 0;
  }
  return DefWindowProc(self, message, wparam, lparam);
}

static INT_PTR CALLBACK on_dialog(HWND self, UINT message, WPARAM wparam, LPARAM lparam) {
  if (message == WM_INITDIALOG) {
    SetWindowText(self, L"Question");
    add_labelled(self, WC_EDIT, L"Answer", WS_BORDER | ES_AUTOHSCROLL, ANSWER, 10, 22);
    add(self, WC_BUTTON, L"OK", WS_TABSTOP | BS_DEFPUSHBUTTON, IDOK, 100, 45, 80, 26);
  } else if (message == WM_COMMAND && (LOWORD(wparam) == IDOK || LOWORD(wparam) == IDCANCEL)) {
    if (LOWORD(wparam) == IDOK) GetDlgItemText(self, ANSWER, answer, ARRAYSIZE(answer));
    EndDialog(self, 0);
  }
  return FALSE;
}

static void on_command(int id, int code) {
  static const struct { DLGTEMPLATE head; WORD menu, type, title; } __attribute__((aligned(4))) dialog = {
    {WS_POPUP | WS_CAPTION | WS_SYSMENU | DS_MODALFRAME, 0, 0, 20, 20, 180, 50}};
  wchar_t text[32];
  switch (id) {
    case PRESS: wsprintf(text, L"Pressed %d", ++presses); SetDlgItemText(window, STATUS, text); announce(STATUS); break;
    case TWIN_A: case TWIN_B: twins[id - TWIN_A]++; break;
    case PLAY: SetDlgItemText(window, PLAY, (playing = !playing) ? L"Pause" : L"Play"); break;
    case REMOVE: removed = DestroyWindow(control(REMOVE)); break;
    case AGREE: agree = IsDlgButtonChecked(window, AGREE); break;
    case SMALL: case LARGE: large = IsDlgButtonChecked(window, LARGE) && !IsDlgButtonChecked(window, SMALL); break;
    case MARK: marks++; break;
    case OPEN_DIALOG: DialogBoxIndirect(NULL, &dialog.head, window, on_dialog); break;
    case FREEZE: frozen = TRUE; save(); Sleep(FREEZE_MS); break;
    case FRUIT:
      if (code != CBN_SELCHANGE) return;
      ComboBox_GetLBText(control(FRUIT), ComboBox_GetCurSel(control(FRUIT)), fruit);
      break;
    case LINES:
      if (code != LBN_SELCHANGE) return;
      line = ListBox_GetCurSel(control(LINES)) + 1;
      break;
    default:
      if (code != EN_CHANGE) return;
  }
  save();
}

static LRESULT CALLBACK on_window(HWND self, UINT message, WPARAM wparam, LPARAM lparam) {
  switch (message) {
    case WM_COMMAND: on_command(LOWORD(wparam), HIWORD(wparam)); return 0;
    case WM_HSCROLL: volume = SendMessage(control(VOLUME), TBM_GETPOS, 0, 0); save(); return 0;
    case WM_DESTROY: PostQuitMessage(0); return 0;
  }
  return DefWindowProc(self, message, wparam, lparam);
}

static void add_controls(void) {
  static const struct { const wchar_t *label; int id; } buttons[] = {
    {L"&Press", PRESS}, {L"Twin", TWIN_A}, {L"Twin", TWIN_B}, {L"Play", PLAY}, {L"Remove me", REMOVE},
    {L"Open dialog", OPEN_DIALOG}, {L"Freeze", FREEZE}};
  for (int index = 0; index < (int)ARRAYSIZE(buttons); index++) {
    add(window, WC_BUTTON, buttons[index].label, WS_TABSTOP, buttons[index].id, 340, 10 + 30 * index, 110, 26);
  }
  add(window, WC_STATIC, L"Idle", 0, STATUS, 340, 225, 110, 20);
  add(window, WC_BUTTON, L"Agree", WS_TABSTOP | BS_AUTOCHECKBOX, AGREE, 340, 250, 110, 22);
  add(window, WC_BUTTON, L"Small", WS_GROUP | BS_AUTORADIOBUTTON, SMALL, 340, 275, 110, 22);
  add(window, WC_BUTTON, L"Large", BS_AUTORADIOBUTTON, LARGE, 340, 300, 110, 22);
  CheckDlgButton(window, SMALL, BST_CHECKED);
  add_labelled(window, WC_EDIT, L"Name", WS_GROUP | WS_BORDER | ES_AUTOHSCROLL, NAME, 10, 22);
  add_labelled(window, WC_EDIT, L"Password", WS_BORDER | ES_AUTOHSCROLL | ES_PASSWORD, PASSWORD, 40, 22);
  add_labelled(window, WC_EDIT, L"Notes", WS_BORDER | WS_VSCROLL | ES_MULTILINE | ES_WANTRETURN, NOTES, 70, 60);
  add_labelled(window, TRACKBAR_CLASS, L"Volume", 0, VOLUME, 140, 26);
  HWND fruits = add_labelled(window, WC_COMBOBOX, L"Fruit", CBS_DROPDOWNLIST, FRUIT, 175, 120);
  ComboBox_AddString(fruits, L"Apple");
  ComboBox_AddString(fruits, L"Banana");
  ComboBox_AddString(fruits, L"Cherry");
  ComboBox_SetCurSel(fruits, 0);
  HWND lines = add_labelled(window, WC_LISTBOX, L"Lines", WS_BORDER | WS_VSCROLL | LBS_NOTIFY, LINES, 210, 52);
  for (int number = 1; number <= 20; number++) {
    wchar_t text[16];
    wsprintf(text, L"Line %d", number);
    ListBox_AddString(lines, text);
  }
  add(window, L"Pad", L"Pad", 0, PAD, 100, 275, 200, 100);
}

int WINAPI wWinMain(HINSTANCE instance, HINSTANCE previous, PWSTR command_line, int show) {
  int count;
  state_path = CommandLineToArgvW(GetCommandLine(), &count)[1];
  if (count < 2) return 2;
  InitCommonControls();
  HBRUSH face = GetSysColorBrush(COLOR_BTNFACE), magenta = CreateSolidBrush(RGB(255, 0, 255));
  RegisterClass(&(WNDCLASS){.lpfnWndProc = on_window, .hbrBackground = face, .lpszClassName = L"Fixture"});
  RegisterClass(&(WNDCLASS){.style = CS_DBLCLKS, .lpfnWndProc = on_pad, .hbrBackground = magenta, .lpszClassName = L"Pad"});
  HMENU bar = CreateMenu(), file = CreatePopupMenu();
  AppendMenu(file, MF_STRING, MARK, L"&Mark\tCtrl+M");
  AppendMenu(bar, MF_POPUP, (UINT_PTR)file, L"&File");
  HACCEL shortcuts = CreateAcceleratorTable(&(ACCEL){FCONTROL | FVIRTKEY, 'M', MARK}, 1);
  window = CreateWindow(L"Fixture", L"Fixture", WS_OVERLAPPEDWINDOW, 60, 60, 480, 450, NULL, bar, NULL, NULL);
  add_controls();
  ShowWindow(window, SW_SHOW);
  UpdateWindow(window);
  save();
  for (MSG message; GetMessage(&message, NULL, 0, 0) > 0;) {
    if (TranslateAccelerator(window, shortcuts, &message)) continue;
    TranslateMessage(&message);
    DispatchMessage(&message);
  }
  return 0;
}
