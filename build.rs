//! Rebuilds the crate when a folder that is compiled into it changes, and records where its source came from,
//! which `sourcedive init` writes into a wiki's workflow.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-changed=starter");
    // While developing, a commit is no reason to compile again.
    if env::var("PROFILE").is_ok_and(|profile| profile == "release")
        && let Some(log) = git(&["rev-parse", "--git-path", "logs/HEAD"]).filter(|log| Path::new(log).exists())
    {
        println!("cargo::rerun-if-changed={log}");
    }
    record("SOURCEDIVE_REPOSITORY", repository);
    record("SOURCEDIVE_REVISION", revision);
}

/// A variable of the same name overrides what is found.
fn record(name: &str, find: fn() -> Option<String>) {
    println!("cargo::rerun-if-env-changed={name}");
    let value = env::var(name).ok().filter(|value| !value.is_empty()).or_else(find).unwrap_or_default();
    // A token in the address must not end up in the binary.
    let value = match value.split_once("://").and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once('@')?.1))) {
        Some((scheme, rest)) => format!("{scheme}://{rest}"),
        None => value,
    };
    println!("cargo::rustc-env={name}={}", value.lines().next().unwrap_or_default());
}

fn repository() -> Option<String> {
    let Some(origin) = git(&["remote", "get-url", "origin"]) else { return env::var("CARGO_PKG_REPOSITORY").ok() };
    if !Path::new(".cargo-ok").exists() {
        return Some(origin);
    }
    // `cargo install --git` clones a copy of its own, which knows where it was fetched from.
    let fetched = fs::read_to_string(Path::new(origin.trim_start_matches("file://")).join("FETCH_HEAD")).ok()?;
    fetched.lines().next()?.split_whitespace().last().map(str::to_owned)
}

fn revision() -> Option<String> {
    let tag = format!("v{}", env::var("CARGO_PKG_VERSION").ok()?);
    // A published package records its commit.
    let packaged = || Some(fs::read_to_string(".cargo_vcs_info.json").ok()?.split('"').nth(5)?.to_owned());
    git(&["describe", "--tags", "--exact-match", "--match", &tag])
        .or_else(|| git(&["rev-parse", "HEAD"]))
        .or_else(packaged)
}

/// Nothing unless the crate is a repository of its own, and not a copy within another.
fn git(arguments: &[&str]) -> Option<String> {
    let output = Path::new(".git").exists().then(|| Command::new("git").args(arguments).output())?.ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
