//! One row of a member list, in any form.

/// A member's cells, before the list as a whole has shown which base its IDs are in.
#[derive(Default)]
pub struct Row {
    pub id: String,
    pub name: String,
    pub peer_urls: Vec<String>,
    pub client_urls: Vec<String>,
    pub is_learner: bool,
}
