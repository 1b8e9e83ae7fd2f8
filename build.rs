//! Rebuilds the crate when a folder that is compiled into it changes.

fn main() {
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-changed=starter");
}
