//! What the evidence means: each member with its node, health and certificates, the links between
//! the members, quorum, and the fix.

pub mod authorities;
mod certificate;
pub mod database;
pub mod dates;
pub mod degraded;
pub mod elsewhere;
pub mod exits;
mod files;
pub mod fix;
#[cfg(test)]
pub mod fixture;
mod found;
pub mod goal;
pub mod guards;
mod health;
mod layout;
pub mod links;
pub mod logs;
pub mod measures;
mod member;
mod membership;
mod owners;
mod paths;
mod placement;
pub mod quorum;
pub mod reissue;
pub mod rollout;
pub mod signs;
pub mod sources;
pub mod speed;
pub mod stalls;
pub mod timing;
mod writers;

pub use certificate::{Client, ClientCertificate, Location, MemberCertificate, Role};
use dates::AsOf;
use elsewhere::Elsewhere;
use exits::Spare;
use health::Strays;
use jiff::Timestamp;
pub use layout::Layout;
use links::{Link, LinkResult};
pub use member::Member;
pub use membership::{MemberSource, Membership};
use quorum::Quorum;
use sources::Unlisted;
use speed::Speed;
use stalls::Window;
use triage_client::{Clock, Missing};
use triage_plugin::{Context, Model};

use crate::evidence::Evidence;

/// The etcd cluster, judged.
#[derive(Debug, Clone)]
pub struct Etcd<'a> {
    pub evidence: &'a Evidence,
    pub as_of: AsOf,
    pub layout: Layout,
    pub membership: Membership,
    pub members: Vec<Member<'a>>,
    /// Those that wrote a log or metrics, and are in no list. Little else is known of them.
    pub others: Vec<Member<'a>>,
    pub window: Window,
    /// Members that other sources show, and the list does not.
    pub unlisted: Unlisted,
    pub strays: Strays,
    /// Whether etcd's alarm list was read.
    pub has_alarm_list: bool,
    /// etcdctl was run without TLS, so its reply says nothing. A sosreport of kubeadm runs it so.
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

impl Model for Etcd<'static> {
    type Of<'a> = Etcd<'a>;
}

impl<'a> Etcd<'a> {
    pub fn of(evidence: &'a Evidence, context: &Context) -> Self {
        let (membership, as_of) = (Membership::of(evidence), AsOf::new(context));
        let mut damaged = Vec::new();
        let files = files::read(evidence, &mut damaged);
        let mut certs = found::stored(evidence, &mut damaged);
        certs.extend(files.leaves);
        certs.extend(found::served(evidence, &mut damaged));

        let mut clients = found::of_clients(evidence, &mut damaged);
        clients.extend(files.clients);

        let layout = Layout::of(evidence, &certs);
        let mut members = placement::place_all(&membership, evidence, &certs);
        let unowned = owners::assign(certs, &mut members, as_of);
        let clients = owners::assign_clients(clients, &mut members);
        authorities::assign(evidence, &files.authorities, &mut members);
        let mut others = writers::assign(&mut members, evidence);
        for other in &mut others {
            other.exit = exits::last_exit(&other.activity).cloned();
        }
        let (replies, damaged_replies) = evidence.replies();
        let strays = health::judge(&mut members, evidence, &replies, context);
        let unlisted = sources::unlisted(&members, evidence, &unowned, &strays);
        let links = links::judge_all(&members, as_of);
        // A list that etcd gave just now is whole. A file may be cut or old.
        let is_whole = membership.listed.is_complete()
            && membership.other_views.is_empty()
            && (unlisted.is_empty() || !evidence.fetched_lists.known().is_empty());
        let mut quorum = is_whole.then(|| Quorum::judge(&members, &links, strays.down.len()));
        if let Some(quorum) = &mut quorum
            && degraded::split(&members).is_some()
        {
            quorum.survives_restart.take_if(|survives| *survives);
        }
        Self {
            evidence,
            as_of,
            layout,
            membership,
            window: window(evidence, context),
            members,
            others,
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

    /// The members that pass a test.
    pub fn members_where(&self, test: impl Fn(&Member) -> bool) -> Vec<&Member<'a>> {
        self.members.iter().filter(|member| test(member)).collect()
    }

    /// The members, and then the others.
    pub fn everyone(&self) -> Vec<&Member<'a>> {
        self.members.iter().chain(&self.others).collect()
    }

    pub fn is_listed(&self, member: &Member) -> bool {
        self.members.iter().any(|listed| std::ptr::eq(listed, member))
    }

    /// In the order of [`Self::everyone`].
    pub fn speeds(&self) -> Vec<Speed<'_>> {
        speed::judge_all(&self.everyone(), self.window)
    }

    /// When the leader changed, if it keeps changing.
    pub fn elections(&self) -> Vec<Timestamp> {
        timing::unplanned_elections(&self.everyone(), self.window)
    }

    pub fn is_split(&self) -> bool {
        degraded::split(&self.members).is_some()
    }

    pub fn can_spare(&self, member: &Member) -> Spare {
        let Some(quorum) = &self.quorum else { return Spare::Unknown };
        let spare = exits::can_spare(member, &self.members);
        // A stand-in for the list lacks the members that have not started.
        let is_sure = quorum.can_form
            && self.membership.is_etcds_own()
            && !self.is_split()
            && (self.is_listed(member) || member.id.is_some());
        if spare == Spare::Yes && !is_sure { Spare::Unknown } else { spare }
    }

    pub fn voters(&self) -> impl Iterator<Item = &Member<'a>> {
        self.members.iter().filter(|member| !member.is_learner)
    }

    pub fn has_link(&self, result: LinkResult) -> bool {
        self.links.iter().any(|link| link.result() == result)
    }

    pub fn is_quorum_lost(&self) -> bool {
        self.quorum.as_ref().is_some_and(|quorum| !quorum.can_form)
    }

    /// Whether some peer refuses this member's certificate.
    pub fn is_refused(&self, member: &Member) -> bool {
        let mut doubts = self.links.iter().flat_map(Link::doubts);
        doubts.any(|doubt| {
            self.members[doubt.owner].name == member.name
                && doubt.cause.result() == LinkResult::Fails
        })
    }

    /// Why there is no etcd to check. `None` if any was given or asked for.
    pub fn elsewhere(&self) -> Option<Elsewhere> {
        let is_asked = !matches!(self.membership.missing_list, Some(Missing::NotInInput(_)));
        if is_asked || !self.members.is_empty() || !self.unowned.is_empty() {
            return None;
        }
        elsewhere::of(self.evidence)
    }

    /// The members that need a certificate of this role, and have none that is known.
    pub fn without_certificate(&self, role: Role) -> Vec<&Member<'a>> {
        let needs = |member: &Member| match role {
            Role::Peer => member.needs_peer_certificate(),
            _ => member.tls_urls(role).next().is_some(),
        };
        self.members_where(|member| needs(member) && member.in_use(role).is_none())
    }
}

/// Certificate files are judged by this machine's clock. A saved log beside them is as old as it is.
fn window(evidence: &Evidence, context: &Context) -> Window {
    let writers = evidence.logs.known().iter().flat_map(|log| log.content.writers.values());
    match writers.filter_map(|writer| writer.end).max() {
        Some(end) if context.clock == Clock::Wall => Window { end },
        _ => Window { end: context.as_of },
    }
}
