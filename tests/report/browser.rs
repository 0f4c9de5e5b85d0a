//! Runs a script inside a page in headless Chromium.

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const NAMES: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "chrome"];

/// The last five keep the browser off the network.
const FLAGS: [&str; 9] = [
    "--headless",
    "--disable-gpu",
    "--dump-dom",
    "--virtual-time-budget=60000",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

fn find() -> Option<PathBuf> {
    env::var_os("SALTUS_BROWSER").map(PathBuf::from).or_else(|| {
        let folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH")?).collect();
        let programs = NAMES.map(|name| format!("{name}{}", env::consts::EXE_SUFFIX));
        programs.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name))).find(|path| path.is_file())
    })
}

/// Runs `script` after `page` has loaded, with the helpers of `harness.js`, and panics if it throws.
pub fn check(page: &str, script: &str) {
    let Some(browser) = find() else {
        let cause = "no Chromium is on PATH, and SALTUS_BROWSER names none";
        assert!(env::var_os("SALTUS_REQUIRE_BROWSER").is_none(), "{cause}");
        // Not `eprintln!`, which the test harness would hide.
        let _ = writeln!(std::io::stderr(), "skipped a browser test: {cause}");
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.html");
    let harness = include_str!("harness.js");
    fs::write(&path, format!("{page}<script>{harness}\nrun(async () => {{\n{script}}});</script>")).unwrap();

    let mut command = Command::new(&browser);
    command.args(FLAGS).arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    // Chromium refuses to start its sandbox as root. A new folder belongs to whoever runs the test.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&folder.path().metadata().unwrap()) == 0 {
        command.arg("--no-sandbox");
    }
    let output = command.arg(&path).output().unwrap_or_else(|error| panic!("{}: {error}", browser.display()));
    let document = String::from_utf8_lossy(&output.stdout);
    let outcome = document.split_once("data-outcome=\"").and_then(|(_, rest)| rest.split('"').next());
    assert_eq!(outcome, Some("passed"), "{}", String::from_utf8_lossy(&output.stderr));
}
