//! Command lines: the tasks that they run, and which program each flag belongs to.

use std::ops::Range;

use super::{Kind, Mention, Setting, words};
use crate::core::wording::is_one_of;
use crate::syntax::declarations::tasks::Runner;

/// Words that may stand before a command.
const OPENINGS: &str = "$ > % - sudo time exec run: RUN npx uvx";
/// What `pnpm NAME` and its kin do by themselves, with or without such a script.
const PACKAGE_COMMANDS: &str = "install add remove update upgrade publish pack link exec dlx \
    create init audit outdated version setup deploy list why info config cache ci prune rebuild";
/// Options of a runner that take the next word.
const OPTIONS_WITH_VALUE: &str = "-C -f -j -w -F -p -x --filter --prefix --cwd --dir --workspace \
    --directory --tests";

/// Like [`words::read`], for text that may be a command line.
pub(super) fn read(text: &str, span: Range<usize>, setting: Setting, found: &mut Vec<Mention>) {
    let written = text.get(span.clone()).unwrap_or_default();
    let comment = span.start + written.find(" # ").unwrap_or(written.len());
    let is_separator = |character| ";|&".contains(character);
    for command in words::split(text, span.start..comment, is_separator) {
        read_command(text, command, setting, found);
    }
    words::read(text, comment..span.end, Setting::Prose, found);
}

fn read_command(text: &str, span: Range<usize>, setting: Setting, found: &mut Vec<Mention>) {
    let is_opening = |word: &Range<usize>| {
        let word = &text[word.clone()];
        is_one_of(OPENINGS, word) || (word.contains('=') && !word.starts_with('-'))
    };
    let all = words::split(text, span.clone(), char::is_whitespace);
    let all: Vec<Range<usize>> = all.skip_while(is_opening).collect();
    let program = all.first().map_or("", |word| &text[word.clone()]);
    let arguments = all.get(1..).unwrap_or_default();

    let mut own = Vec::new();
    words::read(text, span, setting, &mut own);
    // After `--`, flags are handed on to what the program runs.
    let handed_on = arguments.iter().find(|word| &text[(*word).clone()] == "--");
    let last_own = handed_on.map_or(usize::MAX, |word| word.start);
    for mention in &mut own {
        if mention.kind == Kind::Flag && mention.span.start < last_own && !program.starts_with('-')
        {
            mention.belongs_to = Some(program.to_owned());
        }
    }
    if let Some(runner) = Runner::of_program(program) {
        for task in tasks(text, program, runner, arguments) {
            own.retain(|mention| !task.contains(&mention.span.start));
            own.push(Mention {
                text: text[task.clone()].to_owned(),
                span: task,
                kind: Kind::Task(runner),
                setting,
                belongs_to: None,
            });
        }
    }
    found.append(&mut own);
}

fn tasks(
    text: &str,
    program: &str,
    runner: Runner,
    arguments: &[Range<usize>],
) -> Vec<Range<usize>> {
    let mut plain = Vec::new();
    let mut arguments = arguments.iter();
    while let Some(span) = arguments.next() {
        let word = &text[span.clone()];
        let is_in_name =
            |character: char| character.is_alphanumeric() || "_-:./".contains(character);
        if is_one_of(OPTIONS_WITH_VALUE, word) {
            arguments.next();
        } else if word == "--" {
            break;
        } else if word.starts_with('-') || word.contains('=') || word == "\\" {
            continue;
        } else if word.chars().all(is_in_name) {
            plain.push(span.clone());
        } else {
            break;
        }
    }
    let word = |position: usize| plain.get(position).map_or("", |span| &text[span.clone()]);
    let wanted = match runner {
        Runner::Make | Runner::Gradle => 0..plain.len(),
        Runner::Just => 0..1,
        Runner::Npm if is_one_of("run run-script", word(0)) => 1..2,
        Runner::Npm if is_one_of(PACKAGE_COMMANDS, word(0)) || program == "bun" => 0..0,
        Runner::Npm if program == "npm" && !is_one_of("test start", word(0)) => 0..0,
        Runner::Npm => 0..1,
    };
    let mut tasks = plain.get(wanted).unwrap_or_default().to_vec();
    if runner == Runner::Gradle {
        // A task may be named with its project, as in `:server:run`.
        for task in &mut tasks {
            task.start += text[task.clone()].rfind(':').map_or(0, |colon| colon + 1);
        }
    }
    tasks.retain(|task| !task.is_empty());
    tasks
}
