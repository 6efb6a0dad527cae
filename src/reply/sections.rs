//! Keeps what was found, and takes it back when a later mark shows that it was reasoning.

use std::collections::BTreeSet;

use super::labels::{self, Label};
use super::reasoning::{self, Mark};
use super::syntax::{before, is_line_break};
use super::{Aside, Condition, Node, Reading, Vocabulary, prose};

/// How many answers, envelopes and asides had been found at some point.
#[derive(Clone, Copy, Default)]
struct Tally(usize, usize, usize);

#[derive(Default)]
pub struct Sections<'a> {
    pub reading: Reading,
    /// Where the model's turn began, once earlier reasoning has shown that there are turns.
    turn: Option<Tally>,
    /// Where a label stood that may or may not have reasoning under it.
    perhaps: Option<Tally>,
    /// Whether only a lead-in has come since reasoning ended, so that an object now is the answer.
    answer_is_next: bool,
    after_reasoning: Option<&'a str>,
}

impl<'a> Sections<'a> {
    /// Acts on the mark or label at `text`, a tail of `source`. Gives the text to go on with.
    pub fn divide(&mut self, source: &str, text: &'a str, keys: &Vocabulary) -> Option<&'a str> {
        let earlier = before(source, text);
        if let Some(mark) = reasoning::mark(text) {
            let (Mark::Start { inside: later, .. } | Mark::End { rest: later }) = mark;
            return Some(match mark {
                _ if reasoning::is_mentioned(earlier, later) => later,
                Mark::Start { inside, end } => self.resume(reasoning::after_end(inside, end)),
                Mark::End { rest } => self.end_alone(rest),
            });
        }
        if !earlier.is_empty() && !earlier.ends_with(is_line_break) {
            return None;
        }
        match labels::label(text)? {
            Label::Reasoning(ending) => {
                return Some(self.resume(labels::after_reasoning(text, ending)));
            }
            Label::Perhaps => {
                self.doubt_all_but_the_last(keys);
                self.perhaps = Some(self.tally());
            }
            Label::Answer => match self.perhaps.take() {
                // With no object under this label, the one above may have been the answer.
                Some(start) if start.0 < self.tally().0 && !text.contains('{') => {
                    self.doubt(start, usize::MAX);
                }
                Some(start) => self.forget(start),
                None => {}
            },
            Label::Turn => self.turn = self.turn.map(|_| self.tally()),
        }
        None
    }

    /// An end mark with no opening takes back all but the answers of earlier turns.
    pub fn end_alone(&mut self, rest: &'a str) -> &'a str {
        self.forget(self.turn.unwrap_or_default());
        self.perhaps = None;
        self.resume(rest)
    }

    /// Notes the words that stood outside any object, after the one numbered `document`.
    pub fn aside(&mut self, text: &str, document: usize) {
        let mut words = text.split(|c: char| !c.is_alphabetic());
        if words.any(|word| !word.is_empty() && word != "json") {
            self.answer_is_next &= labels::leads_in(text);
            super::add(&mut self.reading.asides, Aside { text: text.to_owned(), after: document });
        }
    }

    /// Notes that an outermost object has ended.
    pub fn end_document(&mut self) {
        if self.answer_is_next {
            self.turn = Some(self.tally());
        }
    }

    pub fn finish(mut self, source: &str, keys: &Vocabulary) -> Reading {
        self.doubt_all_but_the_last(keys);
        let words = self.after_reasoning.unwrap_or(source);
        Reading {
            had_prose: !words.trim().is_empty(),
            refuses: prose::refuses(words),
            ..self.reading
        }
    }

    fn resume(&mut self, rest: &'a str) -> &'a str {
        self.reading.had_reasoning = true;
        self.turn = Some(self.tally());
        self.answer_is_next = true;
        self.after_reasoning = Some(rest);
        rest
    }

    /// Under a label with no end, any object but the last may be a draft. The exception is a reply
    /// that gives each answer once, in an object of its own.
    fn doubt_all_but_the_last(&mut self, keys: &Vocabulary) {
        let Some(start) = self.perhaps.take() else { return };
        let answers = &self.reading.answers[start.0..];
        let envelopes = &self.reading.envelopes[start.1..];
        let ids: BTreeSet<_> =
            answers.iter().map(|found| found.object.all(keys.id).find_map(Node::id)).collect();
        let documents: BTreeSet<_> = answers.iter().map(|found| found.document).collect();
        if envelopes.is_empty() && ids.len() == answers.len() && documents.len() == answers.len() {
            return;
        }
        let last = answers.iter().chain(envelopes).map(|found| found.document).max();
        self.doubt(start, last.unwrap_or_default());
    }

    fn doubt(&mut self, since: Tally, until_document: usize) {
        let answers = self.reading.answers.iter_mut().skip(since.0);
        for found in answers.filter(|found| found.document < until_document) {
            found.condition = found.condition.max(Condition::Draft);
        }
    }

    fn forget(&mut self, since: Tally) {
        let reading = &mut self.reading;
        reading.had_reasoning = true;
        reading.cut_off = false;
        reading.answers.truncate(since.0);
        reading.envelopes.truncate(since.1);
        reading.asides.truncate(since.2);
        self.turn = self.turn.and(Some(since));
    }

    fn tally(&self) -> Tally {
        let Reading { answers, envelopes, asides, .. } = &self.reading;
        Tally(answers.len(), envelopes.len(), asides.len())
    }
}
