//! A document is sent to others. So it names the inputs, and not the folders that they lie in.

use std::path::{Path, PathBuf};

/// Each input's path with the short name that stands for it, longest path first.
#[derive(Debug, Default)]
pub struct ShortPaths(Vec<(String, String)>);

impl ShortPaths {
    pub fn of<'a>(inputs: impl Iterator<Item = &'a str>) -> Self {
        let paths =
            Vec::from_iter(inputs.map(|path| path.trim_end_matches(std::path::is_separator)));
        let mut pairs = Vec::from_iter(paths.iter().filter_map(|path| {
            Some(((*path).to_owned(), own_end(Path::new(path), &paths)?.display().to_string()))
        }));
        pairs.sort_by_key(|(path, _)| std::cmp::Reverse(path.len()));
        Self(pairs)
    }

    pub fn apply(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (path, name) in &self.0 {
            if text.contains(path) {
                text = text.replace(path, name);
            }
        }
        text
    }

    /// The same in JSON text, which escapes a backslash.
    pub fn apply_to_json(&self, json: &str) -> String {
        let escape = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
        Self(self.0.iter().map(|(path, name)| (escape(path), escape(name))).collect()).apply(json)
    }
}

/// The shortest end of a path that no other path has.
fn own_end(path: &Path, all: &[&str]) -> Option<PathBuf> {
    let mut end = PathBuf::from(path.file_name()?);
    for folder in path.ancestors().skip(1).map_while(Path::file_name) {
        if !all.iter().map(Path::new).any(|other| other != path && other.ends_with(&end)) {
            break;
        }
        end = Path::new(folder).join(end);
    }
    Some(end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_keeps_as_much_of_its_path_as_tells_it_from_the_others() {
        let inputs = ["/home/me/case.tar", "/home/me/a/dump/", "/tmp/b/dump", ".", "-"];
        let paths = ShortPaths::of(inputs.into_iter());
        let text = "/home/me/case.tar, /home/me/a/dump/nodes.yaml - /tmp/b/dump.";
        assert_eq!(paths.apply(text), "case.tar, a/dump/nodes.yaml - b/dump.");
    }
}
