//! The command line.

use std::fmt;

use triage_health::graph::Kind;

#[derive(clap::Args)]
pub struct Args {
    /// What to trace, such as co/ingress, deploy/web, pod/NAME, svc/NAME, route/NAME, pvc/NAME,
    /// node/NAME or ns/NAME [default: the platform]
    #[arg(value_name = "TYPE/NAME", value_parser = Target::parse)]
    pub targets: Vec<Target>,
    /// Trace the workloads of every namespace too
    #[arg(short = 'A', long, conflicts_with = "namespace")]
    pub all_namespaces: bool,
}

/// Each kind, and its short names. Its own word and the plural are taken too.
const TYPES: [(Kind, &[&str]); 17] = [
    (Kind::Operator, &["co"]),
    (Kind::AddOn, &["csv", "csvs"]),
    (Kind::HostedCluster, &["hc", "hcs"]),
    (Kind::Deployment, &["deploy"]),
    (Kind::DaemonSet, &["ds"]),
    (Kind::StatefulSet, &["sts"]),
    (Kind::ReplicaSet, &["rs"]),
    (Kind::ReplicationController, &["rc"]),
    (Kind::Job, &[]),
    (Kind::CronJob, &["cj"]),
    (Kind::Pod, &["po"]),
    (Kind::Service, &["svc"]),
    (Kind::Route, &[]),
    (Kind::Claim, &["persistentvolumeclaim", "persistentvolumeclaims"]),
    (Kind::Node, &["no"]),
    (Kind::Namespace, &["ns", "project", "projects"]),
    (Kind::ApiService, &[]),
];

#[derive(Debug, Clone, PartialEq)]
pub struct Target {
    pub kind: Kind,
    pub name: String,
}

impl Target {
    pub fn types() -> Vec<String> {
        TYPES.iter().map(|(kind, _)| kind.word().to_owned()).collect()
    }

    fn parse(text: &str) -> Result<Self, String> {
        let is_name = |name: &str| {
            !name.is_empty()
                && name.chars().all(|c| c.is_ascii_alphanumeric() || "-.:_".contains(c))
        };
        let Some((word, name)) = text.split_once('/').filter(|(_, name)| is_name(name)) else {
            return Err(
                "expected TYPE/NAME, such as deployment/web; -n gives the namespace".to_owned()
            );
        };
        // kubectl also takes `deployments.apps`.
        let word = word.split('.').next().unwrap_or(word).to_lowercase();
        let is_meant = |(kind, short): &&(Kind, &[&str])| {
            word == kind.word()
                || word.strip_suffix('s') == Some(kind.word())
                || short.contains(&&*word)
        };
        match TYPES.iter().find(is_meant) {
            Some((kind, _)) => Ok(Self { kind: kind.clone(), name: name.to_owned() }),
            None => Err(format!("the type must be one of {}", Self::types().join(", "))),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.kind.word(), self.name)
    }
}

/// What a run is about.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Scope {
    #[default]
    Platform,
    Everything,
    Namespace(String),
    Objects(Vec<Target>, Place),
}

/// Where a `TYPE/NAME` is looked for.
#[derive(Debug, Clone, PartialEq)]
pub enum Place {
    Namespace(String),
    Anywhere,
    /// In the namespace that the kubeconfig's context sets, and else anywhere.
    Context,
}

impl Scope {
    pub fn new(Args { targets, all_namespaces }: Args, namespace: Option<&str>) -> Self {
        match (targets.is_empty(), namespace.map(str::to_owned)) {
            (true, Some(namespace)) => Self::Namespace(namespace),
            (true, None) if all_namespaces => Self::Everything,
            (true, None) => Self::Platform,
            (false, Some(namespace)) => Self::Objects(targets, Place::Namespace(namespace)),
            (false, None) if all_namespaces => Self::Objects(targets, Place::Anywhere),
            (false, None) => Self::Objects(targets, Place::Context),
        }
    }

    /// Whether it takes in the platform as a whole.
    pub fn has_platform(&self) -> bool {
        matches!(self, Self::Platform | Self::Everything)
    }

    /// The arguments that give it. `--save` archives hold this text.
    pub fn arguments(&self) -> String {
        match self {
            Self::Platform => "no argument".to_owned(),
            Self::Everything => "-A".to_owned(),
            Self::Namespace(namespace) => format!("-n {namespace}"),
            Self::Objects(targets, place) => {
                let targets = Vec::from_iter(targets.iter().map(Target::to_string)).join(" ");
                match place {
                    Place::Namespace(namespace) => format!("{targets} -n {namespace}"),
                    Place::Anywhere => format!("{targets} -A"),
                    Place::Context => targets,
                }
            }
        }
    }

    /// Whether a run with these arguments read all that this scope needs.
    pub fn is_covered_by(&self, arguments: &str) -> bool {
        arguments == self.arguments() || (arguments == "-A" && *self == Self::Platform)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_is_spelled_as_for_kubectl() {
        for spelling in
            ["deploy", "deployment", "Deployments", "deployments.apps", "deployment.v1.apps"]
        {
            assert_eq!(
                Target::parse(&format!("{spelling}/a")).unwrap().to_string(),
                "deployment/a"
            );
        }
        for wrong in ["web", "deploy/", "secret/a", "pod/a,b=c", "pod/a/b"] {
            assert!(Target::parse(wrong).is_err(), "{wrong}");
        }
    }
}
