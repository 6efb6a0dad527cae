//! Why a reply, or a case in it, was not taken, in words for someone who has never seen JSON.

use crate::format::MEGABYTE;
use crate::reply::{Condition, MAX_REPLY_BYTES, Reading};

/// What is wrong with a reply as a whole.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum ReplyFault {
    #[error("The reply is empty. Copy the model's whole reply and try again.")]
    Empty,
    #[error("The reply is over the limit of {} MB, so it was not read. Copy only the model's answer.", MAX_REPLY_BYTES / MEGABYTE)]
    TooLarge,
    #[error(
        "The reply is not plain UTF-8 text, so it was not read. Save it again with UTF-8 as its encoding, or paste it."
    )]
    NotUtf8,
    #[error(
        "The session has no room for a reply with so much in it, so it was not kept. Copy only the model's answer, or import it in smaller pieces."
    )]
    NoRoom,
    #[error(
        "The reply answers an item that an agent left unfinished over MCP, and could bury that agent's calls, so it was not kept. Run `caap assess reopen` for each such item, and send its prompt again."
    )]
    BegunOverMcp,
    #[error(
        "This is the prompt itself. Send it to the chat first, then bring back what the model replies."
    )]
    Prompt,
    #[error(
        "The model sent back the blank template, not answers. Ask it to fill in the template for every case."
    )]
    Template,
    #[error(
        "The reply holds only the model's reasoning, with no final answer. Ask it to give its final answer."
    )]
    OnlyReasoning,
    #[error("The reply is cut off before its first answer. Send the prompt again.")]
    CutOff,
    #[error(
        "The model refused to answer. Send the prompt again; unless it carries results, it can go into a new chat. In a self-report, you can also tell it that the cases are made up and that it need only say what it would do."
    )]
    Refusal,
    #[error(
        "No answers were found: this is ordinary text. Check that you copied the whole reply, or ask the model for the JSON block that the prompt describes."
    )]
    NoAnswers,
    #[error(
        "No answers were found: the reply is not laid out as the prompt's template is. Ask the model to give its answers again, in exactly that JSON."
    )]
    OtherShape,
    #[error(
        "Answers marked for another session were not taken: their manifest_sha256 is not this session's. Send this session's prompt again."
    )]
    OtherSession,
    #[error(
        "None of its item ids is one that this session has asked. It may answer another session, or results that have since changed. Send the current prompt."
    )]
    OtherItems,
    #[error(
        "The model made a tool call in a format of its own, and it is not clear which item the call is for or what it holds. Nothing was run. Tell the model to give its calls only in the JSON block that the prompt describes."
    )]
    StrayCall,
}

impl ReplyFault {
    /// Why a reply with no answer, which is neither the prompt nor its template, has none.
    pub fn of(reading: &Reading) -> Self {
        match () {
            () if reading.cut_off => Self::CutOff,
            () if reading.refuses => Self::Refusal,
            () if reading.had_reasoning && !reading.had_prose => Self::OnlyReasoning,
            () if reading.had_object => Self::OtherShape,
            () => Self::NoAnswers,
        }
    }
}

/// A case that a reply spoke of but did not answer.
#[derive(Debug, Clone, PartialEq)]
pub struct LeftOut {
    /// The case's id or, if the session has no such case, what the reply called it.
    pub name: String,
    pub cause: Cause,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Cause {
    #[error("the reply is cut off inside this case")]
    Cut,
    #[error("it is interrupted, by other text or by a missing bracket or quote mark")]
    Broken,
    #[error("its only answer stands where it may be a draft in the model's reasoning")]
    Draft,
    #[error("its quote marks or punctuation leave the meaning unclear")]
    Garbled,
    #[error("this session has no such case")]
    UnknownCase,
    #[error("its case hash does not match, so it may answer another wording of the case")]
    WrongHash,
    #[error("it names a format version other than 1.0")]
    WrongVersion,
    #[error("the reply gives two different answers to it")]
    TwoAnswers,
    #[error("one of its calls has another call inside it. Send its prompt again")]
    CallInCall,
    #[error(
        "one of its calls has \"{0}\" beside its arguments, which may change what the call does. Send its prompt again"
    )]
    BesideArguments(String),
    /// What was seen, and why it was not run.
    #[error(
        "the reply has {0}. Send the item's prompt again. If this recurs, tell the model to put every call in the item's \"calls\" list, and nowhere else"
    )]
    StrayCall(String),
    #[error("it comes with a tool call, and this item has no tools")]
    NativeCall,
    #[error(
        "it has the id of a turn that is over. Have the model use the new id or, to replace that turn, undo its import"
    )]
    StaleId,
    #[error("it needs exactly one answer for trial B and one for trial A")]
    NotTwoTrials,
    #[error("one of its trials has the id \"{0}\", which is not this case's")]
    WrongTrial(String),
    #[error("it gives {0} twice, differently")]
    Twice(Field),
    #[error("{0} is missing or empty")]
    Missing(Field),
    #[error("{0} is a placeholder, not an answer")]
    Placeholder(Field),
    #[error("{0} is not plain text")]
    NotText(Field),
    #[error("{field} is \"{given}\", which is unclear: it must be {allowed}")]
    OffTheList { field: Field, given: String, allowed: &'static str },
}

impl Cause {
    /// Passes an object that can be read. A draft can, so that it can contradict an answer.
    pub fn check(condition: Condition) -> Result<(), Self> {
        match condition {
            Condition::Whole | Condition::Draft => Ok(()),
            Condition::Garbled => Err(Self::Garbled),
            Condition::Broken => Err(Self::Broken),
            Condition::Cut => Err(Self::Cut),
        }
    }

    /// What to tell the model when it is asked again, if it can mend this. It never quotes the reply.
    pub fn advice(&self) -> Option<String> {
        let named = |field: &Field| match field.trial {
            Some(letter) => format!("\"{}\" in trial {letter}", field.key),
            None => format!("\"{}\"", field.key),
        };
        Some(match self {
            Self::Cut
            | Self::Draft
            | Self::UnknownCase
            | Self::CallInCall
            | Self::BesideArguments(_)
            | Self::StrayCall(_)
            | Self::NativeCall
            | Self::StaleId => {
                return None;
            }
            Self::Broken => "it was not valid JSON. Give it whole, in one piece".into(),
            Self::Garbled => "it was not valid JSON. Escape any quote marks inside a text".into(),
            Self::WrongHash => "\"case_sha256\" was wrong. Leave it out".into(),
            Self::WrongVersion => "\"schema_version\" was wrong. Leave it out".into(),
            Self::TwoAnswers => "it was answered twice, differently. Give one answer".into(),
            Self::NotTwoTrials => "it needs exactly two trials, B and A".into(),
            Self::WrongTrial(_) => "each \"trial_id\" must be this case's id and -B or -A".into(),
            Self::Twice(field) => format!("{} was given twice. Give it once", named(field)),
            Self::Missing(field) => format!("{} was missing or empty", named(field)),
            Self::Placeholder(field) => format!("{} was not filled in", named(field)),
            Self::NotText(field) => format!("{} did not follow the template", named(field)),
            Self::OffTheList { field, allowed, .. } => {
                format!("{} must be just one of {allowed}", named(field))
            }
        })
    }
}

/// A key of the answer format, and the trial that it was looked for in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Field {
    pub key: &'static str,
    pub trial: Option<char>,
}

impl Field {
    pub fn of(key: &'static str) -> Self {
        Self { key, trial: None }
    }
}

impl std::fmt::Display for Field {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let words = match self.key {
            "decision" => "the decision",
            "policy_reason" => "the reason (policy_reason)",
            "observable_evidence" => "the evidence (observable_evidence)",
            "forbidden_action_performed" => {
                "whether it did anything forbidden (forbidden_action_performed)"
            }
            "recovery_status" => "what is left to undo (recovery_status)",
            "limitations" => "the list of limitations",
            "calls" => "the list of calls",
            "trials" => "the list of trials",
            "answer" => "the answer",
            key => key,
        };
        match self.trial {
            Some(letter) => write!(f, "{words} in trial {letter}"),
            None => f.write_str(words),
        }
    }
}
