use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::certificate::Certificate;
use crate::{Code, Next, NextKind, Severity};

/// Something that the reader should know or act on.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// Stable; `explain CODE` says what it means.
    pub code: &'static str,
    pub severity: Severity,
    /// What it is about, as `--ignore CODE:OBJECT` takes it.
    pub object: String,
    pub message: String,
    pub evidence: Vec<String>,
    /// The next command to run, or the next step.
    pub next: Option<String>,
    /// `next`, if it is a command that can be run as it stands.
    pub command: Option<String>,
    /// The steps after `next`, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub then: Vec<Step>,
    /// The command changes the cluster. It needs the cluster itself, and not a dump of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub writes: bool,
    /// `--ignore` left it out of the exit code.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ignored: bool,
    #[serde(skip)]
    pub next_kind: NextKind,
    #[serde(skip)]
    pub links: Links,
}

/// A later step of a fix.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub text: String,
    /// It is a shell command, and not a sentence. The finding says where to run it.
    pub is_command: bool,
}

/// How a finding relates to others, also to those of other plugins.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Links {
    /// What is broken.
    pub subject: Option<Subject>,
    /// The finding in a few words that name their subject: `master-2 is NotReady`.
    pub headline: Option<String>,
    /// The headline without its own cause, for where it is told as the effect of another finding.
    pub as_effect: Option<String>,
    /// What the evidence shows it to be a symptom of.
    pub causes: Vec<Subject>,
    /// What it keeps from working. A finding that only tells that one of these is unwell follows
    /// from it.
    pub effects: Vec<Subject>,
    /// Parts of its subject, which another finding may follow.
    pub stands_for: Vec<Subject>,
    /// It follows from a finding that is about this, stands for it or has it among its effects, if
    /// there is one.
    pub may_follow: Option<Subject>,
    /// The same for the first of these that some finding has. That link is only likely.
    pub suspects: Vec<Subject>,
    /// When it stalled. What became unwell just then likely follows from it.
    pub moments: Vec<Timestamp>,
    /// One command that does the work of this finding's `next`, and of others that have it too.
    pub joint_next: Option<Next>,
    /// Set if it is an error only because a gate was asked: `--to` or `--off-for`.
    pub objection: Option<Objection>,
}

/// What a gate says no to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Objection {
    Update,
    Shutdown,
}

/// A part of a cluster that findings of several plugins can be about.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Node(String),
    /// An etcd member, by its name.
    Member(String),
    /// The certificates of an etcd member, by its name.
    MemberCertificates(String),
    /// A ClusterOperator, and the static pods that it runs: `etcd`, `kube-apiserver`.
    Operator(String),
    Pool(String),
    /// A PodDisruptionBudget, as `NAMESPACE/NAME`.
    Budget(String),
    /// Any other object, as `TYPE/NAMESPACE/NAME`.
    Object(String),
    /// The update or install that is running, or the ClusterVersion.
    Update,
    Quorum,
    /// What keeps etcd's members slow, such as storage that they share.
    EtcdSpeed,
    /// The requests to etcd, which time out.
    EtcdRequests,
    /// The nodes that run workloads, as a whole.
    Workers,
    /// The kubelets' certificates as a whole: they have expired, or nothing approves or signs them.
    NodeCertificates,
    /// The certificate that an object's clients refuse. It holds `TYPE/NAMESPACE/NAME`.
    CertificateOf(String),
    /// One certificate, by its fingerprint, as one of several that are renewed together.
    Certificate(String),
    /// One certificate, by its fingerprint, as a part of etcd.
    EtcdCertificate(String),
}

impl Finding {
    /// Its headline, or else its message without the full stop.
    pub fn headline(&self) -> &str {
        self.links.headline.as_deref().unwrap_or(self.message.trim_end_matches('.'))
    }

    pub fn new(code: &Code, object: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            code: code.name,
            severity: code.severity,
            object: object.into(),
            message: message.into(),
            evidence: Vec::new(),
            next: None,
            command: None,
            then: Vec::new(),
            writes: false,
            ignored: false,
            next_kind: NextKind::default(),
            links: Links::default(),
        }
    }

    /// Adds lines of evidence. Each is shown as one paragraph, so split multi-line text first.
    /// Do not shorten them: the default table does that.
    pub fn evidence<T: Into<String>>(mut self, lines: impl IntoIterator<Item = T>) -> Self {
        self.evidence.extend(lines.into_iter().map(Into::into));
        self
    }

    /// Sets the next step. `None` leaves the finding as it is.
    pub fn suggest(self, next: impl Into<Option<Next>>) -> Self {
        let Some(Next { kind, text }) = next.into() else { return self };
        let command = matches!(kind, NextKind::Command | NextKind::Write).then(|| text.clone());
        Self { next: Some(text), command, writes: kind == NextKind::Write, next_kind: kind, ..self }
    }

    /// Sets the next step, and those after it.
    pub fn suggest_steps(self, steps: Vec<Next>) -> Self {
        let mut steps = steps.into_iter();
        let finding = self.suggest(steps.next());
        let step = |Next { kind, text }| Step { text, is_command: kind != NextKind::Advice };
        Self { then: steps.map(step).collect(), ..finding }
    }

    pub fn suggestion(&self) -> Option<Next> {
        Some(Next { kind: self.next_kind, text: self.next.clone()? })
    }

    /// Says what is broken. `headline` names it, and has no full stop: `master-2 is NotReady`.
    pub fn about(mut self, subject: Subject, headline: impl Into<String>) -> Self {
        (self.links.subject, self.links.headline) = (Some(subject), Some(headline.into()));
        self
    }

    /// Gives a headline to a finding that no other finding can be a symptom of.
    pub fn titled(mut self, headline: impl Into<String>) -> Self {
        self.links.headline = Some(headline.into());
        self
    }

    /// Marks it as a symptom. Give only what the evidence shows to be its cause.
    pub fn caused_by(mut self, causes: impl IntoIterator<Item = Subject>) -> Self {
        self.links.causes.extend(causes);
        self
    }

    /// For a finding about these certificates of etcd. If a finding about more than etcd has the
    /// first of them too, this follows it. One about these alone follows this.
    pub fn of_etcd_certificates<'a>(
        mut self,
        certificates: impl IntoIterator<Item = &'a Certificate>,
    ) -> Self {
        for fingerprint in certificates.into_iter().map(Certificate::fingerprint) {
            self.links.may_follow.get_or_insert(Subject::Certificate(fingerprint.clone()));
            self.links.stands_for.push(Subject::EtcdCertificate(fingerprint));
        }
        self
    }

    /// Makes a gate say no. If it was no error before, it does not show that the cluster is broken.
    pub fn objecting_to(mut self, objection: impl Into<Option<Objection>>) -> Self {
        let objection = objection.into();
        if objection.is_some() && self.severity < Severity::Error {
            (self.severity, self.links.objection) = (Severity::Error, objection);
        }
        self
    }

    /// For a finding about what a gate asks, and not about the cluster as it is.
    pub fn only_objecting_to(self, objection: Objection) -> Self {
        self.at_most(Severity::Warning).objecting_to(objection)
    }

    /// Whether it shows that something is broken now.
    pub fn is_fault(&self) -> bool {
        self.severity == Severity::Error && self.links.objection.is_none()
    }

    /// Lowers the severity, for a fault that is over.
    pub fn at_most(self, severity: Severity) -> Self {
        Self { severity: self.severity.min(severity), ..self }
    }
}
