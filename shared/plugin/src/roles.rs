//! A plugin's read roles, made from the needs that it declares.

use std::collections::BTreeMap;

use triage_client::Grant;

/// One Role or ClusterRole.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Role {
    is_admin: bool,
    /// `None` is a ClusterRole.
    namespace: Option<String>,
}

/// YAML documents for `kubectl apply`. The roles are named `PLUGIN-read`, and `PLUGIN-admin` if
/// they give away Secrets or exec.
pub(crate) fn yaml(plugin: &str, about: &str, grants: Vec<Grant>) -> String {
    let mut roles: BTreeMap<Role, Vec<Grant>> = BTreeMap::new();
    for grant in Grant::without_covered(grants) {
        let role = Role { is_admin: grant.is_admin(), namespace: grant.namespace.clone() };
        add_rule(roles.entry(role).or_default(), grant);
    }
    let documents = roles.iter().map(|(role, rules)| document(plugin, role, rules));
    let header = comment("", &format!("Generated from the code: see docs/testing.md.\n\n{about}"));
    header + &Vec::from_iter(documents).join("---\n")
}

/// Rules that differ only in their names become one.
fn add_rule(rules: &mut Vec<Grant>, grant: Grant) {
    let is_alike = |rule: &&mut Grant| {
        (rule.group, &rule.resource, &rule.verbs, rule.why)
            == (grant.group, &grant.resource, &grant.verbs, grant.why)
            && !rule.names.is_empty()
            && !grant.names.is_empty()
    };
    match rules.iter_mut().find(is_alike) {
        Some(rule) => rule.names.extend(grant.names),
        None => rules.push(grant),
    }
}

fn document(plugin: &str, role: &Role, rules: &[Grant]) -> String {
    let kind = if role.namespace.is_some() { "Role" } else { "ClusterRole" };
    let purpose = if role.is_admin { "admin" } else { "read" };
    let mut yaml = format!(
        "apiVersion: rbac.authorization.k8s.io/v1\nkind: {kind}\nmetadata:\n  name: {plugin}-{purpose}\n"
    );
    if let Some(namespace) = &role.namespace {
        yaml += &format!("  namespace: {namespace}\n");
    }
    yaml += "rules:\n";
    for rule in rules {
        yaml += &comment("  ", rule.why.unwrap_or_default());
        let group = if rule.group.is_empty() { "\"\"" } else { rule.group };
        yaml += &format!("  - apiGroups: [{group}]\n    resources: [{}]\n", rule.resource);
        if !rule.names.is_empty() {
            yaml += &format!("    resourceNames: [{}]\n", rule.names.join(", "));
        }
        yaml += &format!("    verbs: [{}]\n", rule.verbs.join(", "));
    }
    yaml
}

fn comment(indent: &str, text: &str) -> String {
    let lines = text.lines().flat_map(|paragraph| textwrap::wrap(paragraph, 96));
    lines.map(|line| format!("{indent}# {line}").trim_end().to_owned() + "\n").collect()
}

#[cfg(test)]
mod tests {
    use triage_client::{Query, Right, kind};

    use super::*;

    #[test]
    fn a_role_has_each_right_once_and_secrets_stand_apart() {
        let pods = || Query::list(&kind::POD);
        let map = |name| Query::get(&kind::CONFIG_MAP, name).in_namespace("a");
        let queries = [
            pods().in_namespace("a"),
            pods(),
            pods().in_namespace("b"),
            map("x"),
            map("y"),
            map("x"),
            Query::list(&kind::SECRET).in_namespace("a"),
        ];
        let mut grants = Vec::from_iter(queries.iter().map(Grant::from));
        grants.push((&Right::new(&["get"], &kind::POD).subresource("log").because("Why.")).into());
        let yaml = yaml("p", "", grants).replace("apiVersion: rbac.authorization.k8s.io/v1", "");
        let words = Vec::from_iter(yaml.split_whitespace().skip_while(|word| *word != "kind:"));
        let expected = "kind: ClusterRole metadata: name: p-read rules: \
            - apiGroups: [\"\"] resources: [pods] verbs: [list] \
            # Why. - apiGroups: [\"\"] resources: [pods/log] verbs: [get] \
            --- kind: Role metadata: name: p-read namespace: a rules: \
            - apiGroups: [\"\"] resources: [configmaps] resourceNames: [x, y] verbs: [get] \
            --- kind: Role metadata: name: p-admin namespace: a rules: \
            - apiGroups: [\"\"] resources: [secrets] verbs: [list]";
        assert_eq!(words.join(" "), expected);
    }
}
