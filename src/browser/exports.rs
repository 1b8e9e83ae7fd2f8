//! The functions that `templates/scripts/engine/worker.js` calls. One buffer carries the request
//! in and the reply out.

// Naming an export counts as unsafe, since two of one name would clash. No pointer is read here.
#![allow(unsafe_code)]

use std::cell::RefCell;

use super::engine::Engine;

thread_local! {
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static ENGINE: RefCell<Engine> = RefCell::default();
}

/// Makes room for a request, and gives the address at which to write it.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    MESSAGE.set(vec![0; length]);
    message_address()
}

/// Replaces the request with its reply, and gives the reply's length.
#[unsafe(no_mangle)]
extern "C" fn respond() -> usize {
    MESSAGE.with_borrow_mut(|message| {
        *message = ENGINE.with_borrow_mut(|engine| engine.respond(message));
        message.len()
    })
}

#[unsafe(no_mangle)]
extern "C" fn message_address() -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| message.as_mut_ptr())
}
