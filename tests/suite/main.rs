//! Tests that run the program as a user does. They are one binary, since each binary costs a link.

mod commands;
mod diff;
mod docs;
mod drift;
mod elin;
mod engine;
mod files;
mod layers;
mod limits;
mod markdown;
mod output;
mod serve;
mod shipped_wiki;
mod starter;
mod support;
mod theme;
mod verify;
mod widgets;
