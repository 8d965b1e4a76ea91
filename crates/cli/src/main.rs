//! The `conedim` command. It parses, reads, calls the library and prints.

mod arguments;
mod cloud;
mod commands;
mod failure;
mod input;
mod output;
mod progress;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    // A library's assertion about a damaged file is reported as an error about that file.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !conedim_io::panic_is_caught() {
            report(panic);
        }
    }));
    match commands::run(arguments::Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has all that they wanted.
        Err(failure) if failure.is_closed_pipe() => ExitCode::SUCCESS,
        Err(failure) => {
            let red = anstyle::AnsiColor::Red.on_default().bold();
            // There is nowhere left to report a failure of standard error.
            let _ = writeln!(anstream::stderr(), "{red}error:{red:#} {failure}");
            failure.exit_code()
        }
    }
}
