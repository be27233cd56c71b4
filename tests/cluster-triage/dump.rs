//! A copy of an example dump that a test changes, and a dump's objects on a real API server.

use std::fs;
use std::path::{Path, PathBuf};

use harness::{ControlPlane, Output, Plugin, files};
use serde_json::{Value, json};

use crate::{BIN, example};

/// When the examples were captured.
pub const NOW: &str = "2025-06-01T12:00:00Z";
pub const NODES: &str = "cluster-scoped-resources/core/nodes.yaml";
pub const VERSIONS: &str = "cluster-scoped-resources/config.openshift.io/clusterversions.yaml";
pub const OPERATORS: &str = "cluster-scoped-resources/config.openshift.io/clusteroperators.yaml";
pub const POOLS: &str =
    "cluster-scoped-resources/machineconfiguration.openshift.io/machineconfigpools.yaml";

pub struct Dump {
    run: Plugin,
}

fn items_in(path: &Path) -> Vec<Value> {
    let list: Value = serde_saphyr::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    list["items"].as_array().cloned().unwrap_or_default()
}

/// The items of one list of the healthy example.
pub fn healthy_items(file: &str) -> Vec<Value> {
    items_in(&example("healthy").join(file))
}

impl Dump {
    pub fn empty() -> Self {
        Self { run: Plugin::new(BIN) }
    }

    pub fn of(case: &str) -> Self {
        let dump = Self::empty();
        for (file, content) in files(&example(case)) {
            dump.write(file, content);
        }
        dump
    }

    pub fn path(&self, file: impl AsRef<Path>) -> PathBuf {
        self.run.dir().join("dump").join(file)
    }

    pub fn write(&self, file: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn write_list(&self, file: &str, items: &[Value]) -> &Self {
        self.write(file, json!({"apiVersion": "v1", "items": items, "kind": "List"}).to_string())
    }

    pub fn remove(&self, file: &str) -> &Self {
        let path = self.path(file);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
        self
    }

    pub fn edit(&self, file: &str, change: impl FnOnce(&mut Vec<Value>)) -> &Self {
        let mut items = items_in(&self.path(file));
        change(&mut items);
        self.write_list(file, &items)
    }

    pub fn table(&self, flags: &[&str]) -> Output {
        self.run.args(["-f", "dump"]).args(flags).run()
    }

    pub fn json(&self, flags: &[&str]) -> Output {
        self.table(&[flags, &["-o", "json"]].concat())
    }
}

/// Replaces an object's condition of this type.
pub fn set_condition(object: &mut Value, kind: &str, status: &str, since: &str, message: &str) {
    let conditions = object["status"]["conditions"].as_array_mut().unwrap();
    conditions.retain(|condition| condition["type"] != kind);
    conditions.push(
        json!({"type": kind, "status": status, "lastTransitionTime": since, "message": message}),
    );
}

/// Requires this exit code, and a first line that starts so.
#[track_caller]
pub fn assert_verdict(output: &Output, code: i32, start: &str) {
    let report = output.assert_code(code).json();
    let (summary, skipped) = (report["summary"].as_str().unwrap(), &report["skipped"]);
    assert!(summary.starts_with(start), "expected {start:?}: {summary}\nskipped: {skipped:#}");
}

/// Creates the objects of a dump, but for its Deployments. A server is stricter than a reader of dumps.
pub fn load(plane: &ControlPlane, folder: &Path, change_pod: fn(&mut Value)) {
    let lists = files(folder).into_iter().filter(|(file, _)| file.ends_with(".yaml"));
    for mut object in lists.flat_map(|(file, _)| items_in(&folder.join(file))) {
        if object["kind"] == "Pod" {
            let containers = object["spec"]["containers"].as_array_mut().unwrap();
            containers.iter_mut().for_each(|it| it["image"] = "registry.example/a".into());
            change_pod(&mut object);
        }
        if object["kind"] == "Lease" {
            let time = &mut object["spec"]["renewTime"];
            *time = time.as_str().unwrap().replace('Z', ".000000Z").into();
        }
        if object["kind"] != "Deployment" {
            plane.api().create(&object);
        }
    }
}
