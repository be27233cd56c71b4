//! `--since`: an inspection, held against an earlier one.

use std::path::PathBuf;

use triage_client::Error;
use triage_plugin::{Inspector, Report, Source};

use super::inspect::Inspect;
use crate::gather::earlier::read_report;
use crate::report::{Triage, compare};

pub struct InspectSince {
    pub inspect: Inspect,
    pub earlier: PathBuf,
}

impl Inspector for InspectSince {
    type Body = Triage;

    /// The earlier file is read first, as `--save` may replace it.
    async fn inspect(&self, source: &Source) -> Result<Report<Triage>, Error> {
        let earlier = match read_report(&self.earlier)? {
            Some(report) => report,
            None => {
                compare::snapshot(&self.inspect.inspect(&source.of_file(&self.earlier)).await?)?
            }
        };
        let mut report = self.inspect.inspect(source).await?;
        let now = compare::snapshot(&report)?;
        if let Some(why) = compare::objection(&report, &now, &earlier) {
            return Err(Error::file(&self.earlier, why));
        }
        compare::add_changes(&mut report, &now, &earlier);
        Ok(report)
    }

    fn flag_of_one_cluster(&self) -> Option<&'static str> {
        Some("--since")
    }
}
