//! Another wiki, written as one of ours.
