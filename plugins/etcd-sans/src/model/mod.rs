//! What the evidence means: each member with its node, health and certificates, the links between
//! the members, quorum, and the fix.

pub mod authorities;
mod certificates;
pub mod clients;
pub mod database;
pub mod dates;
pub mod degraded;
mod files;
pub mod fix;
pub mod goal;
pub mod guards;
pub mod health;
mod layout;
pub mod links;
pub mod logs;
mod member;
mod membership;
pub mod quorum;
pub mod reissue;
pub mod rollout;
pub mod sources;

pub use certificates::{Location, MemberCertificate, Role};
use clients::ClientCertificate;
use dates::AsOf;
use health::Strays;
pub use layout::Layout;
use links::{Link, LinkResult};
pub use member::Member;
pub use membership::{MemberSource, Membership};
use quorum::Quorum;
use sources::{Elsewhere, Unlisted};
use triage_client::Missing;
use triage_plugin::Context;

use crate::evidence::Evidence;

/// The etcd cluster, judged.
#[derive(Debug, Clone)]
pub struct Etcd<'a> {
    pub evidence: &'a Evidence,
    pub as_of: AsOf,
    pub layout: Layout,
    pub membership: Membership,
    pub members: Vec<Member<'a>>,
    /// Members that other sources show, and the list does not.
    pub unlisted: Unlisted,
    pub strays: Strays,
    /// Whether etcd's alarm list was read.
    pub has_alarm_list: bool,
    /// etcdctl was run without TLS, so its reply says nothing.
    pub lacked_tls: bool,
    /// Why each health reply that could not be parsed is of no use.
    pub damaged_replies: Vec<String>,
    /// Certificates that are no member's.
    pub unowned: Vec<MemberCertificate>,
    /// Client certificates that are on no member's node.
    pub clients: Vec<ClientCertificate>,
    /// Certificates that could not be parsed.
    pub damaged: Vec<Missing>,
    pub links: Vec<Link>,
    /// `None` if there may be more members than are known.
    pub quorum: Option<Quorum>,
}

impl<'a> Etcd<'a> {
    pub fn of(evidence: &'a Evidence, context: &Context) -> Self {
        let (membership, as_of) = (Membership::of(evidence), AsOf::new(context));
        let mut damaged = Vec::new();
        let files = files::read(evidence, &mut damaged);
        let mut found = certificates::stored(evidence, &mut damaged);
        found.extend(files.leaves);
        found.extend(certificates::served(evidence, &mut damaged));

        let mut clients = clients::stored(evidence, &mut damaged);
        clients.extend(files.clients);

        let layout = Layout::of(evidence, &found);
        let mut members = member::place_all(&membership, evidence, &found);
        let unowned = certificates::assign(found, &mut members, as_of);
        let clients = clients::assign(clients, &mut members);
        authorities::assign(evidence, &files.authorities, &mut members);
        let (replies, damaged_replies) = evidence.replies();
        let strays = health::judge(&mut members, evidence, &replies, context);
        let unlisted = sources::unlisted(&members, evidence, &unowned, &strays);
        let links = links::judge_all(&members, as_of);
        // A list that etcd gave just now is whole. A file may be cut or old.
        let is_whole = membership.listed.is_complete()
            && (unlisted.is_empty() || !evidence.fetched_lists.known().is_empty());
        let mut quorum = is_whole.then(|| Quorum::judge(&members, &links, strays.down.len()));
        if let Some(quorum) = quorum.as_mut().filter(|_| degraded::split(&members).is_some()) {
            quorum.survives_restart.take_if(|survives| *survives);
        }
        Self {
            evidence,
            as_of,
            layout,
            membership,
            members,
            unlisted,
            strays,
            has_alarm_list: replies.alarms.is_some(),
            lacked_tls: replies.lacked_tls,
            damaged_replies,
            unowned,
            clients,
            damaged,
            links,
            quorum,
        }
    }

    /// Whether some peer refuses this member's certificate.
    pub fn is_refused(&self, member: &Member) -> bool {
        let mut doubts = self.links.iter().flat_map(Link::doubts);
        doubts.any(|it| {
            self.members[it.owner].name == member.name && it.cause.result() == LinkResult::Fails
        })
    }

    /// Why there is no etcd to check. `None` if any was given or asked for.
    pub fn elsewhere(&self) -> Option<Elsewhere> {
        let is_asked = !matches!(self.membership.missing_list, Some(Missing::NotInInput(_)));
        sources::elsewhere(self.evidence)
            .filter(|_| self.members.is_empty() && self.unowned.is_empty() && !is_asked)
    }

    /// The members that need a certificate of this role, and have none that is known.
    pub fn without_certificate(&self, role: Role) -> Vec<&Member<'a>> {
        let needs = |member: &Member| match role {
            Role::Peer => member.needs_peer_certificate(),
            _ => member.tls_urls(role).next().is_some(),
        };
        self.members
            .iter()
            .filter(|member| needs(member) && member.in_use(role).is_none())
            .collect()
    }
}
