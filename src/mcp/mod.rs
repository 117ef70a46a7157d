//! A Model Context Protocol server on standard input and output.
//!
//! Every tool only reads, so a client may call any of them without asking its user. rmcp speaks
//! the protocol, `tools` holds the tools, and `tool` is what they have in common. A call learns
//! the client's `roots`, chooses among its `projects`, and passes its answer through `paging`.

mod paging;
mod projects;
mod roots;
mod tool;
mod tools;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, JsonObject,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use self::roots::Roots;
use self::tool::{Request, Tool};
use crate::core::error::{Error, ErrorCode, Result};
use crate::output::json;

const INSTRUCTIONS: &str = "Says where the truth for each part of this repository lives and who \
    owns it. Look a path up before editing it, and verify before finishing. Only a person edits \
    the registry or confirms an entry.";

/// Serves until the client closes the connection.
pub fn serve(registry: Option<PathBuf>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .map_err(connection_failed)?;
    let server = Server {
        registry,
        client: roots::Client::default(),
    };
    let served = runtime.block_on(server.serve_stdio());
    // Dropping the runtime would wait for its read of standard input.
    runtime.shutdown_background();
    served
}

fn connection_failed(cause: impl Display) -> Error {
    Error::new(
        ErrorCode::Mcp,
        format!("the MCP connection failed: {cause}"),
        "start `sot mcp` from an MCP client",
    )
}

fn internal_error(cause: impl Display) -> ErrorData {
    ErrorData::internal_error(cause.to_string(), None)
}

struct Server {
    /// What `--registry` named.
    registry: Option<PathBuf>,
    client: roots::Client,
}

impl Server {
    async fn serve_stdio(self) -> Result<()> {
        let transport = rmcp::transport::stdio();
        let service = self.serve(transport).await.map_err(connection_failed)?;
        service.waiting().await.map_err(connection_failed)?;
        Ok(())
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().build();
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("sot", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut listed = Vec::new();
        for tool in &tools::ALL {
            listed.push(tool.describe().map_err(internal_error)?);
        }
        Ok(ListToolsResult::with_all_items(listed))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = tools::ALL.iter().find(|tool| tool.name == request.name) else {
            let message = format!("there is no tool named `{}`", request.name);
            return Err(ErrorData::invalid_params(message, None));
        };
        let roots = match self.registry {
            Some(_) => Vec::new(),
            None => match self.client.roots(&request, &context).await {
                Roots::Known(folders) => folders,
                Roots::Ask(question) => return Ok(question.into()),
            },
        };
        let registry = self.registry.clone();
        let arguments = request.arguments.unwrap_or_default();
        let call = tokio::task::spawn_blocking(move || {
            answer(tool, arguments, registry.as_deref(), &roots)
                .or_else(|error| refusal(&error, None))
        });
        let result = call.await.map_err(internal_error)?;
        Ok(result.map_err(internal_error)?.into())
    }

    async fn on_roots_list_changed(&self, _: NotificationContext<RoleServer>) {
        self.client.forget();
    }
}

fn answer(
    tool: &Tool,
    arguments: JsonObject,
    registry: Option<&Path>,
    roots: &[PathBuf],
) -> Result<CallToolResult> {
    let Request {
        cursor,
        clues,
        arguments,
    } = tool.read(arguments)?;
    // The project is found and read afresh for each call, so edits need no restart.
    let project = projects::choose(registry, roots, &clues)?;
    match tool.call(&project, arguments) {
        Ok(whole) => {
            let page = paging::page(whole, cursor.as_deref(), paging::max_bytes())?;
            Ok(CallToolResult::structured(page))
        }
        // An error can be long too, as when it lists what is wrong with a registry.
        Err(error) => refusal(&error, cursor.as_deref()).or(Err(error)),
    }
}

/// As a result, not a fault of the protocol, so that the model sees the hint.
fn refusal(error: &Error, cursor: Option<&str>) -> Result<CallToolResult> {
    let whole = json::value(&json::error(error))?;
    let page = paging::page(whole, cursor, paging::max_bytes())?;
    Ok(CallToolResult::structured_error(page))
}
