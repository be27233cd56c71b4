//! How a member whose data is of no use gets new data, on each distribution.

use triage_health::{Commands, Next};

use super::{etcdctl, words};
use crate::model::exits::Spare;
use crate::model::{Etcd, Layout, Member};

/// From its peers only if they are known to have quorum without it.
pub fn new_data(etcd: &Etcd, member: &Member, commands: &Commands) -> Vec<Next> {
    match etcd.can_spare(member) {
        Spare::Yes => from_peers(etcd, member, commands),
        Spare::No => from_backup(etcd.layout),
        Spare::Unknown => vec![Next::advice(
            "Keep its data: it is unknown whether the other members have quorum. Pass the output of \
             `etcdctl member list` and `etcdctl endpoint health --cluster` too. If it is the only \
             member, copy its data folder, and restore a backup.",
        )],
    }
}

fn from_peers(etcd: &Etcd, member: &Member, commands: &Commands) -> Vec<Next> {
    let node = words::place(member);
    let back_up = match etcd.layout {
        Layout::OpenShift => "/usr/local/bin/cluster-backup.sh FOLDER",
        Layout::K3s => "k3s etcd-snapshot save",
        Layout::Rke2 => "rke2 etcd-snapshot save",
        Layout::Talos => "talosctl etcd snapshot FILE",
        Layout::Kubeadm | Layout::Other => "etcdctl snapshot save FILE",
    };
    let mut steps = vec![Next::advice(format!(
        "The other members have quorum, so give this one new data. First back up a healthy member \
         with `{back_up}`."
    ))];
    if etcd.is_listed(member) {
        steps.push(etcdctl::member_remove(etcd, member, commands));
    }
    let rejoin = |product: &str, service: &str| {
        format!(
            "On {node}, stop {service}, and move /var/lib/rancher/{product}/server/db aside. Set \
             `server:` in its config to a healthy server, and start it."
        )
    };
    steps.push(Next::advice(match etcd.layout {
        Layout::OpenShift => format!(
            "On {node}, move etcd-pod.yaml out of /etc/kubernetes/manifests, and move \
             /var/lib/etcd/member aside. Then follow \"Replacing an unhealthy etcd member\" in \
             OpenShift's documentation, from the deletion of the node's Secrets."
        ),
        Layout::K3s => rejoin("k3s", "k3s"),
        Layout::Rke2 => rejoin("rke2", "rke2-server"),
        Layout::Talos => format!(
            "On {node} alone, run `talosctl reset --graceful=false --reboot \
             --system-labels-to-wipe=EPHEMERAL`. It then joins again."
        ),
        Layout::Kubeadm | Layout::Other => format!(
            "On {node}, stop etcd, and move the member folder of its data folder aside. Run `etcdctl \
             member add NAME --peer-urls=URL`. Start etcd with the initial-cluster values that this \
             prints."
        ),
    }));
    steps
}

fn from_backup(layout: Layout) -> Vec<Next> {
    let restore = match layout {
        Layout::OpenShift => "/usr/local/bin/cluster-restore.sh FOLDER",
        Layout::K3s => "k3s server --cluster-reset --cluster-reset-restore-path=FILE",
        Layout::Rke2 => "rke2 server --cluster-reset --cluster-reset-restore-path=FILE",
        Layout::Talos => "talosctl bootstrap --recover-from=FILE",
        Layout::Kubeadm | Layout::Other => {
            "etcdutl snapshot restore FILE --bump-revision 1000000000 --mark-compacted"
        }
    };
    vec![
        Next::advice(
            "Keep its data, and keep it in the member list: there is no quorum without it. Copy the \
             data folder of every member. If another member is down, bring that back first.",
        ),
        Next::advice(format!(
            "If quorum cannot come back, restore a backup. Follow your distribution's procedure for \
             `{restore}`."
        )),
    ]
}
