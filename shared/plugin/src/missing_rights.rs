//! Many forbidden reads as one message, with the command that grants them.

use triage_client::Denial;
use triage_health::{Commands, Next};
use triage_text as text;

const ACTIONS_SHOWN: usize = 3;

pub struct MissingRights<'a> {
    user: Option<&'a str>,
    /// Never empty.
    actions: Vec<&'a str>,
}

impl<'a> MissingRights<'a> {
    /// In place of each of many reasons, for a check that was skipped.
    pub const IN_SHORT: &'static str = "rights are missing";

    /// Whether this is one of the reasons that the message stands for.
    pub fn explains(reason: &str) -> bool {
        Denial::parse(reason).is_some_and(|denial| denial.is_of_a_reader())
    }

    pub fn among(reasons: &'a [String]) -> Option<Self> {
        let denials = reasons.iter().filter_map(|reason| Denial::parse(reason));
        let denials = Vec::from_iter(denials.filter(Denial::is_of_a_reader));
        let mut actions = Vec::from_iter(denials.iter().map(|denial| denial.action));
        // The first is the main evidence. Of the others, a whole list says more than one object.
        actions.get_mut(1..)?.sort_by_key(|action| !action.starts_with("list "));
        Some(Self { user: denials.first()?.user, actions })
    }

    /// Whether its message leaves some out.
    pub fn are_many(&self) -> bool {
        self.actions.len() > ACTIONS_SHOWN
    }

    /// `forbidden: user ann may not list nodes, and may not list pods, list jobs and 20 more`.
    pub fn reason(&self) -> String {
        let mut action = self.actions[0].to_owned();
        if self.actions.len() > 1 {
            action +=
                &format!(", and may not {}", text::some_of(&self.actions[1..], ACTIONS_SHOWN - 1));
        }
        Denial { user: self.user, action: &action }.to_string()
    }

    /// What an admin of the cluster runs. Nobody should grant rights to those who are not logged in.
    pub fn remedy(&self, commands: &Commands) -> Option<Next> {
        let subject = match self.user {
            Some("system:anonymous") => return None,
            Some(user) => match user.strip_prefix("system:serviceaccount:") {
                Some(account) => format!("--service-account {}", text::shell_word(account)),
                None => format!("--user {}", text::shell_word(user)),
            },
            None => "--user NAME".to_owned(),
        };
        let client = commands.client_name();
        Some(Next::template(format!(
            "{client} cluster-triage roles {subject} | {client} apply -f -"
        )))
    }

    /// The reason and the remedy, on one line.
    pub fn message(&self, commands: &Commands) -> String {
        match self.remedy(commands) {
            Some(remedy) => format!("{}. An admin can run: {}", self.reason(), remedy.text),
            None => format!("{}. Log in first", self.reason()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_remedy_names_who_was_refused_and_only_for_reads() {
        let message = |user: &str, action: &str| {
            let reasons = [Denial { user: Some(user), action }.to_string()];
            MissingRights::among(&reasons).map(|rights| rights.message(&Commands::plain("p")))
        };
        for (user, end) in [
            ("a $(b)", "roles --user 'a $(b)' | kubectl apply -f -"),
            ("system:serviceaccount:n:a", "roles --service-account n:a | kubectl apply -f -"),
            ("system:anonymous", "may not list nodes. Log in first"),
        ] {
            assert!(message(user, "list nodes").unwrap().ends_with(end), "{user}");
        }
        for action in ["list secrets in a", "get pods/exec in a", "patch nodes"] {
            assert_eq!(message("a", action), None);
        }
    }
}
