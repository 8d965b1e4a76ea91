//! The command line as a report records it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

/// The most input files that are named.
const MOST_INPUTS: usize = 24;

/// The arguments of this run that bear on its result. Files have no folders, as a report gets shared.
pub fn call(mut program: Command) -> String {
    let matches = program.get_matches_mut();
    let mut words = vec![program.get_name().to_owned()];
    if let Some((name, given)) = matches.subcommand() {
        words.push(name.to_owned());
        let subcommand = program.find_subcommand(name).into_iter();
        let mut arguments: Vec<&Arg> = subcommand.flat_map(Command::get_arguments).collect();
        arguments.retain(|it| {
            let was_typed = || given.value_source(it.get_id().as_str());
            bears_on_result(it) && was_typed() == Some(ValueSource::CommandLine)
        });
        arguments.sort_by_key(|it| !it.is_positional());
        words.extend(arguments.iter().flat_map(|it| typed(it, given)));
    }
    let words = words.iter().map(String::as_str);
    shlex::try_join(words).expect("an argument holds no NUL")
}

fn bears_on_result(argument: &Arg) -> bool {
    argument.get_help_heading() != Some("Output")
        && !["help", "threads", "quiet", "engine"].contains(&argument.get_id().as_str())
}

/// The words that give `argument` the values that it has.
fn typed(argument: &Arg, given: &ArgMatches) -> Vec<String> {
    let id = argument.get_id().as_str();
    let is_path = given.try_get_many::<PathBuf>(id).is_ok();
    let shown = |value: &OsStr| {
        let file_name = Path::new(value).file_name().filter(|_| is_path);
        file_name.unwrap_or(value).to_string_lossy().into_owned()
    };
    let Some(option) = argument.get_long().map(|long| format!("--{long}")) else {
        let inputs = given.get_raw(id).unwrap_or_default();
        let more = (inputs.len() > MOST_INPUTS).then(|| "...".to_owned());
        return inputs.take(MOST_INPUTS).map(shown).chain(more).collect();
    };
    if !argument.get_action().takes_values() {
        return vec![option];
    }
    let occurrences = given.get_raw_occurrences(id).into_iter().flatten();
    occurrences
        .flat_map(|values| [option.clone(), Vec::from_iter(values.map(shown)).join(",")])
        .collect()
}
