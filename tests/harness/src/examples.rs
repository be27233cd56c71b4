//! The folders in `tests/examples/<plugin>/`, each run and compared with its `expected.snap`.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{Output, Plugin};

/// Runs every case of `plugin`, and panics at the end with all those that failed.
///
/// A JSON report must also match `docs/schemas/<kind>.json`, which must exist.
#[track_caller]
pub fn run(binary: impl AsRef<Path>, plugin: &str) {
    run_folder(binary, folder_of(plugin));
}

/// Like [`run`], for the cases in any folder.
#[track_caller]
pub fn run_folder(binary: impl AsRef<Path>, folder: impl AsRef<Path>) {
    let only = std::env::var("EXAMPLE").unwrap_or_default();
    let mut schemas = Schemas::default();
    let mut failures = Vec::new();
    for case in Case::all(folder.as_ref()) {
        if !case.name.contains(&only) {
            continue;
        }
        let mut transcript = Vec::new();
        for line in &case.lines {
            let mut output = case.run(binary.as_ref(), line, &line.args);
            if let Err(error) = schemas.check(&output) {
                failures.push(format!("{}: `{}`: {error}", case.name, line.text));
            }
            let program = binary.as_ref().file_name().unwrap_or_default();
            output.command = format!("{} {}", program.display(), line.text);
            transcript.push(output.to_string());
        }
        if !case.matches_snapshot(&transcript.join("\n")) {
            failures.push(format!("{}: differs from expected.snap", case.name));
        }
    }
    assert!(
        failures.is_empty(),
        "failing examples (INSTA_UPDATE=always rewrites expected.snap):\n  {}",
        failures.join("\n  ")
    );
}

/// The finding codes that the examples of `plugin` give, whatever format their commands ask for.
pub fn codes(binary: impl AsRef<Path>, plugin: &str) -> BTreeSet<String> {
    let mut codes = BTreeSet::new();
    for case in Case::all(&folder_of(plugin)) {
        let mut seen = BTreeSet::new();
        for line in &case.lines {
            let args = as_json(&line.args);
            if seen.insert((args.clone(), &line.stdin)) {
                let report = report(&case.run(binary.as_ref(), line, &args)).unwrap_or_default();
                let findings = report["findings"].as_array().into_iter().flatten();
                codes.extend(findings.filter_map(|f| f["code"].as_str().map(String::from)));
            }
        }
    }
    codes
}

/// The output of each command of one case.
pub fn outputs(binary: impl AsRef<Path>, plugin: &str, case: &str) -> Vec<Output> {
    let case = Case::read(folder_of(plugin).join(case));
    case.lines.iter().map(|line| case.run(binary.as_ref(), line, &line.args)).collect()
}

/// Each distinct inspection of the examples that reads files: its folder, arguments and JSON.
pub(crate) fn inspections(binary: &Path, plugin: &str) -> Vec<(PathBuf, Vec<String>, Output)> {
    let mut found = Vec::new();
    for case in Case::all(&folder_of(plugin)) {
        let mut seen = BTreeSet::new();
        for line in case.lines.iter().filter(|line| line.stdin.is_none()) {
            let args = as_json(&line.args);
            if !args.iter().any(|arg| arg == "--dry-run") && seen.insert(args.clone()) {
                let output = case.run(binary, line, &args);
                found.push((case.folder.clone(), args, output));
            }
        }
    }
    found
}

fn folder_of(plugin: &str) -> PathBuf {
    crate::root().join("tests/examples").join(plugin)
}

pub(crate) fn as_json(args: &[String]) -> Vec<String> {
    let mut kept = Vec::new();
    let mut args = args.iter();
    while let Some(arg) = args.next() {
        if arg == "-o" || arg == "--output" {
            args.next();
        } else if !arg.starts_with("-o") && !arg.starts_with("--output=") {
            kept.push(arg.clone());
        }
    }
    kept.extend(["-o".into(), "json".into()]);
    kept
}

fn report(output: &Output) -> Option<Value> {
    let value: Value = serde_json::from_str(&output.stdout).ok()?;
    (value["apiVersion"] == "cluster-triage/v1").then_some(value)
}

struct Case {
    name: String,
    folder: PathBuf,
    lines: Vec<Line>,
}

/// One run in a `commands` file.
struct Line {
    text: String,
    args: Vec<String>,
    stdin: Option<String>,
}

impl Line {
    fn parse(text: &str) -> Option<Self> {
        let words = shlex::split(text)?;
        let (args, stdin) = match words.as_slice() {
            [args @ .., redirect, file] if redirect == "<" => (args.to_vec(), Some(file.clone())),
            _ => (words, None),
        };
        let text = text.into();
        Some(Self { text, args, stdin })
    }
}

impl Case {
    fn all(folder: &Path) -> Vec<Self> {
        let entries =
            fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
        let mut cases: Vec<Self> = entries
            .map(|entry| entry.expect("list the examples").path())
            .filter(|path| path.is_dir())
            .map(Self::read)
            .collect();
        assert!(!cases.is_empty(), "{} has no case", folder.display());
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        cases
    }

    fn read(folder: PathBuf) -> Self {
        let path = folder.join("commands");
        let file = path.display();
        let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{file}: {error}"));
        let lines: Vec<Line> = text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .map(|line| Line::parse(line).unwrap_or_else(|| panic!("{file}: bad quoting: {line}")))
            .collect();
        assert!(!lines.is_empty(), "{file} has no command");
        let name = folder.file_name().unwrap_or_default().display().to_string();
        Self { name, folder, lines }
    }

    fn run(&self, binary: &Path, line: &Line, args: &[String]) -> Output {
        let mut plugin = Plugin::new(binary).current_dir(&self.folder).args(args);
        if let Some(file) = &line.stdin {
            let bytes = fs::read(self.folder.join(file));
            plugin = plugin.stdin(bytes.unwrap_or_else(|e| panic!("{}/{file}: {e}", self.name)));
        }
        plugin.run()
    }

    fn matches_snapshot(&self, transcript: &str) -> bool {
        let transcript = transcript.replace(&self.folder.display().to_string(), "<case>");
        let mut settings = insta::Settings::new();
        settings.set_snapshot_path(&self.folder);
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        // insta prints the difference and panics; the other cases must still run.
        catch_unwind(AssertUnwindSafe(|| {
            settings.bind(|| insta::assert_snapshot!("expected", transcript));
        }))
        .is_ok()
    }
}

/// The schemas in `docs/schemas`, each compiled once.
#[derive(Default)]
struct Schemas {
    compiled: boon::Schemas,
    by_kind: HashMap<String, boon::SchemaIndex>,
}

impl Schemas {
    fn check(&mut self, output: &Output) -> Result<(), String> {
        let Some(report) = report(output) else {
            return Ok(());
        };
        let kind = report["kind"].as_str().ok_or("the report has no kind")?;
        let path = crate::root().join(format!("docs/schemas/{kind}.json"));
        if !path.exists() {
            return Err(format!("docs/schemas/{kind}.json is missing"));
        }
        if !self.by_kind.contains_key(kind) {
            let index = boon::Compiler::new()
                .compile(&path.to_string_lossy(), &mut self.compiled)
                .map_err(|error| format!("{error:#}"))?;
            self.by_kind.insert(kind.into(), index);
        }
        let outcome = self.compiled.validate(&report, self.by_kind[kind]);
        outcome.map_err(|error| format!("{error:#}"))
    }
}
