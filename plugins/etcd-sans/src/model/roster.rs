//! Who the members are, from the best source at hand.

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use schemars::JsonSchema;
use serde::Serialize;
use triage::{Answer, Document, Missing, Text};

use crate::evidence::Evidence;
use crate::member_list::{self, Listed, MOST_MEMBERS, MemberId};
use crate::objects::Pod;
use crate::url::{Url, parse_ip};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MemberSource {
    /// etcd's own list, which is what peers dial.
    MemberList,
    /// OpenShift's `etcd-endpoints`, which holds an IP for each voter and no URL.
    EndpointsConfigMap,
    /// The flags of etcd's pods, whose peer URLs count only at a member's first start.
    PodArguments,
}

impl MemberSource {
    pub fn describe(self) -> &'static str {
        match self {
            Self::MemberList => "the member list",
            Self::EndpointsConfigMap => "the IPs in the etcd-endpoints ConfigMap",
            Self::PodArguments => "the etcd pods' flags",
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Roster {
    pub members: Vec<Listed>,
    pub source: Option<MemberSource>,
    /// Whether no member can be left out.
    pub is_whole: bool,
    /// Why etcd's own list is not the source.
    pub gap: Option<String>,
    /// A list was given, and cannot be used.
    pub is_damaged: bool,
}

impl Roster {
    pub fn read(evidence: &Evidence) -> Self {
        let (fetched, files) = (&evidence.fetched_lists, &evidence.list_files);
        let texts = if fetched.known().is_empty() { files.known() } else { fetched.known() };
        let (gap, is_damaged) = match agreed(texts) {
            Ok(Some(members)) => {
                let source = Some(MemberSource::MemberList);
                return Self { members, source, is_whole: true, ..Self::default() };
            }
            Ok(None) => (absence(fetched, files), false),
            Err(cause) => (cause, true),
        };
        let weaker = from_config_map(evidence).or_else(|| from_pods(evidence));
        let weaker = weaker.filter(|roster| roster.members.len() <= MOST_MEMBERS);
        Self { gap: Some(gap), is_damaged, ..weaker.unwrap_or_default() }
    }

    pub fn is_etcds_own(&self) -> bool {
        self.source == Some(MemberSource::MemberList)
    }
}

/// The list that all the texts give. A must-gather leaves an empty one when its exec failed.
fn agreed(texts: &[Text<Document>]) -> Result<Option<Vec<Listed>>, String> {
    let mut first: Option<(&str, Vec<Listed>)> = None;
    for text in texts.iter().filter(|text| !text.content.0.trim().is_empty()) {
        let name = &text.origin.name;
        let members =
            member_list::parse(&text.content.0).map_err(|cause| format!("{name}: {cause}"))?;
        let dialled = |list: &[Listed]| -> Vec<_> {
            list.iter().map(|member| (member.id, member.peer_urls.clone())).collect()
        };
        match &mut first {
            Some((other, known)) if dialled(known) != dialled(&members) => {
                return Err(format!("{other} and {name} are different member lists: give one"));
            }
            // Some forms do not tell of learners.
            Some((_, known)) => (known.iter_mut().zip(members))
                .for_each(|(known, again)| known.is_learner |= again.is_learner),
            None => first = Some((name, members)),
        }
    }
    Ok(first.map(|(_, members)| members))
}

fn absence(fetched: &Answer<Text<Document>>, files: &Answer<Text<Document>>) -> String {
    let mut failures = [fetched, files].into_iter().filter_map(Answer::missing);
    match (failures.find(|missing| !matches!(missing, Missing::NotInInput(_))), files.known()) {
        (Some(failure), _) => failure.to_string(),
        (None, [empty, ..]) => format!("{} is empty", empty.origin.name),
        (None, []) => "there is no member list; give --endpoints, or with -f the output of \
             `etcdctl member list -w json`"
            .to_owned(),
    }
}

fn from_config_map(evidence: &Evidence) -> Option<Roster> {
    let member = |(key, value): (&String, &String)| {
        let ip = parse_ip(value)?;
        // By release, a key is the base64 of the IP, the member's ID, or the node's name.
        let id = MemberId::from_hex(key).filter(|_| key.len() >= 10);
        let is_name = id.is_none() && *key != BASE64_STANDARD_NO_PAD.encode(value);
        Some(Listed {
            id,
            name: if is_name { key.clone() } else { String::new() },
            peer_urls: vec![Url::https(ip, 2380)],
            client_urls: vec![Url::https(ip, 2379)],
            is_learner: false,
        })
    };
    let data = &evidence.config_map("etcd-endpoints")?.data;
    let members: Vec<Listed> = data.iter().map(member).collect::<Option<_>>()?;
    let source = Some(MemberSource::EndpointsConfigMap);
    (!members.is_empty()).then(|| Roster { members, source, is_whole: true, ..Roster::default() })
}

fn from_pods(evidence: &Evidence) -> Option<Roster> {
    let pods = evidence.pods();
    let member = |pod: &&Pod| {
        let peer_urls = pod.urls("initial-advertise-peer-urls");
        (!peer_urls.is_empty()).then(|| Listed {
            name: pod.flag("name").unwrap_or_else(|| pod.node().to_owned()),
            peer_urls,
            client_urls: pod.urls("advertise-client-urls"),
            ..Listed::default()
        })
    };
    let members: Vec<Listed> = pods.iter().filter_map(member).collect();
    let listed =
        if pods.first()?.is_openshift() { &evidence.openshift_pods } else { &evidence.system_pods };
    let is_whole = listed.all().is_some() && members.len() == pods.len();
    let source = Some(MemberSource::PodArguments);
    (!members.is_empty()).then(|| Roster { members, source, is_whole, ..Roster::default() })
}
