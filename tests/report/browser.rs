//! Runs `page.test.js` in a headless browser.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Browser {
    /// What Puppeteer calls it.
    kind: &'static str,
    /// The variable that may name its program.
    variable: &'static str,
    programs: &'static [&'static str],
}

pub const CHROMIUM: Browser = Browser {
    kind: "chrome",
    variable: "SALTUS_BROWSER",
    programs: &["chromium", "chromium-browser", "google-chrome", "chrome"],
};

pub const FIREFOX: Browser =
    Browser { kind: "firefox", variable: "SALTUS_FIREFOX", programs: &["firefox-esr", "firefox"] };

impl Browser {
    fn find(&self) -> Option<PathBuf> {
        env::var_os(self.variable).map(PathBuf::from).or_else(|| {
            let folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH")?).collect();
            let names = self.programs.iter().map(|name| format!("{name}{}", env::consts::EXE_SUFFIX));
            names.flat_map(|name| folders.iter().map(move |folder| folder.join(&name))).find(|path| path.is_file())
        })
    }

    /// Panics if a test fails on the pages in the folder that `pages` gives.
    pub fn check<'a>(&self, pages: impl FnOnce() -> &'a Path) {
        let here = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/report");
        let Some(program) = self.find().filter(|_| here.join("node_modules").is_dir()) else {
            let name = self.programs[0];
            let variable = self.variable;
            let cause = format!("it needs `npm ci` in tests/report, and {name} on PATH or in {variable}");
            assert!(env::var_os("SALTUS_REQUIRE_BROWSER").is_none(), "{cause}");
            // Not `eprintln!`, which the test harness would hide.
            let _ = writeln!(std::io::stderr(), "skipped a browser test: {cause}");
            return;
        };
        let mut node = Command::new("node");
        node.args(["--test-reporter=spec", "page.test.js", self.kind]).arg(program).arg(pages());
        let output = node.current_dir(here).output().expect("Node.js is installed");
        let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        assert!(output.status.success(), "{stdout}{stderr}");
    }
}
