//! Suggested etcdctl commands. On OpenShift they run in an etcd pod that is likely to be up.

use std::net::IpAddr;

use triage_health::object::Status;
use triage_health::{Commands, Next};
use triage_text::shell_word;

use crate::evidence::objects::OPENSHIFT_NAMESPACE;
use crate::evidence::url::Url;
use crate::model::{Etcd, Layout, Member};

fn pod(etcd: &Etcd) -> Option<String> {
    let best = etcd.members.iter().min_by_key(|member| {
        let rank = member.pod.map(|pod| (pod.is_legacy(), pod.readiness() != Status::True));
        (!member.signs.is_empty(), rank.unwrap_or((true, true)), member.node.is_none())
    })?;
    best.pod
        .map(|pod| pod.metadata.name.clone())
        .or(best.node.as_ref().map(|node| format!("etcd-{node}")))
}

pub fn command(etcd: &Etcd, args: &[&str], commands: &Commands) -> Next {
    if etcd.layout != Layout::OpenShift {
        let words: Vec<_> = args.iter().map(|arg| shell_word(arg)).collect();
        return Next::template(format!("etcdctl {}", words.join(" ")));
    }
    let pod = pod(etcd).unwrap_or("etcd-NODE".to_owned());
    let exec = ["-n", OPENSHIFT_NAMESPACE, "exec", &pod, "-c", "etcdctl", "--", "etcdctl"];
    Next::template(commands.client(exec.iter().chain(args)))
}

fn id(member: &Member) -> String {
    member.id.map_or("MEMBER_ID".to_owned(), |id| id.to_string())
}

/// Points the member's peer URL at `ip`.
pub fn member_update(etcd: &Etcd, member: &Member, ip: IpAddr, commands: &Commands) -> Next {
    let port = member.peer_urls.first().map_or(2380, |url| url.port);
    let urls = format!("--peer-urls={}", Url::https(ip, port));
    let next = command(etcd, &["member", "update", &id(member), &urls], commands);
    let is_whole = etcd.layout == Layout::OpenShift && member.id.is_some() && pod(etcd).is_some();
    if is_whole { Next::write(next.text) } else { next }
}

/// It cannot be undone, so it is never a command for a script to run.
pub fn member_remove(etcd: &Etcd, member: &Member, commands: &Commands) -> Next {
    match etcd.layout {
        Layout::Talos => Next::template(format!("talosctl etcd remove-member {}", id(member))),
        _ => command(etcd, &["member", "remove", &id(member)], commands),
    }
}
