//! Rebuilds the crate when a file is added to a folder that is compiled into it.

fn main() {
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-changed=starter");
}
