//! Tests that run the program as a user does. They are one binary, since each binary costs a link.

mod support;
