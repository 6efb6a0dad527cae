//! JSON with comments, and TOML, as one plain tree. No error here quotes the file.

use std::borrow::Cow;

use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseStringErrorKind, Scanner, ScannerOptions};
use toml::de::{DeTable, DeValue};

use crate::format::MAX_DEPTH;

pub struct Node<'a> {
    /// Its name in its table.
    pub key: Cow<'a, str>,
    /// Where it starts in the text.
    pub at: usize,
    pub value: Value<'a>,
}

pub enum Value<'a> {
    /// A string, a number, `true` or `false`.
    Text(Cow<'a, str>),
    Null,
    List(Vec<Node<'a>>),
    Table(Vec<Node<'a>>),
}

/// A place in the text, and what is wrong there.
pub type Fault = (usize, String);

impl<'a> Node<'a> {
    /// Letter case does not matter. Of two with one name, the later counts.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.fields().iter().rfind(|field| field.key.eq_ignore_ascii_case(key))
    }

    pub fn fields(&self) -> &[Self] {
        if let Value::Table(fields) = &self.value { fields } else { &[] }
    }

    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// Its fields or its items.
    pub fn children(&self) -> &[Self] {
        if self.is_table() { self.fields() } else { self.items() }
    }

    pub fn text(&self) -> &str {
        if let Value::Text(text) = &self.value { text } else { "" }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.value, Value::Table(_))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    pub fn text_of(&self, key: &str) -> &str {
        self.get(key).map_or("", Self::text)
    }

    pub fn children_of(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::children)
    }

    /// Calls `visit` with itself and everything under it.
    pub fn walk<'s>(&'s self, visit: &mut dyn FnMut(&'s Self)) {
        visit(self);
        for child in self.children() {
            child.walk(visit);
        }
    }
}

/// The documents in `text`. JSON may have several in a row.
pub fn parse(text: &str) -> Result<Vec<Node<'_>>, Fault> {
    let start = text.trim_start();
    let is_json = match start.strip_prefix('[') {
        Some(rest) => !rest.trim_start_matches([' ', '[']).starts_with(char::is_alphabetic),
        None => start.starts_with(['{', '/']),
    };
    let mut lines = start.lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
    if is_json {
        return json(text).map_err(|(at, cause)| (at, format!("it is not valid JSON: {cause}")));
    } else if !first.starts_with('[') && !first.contains('=') {
        let cause = "it starts like neither JSON nor TOML. Choose a whole config, or a tool list";
        return Err((text.len() - start.len(), cause.to_owned()));
    }
    match DeTable::parse(text) {
        Ok(table) => Ok(vec![of_toml("".into(), 0, DeValue::Table(table.into_inner()), 0)?]),
        Err(error) => Err((
            error.span().map_or(0, |span| span.start),
            format!("it is not valid TOML: {}", error.message()),
        )),
    }
}

fn too_deep(at: usize) -> Fault {
    (at, format!("it is nested more than {MAX_DEPTH} levels deep"))
}

fn of_toml<'a>(
    key: Cow<'a, str>,
    at: usize,
    value: DeValue<'a>,
    depth: usize,
) -> Result<Node<'a>, Fault> {
    let mut children = Vec::new();
    let value = match value {
        _ if depth > MAX_DEPTH => return Err(too_deep(at)),
        DeValue::String(text) => Value::Text(text),
        DeValue::Boolean(flag) => Value::Text(if flag { "true" } else { "false" }.into()),
        DeValue::Array(items) => {
            for item in items {
                children.push(of_toml("".into(), item.span().start, item.into_inner(), depth + 1)?);
            }
            Value::List(children)
        }
        DeValue::Table(fields) => {
            for (key, field) in fields {
                let at = key.span().start;
                children.push(of_toml(key.into_inner(), at, field.into_inner(), depth + 1)?);
            }
            Value::Table(children)
        }
        // No rule needs a number's value.
        _ => Value::Text("0".into()),
    };
    Ok(Node { key, at, value })
}

/// Built straight from the scanner's tokens, since the library's own tree allows only one document.
fn json(text: &str) -> Result<Vec<Node<'_>>, Fault> {
    let options = ScannerOptions {
        allow_single_quoted_strings: false,
        allow_extended_string_escapes: false,
        ..Default::default()
    };
    let (mut tokens, mut documents) = (Tokens(Scanner::new(text, &options)), Vec::new());
    while let Some(token) = tokens.scan()? {
        if token != Token::Comma {
            documents.push(tokens.node(token, 0)?);
        }
    }
    Ok(documents)
}

struct Tokens<'a>(Scanner<'a>);

impl<'a> Tokens<'a> {
    fn scan(&mut self) -> Result<Option<Token<'a>>, Fault> {
        loop {
            let error = match self.0.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => continue,
                Ok(token) => return Ok(token),
                Err(error) => error,
            };
            let cause = match error.kind() {
                ParseErrorKind::String(ParseStringErrorKind::UnterminatedStringLiteral) => {
                    "a string is never closed. Add its quote mark"
                }
                ParseErrorKind::String(_) => {
                    "a backslash starts no valid escape. In a Windows path, write each one twice"
                }
                ParseErrorKind::UnterminatedCommentBlock => "a comment is never closed. Add */",
                _ => UNQUOTED,
            };
            return Err((error.range().start, cause.to_owned()));
        }
    }

    fn next(&mut self) -> Result<Token<'a>, Fault> {
        let end = self.0.file_text().trim_end().len();
        let cause = "it ends before every bracket is closed. Check that it is whole";
        self.scan()?.ok_or_else(|| (end, cause.to_owned()))
    }

    fn fault(&self, cause: &str) -> Fault {
        (self.0.token_start(), cause.to_owned())
    }

    fn node(&mut self, first: Token<'a>, depth: usize) -> Result<Node<'a>, Fault> {
        let at = self.0.token_start();
        let value = match first {
            // The scanner reads on past the end of a line, which would put the fault further down.
            Token::String(_) if self.0.file_text()[at..self.0.token_end()].contains('\n') => {
                return Err(self.fault("a string runs past the end of its line. Close it"));
            }
            Token::String(text) => Value::Text(text),
            Token::Number(digits) => Value::Text(digits.into()),
            Token::Boolean(flag) => Value::Text(if flag { "true" } else { "false" }.into()),
            Token::Null => Value::Null,
            Token::OpenBrace | Token::OpenBracket if depth >= MAX_DEPTH => {
                return Err(too_deep(at));
            }
            Token::OpenBrace => Value::Table(self.children(&Token::CloseBrace, depth + 1)?),
            Token::OpenBracket => Value::List(self.children(&Token::CloseBracket, depth + 1)?),
            Token::Word(_) => return Err(self.fault(UNQUOTED)),
            _ => {
                return Err(self.fault("a value is missing, or a bracket or comma is one too many"));
            }
        };
        Ok(Node { key: "".into(), at, value })
    }

    fn children(&mut self, close: &Token, depth: usize) -> Result<Vec<Node<'a>>, Fault> {
        let mut children = Vec::new();
        loop {
            let first = self.next()?;
            if first == *close {
                return Ok(children);
            }
            let is_name = matches!(first, Token::String(_));
            let mut node = self.node(first, depth)?;
            if *close == Token::CloseBrace {
                let (Value::Text(key), true) =
                    (node.value, is_name && self.next()? == Token::Colon)
                else {
                    return Err((node.at, "a quoted name and a colon are expected".to_owned()));
                };
                let first = self.next()?;
                node = Node { key, at: node.at, value: self.node(first, depth)?.value };
            }
            children.push(node);
            let end = self.0.token_end();
            match self.next()? {
                Token::Comma => {}
                token if token == *close => return Ok(children),
                _ => return Err((end, "a comma or a closing bracket is missing".to_owned())),
            }
        }
    }
}

const UNQUOTED: &str = "there is text outside straight double quotes. Quote it, or remove it";
