//! Which clusters or dumps a fleet has.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use triage_client::Error;
use triage_client::cluster::{ConnectionFlags, contexts};

use crate::Source;
use crate::source::SourceFlags;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "A fleet: one row for each cluster")]
pub(crate) struct FleetFlags {
    /// Inspect every context of the kubeconfig
    #[arg(long, global = true)]
    all_contexts: bool,
    /// Inspect the contexts that match. * stands for any text, and ? for one character. Repeatable
    #[arg(long, value_name = "PATTERN", value_delimiter = ',', global = true)]
    contexts: Vec<String>,
    /// Inspect each of these dumps by itself
    #[arg(long, value_name = "PATH", num_args = 1.., global = true)]
    pub each: Vec<PathBuf>,
    /// How many to read at once [default: 64 clusters, or one dump for each core]
    #[arg(long, value_name = "N", global = true)]
    pub parallel: Option<NonZeroUsize>,
}

/// One cluster or dump.
pub(super) struct Member {
    pub name: String,
    /// The other contexts with the same cluster and user.
    pub also_named: Vec<String>,
    pub flags: SourceFlags,
}

pub(super) fn not_with_a_fleet(flag: &str) -> Error {
    Error::Usage(format!(
        "{flag} is for one cluster, so it cannot go with --all-contexts, --contexts or --each"
    ))
}

impl FleetFlags {
    fn has_contexts(&self) -> bool {
        self.all_contexts || !self.contexts.is_empty()
    }

    pub fn are_given(&self) -> bool {
        self.has_contexts() || !self.each.is_empty()
    }

    /// Refuses flags that would send one cluster's credentials to all, or mix their evidence.
    pub fn check(&self, source: &SourceFlags) -> Result<(), Error> {
        if !self.are_given() {
            if self.parallel.is_some() {
                return Err(Error::Usage(
                    "--parallel needs --all-contexts, --contexts or --each".into(),
                ));
            }
            return Ok(());
        }
        if self.has_contexts() && !self.each.is_empty() {
            return Err(Error::Usage("give either contexts or --each, not both".to_owned()));
        }
        let given = &source.connection;
        let of_one_cluster = [
            ("-f", !source.inputs.is_empty()),
            ("--save", source.save.is_some()),
            ("--context", given.context.is_some()),
            ("--cluster", given.cluster.is_some()),
            ("--user", given.user.is_some()),
            ("--server", given.server.is_some()),
            ("--token", given.token.is_some()),
            ("--username", given.username.is_some()),
            ("--password", given.password.is_some()),
            ("--client-certificate", given.client_certificate.is_some()),
            ("--client-key", given.client_key.is_some()),
            ("--tls-server-name", given.tls_server_name.is_some()),
        ];
        of_one_cluster
            .iter()
            .find(|(_, is_given)| *is_given)
            .map_or(Ok(()), |(flag, _)| Err(not_with_a_fleet(flag)))
    }

    pub(super) fn members(&self, base: &Source) -> Result<Vec<Member>, Error> {
        let base = base.flags();
        let member = |name, inputs, connection| Member {
            name,
            also_named: Vec::new(),
            flags: SourceFlags { inputs, connection, now: base.now, save: None, is_fleet: false },
        };
        if !self.each.is_empty() {
            let dump = |path: &PathBuf| {
                member(path.display().to_string(), vec![path.clone()], ConnectionFlags::default())
            };
            return Ok(self.each.iter().map(dump).collect());
        }
        let mut all = contexts::all(&base.connection).map_err(Error::Failed)?;
        if let Some(pattern) =
            self.contexts.iter().find(|it| !all.iter().any(|context| matches(it, &context.name)))
        {
            return Err(Error::Failed(format!("no context of the kubeconfig matches {pattern}")));
        }
        all.retain(|context| {
            self.all_contexts || self.contexts.iter().any(|it| matches(it, &context.name))
        });
        if all.is_empty() {
            return Err(Error::Failed("the kubeconfig has no context".to_owned()));
        }
        all.sort_by(|a, b| (login(a), &a.name).cmp(&(login(b), &b.name)));
        let same_login = all.chunk_by(|a, b| a.address.is_some() && login(a) == login(b));
        let cluster = |same: &[contexts::Context]| {
            let mut connection = base.connection.clone();
            (connection.context, connection.never_prompts) = (Some(same[0].name.clone()), true);
            connection.kubeconfig = same[0].own_file.clone().or(connection.kubeconfig);
            let also_named = same[1..].iter().map(row_name).collect();
            Member { also_named, ..member(row_name(&same[0]), Vec::new(), connection) }
        };
        Ok(same_login.map(cluster).collect())
    }
}

/// Contexts that are equal in this give the same report.
fn login(context: &contexts::Context) -> impl Ord {
    (&context.address, &context.user, &context.own_file)
}

fn row_name(context: &contexts::Context) -> String {
    match &context.own_file {
        Some(file) => format!("{} ({})", context.name, file.display()),
        None => context.name.clone(),
    }
}

/// A context's name often has `/` and `:` in it, which a pattern takes as any other character.
fn matches(pattern: &str, name: &str) -> bool {
    let pattern = regex::escape(pattern).replace(r"\*", ".*").replace(r"\?", ".");
    regex::Regex::new(&format!("(?s)^{pattern}$")).is_ok_and(|pattern| pattern.is_match(name))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_pattern_matches_whole_names() {
        let name = "shop/api-prod-1:6443/kube:admin";
        let matching = ["*", "*prod-?:*", name].map(|pattern| super::matches(pattern, name));
        let others = ["prod-*", "shop", "shop.*"].map(|pattern| super::matches(pattern, name));
        assert_eq!((matching, others), ([true; 3], [false; 3]));
    }
}
