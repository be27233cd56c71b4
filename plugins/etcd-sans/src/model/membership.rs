//! Who the members are, from the best source at hand.

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use schemars::JsonSchema;
use serde::Serialize;
use triage_client::{Answer, Missing};

use crate::evidence::Evidence;
use crate::evidence::member_list::{Listed, MOST_MEMBERS, MemberId};
use crate::evidence::pod::EtcdPod;
use crate::evidence::url::{Url, is_obfuscated, parse_ip};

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
}

impl Membership {
    pub fn of(evidence: &Evidence) -> Self {
        let missing = match evidence.member_list() {
            Ok(members) => {
                let source = Some(MemberSource::MemberList);
                return Self { listed: Answer::Complete(members), source, missing_list: None };
            }
            Err(missing) => missing,
        };
        let (source, listed) = (Some(MemberSource::EndpointsConfigMap)
            .zip(from_config_map(evidence)))
        .or_else(|| Some(MemberSource::PodArguments).zip(from_pods(evidence)))
        .filter(|(_, listed)| listed.known().len() <= MOST_MEMBERS)
        .unzip();
        let listed = listed.unwrap_or_else(|| Answer::Missing(missing.clone()));
        Self { listed, source, missing_list: Some(missing) }
    }

    pub fn is_etcds_own(&self) -> bool {
        self.missing_list.is_none()
    }
}

fn from_config_map(evidence: &Evidence) -> Option<Answer<Listed>> {
    let member = |(key, value): (&String, &String)| {
        let url = |port| match parse_ip(value) {
            Some(ip) => Some(Url::https(ip, port)),
            None => format!("https://{value}:{port}").parse().ok().filter(|_| is_obfuscated(value)),
        };
        // By release, a key is the base64 of the IP, the member's ID, or the node's name.
        let id = MemberId::from_hex(key).filter(|_| key.len() >= 10);
        let is_name = id.is_none() && *key != BASE64_STANDARD_NO_PAD.encode(value);
        Some(Listed {
            id,
            name: if is_name { key.clone() } else { String::new() },
            peer_urls: vec![url(2380)?],
            client_urls: vec![url(2379)?],
            is_learner: false,
        })
    };
    let data = &evidence.config_map("etcd-endpoints")?.data;
    let members: Vec<Listed> = data.iter().map(member).collect::<Option<_>>()?;
    (!members.is_empty()).then_some(Answer::Complete(members))
}

fn from_pods(evidence: &Evidence) -> Option<Answer<Listed>> {
    let pods = evidence.pods();
    let member = |pod: &&EtcdPod| {
        let peer_urls = pod.urls("initial-advertise-peer-urls");
        (!peer_urls.is_empty()).then(|| Listed {
            name: pod.flag("name").unwrap_or_else(|| pod.node().to_owned()),
            peer_urls,
            client_urls: pod.urls("advertise-client-urls"),
            ..Listed::default()
        })
    };
    let members: Vec<Listed> = pods.iter().filter_map(member).collect();
    let answer =
        if pods.first()?.is_openshift() { &evidence.openshift_pods } else { &evidence.system_pods };
    let left_out = (members.len() < pods.len()).then_some("a pod's flags have no peer URL");
    (!members.is_empty()).then(|| match answer.unknown().or(left_out) {
        Some(why) => Answer::Partial(members, why.to_owned()),
        None => Answer::Complete(members),
    })
}
