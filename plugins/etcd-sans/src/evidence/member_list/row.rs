//! One row of a member list, in any form.

use crate::evidence::member_id::MemberId;
use crate::evidence::url::Url;

/// One member, as its source lists it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Listed {
    pub id: Option<MemberId>,
    /// Empty until the member has first started.
    pub name: String,
    pub peer_urls: Vec<Url>,
    pub client_urls: Vec<Url>,
    pub is_learner: bool,
}

/// A member's cells, before the list as a whole has shown which base its IDs are in.
#[derive(Default)]
pub struct Row {
    /// It changes where the text shows that another list begins.
    pub list: usize,
    pub id: String,
    pub name: String,
    pub peer_urls: Vec<String>,
    pub client_urls: Vec<String>,
    pub is_learner: bool,
}
