//! The prompts of a session of any suite.

use crate::session::parts::{Needs, Part, PartSize, TooSmall};
use crate::session::{AssessmentKind, Entry, Session, SessionError};
use crate::steps::Steps;
use crate::suite::blind::{self, Queue};
use crate::suite::self_report::{Questionnaire, stored_answer};
use crate::suite::skills::{self, Paper};

/// What the next prompts ask: the cases with no whole answer, and those reopened.
pub fn needs(session: &Session) -> Needs {
    let (manifest, ends) = (session.manifest(), session.log().loose_ends());
    let is_answered = |entry: &Entry| match manifest.assessment_kind {
        AssessmentKind::SelfReport => stored_answer(session, entry).is_ok(),
        AssessmentKind::Blind => blind::Response::is_complete(session, entry),
        AssessmentKind::Skills => skills::Response::is_complete(session, entry),
    };
    let needed = manifest
        .cases
        .iter()
        .filter(|own| ends.reopened.contains(&own.case_id) || !is_answered(own));
    let advice = |entry: &Entry| ends.advice.get(&entry.case_id).map(|text| (*text).to_owned());
    needed.map(|entry| (entry.case_id.clone(), advice(entry))).collect()
}

/// A session's cases, read once and ready to ask.
pub enum Asker {
    SelfReport(Questionnaire),
    Blind(Queue),
    Skills(Paper),
}

impl Asker {
    /// Fails if a case cannot be read, since it could then not be asked.
    pub fn of(session: &Session) -> Result<Self, SessionError> {
        Self::in_steps(session).run()
    }

    pub async fn in_steps(session: &Session) -> Result<Self, SessionError> {
        Ok(match session.manifest().assessment_kind {
            AssessmentKind::SelfReport => Self::SelfReport(Questionnaire::of(session).await?),
            AssessmentKind::Blind => Self::Blind(Queue::of(session).await?),
            AssessmentKind::Skills => Self::Skills(Paper::of(session)?),
        })
    }

    /// Every part to send. Suites with turns only ever ask what remains, since a turn follows from the last.
    pub fn parts(
        &self,
        session: &Session,
        size: PartSize,
        remaining: bool,
    ) -> Result<Vec<Part>, TooSmall> {
        match self {
            Self::SelfReport(all) if remaining => all.remaining(&needs(session)).parts(size),
            Self::SelfReport(all) => all.parts(size),
            Self::Blind(queue) => Ok(queue.parts(session, size, &needs(session))?.concat()),
            Self::Skills(paper) => paper.parts(session, size, &needs(session)),
        }
    }

    /// The next paste of each part or chat, which is empty once it is answered.
    pub fn parts_in_place(
        &self,
        session: &Session,
        size: PartSize,
        needs: &Needs,
    ) -> Result<Vec<Part>, TooSmall> {
        match self {
            Self::SelfReport(all) => all.parts_in_place(size, needs),
            Self::Skills(paper) => paper.parts_in_place(session, size, needs),
            Self::Blind(queue) => {
                let chats = queue.parts(session, size, needs)?.into_iter();
                Ok(chats.map(|parts| parts.into_iter().next().unwrap_or_default()).collect())
            }
        }
    }
}
