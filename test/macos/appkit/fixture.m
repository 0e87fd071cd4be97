// The fixture app of test/fixtures/README.md, in AppKit. Its argument is the state file.
#import <Cocoa/Cocoa.h>

static NSMutableDictionary *state;

static void count(NSString *key) { state[key] = @([state[key] integerValue] + 1); }

@interface Pad : NSView
@property BOOL dragged;
@end

@implementation Pad
- (void)record:(NSString *)kind { state[@"pad"] = [state[@"pad"] arrayByAddingObject:@{@"kind" : kind}]; }
- (BOOL)isAccessibilityElement { return YES; }
- (NSAccessibilityRole)accessibilityRole { return NSAccessibilityGroupRole; }
- (BOOL)acceptsFirstMouse:(NSEvent *)event { return YES; }
- (void)drawRect:(NSRect)dirty { [NSColor.systemBlueColor setFill]; NSRectFill(self.bounds); }
- (void)mouseDown:(NSEvent *)event { self.dragged = NO; }
- (void)mouseDragged:(NSEvent *)event { self.dragged = YES; }
- (void)mouseMoved:(NSEvent *)event { [self record:@"move"]; }
- (void)rightMouseDown:(NSEvent *)event { [self record:@"right-click"]; }
- (void)scrollWheel:(NSEvent *)event { [self record:@"wheel"]; }
- (void)mouseUp:(NSEvent *)event {
  NSInteger clicks = MAX(1, MIN(3, event.clickCount));
  [self record:self.dragged ? @"drag" : @[ @"click", @"double-click", @"triple-click" ][clicks - 1]];
}
@end

@interface Fixture : NSObject <NSApplicationDelegate>
@property(strong) NSWindow *window;
@property(strong) NSTextField *status, *name, *password;
@property(strong) NSTextView *notes;
@property(strong) NSButton *agree;
@property(strong) NSSlider *volume;
@property(strong) NSPopUpButton *fruit;
@property(strong) NSData *written;
@property CGFloat top;
@end

@implementation Fixture
- (id)add:(NSView *)view label:(NSString *)label height:(CGFloat)height {
  self.top -= height + 6;
  view.frame = NSMakeRect(20, self.top, 200, height);
  view.autoresizingMask = NSViewMinYMargin;
  if (label) view.accessibilityLabel = label;
  [self.window.contentView addSubview:view];
  return view;
}

- (NSButton *)addButton:(NSString *)title action:(SEL)action {
  return [self add:[NSButton buttonWithTitle:title target:self action:action] label:nil height:24];
}

- (void)press:(id)sender {
  count(@"presses");
  self.status.stringValue = [NSString stringWithFormat:@"Pressed %@", state[@"presses"]];
  [self save];
}

- (void)twin:(NSButton *)sender {
  NSMutableArray *twins = [state[@"twins"] mutableCopy];
  twins[sender.tag] = @([twins[sender.tag] integerValue] + 1);
  state[@"twins"] = twins;
}

- (void)play:(NSButton *)sender {
  BOOL playing = ![state[@"playing"] boolValue];
  state[@"playing"] = playing ? @YES : @NO;
  sender.title = playing ? @"Pause" : @"Play";
  [self save];
}

- (void)removeButton:(NSButton *)sender {
  state[@"removed"] = @YES;
  [sender removeFromSuperview];
}

- (void)mark:(id)sender { count(@"marks"); }

- (void)ask:(id)sender {
  NSWindow *dialog = [self windowTitled:@"Question" frame:NSMakeRect(160, 300, 260, 100)];
  NSTextField *answer = [[NSTextField alloc] initWithFrame:NSMakeRect(20, 56, 200, 24)];
  answer.accessibilityLabel = @"Answer";
  NSButton *ok = [NSButton buttonWithTitle:@"OK" target:NSApp action:@selector(stopModal)];
  ok.frame = NSMakeRect(20, 16, 80, 24);
  dialog.contentView.subviews = @[ answer, ok ];
  [NSApp runModalForWindow:dialog];
  state[@"answer"] = answer.stringValue;
  [dialog close];
}

- (NSWindow *)windowTitled:(NSString *)title frame:(NSRect)frame {
  NSWindowStyleMask style = NSWindowStyleMaskTitled | NSWindowStyleMaskClosable | NSWindowStyleMaskMiniaturizable |
                            NSWindowStyleMaskResizable;
  NSWindow *window = [[NSWindow alloc] initWithContentRect:frame styleMask:style backing:NSBackingStoreBuffered defer:NO];
  window.title = title;
  window.releasedWhenClosed = NO;
  return window;
}

// The controls are read rather than listened to, so the file says what they hold however it got there.
- (void)save {
  state[@"name"] = self.name.stringValue;
  state[@"password"] = self.password.stringValue;
  state[@"notes"] = [self.notes.string copy];
  state[@"agree"] = self.agree.state == NSControlStateValueOn ? @YES : @NO;
  state[@"volume"] = @(self.volume.integerValue);
  state[@"fruit"] = self.fruit.titleOfSelectedItem;
  NSData *json = [NSJSONSerialization dataWithJSONObject:state options:NSJSONWritingSortedKeys error:nil];
  if (![json isEqual:self.written]) [json writeToFile:NSProcessInfo.processInfo.arguments[1] atomically:YES];
  self.written = json;
}

- (void)addMenus {
  NSMenu *bar = [NSMenu new], *file = [[NSMenu alloc] initWithTitle:@"File"];
  [bar addItemWithTitle:@"Fixture" action:NULL keyEquivalent:@""].submenu = [NSMenu new];
  [bar addItemWithTitle:@"File" action:NULL keyEquivalent:@""].submenu = file;
  NSMenuItem *mark = [file addItemWithTitle:@"Mark" action:@selector(mark:) keyEquivalent:@"m"];
  mark.keyEquivalentModifierMask = NSEventModifierFlagControl;
  mark.target = self;
  NSApp.mainMenu = bar;
}

- (void)applicationDidFinishLaunching:(NSNotification *)notification {
  self.top = 520;
  self.window = [self windowTitled:@"Fixture" frame:NSMakeRect(100, 180, 320, self.top)];
  [self addButton:@"Press" action:@selector(press:)];
  self.status = [self add:[NSTextField labelWithString:@"Idle"] label:nil height:18];
  for (NSInteger twin = 0; twin < 2; twin++) [self addButton:@"Twin" action:@selector(twin:)].tag = twin;
  [self addButton:@"Play" action:@selector(play:)];
  [self addButton:@"Remove me" action:@selector(removeButton:)];
  self.name = [self add:[NSTextField new] label:@"Name" height:24];
  self.password = [self add:[NSSecureTextField new] label:@"Password" height:24];
  self.notes = [self add:[NSTextView new] label:@"Notes" height:36];
  self.agree = [self add:[NSButton checkboxWithTitle:@"Agree" target:nil action:NULL] label:nil height:20];
  NSSlider *volume = [NSSlider sliderWithValue:0 minValue:0 maxValue:100 target:nil action:NULL];
  self.volume = [self add:volume label:@"Volume" height:20];
  self.fruit = [self add:[[NSPopUpButton alloc] initWithFrame:NSZeroRect pullsDown:NO] label:@"Fruit" height:24];
  [self.fruit addItemsWithTitles:@[ @"Apple", @"Banana", @"Cherry" ]];
  [self addButton:@"Open dialog" action:@selector(ask:)];
  Pad *pad = [self add:[Pad new] label:@"Pad" height:100];
  NSTrackingAreaOptions tracking = NSTrackingMouseMoved | NSTrackingActiveAlways | NSTrackingInVisibleRect;
  [pad addTrackingArea:[[NSTrackingArea alloc] initWithRect:NSZeroRect options:tracking owner:pad userInfo:nil]];
  [self addMenus];
  [self.window makeKeyAndOrderFront:nil];
  [self save];
  NSTimer *timer = [NSTimer timerWithTimeInterval:0.02 target:self selector:@selector(save) userInfo:nil repeats:YES];
  [NSRunLoop.mainRunLoop addTimer:timer forMode:NSRunLoopCommonModes];
}
@end

int main(void) {
  @autoreleasepool {
    state = [@{
      @"ready" : @YES, @"presses" : @0, @"twins" : @[ @0, @0 ], @"playing" : @NO, @"removed" : @NO, @"marks" : @0,
      @"answer" : @"", @"pad" : @[]
    } mutableCopy];
    // Otherwise AppKit takes the state file's path for a document to open.
    [NSUserDefaults.standardUserDefaults registerDefaults:@{@"NSTreatUnknownArgumentsAsOpen" : @"NO"}];
    static Fixture *fixture;
    fixture = [Fixture new];
    NSApplication.sharedApplication.delegate = fixture;
    [NSApp setActivationPolicy:NSApplicationActivationPolicyRegular];
    [NSApp run];
  }
}
