//! A Route: a router must admit it, and its Service must have an endpoint.

use super::service;
use super::step::{Step, Suspect};
use crate::graph::chain::{Cause, Fault};
use crate::graph::index::Graph;
use crate::graph::messages::brief;
use crate::graph::reference::{Kind, Ref};

pub fn routers() -> Ref {
    Ref::new(Kind::Deployment, "openshift-ingress", "router-default")
}

pub fn step(graph: &Graph, name: &Ref) -> Option<Step> {
    let route = graph.routes().iter().find(|route| route.metadata.is(name))?;
    if route.admissions().any(|admission| admission.is_true()) {
        service::step(graph, &route.service())?;
        let cause = Cause::new(Fault::Service, "its Service has no ready endpoint");
        return Some(
            Step::new(name, "admitted, with no backend", cause)
                .suspects([Suspect::named(route.service())]),
        );
    }
    let step = match route.admissions().next() {
        Some(refusal) => {
            let why =
                format!("the router refuses it ({}): {}", refusal.reason, brief(&refusal.message));
            Step::new(name, "not admitted", Cause::definite(Fault::RouteNotAdmitted, why))
                .evidence([refusal.quote()])
        }
        None => {
            let cause = Cause::new(Fault::RouteNotAdmitted, "no router runs that selects it");
            Step::new(name, "not admitted", cause).suspects([Suspect::likely(routers()).if_down()])
        }
    };
    Some(step.since(route.metadata.creation_timestamp))
}
