//! Whether the new certificates are right, and have rolled out.

use std::net::IpAddr;

use triage_health::certificate::{self, Certificate, Chain, Trust};
use triage_health::object::StaticPodOperator;

use super::Role;
use super::dates::AsOf;
use crate::evidence::objects::{Secret, nodes_behind};

/// How the cluster looks when a reissue is over.
pub struct Goal {
    pub node: String,
    /// Each new certificate must hold these.
    pub addresses: Vec<IpAddr>,
    pub secrets: Vec<NewSecret>,
    /// The rollout is of a later revision than this.
    pub past: Option<u32>,
}

pub struct NewSecret {
    pub name: String,
    pub old_uid: Option<String>,
    /// With `--renew`.
    pub renewal: Option<Renewal>,
}

/// What `--renew` asks of a certificate, old or new, besides its names.
pub struct Renewal {
    pub role: Role,
    pub roots: Vec<Certificate>,
    pub as_of: AsOf,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Flaw {
    /// Or expired.
    Expiring,
    Untrusted,
    Usage,
}

impl Renewal {
    pub fn flaw(&self, chain: &Chain) -> Option<Flaw> {
        let leaf = &chain.leaf;
        if self.as_of.is_soon(leaf.not_after) {
            Some(Flaw::Expiring)
        } else if chain.trust(&self.roots) == Trust::Refused {
            Some(Flaw::Untrusted)
        } else {
            (!leaf.may_serve || (self.role == Role::Peer && !leaf.may_dial)).then_some(Flaw::Usage)
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum Stage<'a> {
    AwaitingSecret(&'a str),
    WrongCertificate {
        secret: &'a str,
        lacks: IpAddr,
        new: Box<Certificate>,
    },
    StillFlawed {
        secret: &'a str,
        flaw: Flaw,
    },
    OperatorGone,
    AwaitingRevision,
    RollingOut {
        revision: u32,
        behind: Vec<&'a str>,
    },
    /// With each Secret's name and new certificate.
    RolledOut {
        revision: u32,
        issued: Vec<(&'a str, Certificate)>,
    },
}

impl Goal {
    /// `secrets` are all that there are.
    pub fn stage<'a>(
        &'a self,
        operator: Option<&'a StaticPodOperator>,
        secrets: &[Secret],
    ) -> Stage<'a> {
        let mut issued = Vec::new();
        for NewSecret { name, old_uid, renewal } in &self.secrets {
            let is_new =
                |secret: &&Secret| secret.metadata.name == *name && secret.metadata.uid != *old_uid;
            let read =
                |secret: &Secret| Chain::new(certificate::parse(&secret.pem("tls.crt")?).ok()?);
            let Some(chain) = secrets.iter().find(is_new).and_then(read) else {
                return Stage::AwaitingSecret(name);
            };
            if let Some(flaw) = renewal.as_ref().and_then(|renewal| renewal.flaw(&chain)) {
                return Stage::StillFlawed { secret: name, flaw };
            }
            let new = chain.leaf;
            if let Some(&lacks) = self.addresses.iter().find(|ip| !new.ip_addresses.contains(ip)) {
                return Stage::WrongCertificate { secret: name, lacks, new: new.into() };
            }
            issued.push((name.as_str(), new));
        }

        let Some(operator) = operator else { return Stage::OperatorGone };
        let Some(revision) = operator.status.latest.filter(|&latest| Some(latest) > self.past)
        else {
            return Stage::AwaitingRevision;
        };
        // The operator may start a revision when it has made only some of the Secrets.
        let suffix = format!("-{revision}");
        let is_left_out = |(name, new): &(&str, Certificate)| {
            let copies = secrets.iter().filter(|secret| secret.metadata.name.ends_with(&suffix));
            copies.filter_map(|copy| copy.leaf(&format!("{name}.crt"))).any(|copy| copy != *new)
        };
        if issued.iter().any(is_left_out) {
            return Stage::AwaitingRevision;
        }
        match nodes_behind(operator) {
            behind if behind.is_empty() => Stage::RolledOut { revision, issued },
            behind => Stage::RollingOut { revision, behind },
        }
    }
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use harness::{Leaf, Pki};
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn a_reissue_is_over_only_when_every_node_has_the_new_certificate() {
        let pki = Pki::new("signer");
        let [old, new] =
            ["10.0.0.9", "10.0.0.1"].map(|ip| pki.issue(&Leaf::new("m1").sans([ip])).cert_pem);
        let secret = |name: &str, uid: &str, key: &str, pem: &str| -> Secret {
            let data = json!({key: BASE64_STANDARD.encode(pem)});
            from_value(json!({"metadata": {"name": name, "uid": uid}, "data": data})).unwrap()
        };
        let peer = |uid, pem| secret("etcd-peer-m1", uid, "tls.crt", pem);
        let copy = |pem| secret("etcd-all-certs-4", "copy", "etcd-peer-m1.crt", pem);
        let operator = |latest: u32, current: u32| -> Option<StaticPodOperator> {
            let nodes = json!([{"nodeName": "m0", "currentRevision": current}]);
            let status = json!({"latestAvailableRevision": latest, "nodeStatuses": nodes});
            Some(from_value(json!({"status": status})).unwrap())
        };
        let goal = Goal {
            node: "m1".to_owned(),
            addresses: vec!["10.0.0.1".parse().unwrap()],
            secrets: vec![NewSecret {
                name: "etcd-peer-m1".to_owned(),
                old_uid: Some("old".to_owned()),
                renewal: None,
            }],
            past: Some(3),
        };
        let leaf = |pem| peer("", pem).leaf("tls.crt").unwrap();
        let name = "etcd-peer-m1";
        let wrong = Stage::WrongCertificate {
            secret: name,
            lacks: goal.addresses[0],
            new: leaf(&old).into(),
        };
        let done = || Stage::RolledOut { revision: 4, issued: vec![(name, leaf(&new))] };
        let cases = [
            (operator(4, 4), vec![], Stage::AwaitingSecret(name)),
            (operator(4, 4), vec![peer("old", &new)], Stage::AwaitingSecret(name)),
            (operator(4, 4), vec![peer("new", "")], Stage::AwaitingSecret(name)),
            (operator(4, 4), vec![peer("new", &old)], wrong),
            (None, vec![peer("new", &new)], Stage::OperatorGone),
            (operator(3, 3), vec![peer("new", &new)], Stage::AwaitingRevision),
            (operator(4, 4), vec![peer("new", &new), copy(&old)], Stage::AwaitingRevision),
            (
                operator(4, 3),
                vec![peer("new", &new)],
                Stage::RollingOut { revision: 4, behind: vec!["m0"] },
            ),
            (operator(4, 4), vec![peer("new", &new)], done()),
            (operator(4, 4), vec![peer("new", &new), copy(&new)], done()),
        ];
        for (row, (operator, secrets, expected)) in cases.iter().enumerate() {
            assert_eq!(goal.stage(operator.as_ref(), secrets), *expected, "row {row}");
        }
    }
}
