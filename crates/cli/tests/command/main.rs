//! Tests that run the binary as a user would.

mod bad_input;
mod columns;
mod compare;
mod costs;
#[cfg(unix)]
mod examples;
mod figures;
mod habits;
mod hard_inputs;
mod interruptions;
mod outputs;
mod queries;
mod real_data;
mod released;
mod report;
mod sandbox;
mod series;
mod shards;
