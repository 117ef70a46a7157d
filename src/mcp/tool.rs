//! What makes a struct of arguments into a tool.
//!
//! The schema that a client is shown and the parsing of its call are both derived from that one
//! struct, so they cannot disagree. Every tool also takes the arguments of `Common`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rmcp::handler::server::common::schema_for_input;
use rmcp::model::{self, JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::projects::Clues;
use crate::core::error::{Error, ErrorCode, Result};
use crate::repo::project::Project;

/// The arguments of one tool. The doc comment of each field is its description in the schema.
pub trait Call: DeserializeOwned + JsonSchema + 'static {
    const NAME: &'static str;
    const DESCRIPTION: &'static str;

    fn answer(self, project: &Project) -> Result<Json>;
}

#[derive(Deserialize, JsonSchema)]
struct Common {
    /// The project's absolute path. Needed only when several are open
    project: Option<PathBuf>,
    /// For the next page of a long answer: its `paging.next_cursor`, with the same other arguments
    cursor: Option<String>,
}

/// A call, with what the server handles set apart from the tool's own arguments.
pub struct Request {
    pub cursor: Option<String>,
    pub clues: Clues,
    pub arguments: JsonObject,
}

/// A `Call` without its type, so that all can stand in one table.
pub struct Tool {
    pub name: &'static str,
    description: &'static str,
    schema: fn() -> Result<Arc<JsonObject>, String>,
    answer: fn(&Project, JsonObject) -> Result<Json>,
}

impl Tool {
    pub const fn of<C: Call>() -> Self {
        Self {
            name: C::NAME,
            description: C::DESCRIPTION,
            schema: schema_for_input::<C>,
            answer: parse_and_answer::<C>,
        }
    }

    pub fn describe(&self) -> Result<model::Tool, String> {
        let annotations = ToolAnnotations::new()
            .read_only(true)
            .destructive(false)
            .idempotent(true)
            .open_world(false);
        let schema = self.whole_schema()?;
        Ok(model::Tool::new(self.name, self.description, schema).annotate(annotations))
    }

    fn whole_schema(&self) -> Result<JsonObject, String> {
        let mut schema = Arc::unwrap_or_clone((self.schema)()?);
        let common = schema_for_input::<Common>()?;
        if let Some(Json::Object(own)) = schema.get_mut("properties")
            && let Some(Json::Object(common)) = common.get("properties")
        {
            own.extend(common.clone());
        }
        Ok(schema)
    }

    pub fn read(&self, mut arguments: JsonObject) -> Result<Request> {
        // Some clients send null for each argument that the model left out.
        arguments.retain(|_, value| !value.is_null());
        self.check_names(&arguments)?;
        let common = Common::deserialize(&arguments).map_err(bad_arguments)?;
        arguments.retain(|name, _| name != "project" && name != "cursor");
        Ok(Request {
            // Others send empty text.
            cursor: common.cursor.filter(|cursor| !cursor.is_empty()),
            clues: Clues {
                project: common.project.filter(|folder| folder != Path::new("")),
                path: first_absolute_path(&arguments),
            },
            arguments,
        })
    }

    pub fn call(&self, project: &Project, arguments: JsonObject) -> Result<Json> {
        (self.answer)(project, arguments)
    }

    /// Parsing would refuse these too, but in words about fields, and without naming the tool.
    fn check_names(&self, arguments: &JsonObject) -> Result<()> {
        let schema = Json::Object(self.whole_schema().map_err(bad_arguments)?);
        for name in arguments.keys() {
            if schema["properties"].get(name).is_none() {
                return Err(bad_arguments(format!("`{}` takes no `{name}`", self.name)));
            }
        }
        let required = schema["required"].as_array().into_iter().flatten();
        for name in required.filter_map(Json::as_str) {
            if !arguments.contains_key(name) {
                return Err(bad_arguments(format!("`{}` needs `{name}`", self.name)));
            }
        }
        Ok(())
    }
}

fn first_absolute_path(arguments: &JsonObject) -> Option<PathBuf> {
    let paths = arguments.get("paths")?.as_array()?.iter();
    let mut paths = paths.filter_map(Json::as_str).map(PathBuf::from);
    paths.find(|path| path.is_absolute())
}

fn parse_and_answer<C: Call>(project: &Project, arguments: JsonObject) -> Result<Json> {
    let call: C = serde_json::from_value(arguments.into()).map_err(bad_arguments)?;
    call.answer(project)
}

fn bad_arguments(problem: impl ToString) -> Error {
    let hint = "follow the tool's input schema";
    Error::new(ErrorCode::Usage, problem.to_string(), hint)
}
