//! Tests that run the binary as a user would.

mod bad_input;
mod columns;
#[cfg(unix)]
mod examples;
mod habits;
mod hard_inputs;
mod interruptions;
mod outputs;
mod real_data;
mod released;
mod report;
mod sandbox;
mod series;
mod shards;
