//! The next steps that several findings share.

use triage_health::{Commands, Next};

use super::words::{VERSION_OBJECT, operator_object};
use crate::model::hosted::Hosted;
use crate::model::pools::PoolState;

pub fn describe(operator: &str, commands: &Commands) -> Next {
    describe_object(&operator_object(operator), commands)
}

pub fn describe_object(object: &str, commands: &Commands) -> Next {
    Next::command(commands.client(["describe", object]))
}

/// `id` is `NAMESPACE/NAME`.
pub fn describe_in(kind: &str, id: &str, commands: &Commands) -> Next {
    let (namespace, name) = id.split_once('/').unwrap_or(("default", id));
    Next::command(commands.client(["describe", &format!("{kind}/{name}"), "-n", namespace]))
}

/// The ClusterVersion, or what stands for it on a management cluster.
pub fn describe_version(hosted: Option<&Hosted>, commands: &Commands) -> Next {
    match hosted {
        Some(hosted) => describe_in(hosted.kind(), &hosted.id(), commands),
        None => describe_object(VERSION_OBJECT, commands),
    }
}

/// A management cluster has operators of the same names, which are not the hosted cluster's.
pub fn describe_operator(operator: &str, hosted: Option<&Hosted>, commands: &Commands) -> Next {
    if hosted.is_some() { describe_version(hosted, commands) } else { describe(operator, commands) }
}

pub fn describe_pool(pool: &PoolState, commands: &Commands) -> Next {
    match pool.namespace {
        Some(namespace) => describe_in("nodepool", &format!("{namespace}/{}", pool.name), commands),
        None => describe_object(&format!("machineconfigpool/{}", pool.name), commands),
    }
}

pub fn resume(pool: &PoolState, commands: &Commands) -> Next {
    let (object, patch) =
        (format!("machineconfigpool/{}", pool.name), r#"{"spec":{"paused":false}}"#);
    Next::write(commands.client(["patch", &object, "--type=merge", "-p", patch]))
}
