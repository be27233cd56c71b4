//! Who the members are, from the best source at hand.

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use schemars::JsonSchema;
use serde::Serialize;
use triage_client::{Answer, Missing};
use triage_health::certificate::{is_obfuscated, parse_ip};

use crate::evidence::Evidence;
use crate::evidence::member_id::MemberId;
use crate::evidence::member_list::{Listed, MOST_MEMBERS, View};
use crate::evidence::url::Url;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MemberSource {
    /// etcd's own list, which is what peers dial.
    MemberList,
    /// OpenShift's `etcd-endpoints` ConfigMap. It has an IP for each voting member, but no URL.
    EndpointsConfigMap,
    /// The flags of etcd's pods. etcd uses their peer URLs only at a member's first start.
    PodArguments,
}

#[derive(Debug, Clone)]
pub struct Membership {
    /// Partial if there may be more members.
    pub listed: Answer<Listed>,
    pub source: Option<MemberSource>,
    /// Why etcd's own list is not the source.
    pub missing_list: Option<Missing>,
    /// The lists that differ from the one that is used.
    pub other_views: Vec<View>,
}

impl Membership {
    pub fn of(evidence: &Evidence) -> Self {
        let missing = match evidence.member_list() {
            Ok((members, other_views)) => {
                let source = Some(MemberSource::MemberList);
                return Self {
                    listed: Answer::Complete(members),
                    source,
                    missing_list: None,
                    other_views,
                };
            }
            Err(missing) => missing,
        };
        let stand_in = match from_config_map(evidence) {
            Some(listed) => Some((MemberSource::EndpointsConfigMap, listed)),
            None => from_pods(evidence).map(|listed| (MemberSource::PodArguments, listed)),
        };
        let (listed, source) = match stand_in {
            Some((source, listed)) if listed.known().len() <= MOST_MEMBERS => {
                (listed, Some(source))
            }
            _ => (Answer::Missing(missing.clone()), None),
        };
        Self { listed, source, missing_list: Some(missing), other_views: Vec::new() }
    }

    pub fn is_etcds_own(&self) -> bool {
        self.missing_list.is_none()
    }
}

fn from_config_map(evidence: &Evidence) -> Option<Answer<Listed>> {
    let mut members = Vec::new();
    for (key, address) in &evidence.config_map("etcd-endpoints")?.data {
        // By release, a key is the base64 of the IP, the member's ID, or the node's name.
        let id = if key.len() >= 10 { MemberId::from_hex(key) } else { None };
        let is_name = id.is_none() && *key != BASE64_STANDARD_NO_PAD.encode(address);
        members.push(Listed {
            id,
            name: if is_name { key.clone() } else { String::new() },
            peer_urls: vec![url(address, 2380)?],
            client_urls: vec![url(address, 2379)?],
            is_learner: false,
        });
    }
    if members.is_empty() { None } else { Some(Answer::Complete(members)) }
}

fn url(address: &str, port: u16) -> Option<Url> {
    if is_obfuscated(address) {
        return format!("https://{address}:{port}").parse().ok();
    }
    Some(Url::https(parse_ip(address)?, port))
}

fn from_pods(evidence: &Evidence) -> Option<Answer<Listed>> {
    let (mut members, mut gap) = (Vec::new(), evidence.pod_list()?.unknown());
    for pod in evidence.pods() {
        let peer_urls = pod.urls("initial-advertise-peer-urls");
        if peer_urls.is_empty() {
            gap.get_or_insert("a pod's flags have no peer URL");
            continue;
        }
        let name = pod.flag("name").unwrap_or_else(|| pod.node().to_owned());
        let client_urls = pod.urls("advertise-client-urls");
        members.push(Listed { name, peer_urls, client_urls, ..Listed::default() });
    }
    if members.is_empty() {
        return None;
    }
    Some(match gap {
        Some(why) => Answer::Partial(members, why.to_owned()),
        None => Answer::Complete(members),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::fixture::complete;

    #[test]
    fn a_key_of_the_config_map_is_an_id_a_name_or_neither() {
        let cases = [
            ("a1b2c3d4e5f6", "10.0.0.1", Some((true, ""))),
            ("cafe", "10.0.0.1", Some((false, "cafe"))),
            ("MTAuMC4wLjE", "10.0.0.1", Some((false, ""))),
            ("m0", "x-ipv4-0000000001-x", Some((false, "m0"))),
            ("m0", "m0.example", None),
        ];
        for (key, address, expected) in cases {
            let map = json!({"metadata": {"name": "etcd-endpoints"}, "data": {key: address}});
            let evidence = Evidence { config_maps: complete([map]), ..Evidence::default() };
            let listed = Membership::of(&evidence).listed;
            let found = listed.first().map(|member| (member.id.is_some(), &*member.name));
            assert_eq!(found, expected, "{key} {address}");
        }
    }
}
