//! The coding agents that `sot` has hooks for, and what each wants from one.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Host {
    Claude,
    Codex,
    Cursor,
    Gemini,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Event {
    Start,
    Stop,
}

/// What a hook prints. Each variant is written as an object of its fields.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    #[serde(rename_all = "camelCase")]
    Start {
        hook_specific_output: StartContext,
    },
    #[serde(rename_all = "camelCase")]
    Stop {
        /// The user may see this. The model never does.
        #[serde(skip_serializing_if = "Option::is_none")]
        system_message: Option<String>,
        #[serde(flatten)]
        follow_up: Option<FollowUp>,
    },
    CursorStart {
        additional_context: String,
    },
    CursorStop {
        followup_message: String,
    },
    Nothing {},
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StartContext {
    hook_event_name: &'static str,
    additional_context: String,
}

/// Refuses to let the turn end, which is the one way to reach the model then.
#[derive(Serialize)]
pub struct FollowUp {
    decision: &'static str,
    reason: String,
}

impl Host {
    /// As it is typed on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Cursor => "cursor",
            Self::Gemini => "gemini",
        }
    }

    /// From the project's root.
    pub fn settings_file(self) -> &'static str {
        match self {
            Self::Claude => ".claude/settings.json",
            Self::Codex => ".codex/hooks.json",
            Self::Cursor => ".cursor/hooks.json",
            Self::Gemini => ".gemini/settings.json",
        }
    }

    /// Settings that hold `sot`'s hooks and nothing else.
    pub fn template(self) -> &'static str {
        match self {
            Self::Claude => include_str!("../../hooks/claude.json"),
            Self::Codex => include_str!("../../hooks/codex.json"),
            Self::Cursor => include_str!("../../hooks/cursor.json"),
            Self::Gemini => include_str!("../../hooks/gemini.json"),
        }
    }

    /// Whether it is known to read settings that have comments. Claude Code discards such a file.
    pub fn allows_comments(self) -> bool {
        self == Self::Gemini
    }

    /// How much text it takes from a hook.
    pub fn max_text_bytes(self) -> usize {
        match self {
            // Codex keeps 2,500 tokens, and paths take many.
            Self::Codex => 6000,
            // Claude Code keeps 10,000 characters.
            Self::Claude | Self::Cursor | Self::Gemini => 9500,
        }
    }

    /// Whether it can show the user something at the end of a turn, without starting another.
    pub fn shows_messages(self) -> bool {
        self != Self::Cursor
    }

    pub fn start_reply(self, context: String) -> Reply {
        if self == Self::Cursor {
            return Reply::CursorStart {
                additional_context: context,
            };
        }
        Reply::Start {
            hook_specific_output: StartContext {
                hook_event_name: "SessionStart",
                additional_context: context,
            },
        }
    }

    /// Text for the model makes the agent continue. `None` if there is nothing that it can take.
    pub fn stop_reply(self, for_model: Option<String>, for_user: Option<String>) -> Option<Reply> {
        let decision = match self {
            Self::Claude | Self::Codex => "block",
            Self::Gemini => "deny",
            Self::Cursor => {
                return for_model.map(|followup_message| Reply::CursorStop { followup_message });
            }
        };
        if for_model.is_none() && for_user.is_none() {
            return None;
        }
        Some(Reply::Stop {
            system_message: for_user,
            follow_up: for_model.map(|reason| FollowUp { decision, reason }),
        })
    }
}
