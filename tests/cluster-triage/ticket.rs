//! The overview, and the Markdown for a ticket.

use harness::Plugin;
use serde_json::json;

use crate::dump::{Dump, NODES};
use crate::{BIN, example};

#[test]
fn the_overview_has_the_cluster_its_nodes_and_its_update() {
    let dump = Dump::of("blocked-drain");
    dump.edit(NODES, |nodes| {
        let worker = nodes.iter_mut().find(|node| node["metadata"]["name"] == "worker-0").unwrap();
        worker["metadata"]["labels"]["node-role.kubernetes.io/infra"] = "".into();
        worker["spec"]["providerID"] = "aws:///us-east-1a/i-1".into();
    });
    let overview = &dump.json(&[]).json()["overview"];
    let role = |role: &str, total: u8| json!({"role": role, "ready": total, "total": total});
    assert_eq!(
        overview["nodes"],
        json!([role("control-plane", 3), role("infra", 1), role("worker", 1)])
    );
    assert_eq!(overview["update"]["operators"], json!({"done": 5, "total": 6}));
    let table = dump.table(&[]).stdout;
    let expected = [
        "Cluster: prod.example.test, OpenShift 4.18.5, platform aws",
        "Nodes ready: 3 of 3 control-plane, 1 of 1 infra, 1 of 1 worker",
        "Update: 4.18.6, stuck, 5 of 6 operators and 0 of 5 nodes done, after 3h",
    ];
    assert_eq!(Vec::from_iter(table.lines().skip(1).take(3)), expected);
}

#[test]
fn a_ticket_is_one_screen_with_the_rest_folded() {
    for case in ["healthy", "master-down", "two-faults", "blocked-drain", "bad-override"] {
        let markdown =
            Plugin::new(BIN).args(["-o", "markdown", "-f"]).arg(example(case)).run().stdout;
        let (shown, folded) = markdown.split_once("<details>").unwrap();
        assert!(
            shown.lines().count() < 50 && shown.contains("- Cluster: prod.example.test"),
            "{shown}"
        );
        assert_eq!(shown.contains("\nnext:"), case != "healthy", "{shown}");
        assert!(folded.contains("## upgrade-history") && folded.ends_with("</details>\n"));
    }
}

#[test]
fn no_document_has_a_local_path_or_a_flag_that_its_reader_cannot_use() {
    let dump = Dump::of("master-down");
    // The report names a damaged file, and suggests a command with `-f`.
    dump.write("namespaces/openshift-etcd/core/configmaps.yaml", "items: [");
    let user_workload =
        harness::root().join("tests/examples/cluster-triage/user-workload-down/deployment.yaml");
    let run = Plugin::new(BIN).arg("-f").arg(dump.path("")).arg("-f").arg(user_workload);
    for format in ["markdown", "html"] {
        let document = run.args(["-o", format]).run().stdout;
        for shown in ["dump/namespaces/openshift-etcd/core/configmaps.yaml", "-f deployment.yaml"] {
            assert!(document.contains(shown), "{shown}: {document}");
        }
        for hidden in ["triage-run-", "tests/examples", "-o wide"] {
            assert!(!document.contains(hidden), "{hidden}: {document}");
        }
    }
}
