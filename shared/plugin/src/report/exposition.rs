//! Prometheus' text format.

use std::fmt::{Display, Write};

use triage_text as text;

/// Gauges whose names share a prefix. Write the samples of one gauge one after another.
pub struct Exposition {
    prefix: &'static str,
    text: String,
    last_name: String,
}

impl Exposition {
    pub fn new(prefix: &'static str) -> Self {
        Self { prefix, text: String::new(), last_name: String::new() }
    }

    /// A gauge without labels. An unknown value is left out, and is never 0.
    pub fn single(&mut self, name: &str, help: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.sample(name, help, &[] as &[(&str, &str)], value);
        }
    }

    pub fn sample(
        &mut self,
        name: &str,
        help: &str,
        labels: &[(&str, impl AsRef<str>)],
        value: impl Display,
    ) {
        let name = format!("{}_{name}", self.prefix);
        if name != self.last_name {
            let _ = writeln!(self.text, "# HELP {name} {help}\n# TYPE {name} gauge");
        }
        let _ = writeln!(self.text, "{name}{} {value}", braced(labels));
        self.last_name = name;
    }

    pub fn into_text(self) -> String {
        self.text
    }
}

/// Empty if there are no labels.
fn braced(labels: &[(&str, impl AsRef<str>)]) -> String {
    let mut pairs = Vec::new();
    for (name, value) in labels {
        let value = text::printable(value.as_ref()).replace('\\', r"\\").replace('"', "\\\"");
        pairs.push(format!("{name}=\"{value}\""));
    }
    if pairs.is_empty() { String::new() } else { format!("{{{}}}", pairs.join(",")) }
}
