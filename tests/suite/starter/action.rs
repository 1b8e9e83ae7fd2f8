//! The script of `action.yml`, against a release that is served from a local folder.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Run, TestWiki, assert_has, project_root};

const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));
const ARCHIVE: &str = concat!("sourcedive-v", env!("CARGO_PKG_VERSION"), "-x86_64-unknown-linux-musl.tar.gz");
const RELEASE: &str = concat!("releases/download/v", env!("CARGO_PKG_VERSION"));

/// A repository with a release for one system, and a runner.
struct Action {
    repository: TestWiki,
    runner: TestWiki,
    address: String,
}

impl Action {
    fn new() -> Self {
        let repository = TestWiki::new();
        executable(&repository, &format!("{RELEASE}/sourcedive"), "echo released");
        let pack = format!(
            "cd {RELEASE} && tar -czf {ARCHIVE} sourcedive && (sha256sum *.gz || shasum -a 256 *.gz) >SHA256SUMS"
        );
        Run::of(repository.command("sh").args(["-c", &pack])).succeeds();
        Self { address: serve(&repository), repository, runner: TestWiki::new() }
    }

    fn step(&self, name: &str, variables: &[(&str, &str)]) -> Run {
        let mut command = self.runner.write("output", "").command("bash");
        command.arg(project_root().join("scripts/install")).arg(name).env("RUNNER_TEMP", self.runner.root());
        command.envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64"), ("no_proxy", "127.0.0.1")]);
        command.envs([("GITHUB_OUTPUT", self.runner.path("output")), ("GITHUB_PATH", self.runner.path("path"))]);
        command.envs([("SOURCEDIVE_REPOSITORY", self.address.as_str()), ("SOURCEDIVE_REVISION", TAG)]);
        Run::of(command.envs(variables.iter().copied()))
    }

    /// What the sourcedive on the path of later steps prints.
    fn installed(&self) -> Option<String> {
        let program = format!("{}/sourcedive", self.runner.read("path").lines().next()?);
        Some(String::from_utf8(self.runner.command(&program).output().ok()?.stdout).unwrap())
    }
}

fn executable(folder: &TestWiki, path: &str, script: &str) {
    folder.write(path, format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(folder.path(path), PermissionsExt::from_mode(0o755)).unwrap();
}

/// Answers for the folder's files, and refuses those under `/private`.
fn serve(folder: &TestWiki) -> String {
    let (listener, root) = (TcpListener::bind("127.0.0.1:0").unwrap(), folder.root().to_owned());
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
            let path = head[0].split(' ').nth(1).unwrap();
            let missing = if path.starts_with("/private") { 403 } else { 404 };
            let (status, body) = std::fs::read(root.join(&path[1..])).map_or((missing, Vec::new()), |body| (200, body));
            let head = format!("HTTP/1.0 {status} Answer\r\nContent-Length: {}\r\n\r\n", body.len());
            stream.write_all(&[head.as_bytes(), &body].concat()).unwrap();
        }
    });
    address
}

#[test]
fn a_good_download_is_put_on_the_path() {
    let action = Action::new();
    action.step("download", &[]).succeeds();
    assert_eq!((action.runner.read("output"), action.installed()), ("found=true\n".into(), Some("released\n".into())));
}

#[test]
fn a_commit_gets_the_binary_only_of_a_release_that_was_made_from_it() {
    let action = Action::new();
    let (released, address) = (action.repository.commit(), format!("file://{}", action.repository.root().display()));
    action.repository.git(&["tag", "--annotate", "--message=Release", TAG]);
    for (commit, output) in [(action.repository.commit(), "source="), (released, "found=true")] {
        action.step("download", &[("SOURCEDIVE_REPOSITORY", &address), ("SOURCEDIVE_REVISION", &commit)]).succeeds();
        assert_has(&action.runner.read("output"), output);
    }
}

#[test]
fn a_wrong_or_missing_checksum_installs_nothing() {
    let action = Action::new();
    action.step("download", &[("SOURCEDIVE_SHA256", &"0".repeat(64))]).fails().stdout_has("expected SHA-256");
    action.repository.write(&format!("{RELEASE}/{ARCHIVE}"), "tampered with");
    action.step("download", &[]).fails().stdout_has("expected SHA-256");
    std::fs::remove_file(action.repository.path(&format!("{RELEASE}/SHA256SUMS"))).unwrap();
    action.step("download", &[]).fails().stdout_has("has no SHA256SUMS");
    assert_eq!(action.installed(), None);
}

#[test]
fn only_a_missing_binary_is_compiled() {
    let action = Action::new();
    let refusing = format!("{}/private", action.address);
    action.step("download", &[("SOURCEDIVE_REPOSITORY", &refusing)]).fails().stdout_has("status 403");
    action.step("download", &[("RUNNER_ARCH", "ARM64")]).succeeds().stdout_has("so it is compiled");
    assert_eq!(action.runner.read("output").len(), "source=\n".len() + 64);

    executable(&action.runner, "tools/cargo", "echo cargo \"$@\"");
    let path = format!("{}:{}", action.runner.path("tools").display(), std::env::var("PATH").unwrap());
    let root = action.runner.path("sourcedive");
    let run = action.step("compile", &[("PATH", &path)]).succeeds();
    run.stdout_has(&format!("cargo install --locked --root {} --path", root.display()));
}

#[test]
fn every_system_that_the_script_knows_is_released() {
    let read = |path| std::fs::read_to_string(project_root().join(path)).unwrap();
    let (script, release) = (read("scripts/install"), read(".github/workflows/release.yml"));
    let targets: Vec<_> = script.lines().filter_map(|line| line.split_once(") echo ")?.1.strip_suffix(" ;;")).collect();
    assert_eq!(targets.len(), 5);
    targets.iter().for_each(|target| assert_has(&release, &format!("target: {target}")));
}
