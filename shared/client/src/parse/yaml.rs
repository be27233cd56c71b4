//! YAML under our limits.

use serde::de::DeserializeOwned;
use serde_saphyr::budget::BudgetBreach;

use crate::limits::{self, Limit};

/// Deep YAML is parsed by recursion.
const PARSER_STACK_BYTES: usize = 8 << 20;

pub(crate) fn parser_pool(threads: usize) -> Result<rayon::ThreadPool, crate::Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(PARSER_STACK_BYTES);
    pool.build().map_err(|error| crate::Error::Failed(error.to_string()))
}

/// The documents of a YAML text, which may be JSON. The error gives a line, and quotes nothing.
pub fn parse_yaml<T: DeserializeOwned>(text: &str) -> Result<Vec<T>, String> {
    parse(text).map_err(|fault| fault.describe(|line| line))
}

pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<Vec<T>, Fault> {
    let expanded = (text.len() + 64).saturating_mul(limits::ALIAS_EXPANSION);
    // Each node of an expanded document takes tens of bytes of memory.
    let events = expanded / 32;
    let options = serde_saphyr::options! {
        with_snippet: false,
        strict_booleans: true,
        non_finite_float_policy: serde_saphyr::options::NonFiniteFloatPolicy::AsString,
        budget: serde_saphyr::budget! {
            max_depth: limits::NESTING,
            max_events: events,
            max_nodes: events,
            max_total_scalar_bytes: expanded,
            max_documents: usize::MAX,
            max_anchors: usize::MAX,
            max_aliases: usize::MAX,
            enforce_alias_anchor_ratio: false,
        },
    };
    serde_saphyr::from_multiple_with_options(text, options).map_err(|error| Fault::of(&error))
}

#[derive(Debug)]
pub(crate) enum Fault {
    Limit(Limit),
    /// An alias, at this line, whose anchor is not in the text.
    Alias(Option<usize>),
    Invalid(String, Option<usize>),
}

impl Fault {
    fn of(error: &serde_saphyr::Error) -> Self {
        use serde_saphyr::Error;
        let line = error.location().and_then(|at| usize::try_from(at.line()).ok());
        let message = error.to_string();
        match error {
            Error::AliasError { error, .. } => Self::of(error),
            Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => Self::Limit(Limit::Nesting),
            Error::Budget { .. }
            | Error::AliasReplayLimitExceeded { .. }
            | Error::AliasExpansionLimitExceeded { .. }
            | Error::AliasReplayStackDepthExceeded { .. } => Self::Limit(Limit::AliasExpansion),
            Error::UnknownAnchor { .. } => Self::Alias(line),
            Error::DuplicateMappingKey { .. } => Self::Invalid("a key appears twice".into(), line),
            _ if message.contains("recursion limit") => Self::Limit(Limit::Nesting),
            // These tell of the text. The library's other messages advise a programmer.
            Error::ExternalMessage { .. }
            | Error::Eof { .. }
            | Error::Unexpected { .. }
            | Error::SerdeMissingField { .. } => {
                let cause = message.split(" at line ").next().unwrap_or_default();
                Self::Invalid(triage_text::shorten(cause, 200), line)
            }
            _ => Self::Invalid("a value has the wrong type or tag".into(), line),
        }
    }

    /// `in_file` gives the file's line for a line of the text that was parsed.
    pub fn describe(&self, in_file: impl Fn(usize) -> usize) -> String {
        let (cause, line) = match self {
            Self::Limit(limit) => return limit.to_string(),
            Self::Alias(line) => ("a value begins with `*`, and no anchor has its name", line),
            Self::Invalid(cause, line) => (&**cause, line),
        };
        let place = line.map(|line| format!(" at line {}", in_file(line))).unwrap_or_default();
        format!("not valid YAML{place}: {cause}")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn an_error_gives_its_line_and_no_advice_for_a_programmer() {
        let error = |text| parse_yaml::<Value>(text).unwrap_err();
        assert_eq!(error("a: 1\nb: 2\nb: 3\n"), "not valid YAML at line 3: a key appears twice");
        assert_eq!(
            error("a: !!binary /w==\n"),
            "not valid YAML at line 1: a value has the wrong type or tag"
        );
        assert!(error("a: 1\nb: [\n").starts_with("not valid YAML at line "));
    }

    #[test]
    fn the_limits_are_named() {
        let bomb: String = (1..12)
            .map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)))
            .collect();
        let error = parse_yaml::<Value>(&format!("a0: &a0 x\n{bomb}")).unwrap_err();
        assert_eq!(error, Limit::AliasExpansion.to_string());
        let check = || {
            assert_eq!(
                parse_yaml::<Value>(&"[".repeat(100_000)).unwrap_err(),
                Limit::Nesting.to_string()
            )
        };
        std::thread::Builder::new().stack_size(16 << 20).spawn(check).unwrap().join().unwrap();
    }
}
