//! Every crate has the shape that docs/architecture.md gives, and imports run one way.

mod imports;

use std::path::PathBuf;

use imports::Crate;

/// A module may import only those before it.
const PLUGIN_MODULES: [&str; 11] = [
    "catalogue",
    "args",
    "evidence",
    "model",
    "needs",
    "checks",
    "report",
    "render",
    "plan",
    "gather",
    "commands",
];
const WITH_IO: [&str; 2] = ["gather", "commands"];
const SIGNS_OF_IO: [&str; 8] = [
    "async ",
    "Timestamp::now()",
    "wall_clock()",
    "std::fs",
    "std::net::Tcp",
    "read_text(",
    "Progress::say",
    "tokio::",
];

fn crates_in(folder: &str) -> Vec<(PathBuf, Crate)> {
    let entries = std::fs::read_dir(harness::root().join(folder)).unwrap();
    let sources = entries.map(|entry| entry.unwrap().path().join("src"));
    sources.map(|src| (src.clone(), Crate::read(&src))).collect()
}

fn order_faults(plugin: &Crate, order: &[&str]) -> Vec<String> {
    let place = |module: &[String]| {
        order.iter().position(|known| module.first().is_some_and(|first| first == known))
    };
    let mut faults = Vec::new();
    for module in plugin.0.keys().filter(|module| !module.is_empty()) {
        let file = module.join("/");
        if place(module).is_none() {
            faults.push(format!("{file} is in no known module"));
        }
        for used in plugin.used_by(module).iter().filter(|used| place(used) > place(module)) {
            faults.push(format!("{file} imports {}, which comes later", used.join("/")));
        }
    }
    faults
}

fn io_faults(code: &Crate, allowed: &[&str]) -> Vec<String> {
    let mut faults = Vec::new();
    for (module, file) in &code.0 {
        if module.first().is_some_and(|first| allowed.contains(&first.as_str())) {
            continue;
        }
        for sign in SIGNS_OF_IO.iter().filter(|sign| file.code.contains(**sign)) {
            faults.push(format!("{} must do no I/O, and has `{sign}`", module.join("/")));
        }
    }
    faults
}

#[test]
fn every_plugin_has_the_same_modules_and_imports_one_way() {
    for (src, plugin) in crates_in("plugins") {
        assert_eq!(order_faults(&plugin, &PLUGIN_MODULES), [""; 0], "{}", src.display());
        assert_eq!(io_faults(&plugin, &WITH_IO), [""; 0], "{}", src.display());
    }
}

#[test]
fn health_does_no_io() {
    let health = Crate::read(&harness::root().join("shared/health/src"));
    assert_eq!(io_faults(&health, &[]), [""; 0]);
}

#[test]
fn no_files_use_each_other() {
    let mut faults = Vec::new();
    for (src, code) in crates_in("plugins").into_iter().chain(crates_in("shared")) {
        for circle in code.circles() {
            faults.push(format!("{}: {}", src.display(), circle.join(" ")));
        }
    }
    assert!(faults.is_empty(), "these files use each other:\n{}", faults.join("\n"));
}

#[test]
fn an_import_is_found_in_every_spelling() {
    let with = |code: &str| {
        let files =
            [("lib.rs", "pub use b::{B, C};"), ("a.rs", code), ("b/mod.rs", "use crate::a::X; X")];
        Crate::of(files.map(|(path, text)| (path.to_owned(), text.to_owned())))
    };
    let backward = [
        "use crate::b::B; B",
        "use crate::{c::{Y, Z}, b}; b::f()",
        "crate::C::new()",
        "use super::b::{self as other}; other::f()",
    ];
    for code in backward {
        assert_eq!(order_faults(&with(code), &["a", "b"]).len(), 1, "{code}");
        assert_eq!(Vec::from_iter(with(code).circles()), [["a", "b"]], "{code}");
    }
    let only_a_name = with("use other::b; b::f(\"crate::b::B\")");
    assert!(order_faults(&only_a_name, &["a", "b"]).is_empty() && only_a_name.circles().is_empty());
}
