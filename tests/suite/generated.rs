//! The reference, the schemas, the read roles and the output in the docs equal what the binaries give.
//! `INSTA_UPDATE=always` rewrites them. Every link between the pages resolves.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use regex::Regex;
use serde_json::Value;

use crate::{PLUGINS, plugin};

fn assert_current(path: &str, expected: &str) {
    let file = harness::root().join(path);
    if std::env::var("INSTA_UPDATE").as_deref() == Ok("always") {
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(&file, expected).unwrap();
    }
    let actual = std::fs::read_to_string(&file).unwrap_or_default();
    assert!(
        actual == expected,
        "{path} is out of date: run `INSTA_UPDATE=always cargo xtask test generated`"
    );
}

fn printed(subcommand: &str) -> BTreeMap<String, Value> {
    let of = |name| {
        serde_json::from_value::<BTreeMap<_, _>>(plugin(name).arg(subcommand).run().json()).unwrap()
    };
    PLUGINS.into_iter().chain(["cluster-triage"]).flat_map(of).collect()
}

#[test]
fn the_reference_is_current() {
    for (file, page) in printed("__reference") {
        assert_current(&format!("docs/reference/{file}"), page.as_str().unwrap());
    }
}

#[test]
fn the_schemas_are_current() {
    for (kind, schema) in printed("__schemas") {
        assert_current(&format!("docs/schemas/{kind}.json"), &format!("{schema:#}\n"));
    }
}

#[test]
fn the_read_roles_are_current() {
    for (file, yaml) in printed("__roles") {
        assert_current(&format!("docs/rbac/{file}"), yaml.as_str().unwrap());
    }
}

/// Each `console` block of a page is one command, run in the repository's root, and its output.
/// Gives the plugins that the page shows.
fn assert_real_output(path: &str) -> Vec<String> {
    let page = std::fs::read_to_string(harness::root().join(path)).unwrap();
    let mut blocks = page.split("```console\n");
    let mut expected = blocks.next().unwrap().to_owned();
    let mut shown = Vec::new();
    for block in blocks {
        let (command, after) = (block.lines().next().unwrap(), block.split_once("```").unwrap().1);
        let words: Vec<&str> = command.split(' ').collect();
        let ["$", "kubectl", name, args @ ..] = &words[..] else { panic!("{path}: {command}") };
        // Run by this name, it suggests commands in the docs' spelling.
        let scratch = plugin(name);
        let link = scratch.dir().join(format!("kubectl-{}", name.replace('-', "_")));
        std::os::unix::fs::symlink(crate::binary(name), &link).unwrap();
        let output = harness::Plugin::new(link).current_dir(harness::root()).args(args).run();
        expected += &format!("```console\n{command}\n{}```{after}", output.stdout);
        shown.push((*name).to_owned());
    }
    assert_current(path, &expected);
    shown
}

#[test]
fn the_docs_show_real_output() {
    for page in [
        "README.md",
        "docs/changes.md",
        "docs/cluster-triage.md",
        "docs/fleet.md",
        "docs/timeline.md",
    ] {
        assert!(!assert_real_output(page).is_empty(), "{page}");
    }
    for name in PLUGINS {
        assert!(assert_real_output(&format!("docs/{name}.md")).iter().any(|shown| shown == name));
    }
}

/// The Markdown files in this folder, at any depth.
fn pages_in(folder: &Path) -> Vec<PathBuf> {
    let mut pages = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            pages.extend(pages_in(&path));
        } else if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(path);
        }
    }
    pages
}

/// A page without its code blocks, in which `#` starts no heading.
fn prose(page: &Path) -> String {
    let text = std::fs::read_to_string(page).unwrap();
    text.split("```").step_by(2).collect()
}

/// The anchor that GitHub gives a heading.
fn anchor_of(heading: &str) -> String {
    let mut anchor = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    anchor.retain(|letter| letter.is_alphanumeric() || letter == '-' || letter == '_');
    anchor
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_path_buf() } else { page.with_file_name(file) };
    if anchor.is_empty() {
        return target.exists();
    }
    target.is_file()
        && prose(&target).lines().any(|line| line.starts_with('#') && anchor_of(line) == anchor)
}

#[test]
fn every_relative_link_resolves() {
    let mut pages = pages_in(&harness::root().join("docs"));
    for name in ["README.md", "CONTRIBUTING.md", "SECURITY.md", "CHANGELOG.md"] {
        pages.push(harness::root().join(name));
    }
    // A link with a colon has a scheme, so it is not relative.
    let relative_link = Regex::new(r"\]\(([^):\s]+)\)").unwrap();
    let mut broken = Vec::new();
    for page in &pages {
        let text = prose(page);
        for link in relative_link.captures_iter(&text) {
            if !resolves(page, &link[1]) {
                broken.push(format!("{}: {}", page.display(), &link[1]));
            }
        }
    }
    assert!(broken.is_empty(), "these links lead nowhere:\n{}", broken.join("\n"));
}
