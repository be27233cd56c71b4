//! The approver's gauges, from a metrics page or a Prometheus query result.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use triage_client::{Fold, Line, Sample, TextKind, Weight};
use triage_text as text;

pub const CURRENT: &str = "mapi_current_pending_csr";
const LIMIT: &str = "mapi_max_pending_csr";
const NAME_LABEL: &str = "__name__";
/// The labels of a second approver, for Cluster API, which exports the same names.
const TWIN: &str = "machine-approver-capi";

pub const EXPOSITION: TextKind = TextKind {
    name: "metrics",
    what: "metrics page",
    needles: &[CURRENT, LIMIT],
    pod_logs: |_| false,
    recognises: Some(is_exposition),
    weight: Weight::Monitoring,
    to_save: str::to_owned,
};

pub const QUERY_RESULT: TextKind = TextKind {
    name: "prometheus-query",
    what: "Prometheus query result",
    needles: &[],
    pod_logs: |_| false,
    recognises: Some(is_query_result),
    weight: Weight::Monitoring,
    to_save: query_result_to_save,
};

fn is_exposition(sample: &Sample) -> bool {
    let starts = ["# HELP ", "# TYPE ", CURRENT, LIMIT];
    let first =
        sample.head.lines().map(str::trim_start).take(if sample.is_explicit { 500 } else { 5 });
    first.into_iter().any(|line| starts.iter().any(|start| line.starts_with(start)))
}

fn is_query_result(sample: &Sample) -> bool {
    let has = |text| sample.head.contains(text);
    if !sample.head.trim_start().starts_with('{') {
        return false;
    }
    if sample.is_explicit {
        return has("\"resultType\"") || has("\"errorType\"");
    }
    has("\"resultType\"") && has(CURRENT)
}

/// What the gauges read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reading {
    pub current: u64,
    pub limit: Option<u64>,
    /// It went through Prometheus, so it is up to a scrape old.
    pub is_scraped: bool,
}

#[derive(Debug, Clone, Default)]
pub enum Gauge {
    Read {
        reading: Reading,
        origin: String,
    },
    /// Why the page or query result cannot be used.
    Unreadable(String),
    #[default]
    NotGiven,
}

impl Gauge {
    pub fn reading(&self) -> Option<Reading> {
        match self {
            Self::Read { reading, .. } => Some(*reading),
            Self::Unreadable(_) | Self::NotGiven => None,
        }
    }
}

/// The newest sample of each gauge, and of simultaneous ones the highest: an approver that is
/// not the leader reports zero.
#[derive(Debug, Default)]
pub struct Samples {
    current: Option<(i64, u64)>,
    limit: Option<(i64, u64)>,
    fault: Option<String>,
}

impl Samples {
    fn add(&mut self, name: &str, value: &str, time: f64) {
        let slot = if name == LIMIT { &mut self.limit } else { &mut self.current };
        match value.parse::<f64>() {
            Ok(count) if count.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&count) => {
                *slot = (*slot).max(Some((time as i64, count as u64)));
            }
            _ => {
                let fault =
                    format!("{name} is {:?}, which is not a count", text::shorten(value, 40));
                self.fault.get_or_insert(fault);
            }
        }
    }

    pub fn reading(&self) -> Result<Reading, String> {
        match (&self.fault, self.current) {
            (Some(fault), _) => Err(fault.clone()),
            (None, None) => Err(format!("it has no sample of {CURRENT}, so the value is unknown")),
            (None, Some((time, current))) => Ok(Reading {
                current,
                limit: self.limit.map(|(_, limit)| limit),
                is_scraped: time != 0,
            }),
        }
    }
}

impl Fold for Samples {
    fn line(&mut self, line: &str) -> Line {
        let line = line.trim();
        let (name, rest) = line.split_at(line.find(['{', ' ', '\t']).unwrap_or(line.len()));
        // Only numbers follow the labels, so the last brace ends them whatever they hold.
        let (labels, numbers) = rest.rsplit_once('}').unwrap_or(("", rest));
        if ![CURRENT, LIMIT].contains(&name) || labels.contains(TWIN) {
            return Line::Dropped;
        }
        let mut numbers = numbers.split_whitespace();
        let value = numbers.next().unwrap_or_default();
        self.add(name, value, numbers.next().and_then(|time| time.parse().ok()).unwrap_or(0.0));
        Line::Kept
    }
}

/// Reads Prometheus's text format.
pub fn parse_exposition(page: &str) -> Result<Reading, String> {
    let mut samples = Samples::default();
    for line in page.lines() {
        samples.line(line);
    }
    samples.reading()
}

/// The reply to an instant or a range query.
#[derive(Serialize, Deserialize)]
struct Reply {
    error: Option<String>,
    data: Option<Data>,
}

#[derive(Serialize, Deserialize)]
struct Data {
    result: Vec<Series>,
}

#[derive(Serialize, Deserialize)]
struct Series {
    #[serde(default)]
    metric: BTreeMap<String, String>,
    value: Option<(f64, String)>,
    #[serde(default)]
    values: Vec<(f64, String)>,
}

impl Reply {
    /// Keeps only the two gauges, each with its name and its last sample.
    fn parse(json: &str) -> serde_json::Result<Self> {
        // Only the first value is read, as a shell's prompt often follows a reply without a newline.
        let mut reply = Self::deserialize(&mut serde_json::Deserializer::from_str(json))?;
        if let Some(Data { result }) = &mut reply.data {
            result.retain(Series::is_wanted);
            for series in result {
                series.metric.retain(|label, _| label == NAME_LABEL);
                series.value = series.value.take().or(std::mem::take(&mut series.values).pop());
            }
        }
        Ok(reply)
    }
}

impl Series {
    /// An aggregation such as max() drops the name.
    fn name(&self) -> &str {
        self.metric.get(NAME_LABEL).map_or(CURRENT, String::as_str)
    }

    fn is_wanted(&self) -> bool {
        let is_twin = self.metric.values().any(|label| label.contains(TWIN));
        [CURRENT, LIMIT].contains(&self.name()) && !is_twin
    }
}

fn query_result_to_save(json: &str) -> String {
    Reply::parse(json).and_then(|reply| serde_json::to_string(&reply)).unwrap_or_default()
}

pub fn parse_query_result(json: &str) -> Result<Reading, String> {
    let reply = Reply::parse(json).map_err(|error| {
        format!("it is not a Prometheus query result: {}", text::shorten(&error.to_string(), 120))
    })?;
    let Some(data) = reply.data else {
        let error = reply.error.unwrap_or_else(|| "it has no data".to_owned());
        return Err(format!("the query failed: {}", text::shorten(&error, 200)));
    };
    let mut samples = Samples::default();
    for series in &data.result {
        if let Some((time, value)) = &series.value {
            samples.add(series.name(), value, *time);
        }
    }
    Ok(Reading { is_scraped: true, ..samples.reading()? })
}
