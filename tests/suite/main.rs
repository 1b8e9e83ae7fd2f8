//! Tests that run the program as a user does. They are one binary, since each binary costs a link.

mod support;
mod commands;
mod markdown;
mod output;
mod serve;
mod diff;
mod docs;
mod drift;
mod layers;
mod starter;
mod widgets;
mod theme;
mod files;
mod shipped_wiki;
mod elin;
mod verify;
