//! What minifb leaves out on macOS: quitting in good order, the focus, quick clicks, the screen's
//! size, full screen, and dropped files.
#![expect(unsafe_code, reason = "these are system calls")]

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::ptr::NonNull;

use block2::RcBlock;
use objc2::rc::Retained;
use objc2::runtime::{NSObject, NSObjectProtocol, ProtocolObject};
use objc2::{MainThreadMarker, MainThreadOnly, define_class, msg_send};
use objc2_app_kit::{
    NSApplication, NSApplicationDelegate, NSApplicationTerminateReply, NSDragOperation,
    NSDraggingDestination, NSDraggingInfo, NSEvent, NSEventMask, NSEventType,
    NSPasteboardTypeFileURL, NSScreen, NSWindow, NSWindowCollectionBehavior, NSWindowDelegate,
    NSWindowStyleMask,
};
use objc2_foundation::{NSArray, NSURL};

use super::keys::macos::Keyboard;
use super::view::{LEAST_SIZE, Size, View};
use crate::player::{Button, Event};

/// AppKit measures the wheel in lines.
const LINES_IN_A_NOTCH: f32 = 3.0;

thread_local! {
    static WANTS_TO_QUIT: Cell<bool> = const { Cell::new(false) };
    static DROPPED_FILE: Cell<Option<PathBuf>> = const { Cell::new(None) };
    /// Those since they were last taken.
    static MOUSE_EVENTS: RefCell<Vec<Retained<NSEvent>>> = const { RefCell::new(Vec::new()) };
}

define_class!(
    // SAFETY: NSObject asks nothing of a subclass, and this one has no Drop.
    #[unsafe(super(NSObject))]
    #[thread_kind = MainThreadOnly]
    struct Delegate;

    unsafe impl NSObjectProtocol for Delegate {}

    unsafe impl NSApplicationDelegate for Delegate {
        /// Cmd+Q would end the process at once. The main loop ends it, after writing its files.
        #[unsafe(method(applicationShouldTerminate:))]
        fn should_terminate(&self, _: &NSApplication) -> NSApplicationTerminateReply {
            WANTS_TO_QUIT.set(true);
            NSApplicationTerminateReply::TerminateCancel
        }
    }

    unsafe impl NSWindowDelegate for Delegate {}

    // A window passes these to its delegate.
    unsafe impl NSDraggingDestination for Delegate {
        #[unsafe(method(draggingEntered:))]
        fn dragging_entered(&self, _: &ProtocolObject<dyn NSDraggingInfo>) -> NSDragOperation {
            NSDragOperation::Copy
        }

        #[unsafe(method(performDragOperation:))]
        fn perform_drag(&self, drag: &ProtocolObject<dyn NSDraggingInfo>) -> bool {
            let file = dragged_file(drag);
            let is_taken = file.is_some();
            DROPPED_FILE.set(file);
            is_taken
        }
    }
);

fn dragged_file(drag: &ProtocolObject<dyn NSDraggingInfo>) -> Option<PathBuf> {
    // SAFETY: it is one of AppKit's constants.
    let address = drag.draggingPasteboard().stringForType(unsafe { NSPasteboardTypeFileURL })?;
    // The Finder gives a file's number, and not its path.
    Some(NSURL::URLWithString(&address)?.filePathURL()?.path()?.to_string().into())
}

pub struct System {
    main_thread: MainThreadMarker,
    /// Neither the application nor the window keeps its delegate alive.
    delegate: Retained<Delegate>,
    window: Option<Retained<NSWindow>>,
    keyboard: Keyboard,
    had_focus: bool,
}

impl System {
    pub fn connect() -> Option<Self> {
        let main_thread = MainThreadMarker::new()?;
        // SAFETY: `init` is NSObject's, and gives back the object.
        let delegate = unsafe { msg_send![Delegate::alloc(main_thread), init] };
        Some(Self {
            main_thread,
            delegate,
            window: None,
            keyboard: Keyboard::default(),
            had_focus: false,
        })
    }

    /// In points, as minifb's sizes are, and without the menu bar and the Dock.
    pub fn screen_size(&self) -> Size {
        let screen = NSScreen::mainScreen(self.main_thread);
        let size = screen.map(|it| it.visibleFrame().size).unwrap_or_default();
        (size.width as i32, size.height as i32)
    }

    pub fn attach(mut self, window: &minifb::Window) -> Option<Self> {
        // SAFETY: minifb's handle is an NSWindow.
        let window = unsafe { Retained::retain(window.get_window_handle().cast::<NSWindow>()) }?;
        window.setCollectionBehavior(NSWindowCollectionBehavior::FullScreenPrimary);
        let mut least = window.contentMinSize();
        least.width = LEAST_SIZE.0.into();
        least.height = LEAST_SIZE.1.into();
        window.setContentMinSize(least);
        // minifb gives the window no delegate of its own.
        window.setDelegate(Some(ProtocolObject::from_ref(&*self.delegate)));
        // SAFETY: it is one of AppKit's constants.
        window.registerForDraggedTypes(&NSArray::from_slice(&[unsafe { NSPasteboardTypeFileURL }]));
        self.window = Some(window);
        let application = NSApplication::sharedApplication(self.main_thread);
        application.setDelegate(Some(ProtocolObject::from_ref(&*self.delegate)));

        // A tap on a trackpad is over within a frame, so minifb would miss it.
        let listener = RcBlock::new(|event: NonNull<NSEvent>| {
            // SAFETY: AppKit gives a live event.
            let kept = unsafe { Retained::retain(event.as_ptr()) };
            MOUSE_EVENTS.with_borrow_mut(|events| events.extend(kept));
            event.as_ptr()
        });
        let mask = NSEventMask::LeftMouseDown
            | NSEventMask::LeftMouseUp
            | NSEventMask::RightMouseDown
            | NSEventMask::RightMouseUp
            | NSEventMask::ScrollWheel;
        // SAFETY: the listener returns the event that it was given.
        let monitor =
            unsafe { NSEvent::addLocalMonitorForEventsMatchingMask_handler(mask, &listener) };
        // It lasts as long as the process.
        std::mem::forget(monitor);
        Some(self)
    }

    /// Mends minifb's events, and adds those that it has missed.
    pub fn complete(
        &mut self,
        mut events: Vec<Event>,
        window: &minifb::Window,
        view: &mut View,
    ) -> Vec<Event> {
        let has_focus = self.window.as_ref().is_some_and(|it| it.isKeyWindow());
        if std::mem::replace(&mut self.had_focus, has_focus) && !has_focus {
            events.push(Event::FocusLost);
        }
        let mut events = self.keyboard.translate(&events);
        let pointer = window.get_unscaled_mouse_pos(minifb::MouseMode::Discard);
        let spot = pointer.map(|(x, y)| view.spot_at((x as i32, y as i32)));
        for event in MOUSE_EVENTS.take() {
            match event.r#type() {
                NSEventType::LeftMouseDown => {
                    events.extend(spot.map(|it| Event::Press(Button::Left, it)))
                }
                NSEventType::RightMouseDown => {
                    events.extend(spot.map(|it| Event::Press(Button::Right, it)))
                }
                NSEventType::LeftMouseUp | NSEventType::RightMouseUp => events.push(Event::Release),
                _ => view.scroll(-event.deltaY() as f32 / LINES_IN_A_NOTCH),
            }
        }
        events
    }

    pub fn wants_to_quit(&self) -> bool {
        WANTS_TO_QUIT.get()
    }

    pub fn has_focus(&self) -> Option<bool> {
        Some(self.had_focus)
    }

    pub fn take_dropped_file(&mut self) -> Option<PathBuf> {
        DROPPED_FILE.take()
    }

    pub fn fills_screen(&self) -> Option<bool> {
        Some(self.window.as_ref()?.styleMask().contains(NSWindowStyleMask::FullScreen))
    }

    pub fn set_full_screen(&mut self, is_on: bool) -> Option<()> {
        let window = self.window.as_ref()?;
        if window.styleMask().contains(NSWindowStyleMask::FullScreen) != is_on {
            window.toggleFullScreen(None);
        }
        Some(())
    }
}
