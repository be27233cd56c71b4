//! What a run means to do, and what becomes of that when the cluster changes under it.

use triage_plugin::Context;
use triage_plugin::write::{Attempt, Proposal, Recheck, Refusal, State};

use super::{Action, decide};
use crate::evidence::Evidence;
use crate::model::reissue::Request;

pub struct Intent {
    /// As it was confirmed.
    pub action: Action,
}

pub fn propose(
    request: &Request,
    evidence: &Evidence,
    context: &Context,
) -> Result<Proposal<Intent>, Refusal> {
    let (action, plan) = decide(request, false, evidence, context)
        .map_err(|refusal| Refusal { reason: refusal.reason + ".", ..refusal })?;
    Ok(Proposal::new(Intent { action }, plan))
}

impl Intent {
    /// Deletes only the Secrets that were confirmed, and never a later one of the same name. If
    /// one of those that are left must stay, all stay.
    pub fn recheck(
        &self,
        request: &Request,
        attempts: &[Attempt],
        evidence: &Evidence,
        context: &Context,
    ) -> Vec<Recheck> {
        let open = || attempts.iter().filter(|attempt| attempt.is_open);
        if let Some(gap) = evidence.secrets.gap() {
            return open().map(|_| Recheck::Later(gap.clone())).collect();
        }
        let is_gone = |attempt: &Attempt| {
            evidence
                .secrets
                .known()
                .iter()
                .all(|secret| secret.metadata.uid != attempt.step.target.uid)
        };
        let has_begun =
            attempts.iter().any(|attempt| attempt.state == State::Done) || open().any(is_gone);
        let fresh = match decide(request, has_begun, evidence, context) {
            Ok((_, Some(plan))) => Ok(plan.steps),
            Ok((_, None)) => Err("it no longer needs to be deleted".to_owned()),
            Err(refusal) => Err(refusal.reason),
        };
        let again = |attempt: &Attempt| {
            fresh.iter().flatten().find(|step| step.target.uid == attempt.step.target.uid)
        };
        let spared = open().find(|attempt| !is_gone(attempt) && again(attempt).is_none());
        let verdict = |attempt: &Attempt| {
            if is_gone(attempt) {
                let may_be_own = attempt.state == State::Unknown;
                return Recheck::Done(if may_be_own { "" } else { "already deleted" }.to_owned());
            }
            if let Err(why) = &fresh {
                return Recheck::Drop(why.clone());
            }
            if let Some(step) = again(attempt)
                && spared.is_none()
            {
                return Recheck::Send(step.clone());
            }
            let target = &spared.unwrap_or(attempt).step.target;
            Recheck::Replan(format!("{target} no longer needs to be deleted"))
        };
        open().map(verdict).collect()
    }
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use harness::{Leaf, Pki};
    use serde_json::{from_value, json};
    use triage_client::{Answer, Document, Missing, Origin, Text};

    use super::*;
    use crate::evidence::objects::Secret;
    use crate::model::fixture::complete;

    const WRONG: &str = "10.0.0.99";

    fn secret(pki: &Pki, name: &str, uid: &str, ip: &str) -> Secret {
        let pem = pki.issue(&Leaf::new("etcd").sans([ip]).server().client()).cert_pem;
        let data = json!({"tls.crt": BASE64_STANDARD.encode(pem)});
        from_value(json!({"metadata": {"name": name, "uid": uid}, "data": data})).unwrap()
    }

    /// Three members, m0 to m2. Each of m1's Secrets is given by its role, uid and IP SAN.
    fn cluster(
        pki: &Pki,
        of_m1: &[(&str, &str, &str)],
        latest: u32,
        is_m0_ready: bool,
    ) -> Evidence {
        let members = [0, 1, 2].map(|n| (n, format!("m{n}"), format!("10.0.0.{n}")));
        let rows = members.iter().map(|(n, name, ip)| {
            format!("a{n}, started, {name}, https://{ip}:2380, https://{ip}:2379, false\n")
        });
        let list = Text { origin: Origin::named("list"), content: Document(rows.collect()) };
        let others = [&members[0], &members[2]]
            .map(|(_, name, ip)| secret(pki, &format!("etcd-peer-{name}"), name, ip));
        let own =
            of_m1.iter().map(|(role, uid, ip)| secret(pki, &format!("etcd-{role}-m1"), uid, ip));
        let statuses =
            ["m1", "m0", "m2"].map(|name| json!({"nodeName": name, "currentRevision": 3}));
        Evidence {
            secrets: Answer::Complete(own.chain(others).collect()),
            fetched_lists: Answer::Complete(vec![list]),
            nodes: complete(members.iter().map(|(_, name, ip)| {
                let addresses = json!([{"type": "InternalIP", "address": ip}]);
                json!({"metadata": {"name": name}, "status": {"addresses": addresses}})
            })),
            openshift_pods: complete(members.iter().map(|(n, name, _)| {
                let ready = if *n > 0 || is_m0_ready { "True" } else { "False" };
                json!({
                    "metadata": {"name": format!("etcd-{name}"), "namespace": "openshift-etcd"},
                    "spec": {"containers": [{"name": "etcd"}]},
                    "status": {"conditions": [{"type": "Ready", "status": ready}]},
                })
            })),
            operator: complete([
                json!({"status": {"latestAvailableRevision": latest, "nodeStatuses": statuses}}),
            ]),
            version: complete([
                json!({"status": {"history": [{"state": "Completed", "version": "4.18.0"}]}}),
            ]),
            operator_deployment: complete([json!({"status": {"readyReplicas": 1}})]),
            ..Evidence::default()
        }
    }

    #[test]
    fn only_the_confirmed_secrets_are_deleted_and_only_while_that_is_safe() {
        use State::{Done, NotDone, Unknown};
        let pki = Pki::new("signer");
        let request = Request { node: "m1".to_owned(), renew: false, allows_quorum_loss: false };
        let context = Context::at(jiff::Timestamp::now(), "etcd-sans");
        let (peer, serving) = (("peer", "p", WRONG), ("serving", "s", WRONG));
        let (right_peer, right_serving) = (("peer", "p", "10.0.0.1"), ("serving", "s", "10.0.0.1"));
        let idle = |secrets: &[_]| cluster(&pki, secrets, 3, true);
        let rolling_out = |secrets: &[_]| cluster(&pki, secrets, 4, true);
        let unread = Answer::Missing(Missing::Unreadable("down".to_owned()));
        // The new reading, and what became of the peer Secret; then a verdict for each open step.
        let cases = [
            (idle(&[peer, serving]), NotDone, "send send"),
            (idle(&[peer, serving]), Unknown, "send send"),
            (idle(&[serving]), Unknown, "done send"),
            (idle(&[serving]), NotDone, "done send"),
            (idle(&[("peer", "later", WRONG), serving]), Unknown, "done send"),
            (rolling_out(&[peer, serving]), NotDone, "drop drop"),
            (rolling_out(&[serving]), Unknown, "done send"),
            (rolling_out(&[serving]), Done, "send"),
            (cluster(&pki, &[peer, serving], 3, false), NotDone, "drop drop"),
            (cluster(&pki, &[serving], 3, false), Unknown, "done drop"),
            (idle(&[right_peer, serving]), NotDone, "replan replan"),
            (idle(&[right_peer, right_serving]), NotDone, "drop drop"),
            (Evidence { secrets: unread, ..idle(&[]) }, Unknown, "later later"),
        ];
        let Proposal { intent, plan, .. } =
            propose(&request, &idle(&[peer, serving]), &context).unwrap();
        let steps = plan.unwrap().steps;
        for (row, (fresh, first, expected)) in cases.into_iter().enumerate() {
            let attempts: Vec<Attempt> = (steps.iter().cloned().zip([first, NotDone]))
                .map(|(step, state)| Attempt {
                    step,
                    state,
                    detail: String::new(),
                    is_open: state != Done,
                })
                .collect();
            let verdicts = intent.recheck(&request, &attempts, &fresh, &context);
            let verdicts = verdicts.iter().map(|verdict| match verdict {
                Recheck::Send(_) => "send",
                Recheck::Done(_) => "done",
                Recheck::Drop(_) => "drop",
                Recheck::Later(_) => "later",
                Recheck::Replan(_) => "replan",
            });
            assert_eq!(verdicts.collect::<Vec<_>>().join(" "), expected, "row {row}");
        }
    }
}
