//! The kinds of text that are read: member lists, health replies, certificate files and logs.

use triage_client::{Sample, TextKind, Weight, pem};

use super::objects::{OPENSHIFT_NAMESPACE, SYSTEM_NAMESPACE};
use super::{health, log, member_list, metrics, pod, tls_log};

pub static FETCHED_LIST: TextKind =
    TextKind::supplied("etcd-fetched-member-list", "reply from etcd", Weight::Exec);
pub static OTHER_LIST: TextKind =
    TextKind::supplied("etcd-other-member-list", "reply from another etcd", Weight::Exec);
pub static CACERT: TextKind = TextKind::supplied("etcd-cacert", "CA file", Weight::Needed);
pub static PROBE: TextKind = TextKind::supplied("etcd-probe", "probe result", Weight::Needed);

pub static LIST_FILE: TextKind = TextKind {
    recognises: Some(is_list),
    ..TextKind::supplied("etcd-member-list", "etcd member list", Weight::Needed)
};

pub static HEALTH: TextKind = TextKind {
    recognises: Some(health::is_one),
    ..TextKind::supplied("etcd-health", "health reply from etcd", Weight::Exec)
};

pub static CERTIFICATE_FILE: TextKind = TextKind {
    recognises: Some(is_certificate_file),
    ..TextKind::supplied("etcd-certificate", "PEM certificate", Weight::Needed)
};

pub static LOG: TextKind = TextKind {
    name: "etcd-log",
    what: "etcd log",
    needles: &log::NEEDLES,
    pod_logs: |log| {
        matches!(&*log.namespace, OPENSHIFT_NAMESPACE | SYSTEM_NAMESPACE)
            && pod::may_be_etcd(&log.pod)
            && pod::is_etcd_container(&log.container)
    },
    recognises: Some(is_log),
    weight: Weight::Log,
    to_save: log::to_save,
};

pub static METRICS: TextKind = TextKind {
    needles: metrics::NEEDLES,
    recognises: Some(metrics::is_one),
    ..TextKind::supplied("etcd-metrics", "page of etcd's metrics", Weight::Monitoring)
};

pub static OBJECT_COUNT: TextKind = TextKind {
    recognises: Some(|file| file.path.ends_with("object_count.json")),
    ..TextKind::supplied("etcd-object-count", "count of etcd's objects", Weight::Monitoring)
};

/// OpenShift's etcd log begins with a member list, which a script prints before etcd starts.
fn is_list(file: &Sample) -> bool {
    file.path.ends_with("member_list.json")
        || (member_list::is_one(file) && !file.head.contains("\n#### attempt 0"))
}

fn is_certificate_file(file: &Sample) -> bool {
    (file.is_explicit || pem::has_extension(file.path)) && pem::has_certificate(file.head)
}

fn is_log(file: &Sample) -> bool {
    const SIGNS: [&str; 19] = [
        " k3s[",
        " etcd[",
        "| wal: ",
        "go.etcd.io/etcd/server",
        r#""caller":"wal/"#,
        r#""caller":"traceutil/"#,
        r#""caller":"txn/"#,
        r#""caller":"backend/"#,
        "| rafthttp: ",
        "| etcdserver: ",
        "| embed: ",
        "| etcdmain: ",
        r#""caller":"rafthttp/"#,
        r#""caller":"etcdserver/"#,
        r#""caller":"embed/"#,
        r#""caller":"etcdmain/"#,
        r#""caller":"mvcc/"#,
        r#""local-member-id":"#,
        r#""remote-peer-id":"#,
    ];
    // A dump has hundreds of other files, and these scans of each would add up.
    let name = triage_text::last_part(file.path);
    let is_likely = file.is_explicit || (name.contains("etcd") && name.contains(".log"));
    let mut lines = file.head.lines().take(if is_likely { usize::MAX } else { 20 });
    lines.any(|line| {
        SIGNS.iter().any(|sign| line.contains(sign)) || tls_log::parse_line(line).is_some()
    })
}
