//! What a rule says of one object.

use jiff::Timestamp;
use triage_text as text;

use crate::graph::chain::{Cause, Link, Look, Standing};
use crate::graph::index::Graph;
use crate::graph::reference::Ref;

/// An object that is unwell.
#[derive(Clone)]
pub struct Step {
    pub link: Link,
    /// It counts if no suspect is unwell.
    pub cause: Cause,
    /// What that cause is about, if only a message tells of it. Others may share it.
    pub leaf: Option<Link>,
    pub next: Next,
    /// It is unwell only if a suspect is.
    pub is_only_symptom: bool,
}

#[derive(Clone)]
pub enum Next {
    /// The walk goes on at the first that is unwell.
    FirstOf(Vec<Suspect>),
    /// It goes on at each.
    EachOf(Vec<Suspect>),
}

/// An object that may be the cause.
#[derive(Clone)]
pub struct Suspect {
    pub object: Ref,
    pub is_inferred: bool,
    /// It is no cause unless it is this unwell.
    pub at_least: Standing,
    /// How many other pods fail like this one, and the nodes of them all.
    pub alike: usize,
    pub nodes: Vec<String>,
}

impl Suspect {
    /// The evidence shows the dependency.
    pub fn named(object: Ref) -> Self {
        Self {
            object,
            is_inferred: false,
            at_least: Standing::Excused,
            alike: 0,
            nodes: Vec::new(),
        }
    }

    pub fn likely(object: Ref) -> Self {
        Self { is_inferred: true, ..Self::named(object) }
    }

    pub fn if_down(self) -> Self {
        Self { at_least: Standing::Down, ..self }
    }
}

impl Step {
    /// The next place to look is the object itself, unless the cause has another.
    pub fn new(object: &Ref, state: impl Into<String>, mut cause: Cause) -> Self {
        cause.look.get_or_insert_with(|| Look::Describe(object.clone()));
        let link = Link::new(object.clone(), state);
        Self { link, cause, leaf: None, next: Next::FirstOf(Vec::new()), is_only_symptom: false }
    }

    pub fn since(mut self, since: Option<Timestamp>) -> Self {
        self.link.since = since;
        self
    }

    pub fn standing(mut self, standing: Standing) -> Self {
        self.link.standing = standing;
        self
    }

    pub fn evidence(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.link.evidence.extend(lines);
        self
    }

    pub fn leaf(self, object: Ref, state: impl Into<String>) -> Self {
        Self { leaf: Some(Link::new(object, state)), ..self }
    }

    /// Adds suspects after those that it has.
    pub fn suspects(mut self, more: impl IntoIterator<Item = Suspect>) -> Self {
        let (Next::FirstOf(suspects) | Next::EachOf(suspects)) = &mut self.next;
        suspects.extend(more);
        self
    }
}

/// ` for 20m`, if that is known.
pub fn lasting(graph: &Graph, since: Option<Timestamp>) -> String {
    match since {
        Some(since) if !graph.now.is_lower_bound => {
            format!(" for {}", text::duration(graph.now.age(since)))
        }
        _ => String::new(),
    }
}
