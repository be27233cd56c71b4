//! Every certificate in the evidence, with what it is for and who renews it.

mod callers;
pub mod chains;
pub mod dates;
mod files;
pub mod held;
mod insights;
mod inventory;
pub mod kubeadm;
pub mod openshift;
pub mod rancher;
pub mod renewer;
mod secrets;
pub mod served;
pub mod stale;

use std::collections::BTreeMap;

use jiff::SignedDuration;
use triage_health::object::Condition;
use triage_plugin::{Context, Model};

use self::dates::Calendar;
use self::held::{Held, Place, Purpose};
use self::inventory::Inventory;
use self::renewer::Family;
use self::stale::NotRestarted;
use crate::args::Scope;
use crate::evidence::texts::Refusal;
use crate::evidence::{Objects, Texts};

pub struct Certificates {
    pub scope: Scope,
    pub within: SignedDuration,
    /// The one that expires first comes first.
    pub all: Vec<Held>,
    /// What the platform uses, and the evidence does not hold.
    pub lacking: Vec<Place>,
    pub not_restarted: Vec<NotRestarted>,
    pub refusal: Option<Refusal>,
    /// The bad conditions of each ClusterOperator that has a part in certificates.
    pub complaints: BTreeMap<String, Vec<Condition>>,
    /// The API server took this run's login.
    pub is_logged_in: bool,
    /// A cluster was to be read, and no request reached it.
    pub is_cut_off: bool,
}

impl Model for Certificates {
    type Of<'a> = Self;
}

impl Certificates {
    /// `is_loose`: the input is files that the user chose, and no cluster or dump.
    pub fn new(
        objects: &Objects,
        texts: &Texts,
        scope: &Scope,
        within: SignedDuration,
        is_loose: bool,
    ) -> Self {
        let handshake = texts.handshake.as_ref();
        let is_refused = handshake.is_some_and(|own| own.is_server_refused || own.is_login_refused);
        let is_logged_in = handshake.is_some_and(|own| own.has_reply && !own.is_login_refused);
        let mut inventory = Inventory::default();
        inventory.is_kubeadm = objects.has_kubeadm_config
            || (is_refused && handshake.is_some_and(served::looks_like_kubeadm));

        openshift::add_configured(objects, &mut inventory);
        secrets::add(objects, &mut inventory);
        files::add(texts, is_loose && objects.secrets.is_empty(), &mut inventory);
        openshift::add_bundles(objects, &mut inventory);
        callers::add(objects, &mut inventory);
        rancher::add_events(&objects.events, &mut inventory);
        insights::add_ingress(&texts.insights, &mut inventory);
        if !inventory.all.iter().any(|held| held.purpose == Purpose::NodeSigner) {
            objects.pools.iter().for_each(|pool| insights::add_signers(pool, &mut inventory));
        }
        handshake.iter().for_each(|own| served::add_handshake(own, &mut inventory));
        served::add_probes(&texts.probes, &mut inventory);

        let Inventory { mut all, lacking, .. } = inventory;
        let has_no_platform = is_loose && all.iter().all(|held| held.purpose == Purpose::Unknown);
        if *scope != Scope::Platform || has_no_platform {
            all.iter_mut().for_each(|held| held.is_judged |= is_a_users_secret(held));
        }
        all.sort_by_key(|held| held.not_after);
        Self {
            scope: scope.clone(),
            within,
            not_restarted: stale::not_restarted(&all, &objects.pods),
            all,
            lacking,
            refusal: texts.refusal,
            complaints: complaints(objects),
            is_logged_in,
            is_cut_off: handshake.is_some() && !is_logged_in,
        }
    }

    pub fn judged(&self) -> impl Iterator<Item = &Held> {
        self.all.iter().filter(|held| held.is_judged)
    }

    pub fn calendar(&self, context: &Context) -> Calendar {
        Calendar { now: context.now(), within: self.within }
    }

    /// The lines in which these operators tell of something with this in it.
    pub fn complaints_of(&self, operators: &[&str], sign: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for operator in operators {
            let conditions = self.complaints.get(*operator).into_iter().flatten();
            let mut own = conditions.flat_map(|condition| condition.message.lines());
            let line = own.find(|line| line.contains(sign));
            lines.extend(line.map(|line| format!("clusteroperator/{operator}: {}", line.trim())));
        }
        lines
    }
}

/// What OpenShift's own signers issued in its own namespaces is its operators' affair.
fn is_a_users_secret(held: &Held) -> bool {
    let Place::Secret { namespace, .. } = &held.place else { return false };
    let is_an_operators = namespace.starts_with("openshift-")
        && Family::of(held.leaf().map_or("", |leaf| &leaf.issuer_name)).is_some();
    matches!(held.purpose, Purpose::Unknown | Purpose::Service(_)) && !is_an_operators
}

fn complaints(objects: &Objects) -> BTreeMap<String, Vec<Condition>> {
    let mut complaints = BTreeMap::new();
    for operator in &objects.operators {
        let bad = operator.status.conditions.iter().filter(|condition| condition.is_bad());
        complaints.insert(operator.metadata.name.clone(), bad.cloned().collect());
    }
    complaints
}
