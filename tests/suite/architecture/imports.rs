//! Which file of a crate uses which. A re-export is followed to the file that defines the name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// A path in Rust, such as `model::node`. The crate's root is empty.
pub type Segments = Vec<String>;

static USE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\buse ([^;]+);").unwrap());
static PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+(::\w+)*").unwrap());
static STRING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?s)'"'|"(\\.|[^"\\])*""#).unwrap());

/// One file, without its comments and tests.
pub struct File {
    pub code: String,
    /// Each name that a `use` brings in, and its path.
    imported: BTreeMap<String, Segments>,
    /// The paths in the rest of the code.
    named: BTreeSet<Segments>,
}

pub struct Crate(pub BTreeMap<Segments, File>);

impl File {
    fn parse(text: &str) -> Self {
        let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines = before_tests.lines().filter(|line| !line.trim_start().starts_with("//"));
        let code = Vec::from_iter(lines).join("\n");
        let without_strings = STRING.replace_all(&code, "");
        let mut imported = BTreeMap::new();
        for item in USE.captures_iter(&without_strings) {
            imported.extend(flatten(&item[1]));
        }
        let rest = USE.replace_all(&without_strings, "");
        let named = PATH.find_iter(&rest).map(|path| segments(path.as_str(), "::")).collect();
        Self { imported, named, code }
    }
}

fn segments(path: &str, separator: &str) -> Segments {
    path.split(separator).filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

/// `a::{self, b as c}` gives `a` for `a`, and `a::b` for `c`.
fn flatten(tree: &str) -> Vec<(String, Segments)> {
    let (mut all, mut prefixes, mut current) = (Vec::new(), vec![String::new()], String::new());
    for c in tree.chars().chain([',']) {
        if !matches!(c, '{' | '}' | ',') {
            current.push(c);
            continue;
        }
        let whole = format!("{}{}", prefixes.last().unwrap(), current.trim());
        if c == '{' {
            prefixes.push(whole);
        } else if !current.trim().is_empty() {
            let (path, alias) = whole.split_once(" as ").unwrap_or((&whole, ""));
            let path = segments(path.trim_end_matches("::self"), "::");
            let name = if alias.is_empty() { path.last().unwrap() } else { alias };
            all.push((name.to_owned(), path));
        }
        if c == '}' {
            prefixes.pop();
        }
        current.clear();
    }
    all
}

impl Crate {
    pub fn read(src: &Path) -> Self {
        let files = crate::files(src).into_iter();
        let rust = files.filter(|(path, _)| path.ends_with(".rs"));
        Self::of(rust.map(|(path, text)| (path, String::from_utf8(text).unwrap())))
    }

    pub fn of(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut modules = BTreeMap::new();
        for (path, text) in files {
            let module = match path.trim_end_matches(".rs").trim_end_matches("/mod") {
                "main" => continue,
                path if path.ends_with("tests") => continue,
                "lib" => Segments::new(),
                path => segments(path, "/"),
            };
            modules.insert(module, File::parse(&text));
        }
        Self(modules)
    }

    /// The file that defines what `path` names in `module`. `None` for another crate or a module.
    fn definition(&self, module: &[String], path: &[String]) -> Option<Segments> {
        let (name, rest) = path.split_first()?;
        let child = [module, std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => self.definition(&[], rest),
            "super" => self.definition(module.split_last()?.1, rest),
            "self" => self.definition(module, rest),
            _ if self.0.contains_key(&child) && !rest.is_empty() => self.definition(&child, rest),
            _ if self.0.contains_key(&child) => None,
            _ => match self.0.get(module)?.imported.get(name) {
                // `use name::name` is the crate or a child, and would never end.
                Some(source) if source[0] == *name => None,
                Some(source) => self.definition(module, &[source, rest].concat()),
                None => Some(module.to_vec()),
            },
        }
    }

    /// The other files whose items this one uses.
    pub fn used_by(&self, module: &Segments) -> BTreeSet<Segments> {
        let paths = self.0[module].named.iter();
        let mut used = BTreeSet::from_iter(paths.filter_map(|path| self.definition(module, path)));
        used.remove(module);
        used
    }

    /// Each group of files that use each other, directly or not.
    pub fn circles(&self) -> BTreeSet<Vec<String>> {
        let uses = BTreeMap::from_iter(self.0.keys().map(|module| (module, self.used_by(module))));
        let reached = BTreeMap::from_iter(uses.keys().map(|&start| (start, reach(start, &uses))));
        let mut circles = BTreeSet::new();
        for (start, others) in &reached {
            let leading_back = others.iter().filter(|other| reached[*other].contains(start));
            circles.insert(Vec::from_iter(leading_back.map(|module| module.join("/"))));
        }
        circles.remove(&Vec::new());
        circles
    }
}

fn reach<'a>(
    start: &Segments,
    uses: &'a BTreeMap<&Segments, BTreeSet<Segments>>,
) -> BTreeSet<&'a Segments> {
    let (mut reached, mut open) = (BTreeSet::new(), Vec::from_iter(&uses[start]));
    while let Some(module) = open.pop() {
        if reached.insert(module) {
            open.extend(&uses[module]);
        }
    }
    reached
}
