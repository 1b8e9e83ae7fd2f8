//! The functions that `templates/scripts/engine/worker.js` calls. One buffer carries the request
//! in and the reply out.

// Naming an export counts as unsafe, since two of one name would clash. No pointer is read here.
#![allow(unsafe_code)]
// Only the browser calls these. They are compiled everywhere, so that they are checked.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]

use std::cell::RefCell;

use sourcedive_engine::browser::Engine;

thread_local! {
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static ENGINE: RefCell<Engine> = RefCell::default();
}

/// Makes room for a request, and gives the address at which to write it.
#[cfg_attr(target_arch = "wasm32", unsafe(no_mangle))]
extern "C" fn reserve(length: usize) -> *mut u8 {
    MESSAGE.set(vec![0; length]);
    message_address()
}

/// Replaces the request with its reply, and gives the reply's length.
#[cfg_attr(target_arch = "wasm32", unsafe(no_mangle))]
extern "C" fn respond() -> usize {
    MESSAGE.with_borrow_mut(|message| {
        *message = ENGINE.with_borrow_mut(|engine| engine.respond(message));
        message.len()
    })
}

#[cfg_attr(target_arch = "wasm32", unsafe(no_mangle))]
extern "C" fn message_address() -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| message.as_mut_ptr())
}
