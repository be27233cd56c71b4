//! A CertificateSigningRequest object, decoded.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::value::RawValue;
use triage_health::object::{Condition, Meta, Status, or_default};

use super::identity::{BOOTSTRAPPER, BOOTSTRAPPER_GROUPS, NODE_PREFIX};
use super::pkcs10::{Pkcs10, Signature, decode_request};
use super::{certificate, insights};
use crate::catalogue::{CLIENT_SIGNER, CsrState, KubeletCert, SERVING_SIGNER};

#[derive(Debug, Deserialize)]
#[serde(try_from = "Wire")]
pub struct Csr {
    pub meta: Meta,
    pub signer: String,
    pub requester: String,
    pub groups: Box<[String]>,
    pub usages: Box<[String]>,
    pub expiration_seconds: Option<i64>,
    /// What it asks for, or why that cannot be decoded.
    pub request: Result<Pkcs10, String>,
    /// It is from an Insights archive, which hides what it asks for.
    pub is_anonymous: bool,
    /// When the certificate that a kubelet got for it expires.
    pub expires_at: Option<Timestamp>,
    pub signature: Signature,
    pub conditions: Vec<Condition>,
    pub state: CsrState,
    /// The whole object, which only a write keeps.
    pub json: Option<Box<RawValue>>,
}

impl Csr {
    pub fn name(&self) -> &str {
        &self.meta.name
    }

    /// As findings and outcomes name it.
    pub fn object(&self) -> String {
        format!("csr/{}", self.meta.name)
    }

    pub fn created(&self) -> Option<Timestamp> {
        self.meta.creation_timestamp
    }

    pub fn age(&self, now: Timestamp) -> Option<SignedDuration> {
        Some(now.duration_since(self.created()?))
    }

    pub fn is_pending(&self) -> bool {
        self.state == CsrState::Pending
    }

    /// It has a certificate that still works, or will get one.
    pub fn is_granted_at(&self, now: Timestamp) -> bool {
        self.state.is_granted() && self.expires_at.is_none_or(|end| end > now)
    }

    /// `None` unless it goes to one of the kubelets' signers.
    pub fn kubelet_cert(&self) -> Option<KubeletCert> {
        KubeletCert::of_signer(&self.signer)
    }

    pub fn common_name(&self) -> &str {
        self.request.as_ref().map_or("", |request| &request.common_name)
    }

    /// The node in its subject, or else the node that created it.
    pub fn node(&self) -> Option<&str> {
        let prefixes = [NODE_PREFIX, "system:ovn-node:", "system:multus:"];
        [self.common_name(), &self.requester]
            .into_iter()
            .find_map(|identity| prefixes.iter().find_map(|prefix| identity.strip_prefix(prefix)))
    }

    pub fn public_key(&self) -> Option<&[u8]> {
        self.request.as_ref().ok().map(|request| &*request.public_key)
    }

    pub fn has_group(&self, group: &str) -> bool {
        self.groups.iter().any(|own| own == group)
    }

    pub fn has_usage(&self, usage: &str) -> bool {
        self.usages.iter().any(|own| own == usage)
    }

    pub fn condition(&self, kind: &str) -> Option<&Condition> {
        Condition::find(&self.conditions, kind)
    }

    /// Before Kubernetes 1.19 a condition has only an update time.
    pub fn approved_at(&self) -> Option<Timestamp> {
        let approved = self.condition("Approved")?;
        approved.last_transition_time.or(approved.last_update_time).or(self.created())
    }

    /// OpenShift's bootstrap account, with exactly the groups that its token gives.
    pub fn is_from_openshift_bootstrapper(&self) -> bool {
        self.requester == BOOTSTRAPPER
            && BOOTSTRAPPER_GROUPS.iter().all(|group| self.has_group(group))
            && self.groups.iter().all(|group| BOOTSTRAPPER_GROUPS.contains(&group.as_str()))
    }

    /// The same user, logged in with the certificate that the installer gives the first
    /// control-plane hosts. A certificate gives one group fewer than a token.
    pub fn is_from_installer(&self) -> bool {
        let [namespace, _, authenticated] = BOOTSTRAPPER_GROUPS;
        self.requester == BOOTSTRAPPER
            && self.groups.len() == 2
            && self.has_group(namespace)
            && self.has_group(authenticated)
    }

    /// A client CSR from the bootstrap identity, which all hosts share.
    pub fn is_bootstrap(&self) -> bool {
        let has_bootstrap_token = self.requester != BOOTSTRAPPER
            && !self.requester.starts_with(NODE_PREFIX)
            && self.groups.iter().any(|group| {
                group == "system:bootstrappers" || group.starts_with("system:bootstrappers:")
            });
        self.kubelet_cert() == Some(KubeletCert::Client)
            && (self.is_from_openshift_bootstrapper()
                || self.is_from_installer()
                || has_bootstrap_token)
    }

    pub fn check_signature(&mut self) {
        self.signature = self.request.as_ref().map_or(self.signature, Pkcs10::verify);
    }
}

#[derive(Deserialize)]
struct Wire {
    metadata: Option<Meta>,
    spec: Option<Spec>,
    #[serde(default, deserialize_with = "or_default")]
    status: WireStatus,
    #[serde(rename = "ObjectMeta")]
    insights_meta: Option<Box<Meta>>,
    #[serde(rename = "Spec")]
    insights_spec: Option<Box<insights::Spec>>,
    #[serde(rename = "Status", default, deserialize_with = "or_default")]
    insights_status: insights::Status,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    #[serde(deserialize_with = "or_default")]
    request: String,
    signer_name: Option<String>,
    #[serde(deserialize_with = "or_default")]
    username: String,
    #[serde(deserialize_with = "or_default")]
    groups: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    usages: Vec<String>,
    expiration_seconds: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WireStatus {
    #[serde(deserialize_with = "or_default")]
    conditions: Vec<Condition>,
    #[serde(deserialize_with = "or_default")]
    certificate: String,
}

impl TryFrom<Wire> for Csr {
    type Error = &'static str;

    fn try_from(wire: Wire) -> Result<Self, Self::Error> {
        let meta = wire.insights_meta.map(|meta| *meta).or(wire.metadata);
        let mut meta = meta.ok_or("missing field `metadata`")?;
        // These can be a copy of the whole object, and nothing here reads them.
        meta.annotations.clear();
        match (wire.spec, wire.insights_spec) {
            (_, Some(spec)) => Ok(Self::of_insights(meta, *spec, wire.insights_status)),
            (Some(spec), None) => Ok(Self::of_api(meta, spec, wire.status)),
            (None, None) => Err("missing field `spec`"),
        }
    }
}

impl Csr {
    fn of_api(meta: Meta, spec: Spec, mut status: WireStatus) -> Self {
        let request = decode_request(&spec.request);
        let signer =
            spec.signer_name.unwrap_or_else(|| implied_signer(&request, &spec.usages).to_owned());
        let is_issued = !status.certificate.is_empty();
        let expires_at = match KubeletCert::of_signer(&signer) {
            Some(_) => certificate::issued(&status.certificate).map(|issued| issued.not_after),
            None => None,
        };
        Self {
            meta,
            signer,
            requester: spec.username,
            groups: spec.groups.into(),
            usages: spec.usages.into(),
            expiration_seconds: spec.expiration_seconds,
            request,
            is_anonymous: false,
            expires_at,
            signature: Signature::Unchecked,
            state: state(&mut status.conditions, is_issued),
            conditions: status.conditions,
            json: None,
        }
    }

    fn of_insights(meta: Meta, spec: insights::Spec, mut status: insights::Status) -> Self {
        Self {
            meta,
            signer: spec.implied_signer().to_owned(),
            requester: spec.username,
            groups: spec.groups.into(),
            usages: spec.usages.into(),
            expiration_seconds: None,
            request: Err("an Insights archive does not keep the request".to_owned()),
            is_anonymous: true,
            expires_at: None,
            signature: spec.request.map_or(Signature::Wrong, |_| Signature::Unchecked),
            state: state(&mut status.conditions, status.cert.is_some()),
            conditions: status.conditions,
            json: None,
        }
    }
}

/// Also drops the conditions that do not hold.
fn state(conditions: &mut Vec<Condition>, is_issued: bool) -> CsrState {
    // Before Kubernetes 1.19 a condition has no status, and holds by being there.
    conditions.retain(|condition| condition.status != Status::False || condition.is_bad());
    let has = |kind| Condition::find(conditions, kind).is_some();
    if is_issued {
        CsrState::Issued
    } else if has("Denied") {
        CsrState::Denied
    } else if has("Failed") {
        CsrState::Failed
    } else if has("Approved") {
        CsrState::Approved
    } else {
        CsrState::Pending
    }
}

/// Before Kubernetes 1.18 a CSR names no signer, and its content tells what it is for.
fn implied_signer(request: &Result<Pkcs10, String>, usages: &[String]) -> &'static str {
    match request {
        Ok(request) if request.common_name.starts_with(NODE_PREFIX) => {
            if usages.iter().any(|usage| usage == "server auth") {
                SERVING_SIGNER
            } else {
                CLIENT_SIGNER
            }
        }
        _ => "kubernetes.io/legacy-unknown",
    }
}
