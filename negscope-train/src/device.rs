//! The `--device` option.

use anyhow::{Context, Result, ensure};
use candle_core::Device;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum DeviceName {
    Cpu,
    Cuda,
    Metal,
}

impl DeviceName {
    pub fn open(self) -> Result<Device> {
        let (name, is_built, open): (_, _, fn(usize) -> _) = match self {
            Self::Cpu => return Ok(Device::Cpu),
            Self::Cuda => ("cuda", cfg!(feature = "cuda"), Device::new_cuda),
            Self::Metal => ("metal", cfg!(feature = "metal"), Device::new_metal),
        };
        ensure!(
            is_built,
            "this build has no {name} support; build with `--features {name}`, or use `--device cpu`"
        );
        open(0).with_context(|| {
            format!("no {name} device answers; check its driver, or use `--device cpu`")
        })
    }
}
