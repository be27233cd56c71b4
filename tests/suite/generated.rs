//! The reference, the schemas and the README's output equal what the binaries give.
//! `INSTA_UPDATE=always` rewrites them.

use std::collections::BTreeMap;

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
    PLUGINS.into_iter().flat_map(of).collect()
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

/// Each `console` block of the README is one command, run on the demo's files, and its output.
#[test]
fn the_readme_shows_real_output() {
    let readme = std::fs::read_to_string(harness::root().join("README.md")).unwrap();
    let mut blocks = readme.split("```console\n");
    let mut expected = blocks.next().unwrap().to_owned();
    let mut shown = Vec::new();
    for block in blocks {
        let (command, after) = (block.lines().next().unwrap(), block.split_once("```").unwrap().1);
        let words: Vec<&str> = command.split(' ').collect();
        let ["$", "kubectl", name, args @ ..] = &words[..] else { panic!("{command}") };
        // Run by this name, it suggests commands in the README's spelling.
        let scratch = plugin(name);
        let link = scratch.dir().join(format!("kubectl-{}", name.replace('-', "_")));
        std::os::unix::fs::symlink(crate::binary(name), &link).unwrap();
        let output = harness::Plugin::new(link)
            .current_dir(harness::root().join("tests/examples"))
            .args(args)
            .run();
        expected += &format!("```console\n{command}\n{}```{after}", output.stdout);
        shown.push(*name);
    }
    assert!(PLUGINS.iter().all(|name| shown.contains(name)));
    assert_current("README.md", &expected);
}
