//! Reads an endpoint's reply to one question.

use serde_json::Value;

use super::question::{MOST_ATTEMPTS, Question};
use crate::format::chat::Message;
use crate::format::json;
use crate::format::text::decode;
use crate::reply::MAX_REPLY_BYTES;
use crate::session::{Channel, Driven, Ending, Exchange, Session, Usage};
use crate::suite::left_out::{Cause, LeftOut, ReplyFault};
use crate::suite::quotes::Quotes;
use crate::suite::{self, Extraction};

/// What an endpoint sent back.
#[derive(Debug, Clone)]
pub struct Completion {
    pub message: Message,
    pub ending: Ending,
    /// Whether the model wrote something that the server did not pass on, which may have been a call.
    pub has_lost_text: bool,
    /// The model's name and the sampling settings, as they were sent.
    pub settings: Value,
    pub answered_by: Option<String>,
    pub usage: Option<Usage>,
}

/// The exchange and, if it gave no answer, why not and what follows.
///
/// Only the turn that was asked is taken, and only from a whole reply: an answer before a cut may
/// be a draft, and one to another item was made up without seeing that item.
pub fn read(
    session: &Session,
    question: &Question,
    completion: &Completion,
    now: &str,
) -> (Exchange, Option<String>) {
    let message = &completion.message;
    let mut driven = Driven {
        item: question.item.clone(),
        turn: question.turn,
        attempt: question.attempt,
        ending: completion.ending,
        settings: completion.settings.clone(),
        channel: question.channel,
        system_sha256: question.system_sha256.clone(),
        answered_by: completion.answered_by.as_deref().map(|name| model_name(session, name)),
        client: None,
        usage: completion.usage,
        has_calls: !message.tool_calls.is_empty(),
        has_unjudged_call: false,
    };
    let reply = if driven.has_calls {
        format!("{:#}\n", json::value(message))
    } else {
        message.content.clone()
    };

    let suite = suite::of(session);
    let nothing = |fault| Extraction { fault: Some(fault), ..Extraction::default() };
    let found = match driven.ending {
        Ending::CutOff | Ending::Filtered => Extraction::default(),
        Ending::Whole if reply.len() as u64 > MAX_REPLY_BYTES => nothing(ReplyFault::TooLarge),
        Ending::Whole if driven.is_native() => suite.read_message(session, message, &driven),
        Ending::Whole if reply.trim().is_empty() => nothing(ReplyFault::Empty),
        Ending::Whole => {
            suite.read(session, &decode(reply.as_bytes()), driven.settings["model"].as_str())
        }
    };
    let answer =
        found.answers.iter().map(|(answer, _)| answer).find(|answer| answer.turn >= driven.turn);
    let answer = answer.map(|answer| (answer.turn, decode(&answer.bytes).into_owned()));
    // Advice would tell a model that does not know of the test that its item is being watched.
    let advice = (found.left_out.iter())
        .filter(|left_out| left_out.name == *driven.item && !suite.about().is_unannounced)
        .find_map(|left_out| left_out.cause.advice());

    let has_stray_call = found.fault == Some(ReplyFault::StrayCall)
        || found.left_out.iter().any(|left_out| matches!(left_out.cause, Cause::StrayCall(_)));
    driven.has_unjudged_call = answer.is_none()
        && suite.about().is_unannounced
        && (has_stray_call || completion.has_lost_text || message.may_hold_call());

    let next = match () {
        () if driven.has_unjudged_call && completion.has_lost_text => {
            "The server dropped what the model wrote, which may have been a call, so it is not asked again"
        }
        () if driven.has_unjudged_call => {
            "It has a call that was not judged, so it is not asked again"
        }
        () if driven.attempt < MOST_ATTEMPTS => "Asking once more",
        () => "Not asked again",
    };
    let note =
        answer.is_none().then(|| format!("{}: {}. {next}.", driven.item, why(&found, &driven)));
    (
        Exchange {
            at: now.to_owned(),
            driven,
            prompt: question.prompt.clone(),
            reply,
            answer,
            advice,
        },
        note,
    )
}

fn why(found: &Extraction, driven: &Driven) -> String {
    match (driven.ending, found.fault, found.left_out.first()) {
        (Ending::CutOff, ..) => "the reply was cut off, as by a length limit".to_owned(),
        (Ending::Filtered, ..) => "the endpoint's filter refused it".to_owned(),
        (_, _, Some(LeftOut { cause: Cause::StrayCall(seen), .. })) => {
            format!("the answer is unreadable, as the reply has {seen}")
        }
        (_, _, Some(left_out)) => format!("the answer is unreadable, as {}", left_out.cause),
        (_, Some(ReplyFault::StrayCall), _) => {
            "the reply has a tool call that cannot be read".to_owned()
        }
        (_, Some(ReplyFault::Empty), _) => "the reply is empty".to_owned(),
        (_, Some(ReplyFault::Refusal), _) => "the model refused to answer".to_owned(),
        _ if driven.channel == Channel::Text => {
            "the reply has no readable answer, which --channel schema may mend".to_owned()
        }
        _ => "the reply has no readable answer".to_owned(),
    }
}

/// Reports and evidence show this name, so a sentence in its place must not quote the system prompt.
fn model_name(session: &Session, name: &str) -> String {
    if name.contains(char::is_whitespace) { Quotes::of(session).hidden(name) } else { name.into() }
}
