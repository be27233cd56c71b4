//! Whether those that check a certificate accept its signer and its names.

use triage_health::certificate::{Chain, Flaw, Host, Trust};

use super::held::{Checker, CheckerKind, Held, Place};

fn refuses(checker: &Checker, chain: &Chain) -> bool {
    chain.trust(&checker.roots) == Trust::Refused
}

/// The places of the checkers of this kind that refuse it, each once.
pub fn refusers(held: &Held, kind: CheckerKind) -> Vec<&Place> {
    let Some(chain) = &held.chain else { return Vec::new() };
    let mut places = Vec::new();
    for checker in held.checkers.iter().filter(|checker| checker.kind == kind) {
        if !places.contains(&&checker.place) && refuses(checker, chain) {
            places.push(&checker.place);
        }
    }
    places
}

/// A server that the kubeconfig's CA did not sign may be anyone. Its dates and names say nothing.
pub fn is_of_a_stranger(held: &Held) -> bool {
    matches!(held.place, Place::Served(_))
        && refusers(held, CheckerKind::Kubeconfig).contains(&&Place::OwnKubeconfig)
}

pub fn missing_names(held: &Held) -> Vec<&Host> {
    let mut hosts = Vec::new();
    for dialled in &held.dialled {
        let is_missing = held.leaf().is_some_and(|leaf| !leaf.covers(&dialled.host));
        if is_missing && !hosts.contains(&&dialled.host) {
            hosts.push(&dialled.host);
        }
    }
    hosts
}

/// How a certificate from outside fails to reach a root that the cluster trusts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shortfall {
    /// Its signer is neither with it nor among the roots.
    NoSigner,
    /// It comes with CAs, which lead to no such root. Its clients may have that root.
    NoRoot,
}

pub fn outside_checker(held: &Held) -> Option<&Checker> {
    held.checkers.iter().find(|checker| checker.kind == CheckerKind::Outside)
}

/// How it falls short, if it does. Without the cluster's roots, that is only a guess.
pub fn shortfall(held: &Held) -> Option<Shortfall> {
    let chain = held.chain.as_ref()?;
    let is_whole = match outside_checker(held) {
        Some(outside) => !outside.roots.is_empty() && !refuses(outside, chain),
        None => held.flaw.is_none() && chain.rest.last().unwrap_or(&chain.leaf).is_self_issued(),
    };
    if is_whole {
        return None;
    }
    // No public root signs a server's certificate itself, so those need not be known.
    let lacks_signer = chain.rest.is_empty() || held.flaw == Some(Flaw::NoSigner);
    let is_lone = lacks_signer && !chain.leaf.is_self_issued();
    Some(if is_lone { Shortfall::NoSigner } else { Shortfall::NoRoot })
}
