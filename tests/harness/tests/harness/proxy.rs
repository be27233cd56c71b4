//! The faulty proxy, as real kubectl sees it.

use harness::{ControlPlane, Fault, FaultyProxy, Plugin, Request, programs};
use serde_json::{Value, json};

const MAPS: &str = "/api/v1/namespaces/default/configmaps";

fn map(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}})
}

fn kubectl(proxy: &FaultyProxy) -> Plugin {
    Plugin::new(programs::find("kubectl").unwrap()).kubeconfig(proxy.kubeconfig())
}

fn of_maps(request: &Request) -> bool {
    request.path().starts_with(MAPS)
}

#[test]
fn each_fault_is_seen_by_a_real_client() {
    let Some(plane) = ControlPlane::options().without_openshift().start() else {
        return;
    };
    let api = plane.api();
    for name in ["a", "b", "c"] {
        api.create(&map(name));
    }
    let proxy = FaultyProxy::start(&plane.admin());
    let kubectl = kubectl(&proxy);
    let list = kubectl.args(["get", "configmaps", "-o", "name"]);
    proxy.page_size(2);
    list.run().assert_code(0).assert_stdout("configmap/c");

    // kubectl tries again after Retry-After.
    proxy.once(Fault::TooManyRequests, of_maps);
    list.run().assert_code(0).assert_stdout("configmap/c");
    for (fault, message) in [
        (Fault::ServerError, "InternalError"),
        (Fault::ExpiredContinue, "Expired"),
        (Fault::ResetMidBody, "reading response body"),
    ] {
        proxy.once(fault, of_maps);
        list.run().assert_code(1).assert_stderr(message);
    }
    for fault in [Fault::Stall, Fault::StallMidBody] {
        proxy.once(fault, of_maps);
        let mut stalled = list.spawn();
        harness::eventually("it stalls", || proxy.injected().contains_key(&fault));
        std::thread::sleep(std::time::Duration::from_millis(300));
        assert!(stalled.is_running(), "{}", stalled.kill());
    }

    proxy.once(Fault::LostReply, of_maps);
    let delete = |name| kubectl.args(["delete", "configmap", name]).run();
    delete("a").assert_code(1).assert_stderr("reset");
    assert_eq!(api.try_get(map("a")).unwrap_err().code, 404);

    let rival = api.clone();
    proxy.before(Request::is_write, move || rival.delete(map("b")));
    delete("b").assert_code(1).assert_stderr("NotFound");

    let once_each: Vec<_> = Fault::ALL.iter().map(|&fault| (fault, 1)).collect();
    assert_eq!(Vec::from_iter(proxy.injected()), once_each);

    proxy.random(1, 1.0, Fault::ALL);
    let mut watch = kubectl.args(["get", "--raw", &format!("{MAPS}?watch=true")]).spawn();
    watch.wait_for(r#""name":"c""#);
    api.create(&map("later"));
    watch.wait_for(r#""name":"later""#);
}

#[test]
fn a_seed_decides_the_faults_and_the_proxy_acts_as_its_user() {
    let Some(plane) = ControlPlane::options().without_openshift().start() else {
        return;
    };
    let robot = plane.token_user("robot");
    let failures = |seed| {
        let proxy = FaultyProxy::start_plain(&robot);
        proxy.random(seed, 0.5, &[Fault::ServerError]);
        let url = format!("{}/version", proxy.url());
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        let failed: Vec<_> = (0..40).map(|_| agent.get(&url).call().is_err()).collect();
        let count = failed.iter().filter(|&&failed| failed).count();
        assert_eq!(proxy.injected()[&Fault::ServerError], count);
        failed
    };
    let mark = plane.mark();
    assert_eq!(failures(1), failures(1));
    assert_ne!(failures(1), failures(2));
    assert_eq!(plane.requests_by("ureq", mark)[0].user, robot.name());
}
