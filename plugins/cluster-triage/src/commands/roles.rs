//! `roles`: prints a reader's rights. It asks the cluster only which namespaces it has.

use triage_client::{Error, Progress};
use triage_plugin::{Exit, Session, Source};

use crate::args::RolesArgs;
use crate::gather::namespaces;
use crate::model::access::{Namespaces, Subject};
use crate::render;

pub async fn run(args: RolesArgs, session: &Session) -> anyhow::Result<Exit> {
    session.refuse_evidence_flags()?;
    session.source().refuse_fleet()?;
    let source = session.source().without_user();
    if !source.is_live() || !["table", "yaml"].contains(&session.output().format()) {
        return Err(Error::Usage("roles prints YAML, and takes no -f".to_owned()).into());
    }
    let subject = subject(args, &source)?;
    let namespaces = namespaces::of_cluster(&source).await.unwrap_or_else(|why| {
        Progress::say(&format!(
            "Warning: these roles are for OpenShift, as no cluster was reached: {why}"
        ));
        Namespaces::OfOpenShift
    });
    session.output().print_more(&render::roles::yaml(&subject, &namespaces)?)?;
    Ok(Exit::Ok)
}

fn subject(args: RolesArgs, source: &Source) -> Result<Subject, Error> {
    let account = match (args.user, args.group) {
        (Some(name), _) => return Ok(Subject::User(name)),
        (_, Some(name)) => return Ok(Subject::Group(name)),
        (None, None) => args.service_account.unwrap_or_default(),
    };
    let account = account.trim_start_matches("system:serviceaccount:");
    let usual = source.namespace().map(str::to_owned).or_else(|| source.context_namespace());
    let usual = usual.as_deref().unwrap_or("default");
    let (namespace, name) = account.split_once([':', '/']).unwrap_or((usual, account));
    if namespace.is_empty() || name.is_empty() || name.contains([':', '/']) {
        return Err(Error::Usage("--service-account: expected NAMESPACE:NAME".to_owned()));
    }
    Ok(Subject::ServiceAccount { namespace: namespace.to_owned(), name: name.to_owned() })
}
