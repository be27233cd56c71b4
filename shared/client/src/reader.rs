//! One read for the needs of several plugins. Each gets the answers, gaps and failures that it
//! would get alone.

use std::path::PathBuf;

use crate::cluster::Cluster;
use crate::dump;
use crate::error::Error;
use crate::evidence::collected::Collected;
use crate::evidence::{Missing, Needs};
use crate::gathered::Gathered;
use crate::progress::Progress;

pub struct Reader {
    pub needs: Vec<Needs>,
    /// What is read is kept for `--save`.
    pub is_saved: bool,
}

impl Reader {
    /// Walks each input once.
    pub fn read_files(self, inputs: &[PathBuf]) -> Result<Vec<Gathered>, Error> {
        let _progress = Progress::start("Reading the input");
        let collected = dump::read(inputs, &self.needs, self.is_saved)?;
        Ok(self.hand_out(collected, None))
    }

    /// Asks for each list once. A cluster that cannot be reached gives missing answers. `connect`
    /// is not run if no plugin wants the cluster asked.
    pub async fn read_cluster(
        self,
        connect: impl Future<Output = Result<Cluster, Error>>,
    ) -> Vec<Gathered> {
        let asking = Vec::from_iter(self.needs.iter().filter(|needs| needs.no_cluster.is_none()));
        let (answers, cluster) = if asking.is_empty() {
            (Vec::new(), None)
        } else {
            self.ask(&asking, connect.await).await
        };
        let mut answers = answers.into_iter();
        let mut collected = Vec::new();
        for needs in &self.needs {
            match &needs.no_cluster {
                Some(why) => {
                    collected.push(Collected::nothing(needs, &Missing::NotInInput(why.clone())));
                }
                None => collected.extend(answers.next()),
            }
        }
        self.hand_out(collected, cluster)
    }

    /// Also gives the cluster, if it answered.
    async fn ask(
        &self,
        asking: &[&Needs],
        cluster: Result<Cluster, Error>,
    ) -> (Vec<Collected>, Option<Cluster>) {
        match cluster {
            Ok(cluster) => {
                let _progress = Progress::start(&format!("Reading from {}", cluster.server()));
                let collected = cluster.collect(asking, self.is_saved).await;
                (collected, cluster.has_answered().then_some(cluster))
            }
            Err(error) => {
                let missing = Missing::Unreadable(error.to_string());
                (asking.iter().map(|needs| Collected::nothing(needs, &missing)).collect(), None)
            }
        }
    }

    fn hand_out(self, collected: Vec<Collected>, cluster: Option<Cluster>) -> Vec<Gathered> {
        let mut gathered = Vec::new();
        for (needs, collected) in self.needs.into_iter().zip(collected) {
            let cluster = if needs.no_cluster.is_none() { cluster.clone() } else { None };
            gathered.push(Gathered::new(needs, collected, cluster, self.is_saved));
        }
        gathered
    }
}
