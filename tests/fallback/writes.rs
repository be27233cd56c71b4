//! `revert` and `redeploy` against a real API server.

use std::os::unix::fs::PermissionsExt;

use harness::{ControlPlane, Fault, FaultyProxy, Plugin, Request};
use serde_json::{Value, json};

use crate::stand_in::{NAMESPACE, RESOURCE, StandIn, bad_flag, harmless};
use crate::{AGENT, BIN, paste};

struct Scene {
    plane: ControlPlane,
    operator: StandIn,
    plugin: Plugin,
}

impl Scene {
    fn start() -> Option<Self> {
        let plane = ControlPlane::start()?;
        let plugin = Plugin::new(BIN).kubeconfig(plane.kubeconfig());
        Some(Self { operator: StandIn::new(plane.api()), plugin, plane })
    }

    /// Runs `revert --yes`, with `change` made just before its write reaches the server.
    fn revert_despite(&self, change: impl FnOnce(StandIn) + Send + 'static) -> harness::Output {
        self.operator.fall_back(&Value::Null, &bad_flag());
        let (proxy, operator) = (FaultyProxy::start(&self.plane.admin()), self.operator.clone());
        proxy.before(Request::is_write, move || change(operator));
        Plugin::new(BIN).kubeconfig(proxy.kubeconfig()).args(["revert", "--yes"]).run()
    }

    /// The undo and the command that a dry run prints from a dump of the cluster.
    #[track_caller]
    fn commands_from_dump<const N: usize>(&self, is_pinned: bool) -> [String; N] {
        let kinds = "kubeapiservers,pods,configmaps";
        let mut dump = self.plane.kubectl(["get", kinds, "-n", NAMESPACE, "-o", "json"]).json();
        if !is_pinned {
            dump["items"][0]["metadata"] = json!({"name": "cluster"});
        }
        let plugin = Plugin::new(BIN).stdin(dump.to_string());
        let plan = plugin.args(["revert", "--dry-run", "-f", "-"]).run();
        let lines = plan.assert_code(0).assert_lacks("CANARY").stdout.lines();
        let commands = lines.filter(|line| line.starts_with("  kubectl patch")).map(String::from);
        commands.collect::<Vec<_>>().try_into().unwrap()
    }

    fn paste(&self, command: &str) -> i32 {
        paste(command, self.plane.kubeconfig()).code
    }
}

#[test]
fn a_change_between_plan_and_write_is_judged_again() {
    let Some(scene) = Scene::start() else { return };
    let (operator, api) = (&scene.operator, scene.plane.api());

    // Only the status moved: the same change goes through, and takes its empty parents along.
    let status = json!({"status": {"readyReplicas": 1}});
    scene.revert_despite(move |_| drop(api.patch_status(RESOURCE, &status))).assert_code(0);
    assert_eq!(scene.plane.api().get(RESOURCE)["spec"], json!({"managementState": "Managed"}));

    // A sibling came: it stays, and so do the parents that the plan would have pruned.
    let output = scene.revert_despite(|operator| operator.add_overrides(&harmless()));
    output.assert_code(0).assert_stdout("use this instead");
    assert_eq!(operator.overrides(), harmless());

    // Somebody gave the suspect another value, which is not ours to remove.
    let other = json!({"apiServerArguments": {"bad-flag": ["2"]}});
    let added = other.clone();
    let output = scene.revert_despite(move |operator| operator.add_overrides(&added));
    output.assert_stdout("changed after the plan");
    assert_eq!(operator.overrides(), other);

    // That value failed as well: a different change, which --yes did not agree to.
    let added = other.clone();
    let output = scene.revert_despite(move |operator| {
        operator.add_overrides(&added);
        operator.catch_up();
    });
    output.assert_code(1).assert_stdout("not done");
    assert_eq!(operator.overrides(), other);

    // The write landed and its reply was lost: it is recognised, and not sent again.
    operator.fall_back(&harmless(), &bad_flag());
    let proxy = FaultyProxy::start(&scene.plane.admin());
    proxy.once(Fault::LostReply, Request::is_write);
    let plugin = Plugin::new(BIN).kubeconfig(proxy.kubeconfig());
    plugin.args(["revert", "--yes"]).run().assert_code(0).assert_stdout("was changed");
    assert_eq!(proxy.requests().iter().filter(|(request, _)| request.is_write()).count(), 1);
}

#[test]
fn printed_commands_work_when_pasted() {
    let Some(scene) = Scene::start() else { return };
    let operator = &scene.operator;
    let hostile = "bad/~0.'\"$(exit 1)`x` <&>\\ \n\u{1b}[2J\u{202e}é😀";
    let bad = json!({"apiServerArguments": {hostile: [hostile]}});

    for (others, is_pinned) in [(harmless(), true), (Value::Null, false)] {
        operator.fall_back(&others, &bad);
        let broken = operator.overrides();
        let [undo, command] = scene.commands_from_dump(is_pinned);
        assert_eq!((scene.paste(&command), operator.overrides()), (0, others.clone()), "{command}");
        assert_eq!((scene.paste(&undo), operator.overrides()), (0, broken), "{undo}");
        scene.plugin.args(["revert", "--yes"]).run().assert_code(0);
        assert_eq!(operator.overrides(), others);
    }

    // Neither the command nor the undo overwrites what was set since, with or without a version.
    for is_pinned in [true, false] {
        operator.fall_back(&Value::Null, &bad_flag());
        let commands: [_; 2] = scene.commands_from_dump(is_pinned);
        operator.add_overrides(&harmless());
        let since = operator.overrides();
        assert_eq!(commands.map(|command| scene.paste(&command)), [1, 1]);
        assert_eq!(operator.overrides(), since);
    }

    // A pinned command does without the secret that it removes. No undo can.
    let secret = json!({"apiServerArguments": {"bad-api-key": ["CANARY"]}});
    operator.fall_back(&harmless(), &secret);
    let [] = scene.commands_from_dump(false);
    let [command] = scene.commands_from_dump(true);
    assert_eq!((scene.paste(&command), operator.overrides()), (0, harmless()));
}

#[test]
fn a_write_survives_a_kill_and_its_undo_brings_back_every_value() {
    let Some(scene) = Scene::start() else { return };
    let (operator, api) = (&scene.operator, scene.plane.api());
    let spec = || api.get(RESOURCE)["spec"].take();
    let flag = |name: &str, value: &str| json!({"apiServerArguments": {name: [value]}});
    let with_password = || {
        let mut bad = flag("oidc-client-secret", "CANARY'$(new)\"");
        bad["apiServerArguments"]["bad-flag"] = json!(["1"]);
        operator.fall_back(&flag("oidc-client-secret", "CANARY-old"), &bad);
    };
    let with_secret_reason = || {
        operator.fall_back_by_chance();
        operator.curse(true);
        api.patch(RESOURCE, &json!({"spec": {"forceRedeploymentReason": "password=CANARY"}}));
        operator.catch_up();
    };
    let in_url = flag("bad-proxy", "http://jo:CANARY@proxy.test");
    let path = "--path=apiServerArguments.oidc-client-secret";
    let writes: [(&[&str], &dyn Fn()); 6] = [
        (&["revert"], &|| operator.fall_back(&Value::Null, &bad_flag())),
        (&["redeploy"], &|| operator.fall_back_by_chance()),
        (&["revert"], &|| operator.fall_back(&harmless(), &in_url)),
        (&["revert", path], &with_password),
        (&["revert", "--restore", path], &with_password),
        (&["redeploy"], &with_secret_reason),
    ];
    let proxy = FaultyProxy::start(&scene.plane.admin());
    for (args, reset) in writes {
        reset();
        let (before, write) = (spec(), scene.plugin.args(args).arg("--yes"));
        let output = write.run();
        output.assert_code(0).assert_lacks("CANARY").assert_stdout("Backup: ");
        let written = spec();
        assert_ne!(written, before);
        let undo = output.stdout.lines().skip_while(|line| *line != "To undo:").nth(1).unwrap();
        assert_eq!((scene.paste(undo), spec()), (0, before), "{output}");

        let write = Plugin::new(BIN).args(args).arg("--yes");
        proxy.kill_at_each_step(&write, 1, reset, |again| {
            assert_eq!((again.code, spec()), (0, written.clone()), "{again}");
        });
    }
    for file in std::fs::read_dir(scene.plugin.dir()).unwrap() {
        assert_eq!(file.unwrap().metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_write_needs_consent_and_a_reason() {
    let Some(Scene { plane, operator, plugin }) = Scene::start() else { return };

    let two = json!({"apiServerArguments": {"bad-flag": ["1"], "event-ttl": ["2h"]}});
    operator.fall_back(&harmless(), &two);
    let mark = plane.mark();
    let choose = ["revert", "--path", "apiServerArguments.bad-flag"];
    plugin.args(["revert", "--yes"]).run().assert_code(1).assert_stdout("--path");
    plugin.args(["redeploy", "--yes"]).run().assert_code(1).assert_stdout("is still set");
    plugin.args(choose).run().assert_code(2);
    plugin.args(choose).arg("--dry-run").run().assert_code(0);
    assert_eq!(plane.writes_by(AGENT, mark), []);

    // Taking back one suspect does not put the blame on the other.
    plugin.args(choose).arg("--yes").run().assert_code(0);
    plugin.args(choose).arg("--yes").run().assert_code(0).assert_stdout("Nothing to write");
    plugin.args(["revert", "--yes"]).run().assert_code(1);
    assert_eq!(operator.overrides()["apiServerArguments"], json!({"event-ttl": ["2h"]}));
    let restore = ["revert", "--yes", "--restore", "--path", "apiServerArguments.event-ttl"];
    plugin.args(restore).run().assert_code(0);
    assert_eq!(operator.overrides(), harmless());

    // One redeploy makes one revision, at whatever point it is run again.
    operator.fall_back_by_chance();
    let (mark, redeploy) = (plane.mark(), plugin.args(["redeploy", "--yes"]));
    redeploy.run().assert_code(0).assert_stdout("was changed");
    redeploy.run().assert_code(0).assert_stdout("already requested");
    operator.hold(true);
    operator.catch_up();
    redeploy.run().assert_code(0).assert_stdout("rolling out revision 3");
    operator.hold(false);
    let _running = operator.run();
    redeploy.arg("--wait").run().assert_code(0);
    assert_eq!((plane.writes_by(AGENT, mark).len(), operator.revisions()), (1, (3, 3)));
}

#[test]
fn only_a_guilty_or_a_named_override_is_removed() {
    let Some(Scene { plane, operator, plugin }) = Scene::start() else { return };
    let flag = |value: Value| json!({"apiServerArguments": {"max-requests-inflight": value}});

    // A full disk is no fault of the override. A redeploy brings it in once there is space.
    operator.reset(&harmless());
    operator.fill_disk(true);
    operator.add_overrides(&flag(json!(["2000"])));
    operator.catch_up();
    let (wanted, mark) = (operator.overrides(), plane.mark());
    plugin.run().assert_code(3).assert_stdout("no space left").assert_lacks("Suspect");
    plugin.args(["revert", "--yes"]).run().assert_code(1).assert_stdout("installer-2-sno");
    assert_eq!(plane.writes_by(AGENT, mark), []);
    plugin.args(["redeploy", "--yes"]).run().assert_code(0);
    operator.fill_disk(false);
    operator.catch_up();
    assert_eq!((operator.overrides(), operator.revisions()), (wanted, (3, 3)));

    // From a cluster that is well, a named override goes too, and only once.
    let running = operator.run();
    let named = plugin.args([
        "revert",
        "--yes",
        "--wait",
        "--path=apiServerArguments.max-requests-inflight",
    ]);
    named.run().assert_code(0).assert_stdout("stay blocked by").assert_stdout("startupMonitor");
    named.run().assert_code(0).assert_stdout("Nothing to write");
    assert_eq!((operator.overrides(), operator.revisions()), (harmless(), (4, 4)));
    drop(running);

    // A rejected override is in no revision, so no wait for a newer one follows its removal.
    operator.add_overrides(&flag(json!("2000")));
    operator.catch_up();
    let report = plugin.args(["-o", "json"]).run().json();
    let fix = report["findings"][0]["command"].as_str().unwrap();
    paste(&format!("{fix} --yes --wait"), plane.kubeconfig()).assert_code(0);
    operator.catch_up();
    assert_eq!((operator.overrides(), operator.revisions()), (harmless(), (4, 4)));
    plugin.run().assert_code(0).assert_lacks("revision-blocked");
}
