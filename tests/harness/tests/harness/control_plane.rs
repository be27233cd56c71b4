use base64::prelude::{BASE64_STANDARD, Engine};
use harness::{ControlPlane, Leaf, Plugin, eventually, programs};
use serde_json::{Value, json};

const MACHINES: &str = "/apis/machine.openshift.io/v1beta1/machines";

fn serving_request(name: &str) -> Value {
    let leaf = Leaf::new("system:node:a").organization("system:nodes");
    json!({
        "apiVersion": "certificates.k8s.io/v1",
        "kind": "CertificateSigningRequest",
        "metadata": {"name": name},
        "spec": {
            "signerName": "kubernetes.io/kubelet-serving",
            "usages": ["digital signature", "server auth"],
            "request": BASE64_STANDARD.encode(leaf.sans(["a.example", "192.0.2.1"]).request()),
        },
    })
}

#[test]
fn objects_are_stored_signed_audited_and_survive_a_restart() {
    let Some(plane) = ControlPlane::options().signer().start() else {
        return;
    };
    let api = plane.api();
    let machine = api.create(&json!({
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "Machine",
        "metadata": {"name": "a", "namespace": "new", "resourceVersion": "7"},
        "status": {"phase": "Running"},
    }));
    assert_eq!(machine["status"]["phase"], "Running");
    api.patch(&machine, &json!({"spec": {"providerID": "x"}}));
    api.patch_status(&machine, &json!({"status": {"phase": "Failed"}}));
    assert_eq!(api.list(MACHINES)[0]["status"]["phase"], "Failed");

    let mark = plane.mark();
    let kubelet = api.as_user("system:node:a", &["system:nodes"]);
    let request = kubelet.create(&serving_request("first"));
    assert_eq!(request["spec"]["username"], "system:node:a");
    api.approve("first");
    let writes = plane.writes_by("harness", mark);
    let writes: Vec<_> =
        writes.iter().map(|w| (&*w.user, &*w.verb, &*w.subresource, &*w.name, w.code)).collect();
    let expected = [
        ("system:node:a", "create", "", "first", 201),
        ("admin", "patch", "approval", "first", 200),
    ];
    assert_eq!(writes, expected);
    eventually("the request is signed", || api.get(&request)["status"]["certificate"].is_string());

    let mut denied = serving_request("second");
    denied["status"] = json!({"conditions": [{"type": "Denied", "status": "True"}]});
    let denied = kubelet.create(&denied);
    assert_eq!(denied["status"]["conditions"][0]["type"], "Denied");

    plane.stop_signer();
    plane.stop_api();
    assert_eq!(api.try_get(&machine).unwrap_err().code, 0);
    plane.start_api();
    assert_eq!(api.get(&machine)["spec"]["providerID"], "x");
    api.delete(&machine);
    assert_eq!(api.try_get(&machine).unwrap_err().code, 404);
}

#[test]
fn users_have_exactly_the_rights_given() {
    let Some(plane) = ControlPlane::options().without_openshift().start() else {
        return;
    };
    assert_eq!(plane.api().try_list(MACHINES).unwrap_err().code, 404);
    let kubectl = Plugin::new(programs::find("kubectl").unwrap());
    let get = |user: &harness::User, what: &str| {
        let kubectl = kubectl.kubeconfig(user.kubeconfig());
        kubectl.args(["get", "--raw", what]).run()
    };
    get(&plane.user("nobody"), "/api/v1/nodes").assert_stderr("Forbidden");

    let rules = json!([{"apiGroups": [""], "resources": ["nodes"], "verbs": ["list"]}]);
    let robot = plane.token_user("robot").allow(&rules);
    let mark = plane.mark();
    get(&robot, "/api/v1/nodes").assert_code(0);
    assert_eq!(plane.requests_by("kubectl", mark)[0].user, robot.name());
    assert_eq!(plane.writes_by("kubectl", mark), []);

    let manifest = plane.dir().join("roles.yaml");
    let roles = "kind: Role\nmetadata: {name: r, namespace: one}\n\
        rules: [{apiGroups: [''], resources: [pods], verbs: [list]}]\n---\n\
        kind: ClusterRole\nmetadata: {name: r}\n\
        rules: [{apiGroups: [''], resources: [nodes], verbs: [list]}]\n";
    std::fs::write(&manifest, roles).unwrap();
    let least = plane.user("least").allow_manifests(manifest);
    get(&least, "/api/v1/nodes").assert_code(0);
    get(&least, "/api/v1/namespaces/one/pods").assert_code(0);
    get(&least, "/api/v1/namespaces/default/pods").assert_stderr("Forbidden");
    plane.kubectl(["get", "namespace"]).assert_stdout("one");
}
