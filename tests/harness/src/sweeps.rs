//! Sweeps over a plugin's examples that look for a false all-clear, or for advice that is refused.

use std::collections::BTreeSet;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::examples::{as_json, inspections};
use crate::{Output, Plugin};

const MARK: &str = "DAMAGE-MARK";

/// How many changes a sweep made, and each one that the plugin got wrong.
#[derive(Debug, Default)]
pub struct Sweep {
    pub tried: usize,
    pub missed: Vec<String>,
}

impl Sweep {
    /// Panics unless at least `least` changes were tried, and none was missed.
    #[track_caller]
    pub fn assert_clean(&self, least: usize) {
        let Self { tried, missed } = self;
        assert!(missed.is_empty(), "{} of {tried} missed:\n{}", missed.len(), missed.join("\n"));
        assert!(*tried >= least, "only {tried} were tried");
    }
}

/// A scratch copy of a folder, and a command that runs in it.
struct Copy {
    plugin: Plugin,
    files: Vec<PathBuf>,
}

impl Copy {
    fn new(binary: &Path, folder: &Path, args: &[String]) -> Self {
        let mut copy = Self { plugin: Plugin::new(binary), files: Vec::new() };
        copy.add(folder, "");
        let mut args = as_json(args);
        // An input from another example gets a place inside the copy.
        for arg in args.iter_mut().filter(|arg| arg.starts_with("../")) {
            let inside = arg.replace("../", "up/");
            copy.add(&folder.join(&arg), &inside);
            *arg = inside;
        }
        Self { plugin: copy.plugin.args(args), ..copy }
    }

    fn add(&mut self, source: &Path, place: &str) {
        for entry in walkdir::WalkDir::new(source).sort_by_file_name() {
            let entry = entry.expect("list the example");
            let mut copy = self.plugin.dir().join(place);
            copy.extend(entry.path().strip_prefix(source).expect("it is inside"));
            if entry.file_type().is_dir() {
                fs::create_dir_all(copy).expect("copy the example");
            } else if !matches!(entry.file_name().to_str(), Some("commands" | "expected.snap")) {
                fs::create_dir_all(copy.parent().expect("it is inside")).expect("copy the example");
                fs::copy(entry.path(), &copy).expect("copy the example");
                self.files.push(copy);
            }
        }
    }

    fn name(&self, file: &Path) -> String {
        file.strip_prefix(self.plugin.dir()).unwrap_or(file).display().to_string()
    }

    /// Runs with this content in the file, or without the file. A crash is no answer, so it fails
    /// the sweep.
    fn run_with(&self, file: &Path, content: Option<&[u8]>) -> Output {
        let original = fs::read(file).expect("read the copy");
        content.map_or_else(|| fs::remove_file(file), |it| fs::write(file, it)).expect("change it");
        let output = self.plugin.run();
        fs::write(file, original).expect("restore it");
        let has_crashed = !(0..=3).contains(&output.code) || output.stderr.contains("panicked at");
        assert!(!has_crashed, "the plugin crashed when {} was changed:\n{output}", self.name(file));
        output
    }
}

fn report(output: &Output) -> Value {
    serde_json::from_str(&output.stdout).unwrap_or_default()
}

/// The warnings and errors, of one report or of all the reports in it.
fn alarms(report: &Value) -> Vec<&Value> {
    let parts = report["reports"].as_object().into_iter().flat_map(|parts| parts.values());
    let findings = parts.chain([report]).filter_map(|it| it["findings"].as_array()).flatten();
    findings.filter(|finding| finding["severity"] != "info").collect()
}

fn is_object_file(file: &Path) -> bool {
    file.extension().is_some_and(|it| it == "yaml" || it == "json")
}

/// Turns each good condition, etcd health entry and alarm list in a healthy folder bad in turn.
/// The report must get a new warning or error that names the condition or its object.
/// `is_read` says which files the plugin reads. `args` must fix the time: a dump, or `--now`.
pub fn damage(
    binary: impl AsRef<Path>,
    folder: &Path,
    args: &[&str],
    is_read: impl Fn(&str) -> bool,
) -> Sweep {
    let args: Vec<String> = args.iter().map(|arg| (*arg).to_owned()).collect();
    let copy = Copy::new(binary.as_ref(), folder, &args);
    let healthy = copy.plugin.run().assert_code(0).json();
    let as_of: jiff::Timestamp = serde_json::from_value(healthy["asOf"].clone()).expect("a time");
    let since = (as_of - jiff::SignedDuration::from_hours(1)).to_string();
    let mut sweep = Sweep::default();
    for file in copy.files.iter().filter(|it| is_object_file(it) && is_read(&copy.name(it))) {
        let text = fs::read_to_string(file).expect("read the copy");
        let documents = serde_json::from_str(&text).map(|only| vec![only]).ok();
        let documents = documents.or_else(|| serde_saphyr::from_multiple::<Value>(&text).ok());
        let documents = Value::from(documents.unwrap_or_default());
        for Break { pointer, fields, names } in breaks(&documents, file, &since) {
            let mut broken = documents.clone();
            let target = broken.pointer_mut(&pointer).and_then(Value::as_object_mut);
            target
                .expect("it was found there")
                .extend(fields.as_object().cloned().unwrap_or_default());
            let lines = broken.as_array().into_iter().flatten().map(|it| format!("{it}\n"));
            let report = report(&copy.run_with(file, Some(lines.collect::<String>().as_bytes())));
            let before = alarms(&healthy);
            let mut new = alarms(&report).into_iter().filter(|it| !before.contains(it));
            sweep.tried += 1;
            if !new.any(|finding| names.iter().any(|name| finding.to_string().contains(name))) {
                sweep.missed.push(format!(
                    "{} {pointer}: {}",
                    copy.name(file),
                    names[1..].join(" ")
                ));
            }
        }
    }
    sweep
}

/// The fields to set in one JSON object, and the words of which a finding must have one.
struct Break {
    pointer: String,
    fields: Value,
    names: Vec<String>,
}

fn breaks(documents: &Value, file: &Path, since: &str) -> Vec<Break> {
    let each = |list: &Value, at: &str| -> Vec<(String, Value)> {
        let items = list.as_array().into_iter().flatten().enumerate();
        items.map(|(n, item)| (format!("{at}/{n}"), item.clone())).collect()
    };
    let mut found = Vec::new();
    let mut add = |pointer, fields, names: &[&str]| {
        let names = [MARK].iter().chain(names).map(|name| (*name).to_owned()).collect();
        found.push(Break { pointer, fields, names });
    };
    if file.ends_with("alarm_list.json") {
        for (alarm, name) in [(1, "NOSPACE"), (2, "CORRUPT")] {
            let member = documents[0]["header"]["member_id"].as_u64().unwrap_or(1);
            add(
                "/0".to_owned(),
                json!({"alarms": [{"memberID": member, "alarm": alarm}]}),
                &[name],
            );
        }
    }
    for (pointer, _) in each(&documents[0], "/0").into_iter().filter(|(_, it)| it["health"] == true)
    {
        add(pointer, json!({"health": false, "error": MARK}), &["member-down"]);
    }
    let top = each(documents, "");
    let items = top.iter().flat_map(|(at, it)| each(&it["items"], &format!("{at}/items")));
    for (at, object) in items.chain(top.clone()) {
        let name = object["metadata"]["name"].as_str().unwrap_or(MARK);
        for (pointer, condition) in
            each(&object["status"]["conditions"], &format!("{at}/status/conditions"))
        {
            let kind = condition["type"].as_str().unwrap_or_default();
            let ends = |endings: &[&str]| endings.iter().any(|ending| kind.ends_with(ending));
            let bad = match condition["status"].as_str() {
                Some("False") if ends(&["Degraded", "Failing", "Pressure", "Unavailable"]) => {
                    "True"
                }
                Some("True") if ends(&["Available"]) || kind == "Ready" => "False",
                _ => continue,
            };
            let fields = json!({"status": bad, "reason": "Damaged", "message": MARK, "lastTransitionTime": since});
            // Many objects are named `cluster` or `version`, and so is much else.
            let is_telling = !matches!(name, "cluster" | "version");
            add(pointer, fields, &[kind, if is_telling { name } else { MARK }]);
        }
    }
    found
}

/// Runs [`loss_in`] on the first inspection of each example that has an error finding. It leaves out
/// `--each`, whose report has another shape. Those dumps are swept in their own examples.
pub fn loss(binary: impl AsRef<Path>, plugin: &str) -> Sweep {
    let (mut sweep, mut done) = (Sweep::default(), BTreeSet::new());
    for (folder, args, output) in inspections(binary.as_ref(), plugin) {
        let is_fleet = args.iter().any(|arg| arg == "--each");
        if output.code == 3 && !is_fleet && done.insert(folder.clone()) {
            let Sweep { tried, missed } = loss_in(&binary, &folder, &args, |_| true);
            sweep.tried += tried;
            sweep.missed.extend(missed.iter().map(|it| format!("{}: {it}", folder.display())));
        }
    }
    sweep
}

/// Removes each file of a faulty folder in turn, and cuts each JSON or YAML file at two seeded
/// lines. The report must keep a warning or an error, fail, or skip a check that it did not skip.
pub fn loss_in(
    binary: impl AsRef<Path>,
    folder: &Path,
    args: &[String],
    is_read: impl Fn(&str) -> bool,
) -> Sweep {
    let copy = Copy::new(binary.as_ref(), folder, args);
    let truth = copy.plugin.run().assert_code(3).json();
    let mut sweep = Sweep::default();
    for file in copy.files.iter().filter(|file| is_read(&copy.name(file))) {
        let text = fs::read(file).expect("read the copy");
        let lines: Vec<&[u8]> = text.split_inclusive(|byte| *byte == b'\n').collect();
        let cut = |seed: u8| {
            let mut hasher = DefaultHasher::new();
            (seed, copy.name(file)).hash(&mut hasher);
            Some(hasher.finish() as usize % lines.len().max(1))
        };
        let mut changes = BTreeSet::from([None]);
        if is_object_file(file) {
            changes.extend([cut(1), cut(2)]);
        }
        for kept in changes {
            let output = copy.run_with(file, kept.map(|kept| lines[..kept].concat()).as_deref());
            let report = report(&output);
            let skipped =
                |report: &Value| report["skipped"].as_array().cloned().unwrap_or_default();
            let admits_it = skipped(&report).iter().any(|it| !skipped(&truth).contains(it));
            sweep.tried += 1;
            if output.code == 0 && alarms(&report).is_empty() && !admits_it {
                let change =
                    kept.map_or("removed".to_owned(), |kept| format!("cut after line {kept}"));
                sweep.missed.push(format!("{} {change}: {}", copy.name(file), report["summary"]));
            }
        }
    }
    sweep
}

/// Runs each write of this plugin that an example suggests, with `--dry-run` on the same input.
/// It must not be refused.
pub fn suggested_writes(binary: impl AsRef<Path>, plugin: &str) -> Sweep {
    let mut sweep = Sweep::default();
    for (folder, args, output) in inspections(binary.as_ref(), plugin) {
        let pairs =
            args.windows(2).filter(|pair| ["-f", "--now", "--pki-dir"].contains(&&*pair[0]));
        let input: Vec<&String> = pairs.flatten().collect();
        let report = report(&output);
        let writes =
            report["findings"].as_array().into_iter().flatten().filter(|it| it["writes"] == true);
        for command in BTreeSet::from_iter(writes.filter_map(|it| it["command"].as_str())) {
            let Some(rest) =
                command.strip_prefix(&format!("kubectl {} ", plugin.replace('-', " ")))
            else {
                continue;
            };
            // A dry run has nothing to wait for.
            let words =
                shlex::split(rest).expect("it is quoted").into_iter().filter(|it| it != "--wait");
            let dry_run = Plugin::new(&binary).current_dir(&folder).args(&input).arg("--dry-run");
            let output = dry_run.args(words).run();
            sweep.tried += 1;
            if output.code != 0 {
                sweep.missed.push(format!("{}: {output}", folder.display()));
            }
        }
    }
    sweep
}
