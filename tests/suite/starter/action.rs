//! What runs on GitHub: the workflows, and the script of `action.yml` against a release that a local folder serves.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value as Json;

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
    run.stdout_has(&format!("cargo install --locked --profile dist --root {} --path", root.display()));
}

#[test]
fn every_system_that_the_script_knows_is_released() {
    let read = |path| std::fs::read_to_string(project_root().join(path)).unwrap();
    let (script, release) = (read("scripts/install"), read(".github/workflows/release.yml"));
    let targets: Vec<_> = script.lines().filter_map(|line| line.split_once(") echo ")?.1.strip_suffix(" ;;")).collect();
    assert_eq!(targets.len(), 5);
    targets.iter().for_each(|target| assert_has(&release, &format!("target: {target}")));
}

#[test]
fn the_windows_release_holds_its_c_runtime() {
    let release = std::fs::read_to_string(project_root().join(".github/workflows/release.yml")).unwrap();
    let job = serde_saphyr::from_str::<Json>(&release).unwrap()["jobs"]["binary"].take();
    assert_eq!(job["env"]["CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS"], "-C target-feature=+crt-static");

    let check = job["steps"].as_array().unwrap().iter().find(|step| step["if"] == "runner.os == 'Windows'").unwrap();
    let check = |imports: &str| {
        let runner = TestWiki::with(&[("target/windows/dist/sourcedive.exe", imports)]);
        Run::of(runner.command("bash").args(["-e", "-c", check["run"].as_str().unwrap()]).env("TARGET", "windows"))
    };
    check("KERNEL32.dll\0").succeeds();
    check("KERNEL32.dll\0VCRUNTIME140.dll\0").fails();
}

fn workflow_of(wiki: &TestWiki) -> Json {
    serde_saphyr::from_str(&wiki.read(".github/workflows/wiki.yml")).unwrap()
}

fn repository_on_master() -> TestWiki {
    let wiki = TestWiki::new();
    wiki.git(&["init", "--quiet", "--initial-branch=master"]);
    wiki.git(&["remote", "add", "origin", "https://example.org/owner/notes.git"]);
    wiki
}

#[test]
fn a_new_repository_deploys_and_links_its_editor_after_master_is_renamed() {
    let wiki = repository_on_master();
    wiki.run(&["init", "."]).succeeds().stderr_has("git branch -M main");
    wiki.commit();
    wiki.git(&["branch", "-M", "main"]);
    assert_has(&wiki.build().read("site/index.html"), "/notes/edit/main/content/index.md");

    let workflow = workflow_of(&wiki);
    assert_eq!(workflow["on"].get("push"), Some(&Json::Null), "a push to any branch must start the workflow");
    for job in ["build", "deploy"] {
        let condition = workflow["jobs"][job]["if"].as_str().unwrap();
        assert_has(condition, "github.ref_name == github.event.repository.default_branch");
    }
}

#[test]
fn a_master_that_was_pushed_keeps_its_name() {
    let wiki = repository_on_master();
    wiki.git(&["update-ref", "refs/remotes/origin/master", &wiki.commit()]);
    wiki.run(&["init", "."]).succeeds().stderr_has("push to the branch master");
    assert_has(&wiki.build().read("site/index.html"), "/notes/edit/master/content/index.md");
}

#[test]
fn a_preview_is_one_archive_that_holds_any_name_and_no_list_of_files() {
    let (wiki, runner) = (TestWiki::new(), TestWiki::new());
    wiki.run(&["init", "."]).succeeds();
    wiki.write("content/Why me?.md", "Bad luck.").run(&["build"]).succeeds();
    let workflow = workflow_of(&wiki);
    let step = |name| workflow["jobs"]["build"]["steps"].as_array().unwrap().iter().find(|step| step["name"] == name);
    assert!(wiki.exists("site/.sourcedive-files.json"));
    for name in ["Leave out the list of files", "Pack a preview"] {
        let script = ["-e", "-c", step(name).unwrap()["run"].as_str().unwrap()];
        Run::of(wiki.command("bash").args(script).env("WIKI", ".").env("RUNNER_TEMP", runner.root())).succeeds();
    }

    let attached = step("Attach the preview").unwrap()["with"]["path"].as_str().unwrap();
    Run::of(runner.command("tar").args(["-xzf", &attached.replace("${{ runner.temp }}", ".")])).succeeds();
    assert_has(&runner.read("site/Why me?.html"), "Bad luck.");
    assert!(!runner.exists("site/.sourcedive-files.json"));
}
