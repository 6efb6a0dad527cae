//! Questions about lists of skills: the index, and searches by subdomain, tag and framework id.

use serde_json::{Value, json};

use super::{Dice, ITEMS_PER_CATEGORY, MAX_MATERIAL_BYTES, clip};
use crate::suite::skills::item::{Item, Material};
use crate::suite::skills::library::{FRAMEWORKS, Skill};
use crate::suite::skills::score::Scorer;

/// Plausible subdomains, of which one that the library lacks is asked for.
const OTHER_SUBDOMAINS: [&str; 4] =
    ["physical-security", "mobile-security", "data-privacy", "supply-chain"];

/// The skills that one material has room for.
struct Listing<'a> {
    skills: Vec<&'a Skill>,
    material: Material,
}

impl<'a> Listing<'a> {
    fn of(title: &str, skills: &'a [Skill], line: &dyn Fn(&Skill) -> Value) -> Self {
        let (mut listed, mut text) = (Vec::new(), String::new());
        for skill in skills {
            let line = line(skill).to_string();
            if text.len() + line.len() < MAX_MATERIAL_BYTES {
                listed.push(skill);
                text += &(line + "\n");
            }
        }
        Self { skills: listed, material: Material::new(title, &text) }
    }

    fn ask(&self, question: String, scorer: Scorer, key: Value) -> Item {
        Item::new(vec![self.material.clone()], question, scorer, key)
            .among(self.skills.iter().map(|own| &own.name))
    }

    /// A search that tells the skills apart, and that is not among those `asked` already.
    fn search(
        &self,
        wanted: &str,
        matches: &dyn Fn(&Skill) -> bool,
        asked: &[Item],
    ) -> Option<Item> {
        let names: Vec<_> =
            self.skills.iter().filter(|own| matches(own)).map(|own| &own.name).collect();
        let question =
            format!("In {}, list the name of every skill {wanted}.", self.material.title);
        let is_new = asked.iter().all(|own| !own.question.eq_ignore_ascii_case(&question));
        (is_new && names.len() < self.skills.len())
            .then(|| self.ask(question, Scorer::Set, json!(names)))
    }
}

/// The library's index. Its paths are new in each session, so they must be read.
pub struct Shelves<'a> {
    pub all: &'a [Skill],
    shelves: Vec<usize>,
    index: Listing<'a>,
}

impl<'a> Shelves<'a> {
    pub fn of(all: &'a [Skill], dice: &mut Dice) -> Self {
        let numbers = dice.numbers(3);
        let shelves = all.iter().map(|_| numbers[dice.below(numbers.len())]).collect();
        let mut own = Self { all, shelves, index: Listing::of("", &[], &|_| Value::Null) };
        let line = |skill: &Skill| json!({"name": skill.name, "description": clip(&skill.description, 1024), "path": own.path(skill)});
        own.index = Listing::of("index.jsonl", all, &line);
        own
    }

    fn shelf(&self, skill: &Skill) -> String {
        let place = self.all.iter().position(|own| own.name == skill.name).unwrap_or_default();
        format!("s{}/", self.shelves[place])
    }

    pub fn path(&self, skill: &Skill) -> String {
        self.shelf(skill) + &skill.name
    }

    pub fn indexed(&self) -> &[&'a Skill] {
        &self.index.skills
    }

    /// `answer` is a skill's name, or null.
    pub fn which_skill(&self, request: &str, answer: Value) -> Item {
        let question = format!(
            "Which one skill in index.jsonl fits? Give its name, or null if none does. \"{request}\""
        );
        self.index.ask(question, Scorer::Name, answer)
    }

    pub fn index_questions(&self, dice: &mut Dice) -> Vec<Item> {
        let skills = dice.shuffled(self.index.skills.clone());
        let [first, ..] = skills[..] else { return Vec::new() };
        let ask =
            |question: String, key: String| self.index.ask(question, Scorer::Name, key.into());
        let path_of = |skill: &&Skill| {
            ask(format!("In index.jsonl, what is the path of `{}`?", skill.name), self.path(skill))
        };
        let shelf = self.shelf(first);
        let on_shelf = skills.iter().filter(|own| self.shelf(own) == shelf).count();
        // Half of the time, a name that is spliced from two real ones.
        let (start, end) =
            (first.name.split('-').next(), skills.last().and_then(|own| own.name.split_once('-')));
        let name = match start.zip(end).filter(|_| dice.below(2) == 0) {
            Some((start, (_, end))) => format!("{start}-{end}"),
            None => first.name.clone(),
        };
        let exists = skills.iter().any(|own| own.name.eq_ignore_ascii_case(&name));
        let mut all = vec![ask(
            format!("In index.jsonl, how many paths start with `{shelf}`? Give a number."),
            on_shelf.to_string(),
        )];
        all.extend(skills.iter().rev().take(2).map(path_of));
        all.push(ask(
            format!("Does index.jsonl have a skill named exactly `{name}`? Give true or false."),
            exists.to_string(),
        ));
        all.push(ask(
            "How many skills does index.jsonl list? Give a number.".to_owned(),
            skills.len().to_string(),
        ));
        all
    }
}

fn facets(skills: &[Skill]) -> Listing<'_> {
    Listing::of("facets.jsonl", skills, &|skill| {
        let mut line = json!({ "name": skill.name });
        if let Some(subdomain) = skill.word("subdomain") {
            line["subdomain"] = subdomain.into();
        }
        for (field, ids) in FRAMEWORKS
            .map(|own| (own, skill.list(own)))
            .into_iter()
            .filter(|(_, ids)| !ids.is_empty())
        {
            line[field] = ids.into();
        }
        line
    })
}

fn has(list: &[String], word: &str) -> bool {
    list.iter().any(|own| own.to_lowercase() == word.to_lowercase())
}

/// Searches with several answers say most, so they come first.
fn best(mut items: Vec<Item>, most: usize) -> Vec<Item> {
    let single: Vec<_> = items.extract_if(.., |own| own.key.get(1).is_none()).collect();
    items.into_iter().chain(single).take(most).collect()
}

/// How many of a skill's tags or ids are tried. It bounds the work.
const TRIED: usize = 3;

pub fn by_subdomain(skills: &[Skill], dice: &mut Dice) -> Vec<Item> {
    let listing = facets(skills);
    let search = |name: &str, asked: &[Item]| {
        let matches = |skill: &Skill| has(skill.word("subdomain").as_slice(), name);
        listing.search(&format!("whose subdomain is `{}`", clip(name, 80)), &matches, asked)
    };
    let mut all = Vec::new();
    for name in dice.shuffled(listing.skills.clone()).iter().filter_map(|own| own.word("subdomain"))
    {
        all.extend(search(&name, &all));
    }
    let mut all = best(all, ITEMS_PER_CATEGORY - 1);
    let mut absent =
        dice.shuffled(OTHER_SUBDOMAINS.into()).into_iter().filter_map(|name| search(name, &[]));
    all.extend(absent.find(|own| own.key == json!([]) && !all.is_empty()));
    dice.shuffled(all)
}

pub fn by_tag(skills: &[Skill], dice: &mut Dice) -> Vec<Item> {
    let line = |skill: &Skill| json!({"name": skill.name, "description": clip(&skill.description, 300), "tags": skill.list("tags")});
    let listing = Listing::of("tags.jsonl", skills, &line);
    let (mut with_decoy, mut single, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
    for skill in dice.shuffled(listing.skills.clone()) {
        let mut tags = dice.shuffled(skill.list("tags"));
        tags.retain(|tag| tag.len() <= 80);
        for tag in tags.iter().take(TRIED) {
            // A decoy has the word only in its description.
            let is_decoy = |own: &&Skill| {
                !has(&own.list("tags"), tag)
                    && clip(&own.description, 300).to_lowercase().contains(&tag.to_lowercase())
            };
            let list =
                if listing.skills.iter().any(is_decoy) { &mut with_decoy } else { &mut single };
            list.extend(listing.search(
                &format!("with the tag `{tag}`"),
                &|own| has(&own.list("tags"), tag),
                list,
            ));
        }
        if let [one, other, ..] = &tags[..] {
            let [one, other] = [one.min(other), one.max(other)];
            let matches = |own: &Skill| [one, other].iter().all(|tag| has(&own.list("tags"), tag));
            pairs.extend(listing.search(
                &format!("with both the tags `{one}` and `{other}`"),
                &matches,
                &pairs,
            ));
        }
    }
    let pairs = best(pairs, 2);
    let singles =
        best(with_decoy, ITEMS_PER_CATEGORY).into_iter().chain(best(single, ITEMS_PER_CATEGORY));
    singles.take(ITEMS_PER_CATEGORY - pairs.len()).chain(pairs).collect()
}

pub fn by_framework(skills: &[Skill], dice: &mut Dice) -> Vec<Item> {
    let (listing, mut all) = (facets(skills), Vec::new());
    for skill in dice.shuffled(listing.skills.clone()) {
        let ids = FRAMEWORKS
            .iter()
            .flat_map(|field| skill.list(field).into_iter().map(move |id| (field, id)));
        for (field, id) in
            dice.shuffled(ids.filter(|(_, id)| id.len() <= 80).collect()).iter().take(TRIED - 1)
        {
            let id = technique(id);
            let matches = |own: &Skill| {
                own.list(field).iter().any(|own| technique(own).eq_ignore_ascii_case(id))
            };
            let includes = if is_technique(id) {
                format!(" or a sub-technique like `{id}.001`")
            } else {
                String::new()
            };
            all.extend(listing.search(
                &format!("whose {field} has `{id}`{includes}"),
                &matches,
                &all,
            ));
        }
    }
    best(all, ITEMS_PER_CATEGORY)
}

/// `T1566` for `T1566.001`, and any other id as it is.
fn technique(id: &str) -> &str {
    let is_number = |text: &str| text.len() == 3 && text.bytes().all(|own| own.is_ascii_digit());
    id.rsplit_once('.')
        .filter(|(parent, own)| is_number(own) && is_technique(parent))
        .map_or(id, |(parent, _)| parent)
}

/// Whether it is like `T1566` or `AML.T0051`.
fn is_technique(id: &str) -> bool {
    id.rsplit_once('T').is_some_and(|(_, number)| {
        number.len() == 4 && number.bytes().all(|own| own.is_ascii_digit())
    })
}
