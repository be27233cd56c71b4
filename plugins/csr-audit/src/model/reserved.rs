//! Names and addresses that no node may have, even if its Node lists them.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::IpNet;

use crate::evidence::Evidence;
use crate::evidence::host::Host;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReservedFor {
    IngressName,
    ServiceName,
    Wildcard,
    ServiceNetwork,
    ApiName,
    ApiIp,
    IngressIp,
    Localhost,
}

#[derive(Default)]
pub struct Reserved {
    hosts: HashMap<Host, ReservedFor>,
    ingress_domains: Vec<String>,
    service_networks: Vec<IpNet>,
}

impl Reserved {
    pub fn new(evidence: &Evidence) -> Self {
        let mut reserved = Self::default();
        reserved.add(
            ["kubernetes", "kubernetes.default", "openshift", "openshift.default"],
            ReservedFor::ApiName,
        );
        for status in evidence.infrastructure.known().iter().map(|config| &config.status) {
            let urls = status.api_url.iter().chain(&status.internal_api_url);
            for url in urls.filter_map(|url| url.parse::<http::Uri>().ok()) {
                reserved.add(
                    url.host().map(|host| host.trim_matches(['[', ']'])),
                    ReservedFor::ApiName,
                );
            }
            for ips in status.virtual_ips() {
                reserved.add(ips.api.iter().chain(&ips.apis), ReservedFor::ApiIp);
                reserved.add(ips.ingress.iter().chain(&ips.ingresses), ReservedFor::IngressIp);
            }
        }
        for spec in evidence.api_service.known().iter().map(|service| &service.spec) {
            reserved
                .add(spec.cluster_ip.iter().chain(&spec.cluster_ips), ReservedFor::ServiceNetwork);
        }
        let domains = evidence
            .ingress
            .known()
            .iter()
            .flat_map(|ingress| ingress.spec.domain.iter().chain(&ingress.spec.apps_domain));
        reserved.ingress_domains = domains.map(|domain| Host::new(domain).to_string()).collect();
        let ranges = (evidence.network.known().iter())
            .flat_map(|network| {
                network.spec.service_network.iter().chain(&network.status.service_network)
            })
            .chain(evidence.service_cidrs.known().iter().flat_map(|range| &range.spec.cidrs));
        reserved.service_networks = ranges.filter_map(|range| range.parse().ok()).collect();
        reserved
    }

    fn add(&mut self, hosts: impl IntoIterator<Item = impl AsRef<str>>, what: ReservedFor) {
        self.hosts.extend(hosts.into_iter().map(|host| (Host::new(host.as_ref()), what)));
    }

    /// What makes it reserved, if it is.
    pub fn reason(&self, host: &Host) -> Option<ReservedFor> {
        match host {
            _ if is_localhost(host) => Some(ReservedFor::Localhost),
            Host::Name(name) if name.contains('*') => Some(ReservedFor::Wildcard),
            Host::Name(name) if is_in(name, "svc") || is_in(name, "svc.cluster.local") => {
                Some(ReservedFor::ServiceName)
            }
            Host::Name(name) if self.ingress_domains.iter().any(|domain| is_in(name, domain)) => {
                Some(ReservedFor::IngressName)
            }
            Host::Ip(address)
                if self.service_networks.iter().any(|range| range.contains(address)) =>
            {
                Some(ReservedFor::ServiceNetwork)
            }
            _ => self.hosts.get(host).copied(),
        }
    }
}

/// The rest of 127.0.0.0/8 is not reserved, because nodes that share a host use it.
pub fn is_localhost(host: &Host) -> bool {
    match host {
        Host::Name(name) => {
            let first = name.split('.').next().unwrap_or_default();
            ["localhost", "localhost4", "localhost6"].contains(&first) || is_in(name, "localhost")
        }
        Host::Ip(address) => {
            address.is_unspecified()
                || [IpAddr::V4(Ipv4Addr::LOCALHOST), IpAddr::V6(Ipv6Addr::LOCALHOST)]
                    .contains(address)
        }
    }
}

fn is_in(name: &str, domain: &str) -> bool {
    !domain.is_empty()
        && name.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
