//! The way to every route: DNS, a load balancer, the routers and their certificate. The ingress,
//! authentication and console operators each try it, so they fail together.

use triage_text as text;

use super::step::{Step, Suspect};
use super::{hints, route};
use crate::graph::chain::{Cause, Fault, Look};
use crate::graph::index::Graph;
use crate::graph::messages::{
    RouteError, after, after_last_quote, between, brief, is_about_routes,
};
use crate::graph::reference::{Kind, Ref};
use crate::operator::Unwell;

const OPERATORS: [&str; 3] = ["authentication", "console", "ingress"];

/// The lines of its message in which an operator tells of a route that it cannot reach.
pub fn complaints<'a>(operator: &str, unwell: Unwell<'a>) -> Vec<(RouteError, &'a str)> {
    if !OPERATORS.contains(&operator) {
        return Vec::new();
    }
    let lines = unwell.conditions().flat_map(|condition| condition.message.lines());
    let about_routes = lines.filter(|line| is_about_routes(line));
    about_routes.filter_map(|line| Some((RouteError::of(line)?, line))).collect()
}

pub fn step(graph: &Graph, name: &Ref) -> Option<Step> {
    let mut all = Vec::new();
    for operator in graph.operators() {
        let Some(unwell) = operator.unwell() else { continue };
        let own = complaints(&operator.metadata.name, unwell).into_iter();
        all.extend(own.map(|(error, line)| (error, line, unwell.condition.last_transition_time)));
    }
    let (error, line, since) = all.into_iter().min_by_key(|(error, ..)| *error)?;
    let (state, why) = words(error, line)?;
    let mut cause = Cause::new(Fault::RoutePath, why);
    if error == RouteError::CloudBalancer {
        cause.look = Some(Look::Describe(Ref { kind: Kind::Service, ..route::routers() }));
    }
    let step = Step::new(name, state, cause).since(since).evidence([text::one_line(line)]);
    let routers = Suspect::named(route::routers()).if_down();
    Some(match error {
        RouteError::ClusterDns => step.suspects(hints::cluster_dns()),
        RouteError::NoAnswer | RouteError::NotAdmitted => step.suspects([routers]),
        _ => step,
    })
}

/// `None` if the path works, and only one route's own pods do not.
fn words(error: RouteError, line: &str) -> Option<(&'static str, String)> {
    let routes = domain(line).map_or("the routes".to_owned(), |domain| format!("*.{domain}"));
    let from = |start: &str| brief(line.find(start).map_or(line, |at| &line[at..]));
    let nested =
        |condition: &str| brief(after(line, condition).unwrap_or(line).trim_end_matches(')'));
    let last = brief(after_last_quote(line));
    Some(match error {
        RouteError::CloudBalancer => (
            "no load balancer",
            format!("the routers have no load balancer: {}", nested("LoadBalancerReady=False (")),
        ),
        RouteError::CloudDns => (
            "no DNS record",
            format!("the wildcard DNS record is not published: {}", nested("DNSReady=False (")),
        ),
        RouteError::Certificate => (
            "certificate refused",
            format!("the ingress certificate is not accepted: {}", from("x509: ")),
        ),
        RouteError::Proxy => (
            "proxy fails",
            format!("the cluster's proxy fails for {routes}: {}", from("proxyconnect")),
        ),
        RouteError::NoSuchHost => (
            "not in DNS",
            format!("DNS has no record for {routes}, so the wildcard record is likely missing"),
        ),
        RouteError::ClusterDns => (
            "DNS does not answer",
            format!("the cluster's DNS cannot resolve {routes}: {}", from("lookup ")),
        ),
        RouteError::NotAdmitted => {
            ("routes not admitted", format!("no router admits the platform's routes: {last}"))
        }
        RouteError::NoAnswer => (
            "no answer",
            format!(
                "nothing answers at {routes}, likely because of the load balancer or the network: {last}"
            ),
        ),
        RouteError::Backend => return None,
    })
}

/// What follows the first label of the route's host.
fn domain(line: &str) -> Option<&str> {
    let host = between(line, "lookup ", " ").or(after(line, "https://"))?;
    let host = host.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '.').next()?;
    Some(host.split_once('.')?.1)
}
