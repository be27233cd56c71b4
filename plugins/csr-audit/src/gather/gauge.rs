//! Reads the machine approver's gauge from wherever the flags say.

use std::path::PathBuf;

use triage_client::{Error, Gathered, Missing, Origin, Sample};
use triage_plugin::Source;

use super::monitoring::{self, Endpoint};
use crate::args::MetricsFlags;
use crate::evidence::metrics::{self, Gauge, QUERY_RESULT};
use crate::evidence::unreadable;
use crate::needs;

#[derive(Clone, Default)]
pub enum GaugeSource {
    /// The cluster's monitoring, or the `-f` inputs.
    #[default]
    Default,
    File(PathBuf),
    Url(Endpoint),
}

impl GaugeSource {
    pub fn new(flags: &MetricsFlags) -> Result<Self, Error> {
        let url = Endpoint::from_flags(flags)?.map(Self::Url);
        Ok(flags.metrics_file.clone().map(Self::File).or(url).unwrap_or_default())
    }
}

pub async fn fetch(
    from: &GaugeSource,
    has_approver: bool,
    gathered: &mut Gathered,
    source: &Source,
) -> Result<(), Error> {
    let (origin, text) = match from {
        GaugeSource::File(path) => {
            let text = triage_client::read_text(path)?;
            if text.trim().is_empty() {
                return Err(Error::file(path, "it is empty. Save the metrics page again"));
            }
            (path.display().to_string(), Ok(text))
        }
        GaugeSource::Url(endpoint) => (endpoint.name(), endpoint.fetch(source).await?),
        GaugeSource::Default => match gathered.cluster() {
            Some(cluster) if has_approver => {
                ("the cluster's monitoring".to_owned(), monitoring::query_cluster(&cluster).await)
            }
            _ => return Ok(()),
        },
    };
    let text =
        text.as_deref().map_err(|why| Missing::Unreadable(format!("cannot read {origin}: {why}")));
    let is_result = |head| QUERY_RESULT.takes(&Sample { path: "", head, is_explicit: true });
    if text.clone().is_ok_and(is_result) {
        gathered.supply(&needs::GAUGE_RESULTS, Origin::named(origin), text);
    } else {
        gathered.supply(&needs::GAUGE_PAGES, Origin::named(origin), text);
    }
    Ok(())
}

/// Of several readings, the highest: it is the one that alerts.
pub fn claim(gathered: &mut Gathered) -> Gauge {
    let pages =
        gathered.texts(&needs::GAUGE_PAGES).map(|page| (page.origin.name, page.content.reading()));
    let results = (gathered.texts(&needs::GAUGE_RESULTS))
        .map(|result| (result.origin.name, metrics::parse_query_result(&result.content.0)));
    let all = || pages.known().iter().chain(results.known());
    let read =
        all().filter_map(|(origin, reading)| Some((origin.clone(), *reading.as_ref().ok()?)));
    if let Some((origin, reading)) = read.max_by_key(|(_, reading)| reading.current) {
        return Gauge::Read { reading, origin };
    }
    let unusable =
        all().find_map(|(origin, reading)| Some(format!("{origin}: {}", reading.as_ref().err()?)));
    let unread = unreadable(&pages).or(unreadable(&results)).map(str::to_owned);
    unread.or(unusable).map_or(Gauge::NotGiven, Gauge::Unreadable)
}
