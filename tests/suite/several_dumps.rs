//! Dumps of one cluster from different times, and the image folders of one must-gather.

use std::io::Read;

use harness::Plugin;
use serde_json::{Value, json};

use crate::{csr, list, plugin, request_names, write};

const CSRS: &str = "cluster-scoped-resources/certificates.k8s.io/certificatesigningrequests";

/// A must-gather with one Node and these requests. Its times are those of 1 March 2025.
fn dump(run: &Plugin, root: &str, [start, end]: [&str; 2], requests: &[&str]) {
    let times =
        format!("2025-03-01 {start}:00.5 +0000 UTC m=+0\n2025-03-01 {end}:00.5 +0000 UTC m=+9\n");
    write(run, &format!("{root}/timestamp"), times);
    write(run, &format!("{root}/version"), "openshift/must-gather\n");
    let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n"}});
    write(run, &format!("{root}/cluster-scoped-resources/core/nodes/n.yaml"), node.to_string());
    for name in requests {
        write(run, &format!("{root}/{CSRS}/csr-{name}.yaml"), csr(name).to_string());
    }
}

#[test]
fn a_deleted_request_does_not_come_back() {
    let run = plugin("csr-audit").args(["-o", "json"]);
    dump(&run, "both/old", ["10:01", "10:02"], &["a", "b"]);
    dump(&run, "both/new", ["11:01", "11:02"], &["b", "c"]);
    run.args(["-f", "both/old", "--save", "old.tar.gz"]).run();
    run.args(["-f", "both/new", "--save", "new.tar.gz"]).run();
    let orders: [&[&str]; 5] = [
        &["both"],
        &["both/old", "both/new"],
        &["both/new", "both/old"],
        &["old.tar.gz", "both/new"],
        &["new.tar.gz", "both/old"],
    ];
    for inputs in orders {
        let output = run.args(inputs.iter().flat_map(|input| ["-f", input])).run();
        assert_eq!(request_names(&output), ["csr-b", "csr-c"], "{inputs:?}");
        assert_eq!(output.json()["asOf"], "2025-03-01T11:02:00Z");
    }

    // A list that may not be whole replaces nothing.
    write(&run, &format!("both/new/{CSRS}/csr-d.yaml"), "");
    assert_eq!(request_names(&run.args(["-f", "both"]).run()), ["csr-a", "csr-b", "csr-c"]);

    dump(&run, "empty", ["12:01", "12:02"], &[]);
    let output = run.args(["-f", "both/old", "-f", "empty"]).run();
    assert_eq!(
        request_names(output.assert_code(1).assert_stderr("the other dump is older")),
        [""; 0]
    );
}

#[test]
fn the_images_of_one_must_gather_add_up_and_the_one_with_the_evidence_dates_it() {
    let run = plugin("csr-audit").args(["-o", "json", "-f", "gather"]);
    dump(&run, "gather/default", ["10:01", "10:02"], &["a", "b"]);
    dump(&run, "gather/storage", ["10:01", "10:45"], &[]);
    assert_eq!(run.run().json()["asOf"], "2025-03-01T10:02:00Z");
    dump(&run, "gather/storage", ["10:01", "10:45"], &["c"]);
    let output = run.run();
    assert_eq!(request_names(&output), ["csr-a", "csr-b", "csr-c"]);
    assert_eq!(output.json()["asOf"], "2025-03-01T10:02:00Z");
}

#[test]
fn a_timeline_keeps_both_dumps_and_its_archive_tells_what_is_gone() {
    let run = plugin("upgrade-history").args(["timeline", "-o", "json"]);
    let operator = |name: &&str| {
        let available = json!({"type": "Available", "status": "True", "lastTransitionTime": "2025-03-01T09:00:00Z"});
        json!({"apiVersion": "config.openshift.io/v1", "kind": "ClusterOperator", "metadata": {"name": name, "resourceVersion": "1"}, "status": {"conditions": [available]}})
    };
    for (root, time, names) in
        [("old", "10:02", &["dns", "removed"][..]), ("new", "11:02", &["dns"])]
    {
        dump(&run, root, [time, time], &[]);
        let path =
            format!("{root}/cluster-scoped-resources/config.openshift.io/clusteroperators.yaml");
        write(&run, &path, list(names.iter().map(operator)).to_string());
    }
    for (inputs, archive) in
        [(&["-f", "old", "-f", "new"][..], "a.tar.gz"), (&["-f", "a.tar.gz"], "b.tar.gz")]
    {
        run.args(inputs).args(["--save", archive]).run().assert_stdout("removed");
        let file = std::fs::File::open(run.dir().join(archive)).unwrap();
        let (mut tar, mut manifest) =
            (tar::Archive::new(flate2::read::GzDecoder::new(file)), String::new());
        tar.entries().unwrap().next().unwrap().unwrap().read_to_string(&mut manifest).unwrap();
        let manifest: Value = serde_json::from_str(&manifest).unwrap();
        let gone = manifest["objects"].as_array().unwrap().iter().filter_map(|it| it.get("gone"));
        let expected =
            json!([{"namespace": null, "name": "removed", "by": "2025-03-01T11:02:00Z"}]);
        assert_eq!(gone.collect::<Vec<_>>(), [&expected]);
    }
}

#[test]
fn a_newer_dumps_member_list_replaces_the_olders() {
    let run = plugin("etcd-sans").args(["-o", "json", "-f", "old", "-f", "new"]);
    for (root, time, name) in [("old", "10:02", "replaced"), ("new", "11:02", "present")] {
        dump(&run, root, [time, time], &[]);
        let member = json!({"ID": 1, "name": name, "peerURLs": ["https://192.0.2.10:2380"]});
        write(
            &run,
            &format!("{root}/etcd_info/member_list.json"),
            json!({"members": [member]}).to_string(),
        );
    }
    run.run().assert_stdout("present").assert_lacks("replaced");
}
