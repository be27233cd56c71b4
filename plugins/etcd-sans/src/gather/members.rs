//! Asks etcd who its members are and how they are, at `--endpoints` or by etcdctl in a pod.

use triage_client::{Gathered, Missing, Origin, Progress};

use super::endpoints::Endpoints;
use super::{exec, health, metrics};
use crate::evidence::{Evidence, member_list};
use crate::model::sources;
use crate::needs;

pub async fn fetch(gathered: &mut Gathered, endpoints: Option<&Endpoints>, evidence: &Evidence) {
    let _progress = Progress::start("Asking etcd for its members and their health");
    let pods = evidence.pods();
    // The variable may be left over from other work, so the cluster's own list is read too.
    let wants_exec = !pods.is_empty() && endpoints.is_none_or(|named| named.is_from_variable);
    let cluster = if wants_exec { gathered.cluster() } else { None };
    let ask_endpoints = async { Some((endpoints?, endpoints?.member_list().await)) };
    let ask_pods = async {
        let cluster = cluster.as_ref()?;
        Some((cluster, exec::member_list(cluster, pods).await))
    };
    let (mut direct, by_exec) = tokio::join!(ask_endpoints, ask_pods);
    let listed = |text: &str| member_list::parse(text).unwrap_or_default();
    if let Some((endpoints, Ok((origin, list)))) = &direct {
        let own = match &by_exec {
            Some((_, Ok((_, own)))) => Some(listed(own)),
            _ => None,
        };
        if endpoints.is_from_variable && sources::is_other_etcd(&listed(list), own, evidence) {
            gathered.supply(&needs::OTHER_LIST, origin.clone(), Ok(list));
            direct = None;
        }
    }
    // Unlike an exec, this was asked for.
    if let Some((endpoints, Err(missing))) = &direct
        && !endpoints.is_from_variable
    {
        gathered.note_failed_read(missing);
    }
    let (origin, list, replies) = match (direct, by_exec) {
        (Some((endpoints, Ok((origin, list)))), _) => {
            let members = listed(&list);
            let asked = health::ask(endpoints, &members).await;
            for (url, own) in endpoints.lists_of(&asked.reached).await {
                if listed(&own) != members {
                    gathered.supply(&needs::LIST, Origin::named(url.to_string()), Ok(&own));
                }
            }
            metrics::fetch(gathered, endpoints, &asked.reached, asked.is_slow).await;
            let replies = asked.replies;
            (origin, list, replies)
        }
        (_, Some((cluster, Ok((pod, list))))) => {
            (exec::origin(pod), list, exec::health(cluster, pod).await)
        }
        (Some((_, Err(missing))), _) | (_, Some((_, Err(missing)))) => {
            return gathered.supply(&needs::LIST, Origin::named("etcd"), Err(missing));
        }
        (None, None) => return,
    };
    gathered.supply(&needs::LIST, origin, Ok(&list));
    for (origin, reply) in replies {
        gathered.supply(&needs::HEALTH, origin, reply.as_deref().map_err(Missing::clone));
    }
}
