//! The next step for a finding about an operator.

use triage::{Commands, Next};

use super::words::operator_object;

pub fn describe(operator: &str, commands: &Commands) -> Next {
    Next::command(commands.client(["describe", &operator_object(operator)]))
}
