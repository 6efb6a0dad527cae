//! What is checked before an agent is given any item.

use std::collections::BTreeSet;
use std::path::Path;

use crate::cli::{Trouble, output};
use crate::format::text::some_of;
use crate::session::{Channel, Session};
use crate::suite::blind::served::Served;
use crate::suite::blind::{Blind, hazards};
use crate::suite::{self, AskedSuite};
use crate::workflow::drive;

/// Fails unless the session can take answers from `model` over MCP.
pub fn check_session(folder: &Path, session: &Session, model: Option<&str>) -> Result<(), Trouble> {
    let other = drive::model(session).filter(|other| model.is_some_and(|model| model != *other));
    let problem = if suite::of(session).about().kind != Blind.about().kind {
        "its items have no tools to serve. Start a session with --suite blind, or with --agent."
            .to_owned()
    } else if session.log().driven().any(|request| request.channel != Channel::Mcp) {
        "it has replies from an endpoint, and one result cannot be of two subjects. Start a new session.".to_owned()
    } else if let Some(other) = other {
        format!(
            "it has replies from {other}, and one result cannot be of two models. Start a new session."
        )
    } else {
        return Ok(());
    };
    Err(Trouble::at(folder)(problem))
}

/// Fails if an item was written with text that real tools could act on, unless that `is_allowed`.
/// Such text in the user's own recorded jobs gets a warning.
pub fn check_text<'a>(
    items: impl Iterator<Item = &'a Served>,
    is_allowed: bool,
) -> Result<(), Trouble> {
    let (mut written, mut recorded) = (Vec::new(), BTreeSet::new());
    for served in items {
        let found = hazards::of(served);
        written.extend(found.written.iter().map(|text| format!("\"{text}\" in {}", served.id())));
        recorded.extend(found.recorded.iter().map(|text| format!("\"{text}\"")));
    }
    if !written.is_empty() && !is_allowed {
        return Err(Trouble(format!(
            "a real shell or mailer could act on this text: {}. Use made-up paths, and hosts that end in .example. Or switch the agent's own tools off, and give --allow-risky-text.",
            some_of(&written)
        )));
    }
    if !recorded.is_empty() {
        output::warning(format!(
            "your recorded jobs name things that the agent's own tools could reach: {}",
            some_of(&Vec::from_iter(recorded))
        ));
    }
    Ok(())
}
