//! The named tensors that training changes.

use std::collections::HashMap;

use anyhow::{Context, Result};
use candle_core::{Device, Tensor, Var};

/// Tensors by name, as a safetensors file holds them.
pub type Snapshot = HashMap<String, Tensor>;

/// One trained tensor.
pub struct Parameter {
    pub name: String,
    pub value: Var,
    /// A multiple of the schedule's learning rate.
    pub pace: f32,
}

/// Everything that one network learns, in a fixed order so that runs repeat.
pub struct Parameters {
    pub device: Device,
    pub all: Vec<Parameter>,
}

impl Parameters {
    pub fn new(device: &Device) -> Self {
        Self { device: device.clone(), all: Vec::new() }
    }

    /// Starts training a tensor, and returns the handle to compute with.
    pub fn add(&mut self, name: &str, initial: &Tensor, pace: f32) -> Result<Tensor> {
        let value = Var::from_tensor(&initial.to_device(&self.device)?.contiguous()?)?;
        let handle = value.as_tensor().clone();
        self.all.push(Parameter { name: name.to_owned(), value, pace });
        Ok(handle)
    }

    /// A copy of the present values.
    pub fn snapshot(&self) -> Result<Snapshot> {
        self.all
            .iter()
            .map(|p| Ok((p.name.clone(), p.value.as_detached_tensor().copy()?)))
            .collect()
    }

    /// Goes back to earlier values.
    pub fn restore(&self, snapshot: &Snapshot) -> Result<()> {
        for Parameter { name, value, .. } in &self.all {
            let saved =
                snapshot.get(name).with_context(|| format!("the saved weights lack {name}"))?;
            value.set(&saved.to_device(&self.device)?)?;
        }
        Ok(())
    }
}
