//! Processes that still use a certificate which was renewed.

use jiff::Timestamp;

use super::held::{Held, Place, Purpose};
use super::renewer::{DAY, Renewer};
use crate::evidence::objects::Pod;

/// A component that read its kubeconfig before that was renewed.
#[derive(Debug, Clone)]
pub struct NotRestarted {
    pub component: &'static str,
    pub kubeconfig: Place,
    pub renewer: Renewer,
    pub running_since: Timestamp,
    pub renewed_at: Timestamp,
}

pub fn not_restarted(all: &[Held], pods: &[&Pod]) -> Vec<NotRestarted> {
    all.iter().filter_map(|held| component_of(held, pods)).collect()
}

fn component_of(held: &Held, pods: &[&Pod]) -> Option<NotRestarted> {
    let component = match held.purpose {
        Purpose::ControllerManager => "kube-controller-manager",
        Purpose::Scheduler => "kube-scheduler",
        _ => return None,
    };
    let Renewer::Kubeadm(node) = &held.renewer else { return None };
    let name = format!("{component}-{}", node.name.as_ref()?);
    let running_since = pods.iter().find(|pod| pod.metadata.name == name)?.running_since()?;
    let renewed_at = issued_at(held)?;
    (running_since < renewed_at).then(|| NotRestarted {
        component,
        kubeconfig: held.place.clone(),
        renewer: held.renewer.clone(),
        running_since,
        renewed_at,
    })
}

/// Older kubeadm gives a leaf the start of its CA, and always a year from when it is issued.
fn issued_at(held: &Held) -> Option<Timestamp> {
    let start = held.not_before?;
    let mut cas = held.checkers.iter().flat_map(|checker| checker.roots.iter());
    let a_year_before = held.not_after.checked_sub(DAY * 365).ok()?;
    let has_start_of_ca = cas.any(|ca| ca.not_before == start);
    // A CA of today's kubeadm is made in the same second as leaves that may last for years.
    let is_whole_years = held.not_after.duration_since(start).as_hours() % (365 * 24) == 0;
    Some(if has_start_of_ca && !is_whole_years { start.max(a_year_before) } else { start })
}

/// The stored certificate that has replaced one which is only served.
pub fn replacement<'a>(served: &Held, all: &'a [Held]) -> Option<&'a Held> {
    let is_served = |place: &Place| matches!(place, Place::Served(_));
    if !served.places().all(is_served) {
        return None;
    }
    let old = served.leaf()?;
    all.iter().find(|stored| {
        let is_same_use = stored.purpose == served.purpose && stored.is_judged && !stored.is_signer;
        is_same_use
            && !is_served(&stored.place)
            && stored.leaf().is_some_and(|new| new.is_renewal_of(old))
    })
}
