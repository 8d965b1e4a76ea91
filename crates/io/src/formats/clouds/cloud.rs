//! Gathers the positions of a point cloud, or the other properties that the options name.

use crate::error::Result;
use crate::groups::GroupsBuilder;
use crate::matrix::shaped;
use crate::table::{Content, Plan};
use crate::{Dataset, ReadOptions, Reason, memory};

pub(super) struct Cloud {
    names: Vec<String>,
    plan: Plan,
    values: Vec<f64>,
    groups: GroupsBuilder,
}

fn is_position(name: &str) -> bool {
    matches!(name, "x" | "y" | "z")
}

impl Cloud {
    /// A cloud whose header promises `count` points with these properties.
    pub fn new(names: Vec<String>, count: usize, options: &ReadOptions) -> Result<Self> {
        let content = |name: &String| {
            if is_position(name) {
                Content::Number
            } else {
                Content::Other(Reason::BesidePositions)
            }
        };
        let plan = Plan::new(
            &names,
            &names.iter().map(content).collect::<Vec<_>>(),
            options,
        )?;
        memory::check_fits::<f64>(memory::value_count(count, plan.data.len())?)?;
        Ok(Self {
            names,
            plan,
            values: Vec::new(),
            groups: GroupsBuilder::default(),
        })
    }

    /// Adds a point, whose properties are given by their position among the names.
    pub fn push(&mut self, property: impl Fn(usize) -> f64) -> Result<()> {
        memory::reserve(&mut self.values, self.plan.data.len())?;
        self.values
            .extend(self.plan.data.iter().map(|&column| property(column)));
        let label = |column| property(column).to_string();
        self.groups.extend(self.plan.group.map(label));
        Ok(())
    }

    pub fn finish(self) -> Dataset {
        let width = self.plan.data.len();
        let rows = self.values.len() / width;
        Dataset {
            is_spatial: self
                .plan
                .data
                .iter()
                .all(|&column| is_position(&self.names[column])),
            ..self.plan.dataset(
                shaped(self.values, rows, width).into(),
                &self.names,
                self.groups,
            )
        }
    }
}
