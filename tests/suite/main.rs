//! Tests that run the program as a user does. They are one binary, since each binary costs a link.

mod charts;
mod commands;
mod diff;
mod docs;
mod draws;
mod drift;
mod elin;
mod engine;
mod files;
mod layers;
mod limits;
mod loops;
mod markdown;
mod output;
mod release_1;
mod rows;
mod serve;
mod shipped_wiki;
mod starter;
mod support;
mod tables;
mod theme;
mod verify;
mod versions;
mod widgets;
