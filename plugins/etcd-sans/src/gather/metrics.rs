//! `--endpoints`: each member's `/metrics` page, which its client port serves.

use std::time::Duration;

use futures::future::join_all;
use triage_client::{Gathered, Origin, Progress};

use super::endpoints::Endpoints;
use super::tls;
use crate::evidence::url::Url;
use crate::model::measures::{Period, slow_syncs};
use crate::needs;

/// Long enough for a few syncs of a slow disk.
const BETWEEN_PAGES: Duration = Duration::from_secs(6);

/// A page counts from the member's start. So if anything seems slow, a second tells how it is now.
pub async fn fetch(gathered: &mut Gathered, endpoints: &Endpoints, urls: &[Url], is_slow: bool) {
    read_pages(gathered, endpoints, urls, "metrics").await;
    let pages = gathered.peek_texts(&needs::METRICS);
    let was_slow =
        pages.iter().any(|(_, page)| slow_syncs(&page.fsync, Period::SinceStart).is_some());
    if !pages.is_empty() && (is_slow || was_slow) {
        let _progress = Progress::start("Measuring etcd's disks");
        tokio::time::sleep(BETWEEN_PAGES).await;
        read_pages(gathered, endpoints, urls, "later metrics").await;
    }
}

/// A member may serve them on another port only. They just add detail.
async fn read_pages(gathered: &mut Gathered, endpoints: &Endpoints, urls: &[Url], what: &str) {
    let ask = |url| tls::within(endpoints.limit, endpoints.get(url, "/metrics"));
    for (url, page) in urls.iter().zip(join_all(urls.iter().map(ask)).await) {
        if let Some(page) = page.ok().filter(|page| page.contains("etcd_disk_")) {
            gathered.supply(&needs::METRICS, Origin::named(format!("{what} of {url}")), Ok(&page));
        }
    }
}
