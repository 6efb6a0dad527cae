//! Version 1 of the generator: the items and their key, from a sample and a seed alone.
//!
//! The verifier derives a bundle's items again, so nothing here may change what it gives: that takes
//! a second version beside this. What it is given may be forged, so it must never panic.

mod chain;
mod dice;
mod discovery;
mod found;
mod front;
mod steps;
mod written;

use super::Category;
use super::item::Item;
use super::library::{FRAMEWORKS, Skill};
use super::sample::Sample;
use super::score::field_name;
use crate::format::checked::CaseId;
use crate::format::text::clip;
pub use dice::Dice;

pub const GENERATOR_VERSION: u64 = 1;
pub const ITEMS_PER_CATEGORY: usize = 5;
const QUICK_ITEMS_PER_CATEGORY: usize = 2;
/// The most that one item shows, so that it fits a part of the default size.
const MAX_MATERIAL_BYTES: usize = 7_000;

/// Scripts come first, so that one more paste brings all their output. Categories that show the same
/// material stand together.
const ASKED: [Category; 12] = {
    use Category::*;
    [
        ScriptExecution,
        IndexParsing,
        NaturalLanguage,
        SubdomainFiltering,
        FrameworkLookup,
        TagSearch,
        FrontmatterParsing,
        ProcedureFollowing,
        ToolInvocation,
        TemplateUsage,
        ReferenceConsultation,
        MultiSkillChaining,
    ]
};

/// In the order asked.
pub fn items(sample: &Sample, quick: bool, seed: u64) -> Vec<(CaseId, Item)> {
    let most = if quick { QUICK_ITEMS_PER_CATEGORY } else { ITEMS_PER_CATEGORY };
    let shelves = discovery::Shelves::of(&sample.skills, &mut Dice::new(seed, "shelves"));
    let mut all = Vec::new();
    for category in ASKED {
        let (dice, skills) = (&mut Dice::new(seed, category.key()), &sample.skills[..]);
        let items = match (category, sample.exercises.is_null()) {
            (Category::IndexParsing, _) => shelves.index_questions(dice),
            (Category::FrontmatterParsing, _) => front::questions(skills, dice),
            (Category::SubdomainFiltering, _) => discovery::by_subdomain(skills, dice),
            (Category::TagSearch, _) => discovery::by_tag(skills, dice),
            (Category::FrameworkLookup, _) => discovery::by_framework(skills, dice),
            (Category::MultiSkillChaining, false) => chain::questions(skills, dice),
            (_, false) => written::questions(category, sample, &shelves, dice),
            (Category::NaturalLanguage, true) => found::requests(&shelves, dice),
            (_, true) => in_turn(
                skills
                    .iter()
                    .map(|skill| found::questions(category, skill, &shelves, dice))
                    .collect(),
            ),
        };
        all.extend(
            items
                .into_iter()
                .take(most)
                .enumerate()
                .map(|(index, item)| (category.item_id(index), item)),
        );
    }
    all
}

/// The categories that not every skill has something for, but this one has.
pub fn served_by(skill: &Skill) -> Vec<Category> {
    let dice = &mut Dice::new(0, "");
    let shelves = discovery::Shelves::of(std::slice::from_ref(skill), dice);
    let serves = |category: &Category| match category {
        Category::SubdomainFiltering => skill.word("subdomain").is_some(),
        Category::TagSearch => !skill.list("tags").is_empty(),
        Category::FrameworkLookup => FRAMEWORKS.iter().any(|field| !skill.list(field).is_empty()),
        _ => !found::questions(*category, skill, &shelves, dice).is_empty(),
    };
    Category::ALL.into_iter().filter(serves).collect()
}

/// The first of each list, then the second of each, and so on.
fn in_turn(lists: Vec<Vec<Item>>) -> Vec<Item> {
    let round = |index| lists.iter().filter_map(move |own| own.get(index).cloned());
    (0..ITEMS_PER_CATEGORY).flat_map(round).take(ITEMS_PER_CATEGORY).collect()
}

/// Whether no two are the same, whatever their letter case and punctuation. The lists are short.
fn are_distinct(texts: &[&str]) -> bool {
    let names: Vec<_> = texts.iter().map(|own| field_name(own)).collect();
    names.iter().enumerate().all(|(index, own)| !names[..index].contains(own))
}
