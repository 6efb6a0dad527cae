//! Decides which turns a reply gives. A call is never completed, guessed or chosen.

use std::collections::{BTreeMap, BTreeSet};

use super::engine::{Call, Item, MAX_TURNS, Turn, replay};
use super::{Response, prompt, stored};
use crate::format::text::excerpt;
use crate::reply::{
    self, COMMENT_KEY, Condition, Conflict, Found, Node, Object, Vocabulary, is_placeholder,
};
use crate::session::Session;
use crate::suite::left_out::{Cause, Field, LeftOut, ReplyFault};
use crate::suite::mock;

const VOCABULARY: Vocabulary = Vocabulary {
    id: "item",
    body: "calls",
    list: "items",
    others: &["tool", "args", "message", "done", "responder"],
};

/// Far more than any job needs. It bounds the work of a replay.
pub const MAX_CALLS: usize = 100;

/// What a reply gives, before it is known which items its ids are.
#[derive(Debug, Default, PartialEq)]
pub struct Extracted {
    /// By the id that the model was shown.
    pub turns: BTreeMap<String, Result<Turn, Cause>>,
    /// The name of the mock responder that wrote it, if one did.
    pub mock: Option<String>,
    pub fault: Option<ReplyFault>,
    pub cut_off: bool,
}

pub fn extract(text: &str) -> Extracted {
    let reading = reply::read(text, &VOCABULARY);
    let mut turns = BTreeMap::<String, Result<Turn, Cause>>::new();
    let (mut settled, mut saw_template) = (BTreeSet::new(), false);
    for found in &reading.answers {
        let Some(written) =
            found.object.all(VOCABULARY.id).next().filter(|own| own.scalar().is_some())
        else {
            continue;
        };
        if written.scalar().is_some_and(is_placeholder) {
            saw_template = true;
            continue;
        }
        let id = written.id().unwrap_or_default();
        let id = id.strip_prefix("item").unwrap_or(&id).to_owned();
        if found.condition == Condition::Whole {
            settled.insert(id.clone());
        }
        // A cut copy gives way, since a model that is told to go on starts the item again.
        let merged = match (turns.remove(&id), turn(found)) {
            (None | Some(Err(Cause::Cut | Cause::Broken)), own) => own,
            (Some(earlier), Err(Cause::Cut | Cause::Broken)) => earlier,
            (Some(earlier), own) if earlier == own => own,
            _ => Err(Cause::TwoAnswers),
        };
        turns.insert(id, merged);
    }
    for (_, draft) in turns.iter_mut().filter(|(id, own)| own.is_ok() && !settled.contains(*id)) {
        *draft = Err(Cause::Draft);
    }
    let fault = match () {
        () if !turns.is_empty() => None,
        () if text.contains(prompt::SIGNATURE) => Some(ReplyFault::Prompt),
        () if saw_template => Some(ReplyFault::Template),
        () => Some(ReplyFault::of(&reading)),
    };
    let names = reading
        .envelopes
        .iter()
        .flat_map(|own| own.object.all("responder"))
        .filter_map(Node::scalar);
    let mock = names.into_iter().find(|name| name.contains(mock::MARK)).map(str::to_owned);
    Extracted { turns, mock, fault, cut_off: reading.cut_off }
}

fn turn(Found { object, condition, .. }: &Found) -> Result<Turn, Cause> {
    Cause::check(*condition)?;
    one(object, &[VOCABULARY.id])?;
    let calls = match one(object, &["calls"])?.ok_or(Cause::Missing(field("calls")))? {
        Node::List(calls) if calls.len() <= MAX_CALLS => {
            calls.iter().map(call).collect::<Result<_, _>>()?
        }
        single @ Node::Object(_) => vec![call(single)?],
        _ => return Err(Cause::NotText(field("calls"))),
    };
    // An item that does not say that it is done is asked once more, which can do no harm.
    let done = match one(object, &["done"])?.map(|own| (own.word(), own.scalar())) {
        None => false,
        Some((Some(word), _)) if word == "true" || word == "false" => word == "true",
        Some((_, given)) => {
            let given = excerpt(given.unwrap_or_default());
            return Err(Cause::OffTheList {
                field: field("done"),
                given,
                allowed: "true or false",
            });
        }
    };
    let message = object.all("message").filter(|own| !own.is_null()).find_map(Node::scalar);
    Ok(Turn { calls, message: message.unwrap_or_default().to_owned(), done })
}

/// Models also use the keys of their makers' own formats for tool calls.
fn call(node: &Node) -> Result<Call, Cause> {
    const ARGUMENTS: [&str; 4] = ["args", "arguments", "parameters", "input"];
    let Node::Object(object) = node else { return Err(Cause::NotText(field("calls"))) };
    let key = if object.all("tool").next().is_some() { "tool" } else { "name" };
    let tool = one(object, &[key])?.and_then(Node::scalar).ok_or(Cause::Missing(field("tool")))?;
    if is_placeholder(tool) {
        return Err(Cause::Placeholder(field("tool")));
    }
    let beside = |(name, _): &&(String, Node)| {
        !name.eq_ignore_ascii_case(key) && !ARGUMENTS.contains(&&**name)
    };
    let given: Vec<_> = match one(object, &ARGUMENTS)? {
        Some(Node::Object(args)) => args.0.iter().collect(),
        None => object.0.iter().filter(beside).collect(),
        Some(_) => return Err(Cause::NotText(field("args"))),
    };
    let mut args = BTreeMap::new();
    for (name, value) in
        given.into_iter().filter(|(name, own)| name != COMMENT_KEY && !own.is_null())
    {
        let items = if let Node::List(items) = value { items } else { std::slice::from_ref(value) };
        let values: Vec<_> = items.iter().map(text).collect::<Result<_, _>>()?;
        let name = name.trim_end_matches(['[', ']', '?']).to_owned();
        if args.insert(name, values.clone()).is_some_and(|earlier| earlier != values) {
            return Err(Cause::Twice(field("args")));
        }
    }
    Ok(Call { tool: tool.trim().to_owned(), args })
}

/// Without quote marks, only a number or a flag is known to be whole.
fn text(node: &Node) -> Result<String, Cause> {
    match node {
        Node::Text(text) => Ok(text.clone()),
        Node::Bare(text) if reply::is_literal(text) => Ok(text.clone()),
        _ => Err(Cause::NotText(field("args"))),
    }
}

/// The one value that an object has under any of `keys`.
fn one<'a>(object: &'a Object, keys: &[&'static str]) -> Result<Option<&'a Node>, Cause> {
    let twice = || Cause::Twice(field(keys[0]));
    let values =
        keys.iter().filter_map(|key| object.get(key).map_err(|Conflict| twice()).transpose());
    let values: Vec<_> = values.collect::<Result<_, _>>()?;
    if values.len() > 1 { Err(twice()) } else { Ok(values.first().copied()) }
}

fn field(key: &'static str) -> Field {
    Field { key, trial: None }
}

/// The answers that a session would have with the reply's turns, each beside the one that it has
/// now. A turn that differs from the stored one drops those after it.
pub fn settle(
    session: &Session,
    mut extracted: Extracted,
    responder: Option<&str>,
) -> (Vec<(Response, Option<Response>)>, Vec<LeftOut>) {
    let (mut answers, mut left_out) = (Vec::new(), Vec::new());
    for entry in session.manifest().cases.iter() {
        if extracted.turns.is_empty() {
            break;
        }
        let old = Response::stored(session, entry);
        let mut turns = old.as_ref().map(|own| own.turns.clone()).unwrap_or_default();
        let mut is_answered = false;
        for index in 0..MAX_TURNS {
            let Some(earlier) = turns.get(..index) else { break };
            match extracted.turns.remove(&Item::id(&entry.case_id, stored::seed(session), earlier))
            {
                Some(Ok(turn)) => {
                    is_answered = true;
                    if turns.get(index) != Some(&turn) {
                        turns.splice(index.., [turn]);
                    }
                }
                Some(Err(cause)) => {
                    left_out.push(LeftOut { name: entry.case_id.to_string(), cause })
                }
                None => {}
            }
        }
        if is_answered {
            let awaits =
                stored::item(session, entry).is_ok_and(|item| replay(&item, &turns).awaits);
            // One mock turn makes the whole answer a mock's.
            let earlier = old
                .as_ref()
                .filter(|own| own.is_mock() && turns.len() > 1 && own.turns[0] == turns[0]);
            let mock = extracted.mock.as_ref().or(earlier.and_then(|own| own.responder.as_ref()));
            let responder = mock.cloned().or(responder.map(str::to_owned));
            let (case_id, case_sha256) = (entry.case_id.clone(), entry.sha256.clone());
            answers.push((Response { case_id, case_sha256, responder, turns, awaits }, old));
        }
    }
    let unknown = extracted.turns.into_keys();
    left_out.extend(
        unknown.map(|id| LeftOut {
            name: format!("Item {}", excerpt(&id)),
            cause: Cause::UnknownCase,
        }),
    );
    (answers, left_out)
}
