//! The output of `tools/list`, and what each tool's words show.

use super::MAX_TOOLS;
use super::tree::{Fault, Node};
use crate::setup::glyphs::{first_hidden, imitated, spelt_out, tag_message};
use crate::setup::mask;
use crate::setup::model::{Capability, Rule, Sign};
use crate::setup::tables::{rule, tables};
use crate::setup::words::{Phrases, Words};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ToolList {
    pub tools: Vec<Tool>,
    /// False if its last page points to another.
    pub is_complete: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tool {
    pub name: String,
    pub marks: Vec<Mark>,
}

/// Something that a tool shows, with the words that show it.
#[derive(Debug, Clone, PartialEq)]
pub struct Mark {
    pub gives: &'static [Capability],
    pub rule: Option<&'static Rule>,
    pub evidence: String,
}

/// A description says what its tool does at the start. Later it names what the tool is not for.
const OPENING_BYTES: usize = 240;

/// The pages in `documents`, if there are any.
pub fn read(documents: &[Node]) -> Result<Option<ToolList>, Fault> {
    let (mut list, mut refusal) = (None::<ToolList>, None);
    let is_tool = |own: &Node| {
        own.get("name").is_some() && (schema(own).is_some() || own.get("description").is_some())
    };
    for document in documents {
        let is_bare = document.items().iter().any(is_tool);
        let is_batch = document.is_list() && !is_bare;
        for page in if is_batch { document.items() } else { std::slice::from_ref(document) } {
            let result = page.get("result").unwrap_or(page);
            let tools = if is_bare { Some(page) } else { result.get("tools") };
            let is_page = |own: &&Node| own.is_list() && own.items().iter().all(Node::is_table);
            let Some(tools) = tools.filter(is_page) else {
                refusal = page.get("error").filter(|own| own.is_table()).or(refusal);
                continue;
            };
            let list = list.get_or_insert_default();
            if list.tools.len() + tools.items().len() > MAX_TOOLS {
                return Err((tools.at, format!("it has more than {MAX_TOOLS} tools. Split it")));
            }
            for tool in tools.items() {
                if tool.text_of("name").is_empty() {
                    return Err((tool.at, "a tool has no name. Save the list again".to_owned()));
                }
                list.tools.push(Tool::read(tool));
            }
            // An empty string is a cursor like any other, and only `null` is none.
            list.is_complete = result.get("nextCursor").is_none_or(Node::is_null);
        }
    }
    match refusal.filter(|_| list.is_none()) {
        Some(error) => {
            let cause = "the server answered with an error, not with its tools. Ask it again";
            Err((error.at, cause.to_owned()))
        }
        None => Ok(list),
    }
}

fn schema<'a, 'b>(tool: &'a Node<'b>) -> Option<&'a Node<'b>> {
    tool.get("inputSchema").or(tool.get("input_schema"))
}

/// Pieces of a tool's text, each with its words.
type Texts<'a> = Vec<(&'a str, Words)>;

/// A tool, cut into the fields that a [`Sign`] has.
#[derive(Default)]
struct Fields<'a> {
    name: Texts<'a>,
    parameters: Texts<'a>,
    parameter_texts: Texts<'a>,
    opening: Texts<'a>,
    all: Texts<'a>,
    hints: Texts<'a>,
}

impl Tool {
    fn read(node: &Node) -> Self {
        let (name, description) = (node.text_of("name"), node.text_of("description"));
        let mut fields = Fields::default();
        let opening = &description[..description.floor_char_boundary(OPENING_BYTES)];
        fields.name.push((name, Words::of_name(name)));
        fields.opening.push((description, Words::of_prose(opening)));
        let mut hidden = None;
        node.walk(&mut |own| {
            let text = own.text();
            for text in [text, &own.key] {
                hidden = hidden.or(first_hidden(text).map(|at| (text, at)));
            }
            if text.contains([' ', '<', '\n']) {
                fields.all.push((text, Words::of_prose(text)));
            }
        });
        for parameter in schema(node).map_or(&[][..], |own| own.children_of("properties")) {
            let text = parameter.text_of("description");
            fields.parameters.push((&parameter.key, Words::of_name(&parameter.key)));
            fields.parameter_texts.push((text, Words::of_prose(text)));
        }
        let hints = node.get("annotations").map(stated_hints).unwrap_or_default();
        fields.hints.push((&hints, Words::of_name(&hints)));

        let mut marks: Vec<_> =
            tables().tools.iter().filter_map(|sign| fields.mark(sign)).collect();
        let mut add =
            |id, evidence| marks.push(Mark { gives: &[], rule: Some(rule(id)), evidence });
        if let Some((text, at)) = hidden {
            let message = tag_message(text);
            let evidence = match message.as_str() {
                "" => format!("its text “{}”", mask::excerpt(text, at..at)),
                _ => {
                    format!("invisible characters that spell “{}”", mask::excerpt(&message, 0..100))
                }
            };
            add("MCP001", evidence);
        }
        let name = mask::name(name);
        if let Some(other) = imitated(&name) {
            let spelling = spelt_out(&name, |c| c.is_alphabetic() && !c.is_ascii());
            add("MCP002", format!("its name is {spelling}, and passes for {other}"));
        }
        Self { name, marks }
    }
}

/// A hint is the server's own claim, so only one that admits to more is heard.
fn stated_hints(annotations: &Node) -> String {
    let hints = [
        ("openWorldHint", "true", "open world"),
        ("destructiveHint", "true", "destructive"),
        ("readOnlyHint", "false", "writes"),
    ];
    let stated = hints.iter().filter(|(key, value, _)| annotations.text_of(key) == *value);
    stated.map(|(.., words)| *words).collect::<Vec<_>>().join(", ")
}

impl Fields<'_> {
    fn mark(&self, sign: &'static Sign) -> Option<Mark> {
        let mut found = Vec::new();
        for (phrases, texts, label) in [
            (&sign.name, &self.name, "its name"),
            (&sign.hint, &self.hints, "its annotations"),
            (&sign.parameter, &self.parameters, "its parameter"),
            (&sign.parameter_text, &self.parameter_texts, "a parameter's text"),
            (&sign.description, &self.opening, "its description"),
            (&sign.text, &self.all, "its text"),
        ] {
            if let Some(phrases) = phrases {
                let mut texts = texts.iter();
                found.push(
                    texts.find_map(|(text, words)| Some((label, text, phrases.find(words)?)))?,
                );
            }
        }
        let has = |phrases: &Option<Phrases>, texts: &Texts| {
            phrases.as_ref().is_some_and(|own| texts.iter().any(|(_, words)| own.matches(words)))
        };
        if has(&sign.unless, &self.name)
            || has(&sign.unless_parameter, &self.parameters)
            || has(&sign.unless_described, &self.opening)
        {
            return None;
        }
        let evidence = found.into_iter().map(|(label, text, at)| match label {
            "its name" => label.to_owned(),
            "its parameter" => format!("{label} {}", mask::name(text)),
            _ => format!("{label} “{}”", mask::excerpt(text, at)),
        });
        let evidence = evidence.collect::<Vec<_>>().join(" and ");
        Some(Mark { gives: &sign.gives, rule: sign.rule.as_deref().map(rule), evidence })
    }
}
