//! `--hosted` against a real API server. HyperShift cannot run here, so the test writes its objects.

use harness::{ControlPlane, Plugin, Scope, root};

use crate::{BIN, example, findings};

#[test]
fn a_hosted_cluster_is_read_from_its_management_cluster() {
    let Some(plane) = ControlPlane::start() else { return };
    let (api, file) = (plane.api(), example("management-cluster").join("hosted.yaml"));
    for (kind, plural) in [("HostedCluster", "hostedclusters"), ("NodePool", "nodepools")] {
        api.define("hypershift.openshift.io", "v1beta1", kind, plural, Scope::Namespaced);
    }
    api.create_from(&file);
    let user =
        plane.user("least").allow_manifests(root().join("docs/rbac/upgrade-history-read.yaml"));
    let plugin = Plugin::new(BIN).kubeconfig(user.kubeconfig()).args(["-o", "json"]);
    let (bad, mark) = (plugin.args(["--hosted", "clusters/bad"]), plane.mark());

    let live = bad.args(["--save", "saved.tar.gz"]).run().assert_code(3).json();
    let expected = [
        "hosted-cluster-unhealthy hostedcluster/clusters/bad",
        "pool-degraded nodepool/bad-a",
        "cluster-version-failing hostedcluster/clusters/bad",
    ];
    assert_eq!(findings(&live), expected);
    assert_eq!(live["cluster"]["name"], "clusters/bad");
    assert_eq!(findings(&bad.arg("-f").arg(&file).run().json()), expected);
    assert_eq!(findings(&bad.args(["-f", "saved.tar.gz"]).run().json()), expected);
    let requests = plane.requests_by("kubectl-upgrade-history", mark);
    assert!(requests.iter().all(|it| !["nodes", "clusteroperators"].contains(&&*it.resource)));

    plugin.args(["--hosted", "clusters/good", "--to", "4.20.1"]).run().assert_code(0);
    let rules = serde_json::json!([{"apiGroups": ["hypershift.openshift.io"], "resources": ["hostedclusters"], "verbs": ["get"]}]);
    let without_pools = plugin.kubeconfig(plane.user("no-pools").allow(&rules).kubeconfig());
    let gate = without_pools.args(["--hosted", "clusters/good", "--to", "4.20.1"]).run();
    gate.assert_code(1).assert_stderr("cannot tell if the update is safe: forbidden");
    let absent = plugin.args(["--hosted", "clusters/absent"]).run();
    absent.assert_code(1).assert_stderr("there is no HostedCluster clusters/absent");
}
