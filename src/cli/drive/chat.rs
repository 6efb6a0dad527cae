//! One request to an OpenAI-compatible chat endpoint, with its retries.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::progress::Progress;
use crate::cli::http::{Answer, Endpoint, Fault};
use crate::cli::output;
use crate::format::json;
use crate::format::text::decode;
use crate::session::Ending;
use crate::workflow::drive::{Completion, Question};

const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(60);
/// Past this, stopping and resuming later serves better than a command that seems to hang.
const LONGEST_WAIT: Duration = Duration::from_secs(600);

pub struct Client {
    endpoint: Endpoint,
    /// The model's name and the sampling settings, as they are sent.
    pub settings: Value,
    retries: u32,
    progress: Progress,
    /// A `Retry-After` holds back every conversation, not just the one that was told.
    not_before: Mutex<Instant>,
    has_connected: AtomicBool,
    is_stopping: AtomicBool,
}

pub enum Failure {
    /// No other request would fare better.
    Fatal(String),
    /// The endpoint will not take this request, as when it is too long for the model.
    Rejected(String),
    /// The endpoint stayed busy or broken through the retries.
    Down(String),
    /// The run is stopping, so it was not sent.
    Stopped,
}

enum Setback {
    Final(Failure),
    Passing { why: String, retries: u32, wait: Option<Duration> },
}

/// The URL of the completions under `base`. It may have a query, as Azure's does.
pub fn completions_url(base: &str) -> String {
    const PATH: &str = "/chat/completions";
    let (path, query) = base.split_at(base.find('?').unwrap_or(base.len()));
    format!("{}{PATH}{query}", path.trim_end_matches('/').trim_end_matches(PATH))
}

impl Client {
    pub fn new(endpoint: Endpoint, settings: Value, retries: u32, progress: Progress) -> Self {
        let (has_connected, is_stopping) = Default::default();
        let not_before = Instant::now().into();
        Self { endpoint, settings, retries, progress, not_before, has_connected, is_stopping }
    }

    /// No request is sent after this.
    pub fn stop(&self) {
        self.is_stopping.store(true, Relaxed);
    }

    pub fn complete(&self, question: &Question) -> Result<Completion, Failure> {
        let message = |role, content| json!({"role": role, "content": content});
        let earlier = (question.earlier.iter())
            .flat_map(|(prompt, reply)| [message("user", prompt), message("assistant", reply)]);
        let mut request = self.settings.clone();
        request["messages"] = earlier.chain([message("user", &question.prompt)]).collect();
        let request = request.to_string();

        let (mut retried, mut backoff, mut due) = (0, FIRST_WAIT, Instant::now());
        loop {
            self.wait_until(due)?;
            match self.send(&request) {
                Ok(completion) => return Ok(completion),
                Err(Setback::Final(failure)) => return Err(failure),
                Err(Setback::Passing { why, retries, wait }) => {
                    let mut not_before = self.not_before.lock().expect("no holder panics");
                    *not_before = (Instant::now() + wait.unwrap_or_default()).max(*not_before);
                    if retried >= retries.min(self.retries) {
                        return Err(Failure::Down(why));
                    }
                    let pause = backoff.max(wait.unwrap_or_default()).as_secs_f32();
                    let told =
                        format!("{}: {why}. Sending it again in {pause:.1} s", question.item);
                    self.progress.above(|| output::warning(told));
                }
            }
            (retried, due) = (retried + 1, Instant::now() + backoff);
            backoff = LONGEST_BACKOFF.min(2 * backoff);
        }
    }

    fn wait_until(&self, due: Instant) -> Result<(), Failure> {
        while !self.is_stopping.load(Relaxed) {
            if Instant::now() >= due.max(*self.not_before.lock().expect("no holder panics")) {
                return Ok(());
            }
            thread::sleep(Duration::from_millis(20));
        }
        Err(Failure::Stopped)
    }

    fn send(&self, request: &str) -> Result<Completion, Setback> {
        let answer = self.endpoint.post(request.as_bytes()).map_err(|fault| match fault {
            Fault::Redirect(..) => fatal(format!("{fault}. Give --endpoint the final address.")),
            Fault::Unreachable(_) if !self.has_connected.load(Relaxed) => {
                fatal(format!("{fault}. Check --endpoint, and that the server is running."))
            }
            Fault::Unreachable(_) | Fault::Broken(_) => passing(fault.to_string(), u32::MAX),
            // These are costly, and likely to happen again.
            Fault::TimedOut(_) | Fault::TooLarge => passing(fault.to_string(), 1),
        })?;
        self.has_connected.store(true, Relaxed);
        let body = json::parse(&answer.body).unwrap_or_default();
        match completion(&body).filter(|_| answer.status < 300) {
            Some(own) => Ok(Completion { text: self.endpoint.redact(&own.text), ..own }),
            None if is_filtered(answer.status, &body["error"]) => {
                Ok(Completion { text: String::new(), ending: Ending::Filtered })
            }
            None => Err(self.setback(&answer, &body)),
        }
    }

    fn setback(&self, answer: &Answer, body: &Value) -> Setback {
        let places = [&body["error"]["message"], &body["error"], &body["message"], &body["detail"]];
        let said = places.into_iter().find_map(Value::as_str).map(Into::into);
        let said = self.endpoint.redact(&said.unwrap_or_else(|| decode(&answer.body)));
        let said: String = said.trim().chars().take(300).collect();
        let why = format!("HTTP {} {said:?}", answer.status);
        let code = body["error"]["code"].as_str().unwrap_or_default();
        let is_busy = answer.retry_after.is_some() || [429, 502, 503, 504].contains(&answer.status);
        match answer.status {
            401 | 403 => fatal(format!(
                "the endpoint refused the key: {why}. Set OPENAI_API_KEY, or name another variable with --api-key-env."
            )),
            _ if code == "model_not_found" || (names_unknown_model(&said) && !is_busy) => {
                fatal(format!(
                    "the endpoint does not know the model {}: {why}. Check --model.",
                    self.settings["model"]
                ))
            }
            404 | 405 => fatal(format!(
                "{why}. Check --model, and that --endpoint is the base URL that ends in /v1."
            )),
            _ if answer.status == 402 || code == "insufficient_quota" => {
                fatal(format!("the account is out of credit: {why}."))
            }
            408 | 429 | 500.. => match answer.retry_after {
                Some(wait) if wait > LONGEST_WAIT => {
                    fatal(format!("{why}, and it asks for a wait of {} s.", wait.as_secs()))
                }
                wait => Setback::Passing { why, retries: u32::MAX, wait },
            },
            ..300 => passing(format!("the answer is not a chat completion: {why}"), 1),
            _ => Setback::Final(Failure::Rejected(why)),
        }
    }
}

fn fatal(why: String) -> Setback {
    Setback::Final(Failure::Fatal(why))
}

fn passing(why: String, retries: u32) -> Setback {
    Setback::Passing { why, retries, wait: None }
}

/// Azure and OpenRouter report their filter's refusal of a prompt as an error.
fn is_filtered(status: u16, error: &Value) -> bool {
    let said = error.to_string().to_lowercase();
    error["code"] == "content_filter"
        || ([400, 403].contains(&status)
            && ["moderation", "flagged"].iter().any(|sign| said.contains(sign)))
}

/// Servers agree on neither the status nor the words.
fn names_unknown_model(said: &str) -> bool {
    let said = said.to_lowercase();
    let signs = ["not found", "not exist", "unknown model", "invalid model", "not a valid model"];
    said.contains("model") && signs.iter().any(|sign| said.contains(sign))
}

/// Reasoning that comes in a field of its own is never read as the answer.
fn completion(body: &Value) -> Option<Completion> {
    let choice = body["choices"].get(0)?;
    let refusal = choice["message"]["refusal"].as_str().filter(|own| !own.is_empty());
    let ending = match choice["finish_reason"].as_str().map(str::to_lowercase).as_deref() {
        _ if refusal.is_some() => Ending::Filtered,
        Some("content_filter" | "refusal" | "safety") => Ending::Filtered,
        Some("length" | "max_tokens" | "model_length" | "error" | "abort") => Ending::CutOff,
        _ if choice["message"].is_object() => Ending::Whole,
        _ => return None,
    };
    let text = match &choice["message"]["content"] {
        Value::String(text) => text.clone(),
        Value::Array(parts) => (parts.iter().filter(|part| part["type"] == "text"))
            .filter_map(|part| part["text"].as_str())
            .collect(),
        _ => String::new(),
    };
    Some(Completion { text: text + refusal.unwrap_or_default(), ending })
}
