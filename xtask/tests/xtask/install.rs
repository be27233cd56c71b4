//! The demo and an installation, with the debug binaries that the workspace's tests build.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use harness::{Plugin, programs, root};

use crate::{PLUGINS, XTASK, xtask};

fn built() -> Option<&'static Path> {
    let folder = Path::new(XTASK).parent().unwrap();
    let is_built = |plugin| folder.join(format!("kubectl-{plugin}")).exists();
    let complete = PLUGINS.into_iter().all(is_built);
    if !complete {
        programs::skip("the plugins are not built", "test the whole workspace");
    }
    complete.then_some(folder)
}

/// The completion shims in a folder, by name.
fn shims(folder: &Path) -> BTreeMap<String, String> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|entry| entry.file_name().into_string().unwrap())
        .filter(|name| name.contains("_complete-"))
        .map(|name| (name.clone(), fs::read_to_string(folder.join(name)).unwrap()))
        .collect()
}

#[test]
fn the_demo_runs_every_plugin() {
    let Some(built) = built() else { return };
    let demo = xtask().args(["demo", "--from"]).arg(built).run();
    demo.assert_code(0).assert_stdout("upgrade-history timeline");
    for plugin in PLUGINS {
        demo.assert_stdout(&format!("$ kubectl {plugin} -f"));
    }
}

#[test]
fn every_spelling_runs_and_completes_under_kubectl_and_oc() {
    let Some(built) = built() else { return };
    let Some(kubectl) = programs::require("kubectl") else {
        return;
    };
    let Some(oc) = programs::require("oc") else {
        return;
    };
    let install = xtask().args(["install", "--root=.", "--from"]).arg(built);
    // The second run is an upgrade.
    for _ in 0..2 {
        install.run().assert_code(0).assert_stderr("to PATH");
    }
    let bin = install.dir().join("bin");
    assert_eq!(shims(&bin), shims(&root().join("completions")));

    for plugin in PLUGINS {
        let dump = root().join("tests/examples/demo").join(plugin);
        let report = |command: Plugin| command.arg("-f").arg(&dump).args(["-o", "json"]).run();
        let direct = report(Plugin::new(built.join(format!("kubectl-{plugin}"))));
        assert!(!direct.codes().is_empty(), "{direct}");
        for client in [&kubectl, &oc] {
            let client = Plugin::new(client).env("PATH", &bin);
            for spelling in [vec![plugin], plugin.split('-').collect()] {
                let output = report(client.args(&spelling));
                assert_eq!(output.assert_code(direct.code).codes(), direct.codes());
                let complete = client.arg("__complete").args(&spelling);
                let formats = complete.args(["--output", ""]).run();
                formats.assert_stdout("json").assert_stdout("wide");
            }
        }
    }
}
