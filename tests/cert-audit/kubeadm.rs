//! A node as real kubeadm makes it, with a real etcd and kube-apiserver. The printed steps are run as
//! they are printed.
//!
//! The kubelet is a stand-in: a thread that runs the two manifests while they are in their folder,
//! and a `systemctl` that gives the kubelet its rotated certificate.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use harness::{Daemon, FRUGAL_GO, Output, Plugin, eventually, programs};
use serde_json::Value;

use crate::{BIN, certificate, cluster_triage};

const FOLDER: &str = "/etc/kubernetes";
const ADMIN: &str = "/etc/kubernetes/super-admin.conf";
const KUBELET_CONF: &str = "/etc/kubernetes/kubelet.conf";
const PROGRAMS: [&str; 4] = ["kubeadm", "kubectl", "etcd", "kube-apiserver"];

/// Changes to /etc and /var/lib go to memory. The address is on this namespace's loopback device.
const MAKE_NODE: &str = r#"
mkdir -p "$TMPDIR/upper" "$TMPDIR/work" "$TMPDIR/bin"
mount -t overlay overlay -o "lowerdir=/etc,upperdir=$TMPDIR/upper,workdir=$TMPDIR/work" /etc
mount -t tmpfs tmpfs /var/lib
mkdir -p /etc/kubernetes && mount -t tmpfs tmpfs /etc/kubernetes
ip address add 192.0.2.10/32 dev lo
ip address add 192.0.2.100/32 dev lo
cat >"$TMPDIR/bin/systemctl" <<'SH'
#!/bin/sh
pem=/var/lib/kubelet/pki/kubelet-client-current.pem
mkdir -p /var/lib/kubelet/pki
[ -e $pem ] || for part in certificate key; do
  sed -n "s/.*client-$part-data: //p" /etc/kubernetes/kubelet.conf | base64 -d >>$pem
done
SH
chmod +x "$TMPDIR/bin/systemctl"
cat >"$TMPDIR/kubeadm.yaml" <<YAML
apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
nodeRegistration: {name: cp-1, criSocket: 'unix:///nonexistent.sock'}
localAPIEndpoint: {advertiseAddress: 192.0.2.10}
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: $(kubeadm version -o short)
encryptionAlgorithm: ECDSA-P256
certificateValidityPeriod: $1
YAML
for phase in "certs all" "kubeconfig all" "control-plane apiserver" "etcd local"; do
  kubeadm init phase $phase --config "$TMPDIR/kubeadm.yaml"
done
touch /etc/kubernetes/manifests/kube-controller-manager.yaml /etc/kubernetes/manifests/kube-scheduler.yaml
"#;

/// `life` is that of each certificate but the CAs.
fn on_a_node(life: &str, test: impl FnOnce()) {
    if PROGRAMS.iter().all(|program| programs::require(program).is_some()) {
        harness::isolated(|| {
            shell().args(["-ec", MAKE_NODE, "sh", life]).run().assert_code(0);
            test();
        });
    }
}

fn shell() -> Plugin {
    let scratch = std::env::temp_dir();
    let folders =
        PROGRAMS.map(|program| programs::find(program).unwrap().parent().unwrap().to_owned());
    let system = std::env::var_os("PATH").unwrap();
    let path =
        [scratch.join("bin")].into_iter().chain(folders).chain(std::env::split_paths(&system));
    Plugin::new("/bin/sh").env("TMPDIR", &scratch).env("PATH", std::env::join_paths(path).unwrap())
}

fn sh(line: &str) -> Output {
    shell().args(["-c", line]).run()
}

fn audit_files() -> Output {
    Plugin::new(BIN).args(["--pki-dir", FOLDER, "-o", "json"]).run()
}

/// Runs each command of the first finding, in order.
fn follow_steps(output: &Output) {
    let finding = &output.json()["findings"][0];
    let later =
        finding["then"].as_array().into_iter().flatten().filter(|step| step["isCommand"] == true);
    for command in [&finding["next"]].into_iter().chain(later.map(|step| &step["text"])) {
        sh(command.as_str().unwrap()).assert_code(0);
    }
}

fn start_static_pod(program: &str, manifest: &Path) -> Option<Daemon> {
    let manifest = fs::read_to_string(manifest).ok()?;
    let flags = manifest
        .lines()
        .filter_map(|line| line.strip_prefix("    - "))
        .filter(|word| word.starts_with("--"));
    // The manifest is for a newer etcd than the tests may have.
    let flags = flags
        .filter(|flag| !flag.starts_with("--feature-gates") && !flag.contains("watch-progress"));
    let mut command = Command::new(programs::find(program).unwrap());
    command.env_clear().envs(FRUGAL_GO).args(flags);
    Some(Daemon::start(&mut command, std::env::temp_dir().join(format!("{program}.log"))))
}

/// As a kubelet does, it starts a pod again when that has ended.
fn with_static_pods(test: impl FnOnce()) {
    struct End<'a>(&'a AtomicBool);
    impl Drop for End<'_> {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }
    let has_ended = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut pods = [("etcd", None), ("kube-apiserver", None)];
            while !has_ended.load(Ordering::Relaxed) {
                for (program, pod) in &mut pods {
                    let manifest = Path::new(FOLDER).join(format!("manifests/{program}.yaml"));
                    if !manifest.exists() || !pod.as_mut().is_some_and(Daemon::is_running) {
                        *pod = start_static_pod(program, &manifest);
                    }
                }
                std::thread::sleep(Duration::from_millis(200));
            }
        });
        let _end = End(&has_ended);
        test();
    });
}

fn answers(kubeconfig: &str) -> bool {
    sh(&format!("kubectl --kubeconfig {kubeconfig} --request-timeout 5s get --raw /api")).code == 0
}

fn assert_agrees_with_kubeadm(output: &Output) {
    let rows = sh("kubeadm certs check-expiration -o json").assert_code(0).json();
    let rows = ["certificates", "certificateAuthorities"]
        .map(|list| rows[list].as_array().unwrap().clone());
    assert_eq!(rows.each_ref().map(Vec::len), [11, 3]);
    for row in rows.concat() {
        let file = match row["name"].as_str().unwrap() {
            kubeconfig if kubeconfig.ends_with(".conf") => kubeconfig.to_owned(),
            name => format!(
                "pki/{}.crt",
                name.replacen("etcd-", "etcd/", usize::from(name.starts_with("etcd-")))
            ),
        };
        let own = certificate(output, &format!("{FOLDER}/{file}"));
        assert_eq!(
            (&own["notAfter"], &own["renewal"]),
            (&row["expirationDate"], &"manual".into()),
            "{file}"
        );
    }
}

#[test]
fn an_expired_control_plane_works_after_the_printed_steps() {
    on_a_node("15s", || {
        with_static_pods(|| {
            eventually("the certificates have expired", || {
                let report = audit_files().json();
                report["summary"].as_str().unwrap().starts_with(
                    "12 certificates of the kubeadm control plane on cp-1 have expired",
                )
            });
            let files = audit_files();
            assert_eq!(files.assert_code(3).codes(), ["cert-expired"]);
            assert_agrees_with_kubeadm(&files);

            // The server shows its expired certificate, and that is the answer.
            let expiry =
                certificate(&files, "/etc/kubernetes/pki/apiserver.crt")["notAfter"].clone();
            let cause = format!(
                "API server's serving certificate at 192.0.2.10:6443 expired at {}",
                expiry.as_str().unwrap()
            );
            for plugin in [Plugin::new(BIN), cluster_triage()] {
                let run = plugin.kubeconfig(ADMIN).args(["-o", "json"]);
                eventually("the API server listens", || {
                    run.run().stdout.contains("serving certificate")
                });
                let report =
                    run.run().assert_code(3).assert_stdout("kubeadm certs renew all").json();
                assert!(report["summary"].as_str().unwrap().contains(&cause), "{report:#}");
                assert!(
                    report["problems"].as_array().is_none_or(|all| all.len() == 1),
                    "{report:#}"
                );
            }
            assert!(!answers(ADMIN));

            fs::copy(ADMIN, "/etc/copy-of-admin.conf").unwrap();
            follow_steps(&files);
            eventually("the admin can log in", || answers(ADMIN));
            for user in [
                KUBELET_CONF,
                "/etc/kubernetes/scheduler.conf",
                "/etc/kubernetes/controller-manager.conf",
            ] {
                // The API server has only just started, and a busy machine makes a call time out.
                eventually(user, || answers(user));
            }
            sh(&format!("kubectl --kubeconfig {ADMIN} create namespace etcd-takes-writes"))
                .assert_code(0);
            let renewed = audit_files();
            assert_eq!(
                (renewed.code, renewed.codes(), renewed.skipped()),
                (0, vec![], vec![]),
                "{renewed}"
            );
            assert_agrees_with_kubeadm(&renewed);
            let kubelets = certificate(&renewed, "/var/lib/kubelet/pki/kubelet-client-current.pem");
            assert_eq!(
                (&kubelets["renewal"], &kubelets["alsoAt"]),
                (&"automatic".into(), &Value::Array(vec![]))
            );

            // A copy of the old kubeconfig is now all that is wrong.
            let copy = cluster_triage().kubeconfig("/etc/copy-of-admin.conf").run();
            copy.assert_code(3)
                .assert_stdout("BROKEN: the client certificate of your kubeconfig expired at");
            copy.assert_stderr("the client certificate expired at");

            a_missing_name_is_added();
            probes_show_each_instance();
            the_runbook_finds_all_well();
        });
    });
}

fn a_missing_name_is_added() {
    sh(&format!("sed -i s/192.0.2.10:/192.0.2.100:/ {ADMIN}")).assert_code(0);
    let live = Plugin::new(BIN).kubeconfig(ADMIN).args(["-o", "json"]).run();
    assert_eq!(live.assert_code(3).codes(), ["name-missing"]);
    let files = audit_files();
    assert_eq!(files.assert_code(3).codes(), ["name-missing"]);
    follow_steps(&files);
    eventually("the new name is served", || answers(ADMIN));
    assert!(answers(KUBELET_CONF));
    audit_files().assert_code(0);
}

fn the_runbook_finds_all_well() {
    std::os::unix::fs::symlink(BIN, std::env::temp_dir().join("bin/kubectl-cert_audit")).unwrap();
    let blocks = harness::runbook("renew-certificates.md");
    assert_eq!(blocks.len(), 3);
    for block in blocks {
        let output = shell().kubeconfig(ADMIN).args(["-c", &block]).run();
        output.assert_code(0).assert_stdout("No problem was found");
    }
}

fn probes_show_each_instance() {
    let run =
        Plugin::new(BIN).kubeconfig(ADMIN).args(["--pki-dir", FOLDER, "--probe", "-o", "json"]);
    let probed = run.run();
    assert_eq!((probed.code, probed.codes()), (0, vec![]), "{probed}");
    let serving = certificate(&probed, "/etc/kubernetes/pki/apiserver.crt");
    assert_eq!(
        serving["alsoAt"],
        serde_json::json!(["served/192.0.2.100:6443", "served/192.0.2.10:6443"])
    );
    probed.assert_stdout("apiserver-loopback-client").assert_stdout("by restarting the API server");
}

#[test]
fn a_kubeconfig_of_an_old_ca_and_an_embedded_kubelet_certificate_are_mended() {
    on_a_node("8760h", || {
        let make = "kubeadm init phase certs all --config $TMPDIR/kubeadm.yaml && \
            kubeadm init phase kubeconfig all --config $TMPDIR/kubeadm.yaml";
        sh(&format!(
            "cd {FOLDER} && mv admin.conf .. && rm -r pki *.conf && {make} && mv ../admin.conf ."
        ))
        .assert_code(0);
        let old = audit_files();
        assert_eq!(old.assert_code(3).codes(), ["kubeconfig-outdated"], "{old}");
        follow_steps(&old);
        audit_files().assert_code(0);

        // The kubelet has a certificate that it rotates, and kubelet.conf still embeds an old one.
        sh(&format!(
            "systemctl && sed -i s/8760h/1s/ $TMPDIR/kubeadm.yaml && rm {KUBELET_CONF} && {make}"
        ))
        .assert_code(0);
        eventually("kubelet.conf has expired", || audit_files().code == 3);
        let embedded = audit_files();
        embedded.assert_stdout("kubelet.conf) expired at").assert_lacks("renew all");
        follow_steps(&embedded);
        assert_eq!(audit_files().assert_code(0).codes(), Vec::<String>::new());
    });
}
