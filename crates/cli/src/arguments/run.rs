//! The options of every command.

use clap::Args;

use super::count::count;

#[derive(Args)]
#[command(next_help_heading = "Run")]
pub struct Run {
    /// The number of threads. It never changes a result [default: one per core]
    #[arg(long, global = true, value_name = "N", display_order = 100, value_parser = count(1024))]
    pub threads: Option<usize>,
    /// The seed of every random choice
    #[arg(
        long,
        global = true,
        value_name = "S",
        display_order = 101,
        default_value_t = 0
    )]
    pub seed: u64,
    /// Print nothing but errors to standard error
    #[arg(short, long, global = true, display_order = 102)]
    pub quiet: bool,
}
