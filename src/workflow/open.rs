//! The result in a zip, for a report or a comparison.

use super::finish;
use crate::bundle::{self, UnreadableBundle};
use crate::format::text::some_of;
use crate::report::Review;
use crate::session::{Session, SessionError};

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum NoResult {
    #[error(transparent)]
    Unreadable(#[from] UnreadableBundle),
    #[error("{0}.")]
    Session(#[from] SessionError),
    #[error("it is not verified: {0}. Ask for the zip as it was downloaded.")]
    NotVerified(String),
    /// Nothing else is wrong with it.
    #[error("it is not verified. {0}")]
    Partial(String),
}

/// A saved session is graded. Evidence gives its result only if it is verified.
pub fn open_result(zip: &[u8], allow_partial: bool, now: &str) -> Result<Review, NoResult> {
    if bundle::is_session_only(zip) {
        return Ok(finish(&Session::from_zip(zip)?, now)?);
    }
    let verification = bundle::verify(zip, allow_partial)?;
    let (verified, failures) = (verification.is_verified(), some_of(&verification.failures()));
    match verification.review {
        Some(review) if verified => Ok(review),
        _ if verification.partial => Err(NoResult::Partial(failures)),
        _ => Err(NoResult::NotVerified(failures.trim_end_matches('.').to_owned())),
    }
}
