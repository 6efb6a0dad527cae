//! One MCP connection, on the official SDK.

use std::future::{Future, ready};
use std::io::{self, BufReader, Read, Write};
use std::sync::{Arc, Mutex};
use std::thread;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ClientJsonRpcMessage, ContentBlock,
    Implementation, ListToolsResult, PaginatedRequestParams, RequestId, ServerCapabilities,
    ServerConfig, ServerJsonRpcMessage, Tool,
};
use rmcp::service::RequestContext;
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::mpsc;

use super::attempt::Attempt;
use super::incoming::{self, Incoming};
use crate::format::chat::Function;
use crate::suite::blind::served::Told;

/// The server's name, which says nothing of a test. Claude Code skips a server named `workspace`.
pub const NAME: &str = "desk";

/// Serves until `input` ends. Every call in it is saved, even if `output` has closed.
pub fn serve(attempt: &Arc<Attempt>, input: impl Read, output: impl Write + Send + 'static) {
    let output = Output { writer: Mutex::new(Box::new(output)), owed: Mutex::default() };
    let (output, (sender, messages)) = (Arc::new(output), mpsc::channel(16));
    let (handler, transport) =
        (Handler(Arc::clone(attempt)), Lines { messages, output: Arc::clone(&output) });
    let sdk = thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().ok()?;
        runtime.block_on(async { handler.serve(transport).await.ok()?.waiting().await.ok() })
    });

    let refuse = |id, error| drop(output.write(&ServerJsonRpcMessage::error(error, id)));
    let mut input = BufReader::new(input);
    while let Some(incoming) = incoming::next(&mut input, attempt) {
        match incoming {
            Incoming::Message(message) => drop(sender.blocking_send(*message)),
            Incoming::Call(id, message) => {
                output.owed.lock().expect("no holder panics").push(id.clone());
                match message {
                    Some(message) => drop(sender.blocking_send(*message)),
                    None => refuse(id, ErrorData::invalid_request("invalid request", None)),
                }
            }
            Incoming::Refused(id, error) => refuse(id, error),
            Incoming::Ignored => {}
        }
    }
    drop(sender);
    drop(sdk.join());
    if !output.owed.lock().expect("no holder panics").is_empty() {
        attempt.note_lost_result();
    }
}

struct Output {
    writer: Mutex<Box<dyn Write + Send>>,
    /// The ids of the calls whose results have not been written.
    owed: Mutex<Vec<Option<RequestId>>>,
}

impl Output {
    fn write(&self, message: &ServerJsonRpcMessage) -> io::Result<()> {
        let line = serde_json::to_string(message)? + "\n";
        let mut writer = self.writer.lock().expect("no holder panics");
        writer.write_all(line.as_bytes()).and_then(|()| writer.flush())?;
        if let ServerJsonRpcMessage::Response(response) = message {
            let mut owed = self.owed.lock().expect("no holder panics");
            if let Some(index) = owed.iter().position(|id| id.as_ref() == Some(&response.id)) {
                owed.remove(index);
            }
        }
        Ok(())
    }
}

struct Lines {
    messages: mpsc::Receiver<ClientJsonRpcMessage>,
    output: Arc<Output>,
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        ready(self.output.write(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.messages.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Handler(Arc<Attempt>);

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(NAME, "1.0.0"))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        self.0.note_listing();
        let tool = |Function { name, description, parameters }: &Function| {
            let schema = parameters.as_object().cloned().unwrap_or_default();
            Tool::new(name.clone(), description.clone(), schema)
        };
        Ok(ListToolsResult::with_all_items(self.0.served.tools.iter().map(tool).collect()))
    }

    async fn call_tool(
        &self,
        _: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let content = |text: &String| vec![ContentBlock::text(text)];
        match context.extensions.get() {
            Some(Told::Result(text)) => Ok(CallToolResult::success(content(text)).into()),
            Some(Told::Error(text)) => Ok(CallToolResult::error(content(text)).into()),
            Some(Told::OverLimit) | None => Err(ErrorData::internal_error("internal error", None)),
        }
    }
}
