//! Every crate has the modules that docs/architecture.md lists, and imports run one way.

use std::collections::BTreeMap;
use std::path::Path;

/// A module may import only those before it.
const PLUGIN_MODULES: [&str; 10] = [
    "catalogue",
    "args",
    "evidence",
    "model",
    "checks",
    "report",
    "render",
    "plan",
    "gather",
    "commands",
];
const SHARED_MODULES: [&str; 23] = [
    "error",
    "limits",
    "object",
    "trim",
    "redact",
    "text",
    "kind",
    "klog",
    "progress",
    "signal",
    "catalogue",
    "commands",
    "evidence",
    "report",
    "saved",
    "live",
    "source",
    "gate",
    "output",
    "fleet",
    "write",
    "cli",
    "compat",
];
const WITH_IO: [&str; 2] = ["gather", "commands"];
const SIGNS_OF_IO: [&str; 7] =
    ["async ", "::now()", "std::fs", "std::net::Tcp", "read_text(", "Progress::say", "tokio::"];

/// One file of a crate, without its comments and tests.
struct File {
    path: String,
    module: String,
    /// How many `super::` lead from it to the crate's root.
    depth: usize,
    code: String,
}

fn read(src: &Path) -> Vec<File> {
    let is_code = |line: &&str| !line.trim_start().starts_with("//");
    let rust = crate::files(src).into_iter().filter(|(path, _)| path.ends_with(".rs"));
    rust.filter(|(path, _)| !path.ends_with("tests.rs"))
        .map(|(path, text)| {
            let text = String::from_utf8(text).unwrap();
            let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let parts: Vec<&str> =
                path.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect();
            File {
                module: parts[0].to_owned(),
                depth: parts.len(),
                code: before_tests.lines().filter(is_code).collect::<Vec<_>>().join("\n"),
                path: src.join(&path).display().to_string(),
            }
        })
        .collect()
}

fn first_word(text: &str) -> &str {
    text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}

/// The first names of a path's rest: `a` of `a::b`, and `a` and `c` of `{a::{b}, c}`.
fn heads(rest: &str) -> Vec<&str> {
    if !rest.starts_with('{') {
        return vec![first_word(rest)];
    }
    let (mut heads, mut depth) = (Vec::new(), 0);
    for (at, c) in rest.char_indices() {
        depth += i32::from(c == '{') - i32::from(c == '}');
        match (depth, c) {
            (0, _) => break,
            (1, '{' | ',') => heads.push(first_word(&rest[at + 1..])),
            _ => {}
        }
    }
    heads
}

/// What is wrong with the modules of the crate in this folder.
fn faults(files: &[File], order: &[&str]) -> Vec<String> {
    let root = files.iter().find(|file| file.module == "lib").expect("a lib.rs");
    let exports: BTreeMap<&str, &str> = (root.code.split("pub use ").skip(1))
        .filter_map(|item| item.split(';').next()?.trim_start_matches("crate::").split_once("::"))
        .flat_map(|(module, names)| {
            names.split([',', '{', ':']).map(move |name| (first_word(name), module))
        })
        .filter(|(name, _)| !name.is_empty())
        .collect();
    let mut faults = Vec::new();
    for File { path, module, depth, code } in files {
        if module == "lib" || module == "main" {
            continue;
        }
        let Some(own) = order.iter().position(|known| known == module) else {
            faults.push(format!("{path} is in no known module"));
            continue;
        };
        let to_root = "super::".repeat(*depth);
        for name in ["crate::", &to_root]
            .into_iter()
            .flat_map(|start| code.split(start).skip(1))
            .flat_map(heads)
        {
            let imported = *exports.get(name).unwrap_or(&name);
            if order[own + 1..].contains(&imported) {
                faults.push(format!("{path} imports {name}, of the later module {imported}"));
            }
        }
    }
    faults
}

#[test]
fn the_shared_crate_imports_one_way() {
    assert_eq!(faults(&read(&harness::root().join("shared/src")), &SHARED_MODULES), [""; 0]);
}

#[test]
fn every_plugin_has_the_same_modules_and_imports_one_way() {
    let mut all = Vec::new();
    for plugin in std::fs::read_dir(harness::root().join("plugins")).unwrap() {
        let files = read(&plugin.unwrap().path().join("src"));
        all.extend(faults(&files, &PLUGIN_MODULES));
        for file in files.iter().filter(|file| !WITH_IO.contains(&&*file.module)) {
            let signs = SIGNS_OF_IO.iter().filter(|sign| file.code.contains(**sign));
            all.extend(signs.map(|sign| format!("{} must do no I/O, and has `{sign}`", file.path)));
        }
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

#[test]
fn a_backward_import_is_found_in_every_spelling() {
    let file = |module: &str, code: &str| File {
        path: String::new(),
        module: module.to_owned(),
        depth: 1,
        code: code.to_owned(),
    };
    let count =
        |code| faults(&[file("lib", "pub use b::{B, C};"), file("a", code)], &["a", "b"]).len();
    let backward =
        ["use crate::b::B;", "use crate::{a::{X, Y}, b};", "crate::C::new()", "use super::b;"];
    assert_eq!(backward.map(count), [1; 4]);
    assert_eq!(count("use crate::a::{b, B};"), 0);
}
