//! Reads the machine approver's gauge from wherever the flags say.

use std::path::PathBuf;

use triage::{Document, Error, Gathered, Missing, Needs, Origin, Sample, Source, TextKey};

use super::monitoring::{self, Endpoint};
use crate::args::MetricsFlags;
use crate::evidence::metrics::{self, EXPOSITION, Gauge, QUERY_RESULT, Samples};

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

pub struct GaugeKeys {
    pages: TextKey<Samples>,
    results: TextKey<Document>,
}

impl GaugeKeys {
    pub fn new(needs: &mut Needs) -> Self {
        Self { pages: needs.texts(&EXPOSITION), results: needs.texts(&QUERY_RESULT) }
    }

    pub async fn fetch(
        &self,
        from: &GaugeSource,
        has_approver: bool,
        gathered: &mut Gathered,
        source: &Source,
    ) -> Result<(), Error> {
        let (origin, text) = match (from, gathered.cluster().filter(|_| has_approver)) {
            (GaugeSource::File(path), _) => {
                let text = triage::read_text(path)?;
                if text.trim().is_empty() {
                    return Err(Error::file(path, "it is empty. Save the metrics page again"));
                }
                (path.display().to_string(), Ok(text))
            }
            (GaugeSource::Url(endpoint), _) => (endpoint.name(), endpoint.fetch(source).await?),
            (GaugeSource::Default, Some(cluster)) => {
                ("the cluster's monitoring".to_owned(), monitoring::query_cluster(&cluster).await)
            }
            (GaugeSource::Default, None) => return Ok(()),
        };
        let text = text
            .as_deref()
            .map_err(|why| Missing::Unreadable(format!("cannot read {origin}: {why}")));
        let is_result =
            |head| (QUERY_RESULT.recognises)(&Sample { path: "", head, is_explicit: true });
        match text.clone().is_ok_and(is_result) {
            true => gathered.supply(&self.results, Origin::named(origin), text),
            false => gathered.supply(&self.pages, Origin::named(origin), text),
        }
        Ok(())
    }

    /// Of several readings, the highest: it is the one that alerts.
    pub fn claim(self, gathered: &mut Gathered) -> Gauge {
        let pages =
            gathered.texts(self.pages).map(|page| (page.origin.name, page.content.reading()));
        let results = (gathered.texts(self.results))
            .map(|result| (result.origin.name, metrics::parse_query_result(&result.content.0)));
        let all = || pages.known().iter().chain(results.known());
        let read =
            all().filter_map(|(origin, reading)| Some((origin.clone(), *reading.as_ref().ok()?)));
        if let Some((origin, reading)) = read.max_by_key(|(_, reading)| reading.current) {
            return Gauge::Read { reading, origin };
        }
        let unusable = all()
            .find_map(|(origin, reading)| Some(format!("{origin}: {}", reading.as_ref().err()?)));
        let unread = [&pages, &results].into_iter().find_map(|answer| match answer.missing() {
            Some(Missing::Unreadable(why)) => Some(why.clone()),
            _ => None,
        });
        unread.or(unusable).map_or(Gauge::NotGiven, Gauge::Unreadable)
    }
}
