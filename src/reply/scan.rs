//! One pass over a reply, keeping a stack of the objects and lists that are open.

use super::node::same_key;
use super::reasoning::{self, Mark};
use super::strings::{self, Place, Quote};
use super::syntax::{
    after_comment, after_marks, after_one, before, fold, is_comment, is_fence, is_line_break, peek,
};
use super::{Condition, Found, Node, Object, Reading, Vocabulary, prose};
use crate::format::MAX_DEPTH;

pub fn scan(text: &str, vocabulary: &Vocabulary) -> Reading {
    let mut scanner = Scanner {
        vocabulary,
        open: Vec::new(),
        document: 0,
        in_string: false,
        reading: Reading::default(),
    };
    scanner.run(text);
    scanner.reading
}

struct Scanner<'v> {
    vocabulary: &'v Vocabulary,
    open: Vec<Frame>,
    document: usize,
    /// Whether this scanner reads a list of answers that was sent as one string.
    in_string: bool,
    reading: Reading,
}

/// An object or list that has not closed yet.
#[derive(Default)]
struct Frame {
    /// The items so far, if this is a list.
    list: Option<Vec<Node>>,
    object: Object,
    /// The key whose value comes next.
    key: Option<String>,
    has_id: bool,
    has_body: bool,
    condition: Condition,
}

impl Frame {
    fn is_answer(&self) -> bool {
        self.has_id || self.has_body
    }

    fn awaits(&self, key: &str) -> bool {
        self.key.as_ref().is_some_and(|own| same_key(own, key))
    }

    fn add(&mut self, value: Node) {
        match (&mut self.list, self.key.take()) {
            (Some(items), _) => items.push(value),
            (None, Some(key)) => self.object.0.push((key, value)),
            (None, None) => {}
        }
    }

    fn worsen(&mut self, condition: Condition) {
        self.condition = self.condition.max(condition);
    }
}

impl Scanner<'_> {
    fn run(&mut self, mut text: &str) {
        let mut after_reasoning = text;
        while !text.is_empty() {
            text = if !self.open.is_empty() {
                self.token(text)
            } else if let Some(rest) = self.reasoning(text) {
                after_reasoning = rest;
                rest
            } else {
                self.prose(text)
            };
        }
        self.abandon();
        self.reading.had_prose = !after_reasoning.trim().is_empty();
        self.reading.refuses = prose::refuses(after_reasoning);
    }

    fn top(&mut self) -> &mut Frame {
        self.open.last_mut().expect("tokens are read only inside an object")
    }

    /// Passes over the reasoning that starts or ends here, if any does.
    fn reasoning<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        match reasoning::mark(text)? {
            Mark::Start { rest } => {
                self.reading.had_reasoning = true;
                Some(rest)
            }
            Mark::End { rest } => {
                self.forget_reasoning();
                Some(rest)
            }
        }
    }

    /// Outside any object only a brace means anything.
    fn prose<'a>(&mut self, text: &'a str) -> &'a str {
        if peek(text) == Some('{') {
            self.document += 1;
            self.open.push(Frame::default());
        }
        // A mark in backticks is only being talked about.
        let mentioned = text.starts_with("`<") || text.starts_with("`[");
        if mentioned { &text[2..] } else { after_one(text) }
    }

    fn forget_reasoning(&mut self) {
        self.reading = Reading { had_reasoning: true, ..Reading::default() };
    }

    fn token<'a>(&mut self, text: &'a str) -> &'a str {
        let wants_key = self.top().list.is_none() && self.top().key.is_none();
        let text = after_marks(text, false);
        if is_fence(text) || reasoning::mark(text).is_some() || self.open.len() > MAX_DEPTH {
            self.abandon();
            return text;
        }
        if let Some(rest) = after_comment(text) {
            return rest;
        }
        match peek(text) {
            None => text,
            Some(closer @ ('}' | ']')) => {
                self.close(closer == ']');
                after_one(text)
            }
            Some(',') => {
                self.top().key = None;
                after_one(text)
            }
            Some(_) if wants_key => self.key(text),
            Some(_) => self.value(text),
        }
    }

    fn key<'a>(&mut self, text: &'a str) -> &'a str {
        let vocabulary = self.vocabulary;
        if let Some((key, rest)) = strings::key(text, vocabulary) {
            let top = self.top();
            top.has_id |= same_key(&key, vocabulary.id);
            top.has_body |= same_key(&key, vocabulary.body);
            top.key = Some(key);
            return rest;
        }
        let rest = after_marks(text, true);
        if rest.len() < text.len() {
            return rest;
        }
        if matches!(peek(text), Some('{' | '[')) {
            self.abandon();
            return text;
        }
        // Stray words are debris. A stray value may be a second opinion, or the tail of a string.
        let rest = after_one(text).trim_start_matches(|c: char| c.is_alphanumeric() || c == '\'');
        let word = before(text, rest).trim_start_matches(|c: char| !c.is_alphanumeric());
        if Quote::starting(text).is_some()
            || ["true", "false"].iter().any(|flag| word.eq_ignore_ascii_case(flag))
        {
            self.top().worsen(Condition::Garbled);
        }
        rest
    }

    fn value<'a>(&mut self, text: &'a str) -> &'a str {
        if strings::is_known_key(text, self.vocabulary) {
            // The value, or the list's closing bracket, was left out.
            if self.top().key.take().is_none() {
                self.finish();
            }
            return text;
        }
        if let Some(opener @ ('{' | '[')) = peek(text) {
            self.open.push(Frame { list: (opener == '[').then(Vec::new), ..Frame::default() });
            return after_one(text);
        }
        if let Some(quote) = Quote::starting(text) {
            return self.string(text, quote);
        }
        let rest = after_bare_value(text);
        self.top().add(Node::Bare(before(text, rest).trim_end().to_owned()));
        rest
    }

    fn string<'a>(&mut self, text: &'a str, quote: Quote) -> &'a str {
        let vocabulary = self.vocabulary;
        let place = Place {
            vocabulary,
            in_list: self.top().list.is_some(),
            outermost: self.open.len() == 1,
        };
        let string = strings::string(text, quote, place);
        if string.condition == Condition::Cut {
            self.abandon();
            // A draft that breaks off in a string hides the mark that ends the reasoning.
            if !string.rest.is_empty() && reasoning::has_end(before(text, string.rest)) {
                self.forget_reasoning();
            }
        } else if self.top().awaits(vocabulary.list) && !self.in_string && !self.in_answer() {
            self.top().key = None;
            self.scan_string(&string.text);
        } else {
            self.top().worsen(string.condition);
            self.top().add(Node::Text(string.text));
        }
        string.rest
    }

    /// Some models send the envelope's list as a string that holds it.
    fn scan_string(&mut self, text: &str) {
        let mut inner =
            Scanner { open: Vec::new(), in_string: true, reading: Reading::default(), ..*self };
        inner.run(text);
        let document = self.document;
        self.reading
            .answers
            .extend(inner.reading.answers.into_iter().map(|found| Found { document, ..found }));
    }

    fn in_answer(&self) -> bool {
        self.open.iter().any(Frame::is_answer)
    }

    /// Closes the innermost list or object, and whatever was left open inside it.
    fn close(&mut self, list: bool) {
        if let Some(index) = self.open.iter().rposition(|frame| frame.list.is_some() == list) {
            while self.open.len() > index {
                self.finish();
            }
            self.reading.cut_off = false;
        }
    }

    /// Gives up on everything that is open.
    fn abandon(&mut self) {
        while let Some(top) = self.open.last_mut() {
            top.worsen(Condition::Cut);
            self.reading.cut_off |= top.key.is_some() || !top.object.0.is_empty();
            self.finish();
        }
    }

    /// Takes the innermost frame off the stack: into the reading, or into the frame around it.
    fn finish(&mut self) {
        let Some(frame) = self.open.pop() else { return };
        let (condition, document) = (frame.condition, self.document);
        let found = |object| Found { object, condition, document };
        if frame.has_id && frame.has_body && self.restarted_in_body() {
            self.reading.answers.push(found(frame.object));
            return;
        }
        if self.in_answer() {
            // Whatever an answer holds is part of it, even if it looks like another answer.
            self.top().worsen(frame.condition);
            self.top().add(frame.list.map_or(Node::Object(frame.object), Node::List));
            return;
        }
        if frame.is_answer() {
            self.reading.answers.push(found(frame.object));
        } else {
            let mut object = frame.object;
            object.0.retain(|(key, _)| self.vocabulary.knows(key));
            if !object.0.is_empty() {
                self.reading.envelopes.push(found(object));
            }
        }
        if let Some(parent) = self.open.last_mut() {
            parent.key = None;
        }
    }

    /// A whole answer in another's body list means that the other broke off. Marks that one as cut.
    fn restarted_in_body(&mut self) -> bool {
        match self.open.as_mut_slice() {
            [.., outer, list] if list.list.is_some() && outer.awaits(self.vocabulary.body) => {
                outer.worsen(Condition::Cut);
                true
            }
            _ => false,
        }
    }
}

/// An unquoted value runs to the next punctuation, so "true or false" is not read as `true`.
fn after_bare_value(text: &str) -> &str {
    let mut rest = after_one(text);
    while let Some(c) = rest.chars().next() {
        let punctuation = matches!(fold(c), ',' | '{' | '}' | '[' | ']' | '【' | '\u{e200}');
        if punctuation
            || is_line_break(c)
            || Quote::of(c).is_some()
            || is_comment(rest)
            || is_fence(rest)
        {
            break;
        }
        rest = after_one(rest);
    }
    rest
}
