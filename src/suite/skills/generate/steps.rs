//! A skill's steps, and questions about their order.

use serde_json::json;

use super::{Dice, are_distinct, clip};
use crate::suite::skills::item::{Item, Material};
use crate::suite::skills::library::Skill;
use crate::suite::skills::library::outline::{Section, numbered, sections};
use crate::suite::skills::score::Scorer;

const LABELS: &str = "BCDFGHJKLMNP";
const HEADINGS: [&str; 6] = ["step", "workflow", "procedure", "instructions", "process", "how to"];

pub struct Step {
    title: String,
    /// As a prompt shows it.
    shown: String,
}

/// Headings like "Step 2: Title" or else a numbered list under a heading like "Workflow".
pub fn steps(skill: &Skill) -> Vec<Step> {
    let all = sections(skill.body());
    let is_procedure =
        |own: &&Section| HEADINGS.iter().any(|word| own.title.to_lowercase().contains(word));
    let heading = |own: &Section, word: &str| {
        let rest = own
            .title
            .split_at_checked(word.len())
            .filter(|(start, _)| start.eq_ignore_ascii_case(word))?
            .1;
        let (number, title) = numbered(rest)?;
        let shown = format!("### {}\n{}", clip(own.title, 120), clip(&own.text(), 240));
        Some((number, Step { title: clip(title, 100), shown }))
    };
    let line = |line: &&str| {
        let (number, rest) = numbered(line)?;
        let bold = rest.strip_prefix("**").and_then(|own| own.split_once("**"));
        let title = bold.map_or(rest, |(title, _)| title).trim_end_matches([':', '.', ',']);
        Some((number, Step { title: clip(title, 100), shown: clip(line, 360) }))
    };
    // A heading with only a number is a step if it stands under one like "Workflow".
    let under = all.iter().enumerate().filter(|(_, own)| is_procedure(own)).take(8).map(
        |(index, parent)| {
            run(all[index + 1..]
                .iter()
                .take_while(|own| own.level > parent.level)
                .filter_map(|own| heading(own, ""))
                .collect())
        },
    );
    let named = ["step ", "phase "]
        .into_iter()
        .map(|word| run(all.iter().filter_map(|own| heading(own, word)).collect()));
    let listed =
        all.iter().filter(is_procedure).map(|own| run(own.prose.iter().filter_map(line).collect()));
    let is_usable = |own: &Vec<Step>| {
        own.len() >= 3 && are_distinct(&own.iter().map(|step| &*step.title).collect::<Vec<_>>())
    };
    named.chain(under).chain(listed).find(is_usable).unwrap_or_default()
}

/// The first steps, for as long as they count up by one.
fn run(numbered: Vec<(usize, Step)>) -> Vec<Step> {
    let first = numbered.first().map_or(0, |(number, _)| *number).min(1);
    let steps =
        numbered.into_iter().zip(first..).take_while(|((own, _), expected)| own == expected);
    steps.map(|((_, step), _)| step).take(LABELS.len()).collect()
}

/// Asks for the steps at `taken`, under labels that say nothing of their order.
pub fn ordered(
    steps: &[Step],
    material: Material,
    ask: &str,
    taken: &[usize],
    dice: &mut Dice,
) -> Option<Item> {
    let labels = dice.shuffled(LABELS.chars().map(String::from).collect());
    let shown = dice.shuffled((0..steps.len()).collect());
    let legend: Vec<_> =
        shown.iter().map(|index| format!("{} = {}", labels[*index], steps[*index].title)).collect();
    let key: Vec<_> =
        taken.iter().map(|index| labels[..steps.len()].get(*index)).collect::<Option<_>>()?;
    let question = format!("{ask} List their labels in order. {}.", legend.join("; "));
    Some(
        Item::new(vec![material], question, Scorer::Order, json!(key))
            .among(shown.iter().map(|index| &labels[*index])),
    )
}

/// The steps that are left, from one that the seed chooses.
pub fn remaining(skill: &Skill, dice: &mut Dice) -> Option<Item> {
    let steps = steps(skill);
    let first = dice.below(steps.len().checked_sub(2)?);
    let text: Vec<_> = steps.iter().map(|step| step.shown.trim_end()).collect();
    let material =
        Material::new(format!("{}/SKILL.md, steps in brief", skill.name), &text.join("\n"));
    let ask = format!(
        "You take up this skill at \"{}\". Which steps do you do, that one included, to the last shown?",
        steps[first].title
    );
    ordered(&steps, material, &ask, &(first..steps.len()).collect::<Vec<_>>(), dice)
}
